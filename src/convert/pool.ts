import pLimit from 'p-limit';
import { type Options, Tinypool } from 'tinypool';
import { untilAborted, withDeadline } from '../deadline.js';
import type { Conversion } from '../document/types.js';
import { abortError, PagewellError } from '../errors.js';
import type { ReaderSettings } from '../settings/reader.js';
import type { ConversionJob } from './body.js';
import type { WorkerReply, WorkerRequest } from './worker.js';

const MAX_WORKERS = 4;
const MAX_QUEUED_JOBS = 256;
const MAX_QUEUED_BYTES = 512 * 2 ** 20;
const IDLE_WORKER_MS = 60_000;

export interface JobLimits {
  signal: AbortSignal;
  /** Counted from when a worker takes the job. */
  timeoutMs: number;
  /** The whole call's deadline, in epoch milliseconds. */
  deadline: number;
}

export interface ConversionPool {
  convert(job: ConversionJob, limits: JobLimits): Promise<Conversion>;
  close(): Promise<void>;
}

function isolationOf(settings: ReaderSettings): Options {
  const { transformWorkerMaxOldGenerationMb: oldMb, transformWorkerMaxYoungGenerationMb: youngMb } = settings;
  if (settings.transformWorkerMode === 'process') {
    // V8's young generation is three semi-spaces.
    const young = youngMb ? [`--max-semi-space-size=${Math.ceil(youngMb / 3)}`] : [];
    return {
      runtime: 'child_process',
      serialization: 'advanced',
      execArgv: [`--max-old-space-size=${oldMb}`, ...young],
    };
  }
  const resourceLimits = {
    maxOldGenerationSizeMb: oldMb,
    maxYoungGenerationSizeMb: youngMb,
    codeRangeSizeMb: settings.transformWorkerCodeRangeMb,
    stackSizeMb: settings.transformWorkerStackMb,
  };
  return { runtime: 'worker_threads', execArgv: [], resourceLimits };
}

/** Starts one worker at once, and more on demand. */
export function createPool(settings: ReaderSettings): ConversionPool {
  const workers = new Tinypool({
    ...isolationOf(settings),
    filename: new URL('./worker.js', import.meta.url).href,
    minThreads: 1,
    maxThreads: MAX_WORKERS,
    idleTimeout: IDLE_WORKER_MS,
    // Workers parse strangers' pages, so they get no secrets. Desktop clients run us on Electron's Node.
    env: { ELECTRON_RUN_AS_NODE: '1' },
  });
  // An idle worker that dies is replaced, and fails no call.
  workers.on('error', () => {});
  // Jobs wait here rather than in Tinypool, so that a job's time starts when it gets a worker.
  const withWorker = pLimit(MAX_WORKERS);
  const closing = new AbortController();
  let queuedBytes = 0;

  async function run(request: WorkerRequest, signal: AbortSignal): Promise<Conversion> {
    const reply: WorkerReply = await workers.run(request, { signal }).catch((cause: unknown) => {
      if (signal.aborted) throw abortError(signal);
      const message = `Converting the page stopped its worker, most likely at the memory limit of ${settings.transformWorkerMaxOldGenerationMb} MB (TRANSFORM_WORKER_MAX_OLD_GENERATION_MB). Look for a smaller version of it.`;
      throw new PagewellError('TOO_LARGE', message, { cause });
    });
    if ('code' in reply) throw new PagewellError(reply.code, reply.message);
    if ('stack' in reply) throw new Error(`Conversion failed: ${reply.stack}`);
    return reply;
  }

  return {
    async convert(job, { signal, timeoutMs, deadline }) {
      if (withWorker.pendingCount >= MAX_QUEUED_JOBS || queuedBytes + job.bytes.length > MAX_QUEUED_BYTES) {
        throw new PagewellError('BUSY', 'Too many pages are waiting to be converted. Try again in a few seconds.');
      }
      const tooSlow = () =>
        new PagewellError(
          'TIMEOUT',
          `Converting the page took over ${timeoutMs / 1000} s (PAGEWELL_TRANSFORM_TIMEOUT_MS). Look for a smaller version of it.`,
        );
      queuedBytes += job.bytes.length;
      const converted = withWorker(() => {
        queuedBytes -= job.bytes.length;
        const request = { job, deadline: Math.min(deadline, Date.now() + timeoutMs) };
        return withDeadline([signal, closing.signal], timeoutMs, tooSlow, (jobSignal) => run(request, jobSignal));
      });
      return untilAborted(converted, signal);
    },
    close() {
      // Tinypool replaces the worker of an aborted job, even once destroyed, so the jobs must end first.
      closing.abort();
      return workers.destroy();
    },
  };
}
