import { annotate } from '../tree/edit.js';
import { append, createText, type Element, type Node } from '../tree/nodes.js';
import { isMonospaced, type RunStyle, styled } from './runs.js';
import { element } from './xml.js';

export interface ParagraphStyle {
  heading?: number;
  isQuote?: boolean;
  isCode?: boolean;
  /** How deep in a list, from 0. */
  level?: number;
  /** The number or box before it, as displayed. Empty for a bullet, and absent for a paragraph that goes on an item. */
  label?: string;
}

export interface Run extends RunStyle {
  type: 'run';
  text: string;
}

export interface Paragraph extends ParagraphStyle {
  type: 'paragraph';
  content: (Run | Node)[];
  anchors: Node[];
}

export type Block = Paragraph | Node;

/** Six words or more, with a full stop and none of the signs of code. */
const SENTENCE = /^\s*(?:[^\s{}=<>#/_\\]+\s+){5,}\S*[\p{L}\d][.?!:]["”’)]?\s*$/u;

/** What a style's name says of its paragraphs. Built-in styles are stored under their English names. */
export function roleOf(name = ''): ParagraphStyle | undefined {
  const heading = /^title$/i.test(name) ? 1 : Number(/^heading ?([1-9])$/i.exec(name)?.[1]);
  if (heading) return { heading };
  if (/^(?:(?:intense )?quot(?:e|ations)|block text)$/i.test(name)) return { isQuote: true };
  const isCode = /^(?:(?:source )?code(?: ?block)?|html preformatted|preformatted text)$/i.test(name);
  return isCode ? { isCode } : undefined;
}

const shownText = ({ text, hidden }: Run) => (hidden ? ` (hidden: ${text.trim()}) ` : text);
const runsOf = ({ content }: Paragraph) => content.filter((item) => item.type === 'run');
const objectsOf = ({ content }: Paragraph) => content.filter((item) => item.type !== 'run');
const textOf = (paragraph: Paragraph) => runsOf(paragraph).map(shownText).join('');
const isMonospacedOnly = (paragraph: Paragraph) =>
  runsOf(paragraph).every(({ text, font, strike, shift }) => !text.trim() || (isMonospaced(font) && !strike && !shift));

const mayBeCode = (block: Block | undefined): block is Paragraph =>
  block?.type === 'paragraph' &&
  !block.heading &&
  block.label === undefined &&
  (block.isCode || isMonospacedOnly(block)) &&
  objectsOf(block).every((node) => node.type === 'element' && node.name === '#footnote-reference');

function unset(paragraph: Paragraph, property: keyof RunStyle): Paragraph {
  for (const run of runsOf(paragraph)) run[property] = undefined;
  return paragraph;
}

/** Turns each series of monospaced paragraphs into a code block. */
function* fenceListings(blocks: Block[]): Generator<Block> {
  for (let start = 0, end = 1; start < blocks.length; start = end++) {
    const block = blocks[start] as Block;
    if (!mayBeCode(block) || !textOf(block).trim()) {
      yield block;
      continue;
    }
    while (mayBeCode(blocks[end])) end++;
    const lines = blocks.slice(start, end) as Paragraph[];
    // Letters and contracts are set in typewriter faces too.
    const proseIn = (line: Paragraph) =>
      (!line.isCode && SENTENCE.test(textOf(line)) ? 1 : -1) * textOf(line).trim().length;
    if (lines.reduce((sum, line) => sum + proseIn(line), 0) > 0) yield* lines.map((line) => unset(line, 'font'));
    else {
      const code = createText(lines.map(textOf).join('\n').replaceAll('\xa0', ' ').trimEnd());
      const listing = annotate(element('pre', [code]), { language: '' });
      // Code cannot hold a note's reference, so that follows it.
      yield element('div', [...lines.flatMap(({ anchors }) => anchors), listing, ...lines.flatMap(objectsOf)]);
    }
  }
}

function writeRun(run: Run): Node[] {
  const isCode = isMonospaced(run.font);
  const pieces = shownText(run).split(isCode ? /(\n|\S(?:.*\S)?)/ : /(\n)/);
  const nodeOf = (piece: string) =>
    piece === '\n' ? element('br', []) : isCode && piece.trim() ? element('code', piece) : createText(piece);
  return styled(pieces.filter(Boolean).map(nodeOf), run);
}

function writeContent(paragraph: Paragraph): Node[] {
  const { heading, isQuote } = paragraph;
  if (isMonospacedOnly(paragraph) && (heading || SENTENCE.test(textOf(paragraph)))) unset(paragraph, 'font');
  // A heading or a quotation needs no emphasis to stand out.
  for (const emphasis of heading || isQuote ? (['bold', 'italic'] as const) : []) {
    const balance = runsOf(paragraph).reduce((sum, run) => sum + (run[emphasis] ? 1 : -1) * run.text.length, 0);
    if (balance > 0) unset(paragraph, emphasis);
  }
  const nodes: Node[] = [];
  let link: Element | undefined;
  for (const item of paragraph.content) {
    const href = item.type === 'run' ? item.href : undefined;
    if (href !== link?.attributes.href) link = href ? element('a', [], { href }) : undefined;
    if (link && !link.children.length) nodes.push(link);
    for (const node of item.type === 'run' ? writeRun(item) : [item]) link ? append(link, node) : nodes.push(node);
  }
  return nodes;
}

/** Paragraphs as headings, lists, quotations and code. */
export function writeBlocks(blocks: Block[]): Node[] {
  const top = element('div', []);
  let open: { level: number; list: Element; item: Element; next: number }[] = [];
  let quotation: Element | undefined;
  for (const block of fenceListings(blocks)) {
    if (block.type !== 'paragraph') {
      append(top, block);
      [open, quotation] = [[], undefined];
      continue;
    }
    const { heading, label, level, isQuote, anchors } = block;
    const isEmpty = !textOf(block).trim() && !objectsOf(block).length;
    if (isEmpty && !label) {
      if (anchors.length) append(top, element('span', anchors));
      continue;
    }
    const isItem = !heading && level !== undefined && !isEmpty;
    // Markdown cannot count "2.1" or "Article IV", which the text refers to, so such labels are written out.
    const number = isItem ? /^([1-9]\d{0,8})[.)]$/.exec(label ?? '')?.[1] : undefined;
    const lead = label && !number ? [createText(`${label} `)] : [];
    const paragraph = element(heading ? `h${Math.min(heading, 6)}` : 'p', [
      ...anchors,
      ...lead,
      ...writeContent(block),
    ]);
    open = isItem ? open.filter((outer) => outer.level <= level) : [];
    if (isItem || !isQuote || heading) quotation = undefined;
    else if (!quotation) {
      quotation = element('blockquote', []);
      append(top, quotation);
    }
    if (isItem && label !== undefined) {
      const sibling = open.at(-1)?.level === level ? open.pop() : undefined;
      const name = number ? 'ol' : 'ul';
      const goesOn = sibling?.list.name === name && (!number || sibling.next === Number(number));
      const [list, item] = [goesOn ? sibling.list : element(name, [], { start: number }), element('li', [])];
      if (!goesOn) append(open.at(-1)?.item ?? top, list);
      append(list, item);
      open.push({ level, list, item, next: Number(number) + 1 });
    }
    append(open.at(-1)?.item ?? quotation ?? top, paragraph);
  }
  return top.children;
}
