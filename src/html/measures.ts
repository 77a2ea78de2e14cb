import { sweepChildren } from '../tree/edit.js';
import type { Element, Text } from '../tree/nodes.js';
import { hasText } from '../tree/search.js';
import type { Range } from './totals.js';

/**
 * The body as widgets leave it, in flat lists, so that what an element holds is known in constant time. Each element
 * is at its own `order`. The measures do not follow later edits.
 */
export class Measures {
  /** In page order, from the body on. */
  readonly elements: Element[] = [];
  /** Those that are not blank, in page order. */
  readonly texts: Text[] = [];
  /** By element: the order of the first one after its content. */
  readonly ends: number[] = [];
  /** By element: how many levels it lies below the body. */
  readonly depths: number[] = [];
  /** By element: the range of `texts` that it holds. */
  readonly textStarts: number[] = [];
  readonly textEnds: number[] = [];

  /** The same walk takes out what was discarded. */
  constructor(body: Element) {
    this.add(body, 0);
  }

  private add(element: Element, depth: number): void {
    const order = this.elements.push(element) - 1;
    element.order = order;
    this.ends.push(0);
    this.depths.push(depth);
    this.textStarts.push(this.texts.length);
    this.textEnds.push(0);
    for (const child of sweepChildren(element)) {
      if (child.type === 'element') this.add(child, depth + 1);
      else if (hasText(child)) this.texts.push(child);
    }
    this.ends[order] = this.elements.length;
    this.textEnds[order] = this.texts.length;
  }

  /** Whether it is still in the body. The page's index also lists elements that widgets took out. */
  has(element: Element): boolean {
    return this.elements[element.order] === element;
  }

  /** An element holds itself. */
  holds(outer: Element, inner: Element): boolean {
    return outer.order <= inner.order && inner.order < (this.ends[outer.order] as number);
  }

  textsOf({ order }: Element): Range {
    return { start: this.textStarts[order] as number, end: this.textEnds[order] as number };
  }
}
