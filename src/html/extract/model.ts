import { describeBlocks } from './features.js';
import { estimate, Lexicon } from './lexicon.js';
import shipped from './model.json' with { type: 'json' };
import { type Network, Scorer } from './network.js';
import type { PageFacts } from './page-facts.js';

/** Little-endian arrays in base64, which load far faster than JSON numbers. */
interface StoredModel {
  /** The names of the features that it was trained on. */
  features: string[];
  /** Int32 keys and Int16 values. */
  lexicon: { keys: string; values: string };
  network: Record<keyof Network, string>;
}

export interface Model {
  lexicon: Lexicon;
  network: Network;
}

const decode = (base64: string): ArrayBuffer => new Uint8Array(Buffer.from(base64, 'base64')).buffer;
const floatsOf = (base64: string) => new Float32Array(decode(base64));

export const loadLexicon = ({ keys, values }: StoredModel['lexicon']): Lexicon =>
  new Lexicon(new Int32Array(decode(keys)), new Int16Array(decode(values)));

export function loadModel({ lexicon, network: { scales, weights, biases, outputs } }: StoredModel): Model {
  return {
    lexicon: loadLexicon(lexicon),
    network: {
      scales: floatsOf(scales),
      weights: floatsOf(weights),
      biases: floatsOf(biases),
      outputs: floatsOf(outputs),
    },
  };
}

export const MODEL = loadModel(shipped);

/** For each block, the probability that it is main content. */
export function scoreBlocks(page: PageFacts, { lexicon, network }: Model): Float32Array {
  const scorer = new Scorer(network);
  const scores = new Float32Array(page.blocks.length);
  describeBlocks(page, estimate(page, lexicon), (row, i) => {
    scores[i] = scorer.score(row);
  });
  return scores;
}
