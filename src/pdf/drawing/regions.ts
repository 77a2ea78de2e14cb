// From a name or a caption's label to the part of a page that it means.
import { nameBlocks, nameOf, nameOfPicture } from '../figures.js';
import {
  type Box,
  boxOf,
  gapBetween,
  heightOf,
  intersection,
  overlap,
  transformBox,
  turnBox,
  union,
  widthOf,
} from '../geometry.js';
import { linesOf, wordsOf } from '../lines.js';
import { sum } from '../lists.js';
import { CAPTION, isTableCaption } from '../markers.js';
import { SENTENCE_CHARS } from '../pictures.js';
import type { Block, Line, Page } from '../types.js';

// In points.
const CAPTION_REACH = 70;
/** Figures usually stand above their captions, and tables below. */
const UNUSUAL_SIDE = 15;
/** A lower picture or table is a piece of a formula or a legend. */
const MIN_OBSTACLE_HEIGHT = 40;

export interface Region {
  page: number;
  degrees?: number;
  place: string;
  /** In shares of the page: what layout knows of the thing, and how far it may reach. Absent for a whole page. */
  known?: { core: Box; room: Box };
}

/** A mark's name as it was typed or pasted, or undefined if it is none. */
export function parseName(section: string): { name: string; page: number } | undefined {
  const [, kind = 'figure', page, rank] = /^\W*(figure|formula|table)?\W*p(\d+)\W(\d+)\b/i.exec(section) ?? [];
  return page ? { name: nameOf(kind.toLowerCase(), Number(page), Number(rank)), page: Number(page) } : undefined;
}

/** The same for "Fig. 2" and "FIGURE 2: Costs". */
function labelOf(text: string): string | undefined {
  const [, word = '', number] = /^\W*?(\p{L}+?)\.?[\s-]*\(?((?:[A-Z][.-]?)?\d+(?:[.-]\d+)*|[IVX]+\b)/u.exec(text) ?? [];
  return number && `${word.slice(0, 3).toLowerCase()} ${number.replaceAll('-', '.')}`;
}

const captionOf = (block: Block): Line[] => {
  const lines = block.kind === 'figure' ? block.caption : linesOf(block);
  return block.kind !== 'entry' && CAPTION.test(lines[0]?.text ?? '') ? lines : [];
};

/** Measures things on one page, as its first layer places them. */
function createRuler({ layers, number }: Page, blocks: Block[]) {
  const boxes = new Map(
    layers.flatMap(({ fragments, degrees }) =>
      wordsOf(fragments).map((word) => [word, turnBox(boxOf(word), (layers[0]?.degrees ?? 0) - degrees)]),
    ),
  );
  /** A table or paragraph may go on to other pages, whose words do not count. */
  function ofLines(lines: Line[], ...others: Box[]): Box | undefined {
    const all = [...others, ...wordsOf(lines).flatMap((word) => boxes.get(word) ?? [])];
    return all[0] && all.reduce(union);
  }
  const ofBlock = (block: Block) => (block.kind === 'figure' ? ofLines(block.lines, block) : ofLines(linesOf(block)));
  return { ofLines, ofBlock, blocks: blocks.filter((block) => block.page === number || ofLines(linesOf(block))) };
}

type Ruler = ReturnType<typeof createRuler>;

/** A legend or an axis may be as long, but has few lines and ends no sentence. */
const isProse = (lines: Line[]) =>
  lines.some(({ text }) => text.length > SENTENCE_CHARS) &&
  (lines.length > 2 || lines.some(({ text }) => /[.:](?: |$)|。/.test(text)));

/** How far a thing may reach before it meets prose, a caption or another picture. */
function roomAround(box: Box, bounds: Box, { blocks, ofLines, ofBlock }: Ruler): Box {
  const obstacles = blocks.flatMap((block) => {
    if (block.kind === 'figure' || block.kind === 'table') {
      const other = ofBlock(block);
      return other && heightOf(other) > MIN_OBSTACLE_HEIGHT ? other : [];
    }
    const isApart = block.kind === 'formula' || captionOf(block).length > 0 || isProse(block.lines);
    return isApart ? block.lines.flatMap((line) => ofLines([line]) ?? []) : [];
  });
  const room = { ...bounds };
  for (const other of obstacles) {
    if (other.bottom > box.top && other.top < box.bottom) {
      if (other.x1 <= box.x0) room.x0 = Math.max(room.x0, other.x1);
      if (other.x0 >= box.x1) room.x1 = Math.min(room.x1, other.x0);
    } else if (overlap(other, box) > 0) {
      if (other.top < box.top) room.top = Math.max(room.top, other.bottom);
      else room.bottom = Math.min(room.bottom, other.top);
    }
  }
  return room;
}

/** A caption, with what stands on its side and is nearer to it than to any other caption. */
function boxOfCaptioned(captioned: Block, { blocks, ofLines, ofBlock }: Ruler): Box | undefined {
  const isTable = (block: Block) => isTableCaption(captionOf(block)[0]?.text ?? '');
  const caption = ofLines(captionOf(captioned));
  if (!caption) return undefined;
  const captions = blocks.flatMap(
    (block) => (isTable(block) === isTable(captioned) && ofLines(captionOf(block))) || [],
  );
  const boxes = blocks.flatMap(
    (block) => (block.kind === (isTable(captioned) ? 'table' : 'figure') && ofBlock(block)) || [],
  );
  const gapTo = (box: Box, from: Box, isAbove: boolean) =>
    box.top + box.bottom < from.top + from.bottom === isAbove ? gapBetween(box, from) : Infinity;
  const reach = (from: Box, isAbove: boolean) =>
    Math.min(CAPTION_REACH, ...boxes.map((box) => gapTo(box, from, isAbove)));
  // A caption may stand midway between two tables, but all on a page are on the same side of theirs.
  const misfit = (isAbove: boolean) =>
    sum(captions, (each) => reach(each, isAbove)) + (isAbove === isTable(captioned) ? UNUSUAL_SIDE : 0);
  const side = [true, false]
    .sort((a, b) => misfit(a) - misfit(b))
    .find((isAbove) => reach(caption, isAbove) < CAPTION_REACH);
  if (side === undefined) return undefined;
  const isOurs = (box: Box) => {
    const gap = gapTo(box, caption, side);
    return (
      gap < Infinity && (gap === reach(caption, side) || captions.every((other) => gapTo(box, other, side) >= gap))
    );
  };
  return boxes.filter(isOurs).reduce(union, caption);
}

/** Every place that `section` names: several if captions share a label. */
export function findRegions(section: string, blocks: Block[], pages: Page[]): Region[] {
  const pageAt = (number: number) => pages.find((page) => page.number === number);
  /** Turned so that the page's text is upright. Without a box, the whole page. */
  function locate(page: number, name: string, measure: (ruler: Ruler) => Box | undefined): Region {
    const [own, next] = [pageAt(page) as Page, pageAt(page + 1)];
    const ruler = createRuler(own, blocks);
    const [box, layer] = [measure(ruler), own.layers[0]];
    if (!box || !layer || layer.degrees % 90) return { page, place: `page ${page}, which has ${name}` };
    const tables = ruler.blocks.filter(
      (block) => block.kind === 'table' && gapBetween(box, ruler.ofBlock(block) ?? box) < 0,
    );
    const rest = next && createRuler(next, tables).blocks.length > 0 ? `, continued on page ${page + 1}` : '';
    const { bounds, degrees } = layer;
    const [across, down] = [1 / widthOf(bounds), 1 / heightOf(bounds)];
    const inShares = ({ x0, x1, top, bottom }: Box) =>
      transformBox([across, 0, 0, down, -bounds.x0 * across, -bounds.top * down], [x0, top, x1, bottom]);
    const known = { core: inShares(intersection(box, bounds)), room: inShares(roomAround(box, bounds, ruler)) };
    return { page, place: `${name} on page ${page}${rest}`, known, degrees: (360 - degrees) % 360 };
  }
  const named = parseName(section);
  if (named) {
    const block = [...nameBlocks(blocks, pages)].find(([, name]) => name === named.name)?.[0];
    if (block) return [locate(named.page, named.name, ({ ofBlock }) => ofBlock(block))];
    // Among these few pages it may pass for a logo.
    const page = pageAt(named.page);
    const picture = page?.pictures.find((box) => nameOfPicture(box, page) === named.name);
    return picture ? [locate(named.page, named.name, () => picture)] : [];
  }

  const label = labelOf(section.normalize('NFKC'));
  if (!label) return [];
  const equation = /^(?:eq|for)\S* (.*)/.exec(label)?.[1];
  return blocks.flatMap((block) => {
    if (equation && block.kind === 'formula' && block.lines.some(({ text }) => text.endsWith(`(${equation})`))) {
      return locate(block.page, section, ({ ofBlock }) => ofBlock(block));
    }
    const isCaption = labelOf(captionOf(block)[0]?.text ?? '') === label;
    return isCaption ? locate(block.page, section, (ruler) => boxOfCaptioned(block, ruler)) : [];
  });
}
