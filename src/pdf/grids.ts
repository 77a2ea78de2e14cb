// Tables whose cells are known before any line is read: from a file's tags, or from a frame.
import { isAnswer } from './answers.js';
import { isBareContents } from './contents.js';
import { extent, isBetween, isNear, midHeight, widthOf } from './geometry.js';
import { buildLines, groupRows, isCode, startsSmall } from './lines.js';
import { ascending, best, count, groupBy, lastOf, pairsOf, runsOf, type Some, shareOf, sum, without } from './lists.js';
import {
  type Frame,
  findChannels,
  findDrawnFrames,
  findHeadedFrames,
  findRowFrames,
  type Rule,
  SNAP,
} from './table-frames.js';
import { isFilled, isValue, joinWrappedRows } from './table-rows.js';
import type { Cells, Fragment, Grid, Layer, Line, TaggedCell, Word } from './types.js';

/** A cell with more lines is a column of the page. */
const MAX_CELL_LINES = 60;
/** Between two rules, more lines than this in three or more columns are many rows. */
const MAX_LINES_IN_ROW = 40;
const MIN_ROWS_IN_ONE_COLUMN = 4;
/** In ems. */
const MIN_EMPTY_COLUMN = 3;
/** A cell that spans rows is repeated in each of them, unless it is longer than this. */
const MAX_REPEATED_CHARS = 80;
const MAX_OVERHANG = 5;
const MAX_TAGGED_CELLS = 20_000;

type Row = Line[][];

/** Takes out the text that stands in a grid, unless the whole grid is a running header. */
export function extractGrids(layer: Layer, isBody: (fragment: Fragment) => boolean) {
  const grids: Grid[] = [];
  let rest = layer.fragments;
  function take(inside: Fragment[], read: (fragments: Some<Fragment>) => Grid | undefined): void {
    const grid = inside.some(isBody) && read(inside as Some<Fragment>);
    if (!grid) return;
    grids.push(grid);
    rest = without(rest, inside);
  }

  const answers = rest.filter(isAnswer);
  for (const [table, inside] of groupBy(rest, ({ words }) => taggedCellIn(words)?.table)) {
    // A form's answers have no tags, and must stay in their cells.
    if (table && !answers.some(({ y }) => inside.some((text) => isNear(text.y, y, text.size))))
      take(inside, () => readTagged(table, inside));
  }
  for (const find of [findDrawnFrames, findRowFrames, findHeadedFrames]) {
    for (const frame of find({ ...layer, fragments: find === findHeadedFrames ? rest.filter(isBody) : rest })) {
      const { xs, ys } = boundariesOf(frame);
      if (xs.length < 3 && ys.length <= MIN_ROWS_IN_ONE_COLUMN) continue;
      const [x0, x1, top] = [xs[0] as number, lastOf(xs), ys[0] as number];
      const isInside = (text: Fragment) => isBetween(text, top, lastOf(ys)) && text.x0 > x0 - SNAP && text.x0 < x1;
      take(rest.filter(isInside), (inside) => {
        const cells = readFramed(inside, { ...frame, down: [...frame.down, ...findChannels(inside, xs)] });
        const [{ size, order }] = inside;
        if (!cells?.[0] || (cells[0].length <= 3 && isBareContents(buildLines(inside)))) return undefined;
        return { cells, x0, x1, y: top + size, size, order };
      });
    }
  }
  return { grids, rest };
}

/** The lines in each cell. `cellsOf` gives the function that says which cell each word of a fragment is in. */
function linesByCell<Cell>(fragments: Fragment[], cellsOf: (fragment: Fragment) => (word: Word) => Cell) {
  const pieces = fragments.flatMap((fragment) =>
    [...groupBy(fragment.words, cellsOf(fragment))].map(([cell, words]) => ({
      ...fragment,
      ...extent(words),
      words,
      cell,
    })),
  );
  return new Map([...groupBy(pieces, ({ cell }) => cell)].map(([cell, own]) => [cell, buildLines(own)]));
}

const taggedCellIn = (words: Word[]) => words.find(({ tag }) => tag?.cell)?.tag?.cell;
const isRepeatable = (lines: Line[]) => sum(lines, ({ text }) => text.length) <= MAX_REPEATED_CHARS;

/** Nothing unless the tags agree with what is on the page. */
function readTagged(table: TaggedCell['table'], fragments: Some<Fragment>): Grid | undefined {
  if (table.rows * table.columns > MAX_TAGGED_CELLS) return undefined;
  const byCell = linesByCell(fragments, ({ words }) => {
    // A drawn bullet has no tag.
    let cell = taggedCellIn(words) as TaggedCell;
    return ({ tag }) => {
      if (tag?.cell?.table === table) cell = tag.cell;
      return cell;
    };
  });
  const all: Cells = Array.from({ length: table.rows }, () => Array.from({ length: table.columns }, () => []));
  const narrow = Array.from({ length: table.columns }, (): Line[] => []);
  const usedRows = new Set<number>();
  for (const [{ row, column, rowSpan, columnSpan }, lines] of byCell) {
    if (lines.length > MAX_CELL_LINES) return undefined;
    for (const cells of all.slice(row, row + (row > 0 && isRepeatable(lines) ? rowSpan : 1))) cells[column] = lines;
    if (columnSpan === 1) narrow[column]?.push(...lines);
    usedRows.add(row);
  }
  // Columns run to the right or to the left, unless a program that tags no empty cells has miscounted them.
  const neighbours = pairsOf(narrow.filter(isFilled).map(extent));
  const runsRight = neighbours.every(([a, b]) => b.x0 > a.x1 - MAX_OVERHANG);
  const runsLeft = neighbours.every(([a, b]) => a.x0 > b.x1 - MAX_OVERHANG);
  if (neighbours.length === 0 || usedRows.size < 2 || !(runsRight || runsLeft)) return undefined;
  const cells = all.filter((_, row) => usedRows.has(row)).map((row) => (runsRight ? row : row.reverse()));
  const { y, size, order } = best(fragments, (text) => -text.y);
  return { cells, ...extent(fragments), y, size, order };
}

/** Where the rules stand, and where the crossing rules end, for a table that is open at its sides. */
function boundariesOf({ across, down }: Frame): { xs: number[]; ys: number[] } {
  function along(rules: Rule[], crossing: Rule[]): number[] {
    const { x0, x1 } = extent(crossing);
    const places = ascending([x0, x1, ...rules.map(({ at }) => at)]);
    return runsOf(places, (at, before) => at - before <= SNAP).map(([first]) => first);
  }
  return { xs: along(down, across), ys: along(across, down) };
}

function readFramed(fragments: Some<Fragment>, frame: Frame): Cells | undefined {
  const { xs, ys } = boundariesOf(frame);
  const bands = [...groupBy(fragments, (text) => ys.findLast((y) => y < midHeight(text)) ?? 0)].sort(
    ([a], [b]) => a - b,
  );
  const rulesAbove = new Map<Row, Rule[]>();
  const rows = bands.flatMap(([top, band], index) => {
    const whole = toRow(band, frame, xs);
    const lines = groupRows(band);
    const isHead = index === 0 && bands.length > 1 && lines.length < 5;
    if (lines.length > 1 && !isHead && holdsManyRows(whole, lines.length, bands.length))
      return joinWrappedRows(lines.map((line) => toRow(line, frame, xs)));
    const rules = frame.across.filter(({ at }) => Math.abs(at - top) <= SNAP);
    rulesAbove.set(whole, rules);
    return [whole];
  });
  const keeping = (used: boolean[]) => rows.map((row) => row.filter((_, column) => used[column]));
  const hasText = xs.slice(1).map((_, column) => rows.some((row) => row[column]?.length));
  if (!isTable(keeping(hasText), ys.length - 1)) return undefined;

  const height = lastOf(ys) - Math.min(...ys);
  const isWall = (x: number) =>
    frame.down.some((rule) => Math.abs(rule.at - x) <= SNAP && widthOf(rule) > height * 0.9);
  const used = pairsOf(xs).map(([left, right], column) => {
    const x = (left + right) / 2;
    const isOpenAbove = (row: Row) => rulesAbove.get(row)?.every(({ x0, x1 }) => x < x0 || x > x1);
    for (const span of runsOf(rows, isOpenAbove)) fillSpan(span, column, span[0] === rows[0]);
    // An empty column between two walls is there to be filled in. A narrow one is only padding.
    return hasText[column] || (right - left > fragments[0].size * MIN_EMPTY_COLUMN && isWall(left) && isWall(right));
  });
  return keeping(used);
}

function toRow(fragments: Fragment[], { down }: Frame, xs: number[]): Row {
  const starts = xs.slice(0, -1);
  const startAt = (x: number) => starts.findLast((at) => at <= x) ?? (xs[0] as number);
  const cells = linesByCell(fragments, (fragment) => {
    const y = midHeight(fragment);
    // A cell that spans columns lacks the rules between them, and its text goes in the first.
    const walls = down.filter(({ x0, x1 }) => x0 < y && x1 > y).map(({ at }) => at);
    // Text that is beside other text, within such a cell, is in a cell of its own.
    const beside = fragments.findLast((other) => other.x1 < fragment.x0 && isNear(other.y, fragment.y, 1));
    const start = startAt(fragment.x0 + fragment.size * 0.3);
    if (beside && beside.x1 < start + SNAP) walls.push(start);
    return (word) => startAt(Math.max(...walls.filter((x) => x < word.x0 + word.size * 0.3)));
  });
  return starts.map((start) => cells.get(start) ?? []);
}

/** Many tables have a rule under the head alone, or between groups of rows. */
function holdsManyRows(band: Row, lineCount: number, bandCount: number): boolean {
  const cells = band.filter(isFilled);
  const haveLines = (least: number, share: number) =>
    count(cells, (cell) => cell.length >= least) > Math.max(1, cells.length * share);
  const values = cells.filter((cell) => cell.length > 1 && shareOf(cell, isValue) > 0.7);
  const fewest = Math.min(...values.map((cell) => cell.length));
  // Numbers do not wrap, so two in a column are in two rows.
  if (values.length > (fewest > 2 ? 0 : 1) && haveLines(fewest, 0.7)) return true;
  if (bandCount < 3 && lineCount > MAX_LINES_IN_ROW && cells.length > 2) return true;
  const isFull = haveLines(lineCount * 0.8, 0.5) || (cells.length === 1 && bandCount === 2 && band.length > 1);
  const wraps = cells.some((cell) => cell.slice(1).some((line) => line.words.length > 3 && startsSmall(line)));
  return lineCount > (bandCount > 3 ? 2 : 1) && isFull && !wraps;
}

/** Gathers the text of a cell that spans rows, wherever it stands in them. */
function fillSpan(span: Row[], column: number, isHead: boolean): void {
  const lines = span.flatMap((row) => row[column] ?? []);
  // A column of labels may simply have no rules.
  if (span.every((row) => row[column]?.length) || pairsOf(lines).some(([a, b]) => b.y - a.y > b.size * 1.7)) return;
  for (const [index, row] of span.entries()) row[column] = index === 0 || (!isHead && isRepeatable(lines)) ? lines : [];
}

function isTable(rows: Row[], bandCount: number): boolean {
  const cells = rows.flat();
  const [head = []] = rows;
  if (cells.some((cell) => cell.length > MAX_CELL_LINES)) return false;
  if (head.length === 1) {
    const areShort = cells.every((cell) => cell.length < 3 && !cell.some(isCode));
    return rows.length >= MIN_ROWS_IN_ONE_COLUMN && rows.length === bandCount && areShort;
  }
  const full = rows.filter((row) => count(row, isFilled) > 1);
  if (shareOf(full, isCutThrough) > 0.5) return false;
  // A listing's box may have a button in its corner.
  if (full.length < 2 && shareOf(cells.flat(), isCode) > 0.7) return false;
  // A form has a head, and little else.
  const isForm = head.slice(1).every(isFilled) && full[0] === head && Math.max(rows.length, bandCount) > 2;
  return isForm || (full.length > 1 && shareOf(cells, isFilled) > 0.3);
}

/** Whether a row's cells are only a space apart, as when the edge of some box lies behind running text. */
const isCutThrough = (row: Row) =>
  pairsOf(row.flatMap((cell) => cell.slice(0, 1))).every(
    ([before, { x0, size, words }]) =>
      x0 > before.x1 && x0 - before.x1 < size * (words[0].font.monospace ? 0.62 : 0.35),
  );
