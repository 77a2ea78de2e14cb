import { UNSPACED } from './characters.js';
import { type Column, isLine } from './layout.js';
import { isBold, isCode, isSuperscript, share } from './lines.js';
import { CAPTION, isBullet, markerOf } from './markers.js';
import { Tally } from './tally.js';
import type { Block, Line, Paragraph, Word } from './types.js';

const SENTENCE_END = /[.!?:。！？：][)\]"'”’」）]?$/;
/** A paragraph may go on after this many blocks of a figure or table. */
const MAX_FLOAT_BLOCKS = 40;

/** The last line of a paragraph so far, and whether it reaches the right margin. */
interface Ending {
  paragraph: Paragraph;
  column: Column;
  margin: number;
}

/** Joins lines into paragraphs and listings, across columns and pages too. */
export function buildBlocks(columns: Column[], bodySize: number, headings: Map<Line, HeadingLine>): Block[] {
  const leadingOf = measureLeading(columns);
  const blocks: Block[] = [];
  /** A paragraph that was cut off by the end of its column. */
  let open: (Ending & { floats: number }) | undefined;

  for (const column of columns) {
    const { page, rows } = column;
    const margins = findMargins(column);
    let current: Block | undefined;
    let ending: Ending | undefined;
    for (const [index, row] of rows.entries()) {
      if (!isLine(row)) {
        current = { kind: 'table', page, cells: row };
        blocks.push(current);
        continue;
      }
      const above = rows[index - 1];
      const margin = margins.get(row) ?? column.x1;
      const heading = headings.get(row);
      if (current?.kind === 'paragraph' && isLine(above) && (heading || current.level)) {
        if (heading && heading === headings.get(above)) {
          current.lines.push(row);
          continue;
        }
      } else if (current?.kind === 'paragraph' && isLine(above)) {
        if (continues(current, row, column, margins.get(above) ?? margin, leadingOf(row))) {
          current.lines.push(row);
          if (column.entries.has(row)) current.role = 'entry';
          if (ending?.paragraph === current) ending.margin = margin;
          continue;
        }
      } else if (current?.kind === 'code' && isLine(above) && !heading && continuesCode(above, row)) {
        current.lines.push(row);
        continue;
      }

      if (
        open &&
        !column.aside &&
        !heading &&
        !column.entries.has(row) &&
        resumes(open, row, column, open.floats > 0)
      ) {
        current = open.paragraph;
        current.lines.push(row);
      } else {
        current = startBlock(row, column, heading);
        blocks.push(current);
      }
      if (column.aside) continue;
      const isBody = Math.abs(row.size - bodySize) < bodySize * 0.04 && row.x1 - row.x0 > (column.x1 - column.x0) * 0.7;
      const endsFlow = current === open?.paragraph || heading || (isBody && !CAPTION.test(row.text));
      if (open && (endsFlow || ++open.floats > MAX_FLOAT_BLOCKS)) open = undefined;
      if (current.kind === 'code' || heading) ending = undefined;
      else if (
        !CAPTION.test(row.text) &&
        (!open || isBody) &&
        (!ending || row.size > bodySize * 0.96 || row.size >= (ending.paragraph.lines[0] as Line).size * 0.96)
      ) {
        ending = { paragraph: current, column, margin };
      }
    }
    if (ending && !column.aside) open = { ...ending, floats: 0 };
  }
  return blocks;
}

/** What the lines of one heading share. */
export interface HeadingLine {
  level: number;
}

function startBlock(line: Line, column: Column, heading: HeadingLine | undefined): Exclude<Block, { kind: 'table' }> {
  const start = { page: column.page, lines: [line], margin: column.x0 };
  if (heading) return { ...start, kind: 'paragraph', role: 'text', level: heading.level };
  if (column.entries.has(line)) return { ...start, kind: 'paragraph', role: 'entry' };
  if (column.aside) return { ...start, kind: 'paragraph', role: 'aside' };
  const marker = markerOf(line);
  const isAddress = /^(?:https?:\/\/\S+|\S+@\S+)$/.test(line.text.slice(0, 300)) && line.words[0]?.href;
  if (!marker && !isAddress && isCode(line)) return { ...start, kind: 'code' };
  return { ...start, kind: 'paragraph', role: 'text', marker };
}

function continuesCode(above: Line, line: Line): boolean {
  // A listing may hold two blank lines, and a line of placeholders in another font.
  const step = line.y - above.y;
  const isMixed =
    step < line.size * 1.35 && line.words[0]?.font.monospace && line.words.length < 6 && line.x0 >= above.x0 - 1;
  return (
    !isBullet(markerOf(line)) &&
    (isCode(line) || isMixed === true) &&
    step < line.size * 5.5 &&
    haveOneSize(above, line, 0.15)
  );
}

/** Whether a line goes on with the paragraph directly above it. */
function continues(paragraph: Paragraph, line: Line, column: Column, margin: number, leading: number): boolean {
  const above = paragraph.lines.at(-1) as Line;
  const em = line.size;
  const step = line.y - above.y;
  const hasCode = isCode(above) || isCode(line);
  if (paragraph.role === 'entry' || !haveOneSize(above, line, hasCode ? 0.2 : 0.06)) return false;
  const isUnfinished = !SENTENCE_END.test(above.text.slice(-2));
  const runsOn = isUnfinished && /^\p{Ll}/u.test(line.text) && !isCode(line);
  const isFull = reachesMargin(above, line, margin);
  // Tall formulas push lines apart.
  if (step > leading * (runsOn && isFull ? 1.45 : 1.14) + 0.3) return false;

  const indent = line.x0 - above.x0;
  const marker = markerOf(line);
  if (isBullet(marker)) return false;
  if (marker && (!isUnfinished || !isFull || (paragraph.marker && line.x0 < (paragraph.lines[0] as Line).x0 + em)))
    return false;
  if (column.aside && isSuperscript(line.words[0] as Word, line)) return false;
  if (column.entries.has(line))
    return indent > em * 0.5 && !/^\d/.test(line.text) && paragraph.lines.length < 3 && above.x1 > margin - em * 14;
  if (isBold(above) && !isBold(line) && !runsOn && !line.words[0]?.font.bold && above.x1 < margin - em) return false;

  const isCentred = Math.abs(indent) > 1 && Math.abs(indent + line.x1 - above.x1) < 2;
  if (isCentred) return runsOn || isFull || (isBold(above) && isBold(line)) || em > 13;
  if (/\p{L}-$/u.test(above.text.slice(-3)) && runsOn) return true;
  const isWide = above.x1 - above.x0 > (margin - above.x0) * 0.6;
  if (!isFull && !(runsOn && isWide && indent < em * 2.5)) return false;
  if (isCode(line) && indent > em && !paragraph.marker) return false;
  if (Math.abs(indent) < em * 0.6 || runsOn) return true;
  // The second line settles the paragraph's left edge: the first may be indented, or hang.
  if (paragraph.lines.length > 1) return isUnfinished && indent < 0 && above.x1 > margin - 1 && !/^\[/.test(line.text);
  return indent < 0 || isUnfinished || paragraph.marker !== undefined || above.x1 > margin - 1;
}

/** Whether a line in a later column goes on with a paragraph that was cut off. */
function resumes({ paragraph, column, margin }: Ending, line: Line, next: Column, afterFloat: boolean): boolean {
  const above = paragraph.lines.at(-1) as Line;
  if (paragraph.role !== 'text' || next.page > column.page + 1 || !haveOneSize(above, line, 0.04)) return false;
  if (isCode(line) || markerOf(line) || CAPTION.test(line.text) || isBold(line) !== isBold(above)) return false;
  if (above.x1 - above.x0 < line.size * 10 || share(above, ({ font }) => font.math) > 0.5) return false;
  const isUnfinished = !SENTENCE_END.test(above.text.slice(-2));
  // Anything else is a label in a figure.
  const isText =
    line.x1 - line.x0 > (above.x1 - above.x0) * 0.6 || /[\p{L}\d)][.!?:。][)"”]?$/u.test(line.text.slice(-3));
  if (!isText && (afterFloat || line.x0 > next.x0 + line.size * 3 || !/\p{L}{3}/u.test(line.text))) return false;
  if (isUnfinished && /^\p{Ll}/u.test(line.text)) return above.x1 - above.x0 > (margin - above.x0) * 0.6;
  const indent = line.x0 - next.x0 - (paragraph.lines.length > 1 ? above.x0 - column.x0 : 0);
  const isLong = line.x1 > next.x1 - line.size * 6;
  return (
    isUnfinished &&
    paragraph.lines.length + Number(above.x1 - above.x0 > line.size * 20) > 1 &&
    reachesMargin(above, line, margin) &&
    Math.abs(indent) < line.size * 0.6 &&
    (isLong || (!afterFloat && SENTENCE_END.test(line.text.slice(-2))))
  );
}

/** Whether a line ended because the next word did not fit. */
function reachesMargin(line: Line, next: Line, margin: number): boolean {
  const end = next.words.findIndex((word, index) => index > 0 && word.spaced);
  const word = next.words[end < 0 ? next.words.length - 1 : end - 1] as Word;
  const width = UNSPACED.test(next.text.charAt(0)) ? next.size * 2 : word.x1 - next.x0;
  return line.x1 + width + line.size > margin;
}

function haveOneSize(a: Line, b: Line, tolerance: number): boolean {
  return Math.abs(a.size - b.size) <= Math.max(a.size, b.size) * tolerance;
}

/** The right margins of passages that are narrower than their column, such as abstracts and quotations. */
function findMargins({ rows, x1 }: Column): Map<Line, number> {
  const margins = new Map<Line, number>();
  const lines = rows.filter(isLine);
  for (const [index, line] of lines.entries()) {
    const near = lines
      .slice(Math.max(0, index - 3), index + 4)
      .filter((other) => haveOneSize(line, other, 0.04) && Math.abs(other.y - line.y) < line.size * 5);
    const end = Math.max(...near.map((other) => other.x1));
    const reaching = (slack: number) =>
      near.filter((other) => other.x1 > end - slack && end - other.x0 > line.size * 15);
    if (end < x1 && (reaching(0.3).length >= 2 || (reaching(line.size * 3).length >= 4 && end < x1 - line.size * 6))) {
      margins.set(line, end);
    }
  }
  return margins;
}

/** The usual distance between the baselines of a paragraph, for each type size. */
function measureLeading(columns: Column[]): (line: Line) => number {
  const bySize = new Map<number, Tally<number>>();
  const ratios = new Tally<number>();
  for (const { rows } of columns) {
    for (const [index, line] of rows.entries()) {
      const above = rows[index - 1];
      if (!isLine(line) || !isLine(above) || !haveOneSize(above, line, 0.04)) continue;
      const step = Math.round((line.y - above.y) * 2) / 2;
      const wraps = above.x1 - above.x0 > line.size * 12 && !SENTENCE_END.test(above.text.slice(-2));
      if (
        !wraps ||
        step > line.size * 2.5 ||
        step < line.size * 0.9 ||
        !/^[\p{Ll}\p{Lo}]/u.test(line.text) ||
        isCode(line)
      )
        continue;
      const steps = bySize.get(Math.round(line.size)) ?? new Tally();
      steps.add(step);
      ratios.add(Math.round((step / line.size) * 20) / 20);
      bySize.set(Math.round(line.size), steps);
    }
  }
  const usual = new Map([...bySize].map(([size, steps]) => [size, steps.commonest()]));
  const ratio = Math.min(1.6, Math.max(1.35, ratios.commonest() ?? 0));
  return ({ size }) => Math.max(usual.get(Math.round(size)) ?? size * ratio, size * 1.1);
}
