import { unescape as percentDecode } from 'node:querystring';
import { literalOf, textsOf } from '../document/query-words.js';
import { spend } from '../document/tokens.js';
import { normalizeUrl, withoutFragment } from '../net/url.js';
import { budgetOf } from '../reader/budget.js';
import type { Call, TimedCall } from '../reader/call.js';
import type { ReaderService } from '../reader/service.js';
import type { SiteArguments } from './arguments.js';
import { type Plan, startCrawl } from './crawler.js';
import { findInSite } from './find.js';
import { readMap, type Trail } from './map.js';
import { askSite } from './question.js';
import { readDescription } from './read-description.js';
import { reportOf } from './report.js';
import type { SiteReply, SiteResult } from './results.js';
import { onOriginOf } from './visitor.js';

/** A question mostly stops well before its limit. A text has to be sought wherever it may be. */
const DEFAULT_MAX_PAGES = { map: 35, question: 100, all: 200 };
const DEFAULT_CHARS = 10_000;
const REPLY_FRAME_TOKENS = 500;
const MAX_TRAIL_URLS = 1000;
const PASSAGE_OPTIONS = { mode: 'article', links: 'none', images: false } as const;

async function crawlAndReply(service: ReaderService, args: SiteArguments, call: TimedCall): Promise<SiteResult> {
  const { settings, memory } = service;
  const { include, exclude, refresh, maxChars = DEFAULT_CHARS } = args;
  const asked = normalizeUrl(args.url);
  const url = withoutFragment(asked);
  const route = /^#!?\//.test(asked.hash) ? asked.hash : '';
  const find = literalOf(args);
  const phrases = find ? [find] : textsOf(args);
  const isMap = phrases.length === 0;
  const groupName = isMap && !route ? percentDecode(asked.hash.slice(1)) : '';
  if (refresh) await service.responsesFor(call).refreshSite(url);
  const terms = { options: PASSAGE_OPTIONS, phrases, include, exclude, refresh, isLaterPart: groupName !== '' };
  const { site, start, crawl } = await startCrawl(service, call, url + route, terms);
  const description = start.apiUrls?.find(onOriginOf(start.finalUrl));
  if (description)
    return { url: asked.href, ...(await readDescription(service, description, { ...args, maxChars }, call)) };
  if (start.apiUrls) for (const warning of start.document?.warnings ?? []) site.warnings.add(warning);

  const trailKey = JSON.stringify(['trail', call.owner, site.catalog.scope, include, exclude]);
  const kept = memory.get<Trail & { until: number }>(trailKey);
  const isLive = kept && !refresh && kept.until > Date.now();
  const trail = isLive ? kept : { mapped: [], gone: [], until: Date.now() + settings.cacheTtlS * 1000 };

  // A docsify site has no index, but its pages are small, and its own search loads them all.
  const readsAll = find || start.document?.source === 'native-markdown';
  const { maxPages = DEFAULT_MAX_PAGES[isMap ? 'map' : readsAll ? 'all' : 'question'] } = args;
  let done = 0;
  function report() {
    done++;
    call.onProgress?.({ done, total: Math.max(maxPages, done), message: `Read ${done} of up to ${maxPages} pages` });
  }
  report();
  const follow = (plan: Plan) => crawl(plan, report);
  async function search() {
    const { plan, write } = find
      ? findInSite(site, find, maxPages, args.startIndex)
      : askSite(site, args, maxPages, url);
    return { stopReason: await follow(plan), write };
  }
  const { stopReason, write } = await (isMap
    ? readMap(site, follow, { ...trail, url, groupName, maxPages })
    : search());

  const { entries } = site.catalog;
  const visited = entries.filter(({ state, isSkipped }) => state && (!isSkipped || state === 'same'));
  const gone = entries.filter(({ failure }) => failure?.errorCode === 'HTTP_STATUS').map((entry) => entry.url);
  const left = {
    ...trail,
    ...(isMap && { mapped: visited.slice(0, MAX_TRAIL_URLS).map((entry) => entry.url) }),
    gone: [...new Set([...gone, ...trail.gone])].slice(0, MAX_TRAIL_URLS),
  };
  memory.set(trailKey, left, 2 * JSON.stringify(left).length);
  site.dropLesserEditions(!isMap);

  const { fields, lists, line, ...told } = reportOf(site, stopReason, isMap ? undefined : trail.gone);
  const size = { maxChars, isPiecewise: args.maxChars === undefined };
  const budget = budgetOf(settings, size, call.forModel, REPLY_FRAME_TOKENS);
  spend(budget, line);
  const reply: SiteReply = await write(budget);
  const warnings = [...told.warnings, ...told.failureWarnings, ...(reply.warnings ?? [])];
  const markdown = `${(line + reply.markdown).trimEnd()}\n`;
  return { url: asked.href, ...fields, passages: [], pages: [], ...reply, ...lists, warnings, markdown };
}

/** Answers a question from a whole site, or maps it. At the deadline it replies with what it has. */
export function readSite(service: ReaderService, args: SiteArguments, call: Call): Promise<SiteResult> {
  const timeoutMs = service.settings.siteTimeoutMs;
  return service.timed({ ...call, timeoutMs }, (timedCall) => crawlAndReply(service, args, timedCall));
}
