import { CURRENT_VERSION, isPlainMark } from '../listings/scope.js';
import type { Pacer } from '../scheduling/pacer.js';
import type { Entry } from './entry.js';

/** Without the site's word for it, a tree is an edition when this many of its pages, and this share, have a parallel. */
const PARALLEL = { pages: 3, share: 0.5 };
/** More than this of one page are a series, as with `?version=`. */
const MAX_EDITIONS = 500;
const byNumbers = new Intl.Collator('en', { numeric: true });

/** Leaves one version or translation of each page open, once there is evidence that they are such. `own` are the caller's marks. */
export function createEditions(own: string[], pacer: Pacer) {
  const families = new Map<string, Entry[]>();
  /** `shared` are the members that have a parallel in another tree. */
  const trees = new Map<string, { members: Entry[]; shared: Set<Entry>; isEdition: boolean }>();
  const waiting: Entry[] = [];
  const unsettled = new Set<Entry[]>();
  let hasMarks = false;

  function treeAt(name: string) {
    const tree = trees.get(name) ?? { members: [], shared: new Set(), isEdition: false };
    trees.set(name, tree);
    return tree;
  }

  function review(entry: Entry): void {
    const family = families.get(entry.family) ?? [];
    entry.isEdition = treeAt(entry.tree).isEdition;
    if (family.length > 1) unsettled.add(family);
  }

  function confirm(name: string): void {
    const tree = treeAt(name);
    if (tree.isEdition) return;
    tree.isEdition = true;
    tree.members.forEach(review);
  }

  function share(entry: Entry): void {
    const { shared, members } = treeAt(entry.tree);
    if (shared.has(entry)) return;
    if (shared.add(entry).size === PARALLEL.pages) members.forEach(review);
    if (shared.size >= Math.max(PARALLEL.pages, PARALLEL.share * members.length)) confirm(entry.tree);
  }

  function join(entry: Entry): void {
    const family = families.get(entry.family) ?? [];
    if (family.length >= MAX_EDITIONS) return;
    families.set(entry.family, family);
    family.push(entry);
    treeAt(entry.tree).members.push(entry);
    review(entry);
    if (family.some(({ tree }) => tree !== entry.tree) && family.some(({ marks }) => marks.some(isPlainMark)))
      family.forEach(share);
  }

  // Nearer the caller's own is better, then unmarked, current or English, then newer.
  const worthOf = (mark: string) =>
    own.includes(mark) ? 8 : CURRENT_VERSION.test(mark) || /^en\b/.test(mark) ? -1 : /\d/.test(mark) ? -2 : -4;
  const meritOf = ({ marks }: Entry) => marks.reduce((sum, mark) => sum + worthOf(mark), 0);
  const numbersOf = ({ marks }: Entry) => marks.join().replace(/[^\d.]/g, '');
  const isBetter = (entry: Entry, best: Entry) =>
    (Number(entry.depth === 0) - Number(best.depth === 0) ||
      Number(entry.isWanted) - Number(best.isWanted) ||
      meritOf(entry) - meritOf(best) ||
      byNumbers.compare(numbersOf(entry), numbersOf(best))) > 0;

  function choose(family: Entry[]): void {
    for (const entry of family) if (entry.state === 'edition') entry.settle(undefined);
    const rivals = family.filter(
      ({ state = 'read', isEdition, tree }) =>
        state === 'read' && (isEdition || treeAt(tree).shared.size >= PARALLEL.pages),
    );
    const best = rivals.reduce((best, entry) => (isBetter(entry, best) ? entry : best), rivals[0] as Entry);
    for (const entry of rivals) {
      const isLesser = entry.tree !== best.tree && treeAt(entry.tree || best.tree).isEdition;
      entry.betterEdition = isLesser ? best : undefined;
      if (isLesser && !entry.state) entry.settle('edition', best);
    }
  }

  return {
    confirm,

    add(entry: Entry): void {
      waiting.push(entry);
      hasMarks ||= entry.tree !== '';
    },

    /** Decides for the pages added since, and for one that `failed`, in whose place another edition may serve. */
    async decide(failed?: Entry): Promise<void> {
      // Most sites have no marks, and need none of this.
      if (!hasMarks) return;
      if (failed) review(failed);
      for (const entry of waiting.splice(0)) {
        if (pacer.isDue()) await pacer.pause();
        join(entry);
      }
      for (const family of unsettled) {
        unsettled.delete(family);
        choose(family);
        if (pacer.isDue()) await pacer.pause();
      }
    },
  };
}
