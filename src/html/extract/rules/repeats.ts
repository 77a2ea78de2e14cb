import { type Range, Totals } from '../../totals.js';
import type { Block, Region } from '../blocks.js';
import type { PageFacts } from '../page-facts.js';
import { blockAt, type Rule, type Selection } from '../selection.js';
import { isDocument } from './documents.js';

/** Anything shorter may be repeated on purpose, like a price or a notice under each item. */
const SHORTEST_COPY = 25;
/** A title's echo has so many words, and follows within so many blocks. */
const [SHORTEST_ECHO, ECHO_BLOCKS] = [3, 4];

/** Quotes repeat by nature, and tabs often differ in a single line. */
const mayRepeat = ({ elements }: Region) =>
  elements.some(({ name, notes }) => name === 'blockquote' || name === 'pre' || notes?.widget === 'tabs');

/** Of a title that is given twice, once for each size of screen or once over its picture, the copy that says less. */
function findEcho(blocks: readonly Block[], first: number, second: number): number | undefined {
  const [earlier, later] = [blocks[first] as Block, blocks[second] as Block];
  const isTitle = later.words - later.numbers >= SHORTEST_ECHO && (later.level || later.linkWords);
  if (second - first > ECHO_BLOCKS || !isTitle || later.codeWords) return undefined;
  if (earlier.href !== undefined && later.href !== undefined && earlier.href !== later.href) return undefined;
  return !earlier.level && (later.level > 0 || earlier.href === undefined) ? first : second;
}

function find(page: PageFacts, selection: Selection): Range[] {
  const { blocks, body } = page;
  const { keep, kept } = selection;
  const found: Range[] = [];
  // The hashes ignore case and punctuation, so only the text itself can tell a copy.
  const lastSeen = new Map<string, number>();
  const fresh = new Totals(blocks, (block, i) => {
    if (!keep[i] || block.copies === 1) return keep[i] as number;
    const text = block.text;
    const earlier = lastSeen.get(text);
    lastSeen.set(text, i);
    const echo = earlier === undefined ? undefined : findEcho(blocks, earlier, i);
    if (echo !== undefined) found.push(blockAt(echo));
    return earlier === undefined ? 1 : 0;
  });
  const visit = (region: Region): void => {
    if (region.words < SHORTEST_COPY || !kept.of(region) || mayRepeat(region)) return;
    if (fresh.of(region)) region.children.forEach(visit);
    else found.push(region);
  };
  visit(body);
  return found.length > 0 && isDocument(page, selection) ? [] : found;
}

/** Gains held-out F1: responsive pages and carousels hold the same passage several times. */
export const repeats: Rule = { name: 'a copy of an earlier passage', keeps: false, find };
