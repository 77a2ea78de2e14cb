// What is printed around the text: running headers, page numbers, watermarks and line numbers.
import { isAnswer } from './answers.js';
import { heightOf, isNear, widthOf } from './geometry.js';
import { groupRows, joined, keepWords, SMALL_TYPE, wordsOf } from './lines.js';
import { best, count, groupBy, lastOf, type Some, shareOf, sum } from './lists.js';
import type { Fragment, Layer, Page, Word } from './types.js';

// Shares of the page's height, from its top or bottom edge.
const HEADER_ZONE = 0.2;
export const MARGIN_ZONE = 0.08;
const LARGE_TYPE_ZONE = 0.06;
const MAX_HEADER_CHARS = 300;
/** Headers often alternate between left and right pages, and change with each chapter. */
const NEIGHBOURS = [-4, -3, -2, -1, 1, 2, 3, 4];
const PAGE_NUMBER = /^[-–—[( ]*(?:page |p\. ?)?(?:\d{1,4}|[ivxlc]{1,7})(?: ?(?:\/|of) ?\d+)?[-–—\]) ]*$/i;

/** A row of text at the top or bottom of a page, set apart from the body. */
interface EdgeRow {
  fragments: Fragment[];
  text: string;
  /** Its side of the page, and its distance from that edge. */
  place: number;
  size: number;
  /** For each number that could be the page's: how far it is from the true one, with the rest of the text if attached. */
  counters: string[];
  /** Whether it is so near the edge, or so small, that body text is unlikely there. */
  marginal: boolean;
}

/** What recurs in one place from page to page. */
export function findFurniture(pages: Page[], bodySize: number): Set<Fragment> {
  const byPage = pages.map(({ layers: [layer], number }) => (layer ? findEdgeRows(layer, number, bodySize) : []));
  const rows = byPage.flatMap((own, index) => {
    const nearby = NEIGHBOURS.flatMap((step) => byPage[index + step] ?? []);
    return own.map((row) => {
      const { place, text, counters, marginal } = row;
      const isRepeat = (other: EdgeRow) =>
        isNear(other.place, place, 3) &&
        (other.text === text || other.counters.some((each) => counters.includes(each)));
      const isNumber = PAGE_NUMBER.test(text) && (marginal || place < 0);
      return { ...row, recurs: isNumber || count(nearby, isRepeat) >= (marginal ? 1 : 3) };
    });
  });
  const byPlace = groupBy(rows, ({ place, size }) => `${Math.round(place)} ${Math.round(size)}`);
  // Where nearly every page has a header, the header of a one-page chapter is one too.
  const headers = [...byPlace.values()].flatMap((alike) =>
    sum(alike, ({ recurs }) => (recurs ? 1 : -2)) >= 3 ? alike : alike.filter(({ recurs }) => recurs),
  );
  // A watermark is slanted or sideways, and the same on most pages.
  const turned = pages.flatMap(({ layers }) => layers.slice(1).flatMap(({ fragments }) => fragments));
  const copies = groupBy(turned, ({ x0, y, words }) => `${Math.round(x0)} ${Math.round(y)} ${joined(words)}`);
  const watermarks = [...copies.values()].filter(({ length }) => length > Math.max(1, pages.length / 2));
  return new Set([...watermarks.flat(), ...headers.flatMap(({ fragments }) => fragments)]);
}

function findEdgeRows({ fragments, bounds }: Layer, pageNumber: number, bodySize: number): EdgeRow[] {
  const rows = groupRows(fragments);
  const height = heightOf(bounds);
  const candidates: EdgeRow[] = [];
  for (const side of [1, -1]) {
    const outermost = side > 0 ? rows.slice(0, 4) : rows.slice(-4).reverse();
    const pending: EdgeRow[] = [];
    for (const [index, row] of outermost.slice(0, 3).entries()) {
      const { y, size } = best(row, widthOf);
      const distance = side > 0 ? y - bounds.top : bounds.bottom - y;
      const text = joined(wordsOf(row));
      const next = outermost[index + 1];
      if (distance > height * HEADER_ZONE || text.length > MAX_HEADER_CHARS || row.some(isAnswer)) break;
      if (next && areRowsOfOneTable(row, next)) break;
      const isLarge = size > bodySize * 1.15 && !PAGE_NUMBER.test(text);
      const hasNumberApart = row.length > 1 && endsOf(row).some((end) => PAGE_NUMBER.test(end));
      if (isLarge && distance > height * LARGE_TYPE_ZONE && !hasNumberApart) break;
      // Headings and sentences may count up from page to page too.
      const isSentence = size > bodySize * SMALL_TYPE && row.length === 1 && /[.。]$/.test(text);
      const marginal = distance < height * MARGIN_ZONE || size < bodySize * SMALL_TYPE || row.length > 1;
      const counters = [
        ...(isSentence || (isLarge && !hasNumberApart) ? [] : countersInText(text, pageNumber)),
        ...(isLarge ? [] : countersApart(row, pageNumber)),
      ];
      pending.push({ fragments: row, text, place: side * distance, size, counters, marginal });
      const isApart = next ? Math.abs(next[0].y - y) > Math.min(size, bodySize) * 1.7 : PAGE_NUMBER.test(text);
      if (!isApart) continue;
      candidates.push(...pending.splice(0));
      if (distance > height * MARGIN_ZONE) break;
    }
  }
  return candidates;
}

/** A long table repeats its head on each page. */
function areRowsOfOneTable(row: Fragment[], next: Fragment[]): boolean {
  const isAboveCell = ({ x0, x1, y, size }: Fragment, index: number) => {
    const cell = next[index] as Fragment;
    const isAligned = isNear(cell.x0, x0, 1) || isNear(cell.x1, x1, 1) || isNear(cell.x0 + cell.x1, x0 + x1, 1);
    return isAligned && widthOf(cell) < size * 15 && isNear(cell.y, y, size * 3) && !isNear(cell.y, y, size * 1.7);
  };
  return row.length > 1 && row.length === next.length && row.every(isAboveCell);
}

const endsOf = (row: Some<Fragment>) => [row[0], lastOf(row)].map(({ words }) => joined(words));

function countersInText(text: string, pageNumber: number): string[] {
  return [...text.matchAll(/\d+/g)]
    .slice(-4)
    .map(
      ({ 0: digits, index }) =>
        `${Number(digits) - pageNumber} ${text.slice(0, index)}#${text.slice(index + digits.length)}`,
    );
}

function countersApart(row: Some<Fragment>, pageNumber: number): string[] {
  // A footnote's number is apart too, but it is raised or close to its text.
  const startsApart = (row[1]?.x0 ?? Infinity) - row[0].x1 > 15;
  return endsOf(row)
    .filter((end, index) => PAGE_NUMBER.test(end) && (index > 0 || startsApart))
    .map((end) => (/\d/.test(end) ? `${Number(/\d+/.exec(end)?.[0]) - pageNumber}` : 'roman'));
}

/** Takes out the numbers beside the lines of a manuscript or a listing, which would end up inside its sentences. */
export function withoutLineNumbers(fragments: Fragment[]): Fragment[] {
  const numbered = groupRows(fragments).flatMap((row) =>
    row.flatMap(({ words }, index): Numbered | [] => {
      const [number, second] = words;
      if (!/^\d{1,5}$/.test(number.text) || (second && !second.spaced)) return [];
      return { number, beside: second ? words.slice(1) : ((row[index + 1] ?? row[index - 1])?.words ?? []) };
    }),
  );
  const numbers = new Set(
    findSeries(numbered)
      .filter(areLineNumbers)
      .flatMap((run) => run.map(({ number }) => number)),
  );
  return numbers.size > 0 ? fragments.filter((text) => keepWords(text, (word) => !numbers.has(word))) : fragments;
}

interface Numbered {
  number: Word;
  beside: Word[];
}

/** Runs of consecutive numbers, one under another. */
function findSeries(lines: Numbered[]): Numbered[][] {
  const byNext = new Map<number, Numbered[]>();
  const series = new Set<Numbered[]>();
  for (const line of lines) {
    const { text, x0, size } = line.number;
    const awaiting = byNext.get(Number(text));
    const run = awaiting && isNear(lastOf(awaiting).number.x0, x0, size) && byNext.delete(Number(text)) ? awaiting : [];
    run.push(line);
    byNext.set(Number(text) + 1, run);
    if (run.length >= 3) series.add(run);
  }
  return [...series];
}

/** A table's row numbers and the marks of footnotes count upwards too. */
function areLineNumbers(run: Numbered[]): boolean {
  const pairs = run.flatMap(({ number, beside }) =>
    beside[0] ? { number, first: beside[0], length: beside.length } : [],
  );
  const areSmall = shareOf(pairs, ({ number, first }) => number.size < first.size * 0.9) > 0.6;
  const areRaised =
    shareOf(pairs, ({ number, first }) => isNear(first.y - number.y, first.size * 0.35, first.size * 0.15)) > 0.6;
  const isListing = shareOf(pairs, ({ first }) => first.font.monospace) > 0.6;
  if (areSmall && !areRaised && (run.length >= 10 || isListing)) return true;
  // Sentences run on from line to line, and not from row to row.
  const runOn = shareOf(pairs, ({ first }) => /^\p{Ll}/u.test(first.text)) > 0.4;
  return run.length >= 15 && runOn && shareOf(pairs, ({ length }) => length > 8) > 0.5;
}
