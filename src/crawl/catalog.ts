import { seemsToAct } from '../listings/actions.js';
import { type ListedPage, MAX_LISTED_PAGES } from '../listings/listing.js';
import { leavesEdition } from '../listings/scope.js';
import { createPacer } from '../scheduling/pacer.js';
import { Address } from './addresses.js';
import { createEditions } from './editions.js';
import { AUTHORITY, Entry, type Fate } from './entry.js';
import { createFilter, type Patterns } from './patterns.js';
import type { SkipReason } from './reasons.js';

const MAX_ENDLESS_PAGES = 100;
/** Beyond these, addresses that are skipped at first sight are only counted. */
const MAX_SKIPPED = 10_000;
const MAX_SPELLINGS = 3;

/** Which pages belong to a crawl. */
export interface Bounds extends Patterns {
  /**
   * How many pages a calendar or pager may add by leading to more of its own kind, and how long a chain of links may
   * grow through pages that differ only in their numbers.
   */
  maxEndless?: number;
}

/** Every address on a site's origin that one call has found, each once. `allows` speaks for robots.txt. */
export function createCatalog(
  scope: string,
  startUrl: string,
  bounds: Bounds & { allows(url: URL): boolean; sendsLogin: boolean },
) {
  const { maxEndless = MAX_ENDLESS_PAGES, allows, sendsLogin } = bounds;
  const { origin, protocol, pathname: scopePath } = new URL(scope);
  const filter = createFilter(scope, bounds);
  const pacer = createPacer();
  const start = Object.assign(new Entry(new URL(startUrl), scopePath), { depth: 0 });
  const editions = createEditions(start.marks, pacer);
  const entries: Entry[] = [];
  const outside: Entry[] = [];
  const guides = new Set<Entry>();
  const byKey = new Map<string, Entry>();
  const byUrl = new Map<string, Entry | undefined>();
  /** What was past a limit, and so has no entry. */
  const unlisted = new Map<Fate, number>();
  const counts = { placed: 0, endless: 0, opened: 0, wanted: 0 };
  let hasRoutes = false;

  /** Undefined on another origin. Sitemaps often keep the scheme that a site had before. */
  function spell(href: string): string | undefined {
    const url = hasRoutes ? href : href.replace(/#.*/, '');
    const own = url.startsWith(origin) ? url : url.replace(/^https?:/, protocol);
    return own.startsWith(`${origin}/`) ? own : undefined;
  }

  function keyFor({ key, form }: Address): string {
    const other = byKey.get(key)?.form;
    return form && other && form !== other ? `${key}#${form}` : key;
  }

  /** Why an address is not to be requested, in or out of the scope. */
  function banOf({ url, looks }: Address, parsed = new URL(url)): SkipReason | undefined {
    if (sendsLogin && seemsToAct(parsed, { text: '', isInContent: true })) return 'action';
    if (looks === 'download') return 'file';
    if (filter.excludes(url)) return 'excluded';
    return allows(parsed) ? undefined : 'robots';
  }

  function reasonOf(address: Address, url: URL, from?: Entry): SkipReason | undefined {
    const ban = banOf(address, url);
    if (ban === 'action') return ban;
    if (!address.isInScope && !filter.widensTo(address.url)) return 'outside';
    const isEndless =
      address.looks === 'loop' ||
      (address.mayBeEndless && from?.mayBeEndless && counts.endless >= maxEndless) ||
      (from?.lookalikes ?? 0) >= maxEndless;
    return ban ?? (isEndless ? 'endless' : counts.opened >= MAX_LISTED_PAGES ? 'overflow' : undefined);
  }

  /** Puts an entry in play, unless there is a reason not to. */
  function open(entry: Entry, reason?: SkipReason): void {
    entry.settle(reason);
    if (reason) return;
    counts.opened++;
    if (entry.isEndless) counts.endless++;
    if (entry.isWanted && entry.depth > 0 && !entry.isGuess) counts.wanted++;
    editions.add(entry);
  }

  function enter(entry: Entry, reason?: SkipReason): Entry {
    entry.place.order = counts.placed++;
    entry.isWanted = filter.includes(entry.url) && !filter.excludes(entry.url);
    byKey.set(keyFor(entry), entry);
    entries.push(entry);
    if (!entry.isInScope) outside.push(entry);
    open(entry, reason);
    return entry;
  }

  /** A pattern or robots.txt may pass one spelling of a page, and not another. */
  function respell(entry: Entry, url: string, href: string): void {
    const isBanned = entry.state === 'robots' || entry.state === 'excluded';
    if (isBanned || (!entry.isWanted && !entry.state && filter.includes(url))) {
      Object.assign(entry, { url, isWanted: filter.includes(url) });
      if (isBanned) open(entry);
    } else entry.spellings = [...(entry.spellings ?? []), href].slice(-MAX_SPELLINGS);
  }

  function admit(href: string, from: Entry | undefined, isGuess: boolean): Entry | undefined {
    const url = new URL(href);
    const entry = new Entry(url, scopePath);
    const reason = reasonOf(entry, url, from);
    // `logout` is no spelling of a page called `logout.html`.
    if (reason === 'action') entry.form ??= 'folder';
    const known = byKey.get(keyFor(entry));
    if (known && !reason && known.url !== href) respell(known, entry.url, href);
    if (known) return known;
    if (reason === 'overflow' || (reason && entries.length - counts.opened >= MAX_SKIPPED)) {
      unlisted.set(reason, (unlisted.get(reason) ?? 0) + 1);
      return undefined;
    }
    if (from) {
      entry.depth = from.depth + 1;
      entry.lookalikes = from.lookalikes;
      entry.isEndless = entry.mayBeEndless && from.mayBeEndless && from !== start;
    }
    entry.isGuess = isGuess;
    if (href !== entry.url) entry.spellings = [href];
    return enter(entry, reason);
  }

  /** The entry for a URL on the site's origin. It is a new one if that URL was unknown. */
  function entryAt(address: string, from?: Entry, isGuess = false): Entry | undefined {
    const href = spell(address);
    if (href === undefined || byUrl.has(href)) return byUrl.get(href ?? '');
    const entry = admit(href, from, isGuess);
    if (byUrl.size < 4 * MAX_LISTED_PAGES) byUrl.set(href, entry);
    return entry;
  }

  function describe(entry: Entry, listed: ListedPage, page: Entry | undefined, authority: number): void {
    const acts = (listed.acts && !entry.mentions) || (listed.actsOnLogin && sendsLogin);
    if (acts && (!entry.state || entry.isSkipped)) entry.settle('action');
    entry.mentions++;
    entry.names = Math.max(entry.names, listed.names ?? 0);
    entry.isGuess = false;
    entry.role ??= listed.role;
    const outranks = listed.isInOutline && authority < entry.place.authority;
    const renames = outranks && authority < AUTHORITY.page && !entry.state;
    entry.title = renames ? (listed.title ?? entry.title) : (entry.title ?? listed.title);
    if (entry.isIndex || entry.isHub) guides.add(entry);
    if (!outranks) return;
    if (page && !entry.state && entry.place.authority === AUTHORITY.none) page.listsOthers = true;
    const parent = byUrl.get(listed.parent ?? '') ?? (authority === AUTHORITY.page ? page : undefined);
    for (let above = parent; above; above = above.place.parent) if (above === entry) return;
    if (entry !== start) entry.place = { authority, order: counts.placed++, parent, group: listed.group };
  }

  return {
    scope,
    start: enter(start),
    /** It only grows. */
    entries,
    outside,
    unlisted,
    entryAt,
    open,
    decideEditions: editions.decide,
    /** The entries that pass a test, of those that seem to list pages or to lead to such a list. */
    guides: (passes: (entry: Entry) => boolean) => [...guides].filter((entry) => passes(entry) && !entry.isSkipped),
    /** About how many pages are in play. */
    size: () => counts.opened,
    /** Whether `include` takes any page that is known, other than the first. */
    hasWanted: () => counts.wanted > 0,
    /** Whether a page outside the scope may be opened: no rule forbids it, and it is of no other version or translation. */
    mayFollow: (entry: Entry) =>
      entry.state === 'outside' && entry.isWanted && !banOf(entry) && !leavesEdition(entry.url, scopePath),

    /** Takes in the list of a page or else a file, and gives the entry of each address that is on the site's origin. */
    async add(pages: ListedPage[], page?: Entry, authority = page?.authority ?? AUTHORITY.none) {
      const found: (Entry | undefined)[] = [];
      for (const listed of pages) {
        // A list may have 50,000 pages. With no pause between these two steps, no plan sees a link before it is known to act.
        if (pacer.isDue()) await pacer.pause();
        const entry = entryAt(listed.url, page);
        if (entry && entry !== page) describe(entry, listed, page, authority);
        found.push(entry);
      }
      await editions.decide();
      return found;
    },

    /** Takes a page's word that it is in the language of its folder, or that these URLs are its other editions. */
    noteEditions(page: Entry, urls: string[], language = ''): void {
      if (page.marks.includes(language.toLowerCase().slice(0, 2))) editions.confirm(page.tree);
      for (const href of urls.flatMap((url) => spell(url) ?? [])) {
        const { family, tree } = new Address(new URL(href), scopePath);
        if (family === page.family && tree !== page.tree) [tree, page.tree].forEach(editions.confirm);
      }
    },

    /** From now on, a fragment such as `#/guide` names a page. */
    keepRoutes(): void {
      hasRoutes = true;
    },

    /** A crawl that starts deep in a manual needs its front page, which most often lists the others. */
    guessHome(): void {
      const home = entryAt(scope, start, true);
      if (home && home !== start) guides.add(Object.assign(home, { role: 'contents' }));
    },

    /** Once the site's lists are in: takes what `include` names beyond the scope. */
    widen(): void {
      const folders = filter.widen(entries.filter(({ isInScope }) => isInScope));
      for (const entry of outside) {
        if (entry.state !== 'outside' || !filter.widensTo(entry.url)) continue;
        entry.isWanted = true;
        open(entry, banOf(entry));
      }
      for (const folder of folders) entryAt(folder, start, true);
    },

    /** The entry of a page that is known already, by any spelling of its URL. */
    find(address: string): Entry | undefined {
      const href = spell(address);
      return href ? (byUrl.get(href) ?? byKey.get(keyFor(new Address(new URL(href), scopePath)))) : undefined;
    },
  };
}

export type Catalog = ReturnType<typeof createCatalog>;
