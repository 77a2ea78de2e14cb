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

/** Labelled pages as the product sees them, with a label and a weight for each block. */
export const sampleLabelled = (sources) =>
  sources.flatMap((source) => {
    const page = product.gatherFacts(product.readPage(source.readHtml(), source.url));
    const wanted = product.wordsOf(withoutMarkup(source.content));
    const labels = labelBlocks(page, wanted);
    const found = sumOf(page.blocks.map(({ words }, i) => words * labels[i]));
    if (!(found > LEAST_FOUND * wanted.length)) return [];
    const emphasis = applyPolicy(page, labels).map((weight) => weight * (KIND_WEIGHTS[source.type] ?? 1));
    return toSample(siteOf(source), page, labels, emphasis);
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
