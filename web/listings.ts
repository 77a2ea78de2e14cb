// Answers and maps, written for people from their fields. The server's Markdown for them speaks to a model.

import type { SitePage, SitePassage, SiteResult } from '../src/crawl/results.js';
import { pathLine } from '../src/document/places.js';
import type { Range } from '../src/document/types.js';
import { formatAddress } from '../src/markdown/addresses.js';
import { escapeLabel, escapeText } from '../src/markdown/escape.js';
import { counted } from '../src/text/counted.js';
import { type ParsedMarkdown, parseMarkdown } from './markdown.js';
import type { Findings } from './search.js';

/** The title of a link to a folded group, whose URL could also be a page's. */
export const OPENS_GROUP = 'Open this group';

export interface Listing<Lead = SitePassage> {
  markdown: ParsedMarkdown;
  /** Where each passage's label leads, by the label's line. */
  leads: Map<number, Lead>;
}

export type PageAnswer = Listing<Range> & Pick<Findings, 'miss'>;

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

export const pageAnswer = ({ passages, miss }: Findings): PageAnswer => ({ ...listingOf(passages), miss });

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
  const { leads, markdown } = listingOf(labelled, heading + pages.map(pageLine).join(''));
  // The outline names each run of passages from one page, in place of the headings within them.
  const titles = [...leads]
    .map(([line, { title }]) => ({ text: title, level: 2, line }))
    .filter(({ text }, index, all) => text !== all[index - 1]?.text);
  return { leads, markdown: { ...markdown, headings: [...titles, ...(heading ? markdown.headings.slice(-1) : [])] } };
}
