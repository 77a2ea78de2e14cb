// Phrases that touch in the markup, and that a style sheet sets apart.
import { isDiscarded, setChildren } from '../../../tree/edit.js';
import { createText, type Element, type Node } from '../../../tree/nodes.js';
import { classMatches, hasText, type Test } from '../../../tree/search.js';
import { namesOf } from '../../../tree/tags.js';
import { isCustom, isTaken } from '../elements.js';

/** Classes and styles that put a gap or a sign beside a phrase. */
const SPACED_AFTER =
  /(?:^|\s)(?:[mp][rex]-[1-9]|after:content|(?:comma|chip|badge|pill|(?:tsd-)?tag|param(?:eter)?)(?:\s|$))|(?:margin|padding)-right:\s*(?:[1-9]|0?\.[1-9])/;
const SPACED_BEFORE =
  /(?:^|\s)(?:[mp][lsx]-[1-9]|before:content|(?:chip|badge|pill)(?:\s|$))|(?:margin|padding)-left:\s*(?:[1-9]|0?\.[1-9])/;
const PHRASES = namesOf('span a time strong small b kbd code');

export const SEPARATOR_CLASS = /(?:^|[\s_-])(?:sep|separator|divider|delimiter)(?:\s|$)/i;

/** Its sign is in a style sheet, and without a space in its place the words on both sides would run together. */
export const isEmptySeparator = (element: Element): boolean =>
  element.name === 'span' && element.children.length === 0 && classMatches(element, SEPARATOR_CLASS);

const isPhrase: Test = (element) => PHRASES.has(element.name) || isCustom(element);
const isSpaced = ({ attributes }: Element, pattern: RegExp) =>
  pattern.test(attributes.class ?? '') || pattern.test(attributes.style ?? '');

function edgeText(node: Node, side: 0 | -1): string {
  if (node.type === 'text') return node.value;
  if (node.name === 'sup' || node.name === 'sub' || (isTaken(node) && node.children.length > 0)) return ' ';
  for (let index = 0; index < node.children.length; index++) {
    const text = edgeText(node.children.at(side === 0 ? index : -1 - index) as Node, side);
    if (text !== '') return text;
  }
  return '';
}

/** Whether two elements that touch are separate phrases, or parts of one word. */
function areSeparate(left: Element, right: Element, isInText: boolean): boolean {
  if ([left, right].every((key) => key.name === 'kbd' || isCustom(key))) return true;
  if (isSpaced(left, SPACED_AFTER) || isSpaced(right, SPACED_BEFORE)) return true;
  if (left.name === 'code' || right.name === 'code') return false;
  const seam = `${edgeText(left, -1).slice(-2)}\0${edgeText(right, 0).slice(0, 2)}`;
  // Chinese and Japanese sentences have no spaces, though a row of links needs them.
  if (isInText && /[\u3040-\u9fff]\0[\u3040-\u9fff]/.test(seam)) return false;
  const areLinks = left.name === 'a' && right.name === 'a' && left.attributes.href !== right.attributes.href;
  if (areLinks && (right.attributes.class !== undefined || !/\p{Ll}\0\p{Ll}/u.test(seam))) return true;
  if (/(?:\p{Ll}{2}|\S[\d:%)!?])\0\p{Lu}\S|\p{Ll}{2}\0[\d$€£]|\d\0[$€£]/u.test(seam)) return true;
  return left.attributes.class !== right.attributes.class && /\S\d\0(?:\d|\p{L}{2})|^\d\0\p{L}{2}/u.test(seam);
}

export function separateChildren(parent: Element, areApart: (left: Element, right: Element) => boolean): void {
  const children: Node[] = [];
  let previous: Node | undefined;
  for (const child of parent.children) {
    if (child.type === 'element') {
      if (isDiscarded(child)) continue;
      if (previous?.type === 'element' && child.name !== 'div' && child.name !== 'li' && areApart(previous, child))
        children.push(createText(' '));
    }
    children.push(child);
    previous = child;
  }
  setChildren(parent, children);
}

function hasTouchingPhrases({ children }: Element): boolean {
  let previous: Element | undefined;
  for (let at = 0; at < children.length; at++) {
    const child = children[at] as Node;
    if (child.type === 'text') previous = undefined;
    else if (previous && isPhrase(child) && isPhrase(previous)) return true;
    else if (!isDiscarded(child)) previous = child;
  }
  return false;
}

export function separatePhrases(parents: Element[], isProse: Test): void {
  // Inner elements come first, since a gap at their edges counts for those around them.
  for (const parent of parents.filter(hasTouchingPhrases).filter(isProse).reverse()) {
    const isInText = parent.children.some((child) => child.type === 'text' && hasText(child));
    separateChildren(parent, (left, right) => areSeparate(left, right, isInText));
  }
}
