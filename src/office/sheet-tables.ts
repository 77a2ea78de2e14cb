import type { Element } from '../tree/nodes.js';
import { type Cell, FIGURE, isValue, nodesOf, rowsOf, writeTable } from './tables.js';
import { element } from './xml.js';

/** Bounds the work on a sheet laid out as a chessboard. */
const MAX_CUTS_DEEP = 3;

const isFigure = ({ text }: Cell) => FIGURE.test(text);
const isLabels = (row: Cell[]) => row.length > 1 && !row.some(isValue);
const endOf = (row: Cell[], edge: 'right' | 'bottom') => row.reduce((end, cell) => Math.max(end, cell[edge]), 0);

/** Tables side by side: empty columns part them, and they start or end on different rows. A spacer column does neither. */
function cutAcross(cells: Cell[]): Cell[][] {
  const used: boolean[] = [];
  for (const { left, right } of cells) for (let column = left; column < right; column++) used[column] = true;
  let count = 0;
  const bandOf = used.map((_, column) => (used[column - 1] ? count : ++count));
  const bands = Array.from({ length: count }, (): Cell[] => []);
  for (const cell of count > 1 ? cells : []) bands[(bandOf[cell.left] as number) - 1]?.push(cell);
  const extents = new Set(bands.map((band) => `${band[0]?.top} ${band.at(-1)?.top}`));
  const hasHeader = (band: Cell[]) =>
    rowsOf(band)
      .find((row) => row.length > 1)
      ?.some((cell) => !isFigure(cell));
  return extents.size === count && bands.every(hasHeader) ? bands : [cells];
}

/** Tables one above another. An empty row alone is often a spacer, and the rows after it still need their header. */
function cutDown(cells: Cell[]): Cell[][] {
  const rows = rowsOf(cells);
  const tables: Cell[][] = [];
  let header: Cell[] = [];
  let bottom = 0;
  function opensTable(opening: Cell[] = [], above: Cell[] = []) {
    const isHeader =
      isLabels(opening) &&
      (!opening.some(isFigure) || opening.length !== header.length || opening.slice(1).every(isFigure));
    const isMoved = opening[0]?.left !== header[0]?.left || endOf(opening, 'right') !== endOf(header, 'right');
    return isHeader && (isMoved || above.some(isFigure));
  }
  for (const [index, row] of rows.entries()) {
    const followsTable = header.length && (row[0] as Cell).top > bottom;
    // A lone cell may be the title of the table under it.
    if (!index || (followsTable && opensTable(row.length === 1 ? rows[index + 1] : row, rows[index - 1]))) {
      tables.push([]);
      header = [];
    }
    if (row.length > 1 && !header.length) header = row;
    tables.at(-1)?.push(...row);
    bottom = Math.max(bottom, endOf(row, 'bottom'));
  }
  return tables;
}

function regionsOf(cells: Cell[], depth = 0): Cell[][] {
  const across = cutAcross(cells);
  const parts = across.length > 1 ? across : cutDown(cells);
  return parts.length > 1 && depth < MAX_CUTS_DEEP ? parts.flatMap((part) => regionsOf(part, depth + 1)) : parts;
}

/** A header takes a second row where the first has merged cells for it to divide. */
function countHeaderRows([first = [], second = []]: Cell[][]): number {
  // Columns numbered 1, 2, 3 after a label.
  const isSeries = second.length && first.length > 3 && first.slice(1).every(({ text }, at) => text === `${at + 1}`);
  if (first.filter(isValue).length * 2 >= first.length && !isSeries) return 0;
  const merged = first.filter(({ left, right }) => right - left > 1);
  const divides = ({ left }: Cell) => merged.some((cell) => left > cell.left && left < cell.right);
  return isLabels(second) && second.some(divides) ? 2 : 1;
}

function isTitle([cell, beside]: Cell[], [next]: Cell[] = []): boolean {
  if (!cell || beside) return false;
  // A lone cell that spans some of the next row's columns, but not the first, heads those columns.
  const heads = cell.right - cell.left > 1 && next?.top === cell.top + 1 && next.left < cell.left;
  return !heads && cell.bottom <= (next?.top ?? Infinity);
}

/** A sheet's cells, in reading order, as the tables that they form. Titles above a table become paragraphs. */
export function writeTables(cells: Cell[]): Element[] {
  return regionsOf(cells).flatMap((region) => {
    const rows = rowsOf(region);
    const firstOfTable = rows.findIndex((row, index) => !isTitle(row, rows[index + 1]));
    // One column is a table too, unless it is a single cell.
    const titles = rows.splice(0, region.length === 1 ? 1 : firstOfTable).flat();
    const paragraphs = titles.map((cell) => element('p', nodesOf(cell)));
    return rows.length ? [...paragraphs, writeTable(rows, countHeaderRows(rows))] : paragraphs;
  });
}
