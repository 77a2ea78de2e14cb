// What a close reading of a passage shows, beyond the counts of its words.
import { memoized } from '../text/memoized.js';
import { type Language, stemmerOf } from './languages.js';
import { bareName, memberOf, namesIn } from './names.js';
import { headingPathOf } from './passages.js';
import { type Phrasing, type QueryWord, SHARE, subjectsOf } from './query-words.js';
import type { Match } from './rank.js';
import type { Searched } from './search.js';
import { partsOf, plainLine, searchableText, spelledTermsOf, spellingOf, stemOf, tokensOf } from './terms.js';

/** Two words of the query stand together when they are within this many words. */
const PAIR_SPAN = 4;
const FENCED_CODE = /```.*?```/gs;

const lineOf = (words: string[]) => ` ${words.join(' ')} `;

/** Reads passages of one language. The function that it gives for each tells how well that fits a phrasing. */
export function createPassageReader(language: Language) {
  const stem = stemmerOf(language);
  const formsOf = memoized((token) => ({
    terms: spelledTermsOf(token, stem),
    stems: partsOf(token).map((part) => stemOf(part, stem)),
    spelling: spellingOf(token),
  }));

  function wordingOf(text: string) {
    const tokens = tokensOf(searchableText(text)).map(formsOf);
    const stems = tokens.flatMap((token) => token.stems);
    return {
      terms: new Set(tokens.flatMap((token) => token.terms)),
      /** The stem of each word in order, identifiers taken apart. */
      stems,
      stemLine: lineOf(stems),
      spelledLine: lineOf(tokens.map(({ spelling }) => spelling)),
      tokenCount: tokens.length,
    };
  }
  const asked = memoized(wordingOf);

  function strengthIn({ terms, stemLine }: ReturnType<typeof asked>, { forms, isWhole, token }: QueryWord): number {
    // `rate_delay` is nearly there in `default_rate_delay`, and in "rate delay".
    let strength = isWhole && stemLine.includes(asked(token).stemLine) ? SHARE.shorterName : 0;
    for (const [term, share] of forms) if (share > strength && terms.has(term)) strength = share;
    return strength;
  }

  /** `text` is the passage as a reply would show it, and `title` its page's. */
  return ({ source, passage, hits }: Match<Searched>, text: string, title = '') => {
    const { place, label, pointer } = passage;
    const heading = label ? plainLine(source.document.markdown.slice(label.start, label.end)) : place?.heading;
    // A value of structured text is all in a fence.
    const prose = pointer === undefined && !passage.after ? text.replace(FENCED_CODE, '') : text;
    const inProse = wordingOf(prose);
    const inText = prose === text ? inProse : wordingOf(text);
    const inTitles = wordingOf([title, ...headingPathOf(passage), place?.heading].join(' '));
    const declared = namesIn(heading ?? '').flatMap((name) => [name, memberOf(name)].map(spellingOf));
    // Structured text is found by more words than it shows.
    const indexed = new Map(pointer === undefined ? [] : hits.map(({ word, text }) => [word, Math.min(text, 1)]));

    return (phrasing: Phrasing, shares: number[]) => {
      const { text: asTyped, words } = phrasing;
      const shareOf = (strengthOf: (word: QueryWord) => number) =>
        words.reduce((sum, word) => sum + strengthOf(word) * (shares[word.id] as number), 0);
      const strengthOf = (word: QueryWord) =>
        Math.max(strengthIn(inText, word), strengthIn(inTitles, word), indexed.get(word) ?? 0);
      const subjects = subjectsOf(phrasing);
      const plain = subjects.filter(({ isWhole }) => !isWhole);
      const pairs = plain
        .slice(1)
        .filter((second, index) =>
          inProse.stems.some(
            (at, start, stems) =>
              plain[index]?.forms.has(at) &&
              stems.slice(start, start + PAIR_SPAN).some((near) => second.forms.has(near)),
          ),
        );
      const whole = asked(asTyped);
      const holds = (line: 'stemLine' | 'spelledLine') =>
        [inText, inTitles].some((own) => own[line].includes(whole[line]));
      const isDeclared = ({ token }: QueryWord) => declared.includes(spellingOf(memberOf(bareName(token))));
      return {
        // It may have matched only in text that every page repeats.
        coverage: subjects.some(strengthOf) ? shareOf(strengthOf) : 0,
        titles: shareOf((word) => strengthIn(inTitles, word)),
        pairs: pairs.length / Math.max(plain.length - 1, 1),
        phrase: Number(holds('stemLine')),
        // The more words, the less their endings matter.
        spelling: Number(holds('spelledLine')) / whole.tokenCount ** 2,
        declares: shareOf((word) => Number(isDeclared(word))),
        opens: Number(passage.start === place?.start || label !== undefined),
      };
    };
  };
}
