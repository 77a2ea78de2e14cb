import { setMaxListeners } from 'node:events';
import { headOf, wholeDocument } from '../document/front-matter.js';
import { estimateTokens } from '../document/tokens.js';
import { abortError, PagewellError } from '../failures/errors.js';
import { normalizeUrl, withoutFragment } from '../net/url.js';
import { withDeadline } from '../scheduling/deadline.js';
import { createScheduler, type StepAside } from '../scheduling/scheduler.js';
import type { ReaderSettings } from '../settings/reader.js';
import type { BatchPageArguments } from './arguments.js';
import { budgetOf, shareTokens } from './budget.js';
import type { Call } from './call.js';
import { type BatchItem, withoutAbsent } from './results.js';
import { slugOf } from './saved/slug.js';
import type { ReaderService } from './service.js';
import { ageSecondsOf, type Snapshot } from './snapshot.js';
import { fragmentOf } from './target.js';
import { type Variant, variantOf } from './variant.js';
import { viewOf } from './view.js';

/** A slow host holds only its own few places. */
const READS_AT_ONCE = { places: 20, placesPerGroup: 4 };
/** A fragment by which a script picks the page to show. A bare `#/` is the page itself. */
const ROUTE = /^#(?:!\/?|\/)[^/]/;
/** For the notice, and for each item's envelope and markers. */
const FRAME_TOKENS = { reply: 300, item: 180 };

export interface BatchEntry {
  item: BatchItem;
  snapshot?: Snapshot;
  /** The same for URLs that end at one document, or with `sections` at one entry. */
  target?: string;
}

export interface BatchOptions extends BatchPageArguments {
  save: boolean;
  /** A conversion that runs out of time with a part is done again, with time for the whole. */
  isPatient?: boolean;
  /** Gives what is to be saved under the slug in the page's place. */
  beforeSave?: (snapshot: Snapshot, slug: string) => Promise<Snapshot>;
  /** After this long, what remains is cancelled and what is done is returned. */
  deadlineMs?: number;
  /** Turns a fault that is not a PagewellError into one, having logged it. */
  toFailure: (error: unknown) => PagewellError;
  onItem?: (item: BatchItem) => void | Promise<void>;
}

/** The URLs normalised, without repeats or fragments other than routes. An invalid one stays, to fail on its own. */
export function distinctUrls(urls: readonly string[], keepsFragments = false): string[] {
  const normalised = urls.map((url) => {
    try {
      const parsed = normalizeUrl(url);
      return (keepsFragments && parsed.hash) || ROUTE.test(parsed.hash) ? parsed.href : withoutFragment(parsed);
    } catch {
      return withoutCredentials(url.trim().slice(0, 2049));
    }
  });
  return [...new Set(normalised)];
}

/** Keeps the `@`, so that the URL is still refused for what it held. */
const withoutCredentials = (url: string) => url.replace(/^((?:[a-z]+:\/\/)?)[^/?#]*@/i, '$1***@');

/** Reads and saves each URL, in order. One failure marks that entry alone. */
export async function readBatch(service: ReaderService, urls: readonly string[], options: BatchOptions, call: Call) {
  const distinct = distinctUrls(urls, options.sections);
  const scheduler = createScheduler(READS_AT_ONCE);
  const pages = new Map<string, ReturnType<typeof loadAndSave>>();
  let done = 0;

  async function loadAndSave(url: URL, variant: Variant, pageCall: Call) {
    const readings = service.readings(url, variant, pageCall);
    let { snapshot, cached } = await readings(url);
    if (options.isPatient) snapshot = await service.completed(snapshot, url, variant, pageCall);
    if (options.beforeSave) snapshot = await options.beforeSave(snapshot, slugOf(snapshot.finalUrl, variant));
    return {
      snapshot,
      cached,
      readings,
      saved: options.save ? await service.save(call, snapshot, variant) : undefined,
    };
  }

  async function readOne(url: string, signal: AbortSignal | undefined, stepAside: StepAside): Promise<BatchEntry> {
    try {
      const parsed = normalizeUrl(url);
      const variant = variantOf(options, parsed);
      const key = JSON.stringify([withoutFragment(parsed), variant]);
      const page =
        pages.get(key) ?? loadAndSave(parsed, variant, { ...call, signal, stepAside, onProgress: undefined });
      // Entries of one page share a fetch, even if its site forbids caching.
      if (options.sections) pages.set(key, page);
      const { snapshot, cached, readings, saved } = await page;
      const reading = options.sections ? await readings(parsed, options) : { snapshot, warnings: [] };
      const { metadata, source, markdown } = snapshot.document;
      const warnings = [...reading.snapshot.document.warnings, ...reading.warnings];
      if (snapshot.document.pictures) warnings.push('It is an image. To see it, read its URL alone.');
      const item = withoutAbsent<BatchItem>({
        url,
        status: 'ok',
        finalUrl: snapshot.finalUrl,
        slug: saved?.slug,
        title: metadata.title,
        source,
        totalChars: headOf(snapshot).length + markdown.length,
        ...saved?.location,
        nextPageUrl: snapshot.document.continuation?.url,
        ageSeconds: cached ? ageSecondsOf(snapshot) : undefined,
        warnings: warnings.length ? warnings : undefined,
      });
      const target = snapshot.finalUrl + ((options.sections && snapshot.fragment) || parsed.hash);
      // Without content to return, thousands of pages need no more memory than a few.
      return { item, target, snapshot: options.returnContent ? reading.snapshot : undefined };
    } catch (error) {
      const { code, message, body } = options.toFailure(error);
      return { item: withoutAbsent({ url, status: 'error', error: message, errorCode: code, errorBody: body }) };
    }
  }

  const readInTurn = (url: string, signal: AbortSignal | undefined) =>
    scheduler.run({ group: URL.parse(url)?.host ?? '' }, async (stepAside) => {
      const entry = await readOne(url, signal, stepAside);
      await options.onItem?.(entry.item);
      done++;
      call.onProgress?.({ done, total: distinct.length, message: `Read ${done} of ${distinct.length} URLs` });
      return entry;
    });
  const readAll = (signal: AbortSignal | undefined) => {
    if (signal) setMaxListeners(0, signal);
    return Promise.all(distinct.map((url) => readInTurn(url, signal)));
  };

  const { deadlineMs } = options;
  const outOfTime = () =>
    new PagewellError('TIMEOUT', `The batch reached its time limit before this URL was done. Read it on its own.`);
  const entries = await (deadlineMs
    ? withDeadline([call.signal], deadlineMs, outOfTime, readAll)
    : readAll(call.signal));
  if (call.signal?.aborted) throw abortError(call.signal);
  return entries;
}

/** The first entry for each document, as several URLs can end at one. */
export function distinctDocuments(entries: BatchEntry[]): BatchEntry[] {
  const seen = new Set<string | undefined>();
  return entries.filter(({ target }) => target !== undefined && !seen.has(target) && seen.add(target));
}

const tokensBeside = (entries: BatchEntry[]) =>
  FRAME_TOKENS.reply + estimateTokens(JSON.stringify(entries.map(({ item }) => item)));

/** The documents that one reply to a model holds, each whole or up to `maxChars`. The earlier ones go first. */
export function thoseThatFit(settings: ReaderSettings, entries: BatchEntry[], { maxChars }: BatchPageArguments) {
  let { chars, tokens } = budgetOf(settings, { isPiecewise: true }, true, tokensBeside(entries));
  return distinctDocuments(entries).filter(({ snapshot }) => {
    const text = snapshot ? wholeDocument(snapshot).slice(0, maxChars) : '';
    const need =
      text.length > (maxChars ?? chars) ? Number.POSITIVE_INFINITY : estimateTokens(text) + FRAME_TOKENS.item;
    if (need > tokens) return false;
    tokens -= need;
    return true;
  });
}

/** The items, those of `shown` with their content. For a model, they share one reply's tokens. */
export async function withContent(
  { settings, indexesFor }: ReaderService,
  entries: BatchEntry[],
  shown: BatchEntry[],
  args: BatchPageArguments,
  call: Call,
): Promise<BatchItem[]> {
  const otherTokens = tokensBeside(entries) + FRAME_TOKENS.item * shown.length;
  const budget = budgetOf(settings, { ...args, isPiecewise: true }, call.forModel, otherTokens);
  async function take({ item, snapshot }: BatchEntry, tokens: number) {
    if (!snapshot) return undefined;
    const fragment = args.sections ? fragmentOf(new URL(item.url), snapshot) : undefined;
    const context = {
      budget: { ...budget, tokens },
      isOneOfMany: shown.length > 1,
      indexes: indexesFor(call),
      signal: call.signal,
    };
    return viewOf(snapshot, { ...args, fragment }, context);
  }

  const uncut = await Promise.all(shown.map((entry) => take(entry, budget.tokens)));
  const needs = uncut.map((view) => (call.forModel ? estimateTokens(view?.markdown ?? '') : 0));
  const shares = shareTokens(budget.tokens, needs);
  const filled = new Map<BatchEntry, BatchItem>();
  for (const [index, entry] of shown.entries()) {
    const share = shares[index] ?? 0;
    const view = share >= (needs[index] ?? 0) ? uncut[index] : await take(entry, share);
    if (!view) continue;
    const warnings = [...(entry.item.warnings ?? []), ...view.warnings];
    const { section, matchCount, truncated, nextStartIndex, markdown } = view;
    const contentHash = nextStartIndex === undefined ? undefined : entry.snapshot?.contentHash;
    const content = { section, matchCount, truncated, nextStartIndex, contentHash, markdown };
    filled.set(entry, withoutAbsent({ ...entry.item, ...(warnings.length > 0 && { warnings }), ...content }));
  }
  return entries.map((entry) => filled.get(entry) ?? entry.item);
}
