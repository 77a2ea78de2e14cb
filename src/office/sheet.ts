import { counted } from '../text/counted.js';
import { countLeading } from '../text/sorted.js';
import { createText, type Node } from '../tree/nodes.js';
import { tooLarge } from './errors.js';
import { type Comment, quoteComment } from './notes.js';
import { displayNumber, displayText } from './number-formats.js';
import { type Drawn, listOf, placeDrawn, type Reading } from './reading.js';
import { type RunStyle, styled, textAsDrawn } from './runs.js';
import { writeTables } from './sheet-tables.js';
import { type Area, byPlace, type Cell, nodesOf } from './tables.js';
import { element, linesOf } from './xml.js';

export const COLUMNS = 16_384;

/** A stretch of a cell's text. Without a font of its own, it has the cell's. */
export interface CellRun {
  text: string;
  font?: RunStyle;
}

export type CellValue = number | string | CellRun[];

/** How a cell is shown. */
export interface CellFormat {
  code?: string;
  font?: RunStyle;
  is1904?: boolean;
}

const keyOf = (row: number, column: number): number => row * COLUMNS + column;

const lettersOf = (column: number): string =>
  column < 0 ? '' : lettersOf(Math.floor(column / 26) - 1) + String.fromCharCode(65 + (column % 26));

/** Of a cell's font, only what changes its meaning: not bold or italic. */
function contentOf(value: string | CellRun[], cellFont: RunStyle = {}): Pick<Cell, 'text' | 'nodes'> {
  const runs = (typeof value === 'string' ? [{ text: value }] : value).map(({ text, font = cellFont }: CellRun) => ({
    text: textAsDrawn(text, font.font),
    strike: font.strike,
    shift: font.shift,
  }));
  const isStyled = runs.some(({ strike, shift }) => strike || shift);
  return {
    text: runs.reduce((whole, { text }) => whole + text, '').trim(),
    nodes: isStyled ? runs.flatMap((run) => styled(linesOf(run.text), run)) : undefined,
  };
}

/** Numbers the rows or columns as if the hidden ones were not there. */
function closingUp(hidden: Iterable<number>): (index: number) => number {
  const sorted = [...hidden].sort((a, b) => a - b);
  return (index) => index - countLeading(sorted, (other) => other < index);
}

/** Gathers what is in one sheet. Rows and columns count from 0, and the maps are by `keyOf`. */
export function createSheet(name: string, isHidden: boolean, reading: Reading) {
  const { inflated, notes, showsHidden, warnings } = reading;
  const [hiddenRows, hiddenColumns] = [new Set<number>(), new Set<number>()];
  const drawings: Drawn[] = [];
  const cells: Cell[] = [];
  const merges = new Map<number, Area>();
  const links = new Map<number, string>();
  const comments = new Map<number, Comment[]>();
  /** How many values a format such as `;;;` hides. */
  let blanked = 0;

  /** The cells in order, one to a place, with their spans and without those that a merged cell covers. */
  function settle(): Cell[] {
    const settled: Cell[] = [];
    /** For each column, the first row that is not covered. */
    const freeFrom: number[] = [];
    for (const cell of cells.sort(byPlace)) {
      const last = settled.at(-1);
      // A check box shares its place with the value under it.
      if (last && !byPlace(last, cell)) last.nodes = [...nodesOf(last), createText(' '), ...nodesOf(cell)];
      else if (cell.top >= (freeFrom[cell.left] ?? 0)) {
        const { left, right, bottom } = Object.assign(cell, merges.get(keyOf(cell.top, cell.left)));
        for (let column = left; column < right; column++) freeFrom[column] = bottom;
        settled.push(cell);
      }
    }
    return settled;
  }

  function write(): Node[] {
    const [rowAt, columnAt] = [closingUp(showsHidden ? [] : hiddenRows), closingUp(showsHidden ? [] : hiddenColumns)];
    const settled = settle();
    const shown = settled.filter((cell) => {
      const key = keyOf(cell.top, cell.left);
      [cell.top, cell.bottom] = [rowAt(cell.top), rowAt(cell.bottom)];
      [cell.left, cell.right] = [columnAt(cell.left), columnAt(cell.right)];
      if (cell.top === cell.bottom || cell.left === cell.right) return false;
      const [href, thread] = [links.get(key), comments.get(key)];
      if (href) cell.nodes = [element('a', nodesOf(cell), { href })];
      if (thread) cell.nodes = [...nodesOf(cell), ...thread.map((comment) => notes.comment(comment))];
      comments.delete(key);
      return true;
    });
    const leftOut = settled.length - shown.length + blanked;
    const where = `in hidden rows${blanked ? ', columns or formats' : ' or columns'} of ${listOf([name])}`;
    if (leftOut) warnings.add(`Left out: ${counted(leftOut, 'cell')} ${where}. Pass mode "full" to read them.`);
    const loose = [...comments.values()].flat().map(quoteComment);
    const content = [...writeTables(shown), ...loose, ...placeDrawn(drawings, reading)];
    return content.length ? [element('h2', isHidden ? `${name} (hidden)` : name), ...content] : [];
  }

  return {
    name,
    isLeftOut: isHidden && !showsHidden,
    hiddenRows,
    drawings,
    write,
    add(top: number, left: number, value: CellValue, { code = '', font, is1904 }: CellFormat = {}): void {
      let shown = typeof value === 'number' ? displayNumber(value, code, is1904) : value;
      if (typeof value === 'string') shown = displayText(value, code);
      if (value && !shown && showsHidden) shown = `(hidden: ${value})`;
      if (value && !shown) blanked++;
      const { text, nodes } = contentOf(shown, font);
      // A few bytes can repeat a long text in every cell.
      inflated.cellChars += text.length;
      if (inflated.cellChars > inflated.limitMb * 2 ** 20) throw tooLarge(`has over ${inflated.limitMb} MB of text`);
      if (text && top >= 0 && left >= 0 && left < COLUMNS)
        cells.push({ top, left, bottom: top + 1, right: left + 1, text, nodes });
    },
    /** By its first and last row and column. */
    merge(top: number, lastRow: number, left: number, lastColumn: number): void {
      if (lastRow >= top && lastColumn >= left)
        merges.set(keyOf(top, left), { top, left, bottom: lastRow + 1, right: Math.min(lastColumn + 1, COLUMNS) });
    },
    link(row: number, column: number, href: string | undefined): void {
      if (href) links.set(keyOf(row, column), href);
    },
    hideColumns(first: number, last: number): void {
      for (let column = Math.max(first, 0); column <= Math.min(last, COLUMNS); column++) hiddenColumns.add(column);
    },
    addComment(row: number, column: number, comment: Comment): void {
      if (!(row >= 0 && column >= 0 && column < COLUMNS)) return;
      const thread = comments.get(keyOf(row, column)) ?? [];
      thread.push({ ...comment, place: `on ${lettersOf(column)}${row + 1}` });
      comments.set(keyOf(row, column), thread);
    },
  };
}

export type Sheet = ReturnType<typeof createSheet>;

/** Each sheet that has content as a section under its name. */
export function writeSheets(sheets: Sheet[], reading: Reading): Node[] {
  const hidden = sheets.flatMap(({ name, isLeftOut }) => (isLeftOut ? name : []));
  const warning = `Left out: ${counted(hidden.length, 'hidden sheet')} (${listOf(hidden)}). Pass mode "full" to read them.`;
  if (hidden.length) reading.warnings.add(warning);
  return sheets.flatMap((sheet) => {
    if (!sheet.isLeftOut) return sheet.write();
    placeDrawn(sheet.drawings, reading, true);
    return [];
  });
}
