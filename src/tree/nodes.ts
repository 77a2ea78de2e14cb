import type { Notes } from './notes.js';

export type Attributes = Record<string, string | undefined>;

/**
 * The tree that every stage shares. Names are lower case. A name that starts with `#` never comes from a page:
 * `#root` is the top, and `#comment` is written as a one-line HTML comment of its `text` attribute.
 */
export interface Element {
  readonly type: 'element';
  name: string;
  attributes: Attributes;
  children: Node[];
  parent: Element | undefined;
  notes: Notes | undefined;
  /** Its place in the index of its page, or -1 if it was made later. */
  index: number;
  /** Its place in the measures of its page, which are taken after widgets, or -1. */
  order: number;
  /** Which of the output's paragraphs, headings and rows it became, without the end. Both are -1 until it is written. */
  firstPiece: number;
  endPiece: number;
}

export interface Text {
  readonly type: 'text';
  value: string;
  parent: Element | undefined;
}

export type Node = Element | Text;

export function createText(value: string, parent?: Element): Text {
  return { type: 'text', value, parent };
}

export function createElement(name: string, attributes: Attributes = {}, children: Node[] = []): Element {
  const element: Element = {
    type: 'element',
    name,
    attributes,
    children,
    parent: undefined,
    notes: undefined,
    index: -1,
    order: -1,
    firstPiece: -1,
    endPiece: -1,
  };
  for (const child of children) child.parent = element;
  return element;
}

export function append(parent: Element, child: Node): void {
  child.parent = parent;
  parent.children.push(child);
}

export function textOf(node: Node): string {
  if (node.type === 'text') return node.value;
  let text = '';
  for (const child of node.children) text += textOf(child);
  return text;
}
