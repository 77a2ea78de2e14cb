import { PagewellError } from '../failures/errors.js';
import type { FetchError, FetchOptions } from '../net/types.js';
import { withoutFragment } from '../net/url.js';
import { fetchBestSource, sourceUrlOf } from '../sites/index.js';
import type { SourceReply } from '../sites/site.js';
import type { Backends } from './backends.js';
import { type Call, READ_STAGES, type TimedCall } from './call.js';
import { withBody } from './converter.js';
import type { Copies } from './copies.js';
import { RENDERING_OFF } from './rendering.js';
import type { Responses } from './responses.js';
import { createRoutes } from './routes.js';
import { createSharedWork } from './shared-work.js';
import { replyHashOf, type Snapshot } from './snapshot.js';
import { snapshotOfFetched, snapshotOfRaw } from './snapshot-maker.js';
import type { Variant } from './variant.js';

/** Which copy may serve a read. With nothing set, the latest, while its site lets us reuse it. */
export interface Reuse {
  /** None: fetch, and end the older ones. */
  refresh?: boolean;
  /** The live one with this hash. */
  contentHash?: string;
  /** The latest while it lives, even if its site forbade caching. */
  isLaterPart?: boolean;
  /** What this call has fetched already. */
  fetched?: SourceReply;
}

export interface Loaded {
  snapshot: Snapshot;
  cached: boolean;
  /** What it was converted from, if that was just now. */
  fetched?: SourceReply;
}

interface Attempt {
  /** A copy that the site may confirm. */
  stale?: Snapshot;
  /** Work that began before a refresh is not shared with calls that come after it. */
  refreshId?: string;
  fetched?: SourceReply;
}

/** Decides whether a copy serves a read, the site confirms it, or a new snapshot is made. */
export function createLoader(
  backends: Backends,
  responsesFor: (call: Call) => Responses,
  copiesFor: (call: Call, url: URL, variant: Variant) => Copies,
) {
  const shareLoad = createSharedWork<Loaded>();
  const shareFetch = createSharedWork<SourceReply>();
  const routes = createRoutes(backends.settings, backends);

  function fetchSource(
    url: URL,
    variant: Variant,
    { stale, refreshId }: Attempt,
    call: TimedCall,
  ): Promise<SourceReply> {
    call.onProgress?.({ done: 1, total: READ_STAGES, message: 'Fetching' });
    // The worker starts while the site answers.
    backends.pool().catch(() => {});
    const { claim, timeoutMs } = backends.termsOf(call);
    const options: FetchOptions = {
      timeoutMs,
      prefer:
        variant.selector || variant.exclude || variant.picture || variant.render === 'always' ? 'html' : 'markdown',
      revalidate:
        stale && (stale.etag || stale.lastModified)
          ? { etag: stale.etag, lastModified: stale.lastModified, finalUrl: stale.finalUrl }
          : undefined,
    };
    const fetchKey = JSON.stringify([call.owner, withoutFragment(url), sourceUrlOf(url), options, refreshId]);
    return shareFetch(fetchKey, call.signal, (signal) =>
      fetchBestSource(responsesFor(call).sharedWith(backends.fetcher), url, { ...options, claim, signal }),
    );
  }

  async function loadPage(url: URL, variant: Variant, attempt: Attempt, call: TimedCall): Promise<Loaded> {
    const fetched = attempt.fetched ?? (await fetchSource(url, variant, attempt, call));
    const { stale } = attempt;
    const confirmed = stale && (fetched.notModified || stale.replyHash === replyHashOf(fetched)) ? stale : undefined;
    const snapshot = confirmed ?? (await snapshotOfFetched(backends, url, fetched, variant, call));
    // A 304 need not repeat the rules.
    const lifetimeMs = fetched.lifetimeMs ?? (snapshot.reusable ? snapshot.lifetimeMs : 0);
    const reusable = lifetimeMs !== 0 && !snapshot.document.isPartial;
    const terms = {
      lifetimeMs,
      reusable,
      checkedAt: fetched.checkedAt ?? Date.now(),
      fragment: fetched.fragment ?? (confirmed ? undefined : snapshot.fragment),
    };
    return {
      snapshot: { ...snapshot, ...terms },
      cached: confirmed !== undefined || fetched.checkedAt !== undefined,
      fetched: fetched.notModified ? undefined : fetched,
    };
  }

  async function loadFromSite(url: URL, variant: Variant, attempt: Attempt, call: TimedCall): Promise<Loaded> {
    if (variant.raw) return { snapshot: await snapshotOfRaw(backends, url, call), cached: false };
    return routes
      .load(url, variant, call, (fetched = attempt.fetched) => loadPage(url, variant, { ...attempt, fetched }, call))
      .catch(async (error: FetchError) => Promise.reject(await withBody(backends, error, call)));
  }

  return async function load(url: URL, variant: Variant, reuse: Reuse, call: TimedCall) {
    if (variant.render === 'always' && !backends.mayRender) {
      throw new PagewellError('NEEDS_JAVASCRIPT', `render "always" needs a browser. ${RENDERING_OFF}`);
    }
    const { refresh = false, contentHash, isLaterPart, fetched } = reuse;
    const copies = copiesFor(call, url, variant);
    const latest = refresh ? undefined : await copies.latest();
    const named = contentHash && !refresh ? await copies.withHash(contentHash, latest) : undefined;
    const serves = contentHash || isLaterPart ? copies.isLive : copies.isReusable;
    const known = named ?? (latest && serves(latest) ? latest : undefined);
    if (known) return { snapshot: known, cached: true };

    const stale = latest?.replyHash ? latest : undefined;
    const { id: refreshId, keep } = await copies.beginRead(refresh);
    return shareLoad(`${copies.key} ${call.timeoutMs} ${!stale} ${refreshId}`, call.signal, async (signal) => {
      const loaded = await loadFromSite(url, variant, { stale, refreshId, fetched }, { ...call, signal });
      // Pictures are large, are not JSON, and have no later parts.
      if (!loaded.snapshot.document.pictures) await keep(loaded.snapshot, latest);
      return loaded;
    });
  };
}
