import { setMaxListeners } from 'node:events';
import { unescape as percentDecode } from 'node:querystring';
import type { Body } from '../convert/format.js';
import { withDeadline } from '../deadline.js';
import { wholeDocument } from '../document/front-matter.js';
import { estimateTokens } from '../document/tokens.js';
import type { Source } from '../document/types.js';
import { PagewellError } from '../errors.js';
import type { NetworkMode } from '../net/types.js';
import { normalizeUrl } from '../net/url.js';
import type { ReaderSettings } from '../settings/reader.js';
import type { ReadArguments } from './arguments.js';
import { budgetOf } from './budget.js';
import { createMemoryCache, type Snapshot, type SnapshotCache } from './cache.js';
import type { Call } from './call.js';
import { createLoader, type Loaded, READ_STAGES, type Reuse, type TimedCall } from './loader.js';
import { createMachinery } from './machinery.js';
import { type ReadResult, withoutAbsent } from './results.js';
import { slugOf } from './saved/slug.js';
import type { DocumentStore } from './saved/store.js';
import { type Variant, variantOf } from './variant.js';
import { viewOf } from './view.js';

/** For the notice, the envelope and the fields that are not counted one by one. */
const REPLY_FRAME_TOKENS = 500;

/** What differs between one process on its user's machine and a server for a team. */
export interface Surroundings {
  store: DocumentStore;
  cache?: SnapshotCache;
  networkMode?: NetworkMode;
}

export interface ReadRequest extends ReadArguments {
  /** Also save the whole document. */
  save?: boolean;
  /** With false, `markdown` is empty, unless the save failed. */
  returnContent?: boolean;
  linksSlug?: string;
}

/** The reader behind every front end. It takes parsed arguments, and keeps each caller's things apart. */
export function createReaderService(settings: ReaderSettings, { store, cache, networkMode = {} }: Surroundings) {
  const machinery = createMachinery(settings, networkMode);
  const loader = createLoader(settings, machinery, cache ?? createMemoryCache(settings.cacheMaxMb * 2 ** 20));
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);

  /** One deadline and one signal for all stages, which also end when the reader closes. */
  function timed<T>(call: Call, work: (call: TimedCall) => Promise<T>): Promise<T> {
    const timeoutMs = call.timeoutMs ?? Math.min(settings.fetchTimeoutMs + settings.transformTimeoutMs, 2 ** 31 - 1);
    const tooSlow = () =>
      new PagewellError('TIMEOUT', `The read did not finish in ${timeoutMs / 1000} s. Try again later.`);
    const deadline = Date.now() + timeoutMs;
    return withDeadline([call.signal, closing.signal], timeoutMs, tooSlow, (signal) =>
      work({ ...call, signal, deadline }),
    );
  }

  async function save({ owner }: Call, snapshot: Snapshot, variant: Variant) {
    const slug = slugOf(snapshot.finalUrl, variant);
    return { slug, location: await store.save(owner, slug, wholeDocument(snapshot)) };
  }

  async function resultOf(
    request: ReadRequest,
    url: URL,
    { snapshot, cached }: Loaded,
    call: Call,
  ): Promise<ReadResult> {
    const { document, resolvedUrl, finalUrl, fetchedAt, contentHash, sourceBytes } = snapshot;
    if (request.contentHash && request.contentHash !== contentHash) {
      throw new PagewellError(
        'CONTENT_CHANGED',
        'The page has changed since that contentHash, or other arguments differ. Start over, without startIndex and contentHash.',
      );
    }
    const warnings = [...document.warnings, ...ignoredArguments(request, document.source)];
    const { lang: _lang, canonical: _canonical, ...metadata } = document.metadata;
    const fields = { url: url.href, inputUrl: request.url, resolvedUrl, finalUrl, title: metadata.title };

    const otherTokens = REPLY_FRAME_TOKENS + estimateTokens(JSON.stringify([fields, metadata, warnings]));
    const budget = budgetOf(
      settings,
      { ...request, isPiecewise: request.mode === 'outline' },
      call.forModel,
      otherTokens,
    );
    const view = await viewOf(snapshot, { ...request, fragment: fragmentOf(url) }, budget, call.signal);

    const saved = request.save
      ? await save(call, snapshot, variantOf(request, url)).catch((error: unknown) => {
          if (!(error instanceof PagewellError)) throw error;
          warnings.push(`The document was not saved. ${error.message}`);
        })
      : undefined;
    const { markdown, ...viewFields } = view;
    const withheld = saved && request.returnContent === false;
    return withoutAbsent({
      ...fields,
      metadata: Object.keys(metadata).length ? metadata : undefined,
      fetchedAt,
      source: document.source,
      contentSize: view.documentChars,
      sourceBytes,
      ...viewFields,
      ...(withheld && { truncated: false, nextStartIndex: undefined }),
      contentHash,
      cached,
      warnings: [...warnings, ...view.warnings],
      ...saved?.location,
      markdown: withheld ? '' : markdown,
    });
  }

  return {
    settings,
    outputDir: store.outputDir,
    save,

    async read(request: ReadRequest, call: Call): Promise<ReadResult> {
      checkCombination(request);
      const url = normalizeUrl(request.url);
      const variant = variantOf(request, url);
      const result = await timed(call, async (timedCall) =>
        resultOf(request, url, await loader.load(url, variant, reuseOf(request), timedCall), timedCall),
      );
      call.onProgress?.({ done: READ_STAGES, total: READ_STAGES, message: 'Done' });
      return result;
    },

    /** Like `read`, for bytes that the command line read. `location` names them; links resolve against `baseUrl`. */
    async readBytes(body: Body, location: URL, baseUrl: string | undefined, request: ReadRequest, call: Call) {
      checkCombination(request);
      const snapshot = await timed(call, (timedCall) =>
        loader.loadBytes(body, location.href, baseUrl, variantOf(request), timedCall),
      );
      return resultOf(request, location, { snapshot, cached: false }, call);
    },

    /** A whole page, for a batch. */
    async load(url: URL, variant: Variant, call: Call): Promise<Snapshot> {
      return (await timed(call, (timedCall) => loader.load(url, variant, 'if-allowed', timedCall))).snapshot;
    },

    /** The bytes of a page, through the address policy, for `--explain`. */
    fetch: (url: string) => machinery.fetcher.fetch(url, { timeoutMs: settings.fetchTimeoutMs, prefer: 'html' }),

    /** Starts the first worker ahead of the first read. */
    warm: () => void machinery.pool().catch(() => {}),

    close(): Promise<void> {
      closing.abort(new PagewellError('CANCELLED', 'The reader is closed.'));
      return machinery.close();
    },
  };
}

export type ReaderService = ReturnType<typeof createReaderService>;

function checkCombination({ mode, query, startIndex }: ReadArguments): void {
  if (query && mode === 'outline') {
    throw new PagewellError('INVALID_ARGUMENT', 'query and mode "outline" do not combine. Pass one of them.');
  }
  if (startIndex && (query || mode === 'outline')) {
    const view = query ? 'query' : 'mode "outline"';
    const message = `${view} is not paged. Leave out startIndex and raise maxChars, or leave out ${view} to read from that offset.`;
    throw new PagewellError('INVALID_ARGUMENT', message);
  }
}

function ignoredArguments({ pages, selector, exclude }: ReadArguments, source: Source): string[] {
  const warnings = [];
  if (pages && source !== 'pdf') warnings.push('pages was ignored: the content is not a PDF.');
  if (exclude && !selector && source !== 'html' && source !== 'rendered') {
    warnings.push('exclude was ignored: the content is not HTML.');
  }
  return warnings;
}

/** A later part must come from the same snapshot. `refresh` overrides that only if `contentHash` can catch a change. */
function reuseOf({ startIndex, contentHash, refresh }: ReadArguments): Reuse {
  if (refresh && (contentHash || !startIndex)) return 'never';
  return startIndex || contentHash ? 'always' : 'if-allowed';
}

function fragmentOf({ hash }: URL): string {
  // A text directive after ":~:" is for the browser, and is no part of the id.
  return percentDecode(hash.slice(1).replace(/:~:.*/, ''));
}
