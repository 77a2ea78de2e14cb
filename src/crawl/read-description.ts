import { formatAddress } from '../markdown/addresses.js';
import { parseArguments, readArguments } from '../reader/arguments.js';
import type { Call } from '../reader/call.js';
import type { ReaderService } from '../reader/service.js';
import type { SiteArguments } from './arguments.js';

const DESCRIPTION_LINE_CHARS = 300;

/** A Swagger UI or Redoc page is a site of one file, whose operations a single read searches and lists. */
export async function readDescription(
  service: ReaderService,
  url: string,
  args: SiteArguments & { maxChars: number },
  call: Call,
) {
  const { query, keywords, find, refresh, maxChars } = args;
  const isSearch = Boolean(query || keywords?.length || find);
  const view = isSearch ? { query: query || undefined, keywords, find } : { mode: 'outline' };
  const request = { url, ...view, refresh, maxChars: Math.max(maxChars - DESCRIPTION_LINE_CHARS, 1000) };
  const result = await service.read(parseArguments(readArguments, request), call);
  const { markdown, matched, matchCount, warnings, title = 'API description' } = result;
  return {
    scope: url,
    sources: ['API description'],
    pagesKnown: 1,
    pagesRead: 1,
    pagesFailed: 0,
    pagesSkipped: 0,
    stopReason: 'complete' as const,
    matched,
    matchCount,
    warnings,
    passages: isSearch && matched !== false ? [{ url, title, headingPath: [], markdown }] : [],
    pages: isSearch ? [] : [{ url, title, depth: 0 }],
    failures: [],
    skippedUrls: [],
    markdown: `The page shows the API description <${formatAddress(url)}>. Read one operation of that as section.\n\n${markdown}`,
  };
}
