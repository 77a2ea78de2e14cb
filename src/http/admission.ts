import { abortError, PagewellError } from '../errors.js';

const WAITING_PER_RUNNING = 4;
const MAX_WAIT_MS = 5000;

const busy = () => new PagewellError('BUSY', 'The server is running as many calls as it can. Try again in a moment.');

/** Bounds the calls that hold pages in memory. A burst waits briefly; anything beyond it is refused at once. */
export function createAdmission(maxRunning: number) {
  const waiting = new Set<() => void>();
  let running = 0;

  function waitForPlace(signal: AbortSignal | undefined): Promise<void> {
    return new Promise((resolve, reject) => {
      function leave(error?: PagewellError) {
        waiting.delete(admit);
        clearTimeout(timer);
        signal?.removeEventListener('abort', cancel);
        if (error) reject(error);
        else resolve();
      }
      const admit = () => leave();
      const cancel = () => leave(signal && abortError(signal));
      const timer = setTimeout(() => leave(busy()), MAX_WAIT_MS);
      signal?.addEventListener('abort', cancel);
      waiting.add(admit);
    });
  }

  return {
    load: () => ({ running, waiting: waiting.size }),

    async run<T>(signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
      if (running < maxRunning) running++;
      else if (waiting.size < maxRunning * WAITING_PER_RUNNING) await waitForPlace(signal);
      else throw busy();
      try {
        return await work();
      } finally {
        const [next] = waiting;
        if (next) next();
        else running--;
      }
    },
  };
}
