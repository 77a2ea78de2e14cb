import { setMaxListeners } from 'node:events';
import { PagewellError } from '../failures/errors.js';
import { withDeadline } from '../scheduling/deadline.js';
import type { ReaderSettings } from '../settings/reader.js';
import { quote } from '../text/quote.js';
import type { createClient } from './client.js';
import { createRules } from './rules.js';
import type { NetworkMode, RequestOptions } from './types.js';
import { withoutFragment } from './url.js';

type Client = ReturnType<typeof createClient>;
type Send<Options, T> = (url: URL, options: Options, signal: AbortSignal) => Promise<T>;

/** Checks the network settings at once, and loads the HTTP client on first use. */
export function createFetcher(settings: ReaderSettings, mode: NetworkMode = {}) {
  const rules = createRules(settings, mode);
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  let client: Promise<Client> | undefined;

  const timed =
    <Options extends RequestOptions, T>(pick: (client: Client) => Send<Options, T>) =>
    async (address: string, options: Options): Promise<T> => {
      const url = new URL(withoutFragment(new URL(address)));
      const { timeoutMs } = options;
      const message = `Fetching from ${quote(url.host)} took longer than ${timeoutMs} ms. Try again later, or raise FETCH_TIMEOUT_MS.`;
      const onTimeout = () => new PagewellError('TIMEOUT', message);
      client ??= import('./client.js').then((module) => module.createClient(rules));
      const send = pick(await client);
      return withDeadline([options.signal, closing.signal], timeoutMs, onTimeout, (signal) =>
        send(url, options, signal),
      );
    };

  return {
    /** Resolves only for a whole, successful response; rejects with a FetchError. */
    fetch: timed((loaded) => loaded.fetch),
    /** Resolves for any status, and tries nothing twice. */
    fetchRaw: timed((loaded) => loaded.fetchRaw),
    /** What the robots.txt of a URL's origin asks. Rejects if the file exists but fails to load. */
    robotsOf: timed((loaded) => loaded.robotsOf),
    /** Whether the lists of allowed and blocked hosts let a URL through. It may still be refused as private. */
    passesHostLists: (url: string) => rules.policy.passesLists(new URL(url)),
    /** Whether the headers file has an entry for a URL's origin. */
    sendsLogin: (url: string) => rules.logins.has(new URL(url).origin),
    /** Cancels running fetches and closes every socket. */
    async close() {
      closing.abort();
      await (await client)?.close();
    },
  };
}
