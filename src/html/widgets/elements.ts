// Tests and edits that several widgets share.
import { unescape as percentDecode } from 'node:querystring';
import { memoized } from '../../text/memoized.js';
import { become, prepend } from '../../tree/edit.js';
import { append, createElement, createText, type Element, type Node } from '../../tree/nodes.js';
import { hasText, type Test } from '../../tree/search.js';
import { BLOCKS, HEADINGS, namesOf } from '../../tree/tags.js';
import type { Trigger } from './widget.js';

const setOf = memoized(namesOf);

/** Whether it is an element with one of these names, which have spaces between. */
export const hasTag = (node: Node | undefined, tags: string) => node?.type === 'element' && setOf(tags).has(node.name);

export const tagged = memoized((tags) => (node: Node) => hasTag(node, tags));
export const isHeading: Test = ({ name }) => HEADINGS.has(name);
export const isBlock = (node: Node) => node.type === 'element' && BLOCKS.has(node.name);
export const isCustom: Test = ({ name }) => name[0] !== '#' && name.includes('-');
export const isPre: Test = ({ name }) => name === 'pre';

/** Whether an earlier widget has discarded it, or made it a formula or a note. */
export const isTaken: Test = ({ name }) => name[0] === '#';

export const asElement = (node: Node | undefined) => (node?.type === 'element' ? node : undefined);

/** Its children, but for white space. */
export const contentOf = ({ children }: Element) =>
  children.filter((child) => child.type === 'element' || hasText(child));

/** Its text, if that is its only child. */
export const soleText = ({ children }: Element) =>
  children.length === 1 && children[0]?.type === 'text' ? children[0].value : undefined;

/** The values that it has for these attributes, in their order. */
export function valuesOf({ attributes }: Element, keys: Iterable<string>): string[] {
  const values: string[] = [];
  for (const key of keys) if (attributes[key]) values.push(attributes[key]);
  return values;
}

export const hasTextOutside = (node: Node, isLeftOut: Test): boolean =>
  node.type === 'text'
    ? hasText(node)
    : !isLeftOut(node) && node.children.some((child) => hasTextOutside(child, isLeftOut));

export function textsOf(node: Node, isLeftOut?: Test): string[] {
  if (node.type === 'text') return [node.value];
  return isLeftOut?.(node) ? [] : node.children.flatMap((child) => textsOf(child, isLeftOut));
}

export const FRAGMENT_LINKS: Trigger = {
  attributes: { href: (value, { name }) => name === 'a' && value.includes('#') },
  searched: true,
};

export const decodeFragment = (href: string) => percentDecode(href.slice(href.indexOf('#') + 1));

/** The id that a link points at in the page at `url`, if it does. */
export function fragmentOf({ attributes: { href = '' } }: Element, url = ''): string | undefined {
  const hash = href.indexOf('#');
  const isHere = hash === 0 || (hash > 0 && url.split('#')[0]?.endsWith(href.slice(0, hash).replace(/^\.\//, '/')));
  return isHere ? decodeFragment(href) : undefined;
}

export const createPhrase = (name: string, text: string, attributes?: Element['attributes']) =>
  createElement(name, attributes, [createText(text)]);

/** A paragraph that is all bold, or all code. */
export const createLabel = (text: string, style = 'strong') => createElement('p', {}, [createPhrase(style, text)]);

export function pad(element: Element): void {
  prepend(element, createText(' '));
  append(element, createText(' '));
}

/** Puts a block on the line before it. */
export function runIn(block: Element): void {
  become(block, 'span', [createText(' '), ...block.children], block.attributes);
}
