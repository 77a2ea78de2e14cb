// Turns scores into whole structures, since a reader misses a heading or a list item far more than a word count does.
import type { Block, Ornament, Region } from './layout.js';
import { keepManualWhole } from './manual.js';
import type { Selection } from './prune.js';
import { ratio } from './row.js';
import { type Survey, Totals } from './survey.js';

const WHOLE_WIDGETS = new Set(['tabs', 'code', 'admonition', 'figure', 'footnotes', 'math']);
const WHOLE_ELEMENTS = new Set(['ul', 'ol', 'dl', 'table', 'blockquote', 'details']);

const keptWords = ({ blocks }: Survey, keep: Uint8Array) =>
  new Totals(blocks, (block, i) => (keep[i] ? block.counts.words : 0));

/** A block improves the expected F1 if its score is above half of that F1, so doubtful pages keep more. */
function findThreshold({ blocks }: Survey, scores: Float32Array, content: Totals): number {
  let threshold = 0;
  for (let round = 0; round < 5; round++) {
    let [hits, size] = [0, 0];
    blocks.forEach(({ counts }, i) => {
      if ((scores[i] as number) < threshold) return;
      hits += counts.words * (scores[i] as number);
      size += counts.words;
    });
    threshold = hits / (size + content.all);
  }
  return threshold;
}

/** Lists of text and widgets stay or go whole. In a list of cards or posts, each item may still lose its buttons. */
function settleUnits(page: Survey, content: Totals, threshold: number, keep: Uint8Array): void {
  const { wordCount, regions } = page;
  const kept = keptWords(page, keep);
  let settled = 0;
  for (const region of regions) {
    const { start, end, children, elements } = region;
    if (start < settled || !children.length) continue;
    const isWidget = elements.some(({ attributes }) => WHOLE_WIDGETS.has(attributes['#widget'] ?? ''));
    if (!isWidget && !elements.some(({ name }) => WHOLE_ELEMENTS.has(name))) continue;
    const size = wordCount.of(region);
    const stays = content.of(region) >= threshold * size || kept.of(region) > 0.6 * size;
    const isPlain = end - start <= 2 * children.length;
    if (stays ? isWidget || isPlain || kept.of(region) > 0.95 * size : isPlain && kept.of(region) < 0.2 * kept.all) {
      keep.fill(stays ? 1 : 0, start, end);
      settled = end;
    }
  }
}

/** Keeps a heading if its section begins with content, a post's author with the post, and code beside kept text. */
function keepCompanions({ blocks, headline }: Survey, scores: Float32Array, keep: Uint8Array): void {
  for (let i = blocks.length - 1; i >= 0; i--) {
    const { level, region, element } = blocks[i] as Block;
    if (keep[i]) continue;
    const { start, end } = region.parent ?? region;
    const next = blocks[i + 1];
    if (level) {
      if (keep[i + 1] && !(next?.level && next.level <= level) && (scores[i] as number) > 0.05) keep[i] = 1;
    } else if (element.name === 'pre') {
      if ((i > start && keep[i - 1]) || (i + 1 < end && keep[i + 1])) keep[i] = 1;
    }
  }
  if (headline >= 0) keep[headline] = 1;
}

function keepAuthors(page: Survey, keep: Uint8Array): void {
  const kept = keptWords(page, keep);
  const isAuthor = ({ element, wrapper, region }: Block) =>
    [element, wrapper, ...region.elements].some(({ attributes }) => attributes['#widget'] === 'post-header');
  const authors = page.blocks.filter(isAuthor);
  authors.forEach(({ region }, n) => {
    const [before, after] = [authors[n - 1]?.region.start ?? -1, authors[n + 1]?.region.start ?? page.blocks.length];
    let post = region;
    while (post.parent && post.parent.start > before && post.parent.end <= after) post = post.parent;
    // Where replies nest in a post, its own text runs up to the first reply's author.
    const end = post.end - post.start > 1 ? Math.max(post.end, Math.min(after, post.parent?.end ?? 0)) : after;
    if (kept.between(post.start, end)) keep[region.start] = 1;
  });
}

/** An image or a rule stays if it lies in content and beside it. */
function selectOrnaments(page: Survey, keep: Uint8Array): Uint8Array {
  const kept = keptWords(page, keep);
  const stays = ({ next, region }: Ornament) => {
    const { start, end } = region as Region;
    const [before, after] = [next > start && keep[next - 1], next < end && keep[next]];
    return (
      (before && after) ||
      ((before || after) &&
        ratio(kept.between(start, end), page.wordCount.between(start, end)) > 0.7 &&
        (region?.parent || (end - start === keep.length && kept.all === page.wordCount.all)))
    );
  };
  return Uint8Array.from(page.ornaments, (ornament) => (stays(ornament) ? 1 : 0));
}

export function select(page: Survey, scores: Float32Array): Selection {
  const content = new Totals(page.blocks, (block, i) => block.counts.words * (scores[i] as number));
  const threshold = findThreshold(page, scores, content);
  const keep = new Uint8Array(scores.length).map((_, i) => ((scores[i] as number) >= threshold ? 1 : 0));
  keepManualWhole(page, content, keep);
  settleUnits(page, content, threshold, keep);
  keepCompanions(page, scores, keep);
  keepAuthors(page, keep);
  return { blocks: keep, ornaments: selectOrnaments(page, keep) };
}
