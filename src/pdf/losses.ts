// What a reader cannot see to be missing, in words.
import { PagewellError } from '../failures/errors.js';
import { howToSee } from '../images/reply.js';
import { ascending, without } from './lists.js';
import type { Recognition } from './ocr/recognise.js';
import { unreadable } from './open.js';
import { formatPages, howToGoOn } from './page-ranges.js';
import type { Block, Page } from './types.js';

/** A bullet or an ornament without a character is no loss. */
const MIN_UNREADABLE = 5;
const MAX_RANGES = 30;
const SEE_PAGES = 'To see the pages, pass mode "image".';

export interface PagesRead {
  /** The wanted pages that were read. */
  pages: Page[];
  /** Pages around them, read only for comparison. */
  context: Page[];
  failures: Map<number, unknown>;
  /** The wanted pages for which there was no time. */
  unread: number[];
}

const isEmpty = (page: Page) => page.layers.length === 0;

function describe(numbers: number[]): string {
  const ranges = formatPages(numbers).split(',');
  const more = ranges.length > MAX_RANGES ? ' and more' : '';
  return `${numbers.length > 1 ? 'pages' : 'page'} ${ranges.slice(0, MAX_RANGES).join(',')}${more}`;
}

/** Each message that has pages to name in place of its `@`, and after the last, the way to see them. */
function warn(messages: [pages: number[], text: string][], howTo: string): string[] {
  const warnings = messages.flatMap(([pages, text]) => (pages.length > 0 ? text.replace('@', describe(pages)) : []));
  return warnings.map((warning, index) => (index === warnings.length - 1 ? `${warning} ${howTo}` : warning));
}

/** Warnings for whatever is missing from the pages. If that is everything, it throws. */
export function reportLosses(reading: PagesRead, { late, problem }: Recognition, pageCount: number): string[] {
  const { pages, context, failures, unread } = reading;
  const advice = problem ? ` ${problem}` : '';
  if (unread.length === 0) {
    if (pages.length === 0) throw unreadable([...failures.values()][0]);
    if ([...pages, ...context].every(isEmpty)) throw late.length > 0 ? tooSlow() : noText(pages, pageCount, advice);
  }
  const where = (test: (page: Page) => unknown) =>
    without(
      pages.filter(test).map(({ number }) => number),
      late,
    );
  const rest = ascending([...late, ...unread]);
  const filled = where((page) => page.isPicture && !isEmpty(page));
  const garbled = where((page) => page.unreadable >= MIN_UNREADABLE);
  const faults: Parameters<typeof warn>[0] = [
    [[...failures.keys()], 'The PDF is damaged: @ could not be read.'],
    [where((page) => page.isCut), 'The PDF is damaged: the text of @ may be incomplete.'],
    [where((page) => page.isRecognised), `The text of @ was recognised by OCR, and may have errors and gaps.${advice}`],
    [where(isEmpty), `There is no text on @ (blank, scanned or pictures only).${filled.length > 0 ? '' : advice}`],
    [filled, `A picture fills @, perhaps a scan. Any text within it was not read.${advice}`],
    [garbled, 'Some text on @ is missing or shown as \ufffd, since its font does not say which characters it draws.'],
  ];
  return [...warn([[rest, 'Time ran out before @.']], howToGoOn(rest)), ...warn(faults, SEE_PAGES)];
}

/** One warning for the pages with figures, one for formulas that lost their layout, and one way to see them. */
export function reportMarks(marked: [Block, name: string][], pages: Page[]): string[] {
  // These have a warning of their own.
  const unread = new Set(pages.flatMap((page) => (page.isPicture || isEmpty(page) ? page.number : [])));
  const shown = marked.filter(([{ page }]) => !unread.has(page));
  const where = (kind: Block['kind']) =>
    ascending(new Set(shown.flatMap(([block]) => (block.kind === kind ? block.page : []))));
  return warn(
    [
      [where('figure'), 'What the figures on @ show is missing. Each is marked where it stands.'],
      [where('formula'), 'The marked formulas on @ lost their layout, such as fractions and limits.'],
    ],
    howToSee(shown[0]?.[1] ?? ''),
  );
}

/** PDF.js rebuilds what it can of a file whose end is missing, and counts only the pages that it finds. */
export function reportCut(bytes: Uint8Array): string[] {
  const end = Buffer.from(bytes.subarray(-4096));
  return end.includes('%%EOF') || end.includes('startxref') ? [] : ['The PDF lacks its end, so pages may be missing.'];
}

function tooSlow(): PagewellError {
  const message = `The PDF is scanned, and time ran out before OCR had read any text. ${SEE_PAGES} Or try again with one page, or the user can raise PAGEWELL_TRANSFORM_TIMEOUT_MS.`;
  return new PagewellError('TIMEOUT', message);
}

function noText(pages: Page[], pageCount: number, advice: string): PagewellError {
  if (pages.some((page) => page.isCut || page.unreadable > 0)) {
    return new PagewellError('PDF_UNREADABLE', `The PDF's text or fonts are broken. ${SEE_PAGES}`);
  }
  const where = pages.length < pageCount ? ` on ${describe(pages.map((page) => page.number))}` : '';
  const cause = pages.some((page) => page.isPicture)
    ? `it is scanned or only pictures${advice ? '' : ', in which OCR found none'}`
    : 'it is blank or only drawings';
  return new PagewellError('PDF_UNREADABLE', `The PDF has no text${where}: ${cause}. ${SEE_PAGES}${advice}`);
}
