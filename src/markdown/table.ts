import type { Element } from '../tree/nodes.js';
import { childElements, hasText, named } from '../tree/search.js';
import { cellsOf, rowsOf } from '../tree/tables.js';
import { writeLabel } from './blocks.js';
import type { Handler, Writer } from './writer.js';

/** Short rows are filled out up to this width. A renderer fills wider ones by itself. */
const MAX_PADDED_COLUMNS = 24;
const MAX_HEADER_ROWS = 4;
/** The HTML standard's own limit. */
const MAX_COLSPAN = 1000;

interface Cell {
  markdown: string;
  columns: number;
  rows: number;
}

/** A spanning value is repeated under each of its columns and rows only when it is this short. */
const MAX_REPEATED_ACROSS = 40;
const MAX_REPEATED_DOWN = 120;
/** Spans may fill this many slots for each real cell, beyond an allowance for small tables. */
const SLOTS_PER_CELL = 8;
const SLOT_ALLOWANCE = 2000;

const spans = (cell: Cell) => cell.columns > 1 || cell.rows > 1;

interface Placed {
  cell: Cell;
  start: number;
  end: number;
  lastRow: number;
}

/** Each row's cells, with those that reach down into it, by column. Undefined once that passes the budget. */
function placeCells(rows: Cell[][], budget: number): Placed[][] | undefined {
  const placedRows: Placed[][] = [];
  let above: Placed[] = [];
  let left = budget;
  for (const [rowIndex, cells] of rows.entries()) {
    const placed: Placed[] = [];
    let column = 0;
    let next = 0;
    for (const cell of cells) {
      for (let held = above[next]; held && held.start <= column; held = above[++next]) {
        placed.push(held);
        column = Math.max(column, held.end);
      }
      const end = Math.min(column + cell.columns, above[next]?.start ?? Infinity);
      placed.push({ cell, start: column, end, lastRow: rowIndex + cell.rows - 1 });
      column = end;
    }
    for (; next < above.length; next++) placed.push(above[next] as Placed);
    left -= placed.length;
    if (left < 0) return undefined;
    placedRows.push(placed);
    above = placed.filter(({ lastRow }) => lastRow > rowIndex);
  }
  return placedRows;
}

function fillSlots(placedRows: Placed[][], headerRows: number, budget: number): string[][] | undefined {
  // Only columns in which some cell starts exist, so a huge colspan adds none.
  const starts = new Set<number>();
  for (const row of placedRows) for (const { start } of row) starts.add(start);
  const columns = [...starts].sort((a, b) => a - b);
  const grid: string[][] = [];
  let left = budget;
  for (const [rowIndex, row] of placedRows.entries()) {
    const slots: string[] = [];
    for (const { cell, start, end, lastRow } of row) {
      const { markdown } = cell;
      const isHeader = rowIndex < headerRows;
      const isFirstRow = rowIndex === lastRow - cell.rows + 1;
      const text = isFirstRow || markdown.length <= MAX_REPEATED_DOWN ? markdown : '↑';
      const isBanner = row.length === 1;
      const repeats = !isBanner && markdown.length <= (isHeader ? MAX_REPEATED_DOWN : MAX_REPEATED_ACROSS);
      while ((columns[slots.length] as number) < start) slots.push('');
      slots.push(text);
      while ((columns[slots.length] ?? end) < end) slots.push(repeats ? text : isBanner ? '' : '←');
    }
    left -= slots.length;
    if (left < 0) return undefined;
    grid.push(slots);
  }
  return grid;
}

/** The text of each slot, with spans resolved. Spans that would inflate the table out of all proportion are ignored. */
function resolveSpans(rows: Cell[][], headerRows: number): string[][] {
  const budget = rows.reduce((slots, row) => slots + row.length * SLOTS_PER_CELL, SLOT_ALLOWANCE);
  const placed = rows.some((row) => row.some(spans)) ? placeCells(rows, budget) : undefined;
  return (placed && fillSlots(placed, headerRows, budget)) ?? rows.map((row) => row.map((cell) => cell.markdown));
}

const spanOf = (value = '', limit: number) => Math.min(Math.max(Number.parseInt(value, 10) || 1, 1), limit);

function readCells(rows: Element[], writer: Writer): Cell[][] {
  // A rowspan ends with its row group.
  const groupEnds = new Map(rows.map(({ parent }, index) => [parent, index + 1]));
  writer.context = 'cell';
  const cells = rows.map((row, index) =>
    cellsOf(row).map((cell) => {
      writer.visit(cell);
      const { colspan, rowspan } = cell.attributes;
      const rowsLeft = (groupEnds.get(row.parent) as number) - index;
      return {
        markdown: writer.inline.take('cell'),
        columns: spanOf(colspan, MAX_COLSPAN),
        rows: rowspan === '0' ? rowsLeft : spanOf(rowspan, rowsLeft),
      };
    }),
  );
  writer.context = 'paragraph';
  return cells;
}

function isHeaderRow(row: Element): boolean {
  if (row.parent?.name === 'thead') return true;
  const [first, ...rest] = cellsOf(row);
  // A corner cell is often a plain, empty one; but a row header beside empty cells is data.
  return !!first && rest.every(named('th')) && (first.name === 'th' || (rest.length > 0 && !hasText(first)));
}

const isBold = ({ markdown }: Cell) => markdown === '' || /^(?:\*\*[^*]+\*\*(?:<br>| )?)+$/.test(markdown);

function countHeaderRows(rows: Element[], cells: Cell[][]): number {
  let count = 0;
  while (count < Math.min(rows.length, MAX_HEADER_ROWS) && isHeaderRow(rows[count] as Element)) {
    // Further header rows divide the spans of the one above. Without spans they are subheadings or data.
    const above = cells[count - 1];
    if (above && (cells[count]?.length === 1 || !above.some(spans))) break;
    count++;
  }
  return count === 0 && cells.length > 1 && cells[0]?.every(isBold) ? 1 : count;
}

function formatRow(slots: string[], columns: number[]): string {
  let line = '|';
  for (const column of columns) {
    if (column >= slots.length && columns.length > MAX_PADDED_COLUMNS) break;
    line += slots[column] ? ` ${slots[column]} |` : ' |';
  }
  return line;
}

function writeFlatTable(rows: Element[], writer: Writer): void {
  for (const row of rows) {
    writer.endBlock();
    for (const [index, cell] of cellsOf(row).entries()) {
      if (index > 0) writer.inline.addText(' | ');
      writer.visitChildren(cell);
    }
  }
  writer.endBlock();
}

export const writeTable: Handler = (table, writer) => {
  for (const child of childElements(table)) if (child.name === 'caption') writer.visit(child);
  const rows = rowsOf(table);
  writer.endBlock();
  if (writer.context !== 'paragraph') return writeFlatTable(rows, writer);
  // A lone cell above the header row is the table's title.
  const [first, second] = rows.slice(0, 2).map(cellsOf);
  if (first?.length === 1 && second && second.length > 1 && isHeaderRow(rows[1] as Element)) {
    writeLabel(first[0] as Element, writer);
    rows.shift();
  }
  const cells = readCells(rows, writer);
  const headerRows = countHeaderRows(rows, cells);
  const grid = resolveSpans(cells, headerRows);
  const used = new Set<number>();
  for (const slots of grid) for (let column = 0; column < slots.length; column++) if (slots[column]) used.add(column);
  if (used.size === 0) return;
  const columns = [...used].sort((a, b) => a - b);

  const head = grid.slice(0, headerRows);
  const header: string[] = new Array((columns.at(-1) as number) + 1).fill('');
  for (const column of columns)
    header[column] = [...new Set(head.map((slots) => slots[column]))].filter(Boolean).join(' / ');
  const { output } = writer;
  const headerPiece = output.pieces.length;
  output.write('table', `${formatRow(header, columns)}\n|${'---|'.repeat(columns.length)}`);
  rows.forEach((row, index) => {
    const slots = grid[index] as string[];
    if (index >= headerRows && slots.some(Boolean)) output.write('table', formatRow(slots, columns), true);
    row.endPiece = output.pieces.length;
    row.firstPiece = row.endPiece - 1;
    writer.rows.set(row, headerPiece);
  });
};
