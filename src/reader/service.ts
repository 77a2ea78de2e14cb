import { setMaxListeners } from 'node:events';
import type { Body } from '../convert/format.js';
import { wholeDocument } from '../document/front-matter.js';
import { PagewellError } from '../failures/errors.js';
import type { NetworkMode } from '../net/types.js';
import { normalizeUrl } from '../net/url.js';
import { withDeadline } from '../scheduling/deadline.js';
import type { ReaderSettings } from '../settings/reader.js';
import type { ReadArguments } from './arguments.js';
import { createBackends } from './backends.js';
import type { Fit } from './budget.js';
import { type CacheStore, createMemoryCache } from './cache.js';
import { type Call, READ_STAGES, type TimedCall } from './call.js';
import { parse } from './converter.js';
import { copiesOf, type PartStart } from './copies.js';
import { indexesOf } from './indexes.js';
import { createLoader, type Reuse } from './loader.js';
import { createMemory } from './memory.js';
import { resultOf } from './read-result.js';
import { type Reading, readingsOf } from './readings.js';
import { responsesOf } from './responses.js';
import { type ReadResult, withoutAbsent } from './results.js';
import { slugOf } from './saved/slug.js';
import type { DocumentStore } from './saved/store.js';
import type { Snapshot } from './snapshot.js';
import { snapshotOfBytes } from './snapshot-maker.js';
import { type Variant, variantOf } from './variant.js';

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const PATIENT_MS = 6 * 3_600_000;

/** What differs between one process on its user's machine and a server for a team. */
export interface Deployment {
  store: DocumentStore;
  cache?: CacheStore;
  networkMode?: NetworkMode;
}

export interface ReadRequest extends ReadArguments {
  /** Also save the whole document. */
  save?: boolean;
  /** With false, `markdown` is empty, unless the save failed. */
  returnContent?: boolean;
  linksSlug?: string;
  fit?: Fit<ReadResult>;
}

/** The reader behind every front end. It takes parsed arguments, and keeps each caller's things apart. */
export function createReaderService(settings: ReaderSettings, { store, cache, networkMode = {} }: Deployment) {
  const backends = createBackends(settings, networkMode);
  const memory = createMemory(settings.cacheMaxMb * 2 ** 20);
  const cacheStore = cache ?? createMemoryCache(memory);
  const responsesFor = ({ owner }: Call) => responsesOf(memory, cacheStore, settings.cacheTtlS * 1000, owner);
  const copiesFor = ({ owner }: Call, url: URL, variant: Variant) =>
    copiesOf(cacheStore, settings.cacheTtlS * 1000, owner, url, variant);
  const loadCopy = createLoader(backends, responsesFor, copiesFor);
  const indexesFor = (call: Call) =>
    indexesOf(memory, call.owner, (text, syntax) =>
      timed(call, (timedCall) => parse(backends, text, syntax, timedCall)),
    );
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);

  /** One deadline and one signal for all stages, which also end when the reader closes. */
  function timed<T>(call: Call, work: (call: TimedCall) => Promise<T>): Promise<T> {
    const timeoutMs = Math.min(
      call.timeoutMs ?? settings.fetchTimeoutMs + settings.transformTimeoutMs,
      LONGEST_TIMER_MS,
    );
    const tooSlow = () =>
      new PagewellError('TIMEOUT', `The read did not finish in ${timeoutMs / 1000} s. Try again later.`);
    const deadline = Date.now() + timeoutMs;
    return withDeadline([call.signal, closing.signal], timeoutMs, tooSlow, (signal) =>
      work({ ...call, signal, deadline }),
    );
  }

  const load = (url: URL, variant: Variant, call: Call, reuse: Reuse) =>
    timed(call, (timedCall) => loadCopy(url, variant, reuse, timedCall));

  async function save({ owner }: Call, snapshot: Snapshot, variant: Variant) {
    const slug = slugOf(snapshot.finalUrl, variant);
    return { slug, location: await store.save(owner, slug, wholeDocument(snapshot)) };
  }

  /** A failed save does not fail the read: the caller still gets the content. */
  async function withSaved(result: ReadResult, request: ReadRequest, saving: ReturnType<typeof save>) {
    try {
      const { location } = await saving;
      const { markdown, ...fields } = result;
      if (request.returnContent !== false) return { ...fields, ...location, markdown };
      return withoutAbsent({
        ...fields,
        truncated: false,
        nextStartIndex: undefined,
        tableHeader: undefined,
        ...location,
        markdown: '',
      });
    } catch (error) {
      if (!(error instanceof PagewellError)) throw error;
      return { ...result, warnings: [...result.warnings, `The document was not saved. ${error.message}`] };
    }
  }

  async function answer(request: ReadRequest, url: URL, reading: Reading, call: Call): Promise<ReadResult> {
    checkUnchanged(request, reading.snapshot);
    const { fit: fitted = (build) => build(settings) } = request;
    let saving: ReturnType<typeof save> | undefined;
    return fitted(async (limits) => {
      const result = await resultOf(limits, request, url, reading, call, indexesFor(call));
      if (request.save && !result.pictures) saving ??= save(call, reading.snapshot, reading.variant);
      return saving ? withSaved(result, request, saving) : result;
    });
  }

  return {
    settings,
    outputDir: store.outputDir,
    memory,
    responsesFor,
    indexesFor,
    backends,
    mayRender: backends.mayRender,
    timed,
    save,

    async read(request: ReadRequest, call: Call): Promise<ReadResult> {
      checkCombination(request);
      const url = normalizeUrl(request.url);
      const variant = variantOf(request, url);
      const copies = copiesFor(call, url, variant);
      const partAt = (start: number): PartStart => [request.section, url.hash, start];
      const result = await timed(call, async (timedCall) => {
        const { startIndex } = request;
        const contentHash =
          request.contentHash ?? (startIndex ? await copies.hashOfPart(partAt(startIndex)) : undefined);
        const readings = readingsOf(variant, indexesFor(call), (wanted, reuse) =>
          loadCopy(url, wanted, { ...reuseOf(request), contentHash, ...reuse }, timedCall),
        );
        return answer({ ...request, contentHash }, url, await readings(url, request), timedCall);
      });
      if (result.nextStartIndex) await copies.notePart(partAt(result.nextStartIndex), result.contentHash);
      call.onProgress?.({ done: READ_STAGES, total: READ_STAGES, message: 'Done' });
      return result;
    },

    /** Like `read`, for bytes that were handed in. */
    async readBytes(body: Body, location: URL, baseUrl: string | undefined, request: ReadRequest, call: Call) {
      checkCombination(request);
      if (request.mode === 'raw') {
        throw new PagewellError('INVALID_ARGUMENT', 'mode "raw" shows what a server sent, so it needs a URL.');
      }
      const readings = readingsOf(variantOf(request), indexesFor(call), async (variant) => ({
        snapshot: await timed(call, (timedCall) =>
          snapshotOfBytes(backends, body, location.href, baseUrl, variant, timedCall),
        ),
        cached: false,
      }));
      return answer(request, location, await readings(location, request), call);
    },

    /** A whole page, for a batch. */
    async load(url: URL, variant: Variant, call: Call, reuse: Reuse = {}): Promise<Snapshot> {
      return (await load(url, variant, call, reuse)).snapshot;
    },

    /** For a save, which nobody waits on. Only work that gave a part is known to end, so only that gets more time. */
    async completed(snapshot: Snapshot, url: URL, variant: Variant, call: Call): Promise<Snapshot> {
      if (!snapshot.document.isPartial) return snapshot;
      const whole = (await load(url, variant, { ...call, timeoutMs: PATIENT_MS }, {})).snapshot;
      if (!whole.document.isPartial) return whole;
      throw new PagewellError(
        'TIMEOUT',
        `Only a part could be read, so it was not saved. ${whole.document.warnings.join(' ')}`,
      );
    },

    /** One page, for a batch that wants several targets in it. */
    readings: (url: URL, variant: Variant, call: Call) =>
      readingsOf(variant, indexesFor(call), (wanted, reuse) => load(url, wanted, call, reuse)),

    /** The bytes of a page, through the address policy, for `--explain`. */
    fetch: (url: string) => backends.fetcher.fetch(url, { timeoutMs: settings.fetchTimeoutMs, prefer: 'html' }),

    /** Starts the first worker ahead of the first read. */
    warm: () => void backends.pool().catch(() => {}),

    close(): Promise<void> {
      closing.abort(new PagewellError('CANCELLED', 'The reader is closed.'));
      return backends.close();
    },
  };
}

export type ReaderService = ReturnType<typeof createReaderService>;

function checkCombination({ mode, query, keywords, find, startIndex }: ReadArguments): void {
  const question = query ? 'query' : keywords?.length ? 'keywords' : undefined;
  const [view, other] = [question, find && 'find', (mode === 'outline' || mode === 'image') && `mode "${mode}"`].filter(
    Boolean,
  );
  if (other) throw new PagewellError('INVALID_ARGUMENT', `${view} and ${other} do not combine. Pass one of them.`);
  if (startIndex && (question || mode === 'outline')) {
    const message = `${view} is not paged. Leave out startIndex and raise maxChars, or leave out ${view} to read from that offset.`;
    throw new PagewellError('INVALID_ARGUMENT', message);
  }
}

function checkUnchanged({ contentHash }: ReadArguments, snapshot: Snapshot): void {
  if (!contentHash || contentHash === snapshot.contentHash) return;
  throw new PagewellError(
    'CONTENT_CHANGED',
    'The page has changed since that contentHash or part, or other arguments differ. Start over, without startIndex and contentHash.',
  );
}

/** A later part must come from the same snapshot. `refresh` overrides that only if `contentHash` can catch a change. */
function reuseOf({ startIndex, contentHash, refresh }: ReadArguments): Reuse {
  return { refresh: refresh && Boolean(contentHash || !startIndex), isLaterPart: Boolean(startIndex) };
}
