import { abortError, type PagewellError } from './errors.js';

/** Runs work under a signal that aborts when the parent does, or with `onTimeout()` as its reason once time is up. */
export async function withDeadline<T>(
  parent: AbortSignal | undefined,
  timeoutMs: number,
  onTimeout: () => PagewellError,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  if (parent?.aborted) throw abortError(parent);
  // Not AbortSignal.any: on Node 20 it leaks when a parent is long-lived.
  const controller = new AbortController();
  const follow = () => controller.abort(parent?.reason);
  const timer = setTimeout(() => controller.abort(onTimeout()), timeoutMs);
  parent?.addEventListener('abort', follow, { once: true });
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
    parent?.removeEventListener('abort', follow);
  }
}

/** Settles like the promise, or rejects as soon as the signal aborts, for work that cannot be interrupted. */
export function untilAborted<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const stop = () => reject(abortError(signal));
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop, { once: true });
    promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', stop));
  });
}
