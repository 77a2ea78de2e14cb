// From a URL's fragment or an id to the place that it names.
import { unescape as percentDecode } from 'node:querystring';
import { quote } from '../text/quote.js';
import { countLeading } from '../text/sorted.js';
import { blockAt, blocksOf } from './blocks.js';
import { nearestFirst } from './names.js';
import { levelWithin, type Place, type Places, placeAround } from './places.js';
import { fold, shortened } from './sections.js';
import { plainLine } from './terms.js';
import type { Anchor, Document, Range } from './types.js';

const MAX_TITLE_CHARS = 80;
const MAX_TITLE_SOURCE_CHARS = 2000;
/** The blank line between two blocks, with the marks of the quotes that it is in. */
const MAX_GAP_CHARS = 8;
/** GitHub prefixes ids, and its script follows fragments without the prefix. */
const GITHUB_PREFIX = 'user-content-';
const HTML_ANCHOR = /<[a-z][^<>\n]{0,200}?\s(?:id|name)=["']?([^"'\s<>]+)/gi;
const MAX_SUGGESTIONS = 5;
const MAX_SUGGESTION_CHARS = 120;
/** Text further into its section than this might not be in the first reply. */
const MAX_CHARS_BEFORE_TEXT = 20_000;
/** The top of the page, and a router's paths. */
const NAMES_THE_PAGE = /^(?:top$|[/!]|$)/i;
/** `text=[prefix-,]start[,end][,-suffix]`, which browsers write after `:~:` for a link to a highlight. */
const TEXT_DIRECTIVE = /^text=(?:([^,]*)-,)?([^,]+)(.*?)(?:,-([^,]*))?$/;
const MAX_DIRECTIVES = 8;

export type Mapped = Document & Places;

export interface Landing {
  place?: Place;
  warnings: string[];
  /** Whether the whole body, as opposed to the main content, may have the target. */
  mayBeLeftOut?: boolean;
}

/** A place that is neither a section nor an entry. Its title is how it begins. */
export function placeAt(
  page: Mapped,
  kind: Place['kind'],
  { id = '', start, end, header }: Range & Partial<Anchor>,
): Place {
  const opening = page.markdown.slice(start, Math.min(end, start + MAX_TITLE_SOURCE_CHARS));
  const heading = shortened(opening.split('\n').map(plainLine).find(Boolean) ?? id, MAX_TITLE_CHARS);
  const around = placeAround(page, { start, end });
  const parent = around?.start === start && kind === 'element' ? around.parent : around;
  return { kind, heading, level: levelWithin(parent), slug: id, ids: id ? [id] : [], start, end, header, parent };
}

const firstSectionFrom = ({ sections }: Places, position: number) =>
  sections[countLeading(sections, ({ start }) => start < position)];

/** From a position to the next heading. */
const textFrom = (page: Mapped, start: number, id?: string) =>
  placeAt(page, 'text', { id, start, end: firstSectionFrom(page, start + 1)?.start ?? page.markdown.length });

/** The section that a wrapper is the same thing as: it opens the section, and ends at a heading or with it. */
function sectionWrappedBy(places: Places, { start, end }: Range): Place | undefined {
  const section = firstSectionFrom(places, start);
  if (section?.start !== start || section.end < end) return undefined;
  const boundary = Math.min(firstSectionFrom(places, end)?.start ?? section.end, section.end);
  return boundary - end <= MAX_GAP_CHARS ? section : undefined;
}

/** Markdown that was served as such names places with raw HTML. */
function placeOfRawAnchor(page: Mapped, id: string): Place | undefined {
  const { anchors, markdown } = page;
  if (anchors || !markdown.includes(id)) return undefined;
  const blocks = blocksOf(page);
  for (const { 1: name, index } of markdown.matchAll(HTML_ANCHOR)) {
    const block = name === id && blockAt(blocks, index);
    if (!block || block.kind === 'code') continue;
    const line = markdown.lastIndexOf('\n', index) + 1;
    const section = firstSectionFrom(page, line);
    const opensSection = section && !plainLine(markdown.slice(line, section.start));
    return opensSection ? section : textFrom(page, block.kind === 'item' ? line : block.start, id);
  }
  return undefined;
}

const anchorOf = ({ anchors }: Document, id: string) =>
  anchors?.find((anchor) => anchor.id === id) ?? anchors?.find((anchor) => anchor.id === GITHUB_PREFIX + id);

export const isLeftOut = ({ leftOutIds = [] }: Document, id: string): boolean =>
  leftOutIds.includes(id) || leftOutIds.includes(GITHUB_PREFIX + id);

export function placeOfId(page: Mapped, id: string): Place | undefined {
  const anchor = anchorOf(page, id);
  const headed = page.sections.find(({ ids }) => ids.includes(anchor?.id ?? id));
  if (!anchor) return headed ?? placeOfRawAnchor(page, id);
  const { kind, start, end } = anchor;
  if (kind === 'section') {
    // The anchor ends with the section's heading.
    const found = page.sections.findLast((section) => section.start < end);
    return found && found.start > start ? { ...found, start } : found;
  }
  const entry = kind === 'entry' && page.all.find((place) => place.kind && place.start === start);
  if (entry) return { ...entry, slug: anchor.id, ids: [anchor.id] };
  // An anchor at a paragraph's very end belongs to the heading that follows.
  return (kind === 'text' ? headed : sectionWrappedBy(page, anchor)) ?? placeAt(page, kind, anchor);
}

function sectionOfSlug({ sections }: Places, fragment: string): Place | undefined {
  const exact = sections.find(({ slug }) => slug === fragment.toLowerCase());
  if (exact) return exact;
  // Markdown has no ids, and its hosts make slugs in their own ways: GitHub has "v12" and "a--b" for our "v1-2" and "a-b".
  const joined = (name: string) => fold(name).replace(/[-_\s]/g, '');
  const wanted = joined(fragment);
  const [match, rival] = sections.filter(({ slug }) => joined(slug) === wanted);
  return rival ? undefined : match;
}

function missWarning({ anchors = [], sections }: Mapped, id: string): string {
  const targets = [...anchors.map((anchor) => anchor.id), ...sections.map(({ ids, slug }) => ids[0] ?? slug)];
  const short = [...new Set(targets)].filter(({ length }) => length <= MAX_SUGGESTION_CHARS);
  const nearest = nearestFirst(short, id)
    .slice(0, MAX_SUGGESTIONS)
    .map((target) => quote(`#${target}`, MAX_SUGGESTION_CHARS + 1));
  const advice = nearest.length ? ` The nearest targets are ${nearest.join(', ')}.` : '';
  return `Nothing in the page matches the fragment ${quote(`#${id}`)}, so this is the page from its start.${advice}`;
}

/** A browser would go to the id, so ids come before slugs. It tries the fragment as written before decoding it. */
function landOnId(page: Mapped, encoded: string): Landing {
  const id = percentDecode(encoded);
  if (/^(?:top)?$/i.test(id)) return { place: id ? sectionOfSlug(page, id) : undefined, warnings: [] };
  for (const spelling of new Set([encoded, id])) {
    const place = placeOfId(page, spelling);
    if (!place) continue;
    if (!anchorOf(page, spelling)?.isHidden) return { place, warnings: [] };
    const warning = `The page hides the element ${quote(`#${id}`)}, so this is what it shows in that place. A selector reads the element itself.`;
    return { place, warnings: [warning] };
  }
  const place = sectionOfSlug(page, id);
  if (place || (NAMES_THE_PAGE.test(id) && !isLeftOut(page, id))) return { place, warnings: [] };
  // A menu's own id is often a section's slug too, so what was left out comes last.
  const mayBeLeftOut = isLeftOut(page, encoded) || isLeftOut(page, id);
  return { mayBeLeftOut, warnings: [missWarning(page, id)] };
}

/** Compares words alone, with `gap` after each, since markup and punctuation differ between the page and its Markdown. */
function findLines(markdown: string, directives: string[][], gap: string): Range | undefined {
  const wordsOf = (text: string) => (fold(text).match(/[\p{L}\p{N}\p{M}]+/gu) ?? []).map((word) => word + gap).join('');
  const lines: (Range & { at: number })[] = [];
  let words = gap;
  for (const { 0: line, index } of markdown.matchAll(/.+/g)) {
    lines.push({ start: index, end: index + line.length, at: words.length });
    words += wordsOf(plainLine(line));
  }
  const lineAt = (position: number) => lines[countLeading(lines, ({ at }) => at <= position) - 1] as Range;

  for (const directive of directives) {
    const [before = '', first, last, after = ''] = directive.map(wordsOf);
    if (!first) continue;
    // The context may lie in a part of the page that was left out.
    for (const lead of [before, '']) {
      for (const trail of [after, '']) {
        const found = words.indexOf(gap + lead + first + (last ? '' : trail));
        if (found < 0) continue;
        const from = found + gap.length + lead.length;
        const closing = last ? words.indexOf(last + trail, from + first.length) : -1;
        const to = last && closing >= 0 ? closing + last.length : from + first.length;
        return { start: lineAt(from).start, end: lineAt(to - 1).end };
      }
    }
  }
  return undefined;
}

/** Where a URL's fragment leads. It is given as in the URL, without the `#`. */
export function landOn(document: Document, places: Places, fragment: string): Landing {
  const page = { ...document, ...places };
  const [id = '', encoded = ''] = fragment.split(':~:');
  const directives = encoded.split('&', MAX_DIRECTIVES).flatMap((directive) => {
    const parts = TEXT_DIRECTIVE.exec(directive);
    return parts ? [parts.slice(1).map((part = '') => percentDecode(part))] : [];
  });
  const [, text] = directives[0] ?? [];
  if (!text) return landOnId(page, id);

  // As whole words, or else within words or unspaced text.
  const range = findLines(page.markdown, directives, ' ') ?? findLines(page.markdown, directives, '');
  if (range) {
    const around = placeAround(page, range);
    if (around && range.start - around.start <= MAX_CHARS_BEFORE_TEXT) return { place: around, warnings: [] };
    const place = textFrom(page, range.start);
    return { place: { ...place, end: Math.max(place.end, range.end + 1) }, warnings: [] };
  }
  const { place, warnings } = landOnId(page, id);
  const warning = `The page does not have the fragment's text ${quote(text)}. Try query with some of its words.`;
  return { place, mayBeLeftOut: true, warnings: [warning, ...warnings] };
}
