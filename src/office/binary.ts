// What DOC, XLS and PPT share: their container, their strings, and the drawings of [MS-ODRAW].
import CFB from 'cfb';
import { decodeBuffer } from 'encoding-sniffer';
import { counted } from '../text/counted.js';
import { broken, encrypted } from './errors.js';
import type { Picture, Reading } from './reading.js';

export const NO_BYTES: Buffer = Buffer.alloc(0);
export const ART = { group: 0xf003, shape: 0xf004, entry: 0xf007, shapeId: 0xf00a };
const OPTION_TABLES = [0xf00b, 0xf122];
const OPTIONS = { picture: 0x104, description: 0x381 };
const FIRST_BITMAP = 0xf01d;
const ENTRY_BYTES = 36;
const CONTAINER = 0xf;
const MAX_DEPTH = 16;
const CODE_PAGES: Record<number, string> = {
  932: 'shift_jis',
  936: 'gbk',
  949: 'euc-kr',
  950: 'big5',
  10000: 'macintosh',
  65001: 'utf-8',
};

/** The first stream at the top level that has one of these names, or an empty one. */
export type Streams = (...names: string[]) => Buffer;

export function openCompound(bytes: Buffer): Streams {
  let container: CFB.CFB$Container;
  try {
    container = CFB.parse(bytes);
  } catch (cause) {
    throw broken('cut short or damaged: its directory of streams cannot be read', cause);
  }
  if (CFB.find(container, '/EncryptedPackage')) throw encrypted();
  const streams = container.FileIndex.filter(({ type }) => type === 2);
  if (!streams.length || streams.some(({ size, content }) => size > (content?.length ?? 0)))
    throw broken('cut short: it ends before its streams do');
  // A file saved for two versions of PowerPoint has the newer one's streams in a folder.
  const folder = container.FullPaths.some((path) => path.endsWith('/PP97_DUALSTORAGE/')) ? '/PP97_DUALSTORAGE/' : '/';
  return (...names) =>
    Buffer.from(names.map((name) => CFB.find(container, folder + name)?.content).find(Boolean) ?? []);
}

/** A record that points outside its stream costs only the part of the file that it is in. */
export function salvage<Value>(part: string, { warnings }: Reading, read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    warnings.add(`The file is damaged in ${part}, so something may be missing there.`);
    return undefined;
  }
}

export function warnOfObjects(count: number, { warnings }: Reading): void {
  const advice = 'A copy in a newer format may have them as data.';
  if (count) warnings.add(`Left out: ${counted(count, 'embedded object')}, such as charts or equations. ${advice}`);
}

export const decodeAnsi = (bytes: Buffer, codePage = 1252): string =>
  decodeBuffer(bytes, { userEncoding: CODE_PAGES[codePage] ?? `windows-${codePage}` });

/** UTF-16, up to any NUL. */
export const stringIn = (bytes = NO_BYTES): string => bytes.toString('utf16le').replace(/\0.*/s, '');

/** Reads the fields of a record in turn, and then of those that continue it. Past the end, numbers are zero. */
export class Cursor {
  rest: Buffer;
  private readonly more: Buffer[];

  constructor(bytes = NO_BYTES, more: Buffer[] = []) {
    this.rest = bytes;
    this.more = more.toReversed();
  }

  get isAtEnd(): boolean {
    return !this.rest.length && !this.more.length;
  }

  bytes(length: number): Buffer {
    const taken = this.rest.subarray(0, length);
    this.rest = this.rest.subarray(length);
    if (taken.length === length || !this.more.length) return taken;
    this.rest = this.more.pop() as Buffer;
    return Buffer.concat([taken, this.bytes(length - taken.length)]);
  }

  number(size: number): number {
    const bytes = this.bytes(size);
    return bytes.length < size ? 0 : bytes.readUIntLE(0, size);
  }

  /** UTF-16, after its length of `size` bytes. */
  string(size = 2): string {
    return this.bytes(this.number(size) * 2).toString('utf16le');
  }

  /** Items up to a count, or to the end. */
  list<Item>(read: (cursor: Cursor) => Item, count = Infinity): Item[] {
    const items: Item[] = [];
    while (items.length < count && !this.isAtEnd) items.push(read(this));
    return items;
  }
}

export interface ArtRecord {
  type: number;
  instance: number;
  body: Buffer;
  children: ArtRecord[];
}

/** `holds` names a type that holds records without saying so. */
function nextRecord(cursor: Cursor, holds?: number, depth = 0): ArtRecord {
  const [head, type, body] = [cursor.number(2), cursor.number(2), cursor.bytes(cursor.number(4))];
  const isContainer = ((head & 0xf) === CONTAINER || type === holds) && depth < MAX_DEPTH;
  const children = isContainer ? new Cursor(body).list((inner) => nextRecord(inner, holds, depth + 1)) : [];
  return { type, instance: head >> 4, body, children };
}

export const recordsIn = (bytes: Buffer) => new Cursor(bytes).list(nextRecord);

export const recordAt = (bytes: Buffer, at: number, holds?: number) =>
  nextRecord(new Cursor(bytes.subarray(at)), holds);

/** The outermost records of a type, at any depth. */
export const allOfType = (records: ArtRecord[] = [], wanted = 0): ArtRecord[] =>
  records.flatMap((record) => (record.type === wanted ? record : allOfType(record.children, wanted)));

export const bodyOf = (records: ArtRecord[] | undefined, type: number) => allOfType(records, type)[0]?.body;

/** A shape's options. A long value follows the table. */
export function optionsOf(shape: ArtRecord | undefined): Map<number, number | Buffer> {
  const tables = shape?.children.filter(({ type }) => OPTION_TABLES.includes(type)) ?? [];
  return new Map(
    tables.flatMap(({ body, instance }) => {
      const cursor = new Cursor(body);
      const options = cursor.list(() => ({ id: cursor.number(2), value: cursor.number(4) }), instance);
      return options.map(({ id, value }) => [id & 0x3fff, id & 0x8000 ? cursor.bytes(value) : value] as const);
    }),
  );
}

/** The picture that a shape shows, if any. Its file follows its entry in the store, or stands in the stream `apart`. */
export function pictureOf(shape: ArtRecord | undefined, entries: ArtRecord[], apart?: Buffer): Picture | undefined {
  const options = optionsOf(shape);
  if (!options.has(OPTIONS.picture)) return undefined;
  const entry = (entries[Number(options.get(OPTIONS.picture)) - 1] ?? (apart ? undefined : entries[0]))?.body;
  const stored = entry &&
    entry.length >= ENTRY_BYTES && [
      recordAt(entry, ENTRY_BYTES + entry.readUInt8(33)),
      recordAt(apart ?? NO_BYTES, entry.readUInt32LE(28)),
    ];
  const file = stored ? stored.find(({ type }) => type) : undefined;
  // One or two checksums and a tag come first.
  const read = file && file.type >= FIRST_BITMAP ? () => file.body.subarray(file.instance & 1 ? 33 : 17) : undefined;
  const description = options.get(OPTIONS.description);
  return { description: typeof description === 'object' ? stringIn(description) : '', read };
}
