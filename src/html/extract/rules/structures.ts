import type { Node } from '../../../tree/nodes.js';
import { findAncestor } from '../../../tree/search.js';
import type { Range, Totals } from '../../totals.js';
import { maskOf } from '../../vocabulary.js';
import type { Block, List, Region } from '../blocks.js';
import { LIST_URL, type PageFacts, PRODUCT_URL } from '../page-facts.js';
import { blockAt, blocksWhere, type Rule, type Selection } from '../selection.js';

const WHOLE_ELEMENTS = new Set(['ul', 'ol', 'dl', 'table', 'blockquote', 'details']);
const FLOW = new Set(['p', 'h2', 'h3', 'h4', 'h5', 'h6', 'ul', 'ol', 'dl', 'pre', 'table', 'blockquote']);
const FLOW_HINTS = maskOf('list', 'quote', 'text', 'article', 'manual');
/** Running text has so many siblings, with this share of their words kept. One with more of links than that is no part. */
const [SHORTEST_FLOW, FLOW_KEPT, FLOW_LINKS] = [3, 0.8, 0.7];
const WHOLE_KEPT = 0.5;

const sumOf = (regions: readonly Region[], totals: Totals) => regions.reduce((sum, part) => sum + totals.of(part), 0);

/** Plain paragraphs, lists and headings among siblings that are nearly all kept. */
function findHoles(kept: Totals, { children }: Region): Region[] {
  const flow = children.filter(
    ({ elements, hints }) => FLOW.has(elements.at(-1)?.name ?? 'p') && !(hints & ~FLOW_HINTS),
  );
  if (flow.length < SHORTEST_FLOW || sumOf(flow, kept) < FLOW_KEPT * flow.reduce((sum, { words }) => sum + words, 0))
    return [];
  const isKept = (child: Region) => kept.of(child) > 0;
  return flow
    .slice(flow.findIndex(isKept), flow.findLastIndex(isKept))
    .filter((child) => child.linkWords < FLOW_LINKS * child.words);
}

/** A widget, or a list of text. In a list of cards or posts, each item may still lose its buttons. */
const isWhole = ({ elements, start, end, children }: Region) =>
  elements.some(({ name, notes }) => notes?.widget || (WHOLE_ELEMENTS.has(name) && end - start <= 2 * children.length));

/** Guards the cases of lists, tabs and short paragraphs: a text with a hole in it looks complete. */
export const wholes: Rule = {
  name: 'part of a kept text, list or widget',
  keeps: true,
  find: ({ regions }, { kept }) =>
    regions
      .filter((region) => kept.of(region) > 0 && kept.of(region) < region.words)
      .flatMap((region) =>
        kept.of(region) > WHOLE_KEPT * region.words && isWhole(region) ? region : findHoles(kept, region),
      ),
};

/** Anything larger on average is a section of the page. */
const LONGEST_CARD = 120;
/** A part of a card, such as its name, stays in all if it stayed in this share of them. */
const PART_KEPT = 0.4;
const LONGEST_PRICE = 6;
/** So many cards with prices are a shop's list at an address that says so, and so many at any other. */
const [FEWEST_PRODUCTS, MANY_PRODUCTS] = [6, 16];
const ASIDE = maskOf('navigation', 'related', 'advert', 'overlay', 'footer', 'carousel');
const SHORTEST_NAME = 3;

const isName = ({ numbers, level, linkWords, controlWords }: Block) =>
  !controlWords && (level > 0 || linkWords - numbers >= SHORTEST_NAME);
const isPrice = ({ words, numbers, currencies, controlWords }: Block) =>
  currencies > 0 && words <= Math.min(LONGEST_PRICE, 2 * numbers) && !controlWords;

/** A shop's list is what its page is for, however much is written around it. */
function isCatalogue({ url, metadata, priceCount, longestList }: PageFacts, { items, words }: List): boolean {
  const fewest = LIST_URL.test(url) ? FEWEST_PRODUCTS : metadata.publishedAt ? Number.POSITIVE_INFINITY : MANY_PRODUCTS;
  if (words < longestList || PRODUCT_URL.test(url) || (items[0] as Region).localHints & ASIDE) return false;
  return items.filter((item) => priceCount.of(item)).length >= fewest;
}

function findCardParts(page: PageFacts, { keep, kept }: Selection): Range[] {
  const { blocks, regions, posts } = page;
  const found: Range[] = [];
  const partOf = (i: number) => (blocks[i] as Block).region.template;
  for (const list of posts ? [] : new Set(regions.map(({ list }) => list))) {
    if (!list || list.words > LONGEST_CARD * list.items.length) continue;
    const keepsNames = isCatalogue(page, list);
    if (!keepsNames && sumOf(list.items, kept) === 0) continue;
    const items = list.items.map(({ start, end }) => Array.from({ length: end - start }, (_, n) => start + n));
    const votes = new Map<number, number>();
    for (const i of items.flat()) votes.set(partOf(i), (votes.get(partOf(i)) ?? 0) + (keep[i] as number) - PART_KEPT);
    for (const parts of items) {
      const staying = parts.filter((i) => keep[i] || (votes.get(partOf(i)) as number) >= 0);
      const name = keepsNames && staying.length === 0 ? parts.find((i) => isName(blocks[i] as Block)) : undefined;
      if (name !== undefined) staying.push(name);
      const price = staying.length > 0 ? parts.find((i) => isPrice(blocks[i] as Block)) : undefined;
      for (const i of price === undefined ? staying : [...staying, price]) found.push(blockAt(i));
    }
  }
  return found;
}

/** Guards the cases of shops: half a grid looks like all of it, and a card without its price like a free one. */
export const cards: Rule = { name: 'set like the kept cards', keeps: true, find: findCardParts };

const LOWEST_HEADING_SCORE = 0.05;
const LONGEST_TABLE_TITLE = 12;

function findHeadings({ blocks, headline }: PageFacts, { keep, scores }: Selection): Range[] {
  const found = headline < 0 ? [] : [blockAt(headline)];
  for (let i = blocks.length - 2, nextStays = keep[i + 1] === 1; i >= 0; i--) {
    const { level, region, words, linkWords } = blocks[i] as Block;
    const next = blocks[i + 1] as Block;
    const opensBox = region.parent?.start === i;
    // The heading that opens an entry may be lower than those inside it.
    const isTitle = level
      ? (!next.level || next.level > level || opensBox) && (scores[i] as number) > LOWEST_HEADING_SCORE
      : opensBox && next.element.name === 'table' && words <= LONGEST_TABLE_TITLE && !linkWords;
    const leadsIn: boolean = nextStays && isTitle;
    if (leadsIn) found.push(blockAt(i));
    nextStays = leadsIn || keep[i] === 1;
  }
  return found;
}

/** Guards the outline: a section that has lost its heading reads as part of the one before. */
export const headings: Rule = { name: 'a heading of kept text', keeps: true, find: findHeadings };

export function isInPost({ posts }: PageFacts, nodes: readonly Node[]): boolean {
  if (!posts) return false;
  const isOrHolds = (node: Node): boolean =>
    node.type === 'element' && (posts.has(node) || node.children.some(isOrHolds));
  return !!findAncestor(nodes[0] as Node, (element) => posts.has(element)) || nodes.some(isOrHolds);
}

/** Guards the cases of threads, whose posts stay however short. Their furniture goes when they are rewritten. */
export const posts: Rule = {
  name: 'part of a post',
  keeps: true,
  find: (page, { keep }) =>
    page.posts ? blocksWhere(page.blocks, ({ nodes }, i) => !keep[i] && isInPost(page, nodes)) : [],
};
