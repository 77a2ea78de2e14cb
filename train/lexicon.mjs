// The lexicon is a logistic regression over the keys of a page, fitted a page at a time with AdaGrad.
import { groupBy } from '../bench/extraction/wcxb.mjs';
import { product } from './product.mjs';

const SETTINGS = {
  /** A key must be seen on this many sites, so that the lexicon describes the web and no one site. */
  fewestSites: 5,
  /** In hundredths. Smaller values change nothing, and a smaller table is faster. */
  leastValue: 4,
  rounds: 3,
  rate: 0.15,
  /** Damps the first steps of a key, and so keeps the values of rare ones small. */
  doubt: 0.01,
};

/** A page's keys in groups: one for each region, then for each block its own and those that it has as a heading. */
function listKeys(page) {
  const [keys, amounts, starts] = [[], [], [0]];
  const take = (key, amount) => keys.push(key) && amounts.push(amount);
  for (const region of page.regions) {
    product.listRegionKeys(page, region, take);
    starts.push(keys.length);
  }
  for (const block of page.blocks) {
    product.listWordKeys(page, block, take);
    product.listTraitKeys(page, block, take);
    starts.push(keys.length);
    if (block.level) product.listTitleKeys(page, block, take);
    starts.push(keys.length);
  }
  return { keys: Int32Array.from(keys), amounts: Float32Array.from(amounts), starts };
}

function findCommonKeys(examples, fewestSites) {
  const sites = new Map();
  for (const pages of groupBy(examples, ({ sample }) => sample.site).values()) {
    const seen = new Set();
    for (const { keys } of pages) for (const key of keys) seen.add(key);
    for (const key of seen) sites.set(key, (sites.get(key) ?? 0) + 1);
  }
  return [...sites.keys()].filter((key) => sites.get(key) >= fewestSites).sort((a, b) => a - b);
}

/** For each group of a page's keys, how the loss changes with its sum. */
function findSlopes({ sample: { page, labels, weights }, slots, amounts, starts }, values) {
  const { regions, blocks } = page;
  const [sums, slopes] = [new Float64Array(starts.length), new Float64Array(starts.length)];
  for (let group = 0; group + 1 < starts.length; group++) {
    for (let at = starts[group]; at < starts[group + 1]; at++) sums[group] += values[slots[at]] * amounts[at];
  }
  for (const { index, parent } of regions) if (parent) sums[index] += sums[parent.index];
  let title = regions.length + 1;
  blocks.forEach(({ level, region }, i) => {
    const own = regions.length + 2 * i;
    if (level) title = own + 1;
    const slope = weights[i] * (1 / (1 + Math.exp(-sums[own] - sums[title] - sums[region.index])) - labels[i]);
    slopes[own] += slope;
    slopes[title] += slope;
    slopes[region.index] += slope;
  });
  for (const { index, parent } of regions.toReversed()) if (parent) slopes[parent.index] += slopes[index];
  return slopes;
}

/** The last slot stands for every rare key, and stays zero. */
function fitValues(examples, size) {
  const { rounds, rate, doubt } = SETTINGS;
  const [values, squares, steps] = [0, 0, 0].map(() => new Float64Array(size + 1));
  for (let round = 0; round < rounds; round++) {
    for (const example of examples) {
      const { slots, amounts, starts } = example;
      const slopes = findSlopes(example, values);
      for (let group = 0; group + 1 < starts.length; group++) {
        for (let at = starts[group]; at < starts[group + 1]; at++) steps[slots[at]] += slopes[group] * amounts[at];
      }
      for (const slot of slots) {
        if (steps[slot] === 0 || slot === size) continue;
        squares[slot] += steps[slot] ** 2;
        values[slot] -= (rate * steps[slot]) / Math.sqrt(squares[slot] + doubt);
        steps[slot] = 0;
      }
    }
  }
  return values;
}

const encode = (array) => Buffer.from(array.buffer).toString('base64');

/** For each of some folds, the stored form of the lexicon that the samples outside it teach. */
export function buildLexicons(samples, leftOut) {
  // A folder is sorted by kind of page, and the last kind must not have the last word.
  const examples = samples
    .map((sample, n) => ({ sample, turn: Math.imul(n, 0x9e3779b1), ...listKeys(sample.page) }))
    .sort((a, b) => a.turn - b.turn);
  const common = findCommonKeys(examples, SETTINGS.fewestSites);
  const places = new Map(common.map((key, slot) => [key, slot]));
  for (const example of examples) example.slots = example.keys.map((key) => places.get(key) ?? common.length);
  return leftOut.map((fold) => {
    const taught = examples.filter(({ sample }) => sample.fold !== fold);
    const values = fitValues(taught, common.length);
    const entries = common
      .map((key, slot) => [key, Math.round(100 * values[slot])])
      .filter(([, value]) => Math.abs(value) >= SETTINGS.leastValue);
    return {
      keys: encode(Int32Array.from(entries, ([key]) => key)),
      values: encode(Int16Array.from(entries, ([, value]) => value)),
    };
  });
}
