import { counted } from '../../text/counted.js';
import { countLeading } from '../../text/sorted.js';
import { languageOf } from '../languages.js';
import { type Fence, fenceOf, headingViews, type Layout } from '../layout.js';
import { outlineOfLines } from '../outline.js';
import { indexOf, type PassageIndex, type Searchable } from '../passage-index.js';
import { passagesOf, piecesOfText } from '../passages.js';
import { type Place, placesOf } from '../places.js';
import { shortened } from '../sections.js';
import type { Block, Document, Range } from '../types.js';
import type { RowStructure, Structure } from './types.js';
import { valueViews } from './value-layout.js';

/** A passage takes rows until it has this size. */
const ROWS_CHARS = 350;
const MAX_HEADER_CHARS = 4000;

/** The runs of lines between blank lines and headings. */
function* paragraphsOf({ markdown, headings }: Document, range: Range): Generator<Block> {
  const bounds = headings
    .map(({ offset, leadOffset = offset }) => leadOffset)
    .filter((at) => at > range.start && at < range.end);
  for (const [index, from] of [range.start, ...bounds].entries()) {
    const text = markdown.slice(from, bounds[index] ?? range.end);
    let start = 0;
    for (const { 0: gap, index: end } of text.matchAll(/\n(?:[ \t\r]*\n)+|\n?$/g)) {
      if (end > start) yield { kind: 'paragraph', start: from + start, end: from + end };
      start = end + gap.length;
    }
  }
}

/** A layout but for its index, which is made of the passages within a place. */
export interface TextViews extends Omit<Layout, 'offset' | 'search'> {
  passagesWithin(place: Place | undefined): Iterable<Searchable>;
}

/** reStructuredText and AsciiDoc divide as Markdown does, but each piece needs the fence. */
function sectionViews(inner: Document, { opening, text, closing }: Fence): TextViews {
  const places = placesOf(inner);
  return {
    ...headingViews(inner, () => places),
    *passagesWithin(place) {
      const paragraphs = paragraphsOf(inner, place ?? { start: 0, end: text.length });
      for (const own of passagesOf(text, paragraphs, places.sections)) {
        const passage = { ...own, label: undefined, before: opening, after: closing };
        yield { passage, text: text.slice(own.start, own.end), heading: own.place?.heading };
      }
    },
    excerpt: ({ start, end }, head) => ({ text: `${head}${opening}${text.slice(start, end)}${closing}\n`, blocks: [] }),
  };
}

/** A table has no sections. Its passages are whole rows, under its header. */
function rowViews({ opening, text, closing }: Fence, { header, ends }: RowStructure): Partial<TextViews> {
  const headerEnd = header?.end ?? 0;
  const shown = structuredClone(shortened(text.slice(header?.start, headerEnd), MAX_HEADER_CHARS).replace(/…$/, '…\n'));
  const before = opening + shown;
  return {
    *passagesWithin() {
      let start = 0;
      for (const end of [...ends, text.length]) {
        if (end - start < ROWS_CHARS && end < text.length) continue;
        // A row stays whole, unless it is far longer than a reply.
        for (const piece of piecesOfText(text, { start, end }, MAX_HEADER_CHARS)) {
          const passage = { ...piece, before: piece.start < headerEnd ? opening : before, after: closing };
          yield { passage, text: text.slice(piece.start, piece.end) };
        }
        start = end;
      }
    },
    outline(_place, options) {
      const summary = `A table of ${counted(ends.length, 'row')}${header ? ` under this header:\n\n${before}${closing}` : ', with no header.'}\n`;
      const outline = outlineOfLines([{ text: summary }], options);
      return { ...outline, warnings: ['A table has no headings. Read it whole, or use query.'] };
    },
    rowAt(position) {
      if (position < headerEnd) return {};
      const at = countLeading(ends, (end) => end <= position);
      const row = { start: ends[at - 1] ?? headerEnd, end: ends[at] ?? text.length };
      return { row: row.end - row.start <= MAX_HEADER_CHARS ? row : undefined, header: shown };
    },
  };
}

/** `keep` keeps the index that `make` gives, under a name for what it covers. */
export function layoutOfText(
  document: Document,
  structure: Structure,
  keep: (name: string, make: () => Promise<PassageIndex>) => Promise<PassageIndex>,
  signal?: AbortSignal,
): Layout {
  const fence = fenceOf(document);
  const headings = structure.kind === 'headings' ? structure.headings : [];
  const inner = { ...document, markdown: fence.text, headings, blocks: [] };
  const views =
    structure.kind === 'values'
      ? valueViews(fence, structure)
      : { ...sectionViews(inner, fence), ...(structure.kind === 'rows' && rowViews(fence, structure)) };
  async function search(place?: Place) {
    const make = () => indexOf(views.passagesWithin(place), languageOf(fence.text), signal);
    return { document: inner, index: await keep(place?.slug ?? '', make), named: [] };
  }
  return { ...views, search, offset: fence.opening.length, fault: structure.fault };
}
