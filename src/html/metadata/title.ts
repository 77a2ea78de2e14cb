import { squash } from './text.js';

const SEPARATOR = / [|\-–—·•»/]+ | :: |[|｜]/g;

function withoutSite(title: string, sites: readonly string[]): string {
  const isSite = (part: string) => sites.some((site) => site.length > 2 && squash(part).includes(site));
  const marks = [...title.matchAll(SEPARATOR)];
  const [first, last] = [marks[0], marks.at(-1)];
  if (!first || !last) return title;
  const tail = title.slice(last.index + last[0].length);
  if (isSite(tail) && tail.split(' ').length <= 5) return title.slice(0, last.index).trim() || title;
  return sites.includes(squash(title.slice(0, first.index)))
    ? title.slice(first.index + first[0].length).trim() || title
    : title;
}

/**
 * The page's title without the site's name. `declared` are the titles in its metadata, the best first. A heading
 * that one of them bears out is the title as readers see it.
 */
export function chooseTitle(
  declared: readonly string[],
  headings: readonly string[],
  siteNames: readonly string[],
): string | undefined {
  const sites = siteNames.map(squash);
  const titles = declared.filter((title) => !sites.includes(squash(title)));
  const heading = headings.find((text) => {
    const key = squash(text);
    if (!key || sites.includes(key)) return false;
    return titles.some((title) => {
      const parts = title.split(SEPARATOR).map(squash);
      // The last part of a title names the site, and so does many a logo's h1.
      return parts.length > 1 && key === parts.at(-1)
        ? false
        : parts.includes(key) || (key.length > 15 && squash(title).includes(key));
    });
  });
  return heading ?? (titles[0] ? withoutSite(titles[0], sites) : (headings[0] ?? declared[0]));
}
