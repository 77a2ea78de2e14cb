// Which paragraphs are headings, by their tags, or by how their type stands out from the text.
import { overlap, widthOf } from './geometry.js';
import { assignLevels, isCapitals, isItalic, rankOf, SECTION_NUMBER, STOCK_TITLE, sizeOf } from './heading-levels.js';
import { hasGap, isBold, isParagraph, joined, mathShare } from './lines.js';
import { best, commonest, groupBy, lastOf, sum } from './lists.js';
import { CAPTION } from './markers.js';
import type { Block, Line, Paragraph, Word } from './types.js';

// Type sizes, as multiples of the body's.
const SMALLEST_HEADING = 0.88;
const LARGER = 1.12;
const MUCH_LARGER = 1.3;
const DISPLAY = 1.6;
// In ems.
const MAX_STEP_IN_TITLE = 1.9;
const MAX_STEP_TO_TITLE = 3.2;

const MAX_HEADING_CHARS = 200;
/** For a heading that is no larger or bolder than the text. */
const MAX_PLAIN_HEADING_CHARS = 70;
const MAX_BLOCKS_BEFORE_TITLE = 30;

const CHAPTER_LABEL = /^(?:chapter|part|appendix|annex|unit|lesson|kapitel|chapitre) (?:\d{1,2}|[IVX]+|[A-Z])[.:]?$/i;
const DATE = /^(?:\d+\w*\.? \p{L}+|\p{L}+\.?(?: \d+\w*)?),? \d{4}$/u;
const ADMONITION = /^(?:note|tip|hint|warning|caution|important|danger|notice)[:!]?$/i;
const CREDIT = /^(?:sources?|notes?|photo|credit)\s?:|^©|https?:/i;

const textOf = ({ lines }: Paragraph) => joined(lines);

/** Marks the headings that no bookmark names, joins those set as two paragraphs, and returns the title. */
export function markHeadings(all: Block[], bodySize: number): { blocks: Block[]; title: Paragraph | undefined } {
  const blocks: Block[] = [];
  for (const block of all) {
    const first = blocks.at(-1);
    if (first?.kind === 'text' && block.kind === 'text' && areOneTitle(first, block, bodySize)) {
      first.lines.push(...block.lines);
      first.level = block.level;
    } else blocks.push(block);
  }
  const isTagged = markTagged(blocks);
  const flow = blocks.filter(({ kind }) => kind !== 'figure' && kind !== 'aside');
  const prose = groupBy(
    flow.filter(isParagraph).filter((block) => isProse(block) && !block.lines.every(isBold)),
    styleOf,
  );
  // The body of a slide or a box may be larger than the document's, so each page has its own types of running text.
  const isInProseStyle = (block: Paragraph) =>
    sum(prose.get(styleOf(block)) ?? [], (each) => textOf(each).length) > MAX_HEADING_CHARS;
  const isCandidate = (block: Block): block is Paragraph =>
    block.kind === 'text' && mayBeHeading(block) && !isInProseStyle(block);
  const title = findTitle(flow, isCandidate, bodySize);
  const front = findFrontMatter(flow, title);
  const found = new Set<Paragraph>();
  // Backwards, since a heading may be known by the heading under it.
  for (const [index, block] of [...flow.entries()].reverse()) {
    if (!isCandidate(block) || block.level) continue;
    const [previous, next] = [flow[index - 1], flow[index + 1]];
    const scale = sizeOf(block) / bodySize;
    // An author who tags headings means the other bold lines as something else.
    if (isTagged && block !== title && scale < MUCH_LARGER && !SECTION_NUMBER.test(textOf(block))) continue;
    const leadsHeading = isParagraph(next) && (next.level !== undefined || found.has(next));
    const isLabel =
      (leadsHeading && isKicker(block, next)) ||
      (scale < MUCH_LARGER && previous?.kind === 'entry' && next?.kind === 'entry' && previous.page === next.page) ||
      (scale < 1 && next?.kind === 'table' && block.lines[0].x0 - block.margin > block.lines[0].size * 4);
    const setting = { previous, next, scale, leadsHeading, isFront: front.has(block) };
    if (block === title || headsPanel(block, next) || (!isLabel && standsOut(block, setting))) found.add(block);
  }
  assignLevels(blocks, found);
  return { blocks, title };
}

/** Large type is often spaced so widely, or broken so early, that its lines are not seen as one paragraph. */
function areOneTitle(first: Paragraph, second: Paragraph, bodySize: number): boolean {
  const [above, line] = [lastOf(first.lines), second.lines[0]];
  if (line.size < bodySize * LARGER || first.level || first.page !== second.page) return false;
  if (second.marker || SECTION_NUMBER.test(line.text)) return false;
  const step = (line.y - above.y) / Math.max(line.size, above.size);
  if (step < 0.5 || overlap(above, line) <= 0 || first.lines.length + second.lines.length > 4) return false;
  // A chapter's number may stand above its title.
  if (/^(?:\d{1,2}|[IVX]+)\.?$/.test(textOf(first))) return above.size > line.size * 0.8 && step < 3;
  if (CHAPTER_LABEL.test(textOf(first))) return line.size > above.size * 0.95 && step < MAX_STEP_TO_TITLE;
  const [last, next] = [lastOf(above.words), line.words[0]];
  const isAlike = rankOf(first) === rankOf(second) && last.color === next.color && last.tag === next.tag;
  const isClose = step < MAX_STEP_IN_TITLE && !/[.:]$/.test(above.text);
  return isAlike && isClose && !second.level && line.size > bodySize * MUCH_LARGER;
}

/** Gives tagged headings their levels, unless the tags are on running text too. Says whether they can be relied on. */
function markTagged(blocks: Block[]): boolean {
  const levelOf = ({ lines }: Paragraph) => lastOf(lines[0].words).tag?.level;
  const tagged = blocks.filter(isParagraph).filter(levelOf);
  const sound = tagged.filter(
    (block) => block.kind === 'text' && textOf(block).length <= MAX_HEADING_CHARS && !isProse(block),
  );
  if (sound.length < tagged.length * 0.8) return false;
  for (const block of sound) if (!CAPTION.test(textOf(block))) block.level ??= levelOf(block);
  return sound.length > 2;
}

function styleOf({ lines, page }: Paragraph): string {
  // The first line may start with a heading that runs into it.
  const line = lines[lines.length >> 1] as Line;
  const { font, color } = mainWord(line);
  return `${page} ${Math.round(line.size * 2)} ${font.name} ${color}`;
}

/** The longest word in a line's commonest font, whose type stands for the line's. */
function mainWord({ words }: Line): Word {
  const usual = commonest(
    words,
    ({ font }) => font,
    ({ text }) => text.length,
  );
  return best(words, ({ font, text }) => (font === usual ? text.length : -1));
}

function isProse({ lines }: Paragraph): boolean {
  const [first, last] = [lines[0], lastOf(lines)];
  return lines.length > 1 && first.text.length > 25 && (lines.length > 4 || /[.:。][)"”]?$/.test(last.text.slice(-2)));
}

/** The largest text near the start of the first page, if that is larger than the body's, or else bold. */
function findTitle(
  blocks: Block[],
  isCandidate: (block: Block) => block is Paragraph,
  bodySize: number,
): Paragraph | undefined {
  let title: Paragraph | undefined;
  let size = bodySize * LARGER;
  const start = blocks.slice(0, MAX_BLOCKS_BEFORE_TITLE).filter((block) => block.page === 1);
  const isOpening = (block: Block): block is Paragraph =>
    isCandidate(block) && !isProse(block) && !/[:：]$/.test(textOf(block));
  for (const block of start.filter(isOpening)) {
    if (SECTION_NUMBER.test(textOf(block)) || STOCK_TITLE.test(textOf(block))) {
      if (title) break;
      continue;
    }
    if (block.isMarginal && sizeOf(block) < bodySize * MUCH_LARGER) continue;
    if (sizeOf(block) > size) [title, size] = [block, sizeOf(block) * 1.02];
  }
  const isBoldTitle = (block: Paragraph) =>
    block.lines.every(isBold) &&
    !block.isMarginal &&
    sizeOf(block) > bodySize * 0.95 &&
    /^\p{L}+ .* .*[^.]$/u.test(textOf(block));
  return title ?? start.slice(0, 3).filter(isOpening).find(isBoldTitle);
}

/** What follows the title on the first page, up to the first running text or section. */
function findFrontMatter(blocks: Block[], title: Paragraph | undefined): Set<Block> {
  const front = new Set<Block>();
  for (const block of title ? blocks.slice(blocks.indexOf(title) + 1) : []) {
    if (block.page > 1 || block.kind === 'table') break;
    if (!isParagraph(block)) continue;
    if (isText(block, true) || STOCK_TITLE.test(textOf(block))) break;
    front.add(block);
  }
  return front;
}

function mayBeHeading(block: Paragraph): boolean {
  if (block.marker?.length === 1 || block.lines.length > 4) return false;
  const text = textOf(block);
  return (
    text.length <= MAX_HEADING_CHARS &&
    /\p{L}{2}|\p{Lo}/u.test(text) &&
    ![/[,;]$/, CAPTION, ADMONITION, CREDIT].some((other) => other.test(text)) &&
    !block.lines.some((line) => hasGap(line, SECTION_NUMBER.test(text) && !block.isMarginal ? 7 : 3)) &&
    mathShare(block.lines[0]) < 0.3
  );
}

/** Whether a line only introduces the larger heading right under it, as the name of a series does. */
function isKicker(block: Paragraph, heading: Paragraph): boolean {
  const [line, below] = [lastOf(block.lines), heading.lines[0]];
  const step = (below.y - line.y) / below.size;
  return block.page === heading.page && below.size > line.size * 1.15 && step > 0 && step < MAX_STEP_TO_TITLE;
}

/** A panel's head may be smaller than its text, and differ in colour alone. */
function headsPanel(block: Paragraph, next: Block | undefined): boolean {
  if (!block.opensPanel || block.marker || block.lines.length > 2 || /[.。]$/.test(textOf(block))) return false;
  return isParagraph(next) && !next.opensPanel && styleOf(next) !== styleOf(block);
}

/** Whether a block is such as follows a heading, and not an author's address or another label of a figure. */
function isText(block: Block | undefined, isFront: boolean): boolean {
  if (!isParagraph(block)) return block !== undefined;
  const last = lastOf(block.lines);
  const isSentence =
    /[.:?!。：][)"”]?$/.test(last.text.slice(-2)) && !/^[\d∗*†]|\b(?:Inc|Ltd|Corp)\.$/.test(textOf(block));
  if (block.marker || block.kind === 'entry' || isSentence) return true;
  if (!isFront) return block.lines.length > 1 || widthOf(last) > last.size * 15;
  return block.lines.length > 2 && block.lines.slice(0, 2).every((line) => line.words.length > 6);
}

/** Whether a line has room above it, and under it running text in another face or colour. */
function isSetOff(previous: Block | undefined, block: Paragraph, next: Block | undefined): boolean {
  if (!isParagraph(next) || next.page !== block.page || block.marker || block.lines.length > 1) return false;
  const [line, below] = [block.lines[0], next.lines[0]];
  const above = isParagraph(previous) && previous.page === block.page ? previous.lines.at(-1) : undefined;
  const [own, text] = [mainWord(line), mainWord(below)];
  const isEven = line.words.every(
    ({ font, color, href }) => font.name === own.font.name && color === own.color && !href,
  );
  const differs = own.font.name !== text.font.name || own.color !== text.color || isCapitals(line.text);
  const room = above && above.y < line.y ? line.y - above.y : Infinity;
  return (
    isEven &&
    // A term, whose description completes the sentence.
    !/^\p{Ll}+ /u.test(below.text) &&
    differs &&
    !own.font.monospace &&
    line.size > below.size * 0.97 &&
    below.y > line.y &&
    below.y - line.y < Math.min(room * 0.95, line.size * 3.2) &&
    (next.lines.length > 1 || next.marker !== undefined) &&
    line.x0 < below.x0 + line.size
  );
}

interface Setting {
  previous?: Block;
  next?: Block;
  /** The paragraph's size, as a multiple of the body's. */
  scale: number;
  /** Whether it is between the title and the text, like authors and dates. */
  isFront: boolean;
  leadsHeading: boolean;
}

function standsOut(block: Paragraph, { previous, next, scale, isFront, leadsHeading }: Setting): boolean {
  const leadsText = isText(next, isFront);
  const { lines, marker } = block;
  const first = lines[0];
  const text = textOf(block);
  const bold = lines.every(isBold);
  const numbered = SECTION_NUMBER.test(text);
  const isSentence = /[.。:]$/.test(text) && text.length > 60;
  if (STOCK_TITLE.test(text)) return bold || scale > 1.05 || isCapitals(text);
  if (isSentence && scale < DISPLAY) return false;
  // The first page has large type that heads nothing: a subtitle, the authors, a date.
  if (block.page === 1 && (DATE.test(text) || text.includes('@'))) return false;
  // "I. Introduction" has the form of a name.
  const isSection = numbered && leadsText && !/,| and \p{Lu}\. /u.test(text);
  if (isFront && !isSection && (isNames(text) || (!numbered && !leadsText && !(leadsHeading && bold)))) return false;
  if (scale >= MUCH_LARGER) return true;
  if (lines.length > 2 || (block.isMarginal && !(bold && (numbered || scale >= LARGER)))) return false;
  const leads = leadsText || leadsHeading;
  if (scale >= LARGER) return numbered || (bold && block.page > 1) || (leads && (bold || !/@|[.。]$/.test(text)));
  if (scale < SMALLEST_HEADING || text.length > 120 || /^\p{Ll}\S* /u.test(text)) return false;
  if (numbered && isCapitals(text)) return leads;
  if (/[.。]$/.test(text)) return false;
  if (/[:：]$/.test(text)) return bold && leadsText && isSetOff(previous, block, next);
  if (bold) return leads || (numbered && !marker);
  if (numbered && leadsText && isItalic(first) && lines.length === 1) return !hasGap(first, 3);
  const isTitle = text.length <= MAX_PLAIN_HEADING_CHARS && /^[\p{Lu}\d]/u.test(text) && !/[=)]$| = /.test(text);
  return isTitle && isSetOff(previous, block, next);
}

/** Whether text is a list of people: "A. Smith, Bo Li and C. de Vries". */
function isNames(text: string): boolean {
  const names = text
    .replace(/[\d∗*†‡§]/g, '')
    .split(/\s*(?:[,;·&]|\band\b)\s*/)
    .filter(Boolean);
  const isName = (name: string) =>
    /^\p{Lu}[\p{L}.'’-]*(?: (?:\p{Lu}[\p{L}.'’-]*|van|von|der?|da)){1,3}$/u.test(name.trim());
  return names.every(isName) && (names.length > 2 || /\b\p{Lu}\. |\p{Ll}[\d∗*†‡]/u.test(text));
}
