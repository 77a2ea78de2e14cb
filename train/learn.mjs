import { execFileSync } from 'node:child_process';
import { closeSync, openSync, writeSync } from 'node:fs';
import { FOLDS } from './folds.mjs';
import { buildLexicons } from './lexicon.mjs';
import { product } from './product.mjs';

const [ROWS, FIT] = ['.cache/train/rows.f32', 'train/fit.py'];

/** Writes a row for each block that counts, and gives the names of the features. */
function writeRows(samples, lexicons) {
  const names = [];
  const file = openSync(ROWS, 'w');
  for (const { page, fold, labels, weights } of samples) {
    const estimate = product.estimate(page, lexicons[fold]);
    const rows = [];
    const addRow = (row, i) =>
      weights[i] > 0 && rows.push(labels[i], weights[i], fold, ...row.subarray(0, names.length));
    product.describeBlocks(page, estimate, addRow, names.length === 0 ? names : undefined);
    writeSync(file, Float32Array.from(rows));
  }
  closeSync(file);
  return names;
}

/**
 * For each of some folds, learns a model from the samples outside it. The network learns from what the lexicon says of
 * sites that it has not seen, because that is all it will get in use.
 */
export function learn(samples, leftOut) {
  const lexicons = buildLexicons(samples, [...Array(FOLDS + 1).keys()]);
  const features = writeRows(samples, lexicons.map(product.loadLexicon));
  const printed = execFileSync('python3', [FIT, ROWS, 3 + features.length, JSON.stringify(leftOut)], {
    maxBuffer: 1 << 26,
    stdio: ['ignore', 'pipe', 'inherit'],
    env: { ...process.env, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' },
  });
  return JSON.parse(printed).map((network, n) => ({ features, lexicon: lexicons[leftOut[n]], network }));
}
