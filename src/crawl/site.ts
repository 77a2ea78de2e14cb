import { createHash } from 'node:crypto';
import type { CrawlReply } from '../convert/crawl-job.js';
import type { Searched } from '../document/search.js';
import type { PagewellError } from '../failures/errors.js';
import { asTitle, type Listing } from '../listings/listing.js';
import type { RobotsRules } from '../net/robots-rules.js';
import type { Catalog } from './catalog.js';
import { AUTHORITY, type Entry } from './entry.js';
import type { Visited, Visitor } from './visitor.js';

/** A page this short, with such a title, may be a 404 sent as 200. */
const NOT_FOUND = { title: /^(?:error )?404\b|^(?:page )?not found\b|\bpage not found$/i, maxChars: 1000 };
const MONTHS_AND_NUMBERS = /\d+|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*/gi;

export interface ReadPage extends Searched {
  entry: Entry;
  /** The text of each block, once asked for. */
  paragraphs?: Set<string>;
}

const digest = (text: string) => createHash('sha1').update(text).digest('base64').slice(0, 16);

/** A site that answers every path with one page may still name the path in it. */
function ownText({ document, finalUrl }: Visited): string {
  const { pathname, search } = new URL(finalUrl);
  const markdown = document?.markdown ?? '';
  return pathname === '/' ? markdown : markdown.replaceAll(pathname + search, '').replaceAll(pathname, '');
}

/** What a page says but for its numbers and its own path. */
export const templateOf = (page: Visited): string =>
  digest(
    ownText(page)
      .replace(MONTHS_AND_NUMBERS, '')
      .replace(/[\s|]+/g, ''),
  );

function titleOf({ title, document }: Visited): string | undefined {
  const heading = document?.headings[0]?.text;
  // What follows the heading in a title is the site's name.
  return asTitle(heading && title?.startsWith(`${heading} `) ? heading : (title ?? heading));
}

export const saysNotFound = (page: Visited): boolean =>
  NOT_FOUND.title.test(titleOf(page) ?? '') && (page.document?.markdown.length ?? 0) < NOT_FOUND.maxChars;

export function noteFailure(entry: Entry, { code, message }: PagewellError): void {
  const isFile = code === 'UNSUPPORTED_TYPE' || (code === 'TOO_LARGE' && entry.looks === 'file');
  // A site's search page is a shell by nature.
  const isCopy = code === 'NEEDS_JAVASCRIPT' && (entry.role === 'copy' || /(?:^|\/)search\?/.test(entry.key));
  entry.settle(isCopy ? 'copy' : isFile || entry.isGuess ? 'file' : 'failed');
  if (entry.state === 'failed') entry.failure = { errorCode: code, error: message };
}

/** One call's view of a site. Calls share responses, and what the workers made of them, but nothing that changes. */
export function createSite(catalog: Catalog, robots: RobotsRules, visitor: Visitor) {
  /** The first page with each text. */
  const byText = new Map<string, Entry>();
  const templates = new Set<string>();

  return {
    catalog,
    robots,
    visitor,
    /** The names of the sources that listed pages. */
    sources: new Set<string>(),
    /** Whether a source gave the words of every page. */
    hasFullText: false,
    /** For choosing pages: each listing that has words, with the entry of each of its pages. */
    evidence: [] as { listing: Listing; entries: (Entry | undefined)[] }[],
    /** Those that can be searched, oldest first. */
    pages: new Map<Entry, ReadPage>(),
    inFlight: new Set<Entry>(),
    /** Why there may be pages that nothing lists. */
    gaps: new Set<string>(),
    warnings: new Set<string>(),

    async addListing({ listing }: CrawlReply, page?: Entry, authority?: number) {
      const entries = await catalog.add(listing.pages, page, authority);
      if (listing.records.page.length) this.evidence.push({ listing, entries });
      return entries.some((entry) => entry?.isInScope && entry !== page);
    },

    /** Takes in a page's links and title. False if it only repeats another. */
    async learnFrom(entry: Entry, page: Visited): Promise<boolean> {
      const { document, obstacle, listing } = page;
      if (document?.markdown && !obstacle) {
        const text = digest(ownText(page));
        const original = byText.get(text) ?? entry;
        // A page that `include` leaves out must not take the place of one that it takes.
        if (entry.isWanted) byText.set(text, original);
        if (original !== entry) {
          entry.settle('same', original);
          return false;
        }
        const template = templateOf(page);
        entry.lookalikes = templates.has(template) ? entry.lookalikes + 1 : 0;
        templates.add(template);
      }
      if (page.isShell) catalog.keepRoutes();
      catalog.noteEditions(entry, listing.editions, document?.metadata.lang);
      if (await this.addListing(page, entry)) this.sources.add(entry.isIndex ? 'contents and index pages' : 'links');
      if (entry.place.authority >= AUTHORITY.page) entry.title = titleOf(page) ?? entry.title;
      return true;
    },

    /** Pages may be read before their better edition is known. An answer keeps such a one unless it has the better's text. */
    dropLesserEditions(isAnswer: boolean): void {
      for (const entry of catalog.entries) {
        const best = entry.state === 'read' && entry.betterEdition;
        if (!best || best.state === 'failed' || (isAnswer && !this.pages.has(best))) continue;
        entry.settle('edition', best);
        this.pages.delete(entry);
      }
    },
  };
}

export type Site = ReturnType<typeof createSite>;
