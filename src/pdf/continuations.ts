// Tables and listings that a page break cuts in two.
import { extent, isNear, overlap, type Span } from './geometry.js';
import { isBold, isParagraph, joined } from './lines.js';
import { lastOf, without } from './lists.js';
import type { Block, Line, Paragraph, Table } from './types.js';

const CONTINUED = /\bcontinued\b|\bcont(?:'|’)?d?\.?\)|[续続]/i;

/** Joins the last block of a page to the first of the next, where they are one table or one listing. */
export function joinAcrossPages(blocks: Block[]): Block[] {
  /** The last table or listing in the flow of the text, its last part, and the notices that it is continued. */
  let open: { whole: Block; part: Block; notices: Block[] } | undefined;
  const absorbed: Block[] = [];
  for (const block of blocks) {
    if (open && block.page === open.part.page + 1 && append(open.whole, open.part, block)) {
      absorbed.push(block, ...open.notices.splice(0));
      open.part = block;
    } else if (block.kind === 'table' || block.kind === 'code') open = { whole: block, part: block, notices: [] };
    else if (open?.whole.kind === 'table' && isNotice(block)) open.notices.push(block);
    else if (block.kind !== 'aside') open = undefined;
  }
  return without(blocks, absorbed);
}

const isNotice = (block: Block) =>
  isParagraph(block) &&
  !block.level &&
  block.lines.length === 1 &&
  block.lines[0].text.length < 50 &&
  CONTINUED.test(block.lines[0].text);

function append(whole: Block, part: Block, next: Block): boolean {
  if (whole.kind === 'table' && next.kind === 'table') return appendRows(whole, part as Table, next);
  return whole.kind === 'code' && next.kind === 'code' && appendLines(whole, next);
}

function appendLines(whole: Paragraph, next: Paragraph): boolean {
  const [last, first] = [lastOf(whole.lines), next.lines[0]];
  if (!isNear(last.size, first.size, last.size * 0.04)) return false;
  // Left and right pages may have different margins.
  const shift = whole.margin - next.margin;
  const isSameMargin =
    Math.abs(shift) < 1 || next.margin === extent(next.lines).x0 || whole.margin === extent(whole.lines).x0;
  const [dx, dy] = [isSameMargin ? 0 : shift, last.y + last.size * 1.2 - first.y];
  for (const line of next.lines) {
    for (const placed of [line, ...line.words])
      Object.assign(placed, { x0: placed.x0 + dx, x1: placed.x1 + dx, y: placed.y + dy });
    whole.lines.push(line);
  }
  return true;
}

function appendRows(whole: Table, part: Table, next: Table): boolean {
  const [head = [], first = []] = [whole.cells[0], next.cells[0]];
  if (head.length !== first.length) return false;
  const textOf = (row: Line[][] = []) => row.map(joined).join('|');
  let repeated = 0;
  while (repeated < Math.min(3, next.cells.length) && textOf(next.cells[repeated]) === textOf(whole.cells[repeated]))
    repeated++;
  const hasOwnHead = first.flat().every(isBold) && !lastOf(part.cells).flat().every(isBold);
  if (repeated === 0 && (hasOwnHead || !haveSameColumns(part, next))) return false;

  const rows = next.cells.slice(repeated);
  const [last, [start = []]] = [lastOf(whole.cells), rows];
  // The break may fall within a row.
  const pieces = start.flatMap((cell) => cell.slice(0, 1));
  if (start[0]?.length === 0 && last[0]?.length && pieces.some(({ text }) => /^\p{Ll}+[ ,.]/u.test(text))) {
    whole.cells[whole.cells.length - 1] = last.map((cell, column) => [...cell, ...(start[column] ?? [])]);
    rows.shift();
  }
  for (const row of rows) whole.cells.push(row);
  return true;
}

function haveSameColumns(a: Table, b: Table): boolean {
  const [left, right] = [columnsOf(a), columnsOf(b)];
  const shifts = [0, (left[0]?.x0 ?? 0) - (right[0]?.x0 ?? 0)];
  const agrees = (span: Span, other: Span, shift: number) =>
    span.x0 > span.x1 || other.x0 > other.x1 || overlap(span, { x0: other.x0 + shift, x1: other.x1 + shift }) > 0;
  return shifts.some((shift) => left.every((span, column) => agrees(span, right[column] as Span, shift)));
}

export const columnsOf = ({ cells }: Table): Span[] =>
  (cells[0] ?? []).map((_, column) => extent(cells.flatMap((row) => row[column] ?? [])));
