import { unescape as percentDecode } from 'node:querystring';
import { withoutFragment } from '../net/url.js';
import type { Site } from './site.js';

function parseGist(url: URL) {
  const [, owner, id, revision = ''] = /^\/([\w-]+)\/([\da-f]+)(\/[\da-f]{40})?\/?$/i.exec(url.pathname) ?? [];
  return {
    id,
    /** What `#file-…` says of a file's name: lower case, with a dash for dots, spaces and other marks. */
    slug: percentDecode(/^#file-(.+?)(?:-L\d[\dLC-]*)?$/.exec(url.hash)?.[1] ?? ''),
    urlOf: (name: string) =>
      `https://gist.githubusercontent.com/${owner}/${id}/raw${revision}/${encodeURIComponent(name)}`,
  };
}

const slugOf = (name: string) => (name.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? []).join('-');

export const gists: Site = {
  takes: (url) => url.host === 'gist.github.com',
  sources(url) {
    const { id, slug, urlOf } = parseGist(url);
    // The likeliest name. If the gist has such a file, that file has this slug.
    return id && slug ? [urlOf(slug.replace(/-(?=[^-]+$)/, '.'))] : [];
  },
  // Only a gist's page has its files' true names. Unless exactly one is meant, the page, which shows them all, stands.
  pointsTo({ resolvedUrl, bytes }, url) {
    const { id, slug, urlOf } = parseGist(url);
    if (!id || resolvedUrl !== withoutFragment(url)) return [];
    const rawLink = new RegExp(`href="[^"\\s]{0,100}/${id}/raw/[\\da-f]{40}/([^"/\\s]+)"`, 'gi');
    const links = new TextDecoder().decode(bytes).matchAll(rawLink);
    const names = new Set(Array.from(links, ([, name = '']) => percentDecode(name.replaceAll('&amp;', '&'))));
    const meant = [...names].filter((name) => !slug || slugOf(name) === slugOf(slug));
    return meant.length === 1 ? meant.map(urlOf) : [];
  },
};
