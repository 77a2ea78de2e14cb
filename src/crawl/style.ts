// How a site's passages are shown: without what every page repeats, under their page's title, headings and URL.
import { framed } from '../document/answer.js';
import { blocksOf, blocksWithin } from '../document/blocks.js';
import { headingPathOf, type Passage } from '../document/passages.js';
import { type Place, pathLine } from '../document/places.js';
import { shortened } from '../document/sections.js';
import { formatAddress } from '../markdown/addresses.js';
import { escapeText } from '../markdown/escape.js';
import type { ReadPage } from './site.js';

/** Text is furniture when it stands on this many pages, and on this share of those read. */
const FURNITURE = { pages: 3, share: 0.6 };
const TITLE_SEPARATOR = /\s+[|—–·•:-]\s+|:\s+/;
/** "Parameters:" and "Default: none" repeat, but belong to their entry. */
const LABEL = /^\s*\*\*.*\*\*$|:$|^[^:\n]{1,20}:\W[^\n]{1,40}$/;

/** The URL of a place, or of the nearest around it that has an id. A section without one goes by its slug. */
export function urlOf({ entry: { url }, document }: ReadPage, within: Place | undefined): string {
  let place = within;
  while (place?.kind && place.ids.length === 0) place = place.parent;
  // An id of the whole content, such as a skip link's target, names no place in it.
  if (!place || (place.start === 0 && place.end >= document.markdown.trimEnd().length)) return url;
  const name = encodeURI((place.ids[0] ?? place.slug).toWellFormed());
  if (!url.includes('#')) return `${url}#${name}`;
  // A route is a fragment already. docsify takes a heading as its parameter.
  return document.source === 'native-markdown' ? `${url}?id=${name}` : url;
}

function paragraphsOf(page: ReadPage): Set<string> {
  const { document } = page;
  page.paragraphs ??= new Set(blocksOf(document).map(({ start, end }) => document.markdown.slice(start, end)));
  return page.paragraphs;
}

export function styleOf(pages: ReadPage[]) {
  const least = Math.max(FURNITURE.pages, FURNITURE.share * pages.length);
  const isFurniture = (block: string) =>
    !LABEL.test(block) && pages.filter((page) => paragraphsOf(page).has(block)).length >= least;
  const names = pages.map(({ document: { metadata, headings } }) =>
    [metadata.title, headings[0]?.text].flatMap((text) => text?.toLowerCase().split(TITLE_SEPARATOR) ?? []),
  );
  const isSiteName = (text: string) => names.filter((own) => own.includes(text.toLowerCase())).length >= least;

  /** Without the site's name before or after it. */
  function titleOf({ document, entry }: ReadPage): string {
    const { title = entry.label } = document.metadata;
    const own = title.split(TITLE_SEPARATOR).filter((part) => !isSiteName(part));
    const [first, last] = [own[0], own.at(-1)];
    return shortened(first && last ? title.slice(title.indexOf(first), title.lastIndexOf(last) + last.length) : title);
  }

  const sourceOf = (page: ReadPage, passage: Passage, lead = passage) => ({
    url: urlOf(page, lead.place),
    title: titleOf(page),
    headingPath: headingPathOf(passage).filter((heading, depth) => depth > 0 || !isSiteName(heading)),
  });

  return {
    sourceOf,

    labelOf(page: ReadPage, passage: Passage, lead = passage): string {
      const { url, title, headingPath } = sourceOf(page, passage, lead);
      const [first] = headingPath;
      // A page's first heading is most often its title.
      const steps = first && (title.includes(first) || first.includes(title)) ? headingPath : [title, ...headingPath];
      return `**§ ${escapeText(pathLine(steps))}**\n<${formatAddress(url)}>\n\n`;
    },

    /** An entry loses nothing. A section's own heading goes, as the label gives that. */
    textOf({ document }: ReadPage, passage: Passage): string {
      const { markdown } = document;
      const { place } = passage;
      let text = '';
      let position = passage.start;
      for (const { start, end, kind } of place?.kind ? [] : blocksWithin(blocksOf(document), passage)) {
        if (kind === 'heading' ? start !== place?.start : !isFurniture(markdown.slice(start, end))) continue;
        text += markdown.slice(position, start);
        position = end + (/^\n*/.exec(markdown.slice(end, end + 2))?.[0].length ?? 0);
      }
      text = (text + markdown.slice(position, passage.end)).trimEnd();
      return text && framed(passage, text);
    },
  };
}
