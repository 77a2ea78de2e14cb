import pLimit, { type LimitFunction } from 'p-limit';
import { abortError } from '../errors.js';

const MAX_REQUESTS_PER_HOST = 6;

/** Runs work once its host has a free place. Waiting ends when the signal aborts; running work must heed it itself. */
export function createHostLimit() {
  const hosts = new Map<string, { limit: LimitFunction; users: number }>();

  return <T>(name: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> => {
    const host = hosts.get(name) ?? { limit: pLimit(MAX_REQUESTS_PER_HOST), users: 0 };
    hosts.set(name, host);
    host.users++;
    return new Promise((resolve, reject) => {
      const giveUp = () => reject(abortError(signal));
      signal.addEventListener('abort', giveUp, { once: true });
      void host.limit(async () => {
        signal.removeEventListener('abort', giveUp);
        if (signal.aborted) giveUp();
        else await work().then(resolve, reject);
        if (--host.users === 0) hosts.delete(name);
      });
    });
  };
}
