import type { PagewellError } from '../failures/errors.js';
import type { Claim } from '../scheduling/scheduler.js';
import type { createFetcher } from './fetcher.js';

/** How the mode in use changes the address policy, beyond the settings. */
export interface NetworkMode {
  /** Give blocked and unreachable targets one message, as HTTP mode does unless `ALLOW_LOCAL_FETCH` is `true`. */
  concealFailures?: boolean;
  /** Reach private targets that `ALLOW_LOCAL_FETCH` does not open, but only for HTML and Markdown, as web2md does. */
  allowPrivatePages?: boolean;
}

export interface Validators {
  etag?: string;
  lastModified?: string;
}

export interface FetchOptions {
  signal?: AbortSignal;
  /** Covers every hop, attempt and wait. */
  timeoutMs: number;
  /** The format to ask for first. */
  prefer: 'markdown' | 'html';
  /** The media type to ask an API for, in place of `prefer`. */
  accept?: string;
  /** From a stale copy, with the final URL that they belong to. */
  revalidate?: Validators & { finalUrl: string };
  /** Whose turn it takes at a busy host, and what it gives up while it waits there. */
  claim?: Omit<Claim, 'signal'>;
  /** Take the body even if no format reads it, as with a gzipped sitemap. */
  anyType?: boolean;
  /** With false, a passing failure is not tried again: a crawl does that at its own pace. */
  retries?: boolean;
  /** Throws to refuse the next hop. */
  beforeRedirect?: (target: URL) => Promise<void>;
}

export type RequestOptions = Pick<FetchOptions, 'signal' | 'timeoutMs' | 'claim' | 'retries'>;

export interface Fetched extends Validators {
  finalUrl: string;
  /** The site confirmed the stale copy, and `bytes` is empty. */
  notModified: boolean;
  /** Decompressed. */
  bytes: Uint8Array;
  contentType?: string;
  /** For how long the response and every redirect to it may be reused without asking again, if the site says. */
  lifetimeMs?: number;
  /** If it was kept from an earlier request: when the site last sent or confirmed it. */
  checkedAt?: number;
  /** With its `#`, if a redirect gave one. */
  fragment?: string;
  /** From the `Link` header. */
  nextPageUrl?: string;
  /** That header as it came. */
  link?: string;
}

/** An error status, with the start of its body unless that must not be shown. Logins and cookies in it are masked. */
export interface FetchError extends PagewellError {
  said?: Pick<Fetched, 'bytes' | 'contentType'> & { url: string };
  /** For how long the site asks to be left alone. */
  retryAfterMs?: number;
}

/** Logins and cookies in it are masked. */
export interface RawReply extends Pick<Fetched, 'bytes' | 'contentType'> {
  /** Of each redirect, then of the answer. A header is a line with one character for each byte. */
  heads: { url: string; status: number; headers: string[] }[];
  warnings: string[];
}

export type Fetcher = ReturnType<typeof createFetcher>;
