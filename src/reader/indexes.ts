import { fenceOf } from '../document/layout.js';
import type { PassageIndex } from '../document/passage-index.js';
import { type Places, placesOf } from '../document/places.js';
import type { Structure } from '../document/structure/types.js';
import type { Range, Syntax } from '../document/types.js';
import { LINK_LIST_HEADING } from '../markdown/link-list.js';
import type { Memory } from './memory.js';
import type { Snapshot } from './snapshot.js';

const BYTES_PER_PLACE = 700;
const BYTES_PER_VALUE = 25;
const BYTES_PER_NAME = 80;

function bytesOf(structure: Structure): number {
  if (structure.kind === 'rows') return structure.ends.byteLength + BYTES_PER_PLACE;
  if (structure.kind === 'headings') return BYTES_PER_PLACE * (structure.headings.length + 1);
  const { tree, references, operations } = structure;
  const names = [...tree.names, ...references.map(({ text }) => text)];
  const nameBytes = names.reduce((bytes, { length }) => bytes + BYTES_PER_NAME + 2 * length, 0);
  return BYTES_PER_VALUE * tree.kinds.length + nameBytes + BYTES_PER_PLACE * operations.length;
}

/** What views work out from one owner's snapshots, kept in the cache's memory so that later calls need not. */
export function indexesOf(memory: Memory, owner: string, parse: (text: string, syntax: Syntax) => Promise<Structure>) {
  const keyOf = ({ finalUrl, fetchedAt, contentHash }: Snapshot, ...rest: unknown[]) =>
    JSON.stringify(['index', owner, finalUrl, fetchedAt, contentHash, ...rest]);

  /** `linksSlug` is another slug for the list of links that ends the document. */
  function keptPlacesOf(snapshot: Snapshot, linksSlug?: string): Places {
    const key = keyOf(snapshot, 'places', linksSlug);
    const kept = memory.get<Places>(key);
    if (kept) return kept;
    const places = placesOf(snapshot.document);
    const links = places.sections.slice(-2).findLast(({ heading }) => heading === LINK_LIST_HEADING);
    if (linksSlug && links) links.slug = linksSlug;
    memory.set(key, places, BYTES_PER_PLACE * (places.all.length + 1));
    return places;
  }

  async function keep<Value extends object>(key: string, make: () => Promise<Value>, sizeOf: (value: Value) => number) {
    const kept = memory.get<Value>(key);
    if (kept) return kept;
    const value = await make();
    memory.set(key, value, sizeOf(value));
    return value;
  }

  const keptIndex = (snapshot: Snapshot, name: string | number[], make: () => Promise<PassageIndex>) =>
    keep(keyOf(snapshot, 'passages', name), make, ({ bytes }) => bytes + BYTES_PER_PLACE);

  return {
    placesOf: keptPlacesOf,
    keptIndex,

    /** The query index of the whole body, or of a range of it. */
    passagesOf(snapshot: Snapshot, range?: Range, signal?: AbortSignal): Promise<PassageIndex> {
      const { start, end } = range ?? { start: 0, end: snapshot.document.markdown.length };
      return keptIndex(snapshot, [start, end], async () => {
        const { indexPassages } = await import('../document/passage-index.js');
        return indexPassages(snapshot.document, keptPlacesOf(snapshot).all, { range: { start, end }, signal });
      });
    },

    structureOf: (snapshot: Snapshot, syntax: Syntax) =>
      keep(keyOf(snapshot, 'structure', syntax), () => parse(fenceOf(snapshot.document).text, syntax), bytesOf),
  };
}

export type Indexes = ReturnType<typeof indexesOf>;
