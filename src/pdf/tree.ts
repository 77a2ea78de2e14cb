import { type Comment, Notes, quoteComment } from '../office/notes.js';
import { append, createElement, createText, type Element, type Node } from '../tree/nodes.js';
import { extent, widthOf } from './geometry.js';
import { learnHyphens } from './hyphens.js';
import { inlineNodes } from './inline.js';
import { createLine, isBold, isCode, wordsOf } from './lines.js';
import { ascending, commonest, lastOf, pairsOf } from './lists.js';
import { TICK_OR_BOX } from './markers.js';
import { formatPages } from './page-ranges.js';
import type { Block, Cells, Line, Page, Paragraph } from './types.js';

const MAX_LIST_DEPTH = 8;
const MAX_SPACES = 160;

/** Lines as running text, after the anchors of the `source` lines that they were made from. */
type WriteText = (lines: Line[], plain?: boolean, source?: Line[]) => Node[];

interface OpenList {
  list: Element;
  item: Element;
  /** Where the last item's marker and text start, from the column's edge. */
  indent: number;
  textIndent: number;
  number: number | undefined;
}

export interface Reading {
  blocks: Block[];
  /** Those of figures, formulas and tables. */
  names: Map<Block, string>;
  /** The names of the destinations that lead to each line. */
  targets: Map<Line | undefined, string[]>;
  pages: Page[];
  /** The wanted pages, as there was time for them or not. */
  done: number[];
  unread: number[];
}

const comment = (text?: string) => createElement('#comment', { text });

/** The blocks as a tree for the Markdown writer, with a comment before the first block that starts on each page. */
export function buildTree({ blocks, names, targets, pages, done, unread }: Reading): Element {
  const root = createElement('#root');
  const hyphens = learnHyphens(
    blocks.flatMap((block) => (block.kind === 'table' ? block.cells.flat() : [block.lines])),
  );
  const notes = new Notes();
  const remarks = new Map(pages.map(({ number, comments }) => [number, comments]));
  const unplaced = new Set([...remarks.values()].flat());
  const refer = (comments: Comment[]) => comments.flatMap((it) => (unplaced.delete(it) ? notes.comment(it) : []));
  const write: WriteText = (lines, plain, source = lines) => [
    ...source.flatMap((line) => targets.get(line) ?? []).map((id) => createElement('a', { id })),
    ...inlineNodes(lines, hyphens, refer, plain),
  ];
  const lists: OpenList[] = [];
  const add = (node: Node) => append(lists.at(-1)?.item ?? root, node);
  let marked = 0;
  /** Comments on a listing, or on text that is left out, end their page. */
  function endPage(): void {
    for (const remark of remarks.get(done[marked - 1] ?? 0) ?? [])
      if (unplaced.delete(remark)) add(quoteComment(remark));
  }
  function markPages(upTo: number): void {
    while ((done[marked] ?? Infinity) <= upTo) {
      endPage();
      add(comment(`page ${done[marked++]}`));
    }
  }

  for (const block of blocks) {
    const isItem = 'margin' in block && !block.level && (block.marker !== undefined || block.kind === 'entry');
    if ('margin' in block && !block.level && block.kind !== 'aside') {
      const indent = indentOf(block);
      // Numbers are set flush right, so 10 starts further left than 9.
      const slack = block.lines[0].size * (/^10+\W/.test(block.marker ?? '') ? 0.8 : 0.5);
      const [outermost] = lists;
      while (lists.length > 0 && indent < lastOf(lists)[isItem ? 'indent' : 'textIndent'] - slack) lists.pop();
      // A list whose first item was indented further is still one list.
      if (block.kind === 'entry' && outermost && lists.length === 0) lists.push({ ...outermost, indent });
      const opensPage = (done[marked] ?? Infinity) <= block.page;
      if (opensPage && isItem && lists.length === 1 && indent < lastOf(lists).indent + slack) lists.pop();
    } else lists.length = 0;
    markPages(block.page);
    if (isItem) addItem(block, lists, add, write);
    else elementsOf(block, names.get(block), write).forEach(add);
  }
  lists.length = 0;
  markPages(done.at(-1) ?? 0);
  endPage();
  // A saved document has no warnings beside it.
  if (unread.length > 0) add(comment(`not read in time: pages ${formatPages(unread)}`));
  return createElement('#root', {}, notes.place(root.children));
}

const indentOf = ({ lines, margin }: Paragraph) => lines[0].x0 - margin;

function elementsOf(block: Block, name: string | undefined, write: WriteText): Node[] {
  const text = (lines: Line[], plain = false, tag = 'p') =>
    lines[0] ? [createElement(tag, {}, write(lines, plain))] : [];
  if (block.kind === 'table') return [tableElement(block.cells, write)];
  if (block.kind === 'formula') return [comment(`${name}, layout lost`), ...text(block.lines)];
  if (block.kind === 'figure')
    return [comment(block.alt ? `${name}: ${block.alt}` : name), ...text(block.lines, true), ...text(block.caption)];
  if (block.kind === 'code')
    return [...write([], true, block.lines), createElement('pre', {}, [createText(listingText(block.lines))])];
  return block.level ? text(block.lines, true, `h${Math.min(6, block.level)}`) : text(block.lines);
}

/** The text of monospaced lines, with the spaces and blank lines that their positions imply. */
function listingText(lines: Line[]): string {
  const code = wordsOf(lines).filter(({ font }) => font.monospace);
  const cell =
    commonest(
      code,
      (word) => Math.round((widthOf(word) / word.text.length) * 20) / 20,
      ({ text }) => text.length,
    ) || 1;
  const spaces = (width: number, least: number) =>
    ' '.repeat(Math.min(MAX_SPACES, Math.max(least, Math.round(width / cell))));
  const steps = lines.map(({ y, size }, index) => ({ step: y - (lines[index - 1]?.y ?? -Infinity), size }));
  const [leading = 1] = ascending(
    steps.flatMap(({ step, size }) => (step > size * 1.9 ? size * 1.2 : step > size * 0.9 ? step : [])),
  );
  const left = extent(lines).x0;
  const texts = lines.map(({ words, y }, index) => {
    const blanks = Math.round((y - (lines[index - 1]?.y ?? y)) / leading - 0.1) - 1;
    const rest = pairsOf(words).map(
      ([before, word]) => (word.spaced ? spaces(word.x0 - before.x1, 1) : '') + word.text,
    );
    return '\n'.repeat(Math.max(0, blanks)) + spaces(words[0].x0 - left, 0) + words[0].text + rest.join('');
  });
  return texts.join('\n');
}

function tableElement(cells: Cells, write: WriteText): Element {
  // A list of terms, or the rest of a table from the page before, starts with an ordinary row.
  const [head = [], second = []] = cells;
  const startsWithCode = (row: Line[][]) => row[0]?.[0] !== undefined && isCode(row[0][0]) && !isBold(row[0][0]);
  const hasHead =
    head.flat().some(isBold) ||
    !((startsWithCode(head) && startsWithCode(second)) || head.some((cell) => cell.length > 3));
  const rows = cells.map((row, index) => {
    const isHead = hasHead && index === 0;
    const elements = row.map((lines) => createElement(isHead ? 'th' : 'td', {}, write(lines, isHead)));
    return createElement('tr', {}, elements);
  });
  return createElement('table', {}, rows);
}

function addItem(block: Paragraph, lists: OpenList[], add: (list: Node) => void, write: WriteText): void {
  const [first, ...rest] = block.lines;
  const indent = indentOf(block);
  const marker = block.kind === 'entry' ? '' : (block.marker ?? '');
  const number = /^\d+[.)]$/.test(marker) ? Number.parseInt(marker, 10) : undefined;
  // Markdown has no lettered lists, and the text may refer to "(b)", so such a marker stays.
  const line =
    number !== undefined || (marker.length === 1 && !TICK_OR_BOX.test(marker)) ? withoutMarker(first, marker) : first;
  const item = createElement('li', {}, write([line, ...rest], block.kind === 'entry', block.lines));

  const open = lists.at(-1);
  const isSibling = open && (indent < open.indent + first.size * 0.7 || lists.length >= MAX_LIST_DEPTH);
  if (isSibling) lists.pop();
  const follows = isSibling && open.number === (number === undefined ? undefined : number - 1);
  const list = follows ? open.list : createElement(number === undefined ? 'ul' : 'ol', { start: number?.toString() });
  if (!follows) add(list);
  append(list, item);
  const text = line === first ? first.words[1] : line;
  const textIndent = block.kind === 'entry' ? Infinity : Math.max(indent + first.size, (text?.x0 ?? 0) - block.margin);
  // A list that does not hang gives no sign of where its items end.
  const hangs = !rest[0] || rest[0].x0 > first.x0 + 1;
  lists.push({ list, item, indent, textIndent: hangs ? textIndent : Infinity, number });
}

function withoutMarker({ words: [first, ...words] }: Line, marker: string): Line {
  const text = first.text.slice(marker.length);
  return createLine(text ? [{ ...first, text }, ...words] : words);
}
