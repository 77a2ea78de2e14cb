// A document that has been read. Links and queries are answered from it, with the server's own views.
import { landOn } from '../src/document/fragments.js';
import { placesOf } from '../src/document/places.js';
import type { Range } from '../src/document/types.js';
import { countLeading } from '../src/text/sorted.js';
import type { PageResult, SentPicture } from './api.js';
import { type Heading, type Lines, parseMarkdown } from './markdown.js';
import { loadModule } from './modules.js';
import { pdfPagesIn } from './pdf-pages.js';
import { pageNumberIn } from './place.js';
import type { Searcher } from './search.js';

/** How much of a value's first line is marked when the outline leads to it. */
const MARKED_CHARS = 80;

function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= make();
    return value;
  };
}

/** `reachesEnd` says that a PDF was asked for up to its last page. */
export async function openPage(result: PageResult, reachesEnd: boolean) {
  const { head, document: sent } = result.whole;
  // What stands with a PDF's drawn pages says only their size, and how a model gets more.
  const document = result.pictures && sent.source === 'pdf' ? { ...sent, markdown: '' } : sent;
  const text = head + document.markdown;
  const places = once(() => placesOf(document));
  const pdf = document.source === 'pdf' && !result.pictures ? pdfPagesIn(text, reachesEnd) : undefined;
  const lineStarts = once(() => [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)]);
  const lineOf = (offset: number) => countLeading(lineStarts(), (start) => start <= head.length + offset) - 1;

  function linesOf({ start, end }: Range): Lines {
    const [first, last] = [lineOf(start), lineOf(end - 1)];
    const columnOf = (offset: number, line: number) => head.length + offset - (lineStarts()[line] ?? 0);
    return { first, last, ...(document.syntax && { columns: [columnOf(start, first), columnOf(end, last)] }) };
  }

  let searcher: Searcher | undefined;
  async function loadSearcher(): Promise<Searcher> {
    const { syntax } = document;
    const [{ searcherOf }, parsers] = await Promise.all([loadModule('search'), syntax && loadModule('parsers')]);
    searcher ??= await searcherOf(document, syntax && parsers?.parserOf(syntax));
    return searcher;
  }

  // The text can be read without its outline.
  const { parts = [], fault } = (document.syntax && (await loadSearcher().catch(() => undefined))) || {};
  const partHeadings = parts.map(({ heading, level, start }): Heading => {
    const [opening = ''] = document.markdown.slice(start, start + MARKED_CHARS).split('\n', 1);
    const lines = linesOf({ start, end: start + Math.max(opening.length, 1) });
    return { text: heading, level, line: lines.first, lines };
  });

  return {
    result,
    document,
    text,
    pdf,
    linesOf,
    warnings: [...new Set([...result.warnings, ...(fault ? [fault] : [])])],
    whole: once(() => ({ ...parseMarkdown(text), ...(document.syntax && { headings: partHeadings }) })),
    /** What the URL's fragment names, unless that is too long to be worth showing alone. */
    entry: result.section && !result.truncated ? parseMarkdown(result.markdown) : undefined,
    /** Those that have been asked for, by their marks. */
    pictures: new Map<string, SentPicture[]>(),
    ask: async (query: string, signal: AbortSignal) => (await loadSearcher()).ask(query, signal),

    /** The line that a fragment names, or else whether the full page may have it. */
    land(fragment: string): { line?: number; mayBeLeftOut?: boolean } {
      const pageNumber = pdf && pageNumberIn(fragment);
      if (pageNumber) return { line: pdf.lineOf(pageNumber) };
      const { place, mayBeLeftOut } = landOn(document, places(), fragment);
      return { line: place && lineOf(place.start), mayBeLeftOut };
    },
  };
}

export type OpenPage = Awaited<ReturnType<typeof openPage>>;
