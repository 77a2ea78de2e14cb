import type { Element, Node, Text } from './nodes.js';

export type Test = (element: Element) => boolean;

export const named =
  (...names: string[]): Test =>
  ({ name }) =>
    names.includes(name);

const isElement = (node: Node): node is Element => node.type === 'element';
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
  if (node.type === 'element') return node.children.some(hasText);
  return node.value.trimStart() !== '';
}

export function firstText(node: Node): Text | undefined {
  if (node.type === 'text') return hasText(node) ? node : undefined;
  for (const child of node.children) {
    const text = firstText(child);
    if (text) return text;
  }
  return undefined;
}

export function hasClass(element: Element, name: string): boolean {
  const classes = element.attributes.class;
  return classes?.includes(name) === true && classes.split(/\s+/).includes(name);
}

export function classMatches(element: Element, pattern: RegExp): boolean {
  const classes = element.attributes.class;
  return classes !== undefined && pattern.test(classes);
}

const oneLine = (text: string) => (/\s\s|[^\S ]/.test(text) ? text.replace(/\s+/g, ' ') : text);

/** An element's text on one line, or undefined as soon as it proves longer than `limit` or a great deal of markup. */
export function shortText(element: Element, limit: number): string | undefined {
  let text = '';
  let elementsLeft = 200 + limit;
  const gather = (node: Node): boolean => {
    if (node.type === 'element') return elementsLeft-- > 0 && node.children.every(gather);
    const { value } = node;
    if (!hasText(node)) {
      if (value && text.at(-1) !== ' ') text += ' ';
      return true;
    }
    // The start of a long text mostly shows that it is too long.
    if (value.length > 4 * limit + 40 && oneLine(value.slice(0, 4 * limit + 40)).length > limit + 2) return false;
    text = oneLine(text + value);
    return text.length <= limit + 2;
  };
  return gather(element) ? text.trim() : undefined;
}

export function contains(ancestor: Element, node: Node): boolean {
  return node === ancestor || findAncestor(node, (above) => above === ancestor) !== undefined;
}

/** Finds elements' neighbours without searching a long list of children again for each one. */
export class Siblings {
  private readonly positions = new Map<Node, number>();

  indexOf(node: Node): number {
    const children = node.parent?.children ?? [];
    if (children.length < 32) return children.indexOf(node);
    if (children[this.positions.get(node) ?? -1] !== node) {
      for (const [index, child] of children.entries()) this.positions.set(child, index);
    }
    return this.positions.get(node) ?? -1;
  }

  /** The next or previous element, if only white space lies between. */
  beside(node: Node, step: 1 | -1): Element | undefined {
    const children = node.parent?.children ?? [];
    for (let index = this.indexOf(node) + step, left = 16; children[index] && left > 0; index += step, left--) {
      const other = children[index] as Node;
      if (other.type === 'text' ? hasText(other) : other.name[0] !== '#')
        return other.type === 'text' ? undefined : other;
    }
    return undefined;
  }
}
