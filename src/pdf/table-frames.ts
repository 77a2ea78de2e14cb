// The walls and floors of tables: as they are drawn, or as the rows' rules or a bold head imply them.
import { type Box, extent, heightOf, isBetween, isNear, mergeSpans, overlap, type Span, widthOf } from './geometry.js';
import { groupRows, joined, startsSmall, wordsOf } from './lines.js';
import { best, groupBy, lastOf, median, pairsOf, runsOf, type Some, shareOf } from './lists.js';
import { CAPTION } from './markers.js';
import type { Fragment, Layer } from './types.js';

/** Rules this close are one rule, or meet. */
export const SNAP = 3;
const MIN_TABLE_WIDTH = 80;
const MIN_STAGGERED_ROWS = 3;
const MAX_LABEL_WORDS = 5;
/** A step this many times a column's usual one starts a new cell. */
const CELL_STEP = 1.3;

// In ems.
/** Between rules further apart stand many rows, which their alignment shows better. */
const MAX_ROW_HEIGHT = 14;
const MAX_ROW_STEP = 4;
const MAX_RULE_DISTANCE = 2;
/** Cells of one row start within this distance of each other. */
const MAX_STAGGER = 1.2;

// These keep the work on a page linear. More rules in one direction make a drawing.
const MAX_RULES = 300;
const MAX_HEADS = 20;
const MAX_COLUMNS = 12;
const MAX_BASELINES = 300;

/** A level rule, or an upright one with its axes swapped. */
export interface Rule extends Span {
  at: number;
}

export interface Frame {
  across: Rule[];
  down: Rule[];
}

function frameOf(xs: number[], ys: number[]): Frame {
  const rules = (places: number[], ends: number[]) => places.map((at) => ({ at, x0: ends[0] ?? 0, x1: lastOf(ends) }));
  return { across: rules(ys, xs), down: rules(xs, ys) };
}

/** Joins the pieces of each rule, since producers often draw the borders of each cell apart. */
export function rulesAcross(boxes: Box[], snap = SNAP): Rule[] {
  const pieces = boxes
    .filter((box) => widthOf(box) > heightOf(box))
    .map(({ x0, x1, top, bottom }) => ({ x0, x1, at: (top + bottom) / 2 }))
    .sort((a, b) => a.at - b.at);
  const levels = runsOf(pieces, (piece, _, [first]) => piece.at - first.at <= snap);
  const rules = levels.flatMap((level) => mergeSpans(level, SNAP).map((span) => ({ ...span, at: level[0].at })));
  return rules.length > MAX_RULES ? [] : rules;
}

/** A rule between two heights that runs across nearly all of a span. */
export const ruleOver = (span: Span, from: number, to: number, rules: Box[]) =>
  rules.find((rule) => rule.top > from && rule.top < to && overlap(rule, span) > widthOf(span) * 0.9);

/** The sets of rules that touch one another. */
export function findDrawnFrames({ rules }: Layer): Frame[] {
  const reaches = ({ x0, x1 }: Rule, { at }: Rule) => at >= x0 - SNAP && at <= x1 + SNAP;
  const swapped = rules.map(({ x0, x1, top, bottom }) => ({ x0: top, x1: bottom, top: x0, bottom: x1 }));
  const free = { across: new Set(rulesAcross(rules)), down: new Set(rulesAcross(swapped)) };
  const frames: Frame[] = [];
  for (const seed of free.down) {
    const frame: Frame = { across: [], down: [] };
    const visit = (rule: Rule, direction: keyof Frame) => {
      free[direction].delete(rule);
      frame[direction].push(rule);
      const crossing = direction === 'down' ? 'across' : 'down';
      for (const other of free[crossing]) if (reaches(rule, other) && reaches(other, rule)) visit(other, crossing);
    };
    visit(seed, 'down');
    if (frame.across.length > 0) frames.push(frame);
  }
  return frames;
}

/** Walls for the columns that white space alone divides, between those that are drawn at `walls`. */
export function findChannels(fragments: Fragment[], walls: number[]): Rule[] {
  return pairsOf(walls).flatMap(([left, right]) => {
    const rows = groupRows(fragments.filter(({ x0, x1 }) => x0 > left - SNAP && x1 < right + SNAP));
    const divided = rows.filter((row) => row.length > 1);
    if (!divided[0] || divided.length < Math.max(3, rows.length * 0.7)) return [];
    const [{ size, y }] = divided[0];
    // Bullets and currency signs stand apart from their text, and are no column.
    return pairsOf(mergeSpans(divided.flat(), size * 0.5))
      .filter(([before]) => widthOf(before) > size * 1.5)
      .map(([, column]) => ({ at: column.x0 - 1, x0: y - size, x1: lastOf(rows)[0].y }));
  });
}

/** Tables with a rule or a change of shade between their rows, and only white space between columns. */
export function findRowFrames({ rules, shades, fragments }: Layer): Frame[] {
  const edges = shades.flatMap((box) => [box.top, box.bottom].map((y) => ({ ...box, top: y, bottom: y })));
  const long = [rules, edges].flatMap((boxes) => rulesAcross(boxes)).filter((rule) => widthOf(rule) > MIN_TABLE_WIDTH);
  const byEnds = groupBy(
    long.sort((a, b) => a.at - b.at),
    ({ x0, x1 }) => `${Math.round(x0 / SNAP)} ${Math.round(x1 / SNAP)}`,
  );
  return [...byEnds.values()]
    .sort(([a], [b]) => widthOf(b) - widthOf(a))
    .flatMap((stack) => {
      const levels = runsOf(stack, (rule, _, [first]) => rule.at - first.at <= SNAP).map(([{ at }]) => at);
      return levels.length < 3
        ? []
        : frameRows(
            stack[0],
            levels,
            fragments.filter((text) => overlap(text, stack[0]) > 0),
          );
    });
}

function frameRows({ x0: left, x1: right }: Span, levels: number[], fragments: Fragment[]): Frame[] {
  // The first and last row may have no rule on their outer side.
  const reach = median(fragments.map(({ size }) => size)) * 2.2;
  const bands = pairsOf([Math.min(...levels) - reach, ...levels, lastOf(levels) + reach]);
  const tables: { ys: number[]; columns: Span[] }[] = [];
  for (const [index, [top, bottom]] of bands.entries()) {
    const row = fragments.filter((text) => isBetween(text, top, bottom));
    const em = row[0]?.size ?? 0;
    const own = mergeSpans(wordsOf(row), em * 0.65);
    const { x0, x1 } = extent(own);
    if (x0 <= left - SNAP || x1 >= right + SNAP || bottom - top >= em * MAX_ROW_HEIGHT) continue;
    if (row.every(({ words }) => words[0].font.monospace) || row.some(({ words }) => CAPTION.test(joined(words))))
      continue;
    const table = tables.at(-1);
    const isLast = index === bands.length - 1;
    if (table && lastOf(table.ys) === top && (!isLast || own.length >= table.columns.length)) {
      const merged = mergeSpans([...table.columns, ...own], em * 0.6);
      if (merged.length >= Math.max(table.columns.length, own.length)) {
        table.ys.push(bottom);
        table.columns = merged;
        continue;
      }
    }
    if (own.length > 1) tables.push({ ys: [top, bottom], columns: own });
  }
  return tables
    .filter(({ ys, columns }) => ys.length > (columns.length > 2 ? 3 : 4))
    .map(({ ys, columns }) => frameOf([left, ...columns.slice(1).map(({ x0 }) => x0 - 1), right], ys));
}

/** Tables that only their bold head shows: forms to fill in, and rows of wrapped cells that share no baseline. */
export function findHeadedFrames({ fragments, rules }: Layer): Frame[] {
  const rows = groupRows(fragments);
  const isHead = (row: Fragment[]) =>
    row.length > 1 && row.length <= MAX_COLUMNS && wordsOf(row).every(({ font }) => font.bold);
  const heads = rows.filter(isHead).slice(0, MAX_HEADS);
  return heads.flatMap((head) => {
    const columns = columnsUnder(head, rows.slice(rows.indexOf(head) + 1).slice(0, MAX_BASELINES));
    const floors = floorsOfForm(head, columns, rules) ?? floorsOfStaggered(columns);
    if (!floors) return [];
    const all = [...head, ...columns.flat()];
    const [{ y, size }] = head;
    const bottom = Math.max(...all.map((text) => text.y)) + size / 2;
    return frameOf([...head.map(({ x0 }) => x0 - 1), extent(all).x1 + 1], [y - size, ...floors, bottom]);
  });
}

/** The text under each cell of the head, as far down as it starts where the cell does and stays in its column. */
function columnsUnder(head: Some<Fragment>, rows: Some<Fragment>[]): Fragment[][] {
  const columnOf = ({ x0, x1 }: Span) =>
    head.findIndex((cell, index) => x0 > cell.x0 - 1 && x1 < (head[index + 1]?.x0 ?? Infinity));
  const end = pairsOf([head, ...rows]).findIndex(
    ([above, row]) => row[0].y - above[0].y > head[0].size * MAX_ROW_STEP || row.some((text) => columnOf(text) < 0),
  );
  const under = groupBy((end < 0 ? rows : rows.slice(0, end)).flat(), columnOf);
  const isRagged = head.some((cell, index) => shareOf(under.get(index) ?? [], ({ x0 }) => x0 < cell.x0 + 1) < 0.8);
  return isRagged ? [] : head.map((_, index) => under.get(index) ?? []);
}

/** Labels in the first column alone, between a rule above the head and one under the last. */
function floorsOfForm(head: Some<Fragment>, [labels = [], ...others]: Fragment[][], rules: Box[]) {
  const [{ y, size, words }] = head;
  const last = labels.at(-1);
  if (!last || others.flat().length > 0) return undefined;
  // A section's number and title look like a head too.
  if (labels.some((label) => label.words.length > MAX_LABEL_WORDS) || /^\d/.test(words[0].text)) return undefined;
  const reach = size * MAX_RULE_DISTANCE;
  const [above, below] = [y - reach, last.y].map((from) => ruleOver(extent(head), from, from + reach, rules));
  return above && below && isNear(above.x0, below.x0, 1) && isNear(above.x1, below.x1, 1)
    ? labels.map(topOf)
    : undefined;
}

/** Where the baselines agree, the lines of the page show the rows better. */
function floorsOfStaggered(columns: Fragment[][]): number[] | undefined {
  if (columns.length < 3 || columns.some((column) => column.length === 0)) return undefined;
  const longest = (lists: Fragment[][]) => best(lists, ({ length }) => length) ?? [];
  const all = columns.flat();
  const isLevel = (a: Fragment, b: Fragment) => isNear(a.y, b.y, Math.max(a.size, b.size) * MAX_STAGGER);
  const starts = columns.map(cellStarts);
  const rows = longest(
    starts.map((own) =>
      own.filter((start) => starts.some((other) => other !== own && other.some((cell) => isLevel(start, cell)))),
    ),
  );
  if (rows.length < Math.max(MIN_STAGGERED_ROWS, longest(starts).length * 0.7)) return undefined;
  if (new Set(all.map(({ y }) => Math.round(y))).size < longest(columns).length * 1.5) return undefined;
  return rows.map((start) => Math.min(...all.filter((text) => isLevel(start, text)).map(topOf)));
}

function cellStarts(column: Fragment[]): Fragment[] {
  const steps = column.map((text, index) => ({ text, step: text.y - (column[index - 1]?.y ?? -Infinity) }));
  const leading = median(steps.filter(({ text, step }) => step > 1 && startsSmall(text)).map(({ step }) => step));
  return steps.filter(({ text, step }) => step > (leading || text.size * 1.2) * CELL_STEP).map(({ text }) => text);
}

const topOf = ({ y, size }: Fragment) => y - size * 0.6;
