import type { Fetched } from '../net/types.js';

export interface SourceReply extends Fetched {
  /** The URL that was asked for, before redirects. */
  resolvedUrl: string;
  warning?: string;
}

/** What is known of one kind of site. `url` is always the page as the caller named it, with its fragment. */
export interface Site {
  /** The first site that takes a URL is the only one asked about it. */
  takes(url: URL): boolean;
  /** Where the page's content may be had, best first. The page itself is always tried after these. */
  sources(url: URL): string[];
  /** False if a source answered with something else, such as a login page. */
  isContent?(reply: SourceReply): boolean;
  /** Sources that a reply, or the page itself, names as better than itself. It stands if they all fail. */
  pointsTo?(reply: SourceReply, url: URL): string[];
  /** What its sources leave out. */
  warningFor?(url: URL): string | undefined;
  /** If a source wants a login, so does the page, though it may answer with an empty shell. */
  sourceDecidesLogin?: boolean;
}

export const isOnHost = (url: URL, ...hosts: string[]) => hosts.includes(url.host.replace(/^www\./, ''));
