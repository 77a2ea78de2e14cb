// The lines that bookmarks and named destinations lead to.
import { foldTitle } from './characters.js';
import { createLine, isBold, isLine, linesOf } from './lines.js';
import { addTo, best, groupBy, lastOf } from './lists.js';
import type { Bookmark, Destination } from './navigation.js';
import type { Column, Line } from './types.js';

/** What a page may print before a bookmark's title, once folded: "2.1", "Chapter 3", "Appendix A", "第1章". */
const NUMBERING =
  /^(?:chapter|appendix|annex|part|section|kapitel|chapitre|capitulo|第|付録|附录)?(?:[a-z]?\d*|[ivx]+)[章節节部]?$/;
const MAX_TITLE_LINES = 4;
/** In points. An indent is narrower, and another column further away. */
const MAX_INDENT = 120;

/** Finds the lines on which each bookmark's title is printed. */
export function matchBookmarks(columns: Column[], bookmarks: Map<number, Bookmark[]>): Map<Line, Bookmark> {
  const headings = new Map<Line, Bookmark>();
  const byPage = groupBy(
    columns.filter(({ aside }) => !aside),
    ({ page }) => page,
  );
  const folded = new Map<Line, string>();
  /** Empty for a line that is not free to be a heading. */
  function fold(line: Line, { entries }: Column): string {
    if (!folded.has(line)) folded.set(line, foldTitle(line.text));
    return (!headings.has(line) && !entries.has(line) && folded.get(line)) || '';
  }

  function matchAt(column: Column, start: number, title: string) {
    const lines: Line[] = [];
    let text = '';
    for (const line of column.rows.slice(start, start + MAX_TITLE_LINES)) {
      if (!isLine(line) || !fold(line, column) || text.length >= title.length + 12) break;
      text += fold(line, column);
      const [first = line] = lines;
      lines.push(line);
      if (!isSameTitle(text, title)) continue;
      // A line above the title is its label only if it is a word and a number, in large type.
      const isLabel = first.size > line.size * 0.6 && (isBold(first) || first.size > 13);
      if (text.length - fold(first, column).length >= title.length && !isLabel) break;
      return { lines, score: line.size + (isBold(line) ? 1 : 0) + (text.length > title.length ? 0.5 : 0) };
    }
    return [];
  }
  function search(page: number, title: string): Line[] | undefined {
    const matches = byPage
      .get(page)
      ?.flatMap((column) => column.rows.flatMap((_, start) => matchAt(column, start, title)));
    return best(matches ?? [], ({ score }) => score)?.lines;
  }

  /** Gives a line of its own to a heading that runs into its paragraph. */
  function splitRunIn(page: number, title: string): Line[] | undefined {
    for (const column of byPage.get(page) ?? []) {
      for (const [index, line] of column.rows.entries()) {
        if (!isLine(line) || !fold(line, column).includes(title)) continue;
        let text = '';
        const end = line.words.slice(0, 30).findIndex((word) => {
          text += foldTitle(word.text);
          return isSameTitle(text, title);
        });
        const [last, next] = [line.words[end], line.words[end + 1]];
        if (!last || !next?.spaced || last.font === next.font) continue;
        // A reference manual prints a summary beside each name.
        if (next.x0 - last.x1 > line.size * 2 && next.font.italic) return [line];
        if (!last.font.bold && !last.font.italic) continue;
        const heading = createLine(line.words.slice(0, end + 1));
        column.rows.splice(index, 1, heading, { ...createLine(line.words.slice(end + 1)), x0: line.x0 });
        return [heading];
      }
    }
    return undefined;
  }

  for (const [page, ofPage] of bookmarks) {
    for (const bookmark of ofPage) {
      const title = foldTitle(bookmark.title);
      // A bookmark set just before a page break leads to the page before its heading.
      const lines = title && (search(page, title) ?? splitRunIn(page, title) ?? search(page + 1, title));
      for (const line of lines || []) headings.set(line, bookmark);
    }
  }
  return headings;
}

function isSameTitle(printed: string, title: string): boolean {
  if (printed.endsWith(title)) return NUMBERING.test(printed.slice(0, -title.length));
  return printed.length > 3 && title.endsWith(printed) && /^\d+$/.test(title.slice(0, -printed.length));
}

/** The names that lead to each line. */
export function findTargets(
  columns: Column[],
  destinations: Map<number, Destination[]>,
  headings: Map<Line, Bookmark>,
) {
  const byName = new Map<string, Line | undefined>();
  // A bookmark's title is a better guide than its point, which may be on the page before.
  for (const [line, { name }] of headings) if (name && !byName.has(name)) byName.set(name, line);
  const byPage = groupBy(columns, ({ page }) => page);
  const linesOn = (page: number) => (byPage.get(page) ?? []).flatMap(({ rows }) => rows.flatMap(linesOf));
  for (const [page, points] of destinations) {
    const lines = linesOn(page);
    for (const point of points.filter(({ name }) => lines.length > 0 && !byName.has(name)))
      byName.set(point.name, lineAt(point, lines) ?? linesOn(page + 1)[0] ?? lastOf(lines));
  }
  const targets = new Map<Line | undefined, string[]>();
  for (const [name, line] of byName) addTo(targets, line, name);
  return targets;
}

/** The first line at or under a point, in the point's own column if that has any. */
function lineAt({ x, y }: Destination, lines: Line[]): Line | undefined {
  if (y === -Infinity) return lines[0];
  const under = lines.filter((line) => line.y >= y + 0.5 && line.x1 >= x);
  return best(under, (line) => -line.y - Math.max(0, line.x0 - x - MAX_INDENT) / 4);
}
