// What the first model knows of a block: its text, its place, the regions around it and the kind of page.
import { HINTS, type Hint } from './hints.js';
import type { Block, Region } from './layout.js';
import { containerKey, type Lexicon, partKey, textKey, wordKey } from './lexicon.js';
import { type Describer, Row, ratio } from './row.js';
import { countIn, type Survey, Totals } from './survey.js';
import { endsSentence, mix, wordsOf } from './words.js';

const TAGS = ['p', 'li', 'div', 'dt', 'dd', 'pre', 'table', 'figcaption', 'summary'];
const PAGE_HINTS = (['comments', 'product', 'thread', 'manual', 'main', 'article', 'card'] as Hint[]).map((hint) =>
  HINTS.indexOf(hint),
);
const URL_KINDS = [
  /\/(blogs?|news|articles?|posts?|stories|story|20\d\d)\/./,
  /\/(products?|p|dp|itm|item|app)\//,
  /\/(collections?|category|categories|c|b|shop|browse|tags?|search)\b/,
  /forum|community|discuss|thread|\/(t|topic|questions)\//,
  /\b(docs?|documentation|manual|reference|wiki|api|developers?)\b/,
  /\/(services?|solutions?|features|pricing|about)\b/,
];

/** For each region, the nearest one around it, or itself, that passes a test; failing that, the body. */
export function nearest(regions: readonly Region[], passes: (region: Region) => boolean): Region[] {
  const found: Region[] = [];
  for (const region of regions) {
    found.push(region.parent && !passes(region) ? (found[region.parent.index] as Region) : region);
  }
  return found;
}

export function tally(keys: readonly number[], amountOf: (index: number) => number): Map<number, number> {
  const sums = new Map<number, number>();
  keys.forEach((key, i) => void sums.set(key, (sums.get(key) ?? 0) + amountOf(i)));
  return sums;
}

/** Computes a row for each region once, parents first, since many blocks share them. */
function tabulate(
  regions: readonly Region[],
  width: number,
  describe: (region: Region, row: Row, table: Float32Array) => void,
) {
  const table = new Float32Array(regions.length * width);
  const row = new Row();
  for (const region of regions) {
    row.length = 0;
    describe(region, row, table);
    for (let i = 0; i < width; i++) table[region.index * width + i] = row.values[i] as number;
  }
  return table;
}

function describeText(page: Survey, leaning: Float32Array, lexicon: Lexicon): Describer {
  const { blocks, words, texts, context } = page;
  const copies = tally(texts, () => 1);
  const firstCopy = new Map<number, number>();
  for (let i = texts.length - 1; i >= 0; i--) firstCopy.set(texts[i] as number, i);
  const summary = new Set(wordsOf(context.metadata.description ?? ''));
  const inSummary = blocks.map((block) => (block.counts.words < 200 ? countIn(summary, words, block) : 0));
  return (i, row) => {
    const block = blocks[i] as Block;
    const { counts } = block;
    const size = counts.words;
    const text = texts[i] as number;
    row
      .add(size)
      .add(counts.letters / size)
      .add(counts.capitalised / size)
      .add(counts.numbers / size);
    row
      .add(counts.sentences)
      .add(counts.commas / size)
      .add(counts.currencies);
    row
      .add(endsSentence(counts.last))
      .add(counts.last === 58)
      .add(counts.last === 63)
      .add(counts.last === 0x2026);
    row
      .add(block.links)
      .add(block.linkWords / size)
      .add(block.jumpWords / size)
      .add(block.strongWords / size);
    row
      .add(block.italicWords / size)
      .add(block.codeWords / size)
      .add(block.controlWords / size);
    row.add(block.images).add(block.fields).add(block.level).add(TAGS.indexOf(block.element.name));
    row.add(copies.get(text) as number).add(i - (firstCopy.get(text) as number));
    row.add(page.titleMatch[i] as number).add((inSummary[i] as number) / size);
    row.add((inSummary[i] as number) / Math.max(size, summary.size));
    row.copy(leaning, i, 3).add(lexicon.get(textKey(text)) ?? 0);
    row.add(lexicon.get(wordKey(words[block.firstWord] as number, block)) ?? 0);
  };
}

/** For each block, the mean, least and greatest value of its words in the lexicon. */
function weighWords({ blocks, words }: Survey, lexicon: Lexicon): Float32Array {
  const table = new Float32Array(blocks.length * 3);
  blocks.forEach((block, i) => {
    const sample = Math.min(block.counts.words, 60);
    let [sum, least, most] = [0, 0, 0];
    for (let j = 0; j < sample; j++) {
      const value = lexicon.get(wordKey(words[block.firstWord + j] as number, block)) ?? 0;
      sum += value;
      if (value < least) least = value;
      if (value > most) most = value;
    }
    table[i * 3] = sum / sample;
    table[i * 3 + 1] = least;
    table[i * 3 + 2] = most;
  });
  return table;
}

/** For each block, the nearest heading before it, or -1. */
export function headingsBefore(blocks: readonly Block[]): number[] {
  let heading = -1;
  return blocks.map((block, i) => {
    const before = heading;
    if (block.level) heading = i;
    return before;
  });
}

function describePlace(page: Survey, leaning: Float32Array, lexicon: Lexicon): Describer {
  const { blocks, regions, wordCount, linkCount, proseCount, headline, paths } = page;
  const headings = headingsBefore(blocks);
  const blockPaths = blocks.map((block) => paths[block.region.index] as number);
  const pathBlocks = tally(blockPaths, () => 1);
  const pathWords = tally(blockPaths, (i) => wordCount.between(i, i + 1));
  const pathLinks = tally(blockPaths, (i) => linkCount.between(i, i + 1));
  const withHeadline = nearest(regions, ({ start, end }) => start <= headline && headline < end);
  return (i, row) => {
    const path = blockPaths[i] as number;
    const alike = pathWords.get(path) as number;
    row.add(i / blocks.length).add(wordCount.between(0, i) / wordCount.all);
    row.add(ratio(proseCount.between(0, i), proseCount.all)).add(proseCount.between(i + 1, blocks.length));
    row.add(headline < 0 ? -999 : i - headline).add(headline < 0 ? -1 : wordCount.between(headline, i));
    row.add(wordCount.of(withHeadline[(blocks[i] as Block).region.index] as Region) / wordCount.all);
    row.add(pathBlocks.get(path) as number).add(alike / wordCount.all);
    row.add(alike / (pathBlocks.get(path) as number)).add((pathLinks.get(path) as number) / alike);
    for (let j = i - 1; j <= i + 1; j += 2) {
      const other = blocks[j];
      row.add(other?.counts.words ?? 0).add(other ? other.linkWords / other.counts.words : -1);
      row
        .add(other?.level ?? -1)
        .add(other ? (leaning[j * 3] as number) : 0)
        .add(blockPaths[j] === path);
    }
    for (let start = i - 5; start <= i + 1; start += 6) {
      const size = wordCount.between(start, start + 5);
      row.add(size).add(ratio(linkCount.between(start, start + 5), size));
    }
    const heading = headings[i] as number;
    row
      .add(i - heading)
      .add(blocks[heading]?.level ?? 0)
      .add(leaning[heading * 3] ?? 0)
      .add(leaning[heading * 3 + 1] ?? 0);
    row.add(heading < 0 ? 0 : (lexicon.get(textKey(page.texts[heading] as number)) ?? 0));
  };
}

const SHAPE_WIDTH = 14;
const NAME_WIDTH = 7;

function describeRegions(page: Survey, leaning: Float32Array, lexicon: Lexicon): Describer {
  const { blocks, regions, wordCount, linkCount, proseCount, shapes, headline } = page;
  const images = new Totals(blocks, (block) => block.images);
  const controls = new Totals(blocks, (block) => block.fields + (block.controlWords ? 1 : 0));
  const headings = new Totals(blocks, (block) => (block.level ? 1 : 0));
  const leanings = new Totals(blocks, (block, i) => (leaning[i * 3] as number) * block.counts.words);
  const families = regions.map(({ parent, index }) => mix(parent?.index ?? -1, shapes[index] as number) >> 1);
  const siblings = tally(families, () => 1);
  // As in Readability, prose counts most for the element that holds it directly.
  const ownProse = new Float32Array(regions.length);
  for (const { region } of blocks) {
    const { parent } = region;
    if (parent) ownProse[parent.index] = (ownProse[parent.index] as number) + proseCount.of(region);
  }
  const mostProse = ownProse.reduce((most, value) => Math.max(most, value), 0);

  const named = tabulate(regions, NAME_WIDTH, (region, row, table) => {
    let [sum, least, most, container] = [0, 0, 0, 0];
    const names = page.names[region.index] as number[];
    const share = wordCount.of(region) / wordCount.all;
    for (const name of names) {
      const value = lexicon.get(partKey(name)) ?? 0;
      sum += value;
      least = Math.min(least, value);
      most = Math.max(most, value);
      if (share > 0.05) container = Math.max(container, lexicon.get(containerKey(name)) ?? 0);
    }
    const mean = ratio(sum, Math.sqrt(names.length));
    const above = (column: number) =>
      region.parent ? (table[region.parent.index * NAME_WIDTH + column] as number) : 0;
    // The name of a wrapper around the whole page says little about any one block.
    const weight = 1 - share;
    row
      .add(mean)
      .add(container)
      .add(above(2) + mean * weight)
      .add(Math.min(above(3), least * weight));
    row.add(Math.max(above(4), most * weight)).add(Math.max(above(5), container));
    row.add(Math.min(above(6), mean * weight));
  });
  const shaped = tabulate(regions, SHAPE_WIDTH, (region, row) => {
    const { start, end, index } = region;
    const size = wordCount.of(region);
    row
      .add(size / wordCount.all)
      .add(ratio(proseCount.of(region), proseCount.all))
      .add(end - start);
    row
      .add(linkCount.of(region) / size)
      .add(size / (end - start))
      .add(ratio(ownProse[index] as number, mostProse));
    row.add(siblings.get(families[index] as number) as number).add(images.of(region) / (end - start));
    row.add(controls.of(region) / (end - start)).add(headings.of(region) / (end - start));
    row.add(leanings.of(region) / size).add(named[index * NAME_WIDTH] as number);
    row.add(named[index * NAME_WIDTH + 1] as number).add(headline < start ? start - headline : headline < end ? 0 : -1);
  });
  const hinted = tabulate(regions, HINTS.length, (region, row, table) => {
    if (region.parent) row.copy(table, region.parent.index, HINTS.length);
    else row.values.fill(0);
    const share = wordCount.of(region) / wordCount.all;
    for (let bits = page.hints[region.index] as number; bits; bits &= bits - 1) {
      row.values[31 - Math.clz32(bits & -bits)] = share;
    }
  });
  const scales = [0.1, 0.35].map((share) =>
    nearest(regions, (region) => region.children.length > 0 && wordCount.of(region) >= share * wordCount.all),
  );
  const kind = describeKind(page, hinted);
  return (i, row) => {
    const { region } = blocks[i] as Block;
    row.copy(named, region.index, NAME_WIDTH).copy(hinted, region.index, HINTS.length);
    let around = region;
    for (let level = 0; level < 3; level++) {
      around = around.parent ?? around;
      row.copy(shaped, around.index, SHAPE_WIDTH);
    }
    for (const scale of scales) {
      const { index, start, end } = scale[region.index] as Region;
      row.copy(shaped, index, SHAPE_WIDTH).add((i - start) / (end - start));
    }
    row.copy(kind.values, 0, kind.length);
  };
}

/** Signs of the kind of page, since replies are content in a forum and prices are in a shop. */
function describeKind(page: Survey, hinted: Float32Array): Row {
  const { blocks, wordCount, linkCount, proseCount, context } = page;
  const row = new Row();
  const shareOf = (amountOf: (block: Block) => number) =>
    blocks.reduce((sum, block) => sum + amountOf(block), 0) / wordCount.all;
  row
    .add(wordCount.all)
    .add(proseCount.all / wordCount.all)
    .add(linkCount.all / wordCount.all);
  row.add(shareOf((block) => block.codeWords)).add(shareOf((block) => block.counts.currencies));
  for (const hint of PAGE_HINTS) {
    row.add(shareOf((block) => (hinted[block.region.index * HINTS.length + hint] ? block.counts.words : 0)));
  }
  const url = (context.url ?? context.metadata.canonical ?? '').toLowerCase().replace(/[?#].*/s, '');
  for (const kind of URL_KINDS) row.add(kind.test(url));
  row.add(url.slice(url.indexOf('/', 8)).split('-').length);
  return row.add(context.metadata.publishedAt !== undefined);
}

export function describeBlocks(page: Survey, lexicon: Lexicon): Describer {
  const leaning = weighWords(page, lexicon);
  const text = describeText(page, leaning, lexicon);
  const place = describePlace(page, leaning, lexicon);
  const regions = describeRegions(page, leaning, lexicon);
  return (i, row) => {
    text(i, row);
    place(i, row);
    regions(i, row);
  };
}
