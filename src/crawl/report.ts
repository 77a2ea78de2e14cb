import { formatAddress } from '../markdown/addresses.js';
import { counted } from '../text/counted.js';
import { groupBy } from '../text/group-by.js';
import { quote } from '../text/quote.js';
import type { Entry, Fate } from './entry.js';
import { SKIP_REASONS, type SkipReason, STOP_REASONS, type StopReason } from './reasons.js';
import type { Site } from './site.js';

const MAX_LISTED = 1000;
/** These lose nothing that an answer could have used. */
const ROUTINE = new Set<SkipReason>(['outside', 'excluded', 'copy', 'same', 'file']);

export function firstFew(items: string[], separator: string, most = 3): string {
  return (
    items.slice(0, most).join(separator) + (items.length > most ? `${separator}and ${items.length - most} more` : '')
  );
}

const urlsOf = (entries: { url: string }[]) =>
  firstFew(
    entries.map(({ url }) => quote(url)),
    ', ',
  );

/** A plan only runs out. Whether that leaves nothing is for the ledger to say. */
function stopReasonOf(site: Site, planned: StopReason, count: (fate: Fate) => number): StopReason {
  if (planned !== 'complete' && planned !== 'mapped') return planned;
  if (!count('read') && site.catalog.start.failure?.errorCode === 'NEEDS_JAVASCRIPT') return 'shells';
  if (site.gaps.size || count('endless') || count('overflow')) return 'unlisted';
  return planned === 'complete' && count('unread') ? 'answered' : planned;
}

/**
 * How the pages were found, what became of each address, and why the crawl stopped. Replies and the exit code all come
 * from this one ledger. For an answer, which is brief, `toldBefore` has the failures that need no second warning.
 */
export function reportOf(site: Site, planned: StopReason, toldBefore?: string[]) {
  const { scope, entries, unlisted } = site.catalog;
  const ledger = groupBy(entries, ({ fate }) => fate);
  const at = (fate: Fate): Entry[] => ledger.get(fate) ?? [];
  const count = (fate: Fate) => at(fate).length + (unlisted.get(fate) ?? 0);
  const reasons = (Object.keys(SKIP_REASONS) as SkipReason[]).filter(count);
  const stopReason = stopReasonOf(site, planned, count);
  const ageSeconds = site.visitor.ageSeconds();
  const fields = {
    scope,
    sources: [...site.sources],
    pagesKnown: count('read') + count('failed') + count('unread'),
    pagesRead: count('read'),
    pagesFailed: count('failed'),
    pagesSkipped: reasons.reduce((sum, reason) => sum + count(reason), 0),
    stopReason,
    ...(ageSeconds !== undefined && { ageSeconds }),
  };

  const found = fields.sources.length ? `found through ${fields.sources.join(', ')}` : 'with no link or index found';
  const counts = `${counted(fields.pagesKnown, 'page')} known, ${found}; ${fields.pagesRead} read, ${fields.pagesFailed} failed.`;
  const told = reasons.filter((reason) => !toldBefore || !ROUTINE.has(reason));
  const line = [
    `Site <${formatAddress(scope)}>: ${counts} Stopped because ${STOP_REASONS[stopReason]}.`,
    told.length && `Skipped: ${told.map((reason) => `${count(reason)} ${SKIP_REASONS[reason]}`).join(', ')}.`,
    site.robots.crawlDelayMs && `robots.txt asks for ${site.robots.crawlDelayMs / 1000} s between requests.`,
    ageSeconds !== undefined && `Cached, up to ${ageSeconds} s old.`,
    stopReason === 'rateLimit' && `Requests to it are paused for ${Math.ceil(site.visitor.pauseMs(scope) / 1000)} s.`,
  ];
  const warnings = [
    site.gaps.size && firstFew([...site.gaps], ' '),
    ...site.warnings,
    count('action') && `Not requested, as they may change something: ${urlsOf(at('action'))}.`,
    count('elsewhere') && `Not followed, as they redirect out of the crawl: ${urlsOf(at('elsewhere'))}.`,
    count('overflow') && 'The site is too large to list. Pass a deeper folder.',
    !fields.pagesKnown &&
      count('excluded') &&
      'No known page passes include and exclude. Loosen them: they are paths, in which * is any text.',
  ].filter((warning) => typeof warning === 'string');

  const failures = at('failed').flatMap(({ url, failure }) => (failure ? { url, ...failure } : []));
  const skippedUrls = reasons.flatMap((reason) =>
    at(reason)
      .slice(0, MAX_LISTED)
      .map(({ url }) => ({ url, reason })),
  );
  const untold = failures.filter(({ url }) => !toldBefore?.includes(url));
  const failureWarnings = [...groupBy(untold, ({ errorCode }) => errorCode)].map(([code, alike]) => {
    const what = code === 'NEEDS_JAVASCRIPT' ? 'came as an empty shell' : `failed with ${code}`;
    return `${counted(alike.length, 'page')} ${what}: ${urlsOf(alike)}. ${alike[0]?.error}`;
  });
  return {
    fields,
    lists: { failures, skippedUrls },
    line: `${line.filter(Boolean).join(' ')}\n\n`,
    warnings,
    failureWarnings,
  };
}
