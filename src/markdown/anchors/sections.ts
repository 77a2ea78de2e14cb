// Where a heading's section is not simply all from it to the next heading of its rank.
import type { Heading } from '../../document/types.js';
import type { Element } from '../../tree/nodes.js';
import { findAncestor } from '../../tree/search.js';
import type { Extent } from '../output.js';
import { countPieces, firstClassOf, isLike, spells, type WrittenTree, wasWritten } from './written-tree.js';

/** What a heading's wrapper may show before it, such as a version and a link to the source. */
const MAX_LEAD = { pieces: 2, chars: 400, levels: 2 };
const MAX_HOLDER_LEVELS = 4;
const FIELD = /^(?:types?|parameters|arguments|returns?|return value|throws|examples?|see also):?$/i;

/** The short lines that stand before a heading in a named wrapper of the two. */
function leadOf(index: number, tree: WrittenTree): Extent | undefined {
  const { headingElements } = tree.writer;
  const element = headingElements[index] as Element;
  const wrapper = findAncestor(element, ({ firstPiece }) => firstPiece < element.firstPiece, MAX_LEAD.levels);
  if (!wrapper?.attributes.id || !wasWritten(wrapper) || wrapper.endPiece !== element.endPiece) return undefined;
  const lead = { firstPiece: wrapper.firstPiece, endPiece: element.firstPiece };
  const holdsAnother = (headingElements[index - 1]?.firstPiece ?? -1) >= lead.firstPiece;
  const isShort = countPieces(lead) <= MAX_LEAD.pieces && tree.charsOf(lead) <= MAX_LEAD.chars;
  return isShort && !holdsAnother ? lead : undefined;
}

/** Records the lines before each heading that belong to it, and the end of the entry that it opens or stands in. */
export function boundSections(tree: WrittenTree, entries: Extent[]): void {
  const { headings, headingElements, output } = tree.writer;
  const counts = new Map<string, number>();
  for (const { text } of headings) counts.set(text, (counts.get(text) ?? 0) + 1);

  /** Signatures that follow each other share a description. */
  function isOverload(index: number): boolean {
    const [before, element] = [headingElements[index - 1], headingElements[index] as Element];
    return before?.endPiece === element.firstPiece && !!firstClassOf(element) && isLike(before, element);
  }

  /** Whether a box that opens with a heading is all of that heading's section. */
  function holdsEntry(box: Element, index: number): boolean {
    const [{ level, ids, text }, element] = [headings[index] as Heading, headingElements[index] as Element];
    const likes = tree.likesOf(box);
    const inRun =
      likes.length > 0 && likes.every((like) => tree.nextHeading(like.firstPiece) <= like.firstPiece + MAX_LEAD.pieces);
    if (level === 1 || !(inRun || /^(?:article|details|li)$/.test(box.name))) return false;
    const after = tree.headingFrom(box.endPiece);
    let isOutranked = false;
    for (let at = index + 1; at < after; at++) {
      const inner = headings[at] as Heading;
      if (inner.level > level) continue;
      const isField = inRun && (counts.get(inner.text) as number) > 1;
      const isMisranked = inner.level < level && (FIELD.test(inner.text) || (inRun && !!element.attributes.id));
      if (!isOverload(at) && !isField && !isMisranked) return false;
      isOutranked = true;
    }
    // A box may be only a header, with the description or the members after it.
    return (
      isOutranked ||
      (ids.some((id) => spells(id, text)) && !tree.isLabel(box) && (headings[after]?.level ?? 0) <= level)
    );
  }

  // A heading within an entry ends with it at the latest.
  for (const entry of entries) {
    const first = tree.headingFrom(entry.firstPiece + 1);
    let level = Infinity;
    for (let at = tree.headingFrom(entry.endPiece) - 1; at >= first; at--) {
      const heading = headings[at] as Heading;
      if (heading.level < level) heading.endOffset = output.rangeOf(entry).end;
      level = Math.min(level, heading.level);
    }
  }
  headings.forEach((heading, index) => {
    const element = headingElements[index] as Element;
    const lead = leadOf(index, tree);
    if (lead) heading.leadOffset = output.rangeOf(lead).start;
    const opens = ({ firstPiece, endPiece }: Element) =>
      firstPiece === (lead ?? element).firstPiece && endPiece > element.endPiece;
    const box = findAncestor(element, (above) => opens(above) && holdsEntry(above, index), MAX_HOLDER_LEVELS);
    const end = box ? output.rangeOf(box).end : isOverload(index) && headings[index - 1]?.endOffset;
    if (end && end > heading.offset) heading.endOffset = end;
  });
}
