import type { CrawlJob, CrawlReply } from '../convert/crawl-job.js';
import { sizeLimitsOf } from '../convert/limits.js';
import type { ConversionOptions } from '../document/types.js';
import { PagewellError } from '../failures/errors.js';
import { bytesOf } from '../listings/listing.js';
import type { TimedCall } from '../reader/call.js';
import { isGone } from '../reader/responses.js';
import type { ReaderService } from '../reader/service.js';
import { withSettings } from '../reader/variant.js';
import { createRequests, type MayGoTo, type Reuse } from './requests.js';

/** How often a body may ask for further files, and for how many at a time. */
const LINKED = { rounds: 3, files: 30 };
const BYTES_PER_BLOCK = 140;
const PAGE_TYPE = /^text\/(?:html|(?:x-)?markdown)|^application\/xhtml/i;

export interface Visited extends CrawlReply {
  /** With its route, if it was asked for with one. */
  finalUrl: string;
}

export interface Wanted extends Omit<CrawlJob['crawl'], 'isSearchable'> {
  /** Its name suggests a file, so it counts only if its type is a page's. */
  mayBeFile?: boolean;
}

export interface VisitTerms extends Reuse {
  options: ConversionOptions;
}

type Body = Pick<CrawlJob, 'bytes' | 'contentType' | 'link' | 'files'>;

function sizeOf({ listing, document, index, site }: CrawlReply): number {
  const { markdown = '', blocks = [], anchors = [] } = document ?? {};
  const text = 2 * (markdown.length + (site?.start.html.length ?? 0));
  return bytesOf(listing) + text + BYTES_PER_BLOCK * (blocks.length + anchors.length) + (index?.bytes ?? 0);
}

const splitRoute = (url: string) => /^([^#]*)(.*)$/s.exec(url)?.slice(1) as [page: string, route: string];

export function onOriginOf(page: string): MayGoTo {
  const root = new URL('/', page).href;
  return (url) => url.startsWith(root);
}

/** Has a crawl's pages fetched and read. What the workers make of a body is kept for as long as that body stands. */
export function createVisitor(service: ReaderService, call: TimedCall, terms: VisitTerms) {
  const { settings, backends, memory } = service;
  const requests = createRequests(service, call, terms);
  const limits = sizeLimitsOf(settings);
  /** All routes of a page have the one shell. */
  const shells = new Map<string, ReturnType<typeof requests.fetch>>();

  async function remembered(key: unknown[], make: () => Promise<Visited>): Promise<Visited> {
    if (terms.isSave) return make();
    const name = JSON.stringify(['visit', call.owner, terms.options, ...key]);
    const reply = memory.get<Visited>(name) ?? (await make());
    if (!reply.document?.isPartial) memory.set(name, reply, sizeOf(reply));
    return reply;
  }

  async function read(finalUrl: string, { bytes, contentType, link, files }: Body, wanted: Wanted): Promise<Visited> {
    const [url, route] = splitRoute(finalUrl);
    const page = { bytes, contentType, link, files, url, route, path: new URL(url).pathname };
    const crawl = { ...wanted, isSearchable: !terms.isSave };
    const job = { ...page, ...limits, crawl, options: withSettings(terms.options, settings) };
    const pool = await backends.pool();
    return { ...(await pool.run('crawl', job, { ...call, timeoutMs: settings.transformTimeoutMs })), finalUrl };
  }

  /** Without `mayGoTo`, it is the page that the caller named, which is fetched as `fetch-url` would. */
  async function visit(url: string, wanted: Wanted, mayGoTo?: MayGoTo): Promise<Visited> {
    const [page, route] = splitRoute(url);
    const isSource = wanted.source !== undefined;
    const fetching = shells.get(page) ?? requests.fetch(page, isSource, mayGoTo);
    if (route) shells.set(page, fetching);
    const response = await fetching;
    if (wanted.mayBeFile && !PAGE_TYPE.test(response.contentType ?? ''))
      throw new PagewellError('UNSUPPORTED_TYPE', 'It is a file, and no page.');

    const finalUrl = response.finalUrl + route;
    const isOwn = onOriginOf(finalUrl);
    // The page that led to a source is long, and has no say in what the source is.
    const key = [finalUrl, { ...wanted, source: wanted.source && { ...wanted.source, start: 0 } }, response.id];
    const files: Body['files'] = {};
    let bytesLeft = limits.maxBodyBytes;
    async function fetchLinked(address: string): Promise<string> {
      const file = await requests.fetch(address, isSource, mayGoTo && isOwn, response.checkedAt);
      bytesLeft -= file.bytes.length;
      if (bytesLeft < 0) throw new PagewellError('TOO_LARGE', 'Its files together pass PAGEWELL_MAX_BODY_MB.');
      files[address] = file.bytes;
      return file.id;
    }
    for (let round = 0; ; round++) {
      const reply = await remembered(key, () => read(finalUrl, { ...response, files }, wanted));
      const { wantedUrls = [] } = reply;
      if (!wantedUrls.length || !wantedUrls.every(isOwn) || round === LINKED.rounds) return reply;
      try {
        key.push(...(await Promise.all(wantedUrls.slice(0, LINKED.files).map(fetchLinked))));
      } catch (error) {
        // A source or a route is nothing without its files. Any other page stands as it is.
        if (!isFailure(error) || isSource || (route && isGone(error))) throw error;
        return reply;
      }
    }
  }

  async function render(url: string, wanted: Wanted): Promise<Visited> {
    const [page] = splitRoute(url);
    // The site can confirm a shell, but not what its scripts load.
    const shell = await service.responsesFor(call).recall(page);
    return remembered([url, wanted, 'rendered', shell?.checkedAt ?? Date.now()], async () => {
      await requests.takeTurn(url);
      const { signal, owner } = call;
      const renderer = await backends.renderer();
      const { html, finalUrl } = await renderer.render(url, { signal, owner, timeoutMs: requests.timeoutMs });
      const body = { bytes: Buffer.from(html), contentType: 'text/html; charset=utf-8', files: {} };
      const reply = await read(finalUrl === page ? url : finalUrl, body, { ...wanted, isRendered: true });
      if (reply.document) reply.document.source = 'rendered';
      // The scripts have run, so whatever little the page shows is its content.
      if (reply.obstacle === 'needs-javascript' && reply.document?.markdown) reply.obstacle = undefined;
      return { ...reply, isShell: true };
    });
  }

  /** Whether an error is one page's or file's, after which the crawl goes on. */
  const isFailure = (error: unknown): error is PagewellError => error instanceof PagewellError && !call.signal.aborted;

  return { ...requests, deadline: call.deadline, visit, render, isFailure };
}

export type Visitor = ReturnType<typeof createVisitor>;
