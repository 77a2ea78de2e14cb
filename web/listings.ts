// Answers and maps, written for people from their fields. The server's Markdown for them speaks to a model.

import type { SitePage, SitePassage, SiteResult } from '../src/crawl/results.js';
import { Answer, framed, missOf, type Style } from '../src/document/answer.js';
import { frameOf } from '../src/document/excerpt.js';
import { placesNamed } from '../src/document/lookup.js';
import { headingPathOf } from '../src/document/passages.js';
import { createPageFinder, pathLine } from '../src/document/places.js';
import { createSearch, type Searched } from '../src/document/search.js';
import type { Range } from '../src/document/types.js';
import { formatAddress } from '../src/markdown/addresses.js';
import { escapeLabel, escapeText } from '../src/markdown/escape.js';
import { createPacer } from '../src/scheduling/pacer.js';
import { counted } from '../src/text/counted.js';
import { type ParsedMarkdown, parseMarkdown } from './markdown.js';
import type { OpenPage } from './open-page.js';

const ANSWER_BUDGET = { chars: 8000, tokens: Number.POSITIVE_INFINITY };
/** The title of a link to a folded group, whose URL could also be a page's. */
export const OPENS_GROUP = 'Open this group';

export interface Listing<Lead = SitePassage> {
  markdown: ParsedMarkdown;
  /** Where each passage's label leads, by the label's line. */
  leads: Map<number, Lead>;
}

export interface PageAnswer extends Listing<Range> {
  /** If nothing matches well: the words that the page lacks, and its nearest names. */
  miss?: { missingWords: string[]; suggestions: (Range & { heading: string })[] };
}

/** Each passage's text starts with its label. */
function listingOf<Lead>(passages: { lead: Lead; text: string }[], rest = ''): Listing<Lead> {
  const leads = new Map<number, Lead>();
  let line = 0;
  for (const { lead, text } of passages) {
    leads.set(line, lead);
    line += text.split('\n').length;
  }
  return { leads, markdown: parseMarkdown(passages.map(({ text }) => `${text}\n`).join('') + rest) };
}

/** The entries that a query names, and the passages that best answer it. */
export async function answerFrom(page: OpenPage, query: string, signal: AbortSignal): Promise<PageAnswer> {
  const { document } = page;
  const source = { document, index: await page.index() };
  const pageAt = createPageFinder(document);
  const style: Style<Searched> = {
    labelOf(_, passage) {
      const steps = [pageAt(passage.start) ? `Page ${pageAt(passage.start)}` : [], headingPathOf(passage)].flat();
      return `**§ ${escapeText(pathLine(steps)) || 'Top'}**\n\n`;
    },
    textOf: (_, passage) => framed(passage, document.markdown.slice(passage.start, passage.end)),
  };
  const answer = new Answer(style, ANSWER_BUDGET);
  const named = placesNamed(document, page.places(), query);
  for (const place of named)
    answer.addOrCut(source, { start: place.start, end: place.end, place, ...frameOf(document, place) });
  const findings = await createSearch<Searched>(
    { query },
    [source.index.language],
    createPacer(signal),
  )([source], style);
  answer.addFindings(findings);

  const listing = listingOf<Range>(
    answer.excerpts.map(({ passage, label, markdown }) => ({ lead: passage, text: label + markdown })),
  );
  if (findings.matched || named.length > 0) return listing;
  const { words, nearest } = missOf(findings, [source]);
  return { ...listing, miss: { missingWords: words, suggestions: nearest.map(({ place }) => place) } };
}

const linkTo = (label: string, url: string, title?: string) =>
  `[${escapeLabel(label)}](${formatAddress(url)}${title ? ` "${title}"` : ''})`;

function pageLine({ url, title, depth, folded }: SitePage): string {
  const group = folded ? ` (${linkTo(`+${counted(folded.pages, 'page')}`, folded.url, OPENS_GROUP)})` : '';
  return `${'  '.repeat(depth)}- ${url ? linkTo(title, url) : `**${escapeText(title)}**`}${group}\n`;
}

export function siteListing({ passages, pages, matched }: SiteResult): Listing {
  const labelled = passages.map((lead) => {
    const { url, title, headingPath, markdown } = lead;
    const [first] = headingPath;
    const steps = first && (title.includes(first) || first.includes(title)) ? headingPath : [title, ...headingPath];
    return { lead, text: `**${linkTo(`§ ${pathLine(steps)}`, url)}**\n\n${markdown}\n` };
  });
  const heading =
    matched === undefined || pages.length === 0 ? '' : `## ${matched ? 'More pages' : 'Pages to try'}\n\n`;
  return listingOf(labelled, heading + pages.map(pageLine).join(''));
}
