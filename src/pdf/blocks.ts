import { MARGIN_ZONE } from './furniture.js';
import { isNear, widthOf } from './geometry.js';
import {
  type CutParagraph,
  continues,
  continuesCode,
  findMargins,
  measureLeading,
  resumes,
  SAME_SIZE,
} from './line-breaks.js';
import { isCode, isLine } from './lines.js';
import { lastOf } from './lists.js';
import { CAPTION, markerOf } from './markers.js';
import type { Bookmark } from './navigation.js';
import type { Block, Column, Line, Paragraph } from './types.js';

/** A paragraph may go on after this many blocks of a figure or table. */
const MAX_FLOAT_BLOCKS = 40;

/** Joins lines into paragraphs and listings, across columns and pages too. */
export function buildBlocks(columns: Column[], bodySize: number, headings: Map<Line, Bookmark>): Block[] {
  const leadingOf = measureLeading(columns);
  const blocks: Block[] = [];
  /** A paragraph that the end of its column may have cut off, and how many blocks have come since. */
  let open: (CutParagraph & { floats: number }) | undefined;

  for (const column of columns) {
    const margins = findMargins(column);
    const marginAt = (line: Line) => margins.get(line) ?? column.x1;
    const goesOn = (block: Paragraph, line: Line) => {
      const above = lastOf(block.lines);
      if (headings.has(line) || headings.has(above)) return headings.get(line) === headings.get(above);
      if (block.kind === 'code') return continuesCode(above, line);
      return continues(block, line, column, marginAt(above), leadingOf(line));
    };
    let current: Paragraph | undefined;
    let last: Paragraph | undefined;
    if (column.opensPanel) open = undefined;

    for (const row of column.rows) {
      if (!isLine(row)) {
        blocks.push(row);
        current = undefined;
        if (row.kind === 'formula') last = open = undefined;
        if (open) open.floats++;
        continue;
      }
      if (current && goesOn(current, row)) {
        current.lines.push(row);
        if (current.kind !== 'code' && column.entries.has(row)) current.kind = 'entry';
        continue;
      }
      current = startBlock(row, column, headings.get(row));
      const isText = current.kind === 'text' && !current.level;
      if (open && isText && resumes(open, row, column, open.floats > 0)) {
        current = open.paragraph;
        current.lines.push(row);
        [last, open] = [open.paragraph, undefined];
        continue;
      }
      blocks.push(current);
      if (column.aside) continue;

      // Captions, and the labels of figures, stand outside the flow of the text.
      const isCaption = CAPTION.test(row.text);
      const isWide = widthOf(row) > widthOf(column) * 0.7;
      const isBody = !isCaption && isWide && isNear(row.size, bodySize, bodySize * SAME_SIZE);
      const isTitle = !isCaption && row.size > bodySize * 1.25;
      if (open && (!isText || isBody || isTitle || ++open.floats > MAX_FLOAT_BLOCKS)) open = undefined;
      const isSmaller = last !== undefined && row.size < Math.min(bodySize, last.lines[0].size) * 0.96;
      if (!isText) last = undefined;
      else if (!isCaption && !open && !isSmaller) last = current;
    }
    if (last) open = { paragraph: last, column, margin: marginAt(lastOf(last.lines)), floats: 0 };
  }
  return blocks;
}

function startBlock(line: Line, column: Column, heading?: Bookmark): Paragraph {
  const { top, bottom } = column.bounds;
  const isMarginal = Math.min(line.y - top, bottom - line.y) < (bottom - top) * MARGIN_ZONE;
  const start: Paragraph = { kind: 'text', page: column.page, lines: [line], margin: column.x0, isMarginal };
  if (heading) return { ...start, level: heading.level };
  if (column.entries.has(line)) return { ...start, kind: 'entry' };
  if (column.aside) return { ...start, kind: 'aside' };
  const marker = markerOf(line);
  const isAddress = /^(?:https?:\/\/\S+|\S+@\S+)$/.test(line.text.slice(0, 300)) && line.words[0].href;
  if (!marker && !isAddress && isCode(line)) return { ...start, kind: 'code' };
  return { ...start, marker, opensPanel: column.opensPanel && line === column.rows[0] };
}
