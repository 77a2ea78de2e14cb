import CachePolicy from 'http-cache-semantics';
import { header, type Response } from './transport.js';

/** A date so old that the library's guess, for a response that sets no lifetime, is over a year. */
const LONG_AGO = new Date(0).toUTCString();
const YEAR_S = 365 * 24 * 3600;

/** For how long a response, a redirect included, may be reused without asking again. Nothing if the site does not say. */
export function lifetimeMsOf(response: Response): number | undefined {
  const names = ['cache-control', 'pragma', 'expires', 'date', 'age', 'vary'];
  const headers = Object.fromEntries(names.map((name) => [name, header(response, name)?.toLowerCase()]));
  // `no-cache="set-cookie"` is only about headers, which are not kept.
  headers['cache-control'] = headers['cache-control']?.replace(/no-cache=(?:"[^"]*"|[\w-]+)/g, '');
  if (headers.vary?.includes('*')) headers.vary = '*';
  // Each caller's copies are their own, so this is a private cache.
  const policy = new CachePolicy(
    { headers: {} },
    { headers: { ...headers, 'last-modified': LONG_AGO } },
    { shared: false },
  );
  const seconds = policy.maxAge();
  const isStated = seconds <= YEAR_S;
  // A page on this machine is someone's work in progress, and asking again costs next to nothing.
  if (response.isLoopback && (!isStated || response.headers.etag || response.headers['last-modified'])) return 0;
  return isStated ? Math.max(Math.round((seconds - policy.age()) * 1000), 0) : undefined;
}
