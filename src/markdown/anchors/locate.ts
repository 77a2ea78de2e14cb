// Where each named element of a page ended up, after widgets and extraction rewrote the tree.
import { countLeading } from '../../text/sorted.js';
import { isDiscarded } from '../../tree/edit.js';
import type { Element } from '../../tree/nodes.js';
import { hasText } from '../../tree/search.js';
import { namesOf } from '../../tree/tags.js';
import { countPieces, isBlock, wasWritten } from './written-tree.js';

/** No URL can name a longer one. */
const MAX_ID_CHARS = 2048;
/** These are written from their text, so the elements in them are never met. */
const WRITTEN_WHOLE = namesOf('pre code kbd samp tt #math');
/** A code block with its title. */
const MAX_REWRITTEN_PIECES = 2;

/** The lines that an element covers within preformatted text, from 0. */
export interface Lines {
  first: number;
  last: number;
}

/** An `id`, or the `name` of a link, with the element that bore it. */
interface Named {
  id: string;
  element: Element;
  /** The index of the first element after its content. */
  endIndex: number;
  wasEmpty: boolean;
  lines: Lines | undefined;
}

interface Index {
  elements: Element[];
  byTag(name: string): readonly Element[];
  byAttribute(...names: string[]): readonly Element[];
  inside(ancestor: Element, list: readonly Element[]): Element[];
  endOf(element: Element): number;
}

/** A tree's elements in order. Taken before the tree is rewritten, it still knows what the rewriting removes. */
export type Survey = ReturnType<typeof surveyTree>;

export function surveyTree(body: Element, index: Index) {
  const bearers = index.byAttribute('id', 'name');
  const lines = new Map<Element, Lines>();
  function countLines(element: Element, first: number): number {
    let last = element.name === 'br' ? first + 1 : first;
    for (const child of element.children)
      last = child.type === 'text' ? last + child.value.split('\n').length - 1 : countLines(child, last);
    lines.set(element, { first, last });
    return last;
  }
  for (const pre of index.byTag('pre')) {
    if (lines.has(pre) || index.inside(pre, bearers).length === 0) continue;
    countLines(pre, 0);
    lines.delete(pre);
  }
  const named: Named[] = [];
  for (const element of [body, ...index.inside(body, bearers)]) {
    const { name, attributes, children } = element;
    const wasEmpty = children.length === 0;
    for (const id of [attributes.id, name === 'a' && attributes.name])
      if (id && id.length <= MAX_ID_CHARS)
        named.push({ id, element, endIndex: index.endOf(element), wasEmpty, lines: lines.get(element) });
  }
  return { elements: index.elements, named };
}

export interface Location {
  element: Element;
  /** Only the element's start counts: it stands where the named one stood. */
  isPoint?: boolean;
  isHidden?: boolean;
}

/** Why an element was not written, and its nearest ancestor that was. */
function fateOf(element: Element) {
  let top = element;
  while (top.parent && !wasWritten(top.parent)) top = top.parent;
  const holder = top.parent;
  const isAbsorbed =
    holder && (WRITTEN_WHOLE.has(holder.name) || (!isBlock(top) && countPieces(holder) <= MAX_REWRITTEN_PIECES));
  return { holder, top, isAbsorbed, isLeftOut: !isAbsorbed && !isDiscarded(top) };
}

const isLeftOutText = (element: Element) =>
  element.children.some((child) => child.type === 'text' && hasText(child)) && fateOf(element).isLeftOut;

/** Gives each named element's location, or undefined for one that extraction left out. Ask in the page's order. */
export function createLocator(elements: Element[], written: Element[], isExtract: boolean) {
  const isContent = (element: Element) =>
    wasWritten(element) ? countPieces(element) > 0 : isExtract && isLeftOutText(element);
  let [searchedFrom, searchedTo] = [0, -1];

  /** The next element that shows something, or would have. */
  function contentFrom(from: number): Element | undefined {
    if (from < searchedFrom || from > searchedTo) {
      searchedFrom = searchedTo = from;
      while (searchedTo < elements.length && !isContent(elements[searchedTo] as Element)) searchedTo++;
    }
    return elements[searchedTo];
  }

  /** A wrapper that was opened up covers what is written of its content. */
  function coverContent(wrapper: Element, endIndex: number): void {
    const first = written[countLeading(written, ({ index }) => index < wrapper.index)];
    if (!first || first.index >= endIndex) return;
    const last = written[countLeading(written, ({ index }) => index < endIndex) - 1] ?? first;
    wrapper.firstPiece = first.firstPiece;
    wrapper.endPiece = Math.max(first.endPiece, last.endPiece);
  }

  return ({ element, endIndex, wasEmpty }: Named): Location | undefined => {
    if (!wasWritten(element)) coverContent(element, endIndex);
    if (wasWritten(element)) {
      const standsAlone = isExtract && countPieces(element) === 0 && countPieces(element.parent ?? element) !== 1;
      const next = standsAlone && contentFrom(element.index + 1);
      return next && !wasWritten(next) ? undefined : { element };
    }
    const { holder, top, isLeftOut, isAbsorbed } = fateOf(element);
    const isHidden = top.notes?.removed === 'hidden' && !wasEmpty;
    if (holder && isAbsorbed && hasText(holder)) return { element: holder, isHidden };
    if (isExtract && isLeftOut && !wasEmpty) return undefined;
    const next = contentFrom(endIndex);
    if (next) return wasWritten(next) ? { element: next, isPoint: true, isHidden } : undefined;
    return holder && { element: holder, isHidden };
  };
}
