import { readFile } from 'node:fs/promises';
import { unescape as percentDecode } from 'node:querystring';
import Slugger from 'github-slugger';
import { withTargets } from '../../convert/markdown-links.js';
import type { Catalog } from '../../crawl/catalog.js';
import type { Entry } from '../../crawl/entry.js';
import { UNTRUSTED_COMMENT } from '../../document/front-matter.js';
import type { Document } from '../../document/types.js';
import { fileError } from '../../failures/file-error.js';
import { formatAddress } from '../../markdown/addresses.js';
import { withoutFragment } from '../../net/url.js';
import { writeAtomically } from '../../reader/saved/atomic-write.js';
import { SAVED_FILE_NAME } from '../../reader/saved/slug.js';
import { countLeading } from '../../text/sorted.js';
import type { Journal } from './journal.js';

const END_OF_HEAD = `\n---\n${UNTRUSTED_COMMENT}\n`;

export interface SavedSite {
  catalog: Catalog;
  journal: Journal;
  /** The name of each saved page's file. */
  files: Map<Entry, string>;
}

/** Markdown has no ids, so each becomes the slug that viewers give the heading above it. */
export function slugsOf({ headings, anchors = [] }: Document): [id: string, slug: string][] {
  const slugger = new Slugger();
  const slugs = headings.map(({ text }) => slugger.slug(text));
  const slugAt = (position: number) =>
    slugs[countLeading(headings, ({ offset, leadOffset = offset }) => leadOffset <= position) - 1] ?? '';
  const byId = new Map(anchors.map(({ id, start }) => [id, slugAt(start)]));
  for (const [index, { ids }] of headings.entries()) for (const id of ids) byId.set(id, slugs[index] as string);
  return [...byId].filter(([id, slug]) => id !== slug);
}

function localAddressOf(address: string, from: Entry, { catalog, journal, files }: SavedSite): string {
  const url = SAVED_FILE_NAME.test(address.split('#', 1)[0] as string) ? undefined : URL.parse(address, from.url);
  if (!url) return address;
  const isRoute = /^#!?\//.test(url.hash);
  const named = catalog.find(isRoute ? url.href.replace(/\?id=.*/, '') : withoutFragment(url));
  const entry = named?.movedTo?.movedTo ?? named?.movedTo ?? named;
  if (!entry || !files.has(entry)) return URL.canParse(address) ? address : formatAddress(url.href);
  const id = percentDecode(isRoute ? (url.hash.split('?id=')[1] ?? '') : url.hash.slice(1));
  const slug = id && (journal.slugOf(entry, id) ?? id);
  // A link within the page names its file too, so that a later run can tell that it was done.
  return formatAddress(`${files.get(entry)}${slug && `#${slug}`}`);
}

/** Points a saved page's links at the other saved pages. Only at the end of a crawl is it known which those are. */
export async function linkLocally(path: string, entry: Entry, site: SavedSite): Promise<void> {
  try {
    const text = await readFile(path, 'utf8');
    const body = text.slice(text.indexOf(END_OF_HEAD) + END_OF_HEAD.length);
    const linked = withTargets(body, (address) => localAddressOf(address, entry, site));
    if (linked !== body) await writeAtomically(path, text.slice(0, -body.length) + linked);
  } catch (cause) {
    throw fileError('write', path, cause);
  }
}
