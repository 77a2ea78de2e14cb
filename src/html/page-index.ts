import { countLeading } from '../text/sorted.js';
import type { Element } from '../tree/nodes.js';
import { type Name, Vocabulary } from './vocabulary.js';

const NONE: readonly Element[] = [];

function listIn(lists: Map<string, Element[]>, key: string): Element[] {
  return lists.get(key) ?? (lists.set(key, []).get(key) as Element[]);
}

const countBefore = (list: readonly Element[], limit: number) => countLeading(list, ({ index }) => index < limit);

/** Joins lists that are in page order into one that is, with each element once. */
export function inPageOrder(lists: readonly (readonly Element[])[]): readonly Element[] {
  let first = NONE;
  const rest: Element[] = [];
  for (const list of lists) {
    if (list.length === 0) continue;
    if (first === NONE) first = list;
    else for (const element of list) rest.push(element);
  }
  if (rest.length === 0) return first;
  // The sort finds the runs that are in order, and merges them.
  const sorted = first.concat(rest).sort((a, b) => a.index - b.index);
  return sorted.filter((element, at) => at === 0 || element !== sorted[at - 1]);
}

/**
 * A page's elements as its markup has them, which stages ask for instead of walking the tree. Every list is in page
 * order. The index does not follow a widget's rewriting, so it still knows what that removes.
 */
export class PageIndex {
  /** Each is at its own `index`. */
  readonly elements: Element[] = [];
  readonly names = new Vocabulary();
  /** The distinct `class` attributes. */
  readonly classes: Name[] = [];
  private readonly tags = new Map<string, Element[]>();
  private readonly attributes = new Map<string, Element[]>();
  private ids: Map<string, Element> | undefined;
  private ends = new Int32Array(0);

  /** The parser adds elements as it makes them. A tree that was made or changed otherwise is walked. */
  constructor(root?: Element) {
    if (!root) return;
    this.addAll(root);
    this.close();
  }

  private addAll(element: Element): void {
    this.add(element);
    for (const child of element.children) if (child.type === 'element') this.addAll(child);
  }

  add(element: Element): void {
    element.index = this.elements.push(element) - 1;
    listIn(this.tags, element.name).push(element);
    const { attributes } = element;
    // Stages that make elements leave an attribute out by making it undefined.
    for (const name in attributes) if (attributes[name] !== undefined) this.listOf(element, name).push(element);
  }

  /** For `html` and `body`, whose tags may come late or twice. */
  mergeAttribute(element: Element, name: string, value: string | undefined): void {
    if (element.attributes[name] !== undefined) return;
    element.attributes[name] = value;
    const list = this.listOf(element, name);
    list.splice(countBefore(list, element.index), 0, element);
  }

  private listOf({ attributes }: Element, name: string): Element[] {
    if (name !== 'class') return listIn(this.attributes, name);
    const classes = this.names.read(attributes.class as string);
    // Later look-ups then find the same string, and need not read it.
    attributes.class = classes.text;
    if (classes.elements.length === 0) this.classes.push(classes);
    return classes.elements;
  }

  /** Notes where each element ends, once all are in place. */
  close(): this {
    const { elements } = this;
    const ends = new Int32Array(elements.length);
    for (let at = elements.length - 1; at >= 0; at--) {
      const { parent } = elements[at] as Element;
      ends[at] ||= at + 1;
      if (parent) ends[parent.index] ||= ends[at] as number;
    }
    this.ends = ends;
    return this;
  }

  byTag(...names: string[]): readonly Element[] {
    return inPageOrder(names.map((name) => this.tags.get(name) ?? NONE));
  }

  /** The elements that have any of these attributes. For `class`, use `byClass`. */
  byAttribute(...names: string[]): readonly Element[] {
    return inPageOrder(names.map((name) => this.attributes.get(name) ?? NONE));
  }

  /** The elements with an attribute whose name matches. */
  byKey(pattern: RegExp): readonly Element[] {
    const names = [...this.attributes.keys()].filter((name) => pattern.test(name));
    return inPageOrder(names.map((name) => this.byAttribute(name)));
  }

  /** The elements whose whole `class` attribute matches. */
  byClass(pattern: RegExp): readonly Element[] {
    return inPageOrder(this.classes.filter(({ text }) => pattern.test(text)).map(({ elements }) => elements));
  }

  /** As in a browser, the first element with an id has it. */
  byId(id: string): Element | undefined {
    this.ids ??= new Map(
      this.byAttribute('id')
        .toReversed()
        .map((element) => [element.attributes.id ?? '', element]),
    );
    return this.ids.get(id);
  }

  /** The index of the first element after this one's content. */
  endOf(element: Element): number {
    return this.ends[element.index] as number;
  }

  /** Those of a list that lie inside `ancestor`. */
  inside(ancestor: Element, list: readonly Element[]): Element[] {
    return list.slice(countBefore(list, ancestor.index + 1), countBefore(list, this.endOf(ancestor)));
  }
}
