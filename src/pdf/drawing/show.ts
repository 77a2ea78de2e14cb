// A PDF's pages, or one thing on them, as pictures.
import type { ConversionOptions, Document } from '../../document/types.js';
import { PagewellError } from '../../failures/errors.js';
import { encode } from '../../images/pixels.js';
import { documentOf, gather, MAX_SIDE, PICTURES_PER_REPLY } from '../../images/reply.js';
import { quote } from '../../text/quote.js';
import { unreadable } from '../open.js';
import { formatPages, howToGoOn, parsePages } from '../page-ranges.js';
import type { Reading } from '../tree.js';
import { cropOf } from './crop.js';
import { openPainter, type Painter } from './pdfium.js';
import { findRegions, parseName, type Region } from './regions.js';

/** Pixels to the point. At this the smallest subscript is plain, and more would only cost tokens. */
const MAX_SCALE = 3.5;

function show(painter: Painter, regions: Region[]): Document {
  const scaleFor = (width: number, height: number) => Math.min(MAX_SCALE, MAX_SIDE / Math.max(width, height));
  const drawn = regions.slice(0, PICTURES_PER_REPLY).map((region) => ({
    ...region,
    ...painter.draw(region.page, { ...region, crop: cropOf(painter, region), scaleFor }),
  }));
  const pictures = drawn.map((pixels) => encode(pixels, pixels.place));
  const rest = [...new Set(regions.slice(PICTURES_PER_REPLY).map(({ page }) => page))];
  const notes = rest.length > 0 ? [howToGoOn(rest)] : [];
  const blank =
    'Some letters or signs may be blank, since neither the PDF nor this machine has their font. Read the text too.';
  return documentOf(pictures, 'pdf', notes, drawn.some(({ lacksLetters }) => lacksLetters) ? [blank] : []);
}

export async function showPictures(
  bytes: Uint8Array,
  { picture: { section, names } = {}, pages }: ConversionOptions,
  read: (pages: string | undefined) => Promise<Reading>,
): Promise<Document> {
  const painter = await openPainter(bytes);
  const { pageCount } = painter;
  if (pageCount < 1) throw unreadable('It has no pages');
  if (!section && !names) {
    const regions = parsePages(pages, pageCount).map((page) => ({ page, place: `page ${page} of ${pageCount}` }));
    return show(painter, regions);
  }
  const named = (names ?? [section ?? '']).flatMap((name) => parseName(name)?.page ?? []);
  const reading = await read([...new Set(named.filter((page) => page > 0 && page <= pageCount))].join() || pages);
  const showOne = (name = '') => showSection(painter, name, reading);
  return names ? gather(names, 'pdf', showOne) : showOne(section);
}

function showSection(painter: Painter, section: string, reading: Reading): Document {
  const regions = findRegions(section, reading.blocks, reading.pages);
  if (regions.length > 0) return show(painter, regions);
  if (reading.unread.length > 0) {
    const message = `Time ran out before ${quote(section)} was found. Try pages: "${formatPages(reading.unread)}".`;
    throw new PagewellError('TIMEOUT', message);
  }
  throw new PagewellError(
    'SECTION_NOT_FOUND',
    `No figure, table or formula is named ${quote(section)}. Pass the name in a mark ("figure p3-1"), a caption's label ("Table 2"), or pages without section.`,
  );
}
