import { groupBy } from '../text/group-by.js';
import { countIn, FIELD_NAMES, type Field, fingerprintIn, type PassageIndex } from './passage-index.js';
import type { Passage } from './passages.js';
import type { Phrasing, QueryWord, Vocabulary } from './query-words.js';
import { fingerprintOf } from './terms.js';

// BM25's constants. These and the weights below were chosen on the tuning questions of bench/query.
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.6;
/** What a match adds, as a share of the word's weight, in an entry's term, the heading, or the first sentences. */
const BONUS = { term: 0.6, heading: 0.3, opening: 0.3 };
/** An API's schemas and examples repeat the words of its operations many times over. */
const OPERATION_WEIGHT = 1.5;
/** Most terms are none of the question's, which their low bits tell faster than a Map can. */
const FILTER_MASK = 0xffff;

/** How often each field of a passage holds a query word. */
type Hit = Record<Field, number> & { word: QueryWord };

export interface Match<Source> {
  source: Source;
  passage: Passage;
  length: number;
  hits: Hit[];
}

const presence = (count: number) => Math.min(count, 1);

/** BM25's worth of a word that a text holds so often. `length` is the text's, as a share of the mean. */
export const saturated = (count: number, length: number, lengthWeight: number): number =>
  (count * (SATURATION + 1)) / (count + SATURATION * (1 - lengthWeight + lengthWeight * length));

/** Scores passages by BM25, with bonuses for where a word stands. The sources that it is given form one collection. */
export function createRanker<Source extends { index: PassageIndex }>({ words }: Vocabulary) {
  const forms = words.flatMap((word) => [...word.forms].map(([term, share]) => ({ word, term, share })));
  const meanings = groupBy(forms, ({ term }) => fingerprintOf(term));
  const filter = new Uint8Array(FILTER_MASK + 1);
  for (const fingerprint of meanings.keys()) filter[fingerprint & FILTER_MASK] = 1;
  const matches: Match<Source>[] = [];
  /** How many passages hold each word. */
  const holders = words.map(() => 0);
  const total = { passages: 0, length: 0 };

  function hitsIn(tallies: number[]): Hit[] {
    const hits: Hit[] = [];
    for (const tally of tallies) {
      const fingerprint = fingerprintIn(tally);
      if (!filter[fingerprint & FILTER_MASK]) continue;
      for (const { word, share } of meanings.get(fingerprint) ?? []) {
        let hit = hits.find((other) => other.word === word);
        if (!hit) {
          hit = { word, text: 0, term: 0, heading: 0, opening: 0 };
          hits.push(hit);
        }
        // One occurrence is counted under both its spelling and its stem.
        for (const field of FIELD_NAMES) hit[field] = Math.max(hit[field], share * countIn(tally, field));
      }
    }
    // The opening may end within a word, which makes another word.
    return hits.filter(({ text, term, heading }) => text + term + heading > 0);
  }

  const rarities = () => holders.map((count) => Math.log(1 + (total.passages - count + 0.5) / (count + 0.5)));

  return {
    rarities,
    isHeld: (id: number) => holders[id] !== 0,

    add(source: Source): void {
      for (const { passage, length, tallies } of source.index.passages) {
        const hits = hitsIn(tallies);
        for (const { word, text } of hits) (holders[word.id] as number) += presence(text);
        total.passages++;
        total.length += length;
        if (hits.length > 0) matches.push({ source, passage, length, hits });
      }
    },

    /** The passages that share a real word with a phrasing, best first. */
    rank({ words: own, weights }: Phrasing): { match: Match<Source>; score: number }[] {
      const rarity = rarities();
      const isSubject = ({ id }: QueryWord) => (weights[id] as number) >= 1;
      const countTokens = (some: QueryWord[]) => new Set(some.filter(isSubject).map(({ token }) => token)).size;
      const ranked = [];
      for (const match of matches) {
        const { passage, length, hits } = match;
        if (!hits.some(({ word }) => isSubject(word))) continue;
        let score = 0;
        for (const { word, text, term, heading, opening } of hits) {
          const bonus =
            BONUS.term * presence(term) + BONUS.heading * presence(heading) + BONUS.opening * presence(opening);
          const strength = saturated(text, (length * total.passages) / total.length, LENGTH_WEIGHT) + bonus;
          score += (weights[word.id] as number) * (rarity[word.id] as number) * strength;
        }
        // Neighbouring values share the words of their path, so what counts is how much of the query one has.
        if (passage.pointer !== undefined) score *= (countTokens(hits.map(({ word }) => word)) / countTokens(own)) ** 2;
        ranked.push({ match, score: passage.isOperation ? score * OPERATION_WEIGHT : score });
      }
      return ranked.sort((a, b) => b.score - a.score);
    },
  };
}
