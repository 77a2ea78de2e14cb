import { PagewellError } from '../errors.js';
import type { Fetched, Fetcher, FetchOptions } from '../net/types.js';
import { withoutFragment } from '../net/url.js';
import { rawUrlOf } from './code-hosts.js';
import { filesMeant, fileUrl, guessName, parseGist } from './gist.js';

export { lineRangeOf } from './lines.js';

type Resolved = Fetched & { resolvedUrl: string };

/** The URL that is tried first for a page: its raw content if it is on a code host, else itself. */
export function sourceUrlOf(url: URL): string {
  const gist = parseGist(url);
  return (gist?.slug ? fileUrl(gist, guessName(gist.slug)) : rawUrlOf(url)) ?? withoutFragment(url);
}

/** Only a definite "not here" is worth a second request: after 429 or 5xx the host needs fewer, not more. */
function isDefinite(error: unknown): boolean {
  if (!(error instanceof PagewellError)) return false;
  const { code, status = 0 } = error;
  return code === 'UNSUPPORTED_TYPE' || (status >= 400 && status < 500 && status !== 408 && status !== 429);
}

/** Fetches a page from its best source, falling back to the URL itself. Each fetch has the whole time limit. */
export async function fetchBestSource(fetcher: Fetcher, url: URL, options: FetchOptions): Promise<Resolved> {
  const original = withoutFragment(url);
  const fetchFrom = async (resolvedUrl: string) => ({ ...(await fetcher.fetch(resolvedUrl, options)), resolvedUrl });

  async function tryRaw(source: string): Promise<Resolved | undefined> {
    // A rewrite must neither lead round a blocked host, nor break an allowed one whose raw host is not listed.
    if (source === original || !fetcher.passesHostLists(original) || !fetcher.passesHostLists(source)) return undefined;
    return fetchFrom(source).catch((error: unknown) => (isDefinite(error) ? undefined : Promise.reject(error)));
  }

  const raw = await tryRaw(sourceUrlOf(url));
  if (raw) return raw;
  const page = await fetchFrom(original);

  // Only a gist's page has its files' true names. Unless exactly one is meant, the page, which shows them all, stands.
  const gist = parseGist(url);
  const [name, another] = gist ? filesMeant(gist, page.bytes) : [];
  return (gist && name && !another ? await tryRaw(fileUrl(gist, name)) : undefined) ?? page;
}
