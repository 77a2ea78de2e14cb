// What stands around a block of code, or inside it before the code: its language, its title, and controls.
import { wrapChildren } from '../../../tree/edit.js';
import type { Element } from '../../../tree/nodes.js';
import { childElements, classMatches, find, hasText, shortText } from '../../../tree/search.js';
import { namesOf } from '../../../tree/tags.js';
import {
  asElement,
  hasTag,
  isBlock,
  isCustom,
  isHeading,
  isPre,
  isTaken,
  tagged,
  textsOf,
  valuesOf,
} from '../elements.js';
import { remove } from '../removal.js';
import { holdsOnlyNumbers, isControl, isGutter, isLine, numbersLines } from './text.js';

/** Names that count as a language with no prefix to say so: as a bare class, or as the text of a badge. */
const LANGUAGES = namesOf(`
  bash c c# c++ clojure cmake console cpp csharp css dart diff dockerfile elixir erlang fish fortran go golang graphql
  groovy haskell hcl html http ini java javascript js json jsonc jsx julia kotlin latex lisp lua makefile markdown matlab
  md mermaid nginx nix objectivec ocaml perl php powershell protobuf py python r rb ruby rust scala scheme scss sh shell
  shellscript sql svelte swift toml ts tsx typescript vue xml yaml yml zig zsh`);
const NO_LANGUAGE = namesOf(
  'none text txt plain plaintext default auto undefined null nohighlight unknown generic fallback',
);
const SAME_LANGUAGE = [
  'bash sh shell shellscript zsh console',
  'js javascript',
  'ts typescript',
  'py python python3',
  'yml yaml',
  'md markdown',
  'rb ruby',
  'cpp c++',
  'cs csharp c#',
  'go golang',
].map(namesOf);
const LANGUAGE_KEYS = namesOf(
  'data-language data-lang data-code-language data-enlighter-language data-tagsearch-lang language syntax',
);
const LANGUAGE_CLASS =
  /(?:^|\s)(?:(?:mw-highlight-|s-)?lang(?:uage)?[-:]|highlight-(?:source-|text-)?|brush:\s*|src-|hl-|ltx_lst_language_|sourceCode\s+(?!lang))(?!wrap|block|code|contain|line|id\b|numberSource|sourceCode|copy|with)([a-z][\w+#.-]*)/i;
export const CODE_CLASS =
  /code|highlight|hljs|syntax|crayon|chroma|lntable|rouge|prism|shiki|snippet|listing|language-|gist|diff|frame/i;
const BAR =
  /(?:^|[\s_-])(?:header|head|(?:tool|title|top)?bar|title|caption|file-?name|lang(?:uage)?(?:[-_]?(?:name|label|tag))?|label|badge)(?:\s|$)/i;
const BADGE = /(?:^|[\s_-])lang(?:uage)?(?:-name|-label)?(?:\s|$)/;
const CONTROL_TEXT =
  /^(?:copy(?: (?:code|snippet|to clipboard))?|copied!?|copy\s*copied!?|(?:code: )?select all|view raw|expand|collapse|wrap)$/i;
const FILE_NAME = /^[\w@~./\\[\]()+$-]*[./][\w[\]-]+$/;
const MAX_TITLE_CHARS = 120;
const MAX_BAR_CHARS = 80;
/** A frame has few parts and few levels, and code has many. */
const [MAX_WRAPPER_NODES, MAX_WRAPPERS] = [16, 5];
const [MAX_INNER_NODES, MAX_INNER_DEPTH] = [8, 4];

interface Labels {
  /** Empty if the page says that there is none. */
  language?: string;
  title?: string;
}

const isCode = tagged('code');
const isLanguage = (label = '') => LANGUAGES.has(label.toLowerCase());
const titleOf = (element: Element) => shortText(element, MAX_TITLE_CHARS);

function languageOf(element: Element, allowsBare: boolean): string | undefined {
  const { class: classes = '', lang } = element.attributes;
  const bare = allowsBare ? classes.replace(/(?<!\S)(?:sp|gatsby-code|code)-/g, '').split(/\s+/) : [];
  if (lang && isPre(element)) bare.push(lang);
  const name = valuesOf(element, LANGUAGE_KEYS)[0] ?? LANGUAGE_CLASS.exec(classes)?.[1] ?? bare.find(isLanguage);
  const language = name?.toLowerCase().replace(/^i?(python)3?$|^(html)-basic$/, '$1$2');
  return language && NO_LANGUAGE.has(language) ? '' : language;
}

/** Whether a label says no more than the fence will. With no language known, any language's name does. */
function namesLanguage(label: string, language: string | undefined): boolean {
  const word = label.toLowerCase();
  if (!language) return LANGUAGES.has(word) || NO_LANGUAGE.has(word);
  return word === language || SAME_LANGUAGE.some((names) => names.has(word) && names.has(language));
}

/** The texts of a bar but for its controls', if it is one. */
function labelsOfBar(bar: Element, isBesideCode: boolean): string[] | undefined {
  if (isCode(bar) || isLine(bar) || classMatches(bar, /token|hljs-|(?:^|\s)cm-/) || !shortText(bar, MAX_BAR_CHARS))
    return;
  const labels = textsOf(bar, isControl)
    .map((text) => text.trim())
    .filter((text) => text !== '' && !CONTROL_TEXT.test(text));
  const isOnlyLabels = labels.every((label) => isLanguage(label) || FILE_NAME.test(label));
  const isSetApart = isBlock(bar)
    ? (isBesideCode && isOnlyLabels) || ((isBesideCode || isOnlyLabels) && find(bar, isControl))
    : isBesideCode && labels.every(isLanguage);
  const isBar = classMatches(bar, BAR)
    ? isBlock(bar) || isBesideCode || (isOnlyLabels && classMatches(bar, /lang|file|badge/i))
    : isSetApart && !find(bar, isCode);
  return isBar ? labels : undefined;
}

/** Chat sites and some blogs put a whole frame inside the block: a bar with labels and buttons, then the code. */
export function takeInnerBar(frame: Element, found: Labels = {}, depth = 1): Labels {
  const parts = frame.children.slice(0, MAX_INNER_NODES).filter(hasText);
  const elements = parts.filter((part) => part.type === 'element');
  const isAllMarkup = frame.children.length < MAX_INNER_NODES && elements.length === parts.length;
  const holders = isAllMarkup ? elements.filter((part) => isCode(part) || find(part, isCode, MAX_INNER_DEPTH)) : [];
  const holder = holders.length === 1 ? holders.find((part) => !isLine(part)) : undefined;
  const [first, second] = elements;
  if (first && second && parts.length === 2 && numbersLines(first, second)) remove(first, 'line number');
  for (const part of elements) {
    const labels = (holder ? part !== holder : part === parts[0] && parts.length > 1) && labelsOfBar(part, !!holder);
    if (!labels) continue;
    found.language ??= labels.find(isLanguage)?.toLowerCase();
    // A lone word in a bar names a language, even one that is not known here. Anything more is a title.
    found.title ||= labels.filter((label) => !isLanguage(label) && /[^\w+#-]|file$/.test(label)).join(' ');
    remove(part, 'code label');
  }
  const [rest, other] = parts.filter(hasText);
  const inner = other ? undefined : asElement(rest);
  return inner && !isLine(inner) && depth < MAX_INNER_DEPTH ? takeInnerBar(inner, found, depth + 1) : found;
}

const isTrimming = (element: Element) =>
  element.name === 'textarea' ||
  (holdsOnlyNumbers(element) && hasText(element)) ||
  isGutter(element) ||
  (!isPre(element) && !isHeading(element) && titleOf(element) !== undefined && !find(element, isPre));

/** The elements around a code block that hold nothing else but short labels and controls, innermost first. */
function findWrappers(inner: Element, levels = MAX_WRAPPERS): Element[] {
  const { parent } = inner;
  if (!parent || levels === 0 || parent.children.length > MAX_WRAPPER_NODES) return [];
  const isWrapper =
    (hasTag(parent, 'div figure code span') || isCustom(parent)) &&
    parent.children.every((child) => child === inner || (child.type === 'text' ? !hasText(child) : isTrimming(child)));
  return isWrapper ? [parent, ...findWrappers(parent, levels - 1)] : [];
}

/** Drops badges, gutters and controls from what stands beside the code. Returns the language a badge named. */
function cleanTrimming(element: Element, language: string | undefined, inCodeFrame: boolean): string | undefined {
  const { name, attributes, notes } = element;
  if (notes?.tabLabel || attributes.role === 'tablist' || isTaken(element)) return undefined;
  if (isPre(element) && !isGutter(element)) return undefined;
  const text = titleOf(element) ?? '';
  if (name === 'p' && !attributes.class && !(inCodeFrame && CONTROL_TEXT.test(text))) return undefined;
  const isExtra = inCodeFrame && !FILE_NAME.test(text);
  const isBadge = text !== '' && (namesLanguage(text, language) || (isExtra && classMatches(element, BADGE)));
  const isButton = hasTag(element, 'button textarea') || attributes['aria-hidden'] === 'true';
  // "Dockerfile" is a language, and the file's name too.
  if (isBadge && !/^[A-Z][a-z]+file$/.test(text)) remove(element, 'code label');
  else if (CONTROL_TEXT.test(text) || (isExtra && isButton)) remove(element, 'control');
  else if (isGutter(element)) remove(element, 'line number');
  if (isTaken(element)) return isBadge && isLanguage(text) ? text.toLowerCase() : undefined;
  const children = childElements(element);
  if (children.length === 0 && inCodeFrame && !isExtra && name !== 'code') wrapChildren(element, 'code');
  return children.map((child) => cleanTrimming(child, language, inCodeFrame)).find(Boolean);
}

/** Reads what a block's wrappers say about it, and clears them of badges and controls. */
export function readFrame(block: Element, bar: Labels): Labels & { root: Element } {
  const wrappers = findWrappers(block);
  const outermost = wrappers.findLastIndex((wrapper) => wrapper.name === 'figure' || classMatches(wrapper, CODE_CLASS));
  const inner = find(block, isCode, 3) ?? find(block, isPre, 3) ?? block;
  let language: string | undefined;
  for (const element of [inner, inner === block ? block : (inner.parent ?? block), block, ...wrappers])
    language ??= languageOf(element, element === inner || element === block || classMatches(element, CODE_CLASS));
  language ??= bar.language;
  // A file name may be given only by an attribute, for a style sheet to show.
  let title = [block, ...wrappers.slice(0, outermost + 1)]
    .flatMap((frame) => valuesOf(frame, ['data-filename', 'data-file', 'data-title', 'title']))
    .find((name) => FILE_NAME.test(name));
  wrappers.forEach((wrapper, level) => {
    for (const child of childElements(wrapper)) {
      if (child === (wrappers[level - 1] ?? block)) continue;
      // Numbers after the code may be its output.
      if (child.index < block.index && numbersLines(child, block)) remove(child, 'line number');
      const badge = cleanTrimming(child, language, level <= outermost);
      language ||= badge;
      if (title && titleOf(child)?.includes(title)) title = undefined;
    }
  });
  return { root: wrappers[outermost] ?? block, language, title: bar.title || title };
}
