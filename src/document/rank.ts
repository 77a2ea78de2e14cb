import { setImmediate } from 'node:timers/promises';
import { abortError } from '../errors.js';
import type { Passage } from './passages.js';
import { QUESTION_TERMS, searchableText, termsOf, tokensOf } from './terms.js';

// BM25's usual constants. Length counts for a little less than usual, as passages are of similar size already.
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.6;
/** What a match in the entry's term or in its heading adds, as a share of the word's weight. */
const TERM_BONUS = 0.8;
const HEADING_BONUS = 0.3;
const QUESTION_TERM_WEIGHT = 0.15;
const PASSAGES_BETWEEN_PAUSES = 200;

interface Tally {
  counts: Map<string, number>;
  length: number;
}

export interface Ranked {
  passage: Passage;
  score: number;
}

/** Counts the wanted terms in texts. One query needs no index, so time and memory are linear in the body. */
function createCounter(wanted: ReadonlySet<string>) {
  const wantedByToken = new Map<string, string[]>();
  return (markdown: string): Tally => {
    const counts = new Map<string, number>();
    const tokens = tokensOf(searchableText(markdown));
    let length = 0;
    for (const token of tokens) {
      let terms = wantedByToken.get(token);
      if (!terms) {
        terms = termsOf(token).filter((term) => wanted.has(term));
        if (wantedByToken.size < 100_000) wantedByToken.set(token, terms);
      }
      for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
      length += token.length;
    }
    return { counts, length };
  };
}

function weightsOf(query: string): Map<string, number> {
  const terms = tokensOf(query).flatMap((token) => {
    const all = termsOf(token);
    const pairs = all.filter((term) => [...term].length === 2 && /\P{ASCII}{2}/u.test(term));
    return pairs.length ? pairs : all;
  });
  const hasSubject = terms.some((term) => !QUESTION_TERMS.has(term));
  return new Map(terms.map((term) => [term, hasSubject && QUESTION_TERMS.has(term) ? QUESTION_TERM_WEIGHT : 1]));
}

/** The passages that share a real word with the query, best first, by BM25 over text, term and heading. */
export async function rank(
  query: string,
  body: string,
  passages: Iterable<Passage>,
  signal?: AbortSignal,
): Promise<Ranked[]> {
  const weights = weightsOf(query);
  const count = createCounter(new Set(weights.keys()));
  const matches: { passage: Passage; text: Tally; term: Tally; heading: Tally }[] = [];
  const passagesWith = new Map<string, number>();
  let total = 0;
  let totalLength = 0;

  for (const passage of passages) {
    // This runs in the server's own thread, which must go on answering during a long document.
    if (++total % PASSAGES_BETWEEN_PAUSES === 0) await setImmediate();
    if (signal?.aborted) throw abortError(signal);
    const text = count(body.slice(passage.start, passage.end));
    const term = count(passage.term ? body.slice(passage.term.start, passage.term.end) : '');
    const heading = count(passage.section?.heading ?? '');
    totalLength += text.length;
    for (const found of text.counts.keys()) passagesWith.set(found, (passagesWith.get(found) ?? 0) + 1);
    const found = [text, term, heading].flatMap(({ counts }) => [...counts.keys()]);
    if (found.some((word) => weights.get(word) === 1)) matches.push({ passage, text, term, heading });
  }

  const ranked = matches.map(({ passage, text, term, heading }) => {
    const damping = SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * text.length * total) / (totalLength || 1));
    let score = 0;
    for (const [word, weight] of weights) {
      const frequency = text.counts.get(word) ?? 0;
      const holders = passagesWith.get(word) ?? 1;
      const rarity = Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
      const bonus = (term.counts.has(word) ? TERM_BONUS : 0) + (heading.counts.has(word) ? HEADING_BONUS : 0);
      score += weight * rarity * ((frequency * (SATURATION + 1)) / (frequency + damping) + bonus);
    }
    return { passage, score };
  });
  return ranked.sort((a, b) => b.score - a.score);
}
