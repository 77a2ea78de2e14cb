// Trains the extractor, then cross-validates that whole procedure. See docs/extraction.md.
// Usage: node --max-old-space-size=6000 train/train.mjs <folder> [--skip-validation | --rescore]
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { countLost, fingerprintOf, groupBy, listPages, mean } from '../bench/extraction/wcxb.mjs';
import { overlap, plainText } from '../test/support/judge.js';
import { learn } from './learn.mjs';
import { product } from './product.mjs';
import { foldOf, prepare, toSample } from './samples.mjs';

const FOLDS = 5;

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { 'skip-validation': { type: 'boolean' }, rescore: { type: 'boolean' } },
});
const save = (path, text) => writeFileSync(new URL(path, import.meta.url), `${text}\n`);

function evaluate(source, model) {
  const { body, baseUrl, context } = prepare(source);
  const warnings = product.extractArticle(body, context, model);
  const { markdown } = product.writeMarkdown(body, { baseUrl, links: 'inline', images: true });
  return { source, warned: warnings.length > 0, ...overlap(plainText(markdown), source.content) };
}

function crossValidate(samples) {
  return Array.from({ length: FOLDS }, (_, fold) => {
    console.error(`Validating on fold ${fold + 1} of ${FOLDS}`);
    const path = `../.cache/train/fold-${fold}.json`;
    if (!values.rescore)
      save(path, JSON.stringify(learn(samples.filter((sample) => sample.usable && foldOf(sample, FOLDS) !== fold))));
    const model = product.loadModel(JSON.parse(readFileSync(new URL(path, import.meta.url))));
    return samples.filter((sample) => foldOf(sample, FOLDS) === fold).map(({ source }) => evaluate(source, model));
  }).flat();
}

function summarise(results) {
  return {
    pages: results.length,
    f1: Number(mean(results.map(({ f1 }) => f1)).toFixed(4)),
    lost: countLost(results),
    warned: results.filter(({ warned }) => warned).length,
    lostAndWarned: countLost(results.filter(({ warned }) => warned)),
  };
}

const samples = listPages(positionals[0]).map(toSample);
if (!values.rescore)
  save('../src/html/extract/model.json', JSON.stringify(learn(samples.filter(({ usable }) => usable))));

if (!values['skip-validation']) {
  const results = crossValidate(samples);
  const groups = [...groupBy(results, ({ source }) => source.type), ['all', results]];
  console.table(Object.fromEntries(groups.map(([type, group]) => [type, summarise(group)])));
  const lines = results.map(
    ({ source, f1, recall }) => `${fingerprintOf(source)},${f1.toFixed(4)},${recall.toFixed(4)}`,
  );
  save('held-out.csv', ['page,f1,recall', ...lines.sort()].join('\n'));
}
