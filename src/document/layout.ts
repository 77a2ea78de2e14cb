import type { Excerpt } from './excerpt.js';
import { type Landing, landOn } from './fragments.js';
import { findSection } from './lookup.js';
import { type Outline, type OutlineOptions, outlineWithin } from './outline.js';
import type { Passage } from './passages.js';
import { type Place, type Places, placeAround } from './places.js';
import type { Searched } from './search.js';
import type { Document, Range } from './types.js';

/** How a document divides: by its headings, or as structured text, by what a parser found in it. */
export interface Layout {
  /** The place in the body from which its offsets count. */
  offset: number;
  /** A warning that says where the text does not parse. */
  fault?: string;
  /** What `section` names, or else the fragment. */
  land(section: string | undefined, fragment: string | undefined): Landing;
  outline(place: Place | undefined, options: OutlineOptions): Outline;
  /** What to search, and the places that the query names exactly. */
  search(place: Place | undefined, query: string): Promise<Searched & { named: Place[] }>;
  /** The smallest section, entry or value at a position. */
  holderOf(position: number): Pick<Passage, 'place' | 'pointer'>;
  /** In a table of delimited text: the row at a position, unless it is far too long, and the header above that. */
  rowAt?(position: number): { row?: Range; header?: string };
  /** `head` and then a place, as a text that stands by itself. */
  excerpt(place: Place, head: string): Excerpt;
}

/** What all texts with headings share. `places` is not called until some view needs them. */
export const headingViews = (
  document: Document,
  places: () => Places,
): Pick<Layout, 'land' | 'outline' | 'holderOf'> => ({
  land(section, fragment = '') {
    if (!section) return landOn(document, places(), fragment);
    const place = findSection(document, places(), section);
    return { place, warnings: [], mayBeLeftOut: !place };
  },
  outline: (place, options) => outlineWithin(places(), place, options),
  holderOf: (start) => ({ place: placeAround(places(), { start, end: start + 1 }) }),
});

/** A text document, taken apart. The opening has its line end. */
export function fenceOf({ markdown }: Document) {
  const opening = markdown.slice(0, markdown.indexOf('\n') + 1);
  const closing = /^`*/.exec(opening)?.[0] ?? '';
  // Copies, as slices would keep the whole body in memory for as long as a passage holds them.
  return { ...structuredClone({ opening, closing }), text: markdown.slice(opening.length, -closing.length - 1) };
}

export type Fence = ReturnType<typeof fenceOf>;
