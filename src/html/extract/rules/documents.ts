// Documentation is read for its details, so there the model only finds the edges and all between them is kept.
import type { Element } from '../../../tree/nodes.js';
import { hasClass } from '../../../tree/search.js';
import { type Range, Totals } from '../../totals.js';
import { maskOf } from '../../vocabulary.js';
import type { Block, Region } from '../blocks.js';
import { isLandmark, type PageFacts } from '../page-facts.js';
import { blocksWhere, type Rule, type Selection } from '../selection.js';

const GENERATOR =
  /sphinx|docutils|mkdocs|zensical|docusaurus|v(?:ite|ue)press|starlight|asciidoc|antora|texi|doxygen|doc(?:tor)?\b|book\b|bikeshed|respec|mediawiki|mintlify|docfx/i;
const ADDRESS = /[./](?:docs?|documentation|manual|handbook|reference|wiki|man\d?|specs?|rfc\d*|readthedocs)[./]/i;
/** A container holds at least this share of the content. */
const MOST_CONTENT = 0.7;
/** A bare page has less than these shares of chrome and of links. */
const [BARE_CHROME, BARE_LINKS] = [0.005, 0.2];
/** A menu of so many entries over the headline is a site's, whatever it is called. */
const SITE_MENU = 6;
/** Chrome scores no more than this, and takes no more than that share of the container. */
const [HIGHEST_CHROME_SCORE, LARGEST_CHROME] = [0.4, 0.6];
/** Links at a document's edge need no name to be chrome if they score under this. */
const HOPELESS_SCORE = 0.05;
/** A table of contents has this share of its words in links to the page itself. */
const CONTENTS_JUMPS = 0.8;
/** A list of chapters starts within so many blocks of a title page's text. */
const CHAPTERS_GAP = 5;
/** A title stands within so many blocks of its text. */
const TITLE_GAP = 3;

/** Never part of a document. */
const INTRUDERS = maskOf('comments', 'signup', 'advert', 'overlay');
/** Chrome at a document's edges. Between them, a sidebar or a form with text in it is an aside or an example. */
const FURNITURE = maskOf('navigation', 'trail', 'footer', 'sidebar', 'related', 'share', 'form', 'hidden');
const HEADER = maskOf('header');
const CONTENTS = maskOf('contents');
const MANUAL = maskOf('manual');

/** Callouts and footnotes are often `aside` elements, and often come last. */
const isNote = ({ elements }: Region) =>
  elements.some(
    ({ name, notes }) => name === '#footnote' || notes?.widget === 'admonition' || notes?.widget === 'footnotes',
  );

const announcesManual = ({ name, attributes }: Element) =>
  name === 'link'
    ? /^(?:up|contents)$/.test(attributes.rel ?? '') || /genindex/.test(attributes.href ?? '')
    : name === 'meta' && attributes.name?.toLowerCase() === 'generator' && GENERATOR.test(attributes.content ?? '');

/** A stretch of a huge page is too coarse for its score to be trusted, so it goes only if it is a mass of links. */
const isBulkText = ({ isBulk, linkWords, controlWords, words }: Block) =>
  isBulk && linkWords + controlWords < words / 2;

function isManual(page: PageFacts, { content, keep }: Selection): boolean {
  const { blocks, regions, index, url } = page;
  if (ADDRESS.test(url) || index.byTag('meta', 'link').some(announcesManual)) return true;
  if (page.posts) return false;
  // The edges of a huge text are kept as its middle is.
  const bulk = blocks.reduce((sum, block) => sum + (isBulkText(block) ? block.words : 0), 0);
  return (
    bulk > page.body.words / 2 ||
    blocks.some((block, i) => keep[i] && block.element.name === 'pre') ||
    regions.some((region) => region.hints & MANUAL && content.of(region) > MOST_CONTENT * content.all)
  );
}

/** A page with no site around it, such as a specification or an exported report. */
function isBare({ blocks, regions, body, headline }: PageFacts): boolean {
  const chrome = regions.filter(({ hints }) => hints & (INTRUDERS | FURNITURE));
  const chromeWords = chrome.reduce((sum, region) => sum + region.words, 0);
  const hasMenu = blocks.some(({ entries, jumpWords }, i) => i < headline && entries >= SITE_MENU && !jumpWords);
  return (
    chromeWords < BARE_CHROME * body.words && (!(chromeWords || hasMenu) || body.linkWords < BARE_LINKS * body.words)
  );
}

export const isDocument = (page: PageFacts, selection: Selection): boolean => isManual(page, selection) || isBare(page);

/** A part's title page leads to its chapters, and the list of them is then all that the page is for. */
function findChapters({ regions, blocks, landmark }: PageFacts, { keep, kept }: Selection): Region[] {
  const last = keep.lastIndexOf(1);
  const isChapterList = (region: Region) =>
    (region.hints & (CONTENTS | FURNITURE)) === CONTENTS &&
    region.start > last &&
    region.start <= last + CHAPTERS_GAP &&
    region.words > kept.all / 2 &&
    blocks.slice(region.start, region.end).every(({ jumpWords, words }) => jumpWords < words / 2);
  // Haddock lists a package's modules under a description of any length.
  const isModuleList = ({ elements }: Region) => elements.some(({ attributes }) => attributes.id === 'module-list');
  return landmark ? [] : regions.filter((region) => isChapterList(region) || isModuleList(region));
}

/** A title that is no heading, as Doxygen's. It is not the headline where the `title` element names only the project. */
function findPlainTitle({ blocks, headline }: PageFacts, firstKept: number): Range[] {
  if (headline >= 0 && headline <= firstKept) return [];
  return blocksWhere(
    blocks,
    ({ element, linkWords, words }, i) =>
      Math.abs(i - firstKept) <= TITLE_GAP && linkWords < words && hasClass(element, 'title'),
  ).slice(0, 1);
}

function find(page: PageFacts, selection: Selection): Range[] {
  const { blocks, regions, proseCount, headline } = page;
  const { content, keep } = selection;
  const found = [...blocksWhere(blocks, isBulkText), ...findChapters(page, selection)];
  const bare = isBare(page);
  if (!bare && !isManual(page, selection)) return found;
  const landmark = regions.findLast((region) => content.of(region) > MOST_CONTENT * content.all && isLandmark(region));

  const firstKept = keep.indexOf(1);
  const [first, last] = [headline < 0 ? firstKept : Math.min(headline, firstKept), keep.lastIndexOf(1)];
  const core = regions.findLast(({ start, end, children }) => !bare && children.length && start <= first && last < end);
  const container = landmark ?? core ?? page.body;
  const jumps = new Totals(blocks, (block) => block.jumpWords);
  const tablesAndCode = new Totals(blocks, ({ element }) =>
    element.name === 'pre' || element.name === 'table' ? 1 : 0,
  );

  const isChrome = (region: Region): boolean => {
    const size = region.words;
    if (content.of(region) > HIGHEST_CHROME_SCORE * size || size > LARGEST_CHROME * container.words) return false;
    if (isNote(region) || (region.children.length > 0 && region.children.every(isNote))) return false;
    const named = region.hints;
    if (region.end > first && region.start <= last) {
      const isContents = region.start > headline && jumps.of(region) > CONTENTS_JUMPS * size;
      if (isContents || tablesAndCode.of(region)) return false;
      // The title of an aside that stays is named after it.
      const inherited = region.children.length || !region.parent ? 0 : region.parent.hints;
      return (named & (proseCount.of(region) ? INTRUDERS : INTRUDERS | (FURNITURE & ~inherited))) !== 0;
    }
    if (named & (INTRUDERS | FURNITURE)) return true;
    const isIndex = region.start > last && tablesAndCode.of(region) > 0 && jumps.of(region) > size / 2;
    if (isIndex) return false;
    return (
      !landmark &&
      ((named & HEADER) !== 0 || (content.of(region) < HOPELESS_SCORE * size && region.linkWords > size / 2))
    );
  };
  const visit = (region: Region): void => {
    if (isChrome(region)) return;
    const block = blocks[region.start] as Block;
    if (region.children.length) region.children.forEach(visit);
    else if (block.level || block.controlWords < block.words) found.push(region);
  };
  visit(container);
  return [...found, ...findPlainTitle(page, firstKept)];
}

/** Guards the sweep of generators and the cases of manuals. */
export const documents: Rule = { name: 'part of a manual, or of a page with no site around it', keeps: true, find };
