// Tables without vertical rules, which the white space between their columns shows.
import { columnsOf } from './continuations.js';
import { type Box, extent, isNear, mergeSpans, type Span } from './geometry.js';
import { createLine, hasGap, isBold, isCode, isLine, mathShare } from './lines.js';
import { best, count, groupBy, pairsOf, runsOf, shareOf } from './lists.js';
import { CAPTION, markerOf } from './markers.js';
import { ruleOver } from './table-frames.js';
import { isFilled, joinWrappedRows } from './table-rows.js';
import type { Cells, Column, Line, Row, Table, Word } from './types.js';

// In ems.
const NARROW_CELL_GAP = 0.36;
const MAX_ROW_STEP = 2.8;
const MAX_WRAP_STEP = 1.45;
const CELL_GAP = 0.9;
const MAX_HEAD_STEP = 3.6;

const MAX_HEAD_LINES = 3;
const MAX_COLUMNS = 40;

/** Turns the lines of a column that are a table into one, and gives each table its head. */
export function withAlignedTables({ rows, entries, page }: Column, rules: Box[]): Row[] {
  const result: Row[] = [];
  for (let start = 0; start < rows.length; ) {
    const { lines, columns } = findAligned(rows, start, entries);
    const cells = lines.length > 0 ? arrangeFinely(lines, columns) : undefined;
    const own = rows.slice(start, start + lines.length) as Line[];
    const table: Table | undefined = cells && isTable(cells, own) ? { kind: 'table', page, cells } : undefined;
    // Many aligned lines that are no table hold none either.
    const end = start + (table || lines.length > 4 ? lines.length : 1);
    for (const row of table ? [table] : rows.slice(start, end)) {
      if (!isLine(row) && row.kind === 'table') adoptHead(row, result, entries, rules);
      result.push(row);
    }
    start = end;
  }
  return result;
}

/** The lines from `start` on that keep the same columns apart, each cut into its pieces. */
function findAligned(rows: Row[], start: number, entries: Set<Line>): { lines: Line[][]; columns: Span[] } {
  const lines: Line[][] = [];
  let columns: Span[] = [];
  for (let index = start; ; index++) {
    const [above, line] = [rows[index - 1] as Line, rows[index]];
    if (!isLine(line) || entries.has(line) || (index === start && !hasGap(line, CELL_GAP))) break;
    const pieces = splitCells(line, [...columns, ...(lines.at(-1) ?? [])]);
    const label = pieces.length === 2 && pieces[0]?.text;
    const isHeading = label && /^[A-Z\d]{1,2}(?:\.\d+)*\.?$/.test(label) && isBold(line);
    if (isHeading || (pieces.length < 3 && CAPTION.test(line.text))) break;
    const [first, second] = columns;
    if (first && second) {
      const [step, reach] = [line.y - above.y, Math.max(line.size, above.size) * (pieces.length > 2 ? 1.4 : 1)];
      if (step > reach * MAX_ROW_STEP || Math.abs(line.size - above.size) > reach * 0.25) break;
      // A lone piece goes on with a cell of the row above.
      const isClose = step < line.size * MAX_WRAP_STEP;
      const staysInColumn = isClose && line.x1 < second.x0 && line.x0 > first.x0 - 1;
      const following = rows.slice(index + 1, index + (staysInColumn ? 4 : 2));
      const isAmongRows = following.some((next) => isLine(next) && splitCells(next, columns).length > 1);
      const endsLastCell = staysInColumn && lines.length > 2 && /^[\p{Ll}(]/u.test(line.text) && !isCode(line);
      if (pieces.length === 1 && !(line.x0 < first.x1 ? isAmongRows || endsLastCell : isClose)) break;
    } else if (label === markerOf(line)) break;
    const merged = mergeSpans([...columns, ...pieces], line.size * 0.35);
    if (merged.length < Math.max(2, columns.length, pieces.length - 1) || merged.length > MAX_COLUMNS) break;
    columns = merged;
    lines.push(pieces);
  }
  return { lines, columns };
}

/** A head that spans columns hides the white space between them, which the fullest rows show. */
function arrangeFinely(lines: Line[][], columns: Span[]): Cells {
  const most = best(lines, ({ length }) => length)?.length;
  const fullest = lines.filter(({ length }) => length === most);
  const finer = mergeSpans(fullest.flat(), 1);
  if (fullest.length < 2 || finer.length <= columns.length) return arrange(lines, columns);
  return arrange(
    lines.map((pieces) => splitBetween(pieces, finer)),
    finer,
  );
}

function arrange(lines: Line[][], columns: Span[]): Cells {
  const grouped = lines.map((pieces) => groupBy(pieces, (piece) => columnOf(piece, columns)));
  return joinWrappedRows(grouped.map((cells) => columns.map((_, column) => cells.get(column) ?? [])));
}

function cutLine(line: Line, startsCell: (gap: number, word: Word, before: Word) => boolean): Line[] {
  const runs = runsOf(line.words, (word, before) => !startsCell((word.x0 - before.x1) / line.size, word, before));
  return runs.length > 1 ? runs.map(createLine) : [line];
}

/** A long cell leaves little room before the next, which still starts where its column does. */
const splitCells = (line: Line, columns: Span[]) =>
  cutLine(
    line,
    (gap, word) => gap >= CELL_GAP || (gap > NARROW_CELL_GAP && columns.some(({ x0 }) => isNear(x0, word.x0, 0.3))),
  );

function splitBetween(pieces: Line[], columns: Span[]): Line[] {
  return pieces.flatMap((piece) => {
    // Bold type has wide spaces, but they are all alike.
    const [space = 0, ...others] = pairsOf(piece.words).flatMap(([before, word]) =>
      word.spaced ? word.x0 - before.x1 : [],
    );
    if (others.length > 0 && space < piece.size / 2 && others.every((gap) => isNear(gap, space, piece.size * 0.1)))
      return piece;
    return cutLine(
      piece,
      (gap, word, before) => gap > NARROW_CELL_GAP && columnOf(word, columns) !== columnOf(before, columns),
    );
  });
}

/** The first column that the text overlaps, or else the nearest on its left. */
function columnOf({ x0, x1 }: Span, columns: Span[]): number {
  const last = columns.findLastIndex((column) => column.x0 < x1);
  return Math.max(0, Math.min(last, columns.findLastIndex((column) => column.x1 <= x0) + 1));
}

/** Takes into a table the lines above it that are its head, though they stand outside its rules or span its columns. */
function adoptHead(table: Table, before: Row[], entries: Set<Line>, rules: Box[]): void {
  const columns = columnsOf(table);
  const top = table.cells[0]?.flat() ?? [];
  const [first] = top;
  if (!first || columns.length < 2 || columns.some(({ x0, x1 }) => x0 > x1)) return;
  const whole = extent(columns);
  const head: Line[][] = [];
  let [below, certain] = [Math.min(...top.map(({ y }) => y)), 0];
  while (head.length < MAX_HEAD_LINES) {
    const line = before[before.length - 1 - head.length];
    if (!isLine(line) || entries.has(line) || CAPTION.test(line.text) || /[.:]$/.test(line.text) || isCode(line)) break;
    const slack = line.size * 4;
    if (below - line.y > line.size * MAX_HEAD_STEP || line.x0 < whole.x0 - slack || line.x1 > whole.x1 + slack * 2)
      break;
    if (line.size > first.size * 1.3 || markerOf(line)) break;
    const pieces = splitBetween(splitCells(line, []), columns);
    if (pieces.length === 1 && line.x0 < (columns[0] as Span).x1) break;
    if (new Set(pieces.map((piece) => columnOf(piece, columns))).size < pieces.length) break;
    head.unshift(pieces);
    below = line.y;
    const isUnderRule = ruleOver(whole, line.y - line.size * 2, line.y, rules);
    if (pieces.length > 1 || isUnderRule) certain = head.length;
    if (isUnderRule) break;
  }
  before.length -= certain;
  if (certain > 0) table.cells.unshift(...arrange(head.slice(-certain), columns));
}

function isTable(cells: Cells, lines: Line[]): boolean {
  if (shareOf(lines, (line) => mathShare(line) > 0.3) > 0.5) return false;
  // Boxes of text side by side are one row, which keeps their lines apart.
  if (cells.length === 1) return cells.flat().every((cell) => cell.length > 2 && !cell.some(isCode));
  const first = lines[0] as Line;
  if (isCode(first) && shareOf(lines, isCode) > 0.7) return false;
  const full = count(cells, (row) => count(row, isFilled) > 1);
  const fewest = (cells[0]?.length ?? 0) > 2 || (isBold(first) && !lines.every(isBold)) ? 2 : 3;
  return full >= fewest && shareOf(cells.flat(), isFilled) > (full > 2 ? 0.5 : 0.8);
}
