import type { Language } from '../document/languages.js';
import { type Question, sharesOf, textsOf, vocabularyOf } from '../document/query-words.js';
import { LANGUAGE } from '../listings/scope.js';
import type { Pacer } from '../scheduling/pacer.js';
import type { Entry } from './entry.js';
import { createHints, type Hint, raise, type Strengths } from './hints.js';
import type { Site } from './site.js';

const HISTORY_PAGE = /whatsnew|change-?log|changes|release|relnotes|history|deprecat|\/news\b|\/blog\//i;
const ASKS_FOR_HISTORY = /\b(?:new in|changed|changes|changelog|released?|version|deprecated|\d+\.\d+)\b/i;
/** Every page is scored again only when some word's share of its phrasing has moved this far. */
const MAX_DRIFT = 0.03;
/** One page in another language is more likely a quotation, or a wrong guess. */
const LANGUAGE_SHARE = 0.1;

/** What each sign adds to the logarithm of a page's odds. The large ones were fitted to the tuning questions of bench/site. */
const WEIGHTS = {
  // For the share of the phrasing in the page's best record of each kind, and in all its records together.
  title: 4,
  name: 5,
  context: 0.5,
  text: 1,
  any: 5,
  /** For the logarithm of how many different records hold some of it. */
  hints: 1,
  // These order the pages that nothing speaks for.
  parent: 0.1,
  names: 0.15,
  mentions: 0.1,
  depth: -0.1,
  history: -2,
  aside: -3,
};

export function languagesOf({ pages }: Site): Language[] {
  const all = [...pages.values()].map(({ index }) => index.language);
  const isCommon = (language: Language) =>
    all.filter((other) => other === language).length >= LANGUAGE_SHARE * all.length;
  return [...new Set(all)].filter(isCommon).sort();
}

/** For each query word, its greatest strength in any of the hints, up to 1. */
function strongest(hints: Iterable<Hint> = []): Strengths {
  const most: Strengths = new Map();
  for (const { strengths } of hints) for (const [word, strength] of strengths) raise(most, word, Math.min(strength, 1));
  return most;
}

function weighted(strengths: Strengths, shares: number[]): number {
  let sum = 0;
  for (const [{ id }, strength] of strengths) sum += strength * (shares[id] as number);
  return sum;
}

function scoreOf(hints: Set<Hint>, shares: number[]): number {
  const best = new Map<Hint['kind'], number>();
  let count = 0;
  for (const { kind, strengths } of hints) {
    const share = weighted(strengths, shares);
    best.set(kind, Math.max(best.get(kind) ?? 0, share));
    if (share) count++;
  }
  let score = WEIGHTS.any * weighted(strongest(hints), shares) + WEIGHTS.hints * Math.log1p(count);
  for (const [kind, share] of best) score += WEIGHTS[kind] * share;
  return score;
}

/** Judges how likely each known page is to answer a question, from what the site's listings say of it. */
export function createLikelihood(site: Site, question: Question, pacer: Pacer) {
  const { catalog } = site;
  const vocabulary = vocabularyOf(question, languagesOf(site));
  const { words, phrasings } = vocabulary;
  const hints = createHints(site, vocabulary, pacer);
  const asksForHistory = textsOf(question).some((text) => ASKS_FOR_HISTORY.test(text));
  /** A page's odds under each phrasing, and the part of their logarithm that is due to hints. */
  const ratings = new Map<Entry, { entry: Entry; hinted: number[]; odds: number[] }>();
  const totals = phrasings.map(() => 0);
  /** The phrasings that something in the site speaks for. */
  const spokenFor = new Set<number>();
  let shares: number[][] = [];

  const isHistory = ({ url }: Entry) => !asksForHistory && HISTORY_PAGE.test(url.slice(catalog.scope.length - 1));
  const isTranslation = ({ isEdition, marks }: Entry) =>
    isEdition && marks.some((mark) => LANGUAGE.test(mark) && !catalog.start.marks.includes(mark) && !/^en/.test(mark));
  /** Whether anything said of the page holds a word of the question. */
  const isSuggested = (entry: Entry) => hints.byEntry.has(entry);

  function rate(entry: Entry): void {
    const own = hints.byEntry.get(entry);
    const hinted = shares.map((some) => (own ? scoreOf(own, some) : 0));
    const lent = entry.place.parent && ratings.get(entry.place.parent)?.hinted;
    const earlier = ratings.get(entry)?.odds;
    const standing =
      WEIGHTS.names * Math.log1p(entry.names) +
      WEIGHTS.mentions * Math.log1p(entry.mentions) +
      WEIGHTS.depth * entry.depth +
      WEIGHTS.history * Number(isHistory(entry)) +
      WEIGHTS.aside * Number(entry.isEndless || isTranslation(entry));
    const odds = hinted.map((score, index) => {
      const value = Math.exp(score + WEIGHTS.parent * (lent?.[index] ?? 0) + standing);
      (totals[index] as number) += value - (earlier?.[index] ?? 0);
      if (score > 0) spokenFor.add(index);
      return value;
    });
    ratings.set(entry, { entry, hinted, odds });
  }

  /** Each phrasing shares out an equal chance, but one that nothing speaks for would only keep a crawl from ending. */
  function chanceOf(odds: number[] = []): number {
    let chance = 0;
    for (const index of spokenFor.size ? spokenFor : [0]) chance += (odds[index] ?? 0) / (totals[index] || 1);
    return chance / (spokenFor.size || 1);
  }

  /** The likeliest of the pages that pass a test, best first. */
  function best(count: number, passes: (entry: Entry) => boolean | undefined, among?: Entry[]): Entry[] {
    const found: { entry: Entry; chance: number }[] = [];
    for (const { entry, odds } of among?.flatMap((one) => ratings.get(one) ?? []) ?? ratings.values()) {
      const chance = chanceOf(odds);
      if (chance <= (found[count - 1]?.chance ?? -1) || !passes(entry)) continue;
      found.splice(found.findLastIndex((other) => other.chance >= chance) + 1, 0, { entry, chance });
      found.splice(count);
    }
    return found.map(({ entry }) => entry);
  }

  return {
    words,
    best,
    isSuggested,
    chanceOf: (entry: Entry) => chanceOf(ratings.get(entry)?.odds),
    /** The question's words that are said to be in a page. */
    wordsIn: (entry: Entry) => [...strongest(hints.byEntry.get(entry)).keys()],
    /** Of the links out of the scope that have some of the question's words, or lead to another part of the manual. */
    bestOutside: (count: number) =>
      best(count, (entry) => (isSuggested(entry) || entry.isHub) && catalog.mayFollow(entry), catalog.outside),
    /** As signs of how good a page's passages are. */
    standingOf: ({ entry }: { entry: Entry }, phrasing: number) => ({
      page: Math.log(ratings.get(entry)?.odds[phrasing] ?? 1),
      aside: Number(isHistory(entry) || isTranslation(entry)),
    }),

    /** Takes in what the crawl has learned, and rates the pages that it concerns. */
    async update(): Promise<void> {
      for (let changed = await hints.update(); changed.size > 0; changed = await hints.update()) {
        const latest = phrasings.map((phrasing) => sharesOf(phrasing, hints.rarities()));
        const hasDrifted = latest.some((own, index) =>
          own.some((share, id) => Math.abs(share - (shares[index]?.[id] ?? -1)) > MAX_DRIFT),
        );
        if (hasDrifted) shares = latest;
        for (const entry of hasDrifted ? catalog.entries : changed) {
          if (pacer.isDue()) await pacer.pause();
          rate(entry);
        }
      }
    },
  };
}

export type Likelihood = ReturnType<typeof createLikelihood>;
