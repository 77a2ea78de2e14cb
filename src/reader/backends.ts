import type { JobKind, JobOf } from '../convert/jobs.js';
import { PagewellError } from '../failures/errors.js';
import { createFetcher } from '../net/fetcher.js';
import type { NetworkMode } from '../net/types.js';
import type { ReaderSettings } from '../settings/reader.js';
import type { TimedCall } from './call.js';

interface Closable {
  close(): Promise<void>;
}

/** The fetcher, the workers and the browser, which hold sockets and processes. Each heavy one is loaded and started when it is first needed. */
export function createBackends(
  settings: ReaderSettings,
  networkMode: NetworkMode,
  warn: (message: string) => void = process.emitWarning,
) {
  const fetcher = createFetcher(settings, networkMode);
  const started: Promise<Closable>[] = [Promise.resolve(fetcher)];
  let closed = false;

  function onDemand<Part extends Closable>(start: () => Promise<Part>): () => Promise<Part> {
    let part: Promise<Part> | undefined;
    return async () => {
      if (closed) throw new PagewellError('CANCELLED', 'The reader is closed.');
      if (!part) {
        part = start();
        started.push(part);
      }
      return part;
    };
  }

  const pool = onDemand(async () => (await import('../convert/pool.js')).createPool(settings, warn));
  return {
    settings,
    mayRender: settings.render ? settings.render === 'auto' : process.getuid?.() !== 0,
    fetcher,
    pool,
    renderer: onDemand(async () => (await import('../browser/renderer.js')).createRenderer(settings, networkMode)),
    /** The terms on which a call fetches or renders. `mostMs` can only shorten its time. */
    termsOf: ({ owner, signal, stepAside, timeoutMs = settings.fetchTimeoutMs }: TimedCall, mostMs = Infinity) => ({
      signal,
      claim: { group: owner, stepAside },
      timeoutMs: Math.ceil(Math.min(timeoutMs, mostMs)),
    }),
    run: async <Kind extends JobKind>(kind: Kind, job: JobOf<Kind>, call: TimedCall) =>
      (await pool()).run(kind, job, { ...call, timeoutMs: call.timeoutMs ?? settings.transformTimeoutMs }),
    async close() {
      closed = true;
      await Promise.allSettled(started.splice(0).map(async (part) => (await part).close()));
    },
  };
}

export type Backends = ReturnType<typeof createBackends>;
