// What a block says and how it is written.
import type { Block } from '../layout.js';
import { type Lexicon, textKey, wordKey } from '../lexicon.js';
import { tally } from '../measures.js';
import { countIn, type Survey } from '../survey.js';
import { endsSentence, wordsOf } from '../words.js';
import type { Describer } from './row.js';

const TAGS = ['p', 'li', 'div', 'dt', 'dd', 'pre', 'table', 'figcaption', 'summary'];
const [COLON, QUESTION_MARK, ELLIPSIS] = [0x3a, 0x3f, 0x2026];

export function describeText(page: Survey, leaning: Float32Array, lexicon: Lexicon): Describer {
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
      .add(counts.last === COLON)
      .add(counts.last === QUESTION_MARK)
      .add(counts.last === ELLIPSIS);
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
export function weighWords({ blocks, words }: Survey, lexicon: Lexicon): Float32Array {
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
