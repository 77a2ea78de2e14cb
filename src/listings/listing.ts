import { shortened } from '../document/sections.js';
import { fingerprintOf, termsOf, tokensOf } from '../document/terms.js';
import { memoized } from '../text/memoized.js';
import { countLeading } from '../text/sorted.js';

export const MAX_LISTED_PAGES = 50_000;
const MAX_RECORDS = 2 ** 21;
const MAX_POSTINGS = 3_000_000;
const MAX_EDITIONS = 200;
const MAX_URL_CHARS = 2048;
const MAX_TITLE_CHARS = 120;
const BYTES_PER_PAGE = 250;
const ROUTE = /#!?\/[^#]*/;

/** What a record says of its page: its own title, a name for something in it, words near a link to it, or its text. */
export const RECORD_KINDS = ['title', 'name', 'context', 'text'] as const;
export type RecordKind = (typeof RECORD_KINDS)[number];

export interface ListedPage {
  /** Absolute, with no fragment but one that may be a route, such as `#/guide`. */
  url: string;
  title?: string;
  /** How many things in it are named. */
  names?: number;
  /** It stands in a list or a menu, so its place says something of the site's order. */
  isInOutline?: boolean;
  /** The URL that it is nested under. */
  parent?: string;
  /** The caption that it stands under. */
  group?: string;
  /** It seems to list the site's pages, to list keywords, or to repeat other pages. */
  role?: 'contents' | 'keywords' | 'copy';
  /** Every link to it is meant to change something. */
  acts?: boolean;
  /** Some link to it may, where a login is sent. */
  actsOnLogin?: boolean;
}

const firstPostingOf = (term: string) => (fingerprintOf(term) % 2 ** 32) * MAX_RECORDS;

export const bytesOf = ({ pages, records, postings }: Listing): number =>
  pages.length * BYTES_PER_PAGE + records.page.byteLength * 3 + postings.byteLength;

/** By their index, the records that hold a term, and how often. */
export function recordsWith({ postings }: Listing, term: string): Map<number, number> {
  const first = firstPostingOf(term);
  const [start, end] = [first, first + MAX_RECORDS].map((bound) => countLeading(postings, (one) => one < bound));
  const counts = new Map<number, number>();
  for (const posting of postings.subarray(start, end))
    counts.set(posting - first, (counts.get(posting - first) ?? 0) + 1);
  return counts;
}

/** One short line, with nothing hidden in it. */
export function asTitle(text = ''): string | undefined {
  const line = text
    .slice(0, 20 * MAX_TITLE_CHARS)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/(?!\u200c|\u200d)\p{Cf}/gu, '');
  return shortened(line.trim(), MAX_TITLE_CHARS) || undefined;
}

/** Gathers what one file or page says about a site's pages. Addresses count from `baseUrl`, and only those `within` a folder count. */
export function createListing(baseUrl: string, within: string, isSearchable: boolean) {
  const withoutScheme = (url: string) => url.slice(url.indexOf(':'));
  const { host } = new URL(within);
  const pages: ListedPage[] = [];
  const indexes = new Map<ListedPage, number>();
  const byUrl = new Map<string, ListedPage>();
  const records = { page: [] as number[], kind: [] as number[], words: [] as number[] };
  const postings: number[] = [];
  const more = new Set<string>();
  const editions = new Set<string>();
  let foreign: { count: number; first: string } | undefined;
  let isCut = false;

  function resolve(address: string): string | undefined {
    const url = URL.parse(address, baseUrl);
    if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) return undefined;
    url.hash = ROUTE.exec(url.hash)?.[0].replace(/\?id=.*/, '') ?? '';
    return url.href.length <= MAX_URL_CHARS ? url.href : undefined;
  }

  const pageAt = memoized((address): ListedPage | undefined => {
    const url = resolve(address);
    if (!url || byUrl.has(url)) return byUrl.get(url ?? '');
    if (!withoutScheme(`${url}/`).startsWith(withoutScheme(within))) {
      if (url.split('/', 3)[2] !== host) foreign = { count: (foreign?.count ?? 0) + 1, first: foreign?.first ?? url };
      return undefined;
    }
    isCut ||= pages.length >= MAX_LISTED_PAGES;
    if (pages.length >= MAX_LISTED_PAGES) return undefined;
    const page = { url };
    byUrl.set(url, page);
    indexes.set(page, pages.push(page) - 1);
    return page;
  });
  const postingsOfToken = memoized((token) => termsOf(token).map(firstPostingOf));
  const postingsOfStem = memoized((stem) => [...new Set([stem, ...termsOf(stem)])].map(firstPostingOf));

  /** The words are a text, or else the stems that an index has made of one. */
  function record(page: ListedPage, kind: RecordKind, words: string | string[] | undefined): void {
    if (!isSearchable || !words || records.page.length >= MAX_RECORDS) return;
    const terms = typeof words === 'string' ? tokensOf(words).map(postingsOfToken) : words.map(postingsOfStem);
    for (const firsts of terms) {
      if (postings.length >= MAX_POSTINGS) isCut = true;
      else for (const first of firsts) postings.push(first + records.page.length);
    }
    records.page.push(indexes.get(page) as number);
    records.kind.push(RECORD_KINDS.indexOf(kind));
    records.words.push(terms.length);
    if (kind === 'name') page.names = (page.names ?? 0) + 1;
  }

  const adderTo = (urls: Set<string>, most: number) => (address: string) => {
    const url = resolve(address);
    if (url && urls.size < most) urls.add(url);
  };

  return {
    pages,
    record,
    alsoRead: adderTo(more, MAX_LISTED_PAGES),
    edition: adderTo(editions, MAX_EDITIONS),

    /** Lists the page at an address, once, with what is said of it. */
    add(address: string, said: Partial<Record<RecordKind, string>> = {}): ListedPage | undefined {
      const page = pageAt(ROUTE.test(address) ? address : address.replace(/#.*/s, ''));
      if (!page) return undefined;
      if (said.title) page.title ??= asTitle(said.title);
      for (const kind of RECORD_KINDS) record(page, kind, said[kind]);
      return page;
    },

    /** Plain data, which is searchable as it is. */
    finish() {
      const texts = records.words.filter((_, at) => RECORD_KINDS[records.kind[at] as number] === 'text');
      return {
        pages,
        /** For each record, its index in `pages`, its index in RECORD_KINDS, and its number of words. */
        records: {
          page: Uint32Array.from(records.page),
          kind: Uint8Array.from(records.kind),
          words: Uint32Array.from(records.words),
          meanTextWords: texts.reduce((sum, words) => sum + words, 0) / texts.length,
        },
        /** Sorted. Each is a term's hash and below it a record's index, once for each occurrence. */
        postings: Float64Array.from(postings).sort(),
        /** Further files of the same kind, as in a sitemap index. */
        more: [...more],
        /** What a page names as itself in another version or language. */
        editions: [...editions],
        /** Its addresses on other hosts. */
        foreign,
        /** It passed a limit, and holds only the start of the file. */
        isCut,
      };
    },
  };
}

/** Gives a page its place in the site's order, unless it has one. */
export function placeInOutline(page: ListedPage, parent?: ListedPage, group?: string): void {
  if (!page.isInOutline) Object.assign(page, { isInOutline: true, parent: parent?.url, group: asTitle(group) });
}

export type ListingBuilder = ReturnType<typeof createListing>;
export type Listing = ReturnType<ListingBuilder['finish']>;
