// From a name that a caller typed to the place that it means.
import { PagewellError } from '../failures/errors.js';
import { quote } from '../text/quote.js';
import { blockAt, blocksOf } from './blocks.js';
import { isLeftOut, type Mapped, placeAt, placeOfId } from './fragments.js';
import { bareName, firstMatches, isCodeName, memberOf, nearestFirst } from './names.js';
import type { Place, Places } from './places.js';
import { fold } from './sections.js';
import { plainLine } from './terms.js';
import type { Document } from './types.js';

const MAX_CANDIDATES = 10;
const MAX_CANDIDATE_CHARS = 60;
const MAX_ROW_NAME_CHARS = 200;
const ITEM_NAME = /^( *)[-*+] (?:\*\*)?`([^`\s=(:]+)/gm;

const comparable = (text: string) => fold(text).replace(/[`\\]/g, '').replace(/’/g, "'").replace(/\s+/g, ' ');

const titlesOf = ({ terms, heading }: Place) => terms ?? [heading];

/** The table rows whose first cell is the name, as in a table of settings. */
function rowsNamed(page: Mapped, name: string): Place[] {
  const rows: Place[] = [];
  if (name.length > MAX_ROW_NAME_CHARS) return rows;
  const word = /[\p{L}\p{N}]+/u.exec(name)?.[0] ?? name;
  for (const block of blocksOf(page)) {
    const table = block.kind === 'table' ? page.markdown.slice(block.start, block.end + 1) : '';
    if (!table.includes(word)) continue;
    const headerChars = /^.*\n.*\n/.exec(table)?.[0].length ?? table.length;
    const header = { start: block.start, end: block.start + headerChars };
    for (const { 0: line, 1: cell = '', index } of table.slice(headerChars).matchAll(/^ *\| (.*?) \|.*\n/gm)) {
      if (!cell.includes(word) || bareName(plainLine(cell)) !== name) continue;
      const start = header.end + index;
      const row = placeAt(page, 'row', { start, end: start + line.length, header });
      if (rows.push({ ...row, slug: name }) > MAX_CANDIDATES) return rows;
    }
  }
  return rows;
}

/** The list item that opens with a name in code, as options are often listed, with all that is indented under it. */
function itemNamed(page: Mapped, name: string): Place[] {
  const { markdown } = page;
  const blocks = blocksOf(page);
  const [item, rival] = [...markdown.matchAll(ITEM_NAME)].filter(
    (match) => match[2] === name && blockAt(blocks, match.index)?.kind === 'item',
  );
  if (!item || rival) return [];
  const { 1: indent = '', index: start } = item;
  const length = markdown.slice(start).search(new RegExp(`\\n\\n? {0,${indent.length}}\\S`));
  return [{ ...placeAt(page, 'item', { start, end: length < 0 ? markdown.length : start + length + 1 }), slug: name }];
}

/** The sections and entries whose whole name this is. Case counts first, since `-a` is not `-A`. */
function placesDeclaring({ all }: Places, typed: string): Place[] {
  const name = bareName(typed);
  const lower = name.toLowerCase();
  return firstMatches([
    () => all.filter((place) => titlesOf(place).includes(typed)),
    () => all.filter(({ names }) => names?.includes(name)),
    () => !name.startsWith('-') && all.filter(({ names }) => names?.some((own) => own.toLowerCase() === lower)),
  ]);
}

/** `removeprefix` for `str.removeprefix`, and `Vec::push` for the `push` on the page of `Vec`. */
function membersNamed({ all, sections }: Places, name: string): Place[] {
  const member = memberOf(name);
  if (member === name)
    return all.filter(({ names }) => names?.some((own) => own.endsWith(name) && memberOf(own) === name));
  const owner = memberOf(name.slice(0, -member.length).replace(/[.:#>-]+$/, ''));
  const isOwned = (place?: Place): boolean =>
    !!place && (place.heading.split(/[^\p{L}\p{N}_$]+/u).includes(owner) || isOwned(place.parent));
  return all.filter(({ names, parent }) => names?.includes(member) && (isOwned(parent) || isOwned(sections[0])));
}

const placesOfId = (page: Mapped, id: string) => [placeOfId(page, id) ?? []].flat();

/** What a query names exactly: entries, sections, or rows of a table. */
export function placesNamed(document: Document, places: Places, query: string): Place[] {
  const page = { ...document, ...places };
  const [isCode, name] = [isCodeName(query), bareName(query)];
  return firstMatches([
    // A heading that is the word itself is a topic, and its best passages say more than all of it.
    () => placesDeclaring(page, query).filter(({ kind, heading }) => kind || isCode || /[(:=]/.test(heading)),
    () => isCode && placesOfId(page, name).filter(({ kind }) => kind !== 'text'),
    () => !/\s/.test(query) && membersNamed(page, name),
    () => isCode && rowsNamed(page, name),
  ]);
}

/**
 * What `section` names: by slug or id, then by whole text or name, then by a unique prefix or substring. Undefined if
 * it is the id of something that was left out of the main content.
 */
export function findSection(document: Document, places: Places, wanted: string): Place | undefined {
  const page = { ...document, ...places };
  const { sections, all } = places;
  // People paste "#id" from a link and "## Heading" from the Markdown.
  const name = wanted.replace(/^#+\s*(?=\S)/, '');
  const needle = comparable(name);
  const isId = wanted.startsWith('#');
  const bySlug = (among: Place[]) => among.filter(({ slug }) => slug === name);
  const byText = (among: Place[], test: (text: string) => boolean) =>
    among.filter((place) => titlesOf(place).map(comparable).some(test));
  const matches = firstMatches([
    () => bySlug(sections),
    () => (isId || sections.some(({ ids }) => ids.includes(name))) && placesOfId(page, name),
    () => byText(sections, (text) => text === needle),
    () => placesOfId(page, name),
    () => isId && bySlug(all),
    () => placesDeclaring(page, name),
    () => bySlug(all),
    () => membersNamed(page, bareName(name)),
    () => byText(sections, (text) => text.startsWith(needle)),
    () => byText(sections, (text) => text.includes(needle)),
    () => rowsNamed(page, bareName(name)),
    () => itemNamed(page, bareName(name)),
    () => !isLeftOut(page, name) && byText(all, (text) => text.includes(needle)),
  ]);
  if (matches.length === 1) return matches[0];
  if (isLeftOut(document, name) && !matches.some(({ heading }) => comparable(heading) === needle)) return undefined;
  if (matches.length > 1) {
    const what = matches.some(({ kind }) => kind) ? 'entries' : 'headings';
    throw new PagewellError(
      'SECTION_AMBIGUOUS',
      matches[0]?.kind === 'row'
        ? `Several table rows match ${quote(wanted)}. Pass it as query instead.`
        : `${matches.length} ${what} match ${quote(wanted)}. Pass one slug: ${listOf(matches)}.`,
    );
  }
  const highestFirst = all.toSorted((a, b) => a.level - b.level);
  const nearest = nearestFirst(highestFirst, name, ({ slug }) => slug);
  const advice = all.length
    ? `Pass a slug, or use mode "outline" to see all ${sections.length}. Nearest: ${listOf(nearest)}.`
    : 'The document has no headings: leave section out.';
  const inText = document.markdown.includes(name) ? 'The text has it: pass it as find. ' : '';
  throw new PagewellError(
    'SECTION_NOT_FOUND',
    `No heading matches ${quote(wanted)}, nor any entry or id. ${inText}${advice}`,
  );
}

const listOf = (places: Place[]) =>
  places
    .slice(0, MAX_CANDIDATES)
    .map(({ slug, heading }) => `${quote(slug, slug.length)} (${quote(heading, MAX_CANDIDATE_CHARS)})`)
    .join(', ');
