import { UNSPACED } from './characters.js';
import { extent, isNear, type Placed, widthOf } from './geometry.js';
import { commonest, lastOf, pairsOf, runsOf, type Some, sum } from './lists.js';
import type { Block, Fragment, Line, Paragraph, Row, Word } from './types.js';

/** In ems. Justified Times shrinks a space to 0.17, and kerning rarely opens more than 0.1. */
export const SPACE = 0.14;
/** Type below this share of the body's size is that of notes and headers. */
export const SMALL_TYPE = 0.95;
/** Sub- and superscripts are below this share of their line's size. */
const SCRIPT_SIZE = 0.9;

export const isLine = (row: Block | Row | undefined): row is Line => row !== undefined && 'words' in row;

export const isParagraph = (block: Block | undefined): block is Paragraph & { kind: 'text' | 'entry' | 'aside' } =>
  block !== undefined && 'margin' in block && block.kind !== 'code';

export const linesOf = (block: Block | Row): Line[] =>
  isLine(block) ? [block] : block.kind === 'table' ? block.cells.flat(2) : block.lines;

export const wordsOf = (texts: { words: Word[] }[]) => texts.flatMap(({ words }) => words);

/** With a space between any two lines or words. */
export const joined = (texts: { text: string }[]) => texts.map(({ text }) => text).join(' ');

export const lengthOf = ({ words }: Fragment) => sum(words, ({ text, spaced }) => text.length + Number(spaced));

export const startsSmall = ({ words }: { words: Some<Word> }) => /^\p{Ll}/u.test(words[0].text);

/** Takes the other words out of a fragment, and says whether any is left. */
export function keepWords(fragment: Fragment, test: (word: Word) => unknown): boolean {
  const words = fragment.words.filter(test);
  if (words.length < fragment.words.length) Object.assign(fragment, extent(words), { words });
  return words.length > 0;
}

/** Groups what stands on one baseline, with its sub- and superscripts. Rows run down, and each from left to right. */
export function groupRows<Item extends Placed>(items: Item[]): Some<Item>[] {
  const sorted = items.toSorted((a, b) => a.y - b.y);
  let widest = sorted[0] as Item;
  return runsOf(sorted, (item) => {
    const isLevel = item.y - widest.y < 0.5 * Math.min(Math.max(item.size, widest.size), 1.6 * widest.size);
    if (!isLevel || widthOf(item) > widthOf(widest)) widest = item;
    return isLevel;
  }).map((row) => row.sort((a, b) => a.x0 - b.x0));
}

/** The mark of a footnote may be raised so far that it seems to have a row of its own. */
function isRaisedMark({ words, x0, x1, y, size }: Fragment, row: Fragment[]): boolean {
  return (
    words.length < 3 &&
    words.every(({ text }) => /^[\d,*†‡]{1,5}$/.test(text)) &&
    row.some(
      (text) => size < text.size * SCRIPT_SIZE && text.y - y < text.size && x0 > text.x0 && x0 < text.x1 + size / 2,
    ) &&
    wordsOf(row).every((word) => word.x1 < x0 + 1 || word.x0 > x1 - 1)
  );
}

export function buildLines(fragments: Fragment[]): Line[] {
  const rows = runsOf(groupRows(fragments), (row, above) => above.every((text) => isRaisedMark(text, row)));
  return rows.map((parts) => {
    const row = runsOf(
      parts.flat().sort((a, b) => a.x0 - b.x0),
      isOverprint,
    ).map(([first]) => first);
    const words = wordsOf(row);
    // A fragment may have been drawn into a gap of the one before it.
    if (pairsOf(row).some(([before, next]) => next.x1 < before.x1)) {
      for (const [before, word] of pairsOf(words.sort((a, b) => a.x0 - b.x0))) word.spaced = isSpaced(before, word);
    } else {
      for (const [before, next] of pairsOf(row))
        next.words[0].spaced = isSpaced(before, next.words[0]) || areCollidingNumbers(before, next);
    }
    return createLine(words);
  });
}

const isSpaced = (before: Placed, word: Word) => word.x0 - before.x1 > word.size * SPACE;

/** Labels of a chart may overlap, and 5 over 3.5 is not 53.5. */
function areCollidingNumbers(a: Fragment, b: Fragment): boolean {
  const meeting = lastOf(a.words).text.slice(-1) + b.words[0].text.charAt(0);
  return a.x1 - b.x0 > a.size * 0.3 && isNear(a.y, b.y, a.size * 0.3) && /\d\d/.test(meeting);
}

/** Text drawn twice in one place, for a shadow or to imitate bold type. */
const isOverprint = (a: Fragment, b: Fragment) =>
  isNear(a.x0, b.x0, b.size * 0.15) && joined(a.words) === joined(b.words);

/** A line of the given words, which run from left to right. */
export function createLine(given: Word[]): Line {
  const words = given as Some<Word>;
  const [first] = words;
  const isEven = words.every(({ size }) => size === first.size);
  const size = isEven
    ? first.size
    : commonest(
        words,
        (word) => word.size,
        (word) => widthOf(word) * word.size ** 2,
      );
  const main = words.find((word) => word.size === size) ?? first;
  let text = '';
  for (const word of words) text += text && word.spaced ? ` ${word.text}` : word.text;
  return { words, text, x0: first.x0, x1: extent(words).x1, y: main.y, size: main.size };
}

export const hasGap = ({ words, size }: { words: Word[]; size: number }, ems: number) =>
  words.some((word, index) => word.x0 - (words[index - 1]?.x1 ?? Infinity) >= size * ems);

/** The share of a line's characters that are in words which pass the test. */
export const shareOfText = ({ words }: Line, test: (word: Word) => unknown) =>
  sum(words, (word) => (test(word) ? word.text.length : 0)) / sum(words, ({ text }) => text.length);

export const mathShare = (line: Line) => shareOfText(line, ({ font }) => font.math);

/** Whether a line is set in bold, apart from its code and formulas, which often have no bold face. */
export const isBold = (line: Line) =>
  line.words.some(({ font, text }) => font.bold && /[\p{L}\d]/u.test(text)) &&
  shareOfText(line, ({ font, text }) => font.bold || font.monospace || font.math || !/\p{L}/u.test(text)) > 0.95;

export function isCode(line: Line): boolean {
  const { words } = line;
  if (!words.some(({ font }) => font.monospace) || words.some(({ isStruck }) => isStruck)) return false;
  const hasCjkSentence = /[。、，]/.test(line.text);
  // Comments are often set in the text font, and so is whatever the code font lacks.
  const comment = words.findIndex(({ font, text }) => font.monospace && /^(?:#+|\/\/|\/\*|%+|;+)$/.test(text));
  return (comment < 0 ? words : words.slice(0, comment)).every(
    ({ font, text }, index) =>
      font.monospace || !/[\p{L}\d]/u.test(text) || (index > 0 && UNSPACED.test(text) && !hasCjkSentence),
  );
}

export const isSuperscript = (word: Word, line: Line) =>
  word.size < line.size * SCRIPT_SIZE && line.y - word.y > line.size * 0.15;

export const isSubscript = (word: Word, line: Line) =>
  word.size < line.size * SCRIPT_SIZE && word.y - line.y > line.size * 0.08;
