import { isUtf8 } from 'node:buffer';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CookieJar } from 'tough-cookie';
import { abortError, PagewellError } from '../failures/errors.js';
import { quote } from '../text/quote.js';
import { ACCEPT_ENCODING } from './decompress.js';
import { hasTemporaryCause } from './failures.js';
import { withLogin } from './logins.js';
import type { NetworkRules } from './rules.js';
import { StatusError } from './status.js';
import type { Response, Transport } from './transport.js';
import type { FetchError, FetchOptions } from './types.js';
import { isWebUrl, resolveTarget, withoutFragment } from './url.js';

const MAX_REDIRECTS = 10;
const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);
const MAX_RETRIES = 2;
const FIRST_BACKOFF_MS = 500;
/** The share by which a wait varies, so that callers who failed together do not return together. */
const JITTER = 0.25;
const MAX_RETRY_AFTER_MS = 10_000;
const TEMPORARY_STATUSES = new Set([429, 502, 503, 504]);

/** What the requests of one fetch share. */
export interface FetchContext extends Pick<FetchOptions, 'claim'> {
  rules: NetworkRules;
  transport: Transport;
  signal: AbortSignal;
  /** How many retries have been made, and by when, in `performance.now()`, another must start. */
  retries: { made: number; until: number };
  /** Throws to refuse a hop. */
  checkHop?(url: URL): Promise<void>;
}

interface HopHandler<T> {
  headersFor(url: URL): Record<string, string>;
  /** Reads an answer that is not a redirect. A URL is one more hop. */
  read(response: Response): Promise<T | URL>;
  /** Sees every answer first. */
  onResponse?(response: Response): void;
  /** Sees each answer that leads on. The target still has its fragment. */
  onRedirect?(response: Response, target: URL): void;
}

/** Repeats an attempt that fails for a passing reason. */
async function withRetries<T>(context: FetchContext, attempt: () => Promise<T>): Promise<T> {
  const { signal, retries } = context;
  try {
    return await attempt();
  } catch (error) {
    const { status = 0, retryAfterMs } = error as FetchError;
    const isTemporary = error instanceof StatusError ? TEMPORARY_STATUSES.has(status) : hasTemporaryCause(error);
    const wait = retryAfterMs ?? FIRST_BACKOFF_MS * 2 ** retries.made * (1 + JITTER * (2 * Math.random() - 1));
    const isInTime = wait <= MAX_RETRY_AFTER_MS && performance.now() + wait < retries.until;
    if (!isTemporary || !isInTime || retries.made++ >= MAX_RETRIES) throw error;
    await sleep(wait, undefined, { signal }).catch(() => Promise.reject(abortError(signal)));
    return withRetries(context, attempt);
  }
}

const refused = (message: string) => new PagewellError('REDIRECT_ERROR', message);

/** Header bytes arrive as Latin-1, but sites write raw UTF-8 there. */
function decodeLocation(value: string): string {
  const bytes = Buffer.from(value, 'latin1');
  if (isUtf8(bytes)) return bytes.toString();
  return value.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** Where a response redirects to, if it does. */
export function redirectOf(response: Response): URL | undefined {
  if (!REDIRECT_STATUSES.has(response.status)) return undefined;
  const [location] = [response.headers.location].flat();
  const target = location ? resolveTarget(decodeLocation(location), response.url) : undefined;
  if (target) return target;
  throw refused(
    `${quote(response.url.host)} redirected (HTTP ${response.status}) to no valid URL. Use another source.`,
  );
}

export function checkRedirect(rules: NetworkRules, from: URL, to: URL): void {
  if (!isWebUrl(to)) throw refused(`The site redirected to a ${quote(to.protocol)} URL. Only http and https are read.`);
  if (from.protocol === 'https:' && to.protocol === 'http:' && !rules.settings.allowHttpsDowngrade) {
    throw refused(
      `The site redirected from https to the unencrypted ${quote(to.href)}. The user can allow that with PAGEWELL_ALLOW_HTTPS_DOWNGRADE=true.`,
    );
  }
}

/** GETs a URL and those that it leads to. Cookies last for this chain alone. */
export async function followRedirects<T>(context: FetchContext, start: URL, handler: HopHandler<T>): Promise<T> {
  const { rules, transport, signal, claim } = context;
  let jar: CookieJar | undefined;

  async function keepCookies({ headers, url }: Response): Promise<void> {
    for (const cookie of [headers['set-cookie'] ?? []].flat()) {
      jar ??= new (await import('tough-cookie')).CookieJar(undefined, { looseMode: true });
      await jar.setCookie(cookie, url.href, { ignoreError: true }).catch(() => {});
    }
  }

  async function hop(url: URL): Promise<T | URL> {
    const cookie = await jar?.getCookieString(url.href);
    const common = { 'user-agent': rules.userAgent, 'accept-encoding': ACCEPT_ENCODING };
    const headers = withLogin(rules.logins, url, { ...common, ...handler.headersFor(url), ...(cookie && { cookie }) });
    return transport.exchange({ url, headers, signal, claim }, async (response) => {
      handler.onResponse?.(response);
      const result = redirectOf(response) ?? (await handler.read(response));
      if (!(result instanceof URL)) return result;
      await keepCookies(response);
      handler.onRedirect?.(response, result);
      return new URL(withoutFragment(result));
    });
  }

  let url = start;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    await context.checkHop?.(url);
    const result = await withRetries(context, () => hop(url));
    if (!(result instanceof URL)) return result;
    checkRedirect(rules, url, result);
    url = result;
  }
  throw refused(`The site redirected more than ${MAX_REDIRECTS} times, probably in a loop. Use another source.`);
}
