import { LRUCache } from 'lru-cache';
import { PagewellError } from '../failures/errors.js';
import { quote } from '../text/quote.js';
import { readStart } from './body.js';
import { fetchPage, fetchRaw } from './page.js';
import { type FetchContext, followRedirects } from './redirects.js';
import { parseRobots, type RobotsRules } from './robots-rules.js';
import type { NetworkRules } from './rules.js';
import { StatusError } from './status.js';
import { createTransport } from './transport.js';
import type { FetchOptions, RequestOptions } from './types.js';

const ACCEPT_MARKDOWN = 'text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.8';
const ACCEPT_HTML = 'text/html, application/xhtml+xml, */*;q=0.8';
/** How servers that serve HTML well answer a request for Markdown. */
const STATUSES_FOR_MARKDOWN = new Set([404, 406, 415, 500]);
const REMEMBERED_SITES = { max: 1000, ttl: 3_600_000 };
/** RFC 9309 asks that at least 500 KiB be read. */
const MAX_ROBOTS_BYTES = 512 * 1024;

const disallowed = ({ host }: URL, reason: string, advice: string) =>
  new PagewellError(
    'ROBOTS_DISALLOWED',
    `The robots.txt of ${quote(host)} ${reason}, and PAGEWELL_RESPECT_ROBOTS_TXT is on. ${advice}`,
  );

/** As RFC 9309 has it: a missing file allows everything, and one that fails to load allows nothing. */
function downloadRobots(context: FetchContext, url: URL): Promise<string> {
  return followRedirects(context, new URL('/robots.txt', url), {
    headersFor: () => ({ accept: 'text/plain, */*;q=0.8' }),
    async read(response) {
      if (response.status === 429 || response.status >= 500) throw new StatusError(response);
      return response.status < 300 ? String(await readStart(response, context.rules.settings, MAX_ROBOTS_BYTES)) : '';
    },
  }).catch((error) => {
    if (error.code === 'REDIRECT_ERROR') return '';
    throw error instanceof StatusError
      ? disallowed(url, `failed to load (HTTP ${error.status})`, 'Try again later.')
      : error;
  });
}

/** The fetcher's working parts, which are too slow to load at start-up, and what it remembers of sites. */
export function createClient(rules: NetworkRules) {
  const transport = createTransport(rules);
  const htmlOnly = new LRUCache<string, true>(REMEMBERED_SITES);
  const robots = new LRUCache<string, RobotsRules>({ ...REMEMBERED_SITES, maxSize: 8 * 2 ** 20 });

  function contextOf({ timeoutMs, claim, retries = true }: RequestOptions, signal: AbortSignal): FetchContext {
    return {
      rules,
      transport,
      signal,
      claim,
      retries: { made: 0, until: retries ? performance.now() + timeoutMs : 0 },
    };
  }

  async function robotsOf(context: FetchContext, url: URL, refresh = false): Promise<RobotsRules> {
    const known = refresh ? undefined : robots.get(url.origin);
    if (known) return known;
    const text = await downloadRobots(context, url);
    const parsed = parseRobots(text, rules.settings.userAgent);
    robots.set(url.origin, parsed, { size: text.length + 1 });
    return parsed;
  }

  function withHopCheck(context: FetchContext, start: URL, beforeRedirect?: FetchOptions['beforeRedirect']) {
    async function checkHop(url: URL) {
      if (url !== start) await beforeRedirect?.(url);
      if (!rules.settings.respectRobotsTxt || url.pathname === '/robots.txt') return;
      if ((await robotsOf(context, url)).allows(url)) return;
      throw disallowed(url, `forbids ${quote(url.pathname)}`, 'Use another source.');
    }
    return { ...context, checkHop };
  }

  return {
    /** Where asking for Markdown fails it asks for HTML, and remembers hosts that need that. */
    async fetch(url: URL, options: FetchOptions, signal: AbortSignal) {
      const context = withHopCheck(contextOf(options, signal), url, options.beforeRedirect);
      let askedForMarkdown = false;
      function acceptFor({ host }: URL) {
        askedForMarkdown = !options.accept && options.prefer === 'markdown' && !htmlOnly.has(host);
        return options.accept ?? (askedForMarkdown ? ACCEPT_MARKDOWN : ACCEPT_HTML);
      }
      try {
        return await fetchPage(context, url, acceptFor, options);
      } catch (error) {
        const mayWantHtml = error instanceof StatusError && STATUSES_FOR_MARKDOWN.has(error.status ?? 0);
        if (!askedForMarkdown || !mayWantHtml) throw error;
      }
      // From the first hop, as a site may have redirected to a Markdown file that it lacks.
      const fetched = await fetchPage(context, url, () => ACCEPT_HTML, options);
      htmlOnly.set(new URL(fetched.finalUrl).host, true);
      return fetched;
    },
    fetchRaw: (url: URL, options: RequestOptions, signal: AbortSignal) =>
      fetchRaw(withHopCheck(contextOf({ ...options, retries: false }, signal), url), url),
    robotsOf: (url: URL, options: RequestOptions & { refresh?: boolean }, signal: AbortSignal) =>
      robotsOf(contextOf(options, signal), url, options.refresh),
    close: transport.close,
  };
}
