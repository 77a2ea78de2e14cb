// A slide sets boxes of text side by side, with no running text or order of drawing to show that they are columns.
import { type Box, extent, heightOf, isNear, mergeSpans, overlap, type Span, widthOf } from './geometry.js';
import { groupRows } from './lines.js';
import { count, lastOf, pairsOf, shareOf, sum } from './lists.js';
import type { Fragment, PageItem } from './types.js';

// In ems.
const MIN_CHANNEL = 1.2;
const MIN_PANEL_WIDTH = 5;
/** A landscape page with more is a table, or text in columns. */
const MAX_WORDS = 500;
const MAX_PANELS = 5;

export const isSlide = (page: Box) => widthOf(page) >= heightOf(page) * 1.25;
const smallestSize = (items: PageItem[] = []) => Math.min(...items.map(({ size }) => size));
const isWide = (span: Span, em: number) => widthOf(span) > em * MIN_PANEL_WIDTH;
const inLastSize = (items: PageItem[]) => count(items, ({ size }) => isNear(size, lastOf(items).size, 0.5));

/** Cuts a landscape page into its panels and the stretches above and below them, in reading order. */
export function splitPanels(items: PageItem[], bounds: Box): { items: PageItem[]; isPanel?: true }[] {
  const words = sum(items, (item) => ('words' in item ? item.words.length : 1));
  if (!isSlide(bounds) || words > MAX_WORDS) return [{ items }];
  const rows = groupRows(items);
  const parts: ReturnType<typeof splitPanels> = [{ items: [] }];
  for (let start = 0; start < rows.length; ) {
    const { end, spans } = findBand(rows, start);
    const band = rows.slice(start, end).flat();
    const panels = spans.map((span) => band.filter((item) => overlap(item, span) > 0));
    if (!standsAlone(rows, start) && arePanels(panels)) {
      parts.push(...panels.map((panel) => ({ items: panel, isPanel: true as const })), { items: [] });
      start = end;
    } else {
      // What is a table as a whole has no panels in its lower rows.
      const next = spans.length > 1 && end - start > 3 && inLastSize(band) > band.length * 0.7 ? end : start + 1;
      lastOf(parts).items.push(...rows.slice(start, next).flat());
      start = next;
    }
  }
  return parts;
}

/** The rows from `start` on that keep the white channels between the items of the first few. */
function findBand(rows: PageItem[][], start: number): { end: number; spans: Span[] } {
  const em = smallestSize(rows[start]);
  let spans: Span[] = [];
  let end = start;
  for (; end < rows.length; end++) {
    const merged = mergeSpans([...spans, ...(rows[end] as PageItem[])], em * MIN_CHANNEL);
    if ((end > start && merged.length < 2) || count(spans, (span) => isWide(span, em)) > merged.length) break;
    spans = merged;
  }
  return { end, spans };
}

/** Whether a row is one text with room under it, like a title, which belongs to no panel. */
function standsAlone(rows: PageItem[][], index: number): boolean {
  const [[item, beside] = [], [below] = []] = [rows[index], rows[index + 1]];
  if (!item || beside || !below || 'cells' in item) return false;
  return below.y - item.y > Math.min(item.size, below.size) * 3;
}

/** Panels have a head in one type over text in another, or bullets. The columns of a table are even. */
function arePanels(panels: PageItem[][]): boolean {
  if (panels.length < 2 || panels.length > MAX_PANELS) return false;
  const texts = panels.map((panel) => panel.filter((item): item is Fragment => 'words' in item));
  if (!panels.every((panel) => isWide(extent(panel), smallestSize(panel)))) return false;
  const hasBullets = texts.some((panel) => count(panel, ({ words }) => /^[•▪◦●■➢►]/.test(words[0].text)) > 1);
  const isHeaded = (panel: PageItem[]) =>
    panel.some(({ size }) => Math.abs(size / (panel[0] as PageItem).size - 1) > 0.12);
  return (hasBullets || shareOf(panels, isHeaded) > 0.5) && !shareRows(texts);
}

/** Whether, below their heads, the columns start three or more passages of one size at the same heights. */
function shareRows(columns: Fragment[][]): boolean {
  const isBulleted = ({ words }: Fragment) => !/^[\p{L}\p{N}$€£(]/u.test(words[0].text);
  if (columns.every((column) => column.some(isBulleted))) return false;
  const [first = [], ...others] = columns.map((column) =>
    pairsOf(column).flatMap(([above, item]) => (item.y - above.y > item.size * 1.7 ? item : [])),
  );
  const isShared = ({ y, size }: Fragment) => others.every((starts) => starts.some((item) => isNear(item.y, y, size)));
  return inLastSize(first.filter(isShared)) >= 3;
}
