import { describeConsensus } from './consensus.js';
import { describeBlocks } from './features.js';
import type { Lexicon } from './lexicon.js';
import { type Describer, Row } from './row.js';
import type { Survey } from './survey.js';

/** Gradient-boosted trees as stored: little-endian arrays in base64, which load far faster than JSON numbers. */
interface StoredForest {
  /** Int32: the first node of each tree. */
  roots: string;
  /** Int16, by node: the feature it tests, or -1 in a leaf. */
  features: string;
  /** Float32, by node: its threshold, or a leaf's value. */
  values: string;
  /** Uint16, by node: how far on its right child is. Its left child comes next. */
  skips: string;
}

export interface StoredModel {
  /** Int32 keys, and Int8 values in hundredths. */
  lexicon: { keys: string; values: string };
  first: StoredForest;
  second: StoredForest;
}

/** Gives the probability that a row describes content. */
type Forest = (row: Float32Array) => number;

export interface Model {
  lexicon: Lexicon;
  first: Forest;
  second: Forest;
}

const decode = (base64: string) => new Uint8Array(Buffer.from(base64, 'base64')).buffer;

export function loadForest(stored: StoredForest): Forest {
  const roots = new Int32Array(decode(stored.roots));
  const features = new Int16Array(decode(stored.features));
  const values = new Float32Array(decode(stored.values));
  const skips = new Uint16Array(decode(stored.skips));
  return (row) => {
    let sum = 0;
    for (let tree = 0; tree < roots.length; tree++) {
      let node = roots[tree] as number;
      for (let feature = features[node] as number; feature >= 0; feature = features[node] as number) {
        node += (row[feature] as number) <= (values[node] as number) ? 1 : (skips[node] as number);
      }
      sum += values[node] as number;
    }
    return 1 / (1 + Math.exp(-sum));
  };
}

export function loadLexicon(stored: StoredModel['lexicon']): Lexicon {
  const keys = new Int32Array(decode(stored.keys));
  const values = new Int8Array(decode(stored.values));
  const lexicon = new Map<number, number>();
  for (let i = 0; i < keys.length; i++) lexicon.set(keys[i] as number, values[i] as number);
  return lexicon;
}

export function loadModel({ lexicon, first, second }: StoredModel): Model {
  return { lexicon: loadLexicon(lexicon), first: loadForest(first), second: loadForest(second) };
}

export function predict(page: Survey, forest: Forest, describers: readonly Describer[]): Float32Array {
  const scores = new Float32Array(page.blocks.length);
  const row = new Row();
  for (let i = 0; i < scores.length; i++) {
    row.length = 0;
    for (const describe of describers) describe(i, row);
    scores[i] = forest(row.values);
  }
  return scores;
}

/** For each block, the probability that it is main content. */
export function scoreBlocks(page: Survey, model: Model): Float32Array {
  const blocks = describeBlocks(page, model.lexicon);
  const first = predict(page, model.first, [blocks]);
  return predict(page, model.second, [blocks, describeConsensus(page, first)]);
}
