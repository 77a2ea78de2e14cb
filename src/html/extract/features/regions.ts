// What the regions around a block are called, and what they hold.
import { HINTS } from '../hints.js';
import type { Block, Region } from '../layout.js';
import { containerKey, type Lexicon, partKey } from '../lexicon.js';
import { nearest, ratio, Totals, tally } from '../measures.js';
import type { Survey } from '../survey.js';
import { mix } from '../words.js';
import { type Describer, Row } from './row.js';

const [NAME_WIDTH, ITEM_WIDTH, SHAPE_WIDTH] = [7, 8, 16];

/**
 * Computes a row for each region once, since many blocks share it. `describe` finds its parent's values in the row,
 * and may read each before writing over it.
 */
function tabulate(
  regions: readonly Region[],
  width: number,
  describe: (region: Region, row: Row) => void,
): Float32Array {
  const table = new Float32Array(regions.length * width);
  const row = new Row();
  for (const region of regions) {
    if (region.parent) row.clear().copy(table, region.parent.index, width);
    describe(region, row.clear());
    for (let i = 0; i < width; i++) table[region.index * width + i] = row.values[i] as number;
  }
  return table;
}

/** What the lexicon makes of a region's own names, and of all those above it. */
function tabulateNames({ regions, names, wordCount }: Survey, lexicon: Lexicon): Float32Array {
  return tabulate(regions, NAME_WIDTH, (region, row) => {
    let [sum, least, most, container] = [0, 0, 0, 0];
    const own = names[region.index] as number[];
    const share = wordCount.of(region) / wordCount.all;
    for (const name of own) {
      const value = lexicon.get(partKey(name)) ?? 0;
      sum += value;
      least = Math.min(least, value);
      most = Math.max(most, value);
      if (share > 0.05) container = Math.max(container, lexicon.get(containerKey(name)) ?? 0);
    }
    const mean = ratio(sum, Math.sqrt(own.length));
    // The name of a wrapper around the whole page says little about any one block.
    const weight = 1 - share;
    row
      .add(mean)
      .add(container)
      .add(row.next + mean * weight);
    row
      .addLeast(least * weight)
      .addMost(most * weight)
      .addMost(container)
      .addLeast(mean * weight);
  });
}

/** For each hint, the share of the page under the nearest region that has it. */
function tabulateHints({ regions, hints, wordCount }: Survey): Float32Array {
  return tabulate(regions, HINTS.length, (region, row) => {
    for (let bits = hints[region.index] as number; bits; bits &= bits - 1) {
      row.values[31 - Math.clz32(bits & -bits)] = wordCount.of(region) / wordCount.all;
    }
  });
}

export function describeRegions(page: Survey, leaning: Float32Array, lexicon: Lexicon): Describer {
  const { blocks, regions, wordCount, linkCount, proseCount, shapes, texts, headline } = page;
  const images = new Totals(blocks, (block) => block.images);
  const controls = new Totals(blocks, (block) => block.fields + (block.controlWords ? 1 : 0));
  const headings = new Totals(blocks, (block) => (block.level ? 1 : 0));
  const prices = new Totals(blocks, (block) => Math.min(1, block.counts.currencies));
  const leanings = new Totals(blocks, (block, i) => (leaning[i * 3] as number) * block.counts.words);
  const seen = new Set<number>();
  const repeats = new Totals(blocks, (block, i) =>
    seen.size < seen.add(texts[i] as number).size ? 0 : block.counts.words,
  );
  const families = regions.map(({ parent, index }) => mix(parent?.index ?? -1, shapes[index] as number) >> 1);
  const siblings = tally(families, () => 1);
  // Prose counts most for the element that holds it directly.
  const ownProse = new Float32Array(regions.length);
  for (const { region } of blocks) {
    const { parent } = region;
    if (parent) ownProse[parent.index] = (ownProse[parent.index] as number) + proseCount.of(region);
  }
  const mostProse = ownProse.reduce((most, value) => Math.max(most, value), 0);
  const named = tabulateNames(page, lexicon);
  const hinted = tabulateHints(page);

  // The titles of the boxes around a block, and the card or post that it is part of.
  const ranks = new Map<number, number>();
  const itemised = tabulate(regions, ITEM_WIDTH, (region, row) => {
    const { start, end, index, parent } = region;
    const size = wordCount.of(region);
    const isBox = end - start > 1 && size < 0.8 * wordCount.all;
    const title = isBox && (blocks[start] as Block).counts.words < 10 ? (leaning[start * 3] as number) : 0;
    row
      .addLeast(title)
      .addMost(title)
      .addMost(isBox ? repeats.of(region) / size : 0);
    const family = families[index] as number;
    const count = siblings.get(family) as number;
    if (!parent || end - start === 1 || count < Math.max(3, row.next)) return;
    const rank = ranks.get(family) ?? 0;
    ranks.set(family, rank + 1);
    row
      .add(count)
      .add(rank)
      .add(size)
      .add(size / wordCount.of(parent))
      .add(prices.of(region));
  });

  // Only regions of several blocks are ever above another, so only those need a shape.
  const groups = regions.filter(({ children, parent }) => children.length > 0 || !parent);
  const places = new Int32Array(regions.length);
  const shaped = new Float32Array(groups.length * SHAPE_WIDTH);
  const shape = new Row();
  groups.forEach((region, place) => {
    const { start, end, index } = region;
    const [size, count] = [wordCount.of(region), end - start];
    shape
      .clear()
      .add(size / wordCount.all)
      .add(ratio(proseCount.of(region), proseCount.all))
      .add(count);
    shape
      .add(linkCount.of(region) / size)
      .add(size / count)
      .add(ratio(ownProse[index] as number, mostProse));
    shape.add(siblings.get(families[index] as number) as number).add(images.of(region) / count);
    shape
      .add(controls.of(region) / count)
      .add(headings.of(region) / count)
      .add(prices.of(region) / count);
    shape.add(repeats.of(region) / size).add(leanings.of(region) / size);
    shape.add(named[index * NAME_WIDTH] as number).add(named[index * NAME_WIDTH + 1] as number);
    shape.add(headline < start ? start - headline : headline < end ? 0 : -1);
    places[index] = place;
    for (let i = 0; i < SHAPE_WIDTH; i++) shaped[place * SHAPE_WIDTH + i] = shape.values[i] as number;
  });
  const scales = [0.1, 0.35].map((share) =>
    nearest(regions, (region) => region.children.length > 0 && wordCount.of(region) >= share * wordCount.all),
  );

  return (i, row) => {
    const { region } = blocks[i] as Block;
    row
      .copy(named, region.index, NAME_WIDTH)
      .copy(hinted, region.index, HINTS.length)
      .copy(itemised, region.index, ITEM_WIDTH);
    row
      .add(headings.between(headline, i))
      .add(controls.between(headline, i))
      .add(prices.between(i - 3, i + 4));
    let around = region;
    for (let level = 0; level < 3; level++) {
      around = around.parent ?? around;
      row.copy(shaped, places[around.index] as number, SHAPE_WIDTH);
    }
    for (const scale of scales) {
      const { index, start, end } = scale[region.index] as Region;
      row
        .copy(shaped, places[index] as number, SHAPE_WIDTH)
        .add((i - start) / (end - start))
        .add(wordCount.between(start, end));
    }
  };
}
