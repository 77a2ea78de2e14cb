import { basename, join } from 'node:path';
import * as z from 'zod';
import { siteArguments } from '../../crawl/arguments.js';
import { type OnVisit, startCrawl } from '../../crawl/crawler.js';
import type { Entry } from '../../crawl/entry.js';
import { planAll } from '../../crawl/plans.js';
import type { StopReason } from '../../crawl/reasons.js';
import { reportOf } from '../../crawl/report.js';
import { noteFailure, type Site } from '../../crawl/site.js';
import type { Document } from '../../document/types.js';
import { PagewellError } from '../../failures/errors.js';
import { normalizeUrl, withoutFragment } from '../../net/url.js';
import { batchPageArguments, readArguments } from '../../reader/arguments.js';
import type { TimedCall } from '../../reader/call.js';
import { slugOf, variantTags } from '../../reader/saved/slug.js';
import type { ReaderService } from '../../reader/service.js';
import { snapshotOf } from '../../reader/snapshot.js';
import { variantOf } from '../../reader/variant.js';
import { createPageLog, interrupted, savedFilesIn } from '../folder.js';
import { drawProgress, EXIT_CODES, print, printNote, printWarnings, toJson } from '../terminal.js';
import { writeIndex } from './index-file.js';
import { openJournal } from './journal.js';
import { linkLocally, slugsOf } from './local-links.js';

export const saveArguments = siteArguments.pick({ url: true, include: true, exclude: true }).extend({
  ...batchPageArguments.pick({ mode: true, links: true, images: true }).shape,
  selector: readArguments.shape.selector,
  maxPages: z.int().min(1).optional(),
  skipExisting: z.boolean().default(false),
  json: z.boolean().default(false),
});

type SaveArguments = z.output<typeof saveArguments>;
type Outcome = { outputDir: string; index: string; succeeded: number; skipped: number };

function summarize(site: Site, planned: StopReason, outcome: Outcome, json: boolean): void {
  const { fields, lists, line, warnings, failureWarnings } = reportOf(site, planned);
  const failed = lists.failures.length;
  if (json) print(toJson({ ...fields, ...outcome, failed, ...lists, warnings: [...warnings, ...failureWarnings] }));
  printNote(line.trim());
  printWarnings(warnings);
  if (lists.skippedUrls.some(({ reason }) => reason === 'endless'))
    printNote('To follow such a series, set a higher --max-pages.');
  printNote(`${outcome.succeeded} saved, ${failed} failed, ${outcome.skipped} skipped. See ${outcome.index}`);
  const isWhole = fields.stopReason === 'complete' || (fields.stopReason === 'maxPages' && !site.gaps.size);
  if (failed || !isWhole) process.exitCode = EXIT_CODES.partial;
}

/** Saves every page in scope, under the names that single pages get. Paths go to stdout, and all else to stderr. */
export async function saveSite(service: ReaderService, folder: string, args: SaveArguments, call: TimedCall) {
  const { url, include, exclude, maxPages, skipExisting, json, ...options } = args;
  const variant = variantOf(options);
  const tags = variantTags(variant);
  const terms = { isSave: true, options, include, exclude, maxEndless: maxPages };
  const { site, start, crawl } = await startCrawl(service, call, withoutFragment(normalizeUrl(url)), terms);
  const { catalog } = site;
  const logPage = createPageLog(tags, !json);
  const earlier = new Set(skipExisting ? (await savedFilesIn(folder, tags)).values() : []);
  // A route has the name that it gets when it is saved alone.
  const variantAt = (address: string) => ({ ...variant, route: variantOf({}, new URL(address)).route });
  const fileOf = (address: string) => `${slugOf(address, variantAt(address))}.md`;
  const journal = await openJournal(folder, catalog, tags, skipExisting);
  const files = new Map<Entry, string>();
  let succeeded = 0;

  function adopt(entry: Entry, address: string): boolean {
    const file = fileOf(address);
    if (earlier.has(file) && entry.isWanted) files.set(entry, file);
    return earlier.has(file);
  }

  async function savePage(entry: Entry, document: Document): Promise<void> {
    const origin = { resolvedUrl: entry.url, finalUrl: entry.url, sourceBytes: 0 };
    const own = variantAt(entry.url);
    const snapshot = await service
      .completed(snapshotOf({ document }, origin), new URL(entry.url), own, call)
      .catch((error: unknown) => {
        if (!(error instanceof PagewellError) || call.signal.aborted) throw error;
        noteFailure(entry, error);
      });
    if (!snapshot) return;
    const { location } = await service.save(call, snapshot, own);
    const { savedPath } = location as { savedPath: string };
    await logPage({ url: entry.url, savedPath, warnings: snapshot.document.warnings });
    files.set(entry, basename(savedPath));
    succeeded++;
  }

  let done = 0;
  const onVisit: OnVisit = async (entry, page) => {
    const { document, listing } = page ?? {};
    // The journal comes first: a file that it lacks would cost the next run the page's ids.
    if (page || entry.state === 'same')
      await journal.add(entry, listing?.pages ?? [], document ? slugsOf(document) : []);
    if (page && entry.isWanted && !adopt(entry, entry.url)) {
      if (document) await savePage(entry, document);
      // Only links were asked for, but a redirect led to a page that is to be saved.
      else entry.state = undefined;
    }
    if (entry.failure) await logPage({ ...entry.failure, url: entry.url });
    drawProgress(++done, Math.max(catalog.size(), done));
  };

  try {
    await journal.replay(adopt, service.backends.fetcher.sendsLogin(catalog.scope));
    done = files.size;
    await onVisit(catalog.start, catalog.start.state === 'read' ? start : undefined);
    const plan = planAll(site, maxPages ?? Number.POSITIVE_INFINITY, (entry) => earlier.has(fileOf(entry.url)));
    const stopReason = await crawl(plan, onVisit);
    const saved = { catalog, journal, files };
    for (const [entry, file] of files) {
      call.signal.throwIfAborted();
      await linkLocally(join(folder, file), entry, saved);
    }
    const index = await writeIndex(folder, saved, tags);
    summarize(site, stopReason, { outputDir: folder, index, succeeded, skipped: files.size - succeeded }, json);
  } catch (error) {
    throw call.signal.aborted ? interrupted() : error;
  } finally {
    await journal.close();
  }
}
