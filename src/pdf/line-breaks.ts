// Whether the end of a line is the end of its block, or only where the text wrapped.
import { UNSPACED } from './characters.js';
import { isNear, widthOf } from './geometry.js';
import { hasGap, isBold, isCode, isLine, isSuperscript, mathShare, startsSmall } from './lines.js';
import { commonest, count, groupBy, lastOf, pairsOf } from './lists.js';
import { CAPTION, isBullet, markerOf } from './markers.js';
import type { Column, Line, Paragraph, Word } from './types.js';

/** Type sizes that differ by less than this share are one size. */
export const SAME_SIZE = 0.04;
/** The widest steps between the lines of a paragraph, as multiples of the usual one. */
const MAX_STEP = 1.14;
const MAX_STEP_IN_SENTENCE = 1.45;
/** In ems. */
const MAX_STEP_IN_LISTING = 5.5;
/** In ems. Justification opens no space so far. */
const WIDE_GAP = 4;

const endsSentence = ({ text }: Line) => /[.!?:。！？：][)\]"'”’」）]?$/.test(text.slice(-2));
const haveOneSize = (a: Line, b: Line, tolerance = SAME_SIZE) =>
  Math.abs(a.size - b.size) <= Math.max(a.size, b.size) * tolerance;
/** Whether a line takes up most of the room that it has. */
const isWide = (line: Line, margin: number) => widthOf(line) > (margin - line.x0) * 0.6;

/** The last paragraph of a column, and the right margin at its last line. */
export interface CutParagraph {
  paragraph: Paragraph;
  column: Column;
  margin: number;
}

export function continuesCode(above: Line, line: Line): boolean {
  // A listing may hold two blank lines, and a line of placeholders in another font.
  const step = line.y - above.y;
  const isMixed =
    step < line.size * 1.35 && line.words[0].font.monospace && line.words.length < 6 && line.x0 >= above.x0 - 1;
  const isClose = step < line.size * MAX_STEP_IN_LISTING && haveOneSize(above, line, 0.15);
  return isClose && (isMixed || isCode(line)) && !isBullet(markerOf(line));
}

/** Whether a line goes on with the paragraph directly above it. */
export function continues(paragraph: Paragraph, line: Line, column: Column, margin: number, leading: number): boolean {
  const above = lastOf(paragraph.lines);
  const em = line.size;
  const step = line.y - above.y;
  const hasCode = isCode(above) || isCode(line);
  if (paragraph.kind === 'entry' || !haveOneSize(above, line, hasCode ? 0.2 : 0.06)) return false;
  const isUnfinished = !endsSentence(above);
  const runsOn = isUnfinished && startsSmall(line) && !isCode(line);
  // A few words reach the margin without wrapping if they are set flush right, or are the longest of a list.
  const isFull = reachesMargin(above, line, margin) && (runsOn || widthOf(above) > em * 9);
  const [tagAbove, tag] = [lastOf(above.words).tag, lastOf(line.words).tag];
  // Some programs tag each line as a paragraph.
  if (tag && tagAbove && tag !== tagAbove && tagAbove !== line.words[0].tag && !(runsOn && isFull)) return false;
  if (tag?.level && tag === tagAbove) return true;
  // Tall formulas push lines apart.
  if (step > leading * (runsOn && isFull ? MAX_STEP_IN_SENTENCE : MAX_STEP) + 0.3) return false;

  if (!runsOn && hasGap(above, WIDE_GAP) && hasGap(line, WIDE_GAP)) return false;

  const indent = line.x0 - above.x0;
  const marker = markerOf(line);
  if (isBullet(marker)) return false;
  if (marker && (!isUnfinished || !isFull || (paragraph.marker && line.x0 < paragraph.lines[0].x0 + em))) return false;
  if (column.aside && isSuperscript(line.words[0], line)) return false;
  if (column.entries.has(line))
    return indent > em * 0.5 && !/^\d/.test(line.text) && paragraph.lines.length < 3 && above.x1 > margin - em * 14;
  if (isBold(above) && !isBold(line) && !runsOn && !line.words[0].font.bold && above.x1 < margin - em) return false;

  const isCentred = Math.abs(indent) > 1 && Math.abs(indent + line.x1 - above.x1) < 2;
  if (isCentred) return runsOn || isFull || (isBold(above) && isBold(line)) || em > 13;
  if (/\p{L}-$/u.test(above.text.slice(-3)) && runsOn) return true;
  if (!isFull && !(runsOn && isWide(above, margin) && indent < em * 2.5)) return false;
  if (isCode(line) && indent > em && !paragraph.marker) return false;
  if (Math.abs(indent) < em * 0.6 || runsOn) return true;
  // The second line settles the paragraph's left edge: the first may be indented, or hang.
  if (paragraph.lines.length > 1) return isUnfinished && indent < 0 && above.x1 > margin - 1 && !/^\[/.test(line.text);
  return indent < 0 || isUnfinished || paragraph.marker !== undefined || above.x1 > margin - 1;
}

/** Whether a line in a later column goes on with a paragraph that was cut off. */
export function resumes(
  { paragraph, column, margin }: CutParagraph,
  line: Line,
  next: Column,
  afterFloat: boolean,
): boolean {
  const above = lastOf(paragraph.lines);
  if (paragraph.kind !== 'text' || next.page > column.page + 1 || !haveOneSize(above, line)) return false;
  if (isCode(line) || markerOf(line) || CAPTION.test(line.text) || isBold(line) !== isBold(above)) return false;
  if (widthOf(above) < line.size * 10 || mathShare(above) > 0.5) return false;
  const isUnfinished = !endsSentence(above);
  // Anything else is a label in a figure.
  const isText = widthOf(line) > widthOf(above) * 0.6 || /[\p{L}\d)][.!?:。][)"”]?$/u.test(line.text.slice(-3));
  if (!isText && (afterFloat || line.x0 > next.x0 + line.size * 3 || !/\p{L}{3}/u.test(line.text))) return false;
  if (afterFloat && !reachesMargin(above, line, margin)) return false;
  if (isUnfinished && startsSmall(line)) return isWide(above, margin);
  const indent = line.x0 - next.x0 - (paragraph.lines.length > 1 ? above.x0 - column.x0 : 0);
  const isLong = line.x1 > next.x1 - line.size * 6;
  return (
    isUnfinished &&
    !hasGap(above, WIDE_GAP) &&
    paragraph.lines.length + Number(!afterFloat && widthOf(above) > line.size * 20) > 1 &&
    reachesMargin(above, line, margin) &&
    Math.abs(indent) < line.size * 0.6 &&
    (isLong || (!afterFloat && endsSentence(line)))
  );
}

/** Whether a line ended because the next word did not fit. */
function reachesMargin(line: Line, next: Line, margin: number): boolean {
  const end = next.words.findIndex((word, index) => index > 0 && word.spaced);
  const word = next.words[end < 0 ? next.words.length - 1 : end - 1] as Word;
  const width = UNSPACED.test(next.text.charAt(0)) ? next.size * 2 : word.x1 - next.x0;
  return line.x1 + width + line.size > margin;
}

/** The right margins of passages that are narrower than their column, such as abstracts and quotations. */
export function findMargins({ rows, x1 }: Column): Map<Line, number> {
  const margins = new Map<Line, number>();
  const lines = rows.filter(isLine);
  for (const [index, line] of lines.entries()) {
    const near = lines
      .slice(Math.max(0, index - 3), index + 4)
      .filter((other) => haveOneSize(line, other) && isNear(other.y, line.y, line.size * 5));
    const end = Math.max(...near.map((other) => other.x1));
    const reaching = (slack: number) =>
      count(near, (other) => other.x1 > end - slack && end - other.x0 > line.size * 15);
    if (end < x1 && (reaching(0.3) >= 2 || (reaching(line.size * 3) >= 4 && end < x1 - line.size * 6))) {
      margins.set(line, end);
    }
  }
  return margins;
}

/** The usual distance between the baselines of a paragraph, for each type size. */
export function measureLeading(columns: Column[]): (line: Line) => number {
  const wraps = columns.flatMap(({ rows }) =>
    pairsOf(rows).flatMap(([above, line]) => {
      if (!isLine(line) || !isLine(above) || !haveOneSize(above, line) || isCode(line)) return [];
      const [step, { size }] = [Math.round((line.y - above.y) * 2) / 2, line];
      const runsOn = widthOf(above) > size * 12 && !endsSentence(above) && /^[\p{Ll}\p{Lo}]/u.test(line.text);
      return runsOn && step >= size * 0.9 && step <= size * 2.5 ? { step, size } : [];
    }),
  );
  const bySize = [...groupBy(wraps, ({ size }) => Math.round(size))];
  const usual = new Map(bySize.map(([size, alike]) => [size, commonest(alike, ({ step }) => step)]));
  const ratio = Math.min(
    1.6,
    Math.max(1.35, commonest(wraps, ({ step, size }) => Math.round((step / size) * 20) / 20) ?? 0),
  );
  return ({ size }) => Math.max(usual.get(Math.round(size)) ?? size * ratio, size * 1.1);
}
