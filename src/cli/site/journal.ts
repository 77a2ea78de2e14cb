import { createHash } from 'node:crypto';
import { readSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import type { Catalog } from '../../crawl/catalog.js';
import type { Entry } from '../../crawl/entry.js';
import type { ListedPage } from '../../listings/listing.js';
import { cannotWrite } from '../files.js';
import { parseLine } from '../folder.js';

const MAX_KEPT_SLUG_BYTES = 4 * 2 ** 20;

const listedPage = z.object({
  url: z.url(),
  title: z.string().optional(),
  isInOutline: z.boolean().optional(),
  parent: z.string().optional(),
  group: z.string().optional(),
  role: z.enum(['contents', 'keywords', 'copy']).optional(),
  acts: z.boolean().optional(),
  actsOnLogin: z.boolean().optional(),
});

/** One line for each page read. `links` holds only what no earlier line says. */
const record = z.object({
  version: z.literal(1),
  url: z.url(),
  title: z.string().optional(),
  /** The page that it redirects to, or repeats. */
  sameAs: z.url().optional(),
  links: z.array(listedPage),
  /** Absent if the links do not say whether they act. */
  marksActions: z.boolean().optional(),
  /** For each id in the page, the slug of the heading that it stands under. */
  slugs: z.array(z.tuple([z.string(), z.string()])),
});

export const tagOf = (scope: string, variant: string): string =>
  createHash('sha256').update(`${scope} ${variant}`).digest('hex').slice(0, 8);

/**
 * What saved pages no longer show: their menus, which lead a resumed run to the other pages, and their ids, which
 * links name. It stays on disk, so that memory does not grow with it.
 */
export async function openJournal(folder: string, catalog: Catalog, variant: string, resumes: boolean) {
  const path = join(folder, `pagewell-site-${tagOf(catalog.scope, variant)}.jsonl`);
  const failed = cannotWrite(path);
  const file = await open(path, resumes ? 'a+' : 'w+', 0o600).catch(failed);
  const lines = new Map<string, { position: number; length: number }>();
  const slugsKept = new LRUCache<Entry, Map<string, string>>({ maxSize: MAX_KEPT_SLUG_BYTES });
  const said = new Set<string>();
  let size = 0;
  let writing: Promise<unknown> = Promise.resolve();

  function isNews({ url, isInOutline, actsOnLogin = false }: ListedPage, from: Entry): boolean {
    const key = `${isInOutline ? from.authority : ''} ${actsOnLogin} ${url}`;
    return !said.has(key) && Boolean(said.add(key));
  }

  return {
    /**
     * Gives the catalog what earlier runs learned. The pages that `isSaved` takes then count as read, unless a login is
     * sent and their links must be looked at again.
     */
    async replay(isSaved: (entry: Entry, url: string) => boolean, sendsLogin: boolean): Promise<void> {
      for await (const line of file.readLines({ start: 0, autoClose: false })) {
        const place = { position: size, length: Buffer.byteLength(line) };
        size += place.length + 1;
        const { url, title, sameAs, links = [], slugs = [], marksActions } = parseLine(record, line) ?? {};
        if (url && slugs.length) lines.set(url, place);
        if (sendsLogin && !marksActions) continue;
        const entry = url ? catalog.entryAt(url) : undefined;
        await catalog.add(links, entry);
        if (!url || !entry) continue;
        for (const link of links) isNews(link, entry);
        entry.title ??= title;
        if (entry.state) continue;
        if (sameAs) entry.settle('same', catalog.entryAt(sameAs));
        else if (isSaved(entry, url)) Object.assign(entry, { state: 'read', url });
      }
      size = (await file.stat()).size;
    },

    add(entry: Entry, links: ListedPage[], slugs: [string, string][]): Promise<unknown> {
      const { url, title, movedTo } = entry;
      const news = links
        .filter((link) => isNews(link, entry))
        .map((link) => ({ ...link, acts: link.acts || undefined, actsOnLogin: link.actsOnLogin || undefined }));
      const line = JSON.stringify({
        version: 1,
        url,
        title,
        sameAs: movedTo?.url,
        links: news,
        marksActions: true,
        slugs,
      });
      const place = { position: size + 1, length: Buffer.byteLength(line) };
      if (slugs.length) lines.set(url, place);
      size = place.position + place.length;
      writing = writing.then(() => file.appendFile(`\n${line}`).catch(failed));
      return writing;
    },

    /** The slug of the heading that an id of a saved page stands under. */
    slugOf(entry: Entry, id: string): string | undefined {
      const { position, length } = lines.get(entry.url) ?? { position: 0, length: 0 };
      let slugs = slugsKept.get(entry);
      if (!slugs) {
        const line = Buffer.alloc(length);
        readSync(file.fd, line, 0, length, position);
        slugs = new Map(parseLine(record, line.toString())?.slugs);
        slugsKept.set(entry, slugs, { size: length + 1 });
      }
      return slugs.get(id);
    },

    close: () => file.close(),
  };
}

export type Journal = Awaited<ReturnType<typeof openJournal>>;
