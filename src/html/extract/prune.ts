import { createElement, type Element, type Node } from '../../tree/nodes.js';
import type { Block, Region, WordlessItem } from './blocks.js';
import type { PageFacts } from './page-facts.js';
import { isInPost } from './rules/structures.js';
import type { Selection } from './selection.js';

/** An image at the edge of a region stays if this share of the region does. */
const EDGE_KEPT = 0.7;

const isImage = (node: Node) => node.type === 'element' && node.name === 'img';

/** An image or a rule stays if it lies in content and beside it. */
function staysWithText({ body }: PageFacts, { keep, kept }: Selection, item: WordlessItem): boolean {
  const [next, region] = [item.next, item.region as Region];
  const [before, after] = [next > region.start && keep[next - 1], next < region.end && keep[next]];
  if (before && after) return true;
  return (
    Boolean(before || after) && (region.parent ? kept.of(region) > EDGE_KEPT * region.words : kept.all === body.words)
  );
}

/** Removes what was not selected from the tree. */
export function prune(page: PageFacts, selection: Selection): void {
  const { blocks, regions, wordless } = page;
  const { kept } = selection;
  const dropped = new Set<Node>();
  const boxes = new Set<Node>();
  for (const region of regions) {
    if (kept.of(region) || (region.parent && !kept.of(region.parent))) continue;
    const outermost = region.elements.at(-1);
    const { nodes } = blocks[region.start] as Block;
    // A figure's picture may share its block with a button that enlarges it.
    const holdsPicture =
      !region.children.length &&
      region.parent?.elements.some(({ notes }) => notes?.widget === 'figure') &&
      nodes.some(isImage);
    if (outermost && !holdsPicture) boxes.add(outermost);
    else for (const node of nodes) if (!holdsPicture || !isImage(node)) dropped.add(node);
  }
  for (const item of wordless) {
    if (!kept.of(item.region as Region) || staysWithText(page, selection, item) || isInPost(page, item.nodes)) continue;
    for (const node of item.nodes) dropped.add(node);
  }
  const parents = new Set([...dropped, ...boxes].map((node) => node.parent as Element));
  for (const parent of parents) {
    const children: Node[] = [];
    for (const child of parent.children) {
      if (!boxes.has(child)) {
        if (!dropped.has(child)) children.push(child);
      } else if (children.length && (child as Element).name !== 'li') {
        // An empty box keeps the text on its two sides apart.
        children.push(Object.assign(createElement('div'), { parent }));
      }
    }
    parent.children = children;
  }
}
