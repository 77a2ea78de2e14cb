import { withDeadline } from '../deadline.js';
import { PagewellError } from '../errors.js';
import { quote } from '../quote.js';
import type { ReaderSettings } from '../settings/reader.js';
import type { createClient } from './client.js';
import { createRules } from './rules.js';
import type { Fetcher, NetworkMode } from './types.js';
import { withoutFragment } from './url.js';

const timedOut = (url: URL, timeoutMs: number) =>
  new PagewellError(
    'TIMEOUT',
    `Fetching from ${quote(url.host)} took longer than ${timeoutMs} ms. Try again later, or raise FETCH_TIMEOUT_MS.`,
  );

/** Checks the network settings at once, and loads the HTTP client on first use. */
export function createFetcher(settings: ReaderSettings, mode: NetworkMode = {}): Fetcher {
  const rules = createRules(settings, mode);
  const running = new Set<AbortController>();
  let client: ReturnType<typeof createClient> | undefined;

  return {
    async fetch(address, options) {
      const url = new URL(withoutFragment(new URL(address)));
      const call = new AbortController();
      running.add(call);
      try {
        client ??= import('./client.js').then((module) => module.createClient(rules));
        const { fetch } = await client;
        const onTimeout = () => timedOut(url, options.timeoutMs);
        return await withDeadline(options.signal, options.timeoutMs, onTimeout, (signal) => {
          signal.addEventListener('abort', () => call.abort(signal.reason));
          return fetch(url, options, call.signal);
        });
      } finally {
        running.delete(call);
      }
    },
    passesHostLists: (url) => rules.policy.passesLists(new URL(url)),
    async close() {
      for (const call of running) call.abort();
      await (await client)?.close();
    },
  };
}
