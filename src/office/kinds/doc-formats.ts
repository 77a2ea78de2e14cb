import { Cursor, salvage, stringIn } from '../binary.js';
import type { Level, List } from '../numbering.js';
import { type ParagraphStyle, roleOf } from '../paragraphs.js';
import type { Reading } from '../reading.js';
import { memoize } from '../runs.js';

// Offsets and numbers are those of [MS-DOC].
const TABLES = {
  styles: 1,
  footnotes: 2,
  footnoteTexts: 3,
  comments: 4,
  commentTexts: 5,
  characterPages: 12,
  paragraphPages: 13,
  fonts: 15,
  bookmarkNames: 21,
  bookmarks: 22,
  pieces: 33,
  authors: 36,
  anchors: 40,
  endnotes: 46,
  endnoteTexts: 47,
  drawings: 50,
  textBoxes: 56,
  lists: 73,
  listInstances: 74,
};
export const SPRM = {
  deleted: 0x0800,
  inserted: 0x0801,
  hasFormData: 0x0806,
  bold: 0x0835,
  italic: 0x0836,
  strike: 0x0837,
  hidden: 0x083c,
  inTable: 0x2416,
  endsRow: 0x2417,
  endsInnerCell: 0x244b,
  endsInnerRow: 0x244c,
  level: 0x260a,
  outline: 0x2640,
  script: 0x2a48,
  doubleStrike: 0x2a53,
  isHeader: 0x3404,
  list: 0x460b,
  position: 0x4845,
  style: 0x4a30,
  size: 0x4a43,
  font: 0x4a4f,
  more: 0x6646,
  depth: 0x6649,
  data: 0x6a03,
  symbol: 0x6a09,
  cells: 0xd608,
};
const DIRECTORY_AT = 0x9a;
/** By the top three bits of a property's code. The seventh kind states its own size. */
const OPERAND_BYTES = [1, 1, 2, 4, 2, 2, 0, 3];
const PAGE_BYTES = 512;
const TITLE_STYLE = 62;
const BULLET = 23;
const FIRST_NUMBERS: Record<number, string> = {
  ...['1', 'I', 'i', 'A', 'a', '1st'],
  11: '一',
  18: '①',
  22: '01',
  30: '甲',
  37: '一',
  39: '一',
  255: '',
};

export type Properties = Map<number, Buffer>;

export interface Range {
  start: number;
  end: number;
  data: Buffer;
}

export function numberIn(properties: Properties | undefined, name: keyof typeof SPRM): number | undefined {
  const operand = properties?.get(SPRM[name]);
  return operand?.length ? operand.readUIntLE(0, Math.min(operand.length, 4)) : undefined;
}

export function propertiesIn(bytes: Buffer | undefined, inherited?: Properties): Properties {
  const properties = new Map(inherited);
  for (const cursor = new Cursor(bytes); cursor.rest.length > 2; ) {
    const code = cursor.number(2);
    const size = OPERAND_BYTES[code >> 13] || (code === SPRM.cells ? cursor.number(2) - 1 : cursor.number(1));
    properties.set(code, cursor.bytes(size));
  }
  return properties;
}

/** A row of positions, followed by `size` bytes for each stretch between them. */
export function rangesIn(bytes: Buffer, size: number): Range[] {
  const count = Math.max(Math.floor((bytes.length - 4) / (4 + size)), 0);
  return Array.from({ length: count }, (_, index) => ({
    start: bytes.readUInt32LE(index * 4),
    end: bytes.readUInt32LE(index * 4 + 4),
    data: bytes.subarray((count + 1) * 4 + index * size).subarray(0, size),
  }));
}

function readStyles(sheet: Cursor) {
  const nameAt = sheet.bytes(sheet.number(2)).readUInt16LE(2);
  const stored = sheet.list(() => sheet.bytes(sheet.number(2)));
  const styleOf = memoize((index: number): { role: ParagraphStyle; properties?: Properties } | undefined => {
    const style = stored[index];
    if (!style || style.length < nameAt) return undefined;
    const [head, cursor] = [new Cursor(style), new Cursor(style.subarray(nameAt))];
    const [builtIn, kind, name] = [head.number(2) & 0xfff, head.number(2), cursor.string()];
    let { role, properties } = styleOf(kind >> 4) ?? {};
    cursor.bytes(2);
    // A paragraph style has properties for paragraphs, after its number, and then for characters.
    for (const skipped of [[], [2, 0], [0]][kind & 0xf] ?? []) {
      const length = cursor.number(2);
      properties = propertiesIn(cursor.bytes(length + (length % 2)).subarray(skipped, length), properties);
    }
    const english = builtIn === TITLE_STYLE ? 'title' : builtIn >= 1 && builtIn <= 9 ? `heading ${builtIn}` : name;
    return { role: { ...role, ...roleOf(english) }, properties };
  });
  return styleOf;
}

function readLevel(cursor: Cursor, fonts: string[]): Level {
  const head = cursor.bytes(28);
  const [format, flags] = [head.readUInt8(4), head.readUInt8(5)];
  cursor.bytes(head.readUInt8(25));
  const font = fonts[numberIn(propertiesIn(cursor.bytes(head.readUInt8(24))), 'font') ?? -1];
  return {
    format: format === BULLET ? undefined : (FIRST_NUMBERS[format] ?? '1'),
    template: cursor.string().replace(/[^\t-\uffff]/g, (place) => `%${place.charCodeAt(0) + 1}`),
    start: head.readInt32LE(0),
    font,
    isLegal: Boolean(flags & 4),
  };
}

function readLists(stored: Cursor, instances: Cursor, fonts: string[]): List[] {
  const heads = stored.list(() => stored.bytes(28), stored.number(2));
  const levelsOf = (head: Buffer) => stored.list(() => readLevel(stored, fonts), head.readUInt8(26) & 1 ? 1 : 9);
  const definitions = new Map(heads.map((head) => [head.readUInt32LE(0), { levels: levelsOf(head), counters: [] }]));
  return instances
    .list(() => instances.bytes(16), instances.number(4))
    .map((head) => {
      const { levels = [], counters = [] } = definitions.get(head.readUInt32LE(0)) ?? {};
      const list = { levels: [...levels], counters, restarts: new Set<number>() };
      instances.bytes(4);
      for (let left = head.readUInt8(12); left > 0; left--) {
        const [start, flags] = [instances.number(4), instances.number(4)];
        const [depth, level] = [flags & 0xf, levels[flags & 0xf]];
        if (flags & 0x20) list.levels[depth] = readLevel(instances, fonts);
        else if (flags & 0x10 && level) list.levels[depth] = { ...level, start };
        if (flags & 0x10) list.restarts.add(depth);
      }
      return list;
    });
}

/** The tables of a DOC file, and from them how its text looks. */
export function readFormats(main: Buffer, stream: Buffer, reading: Reading) {
  const startOf = (name: keyof typeof TABLES, at = 0) => main.readUInt32LE(DIRECTORY_AT + TABLES[name] * 8 + at);
  const table = (name: keyof typeof TABLES) => stream.subarray(startOf(name)).subarray(0, startOf(name, 4));
  /** The stretches of the main stream that have the same properties. A paragraph's start with its style's number. */
  const stretchesOf = (name: keyof typeof TABLES, size: number) =>
    rangesIn(table(name), 4).flatMap(({ data }) => {
      const page = main.subarray((data.readUInt32LE(0) & 0x3fffff) * PAGE_BYTES).subarray(0, PAGE_BYTES);
      const count = salvage('its formats', reading, () => page.readUInt8(PAGE_BYTES - 1)) ?? 0;
      return rangesIn(page.subarray(0, 4 + count * (4 + size)), size).map((range) => {
        const at = (range.data[0] ?? 0) * 2;
        const [length = 0, longer = 0] = at ? page.subarray(at) : [];
        const [start, end] = size === 1 ? [1, 1 + length] : length ? [1, length * 2] : [2, 2 + longer * 2];
        return { ...range, data: page.subarray(at + start, at + end) };
      });
    });
  const fonts = new Cursor(table('fonts').subarray(4)).list((font) =>
    stringIn(font.bytes(font.number(1)).subarray(39)),
  );
  // The levels follow the table of lists, outside its stated length.
  const [lists, instances] = [new Cursor(stream.subarray(startOf('lists'))), new Cursor(table('listInstances'))];
  return {
    table,
    fonts,
    runs: stretchesOf('characterPages', 1),
    paragraphs: stretchesOf('paragraphPages', 13),
    styleOf: salvage('its styles', reading, () => readStyles(new Cursor(table('styles')))),
    lists: table('lists').length ? salvage('its lists', reading, () => readLists(lists, instances, fonts)) : [],
  };
}
