import { annotate, become, isDiscarded, prepend, setChildren, wrapChildren } from '../../../tree/edit.js';
import { createElement, createText, type Element, type Node } from '../../../tree/nodes.js';
import { childElements, classMatches, find, findAncestor, hasClass, named, shortText } from '../../../tree/search.js';
import { namesOf } from '../../../tree/tags.js';
import { isEmptySeparator } from '../../separators.js';
import { isTaken } from '../elements.js';
import { defineWidget, type ScannedPage } from '../widget.js';

const MATTERS = /line-through|font-weight|font-style|display|white-space|vertical-align/;
const FONTS: Record<string, string> = { bold: 'b', italic: 'i', typewriter: 'code' };
/** Classes and styles that put a gap or a sign beside a phrase. */
const SPACED_AFTER =
  /(?:^|\s)(?:[mp][rex]-[1-9]|after:content|(?:comma|chip|badge|pill|(?:tsd-)?tag|param(?:eter)?)(?:\s|$))|(?:margin|padding)-right:\s*(?:[1-9]|0?\.[1-9])/;
const SPACED_BEFORE =
  /(?:^|\s)(?:[mp][lsx]-[1-9]|before:content|(?:chip|badge|pill)(?:\s|$))|(?:margin|padding)-left:\s*(?:[1-9]|0?\.[1-9])/;
const STRUCK = /(?:^|[\s_-])(?:line-?through|strike-?(?:through|out)|struck(?:-?out)?|crossed-?out)(?:\s|$)/i;
/** Names that shops give a former price. */
const FORMER =
  /(?:^|[\s_-])(?:striked?|strike-?through)(?:[-_]*price)?(?:\s|$)|(?<![a-z])(?:old|was|former|previous|compare(?:-?at)?)[-_]*price|price[-_]+(?:old|was|former|previous|compare)(?![a-z])/i;
const MAX_PRICE_CHARS = 40;
const MAX_ROW_CHARS = 200;
const CODE = /^(?:pre|code|#math)$/;

/** For an element whose newlines a browser shows. */
export function keepLineBreaks(element: Element): void {
  const children = element.children.flatMap((child): Node[] => {
    if (child.type === 'text')
      return child.value
        .split('\n')
        .flatMap((line, index) => (index > 0 ? [createElement('br'), createText(line)] : [createText(line)]));
    if (!CODE.test(child.name) && !child.notes?.linesKept) keepLineBreaks(child);
    return [child];
  });
  annotate(element, { linesKept: true });
  setChildren(element, children);
}

const PHRASES = namesOf('span a time strong small b kbd code');
const isCustom = (name: string) => name.includes('-') && name[0] !== '#';
const isPhrase = (name: string) => PHRASES.has(name) || isCustom(name);

function hasTouchingPhrases({ children }: Element): boolean {
  let followsPhrase = false;
  for (const child of children) {
    if (child.type === 'element' && isDiscarded(child)) continue;
    const isOne = child.type === 'element' && isPhrase(child.name);
    if (isOne && followsPhrase) return true;
    followsPhrase = isOne;
  }
  return false;
}

function edgeText(node: Node, side: 0 | -1): string {
  if (node.type === 'text') return node.value;
  if (node.name === 'sup' || node.name === 'sub' || (isTaken(node) && node.children.length > 0)) return ' ';
  for (let index = 0; index < node.children.length; index++) {
    const text = edgeText(node.children.at(side === 0 ? index : -1 - index) as Node, side);
    if (text !== '') return text;
  }
  return '';
}

const isSpaced = ({ attributes }: Element, pattern: RegExp) =>
  pattern.test(attributes.class ?? '') || (attributes.style !== undefined && pattern.test(attributes.style));

/** Whether two elements that touch are separate phrases, set apart by a style sheet, or parts of one word. */
function areSeparate(left: Element, right: Element): boolean {
  if ([left, right].every(({ name }) => name === 'kbd' || isCustom(name))) return true;
  if (isSpaced(left, SPACED_AFTER) || isSpaced(right, SPACED_BEFORE)) return true;
  if (left.name === 'code' || right.name === 'code') return false;
  const seam = `${edgeText(left, -1).slice(-2)}\0${edgeText(right, 0).slice(0, 2)}`;
  const areLinks = left.name === 'a' && right.name === 'a' && left.attributes.href !== right.attributes.href;
  if (areLinks && (right.attributes.class !== undefined || !/\p{Ll}\0\p{Ll}/u.test(seam))) return true;
  if (/(?:\p{Ll}{2}|\S[\d:%)!?])\0\p{Lu}\S|\p{Ll}{2}\0[\d$€£]|\d\0[$€£]/u.test(seam)) return true;
  return left.attributes.class !== right.attributes.class && /\S\d\0(?:\d|\p{L}{2})|^\d\0\p{L}{2}/u.test(seam);
}

function separateChildren(parent: Element, always: boolean): void {
  const children: Node[] = [];
  let previous: Node | undefined;
  for (const child of parent.children) {
    if (child.type === 'element' && isDiscarded(child)) continue;
    const touch = previous?.type === 'element' && child.type === 'element';
    if (
      touch &&
      child.name !== 'div' &&
      child.name !== 'li' &&
      (always || areSeparate(previous as Element, child as Element))
    )
      children.push(createText(' '));
    children.push(child);
    previous = child;
  }
  setChildren(parent, children);
}

function applyStyle(element: Element, style: string): void {
  const { name } = element;
  if (/text-decoration[\w-]*:[^;]{0,40}line-through/.test(style)) wrapChildren(element, 'del');
  if (/white-space:\s*(?:pre|break-spaces)/.test(style) && name !== 'span') keepLineBreaks(element);
  if (/display:\s*(?:inline-)?(?:flex|grid)/.test(style)) separateChildren(element, true);
  // Google Docs wraps whole documents in a `b` that it then makes plain.
  if ((name === 'b' || name === 'strong') && /font-weight:\s*(?:normal|400)/.test(style)) element.name = 'span';
  if (name !== 'span') return;
  if (/font-weight:\s*(?:bold|[6-9]00)/.test(style)) wrapChildren(element, 'b');
  if (/font-style:\s*italic/.test(style)) wrapChildren(element, 'i');
  if (/vertical-align:\s*super/.test(style)) wrapChildren(element, 'sup');
  if (/display:\s*block/.test(style)) element.name = 'div';
}

/** Blocks that a style sheet sets side by side, such as a parameter's name, type and default. */
function joinBlocks(row: Element): void {
  for (const child of childElements(row)) {
    if (child.name !== 'div') continue;
    joinBlocks(child);
    become(child, 'span', [...child.children, createText(' ')], child.attributes);
  }
}

function applyClasses(element: Element, { siblings }: ScannedPage): void {
  // Docutils leaves the colon between a term and its type to the style sheet.
  if (element.parent?.name === 'dt' && hasClass(element, 'classifier')) {
    const before = siblings.beside(element, -1);
    if (!before || !hasClass(before, 'classifier-delimiter')) prepend(element, createText(': '));
  }
  if (isEmptySeparator(element)) prepend(element, createText(' '));
  if (hasClass(element, 'param-head') && shortText(element, MAX_ROW_CHARS)) joinBlocks(element);
  const font = FONTS[/ltx_font_(bold|italic|typewriter)/.exec(element.attributes.class ?? '')?.[1] ?? ''];
  if (font && element.name === 'span') wrapChildren(element, font);
  if (
    classMatches(element, /(?:^|\s)whitespace-pre-(?:wrap|line)/) &&
    element.children.every(({ type }) => type === 'text')
  )
    keepLineBreaks(element);
  if (classMatches(element, /(?:^|[\s-])(?:flex|grid|space-x-\d+|divide-x)(?:\s|$)/)) separateChildren(element, true);
  if (element.name === 'span' && classMatches(element, /(?:^|\s)(?:(?:d-)?block|structfield)(?:\s|$)/))
    element.name = 'div';
}

/** A name that means a line through the text is enough. A looser one counts on a price that stands beside a lower one. */
function isStruck(element: Element): boolean {
  const names = Object.entries(element.attributes)
    .map(([key, value = '']) =>
      key === 'class' || key === 'data-testid' ? value : /^(?:true|1|)$/.test(value) ? key : '',
    )
    .join(' ');
  const isDel = named('del', 's', 'strike');
  if (/(?:^|[\s_-])(?:no|not|has)-(?:line|strike|old|was|compare)/.test(names)) return false;
  if (isDel(element) || find(element, isDel, 3) || findAncestor(element, isDel, 3)) return false;
  if (STRUCK.test(names) || /(?:^|\s)(?:text-)?striked?(?:\s|$)/.test(names)) return true;
  const [own, other] = FORMER.test(names) ? amountsIn(element, MAX_PRICE_CHARS) : [];
  const group = own && !other && findAncestor(element, (above) => amountsIn(above, MAX_ROW_CHARS).length > 1, 3);
  return !!group && Math.max(...amountsIn(group, MAX_ROW_CHARS)) === own;
}

function amountsIn(element: Element, maxChars: number): number[] {
  const amounts = shortText(element, maxChars)?.match(/\d+(?:[.,]\d+)*/g) ?? [];
  return [...new Set(amounts.map((amount) => Number(amount.replace(/[.,](?=\d{3})/g, '').replace(',', '.'))))];
}

/** Carries over what styles say about meaning: strike-through, emphasis, line breaks and gaps between phrases. */
export const presentation = defineWidget({
  triggers: {
    crowded: { holds: hasTouchingPhrases },
    byClass: {
      classes:
        /^(?:(?:[\w-]+[-_])?(?:sep|separator|divider|delimiter)|space-x-\d+|divide-x|(?:d-)?block|structfield|param-head|classifier|ltx_font_(?:bold|italic|typewriter)|(?:d-|inline-)?flex|grid|whitespace-pre-(?:wrap|line))$/,
    },
    struck: {
      classes:
        /line-?through|strike|struck|crossed|(?:old|was|former|previous|compare).*price|price[-_]+(?:old|was|former|prev|comp)/,
      attributes: { 'data-testid': (value) => FORMER.test(value) },
      keys: /strike/,
    },
    byStyle: { attributes: { style: true } },
  },
  run(found, page) {
    const isProse = (element: Element) =>
      !isTaken(element) && !CODE.test(element.name) && !findAncestor(element, ({ name }) => CODE.test(name), 4);
    for (const parent of found.crowded) if (isProse(parent)) separateChildren(parent, false);
    for (const element of found.byClass) if (isProse(element)) applyClasses(element, page);
    for (const element of found.byStyle) {
      const { style } = element.attributes;
      if (style && MATTERS.test(style) && isProse(element)) applyStyle(element, style);
    }
    for (const element of found.struck) if (isStruck(element) && isProse(element)) wrapChildren(element, 'del');
  },
});
