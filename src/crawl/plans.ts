// Which page to read next: for a map, for a search, and for a save.
import { groupBy } from '../text/group-by.js';
import type { Plan, Step } from './crawler.js';
import { AUTHORITY, type Entry } from './entry.js';
import type { Likelihood } from './likelihood.js';
import type { Site } from './site.js';

/** The most pages of each kind that a reply reads. */
const MOST = { endless: 3, hubs: 2, keywordsForMap: 2, indexesForSearch: 4, outside: 8 };
/** When this many pages of a kind list no others, the rest are taken to list none. */
const SAMPLES = 3;

const hasOutline = ({ hasFullText, sources }: Site) =>
  hasFullText || sources.has('llms.txt') || sources.has('docsify sidebar');

/** Whether some file has listed the site's pages, so that links need not. */
const hasList = (site: Site) => hasOutline(site) || site.sources.has('sitemap');

const isWaiting = (entry: Entry, { inFlight }: Site) => !entry.state && !inFlight.has(entry);

/** Whether `include` takes a page, or it may lead to those that it takes. */
const mayLeadOn = (entry: Entry, { catalog }: Site) =>
  entry.isWanted || entry.isIndex || (entry.isFolder && entry.depth <= 2) || !catalog.hasWanted();

const takesEndless = (taken: Entry[]) => taken.filter(({ isEndless }) => isEndless).length < MOST.endless;

const reasonOfLast = ({ catalog }: Site) =>
  catalog.entries.some(({ isEndless, state }) => isEndless && !state) ? 'repeats' : undefined;

const stepTo = (entry: Entry): Step => ({
  entry,
  content: !entry.isWanted ? 'never' : entry.isIndex ? 'unless-index' : 'always',
});

function branchTest({ catalog }: Site): (entry: Entry) => boolean {
  const parents = new Set(catalog.entries.map(({ place }) => place.parent));
  return (entry) => parents.has(entry) || entry.isFolder;
}

/** The unread pages that are likely to list unknown ones, judging by those on their level that were read. */
export function leadsOf(site: Site): Set<Entry> {
  if (hasList(site)) return new Set();
  const isBranch = branchTest(site);
  function kindOf(entry: Entry): number {
    let level = Number(entry.place.authority < AUTHORITY.none);
    for (let above = entry.place.parent; above; above = above.place.parent) level++;
    return 2 * level + Number(isBranch(entry));
  }
  const pages = site.catalog.entries.filter((one) => !one.role && one.depth > 0 && !one.isSkipped && one.isWanted);
  return new Set(
    [...groupBy(pages, kindOf).values()].flatMap((kind) => {
      const unread = kind.filter(({ state }) => !state);
      return kind.length - unread.length < SAMPLES || kind.some(({ listsOthers }) => listsOthers) ? unread : [];
    }),
  );
}

/** Reads the pages that list others, then the rest from the top down. `group` narrows it, and gains what they list. */
export function planMap(site: Site, maxPages: number, group?: Set<Entry | undefined>): Plan {
  const { entries, guides } = site.catalog;
  const isSettled = ({ title, place, isIndex }: Entry) =>
    (title !== undefined && place.authority < AUTHORITY.none) || isIndex;
  return (taken) => {
    if (group) for (const entry of entries) if (group.has(entry.place.parent)) group.add(entry);
    const open = entries.filter(
      (entry) =>
        isWaiting(entry, site) &&
        entry.role !== 'copy' &&
        (!entry.isEndless || takesEndless(taken)) &&
        (group ? group.has(entry) : mayLeadOn(entry, site) || !hasList(site)),
    );
    const hubs = guides(({ isHub }) => isHub).slice(0, MOST.hubs);
    let next = open.find(({ role }) => role === 'contents') ?? open.find((entry) => hubs.includes(entry));
    if (!next) {
      if ([...site.inFlight].some(({ role, isHub }) => role === 'contents' || isHub)) return undefined;
      if (!open.length) return group && entries.some(({ state }) => !state) ? 'mapped' : reasonOfLast(site);
      if (hasOutline(site) && open.every(isSettled)) return 'mapped';
      const [leads, isBranch] = [leadsOf(site), branchTest(site)];
      const takesKeywords =
        !hasList(site) && taken.filter(({ role }) => role === 'keywords').length < MOST.keywordsForMap;
      const scores = open.map(
        (entry) =>
          8 * Number(mayLeadOn(entry, site)) +
          4 * Number(leads.has(entry) || (takesKeywords && entry.role === 'keywords')) +
          Number(isBranch(entry) || entry.isIndex) / 2 -
          entry.depth,
      );
      next = open[scores.indexOf(scores.reduce((best, score) => Math.max(best, score)))] as Entry;
    }
    // The first page is no part of a group.
    return taken.length >= maxPages + Number(group !== undefined) ? 'maxPages' : stepTo(next);
  };
}

/** Reads those of an earlier call's pages that this one comes upon. */
export function planAgain(site: Site, urls: string[]): Plan {
  const left = new Set(urls);
  return () => {
    for (const url of left) {
      const entry = site.catalog.find(url);
      if (entry && left.delete(url) && isWaiting(entry, site)) return stepTo(entry);
    }
    return undefined;
  };
}

/** What a search is after. */
export interface Goal {
  /** The pages to read before any other. */
  isSure?(entry: Entry): boolean;
  /** Whether the scope has had its chance, and has no good answer. */
  looksOutside?(readCount: number): Promise<boolean>;
  /** Whether to stop before the next page, which has that chance against those taken. */
  isReached(next: Entry, chance: number, takenCount: number): Promise<boolean> | boolean;
}

/** Reads the site's lists, then the likeliest pages. */
export function planSearch(site: Site, likelihood: Likelihood, goal: Goal, maxPages: number): Plan {
  const { catalog, inFlight } = site;
  const { chanceOf } = likelihood;

  /** A list of the site's pages, or else a page that may lead to one. */
  const nextGuide = () =>
    [
      ...catalog.guides(({ isIndex }) => isIndex).slice(0, MOST.indexesForSearch),
      ...catalog.guides(({ isHub }) => isHub).slice(0, MOST.hubs),
    ].find((entry) => isWaiting(entry, site));

  function nextInScope(taken: Entry[]): Entry | undefined {
    const isOpen = (entry: Entry) =>
      isWaiting(entry, site) &&
      entry.role !== 'copy' &&
      !(entry.isIndex && site.hasFullText) &&
      (!entry.isEndless || takesEndless(taken) || (!entry.lookalikes && likelihood.isSuggested(entry)));
    const best = (passes: (entry: Entry) => boolean | undefined) =>
      likelihood.best(1, (entry) => isOpen(entry) && passes(entry))[0];
    return (
      (goal.isSure && best((entry) => entry.isWanted && goal.isSure?.(entry))) ??
      best(({ isWanted }) => isWanted) ??
      (site.hasFullText ? undefined : best((entry) => mayLeadOn(entry, site)))
    );
  }

  /** A page outside the scope, if it is likelier than the next within. */
  async function nextOutside(taken: Entry[], within?: Entry): Promise<Entry | undefined> {
    if (!goal.looksOutside || taken.filter(({ isInScope }) => !isInScope).length >= MOST.outside) return undefined;
    const [entry] = likelihood.bestOutside(1);
    if (!entry || (within ? chanceOf(within) >= chanceOf(entry) : inFlight.size > 0)) return undefined;
    return (await goal.looksOutside(within ? taken.length - inFlight.size : Number.POSITIVE_INFINITY))
      ? entry
      : undefined;
  }

  return async (taken) => {
    await likelihood.update();
    const guide = site.hasFullText ? undefined : nextGuide();
    if (guide) return taken.length >= maxPages ? 'maxPages' : stepTo(guide);
    const within = nextInScope(taken);
    const entry = (await nextOutside(taken, within)) ?? within;
    if (!entry) return reasonOfLast(site);
    if (taken.length >= maxPages) return 'maxPages';
    // What a guide says is worth waiting for.
    if (!site.hasFullText && [...inFlight].some(({ isIndex, isHub }) => isIndex || isHub)) return undefined;
    const chance = chanceOf(entry) / taken.reduce((sum, one) => sum + chanceOf(one), 0);
    if (await goal.isReached(entry, chance, taken.length)) return 'answered';
    if (catalog.mayFollow(entry)) catalog.open(entry);
    // A page that came in the meantime may have shown that this one is not to be read.
    return entry.state ? undefined : stepTo(entry);
  };
}

/** Reads every page once, in the order found. Of those that `hasText` takes, only the links are read. */
export function planAll(site: Site, maxPages: number, hasText: (entry: Entry) => boolean): Plan {
  const { entries, start } = site.catalog;
  const isNew = (entry: Entry) => entry.isWanted && !hasText(entry);
  const isOpen = (entry: Entry) => isWaiting(entry, site) && (mayLeadOn(entry, site) || !hasList(site));
  let count = Number(isNew(start));
  let next = 0;
  return () => {
    while (next < entries.length && !isOpen(entries[next] as Entry)) next++;
    // A page that was passed opens again when its better edition fails.
    const entry = entries[next] ?? (site.inFlight.size ? undefined : entries.find(isOpen));
    if (!entry) return undefined;
    if (isNew(entry) && count++ >= maxPages) return 'maxPages';
    return { entry, content: isNew(entry) ? 'always' : 'never' };
  };
}
