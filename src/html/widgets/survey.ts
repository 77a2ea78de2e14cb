import { discard } from '../../tree/edit.js';
import { append, createElement, type Element } from '../../tree/nodes.js';
import { Siblings } from '../../tree/search.js';
import type { ParsedPage } from '../parse.js';
import { Candidates } from './candidates.js';
import { CLASS_KINDS, ClassIndex, type ClassKind } from './classes.js';
import { findHiddenNames } from './stylesheet.js';

const NAMES_BY_KIND = {
  pre: 'pre listing xmp plaintext',
  codeElement: 'code',
  table: 'table',
  heading: 'h1 h2 h3 h4 h5 h6',
  mathElement: 'math mjx-container math-renderer d-math',
  image: 'img amp-img',
  media: 'svg iframe frame video audio embed object canvas figure',
  noscript: 'noscript',
  list: 'ul ol',
  control: 'button input select textarea label rt details',
  hidden: 'dialog',
  author: 'shreddit-comment shreddit-post',
} as const;

const KINDS_BY_ROLE: ReadonlyMap<string, Kind> = new Map([
  ['tablist', 'tabList'],
  ['tabpanel', 'tabPanel'],
  ['heading', 'heading'],
  ['table', 'ariaTable'],
  ['grid', 'ariaTable'],
  ['note', 'admonition'],
]);

const OTHER_KINDS = ['fragmentLink', 'mathScript', 'texParent', 'inlineStyle', 'ariaTable', 'crowded'] as const;
type Kind = ClassKind | keyof typeof NAMES_BY_KIND | (typeof OTHER_KINDS)[number];

const SEARCHED_KINDS: Kind[] = [
  'tabList',
  'code',
  'codeElement',
  'math',
  'admonition',
  'author',
  'signature',
  'ariaTable',
  'heading',
  'fragmentLink',
  'sidenote',
  'divTable',
  'itemMarker',
  'noscript',
  'status',
  'prompt',
];

const NEVER_SHOWN = 'style template link meta base title noembed noframes datalist rp param track map';
const KINDS_BY_NAME: ReadonlyMap<string, Kind | 'neverShown' | 'script'> = new Map([
  ...Object.entries({ ...NAMES_BY_KIND, neverShown: NEVER_SHOWN, script: 'script' }).flatMap(([kind, names]) =>
    names.split(' ').map((name) => [name, kind as Kind] as const),
  ),
]);

/** Attributes by which a control names the element that it shows. */
const TARGET_ATTRIBUTE =
  /^(?:aria-controls|data-(?:bs-)?target|data-(?:collapse-)?toggle|popovertarget|commandfor|onclick)$/;
const MAY_HOLD_TEX = /\$|\\[([b]/;

/** What one walk over the body found: each widget's candidates in page order, and what they look things up in. */
export interface Survey {
  page: ParsedPage;
  url: string | undefined;
  found: Record<Kind, Element[]>;
  ids: Map<string, Element>;
  /** Ids that some control points at. */
  controlledIds: Set<string>;
  classes: ClassIndex;
  siblings: Siblings;
  /** Whether the page loads a script that typesets TeX. */
  loadsTex: boolean;
  warnings: string[];
}

function noteAttributes(element: Element, survey: Survey, candidates: Candidates<Kind>): void {
  const { attributes } = element;
  for (const key in attributes) {
    const value = attributes[key];
    if (value === undefined) continue;
    switch (key) {
      case 'class':
        for (const kind of survey.classes.kindsOf(value)) candidates.note(kind, element);
        break;
      case 'name':
      case 'id':
        if ((key === 'id' || element.name === 'a') && !survey.ids.has(value)) survey.ids.set(value, element);
        break;
      case 'href':
        if (element.name === 'a' && value.includes('#')) candidates.note('fragmentLink', element);
        break;
      case 'style':
        candidates.note('inlineStyle', element);
        if (element.name === 'div' && value.includes('white-space')) candidates.note('code', element);
        break;
      case 'hidden':
        candidates.note('hidden', element);
        break;
      case 'role': {
        const kind = KINDS_BY_ROLE.get(value);
        // Custom elements can keep their tab list in a shadow tree that the page does not have.
        if (value === 'tab' && element.name.includes('-') && element.parent?.attributes.role === undefined)
          candidates.note('tabList', element.parent as Element);
        if (kind) candidates.note(kind, element);
        break;
      }
      case 'itemprop':
        if (value === 'author') candidates.note('author', element);
        break;
      case 'data-as':
        // Mintlify writes each paragraph as a span.
        if (value === 'p' && element.name === 'span') element.name = 'p';
        break;
      default:
        if (key.length < 7 || !TARGET_ATTRIBUTE.test(key)) break;
        for (const id of value.match(key === 'onclick' ? /(?<=['"#])[\w-]+/g : /[^\s#,]+/g) ?? [])
          survey.controlledIds.add(id);
    }
  }
}

function takeScript(script: Element, { page, found }: Survey): void {
  const type = script.attributes.type?.toLowerCase() ?? '';
  if (type.startsWith('math/')) {
    found.mathScript.push(script);
    return;
  }
  if (type.includes('ld+json')) append(page.head, createElement('script', script.attributes, script.children));
  discard(script);
}

function walk(parent: Element, survey: Survey, candidates: Candidates<Kind>, inCode: boolean): void {
  const { found } = survey;
  let mayHoldTex = false;
  let isCrowded = false;
  let afterPhrase = false;
  for (const child of parent.children) {
    if (child.type === 'text') {
      mayHoldTex ||= !inCode && MAY_HOLD_TEX.test(child.value);
      afterPhrase = false;
      continue;
    }
    const { name } = child;
    const isPhrase =
      name === 'span' ||
      name === 'a' ||
      name === 'time' ||
      name === 'strong' ||
      name === 'small' ||
      name === 'b' ||
      name === 'kbd' ||
      name.includes('-');
    isCrowded ||= afterPhrase && isPhrase;
    afterPhrase = isPhrase;
    const kind = KINDS_BY_NAME.get(name);
    if (kind === 'script') takeScript(child, survey);
    else if (kind === 'neverShown') discard(child);
    else {
      const { mark } = candidates;
      if (kind) candidates.note(kind, child);
      noteAttributes(child, survey, candidates);
      const isCode =
        inCode ||
        kind === 'pre' ||
        kind === 'codeElement' ||
        name === 'kbd' ||
        name === 'textarea' ||
        name === 'tt' ||
        name === 'samp';
      if (name !== 'svg' && name !== 'math') walk(child, survey, candidates, isCode);
      candidates.leave(mark);
    }
  }
  if (mayHoldTex) found.texParent.push(parent);
  if (isCrowded && !inCode) found.crowded.push(parent);
}

export function surveyPage(page: ParsedPage, url: string | undefined): Survey {
  const hiddenNames = findHiddenNames(page.notable.filter(({ name }) => name === 'style'));
  const named = (sign: string) => hiddenNames.filter((name) => name[0] === sign).map((name) => name.slice(1));
  const kinds = [...CLASS_KINDS, ...Object.keys(NAMES_BY_KIND), ...OTHER_KINDS] as Kind[];
  const candidates = new Candidates(kinds, SEARCHED_KINDS);
  const survey: Survey = {
    page,
    url,
    found: candidates.found,
    ids: new Map<string, Element>(),
    controlledIds: new Set<string>(),
    classes: new ClassIndex(named('.')),
    siblings: new Siblings(),
    loadsTex: page.notable.some(loadsTex),
    warnings: [],
  };
  walk(page.body, survey, candidates, false);
  for (const id of named('#')) {
    const element = survey.ids.get(id);
    if (element) survey.found.hidden.push(element);
  }
  return survey;
}

function loadsTex({ name, attributes, children: [code] }: Element): boolean {
  if (name !== 'script') return false;
  const start = code?.type === 'text' ? code.value.slice(0, 200) : '';
  return /mathjax|katex/i.test(attributes.src ?? start);
}
