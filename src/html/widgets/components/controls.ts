import { become, becomeText, discard, wrapChildren } from '../../../tree/edit.js';
import { createElement, createText, type Element, type Node, textOf } from '../../../tree/nodes.js';
import {
  childElements,
  classMatches,
  find,
  findAncestor,
  findOutermost,
  hasText,
  named,
  shortText,
} from '../../../tree/search.js';
import { BLOCKS, namesOf } from '../../../tree/tags.js';
import { hasTextOutside, isHeading, pad } from '../elements.js';
import { remove, supply } from '../removal.js';
import { defineWidget, type ScannedPage } from '../widget.js';

const CHORE =
  /^(?:[×✕✖x+−-]|close|dismiss|copy(?: \w+){0,3}|copied!?|(?:read|show|see|view) (?:more|less)|expand|collapse|menu|toggle .*|prev(?:ious)?|next)$/i;
/** Longer lists, of countries or years, are given by their chosen option alone. */
const MAX_OPTIONS = 40;
const MAX_SENTENCE_NODES = 50;
const MAX_LABEL_CHARS = 200;
const MAX_WRAPPERS = 3;

const PHRASES = namesOf('span a b i em strong u mark abbr dfn kbd code small sup sub label');
const isPhrase = ({ name }: Element) => PHRASES.has(name) || name.includes('-');
const isWords = (node: Node) => node.type === 'text' && hasText(node);

/** The element, or the outermost inline wrapper that has no other text. */
function outerPhrase(element: Element): Element {
  let outer = element;
  for (let depth = 0; depth < MAX_WRAPPERS && outer.parent && isPhrase(outer.parent); depth++) {
    const { children } = outer.parent;
    if (children.length >= MAX_SENTENCE_NODES || children.some((child) => child !== outer && hasText(child))) break;
    outer = outer.parent;
  }
  return outer;
}

/** Whether running text stands before the element, and after it. */
function textAround(element: Element, { siblings }: ScannedPage): [boolean, boolean] {
  const outer = outerPhrase(element);
  const [nodes, index] = [outer.parent?.children ?? [], siblings.indexOf(outer)];
  const before = nodes.slice(Math.max(0, index - MAX_SENTENCE_NODES), index);
  return [before.some(isWords), nodes.slice(index + 1, index + MAX_SENTENCE_NODES).some(isWords)];
}

/** A cell or term that has no text but its buttons' documents them. */
function isDocumented(button: Element): boolean {
  const outer = outerPhrase(button);
  const holder = findAncestor(outer, named('td', 'th', 'dt'), 2);
  if (outer.name === 'kbd' || outer.name === 'code') return true;
  if (!holder || holder.children.length >= MAX_SENTENCE_NODES) return false;
  return (
    !hasTextOutside(holder, named('button')) &&
    button.attributes['aria-expanded'] === undefined &&
    !classMatches(button, /copy|clipboard/i)
  );
}

/** The pieces of text that a button sets side by side. A plain label has one. */
function partsOf(button: Element): Element[] {
  return findOutermost(button, (inner) => inner.name === 'svg' || inner.children.some(isWords)).filter(
    ({ name }) => name !== 'svg',
  );
}

/** A bar with several fields, such as an API operation's method, path and summary, is content on one line. */
function becomeBar(button: Element, parts: Element[]): void {
  // Spaces go around code, not into it.
  for (const part of parts) {
    if (part.name === 'code') become(part, 'span', [createElement('code', {}, part.children)]);
    pad(part);
  }
  const joinLines = (parent: Element) => {
    for (const child of childElements(parent)) {
      if (child.name === 'div' || child.name === 'p') child.name = 'span';
      joinLines(child);
    }
  };
  joinLines(button);
  button.name = 'div';
}

function normalizeButton(button: Element, page: ScannedPage): void {
  const [before, after] = textAround(button, page);
  const text = shortText(button, MAX_LABEL_CHARS);
  const isChore = classMatches(button, /copy|close/i);
  if ((before && after && !classMatches(button, /copy/i)) || (text && isDocumented(button))) {
    // Its label is a word of the page.
    if (!before && !after) pad(button);
    button.name = 'span';
    return;
  }
  if ((before || after) && !isChore) return;
  if (findAncestor(button, isHeading, 2) && !/^copy/i.test(text ?? '')) return;
  const opensPanel =
    button.attributes['aria-expanded'] !== undefined || classMatches(button, /accordion|collaps|question/i);
  const hasHeading = opensPanel && find(button, isHeading);
  // A name in code is a property's, whatever the button does.
  const isCode = (inner: Element) => inner.name === 'code' || (opensPanel && classMatches(inner, /font-mono/));
  const hasCode = !isChore && !!find(button, isCode);
  const parts = (opensPanel || hasCode) && !hasHeading && text !== undefined ? partsOf(button) : [];
  const fields = parts.map(textOf).filter((field) => /[\p{L}/]/u.test(field));
  if (text !== undefined && CHORE.test(text)) remove(button, 'control');
  else if (fields.length > (hasCode ? 0 : 1) && !fields.some((field) => /\S\s.*\?/.test(field)))
    becomeBar(button, parts);
  else if (opensPanel && !hasHeading && (page.siblings.beside(button, 1) || text?.endsWith('?')))
    wrapChildren(button, 'summary');
  else pad(button);
}

/** A link that is dressed as a button and leads nowhere is one. */
function isScriptButton(href: string, link: Element): boolean {
  // By now a bare `#` has been taken off.
  if (link.name !== 'a' || !(link.attributes.href === undefined || href === '#!' || href.startsWith('javascript:')))
    return false;
  return link.attributes.role === 'button' || classMatches(link, /(?:^|\s)(?:btn|button)(?:\s|$)/);
}

/** A read-only field shows something to copy, such as a command. */
function normalizeInput(input: Element): void {
  const { type = 'text', readonly, value } = input.attributes;
  if (type === 'text' && readonly !== undefined && value) {
    become(input, 'code', [createText(value)]);
    supply(input, 'attribute');
  } else discard(input);
}

function normalizeSelect(select: Element): void {
  const options = findOutermost(select, named('option')).filter(hasText);
  const shown =
    options.length <= MAX_OPTIONS
      ? options
      : [options.find(({ attributes }) => attributes.selected !== undefined) ?? (options[0] as Element)];
  for (const option of shown.length < options.length ? options : [])
    if (option !== shown[0]) remove(option, 'further options');
  const text = shown.map((option) => textOf(option).trim()).join(' / ');
  become(select, 'select', [createText(` ${text}${shown.length < options.length ? ' / …' : ''} `)], select.attributes);
}

const HANDLERS: Record<string, (element: Element, page: ScannedPage) => void> = {
  button: normalizeButton,
  input: normalizeInput,
  select: normalizeSelect,
  textarea: (element) =>
    hasText(element) ? become(element, 'pre', [createElement('code', {}, element.children)]) : discard(element),
  label: (element, page) => textAround(element, page).includes(true) || pad(element),
  rt: (element) => becomeText(element, `(${textOf(element).trim()})`),
  details(element) {
    // A heading in a summary is already set off.
    const summary = find(element, named('summary'), 1);
    if (summary && shortText(summary, 20) === 'Expand description') remove(summary, 'control');
    else if (summary && find(summary, ({ name }) => BLOCKS.has(name) && name !== 'div' && name !== 'p'))
      summary.name = 'div';
  },
};

export const controls = defineWidget({
  triggers: {
    controls: { tags: Object.keys(HANDLERS).join(' ') },
    links: { attributes: { href: isScriptButton }, searched: true },
  },
  run(found, page) {
    const buttons = found.links.filter(named('a'));
    for (const link of buttons) link.name = 'button';
    for (const control of [...found.controls, ...buttons]) HANDLERS[control.name]?.(control, page);
  },
});
