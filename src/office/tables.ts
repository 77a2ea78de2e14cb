import { countLeading } from '../text/sorted.js';
import { append, createElement, type Element, type Node, textOf } from '../tree/nodes.js';
import { linesOf } from './xml.js';

/** In any unit. `bottom` and `right` are where the next one would start. */
export interface Area {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

/** Most cells of a sheet are plain text, which is far smaller than its nodes. */
export interface Cell extends Area {
  text: string;
  nodes?: Node[];
}

export type Box = Area & { nodes: Node[] };

export const FIGURE = /^[^\p{L}\d]*\d\P{L}*$/u;
const YEAR_OR_DATE = /^(?:19|20)\d\d(?:-\d\d-\d\d)?$/;
const NO_ATTRIBUTES = Object.freeze({});
/** A cell's left edge is often a hair off the one above it, in twentieths of a point. */
export const SAME_EDGE = 120;

/** A figure that would not head a column. */
export const isValue = ({ text }: Cell): boolean => FIGURE.test(text) && !YEAR_OR_DATE.test(text);
export const nodesOf = ({ text, nodes }: Cell): Node[] => nodes ?? linesOf(text);
export const byPlace = (a: Area, b: Area): number => a.top - b.top || a.left - b.left;

export function rowsOf(ordered: Cell[]): Cell[][] {
  const rows: Cell[][] = [];
  for (const cell of ordered) {
    const last = rows.at(-1);
    if (last?.[0]?.top === cell.top) last.push(cell);
    else rows.push([cell]);
  }
  return rows;
}

/** The table has a row and a column wherever a cell starts. */
export function writeTable(rows: Cell[][], headerRows: number): Element {
  const lefts = [...new Set(rows.flatMap((row) => row.map(({ left }) => left)))].sort((a, b) => a - b);
  const tops = rows.map((row) => (row[0] as Cell).top);
  const columnOf = new Map(lefts.map((left, column) => [left, column]));
  /** For each column, the first row that no span from above covers. */
  const freeFrom = lefts.map(() => 0);
  const reach = (starts: number[], from: number, end: number) => {
    let count = 1;
    while ((starts[from + count] ?? end) < end) count++;
    return count;
  };
  const lines = rows.map((row, index) => {
    const [line, name] = [createElement('tr'), index < headerRows ? 'th' : 'td'];
    let next = 0;
    for (const cell of row) {
      const column = columnOf.get(cell.left) as number;
      for (; next < column; next++)
        if ((freeFrom[next] as number) <= index) append(line, createElement(name, NO_ATTRIBUTES));
      const [width, height] = [reach(lefts, column, cell.right), reach(tops, index, cell.bottom)];
      next = column + width;
      freeFrom.fill(index + height, column, next);
      const spans = width * height > 1 ? { colspan: String(width), rowspan: String(height) } : NO_ATTRIBUTES;
      append(line, createElement(name, spans, nodesOf(cell)));
    }
    return line;
  });
  return createElement('table', {}, lines);
}

/** Where the file marks no header, the first row is one unless it holds values or a form's labels. */
export function tableOf(boxes: Box[], headerRows = 0): Node[] {
  // A frame around text.
  if (boxes.length < 2) return boxes[0]?.nodes ?? [];
  const cells = boxes.sort(byPlace).map((box) => {
    const [only, more] = box.nodes;
    const nodes = !more && only?.type === 'element' && only.name === 'p' ? only.children : box.nodes;
    return { ...box, nodes, text: box.top === boxes[0]?.top ? box.nodes.map(textOf).join(' ').trim() : '' };
  });
  const rows = rowsOf(cells);
  const isHeaded = rows.length > 1 && !rows[0]?.some((cell) => isValue(cell) || cell.text.endsWith(':'));
  return [writeTable(rows, headerRows || Number(isHeaded))];
}

/** A row as all of Word's formats store it. */
export interface WordRow {
  cells: Node[][];
  /** The row's left edge, and then each cell's right. */
  edges: number[];
  /** For each cell, the neighbour that it is part of. */
  joins: ('above' | 'left' | undefined)[];
  isHeader?: boolean;
}

export function wordTable(rows: WordRow[]): Node[] {
  const boxes: Box[] = [];
  const above = new Map<number, Box>();
  const starts = new Map<number, number>();
  let snapped: number[] = [];
  for (const [top, { cells, edges, joins }] of rows.entries()) {
    snapped = edges.map((edge) => {
      const known = snapped[countLeading(snapped, (other) => other <= edge - SAME_EDGE)] ?? edge;
      return Math.abs(known - edge) < SAME_EDGE ? known : edge;
    });
    let right = snapped[0] ?? 0;
    if (cells.length) starts.set(top, right);
    let before: Box | undefined;
    for (const [index, nodes] of cells.entries()) {
      const left = right;
      right = Math.max(snapped[index + 1] ?? 0, left + 1);
      const origin = joins[index] && (joins[index] === 'left' ? before : above.get(left));
      before = origin ?? { top, left, bottom: top, right, nodes: [] };
      before.bottom = top + 1;
      before.right = Math.max(before.right, right);
      for (const node of nodes) before.nodes.push(node);
      if (origin) continue;
      above.set(left, before);
      boxes.push(before);
    }
  }
  // An indent is one empty cell, however many columns it spans.
  const left = [...starts.values()].reduce((least, start) => Math.min(least, start), Infinity);
  for (const [top, right] of starts) if (right > left) boxes.push({ top, left, bottom: top + 1, right, nodes: [] });
  const firstOfBody = rows.findIndex(({ isHeader }) => !isHeader);
  return tableOf(boxes, firstOfBody < 0 ? rows.length : firstOfBody);
}
