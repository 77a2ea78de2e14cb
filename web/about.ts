import type { ReadResult } from '../src/reader/results.js';
import { byId, create } from './dom.js';

const SOURCES: Record<ReadResult['source'], string> = {
  html: 'HTML',
  rendered: 'rendered HTML',
  'native-markdown': 'Markdown',
  text: 'text',
  pdf: 'PDF',
};

function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${bytes} bytes`;
  const [amount, unit] = bytes < 999_500 ? [bytes / 1e3, 'kB'] : [bytes / 1e6, 'MB'];
  return `${amount.toFixed(amount < 10 ? 1 : 0)} ${unit}`;
}

function showSize({ markdown, sourceBytes, source }: ReadResult): void {
  const bytes = new Blob([markdown]).size;
  const share = bytes / Math.max(sourceBytes, 1);
  const saving = Math.min(Math.round(100 - share * 100), 99);
  byId('size', HTMLElement).replaceChildren(
    create('strong', {}, formatBytes(bytes)),
    ` from ${formatBytes(sourceBytes)} of ${SOURCES[source]}${saving > 0 ? `, ${saving}% less` : ''}`,
  );
  byId('size-bar', HTMLElement).style.setProperty('--share', `${Math.min(share, 1) * 100}%`);
}

/** What the page says about itself, and how its size has changed. */
export function showAbout(result: ReadResult): void {
  const { title, finalUrl, metadata = {}, fetchedAt, cached } = result;
  document.title = title ? `${title} · Pagewell` : 'Pagewell';
  byId('title', HTMLElement).textContent = title ?? 'Untitled';
  byId('address', HTMLElement).replaceChildren(
    create('a', { href: finalUrl, target: '_blank', rel: 'noopener noreferrer' }, finalUrl.replace(/^https?:\/\//, '')),
  );
  byId('description', HTMLElement).textContent = metadata.description ?? '';
  const fetched = new Date(fetchedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  const facts = {
    Author: metadata.author,
    Published: metadata.publishedAt?.split('T')[0],
    Modified: metadata.modifiedAt?.split('T')[0],
    Fetched: cached ? `${fetched}, cached` : fetched,
  };
  byId('facts', HTMLElement).replaceChildren(
    ...Object.entries(facts).flatMap(([name, value]) =>
      value ? [create('dt', {}, name), create('dd', {}, value)] : [],
    ),
  );
  showSize(result);
}
