import { count, pairsOf } from './lists.js';
import type { Line } from './types.js';

/** Words that take a hyphen far more often than they are the first syllables of another word. */
const PREFIXES = /^(?:self|well|non|cross|high|low|half|open|real|long|short|third|two|three)$/;
const SUFFIXES = /^(?:based|specific|like|level|oriented|driven|defined|known|aware|related|dependent|only|free)$/;
const ENDINGS = /^(?:ings?|e[dnr]s?|en(?:ed|ing)|est|ly|ness|i[sz][aeimt]\w*|it(?:y|ies)|lights?|lighted|ish)$/;
const CONJUNCTIONS = /^(?:and|or|und|oder)$/;

/** What to write in place of the hyphen that ends `before`, when `after` starts the next line. */
export type Hyphens = (before: string, after: string) => '' | '-' | '- ';

/** Decides, from how the rest of a document spells its words, which hyphens at the ends of lines are real. */
export function learnHyphens(passages: Line[][]): Hyphens {
  const known = new Set<string>();
  const breaks: string[][] = [];
  for (const lines of passages) {
    let head: string | undefined;
    for (const { text } of lines) {
      const words = text.toLowerCase().match(/\p{L}+(?:-\p{L}+)*/gu) ?? [];
      const tail = head && words.shift();
      if (head && tail) breaks.push([head, tail]);
      head = text.endsWith('-') ? words.pop() : undefined;
      for (const word of words.filter((each) => !known.has(each))) {
        const parts = word.split('-');
        for (const part of [...parts, ...pairsOf(parts).map((pair) => pair.join('-'))]) known.add(part);
      }
    }
  }
  const spelledWith = (joint: string) => count(breaks, (parts) => known.has(parts.join(joint)));
  // Word processors and browsers mostly break no words at all.
  const breaksWords = spelledWith('-') < Math.max(3, spelledWith('') * 4);

  return (before, after) => {
    const [, hyphenated, start] = /(-?)(\p{L}+)-$/u.exec(before.slice(-60)) ?? [];
    const [, end, more] = /^(\p{L}+)(-?)/u.exec(after) ?? [];
    if (!start || !end) return '-';
    const [head, tail] = [start.toLowerCase(), end.toLowerCase()];
    if (known.has(`${head}-${tail}`)) return '-';
    if (known.has(head + tail)) return '';
    if (CONJUNCTIONS.test(tail) && !more) return '- ';
    const changesCase = /\p{Lu}$/u.test(start) !== /^\p{Lu}/u.test(end);
    const isCompound =
      (PREFIXES.test(head) && !ENDINGS.test(tail)) || (SUFFIXES.test(tail) && !/^(?:un|in|re|pre|inter)$/.test(head));
    if (changesCase || head.length < 2 || !breaksWords || isCompound) return '-';
    const areWords = known.has(head) && known.has(tail);
    if (hyphenated || more)
      return areWords || Math.min(head.length, tail.length) < 3 || /^(?:the|and)$/.test(head) ? '-' : '';
    return areWords && head.length > 3 && tail.length > 3 ? '-' : '';
  };
}
