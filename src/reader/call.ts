import { PagewellError } from '../failures/errors.js';
import type { StepAside } from '../scheduling/scheduler.js';

export interface Progress {
  done: number;
  total: number;
  message: string;
}

/** Who asks for a read, and on what terms. */
export interface Call {
  /** The authenticated caller, who owns whatever the call leaves behind. */
  owner: string;
  signal?: AbortSignal;
  /** Replaces the usual time limits, as a task does. */
  timeoutMs?: number;
  /** The result goes into a model's context, so it is cut to size even when `maxChars` is not given. */
  forModel?: boolean;
  /** The result brings all of its document, for the web page to take its own views of. */
  withWhole?: boolean;
  /** Frees the place that the call holds while it waits for a host. */
  stepAside?: StepAside;
  onProgress?: (progress: Progress) => void;
}

export interface TimedCall extends Call {
  signal: AbortSignal;
  /** In epoch milliseconds. */
  deadline: number;
}

/** For `catch`: gives back an expected failure that leaves the call time to try something else. */
export const failureWithin =
  ({ signal }: TimedCall) =>
  (error: unknown): PagewellError => {
    if (signal.aborted || !(error instanceof PagewellError)) throw error;
    return error;
  };

/** Fetching, converting, rendering, and done. */
export const READ_STAGES = 4;

/** The only caller of a process that has no authentication. */
export const LOCAL_OWNER = 'local';
