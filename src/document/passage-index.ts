import { createPacer } from '../scheduling/pacer.js';
import { memoized } from '../text/memoized.js';
import { blocksOf, blocksWithin } from './blocks.js';
import { type Language, languageOf, stemmerOf } from './languages.js';
import { type Passage, passagesOf } from './passages.js';
import type { Place } from './places.js';
import { fingerprintOf, searchableText, spelledTermsOf, tokensOf } from './terms.js';
import type { Document, Range } from './types.js';

const OPENING_CHARS = 250;
const BYTES_PER_PASSAGE = 300;
const BYTES_PER_TALLY = 8;

/**
 * A tally is one number: a term's 37-bit fingerprint, and below it how often each field holds the term. With no strings
 * kept, a log of a million distinct ids costs no more memory than prose.
 */
const FIELDS = {
  text: { unit: 1 << 6, most: 1023 },
  term: { unit: 1 << 4, most: 3 },
  heading: { unit: 1 << 2, most: 3 },
  opening: { unit: 1, most: 3 },
};
const COUNTS_SPAN = 2 ** 16;

export type Field = keyof typeof FIELDS;
export const FIELD_NAMES = Object.keys(FIELDS) as Field[];

export const fingerprintIn = (tally: number): number => Math.floor(tally / COUNTS_SPAN);
export const countIn = (tally: number, field: Field): number =>
  Math.floor((tally % COUNTS_SPAN) / FIELDS[field].unit) & FIELDS[field].most;

/** A document's passages with their terms counted, which serves any query. */
export interface PassageIndex {
  /** In the document's order. `length` is that of the text that a reader sees. */
  passages: { passage: Passage; length: number; tallies: number[] }[];
  language: Language;
  /** About how much memory it holds. */
  bytes: number;
}

/** A passage with the words to find it by. */
export interface Searchable {
  passage: Passage;
  text: string;
  term?: string;
  heading?: string;
}

/** The headings of the entries around a place, and of the section around those. */
function headingAbove(place: Place | undefined): string {
  return place?.kind ? `${place.heading} ${headingAbove(place.parent)}` : (place?.heading ?? '');
}

/** Indexes a document, or a range of its body. `places` are its sections and entries, in order. */
export function indexPassages(
  document: Document,
  places: Place[],
  { range, signal }: { range?: Range; signal?: AbortSignal } = {},
): Promise<PassageIndex> {
  const body = document.markdown;
  const blocks = blocksWithin(blocksOf(document), range ?? { start: 0, end: body.length });
  const textAt = ({ start, end }: Range) => searchableText(body.slice(start, end));
  function* searchable() {
    for (const passage of passagesOf(body, blocks, places)) {
      const { label, place } = passage;
      const term = place?.kind ? place.heading : label && textAt(label);
      yield { passage, text: textAt(passage), term, heading: headingAbove(place?.kind ? place.parent : place) };
    }
  }
  return indexOf(searchable(), languageOf(body), signal);
}

export async function indexOf(passages: Iterable<Searchable>, language: Language, signal?: AbortSignal) {
  const fingerprintsOf = memoized((token) => spelledTermsOf(token, stemmerOf(language)).map(fingerprintOf));
  const index: PassageIndex = { passages: [], language, bytes: 0 };
  const pacer = createPacer(signal);
  for (const { passage, text, term = '', heading = '' } of passages) {
    if (pacer.isDue()) await pacer.pause();
    const tallies = talliesOf({ text, term, heading, opening: text.slice(0, OPENING_CHARS) }, fingerprintsOf);
    index.passages.push({ passage, length: text.length, tallies });
    index.bytes += BYTES_PER_PASSAGE + BYTES_PER_TALLY * tallies.length;
  }
  return index;
}

function talliesOf(texts: Record<Field, string>, fingerprintsOf: (token: string) => number[]): number[] {
  const counts = new Map<number, number>();
  for (const field of FIELD_NAMES) {
    const { unit, most } = FIELDS[field];
    for (const token of tokensOf(texts[field])) {
      for (const fingerprint of fingerprintsOf(token)) {
        const count = counts.get(fingerprint) ?? 0;
        if (((count / unit) & most) < most) counts.set(fingerprint, count + unit);
      }
    }
  }
  return [...counts].map(([fingerprint, count]) => fingerprint * COUNTS_SPAN + count);
}
