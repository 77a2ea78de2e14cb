import type { Node } from '../../tree/nodes.js';
import {
  ART,
  allOfType,
  Cursor,
  decodeAnsi,
  NO_BYTES,
  pictureOf,
  recordsIn,
  salvage,
  stringIn,
  warnOfObjects,
} from '../binary.js';
import { encrypted } from '../errors.js';
import { codeOf } from '../number-formats.js';
import { listOf, type Reading } from '../reading.js';
import { boxOf, type RunStyle } from '../runs.js';
import { type CellValue, createSheet, type Sheet, writeSheets } from '../sheet.js';
import { element } from '../xml.js';
import { noteBy } from './xlsx.js';

// Offsets and numbers are those of [MS-XLS].
const TYPES = {
  formula: 0x06,
  end: 0x0a,
  note: 0x1c,
  epoch: 0x22,
  password: 0x2f,
  font: 0x31,
  continuation: 0x3c,
  codePage: 0x42,
  object: 0x5d,
  columns: 0x7d,
  sheet: 0x85,
  numbers: 0xbd,
  richLabel: 0xd6,
  style: 0xe0,
  merges: 0xe5,
  pictures: 0xeb,
  drawing: 0xec,
  strings: 0xfc,
  sharedString: 0xfd,
  text: 0x1b6,
  link: 0x1b8,
  number: 0x203,
  label: 0x204,
  boolean: 0x205,
  result: 0x207,
  row: 0x208,
  shortNumber: 0x27e,
  format: 0x41e,
  start: 0x809,
};
const EXCEL_97 = 0x0600;
const OBJECTS = { chart: 5, checkBox: 11, radioButton: 12, note: 25 };
const CHART_SHEET = 2;
const URL_MONIKER = Buffer.from('e0c9ea79f9bace118c8200aa004ba90b', 'hex');
/** The last token of a formula that calls HYPERLINK, after its count of arguments. */
const LINK_FUNCTION = 359;
const ERRORS: Record<number, string> = { 0: 'NULL!', 7: 'DIV/0!', 15: 'VALUE!', 23: 'REF!', 29: 'NAME?', 36: 'NUM!' };

interface XlsRecord {
  type: number;
  body: Buffer;
  /** A long record goes on in further ones. */
  more: Buffer[];
}

/** The records of the workbook or sheet that starts at an offset, without the charts within it. */
function recordsFrom(stream: Buffer, start: number, part: string, reading: Reading): XlsRecord[] {
  const records: XlsRecord[] = [];
  salvage(part, reading, () => {
    for (let at = start, depth = 0; at === start || depth > 0; at += 4 + stream.readUInt16LE(at + 2)) {
      const [type, body] = [stream.readUInt16LE(at), stream.subarray(at + 4, at + 4 + stream.readUInt16LE(at + 2))];
      if (type === TYPES.start) depth++;
      else if (!depth) throw new RangeError('No part starts here.');
      if (depth === 1 && type === TYPES.continuation) records.at(-1)?.more.push(body);
      else if (depth === 1) records.push({ type, body, more: [] });
      if (type === TYPES.end) depth--;
    }
  });
  return records;
}

const cursorAt = ({ body, more }: XlsRecord, at: number) => new Cursor(body.subarray(at), more);
const ofType = (records: XlsRecord[], wanted: number) => records.filter(({ type }) => type === wanted);
const artIn = (records: XlsRecord[]) => recordsIn(Buffer.concat(records.flatMap(({ body, more }) => [body, ...more])));

/** Each continuation says again how wide its characters are. */
function characters(cursor: Cursor, count: number, givenFlags?: number): string {
  let text = '';
  for (let flags = givenFlags; text.length < count && !cursor.isAtEnd; flags = undefined) {
    const width = ((flags ?? cursor.number(1)) & 1) + 1;
    const bytes = cursor.bytes(Math.min((count - text.length) * width, cursor.rest.length));
    text += bytes.toString(width > 1 ? 'utf16le' : 'latin1');
  }
  return text;
}

/** A text is followed by where each of its fonts starts. */
export function withFonts(text: string, cursor: Cursor, count: number, fonts: RunStyle[]): CellValue {
  const runs = cursor.list(() => ({ start: cursor.number(2), font: fonts[cursor.number(2)] }), count);
  const all = [{ start: 0, font: undefined }, ...runs];
  return count ? all.map(({ start, font }, index) => ({ text: text.slice(start, runs[index]?.start), font })) : text;
}

/** An integer or the top of a double, perhaps in hundredths. */
export function shortNumberAt(body: Buffer, at: number): number {
  const [bits, double] = [body.readInt32LE(at), Buffer.alloc(8)];
  double.writeInt32LE(bits & ~3, 4);
  return (bits & 2 ? bits >> 2 : double.readDoubleLE(0)) / (bits & 1 ? 100 : 1);
}

export const logicalOf = (value: number, isError: unknown) =>
  isError ? `#${ERRORS[value] ?? 'N/A'}` : value ? 'TRUE' : 'FALSE';

export function readXls(stream: Buffer, reading: Reading): Node[] {
  const globals = recordsFrom(stream, 0, 'its list of sheets and strings', reading);
  if (ofType(globals, TYPES.password).length) throw encrypted();
  const isUnicode = (globals[0]?.body ?? NO_BYTES).readUInt16LE(0) === EXCEL_97;
  const codePage = ofType(globals, TYPES.codePage)[0]?.body.readUInt16LE(0);
  /** The string at an offset, after its length of `size` bytes. */
  function stringAt(record: XlsRecord, at: number, size = 2): string {
    const cursor = cursorAt(record, at);
    const length = cursor.number(size);
    return isUnicode ? characters(cursor, length) : decodeAnsi(cursor.bytes(length), codePage);
  }
  const fonts = ofType(globals, TYPES.font).map((font): RunStyle => {
    const { 2: flags = 0, 8: script = 0 } = font.body;
    return { strike: Boolean(flags & 8), shift: [0, 1, -1][script], font: stringAt(font, 14, 1) };
  });
  // No font has the number 4.
  fonts.splice(4, 0, {});
  const codes = ofType(globals, TYPES.format);
  const custom = new Map(codes.map((code) => [code.body.readUInt16LE(0), stringAt(code, 2, isUnicode ? 2 : 1)]));
  const is1904 = ofType(globals, TYPES.epoch)[0]?.body[0] === 1;
  const formats = ofType(globals, TYPES.style).map(({ body }) => ({
    code: codeOf(body.readUInt16LE(2), custom),
    font: fonts[body.readUInt16LE(0)],
    is1904,
  }));
  const strings = ofType(globals, TYPES.strings).flatMap((record) =>
    cursorAt(record, 8).list((cursor) => {
      const [length, flags] = [cursor.number(2), cursor.number(1)];
      const [runCount, phoneticBytes] = [flags & 8 ? cursor.number(2) : 0, flags & 4 ? cursor.number(4) : 0];
      const value = withFonts(characters(cursor, length, flags), cursor, runCount, fonts);
      cursor.bytes(phoneticBytes);
      return value;
    }),
  );
  const pictures = allOfType(artIn(ofType(globals, TYPES.pictures)), ART.entry);
  /** The texts of notes, by their objects' ids. */
  const texts = new Map<number, string>();
  let [formula, object, charts] = [NO_BYTES, NO_BYTES, 0];

  function readRecord(record: XlsRecord, sheet: Sheet): void {
    const { type, body } = record;
    const word = (at: number, bytes = body) => bytes.readUInt16LE(at);
    const add = (value: CellValue, cell = body) =>
      sheet.add(word(0, cell), word(2, cell), value, formats[word(4, cell)]);
    if (type === TYPES.sharedString) add(strings[body.readUInt32LE(6)] ?? '(damaged text)');
    else if (type === TYPES.label || type === TYPES.richLabel) add(stringAt(record, 6));
    else if (type === TYPES.number) add(body.readDoubleLE(6));
    else if (type === TYPES.boolean) add(logicalOf(body.readUInt8(6), body[7]));
    else if (type === TYPES.result) add(stringAt(record, 0), formula);
    else if (type === TYPES.shortNumber || type === TYPES.numbers) {
      for (let at = 4; at + 6 <= body.length; at += 6)
        sheet.add(word(0), word(2) + (at - 4) / 6, shortNumberAt(body, at + 2), formats[word(at)]);
    } else if (type === TYPES.formula) {
      formula = body;
      if (word(12) !== 0xffff) add(body.readDoubleLE(6));
      else if (body[6] === 1 || body[6] === 2) add(logicalOf(body.readUInt8(8), body[6] === 2));
      // Of the formulas that make a link, those that start with its whole address as a string.
      const address = word(body.length - 2) === LINK_FUNCTION && body[22] === 0x17 ? stringAt(record, 23, 1) : '';
      if (address && !body.subarray(25 + address.length).includes(0x08)) sheet.link(word(0), word(2), address);
    } else if (type === TYPES.merges) {
      for (let at = 2; at + 8 <= body.length; at += 8) sheet.merge(word(at), word(at + 2), word(at + 4), word(at + 6));
    } else if (type === TYPES.row && word(12) & 0x20) sheet.hiddenRows.add(word(0));
    else if (type === TYPES.columns && word(8) & 1) sheet.hideColumns(word(0), word(2));
    else if (type === TYPES.link && body.includes(URL_MONIKER))
      sheet.link(word(0), word(4), stringIn(body.subarray(body.indexOf(URL_MONIKER) + 20)));
    else if (type === TYPES.object) {
      object = body;
      if (word(4) === OBJECTS.chart) charts++;
    } else if (type === TYPES.text) {
      const [text, kind] = [characters(cursorAt(record, body.length), word(10)), object[4]];
      const box = kind === OBJECTS.checkBox || kind === OBJECTS.radioButton ? `${boxOf(object[26] === 1)} ` : '';
      if (kind === OBJECTS.note) texts.set(word(6, object), text);
      else if (text) sheet.drawings.push(element('p', box + text));
    } else if (type === TYPES.note) {
      const text = isUnicode ? (texts.get(word(6)) ?? '') : stringAt(record, 4);
      sheet.addComment(word(0), word(2), noteBy(isUnicode ? stringAt(record, 8).trim() : undefined, text));
    }
  }

  const sheets = ofType(globals, TYPES.sheet).map((entry) => {
    const { 4: state, 5: kind = 0 } = entry.body;
    const sheet = createSheet(stringAt(entry, 6, 1), state !== 0, reading);
    const part = `the sheet ${listOf([sheet.name])}`;
    const records = kind >= CHART_SHEET ? [] : recordsFrom(stream, entry.body.readUInt32LE(0), part, reading);
    if (kind === CHART_SHEET) charts++;
    for (const record of records) salvage(part, reading, () => readRecord(record, sheet));
    for (const shape of allOfType(artIn(ofType(records, TYPES.drawing)), ART.shape)) {
      const picture = pictureOf(shape, pictures);
      if (picture) sheet.drawings.push(picture);
    }
    return sheet;
  });
  if (!sheets.length) throw new RangeError('No sheet is listed.');
  warnOfObjects(charts, reading);
  return writeSheets(sheets, reading);
}
