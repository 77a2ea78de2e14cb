import { unzipSync } from 'node:zlib';
import LinkHeader from 'http-link-header';
import type { ListingBuilder } from './listing.js';

const MAX_INFLATED_BYTES = 32 * 2 ** 20;

/** The page that the caller named. */
export interface StartPage {
  url: string;
  html: string;
  /** Its `Link` header. */
  link?: string;
}

interface SiteStart extends StartPage {
  scope: string;
  /** The scope and the folders above it, nearest first. */
  folders: string[];
}

export interface SourceFile {
  url: string;
  bytes: Uint8Array;
  text: string;
  /** The page that led to it. */
  start: StartPage;
  /** Other files that it cannot be read without. Until those have been fetched this throws, and `read` is run again. */
  bytesOf(addresses: string[]): Uint8Array[];
  textOf(address: string): string;
  /** For a source that `isSearched`. */
  phrases?: string[];
}

/** A kind of file in which sites list their pages. Each is read as data, and never run. */
export interface Source {
  /** What replies call it. */
  name: string;
  /**
   * `outline`: the site's order and grouping. `text`: the words of every page. `names`: what the pages define.
   * `addresses`: little more than that the pages exist.
   */
  gives: 'outline' | 'text' | 'names' | 'addresses';
  /** It is read only when no other source gave the pages' text. */
  isFallback?: boolean;
  /** It is read only for a question, and only where it has the question's words. */
  isSearched?: boolean;
  /** How many further files to try, if those that it names are small and may well not exist. */
  maxGuesses?: number;
  /** Its usual file names, for a caller who passes the file itself. */
  fileName?: RegExp;
  /** The folder of the manual that a page belongs to. Without one, the page is not this generator's. */
  rootOf?(page: StartPage): string | undefined;
  /** The places to try for its file, in order. They count from the manual's folder. */
  locate(page: SiteStart): (string | undefined)[];
  /** Throws, or lists nothing, if the file is not of this kind. */
  read(file: SourceFile, listing: ListingBuilder): void;
}

/** What the pattern's first matching group says in the page, as an absolute URL. */
export function addressIn({ html, url }: StartPage, pattern: RegExp): string | undefined {
  const address = pattern
    .exec(html)
    ?.slice(1)
    .find((group) => group !== undefined);
  return address === undefined ? undefined : URL.parse(address || '.', url)?.href;
}

/** From gzip or zlib, unless the server has done that. */
export const inflated = (bytes: Uint8Array): Buffer =>
  bytes[0] === 0x1f || bytes[0] === 0x78
    ? unzipSync(bytes, { maxOutputLength: MAX_INFLATED_BYTES })
    : Buffer.from(bytes);

export const isHtml = (text: string): boolean => /^\s*<(?:!doctype|html|head|body|\?xml)/i.test(text);

/** What a page's `link` elements or its `Link` header name in some relation. */
export function linkedAs(page: StartPage, rel: string, type?: string): string | undefined {
  const has = (name: string, value: string) => `(?=[^<>]*\\s${name}=["']?(?:[\\w-]+ )*${value}["'\\s;>])`;
  const tag = `<link${has('rel', rel)}${type ? has('type', type) : ''}[^<>]*\\shref=["']?([^\\s"'<>]+)`;
  const inPage = addressIn(page, new RegExp(tag, 'i'))?.replaceAll('&amp;', '&');
  try {
    const named = LinkHeader.parse(page.link ?? '')
      .rel(rel)
      .find((link) => !type || link.type === type);
    return inPage ?? (named && URL.parse(named.uri, page.url)?.href);
  } catch {
    return inPage;
  }
}

/** Like `addressIn`, for a folder, which generators write with or without its last slash. The page must have the `mark` too. */
export const folderBy = (pattern: RegExp, mark?: RegExp) => (page: StartPage) =>
  mark?.test(page.html) === false ? undefined : addressIn(page, pattern)?.replace(/\/?$/, '/');

export const withoutTags = (html: string): string => html.replace(/<\/?[a-z][^<>]*>/gi, '');

/** The object or array that a script assigns or passes on. Its keys may lack quotes. */
export function dataIn<Data>(script: string, opening: '{' | '[' = '{'): Data {
  const literal = script.slice(script.indexOf(opening), script.lastIndexOf(opening === '{' ? '}' : ']') + 1);
  try {
    return JSON.parse(literal);
  } catch {
    return JSON.parse(
      literal.replace(/"[^"\\]*(?:\\.[^"\\]*)*"?|([\w$]+)(:?)/g, (all, key, colon) => (colon ? `"${key}":` : all)),
    );
  }
}
