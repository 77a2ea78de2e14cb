import { unescape as percentDecode } from 'node:querystring';
import { isStopIn, type QueryWord, SHARE, type Vocabulary } from '../document/query-words.js';
import { saturated } from '../document/rank.js';
import { spelledTermsOf, stemOf } from '../document/terms.js';
import { RECORD_KINDS, type RecordKind, recordsWith } from '../listings/listing.js';
import type { Pacer } from '../scheduling/pacer.js';
import { groupBy } from '../text/group-by.js';
import type { Entry } from './entry.js';
import type { Site } from './site.js';

/** A name loses half its force with this many words besides those asked for. */
const HALVING_WORDS = { title: 12, name: 10, context: 60 };
const LENGTH_WEIGHT = 0.4;

export type Strengths = Map<QueryWord, number>;

/** How strongly one record holds some of the query's words. Records that say about the same share one. */
export interface Hint {
  kind: RecordKind;
  strengths: Strengths;
}

export const raise = (strengths: Strengths, word: QueryWord, strength: number): Strengths =>
  strengths.set(word, Math.max(strengths.get(word) ?? 0, strength));

/** Lists hold only stems, which for a plain word are as good as its spelling. */
const formsOf = (word: QueryWord) =>
  [...new Map(word.forms).set(stemOf(word.spelling), 1)].map(([term, share]) => ({
    word,
    term,
    share: share >= SHARE.stem ? 1 : share,
  }));

/** Collects what a site's listings say of each page in the words of a query. */
export function createHints({ catalog, evidence }: Site, { words, phrasings }: Vocabulary, pacer: Pacer) {
  const asked = words.filter((word) => phrasings.some((phrasing) => !isStopIn(phrasing, word)));
  const forms = asked.flatMap(formsOf);
  const formsByTerm = groupBy(forms, ({ term }) => term);
  const formsByPiece = new Map<string, typeof forms>();
  const byEntry = new Map<Entry, Set<Hint>>();
  const bySignature = new Map<string, Hint>();
  const holders = words.map(() => new Set<Entry>());
  const seen = { evidence: 0, entries: 0 };

  function add(entry: Entry, kind: RecordKind, strengths: Strengths) {
    let signature: string = kind;
    for (const [{ id }, strength] of strengths) {
      signature += ` ${id}:${Math.round(10 * strength)}`;
      holders[id]?.add(entry);
    }
    const hint = bySignature.get(signature) ?? { kind, strengths };
    bySignature.set(signature, hint);
    byEntry.set(entry, (byEntry.get(entry) ?? new Set<Hint>()).add(hint));
  }

  async function addRecords({ listing, entries }: Site['evidence'][number]) {
    const counts = new Map<number, Strengths>();
    for (const { word, term, share } of forms) {
      for (const [record, count] of recordsWith(listing, term)) {
        if (pacer.isDue()) await pacer.pause();
        counts.set(record, raise(counts.get(record) ?? new Map(), word, share * count));
      }
    }
    const { records } = listing;
    for (const [record, held] of counts) {
      if (pacer.isDue()) await pacer.pause();
      const entry = entries[records.page[record] as number];
      const kind = RECORD_KINDS[records.kind[record] as number] as RecordKind;
      const length = records.words[record] as number;
      const strengthOf = (count: number) =>
        kind === 'text'
          ? saturated(count, length / records.meanTextWords, LENGTH_WEIGHT)
          : Math.min(count, 1) / (1 + Math.max(length - held.size, 0) / HALVING_WORDS[kind]);
      for (const [word, count] of held) held.set(word, strengthOf(count));
      if (entry) add(entry, kind, held);
    }
  }

  function addPath(entry: Entry): void {
    const { url, isInScope } = entry;
    const path = url.slice(isInScope ? catalog.scope.length : url.indexOf('/', 'https://'.length));
    let held: Strengths | undefined;
    for (const piece of (path.includes('%') ? percentDecode(path) : path)
      .replace(/\.\w+$/, '')
      .split(/[-_./?=&#\s]+/)) {
      // Most of a large site's paths differ only in an id, which is not worth stemming.
      if (/^\d|\d[a-z]/.test(piece) && !formsByTerm.has(piece)) continue;
      const own = formsByPiece.get(piece) ?? spelledTermsOf(piece).flatMap((term) => formsByTerm.get(term) ?? []);
      formsByPiece.set(piece, own);
      for (const { word, share } of own) held = raise(held ?? new Map(), word, share);
    }
    if (held) add(entry, 'title', held);
  }

  return {
    byEntry,

    /** Takes in what the crawl has learned since, and gives the entries that it concerns. */
    async update(): Promise<Set<Entry>> {
      const changed = new Set<Entry>();
      for (const entry of catalog.entries.slice(seen.entries)) {
        if (pacer.isDue()) await pacer.pause();
        seen.entries++;
        changed.add(entry);
        addPath(entry);
      }
      for (const list of evidence.slice(seen.evidence)) {
        seen.evidence++;
        for (const entry of list.entries) if (entry) changed.add(entry);
        await addRecords(list);
      }
      return changed;
    },

    /** Of each word, by how few of the site's pages it is known to stand for. */
    rarities: (): number[] =>
      holders.map(({ size }) => Math.log(2 + (Math.max(catalog.size(), size) - size + 0.5) / (size + 1.5))),
  };
}
