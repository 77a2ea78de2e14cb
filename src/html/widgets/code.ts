import { become, discard, setChildren, wrapChildren } from '../../tree/edit.js';
import { createElement, createText, type Element } from '../../tree/nodes.js';
import {
  childElements,
  classMatches,
  find,
  findAncestor,
  findOutermost,
  hasText,
  shortText,
} from '../../tree/search.js';
import { cellsOf, rowsOf } from '../../tree/tables.js';
import { BLOCKS, HEADINGS } from '../../tree/tags.js';
import { isKnownLanguage, languageOf, namesLanguage } from './code-language.js';
import { holdsOnlyNumbers, isGutter, isLine, readCode } from './code-text.js';
import { keepLineBreaks } from './presentation.js';
import type { Survey } from './survey.js';

const CODE_CLASS =
  /code|highlight|hljs|syntax|crayon|chroma|lntable|rouge|prism|shiki|snippet|listing|language-|gist|diff|frame/i;
const EDITOR = /CodeMirror-code|cm-content|view-lines|ace_text-layer|react-code-lines/;
const CONTROL_TEXT =
  /^(?:copy(?: (?:code|snippet|to clipboard))?|copied!?|copy\s*copied!?|view raw|expand|collapse|wrap)$/i;
const FILE_NAME = /^[\w@~./\\[\]()+$-]*[./][\w[\]-]+$/;
const MAX_WRAPPERS = 5;
const MAX_TITLE_CHARS = 120;
const MAX_BAR_CHARS = 40;

const isPre = ({ name }: Element) => name === 'pre';
const isInPre = (element: Element) => findAncestor(element, isPre) !== undefined;

/** Drops the number cells of a table that only sets code beside its gutter. False for any other table. */
function stripGutterTable(table: Element): boolean {
  const first = find(table, ({ name }) => name === 'td', 3);
  if (!first || !holdsOnlyNumbers(first)) return false;
  const rows = rowsOf(table).map(cellsOf);
  // Pygments can put the file's name in a row of its own.
  const title = rows.length === 2 && rows[0]?.length === 1 ? (rows.shift()?.[0]?.children ?? []) : [];
  if (rows[0]?.[0] !== first) return false;
  if (!rows.every((cells) => cells.length > 1 && cells.length < 4 && cells.slice(0, -1).every(holdsOnlyNumbers)))
    return false;
  const code = rows[0]?.at(-1) as Element;
  const isMarked =
    isGutter(first) ||
    find(first, isPre) ||
    [table, code].some((part) => classMatches(part, /highlight|hljs|blob-code|crayon|^code$/));
  if (!isMarked && !isInPre(table)) return false;
  for (const cells of rows) for (const cell of cells.slice(0, -1)) discard(cell);
  if (rows.length === 1 && find(code, isPre) && !isInPre(table))
    become(table, 'div', [...title, ...code.children], table.attributes);
  return true;
}

/** Whether an element other than `pre` shows a block of code. */
function isCodeBlock(element: Element): boolean {
  const { name, attributes, parent } = element;
  if (name !== 'code' && name !== 'div') return false;
  if (
    name === 'code' &&
    element.children.length === 1 &&
    element.children[0]?.type === 'text' &&
    !element.children[0].value.trim().includes('\n')
  )
    return false;
  if (classMatches(element, EDITOR)) return true;
  if (
    find(
      element,
      (inner) =>
        isPre(inner) || HEADINGS.has(inner.name) || inner.name === 'table' || inner.name === 'p' || inner.name === 'ul',
    )
  )
    return false;
  const keepsSpaces = /white-space:\s*pre/.test(attributes.style ?? '') || classMatches(element, /whitespace-pre/);
  if (name === 'div') {
    if (classMatches(element, /(?:^|\s)mermaid(?:\s|$)/)) return !find(element, (inner) => inner.name === 'svg');
    if (keepsSpaces && /mono|consolas|courier|menlo/i.test(`${attributes.style} ${attributes.class}`)) return true;
    if (!classMatches(element, /code|hljs|shiki|syntax|fragment|highlight|prettyprint|programlisting/i)) return false;
    const lines = findOutermost(element, isLine);
    if (lines.length > 0)
      return (
        lines[0]?.parent === element || !find(element, (inner) => inner.name === 'code' || inner.name === 'button')
      );
    const isOnlyText = !find(element, (inner) => inner.name !== 'span' && inner.name !== 'br');
    return (
      isOnlyText &&
      classMatches(element, /code|hljs|prettyprint|programlisting/i) &&
      /\S\s*\n\s*\S/.test(readCode(element).slice(0, 2000))
    );
  }
  if (
    find(element, (inner) => BLOCKS.has(inner.name) || isLine(inner)) &&
    /\S\s*\n\s*\S/.test(readCode(element).slice(0, 2000))
  )
    return true;
  const standsAlone =
    parent !== undefined &&
    parent.name !== 'td' &&
    parent.children.every(
      (sibling) =>
        sibling === element ||
        (sibling.type === 'text'
          ? !hasText(sibling)
          : BLOCKS.has(sibling.name) || sibling.name === 'button' || sibling.name[0] === '#'),
    );
  const isStyled =
    keepsSpaces || /display:\s*block/.test(attributes.style ?? '') || classMatches(element, /block|hljs|lang/);
  const hasBreaks = find(element, (inner) => inner.name === 'br') !== undefined;
  return (
    (standsAlone && (hasBreaks || isStyled || parent.name === 'div') && readCode(element).trim().includes('\n')) ||
    (keepsSpaces && hasBreaks)
  );
}

/** A server's directory listing or a mail archive's index: lines that matter for their links. */
function isLinkListing(pre: Element, code: string): boolean {
  const links = pre.attributes.class
    ? []
    : pre.children.filter((child) => child.type === 'element' && child.name === 'a' && child.attributes.href);
  if (links.length < 2) return false;
  const labels = new Set(links.map((link) => shortText(link as Element, 200)?.split(' ')[0]));
  const lines = code.trim().split('\n');
  return lines.filter((line) => labels.has(line.trim().split(/\s/, 1)[0])).length >= 0.8 * lines.length;
}

/** The elements around a code block that hold nothing else but short labels and controls, innermost first. */
function findWrappers(block: Element): Element[] {
  const wrappers: Element[] = [];
  for (let inner = block; inner.parent && wrappers.length < MAX_WRAPPERS; inner = inner.parent) {
    const { name, children } = inner.parent;
    if (
      children.length > 16 ||
      (name !== 'div' && name !== 'figure' && name !== 'code' && name !== 'span' && !name.includes('-'))
    )
      break;
    const isTrimming = (element: Element) =>
      element.name === 'textarea' ||
      isGutter(element) ||
      (!isPre(element) &&
        !HEADINGS.has(element.name) &&
        shortText(element, MAX_TITLE_CHARS) !== undefined &&
        !find(element, isPre));
    if (!children.every((child) => child === inner || (child.type === 'text' ? !hasText(child) : isTrimming(child))))
      break;
    wrappers.push(inner.parent);
  }
  return wrappers;
}

/** Drops badges, gutters and controls from what stands beside the code. Returns the language a badge named. */
function cleanTrimming(element: Element, language: string | undefined, inCodeFrame: boolean): string | undefined {
  if (element.attributes['#label'] !== undefined || element.attributes.role === 'tablist' || element.name[0] === '#')
    return undefined;
  if (element.name === 'p' && !element.attributes.class) return undefined;
  const text = shortText(element, MAX_TITLE_CHARS) ?? '';
  const isBadge =
    text !== '' &&
    (namesLanguage(text, language) ||
      (inCodeFrame &&
        classMatches(element, /(?:^|[\s_-])lang(?:uage)?(?:-name|-label)?(?:\s|$)/) &&
        !FILE_NAME.test(text)));
  const isControl =
    CONTROL_TEXT.test(text) || (inCodeFrame && (element.name === 'button' || element.name === 'textarea'));
  if (isBadge || isControl || isGutter(element)) {
    discard(element);
    return isBadge && isKnownLanguage(text) ? text.toLowerCase() : undefined;
  }
  const children = childElements(element);
  if (children.length === 0 && inCodeFrame && FILE_NAME.test(text) && element.name !== 'code')
    wrapChildren(element, 'code');
  return children.map((child) => cleanTrimming(child, language, inCodeFrame)).find(Boolean);
}

function findLanguage(block: Element, wrappers: Element[]): string | undefined {
  const inner = find(block, ({ name }) => name === 'code' || name === 'pre', 3);
  for (const element of [...(inner ? [inner] : []), block, ...wrappers]) {
    const language = languageOf(element, element === inner || element === block || classMatches(element, CODE_CLASS));
    if (language !== undefined) return language;
  }
  return undefined;
}

/** Chat sites put a whole frame inside the `pre`: a bar with the language and buttons, then the `code`. */
function dropInnerBar(pre: Element): void {
  const code = find(pre, ({ name }) => name === 'code', 4);
  if (code?.parent?.name !== 'div' || isLine(code.parent)) return;
  for (let inner = code; inner !== pre && inner.parent; inner = inner.parent) {
    for (const other of childElements(inner.parent)) {
      const isBar =
        other !== inner && other.name === 'div' && !isLine(other) && !find(other, ({ name }) => name === 'code');
      if (isBar && inner.parent.children.length < 5 && shortText(other, MAX_BAR_CHARS)) discard(other);
    }
  }
}

function normalizeBlock(block: Element): void {
  if (isPre(block)) dropInnerBar(block);
  if (classMatches(block, /view-lines/)) {
    // Monaco reuses its line elements, and only their offsets give the order.
    const top = ({ attributes }: Element) => Number(/top: ?(\d+)/.exec(attributes.style ?? '')?.[1] ?? 0);
    setChildren(
      block,
      childElements(block).sort((a, b) => top(a) - top(b)),
    );
  }
  const code = readCode(block);
  if (isPre(block) && isLinkListing(block, code)) {
    block.name = 'div';
    keepLineBreaks(block);
    return;
  }
  const wrappers = findWrappers(block);
  const frame = wrappers.findLastIndex((wrapper) => wrapper.name === 'figure' || classMatches(wrapper, CODE_CLASS));
  let language = findLanguage(block, wrappers);
  for (const [level, wrapper] of wrappers.entries()) {
    for (const child of childElements(wrapper)) {
      if (child === (wrappers[level - 1] ?? block)) continue;
      const badge = cleanTrimming(child, language, level <= frame);
      language ||= badge;
    }
  }
  const root = wrappers[frame] ?? block;
  const title = [block, ...wrappers.slice(0, frame + 1)]
    .map(
      ({ attributes }) =>
        attributes['data-filename'] ?? attributes['data-file'] ?? attributes['data-title'] ?? attributes.title,
    )
    .find((name) => name && FILE_NAME.test(name));
  const isTitled = wrappers.some((wrapper) =>
    wrapper.children.some(
      (child) =>
        child.type === 'element' &&
        child !== block &&
        !wrappers.includes(child) &&
        title &&
        shortText(child, MAX_TITLE_CHARS)?.includes(title),
    ),
  );
  const attributes = { ...block.attributes, style: undefined, '#language': language ?? '' };
  const content = code === '' ? [] : [createElement('code', {}, [createText(code)])];
  if (title && !isTitled) {
    const caption = createElement('p', {}, [createElement('code', {}, [createText(title)])]);
    become(block, 'div', [caption, createElement('pre', attributes, content)]);
  } else become(block, 'pre', content, attributes);
  if (root.name !== 'pre') root.attributes['#widget'] ??= 'code';
}

export function normalizeCode({ found }: Survey): void {
  for (const pre of found.pre) if (pre.name[0] !== '#') pre.name = 'pre';
  const lineTables = found.table.filter(
    (table) => table.name === 'table' && stripGutterTable(table) && table.name === 'table',
  );
  const blocks = new Set(lineTables.filter((table) => !isInPre(table)));
  const isInBlock = (element: Element) =>
    findAncestor(element, (above) => isPre(above) || blocks.has(above)) !== undefined;
  const preserved = found.inlineStyle.filter(
    ({ name, attributes }) => name === 'div' && attributes.style?.includes('white-space'),
  );
  for (const element of [...found.code, ...found.codeElement, ...preserved]) {
    if (element.parent?.name !== 'pre' && isCodeBlock(element) && !isInBlock(element)) blocks.add(element);
  }
  const outermost = [...found.pre.filter(isPre), ...blocks].filter((element) => !isInBlock(element));
  // A gutter can be a `pre` of its own beside the code, and must be gone before the code looks at its neighbours.
  for (const block of outermost)
    if (isGutter(block) && block.parent && childElements(block.parent).length === 2) discard(block);
  for (const block of outermost) if (block.name[0] !== '#') normalizeBlock(block);
}
