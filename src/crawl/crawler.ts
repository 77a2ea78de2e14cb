import type { Origin } from '../convert/crawl-job.js';
import { PagewellError } from '../failures/errors.js';
import { isLoginUrl } from '../net/walls.js';
import type { TimedCall } from '../reader/call.js';
import { requireContent } from '../reader/obstacles.js';
import { isGone } from '../reader/responses.js';
import type { ReaderService } from '../reader/service.js';
import { quote } from '../text/quote.js';
import { type Bounds, createCatalog } from './catalog.js';
import { readSources } from './discover.js';
import type { Entry } from './entry.js';
import type { StopReason } from './reasons.js';
import { isRefusal, LedAway, type MayGoTo, NoTurnLeft } from './requests.js';
import { createSite, noteFailure, saysNotFound, templateOf } from './site.js';
import { createVisitor, type Visited, type VisitTerms, type Wanted } from './visitor.js';

const PAGES_AT_ONCE = 6;
/** A reply renders so many pages, and ends after so many failed or repeated ones in a row. A save has no such limits. */
const REPLY_LIMITS = { rendered: 5, fruitless: 10 };
const MAX_IN_A_ROW = { shells: 6, refused: 6 };
const RENDERING_OFF = 'Rendering is off here: the user can turn it on with PAGEWELL_RENDER=auto.';
const RENDERING_USED_UP = 'Only a few pages of a site are rendered: read it with fetch-url.';
const MADE_UP_PAGE = 'pagewell-no-such-page';
/** A redirect may lead to an address in one of these states. */
const PASSABLE = new Set<Entry['state']>([undefined, 'read', 'failed', 'same', 'edition']);

export interface CrawlTerms extends VisitTerms, Bounds {
  /** What is asked, for an index that is read only where it has these words. */
  phrases?: string[];
}

/** The page to read next, why to stop, or undefined for nothing until a page in flight has come. */
export type Step = { entry: Entry; content: Wanted['content'] } | StopReason | undefined;
/** `taken` are the first page, and those that this plan has asked for. */
export type Plan = (taken: Entry[]) => Step | Promise<Step>;

/** Hears of a page once its links are in the catalog. `page` is absent if it failed or was no page of its own. */
export type OnVisit = (entry: Entry, page?: Visited) => void | Promise<void>;

/** A redirect out of the crawl asks for a login if its address says so, or names the way back. */
function loginWallAt(target: URL, asked: Entry): PagewellError | undefined {
  const { pathname } = new URL(asked.url);
  if (!isLoginUrl(target) && ![...target.searchParams.values()].some((value) => value.endsWith(pathname)))
    return undefined;
  return new PagewellError(
    'LOGIN_REQUIRED',
    `It redirects to the login page ${quote(target.origin + target.pathname)}. The user can supply a login with PAGEWELL_FETCH_HEADERS_FILE.`,
  );
}

/** Reads the page that the caller named, whose failure is the call's, and robots.txt. Gives the way to read on. */
export async function startCrawl(service: ReaderService, call: TimedCall, url: string, terms: CrawlTerms) {
  const { options, isSave } = terms;
  const visitor = createVisitor(service, call, terms);
  const maxRendered = service.mayRender ? (isSave ? Number.POSITIVE_INFINITY : REPLY_LIMITS.rendered) : 0;
  let rendersLeft = maxRendered;
  let renderAdvice = maxRendered ? RENDERING_USED_UP : RENDERING_OFF;

  async function renderIfShell(page: Visited, wanted: Wanted): Promise<Visited> {
    if (page.obstacle !== 'needs-javascript' || rendersLeft <= 0) return page;
    rendersLeft--;
    return visitor.render(page.finalUrl, wanted).catch((error: unknown) => {
      if (!visitor.isFailure(error)) throw error;
      if (error.code === 'NEEDS_JAVASCRIPT') rendersLeft = 0;
      renderAdvice = error.message;
      return page;
    });
  }

  const asStart = { content: 'always', isStart: true } as const;
  const start = await renderIfShell(await visitor.visit(url, asStart), asStart);
  const { document, obstacle } = start;
  if (document && obstacle && obstacle !== 'needs-javascript') requireContent({ document, obstacle }, options, '');
  const startUrl = start.isShell ? start.finalUrl : start.finalUrl.replace(/#.*/, '');
  const origin = start.site as Origin;
  const robots = await visitor.loadRobots(startUrl);
  const sendsLogin = service.backends.fetcher.sendsLogin(startUrl);
  const catalog = createCatalog(origin.scope, startUrl, { ...terms, allows: robots.allows, sendsLogin });
  const site = createSite(catalog, robots, visitor);
  const { inFlight } = site;
  /** What went wrong since the last good page: an error, or nothing for a repeated page. */
  let streak: (PagewellError | undefined)[] = [];
  let madeUpPage: Promise<Visited | undefined> | undefined;
  let sourcesRead: Promise<void> | undefined;

  /** False if the page only repeats another. Throws if it has no content. */
  async function takeIn(entry: Entry, page: Visited): Promise<boolean> {
    if (!(await site.learnFrom(entry, page))) return false;
    const { document, obstacle, index } = page;
    if (document && obstacle) requireContent({ document, obstacle }, options, renderAdvice);
    entry.settle('read');
    if (document && index && entry.isWanted) site.pages.set(entry, { document, index, entry });
    return true;
  }

  /** Tries the other spellings of an address that is not found. */
  async function visitAny([address, ...others]: string[], wanted: Wanted, mayGoTo: MayGoTo): Promise<Visited> {
    return visitor.visit(address as string, wanted, mayGoTo).catch((error: unknown) => {
      if (!isGone(error) || !others.length) throw error;
      return visitAny(others, wanted, mayGoTo);
    });
  }

  /** A manual may have a page about 404. A site's own "not found" is what it says of an address that we made up. */
  async function refuseNotFound(page: Visited): Promise<void> {
    if (!page.document || !saysNotFound(page)) return;
    madeUpPage ??= visitor
      .visit(catalog.scope + MADE_UP_PAGE, { content: 'always' }, (to) => to.startsWith(catalog.scope))
      .catch(() => undefined);
    const madeUp = await madeUpPage;
    if (madeUp && templateOf(madeUp) === templateOf(page))
      throw new PagewellError('HTTP_STATUS', 'The page says that it was not found.', { status: 404 });
  }

  /** The entry that a request ended at, unless that one is read or on its way already. */
  function landingOf(asked: Entry, finalUrl: string, hops: Set<Entry>): Entry | undefined {
    const target = catalog.entryAt(finalUrl, asked) ?? asked;
    if (target !== asked) {
      asked.settle('same', target);
      if ((target.state && target.state !== 'edition') || (inFlight.has(target) && !hops.has(target))) return undefined;
      if (target.place.authority > asked.place.authority) [target.place, target.title] = [asked.place, asked.title];
      target.isGuess = false;
      inFlight.add(target);
    }
    target.url = finalUrl;
    return target;
  }

  async function readPage(asked: Entry, content: Wanted['content'], onVisit: OnVisit): Promise<void> {
    const wanted = { content, mayBeFile: asked.looks === 'file' };
    /** Addresses that only this request's redirects have named, such as a login page. They share its fate. */
    const hops = new Set<Entry>();
    function mayGoTo(address: string): boolean {
      const isNew = !catalog.find(address);
      const target = catalog.entryAt(address, asked);
      if (isNew && target && !target.state) for (const set of [hops, inFlight]) set.add(target);
      return target === asked || (target !== undefined && PASSABLE.has(target.state));
    }
    let entry = asked;
    let taken: Visited | undefined;
    try {
      const fetched = await visitAny([asked.url, ...(asked.spellings ?? [])], wanted, mayGoTo);
      const page = asked.role === 'copy' ? fetched : await renderIfShell(fetched, wanted);
      // A script can go anywhere.
      if (!mayGoTo(page.finalUrl)) throw new LedAway(page.finalUrl);
      await refuseNotFound(page);
      const landing = landingOf(asked, page.finalUrl, hops);
      entry = landing ?? asked;
      if (landing && (await takeIn(entry, page))) taken = page;
      else if (landing) streak.push(undefined);
    } catch (thrown) {
      const away = thrown instanceof LedAway && new URL(thrown.message);
      const error = away ? loginWallAt(away, asked) : thrown;
      if (visitor.isFailure(error)) {
        noteFailure(entry, error);
        if (entry.failure || isRefusal(error)) streak.push(error);
      } else if (away) entry.settle(robots.allows(away) || !catalog.find(away.href) ? 'elsewhere' : 'robots');
      else throw error;
      await catalog.decideEditions(entry);
    }
    for (const hop of hops) {
      if (hop === entry) continue;
      if (!hop.state) hop.settle('same', entry);
      if (taken) await onVisit(hop);
    }
    if (taken) streak = [];
    await onVisit(entry, taken);
    if (entry !== asked) await onVisit(asked);
    for (const done of [...hops, entry, asked]) inFlight.delete(done);
  }

  function troubleOf(): StopReason | undefined {
    if (streak.filter((error) => error && isRefusal(error)).length >= MAX_IN_A_ROW.refused) return 'rateLimit';
    if (streak.filter((error) => error?.code === 'NEEDS_JAVASCRIPT').length >= MAX_IN_A_ROW.shells) return 'shells';
    return !isSave && streak.length >= REPLY_LIMITS.fruitless ? 'repeats' : undefined;
  }

  /** Reads the site's sources, then pages as planned, until the plan, the site or the deadline ends that. */
  async function crawl(plan: Plan, onVisit: OnVisit): Promise<StopReason> {
    const taken = [catalog.start];
    const reads = new Set<Promise<unknown>>();
    streak = [];
    try {
      sourcesRead ??= readSources(site, origin, terms);
      await sourcesRead;
      for (;;) {
        // Where pages need the browser, its few turns go to the likeliest, and not to the first that arrive.
        const atOnce = (rendersLeft < maxRendered && Math.min(rendersLeft, PAGES_AT_ONCE)) || PAGES_AT_ONCE;
        const running = reads.size;
        const next = running < atOnce ? (troubleOf() ?? (await plan(taken))) : undefined;
        if (typeof next === 'object') {
          inFlight.add(next.entry);
          taken.push(next.entry);
          const read: Promise<unknown> = readPage(next.entry, next.content, onVisit).then(() => reads.delete(read));
          // Its failure waits for the race below.
          read.catch(() => {});
          reads.add(read);
        } else if (!running) return next ?? 'complete';
        else if (reads.size === running) await Promise.race(reads);
      }
    } catch (error) {
      await Promise.allSettled(reads);
      const isLate = call.signal.aborted && error instanceof PagewellError && error.code === 'TIMEOUT';
      if (!isLate && !(error instanceof NoTurnLeft)) throw error;
      return visitor.pauseMs(catalog.scope) ? 'rateLimit' : 'time';
    }
  }

  if (robots.hasFailed) {
    site.gaps.add(
      `Only ${quote(startUrl)} was read: robots.txt failed to load, which forbids the rest. Try again later.`,
    );
  }
  if (origin.isSourceFile) Object.assign(catalog.start, { state: 'file', isGuess: true });
  else {
    await takeIn(catalog.start, start).catch((error: unknown) => {
      if (!(error instanceof PagewellError)) throw error;
      noteFailure(catalog.start, error);
    });
    catalog.guessHome();
  }
  return { site, start, crawl };
}
