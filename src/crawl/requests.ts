import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { abortError, PagewellError } from '../failures/errors.js';
import type { RobotsRules } from '../net/robots-rules.js';
import type { FetchError, Fetched, FetchOptions } from '../net/types.js';
import type { TimedCall } from '../reader/call.js';
import type { ReaderService } from '../reader/service.js';

const REQUEST_TIMEOUT_MS = 15_000;
const MAX_ATTEMPTS = 3;
const RETRY_MS = 250;
/** Between requests, after a refusal. Each answer that is not one shortens it by `recovery`. */
const GAP = { firstMs: 250, mostMs: 8000, recovery: 0.9 };
/** The most that an origin is paused for, whatever it asks. */
const MAX_PAUSE_MS = 60_000;
/** A wait longer than a gap holds for the whole origin only when this many pages in a row ask for it. */
const REFUSED_PAGES = 3;
/** Even a crawl with no deadline ends when a crawl delay is longer than this. */
const MAX_WAIT_MS = 600_000;
const PACE_BYTES = 1000;
const NO_RULES: RobotsRules = { allows: () => true, crawlDelayMs: 0, sitemaps: [] };

/** The site's pace leaves no turn before the deadline. */
export class NoTurnLeft extends Error {}

/** A request or its redirect would go where the crawl does not. The message is that URL. */
export class LedAway extends Error {}

export interface Reuse {
  /** A save keeps nothing, as its memory must not grow with the site. */
  isSave?: boolean;
  refresh?: boolean;
  /** Any live copy serves, as for the later parts of a page. */
  isLaterPart?: boolean;
}

export type MayGoTo = (url: string) => boolean;

export const isRefusal = ({ status }: PagewellError): boolean => status === 429 || status === 503;

/** When the next request to an origin may start. All crawls of that origin share one. */
class Pace {
  nextAt = 0;
  gapMs = 0;
  pausedUntil = 0;
  private readonly refused = new Set<string>();

  /** After a 429 or 503. Requests that were refused together count once, and so does a page that alone is refused. */
  slowDown(url: string, isRetry: boolean, retryAfterMs = 0): void {
    const { refused } = this;
    if (refused.size < REFUSED_PAGES) refused.add(url);
    if (isRetry && refused.size === 1) return;
    if (Date.now() >= this.pausedUntil) this.gapMs = Math.min(Math.max(2 * this.gapMs, GAP.firstMs), GAP.mostMs);
    const isForAll = retryAfterMs <= GAP.mostMs || refused.size === REFUSED_PAGES;
    const pauseMs = Math.max(isForAll ? Math.min(retryAfterMs, MAX_PAUSE_MS) : 0, this.gapMs);
    this.pausedUntil = Math.max(this.pausedUntil, Date.now() + pauseMs);
    this.nextAt = Math.max(this.nextAt, this.pausedUntil);
  }

  speedUp(): void {
    this.refused.clear();
    this.gapMs = Math.floor(this.gapMs * GAP.recovery);
  }
}

/** Makes a crawl's requests, at the pace and within the rules that the site sets. */
export function createRequests(service: ReaderService, call: TimedCall, reuse: Reuse) {
  const { settings, backends, memory } = service;
  const { signal, deadline } = call;
  setMaxListeners(0, signal);
  const responses = service.responsesFor(call);
  const common = { signal, claim: { group: call.owner }, prefer: 'html' } as const;
  const timeoutMs = Math.min(settings.fetchTimeoutMs, REQUEST_TIMEOUT_MS);
  const startedAt = Date.now();
  let oldestAt = startedAt;
  let startCheckedAt = Number.POSITIVE_INFINITY;
  let robots = NO_RULES;

  const wait = (ms: number) => sleep(ms, undefined, { signal }).catch(() => Promise.reject(abortError(signal)));

  function paceOf(url: string): Pace {
    const key = `pace ${new URL(url).origin}`;
    const pace = memory.get<Pace>(key) ?? new Pace();
    memory.set(key, pace, PACE_BYTES);
    return pace;
  }

  async function takeTurn(url: string): Promise<void> {
    const pace = paceOf(url);
    // Nobody books a turn ahead, so a caller who leaves holds none, and a new pause applies to all who wait.
    for (let ms = pace.nextAt - Date.now(); ms > 0; ms = pace.nextAt - Date.now()) {
      if (pace.nextAt >= deadline || ms > MAX_WAIT_MS) throw new NoTurnLeft();
      await wait(Math.min(ms, GAP.mostMs));
    }
    pace.nextAt = Date.now() + Math.max(robots.crawlDelayMs, pace.gapMs);
  }

  function requireAllowed(url: string, mayGoTo?: MayGoTo): void {
    if (mayGoTo && !(mayGoTo(url) && robots.allows(new URL(url)))) throw new LedAway(url);
  }

  async function fetchPolitely(url: string, mayGoTo: MayGoTo, options: Partial<FetchOptions>): Promise<Fetched> {
    const pace = paceOf(url);
    function beforeRedirect(to: URL) {
      requireAllowed(to.href, mayGoTo);
      return takeTurn(url);
    }
    const terms = { ...common, ...options, timeoutMs: timeoutMs + robots.crawlDelayMs, beforeRedirect, retries: false };
    for (let attempt = 1; ; attempt++) {
      await takeTurn(url);
      try {
        const fetched = await backends.fetcher.fetch(url, terms);
        pace.speedUp();
        return fetched;
      } catch (error) {
        if (!(error instanceof PagewellError)) throw error;
        const { retryAfterMs } = error as FetchError;
        if (isRefusal(error)) pace.slowDown(url, attempt > 1, retryAfterMs);
        const waitMs = retryAfterMs ?? attempt * RETRY_MS;
        const mayPass = isRefusal(error) || (attempt === 1 && error.code === 'NETWORK_ERROR');
        if (!mayPass || attempt === MAX_ATTEMPTS || waitMs > Math.min(MAX_PAUSE_MS, (deadline - Date.now()) / 2))
          throw error;
        await wait(waitMs);
      }
    }
  }

  return {
    timeoutMs,
    takeTurn,
    /** Of the oldest response that was used without asking the site. */
    ageSeconds: () => (oldestAt < startedAt ? Math.round((Date.now() - oldestAt) / 1000) : undefined),

    /** How long until the next turn, if refusals have slowed the pace. */
    pauseMs(url: string): number {
      const { gapMs, pausedUntil } = paceOf(url);
      return gapMs && Math.max(pausedUntil - Date.now(), gapMs);
    },

    /** Without `mayGoTo`, there are no rules but those of a single read. No copy from before `since` serves unconfirmed. */
    async fetch(url: string, isSource: boolean, mayGoTo?: MayGoTo, since = 0) {
      // The worker starts while the site answers.
      backends.pool().catch(() => {});
      const anyType = isSource || (!mayGoTo && /\.(?:gz|inv)$/.test(url));
      const send = (revalidate?: FetchOptions['revalidate']) =>
        mayGoTo
          ? fetchPolitely(url, mayGoTo, { anyType, revalidate })
          : backends.fetcher.fetch(url, { ...common, timeoutMs: settings.fetchTimeoutMs, anyType, revalidate });
      requireAllowed(url, mayGoTo);
      if (reuse.isSave) return { ...(await send()), id: '', checkedAt: 0 };
      // That a page is gone holds for as long as the first page does.
      const wasGone = (await responses.recall(url))?.answer instanceof Error;
      const response = await responses.fetch(url, { ...reuse, since: wasGone ? startCheckedAt : since }, send);
      if (!mayGoTo) startCheckedAt = response.checkedAt;
      oldestAt = Math.min(oldestAt, response.checkedAt);
      // A kept response went where its own call allowed.
      requireAllowed(response.finalUrl, mayGoTo);
      return response;
    },

    /** Loads the rules for all later requests. A robots.txt that fails forbids everything. */
    async loadRobots(url: string): Promise<RobotsRules & { hasFailed: boolean }> {
      const obeys = settings.siteRobotsTxt || settings.respectRobotsTxt;
      const rules = await backends.fetcher
        .robotsOf(url, { ...common, timeoutMs, refresh: reuse.refresh })
        .catch((error: unknown) => {
          if (!(error instanceof PagewellError) || error.code === 'CANCELLED') throw error;
        });
      robots = { ...NO_RULES, sitemaps: rules?.sitemaps ?? [], ...(obeys && (rules ?? { allows: () => false })) };
      // The requests so far count towards the delay.
      if (paceOf(url).nextAt <= Date.now()) await takeTurn(url);
      return { ...robots, hasFailed: obeys && !rules };
    },
  };
}
