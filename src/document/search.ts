// From a question to the passages that may answer it, each with its chance.
import type { Pacer } from '../scheduling/pacer.js';
import { memoized } from '../text/memoized.js';
import type { Language } from './languages.js';
import { isCodeName } from './names.js';
import type { PassageIndex } from './passage-index.js';
import type { Passage } from './passages.js';
import { type Phrasing, type Question, sharesOf, subjectsOf, vocabularyOf } from './query-words.js';
import { createRanker } from './rank.js';
import { createPassageReader } from './signs.js';
import type { Document } from './types.js';

/** How many of BM25's best are read closely, in all and at least for each phrasing. */
const CANDIDATES = { total: 200, least: 50 };

/** What each sign adds to the logarithm of a passage's odds under one phrasing, as fitted to the tuning questions. */
const RANKING = {
  /** BM25 as a share of the best: of the passage, and of the best in its section or entry. */
  own: 3.1,
  section: 2.4,
  /** The share of the phrasing in the passage and its titles, and in its titles alone. */
  coverage: 4.2,
  titles: 1.1,
  /** The share of the phrasing's neighbouring words that stand together. */
  pairs: 2.3,
  /** It has all the words in a row, and has them as typed. These two are set so as to outrank stems and scattered words. */
  phrase: 0.5,
  spelling: 4.5,
  /** The share of the phrasing that is the name which its heading or term declares. */
  declares: 0.9,
  opens: 1.1,
  /** The mean coverage of the other phrasings. */
  others: 5.2,
  /** What the site says of its page. */
  page: 0.35,
  aside: -2.3,
};
/** A phrasing's say among the others grows with how much of it the passages that it favours hold. */
const TRUST_IN_COVERAGE = 2.5;
/**
 * Unless some passage has this fitness, nothing matches well. That is its coverage, with a bonus for words that stand
 * together, halfway between the phrasing that it fits best and the mean of all. In one page, words meet by chance less often.
 */
const GOOD = { fitness: 0.52, fitnessInOnePage: 0.35, pairsBonus: 0.15 };
/** A question is about a name if its best passage holds this much of it, and declares the name or it is spelled like one. */
const NAMED = { coverage: 0.65, declares: 0.3 };

type Signs = typeof RANKING;

export interface Searched {
  document: Document;
  index: PassageIndex;
}

export interface Found<Source> {
  source: Source;
  passage: Passage;
  /** That it is the best answer. The chances add up to 1. */
  chance: number;
  /** The greatest share of any phrasing that the passage and its titles hold. */
  coverage: number;
}

export interface Findings<Source> {
  /** Best first, each text once. */
  found: Found<Source>[];
  matched: boolean;
  /** The question, with no other phrasing, is about a name that the best passage has. */
  isAboutName: boolean;
  /** The caller's words that no passage holds. */
  unheld: string[];
}

/** What is known of the sources beyond their text. */
interface Surroundings<Source> {
  /** A passage as a reply would show it. */
  textOf(source: Source, passage: Passage): string;
  titleOf?(source: Source): string | undefined;
  standingOf?(source: Source, phrasing: number): Pick<Signs, 'page' | 'aside'>;
}

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

const isSpelledAsName = (token: string) => isCodeName(token) || /\d|.\p{Lu}/u.test(token);

function chancesOf(logOdds: number[]): number[] {
  const most = Math.max(...logOdds);
  const odds = logOdds.map((value) => Math.exp(value - most) || 0);
  const total = sum(odds) || 1;
  return odds.map((value) => value / total);
}

/** Each phrasing ranks by itself and shares out its own say, so a wrong guess cannot drown a right one. */
function fused(signs: (Signs | undefined)[][]): number[] {
  const opinions = signs.map((own) => {
    const logOddsOf = (one: Signs) =>
      sum(Object.entries(one).map(([name, value]) => RANKING[name as keyof Signs] * value));
    const chances = chancesOf(own.map((one) => (one ? logOddsOf(one) : Number.NEGATIVE_INFINITY)));
    return { chances, trust: TRUST_IN_COVERAGE * sum(chances.map((chance, at) => chance * (own[at]?.coverage ?? 0))) };
  });
  const says = chancesOf(opinions.map(({ trust }) => trust));
  return (signs[0] ?? []).map((_, at) =>
    sum(opinions.map(({ chances }, own) => (says[own] ?? 0) * (chances[at] ?? 0))),
  );
}

/** Searches sources in the given languages. It counts the words of each only once, however often it is asked. */
export function createSearch<Source extends Searched>(question: Question, languages: Language[], pacer: Pacer) {
  const vocabulary = vocabularyOf(question, languages);
  const { words, phrasings } = vocabulary;
  const ranker = createRanker<Source>(vocabulary);
  const added = new Set<Source>();
  const readerOf = memoized((language) => createPassageReader(language as Language));

  /** A phrasing's best passages, and BM25 as a share of the best: of each passage, and of the best in each place. */
  function shortlistOf(phrasing: Phrasing, count: number) {
    const ranked = ranker.rank(phrasing).slice(0, 10 * count);
    const bests = new Map<object | undefined, number>();
    for (const { match, score } of ranked.toReversed()) {
      for (const holder of [match.passage, match.passage.place]) bests.set(holder, score / (ranked[0]?.score || 1));
    }
    return { matches: ranked.slice(0, count).map(({ match }) => match), bests };
  }

  const usualCount = Math.max(CANDIDATES.total / phrasings.length, CANDIDATES.least);
  return async (sources: Source[], around: Surroundings<Source>, count = usualCount): Promise<Findings<Source>> => {
    for (const source of sources) {
      if (pacer.isDue()) await pacer.pause();
      if (!added.has(source) && added.add(source)) ranker.add(source);
    }
    const lists: ReturnType<typeof shortlistOf>[] = [];
    for (const phrasing of phrasings) {
      if (pacer.isDue()) await pacer.pause();
      lists.push(shortlistOf(phrasing, count));
    }
    // A word that every passage holds tells none apart, but is still part of what was asked.
    const rarities = ranker
      .rarities()
      .map((rarity, id) => (words[id]?.isOptional && !ranker.isHeld(id) ? 0 : rarity + 1));
    const shares = phrasings.map((phrasing) => sharesOf(phrasing, rarities));
    const candidates: (Omit<Found<Source>, 'chance'> & { text: string; fitness: number; declares: number })[] = [];
    const signs = phrasings.map((): (Signs | undefined)[] => []);
    for (const match of new Set(lists.flatMap(({ matches }) => matches))) {
      if (pacer.isDue()) await pacer.pause();
      const { source, passage } = match;
      const text = around.textOf(source, passage);
      if (!text) continue;
      const fitTo = readerOf(source.index.language)(match, text, around.titleOf?.(source));
      const fits = phrasings.map((phrasing, index) => fitTo(phrasing, shares[index] as number[]));
      const coverages = fits.map(({ coverage }) => coverage);
      const strengths = fits.map(({ coverage, pairs }) => coverage + GOOD.pairsBonus * pairs);
      const fitness = (Math.max(...strengths) + sum(strengths) / strengths.length) / 2;
      candidates.push({
        source,
        passage,
        coverage: Math.max(...coverages),
        declares: fits[0]?.declares ?? 0,
        text,
        fitness,
      });
      for (const [index, fit] of fits.entries()) {
        const bestIn = (holder: object) => lists[index]?.bests.get(holder) ?? 0;
        const all = {
          ...fit,
          own: bestIn(passage),
          section: bestIn(passage.place ?? passage),
          others: (sum(coverages) - fit.coverage) / Math.max(phrasings.length - 1, 1),
          ...(around.standingOf?.(source, index) ?? { page: 0, aside: 0 }),
        };
        signs[index]?.push(fit.coverage ? all : undefined);
      }
    }

    const chances = fused(signs);
    const texts = new Set<string>();
    const found = candidates
      .map((candidate, at) => ({ ...candidate, chance: chances[at] as number }))
      .sort((a, b) => b.chance - a.chance)
      // Equal values are different answers, under different keys.
      .filter(({ chance, text, passage }) => chance > 0 && (passage.pointer || (!texts.has(text) && texts.add(text))));
    const subjects = phrasings.flatMap(subjectsOf);
    const { coverage = 0, declares = 0 } = found[0] ?? {};
    const hasName = declares >= NAMED.declares || subjects.some(({ token }) => isSpelledAsName(token));
    return {
      found,
      isAboutName: phrasings.length === 1 && hasName && coverage >= NAMED.coverage,
      matched: found.some(({ fitness }) => fitness >= (added.size > 1 ? GOOD.fitness : GOOD.fitnessInOnePage)),
      unheld: subjects.filter(({ id, isOptional }) => !ranker.isHeld(id) && !isOptional).map(({ token }) => token),
    };
  };
}
