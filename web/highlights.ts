// Marks text without changing its nodes. The names are those in styles/content.css.
import { patternOf } from '../src/document/find.js';
import { countLeading } from '../src/text/sorted.js';
import { textsIn } from './dom.js';
import type { wordsIn } from './search.js';

const MAX_MATCHES = 10_000;

/** Later ones are painted over earlier ones. */
const LAYERS = ['passage', 'match', 'current-match'] as const;

/** A browser without highlights still scrolls to each place. */
export function highlight(name: (typeof LAYERS)[number], ranges: AbstractRange[]): void {
  CSS.highlights?.set(name, Object.assign(new Highlight(...ranges), { priority: LAYERS.indexOf(name) }));
}

export const startsIn = (outer: Range, { startContainer, startOffset }: StaticRange): boolean =>
  outer.isPointInRange(startContainer, startOffset);

/** The document's own text under an element, and the way from positions in it to a range. */
function textUnder(root: Element, within?: Range) {
  const pieces: { node: Text; start: number }[] = [];
  let text = '';
  for (const node of textsIn(root)) {
    if (node.parentElement?.closest('button, .passage') || within?.intersectsNode(node) === false) continue;
    pieces.push({ node, start: text.length });
    text += node.data;
  }
  const pieceAt = (position: number) =>
    pieces[countLeading(pieces, ({ start }) => start <= position) - 1] as (typeof pieces)[0];
  function rangeOf(start: number, length: number): StaticRange {
    const [first, last] = [pieceAt(start), pieceAt(start + length - 1)];
    return new StaticRange({
      startContainer: first.node,
      startOffset: start - first.start,
      endContainer: last.node,
      endOffset: start + length - last.start,
    });
  }
  return { text, rangeOf };
}

/** The first occurrences of a text, by the rules of `find`, and whether there are more. */
export function occurrencesUnder(root: Element, sought: string) {
  const { text, rangeOf } = textUnder(root);
  const ranges: StaticRange[] = [];
  for (const { 0: found, index } of text.matchAll(patternOf(sought))) {
    if (ranges.length === MAX_MATCHES) return { ranges, hasMore: true };
    ranges.push(rangeOf(index, found.length));
  }
  return { ranges, hasMore: false };
}

/** The words that `find` gives for a question. */
export function wordsUnder(root: Element, find: typeof wordsIn, query: string, within?: Range): StaticRange[] {
  const { text, rangeOf } = textUnder(root, within);
  const ranges: StaticRange[] = [];
  for (const { start, end } of find(text, query)) {
    const range = rangeOf(start, end - start);
    // A code block is one node, of which a passage may be a part.
    if (within && !startsIn(within, range)) continue;
    if (ranges.push(range) === MAX_MATCHES) break;
  }
  return ranges;
}
