import { execFileSync } from 'node:child_process';
import { closeSync, openSync, writeSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildLexicon } from './lexicon.mjs';
import { product } from './product.mjs';
import { foldOf } from './samples.mjs';

const { describeBlocks, describeConsensus, loadForest, loadLexicon, predict, Row } = product;

const INNER_FOLDS = 4;
const SHARED = { num_threads: 2, max_bin: 63, feature_fraction: 0.3, min_data_in_leaf: 100, lambda_l2: 20 };
const FIRST = { ...SHARED, num_iterations: 120, num_leaves: 40, learning_rate: 0.1 };
const SECOND = { ...SHARED, num_iterations: 100, num_leaves: 24, learning_rate: 0.06 };
/** Lighter blocks, mostly menu items, are thinned out and the rest of them given this weight. */
const LIGHTEST = 0.012;

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

function fitForest(examples, options) {
  const path = pathOf('../.cache/train/rows.f32');
  const file = openSync(path, 'w');
  const row = new Row();
  for (const { sample, describers } of examples) {
    let carried = LIGHTEST / 2;
    sample.weights.forEach((weight, i) => {
      carried += Math.min(weight, LIGHTEST);
      if (carried < LIGHTEST) return;
      carried -= LIGHTEST;
      row.length = 0;
      row.add(sample.labels[i]).add(Math.max(weight, LIGHTEST));
      for (const describe of describers) describe(i, row);
      writeSync(file, row.values, 0, row.length * 4);
    });
  }
  closeSync(file);
  const args = [pathOf('fit.py'), path, row.length, JSON.stringify(options)];
  return JSON.parse(execFileSync('python3', args, { maxBuffer: 1 << 26, stdio: ['ignore', 'pipe', 'inherit'] }));
}

/**
 * Learns a model in its stored form. Each stage learns from what the stage before says of sites that it has not
 * seen, because that is all it will get in use.
 */
export function learn(samples) {
  const folds = Array.from({ length: INNER_FOLDS }, (_, fold) => {
    const lexicon = loadLexicon(buildLexicon(samples.filter((sample) => foldOf(sample, INNER_FOLDS) !== fold)));
    return samples
      .filter((sample) => foldOf(sample, INNER_FOLDS) === fold)
      .map((sample) => ({ sample, describers: [describeBlocks(sample.page, lexicon)] }));
  });
  const scored = folds.flatMap((fold) => {
    const forest = loadForest(fitForest(folds.filter((other) => other !== fold).flat(), FIRST));
    return fold.map(({ sample, describers }) => ({
      sample,
      describers: [...describers, describeConsensus(sample.page, predict(sample.page, forest, describers))],
    }));
  });
  return { lexicon: buildLexicon(samples), first: fitForest(folds.flat(), FIRST), second: fitForest(scored, SECOND) };
}
