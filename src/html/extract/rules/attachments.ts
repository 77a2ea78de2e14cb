// What the markup shows to belong to a text stays with it. The model goes by prose, and labels often omit these.
import type { Element } from '../../../tree/nodes.js';
import { classMatches, find, findOutermost } from '../../../tree/search.js';
import { rowsOf } from '../../../tree/tables.js';
import type { Range } from '../../totals.js';
import { maskOf } from '../../vocabulary.js';
import type { Block, Region } from '../blocks.js';
import type { PageFacts } from '../page-facts.js';
import { blockAt, blocksWhere, type Rule, type Selection } from '../selection.js';

/** Whatever lies in one of these belongs to it, and not to the text around it. */
const FOREIGN = maskOf('navigation', 'trail', 'related', 'advert', 'signup', 'comments', 'reviews', 'profile');
/** A figure or a note may stand in one of these, but data there is the site's, unless the text goes on after it. */
const CHROME = maskOf('sidebar', 'footer', 'overlay', 'share', 'form');
const [CAPTION, VIDEO] = [maskOf('caption'), maskOf('video')];

const [LONGEST_CAPTION, MOST_FIGURE_BLOCKS] = [120, 12];
/** With this share of its words in links, a picture's text is the title of another page. */
const TEASER_LINKS = 0.8;
/** A box around a figure may hold so many other words, such as those of a button that enlarges it. */
const FRAME_WORDS = 12;

const POST_ADDRESS = /\/(?:status(?:es)?|posts?)\/\w*\d/;
const isQuotedPost = (element: Element) =>
  element.name === 'blockquote' &&
  (classMatches(element, /tweet|instagram|tiktok|bluesky|mastodon|embed/) ||
    find(element, ({ attributes }) => POST_ADDRESS.test(attributes.href ?? ''), 2) !== undefined);

/** The link that took the place of a player. */
const isPlayer = ({ wrapper, linkWords, words }: Block) =>
  linkWords === words && wrapper.name === 'a' && wrapper.notes?.supplied !== undefined;

function isFigure({ blocks }: PageFacts, region: Region): boolean {
  const { start, end, hints, elements, children } = region;
  if (end - start > MOST_FIGURE_BLOCKS) return false;
  if (elements.some(isQuotedPost) || (!children.length && isPlayer(blocks[start] as Block))) return true;
  const isMarked = elements.some(({ notes }) => notes?.widget === 'figure');
  if (!isMarked && !(hints & CAPTION && (blocks[start]?.images || blocks[end]?.images))) return false;
  const parts = blocks.slice(start, end);
  if (parts.some((block) => block.element.name === 'table' || block.element.name === 'pre' || isPlayer(block)))
    return true;
  const size = region.words;
  if (size > LONGEST_CAPTION || region.linkWords > TEASER_LINKS * size) return false;
  if (parts.some((block) => block.level && block.linkWords)) return false;
  // A player that only a script can fill leaves the title of a clip, and nothing to watch.
  return ![region, ...children].some((part) => part.hints & VIDEO);
}

/** A table with more words than a calendar may stand anywhere after the headline. */
const CALENDAR = { columns: 7, days: 28, words: 55 };
/** A list of terms or a folded section of fewer blocks is a line of metadata or a button. */
const FEWEST_BLOCKS: Record<string, number | undefined> = { dl: 6, details: 2 };
const DOWNLOAD = /\.(?:zip|tgz|gz|xz|bz2|zst|7z|jar|whl|deb|rpm|dmg|pkg|msi|exe|appimage|iso|csv|xlsx?)$/i;
/** Links to profiles on other sites have a word each. */
const SHORTEST_CITATION = 2;

const isLargeTable = (block: Block | undefined): block is Block =>
  block?.element.name === 'table' && block.words >= CALENDAR.words && block.linkWords < block.words / 4;

/** Links alone make a menu, unless their columns have names or the next table has the rest of their rows. */
function isTabular({ words, numbers, linkWords, element }: Block, next: Block | undefined): boolean {
  if (isLargeTable(next) && rowsOf(next.element).length === rowsOf(element).length) return true;
  const headers = findOutermost(element, ({ name }) => name === 'th').length;
  const isCalendar = headers >= CALENDAR.columns && numbers >= CALENDAR.days && words < CALENDAR.words;
  return !isCalendar && linkWords < (headers > 1 ? words : words / 4);
}

const siteOf = (url: URL | null) => url?.hostname.split('.').slice(-2).join('.');

const SOURCES =
  /^\P{L}*(?:references?|sources?|citations|bibliograph(?:y|ie)|works cited|quellen|literatur|références|referencias|fuentes|источники|参考文献|参考资料)\P{L}*$/iu;

/** Links under a title that all leave the site. Teasers stay within it. */
function isCitations({ blocks, url }: PageFacts, region: Region): boolean {
  const [title, box] = [blocks[region.start - 1], region.elements.at(-1)];
  if (!box || !url || region.linkWords < 2 * SHORTEST_CITATION) return false;
  const isList = title?.level && region.elements.some(({ name }) => name === 'ul' || name === 'ol');
  if (!isList && !SOURCES.test((blocks[region.start] as Block).text)) return false;
  const here = siteOf(URL.parse(url));
  const links = findOutermost(box, ({ name, attributes }) => name === 'a' && attributes.href !== undefined);
  return (
    links.length > 1 &&
    region.linkWords >= SHORTEST_CITATION * links.length &&
    links.every(({ attributes }) => (siteOf(URL.parse(attributes.href as string)) || here) !== here)
  );
}

/** A table, code, a file to download, a callout, a list of terms or of sources. */
function isData(page: PageFacts, region: Region): boolean {
  const { blocks } = page;
  const { start, end, elements, children } = region;
  const block = blocks[start] as Block;
  if (!children.length) {
    if (block.element.name === 'table') return isTabular(block, blocks[end]);
    if (block.element.name === 'pre' || DOWNLOAD.test(block.href ?? '')) return true;
    // A lone address is the page's own, set out for copying.
    if (block.codeWords === block.words && !block.links) return !/^https?:\S*$/.test(block.text);
  }
  const isUnit = elements.some(
    ({ name, notes }) =>
      notes?.widget === 'admonition' || end - start >= (FEWEST_BLOCKS[name] ?? Number.POSITIVE_INFINITY),
  );
  return isUnit ? region.linkWords < region.words / 4 : isCitations(page, region);
}

/** So many blocks after the text may hold a note on it. */
const CLOSING_BLOCKS = 12;
const SHORTEST_CORRECTION = 6;
const CORRECTION =
  /^\W*(?:(?:corrections?|clarification|updated?|editor['’]?s['’]? note|erratum|korrektur|berichtigung|anmerkung der redaktion|rectificatif|correcci[oó]n|fe de erratas|corre[cç][aã]o|rettifica|correctie|rättelse)(?=[\s,:(])[^:]{0,45}:|(?:an? (?:earlier|previous)|the original) version of th|this (?:article|story|post|piece|report) (?:was|has been) (?:amended|corrected|updated)|in einer (?:früheren|ersten) (?:version|fassung))|^[【（(]?(?:更正|訂正|订正)/i;

function isCorrection({ blocks }: PageFacts, { start, children, elements }: Region): boolean {
  if (elements.some((element) => classMatches(element, /correction|erratum/i))) return true;
  const [block, label] = [blocks[start] as Block, blocks[start - 1]];
  if (children.length || block.words < SHORTEST_CORRECTION || block.linkWords > block.words / 2) return false;
  return CORRECTION.test(block.text) || (label?.words === 1 && CORRECTION.test(`${label.text}::`));
}

/** A banner that says that the page itself is out of date. One about the reader's browser does not match. */
const OUTDATED =
  /^(?:\W*\w+[:!])?\W*(?:this|these|you(?: are|['’]re) (?:viewing|reading|browsing))(?! browser| version of)(?: [\w.-]+){0,4}? (?:version|release|doc\w*|page|api|project|package|repository)\b.{0,80}?\b(?:no longer (?:\w+ )?(?:maintained|supported|updated)|deprecated|outdated|out of date|archived)/i;

/** The footnotes that kept text refers to, wherever they stand. */
function findFootnotes({ regions, references }: PageFacts, { keep }: Selection): Region[] {
  const cited = new Set(references.filter(({ block }) => keep[block]).map(({ label }) => label));
  const isCited = ({ elements, children }: Region) =>
    elements.some(({ name, attributes: { label, id } }) =>
      name === '#footnote' ? cited.has(label) : !children.length && cited.has(`#${id}`),
    );
  return cited.size > 0 ? regions.filter(isCited) : [];
}

const isButtonOrMenu = ({ controlWords, words, entries }: Block) => controlWords === words || entries > 1;

function findAttachments(page: PageFacts, selection: Selection): Range[] {
  const { blocks, regions, headline } = page;
  const { keep, kept } = selection;
  const found: Range[] = [
    ...findFootnotes(page, selection),
    ...blocksWhere(blocks, (block, i) => i < headline && OUTDATED.test(block.text)),
  ];
  let settled = headline < 0 ? keep.indexOf(1) : Math.min(headline, keep.indexOf(1));
  let textEnd = Math.max(keep.lastIndexOf(1), headline) + 1;
  /** The outermost region around the present one in which nothing was kept, and each region's hints up to that. */
  let box = page.body;
  const boxHints = new Int32Array(regions.length);
  for (const region of regions) {
    const { start, end, index, hints, parent } = region;
    if (!parent || kept.of(region) === region.words) continue;
    if (kept.of(parent)) box = region;
    const around = kept.of(region) ? 0 : hints | (boxHints[parent.index] as number);
    boxHints[index] = around;
    if (start < settled || around & FOREIGN) continue;
    const title = blocks[start - 1];
    const hasTitle =
      title &&
      !title.linkWords &&
      (title.level || (start === box.start + 1 && title.words <= FRAME_WORDS && !title.controlWords));
    const titled = { start: hasTitle ? start - 1 : start, end };
    const isInText = Math.min(titled.start, box.start) <= textEnd;
    const isBetween = keep[box.start - 1] && keep[box.end];
    const mayBeData =
      (isBetween || !(around & CHROME)) && (isInText || isLargeTable(blocks[start]) || isLargeTable(blocks[end]));
    const mayBeNote = start >= textEnd && start < textEnd + CLOSING_BLOCKS;
    if (isInText && box.words - region.words <= FRAME_WORDS && isFigure(page, region)) {
      for (let i = start; i < end; i++) if (!isButtonOrMenu(blocks[i] as Block)) found.push(blockAt(i));
      settled = end;
    } else if (!kept.of(region) && ((mayBeData && isData(page, region)) || (mayBeNote && isCorrection(page, region)))) {
      found.push(titled);
      settled = end;
      if (isInText) textEnd = Math.max(textEnd, end);
    }
  }
  return found;
}

/** Guards the cases of captions, embeds, tables, code, footnotes and corrections, at some cost in F1. */
export const attachments: Rule = {
  name: 'a figure, table, listing or note of the text',
  keeps: true,
  find: findAttachments,
};
