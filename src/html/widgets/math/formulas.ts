// Formulas that markup announces: MathML, what typesetters draw, marked elements, pictures and tables of equations.
import { unescape as percentDecode } from 'node:querystring';
import { annotate, become, discard, isDiscarded } from '../../../tree/edit.js';
import { type Element, textOf } from '../../../tree/nodes.js';
import { classMatches, find, findAncestor, findOutermost, hasClass, hasText, shortText } from '../../../tree/search.js';
import { cellsOf, rowsOf } from '../../../tree/tables.js';
import { namesOf } from '../../../tree/tags.js';
import { isFields, parseJson } from '../../embedded/literals.js';
import { parseHtml } from '../../parse.js';
import { createPhrase, hasTag, isTaken, soleText, tagged, valuesOf } from '../elements.js';
import { remove, supply, writeOff } from '../removal.js';
import type { ScannedPage, Trigger, Widget } from '../widget.js';
import { texOfKatex, texOfMathJax } from './drawings.js';
import { texOfMathml } from './mathml.js';

const MARKED: Trigger = {
  classes:
    /^(?:math|arithmatex|katex|math-(?:container|tex|inline|display|block)|js-(?:inline|display)-math|mwe-math-element|latex(?:-rendered)?|tex|mathjax)$/,
  searched: true,
};
/** These are no more than a hint away from ordinary, so an attribute must hold the formula. */
const CARRIERS: Trigger = {
  classes: /(?:^|[-_])(?:math|formula|equation|latex|katex)(?:$|[-_])/,
  keys: /^(?:data-(?:tex|latex|math|katex|original-tex|formula|equation|expr)|formula|latex|tex)$/,
  searched: true,
};
/** Wrappers that hold a formula's other renderings beside its MathML. */
const RENDERING = /(?:^|\s)(?:katex(?:-display)?|mwe-math-element|MathJax(?:_\w+)?|MJXc-display|mjx-chtml)(?:\s|$)/;
const DISPLAYED = /display(?!style)|block/i;
const DELIMITED = /^(?:\\\((.*)\\\)|\$([^$]*)\$|\\\[(.*)\\\]|\$\$(.*)\$\$|(\\begin\{.*\}))$/s;
const LOOKS_LIKE_TEX = /\\[a-zA-Z]{2,}|[_^]\{|\w\^\w|(?:^|\W)[a-zA-Z]_\w(?!\w)/;
const MATH_NAME = /(?<![a-z])(?:math|formula|equation|(?:la|ka)?tex(?![a-z]))/i;
const TEX_KEYS = namesOf('data-tex data-latex data-math data-katex data-original-tex');
const VALUE_KEYS = namesOf(`
  data-formula data-equation data-equation-content data-expr data-expression data-value data-content data-source
  formula expression latex tex`);
/** The part of an address before the formula, at services that draw one, and what they take to set size and colour. */
const SERVICE =
  /(?:m(?:ath|ime)tex(?:\.cgi)?|(?:png|svg|gif)\.(?:latex|image)|\/(?:la)?tex(?:\.cgi|\.php)?)\?|(?:upmath\.me|s2cms\.ru)\/(?:svgb?|pngb?)\//i;
const SETTINGS = /\\(?:dpi\{\d+\}|bg[_{]\w+\}?|fn[_{]\w+\}?|(?:inline|tiny|small|large|huge)(?![a-z]))/gi;
const MAX_SERVICE_CHARS = 120;
const MAX_DRAWING_DEPTH = 4;
const MAX_NUMBER_CHARS = 16;
/** Enough to tell one formula from a run of several. */
const MAX_TESTED_CHARS = 4000;

const isRendering = (element: Element) => classMatches(element, RENDERING);
const isDisplay = ({ attributes }: Element) => /^(?:block|true)$/.test(attributes.display ?? '');
const isInDrawing = (element: Element) => findAncestor(element, isDiscarded, MAX_DRAWING_DEPTH);

export function createMath(source: string, display: boolean): Element {
  const tex = source.trim().replace(/^\{\\(?:display|text)style\s(.*)\}$|^\\displaystyle(?![a-z])\s*/is, '$1');
  return createPhrase('#math', tex, display ? { display: '' } : {});
}

function becomeMath(element: Element, tex: string | string[], display: boolean): void {
  const formulas = [tex].flat().map((source) => supply(createMath(source, display), 'formula'));
  writeOff(element.children, 'formula as drawn');
  become(element, display ? 'div' : 'span', formulas, { id: element.attributes.id, class: 'math' });
  if (display) annotate(element, { widget: 'math' });
}

function withoutDelimiters(source: string) {
  const [, round, single, ...displays] = DELIMITED.exec(source) ?? [];
  const tex = round ?? single ?? displays.find((group) => group !== undefined);
  return { tex, isDisplayed: (round ?? single) === undefined };
}

/** The TeX in the address of a picture that a service draws on request. */
function texInAddress(address: string): string | undefined {
  const start = address.slice(0, MAX_SERVICE_CHARS);
  const service = SERVICE.exec(start);
  if (!service && !(start.includes('?') && /tex(?!t)|math|equation|formula|cht=tx/i.test(start))) return undefined;
  const query = new URLSearchParams(address.slice(address.indexOf('?') + 1));
  const stated = ['latex', 'tex', 'math', ...(query.get('cht') === 'tx' ? ['chl'] : [])].map((key) => query.get(key));
  // A parameter with a loose name must also hold something that a word would not.
  const loose = ['formula', 'eq', 'from', 'inline']
    .map((key) => query.get(key))
    .find((value) => /[\\^{=]/.test(value ?? ''));
  const tex =
    stated.find(Boolean) ?? loose ?? (service && percentDecode(address.slice(service.index + service[0].length)));
  return tex?.replaceAll('&space;', ' ').replaceAll('&plus;', '+').replace(SETTINGS, '').trim();
}

const texInSource = (image: Element) => valuesOf(image, ['data-src', 'src']).map(texInAddress).find(Boolean);

/** Names as loose as `data-value` count only on an element that shows nothing else, or only a drawing. */
function texInAttributes(element: Element, text = ''): string | undefined {
  const [value] = valuesOf(element, VALUE_KEYS);
  const isDrawn = value && (!/\S/.test(text) || text === value || find(element, isRendering, MAX_DRAWING_DEPTH));
  return valuesOf(element, TEX_KEYS)[0] ?? (isDrawn ? value : undefined);
}

/** An element that a generator marked as math, with TeX as its text, its attribute or its picture's `alt`. */
function normalizeSource(element: Element): boolean {
  const { name, attributes } = element;
  if (name === 'pre' || (name === 'code' && !classMatches(element, /math-/)) || find(element, tagged('#math pre')))
    return false;
  // Sphinx puts an equation's number inside the element.
  const number = find(element, (inner) => hasClass(inner, 'eqno'), 2);
  const label = number ? textOf(number) : '';
  const text = textOf(element).replace(label, '').trim();
  const picture = name === 'img' ? element : text === '' && find(element, tagged('img'), 2);
  // Substack keeps the TeX in JSON, and leaves the element empty.
  const data = attributes['data-attrs'] && parseJson(attributes['data-attrs']);
  const inData = isFields(data) && typeof data.persistentExpression === 'string' && data.persistentExpression;
  const given =
    texInAttributes(element, text) || inData || (picture && (picture.attributes.alt || texInSource(picture)));
  const source = (given || text).trim();
  const delimited = withoutDelimiters(source);
  const isBare =
    soleText(element) &&
    !/\$|\\[([]/.test(source) &&
    (LOOKS_LIKE_TEX.test(source) || classMatches(element, /math-(?:inline|display)/));
  const tex = delimited.tex ?? ((given || isBare) && source);
  if (!tex || /\\\).*\\\(|\$\$/s.test(tex.slice(0, MAX_TESTED_CHARS))) return false;
  const tag = /[\w.]+/.exec(label)?.[0];
  if (picture && picture !== element) discard(picture);
  const display = delimited.tex ? delimited.isDisplayed : name === 'div' || classMatches(element, DISPLAYED);
  becomeMath(element, tag ? `${tex} \\tag{${tag}}` : tex, display);
  return true;
}

/** MathJax 2 keeps the source in a script, after its preview and its rendering. */
function normalizeScript(script: Element, { siblings }: ScannedPage): void {
  const { type = '' } = script.attributes;
  const math = type.includes('mml') && find(parseHtml(textOf(script)), tagged('math'));
  for (let before = siblings.beside(script, -1); before && isRendering(before); before = siblings.beside(before, -1))
    remove(before, 'duplicate');
  if (math) becomeMath(script, texOfMathml(math), isDisplay(math));
  else becomeMath(script, textOf(script).replace(/^\s*% <!\[CDATA\[|%\]\]>\s*$/g, ''), type.includes('display'));
}

function normalizeElement(element: Element): void {
  if (element.name === 'mjx-container') {
    const math = find(element, tagged('math'));
    becomeMath(element, math ? texOfMathml(math) : texOfMathJax(element), isDisplay(element));
    if (math) remove(math, 'formula as drawn');
  } else if (element.name === 'math') {
    let root = findAncestor(element, isRendering, 3) ?? element;
    while (root.parent && isRendering(root.parent)) root = root.parent;
    // MediaWiki sets a formula apart by making it the whole of an indented line.
    const isIndented = root.parent?.name === 'dd' && root.parent.children.length === 1;
    becomeMath(root, texOfMathml(element), isDisplay(element) || classMatches(root, DISPLAYED) || isIndented);
  } else if (!isTaken(element) && !normalizeSource(element))
    becomeMath(element, textOf(element), 'block' in element.attributes);
}

function normalizeCarrier(element: Element): void {
  const { name, attributes } = element;
  if (isTaken(element) || hasTag(element, 'img td th tr input button a li option') || isInDrawing(element)) return;
  const text = shortText(element, MAX_TESTED_CHARS);
  const tex = text !== undefined && texInAttributes(element, text);
  if (!tex) return;
  const isNamed = MATH_NAME.test(`${name} ${attributes.class} ${attributes['data-type']}`) && !/^[\w-]{4,}$/.test(tex);
  if (isNamed || LOOKS_LIKE_TEX.test(tex) || attributes['data-tex'] || attributes['data-latex'])
    normalizeSource(element);
}

/** A picture of a formula has its TeX in its `alt`, or in the address of the service that drew it. */
function normalizePicture(image: Element): void {
  const alt = image.attributes.alt?.trim() ?? '';
  const inAddress = texInSource(image);
  const isMarked = classMatches(image, MATH_NAME) || 'data-eeimg' in image.attributes;
  if (!(inAddress || isMarked || /^[$\\]/.test(alt)) || image.name !== 'img' || isInDrawing(image)) return;
  const delimited = withoutDelimiters(isMarked || LOOKS_LIKE_TEX.test(alt) ? alt : '');
  const bare = [texInAttributes(image), isMarked && alt].find((text) => text && LOOKS_LIKE_TEX.test(text));
  const tex = inAddress ?? delimited.tex ?? bare;
  if (tex) becomeMath(image, tex, classMatches(image, DISPLAYED) || (!!delimited.tex && delimited.isDisplayed));
}

export const formulas: Widget = (page) => {
  for (const script of page.find({ tags: 'script' })) normalizeScript(script, page);
  page.find({ tags: 'math mjx-container math-renderer d-math' }).forEach(normalizeElement);
  for (const element of page.find(MARKED)) {
    // KaTeX can be set to write only what it draws.
    const drawing = find(element, (inner) => hasClass(inner, 'katex-html'), 1);
    if (drawing) becomeMath(element, texOfKatex(drawing), hasClass(element.parent ?? element, 'katex-display'));
    else normalizeSource(element);
  }
  page.find(CARRIERS).forEach(normalizeCarrier);
  page.find({ tags: 'img' }).forEach(normalizePicture);
};

/** A row's formulas as one, with its number as a tag. Undefined if it holds anything else. */
function texOfRow(row: Element): string | undefined {
  const [parts, tags]: [string[], string[]] = [[], []];
  for (const cell of cellsOf(row).filter(hasText)) {
    const inner = findOutermost(cell, tagged('#math table'));
    if (inner.some(tagged('table'))) return undefined;
    const tex = inner.map(textOf).join(' ');
    const number = /^\(([\w.′']+)\)$/.exec(shortText(cell, MAX_NUMBER_CHARS) ?? '')?.[1];
    if (!tex && number) tags.push(`\\tag{${number}}`);
    else if (tex.replace(/\s/g, '') === textOf(cell).replace(/\s/g, '')) parts.push(tex);
    else return undefined;
  }
  return [...parts, ...tags].join(' ');
}

/** Converters from LaTeX align equations and their numbers with a table. */
export const equationTables: Widget = (page) => {
  for (const table of page.find({ tags: 'table' })) {
    if (!classMatches(table, /equation|eqn|numblk/)) continue;
    const rows = rowsOf(table).map(texOfRow);
    if (rows.every((tex) => tex !== undefined)) becomeMath(table, rows, true);
  }
};
