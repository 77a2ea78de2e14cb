import { setImmediate } from 'node:timers/promises';
import { abortError } from '../errors.js';
import type { Passage } from './passages.js';
import { QUESTION_TERMS, searchableText, synonymsOf, termsOf, tokensOf } from './terms.js';

// BM25's constants. These and the weights below were chosen on the tuning questions of bench/query.
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.6;
/** What a match adds, as a share of the word's weight, in an entry's term, the heading, or the first sentences. */
const BONUS = { term: 0.6, heading: 0.3, opening: 0.3 };
const OPENING_CHARS = 250;
const SYNONYM_WEIGHT = 0.4;
const QUESTION_TERM_WEIGHT = 0.15;
const MS_BETWEEN_PAUSES = 10;
/** `--cleanup` as typed says more than the word "cleanup" within it. */
const IDENTIFIER_WEIGHT = 3;
const MAX_REMEMBERED_TOKENS = 100_000;

interface QueryWord {
  weight: number;
  /** How many passages hold it. */
  holders: number;
}

/** For each term, the query word that it stands for, and how fully. */
type Vocabulary = Map<string, { word: QueryWord; share: number }>;

interface Match {
  passage: Passage;
  length: number;
  hits: { word: QueryWord; frequency: number; bonus: number }[];
}

export interface Ranked {
  passage: Passage;
  score: number;
}

function vocabularyOf(query: string): Vocabulary {
  const terms = tokensOf(query).flatMap((token) => {
    const all = termsOf(token);
    // In scripts without spaces, single characters match too much.
    const pairs = all.filter((term) => /^\P{ASCII}{2}$/u.test(term));
    return pairs.length ? pairs : all;
  });
  const hasSubject = terms.some((term) => !QUESTION_TERMS.has(term));
  const vocabulary: Vocabulary = new Map();
  for (const term of new Set(terms)) {
    const fullWeight = /^-|[_.]/.test(term) ? IDENTIFIER_WEIGHT : 1;
    const word = { weight: hasSubject && QUESTION_TERMS.has(term) ? QUESTION_TERM_WEIGHT : fullWeight, holders: 0 };
    for (const synonym of synonymsOf(term)) {
      if (!vocabulary.has(synonym)) vocabulary.set(synonym, { word, share: SYNONYM_WEIGHT });
    }
    vocabulary.set(term, { word, share: 1 });
  }
  return vocabulary;
}

/** Counts the query's words in texts. One query needs no index, so time and memory are linear in the body. */
function createCounter(vocabulary: Vocabulary) {
  const meaningsByToken = new Map<string, { word: QueryWord; share: number }[]>();
  return (text: string) => {
    const counts = new Map<QueryWord, number>();
    for (const token of tokensOf(text)) {
      const meanings = meaningsByToken.get(token) ?? termsOf(token).flatMap((term) => vocabulary.get(term) ?? []);
      if (meaningsByToken.size < MAX_REMEMBERED_TOKENS) meaningsByToken.set(token, meanings);
      for (const { word, share } of meanings) counts.set(word, (counts.get(word) ?? 0) + share);
    }
    return counts;
  };
}

function matchOf(passage: Passage, body: string, count: ReturnType<typeof createCounter>): Match {
  const text = searchableText(body.slice(passage.start, passage.end));
  const inText = count(text);
  const inTerm = count(passage.term ? searchableText(body.slice(passage.term.start, passage.term.end)) : '');
  const inHeading = count(passage.section?.heading ?? '');
  const inOpening = count(inText.size ? text.slice(0, OPENING_CHARS) : '');
  const hits = [...new Set([...inText.keys(), ...inTerm.keys(), ...inHeading.keys()])].map((word) => {
    const presence = (counts: Map<QueryWord, number>) => Math.min(counts.get(word) ?? 0, 1);
    word.holders += presence(inText);
    const bonus =
      BONUS.term * presence(inTerm) + BONUS.heading * presence(inHeading) + BONUS.opening * presence(inOpening);
    return { word, frequency: inText.get(word) ?? 0, bonus };
  });
  return { passage, length: text.length, hits };
}

/** The passages that share a real word with the query, best first, by BM25 with bonuses for where a word stands. */
export async function rank(
  query: string,
  body: string,
  passages: Iterable<Passage>,
  signal?: AbortSignal,
): Promise<Ranked[]> {
  const count = createCounter(vocabularyOf(query));
  const matches: Match[] = [];
  let total = 0;
  let totalLength = 0;
  let pausedAt = performance.now();
  for (const passage of passages) {
    // This runs in the server's own thread, which must go on answering during a long document.
    if (performance.now() - pausedAt > MS_BETWEEN_PAUSES) {
      await setImmediate();
      pausedAt = performance.now();
    }
    if (signal?.aborted) throw abortError(signal);
    const match = matchOf(passage, body, count);
    total++;
    totalLength += match.length;
    if (match.hits.some(({ word }) => word.weight >= 1)) matches.push(match);
  }

  const ranked = matches.map(({ passage, length, hits }) => {
    const damping = SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * length * total) / totalLength);
    let score = 0;
    for (const { word, frequency, bonus } of hits) {
      const rarity = Math.log(1 + (total - word.holders + 0.5) / (word.holders + 0.5));
      score += word.weight * rarity * ((frequency * (SATURATION + 1)) / (frequency + damping) + bonus);
    }
    return { passage, score };
  });
  return ranked.sort((a, b) => b.score - a.score);
}
