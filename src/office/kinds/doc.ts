import { decodeBuffer } from 'encoding-sniffer';
import { countLeading } from '../../text/sorted.js';
import { type Node, textOf } from '../../tree/nodes.js';
import {
  ART,
  type ArtRecord,
  allOfType,
  bodyOf,
  Cursor,
  decodeAnsi,
  pictureOf,
  recordAt,
  recordsIn,
  type Streams,
  salvage,
} from '../binary.js';
import { encrypted } from '../errors.js';
import { Flow } from '../flow.js';
import { nextItem } from '../numbering.js';
import { type Reading, TRACKED_CHANGES } from '../reading.js';
import { boxOf, LEAST_SHIFT, memoize, type RunStyle } from '../runs.js';
import type { WordRow } from '../tables.js';
import { element } from '../xml.js';
import { numberIn, type Properties, propertiesIn, type Range, rangesIn, readFormats, SPRM } from './doc-formats.js';

// Offsets and numbers are those of [MS-DOC].
const WORD_97 = 0xc1;
const FLAGS = { at: 0x0a, encrypted: 0x100, secondTable: 0x200, unicode: 0x1000 };
/** The text is a row of stories, whose lengths are listed in this order. */
const STORIES = { at: 0x4c, footnotes: 1, comments: 4, endnotes: 5, textBoxes: 6 };
const CODES = {
  picture: 1,
  cellEnd: 7,
  drawing: 8,
  pageEnd: 12,
  paragraphEnd: 13,
  field: 19,
  result: 20,
  fieldEnd: 21,
};
const CHARACTERS: Record<number, string> = { 9: '\t', 11: '\n', 14: '\n', 30: '-' };
const PICTURE_HEADER_BYTES = 68;
export const UNANSWERED = 25;

/** Something that stands at a position in the text. */
type Insertion = (flow: Flow, style: RunStyle) => void;

const rangeAt = (ranges: Range[], at: number) => ranges[countLeading(ranges, ({ end }) => end <= at)];
const stringsIn = (bytes: Buffer) => new Cursor(bytes).list((cursor) => cursor.string());

function answerOf(form: Buffer): string | undefined {
  const flags = form.readUInt8(4);
  const [kind, given, cursor] = [flags & 3, (flags >> 2) & 31, new Cursor(form.subarray(10))];
  const skipString = () => cursor.bytes(cursor.number(2) * 2 + 2);
  skipString();
  const usual = cursor.number(2);
  const choice = given === UNANSWERED ? usual : given;
  if (kind !== 2) return kind ? boxOf(choice) : undefined;
  // Five strings come before the entries: a format, two help texts and two macros.
  cursor.list(skipString, 5);
  return stringsIn(cursor.rest.subarray(6))[choice];
}

function rowOf(properties: Properties): Omit<WordRow, 'cells'> {
  const cursor = new Cursor(properties.get(SPRM.cells));
  const edges = cursor.list(() => (cursor.number(2) << 16) >> 16, cursor.number(1) + 1);
  const flags = cursor.list(() => cursor.bytes(20)[0] ?? 0);
  const joins = flags.map((flag) => (flag & 2 ? 'left' : (flag & 0x60) === 0x20 ? 'above' : undefined));
  return { edges, joins, isHeader: Boolean(numberIn(properties, 'isHeader')) };
}

function readWord97(main: Buffer, tables: Buffer, data: Buffer, reading: Reading): Node[] {
  const { table, fonts, runs, paragraphs, styleOf, lists } = readFormats(main, tables, reading);
  let list = table('pieces');
  while (list[0] === 1) list = list.subarray(3 + list.readUInt16LE(1));
  const pieces = rangesIn(list.subarray(5, 5 + list.readUInt32LE(1)), 8);
  const insertions = new Map<number, Insertion[]>();
  const insert = (at: number, insertion: Insertion) => insertions.set(at, [...(insertions.get(at) ?? []), insertion]);

  const paragraphOf = memoize(({ data: stored }: Range) => {
    const style = styleOf?.(new Cursor(stored).number(2));
    const properties = propertiesIn(stored.subarray(2), style?.properties);
    const more = new Cursor(data.subarray(numberIn(properties, 'more') ?? data.length));
    return { role: style?.role, properties: propertiesIn(more.bytes(more.number(2)), properties) };
  });

  /** Each stretch of text with the same properties, up to a control character or an insertion. */
  function* stretches(from: number, to: number) {
    for (let position = from; position < to; ) {
      const piece = rangeAt(pieces, position);
      if (!piece) return;
      const stored = piece.data.readUInt32LE(2);
      const width = stored & 0x40000000 ? 1 : 2;
      const at = (width === 1 ? (stored & 0x3fffffff) / 2 : stored) + (position - piece.start) * width;
      const [run, paragraph] = [rangeAt(runs, at), rangeAt(paragraphs, at)];
      const most = Math.min(to - position, piece.end - position, ((run?.end ?? Infinity) - at) / width);
      const isText = (index: number) => main.readUIntLE(at + index * width, width) >= 32;
      let length = 1;
      if (isText(0)) while (length < most && isText(length) && !insertions.has(position + length)) length++;
      const bytes = main.subarray(at, at + length * width);
      const text = width === 1 ? decodeAnsi(bytes) : bytes.toString('utf16le');
      yield { position, text, own: propertiesIn(run?.data), ...(paragraph && paragraphOf(paragraph)) };
      position += length;
    }
  }

  function runStyleOf(own: Properties, ofParagraph: Properties | undefined): RunStyle {
    const named = styleOf?.(numberIn(own, 'style') ?? -1)?.properties;
    const inherited = (name: keyof typeof SPRM) => numberIn(named, name) ?? numberIn(ofParagraph, name) ?? 0;
    const get = (name: keyof typeof SPRM) => numberIn(own, name) ?? inherited(name);
    // A value of 0x80 is "as the style", and 0x81 the opposite.
    const isOn = (name: keyof typeof SPRM) => {
      const value = numberIn(own, name) ?? 0x80;
      return Boolean((value ^ (value & 0x80 ? inherited(name) : 0)) & 1);
    };
    const moved = own.has(SPRM.size) ? (get('position') << 16) >> 16 : 0;
    return {
      bold: isOn('bold'),
      italic: isOn('italic'),
      strike: isOn('strike') || isOn('doubleStrike'),
      hidden: isOn('hidden'),
      shift: [0, 1, -1][get('script')] || (Math.abs(moved) < LEAST_SHIFT ? 0 : Math.sign(moved)),
      font: fonts[own.get(SPRM.symbol)?.readUInt16LE(0) ?? get('font')],
    };
  }

  /** A picture, or a field's data. */
  function readObject(own: Properties, flow: Flow, style: RunStyle): void {
    const stored = data.subarray(numberIn(own, 'data') ?? data.length);
    const [body, { field }] = [stored.subarray(PICTURE_HEADER_BYTES, new Cursor(stored).number(4)), flow];
    if (!numberIn(own, 'hasFormData')) {
      const [shape, ...entries] = recordsIn(body);
      const [picture, program] = [pictureOf(shape, entries), /^\s*EMBED (\S+)/.exec(field?.instruction ?? '')?.[1]];
      flow.add({ ...picture, description: picture?.description || (program && `${program} object`) }, style);
    } else if (field?.instruction.includes('FORM') && body.length > 12) field.answer = answerOf(body);
  }

  function readText(flow: Flow, from: number, to: number): void {
    for (const { position, text, own, role, properties = new Map() } of stretches(from, to)) {
      const [style, code] = [runStyleOf(own, properties), text.charCodeAt(0)];
      const [isDeleted, isInserted] = [(numberIn(own, 'deleted') ?? 0) & 1, (numberIn(own, 'inserted') ?? 0) & 1];
      if (isDeleted || isInserted) reading.warnings.add(TRACKED_CHANGES);
      if (isDeleted && code !== CODES.cellEnd && (code < CODES.field || code > CODES.fieldEnd)) continue;
      const waiting = insertions.get(position) ?? [];
      insertions.delete(position);
      for (const insertion of waiting) insertion(flow, style);
      if (code === CODES.paragraphEnd || code === CODES.cellEnd || code === CODES.pageEnd) {
        if (code !== CODES.cellEnd && flow.isLineEmpty && (style.hidden || code === CODES.pageEnd)) continue;
        const get = (name: keyof typeof SPRM) => numberIn(properties, name) ?? 0;
        const [depth, outline] = [get('depth') || get('inTable'), numberIn(properties, 'outline') ?? 9];
        if (get('endsRow') || get('endsInnerRow')) flow.endRow(rowOf(properties), depth);
        else {
          const item = nextItem(lists?.[get('list') - 1], Math.min(get('level'), 8));
          flow.endParagraph({ heading: outline < 9 ? outline + 1 : 0, ...role, ...item }, depth);
          if (code === CODES.cellEnd || get('endsInnerCell')) flow.endCell();
        }
      } else if (code === CODES.field) flow.beginField();
      else if (code === CODES.result) flow.beginResult();
      else if (code === CODES.fieldEnd) flow.endField(isDeleted ? { hidden: true } : style);
      else if (code === CODES.picture) readObject(own, flow, style);
      else if (code < 32) flow.text(CHARACTERS[code] ?? '', style);
      else flow.text(own.get(SPRM.symbol)?.toString('utf16le', 2).repeat(text.length) ?? text, style);
    }
  }

  function story(index: number, { start, end } = { start: 0, end: 0 }): Node[] {
    let base = 0;
    for (let earlier = 0; earlier < index; earlier++) base += main.readUInt32LE(STORIES.at + earlier * 4);
    const flow = new Flow(reading);
    salvage('its text', reading, () => readText(flow, base + start, base + end));
    return flow.finish();
  }

  const authors = stringsIn(table('authors'));
  for (const kind of ['footnote', 'endnote', 'comment'] as const) {
    const texts = rangesIn(table(`${kind}Texts`), 0);
    for (const [index, reference] of rangesIn(table(`${kind}s`), kind === 'comment' ? 30 : 2).entries()) {
      insert(reference.start, (flow, style) => {
        const note = story(STORIES[`${kind}s`], texts[index]);
        if (kind !== 'comment') flow.add(reading.notes.footnote(note), style);
        else flow.comment({ author: authors[reference.data.readUInt16LE(20)], text: note.map(textOf).join('\n') });
      });
    }
  }
  const names = stringsIn(table('bookmarkNames').subarray(6));
  for (const [index, { start }] of rangesIn(table('bookmarks'), 4).entries())
    insert(start, (flow) => flow.bookmark(names[index]));

  const store = recordAt(table('drawings'), 0);
  // A byte stands between the store and the drawing.
  const [drawn] = allOfType(recordAt(table('drawings'), store.body.length + 9).children, ART.group);
  const idOf = (shape: ArtRecord) => new Cursor(bodyOf(shape.children, ART.shapeId)).number(4);
  const drawings = new Map(drawn?.children.map((drawing) => [idOf(drawing), allOfType([drawing], ART.shape)]));
  const entries = allOfType(store.children, ART.entry);
  const boxRanges = rangesIn(table('textBoxes'), 22).slice(0, -1);
  const textBoxes = new Map(boxRanges.map((box) => [box.data.readUInt32LE(14), box]));
  for (const anchor of rangesIn(table('anchors'), 26)) {
    insert(anchor.start, (flow, style) => {
      for (const shape of drawings.get(anchor.data.readUInt32LE(0)) ?? []) {
        const [picture, box] = [pictureOf(shape, entries, main), textBoxes.get(idOf(shape))];
        textBoxes.delete(idOf(shape));
        if (picture) flow.add(picture, style);
        flow.attach(story(STORIES.textBoxes, box));
      }
    });
  }
  const body = story(0, { start: 0, end: main.readUInt32LE(STORIES.at) });
  return [...body, ...[...textBoxes.values()].flatMap((box) => story(STORIES.textBoxes, box))];
}

export async function readDoc(main: Buffer, streams: Streams, reading: Reading): Promise<Node[]> {
  const flags = main.readUInt16LE(FLAGS.at);
  if (flags & FLAGS.encrypted) throw encrypted();
  const tables = streams(flags & FLAGS.secondTable ? '1Table' : '0Table');
  if (tables.length && main.readUInt16LE(2) >= WORD_97) return readWord97(main, tables, streams('Data'), reading);
  reading.warnings.add('The file is from before Word 97, so only its bare text is read, and deleted text may show.');
  const bytes = main.subarray(main.readUInt32LE(0x18), main.readUInt32LE(0x1c));
  const { detectEncoding } = await import('../../text/detect-encoding.js');
  const userEncoding = flags & FLAGS.unicode ? 'utf-16le' : detectEncoding(bytes.filter((byte) => byte >= 32));
  const text = decodeBuffer(bytes, { userEncoding });
  // A field's instruction is not shown.
  const lines = text.replace(/\cS[^\cS\cT\cU\r]*/g, '').split('\r');
  return lines.map((line) => element('p', line.replace(/\p{Cc}/gu, ' ')));
}
