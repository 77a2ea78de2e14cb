import { CAPTION } from './blocks.js';
import { isBold, share } from './lines.js';
import { isBullet } from './markers.js';
import { Tally } from './tally.js';
import type { Block, Line, Paragraph } from './types.js';

const SECTION_NUMBER = /^(?:\d{1,2}|[A-Z](?=\.)|[IVX]+(?=\.))((?:\.\d{1,3})*)\.? /;

interface Style {
  key: string;
  /** Larger for a style that stands out more. */
  rank: number;
}

/** Marks the paragraphs that their type shows to be headings, at levels that agree with those from bookmarks. */
export function markHeadings(blocks: Block[], bodySize: number): void {
  const known = new Map<string, Tally<number>>();
  const styles = new Map<string, Style>();
  const found = new Map<Paragraph, Style>();
  for (const [index, block] of blocks.entries()) {
    if (block.kind !== 'paragraph') continue;
    if (!block.level && !looksLikeHeading(block, blocks[index + 1], bodySize)) continue;
    const style = styleOf(block);
    styles.set(style.key, style);
    if (block.level) {
      const levels = known.get(style.key) ?? new Tally();
      levels.add(block.level);
      known.set(style.key, levels);
    } else found.set(block, style);
  }

  // A style that is only on the title page, such as the authors', takes no level from the sections.
  const recurring = new Set([...found].filter(([block]) => block.page > 1).map(([, { key }]) => key));
  const levels = new Map<string, number>();
  let level = 0;
  for (const { key } of [...styles.values()].sort((a, b) => b.rank - a.rank)) {
    const own = known.get(key)?.commonest();
    levels.set(key, own ?? level + 1);
    if (own || known.size === 0 || (level > 0 && recurring.has(key))) level = own ?? level + 1;
  }

  const shallowest = new Map<string, number>();
  for (const [block, { key }] of found) {
    const depth = numberDepth(block);
    if (depth !== undefined) shallowest.set(key, Math.min(depth, shallowest.get(key) ?? depth));
  }
  for (const [block, { key }] of found) {
    // Sections and subsections may share a style, and differ in their numbers alone.
    const deeper = known.has(key) ? 0 : Math.max(0, (numberDepth(block) ?? 0) - (shallowest.get(key) ?? 0));
    block.level = (levels.get(key) as number) + deeper;
  }
}

function numberDepth({ lines }: Paragraph): number | undefined {
  return SECTION_NUMBER.exec(lines[0]?.text ?? '')?.[1]?.split('.').length;
}

function styleOf({ lines }: Paragraph): Style {
  const line = lines.at(-1) as Line;
  const size = Math.round(largestSize(line) * 2) / 2;
  const rank =
    size + (isBold(line) ? 0.2 : 0) + (isCapitals(line.text) && size < 13 ? 0.1 : 0) - (isItalic(line) ? 0.05 : 0);
  return { key: rank.toFixed(2), rank };
}

/** Small capitals are often imitated with smaller type. */
function largestSize(line: Line): number {
  return isCapitals(line.text) ? line.words.reduce((size, word) => Math.max(size, word.size), 0) : line.size;
}

function isCapitals(text: string): boolean {
  return /\p{Lu}{4}|\p{Lu} \p{Lu}{3}/u.test(text) && !/\p{Ll}/u.test(text);
}

function isItalic(line: Line): boolean {
  return share(line, ({ font }) => font.italic) > 0.7;
}

function looksLikeHeading(block: Paragraph, next: Block | undefined, bodySize: number): boolean {
  const { lines, role, marker, page } = block;
  if (role !== 'text' || isBullet(marker) || lines.length > 4) return false;
  const first = lines[0] as Line;
  const text = lines.map((line) => line.text).join(' ');
  if (text.length > 200 || !/\p{L}{2}|\p{Lo}/u.test(text) || CAPTION.test(text) || /[,;]$/.test(text)) return false;
  if (share(first, ({ font }) => font.math) > 0.3) return false;

  const scale = largestSize(first) / bodySize;
  const bold = lines.every(isBold);
  const numbered = SECTION_NUMBER.test(text);
  const following = next?.kind === 'paragraph' ? next.lines[0] : undefined;
  const leadsText =
    next !== undefined &&
    (!following ||
      (next.kind === 'paragraph' && (next.lines.length > 1 || next.marker !== undefined)) ||
      /[.:。]$/.test(following.text) ||
      SECTION_NUMBER.test(following.text));
  const isSentence = /[.。]$/.test(text) && text.length > 60;
  if (scale >= 1.3) return !isSentence || scale > 1.6;
  if (lines.length > 2 || isSentence || (/^\p{Ll}/u.test(text) && scale < 1.1)) return false;
  // Authors and their addresses are a little larger than the text too.
  if (scale >= 1.12) return page > 1 ? bold || numbered || leadsText : numbered || (leadsText && !/[@,]/.test(text));
  if (scale < 0.88 || text.length > 120) return false;
  if (bold) return !/[.:。：]$/.test(text) && (numbered || leadsText);
  if (/[.:]$/.test(text) || !leadsText) return false;
  return numbered
    ? isCapitals(text) || (isItalic(first) && !marker)
    : /^(?:ABSTRACT|REFERENCES|ACKNOWLEDGE?MENTS?)$/.test(text);
}
