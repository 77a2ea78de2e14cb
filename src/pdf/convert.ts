import type { ConversionOptions, Document } from '../document/types.js';
import { PagewellError } from '../errors.js';
import { writeMarkdown } from '../markdown/write.js';
import { buildBlocks } from './blocks.js';
import { matchBookmarks, readBookmarks } from './bookmarks.js';
import { findTitle, markHeadings } from './headings.js';
import { layOut, measureBodySize } from './layout.js';
import { readMetadata } from './metadata.js';
import { unreadable, withPdf } from './open.js';
import { formatPages, parsePages } from './page-ranges.js';
import { createPageReader } from './page-reader.js';
import { buildTree } from './tree.js';
import type { Page } from './types.js';

/** Shares of the time budget by which each step must end. Layout and writing take the rest. */
const PAGES_DUE = 0.55;
const BOOKMARKS_DUE = 0.65;
/** A few pages alone do not show which lines are running headers, or what size the body text has. */
const FEWEST_PAGES = 7;

export async function convertPdf(
  bytes: Uint8Array,
  url: string | undefined,
  options: ConversionOptions,
  timeBudgetMs: number,
): Promise<Document> {
  const start = performance.now();
  return withPdf(bytes, async (pdf, pdfjs) => {
    if (pdf.numPages < 1) throw unreadable('It has no pages');
    const wanted = parsePages(options.pages, pdf.numPages);
    const readPage = await createPageReader(pdf, pdfjs);
    const pages: Page[] = [];
    const failures = new Map<number, unknown>();
    let tried = 0;
    for (const number of [...wanted, ...contextFor(wanted, pdf.numPages)]) {
      if (tried > 0 && performance.now() > start + timeBudgetMs * PAGES_DUE) break;
      tried++;
      await readPage(number).then(
        (page) => pages.push(page),
        (cause) => failures.set(number, cause),
      );
    }
    pages.sort((a, b) => a.number - b.number);
    const done = wanted.slice(0, tried);
    const doneSet = new Set(done);
    const warnings = review(
      pages.filter((page) => doneSet.has(page.number)),
      new Map([...failures].filter(([number]) => doneSet.has(number))),
      wanted.slice(tried),
      wanted.length === pdf.numPages,
    );

    const bodySize = measureBodySize(pages);
    const columns = layOut(pages, doneSet, bodySize, options.mode === 'full');
    const bookmarks = await readBookmarks(pdf, start + timeBudgetMs * BOOKMARKS_DUE);
    const blocks = buildBlocks(columns, bodySize, matchBookmarks(columns, bookmarks));
    markHeadings(blocks, bodySize);
    const title = findTitle(blocks, bodySize)
      ?.lines.map((line) => line.text)
      .join(' ');
    const body = writeMarkdown(buildTree(blocks, done), { baseUrl: url, links: options.links, images: options.images });
    return { ...body, metadata: await readMetadata(pdf, pdfjs, title), source: 'pdf', warnings };
  });
}

/** The pages around a short selection. */
function contextFor(wanted: number[], pageCount: number): number[] {
  if (wanted.length >= FEWEST_PAGES) return [];
  const around = [1, -1, 2, -2, 3, -3].flatMap((step) => wanted.map((page) => page + step));
  return [...new Set(around)].filter((page) => page >= 1 && page <= pageCount && !wanted.includes(page)).slice(0, 6);
}

/** Warnings for whatever is missing from the pages. If that is everything, an error. */
function review(pages: Page[], failures: Map<number, unknown>, unread: number[], isWholeFile: boolean): string[] {
  if (pages.length === 0 && unread.length === 0) throw unreadable([...failures.values()][0]);
  const numbers = (test: (page: Page) => boolean) => pages.filter(test).map((page) => page.number);
  const empty = numbers((page) => page.layers.length === 0 && page.unreadable === 0);
  if (empty.length === pages.length && unread.length === 0 && isWholeFile) {
    throw new PagewellError(
      'PDF_UNREADABLE',
      'The PDF has no text: its pages are scanned images, drawings or blank. Run OCR on it, or look for another version.',
    );
  }
  const warnings: string[] = [];
  const warn = (affected: number[], message: (where: string) => string) => {
    if (affected.length > 0)
      warnings.push(message(`${affected.length > 1 ? 'pages' : 'page'} ${formatPages(affected)}`));
  };
  warn(unread, (where) => `Time ran out before ${where}. To go on, read again with pages: "${formatPages(unread)}".`);
  warn([...failures.keys()], (where) => `The PDF is damaged: ${where} could not be read.`);
  warn(
    numbers((page) => page.isCut),
    (where) => `The PDF is damaged: the text of ${where} may be incomplete.`,
  );
  warn(empty, (where) => `There is no text on ${where} (blank, scanned or pictures only).`);
  warn(
    numbers((page) => page.unreadable >= 5),
    (where) =>
      `Some text on ${where} is missing or shown as \ufffd, since its font does not say which characters it draws.`,
  );
  return warnings;
}
