// What the network knows of each block: its text, its place, and the lexicon's estimates of all that is around it.
import { FORUM_ADDRESS } from '../threads/signs.js';
import { ratio, Totals } from '../totals.js';
import { type Hint, maskOf } from '../vocabulary.js';
import { endsSentence } from '../words.js';
import type { Block, List, Region } from './blocks.js';
import type { Estimate } from './lexicon.js';
import { ARTICLE_URL, LIST_URL, type PageFacts, PRODUCT_URL } from './page-facts.js';

const [MOST_FEATURES, FAR] = [256, 9999];
const URL_KINDS = Object.entries({
  articleUrl: ARTICLE_URL,
  productUrl: PRODUCT_URL,
  listUrl: LIST_URL,
  threadUrl: FORUM_ADDRESS,
  manualUrl: /\b(docs?|documentation|manual|reference|wiki|api|developers?)\b/,
});
const HINTS = `navigation trail header footer sidebar comments related share overlay signup byline caption form reviews
  hidden carousel card product thread questions video lead main article text list`
  .split(/\s+/)
  .map((name) => ({ name, mask: maskOf(name as Hint) }));
/** An article seldom goes on after one of these. */
const ENDINGS = HINTS.filter(({ mask }) => mask & maskOf('comments', 'related', 'footer'));
/** Running text with this estimate is taken for the page's own. */
const CONFIDENT = 0.7;
/** A column holds at least this share of the page. */
const COLUMN = 0.35;
/** A product's price has at most so many words, and lies within so many blocks of its name. */
const [LONGEST_PRICE, PRICE_BLOCKS] = [14, 30];

/** The blocks that one template made, which share a verdict wherever they stand. */
type Family = Record<'blocks' | 'words' | 'content' | 'seen', number>;

/** -1 for another site. On this site, the length of the address's last part: a story's is long and a section's short. */
function rankTarget(href: string | undefined, host: string): number {
  if (href === undefined) return 0;
  if (href.includes('//') && !href.includes(host)) return -1;
  return href.length - href.lastIndexOf('/', href.length - 2);
}

/**
 * Visits the features of each block in turn, in one row that is used again. Given a list, it writes their names there,
 * which are the same for every block of every page.
 */
export function describeBlocks(
  page: PageFacts,
  estimate: Estimate,
  visit: (row: Float32Array, block: number) => void,
  names?: string[],
): void {
  const { blocks, regions, body, core, wordCount, proseCount, priceCount, headline, landmark, url } = page;
  const { scores, content, ownNames } = estimate;
  const row = new Float32Array(MOST_FEATURES);
  let length = 0;
  let subject = '';
  function add(name: string, value: number | boolean): void {
    if (names) names[length] = `${subject}.${name}`;
    row[length++] = +value;
  }
  /** Describes what neighbouring blocks share, such as their parent, and only when it changes. */
  function shared<Thing>(name: string, describe: (thing: Thing) => void): (thing: Thing) => void {
    let described: Thing;
    let end = 0;
    return (thing) => {
      if (end === 0 || thing !== described) {
        subject = name;
        describe(thing);
        described = thing;
        end = length;
      }
      length = end;
    };
  }

  const controls = new Totals(blocks, (block) => block.fields + (block.controlWords ? 1 : 0));
  const headings = new Totals(blocks, (block) => (block.level ? 1 : 0));
  const images = new Totals(blocks, (block) => block.images);
  const titleWords = new Totals(blocks, (block) => block.titleWords);
  const repeats = new Totals(blocks, (block, i) => (block.original === i ? 0 : block.words));
  const wordValues = new Totals(blocks, (block, i) => (estimate.words[i] as number) * block.words);
  const meanOf = (start: number, end: number) => ratio(content.between(start, end), wordCount.between(start, end));
  const families = new Map<number, Family>();
  /** By region: the page's text that it holds directly. */
  const ownText = new Float32Array(regions.length);
  /** The blocks of that text. */
  const texts: number[] = [];
  let [allText, doubt] = [0, 0];
  blocks.forEach(({ region, words, isProse }, i) => {
    const score = scores[i] as number;
    const family = families.get(region.template) ?? { blocks: 0, words: 0, content: 0, seen: 0 };
    if (family.blocks++ === 0) families.set(region.template, family);
    family.words += words;
    family.content += words * score;
    doubt += words * score * (1 - score);
    if (!isProse) return;
    const { index } = region.parent ?? region;
    const amount = proseCount.of(region) * score * score;
    ownText[index] = (ownText[index] as number) + amount;
    allText += amount;
    if (score > CONFIDENT) texts.push(i);
  });
  const opening = texts.find((i) => i > headline) ?? headline;

  // Replies are content in a forum, and prices are in a shop.
  subject = 'page';
  add('words', body.words);
  add('estimate', content.all / body.words);
  add('doubt', ratio(doubt, content.all));
  add('longestText', page.longestText);
  add('largestList', page.longestList / body.words);
  add('prices', priceCount.all);
  add('pricesPerWord', priceCount.all / body.words);
  for (const [name, pattern] of URL_KINDS) add(name, pattern.test(url));
  add('wordsInUrl', url.slice(url.indexOf('/', 'https://'.length)).split('-').length);
  // Not from JSON-LD, which a page that was saved without its scripts lacks.
  const declared = (name: string) =>
    page.index.byAttribute('property').find(({ attributes }) => attributes.property === name)?.attributes.content;
  const type = declared('og:type');
  add('isDated', declared('article:published_time') !== undefined);
  for (const name of ['website', 'product', 'article']) add(`${name}Type`, type?.includes(name) === true);
  add('isThread', page.posts !== undefined);
  const pageLength = length;

  function describeRegion(region: Region): void {
    const { start, end, index, words } = region;
    add('estimate', content.of(region) / words);
    add('shareOfContent', ratio(content.of(region), content.all));
    add('ownText', ratio(ownText[index] as number, allText));
    add('linkShare', region.linkWords / words);
    add('imagesPerBlock', images.of(region) / (end - start));
    add('controlsPerBlock', controls.of(region) / (end - start));
    add('headingsPerBlock', headings.of(region) / (end - start));
    add('repeatedShare', repeats.of(region) / words);
    add('wordValue', wordValues.of(region) / words);
    add('titleWordShare', titleWords.of(region) / words);
    add('nameValue', ownNames[index] as number);
    add('blocksSinceHeadline', headline < start ? start - headline : headline < end ? 0 : -1);
  }
  const describeColumn = shared('column', describeRegion);
  const describeParent = shared('parent', (parent: Region) => {
    describeRegion(parent);
    let [leastName, mostName, text] = [0, 0, 0];
    let column: Region | undefined;
    let withHeadline: Region | undefined;
    let withOpening: Region | undefined;
    for (let region: Region | undefined = parent; region; region = region.parent) {
      leastName = Math.min(leastName, ownNames[region.index] as number);
      mostName = Math.max(mostName, ownNames[region.index] as number);
      text = Math.max(text, ownText[region.index] as number);
      if (region.words >= COLUMN * body.words) column ??= region;
      if (region.holds(headline)) withHeadline ??= region;
      if (region.holds(opening)) withOpening ??= region;
    }
    subject = 'ancestors';
    add('leastNameValue', leastName);
    add('mostNameValue', mostName);
    add('ownText', ratio(text, allText));
    add('pageShareWithHeadline', (withHeadline ?? body).words / body.words);
    add('pageShareWithOpening', (withOpening ?? body).words / body.words);
    add('sideOfCore', parent.start >= core.end ? 1 : parent.end <= core.start ? -1 : 0);
    add('isInCore', core.holds(parent.start) && parent.end <= core.end);
    describeColumn(column ?? body);
  });
  const describeHints = shared('inside', (hints: number) => {
    for (const { name, mask } of HINTS) add(name, (hints & mask) !== 0);
  });
  const describeList = shared('list', (list: List | undefined) => {
    const items = list?.items ?? [];
    const start = items[0]?.start ?? 0;
    const end = items.at(-1)?.end ?? 0;
    add('items', items.length);
    add('wordsPerItem', ratio(list?.words ?? 0, items.length));
    add('estimate', meanOf(start, end));
    add('toLargest', ratio(list?.words ?? 0, page.longestList));
    add('pricesPerItem', ratio(priceCount.between(start, end), items.length));
    add('wordsBefore', wordCount.between(headline, start));
    add('toText', (list?.words ?? 0) / (page.longestText + 1));
    add('contentElsewhere', content.all - content.between(start, end));
    add('proseBefore', proseCount.between(headline, start));
  });
  const describeSection = shared('heading', (heading: number) => {
    const start = Math.max(heading, 0);
    let end = start + 1;
    while (blocks[end]?.level === 0) end++;
    add('level', heading < 0 ? 0 : (blocks[heading] as Block).level);
    add('estimate', heading < 0 ? -1 : (scores[heading] as number));
    add('titleValue', estimate.title[start] as number);
    add('sectionEstimate', meanOf(start, end));
  });

  const host = /\/\/(?:www\.)?([^/]+)/.exec(url)?.[1] ?? '';
  function describeText(block: Block, i: number): void {
    const { words, region, element } = block;
    const isPrice = block.currencies > 0 && words <= LONGEST_PRICE && element.name !== 'table';
    subject = 'text';
    add('estimate', scores[i] as number);
    add('wordValue', estimate.words[i] as number);
    add('nameValue', ownNames[region.index] as number);
    add('nameValueWithAncestors', estimate.names[region.index] as number);
    add('words', words);
    add('capitalisedShare', block.capitalised / words);
    add('numberShare', block.numbers / words);
    add('isFirstPrice', isPrice && i > headline && i <= headline + PRICE_BLOCKS && priceCount.between(headline, i) < 2);
    add('endsSentence', endsSentence(block.last));
    add('links', block.links);
    add('linkShare', block.linkWords / words);
    add('linkTarget', rankTarget(block.href, host));
    add('menuEntries', block.entries);
    add('controlShare', block.controlWords / words);
    add('images', block.images);
    add('headingLevel', block.level);
    add('isParagraph', element.name === 'p');
    add('isTableOrCode', element.name === 'table' || element.name === 'pre');
    add('copies', block.copies);
    add('blocksSinceOriginal', i - block.original);
    add('shareInTitle', block.titleWords / words);
    add('shareInDescription', block.descriptionWords / words);
    const family = families.get(region.template) as Family;
    subject = 'template';
    add('estimate', family.content / family.words);
    add('shareOfContent', ratio(family.content, content.all));
    add('blocks', family.blocks);
    add('blocksBefore', family.seen++);
    add('pageShare', family.words / body.words);
  }

  function describePlace(i: number, textBefore: number | undefined, textAfter: number | undefined): void {
    subject = 'place';
    add('contentBefore', ratio(content.between(0, i), content.all));
    add('wordsSinceText', textBefore === undefined ? FAR : wordCount.between(textBefore + 1, i));
    add('wordsUntilText', textAfter === undefined ? FAR : wordCount.between(i, textAfter));
    add('proseInOtherLandmark', landmark && !landmark.holds(i) ? proseCount.of(landmark) : -1);
    add('previousEstimate', meanOf(i - 1, i));
    add('previousFour', meanOf(i - 4, i));
    add('nextEstimate', meanOf(i + 1, i + 2));
    add('nextFour', meanOf(i + 1, i + 5));
  }

  const describeEndings = shared('sinceHeadline', (hints: number) => {
    for (const { name, mask } of ENDINGS) add(name, (hints & mask) !== 0);
  });
  let [heading, textsBefore, passedHints, passedLinkWords] = [-1, 0, 0, 0];
  blocks.forEach((block, i) => {
    const { region } = block;
    if (block.level) heading = i;
    length = pageLength;
    describeParent(region.parent ?? region);
    describeHints(region.localHints);
    describeList(region.list);
    describeSection(heading);
    describeEndings(passedHints);
    subject = 'sinceHeadline';
    add('blocks', headline < 0 ? -FAR : i - headline);
    add('linkWords', passedLinkWords);
    add('controls', controls.between(headline, i));
    describePlace(i, textsBefore ? texts[textsBefore - 1] : undefined, texts[textsBefore]);
    describeText(block, i);
    visit(row, i);
    if (texts[textsBefore] === i) textsBefore++;
    if (i <= headline) return;
    passedHints |= region.localHints;
    passedLinkWords += block.linkWords;
  });
}
