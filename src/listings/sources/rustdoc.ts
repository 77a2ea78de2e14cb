import { dataIn, folderBy, type Source, type StartPage } from '../source.js';

const HASH_BYTES = 6;
const REMEMBERED_VALUES = 16;
const ROARING = { withRuns: 12347, maxArray: 4096, bitmapBytes: 8192 };
/** By rustdoc's numbers for the kinds of item that have members. */
const PAGE_PREFIXES: Record<number, string> = {
  1: 'primitive',
  5: 'struct',
  6: 'enum',
  8: 'type',
  10: 'trait',
  20: 'union',
};

/** The hashes that name its files, and its empty rows, both in base64. */
type Column = { H: string; E: string };

const variable = (page: StartPage, name: string) => new RegExp(`\\sdata-${name}="([^"]*)`).exec(page.html)?.[1];

/** The members of a Roaring bitmap, in its portable format. */
function membersOf(data: Buffer): Set<number> {
  const hasRuns = data.readUInt16LE(0) === ROARING.withRuns;
  const count = hasRuns ? data.readUInt16LE(2) + 1 : data.readUInt32LE(4);
  const header = hasRuns ? 4 + Math.ceil(count / 8) : 8;
  let at = header + count * (hasRuns && count < 4 ? 4 : 8);
  function next(): number {
    at += 2;
    return data.readUInt16LE(at - 2);
  }
  const members = new Set<number>();
  for (let index = 0; index < count; index++) {
    const high = data.readUInt16LE(header + 4 * index) * 2 ** 16;
    const size = data.readUInt16LE(header + 4 * index + 2) + 1;
    if (hasRuns && data.readUInt8(4 + (index >> 3)) & (1 << (index & 7))) {
      for (let runs = next(); runs > 0; runs--) {
        for (let low = next(), last = low + next(); low <= last; low++) members.add(high + low);
      }
    } else if (size <= ROARING.maxArray) {
      for (let left = size; left > 0; left--) members.add(high + next());
    } else {
      for (let low = 0; low < 2 ** 16; low++)
        if (data.readUInt8(at + (low >> 3)) & (1 << (low & 7))) members.add(high + low);
      at += ROARING.bitmapBytes;
    }
  }
  return members;
}

/** Each value follows its length in hexadecimal letters, or is a digit that repeats one of the last few. */
function* valuesIn(file: Uint8Array): Generator<string> {
  const [, form, literal = ''] = /^(\w+)\((".*")\)/s.exec(Buffer.from(file).toString()) ?? [];
  const data = Buffer.from(
    JSON.parse(literal.replace(/\\(.)/g, (escaped, char) => (char === "'" ? char : escaped))),
    form === 'rb_' ? 'base64' : 'latin1',
  );
  const recent: string[] = [];
  for (let at = 0; at < data.length; ) {
    let code = data.readUInt8(at++);
    if (code < 0x40) yield recent[code - 0x30] ?? '';
    else {
      let length = code & 15;
      for (; code < 0x60; length = 16 * length + (code & 15)) code = data.readUInt8(at++);
      recent.unshift(data.toString('utf8', at, at + length));
      recent.length = Math.min(recent.length, REMEMBERED_VALUES);
      at += length;
      yield recent[0] as string;
    }
  }
}

/** The members of types and traits, which `all.html` lacks. The index is a table, stored by column. */
export const rustdoc: Source = {
  name: 'rustdoc search index',
  gives: 'names',
  isSearched: true,
  locate(page) {
    const root = folderBy(/\sdata-root-path="([^"]*)/, /\sdata-stringdex-js="/)(page);
    return [root && `${root}search.index/root${variable(page, 'resource-suffix') ?? ''}.js`];
  },
  read({ text, start, bytesOf }, listing) {
    const columns = dataIn<Record<string, Column>>(text);
    const filesOf = (name: string) =>
      Buffer.from(columns[name]?.H ?? '', 'base64')
        .toString('hex')
        .match(new RegExp(`.{${2 * HASH_BYTES}}`, 'g'))
        ?.map((hash) => `${name}/${hash}.js`) ?? [];
    bytesOf(['name', 'entry', 'path'].flatMap(filesOf));
    const [names = [], entries = [], paths = []] = ['name', 'entry', 'path'].map((name) => {
      const empty = membersOf(Buffer.from(columns[name]?.E ?? '', 'base64'));
      const rows: string[] = [];
      for (const value of bytesOf(filesOf(name)).flatMap((file) => [...valuesIn(file)])) {
        while (empty.has(rows.length)) rows.push('');
        rows.push(value);
      }
      return rows;
    });
    const ownCrate = variable(start, 'current-crate');
    for (const [row, entry] of entries.entries()) {
      // Rows are counted from 1 here, and 0 is none. Each type repeats the methods of its traits.
      const [crate, , module, , parent, trait] = JSON.parse(entry || '[]') as number[];
      if (!parent || !module || trait || names[crate ?? -1] !== ownCrate) continue;
      const [kind] = JSON.parse(paths[parent - 1] || '[]') as [number];
      const [, above] = JSON.parse(paths[module - 1] || '[]') as [number, string];
      const folder = [above, names[module - 1]].filter(Boolean).join('/').replaceAll('::', '/');
      const type = names[parent - 1];
      const address = `../${kind === 1 ? ownCrate : folder}/${PAGE_PREFIXES[kind]}.${type}.html`;
      if (kind in PAGE_PREFIXES) listing.add(address, { name: `${type}::${names[row]}` });
    }
  },
};
