// A page has Arabic and Hebrew as they look, from left to right. This undoes the bidirectional algorithm (UAX #9).
import { RIGHT_TO_LEFT } from './characters.js';
import { extent } from './geometry.js';
import { createLine, isCode, isLine } from './lines.js';
import { count } from './lists.js';
import type { Column, Line, Word } from './types.js';

const UNIT = /^(?:[kcm]?[gm]|m[lL]|[KMGT]B|[kMG]Hz|kWh?)$/;
const BRACKETS = ['()', '[]', '{}'];

/**
 * What runs from left to right among right-to-left text, in the letters of `classOf`: Latin words with all between
 * them, or one number. A unit follows its number, and beside Arabic a hyphen parts two numbers.
 */
const LATIN = /U(?= N)|(?=[^R]*[LU])[LNU][^R]*[LNU](?:(?<=[LNU][^R]*\([^R)]*)\))?/.source;
const HEBREW_RUN = new RegExp(`${LATIN}|(?:(?<![^ (])-)?[$]?N(?:[.-]N)*[%$]?`, 'g');
const ARABIC_RUN = new RegExp(`${LATIN}|(?:(?<![^ (])-)?[$]?N(?:[.]N)*[%$]?`, 'g');

function classOf({ text }: Word): string {
  if (RIGHT_TO_LEFT.test(text)) return 'R';
  if (/\p{L}/u.test(text)) return UNIT.test(text) ? 'U' : 'L';
  if (/\p{Nd}/u.test(text)) return 'N';
  if (/[.,:/٫٬]/.test(text)) return '.';
  if (/[-+−]/.test(text)) return '-';
  if (/[%٪‰°]/.test(text)) return '%';
  if (/[\p{Sc}#]/u.test(text)) return '$';
  return /[() ]/.test(text) ? text : '?';
}

/** Whether text is mostly in a right-to-left script. Latin names and terms are long, so 40% of the letters do. */
export function runsBackward(texts: { words: Word[] }[]): boolean {
  let balance = 0;
  for (const { words } of texts) {
    for (const { text } of words)
      balance += text.length * (RIGHT_TO_LEFT.test(text) ? 3 : /\p{L}/u.test(text) ? -2 : 0);
  }
  return balance > 0;
}

/**
 * Turns a right-to-left column into its mirror image, whose lines start at the left as the rules for paragraphs and
 * lists expect. A table's first column is its rightmost.
 */
export function turnColumn(column: Column): void {
  const lines = column.rows.filter(isLine);
  const { x0: left, x1: right } = extent(lines);
  const isBackward = runsBackward(lines);
  // Lines that are aligned on the left already start there.
  const isFlushLeft =
    count(lines, ({ x0, size }) => x0 < left + size) > count(lines, ({ x1, size }) => x1 > right - size);
  for (const row of column.rows) {
    if (!isLine(row)) {
      if (row.kind === 'table' && runsBackward(row.cells.flat(2))) row.cells = row.cells.map((it) => it.toReversed());
    } else if (isBackward && (RIGHT_TO_LEFT.test(row.text) || (right - row.x1 < row.x0 - left && !isCode(row)))) {
      const axis = isFlushLeft ? row.x0 + row.x1 : left + right;
      const mirrored = (word: Word) => ({ ...word, x0: axis - word.x1, x1: axis - word.x0, isLogical: true });
      const words = logicalWords(row, true).map(mirrored);
      Object.assign(row, createLine(words), extent(words));
    }
  }
  if (isBackward) Object.assign(column, extent(lines));
}

/** A line's words in the order in which they are read. */
export function logicalWords(line: Line, isBackward?: boolean): Word[] {
  if (line.words[0].isLogical || !RIGHT_TO_LEFT.test(line.text)) return line.words;
  const pieces = line.words.flatMap(splitSigns);
  const stretches = (isBackward ?? runsBackward([line])) ? /.+/g : /R[^LU]*R/g;
  for (const { 0: stretch, index } of pieces.map(classOf).join('').matchAll(stretches))
    pieces.splice(index, stretch.length, ...readBackward(pieces.slice(index, index + stretch.length)));
  const words: Word[] = [];
  for (const [index, piece] of pieces.entries()) {
    const [last, spaced] = [words.at(-1), pieces[index - 1]?.text === ' '];
    if (piece.text === ' ') continue;
    // A list's number is one word with its stop.
    if (words.length === 1 && last && !spaced && /^[.)]$/.test(piece.text)) last.text += piece.text;
    else words.push({ ...piece, spaced });
  }
  return words;
}

/** Spaces, and punctuation that touches a number or a Latin word, may belong on its other side. */
function splitSigns(word: Word, position: number): Word[] {
  const step = (word.x1 - word.x0) / word.text.length;
  const pattern = RIGHT_TO_LEFT.test(word.text) ? /.+/g : /[\p{L}\p{Nd}](?:[^()]*[\p{L}\p{Nd}])?\p{M}*|./gu;
  const pieces = [...word.text.matchAll(pattern)].map(({ 0: text, index }) => {
    return { ...word, text, x0: word.x0 + step * index, x1: word.x0 + step * (index + text.length) };
  });
  return word.spaced && position > 0 ? [{ ...word, text: ' ' }, ...pieces] : pieces;
}

function readBackward(pieces: Word[]): Word[] {
  const isArabic = pieces.some(({ text }) => /\p{sc=Arab}/u.test(text));
  const runs = pieces
    .map(classOf)
    .join('')
    .matchAll(isArabic ? ARABIC_RUN : HEBREW_RUN);
  for (const { 0: run, index } of runs)
    pieces.splice(index, run.length, ...pieces.slice(index, index + run.length).reverse());
  // Some producers name a bracket by its shape, and others by its meaning. The spaces beside it tell which it is.
  return pieces.reverse().map((word, index) => {
    const pair = BRACKETS.find((brackets) => brackets.includes(word.text));
    const isApart = (step: number) => /^[ .,:;!?،؛؟]?$/.test(pieces[index + step]?.text ?? '');
    return pair && isApart(-1) !== isApart(1) ? { ...word, text: pair.charAt(isApart(-1) ? 0 : 1) } : word;
  });
}
