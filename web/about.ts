import type { PageResult } from './api.js';
import { byId, create } from './dom.js';
import type { State } from './state.js';

const SOURCES: Record<PageResult['source'], string> = {
  html: 'HTML',
  rendered: 'rendered HTML',
  'native-markdown': 'Markdown',
  text: 'text',
  pdf: 'PDF',
  office: 'an Office file',
  epub: 'EPUB',
  email: 'a message',
  notebook: 'a notebook',
  feed: 'a feed',
  api: 'the site’s data',
  image: 'an image',
};

function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${bytes} bytes`;
  const [amount, unit] = bytes < 999_500 ? [bytes / 1e3, 'kB'] : [bytes / 1e6, 'MB'];
  return `${amount.toFixed(amount < 10 ? 1 : 0)} ${unit}`;
}

function showSize({ sourceBytes, source }: PageResult, markdown: string, isWhole: boolean): void {
  const bytes = new Blob([markdown]).size;
  const share = bytes / Math.max(sourceBytes, 1);
  const saving = Math.min(Math.round(100 - share * 100), 99);
  byId('size', HTMLElement).replaceChildren(
    create('strong', {}, formatBytes(bytes)),
    ` from ${formatBytes(sourceBytes)} of ${SOURCES[source]}${saving > 0 && isWhole ? `, ${saving}% less` : ''}`,
  );
  byId('size-bar', HTMLElement).style.setProperty('--share', `${Math.min(share, 1) * 100}%`);
}

function showName(title: string, url: string): void {
  document.title = `${title} · Pagewell`;
  byId('title', HTMLElement).textContent = title;
  const [, shown] = /^https?:\/\/(.*)/.exec(url) ?? [];
  const link = shown ? create('a', { href: url, target: '_blank', rel: 'noopener noreferrer' }, shown) : 'A local file';
  byId('address', HTMLElement).replaceChildren(link);
}

function showFacts(facts: Record<string, string | undefined>): void {
  byId('facts', HTMLElement).replaceChildren(
    ...Object.entries(facts).flatMap(([name, value]) =>
      value ? [create('dt', {}, name), create('dd', {}, value)] : [],
    ),
  );
}

/** What the page or site says about itself, and how its size has changed. */
export function showAbout({ place, page, site }: State): void {
  byId('description', HTMLElement).textContent = page?.result.metadata?.description ?? '';
  for (const id of ['size', 'size-bar']) byId(id, HTMLElement).hidden = !page || page.result.pictures !== undefined;
  if (site) {
    const { scope, pagesKnown, pagesRead, sources } = site.result;
    showName(place.query || 'Site map', scope);
    showFacts({ Pages: `${pagesKnown} known, ${pagesRead} read`, 'Found through': sources.join(', ') });
  } else if (page) {
    const { title, finalUrl, metadata = {}, fetchedAt, cached, route } = page.result;
    const fetched = new Date(fetchedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
    showName(title ?? (place.file || finalUrl.split(/[?#]/, 1)[0]?.split('/').at(-1) || 'Untitled'), finalUrl);
    showFacts({
      Author: metadata.author,
      Published: metadata.publishedAt?.split('T')[0],
      Modified: metadata.modifiedAt?.split('T')[0],
      Fetched: place.file ? undefined : `${fetched}${cached ? ', cached' : ''}`,
      Through: route,
    });
    showSize(page.result, page.text, page.pdf?.isWhole ?? true);
  }
}
