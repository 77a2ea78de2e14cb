// Finds blocks of code, whatever they are built from, and makes each a plain `pre`.
import { annotate, become, wrapChildren } from '../../../tree/edit.js';
import { append, createElement, createText, type Element, textOf } from '../../../tree/nodes.js';
import {
  childElements,
  classMatches,
  find,
  findAncestor,
  findOutermost,
  hasText,
  shortText,
} from '../../../tree/search.js';
import { cellsOf, rowsOf } from '../../../tree/tables.js';
import {
  asElement,
  contentOf,
  createLabel,
  createPhrase,
  hasTag,
  isBlock,
  isHeading,
  isPre,
  isTaken,
  runIn,
  soleText,
  tagged,
} from '../elements.js';
import { remove, supply } from '../removal.js';
import { keepLineBreaks } from '../styles/presentation.js';
import type { ScannedPage, Widget } from '../widget.js';
import { CODE_CLASS, readFrame, takeInnerBar } from './frame.js';
import { countLines, holdsOnlyNumbers, isGutter, isLine, numbersLines, readCode, takeCode } from './text.js';

const CONTAINER =
  /^(?:codemirror-code|cm-content|view-lines|ace_text-layer|fragment|mermaid|highlight|hljs|shiki|sourcecode|syntaxhighlighter|prettyprint|programlisting|ltx_lstlisting|code|code-?block|mockup-code|code-lines|code-snippet|react-code-lines|whitespace-pre(?:-wrap)?|language-.+)$/;
const EDITOR = /CodeMirror-code|cm-content|view-lines|ace_text-layer|react-code-lines/;
/** Unlike "highlight" or "fragment", these are not also used for prose. */
const SURELY_CODE = /code|hljs|shiki|syntax|prettyprint|programlisting|lstlisting/i;
export const KEEPS_SPACES = /white-space\s*:\s*(?:pre(?!-line)|break)/;
export const MONOSPACE = /mono|consolas|courier|menlo/i;
const MAX_SIBLINGS = 200;
/** A diff has the old number, the new number and the code. */
const MAX_LINE_CELLS = 3;
const MAX_CELL_NUMBER_CHARS = 16;
const MIN_LINKED_LINE_SHARE = 0.8;

/** Drops the number cells of a table that only sets code beside its gutter. True if the table is then the block. */
function stripGutterTable(table: Element): boolean {
  const first = find(table, tagged('td'), 3);
  if (!first || !holdsOnlyNumbers(first)) return false;
  const rows = rowsOf(table).map(cellsOf);
  // Pygments can put the file's name in a row of its own.
  const title = (rows.length === 2 && rows[0]?.length === 1 && rows.shift()?.[0]?.children) || [];
  const isNumberedLine = (cells: Element[]) =>
    cells.length > 1 && cells.length <= MAX_LINE_CELLS && cells.slice(0, -1).every(holdsOnlyNumbers);
  const code = rows[0]?.at(-1);
  if (!code || rows[0]?.[0] !== first || !rows.every(isNumberedLine)) return false;
  // Numbers beside text are data, unless the first cell is made as a gutter and the table is made for code.
  const isNamed = (part?: Element) => part && classMatches(part, /highlight|hljs|crayon|code|diff|syntax|source/i);
  const showsCode = [table, code, table.parent].some(isNamed) || find(code, tagged('pre code'));
  const isMarked =
    isGutter(first) ||
    find(first, (inner) => isPre(inner) || isGutter(inner)) ||
    (!rows[1] && numbersLines(first, code));
  const isInPre = findAncestor(table, isPre);
  if (!(isMarked && showsCode) && !isInPre) return false;
  for (const cells of rows) for (const cell of cells.slice(0, -1)) remove(cell, 'line number');
  if (!rows[1] && find(code, isPre) && !isInPre) become(table, 'div', [...title, ...code.children], table.attributes);
  return table.name === 'table';
}

const keepsSpaces = (element: Element) =>
  KEEPS_SPACES.test(element.attributes.style ?? '') || classMatches(element, /whitespace-pre/);
const isSetAsCode = (element: Element) =>
  keepsSpaces(element) && MONOSPACE.test(`${element.attributes.style} ${element.attributes.class}`);
const hasSeveralLines = (element: Element) => countLines(readCode(element)) > 1;
const holdsProse = (element: Element) => find(element, (inner) => hasTag(inner, 'pre table p ul') || isHeading(inner));

function isCodeDiv(div: Element): boolean {
  if (classMatches(div, /(?:^|\s)mermaid(?:\s|$)/)) return !find(div, tagged('svg'));
  if (isSetAsCode(div)) return true;
  if (!classMatches(div, SURELY_CODE) && !classMatches(div, /fragment|highlight/)) return false;
  const line = find(div, isLine);
  if (line) return line.parent === div || !find(div, tagged('code button'));
  if (find(div, (inner) => !hasTag(inner, 'span br div') && !isTaken(inner))) return false;
  // Plain blocks are lines of code if they have a gutter or are indented by hand.
  const isIndented = ({ children: [first] }: Element) =>
    first?.type === 'text' && /^(?:\xa0| {2,}\S)/.test(first.value);
  const isCode = find(div, tagged('div'))
    ? find(div, (inner) => isIndented(inner) || (isGutter(inner) && hasText(inner)))
    : classMatches(div, SURELY_CODE);
  return !!isCode && hasSeveralLines(div);
}

function standsAlone(code: Element): boolean {
  const { parent = code } = code;
  if (parent.name === 'td' || parent.children.length > MAX_SIBLINGS) return false;
  return contentOf(parent).every(
    (node) => node === code || isBlock(node) || /^(?:button|#)/.test(asElement(node)?.name ?? ''),
  );
}

/** Whether an element other than `pre` shows a block of code. */
function isCodeBlock(element: Element): boolean {
  const { name, attributes, parent } = element;
  if (name === 'div') return classMatches(element, EDITOR) || (!holdsProse(element) && isCodeDiv(element));
  if (name !== 'code' && !(hasTag(element, 'p span samp tt') && isSetAsCode(element))) return false;
  if (soleText(element)?.includes('\n') === false || holdsProse(element) || !hasSeveralLines(element)) return false;
  if (find(element, (inner) => isBlock(inner) || isLine(inner)) || /display:\s*block/.test(attributes.style ?? ''))
    return true;
  const hasBreaks = find(element, tagged('br'));
  if (keepsSpaces(element) && (hasBreaks || isBlock(element))) return true;
  const isStyled = keepsSpaces(element) || classMatches(element, /block|hljs|lang/);
  return (!!hasBreaks || isStyled || hasTag(parent, 'div article section main body')) && standsAlone(element);
}

/** Makes one block of a frame whose children are each a `pre` or `code` of one line. */
function joinLineElements(frame: Element): void {
  if (frame.name !== 'div' || !classMatches(frame, /code|terminal/i)) return;
  const lines = childElements(frame);
  const isOneLine = (line: Element) =>
    line.name === lines[0]?.name && hasTag(line, 'pre code') && countLines(textOf(line)) === 1;
  if (lines.length < 2 || lines.length < contentOf(frame).length || !lines.every(isOneLine)) return;
  for (const line of lines) become(line, 'div', line.children, { class: 'line' });
  become(frame, 'pre', lines, frame.attributes);
}

/** The outermost elements that each show one block of code. */
function findBlocks(page: ScannedPage): Element[] {
  const containers = page.find({
    classes: CONTAINER,
    attributes: { style: (value) => KEEPS_SPACES.test(value) },
    names: [...page.styles.rules].flatMap(([name, all]) =>
      all.some((rule) => KEEPS_SPACES.test(rule.declarations)) ? name : [],
    ),
    searched: true,
  });
  const pres = page.find({ tags: 'pre listing xmp plaintext' });
  for (const pre of pres) if (hasTag(pre, 'listing xmp plaintext')) pre.name = 'pre';
  containers.forEach(joinLineElements);
  const tables = page.find({ tags: 'table' }).filter(stripGutterTable);
  const blocks = new Set([...[...pres, ...containers].filter(isPre), ...tables]);
  const isInBlock = (element: Element) => findAncestor(element, (above) => blocks.has(above));
  for (const element of [...containers, ...page.find({ tags: 'code', searched: true })])
    if (element.parent?.name !== 'pre' && isCodeBlock(element) && !isInBlock(element)) blocks.add(element);
  const outermost = [...blocks].filter((block) => !isInBlock(block));
  // Numbers alone may be the gutter of the block beside them, so that one is read first.
  return [...outermost.filter((block) => !holdsOnlyNumbers(block)), ...outermost.filter(holdsOnlyNumbers)];
}

/** Older RFCs are one `pre` a page, with their headings inside. Returns the blocks between those. */
function splitAtHeadings(pre: Element): Element[] {
  const levelOf = ({ name, attributes }: Element) =>
    /^h[1-6](?= |$)/.exec((name === 'span' && attributes.class) || name)?.[0];
  if (!isPre(pre) || !childElements(pre).some(levelOf)) return [pre];
  const parts = [createElement('pre')];
  for (const child of pre.children) {
    const level = child.type === 'element' && levelOf(child);
    if (level) parts.push(Object.assign(child, { name: level }), createElement('pre'));
    else append(parts.at(-1) as Element, child);
  }
  become(pre, 'div', parts.filter(hasText), { id: pre.attributes.id });
  const blocks = childElements(pre).filter(isPre);
  for (const { children } of blocks) {
    const [first, last] = [children[0], children.at(-1)];
    if (first?.type === 'text') first.value = first.value.replace(/^\n+/, '');
    if (last?.type === 'text') last.value = last.value.trimEnd();
  }
  return blocks;
}

/** A server's directory listing or a mail archive's index: lines that matter for their links. */
function isLinkListing(pre: Element, code: string): boolean {
  if (!isPre(pre) || pre.attributes.class || findAncestor(pre, (above) => classMatches(above, CODE_CLASS), 2))
    return false;
  const { length } = pre.children.filter((child, index) => {
    if (!hasTag(child, 'a') || asElement(child)?.attributes.href?.includes('#') !== false) return false;
    const before = pre.children[index - 1];
    return before?.type !== 'text' || /(?:^|\n)[ \t]{0,8}$/.test(before.value.slice(-10));
  });
  return length > 1 && length >= MIN_LINKED_LINE_SHARE * countLines(code);
}

function normalizeBlock(block: Element): void {
  const bar = takeInnerBar(block);
  // Monaco reuses its line elements, and only their offsets give the order.
  const top = ({ attributes }: Element) => Number(/top: ?(\d+)/.exec(attributes.style ?? '')?.[1] ?? 0);
  if (classMatches(block, /view-lines/)) block.children = childElements(block).sort((a, b) => top(a) - top(b));
  const code = takeCode(block);
  if (isLinkListing(block, code)) {
    block.name = 'div';
    keepLineBreaks(block);
  } else if (classMatches(block.parent ?? block, /filename-file/)) {
    // Quarto sets the file's name in a `pre` of its own.
    become(block, 'code', [createText(code.trim())]);
  } else becomeFence(block, code, readFrame(block, bar));
}

function becomeFence(block: Element, code: string, { root, language = '', title }: ReturnType<typeof readFrame>): void {
  const { notes, attributes } = block;
  const pre = title ? createElement('pre') : block;
  if (title) become(block, 'div', [supply(createLabel(title, 'code'), 'attribute'), pre]);
  become(pre, 'pre', code ? [createPhrase('code', code)] : [], { ...attributes, style: undefined });
  annotate(pre, { ...notes, language });
  if (!isPre(root) && !root.notes?.widget) annotate(root, { widget: 'code' });
}

export const code: Widget = (page) => {
  // A notebook numbers its cells in the margin.
  for (const prompt of page.find({ classes: /^(?:prompt|jp-(?:in|out)putprompt)$/, searched: true }))
    if (/^(?:In|Out)? ?\[[\d *]*\]:?$/.test(shortText(prompt, MAX_CELL_NUMBER_CHARS) ?? ''))
      remove(prompt, 'line number');
  for (const block of findBlocks(page).flatMap(splitAtHeadings)) if (!isTaken(block)) normalizeBlock(block);
};

/** API references set a signature in styled spans, with a link on every type. It is code. */
export const signatures: Widget = (page) => {
  for (const element of page.find({
    classes: /^(?:sig|(?:member|type)-signature|code-header|memname)$/,
    searched: true,
  })) {
    const { name, attributes } = element;
    if (name === 'table' && attributes.class === 'memname') {
      // Doxygen gives each word a cell.
      const words = findOutermost(element, tagged('td')).map(textOf).join(' ').replace(/\s+/g, ' ');
      const signature = words.replace(/ ?\( ?/, '(').replaceAll(' )', ')');
      become(element, 'p', [createPhrase('code', signature.trim())], attributes);
    }
    if (isHeading(element) && classMatches(element, /-(?:signature|header)/)) {
      // Rust's `where` clause is a block.
      findOutermost(element, tagged('div')).forEach(runIn);
    } else if (name !== 'dt' && !(name === 'div' && classMatches(element, /^(?!.*header).*-signature/))) continue;
    if (name !== 'dt' && find(element, isBlock)) continue;
    for (const link of findOutermost(element, tagged('a'))) link.attributes.href = undefined;
    const [lead] = wrapChildren(element, 'code').children;
    if (lead?.type === 'text') lead.value = lead.value.trimStart();
  }
};
