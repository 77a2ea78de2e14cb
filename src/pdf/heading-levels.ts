// How far a heading's type stands out, and the levels that follow from that.
import { isBold, isParagraph, joined, shareOfText } from './lines.js';
import { ascending, best, commonest, groupBy, lastOf } from './lists.js';
import type { Block, Line, Paragraph } from './types.js';

export const SECTION_NUMBER = /^(?:\d{1,2}|[A-Z](?=\.)|[IVX]+(?=\.))((?:\.\d{1,3})*)\.? /;
/** A paper's unnumbered sections. */
export const STOCK_TITLE = /^(?:abstract|keywords|references|bibliography|acknowledge?ments?)$/i;

export const isCapitals = (text: string) => /\p{Lu}{4}/u.test(text) && !/\p{Ll}/u.test(text);
export const isItalic = (line: Line) => shareOfText(line, ({ font }) => font.italic) > 0.7;
const depthOf = ({ lines }: Paragraph) => SECTION_NUMBER.exec(lines[0].text)?.[1]?.split('.').length;

export function sizeOf({ lines }: Paragraph): number {
  const line = lastOf(lines);
  // Small capitals are often imitated with smaller type.
  return isCapitals(line.text) ? best(line.words, ({ size }) => size).size : line.size;
}

/** One number for each style, larger for a style that stands out more. */
export function rankOf(block: Paragraph): number {
  const [line] = block.lines;
  const size = Math.round(sizeOf(block) * 2) / 2;
  return size * 20 + (isBold(line) ? 4 : 0) + (isCapitals(line.text) && size < 13 ? 2 : 0) - (isItalic(line) ? 1 : 0);
}

/** Gives the headings that were found by their type levels that agree with those from bookmarks and tags. */
export function assignLevels(blocks: Block[], found: Set<Paragraph>): void {
  const headings = blocks.filter(isParagraph).filter((block) => block.level || found.has(block));
  const hasKnown = headings.some(({ level }) => level);
  const styles = new Map<number, { level: number; isKnown: boolean; shallowest: number }>();
  let level = 0;
  for (const [rank, alike] of [...groupBy(headings, rankOf)].sort(([a], [b]) => b - a)) {
    const known = commonest(
      alike.filter((block) => block.level),
      (block) => block.level,
    );
    const [shallowest = 0] = ascending(alike.flatMap((block) => depthOf(block) ?? []));
    styles.set(rank, { level: known ?? level + 1, isKnown: known !== undefined, shallowest });
    // In a long document, a style that is used once or twice does not push all the others down.
    if (known || (level === 0 ? !hasKnown : alike.length >= Math.min(3, found.size / 12))) level = known ?? level + 1;
  }
  let section: Paragraph | undefined;
  for (const block of headings) {
    if (block.level) section = block;
    const style = found.has(block) && styles.get(rankOf(block));
    if (!style) continue;
    // Sections and subsections may share a style, and differ in their numbers alone.
    const deeper = Math.max(0, (depthOf(block) ?? 0) - style.shallowest);
    const outer = section?.level && sizeOf(block) < sizeOf(section) * 1.05 ? section.level : 0;
    block.level = style.isKnown ? style.level : Math.max(style.level + deeper, outer + 1);
    if (block.page === 1 && STOCK_TITLE.test(joined(block.lines))) block.level = Math.min(2, block.level);
  }
}
