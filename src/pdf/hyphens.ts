import type { Line } from './types.js';

/** Words that take a hyphen far more often than they are the first syllables of another word. */
const PREFIXES = /^(?:self|well|non|cross|high|low|half|open|real|long|short|third|two|three)$/;
const SUFFIXES = /^(?:based|specific|like|level|oriented|driven|defined|known|aware|related|dependent|only|free)$/;
const ENDINGS = /^(?:ings?|e[dnr]s?|en(?:ed|ing)|est|ly|ness|i[sz][aeimt]\w*|it(?:y|ies)|lights?|lighted|ish)$/;
const CONJUNCTIONS = /^(?:and|or|und|oder)$/;

/** Decides, from how the rest of a document spells its words, which hyphens at the ends of lines are real. */
export class Hyphens {
  readonly #words = new Set<string>();
  /** Whether the document breaks words at all. Word processors and browsers mostly do not. */
  readonly #breaksWords: boolean;

  constructor(passages: Line[][]) {
    const breaks: [string, string][] = [];
    for (const lines of passages) {
      let head: string | undefined;
      for (const { text } of lines) {
        const words = text.toLowerCase().match(/\p{L}+(?:-\p{L}+)*/gu) ?? [];
        const tail = head === undefined ? undefined : words.shift();
        if (head && tail) breaks.push([head, tail]);
        head = text.endsWith('-') ? words.pop() : undefined;
        for (const word of words) this.#add(word);
      }
    }
    const joined = breaks.filter(([head, tail]) => this.#words.has(head + tail)).length;
    const kept = breaks.filter(([head, tail]) => this.#words.has(`${head}-${tail}`)).length;
    this.#breaksWords = kept < 3 || joined * 4 > kept;
  }

  /** What to write in place of the hyphen that ends `before`, when `after` starts the next line. */
  resolve(before: string, after: string): '' | '-' | '- ' {
    const [, hyphenated, start] = /(-?)(\p{L}+)-$/u.exec(before.slice(-60)) ?? [];
    const [, end, more] = /^(\p{L}+)(-?)/u.exec(after) ?? [];
    if (!start || !end) return '-';
    const [head, tail] = [start.toLowerCase(), end.toLowerCase()];
    if (this.#words.has(`${head}-${tail}`)) return '-';
    if (this.#words.has(head + tail)) return '';
    if (CONJUNCTIONS.test(tail) && !more) return '- ';
    const changesCase = /\p{Lu}$/u.test(start) !== /^\p{Lu}/u.test(end);
    const isCompound =
      (PREFIXES.test(head) && !ENDINGS.test(tail)) || (SUFFIXES.test(tail) && !/^(?:un|in|re|pre|inter)$/.test(head));
    if (changesCase || head.length < 2 || !this.#breaksWords || isCompound) return '-';
    const areWords = this.#words.has(head) && this.#words.has(tail);
    if (hyphenated || more)
      return areWords || Math.min(head.length, tail.length) < 3 || /^(?:the|and)$/.test(head) ? '-' : '';
    return areWords && head.length > 3 && tail.length > 3 ? '-' : '';
  }

  #add(word: string): void {
    if (!word.includes('-')) {
      this.#words.add(word);
      return;
    }
    const parts = word.split('-');
    for (const [index, part] of parts.entries()) {
      this.#words.add(part);
      if (index > 0) this.#words.add(`${parts[index - 1]}-${part}`);
    }
  }
}
