import { setChildren } from '../tree/edit.js';
import { append, type Element, type Node, textOf } from '../tree/nodes.js';
import { findOutermost, hasText } from '../tree/search.js';
import { PageIndex } from './page-index.js';
import type { ParsedPage } from './parse.js';
import { MAX_NESTING, tooDeep } from './parser/stack.js';

/** React's calls that swap a streamed segment in: `$RC` and `$RR` for a boundary, `$RS` for a placeholder. */
const SWAP_CALL = /\$R([CRS])\(\s*["']([^"']+)["']\s*,\s*["']([^"']+)["']/g;

/** What each node is to give way to. */
type Replacements = Map<Node, Node[]>;

function replaceAll(parent: Element, replacements: Replacements, depth = 0): void {
  if (depth > 2 * MAX_NESTING) throw tooDeep();
  const waiting = parent.children.toReversed();
  parent.children = [];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    const replacement = replacements.get(node);
    if (replacement) for (const next of replacement.toReversed()) waiting.push(next);
    else append(parent, node);
    if (!replacement && node.type === 'element') replaceAll(node, replacements, depth + 1);
  }
}

/** Removes the fallback that stands between each filled boundary and its closing mark. */
function dropFallbacks(parent: Element, filled: Set<Element>, replacements: Replacements): void {
  let depth = 0;
  for (const child of parent.children) {
    if (depth > 0) replacements.set(child, []);
    if (child.type === 'text') continue;
    if (depth === 0) depth = filled.has(child) ? 1 : 0;
    else if (child.name === '#suspense') depth += child.attributes.mark?.[0] === '/' ? -1 : 1;
  }
}

function findStreamedContent(index: PageIndex, marked: Set<Element>): Replacements {
  const replacements: Replacements = new Map();
  const slots = index.byTag('template').filter(({ attributes }) => /[BP]:[\da-f]+$/.test(attributes.id ?? ''));
  const segmentIds = new Map<string, string>();
  for (const script of slots.length > 0 ? index.byTag('script') : []) {
    for (const [, kind, first = '', second = ''] of textOf(script).matchAll(SWAP_CALL)) {
      segmentIds.set(kind === 'S' ? second : first, kind === 'S' ? first : second);
    }
  }
  const filled = new Set<Element>();
  for (const slot of slots) {
    const id = slot.attributes.id as string;
    // React numbers a segment after its slot, which serves where the scripts were stripped.
    const segment = index.byId(segmentIds.get(id) ?? id.replace(/[BP](?=:[\da-f]+$)/, 'S'));
    if (!segment || replacements.has(segment) || replacements.has(slot)) continue;
    replacements.set(slot, segment.children);
    replacements.set(segment, []);
    if (marked.has(slot.parent as Element) && /B:[\da-f]+$/.test(id)) filled.add(slot);
  }
  for (const parent of new Set([...filled].map((slot) => slot.parent as Element)))
    dropFallbacks(parent, filled, replacements);
  return replacements;
}

/** Replaces a host's children by its shadow tree, with each of them at its slot. One with no slot is not shown. */
function attachShadow(template: Element, host: Element): void {
  const assigned = new Map<string, Node[]>();
  for (const child of host.children) {
    if (child === template) continue;
    const name = (child.type === 'element' && child.attributes.slot) || '';
    const nodes = assigned.get(name) ?? [];
    assigned.set(name, nodes);
    nodes.push(child);
  }
  const fillSlots = (parent: Element) => {
    for (const slot of findOutermost(parent, ({ name }) => name === 'slot')) {
      const nodes = assigned.get(slot.attributes.name ?? '');
      assigned.delete(slot.attributes.name ?? '');
      slot.name = 'span';
      if (nodes?.some((node) => node.type === 'element' || hasText(node))) setChildren(slot, nodes);
      else fillSlots(slot);
    }
  };
  fillSlots(template);
  setChildren(host, template.children);
}

/** Puts content where a browser ends up showing it: streamed React segments and declarative shadow trees. */
export function assemble(page: ParsedPage): void {
  const { root, head, index } = page;
  const marks = index.byTag('#suspense');
  const marked = new Set(marks.map(({ parent }) => parent as Element));
  const replacements = findStreamedContent(index, marked);
  const isStreamed = replacements.size > 0;
  for (const mark of marks) replacements.set(mark, []);
  if (isStreamed) replaceAll(root, replacements);
  else for (const parent of marked) parent.children = parent.children.filter((node) => !replacements.has(node));
  const shadows = index
    .byTag('template')
    .filter(({ attributes, parent }) => parent !== head && (attributes.shadowrootmode ?? attributes.shadowroot));
  // Inner trees first, so that a slot passed on to an inner component is filled by the outer one.
  for (const template of shadows.reverse()) attachShadow(template, template.parent as Element);
  // With nothing to replace, this only checks the depth.
  if (shadows.length > 0) replaceAll(root, new Map());
  if (isStreamed || shadows.length > 0) page.index = new PageIndex(root);
}

/** The address that relative links count from. */
export function findBaseUrl({ index }: ParsedPage, url: string | undefined): string | undefined {
  const href = index.byTag('base').find(({ attributes }) => attributes.href !== undefined)?.attributes.href;
  const base = href !== undefined && URL.canParse(href, url) ? new URL(href, url).href : '';
  return /^https?:/.test(base) ? base : url;
}
