import type { ConversionOptions, Document, OcrOptions } from '../document/types.js';
import { PagewellError } from '../failures/errors.js';
import { writeMarkdown } from '../markdown/write.js';
import { untilAborted, withDeadline } from '../scheduling/deadline.js';
import { nameBlocks } from './figures.js';
import { layOut } from './layout.js';
import { ascending, without } from './lists.js';
import { type PagesRead, reportCut, reportLosses, reportMarks } from './losses.js';
import { readMetadata } from './metadata.js';
import { readNavigation } from './navigation.js';
import type { Recognition } from './ocr/recognise.js';
import { unreadable, withPdf } from './open.js';
import { parsePages } from './page-ranges.js';
import { createPageReader } from './page-reader.js';
import { buildTree } from './tree.js';
import type { Page } from './types.js';

/** Shares of the time budget by which each step must end. Layout and writing take the rest. */
const PAGES_DUE = 0.6;
const NAVIGATION_DUE = 0.7;
const OCR_DUE = 0.9;
/** Layout and writing take at most this share of the time that reading the pages took. */
const LAYOUT_SHARE = 0.5;
/** A few pages alone do not show which lines are running headers, or what size the body text has. */
const CONTEXT_PAGES = 6;

export async function convertPdf(
  bytes: Uint8Array,
  url: string | undefined,
  options: ConversionOptions,
  timeBudgetMs: number,
): Promise<Document> {
  if (options.picture) {
    const read = (pages: string | undefined) => readPdf(bytes, { ...options, pages }, timeBudgetMs);
    return (await import('./drawing/show.js')).showPictures(bytes, options, read);
  }
  const reading = await readPdf(bytes, options, timeBudgetMs);
  const marked = [...reading.names].filter(([{ kind }]) => kind !== 'table');
  return {
    ...writeMarkdown(buildTree(reading), { baseUrl: url, links: options.links, images: options.images }),
    metadata: reading.metadata,
    source: 'pdf',
    warnings: [...reading.losses, ...reportMarks(marked, reading.pages)],
    ...(marked.length > 0 && { pictureNames: marked.map(([, name]) => name) }),
    ...(reading.unread.length > 0 && { isPartial: true }),
  };
}

function readPdf(bytes: Uint8Array, options: ConversionOptions, timeBudgetMs: number) {
  const start = performance.now();
  const due = (share: number) => start + timeBudgetMs * share;
  return withPdf(bytes, async (pdf, pdfjs) => {
    const pageCount = pdf.numPages;
    if (pageCount < 1) throw unreadable('It has no pages');
    const wanted = parsePages(options.pages, pageCount);
    const readPage = await createPageReader(pdf, pdfjs);
    const reading = await until(due(PAGES_DUE), (signal) => readPages(readPage, wanted, pageCount, signal));
    const pages = [...reading.pages, ...reading.context].sort((a, b) => a.number - b.number);
    const navigation = await readNavigation(pdf, pages, due(NAVIGATION_DUE));
    const ocrDue = due(OCR_DUE) - (performance.now() - start) * LAYOUT_SHARE;
    const recognition = await readScans(bytes, reading.pages, options.ocr, ocrDue);
    // A PDF with no text is an error only where text is wanted.
    const losses = options.picture ? [] : [...reportCut(bytes), ...reportLosses(reading, recognition, pageCount)];

    const unread = ascending([...reading.unread, ...recognition.late]);
    const done = without(wanted, unread);
    const { blocks, targets, title } = layOut(pages, new Set(done), navigation, options.mode === 'full');
    const metadata = await readMetadata(pdf, pdfjs, title);
    return { blocks, names: nameBlocks(blocks, pages), targets, pages, done, unread, metadata, losses };
  });
}

function until<T>(deadline: number, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const timeUp = () => new PagewellError('TIMEOUT', 'The time for reading pages is up.');
  // A timer cannot wait for more than 2³¹ ms.
  return withDeadline(undefined, Math.min(2 ** 31 - 1, Math.max(0, deadline - performance.now())), timeUp, work);
}

/** Reads at least one page, and then as many as it can before the signal aborts. */
async function readPages(
  readPage: (number: number) => Promise<Page>,
  wanted: number[],
  pageCount: number,
  signal: AbortSignal,
): Promise<PagesRead> {
  const reading: PagesRead = { pages: [], context: [], failures: new Map(), unread: [] };
  for (const [index, number] of [...wanted, ...contextFor(wanted, pageCount)].entries()) {
    const isWanted = index < wanted.length;
    try {
      // One page, such as a map, can take longer than all the rest.
      const page = await untilAborted(readPage(number), index > 0 ? signal : undefined);
      (isWanted ? reading.pages : reading.context).push(page);
    } catch (cause) {
      if (cause === signal.reason) return { ...reading, unread: wanted.slice(index) };
      if (isWanted) reading.failures.set(number, cause);
    }
  }
  return reading;
}

async function readScans(
  bytes: Uint8Array,
  pages: Page[],
  options: OcrOptions | undefined,
  deadline: number,
): Promise<Recognition> {
  const scans = pages.filter((page) => page.isPicture);
  if (scans.length === 0) return { late: [] };
  if (!options) return { late: [], problem: 'OCR is off here: the user can turn it on with PAGEWELL_OCR=auto.' };
  const { recognise } = await import('./ocr/recognise.js');
  return until(deadline, (signal) => recognise(bytes, scans, options, signal));
}

function contextFor(wanted: number[], pageCount: number): number[] {
  if (wanted.length > CONTEXT_PAGES) return [];
  const around = [1, -1, 2, -2, 3, -3].flatMap((step) => wanted.map((page) => page + step));
  const others = around.filter((page) => page >= 1 && page <= pageCount && !wanted.includes(page));
  return [...new Set(others)].slice(0, CONTEXT_PAGES);
}
