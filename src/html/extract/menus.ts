// Most of a page's blocks are entries of menus. A menu stays or goes whole, so it is scored once.
import type { Element } from '../../tree/nodes.js';
import type { Block } from './blocks.js';

const FEWEST_ENTRIES = 3;
/** Whatever has more blocks than this, after its own menus are joined, is not looked at. That keeps the work linear. */
const MOST_PARTS = 400;
/** The least share of words in links and controls, and the most words to an entry on average. */
const [NAVIGATION, LIST, OTHER] = [
  { links: 0.6, words: 8 },
  { links: 0.85, words: 5 },
  { links: 0.9, words: 3.5 },
];
/** An entry that is no link has at most so many words. */
const LONGEST_LABEL = 12;

/** Whether the blocks from `start` on, which are all that `element` holds, are a menu. It has so many links and controls. */
export function isMenu(
  { name, attributes, notes }: Element,
  blocks: readonly Block[],
  start: number,
  actions: number,
): boolean {
  if (blocks.length - start > MOST_PARTS || notes?.widget || name === 'main' || name === 'article') return false;
  const limits =
    name === 'nav' || attributes.role === 'navigation' ? NAVIGATION : name === 'ul' || name === 'ol' ? LIST : OTHER;
  let words = 0;
  let linked = 0;
  let entries = 0;
  for (let i = start; i < blocks.length; i++) {
    const block = blocks[i] as Block;
    const active = Math.max(block.linkWords, block.controlWords);
    if (block.level === 1 || block.isBulk || block.codeWords) return false;
    if (block.entries === 1 && block.words - active > LONGEST_LABEL) return false;
    // Elsewhere, a heading or a price makes it a part of a listing.
    if (limits !== NAVIGATION && (block.currencies || block.level === 2)) return false;
    words += block.words;
    linked += active;
    entries += block.entries;
  }
  // One link around many blocks is a card.
  if (limits !== NAVIGATION && actions <= entries / 2) return false;
  return entries >= FEWEST_ENTRIES && linked >= limits.links * words && words <= limits.words * entries;
}
