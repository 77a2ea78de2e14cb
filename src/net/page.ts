import { isLaterPage } from '../document/page-urls.js';
import { PagewellError } from '../failures/errors.js';
import { quote } from '../text/quote.js';
import { contentTypeOf, mayBeHtml, mayShowBody, readBody, readErrorPage } from './body.js';
import { lifetimeMsOf } from './freshness.js';
import { findRefresh } from './meta-refresh.js';
import { type FetchContext, followRedirects } from './redirects.js';
import { createSecrets } from './secrets.js';
import { StatusError } from './status.js';
import { header, type Response } from './transport.js';
import type { Fetched, FetchOptions, RawReply, Validators } from './types.js';
import { isWebUrl, resolveTarget, withoutFragment } from './url.js';
import { botChallenge, hasChallengeHeader, refusalOf, refuseLoginRedirect } from './walls.js';

/** The next page by the `Link` header. An API means its next results, but an HTML page may mean its next chapter. */
async function nextLinkOf(response: Response): Promise<string | undefined> {
  const links = header(response, 'link');
  if (!links || !/next/i.test(links)) return undefined;
  const { default: LinkHeader } = await import('http-link-header');
  try {
    const [next] = LinkHeader.parse(links).rel('next');
    const url = next && resolveTarget(next.uri, response.url);
    const continues = url && isWebUrl(url) && (!mayBeHtml(response) || isLaterPage(response.url, url));
    return continues ? withoutFragment(url) : undefined;
  } catch {
    // A malformed header must not fail a page that arrived whole.
    return undefined;
  }
}

/** Fetches the page at a URL, or throws why it cannot be had. */
export function fetchPage(
  context: FetchContext,
  start: URL,
  acceptFor: (url: URL) => string,
  { revalidate, anyType }: FetchOptions,
): Promise<Fetched> {
  const { rules } = context;
  const staleCopyAt = (url: URL) => (url.href === revalidate?.finalUrl ? revalidate : undefined);
  const lifetimes: (number | undefined)[] = [];
  const secrets = createSecrets(rules);
  let fragment: string | undefined;

  async function failureOf(response: Response) {
    const { status, url } = response;
    const body = await readErrorPage(response, rules.settings);
    const error = refusalOf(response, body.toString(), rules.userAgent);
    if (error.code === 'BOT_CHALLENGE') return error;
    // Else the status would be taken for that of the URL that was asked for.
    if (url.pathname !== start.pathname)
      error.message += ` That is after a redirect to ${quote(secrets.mask(url.origin + url.pathname))}.`;
    if (status < 400 || body.length === 0 || !mayShowBody(response, rules)) return error;
    const said = { url: url.href, bytes: secrets.maskBody(body), contentType: contentTypeOf(response) };
    return Object.assign(error, { said });
  }

  async function fetchedFrom(response: Response, bytes: Uint8Array, stale?: Validators): Promise<Fetched> {
    const stated = [...lifetimes, lifetimeMsOf(response)].filter((ms) => ms !== undefined);
    return {
      finalUrl: response.url.href,
      notModified: response.status === 304,
      bytes,
      contentType: contentTypeOf(response),
      etag: header(response, 'etag') ?? stale?.etag,
      lastModified: header(response, 'last-modified') ?? stale?.lastModified,
      lifetimeMs: stated.length > 0 ? Math.min(...stated) : undefined,
      fragment,
      link: header(response, 'link'),
      nextPageUrl: await nextLinkOf(response),
    };
  }

  return followRedirects(context, start, {
    onResponse: secrets.note,
    onRedirect(response, target) {
      lifetimes.push(lifetimeMsOf(response));
      fragment = target.hash || fragment;
    },
    headersFor(url) {
      const { etag, lastModified } = staleCopyAt(url) ?? {};
      return {
        accept: acceptFor(url),
        ...(etag && { 'if-none-match': etag }),
        ...(lastModified && { 'if-modified-since': lastModified }),
      };
    },
    async read(response) {
      const { status, url } = response;
      if (hasChallengeHeader(response)) throw botChallenge(response);
      if (status === 304 && staleCopyAt(url)) return fetchedFrom(response, new Uint8Array(), staleCopyAt(url));
      // 206 is a part of the page, which was never asked for.
      if (status >= 300 || status === 206) throw await failureOf(response);
      if (status === 204) throw new PagewellError('EMPTY_CONTENT', `${quote(url.host)} answered HTTP 204 No Content.`);

      const body = await readBody(response, rules.settings, anyType);
      if (!mayBeHtml(response)) return fetchedFrom(response, body);
      const next = await findRefresh(body, url, header(response, 'refresh'));
      if (next) return next;
      refuseLoginRedirect(start, url, body);
      return fetchedFrom(response, body);
    },
  });
}

/** One request and its redirects, whatever the answer. */
export function fetchRaw(context: FetchContext, start: URL): Promise<RawReply> {
  const { rules } = context;
  const secrets = createSecrets(rules);
  return followRedirects(context, start, {
    onResponse: secrets.note,
    headersFor: () => ({ accept: '*/*' }),
    async read(response) {
      if (response.status >= 400 && !mayShowBody(response, rules)) throw new StatusError(response);
      const chunks: Buffer[] = [];
      const warnings: string[] = [];
      await readBody(response, rules.settings, true, chunks).catch((error) => {
        if (error.code === 'UNSUPPORTED_TYPE' || error.code === 'TOO_LARGE') throw error;
        warnings.push('The body broke off or did not end. This is as much as came.');
      });
      const sent = Buffer.concat(chunks);
      const bytes = secrets.maskBody(sent);
      if (!bytes.equals(sent)) warnings.push('The body repeats a cookie or a login, which shows as [hidden].');
      return { heads: secrets.heads(), bytes, contentType: contentTypeOf(response), warnings };
    },
  }).catch((error) => {
    if (error.code !== 'REDIRECT_ERROR') throw error;
    // The hops so far are what explains a loop.
    return { heads: secrets.heads(), bytes: new Uint8Array(), warnings: [error.message] };
  });
}
