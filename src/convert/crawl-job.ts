import { indexPassages, type PassageIndex } from '../document/passage-index.js';
import { placesOf } from '../document/places.js';
import type { Conversion, Document } from '../document/types.js';
import { PagewellError } from '../failures/errors.js';
import { assemble, findBaseUrl } from '../html/assemble.js';
import { readMetadata } from '../html/metadata.js';
import { parsePage } from '../html/parse.js';
import { createListing, type Listing } from '../listings/listing.js';
import { listLinks, listMarkdownLinks } from '../listings/navigation.js';
import { scopeOf } from '../listings/scope.js';
import type { Source, SourceFile, StartPage } from '../listings/source.js';
import { SOURCES } from '../listings/sources/index.js';
import type { Element } from '../tree/nodes.js';
import { convertBody } from './body.js';
import { decode } from './decode.js';
import { type ConversionJob, formatOf } from './format.js';
import { gunzipped, isGzip } from './gzip.js';
import { limitHeadings } from './limits.js';
import { standInOf } from './stand-in.js';

/** A page that was taken for an index is one if it has this many links, which hold this share of its text. */
const INDEX_PAGE = { links: 50, linkShare: 0.3 };
/** A passage with this share of its text in lines that are only a link is a menu. */
const MENU_SHARE = 0.6;
/** Generators name their files in a page's head, or in scripts at its end. */
const CLUE_CHARS = 200_000;
const MAX_FOLDERS_TRIED = 3;

/** What a crawl wants of a body, beyond or in place of its Document. */
export interface CrawlJob extends ConversionJob {
  url: string;
  /** The response's `Link` header. */
  link?: string;
  /** By URL, the files that earlier runs wanted. */
  files: Record<string, Uint8Array>;
  crawl: {
    /** It is the page that the caller named, which decides the scope. */
    isStart?: boolean;
    /** The folder whose addresses count, if not the whole origin. */
    within?: string;
    isRendered?: boolean;
    isSearchable: boolean;
    /** `unless-index`: the links alone, if the page proves to be a list of them. */
    content: 'always' | 'never' | 'unless-index';
    /** The body is a file of this source, and no page. */
    source?: { name: string } & Pick<SourceFile, 'start' | 'phrases'>;
  };
}

/** `urls` are to be tried in order. */
export type SourceLocation = Omit<Source, 'rootOf' | 'locate' | 'read'> & { urls: string[] };

/** What the page that the caller named says of its site. */
export type Origin = ReturnType<typeof originOf>;

export interface CrawlReply extends Partial<Conversion> {
  listing: Listing;
  /** Files without which the body cannot be read in full. */
  wantedUrls?: string[];
  title?: string;
  /** Scripts draw it, so its links may be routes. */
  isShell?: boolean;
  index?: PassageIndex;
  site?: Origin;
}

const listingFor = ({ url, crawl: { isSearchable, within = new URL('/', url).href } }: CrawlJob, baseUrl = url) =>
  createListing(baseUrl, within, isSearchable);

const asText = (bytes?: Uint8Array) => new TextDecoder().decode(bytes);

function readSource(job: CrawlJob, { name, ...context }: NonNullable<CrawlJob['crawl']['source']>): CrawlReply {
  const listing = listingFor(job);
  const { bytes } = isGzip(job.bytes) ? gunzipped(job) : job;
  let wantedUrls: string[] = [];
  function bytesOf(addresses: string[]): Uint8Array[] {
    const urls = [...new Set(addresses.map((address) => new URL(address, job.url).href))];
    wantedUrls = urls.filter((url) => !job.files[url]);
    if (wantedUrls.length) throw new Error('Not yet fetched');
    return urls.map((url) => job.files[url] as Uint8Array);
  }
  const textOf = (address: string) => asText(bytesOf([address])[0]);
  try {
    const file = { url: job.url, bytes, text: asText(bytes), bytesOf, textOf, ...context };
    SOURCES.find((source) => source.name === name)?.read(file, listing);
  } catch (cause) {
    if (!wantedUrls.length) throw new PagewellError('UNSUPPORTED_TYPE', 'It is not in the expected format.', { cause });
  }
  return { listing: listing.finish(), wantedUrls };
}

/** Without a listing, the page is itself a file of some source. */
function originOf(start: StartPage, listing?: Listing, isShell = false) {
  const { origin, pathname } = new URL(start.url);
  const roots = SOURCES.map((source) => source.rootOf?.(start));
  const ownRoot = roots.find((folder) => folder?.startsWith(`${origin}/`));
  const scope = listing ? scopeOf(start.url, listing.pages, ownRoot, isShell) : new URL('.', start.url).href;
  const above = Array.from({ length: MAX_FOLDERS_TRIED }, (_, up) => new URL(`./${'../'.repeat(up)}`, scope).href);
  const folders = [...new Set([...above, ownRoot ?? scope, `${origin}/`])];
  const sources = SOURCES.map(({ rootOf, locate, read: _read, ...source }, at): SourceLocation => {
    if (!listing && source.fileName?.test(pathname)) return { ...source, isFallback: false, urls: [start.url] };
    const root = rootOf ? roots[at] : (ownRoot ?? scope);
    const places = root ? locate({ ...start, scope, folders }) : [];
    return { ...source, urls: [...new Set(places.flatMap((place) => (place && URL.parse(place, root)?.href) || []))] };
  });
  return { scope, start, sources, isSourceFile: !listing };
}

/** Leaves out the passages that only list other pages: the pages themselves have the answers. */
async function indexWithoutMenus(document: Document, linkTexts: Iterable<string> = []): Promise<PassageIndex> {
  const index = await indexPassages(document, placesOf(document).all);
  const bare = (text: string) => text.replace(/[^\p{L}]+/gu, '');
  const labels = new Set([...linkTexts].map(bare));
  index.passages = index.passages.filter(({ passage: { start, end } }) => {
    const lines = document.markdown
      .slice(start, end)
      .split('\n')
      .filter((line) => !line.startsWith('#'));
    const menu = lines.filter((line) => !line.startsWith('**') && labels.has(bare(line)));
    return menu.join('').length < MENU_SHARE * lines.join('').length;
  });
  return index;
}

/** Runs in a worker, since all of it parses what strangers wrote. */
export async function runCrawlJob(given: CrawlJob, timeBudgetMs: number): Promise<CrawlReply> {
  const { url, crawl, files } = given;
  if (crawl.source) return readSource(given, crawl.source);
  const texts = Object.entries(files).map(([address, bytes]) => [address, asText(bytes)]);
  const job = { ...given, linkedFiles: Object.fromEntries(texts) };
  const format = formatOf(job);
  const isHtml = format.kind === 'html';
  if (format.kind === 'image' || format.kind === 'svg') throw format.unsupported('a picture, and no page');
  let builder = listingFor(job);
  if (crawl.isStart && !isHtml && SOURCES.some(({ fileName }) => fileName?.test(new URL(url).pathname)))
    return { listing: builder.finish(), site: originOf({ url, html: '' }) };

  let links: ReturnType<typeof listLinks> | undefined;
  function onParsed(root: Element, baseUrl = url) {
    if (links) return;
    builder = listingFor(job, baseUrl);
    links = listLinks(root, url, builder);
  }
  format.checkSize?.(job);
  const needsText = isHtml
    ? crawl.isStart || crawl.content !== 'always' || texts.length > 0
    : format.kind === 'markdown';
  const text = needsText ? (await decode(job.bytes, format)).text : '';
  if (isHtml && crawl.content !== 'always') {
    const page = parsePage(text, format.isXhtml);
    assemble(page);
    onParsed(page.root, findBaseUrl(page, url));
    const isIndex = builder.pages.length >= INDEX_PAGE.links && (links?.linkShare ?? 0) >= INDEX_PAGE.linkShare;
    // Only its conversion tells whether a page without links is a shell.
    if (!job.route && builder.pages.length > 1 && (crawl.content === 'never' || isIndex))
      return { listing: builder.finish(), title: readMetadata(page.index, url).title };
  }

  const { document, wantedUrl, ...conversion } = await convertBody(
    { ...job, options: { ...job.options, onParsed } },
    timeBudgetMs,
  );
  limitHeadings(document);
  const standIn = isHtml && document.source === 'native-markdown' ? standInOf(text, job) : undefined;
  const markdown = format.kind === 'markdown' ? text : standIn?.text;
  if (markdown) links = listMarkdownLinks(markdown, url, builder);
  const isShell = standIn !== undefined || conversion.obstacle === 'needs-javascript';
  const listing = builder.finish();
  const clues = text.length > 2 * CLUE_CHARS ? text.slice(0, CLUE_CHARS) + text.slice(-CLUE_CHARS) : text;
  const start = { url, html: isHtml ? clues : '', link: job.link };
  return {
    ...conversion,
    wantedUrls: wantedUrl ? [wantedUrl] : undefined,
    listing,
    isShell,
    title: document.metadata.title,
    document: crawl.isSearchable ? { ...document, links: [] } : document,
    index: crawl.isSearchable ? await indexWithoutMenus(document, links?.texts) : undefined,
    site: crawl.isStart ? originOf(start, listing, isShell || crawl.isRendered) : undefined,
  };
}
