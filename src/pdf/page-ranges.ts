import { PagewellError } from '../failures/errors.js';
import { counted } from '../text/counted.js';
import { quote } from '../text/quote.js';
import { lastOf, runsOf } from './lists.js';

/** The pages that a `pages` value names, in ascending order and each once. */
export function parsePages(value: string | undefined, pageCount: number, whole = 'PDF'): number[] {
  const refuse = (cause: string) =>
    new PagewellError(
      'INVALID_ARGUMENT',
      `\`pages\` ${quote(value ?? '')} ${cause}. The ${whole} has ${counted(pageCount, 'page')}: count from 1, as in "3", "3-7", "1,4-5" or "10-".`,
    );
  const parts = (value?.trim() || '1-')
    .normalize('NFKC')
    .replace(/\s+/g, ' ')
    .replace(/ ?[\p{Pd}−] ?/gu, '-')
    .split(/[ ,;、]+/)
    .filter(Boolean);
  if (parts.length === 0) throw refuse('names no page');

  const ranges = parts.map((part) => {
    const match = /^(\d+)(?:(-)(\d*))?$/.exec(part);
    if (!match) throw refuse('is not a list of pages and ranges');
    const first = Number(match[1]);
    const last = match[2] ? Number(match[3] || pageCount) : first;
    if (first < 1 || first > pageCount || last > pageCount) throw refuse('is out of range');
    if (last < first) throw refuse('has a range that runs backwards');
    return { first, last };
  });
  const pages: number[] = [];
  for (const { first, last } of ranges.sort((a, b) => a.first - b.first)) {
    for (let page = Math.max(first, (pages.at(-1) ?? 0) + 1); page <= last; page++) pages.push(page);
  }
  return pages;
}

/** Ascending page numbers as a `pages` value. */
export function formatPages(pages: number[]): string {
  const runs = runsOf(pages, (page, before) => page === before + 1);
  return runs.map((run) => (run.length > 1 ? `${run[0]}-${lastOf(run)}` : run[0])).join();
}

export const howToGoOn = (pages: number[]) => `To go on, read again with pages: "${formatPages(pages)}".`;
