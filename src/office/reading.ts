import type { ConversionOptions, Document, Metadata, Source } from '../document/types.js';
import { toLine } from '../html/metadata/text.js';
import { EmbeddedPictures } from '../images/embedded.js';
import { writeMarkdown } from '../markdown/write.js';
import { quote } from '../text/quote.js';
import { createText, type Element, type Node } from '../tree/nodes.js';
import { Notes } from './notes.js';
import { element, first, textIn } from './xml.js';

const MAX_NAMED = 10;
/** What programs write as a description or a property when the author gave none. */
const FILE_NAME = /^\S+\.(?:png|jpe?g|gif|bmp|tiff?|[ew]mf|svg|webp)$/i;
const DEFAULT_VALUE =
  /^(?:PowerPoint Presentation|Presentation\d*|Word Document|Untitled|Unknown(?: Title| Author)?|und)$/i;

export const TRACKED_CHANGES =
  'The file has tracked changes. They were taken as accepted: insertions are in, deletions are out.';

interface Job {
  url?: string;
  options: ConversionOptions;
  memoryMb: number;
}

export const startReading = ({ options, memoryMb }: Job) => ({
  /** Of a file and those within it. */
  inflated: { bytes: 0, cellChars: 0, limitMb: memoryMb / 4 },
  pictures: new EmbeddedPictures(options),
  notes: new Notes(),
  /** With mode "full", hidden text, sheets, rows and columns are read too. */
  showsHidden: options.mode === 'full' || Boolean(options.picture),
  warnings: new Set<string>(),
  metadata: {} as Metadata,
  source: 'office' as Source,
  /** How many chapters or other pieces of HTML have been read. */
  htmlPieces: 0,
});

/** What the reader of each kind of file works with. */
export type Reading = ReturnType<typeof startReading>;

export function writeDocument(nodes: Node[], reading: Reading, job: Job): Promise<Document> {
  const [{ links, images }, { source }] = [job.options, reading];
  const body = writeMarkdown(element('#root', reading.notes.place(nodes)), { baseUrl: job.url, links, images });
  const [top] = body.headings;
  const metadata = { ...metadataOf({ title: top?.level === 1 && !top.offset ? top.text : '' }), ...reading.metadata };
  return reading.pictures.finish({ ...body, metadata, source, warnings: [...reading.warnings] }, job.memoryMb);
}

export function metadataOf(fields: Record<string, string | undefined>): Metadata {
  const lines = Object.entries(fields).map(([name, value]) => [name, toLine(value)]);
  return Object.fromEntries(lines.filter(([, line]) => line && !DEFAULT_VALUE.test(line)));
}

/** The Dublin Core fields, which Office Open XML, OpenDocument and EPUB all use. */
export function readMetadata(root: Element | undefined): Metadata {
  const field = (name: string) => textIn(first(root, name));
  return metadataOf({
    title: field('title'),
    // In OpenDocument, `creator` is whoever saved the file last.
    author: field('initial-creator') || field('creator'),
    lang: field('language'),
    modifiedAt: /^[12]\d{3}-\d\d-\d\d(?:T[\d:.]+(?:Z|[+-]\d\d:\d\d))?/.exec(field('modified'))?.[0],
  });
}

export interface Picture {
  type?: undefined;
  description?: string;
  read?: () => Uint8Array | undefined;
}

/** A picture gets its number only once its place in the reading order is known. */
export type Drawn = Node | Picture;

export function markPicture({ description = '', read }: Picture, { pictures }: Reading, isHidden = false): Node {
  const mark = pictures.mark({ description: FILE_NAME.test(description) ? '' : description.trim(), read, isHidden });
  return createText(isHidden ? '' : ` ${mark} `);
}

export const placeDrawn = (drawn: Drawn[], reading: Reading, isHidden = false): Node[] =>
  drawn.map((item) => (item.type ? item : element('p', [markPicture(item, reading, isHidden)])));

export function listOf(names: string[]): string {
  const quoted = names.slice(0, MAX_NAMED).map((name) => quote(name));
  return quoted.join(', ') + (names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '');
}
