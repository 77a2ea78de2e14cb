// The bookmarks and named destinations that lead to the pages that were read.
import type { PDFDocumentProxy } from 'unpdf/pdfjs';
import { foldTitle } from './characters.js';
import { transformBox, turnBox } from './geometry.js';
import { joined, wordsOf } from './lines.js';
import { addTo, best } from './lists.js';
import type { Page } from './types.js';

const MAX_BOOKMARKS_PER_PAGE = 100;
const MAX_DESTINATIONS_PER_PAGE = 300;
/** All of a file's destinations take about as long to read as this share of its pages. */
const EXCERPT_SHARE = 0.05;
/** Where `left` and `top` stand in a destination of each kind. */
const LEFT: Record<string, number> = { XYZ: 2, FitR: 2 };
const TOP: Record<string, number> = { XYZ: 3, FitH: 2, FitBH: 2, FitR: 5 };

export interface Bookmark {
  title: string;
  level: number;
  /** That of its destination. */
  name?: string;
}

/** A named point, placed as the page's text is. A coordinate that it leaves open is at the page's start. */
export interface Destination {
  name: string;
  x: number;
  y: number;
}

/** By page. */
export interface Navigation {
  bookmarks: Map<number, Bookmark[]>;
  destinations: Map<number, Destination[]>;
}

type Outline = Awaited<ReturnType<PDFDocumentProxy['getOutline']>>;
type Explicit = [page: number | { num: number; gen: number }, kind?: { name: string }, ...coordinates: unknown[]];

/** As much as can be found before `deadline`. For a few pages of a long file, only bookmarks give names. */
export async function readNavigation(pdf: PDFDocumentProxy, pages: Page[], deadline: number): Promise<Navigation> {
  const { bookmarks, destinations }: Navigation = { bookmarks: new Map(), destinations: new Map() };
  const byNumber = new Map(pages.map((page) => [page.number, page]));
  // A destination may lead nowhere, or to another file.
  const pageOf = (destination: unknown) => {
    const target = (destination as Explicit | null)?.[0];
    return byNumber.get(typeof target === 'number' ? target + 1 : (target && pdf.cachedPageNumber(target)) || 0);
  };
  const isExcerpt = pages.length < pdf.numPages * EXCERPT_SHARE;
  const isSkipped = isExcerpt || performance.now() > deadline;
  const named = (isSkipped ? null : await pdf.getDestinations().catch(() => null)) as Map<string, Explicit> | null;
  for (const [name, destination] of named ?? []) {
    const page = pageOf(destination);
    if (page && destinations.get(page.number)?.length !== MAX_DESTINATIONS_PER_PAGE)
      addTo(destinations, page.number, { name, ...pointOf(destination, page) });
  }

  const mayBePrinted = isExcerpt ? createTitleFilter(pages) : () => true;
  const visit = async (items: Outline, level: number) => {
    for (const { title, dest, items: children } of items) {
      if (performance.now() > deadline) return;
      const name = typeof dest === 'string' ? dest : undefined;
      const lookUp = (key: string) => named?.get(key) ?? pdf.getDestination(key).catch(() => null);
      const page = mayBePrinted(title) ? pageOf(name === undefined ? dest : await lookUp(name)) : undefined;
      if (page && bookmarks.get(page.number)?.length !== MAX_BOOKMARKS_PER_PAGE)
        addTo(bookmarks, page.number, { title, level, name });
      await visit(children, level + 1);
    }
  };
  await visit((await pdf.getOutline().catch(() => null)) ?? [], 1);
  return { bookmarks, destinations };
}

function pointOf(destination: Explicit, { view, layers }: Page): { x: number; y: number } {
  const [left, top] = [LEFT, TOP].map((places) => destination[places[destination[1]?.name ?? ''] ?? -1]);
  if (typeof top !== 'number') return { x: -Infinity, y: -Infinity };
  const x = typeof left === 'number' ? left : 0;
  const point = turnBox(transformBox(view, [x, top, x, top]), layers[0]?.degrees ?? 0);
  return { x: point.x0, y: point.top };
}

/** Looking a bookmark up is slow, and of no use unless the pages have the longest word of its title. */
function createTitleFilter(pages: Page[]): (title: string) => boolean {
  const printed = foldTitle(
    joined(wordsOf(pages.flatMap(({ layers }) => layers.flatMap(({ fragments }) => fragments)))),
  );
  return (title) => printed.includes(foldTitle(best(title.match(/\p{L}{1,12}/gu) ?? [], ({ length }) => length) ?? ''));
}
