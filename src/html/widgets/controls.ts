import { become, becomeText, discard, wrapChildren } from '../../tree/edit.js';
import { createElement, createText, type Element, type Node, textOf } from '../../tree/nodes.js';
import {
  childElements,
  classMatches,
  find,
  findAncestor,
  findOutermost,
  hasText,
  shortText,
} from '../../tree/search.js';
import { FRAGMENT_LINKS, hasTag, hasTextOutside, isBlock, isCustom, isHeading, pad, tagged } from './elements.js';
import { becomeLabel, remove, supply } from './removal.js';
import type { ScannedPage, Widget } from './widget.js';

const CHORE =
  /^(?:[×✕✖x+−-]|close|dismiss|copy(?: \w+){0,3}|copied!?|(?:read|show|see|view) (?:more|less)|expand|collapse|menu|toggle .*|prev(?:ious)?|next)$/i;
/** Longer lists, of countries or years, are given by their chosen option alone. */
const MAX_OPTIONS = 40;
const MAX_SENTENCE_NODES = 50;
const MAX_LABEL_CHARS = 200;
const MAX_WRAPPERS = 3;

const isChore = (button: Element) => classMatches(button, /copy|close/i);
const isWords = (node: Node) => node.type === 'text' && hasText(node);

/** The element, or the outermost inline wrapper that has no other text. */
function outerPhrase(inner: Element, levels = MAX_WRAPPERS): Element {
  const { parent } = inner;
  if (!parent || levels === 0 || parent.children.length >= MAX_SENTENCE_NODES) return inner;
  const isPhrase =
    hasTag(parent, 'span a b i em strong u mark abbr dfn kbd code small sup sub label') || isCustom(parent);
  const isWrapper = isPhrase && !parent.children.some((child) => child !== inner && hasText(child));
  return isWrapper ? outerPhrase(parent, levels - 1) : inner;
}

/** On how many sides of the element running text stands. */
function sidesInText(element: Element, { siblings }: ScannedPage): number {
  const outer = outerPhrase(element);
  const nodes = outer.parent?.children ?? [];
  const index = siblings.indexOf(outer);
  const before = nodes.slice(Math.max(0, index - MAX_SENTENCE_NODES), index).some(isWords);
  return Number(before) + Number(nodes.slice(index + 1, index + MAX_SENTENCE_NODES).some(isWords));
}

/** A cell or term that has no text but its buttons' documents them. */
function isDocumented(button: Element): boolean {
  const outer = outerPhrase(button);
  const holder = findAncestor(outer, tagged('td th dt'), 2);
  if (hasTag(outer, 'kbd code')) return true;
  if (!holder || holder.children.length >= MAX_SENTENCE_NODES || 'aria-expanded' in button.attributes) return false;
  return !hasTextOutside(holder, tagged('button')) && !classMatches(button, /copy|clipboard/i);
}

function joinLines(parent: Element): void {
  for (const child of childElements(parent)) {
    if (hasTag(child, 'div p')) child.name = 'span';
    joinLines(child);
  }
}

/** A bar with several fields, such as an API operation's method, path and summary, is content on one line. */
function adoptBar(button: Element, minFields: number): boolean {
  const isPart = (inner: Element) => inner.name === 'svg' || inner.children.some(isWords);
  const parts = findOutermost(button, isPart).filter(({ name }) => name !== 'svg');
  const fields = parts.map(textOf).filter((field) => /[\p{L}/]/u.test(field));
  if (fields.length < minFields || fields.some((field) => /\S\s.*\?/.test(field))) return false;
  for (const part of parts) {
    // Spaces go around code, not into it.
    if (part.name === 'code') become(part, 'span', [createElement('code', {}, part.children)]);
    pad(part);
  }
  joinLines(button);
  button.name = 'div';
  return true;
}

/** A button that opens a panel names it, unless a heading does. */
function adoptLabel(button: Element, text: string | undefined, { siblings }: ScannedPage): boolean {
  const opensPanel = 'aria-expanded' in button.attributes || classMatches(button, /accordion|collaps|question/i);
  if (opensPanel && find(button, isHeading)) return false;
  // A name in code is a property's, whatever the button does.
  const isCode = (inner: Element) => inner.name === 'code' || (opensPanel && classMatches(inner, /font-mono/));
  const hasCode = !isChore(button) && find(button, isCode);
  if (text && (opensPanel || hasCode) && adoptBar(button, hasCode ? 1 : 2)) return true;
  if (!opensPanel || !(siblings.beside(button, 1) || text?.endsWith('?'))) return false;
  wrapChildren(button, 'summary');
  return true;
}

function normalizeButton(button: Element, page: ScannedPage): void {
  const sides = sidesInText(button, page);
  const text = shortText(button, MAX_LABEL_CHARS);
  if ((sides === 2 && !classMatches(button, /copy/i)) || (text && isDocumented(button))) {
    // Its label is a word of the page.
    if (sides === 0 && !hasTag(button.parent, 'kbd code')) pad(button);
    button.name = 'span';
    return;
  }
  if ((sides > 0 && !isChore(button)) || (findAncestor(button, isHeading, 2) && !/^copy/i.test(text ?? ''))) return;
  if (text && CHORE.test(text)) remove(button, 'control');
  else if (!adoptLabel(button, text, page)) pad(button);
}

const HANDLERS: Record<string, (element: Element, page: ScannedPage) => void> = {
  button: normalizeButton,
  input(input) {
    // A read-only field shows something to copy, such as a command.
    const { type = 'text', readonly, value } = input.attributes;
    if (type === 'text' && readonly !== undefined && value) {
      become(input, 'code', [createText(value)]);
      supply(input, 'attribute');
    } else discard(input);
  },
  select(select) {
    const options = findOutermost(select, tagged('option')).filter(hasText);
    const isLong = options.length > MAX_OPTIONS;
    const chosen = options.find(({ attributes }) => 'selected' in attributes) ?? options[0];
    for (const option of options) if (isLong && option !== chosen) remove(option, 'further options');
    const labels = options.map((option) => textOf(option).trim()).filter(Boolean);
    become(select, 'select', [createText(` ${labels.join(' / ')}${isLong ? ' / …' : ''} `)], select.attributes);
  },
  textarea: (area) => (hasText(area) ? become(area, 'pre', [createElement('code', {}, area.children)]) : discard(area)),
  label: (label, page) => sidesInText(label, page) || pad(label),
  rt: (reading) => becomeText(reading, `(${textOf(reading).trim()})`),
  summary(summary) {
    if (summary.parent?.name !== 'details') return;
    if (shortText(summary, 20) === 'Expand description') remove(summary, 'control');
    // A heading in a summary is already set off.
    else if (find(summary, (inner) => isBlock(inner) && !hasTag(inner, 'div p'))) summary.name = 'div';
  },
};

export const controls: Widget = (page) => {
  // A link that is dressed as a button and leads nowhere is one.
  const buttons = page
    .find({ classes: /^(?:btn|button)$/, roles: 'button', searched: true })
    .filter(({ name, attributes }) => name === 'a' && /^(?:#!?$|javascript:)/.test(attributes.href ?? ''));
  for (const link of buttons) link.name = 'button';
  for (const { attributes } of page.find(FRAGMENT_LINKS)) if (attributes.href === '#') attributes.href = undefined;
  for (const control of page.find({ tags: Object.keys(HANDLERS).join(' ') }).concat(buttons))
    HANDLERS[control.name]?.(control, page);
};

/**
 * Cloudflare masks whatever looks like an email address, `package@1.2.3` included, and a script restores it. The first
 * byte is a key that the others are XORed with.
 */
export const maskedEmails: Widget = (page) => {
  for (const element of page.find({ attributes: { 'data-cfemail': true } })) {
    const [key = 0, ...bytes] = Buffer.from(element.attributes['data-cfemail'] ?? '', 'hex');
    const address = Buffer.from(bytes.map((byte) => byte ^ key)).toString();
    if (/^\S+@\S+$/.test(address)) becomeLabel(element, address, 'masked address');
  }
};
