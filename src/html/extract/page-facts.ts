import type { Element } from '../../tree/nodes.js';
import { hasClass } from '../../tree/search.js';
import type { Page } from '../page.js';
import { Totals } from '../totals.js';
import { maskOf, type Name } from '../vocabulary.js';
import { finish, mix, wordsOf } from '../words.js';
import type { Block, List, Region } from './blocks.js';
import { segment } from './segment.js';

export const ARTICLE_URL = /\/(blogs?|news|articles?|posts?|stories|story|20\d\d)\/./;
export const PRODUCT_URL = /\/(products?|p|dp|itm|item|app)\//;
export const LIST_URL = /\/(collections?|cat|catalog|categor(?:y|ies|ie|ia)|kategorie|c|b|shop|browse|tags?|search)\b/;

const [LONGEST_WRAPPED, LONGEST_TITLE] = [20, 40];
/** What a heading adds to its match with the title, and what it needs to be the headline. */
const HEADLINE_MERIT = { h1: 0.9, other: 0.2, linked: -0.1, least: 0.7 };
/** The terms of use in a dialog must not pass for the page's text, however long they are. */
const DIALOG_WEIGHT = 0.05;
const OVERLAY = maskOf('overlay');
const FEWEST_ITEMS = 3;
/** A region with the headline and more of the page than this is a wrapper, whose class may be such as "has-sidebar". */
const LARGEST_PART = 0.7;

export const isLandmark = ({ elements }: Region) =>
  elements.some(({ name, attributes }) => name === 'main' || name === 'article' || attributes.role === 'main');

/** Of the tag and the first class alone: later ones tend to vary, as in "post odd" and "post post-17". */
function templateOf(outer: Element | undefined, parent: number): number {
  let hash = mix(parent, 1);
  if (!outer) return finish(hash);
  const classes = outer.attributes.class ?? '';
  for (let i = 0; i < outer.name.length; i++) hash = mix(hash, outer.name.charCodeAt(i));
  for (let i = 0; i < classes.length && classes.charCodeAt(i) > 32; i++) {
    if (classes.charCodeAt(i) > 57) hash = mix(hash, classes.charCodeAt(i));
  }
  return finish(hash);
}

function readNames(page: Page, region: Region, first: Block, isWrapper: boolean): void {
  const { elements, children, parent } = region;
  const names: Name[] = [];
  for (const element of elements) if (element !== page.body) page.names.addNames(element, names);
  // A short block is often all one link, button or span, which then names it.
  if (!children.length && first.words < LONGEST_WRAPPED && first.wrapper !== first.element)
    page.names.addNames(first.wrapper, names);
  for (const { hints, words } of names) {
    region.hints |= hints;
    for (const word of words) region.names.push(word);
  }
  region.allHints = region.hints | (parent?.allHints ?? 0);
  region.localHints = parent && !isWrapper ? region.hints | parent.localHints : 0;
  region.template = templateOf(elements.at(-1), parent?.template ?? 0);
}

/** Gives each of a region's children its list. */
function findLists({ children, list: outer }: Region): void {
  const families = new Map<number, List>();
  for (const child of children) {
    child.list = outer;
    if (child.children.length === 0) continue;
    const family = families.get(child.template) ?? { items: [], words: 0 };
    families.set(child.template, family);
    family.items.push(child);
    family.words += child.words;
  }
  for (const list of families.values()) {
    if (list.items.length >= Math.max(FEWEST_ITEMS, outer?.items.length ?? 0))
      for (const item of list.items) item.list = list;
  }
}

function countCopies(blocks: readonly Block[]): void {
  const firsts = new Map<number, Block>();
  for (const block of blocks) {
    const first = firsts.get(block.hash) ?? block;
    if (first.copies++ === 0) firsts.set(block.hash, block);
    block.original = first.region.start;
  }
  for (const block of blocks) block.copies = (blocks[block.original] as Block).copies;
}

/** Words are told apart by so many bits of their hashes, since a table is faster than a set. */
const WORD_MASK = 0x1fff;

function countSharedWords(blocks: readonly Block[], words: number[], title: number[], description: number[]): void {
  const table = new Uint8Array(WORD_MASK + 1);
  for (const word of description) table[word & WORD_MASK] = 2;
  for (const word of title) table[word & WORD_MASK] = (table[word & WORD_MASK] as number) | 1;
  for (const block of blocks) {
    for (let at = block.firstWord; at < block.firstWord + block.words; at++) {
      const found = table[(words[at] as number) & WORD_MASK] as number;
      block.titleWords += found & 1;
      block.descriptionWords += found >> 1;
    }
  }
}

function findHeadline(blocks: readonly Block[], titleLength: number): number {
  let [headline, best] = [-1, HEADLINE_MERIT.least];
  for (const { level, words, titleWords, linkWords, element, region } of blocks) {
    const match = words > LONGEST_TITLE ? 0 : titleWords / Math.max(titleLength, words);
    // Some generators set a page's title in a `div`.
    if (!level && !(match > 0 && !linkWords && hasClass(element, 'title'))) continue;
    const merit =
      match + (level === 1 ? HEADLINE_MERIT.h1 : HEADLINE_MERIT.other) + (linkWords ? HEADLINE_MERIT.linked : 0);
    if (merit > best) [headline, best] = [region.start, merit];
  }
  return headline;
}

/** What is known of a page before the model sees it. */
export function gatherFacts(page: Page) {
  const { metadata, index } = page;
  const { blocks, regions, words, wordless, references } = segment(page);
  const url = (page.url ?? metadata.canonical ?? '').toLowerCase().replace(/[?#].*/s, '');
  const title = wordsOf(metadata.title ?? '');
  countCopies(blocks);
  countSharedWords(blocks, words, title, wordsOf(metadata.description ?? ''));
  const headline = findHeadline(blocks, new Set(title).size);
  for (const region of regions) {
    const isWrapper = region.words > LARGEST_PART * words.length && (headline < 0 || region.holds(headline));
    readNames(page, region, blocks[region.start] as Block, isWrapper);
  }
  const proseCount = new Totals(blocks, ({ isProse, words, region, copies }) =>
    isProse ? (words * (region.localHints & OVERLAY ? DIALOG_WEIGHT : 1)) / copies : 0,
  );
  const body = regions[0] as Region;
  let [core, longestText, longestList] = [body, 0, 0];
  for (const region of regions) {
    if (region.children.length === 0) continue;
    findLists(region);
    longestList = Math.max(longestList, region.list?.words ?? 0);
    let text = 0;
    for (const child of region.children) if (child.children.length === 0) text += proseCount.of(child);
    if (text > longestText) [core, longestText] = [region, text];
  }
  return {
    blocks,
    regions,
    body,
    words,
    wordless,
    references,
    metadata,
    index,
    /** The title and the posts, if the page is a thread. */
    posts: page.thread?.elements,
    /** In lower case, without its query. */
    url,
    /** It has a date, or an article's address. */
    isDated: Boolean(metadata.publishedAt) || ARTICLE_URL.test(url),
    wordCount: new Totals(blocks, (block) => block.words),
    /** Words of running text. The copies of a passage count as one. */
    proseCount,
    priceCount: new Totals(blocks, (block) => Math.min(1, block.currencies)),
    /** The region that directly holds the most running text, and how much that is. */
    core,
    longestText,
    /** In words. */
    longestList,
    /** The index of the block that is most likely the page's heading, or -1. */
    headline,
    /** The outermost `main` or `article` around it. */
    landmark: regions.find((region) => region.holds(headline) && isLandmark(region)),
  };
}

export type PageFacts = Readonly<ReturnType<typeof gatherFacts>>;
