import { type Attributes, append, createElement, createText, type Element, type Node } from './nodes.js';
import type { Notes } from './notes.js';

const DISCARDED = '#discarded';

/** Empties an element in constant time. It leaves its parent at the next `sweep`. */
export function discard(element: Element): void {
  become(element, DISCARDED, []);
}

export const isDiscarded = (element: Element) => element.name === DISCARDED;

const isKept = (node: Node) => node.type === 'text' || node.name !== DISCARDED;

/** Gives the children that are left. */
export function sweepChildren(element: Element): Node[] {
  if (element.children.every(isKept)) return element.children;
  element.children = element.children.filter(isKept);
  // The writer shows an item or quote that its author left empty, but not one that only held controls.
  if (element.children.length === 0 && element.name !== 'img') append(element, createText(''));
  return element.children;
}

export function sweep(element: Element): void {
  for (const child of sweepChildren(element)) if (child.type === 'element') sweep(child);
}

export function setChildren(element: Element, children: Node[]): void {
  element.children = children;
  for (const child of children) child.parent = element;
}

export function annotate(element: Element, notes: Notes): Element {
  element.notes = element.notes ? { ...element.notes, ...notes } : notes;
  return element;
}

/** Turns an element into another where it stands. Its notes stay only if its attributes do. */
export function become(element: Element, name: string, children: Node[], attributes: Attributes = {}): void {
  element.name = name;
  if (attributes !== element.attributes) element.notes = undefined;
  element.attributes = attributes;
  setChildren(element, children);
}

/** Later steps leave it be, whatever its classes said. */
export function becomeText(element: Element, text: string): void {
  become(element, 'span', [createText(text)]);
  annotate(element, { shown: true });
}

export function prepend(parent: Element, child: Node): void {
  child.parent = parent;
  parent.children.unshift(child);
}

export function wrapChildren(element: Element, name: string, attributes: Attributes = {}): Element {
  const wrapper = createElement(name, attributes, element.children);
  setChildren(element, [wrapper]);
  return wrapper;
}
