import { foldOf, siteOf } from './folds.mjs';
import { labelBlocks } from './labels.mjs';
import { applyPolicy } from './policy.mjs';
import { product } from './product.mjs';
import { labelSites } from './sites.mjs';

/** With less of its label in its HTML, a page was labelled after a script had filled it. */
const LEAST_FOUND = 0.4;
/** A page of a whole site counts for this much of a labelled one. */
const SITE_WEIGHT = 0.4;

/** Labelled sets are mostly articles, which would teach that every list of teasers is chrome. */
const KIND_WEIGHTS = { listing: 2.2, collection: 1.4 };

const sumOf = (values) => values.reduce((sum, value) => sum + value, 0);

/** Some forums' labels hold their posts' markup. */
const withoutMarkup = (text) =>
  /<\/(?:p|div|a)>|<br ?\/?>/.test(text) ? text.replace(/<\/?[a-z][^<>]*>|&\w+;/g, ' ') : text;

/** Each page counts alike, as in the mean F1. The power gives headings and other short blocks a little more say. */
function toSample(site, page, labels, emphasis) {
  const sizes = page.blocks.map(({ words }) => words ** 0.7);
  const scale = 0.8 * sumOf(sizes.map((size, i) => size * labels[i])) + 0.2 * sumOf(sizes) + 10;
  return { site, fold: foldOf(site), page, labels, weights: sizes.map((size, i) => (emphasis[i] * size) / scale) };
}

/** A shortened article keeps from the first to the second number of words, and counts for so much of a whole one. */
const [FEWEST_LEFT, MOST_LEFT, SHORT_WEIGHT] = [60, 300, 0.25];

/** The same page with most of its text cut. Few labelled articles are short, and those are the hard ones. */
function shorten(read, { site, page, labels }, emphasis) {
  const left = FEWEST_LEFT + (page.words.length % (MOST_LEFT - FEWEST_LEFT));
  const text = page.blocks.filter(({ isProse }, i) => isProse && labels[i] > 0.5);
  const last = text.find(({ firstWord, words }) => firstWord + words > text[0].firstWord + left);
  const [first, end] = [last?.region.end ?? 0, text.at(-1)?.region.start];
  if (first === 0 || end <= first) return [];
  const cut = new Set(page.blocks.slice(first, end).flatMap(({ nodes }) => nodes));
  const families = [...new Set([...cut].map(({ parent }) => parent))].map((parent) => [parent, parent.children]);
  for (const [parent, children] of families) parent.children = children.filter((child) => !cut.has(child));
  const short = product.gatherFacts(read);
  for (const [parent, children] of families) parent.children = children;
  // Half of them lose their words' meanings too, as a page in a language that the lexicon lacks.
  if (page.words.length % 2) short.words = short.words.map((word) => word ^ page.words.length);
  const places = new Map(page.blocks.map(({ nodes }, i) => [nodes[0], i]));
  const carry = (values, factor) =>
    Float32Array.from(short.blocks, ({ nodes }) => factor * (values[places.get(nodes[0])] ?? 0));
  return [toSample(site, short, carry(labels, 1), carry(emphasis, SHORT_WEIGHT))];
}

/** Labelled pages as the product sees them, with a label and a weight for each block. */
export const sampleLabelled = (sources) =>
  sources.flatMap((source) => {
    const read = product.readPage(source.readHtml(), source.url);
    const page = product.gatherFacts(read);
    const wanted = product.wordsOf(withoutMarkup(source.content));
    const labels = labelBlocks(page, wanted);
    const found = sumOf(page.blocks.map(({ words }, i) => words * labels[i]));
    if (!(found > LEAST_FOUND * wanted.length)) return [];
    const emphasis = applyPolicy(page, labels).map((weight) => weight * (KIND_WEIGHTS[source.type] ?? 1));
    const whole = toSample(siteOf(source), page, labels, emphasis);
    return source.type === 'article' ? [whole, ...shorten(read, whole, emphasis)] : whole;
  });

export const sampleSites = (folder) =>
  labelSites(folder)
    .filter(({ labels }) => labels.includes(1))
    .map(({ site, page, labels }) =>
      toSample(
        site,
        page,
        labels.map((label) => label || 0),
        labels.map((label) => (Number.isNaN(label) ? 0 : SITE_WEIGHT)),
      ),
    );
