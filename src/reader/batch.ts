import pLimit from 'p-limit';
import { withDeadline } from '../deadline.js';
import { headOf } from '../document/front-matter.js';
import { estimateTokens } from '../document/tokens.js';
import { abortError, PagewellError } from '../errors.js';
import { normalizeUrl, withoutFragment } from '../net/url.js';
import type { BatchPageArguments } from './arguments.js';
import { budgetOf, shareTokens } from './budget.js';
import type { Snapshot } from './cache.js';
import type { Call } from './call.js';
import { type BatchItem, withoutAbsent } from './results.js';
import type { ReaderService } from './service.js';
import { variantOf } from './variant.js';
import { viewOf } from './view.js';

const CONCURRENT_READS = 4;
/** For the notice, and for each item's envelope and markers. */
const FRAME_TOKENS = { reply: 300, item: 180 };

export interface BatchEntry {
  item: BatchItem;
  snapshot?: Snapshot;
}

export interface BatchOptions extends BatchPageArguments {
  save: boolean;
  /** After this long, what remains is cancelled and what is done is returned. */
  deadlineMs?: number;
  /** Turns a fault that is not a PagewellError into one, having logged it. */
  toFailure: (error: unknown) => PagewellError;
  onItem?: (item: BatchItem) => void | Promise<void>;
}

/** The URLs normalised, without fragments and repeats. An invalid one stays as given, to fail on its own. */
export function distinctUrls(urls: readonly string[]): string[] {
  const normalised = urls.map((url) => {
    try {
      return withoutFragment(normalizeUrl(url));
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
  const variant = variantOf(options);
  const distinct = distinctUrls(urls);
  const inTurn = pLimit(CONCURRENT_READS);
  let done = 0;

  async function readOne(url: string, signal: AbortSignal | undefined): Promise<BatchEntry> {
    try {
      const snapshot = await service.load(normalizeUrl(url), variant, { ...call, signal, onProgress: undefined });
      const saved = options.save ? await service.save(call, snapshot, variant) : undefined;
      const { metadata, source, markdown, warnings } = snapshot.document;
      const item = withoutAbsent<BatchItem>({
        url,
        status: 'ok',
        finalUrl: snapshot.finalUrl,
        slug: saved?.slug,
        title: metadata.title,
        source,
        totalChars: headOf(snapshot).length + markdown.length,
        ...saved?.location,
        warnings: warnings.length ? warnings : undefined,
      });
      // Without content to return, thousands of pages need no more memory than four.
      return { item, snapshot: options.returnContent ? snapshot : undefined };
    } catch (error) {
      const { code, message } = options.toFailure(error);
      return { item: { url, status: 'error', error: message, errorCode: code } };
    }
  }

  const readAll = (signal: AbortSignal | undefined) =>
    inTurn.map(distinct, async (url) => {
      const entry = await readOne(url, signal);
      await options.onItem?.(entry.item);
      done++;
      call.onProgress?.({ done, total: distinct.length, message: `Read ${done} of ${distinct.length} URLs` });
      return entry;
    });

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
  return entries.filter(({ item }) => item.status === 'ok' && !seen.has(item.finalUrl) && seen.add(item.finalUrl));
}

/** The items, those of `shown` with their content. For a model, they share one reply's tokens. */
export async function withContent(
  { settings }: ReaderService,
  entries: BatchEntry[],
  shown: BatchEntry[],
  args: BatchPageArguments,
  call: Call,
): Promise<BatchItem[]> {
  const manifestTokens = estimateTokens(JSON.stringify(entries.map(({ item }) => item)));
  const otherTokens = FRAME_TOKENS.reply + FRAME_TOKENS.item * shown.length + manifestTokens;
  const budget = budgetOf(settings, { ...args, isPiecewise: true }, call.forModel, otherTokens);
  const take = async ({ snapshot }: BatchEntry, tokens: number) =>
    snapshot && viewOf(snapshot, args, { ...budget, tokens }, call.signal);

  const uncut = await Promise.all(shown.map((entry) => take(entry, budget.tokens)));
  const needs = uncut.map((view) => (call.forModel ? estimateTokens(view?.markdown ?? '') : 0));
  const shares = shareTokens(budget.tokens, needs);
  const filled = new Map<BatchEntry, BatchItem>();
  for (const [index, entry] of shown.entries()) {
    const share = shares[index] ?? 0;
    const view = share >= (needs[index] ?? 0) ? uncut[index] : await take(entry, share);
    if (!view) continue;
    const warnings = [...(entry.item.warnings ?? []), ...view.warnings];
    const { truncated, markdown } = view;
    filled.set(entry, { ...entry.item, ...(warnings.length > 0 && { warnings }), truncated, markdown });
  }
  return entries.map((entry) => filled.get(entry) ?? entry.item);
}
