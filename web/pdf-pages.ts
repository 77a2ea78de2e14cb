// Which of a PDF's pages a document holds, and the joining of those that were read later.
import type { Range } from '../src/document/types.js';
import { countLeading } from '../src/text/sorted.js';
import type { PageResult } from './api.js';

/** How many pages are read at a time, of a PDF that is too slow to read whole. */
export const PAGES_AT_A_TIME = 50;

const PAGE_MARK = /^<!-- page (\d+) -->$/gm;
const UNREAD_MARK = /^<!-- not read in time: pages ([\d,-]+) -->\n*/m;
const NOTE_LABEL = /(?<!\\)\[\^(?=[^\]\s]+\])/g;

/** `reachesEnd` says that the pages asked for went on to the last one. */
export function pdfPagesIn(text: string, reachesEnd: boolean) {
  const marks: { number: number; line: number }[] = [];
  let [line, counted] = [0, 0];
  for (const { 1: number, index } of text.matchAll(PAGE_MARK)) {
    line += text.slice(counted, index).split('\n').length - 1;
    counted = index;
    marks.push({ number: Number(number), line });
  }
  const unread = UNREAD_MARK.exec(text)?.[1];
  const numbers = marks.map(({ number }) => number).sort((a, b) => a - b);
  const [first = 1, last = first] = [numbers[0], numbers.at(-1)];
  const count = reachesEnd ? Math.max(last, Number(unread?.split(/\D/).at(-1) ?? 0)) : undefined;
  return {
    first,
    last,
    count,
    isWhole: marks.length === count,
    /** As a `pages` value, those that time did not allow. */
    unread,
    lineOf: (page: number) => marks.find(({ number }) => number === page)?.line,
    pageAt: (at: number) => marks.findLast((mark) => mark.line <= at)?.number ?? first,
  };
}

export type PdfPages = ReturnType<typeof pdfPagesIn>;

/** A document's positions, each as `move` gives it. */
function positionsOf({ whole: { document } }: PageResult, move: (offset: number) => number) {
  const moved = <Item extends Range>(item: Item) => ({ ...item, start: move(item.start), end: move(item.end) });
  return {
    headings: document.headings.map(({ offset, leadOffset, endOffset, ...heading }) => ({
      ...heading,
      offset: move(offset),
      leadOffset: leadOffset && move(leadOffset),
      endOffset: endOffset && move(endOffset),
    })),
    blocks: (document.blocks ?? []).map(moved).filter(({ start, end }) => start < end),
    anchors: (document.anchors ?? []).map((anchor) => ({
      ...moved(anchor),
      header: anchor.header && moved(anchor.header),
    })),
    entries: (document.entries ?? []).map(moved),
  };
}

/** One document of a PDF for which time ran out, and of the reading that went on from there. */
export function joinReadings(earlier: PageResult, later: PageResult): PageResult {
  const [{ head, document }, added] = [earlier.whole, later.whole.document];
  const [mark = '', unread = ''] = UNREAD_MARK.exec(document.markdown) ?? [];
  const cut = document.markdown.indexOf(mark);
  const kept = document.markdown.replace(mark, '').replace(/\n*$/, '\n\n');
  // Each reading numbers its notes from 1.
  const prefix = `p${Number.parseInt(unread, 10)}-`;
  const labels = Array.from(added.markdown.matchAll(NOTE_LABEL), ({ index }) => index);
  const before = positionsOf(earlier, (offset) => (offset < cut ? offset : Math.max(offset - mark.length, cut)));
  const after = positionsOf(
    later,
    (offset) => kept.length + offset + prefix.length * countLeading(labels, (label) => label < offset),
  );
  const joined = {
    ...document,
    markdown: kept + added.markdown.replace(NOTE_LABEL, `$&${prefix}`),
    headings: [...before.headings, ...after.headings],
    blocks: [...before.blocks, ...after.blocks],
    anchors: [...before.anchors, ...after.anchors],
    entries: [...before.entries, ...after.entries],
  };
  const standing = earlier.warnings.filter((warning) => !warning.includes(`"${unread}"`));
  return { ...earlier, warnings: [...new Set([...standing, ...later.warnings])], whole: { head, document: joined } };
}
