import { annotate, setChildren, wrapChildren } from '../../../tree/edit.js';
import { createText, type Element, type Node } from '../../../tree/nodes.js';
import { childElements, find, findAncestor, hasText, shortText } from '../../../tree/search.js';
import { compileSelector } from '../../selectors.js';
import { KEEPS_SPACES, MONOSPACE } from '../code/blocks.js';
import { hasTag, isBlock, isPre, isTaken, tagged } from '../elements.js';
import type { Widget } from '../widget.js';
import type { Rule } from './stylesheet.js';

/** How far below the element with a rule's class its subject may be. */
const MAX_SUBJECT_DEPTH = 3;
const MAX_SHIFTED_CHARS = 20;
const MAX_CODE_DEPTH = 4;

const isPhrase = (node?: Node): node is Element => node?.type === 'element' && !isBlock(node) && !isTaken(node);
const isInCode = (element: Element) => isPre(element) || findAncestor(element, isPre, MAX_CODE_DEPTH);

function numberList(element: Element, style: string): void {
  const list = element.name === 'li' ? element.parent : element;
  if (list && hasTag(list, 'ul ol')) list.attributes.style = `${list.attributes.style ?? ''};list-style-type:${style}`;
}

const descendantsOf = (parent: Element, depth: number): Element[] =>
  depth > 0 ? childElements(parent).flatMap((child) => [child, ...descendantsOf(child, depth - 1)]) : [];

/** The elements that a rule styles, given those that have its last class or id. */
function subjectsOf({ selector, declarations }: Rule, name: string, named: Element[]): Element[] {
  const isBelow = /[\s>+]/.test(selector.slice(selector.lastIndexOf(name)));
  let subjects = isBelow ? named.flatMap((element) => descendantsOf(element, MAX_SUBJECT_DEPTH)) : named;
  // Blocks have no gaps to lose, so most rules about layout need no matching.
  if (!/line-through|list-style|counter|white-space/.test(declarations)) subjects = subjects.filter(isPhrase);
  return selector === name || subjects.length === 0 ? subjects : subjects.filter(compileSelector(selector));
}

function insertGaps(parent: Element, gaps: Map<Node, string>): void {
  const children: Node[] = [];
  for (const child of parent.children) {
    const gap = gaps.get(child);
    // A comma belongs to the word before it.
    while (gap && children.at(-1)?.type === 'text' && !hasText(children.at(-1) as Node)) children.pop();
    if (gap) children.push(createText(gap));
    children.push(child);
  }
  setChildren(parent, children);
}

function wrapOnce(element: Element, name: string): void {
  const isDone = tagged(name === 'del' ? 'del s' : name);
  if (element.name === 'tr') for (const cell of childElements(element)) wrapChildren(cell, name);
  if (isDone(element) || hasTag(element, 'ul ol table tbody tr pre code') || !hasText(element)) return;
  if (!find(element, isDone, 1) && !findAncestor(element, isDone, 2)) wrapChildren(element, name);
}

/** Carries over what the page's own style sheets say: struck or raised text, numbered lists, and signs between phrases. */
export const pageRules: Widget = (page) => {
  // Both wait until every rule has been matched against the tree as it was. A gap goes before its element.
  const wrappers = new Map<Element, string>();
  const gaps = new Map<Node, string>();

  function noteGap(element: Element, step: 1 | -1, gap = ' '): void {
    const { siblings } = page;
    const neighbour =
      gap === ' ' ? element.parent?.children[siblings.indexOf(element) + step] : siblings.beside(element, step);
    if (!isPhrase(element) || !isPhrase(neighbour) || !hasText(element) || !hasText(neighbour)) return;
    const second = step === 1 ? neighbour : element;
    if (gap !== ' ' || !gaps.has(second)) gaps.set(second, gap);
  }

  function addContent(element: Element, { declarations, pseudoElement }: Rule): void {
    const counter = /content\s*:\s*counter\([\w-]+(?:,\s*([\w-]+))?/.exec(declarations);
    const sign = /(?<!-)content\s*:\s*["']\s*([,;:|/·•–—-])\s*["']/.exec(declarations)?.[1];
    if (!counter)
      noteGap(element, pseudoElement === 'after' ? 1 : -1, sign && `${/[,;:]/.test(sign) ? '' : ' '}${sign} `);
    else if (element.name === 'li' && element.parent?.name === 'ul') numberList(element, counter[1] ?? 'decimal');
  }

  function restyle(element: Element, { declarations }: Rule): void {
    const numbering = /list-style(?:-type)?\s*:\s*((?:decimal|lower|upper)[\w-]*)/.exec(declarations)?.[1];
    if (numbering) numberList(element, numbering);
    const shift = /vertical-align\s*:\s*(su[bp])/.exec(declarations)?.[1];
    if (/text-decoration[\w-]*\s*:[^;]*line-through/.test(declarations)) wrappers.set(element, 'del');
    else if (shift && isPhrase(element) && shortText(element, MAX_SHIFTED_CHARS)) wrappers.set(element, shift);
    const isOnOwnLine = /display\s*:\s*(?:block|table-row)/.test(declarations);
    const isCode = KEEPS_SPACES.test(declarations) && (hasTag(element, 'code samp tt') || MONOSPACE.test(declarations));
    // The widget for code reads this as if the element said it itself.
    if (isCode && !isInCode(element))
      element.attributes.style = `white-space:pre;font-family:monospace;${isOnOwnLine ? 'display:block;' : ''}${element.attributes.style ?? ''}`;
    if (isOnOwnLine && isPhrase(element)) annotate(element, { block: true });
    if (!isOnOwnLine && !(/display\s*:\s*inline-block/.test(declarations) && /margin|padding/.test(declarations)))
      return;
    noteGap(element, 1);
    noteGap(element, -1);
  }

  for (const [name, rules] of page.styles.rules) {
    const named = page.find({ names: [name] });
    for (const rule of named.length > 0 ? rules : [])
      for (const subject of subjectsOf(rule, name, named)) (rule.pseudoElement ? addContent : restyle)(subject, rule);
  }
  for (const parent of new Set([...gaps.keys()].map((node) => node.parent as Element)))
    if (!isInCode(parent)) insertGaps(parent, gaps);
  for (const [element, name] of wrappers) wrapOnce(element, name);
};
