import type { Element } from '../../tree/nodes.js';
import { hasText } from '../../tree/search.js';
import { BLOCKS } from '../../tree/tags.js';
import type { Page } from '../page.js';
import { addCounts, scanText } from '../words.js';
import { Block, Region, type WordlessItem } from './blocks.js';
import { isMenu } from './menus.js';

interface Segmentation {
  readonly blocks: Block[];
  /** Parents before their children; the first is the body. */
  readonly regions: Region[];
  readonly wordless: WordlessItem[];
  /** The hash of every word, in order. */
  readonly words: number[];
  /** Each reference to a footnote, by its label or else its fragment, with the index of the block that it is in. */
  readonly references: { label: string | undefined; block: number }[];
}

const [LINK, JUMP, CODE, CONTROL] = [1, 2, 4, 8];
const [BOX, IMAGE, FIELD, REFERENCE] = [16, 32, 64, 128];
const STYLES = BOX - 1;
/** A list this long is scored as one block, which bounds the work on huge pages. */
const LONGEST_SCORED_LIST = 1000;

/** A huge page has more elements than the first. It is read block by block only so far from its ends and its headline. */
const [MOST_ELEMENTS, EDGE_ELEMENTS] = [24_000, 3000];
/** Between those, an element with fewer inside it than the first is bulk, a block of which ends after so many words. */
const [GRAIN_ELEMENTS, BULK_WORDS] = [2000, 500];

const KINDS = new Map(
  (
    [
      [BOX, [...BLOCKS].join(' ')],
      [LINK, 'a'],
      [CODE, 'code kbd samp tt var'],
      [CONTROL, 'button label select option'],
      [IMAGE, 'img hr'],
      [REFERENCE, '#footnote-reference'],
      [FIELD, 'input textarea'],
      [BOX | CODE, 'pre'],
    ] as const
  ).flatMap(([kind, names]) => names.split(' ').map((name) => [name, kind as number] as const)),
);

const holdsBox = (element: Element) =>
  element.children.some((child) => child.type === 'element' && (KINDS.get(child.name) ?? 0) & BOX);

const isWhole = ({ name, children }: Element) =>
  name === 'pre' || name === 'table' || (children.length > LONGEST_SCORED_LIST && (name === 'ul' || name === 'ol'));

/** On a huge page only the edges are in doubt, so what lies between them is cut into few, large blocks. */
function bulkTest({ measures: { elements, ends } }: Page): ((element: Element) => boolean) | undefined {
  if (elements.length <= MOST_ELEMENTS) return undefined;
  const headline = elements.find(({ name, order }) => name === 'h1' && order >= EDGE_ELEMENTS)?.order ?? 0;
  const edges = [0, headline, elements.length - EDGE_ELEMENTS];
  return ({ order }) => {
    const end = ends[order] as number;
    return end - order <= GRAIN_ELEMENTS && edges.every((edge) => end <= edge || order >= edge + EDGE_ELEMENTS);
  };
}

/** Splits a page into blocks, and finds the regions that its elements group them in. */
export function segment(page: Page): Segmentation {
  const { body, baseUrl } = page;
  const here = page.url?.split('#', 1)[0];
  const segmentation: Segmentation = { blocks: [], regions: [], wordless: [], words: [], references: [] };
  const { blocks, words } = segmentation;
  // Regions and wordless items wait here until the element around them closes.
  const orphans: Region[] = [];
  const strays: WordlessItem[] = [];
  let open: Block | undefined;
  let box = body;
  let level = 0;
  let images = 0;
  let fields = 0;
  let breaks = 0;
  /** Links and controls so far. */
  let actions = 0;
  const withRoles = page.index.byAttribute('role');
  const buttons = new Set(withRoles.filter(({ attributes }) => attributes.role === 'button'));
  const isBulk = bulkTest(page);

  function isJump(href: string): boolean {
    const hash = href.indexOf('#');
    return hash === 0 || (hash > 0 && here !== undefined && URL.parse(href.slice(0, hash), baseUrl)?.href === here);
  }

  function openBlock(): Block {
    open ??= new Block(box, blocks.length, words.length, level);
    return open;
  }

  function addBlock(block: Block): void {
    block.region.words = block.words;
    block.region.linkWords = block.linkWords;
    blocks.push(block);
    orphans.push(block.region);
  }

  function closeBlock(): void {
    if (!open) return;
    if (open.words) {
      open.images = images;
      open.fields = fields;
      images = fields = 0;
      addBlock(open);
    } else {
      const item = { nodes: open.nodes, next: blocks.length, region: undefined };
      segmentation.wordless.push(item);
      strays.push(item);
    }
    open = undefined;
  }

  function addText(text: string, parent: Element, style: number): void {
    const block = openBlock();
    const before = block.words;
    scanText(text, block, words);
    const added = block.words - before;
    if (!added) return;
    breaks = 0;
    if (!before) block.wrapper = parent;
    if (style & LINK) block.linkWords += added;
    if (style & JUMP) block.jumpWords += added;
    if (style & CODE) block.codeWords += added;
    if (style & CONTROL) block.controlWords += added;
  }

  function addBulk(element: Element, style: number): void {
    if (open && open.words > BULK_WORDS && BLOCKS.has(element.name)) closeBlock();
    const block = openBlock();
    block.isBulk = true;
    block.nodes.push(element);
    visit(element, style, true);
  }

  /** Makes one block of those from `start` on, which are all that `element` holds. */
  function joinMenu(element: Element, start: number): void {
    const parts = blocks.splice(start);
    const menu = new Block(element, start, (parts[0] as Block).firstWord, level);
    menu.entries = 0;
    menu.nodes.push(element);
    for (const part of parts) {
      addCounts(menu, part);
      menu.entries += part.entries;
      menu.links += part.links;
      menu.linkWords += part.linkWords;
      menu.jumpWords += part.jumpWords;
      menu.controlWords += part.controlWords;
      menu.buttons += part.buttons;
      menu.images += part.images;
      menu.fields += part.fields;
      menu.href ??= part.href;
    }
    addBlock(menu);
  }

  function visitChildren(element: Element, style: number, inWhole: boolean): void {
    for (const child of element.children) {
      if (child.type === 'element') {
        if (!inWhole && isBulk?.(child)) addBulk(child, style);
        else visit(child, style, inWhole);
      } else {
        if (hasText(child)) addText(child.value, element, style);
        if (!inWhole) open?.nodes.push(child);
      }
    }
  }

  function visit(element: Element, inherited: number, inWhole: boolean): void {
    const kind = KINDS.get(element.name) ?? 0;
    let style = inherited | (kind & STYLES);
    const href = kind & LINK ? element.attributes.href : undefined;
    if (href === undefined) style &= inherited | ~LINK;
    else if (isJump(href)) {
      style |= JUMP;
      if (element.parent?.name === 'sup')
        segmentation.references.push({ label: href.slice(href.indexOf('#')), block: blocks.length });
    }
    const pressable =
      element.name === 'button' ||
      href === '#' ||
      href?.startsWith('javascript:') ||
      (!(kind & BOX) && buttons.has(element));
    if (pressable) style |= CONTROL;
    if (kind & FIELD) fields++;
    if (kind & (LINK | CONTROL) || pressable) actions++;
    if (kind & REFERENCE) segmentation.references.push({ label: element.attributes.label, block: blocks.length });
    if (kind & IMAGE) {
      if (element.name !== 'hr') images++;
      if (!inWhole) openBlock().nodes.push(element);
    } else if (inWhole) visitChildren(element, style, true);
    else if (element.name === 'br') {
      open?.nodes.push(element);
      // Old pages part their paragraphs with two line breaks.
      if (++breaks === 2) closeBlock();
    } else if (kind & BOX || holdsBox(element)) visitBox(element, style, isWhole(element));
    else visitChildren(element, style, false);
    if (!open) return;
    if (pressable) open.buttons++;
    if (kind & LINK) {
      open.links++;
      open.href ??= href;
    }
  }

  function visitBox(element: Element, style: number, whole: boolean): void {
    closeBlock();
    const outerBox = box;
    const outerLevel = level;
    const firstOrphan = orphans.length;
    const firstStray = strays.length;
    const firstWordless = segmentation.wordless.length;
    const start = blocks.length;
    const firstAction = actions;
    box = element;
    if (element.name.length === 2 && element.name[0] === 'h') level = Number(element.name[1]) || level;
    if (whole) openBlock().nodes.push(element);
    visitChildren(element, style, whole);
    closeBlock();
    box = outerBox;
    level = outerLevel;
    if (orphans.length === firstOrphan) return;
    if (orphans.length > firstOrphan + 1 && element !== body && isMenu(element, blocks, start, actions - firstAction)) {
      orphans.length = firstOrphan;
      strays.length = firstStray;
      segmentation.wordless.length = firstWordless;
      joinMenu(element, start);
    } else if (orphans.length > firstOrphan + 1) {
      orphans.push(new Region(start, blocks.length, orphans.splice(firstOrphan)));
    }
    const region = orphans[firstOrphan] as Region;
    region.elements.push(element);
    while (strays.length > firstStray) (strays.pop() as WordlessItem).region = region;
  }

  visitBox(body, 0, false);
  for (let region = orphans.pop(); region; region = orphans.pop()) {
    region.index = segmentation.regions.push(region) - 1;
    for (let i = region.children.length - 1; i >= 0; i--) orphans.push(region.children[i] as Region);
  }
  return segmentation;
}
