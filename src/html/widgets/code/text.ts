// The text of a block of code, without what a highlighter adds to it.
import { isDiscarded } from '../../../tree/edit.js';
import { type Element, type Node, textOf } from '../../../tree/nodes.js';
import type { RemovalReason } from '../../../tree/notes.js';
import { childElements, classMatches, find, hasText } from '../../../tree/search.js';
import { hasTag, isBlock, isPre, isTaken, soleText, tagged, textsOf } from '../elements.js';
import { remove } from '../removal.js';

const GUTTER =
  /line[-_]?(?:no|num)|gutter|tag_listingline|select-none|(?:^|[\s_-])(?:lnt?|gl|nums|ln-n|ln-numbers|(?:blob|ln|code)-num)(?:$|[\s_])/i;
const LINE =
  /(?:^|\s)(?:(?:token|code|ec|cm|view|code-block|hljs|highlight|sh|shiki|prism)[-_]+)?line(?:\s|$)|codeLine(?:\s|_|$)|giallo-l|ltx_listingline/;
const POP_UP =
  /(?:pop-?(?:up|over)|tooltip|hover)[-_]*(?:container|content|text|body|box|card|info|panel)|popper__popper|completions?-list|inline-completions|autocomplete|^ttc$/i;
const LOOSE_POP_UP = /(?:^|\s)(?!md-|has-)(?:[a-z]+-)?(?:tooltip|popover|popup)(?:\s|$)/i;
/** How highlighters mark a number that is part of the code. */
const NUMBER_TOKEN = /(?:^|\s)(?:token|m[ifh]?|dv|lit|hljs-\w+|cm-number|pl-c1|mtk\d+|constant|numeric)(?:\s|$)/;
const CONTROL = /(?:^|[\s_-])(?:copy(?:-?(?:button|btn|code))?|toolbar)(?:$|[\s_])/i;

export const countLines = (code: string) => code.trim().split('\n').length;

/** Whether its text is at most line numbers. */
export const holdsOnlyNumbers = (node: Node): boolean =>
  node.type === 'text' ? !/[^\s\d.:|]/.test(node.value) : node.children.every(holdsOnlyNumbers);

export function isGutter(element: Element): boolean {
  // A line can carry a gutter's class too, and its code can be a bare number.
  if (!holdsOnlyNumbers(element) || element.name === 'code' || classMatches(element, LINE)) return false;
  const { name, attributes, parent } = element;
  // With generated class names, only its place gives it away: alone before the block that holds the line.
  const isBesideLine = name === 'span' && parent?.children.length === 2 && hasTag(parent.children[1], 'div');
  return (
    classMatches(element, GUTTER) ||
    'data-nosnippet' in attributes ||
    /user-select: ?none/.test(attributes.style ?? '') ||
    ((isBesideLine || attributes['aria-hidden'] === 'true') && hasText(element))
  );
}

export const isLine = (element: Element) => 'data-line' in element.attributes || classMatches(element, LINE);

export const isControl = (element: Element) =>
  hasTag(element, 'button svg summary') ||
  (classMatches(element, CONTROL) &&
    !classMatches(element, /token|hljs-|(?:^|\s)(?:has|with)-/) &&
    !hasTag(element, 'code pre') &&
    countLines(textOf(element)) === 1);

function isPopUp(element: Element): boolean {
  const { role, popover } = element.attributes;
  if (role === 'tooltip' || role === 'listbox' || popover !== undefined || classMatches(element, POP_UP)) return true;
  // With a looser name it may be the wrapper, so it must come last in one, after the word that it explains.
  const { parent } = element;
  if (parent?.name !== 'span' || !classMatches(element, LOOSE_POP_UP) || isLine(parent)) return false;
  const [word, last, other] = parent.children;
  return last === element && !other && !!word && hasText(word) && !find(element, isPopUp, 1);
}

/** Why an element inside a block is not code, if it is not. */
function reasonToSkip(element: Element): RemovalReason | undefined {
  if (isGutter(element)) return 'line number';
  if (isControl(element)) return 'control';
  return isPopUp(element) ? 'pop-up in code' : undefined;
}

/** Whether it holds just a number, which no highlighter has coloured. */
function isBareNumber(element: Element): boolean {
  if (!/^\s*\d+\s*(?:[.:|]\s*)?$/.test(soleText(element) ?? '')) return false;
  const { class: classes, style = '' } = element.attributes;
  const isColoured = classes === undefined && /^(?:(?:--[\w-]+|color):[^;]*(?:;\s*|$))+$/.test(style);
  return !isColoured && !classMatches(element, NUMBER_TOKEN) && !isLine(element);
}

/** The sign of a line that a style sheet shows as added or removed. */
function signOf(line: Element): string | undefined {
  const marked = (line.name === 'tr' && childElements(line).at(-1)) || line;
  if (classMatches(marked, /(?:^|[\s-])(?:remove|del|deleted|deletion)(?:$|[\s-])/)) return '-';
  return classMatches(marked, /(?:^|[\s-])(?:add|ins|inserted|addition)(?:$|[\s-])/) ? '+' : undefined;
}

/** Some editors put each line in a `code` of its own, and Medium each paragraph in a span with an id. */
function holdsOwnLines(pre: Element): boolean {
  const elements = childElements(pre);
  const isCodeLine = (child: Element) =>
    child.name === 'code' && child.attributes.class === elements[0]?.attributes.class && !textOf(child).includes('\n');
  if (elements.length < pre.children.length) return false;
  const isCodePerLine = elements.length > 1 && elements.every((child) => isTaken(child) || isCodeLine(child));
  return isCodePerLine || elements.every(({ attributes }) => 'id' in attributes);
}

const isCell = (element: Element) => element.name === 'td' || classMatches(element, /(?:^|\s)table-cell(?:\s|$)/);

const isSetAsBlock = (element: Element) =>
  element.notes?.block ||
  classMatches(element, /(?:^|\s)(?:(?:d-)?block|table-row|flex)(?:\s|$)/) ||
  /display:\s*(?:block|flex|table-row)/.test(element.attributes.style ?? '');

/** Reads code with its line ends, whether those are newlines, `br`s, blocks, table rows or spans styled as lines. */
function readBlock(block: Element) {
  const pieces: string[] = [];
  /** By the piece that starts the line. */
  const signs = new Map<number, string>();
  const skipped = new Map<Element, RemovalReason>();
  const leadingNumbers: Element[] = [];
  let atLineStart = true;
  /** A line element has ended. A newline that follows it in the source is the same line end. */
  let justEnded = false;
  let endedBlock = false;

  function add(text: string): void {
    const rest = justEnded && text[0] === '\n' ? text.slice(1) : text;
    if (text !== '') justEnded = false;
    if (rest === '') return;
    pieces.push(rest);
    atLineStart = rest.endsWith('\n');
  }

  function endLine(): void {
    pieces.push('\n');
    atLineStart = justEnded = true;
  }

  function readChildren(parent: Element, preformatted: boolean): void {
    const { children } = parent;
    const holdsBlocks = children.some(isBlock) || (!preformatted && find(parent, isLine, 1));
    const usesBreaks = !preformatted && children.some(tagged('br'));
    const hasOwnLines = isPre(parent) && holdsOwnLines(parent);
    for (const child of children) {
      if (child.type === 'text') {
        const isLayout =
          holdsBlocks && !hasText(child) && (atLineStart || !preformatted) && !child.value.includes('\n\n');
        if (!isLayout) add(usesBreaks ? child.value.replace(/\n[ \t]*/g, '') : child.value);
      } else if (child.name === 'br') {
        // After a line that is a block, a break is a blank line. After one that is a span, it is that line's end.
        if (endedBlock) justEnded = false;
        add('\n');
      } else if (!isDiscarded(child)) {
        const reason = reasonToSkip(child);
        if (reason) skipped.set(child, reason);
        else read(child, preformatted || isPre(child), hasOwnLines);
      }
    }
  }

  function read(element: Element, preformatted: boolean, isOwnLine: boolean): void {
    if (atLineStart && isBareNumber(element)) leadingNumbers.push(element);
    const startsLine = isBlock(element) && !isCell(element);
    const isWholeLine = isOwnLine || isLine(element);
    const endsLine = startsLine || isWholeLine || (atLineStart && isSetAsBlock(element) && !isCell(element));
    if (startsLine && !atLineStart) endLine();
    if (endsLine) justEnded = false;
    const first = pieces.length;
    readChildren(element, preformatted);
    endedBlock = startsLine;
    if (!endsLine) return;
    const sign = signOf(element);
    if (sign && pieces[first]?.startsWith(sign) === false) signs.set(first, sign);
    const isSpacer = element.name === 'div' && element.children.length === 0 && !element.attributes.class;
    if (!atLineStart || (pieces.length === first && (isWholeLine || isSpacer || hasTag(element, 'tr li')))) endLine();
  }

  readChildren(block, isPre(block));
  // Added lines alone are code as it should be. With removed ones among them, they make sense only as a diff.
  const withSign = (piece: string, index: number) =>
    (signs.get(index) ?? ((pieces[index - 1] ?? '\n').endsWith('\n') && piece !== '\n' ? ' ' : '')) + piece;
  const text = ([...signs.values()].includes('-') ? pieces.map(withSign) : pieces).join('');
  return { code: text.replaceAll('\xa0', ' '), skipped, leadingNumbers };
}

export const readCode = (block: Element) => readBlock(block).code;

/** With classes that say nothing, line numbers are known by counting up, once for each line of the code. */
function countsUp(gutter: Element[], getCode: () => string): boolean {
  const numbers =
    gutter
      .flatMap((part) => textsOf(part))
      .join(' ')
      .match(/\d+/g) ?? [];
  if (numbers.length < 2 || numbers.some((number, index) => Number(number) !== Number(numbers[0]) + index))
    return false;
  const code = getCode();
  return /[^\s\d.:|]/.test(code) && Math.abs(countLines(code) - numbers.length) <= 1;
}

export const numbersLines = (gutter: Element, code: Element) =>
  holdsOnlyNumbers(gutter) && countsUp([gutter], () => readCode(code));

/** Reads a block for good, removing what is not code. */
export function takeCode(block: Element): string {
  const { code, skipped, leadingNumbers } = readBlock(block);
  for (const [element, reason] of skipped) remove(element, reason);
  if (!countsUp(leadingNumbers, () => code)) return code;
  for (const number of leadingNumbers) remove(number, 'line number');
  return readCode(block);
}
