import type { Element, Node } from './nodes.js';

export type Test = (element: Element) => boolean;

export const isElement = (node: Node): node is Element => node.type === 'element';
export const childElements = (parent: Element): Element[] => parent.children.filter(isElement);

/** The first descendant that passes, at most `depth` levels down. */
export function find(parent: Element, test: Test, depth = Number.POSITIVE_INFINITY): Element | undefined {
  for (const child of parent.children) {
    if (child.type === 'text') continue;
    const found = test(child) ? child : depth > 1 && find(child, test, depth - 1);
    if (found) return found;
  }
  return undefined;
}

/** The descendants that pass, in order, leaving out those inside one that does. */
export function findOutermost(parent: Element, test: Test, found: Element[] = []): Element[] {
  for (const child of parent.children) {
    if (child.type === 'text') continue;
    if (test(child)) found.push(child);
    else findOutermost(child, test, found);
  }
  return found;
}

/** The nearest ancestor that passes, at most `levels` up. */
export function findAncestor(node: Node, test: Test, levels = Number.POSITIVE_INFINITY): Element | undefined {
  for (let above = node.parent, left = levels; above && left > 0; above = above.parent, left--) {
    if (test(above)) return above;
  }
  return undefined;
}

export function hasText(node: Node): boolean {
  return node.type === 'text' ? /\S/.test(node.value) : node.children.some(hasText);
}

export function hasClass(element: Element, name: string): boolean {
  const classes = element.attributes.class;
  return classes?.includes(name) === true && classes.split(/\s+/).includes(name);
}

export function classMatches(element: Element, pattern: RegExp): boolean {
  const classes = element.attributes.class;
  return classes !== undefined && pattern.test(classes);
}
