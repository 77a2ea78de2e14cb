import { isLaterPage, isSideMatter } from '../document/page-urls.js';
import type { Continuation } from '../document/types.js';
import { type Element, type Node, textOf } from '../tree/nodes.js';
import { classMatches, find, findAncestor, findOutermost, firstText, named, shortText } from '../tree/search.js';
import { counterBetween } from './counters.js';
import { firstOf } from './metadata/text.js';
import { toWebUrl } from './metadata.js';
import type { PageIndex } from './page-index.js';
import { FORUM_ADDRESS } from './threads/signs.js';
import { textsOf } from './widgets/elements.js';

const LONGEST_LABEL = 30;
const LONGEST_PAGER = 300;
/** How far a pager's outer element may lie above its links. */
const PAGER_LEVELS = 5;
const [MIN_TEASERS, MIN_TEASER_CHARS] = [3, 20];

const NEXT_LABEL =
  /^(?:[›»>→⟩❯]|(?:go to |load |show )?(?:next|older|more (?:results|posts|replies|stories)|weiter|nächste|suivante?|page suivante|siguiente|próxim[ao]|successiv[ao]|avanti|volgende|nästa|następna|далее|следующая|вперед|впер[её]д)(?!\p{L}).*|下一?[页頁].*|次(?:へ|のページ).*|다음.*)$/iu;
const NEXT_CLASS = /(?:^|[\s_-])(?:next|nxt)(?:$|[\s_-]|page|link|posts)/i;
const NUMBER_LABEL = /^(?:page\s*)?[[(]?(\d{1,5})[\])]?$/i;
const PAGER_NAME = /pagin|paging|pager|page[-_]?(?:nav|links|numbers|list)|(?:^|[\s_-])(?:pg|pages)(?:$|\s)/i;
const BESIDE_CONTENT = /related|recommend|(?:^|[\s_-])(?:widget|breadcrumbs?|product-?reviews?)(?:$|\s)/i;
const COMMENTS = /(?:^|\s)comments?(?:[-_](?:area|list|section|wrapper|pager|pagination))?(?:$|\s)/i;
const POSITION =
  /(?:page|seite|p[áa]gina|strona|sida|страница)\s*:?\s*(\d{1,5})\s*(?:of|von|de|di|sur|van|av|z|из|\/)\s*(\d{1,3}(?:,\d{3})+|\d{1,5})|(\d{1,5})\s*\/\s*(\d{1,5})\s*[页頁]/i;
/** A pager that skips to its last page. One without a gap may show only the nearest pages. */
const LAST_AFTER_GAP = /(?:…|\.\.\.?)\s*(\d{1,5})(?!.*\d)/;

/** A link that says "next", or whose label is the number after the open page's. */
interface NextLink {
  element: Element;
  url: URL;
  number: number | undefined;
}

const isNextLabel = (words = '') => words !== '' && words.length < LONGEST_LABEL && NEXT_LABEL.test(words);
const isDeclared = ({ attributes: { rel } }: Element) => rel !== undefined && /(?:^|\s)next(?:\s|$)/i.test(rel);
const isShort = (element: Element) => shortText(element, LONGEST_PAGER) !== undefined;
const namesOf = ({ name, attributes: { class: classes = '', id = '', 'aria-label': label = '' } }: Element) =>
  name === 'body' || name === 'html' ? '' : `${classes} ${id} ${label}`;

const saysNext = (link: Element, opening: string) =>
  isNextLabel(opening) ||
  isNextLabel(link.attributes['aria-label']) ||
  isNextLabel(link.attributes.title) ||
  classMatches(link, NEXT_CLASS) ||
  (link.parent?.name === 'li' && classMatches(link.parent, NEXT_CLASS));

/** The elements around a link that are short enough to be its pager, innermost first. */
function pagersOf({ parent }: Element, levels = PAGER_LEVELS): Element[] {
  return parent && levels && isShort(parent) ? [parent, ...pagersOf(parent, levels - 1)] : [];
}

/** With a space between the words of different elements, which a browser sets apart. */
const wordsOf = (element: Element) => textsOf(element).join(' ').replace(/\s+/g, ' ');

/** The number that a pager shows as the open page: marked so, or the one that leads nowhere. */
function currentNumberIn(node: Node, leadsAway: (href: string) => unknown): string | undefined {
  if (node.type === 'text') return /^[\s|,[(]*(\d{1,5})[\s|,\])]*$/.exec(node.value)?.[1];
  const { href, 'aria-current': current } = node.attributes;
  const isMarked = current === 'page' || /current|active|selected/i.test(namesOf(node) + namesOf(node.parent ?? node));
  if (!isMarked && (node.name === 'select' || node.name === 'button' || (href && leadsAway(href)))) return undefined;
  return firstOf(node.children, (child) => currentNumberIn(child, leadsAway));
}

function findNextLinks(index: PageIndex, own: URL[], baseUrl: string | undefined): NextLink[] {
  function targetOf(href: string): URL | undefined {
    const url = toWebUrl(href.split('#')[0], baseUrl);
    const isHere = own.some(({ pathname, search }) => pathname === url?.pathname && search === url.search);
    return !isHere && own.some(({ hostname }) => hostname === url?.hostname) ? url : undefined;
  }
  const currentNumbers = new Map<Element, string | undefined>();
  function currentNumberAround({ parent }: Element, levels: number): string | undefined {
    if (!parent || !levels) return undefined;
    if (!currentNumbers.has(parent))
      currentNumbers.set(parent, isShort(parent) ? currentNumberIn(parent, targetOf) : undefined);
    return currentNumbers.get(parent) ?? currentNumberAround(parent, parent.name === 'li' ? levels : levels - 1);
  }
  const links: NextLink[] = [];
  for (const element of index.byTag('link').filter(isDeclared).concat(index.byTag('a'))) {
    const { href } = element.attributes;
    // Every link of every page passes here, and one that counts pages has a number or a query.
    if (!href || !(/[\d=]/.test(href) || isDeclared(element))) continue;
    const opening = firstText(element)?.value.trim() ?? '';
    const label = /^(?:page|[[(]?\d)/i.test(opening) && NUMBER_LABEL.exec(shortText(element, LONGEST_LABEL) ?? '')?.[1];
    const isNext = label ? Number(currentNumberAround(element, 2)) + 1 === Number(label) : saysNext(element, opening);
    const url = (isNext || isDeclared(element)) && !findAncestor(element, named('svg', 'pre')) && targetOf(href);
    if (url) links.push({ element, url, number: label ? Number(label) : undefined });
  }
  return links;
}

/** Whether a pager is that of a list of teasers which comes before the page's title, or after a far longer text. */
function pagesSideList(link: Element, index: PageIndex): boolean {
  const sizeOf = (part: Element) => textOf(part).replace(/\s+/g, '').length;
  const list = findAncestor(link, (above) => !isShort(above));
  if (!list || find(list, named('h1'))) return false;
  if (findOutermost(list, named('a')).filter((teaser) => sizeOf(teaser) >= MIN_TEASER_CHARS).length < MIN_TEASERS)
    return false;
  const before = index.byTag('p').reduce((sum, text) => sum + (text.index < list.index ? sizeOf(text) : 0), 0);
  return before > 2 * sizeOf(list) || list.index < (index.byTag('h1')[0]?.index ?? 0);
}

function statedPosition(texts: string[]): Pick<Continuation, 'page' | 'pageCount'> | undefined {
  for (const text of texts) {
    const [page = 0, pageCount = 0] = (POSITION.exec(text) ?? [])
      .slice(1)
      .filter(Boolean)
      .map((digits) => Number(digits.replaceAll(',', '')));
    if (page > 0 && pageCount > page) return { page, pageCount };
  }
  return undefined;
}

/**
 * Where the page goes on, if it is one of several of a thread, article or listing. A link that says "next" is not
 * enough, as chapters and posts have those too: its address or its pager must show that it counts pages.
 */
export function findContinuation(
  index: PageIndex,
  pageUrls: (string | undefined)[],
  baseUrl: string | undefined,
): Continuation | undefined {
  const own = pageUrls.flatMap((url) => URL.parse(url ?? '') ?? []);
  const links = own.length ? findNextLinks(index, own, baseUrl) : [];
  if (!links.length) return undefined;
  // In a thread the comments are the content.
  const isThread = own.some(({ href }) => FORUM_ADDRESS.test(href));
  const isBesideContent = (element: Element) =>
    element.name === 'aside' || BESIDE_CONTENT.test(namesOf(element)) || (!isThread && COMMENTS.test(namesOf(element)));
  // A chapter is declared as next too, but it has a title of its own, or a book above it.
  const isChapter = () =>
    index.byAttribute('rel').some((element) => {
      const { rel = '', title } = element.attributes;
      return (
        /^(?:up|contents)$/i.test(rel) ||
        (title && isDeclared(element) && !isNextLabel(title) && !/\b(?:page|part) \d/i.test(title))
      );
    });

  function countsPages({ element, url, number }: NextLink): boolean {
    if (own.some((page) => isLaterPage(page, url))) return true;
    const counter = own.map((page) => counterBetween(page, url)).find(Boolean);
    if (counter && (number || counter !== 'step' || statedPosition(pagersOf(element).map(wordsOf)))) return true;
    if (counter) return !isChapter() && (isDeclared(element) || (isThread && /\d{4}/.test(url.pathname)));
    const pager = number && findAncestor(element, (above) => PAGER_NAME.test(namesOf(above)), PAGER_LEVELS);
    if (!pager) return false;
    const addition = url.href.split(/[/?&]/).filter((piece) => !own[0]?.href.includes(piece));
    // A thread's page can also hold the pager of its forum.
    const keepsId = own.some(
      ({ pathname, search }) => (pathname + search).match(/\d{4,}/g)?.some((id) => url.href.includes(id)) ?? true,
    );
    return keepsId && !isSideMatter(`${namesOf(pager)} ${addition}`);
  }

  const found = links.filter((link) => countsPages(link) && !findAncestor(link.element, isBesideContent));
  // A number is exact, a declaration nearly so, and "»" may mean the last page.
  const numbered = found.find(({ number }) => number);
  const best = found.find(({ element }) => isDeclared(element)) ?? numbered ?? found[0];
  if (!best || (!isThread && pagesSideList(best.element, index))) return undefined;
  const url = best.url.href;
  const around = found.slice(0, PAGER_LEVELS).flatMap(({ element }) => pagersOf(element).map(wordsOf));
  const stated = statedPosition([...around, ...index.byTag('title').slice(0, 1).map(wordsOf)]);
  if (stated || !numbered?.number) return { url, ...stated };
  const page = numbered.number - 1;
  const shortForm = new RegExp(`(?<![\\d-] ?)${page} of (\\d{1,5})`);
  const last = Number(firstOf(around, (text) => (shortForm.exec(text) ?? LAST_AFTER_GAP.exec(text))?.[1]));
  return { url, page, ...(last > page && { pageCount: last }) };
}
