import { become } from '../../tree/edit.js';
import { append, createElement, type Element } from '../../tree/nodes.js';
import { classMatches, find, findAncestor, findOutermost, hasClass, hasText, shortText } from '../../tree/search.js';
import { FRAGMENT_LINKS, fragmentOf, hasTag, isBlock, isHeading, soleText, tagged } from './elements.js';
import { remove, writeOff } from './removal.js';
import type { ScannedPage, Widget } from './widget.js';

const PERMALINK_MARK = /^[\s\u200b\ue000-\uf8ff]*(?:[¶#§🔗⚓∞◆⛓⌗＃☍🖇📎]\ufe0f?)?\s*$/u;
const PERMALINK_WORDS =
  /^(?:permalink|anchor|link|top|copy link|(?:direct |permanent )?link (?:to|for) .*|section titled .*)$/i;
const PERMALINK_CLASS = /headerlink|permalink|anchor|hash-link|heading-link/i;
const MAX_HEADING_CHARS = 150;

const lineOf = (element: Element) => shortText(element, MAX_HEADING_CHARS);

/** A link to its own place gives way to its text, or to nothing if that is only a mark. Its ids stay. */
function normalizeLink(link: Element, page: ScannedPage): void {
  const fragment = fragmentOf(link, page.url);
  const isPermalink = classMatches(link, PERMALINK_CLASS);
  if (fragment === undefined && !isPermalink) return;
  const text = lineOf(link);
  const heading = findAncestor(link, isHeading, 3) ?? find(link, isHeading, 1);
  const isMark =
    text !== undefined &&
    (PERMALINK_MARK.test(text) || (PERMALINK_WORDS.test(text) && (heading ? text !== lineOf(heading) : isPermalink)));
  if (isMark && (heading || ((text || isPermalink) && !find(link, tagged('img'))))) {
    writeOff(link.children, 'permalink');
    link.children = [];
  }
  // GitHub puts a heading's anchor after it.
  const before = isMark && isPermalink && !heading && page.siblings.beside(link, -1);
  if (before && isHeading(before)) {
    append(before, createElement('a', { id: link.attributes.id }));
    remove(link, 'permalink');
  }
  if (!heading || fragment === undefined) return;
  link.attributes.href = undefined;
  if (!page.ids.has(fragment)) link.attributes.name ??= fragment;
}

const isControl = (element: Element) =>
  hasTag(element, 'a button') || (classMatches(element, PERMALINK_CLASS) && !find(element, tagged('a')));

/** A link or button at a heading's edge that shows only a mark is its permalink, wherever it leads. */
function dropMarks(heading: Element, whole: string): void {
  for (const control of findOutermost(heading, isControl)) {
    const text = lineOf(control);
    if (!text || text === whole || !(whole.startsWith(text) || whole.endsWith(text))) continue;
    if (!PERMALINK_MARK.test(text) && !/^\[?(?:permalink|permanent link|copy link)\]?$/i.test(text)) continue;
    writeOff(control.children, 'permalink');
    become(control, 'a', [], { id: control.attributes.id, name: control.attributes.name });
  }
}

/** Keeps only the children before `end` in the heading. */
function endHeading(heading: Element, end: number): void {
  const { name, attributes, children } = heading;
  if (end > 0 && children.slice(0, end).some(hasText))
    become(heading, 'div', [createElement(name, attributes, children.slice(0, end)), ...children.slice(end)]);
}

/** A page may give each comment the role of a heading, for screen readers to jump to. */
const isBodyText = (box: Element) =>
  find(box, tagged('p pre ul ol')) && (classMatches(box, /comment|body/i) || lineOf(box) === undefined);

export const headings: Widget = (page) => {
  const all = page.find({ tags: 'h1 h2 h3 h4 h5 h6', roles: 'heading', searched: true });
  for (const box of all) {
    const { role, 'aria-level': level = '2' } = box.attributes;
    if (role === 'heading' && !isHeading(box) && !find(box, isHeading) && !isBodyText(box))
      box.name = /^[1-6]$/.test(level) ? `h${level}` : 'h6';
  }
  // Doxygen's title is a plain box, which ends with the groups that the page is in.
  for (const header of page.find({ names: ['.headertitle'] })) {
    const title = find(header, (inner) => inner.name === 'div' && hasClass(inner, 'title'), 1);
    if (!title || find(title, isHeading)) continue;
    title.name = 'h1';
    endHeading(title, title.children.findIndex(isBlock));
  }
  for (const link of page.find(FRAGMENT_LINKS)) if (link.name === 'a') normalizeLink(link, page);
  for (const heading of all) {
    if (!isHeading(heading) || soleText(heading)) continue;
    const text = lineOf(heading);
    if (text !== undefined) dropMarks(heading, text);
    // A heading whose end tag was left out holds all that follows it.
    else
      endHeading(
        heading,
        heading.children.findIndex((child) => isBlock(child) && !hasTag(child, 'div')),
      );
  }
};

/** Mintlify writes each paragraph as a span. */
export const spanParagraphs: Widget = (page) => {
  for (const span of page.find({ attributes: { 'data-as': (value) => value === 'p' } }))
    if (span.name === 'span') span.name = 'p';
};
