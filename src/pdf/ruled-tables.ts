import { extent } from './columns.js';
import { buildLines, groupRows } from './lines.js';
import type { Box, Cells, Fragment, Grid, Line, Word } from './types.js';

/** Rules this close are one rule, or meet. */
const SNAP = 3;
/** More rules than this in one direction make a drawing. The limit keeps the work on a page linear. */
const MAX_RULES = 300;
/** A cell with more lines is a column of the page. */
const MAX_CELL_LINES = 30;

interface Rule {
  at: number;
  from: number;
  to: number;
}

interface Frame {
  across: Rule[];
  down: Rule[];
}

/** Takes out the text that stands in a grid of rules, unless the whole grid is a running header. */
export function extractGrids(
  fragments: Fragment[],
  rules: Box[],
  furniture: Set<Fragment>,
): { grids: Grid[]; rest: Fragment[] } {
  const isAcross = ({ x0, x1, top, bottom }: Box) => x1 - x0 > bottom - top;
  const across = merge(
    rules.filter(isAcross).map((box) => ({ at: (box.top + box.bottom) / 2, from: box.x0, to: box.x1 })),
  );
  const down = merge(
    rules.filter((box) => !isAcross(box)).map((box) => ({ at: (box.x0 + box.x1) / 2, from: box.top, to: box.bottom })),
  );
  const grids: Grid[] = [];
  let rest = fragments;
  if (across.length > MAX_RULES || down.length > MAX_RULES) return { grids, rest };

  for (const frame of findFrames(across, down)) {
    const xs = boundaries(frame.down, frame.across);
    const ys = boundaries(frame.across, frame.down);
    if (xs.length < 3) continue;
    const [x0 = 0, x1 = 0, top = 0, bottom = 0] = [xs[0], xs.at(-1), ys[0], ys.at(-1)];
    const isInside = (item: Fragment) =>
      middle(item) > top && middle(item) < bottom && item.x0 > x0 - SNAP && item.x0 < x1;
    const inside = rest.filter(isInside);
    if (inside.every((item) => furniture.has(item))) continue;
    const cells = fillCells(inside, frame, xs, ys);
    if (!cells) continue;
    const { size, order } = inside[0] as Fragment;
    grids.push({ cells, x0, x1, y: top + size, size, order });
    rest = rest.filter((item) => !isInside(item));
  }
  return { grids, rest };
}

/** Joins the pieces of each rule, since producers often draw the borders of each cell apart. */
function merge(pieces: Rule[]): Rule[] {
  let at = -Infinity;
  for (const piece of pieces.sort((a, b) => a.at - b.at)) {
    if (piece.at - at > SNAP) at = piece.at;
    piece.at = at;
  }
  const rules: Rule[] = [];
  for (const piece of pieces.sort((a, b) => a.at - b.at || a.from - b.from)) {
    const last = rules.at(-1);
    if (last?.at === piece.at && piece.from <= last.to + SNAP) last.to = Math.max(last.to, piece.to);
    else rules.push(piece);
  }
  return rules;
}

/** The sets of rules that touch one another. */
function findFrames(across: Rule[], down: Rule[]): Frame[] {
  const reaches = (rule: Rule, other: Rule) => other.at >= rule.from - SNAP && other.at <= rule.to + SNAP;
  const free = { across: new Set(across), down: new Set(down) };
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

/** Where the rules stand, and where the crossing rules end, for a table that is open at its sides. */
function boundaries(rules: Rule[], crossing: Rule[]): number[] {
  const ends = extent(crossing.map(({ from, to }) => ({ x0: from, x1: to })));
  return [ends.x0, ends.x1, ...rules.map((rule) => rule.at)]
    .sort((a, b) => a - b)
    .filter((at, index, all) => at - (all[index - 1] ?? -Infinity) > SNAP);
}

function fillCells(fragments: Fragment[], frame: Frame, xs: number[], ys: number[]): Cells | undefined {
  const bands = ys.slice(1).map((): Fragment[] => []);
  for (const fragment of fragments) bands[ys.findLastIndex((y) => y < middle(fragment))]?.push(fragment);

  const filled = bands.filter((band) => band.length > 0);
  const toCells = (row: Fragment[]) => {
    const y = middle(row[0] as Fragment);
    // A cell that spans columns lacks the rules between them, and its text goes in the first.
    const walls = frame.down.filter((rule) => rule.from < y && rule.to > y).map((rule) => rule.at);
    const cells = xs.slice(1).map((): Fragment[] => []);
    for (const fragment of row) {
      const columnOf = (word: Word) => {
        const wall = walls.reduce((last, x) => (x < word.x0 + word.size * 0.3 && x > last ? x : last), -Infinity);
        return Math.min(
          cells.length - 1,
          Math.max(
            0,
            xs.findLastIndex((x) => x <= wall),
          ),
        );
      };
      for (const word of fragment.words) {
        const cell = cells[columnOf(word)] as Fragment[];
        const piece = cell.at(-1);
        if (piece?.order === fragment.order) {
          piece.words.push(word);
          piece.x1 = word.x1;
        } else cell.push({ ...fragment, x0: word.x0, x1: word.x1, words: [word] });
      }
    }
    return cells.map(buildLines);
  };

  const rows = filled.flatMap((band) => {
    const whole = toCells(band);
    const lines = groupRows(band);
    // Many tables have rules under their heads alone. Then each full line is a row.
    const counts = whole.map((cell) => cell.length).filter(Boolean);
    const isStack =
      counts.length > 1 && counts.filter((count) => count >= lines.length * 0.8).length > counts.length / 2;
    const wraps = whole.some((cell) =>
      cell.some((line, index) => index > 0 && line.words.length > 3 && /^\p{Ll}/u.test(line.text)),
    );
    return lines.length > (filled.length > 3 ? 2 : 1) && isStack && !wraps ? lines.map(toCells) : [whole];
  });
  const used = xs.slice(1).map((_, column) => rows.some((row) => row[column]?.length));
  const cells = rows.map((row) => row.filter((_, column) => used[column]));
  const all = cells.flat();
  const full = cells.filter((row) => row.filter((cell) => cell.length > 0).length > 1);
  const isTable =
    full.length > 1 &&
    full.filter(isCutThrough).length <= full.length / 2 &&
    all.filter((cell) => cell.length > 0).length > all.length * 0.3 &&
    all.every((cell) => cell.length <= MAX_CELL_LINES);
  return isTable ? cells : undefined;
}

/** Whether two cells are only a space apart, as when the edge of some box lies behind running text. */
function isCutThrough(row: Line[][]): boolean {
  const lines = row.flatMap((cell) => cell.slice(0, 1));
  return lines.slice(1).every((line, index) => {
    const gap = line.x0 - (lines[index] as Line).x1;
    return gap > 0 && gap < line.size * (line.words[0]?.font.monospace ? 0.62 : 0.35);
  });
}

function middle({ y, size }: Fragment): number {
  return y - size * 0.3;
}
