// From placed words to blocks in reading order.
import { withAlignedTables } from './aligned-tables.js';
import { buildBlocks } from './blocks.js';
import { findTargets, matchBookmarks } from './bookmarks.js';
import { joinWrappedEntries, markEntries } from './contents.js';
import { joinAcrossPages } from './continuations.js';
import { runsBackward, turnColumn } from './directions.js';
import { extractFigures, findLogos, placeFigures } from './figures.js';
import { withFormulas } from './formulas.js';
import { findFurniture, withoutLineNumbers } from './furniture.js';
import { type Box, extent, heightOf, isNear, widthOf } from './geometry.js';
import { extractGrids } from './grids.js';
import { splitColumns } from './gutters.js';
import { markHeadings } from './headings.js';
import { buildLines, isLine, isSuperscript, joined, SMALL_TYPE } from './lines.js';
import { commonest, runsOf, sum, without } from './lists.js';
import { addDrawnBullets } from './markers.js';
import type { Navigation } from './navigation.js';
import { isSlide, splitPanels } from './panels.js';
import type { Column, Figure, Fragment, Layer, Line, Page, PageItem, Row } from './types.js';

/** A page with more rules is a drawing. */
const MAX_SEPARATORS = 500;
const MAX_FOOTNOTE_LINES = 40;
/** In ems. The rule above footnotes is much shorter than a line. */
const FOOTNOTE_RULE = { shortest: 3, longest: 17 };

type ColumnFrame = Pick<Column, 'page' | 'bounds' | 'aside'>;

/** Pages that are not `wanted` only show what is usual, and what recurs. */
export function layOut(pages: Page[], wanted: Set<number>, navigation: Navigation, keepFurniture: boolean) {
  const bodySize = measureBodySize(pages);
  const furniture = findFurniture(pages, bodySize);
  const isBody = (fragment: Fragment) => !furniture.has(fragment);
  const logos = findLogos(pages);
  const columns: Column[] = [];
  const figures: Figure[] = [];
  for (const page of pages.filter(({ number }) => wanted.has(number))) {
    const body = page.layers[0]?.fragments.filter(isBody) ?? [];
    const drawn = extractFigures(
      page.pictures.filter((picture) => !logos.has(picture)),
      body,
      page,
      bodySize,
    );
    figures.push(...drawn.figures);
    for (const [index, layer] of page.layers.entries()) {
      const fragments = without(layer.fragments, drawn.taken);
      addDrawnBullets(fragments, layer.dots);
      const { grids, rest } = extractGrids({ ...layer, fragments }, isBody);
      const place = { page: page.number, bounds: layer.bounds, aside: index > 0 };
      const items = [...withoutLineNumbers(rest.filter(isBody)), ...grids];
      for (const column of toColumns(items, layer, place, bodySize)) columns.push(column);
      const margins = keepFurniture ? buildLines(rest.filter((fragment) => !isBody(fragment))) : [];
      for (const line of margins) columns.push(createColumn({ ...place, aside: true }, [line]));
    }
  }
  const headings = matchBookmarks(columns, navigation.bookmarks);
  const targets = findTargets(columns, navigation.destinations, headings);
  const text = buildBlocks(columns, bodySize, headings);
  const { blocks, title } = markHeadings(placeFigures(text, figures, columns), bodySize);
  return { blocks: joinAcrossPages(blocks), targets, title: title && joined(title.lines) };
}

/** The size of most of the text, not counting code unless there is little else. */
function measureBodySize(pages: Page[]): number {
  const texts = pages.flatMap(({ layers: [layer] }) => {
    if (!layer) return [];
    const { fragments, bounds } = layer;
    const footer = bounds.bottom - heightOf(bounds) * 0.12;
    // A slide's title may be its longest text.
    const header = isSlide(bounds) ? bounds.top + heightOf(bounds) / 4 : -Infinity;
    return fragments.map(({ words, size, y }) => {
      // Short fragments are mostly cells and labels, and the foot of the page has the small print.
      const weight = words.length > 5 && y > header && y < footer ? 1 : 0.3;
      return { size, length: sum(words, ({ text, font }) => text.length * (font.monospace ? 0.1 : weight)) };
    });
  });
  return (
    commonest(
      texts,
      ({ size }) => Math.round(size * 10) / 10,
      ({ length }) => length,
    ) || 10
  );
}

function toColumns(body: PageItem[], { rules }: Layer, place: ColumnFrame, bodySize: number): Column[] {
  const separators = rules.length > MAX_SEPARATORS ? [] : rules;
  const [columns, notes]: [Column[], Column[]] = [[], []];
  // The columns of a right-to-left page are those of its mirror image.
  const isBackward = runsBackward(body.filter((item) => 'words' in item));
  const mirror = (items: PageItem[]) =>
    isBackward ? items.map((item) => ({ ...item, x0: -item.x1, x1: -item.x0 })) : items;
  for (const part of splitPanels(mirror(body), place.bounds)) {
    for (const [index, items] of splitColumns(part.items, bodySize).entries()) {
      const rows = runsOf(mirror(items), (item, above) => 'words' in item && 'words' in above).flatMap<Row>((run) =>
        'cells' in run[0] ? { kind: 'table', page: place.page, cells: run[0].cells } : buildLines(run as Fragment[]),
      );
      const footnotes = rows.splice(findFootnotes(rows, separators, bodySize, notes.at(-1)?.rows[0]));
      if (rows.length > 0) columns.push({ ...createColumn(place, rows), opensPanel: part.isPanel && index === 0 });
      if (footnotes.length > 0) notes.push(createColumn({ ...place, aside: true }, footnotes));
    }
  }
  for (const column of columns) {
    column.rows = withFormulas(column, separators);
    column.rows = withAlignedTables(column, separators);
    turnColumn(column);
  }
  return [...columns, ...notes];
}

function createColumn(place: ColumnFrame, rows: Row[]): Column {
  const lines = rows.filter(isLine);
  // One line that sticks out does not move the margin.
  const ends = lines.map((line) => line.x1).sort((a, b) => b - a);
  const x1 = ends.find((end, index) => index < 4 && end - (ends[index + 2] ?? -Infinity) < 1) ?? ends[0] ?? 0;
  const entries = markEntries(lines);
  return { ...place, rows: joinWrappedEntries(rows, entries), x0: extent(lines).x0, x1, entries };
}

/**
 * Where the footnotes start: small type at the foot of a column, under a short rule, with a raised mark, or going on
 * from `earlier`, the first line of the notes in the column before.
 */
function findFootnotes(rows: Row[], rules: Box[], bodySize: number, earlier: Row | undefined): number {
  const firstSmall = rows.findLastIndex((row) => !isLine(row) || row.size > bodySize * SMALL_TYPE) + 1;
  for (let index = Math.max(1, firstSmall, rows.length - MAX_FOOTNOTE_LINES); index < rows.length; index++) {
    const [above, line] = [rows[index - 1], rows[index] as Line];
    const { words, text, x0, y, size } = line;
    if (isLine(above) && y - above.y < size * 1.4) continue;
    if (isSuperscript(words[0], line) || /^[*∗†‡§]/.test(text)) return index;
    const isSeparator = (rule: Box) =>
      rule.top < y - size * 0.6 &&
      rule.top > Math.max(y - size * 2.2, isLine(above) ? above.y + 3 : y) &&
      isNear(rule.x0, x0, bodySize * 3) &&
      widthOf(rule) > bodySize * FOOTNOTE_RULE.shortest &&
      widthOf(rule) < bodySize * FOOTNOTE_RULE.longest;
    const goesOn = isLine(earlier) && isNear(earlier.size, size, 0.1) && isNear(earlier.y, y, 1);
    if (index === firstSmall && (rules.some(isSeparator) || goesOn || /^\d{1,3}\.? /.test(text))) return index;
  }
  return rows.length;
}
