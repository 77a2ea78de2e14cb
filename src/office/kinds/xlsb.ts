import type { Node } from '../../tree/nodes.js';
import type { Part } from '../archive.js';
import { Cursor, salvage } from '../binary.js';
import { codeOf } from '../number-formats.js';
import { listOf } from '../reading.js';
import { addressOf, type RunStyle } from '../runs.js';
import type { CellValue, Sheet } from '../sheet.js';
import { logicalOf, shortNumberAt, withFonts } from './xls.js';
import { noteBy, readSheets } from './xlsx.js';

// Offsets and numbers are those of [MS-XLSB]. Its parts are XLSX's, and its values XLS's.
const TYPES = {
  row: 0,
  blank: 1,
  shortBlank: 12,
  string: 19,
  font: 43,
  format: 44,
  style: 47,
  columns: 60,
  workbook: 153,
  sheet: 156,
  merge: 176,
  link: 494,
  cellStyles: 617,
  author: 632,
  note: 635,
  noteText: 637,
};

function* recordsOf(part: Part | undefined) {
  const cursor = new Cursor(part?.bytes());
  const varint = (): number => {
    const byte = cursor.number(1);
    return byte & 0x80 ? (byte & 0x7f) + varint() * 0x80 : byte;
  };
  while (!cursor.isAtEnd) yield { type: varint(), body: cursor.bytes(varint()) };
}

const stringAt = (body: Buffer, at: number) => new Cursor(body.subarray(at)).string(4);

/** An id, which has a length of -1 where it is missing, and the string after it. */
function idAndString(body: Buffer, at: number): [string, string] {
  const id = body.readInt32LE(at) < 0 ? '' : stringAt(body, at);
  return [id, stringAt(body, at + 4 + id.length * 2)];
}

export function readXlsb(main: Part): Node[] {
  const bodiesOf = (records: Iterable<{ type: number; body: Buffer }>, wanted: number) =>
    [...records].flatMap(({ type, body }) => (type === wanted ? [body] : []));
  const [workbook, styles] = [[...recordsOf(main)], [...recordsOf(main.related('styles')[0])]];
  const fonts = bodiesOf(styles, TYPES.font).map((body): RunStyle => {
    const { 2: flags = 0, 6: script = 0 } = body;
    return { strike: Boolean(flags & 8), shift: [0, 1, -1][script], font: stringAt(body, 21) };
  });
  const custom = new Map(bodiesOf(styles, TYPES.format).map((body) => [body.readUInt16LE(0), stringAt(body, 2)]));
  const is1904 = bodiesOf(workbook, TYPES.workbook).some((body) => body.readUInt8(0) & 1);
  const cellStyles = styles.slice(styles.findIndex(({ type }) => type === TYPES.cellStyles));
  const formats = bodiesOf(cellStyles, TYPES.style).map((body) => ({
    code: codeOf(body.readUInt16LE(2), custom),
    font: fonts[body.readUInt16LE(4)],
    is1904,
  }));
  function richText(body: Buffer): CellValue {
    const cursor = new Cursor(body);
    const hasFonts = cursor.number(1) & 1;
    return withFonts(cursor.string(4), cursor, hasFonts && cursor.number(4), fonts);
  }
  const strings = bodiesOf(recordsOf(main.related('sharedStrings')[0]), TYPES.string).map(richText);

  /** By type: a short number, an error, a truth value, a double, a string, a shared one; then the same as results of formulas. */
  function valueIn(type: number, value: Buffer): CellValue | undefined {
    if (type === 2) return shortNumberAt(value, 0);
    if (type === 3 || type === 11 || type === 4 || type === 10) return logicalOf(value.readUInt8(0), type % 2);
    if (type === 5 || type === 9) return value.readDoubleLE(0);
    if (type === 6 || type === 8) return stringAt(value, 0);
    return type === 7 ? strings[value.readUInt32LE(0)] : type === 62 ? richText(value) : undefined;
  }

  function readSheet(part: Part, sheet: Sheet): void {
    const authors: string[] = [];
    let [row, column, author] = [0, 0, 0];
    for (const { type, body } of [part, ...part.related('comments')].flatMap((one) => [...recordsOf(one)])) {
      const at = (index: number) => body.readUInt32LE(index * 4);
      // A cell in the short form leaves out its column, which is the next.
      const isShort = type >= TYPES.shortBlank && type < TYPES.string;
      const value = isShort ? valueIn(type - 11, body.subarray(4)) : valueIn(type, body.subarray(8));
      if (isShort || type === TYPES.blank || value !== undefined) column = isShort ? column + 1 : at(0);
      if (value !== undefined) sheet.add(row, column, value, formats[at(isShort ? 0 : 1) & 0xffffff]);
      else if (type === TYPES.row) [row, column] = [at(0), -1];
      else if (type === TYPES.columns && body.readUInt8(16) & 1) sheet.hideColumns(at(0), at(1));
      else if (type === TYPES.merge) sheet.merge(at(0), at(1), at(2), at(3));
      else if (type === TYPES.author) authors.push(stringAt(body, 0));
      else if (type === TYPES.note) [author, row, column] = [at(0), at(1), at(3)];
      else if (type === TYPES.noteText) sheet.addComment(row, column, noteBy(authors[author], stringAt(body, 1)));
      else if (type === TYPES.link) {
        const [id, location] = idAndString(body, 16);
        sheet.link(at(0), at(2), id && addressOf(part.target(id).name, location));
      }
      if (type === TYPES.row && body.readUInt8(11) & 0x10) sheet.hiddenRows.add(row);
    }
  }

  const listed = bodiesOf(workbook, TYPES.sheet).map((body) => {
    const [id, name] = idAndString(body, 8);
    return { id, name, state: body[0] ? 'hidden' : '' };
  });
  return readSheets(main, listed, (part, sheet) =>
    salvage(`the sheet ${listOf([sheet.name])}`, main.reading, () => readSheet(part, sheet)),
  );
}
