import { extent, widthOf } from './geometry.js';
import { best, count, groupBy, pairsOf, shareOf, sum } from './lists.js';
import type { Fragment, PageItem } from './types.js';

// In ems.
const MIN_COLUMN_WIDTH = 6;
const PROSE_LINE = 9;
const LONG_LINE = 14;
const MAX_LEADING = 1.7;

// These two keep the work on a page linear.
const MAX_DEPTH = 10;
const MAX_EDGES = 10;

/** Items `from` up to `to`, in order of height. */
interface Stretch {
  from: number;
  to: number;
}

/** The items of a stretch stand on either side of a gutter. */
interface Split extends Stretch {
  isRight(item: PageItem): boolean;
}

const longest = <Kind extends Stretch>(stretches: Kind[]) => best(stretches, ({ from, to }) => to - from);

/** Cuts a page into single columns, in reading order. */
export function splitColumns(unsorted: PageItem[], em: number, depth = 0): PageItem[][] {
  const items = unsorted.toSorted((a, b) => Math.round(a.y) - Math.round(b.y) || a.x0 - b.x0);
  const split = depth < MAX_DEPTH && longest(commonLeftEdges(items, em).flatMap((edge) => findSplits(items, edge, em)));
  if (!split) return items.length > 0 ? [items] : [];
  const parts = [items.slice(0, split.from), ...sidesOf(items, split), items.slice(split.to)];
  return parts.flatMap((part) => splitColumns(part, em, depth + 1));
}

function sidesOf(items: PageItem[], { from, to, isRight }: Split): [PageItem[], PageItem[]] {
  const part = items.slice(from, to);
  return [part.filter((item) => !isRight(item)), part.filter(isRight)];
}

function commonLeftEdges(items: PageItem[], em: number): number[] {
  const least = extent(items).x0 + em * MIN_COLUMN_WIDTH;
  const byEdge = groupBy(
    items.filter(({ x0 }) => x0 > least),
    ({ x0 }) => Math.round(x0),
  );
  const sorted = [...byEdge].sort(([, a], [, b]) => sum(b, widthOf) - sum(a, widthOf));
  return sorted.slice(0, MAX_EDGES).map(([edge]) => edge);
}

/** The gutters that end at `edge`, between the items that cross it. */
function findSplits(items: PageItem[], edge: number, em: number): Split[] {
  const isRight = ({ x0 }: PageItem) => x0 >= edge - em * 0.6;
  // A long line may stick out of its column a little.
  const crosses = (item: PageItem) =>
    !isRight(item) && item.x1 > (item.x0 < edge - em * 10 ? edge + em : edge - em * 0.5);
  const crossings = [-1, ...[...items.keys()].filter((index) => crosses(items[index] as PageItem)), items.length];
  return pairsOf(crossings).flatMap(
    ([above, to]) => (to - above > 3 && confirmGutter(items, { from: above + 1, to, isRight }, em)) || [],
  );
}

/**
 * White space also runs down a table, a listing or a list of terms. It is a gutter if the file draws one side and then
 * the other, or failing that, if both sides look like running text.
 */
function confirmGutter(items: PageItem[], strip: Split, em: number): Split | undefined {
  const { isRight } = strip;
  const band = { ...strip, ...tallestBand(items, strip) };
  const [left, right] = sidesOf(items, band);
  const [fewer = 0, more = 0] = [countRows(left), countRows(right)].sort((a, b) => a - b);
  const drawn = items.slice(band.from, band.to).sort((a, b) => a.order - b.order);
  const switches = count(pairsOf(drawn), ([a, b]) => isRight(a) !== isRight(b));
  const narrower = Math.min(width(left), width(right));
  const hasLongLine = (side: PageItem[]) => side.some((item) => widthOf(item) > em * LONG_LINE);
  const enough = fewer >= 3 ? narrower > em * MIN_COLUMN_WIDTH : more >= 2 && hasLongLine(left) && hasLongLine(right);
  if (enough && switches <= Math.max(1, fewer / 4)) {
    // A column may start lower or end higher than its neighbour.
    const leadsRight = (item: PageItem) => (right[0] as PageItem).y - item.y < item.size * MAX_LEADING;
    const above = () => items[band.from - 1] as PageItem;
    while (band.from > strip.from && (!isRight(above()) || leadsRight(above()))) band.from--;
    while (band.to < strip.to && isRight(items[band.to] as PageItem)) band.to++;
    return band;
  }

  const sides = sidesOf(items, strip);
  const ratio = width(sides[0]) / width(sides[1]);
  // With three columns, one side is twice as wide.
  return ratio > 0.4 && ratio < 2.5 && sides.every((side) => isProse(side, em)) ? strip : undefined;
}

/** The longest stretch that cannot be cut into a top drawn first and a bottom drawn afterwards. */
function tallestBand(items: PageItem[], { from, to }: Stretch): Stretch | undefined {
  const bands: (Stretch & { latest: number })[] = [];
  for (let index = from; index < to; index++) {
    const { order } = items[index] as PageItem;
    // An item joins each band above it that has something drawn later.
    const joined = bands.splice(bands.findLastIndex(({ latest }) => latest <= order) + 1);
    bands.push({ from: joined[0]?.from ?? index, to: index + 1, latest: joined.at(-1)?.latest ?? order });
  }
  return longest(bands);
}

/** Long lines, many of which run on from the line above in mid-sentence, as the cells of a table do not. */
function isProse(items: PageItem[], em: number): boolean {
  const long = items.filter((item): item is Fragment => 'words' in item && widthOf(item) > em * PROSE_LINE);
  const runOn = shareOf(long, ({ words: [{ font, text }] }) => !font.monospace && /^[\p{Ll}\p{Lo}]/u.test(text));
  const broad = count(long, (line) => !line.words[0].font.monospace && widthOf(line) > em * LONG_LINE);
  return long.length >= Math.max(3, items.length * 0.6) && (runOn >= 0.4 || broad >= 8);
}

const countRows = (items: PageItem[]) =>
  sum(items, (item, index) =>
    'cells' in item ? item.cells.length : Number(item.y - (items[index - 1]?.y ?? -Infinity) > item.size * 0.6),
  );

const width = (items: PageItem[]) => Math.max(0, widthOf(extent(items)));
