// The TeX of a formula that a typesetter drew with no MathML beside it.
import { createElement, createText, type Element, type Node, textOf } from '../../../tree/nodes.js';
import { childElements, classMatches, find, hasClass } from '../../../tree/search.js';
import { texOfMathml } from './mathml.js';

const ACCENTS: Record<string, string> = { '^': 'hat', ˉ: 'bar', '~': 'tilde', '˙': 'dot', '¨': 'ddot', '': 'vec' };
/** A glyph of KaTeX's own font, drawn over a relation to negate it. */
const STROKE = '\ue020';
const FONT = /\bmath(?:bb|cal|bf|frak|scr)\b/;
/** No formula is drawn with more levels between a construct and its parts. */
const MAX_STACK_DEPTH = 4;

const emsOf = (element: Element | undefined, property: RegExp) =>
  Number(property.exec(element?.attributes.style ?? '')?.[1] ?? 0);

/** What KaTeX stacks for a script, fraction or matrix column, in the order drawn. */
function layersOf(element: Element): Element[] {
  const stack = find(element, (inner) => hasClass(inner, 'vlist'), MAX_STACK_DEPTH);
  return stack ? childElements(stack) : [];
}

/** How far a layer is above the baseline. Each starts with a strut, from whose top it is placed. */
const heightOf = (layer: Element) =>
  -emsOf(layer, /top:(-?[\d.]+)/) - emsOf(childElements(layer)[0], /height:([\d.]+)/);

function scriptsOf(element: Element): string {
  const layers = layersOf(element);
  const script = (layer: Element) => `${heightOf(layer) > 0 ? '^' : '_'}{${texOfKatex(layer)}}`;
  const isOperator = (layer: Element) =>
    find(layer, (inner) => hasClass(inner, 'mop'), 2) && !find(layer, (inner) => classMatches(inner, /sizing/), 1);
  const base = hasClass(element, 'op-limits') && layers.find(isOperator);
  return (base ? texOfKatex(base) : '') + layers.map((layer) => (layer === base ? '' : script(layer))).join('');
}

function matrixOf(table: Element): string {
  const rows: string[] = [];
  for (const column of childElements(table).filter((child) => classMatches(child, /col-align/)))
    for (const [index, cell] of layersOf(column).map(texOfKatex).entries())
      rows[index] = index in rows ? `${rows[index]} & ${cell}` : cell;
  return `\\begin{matrix}${rows.join(' \\\\ ')}\\end{matrix}`;
}

/** Symbols stay as their characters. */
export function texOfKatex(node: Node): string {
  if (node.type === 'text')
    return node.value
      .replaceAll('\u200b', '')
      .replace(/[{}%#&_]/g, '\\$&')
      .replaceAll(STROKE, '\\not');
  if (classMatches(node, /\b(?:msupsub|op-limits)\b/)) return scriptsOf(node);
  if (hasClass(node, 'mtable')) return matrixOf(node);
  if (classMatches(node, /\b(?:mfrac|sqrt|accent|overline)(?:\s|$)/)) {
    const parts = childElements(node);
    const [lower = '', ...upper] = layersOf(parts.at(-1) ?? node).map(texOfKatex);
    if (hasClass(node, 'mfrac'))
      return upper.length > 1 ? `\\frac{${upper[1]}}{${lower}}` : `{${upper[0]} \\atop ${lower}}`;
    if (classMatches(node, /overline/)) return `\\overline{${lower}}`;
    if (classMatches(node, /accent/)) return `\\${ACCENTS[upper[0] ?? ''] ?? 'hat'}{${lower}}`;
    return `\\sqrt${parts.length > 1 ? `[${texOfKatex(parts[0] as Element)}]` : ''}{${lower}}`;
  }
  const tex = node.children.map(texOfKatex).join('');
  const font = hasClass(node, 'text') ? 'text' : FONT.exec(node.attributes.class ?? '')?.[0];
  if (font) return `\\${font}{${tex}}`;
  return hasClass(node, 'mop') && /^[a-z]{2,}$/.test(tex) ? `\\operatorname{${tex}}` : tex;
}

const SVG_ORDERS: Record<string, number[]> = { msubsup: [0, 2, 1] };
const HTML_ORDERS: typeof SVG_ORDERS = { ...SVG_ORDERS, munderover: [1, 2, 0], mover: [1, 0], mroot: [1, 0] };

/** MathJax 3 draws each glyph from a code in a class or attribute. Mathematical letters fold back to plain ones. */
function glyphOf({ name, attributes }: Element): string | undefined {
  const code =
    attributes['data-c'] ?? (name === 'mjx-c' ? /mjx-c([\dA-F]+)/.exec(attributes.class ?? '')?.[1] : undefined);
  const point = Number.parseInt(code ?? '', 16);
  return point <= 0x10ffff
    ? String.fromCodePoint(point).normalize(point > 0xffff || point === 0x210e ? 'NFKC' : 'NFC')
    : undefined;
}

function rebuild(node: Node): Node[] {
  if (node.type === 'text') return [createText(node.value)];
  const glyph = glyphOf(node);
  if (glyph) return [createText(glyph)];
  if (node.name === 'defs' || node.name === 'mjx-surd') return [];
  const drawnName = node.attributes['data-mml-node']?.toLowerCase();
  const name = (drawnName ?? node.name.replace('mjx-', '')).replace('texatom', 'mrow');
  const children = node.children.flatMap(rebuild);
  if (!/^m(?:[ino]|text|row|frac|sqrt|root|su[bp]|subsup|under|over|underover|table|tr|td)$/.test(name))
    return children;
  let parts = children.filter((child) => child.type === 'element');
  // Parts are drawn in another order than MathML lists them.
  const order = (drawnName ? SVG_ORDERS : HTML_ORDERS)[name];
  if (order?.length === parts.length) parts = order.map((at) => parts[at] as Element);
  else if (drawnName && /sqrt|root/.test(name)) parts = parts.filter((part) => textOf(part) !== '√');
  else return [createElement(name, {}, children)];
  return [createElement(name, {}, parts)];
}

/** MathJax 3 draws in HTML or in SVG. */
export function texOfMathJax(container: Element): string {
  const source = find(container, ({ attributes }) => attributes['data-latex'] !== undefined)?.attributes['data-latex'];
  return source ?? texOfMathml(createElement('math', {}, container.children.flatMap(rebuild)));
}
