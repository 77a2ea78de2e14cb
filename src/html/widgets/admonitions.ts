import { annotate, isDiscarded, prepend, setChildren, wrapChildren } from '../../tree/edit.js';
import type { Element } from '../../tree/nodes.js';
import {
  childElements,
  classMatches,
  find,
  findAncestor,
  findOutermost,
  hasClass,
  hasText,
  shortText,
} from '../../tree/search.js';
import { asElement, createLabel, hasTag, hasTextOutside, isHeading, runIn, tagged } from './elements.js';
import { supply, writeOff } from './removal.js';
import type { ScannedPage, Widget } from './widget.js';

const BOX =
  /^(?:admonition(?:block)?|theme-admonition|markdown-alert|starlight-aside|custom-block|(?:[a-z]+-)?callout|notecard|awsdocs-note|alert|book-hint|hint|notice|note|tip|warning|caution|important|danger)$/;
const SURELY_ONE = /admonition|callout|aside|custom-block|notecard|markdown-|docs-|book-/;
const KIND = /(?:^|[\s_-])(note|tip|info|warning|caution|important|danger|hint|attention|deprecated)(?:$|[\s_-])/i;
const MAX_TITLE_CHARS = 120;
const MAX_TITLE_DEPTH = 4;

const namesKind = (element: Element) =>
  /^(?:note|tip|warning|caution|important)$/i.test(shortText(element, MAX_TITLE_CHARS) ?? '');

/** The title, if the box opens with one. */
function findTitle(box: Element, depth = 1): Element | undefined {
  const first = asElement(box.children.find(hasText));
  if (!first || depth > MAX_TITLE_DEPTH || hasTag(first, 'table ul ol dl pre')) return undefined;
  const isNamed =
    classMatches(first, /title|heading|header|label/i) ||
    isHeading(first) ||
    first.name === 'summary' ||
    (first.name === 'p' && childElements(first).length === 0 && namesKind(first));
  return isNamed && shortText(first, MAX_TITLE_CHARS) !== undefined ? first : findTitle(first, depth + 1);
}

function opensWithLabel({ children }: Element): boolean {
  const first = children.find(hasText);
  if (first?.type === 'text') return KIND.test(first.value.trimStart().slice(0, 12).replace(/[:!.]/, ' '));
  return !!first && (hasTag(first, 'strong b') || opensWithLabel(first));
}

/** Whether the cells are an icon, a title or both, and then the content. */
function isBoxLayout(table: Element, [first, second, third, other]: Element[]): boolean {
  if (!first || !second || other) return false;
  // Its picture may already have given way to its label.
  const isIcon =
    hasClass(first, 'icon') ||
    (childElements(first).length > 0 && !hasTextOutside(first, ({ notes }) => !!notes?.supplied));
  const isBeside = second.parent === first.parent;
  if (third) return isIcon && isBeside && third.parent !== second.parent;
  return second.name !== 'th' && (isIcon || namesKind(first) || (!isBeside && 'summary' in table.attributes));
}

/** AsciiDoc and DocBook lay the box out as a table. Any other table in it is data. */
function unwrapTable(box: Element): void {
  const [table, other] = childElements(box).filter((child) => !isDiscarded(child));
  if (table?.name !== 'table' || other || find(table, tagged('caption'), 1)) return;
  const cells = findOutermost(table, tagged('td th'));
  if (!isBoxLayout(table, cells)) return;
  for (const cell of cells) {
    if (hasClass(cell, 'icon') || cell.name === 'th' || namesKind(cell)) cell.attributes.class = 'title';
    cell.name = 'div';
  }
  // DocBook has both an icon and a title.
  writeOff(cells.slice(0, -2), 'icon');
  table.name = 'div';
  setChildren(table, cells.slice(-2));
}

/** Shops and forms have alerts and notes too. An author's stands in the flow of the text. */
function standsInText(box: Element, { siblings }: ScannedPage): boolean {
  const isText = (near?: Element) =>
    near && (hasTag(near, 'p pre ul ol dl table') || isHeading(near) || near.notes?.widget);
  const neighbours = [siblings.beside(box, -1), siblings.beside(box, 1)];
  return hasTag(box.parent, 'body main article section li dd td') || neighbours.some(isText);
}

function normalizeAdmonition(box: Element, page: ScannedPage): void {
  const { parent, attributes } = box;
  if (!hasTag(box, 'div aside section blockquote details p') || !hasText(box) || box.notes?.widget) return;
  if (classMatches(box, /hatnote/) || find(box, tagged('h1 form nav'))) return;
  // Parts of a box often repeat its class.
  const isPart = parent?.name === 'blockquote' && parent.children.length < 4 && !classMatches(box, /admonition/);
  if (isPart && findAncestor(box, ({ notes }) => notes?.widget === 'admonition', 2)) return;
  unwrapTable(box);
  const title = findTitle(box);
  if (title && title.name !== 'summary') {
    findOutermost(title, (inner) => isHeading(inner) || inner.name === 'p').forEach(runIn);
    wrapChildren(title, 'strong');
    title.name = 'div';
  } else if (!title && !opensWithLabel(box)) {
    if (!classMatches(box, SURELY_ONE) && !standsInText(box, page)) return;
    const type = attributes['data-callout-type'] ?? attributes['data-callout'] ?? attributes['data-type'];
    const hints = `${type} ${attributes.class}`;
    // Some generators call every box a hint or a note, and name its kind next.
    const kind = (KIND.exec(hints.replace(/hint|note/g, '')) ?? KIND.exec(hints))?.[1];
    // The kind is shown by a colour or an icon alone.
    if (kind && !/^(?:note|hint|info)$/.test(attributes.class ?? ''))
      prepend(box, supply(createLabel(kind.charAt(0).toUpperCase() + kind.slice(1).toLowerCase()), 'name of its kind'));
  }
  if (box.name === 'p') box.name = 'div';
  if (box.name !== 'blockquote') wrapChildren(box, 'blockquote');
  annotate(box, { widget: 'admonition' });
}

export const admonitions: Widget = (page) => {
  for (const box of page.find({ classes: BOX, roles: 'note', searched: true })) normalizeAdmonition(box, page);
};
