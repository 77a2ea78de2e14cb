// Which lines of a table start a row, and which only go on with the cells above them.
import { widthOf } from './geometry.js';
import { isBold } from './lines.js';
import { ascending, count, lastOf } from './lists.js';
import type { Cells, Line } from './types.js';

type Row = Line[][];

// In ems.
/** Lines this close stand beside each other, as when cells are centred vertically. */
const HALF_STEP = 0.85;
const MAX_WRAP_STEP = 1.6;

/** A number, an amount or a date: something that does not wrap. */
export const isValue = ({ text }: Line) => text.length < 24 && /\d/.test(text) && !/\p{L}{3}/u.test(text);

export const isFilled = (cell: Line[]) => cell.length > 0;

/** Joins the lines of wrapped cells. Each of `lines` has what stands on one baseline, by column. */
export function joinWrappedRows(lines: Row[]): Cells {
  const leads = lines.map((line) => line.flat()[0] as Line);
  const steps = leads.map(({ y }, index) => y - (leads[index - 1]?.y ?? -Infinity));
  // The head is often set off from the rows, so its step says nothing about theirs.
  const rowStep = ascending(steps.slice(2))[Math.floor((steps.length - 2) * 0.8)] ?? 0;
  const widths = (lines[0] ?? []).map((_, column) =>
    lines.reduce((most, line) => Math.max(most, ...(line[column] ?? []).map(widthOf)), 0),
  );

  const goesOn = (row: Row, index: number) => {
    const [step, lead] = [steps[index] as number, leads[index] as Line];
    const { size } = lead;
    const pieces = (lines[index] as Row).flatMap(([piece], column) =>
      piece ? [{ piece, column, above: row[column]?.at(-1) }] : [],
    );
    if (pieces.some(({ piece, above }) => above && isValue(piece) && isValue(above) && !/^[([]/.test(piece.text)))
      return false;
    if (step < size * HALF_STEP) return true;
    if (step > size * MAX_WRAP_STEP || (steps[index + 1] ?? Infinity) < size * HALF_STEP) return false;
    const isPartial = pieces.length < row.length;
    const isWords = pieces.every(({ piece }) => /\p{L}/u.test(piece.text));
    if (step < size * 1.35 && step < rowStep * 0.8 && (isPartial || isWords)) return true;
    if (!isWords) return false;

    const areWrapped = pieces.every(
      ({ piece, above, column }) => above && wraps(above, piece, widths[column] as number),
    );
    const runsOn = ({ text }: Line) => /^[\p{Ll}(]/u.test(text);
    if (pieces[0]?.column) return pieces.length === 1 || runsOn(lead) || (areWrapped && index === 1);
    const isShorter = pieces.length < count(row, isFilled);
    const isProse = pieces.every(({ piece, above }) => runsOn(piece) && above && above.words.length > 2);
    return areWrapped && (isShorter || isProse || (index === 1 && isBold(lead)));
  };

  const rows: Cells = [];
  for (const [index, line] of lines.entries()) {
    const row = rows.at(-1);
    if (row && goesOn(row, index)) for (const [column, cell] of line.entries()) row[column]?.push(...cell);
    else rows.push(line.map((cell) => [...cell]));
  }
  return rows;
}

/** Whether a line is the rest of the one above, in the same type, which had no room for its first word. */
function wraps(above: Line, line: Line, width: number): boolean {
  const [first] = line.words;
  if (lastOf(above.words).font !== first.font) return false;
  const isFull = widthOf(above) + widthOf(first) + line.size * 0.3 > width;
  const isPhrase = above.text.includes(' ') || /[-/,]$/.test(above.text) || isBold(above);
  return isPhrase && !first.font.monospace && (isFull || /^\p{Ll}+ /u.test(line.text));
}
