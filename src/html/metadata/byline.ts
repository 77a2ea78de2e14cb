// Who wrote a page and when, as it shows its readers.
import type { Element, Node } from '../../tree/nodes.js';
import { contains, findAncestor, named } from '../../tree/search.js';
import type { PageIndex } from '../page-index.js';
import { toIsoDate } from './dates.js';
import { firstOf, lineOf, toLine } from './text.js';

/** Later candidates belong to comments and teasers. */
const MOST_CANDIDATES = 8;
const OPENING_TEXTS = 12;
const PROFILE = /\/(?:authors?|contributors?)\/[^/]/;
const NAMES_AUTHOR = /author|byline|username|creator/i;
const NAMES_DATE = /(?<!up|vali|candi)date|publish|posted|byline/i;
const ELSEWHERE =
  /(?:^|\s)(?:comments?(?:-list|-area)?|related[\w-]*|sidebar)(?:\s|$)|testimonial|reviews|review[_-]+author/i;
const LEAD_IN =
  /^(?:.{0,40}?\b(?:written|posted|published|words|story|recipe) by|by|authors?|von|par|por|作者)(?:\s*[:：]\s*|\s+)/i;
/** A capital "In" or "On" may be part of a name, unless a date or a colon follows. */
const TRAILER =
  /\s*(?:[|•·]| [-–—/] |\b(?:(?:[Uu]pdated|[Pp]ublished|[Pp]osted|[Ll]ast [Uu]pdated|(?:[Rr]eviewed|[Ee]dited) [Bb]y|UPDATED|PUBLISHED|POSTED|on|in)(?=[ :])|(?:O[Nn]|I[Nn])(?=:| (?:\S+ ){0,2}\d))).*/;
/** What makes a declared value a byline. "Von" and "Par" begin names too. */
const DECLARED_BYLINE = /^(?:(?:(?:written|posted) )?by[\s:]|authors?\s*:|作者\s*[:：])/i;
const PLACEHOLDER = /^(?:https?:|www\.|[@/]|(?:by|authors?|admin|undefined|null|name)$|[\P{L}]*$)/iu;
const NOT_A_NAME =
  /^(?:https?:|www\.|[@/]|(?:by|authors?|admin|about|written|posted|share|follow|view|more|undefined|null|name|sign in)\b)|\b\d{4}\b|^[\P{L}]*$/iu;

export const isOpaque = named('svg', 'math', 'template', 'style', 'pre', 'nav', 'label', 'script');
/** Their classes describe the whole page, or they have no text. */
const isNoByline = named('html', 'body', 'meta', 'link', 'h1', 'time', 'aside');

export const isElsewhere = (element: Element) =>
  element.name === 'aside' ||
  (ELSEWHERE.test(`${element.attributes.class} ${element.attributes.itemprop}`) && !isNoByline(element));

/** The name in a byline such as "By Desk Writer | 3 min read". */
function toName(byline: string | undefined): string | undefined {
  const name = toLine(byline)
    ?.replace(LEAD_IN, '')
    .replace(TRAILER, '')
    .replace(/ (?=,)|[ ,]+$/g, '');
  return name && name.length <= 100 && name.split(' ').length <= 10 && !NOT_A_NAME.test(name) ? name : undefined;
}

/** A name that the page declares, in a `meta` tag or JSON-LD, is taken whole. */
export function toDeclaredName(line: string): string | undefined {
  if (PLACEHOLDER.test(line)) return undefined;
  return DECLARED_BYLINE.test(line) ? toName(line) : line;
}

/** Page text must look like a name, too: one handle, or capitalised words. */
function toVisibleName(text: string | undefined): string | undefined {
  const name = toName(text);
  return name && !/ (?!(?:and|de|del|der|da|di|la|van|von|bin|al) )[\p{Ll}\d(*]/u.test(name) ? name : undefined;
}

/** The short texts that follow the headline, where a byline with no markup would be. */
function textsAfter(headline: Element | undefined): string[] {
  const texts: string[] = [];
  let left = OPENING_TEXTS;
  /** Running text ends them: a date in that is not the page's. */
  function ends(node: Node): boolean {
    if (node.type === 'element') return !isOpaque(node) && node.children.some(ends);
    const text = node.value.trim();
    if (text && text.length < 70) texts.push(text);
    return text.length > 250 || (text !== '' && --left === 0);
  }
  for (let at = headline; at?.parent; at = at.parent) {
    if (at.parent.children.slice(at.parent.children.indexOf(at) + 1).some(ends)) break;
  }
  return texts;
}

function nameAfterBy(texts: string[]): string | undefined {
  const at = texts.findIndex((text) => /^(?:(?:written|posted) by|by|authors?(?=\s*(?::|$)))\b/i.test(text));
  // Only a bare "By" leads on to the next text: "By default, use" does not.
  if (/^(?:\w+ by|by|authors?)[\s:]*$/i.test(texts[at] ?? '')) return toVisibleName(texts[at + 1]);
  return toVisibleName(texts[at])?.match(/^\P{Ll}.*/u)?.[0];
}

/** The first of the page's own elements that are `evident`, or have such a name. */
function findMarked(index: PageIndex, evident: readonly Element[], pattern: RegExp): Element[] {
  const found: Element[] = [];
  const items = index.byAttribute('itemprop').filter(({ attributes }) => pattern.test(attributes.itemprop ?? ''));
  const marked = index
    .byClass(pattern)
    .concat(items)
    .filter((element) => !isNoByline(element));
  for (const element of new Set(marked.concat(evident).sort((a, b) => a.index - b.index))) {
    if (findAncestor(element, (above) => isOpaque(above) || isElsewhere(above))) continue;
    if (found.push(element) === MOST_CANDIDATES) break;
  }
  return found;
}

export function findShownAuthor(index: PageIndex, headline: Element | undefined): string | undefined {
  const opening = nameAfterBy(textsAfter(headline));
  if (opening) return opening;
  const profiles = index
    .byTag('a')
    .filter(({ attributes: { href = '', rel } }) => PROFILE.test(href) || rel?.includes('author'));
  let found: { element: Element; name: string } | undefined;
  for (const element of findMarked(index, profiles, NAMES_AUTHOR)) {
    // One byline inside another is the more exact.
    if (found && !contains(found.element, element)) break;
    const name = firstOf(lineOf(element, '|')?.split('|', 12) ?? [], toVisibleName);
    if (name) found = { element, name };
  }
  return found?.name;
}

const dateIn = (element: Element) =>
  toIsoDate(toLine(element.attributes.datetime ?? element.attributes.content)) ?? toIsoDate(lineOf(element, ' '));

export const findShownDate = (index: PageIndex, headline: Element | undefined) =>
  firstOf(findMarked(index, index.byTag('time'), NAMES_DATE), dateIn) ??
  firstOf(textsAfter(headline).map(toLine), toIsoDate);
