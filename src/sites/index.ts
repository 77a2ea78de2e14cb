import { PagewellError } from '../failures/errors.js';
import type { Fetcher, FetchOptions } from '../net/types.js';
import { withoutFragment } from '../net/url.js';
import { bitbucket, forgejo, github, gitlab, huggingFace } from './code-hosts.js';
import { gists } from './gist.js';
import { isDiffUrl } from './git.js';
import { googleDocs } from './google-docs.js';
import type { Site, SourceReply } from './site.js';

export { lineRangeOf } from './lines.js';

/** Sites known by their host come before those known by a route, which any host may have. */
const SITES: Site[] = [github, gists, bitbucket, huggingFace, googleDocs, gitlab, forgejo];
const RAW_FILE_URL = /^https?:\/\/raw\.|\/raw\//;

/** The longest chain of replies that each point to the next. */
const MAX_POINTERS = 5;

const siteOf = (url: URL) => SITES.find((site) => site.takes(url));

/** The URL that is tried first for a page: its raw content if it is on a code host, else itself. */
export const sourceUrlOf = (url: URL) => siteOf(url)?.sources(url)[0] ?? withoutFragment(url);

/** Whether a reply is a repository's file, to be shown as it was written, and the path that names it. */
export function fileOf(url: URL, { resolvedUrl, finalUrl }: SourceReply) {
  const isRewritten = resolvedUrl !== withoutFragment(url);
  // A stored file is redirected to a path that is only its hash.
  const { pathname } = new URL(isRewritten ? resolvedUrl : finalUrl);
  return { isSourceFile: isRewritten || RAW_FILE_URL.test(finalUrl), path: pathname };
}

/** Only a definite "not here" is worth a second request: after 429 or 5xx the host needs fewer, not more. */
const isDefinite = ({ code, status = 0 }: PagewellError) =>
  code === 'UNSUPPORTED_TYPE' || (status >= 400 && status < 500 && status !== 408 && status !== 429);

/** The other sources on its host would fare no better. One may also redirect to a host that the lists exclude. */
const shutsOut = ({ code, status }: PagewellError) =>
  status === 403 || ['UNREACHABLE', 'LOGIN_REQUIRED', 'BOT_CHALLENGE'].includes(code);

/** Fetches a page from its best source, falling back to the URL itself. Each fetch has the whole time limit. */
export async function fetchBestSource(fetcher: Fetcher, url: URL, options: FetchOptions): Promise<SourceReply> {
  const site = siteOf(url);
  const original = withoutFragment(url);
  const tried = new Set([original]);
  const closedHosts = new Set<string>();

  async function fetchFrom(resolvedUrl: string, prefer: FetchOptions['prefer']): Promise<SourceReply> {
    return { ...(await fetcher.fetch(resolvedUrl, { ...options, prefer })), resolvedUrl };
  }

  async function trySource(source: string): Promise<SourceReply | undefined> {
    const { host } = new URL(source);
    if (tried.has(source) || closedHosts.has(host)) return undefined;
    // A rewrite must neither lead round a blocked host, nor break an allowed one whose raw host is not listed.
    if (!fetcher.passesHostLists(original) || !fetcher.passesHostLists(source)) return undefined;
    tried.add(source);
    // A file has one format, and asking for Markdown would make each 404 cost two requests.
    return fetchFrom(source, 'html').catch((error: unknown) => {
      if (!(error instanceof PagewellError) || (site?.sourceDecidesLogin && error.code === 'LOGIN_REQUIRED'))
        throw error;
      // Diffs have a rate limit of their own, far below that of pages.
      if (shutsOut(error) || (isDiffUrl(source) && error.status === 429)) closedHosts.add(host);
      else if (!isDefinite(error)) throw error;
      return undefined;
    });
  }

  const betterThan = async (reply: SourceReply, depth: number) =>
    depth < MAX_POINTERS ? firstContent(site?.pointsTo?.(reply, url), depth + 1) : undefined;

  async function firstContent(sources: string[] | undefined, depth: number): Promise<SourceReply | undefined> {
    for (const source of sources ?? []) {
      const reply = await trySource(source);
      if (!reply) continue;
      const better = await betterThan(reply, depth);
      if (better) return better;
      if (reply.notModified || (site?.isContent?.(reply) ?? true)) return reply;
    }
    return undefined;
  }

  const content = await firstContent(site?.sources(url), 0);
  if (content) return { ...content, warning: site?.warningFor?.(url) };
  const page = await fetchFrom(original, options.prefer);
  return (await betterThan(page, 0)) ?? page;
}
