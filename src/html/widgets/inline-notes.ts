// Notes that stand in their sentence, for a style sheet or a script to move to the margin or a pop-up.
import { annotate, become, discard, wrapChildren } from '../../tree/edit.js';
import { createText, type Element, type Node, textOf } from '../../tree/nodes.js';
import {
  childElements,
  classMatches,
  contains,
  find,
  findAncestor,
  findOutermost,
  firstText,
  hasText,
  shortText,
} from '../../tree/search.js';
import { parseHtml } from '../parse.js';
import { fragmentOf, hasTag, isBlock, isCustom, isTaken, tagged, valuesOf } from './elements.js';
import { isNamedNote, markerOf } from './footnotes.js';
import { becomeLabel, remove, removeStart, writeOff } from './removal.js';
import { HIDDEN } from './visibility/hidden.js';
import { concealmentOf } from './visibility/inline-styles.js';
import type { ScannedPage, Trigger, Widget } from './widget.js';

const NOTE_ATTRIBUTES = ['data-footnote-content', 'data-footnote-text', 'data-footnote', 'data-note', 'data-sidenote'];
const NOTES: Trigger = {
  tags: 'd-footnote dt-fn foot-note side-note',
  classes:
    /(?:foot|side|margin|end)[-_]?note|^ltx_note$|^(?:ref|fn|note)[-_]?(?:body|content|text|popup|popover|tooltip)$/,
  roles: 'doc-footnote',
  keys: new RegExp(`^(?:popover|${NOTE_ATTRIBUTES.join('|')})$`),
  searched: true,
};
const MARKERS: Trigger = {
  classes:
    /^(?:foot-?ref|(?:fn|(?:foot|side|end)?note)[-_]*(?:ref(?:erence)?|mark(?:er)?|num(?:ber)?|label|link|anchor)|sup|super(?:script)?|align-super)$/,
  roles: 'doc-noteref',
  searched: true,
};
const POINTERS: Trigger = {
  tags: 'sup',
  classes: /(?:^|[-_])(?:ref|fn|(?:foot)?note)/,
  keys: /^aria-de(?:scribedby|tails)$|note/,
  searched: true,
};
const SET_ASIDE = /(?:side|margin)[-_]?note|ltx_note|(?:^|\s)(?:inline-)?footnote(?:\s|$)/i;
const SYMBOL = /^(?:[[(]?(?:\d{1,3}|[*†‡§⊕⁕+ⓘ]{1,3})[\])]?\.?)?$/;
const MAX_MARK_CHARS = 8;
const MAX_WRAPPERS = 3;
const MAX_NEIGHBOURS = 8;

const isInline = (element: Element) => hasTag(element, 'span small cite sup em i note') || isCustom(element);
const isMark = (node: Node) =>
  node.type === 'text'
    ? SYMBOL.test(node.value.trim())
    : SYMBOL.test(shortText(node, MAX_MARK_CHARS) ?? 'long') || !!markerOf(node);
const isShownOnDemand = (element: Element) =>
  'hidden' in element.attributes || element.attributes.role === 'tooltip' || !!concealmentOf(element);
const isWords = (node: Node) =>
  node.type === 'text' ? /[\p{L}.,]/u.test(node.value) : !isBlock(node) && hasText(node) && !isMark(node);

function nodesBefore(element: Element, { siblings }: ScannedPage): Node[] {
  const index = Math.max(0, siblings.indexOf(element));
  return element.parent?.children.slice(Math.max(0, index - MAX_NEIGHBOURS), index) ?? [];
}

/** Whether text comes before it in its own paragraph. */
function followsText(note: Element, page: ScannedPage, levels = MAX_WRAPPERS): boolean {
  if (nodesBefore(note, page).some(isWords)) return true;
  return levels > 0 && !!note.parent && !isBlock(note.parent) && followsText(note.parent, page, levels - 1);
}

/** The number or sign that opens the note: what stands before it, alone or in the note's wrapper. */
function findMark(note: Element, page: ScannedPage, isWrapped: boolean): Node | undefined {
  const node = nodesBefore(note, page).findLast(hasText);
  const isControl =
    node?.type === 'element' &&
    (hasTag(node, 'label button a') ||
      page.matches(node, MARKERS) ||
      page.matches(node, NOTES) ||
      (node.name === 'sup' && find(node, tagged('a button'))));
  return node && (isWrapped || isControl) && isMark(node) ? node : undefined;
}

/** Whether the mark leads to the same note elsewhere on the page, which then serves. */
function isListedElsewhere(mark: Element, note: Element, { ids, url }: ScannedPage): boolean {
  const target = ids.get(fragmentOf(find(mark, tagged('a')) ?? mark, url) ?? '');
  return !!target && !contains(note, target) && !contains(target, note) && !contains(mark, target);
}

function setInBrackets(note: Element, mark?: Node): void {
  const number = mark && textOf(mark).trim();
  if (mark?.type === 'text') removeStart(mark, mark.value.length, 'note marker');
  else if (mark) remove(mark, 'note marker');
  for (const own of findOutermost(note, (inner) => classMatches(inner, /note[-_](?:mark|type|number)|tag_note/)))
    remove(own, 'note marker');
  const opener = firstText(note)?.parent ?? note;
  if (number && opener !== note && shortText(opener, MAX_MARK_CHARS) === number) remove(opener, 'note marker');
  const first = firstText(note);
  if (!first) return;
  first.value = first.value.trimStart();
  for (const block of findOutermost(note, tagged('p div')))
    become(block, 'span', [createText(contains(block, first) ? '' : ' '), ...block.children]);
  const [open, close] = /^[([].*[)\]]\W?$/s.test(textOf(note).trim()) ? [' ', ''] : [' (', ')'];
  become(note, 'span', [createText(open), ...note.children, createText(close)], { id: note.attributes.id });
  annotate(note, { shown: true });
}

/** A mark that keeps its note in an attribute. */
function expandAttribute(mark: Element): void {
  const value = valuesOf(mark, NOTE_ATTRIBUTES).find((text) => text.trim().includes(' '));
  const linksToNote = ({ attributes }: Element) => /#./.test(attributes.href ?? '');
  if (value && !linksToNote(mark) && !find(mark, linksToNote))
    becomeLabel(mark, ` (${textOf(parseHtml(value)).trim()})`, 'note marker');
}

/** A mark that names a hidden note in an attribute, for a script to show. A link to one is a footnote's reference. */
function adoptHiddenNote(mark: Element, page: ScannedPage): void {
  if (isTaken(mark) || isBlock(mark) || !hasText(mark) || !isMark(mark)) return;
  const note = [mark, ...childElements(mark)]
    .flatMap(({ attributes }) => Object.entries(attributes))
    .map(([key, value = '']) => /^(?:data|aria)-/.test(key) && page.ids.get(value.replace(/^#/, '')))
    .find((target) => target && !contains(target, mark) && hasText(target) && !target.notes?.shown);
  if (!note || contains(mark, note) || !followsText(mark, page)) return;
  if (![note, note.parent].some((box) => box && (isShownOnDemand(box) || page.matches(box, HIDDEN)))) return;
  if (!/[*†‡]/.test(textOf(mark)) && !isNamedNote(mark) && !isNamedNote(note)) return;
  writeOff(mark.children, 'note marker');
  become(mark, 'span', note.children, { id: note.attributes.id });
  discard(note);
  setInBrackets(mark);
}

/** The part of a note's element that holds its text, when a mark stands beside that. */
function findBody(wrapper: Element, { matches }: ScannedPage): Element | undefined {
  const [mark, body, other] = wrapper.children.filter(hasText);
  if (!mark || !isMark(mark) || body?.type !== 'element' || isMark(body) || other) return undefined;
  return isShownOnDemand(body) || matches(body, NOTES) || hasTag(body, 'span small') ? body : undefined;
}

function normalizeNote(element: Element, page: ScannedPage): void {
  const isPopUp = isCustom(element) || 'popover' in element.attributes;
  const isNamed = isPopUp || element.attributes.role === 'doc-footnote' || page.matches(element, NOTES);
  const isClosed = (above: Element) => hasTag(above, 'a pre') || (above.name === 'span' && !!above.notes?.shown);
  if (!isNamed || !isInline(element) || findAncestor(element, isClosed, MAX_WRAPPERS)) return;
  const body = findBody(element, page);
  // The words that a note is about can share a wrapper with it.
  if (!body && find(element, (inner) => page.matches(inner, NOTES) && !isMark(inner), 1)) return;
  const note = body ?? element;
  const { parent = note } = note;
  const mark = findMark(note, page, isInline(parent) && findBody(parent, page) === note);
  if (mark?.type === 'element' && isListedElsewhere(mark, note, page)) remove(note, 'duplicate');
  // The text of a note in a list of notes is named so too, but is in plain view with no mark of its own to open it.
  else if (mark || isPopUp || isShownOnDemand(note) || classMatches(element, SET_ASIDE)) {
    setInBrackets(note, mark);
    if (body) element.name = 'span';
  }
}

export const inlineNotes: Widget = (page) => {
  for (const mark of page.find(POINTERS)) adoptHiddenNote(mark, page);
  for (const note of page.find(NOTES)) {
    if (note.notes?.shown || isTaken(note) || isBlock(note) || !followsText(note, page)) continue;
    if (isMark(note)) expandAttribute(note);
    else normalizeNote(note, page);
  }
};

/** A mark that only a style sheet raises would join the number before it. It runs once notes have taken their own. */
export const raisedMarks: Widget = (page) => {
  for (const mark of page.find(MARKERS)) {
    const before = nodesBefore(mark, page).at(-1);
    if (!hasTag(mark, 'a span label button') || !hasText(mark) || !isMark(mark) || !before || !hasText(before))
      continue;
    if (find(mark, tagged('sup')) || findAncestor(mark, tagged('sup'), MAX_WRAPPERS)) continue;
    wrapChildren(mark, 'sup');
    if (mark.name !== 'a') mark.name = 'span';
  }
};
