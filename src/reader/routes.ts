import { setTimeout as sleep } from 'node:timers/promises';
import type { RouteJob } from '../convert/routes/adapter.js';
import { abortError, PagewellError } from '../failures/errors.js';
import type { FetchError, Fetched } from '../net/types.js';
import { withoutFragment } from '../net/url.js';
import type { ReaderSettings } from '../settings/reader.js';
import { type MatchedRoute, routeOf } from '../sites/routes.js';
import type { SourceReply } from '../sites/site.js';
import type { Backends } from './backends.js';
import { failureWithin, type TimedCall } from './call.js';
import type { Loaded } from './loader.js';
import { type Snapshot, snapshotOf } from './snapshot.js';
import type { Variant } from './variant.js';

const MAX_REQUESTS = 25;
/** Of a call's time. The rest is for writing what came, or for reading the page in its place. */
const FETCHING_SHARE = 0.6;
/** Quotas are small, and a read is often followed by its outline or a query. */
const MIN_LIFETIME_MS = 60_000;

interface Outcome {
  snapshot?: Snapshot;
  failure?: { message: string; status?: number };
  /** The page itself, if the adapter asked for it. */
  page?: SourceReply | PagewellError;
}

const isRefusal = ({ code, status }: PagewellError) =>
  code === 'HTTP_STATUS'
    ? status !== 404 && status !== 410
    : ['BOT_CHALLENGE', 'LOGIN_REQUIRED', 'NEEDS_JAVASCRIPT'].includes(code);

/** Reads a page through its site's public route. The adapter runs in a worker, and names one request at a time. */
export function createRoutes(settings: ReaderSettings, backends: Backends) {
  /** By host, in epoch milliseconds. A site counts requests by address, so all callers share the wait. */
  const backoffs = new Map<string, number>();

  async function request({ url, accept }: { url: string; accept?: string }, until: number, call: TimedCall) {
    const { signal } = call;
    const waitMs = Math.max((backoffs.get(new URL(url).host) ?? 0) - Date.now(), 0);
    if (Date.now() + waitMs >= until) {
      const message = waitMs
        ? `It asks to wait ${Math.ceil(waitMs / 1000)} s before the next request.`
        : 'Time ran out.';
      throw new PagewellError('TIMEOUT', message);
    }
    if (waitMs) await sleep(waitMs, undefined, { signal }).catch(() => Promise.reject(abortError(signal)));
    const terms = backends.termsOf(call, until - Date.now());
    return backends.fetcher.fetch(url, { ...terms, accept, anyType: true, prefer: 'html' });
  }

  async function follow(route: MatchedRoute, url: URL, { links, images }: Variant, call: TimedCall): Promise<Outcome> {
    const pageUrl = withoutFragment(url);
    const until = Date.now() + (call.deadline - Date.now()) * FETCHING_SHARE;
    const { name, groups } = route;
    const registries =
      name === 'npm' ? (await import('../sites/npm-registry.js')).registriesFor(groups.name ?? '') : [];
    const job: RouteJob = {
      name,
      groups,
      registries,
      url: pageUrl,
      options: { links, images },
      replies: {},
      bytes: new Uint8Array(),
    };
    const received: Fetched[] = [];
    let page: Outcome['page'];
    let host = '';
    for (let requests = 0; ; requests++) {
      const step = await backends.run('route', job, call).catch(failureWithin(call));
      if (step instanceof PagewellError) return { page, failure: step };
      if (step.backoffMs) backoffs.set(host, Date.now() + step.backoffMs);
      if (step.document) {
        const { document, pageUrl: finalUrl, sourceUrl: resolvedUrl } = step;
        const sourceBytes = received.reduce((sum, { bytes }) => sum + bytes.length, 0);
        const stated = Math.min(...received.map((reply) => reply.lifetimeMs ?? settings.cacheTtlS * 1000));
        const lifetimeMs = page && requests === 1 ? stated : Math.max(stated, MIN_LIFETIME_MS);
        const snapshot = snapshotOf({ document }, { resolvedUrl, finalUrl, sourceBytes });
        const reusable = lifetimeMs > 0 && !document.isPartial;
        return { snapshot: { ...snapshot, route: step.label ?? route.label, lifetimeMs, reusable } };
      }
      const { wanted, failure } = step;
      if (!wanted) return { page, failure };

      host = new URL(wanted.url).host;
      const reply =
        requests < MAX_REQUESTS
          ? await request(wanted, until, call).catch(failureWithin(call))
          : new PagewellError('TOO_LARGE', `One read makes at most ${MAX_REQUESTS} requests.`);
      if (wanted.url === pageUrl) page = reply instanceof PagewellError ? reply : { ...reply, resolvedUrl: pageUrl };
      if (reply instanceof PagewellError) {
        const { message, code, status, said }: FetchError = reply;
        const advice = route.quotaAdvice && /rate limit/.test(message) ? ` ${route.quotaAdvice}` : '';
        job.replies[wanted.url] = { message: message + advice, code, status, said: said?.bytes };
      } else {
        job.replies[wanted.url] = reply;
        received.push(reply);
        if (reply.bytes.length > job.bytes.length) job.bytes = reply.bytes;
      }
    }
  }

  /** By the route or by `loadPage`, whichever works. A selector or a browser needs the page itself. */
  async function load(url: URL, variant: Variant, call: TimedCall, loadPage: (page?: SourceReply) => Promise<Loaded>) {
    const needsPage = variant.selector || variant.picture || variant.render === 'always';
    const route = needsPage ? undefined : routeOf(url);
    // A route must not lead round a blocked host.
    if (!route || !backends.fetcher.passesHostLists(url.href)) return loadPage();

    const first = route.isLastResort && (await loadPage().catch(failureWithin(call)));
    if (first && !(first instanceof PagewellError)) return first;
    if (first && !isRefusal(first)) throw first;
    const { snapshot, failure, page = first || undefined } = await follow(route, url, variant, call);
    if (snapshot) return { snapshot, cached: false };

    const loaded = page instanceof PagewellError ? page : await loadPage(page).catch(failureWithin(call));
    const reason = failure && `The ${route.label} could not be used. ${failure.message}`;
    if (!(loaded instanceof PagewellError)) {
      if (reason) loaded.snapshot.document.warnings.push(`This is the page alone, which may lack content. ${reason}`);
      // A 304 would keep that warning for ever.
      return { ...loaded, snapshot: { ...loaded.snapshot, etag: undefined, lastModified: undefined } };
    }
    if (!reason || (loaded.status === 404 && failure.status === 404)) throw loaded;
    // That there is no such package or post says more than that the page was refused.
    if (failure.status === 404) throw new PagewellError('HTTP_STATUS', failure.message, { status: 404 });
    throw new PagewellError(loaded.code, `${reason} The page failed too. ${loaded.message}`, { status: loaded.status });
  }

  return { load, follow };
}
