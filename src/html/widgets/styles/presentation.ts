import { annotate, become, prepend, setChildren, wrapChildren } from '../../../tree/edit.js';
import { createElement, createText, type Element, type Node } from '../../../tree/nodes.js';
import { childElements, find, findAncestor, hasClass, shortText } from '../../../tree/search.js';
import { isTaken, tagged } from '../elements.js';
import type { ScannedPage, Widget } from '../widget.js';
import { isEmptySeparator, SEPARATOR_CLASS, separateChildren, separatePhrases } from './gaps.js';

const STRUCK =
  /(?:^|[\s_-])(?:line-?through|strike-?(?:through|out)|struck(?:-?out)?|crossed-?out)(?:\s|$)|(?:^|\s)(?:text-)?striked?(?:\s|$)/i;
/** Names that shops give a former price. */
const FORMER =
  /(?:^|[\s_-])(?:striked?|strike-?through)(?:[-_]*price)?(?:\s|$)|(?<![a-z])(?:old|was|former|previous|compare(?:-?at)?)[-_]*price|price[-_]+(?:old|was|former|previous|compare)(?![a-z])/i;
const MAX_PRICE_CHARS = 40;
const MAX_ROW_CHARS = 200;

const isCode = ({ name }: Element) => name === 'pre' || name === 'code' || name === '#math';
const isProse = (element: Element) => !isTaken(element) && !isCode(element) && !findAncestor(element, isCode, 4);
const isDeleted = tagged('del s strike');

/** For an element whose newlines a browser shows. */
export function keepLineBreaks(element: Element): void {
  const children = element.children.flatMap((child): Node[] => {
    if (child.type === 'text')
      return child.value.split(/(\n)/).map((part) => (part === '\n' ? createElement('br') : createText(part)));
    if (!isCode(child) && !child.notes?.linesKept) keepLineBreaks(child);
    return [child];
  });
  setChildren(annotate(element, { linesKept: true }), children);
}

/** Blocks that a style sheet sets side by side, such as a parameter's name, type and default. */
function joinBlocks(row: Element): void {
  for (const child of childElements(row)) {
    if (child.name !== 'div') continue;
    joinBlocks(child);
    become(child, 'span', [...child.children, createText(' ')], child.attributes);
  }
}

/** Docutils leaves the colon between a term and its type to the style sheet. */
function addColon(type: Element, { siblings }: ScannedPage): void {
  const before = siblings.beside(type, -1);
  if (type.parent?.name === 'dt' && !(before && hasClass(before, 'classifier-delimiter')))
    prepend(type, createText(': '));
}

const rename = (element: Element, name: string) => become(element, name, element.children, element.attributes);
const wrapSpan = (name: string) => (element: Element) => element.name === 'span' && wrapChildren(element, name);

/** What a class, or a declaration in an element's own style, does to it. */
const EFFECTS: { classes?: RegExp; style?: RegExp; apply(element: Element, page: ScannedPage): unknown }[] = [
  { classes: /^classifier$/, apply: addColon },
  { classes: SEPARATOR_CLASS, apply: (sign) => isEmptySeparator(sign) && prepend(sign, createText(' ')) },
  { classes: /^param-head$/, apply: (row) => shortText(row, MAX_ROW_CHARS) && joinBlocks(row) },
  {
    classes: /^whitespace-pre-(?:wrap|line)$/,
    apply: (box) => box.children.every(({ type }) => type === 'text') && keepLineBreaks(box),
  },
  { style: /white-space:\s*(?:pre|break-spaces)/, apply: (box) => box.name !== 'span' && keepLineBreaks(box) },
  {
    classes: /^(?:(?:d-|inline-)?flex|grid|space-x-\d+|divide-x)$/,
    style: /display:\s*(?:inline-)?(?:flex|grid)/,
    apply: (row) => separateChildren(row, () => true),
  },
  { style: /text-decoration[\w-]*:[^;]{0,40}line-through/, apply: (element) => wrapChildren(element, 'del') },
  // Google Docs wraps whole documents in a `b` that it then makes plain.
  { style: /font-weight:\s*(?:normal|400)/, apply: (bold) => /^(?:b|strong)$/.test(bold.name) && rename(bold, 'span') },
  { classes: /^ltx_font_bold$/, style: /font-weight:\s*(?:bold|[6-9]00)/, apply: wrapSpan('b') },
  { classes: /^ltx_font_italic$/, style: /font-style:\s*italic/, apply: wrapSpan('i') },
  { classes: /^ltx_font_typewriter$/, apply: wrapSpan('code') },
  { style: /vertical-align:\s*super/, apply: wrapSpan('sup') },
  {
    classes: /^(?:(?:d-)?block|structfield)$/,
    style: /display:\s*block/,
    apply: (element) => element.name === 'span' && rename(element, 'div'),
  },
];
const ANY_STYLE = new RegExp(EFFECTS.flatMap(({ style }) => style?.source ?? []).join('|'));

function amountsIn(element: Element, maxChars: number): number[] {
  const amounts = shortText(element, maxChars)?.match(/\d+(?:[.,]\d+)*/g) ?? [];
  return [...new Set(amounts.map((amount) => Number(amount.replace(/[.,](?=\d{3})/g, '').replace(',', '.'))))];
}

/** A name that means a line through the text is enough. A looser one counts on a price that stands beside a lower one. */
function isStruck(element: Element): boolean {
  const { attributes } = element;
  const flags = Object.keys(attributes).filter((key) => /^(?:true|1|)$/.test(attributes[key] ?? ''));
  const names = [attributes.class, attributes['data-testid'], ...flags].join(' ');
  if (/(?:^|[\s_-])(?:no|not|has)-(?:line|strike|old|was|compare)/.test(names)) return false;
  if (isDeleted(element) || find(element, isDeleted, 3) || findAncestor(element, isDeleted, 3)) return false;
  if (STRUCK.test(names)) return true;
  const [own, other] = FORMER.test(names) ? amountsIn(element, MAX_PRICE_CHARS) : [];
  const group = own && !other && findAncestor(element, (above) => amountsIn(above, MAX_ROW_CHARS).length > 1, 3);
  return !!group && Math.max(...amountsIn(group, MAX_ROW_CHARS)) === own;
}

/** Carries over what styles say about meaning: strike-through, emphasis, line breaks and gaps between phrases. */
export const presentation: Widget = (page) => {
  separatePhrases(page.parents, isProse);
  const styled = page.find({ attributes: { style: (value) => ANY_STYLE.test(value) } });
  for (const { classes, style, apply } of EFFECTS) {
    const byStyle = style ? styled.filter(({ attributes }) => style.test(attributes.style ?? '')) : [];
    for (const element of classes ? page.find({ classes }).concat(byStyle) : byStyle)
      if (isProse(element)) apply(element, page);
  }
  const mayBeStruck = page.find({
    classes:
      /line-?through|strike|struck|crossed|(?:old|was|former|previous|compare).*price|price[-_]+(?:old|was|former|prev|comp)/,
    attributes: { 'data-testid': (value) => FORMER.test(value) },
    keys: /strike/,
  });
  for (const element of mayBeStruck) if (isProse(element) && isStruck(element)) wrapChildren(element, 'del');
};
