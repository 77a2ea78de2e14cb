// Gives each picture its labels, its name, and its place among the blocks of its page.
import { area, type Box, boxOf, gapBetween, holds, isNear, overlap } from './geometry.js';
import { buildLines, createLine, joined, lengthOf, linesOf, startsSmall } from './lines.js';
import { addTo, best, count, groupBy, lastOf, without } from './lists.js';
import { CAPTION, isTableCaption } from './markers.js';
import { SENTENCE_CHARS, WHOLE_PAGE } from './pictures.js';
import type { Block, Column, Figure, Fragment, Layer, Line, Page, Picture } from './types.js';

// In ems.
const LABEL_REACH = 1.6;
const CAPTION_REACH = 5;
/** A picture below this share of the page, in one place on this many pages, is a logo. */
const MAX_LOGO_AREA = 0.06;
const MIN_LOGO_PAGES = 3;

const isCaption = ({ text }: Line) => CAPTION.test(text) && !isTableCaption(text);

/** The pictures that belong to the template of the pages. */
export function findLogos(pages: Page[]): Set<Picture> {
  const keyOf = ({ x0, x1, top, bottom }: Box) => [x0, x1, top, bottom].map(Math.round).join();
  const copies = groupBy(
    pages.flatMap(({ pictures }) => pictures),
    keyOf,
  );
  const isLogo = (picture: Picture, { bounds, fragments }: Layer) =>
    (copies.get(keyOf(picture))?.length ?? 0) >= Math.max(MIN_LOGO_PAGES, pages.length / 4) &&
    (area(picture) < area(bounds) * MAX_LOGO_AREA || fragments.some((text) => holds(picture, text)));
  return new Set(
    pages.flatMap(({ pictures, layers: [layer] }) => pictures.filter((each) => layer && isLogo(each, layer))),
  );
}

/** Takes the labels of pictures out of a page's text, where they would pass for headings, cells and columns. */
export function extractFigures(pictures: Picture[], fragments: Fragment[], { number, layers }: Page, bodySize: number) {
  const taken: Fragment[] = [];
  function take(find: typeof findLabels, picture: Picture): Line[] {
    const found = find(picture, without(fragments, taken), bodySize);
    for (const fragment of found) taken.push(fragment);
    return buildLines(found);
  }
  const figures = pictures.map((picture): Figure => {
    const caption = take(findCaptionBeside, picture);
    // What fills the page is the background of its few words.
    const isBackdrop = layers[0] && area(picture) > area(layers[0].bounds) * WHOLE_PAGE;
    return { ...picture, kind: 'figure', page: number, caption, lines: isBackdrop ? [] : take(findLabels, picture) };
  });
  return { figures, taken };
}

/** A caption that stands beside its picture, or that text flows around, would be read as a part of that text. */
function findCaptionBeside(picture: Picture, fragments: Fragment[]): Fragment[] {
  const first = fragments.find(
    (text) => gapBetween(picture, boxOf(text)) < text.size * LABEL_REACH && isCaption(createLine(text.words)),
  );
  if (!first) return [];
  const caption = [first];
  for (const text of fragments.toSorted((a, b) => a.y - b.y || a.x0 - b.x0)) {
    const last = lastOf(caption);
    const goesOn = isNear(text.y, last.y, 1) && text.x0 > last.x1 && text.x0 < last.x1 + last.size * 2;
    const wraps = text.y > last.y + 1 && text.y < last.y + last.size * 1.5 && isNear(text.x0, first.x0, 1);
    if ((goesOn || wraps) && text.size < first.size * 1.05) caption.push(text);
  }
  const isBesidePicture = overlap(first, picture) < 0 && first.y < picture.bottom && first.y > picture.top;
  const beside = fragments.findLast((text) => text.x1 < first.x0 && isNear(text.y, first.y, first.size * 0.7));
  const last = lastOf(caption);
  // Text that flows around takes the whole width again right under it, as a neighbouring column does not.
  const isFlowedAround =
    beside &&
    (first.x0 - beside.x1 < first.size ||
      fragments.some(
        ({ x0, x1, y }) => isNear(x0, beside.x0, 1) && x1 > last.x0 && y > last.y && y < last.y + beside.size * 3,
      ));
  return isBesidePicture || isFlowedAround ? caption : [];
}

function findLabels(picture: Picture, fragments: Fragment[], bodySize: number): Fragment[] {
  const captions = fragments.filter(({ words }) => CAPTION.test(joined(words)));
  const labels = fragments.filter((text) => {
    if (captions.some(({ y, size }) => isNear(text.size, size, 0.1) && text.y > y - 1 && text.y < y + size * 3))
      return false;
    if (holds(picture, text)) return text.size < bodySize * 1.25 || lengthOf(text) < SENTENCE_CHARS / 4;
    const isClose = gapBetween(picture, boxOf(text)) < text.size * LABEL_REACH && text.size < bodySize * 1.05;
    return isClose && /^[-−$€£]?\d[\d.,]* ?[%kKM]?(?: [\d.,%]+)*$/.test(joined(text.words));
  });
  // Text flows around a picture that is no rectangle, and so into its box.
  return count(labels, (label) => lengthOf(label) > SENTENCE_CHARS * 0.6 && startsSmall(label)) > 1 ? [] : labels;
}

/** Puts each figure next to its caption, or else next to the nearest text above or below it. */
export function placeFigures(blocks: Block[], figures: Figure[], columns: Column[]): Block[] {
  const byPage = groupBy(
    columns.filter(({ aside }) => !aside),
    ({ page }) => page,
  );
  const owners = new Map(blocks.flatMap((block) => linesOf(block).map((line) => [line, block])));
  const [before, after] = [new Map<Block | undefined, Figure[]>(), new Map<Block | undefined, Figure[]>()];
  for (const figure of figures.toSorted((a, b) => a.page - b.page || a.top - b.top)) {
    const lines = byPage.get(figure.page)?.flatMap(({ rows }) => rows.flatMap(linesOf));
    const line = best(lines ?? [], (each) => -distance(each, figure));
    const owner = line && owners.get(line);
    if (owner) {
      // A paragraph belongs to the page on which it starts.
      const isBelow =
        line.y > (figure.top + figure.bottom) / 2 && !flowsAround(line, figure) && owner.page === figure.page;
      addTo(isBelow || (isCaption(line) && line.y > figure.top) ? before : after, owner, figure);
    } else
      addTo(
        before,
        blocks.find(({ page }) => page > figure.page),
        figure,
      );
  }
  const around = (block: Block) => [...(before.get(block) ?? []), block, ...(after.get(block) ?? [])];
  return [...blocks.flatMap(around), ...(before.get(undefined) ?? [])];
}

function flowsAround(line: Line, figure: Figure): boolean {
  const gap = -overlap(figure, line);
  return figure.caption.length > 0 && gap > 0 && gap < line.size * 3 && line.y > figure.top && line.y < figure.bottom;
}

function distance(line: Line, figure: Figure): number {
  const gap = Math.max(0, gapBetween(figure, boxOf(line)));
  if (isCaption(line) && gap < line.size * CAPTION_REACH) return gap - 1000 - Number(line.y > figure.top) * line.size;
  // Other text beside a figure is in another column.
  return overlap(figure, line) > 0 || flowsAround(line, figure) ? gap : gap + 200;
}

/** The page is part of a name, so that a name means the same whichever pages are read. */
export const nameOf = (kind: string, page: number, rank: number) => `${kind} p${page}-${rank}`;

/** From the top, and among all the page's pictures: which of them are logos depends on the other pages. */
export const nameOfPicture = (box: Box, { pictures, number }: Page) =>
  nameOf('figure', number, 1 + count(pictures, ({ top, x0 }) => (top - box.top || x0 - box.x0) < 0));

/** The names of the figures, formulas and tables, such as "figure p3-1". */
export function nameBlocks(blocks: Block[], pages: Page[]): Map<Block, string> {
  const byNumber = new Map(pages.map((page) => [page.number, page]));
  const named = blocks.filter((block) => !('margin' in block));
  const alike = groupBy(named, ({ kind, page }) => kind + page);
  function nameBlock(block: Block): string {
    const { kind, page } = block;
    if (kind === 'figure') return nameOfPicture(block, byNumber.get(page) as Page);
    return nameOf(kind, page, 1 + (alike.get(kind + page) as Block[]).indexOf(block));
  }
  return new Map(named.map((block) => [block, nameBlock(block)]));
}
