import { countLeading } from '../text/sorted.js';
import type { Element } from '../tree/nodes.js';
import { type Name, Vocabulary } from './vocabulary.js';

const NONE: readonly Element[] = [];

function add<Item>(lists: Map<string, Item[]>, key: string, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** Joins lists that are in page order into one that is, with each element once. */
export function inPageOrder(lists: readonly (readonly Element[])[]): readonly Element[] {
  const filled = lists.filter(({ length }) => length > 0);
  if (filled.length <= 1) return filled[0] ?? NONE;
  // The sort finds the runs that are in order, and merges them.
  const joined = filled.flat().sort((a, b) => a.index - b.index);
  return joined.filter((element, at) => at === 0 || element !== joined[at - 1]);
}

/**
 * A page's elements as its markup has them, which stages ask for instead of walking the tree. Every list is in page
 * order. The index does not follow a widget's rewriting, so it still knows what that removes.
 */
export class PageIndex {
  /** Each is at its own `index`. */
  readonly elements: Element[] = [];
  private readonly ends: number[] = [];
  private readonly tags = new Map<string, Element[]>();
  private readonly attributes = new Map<string, Element[]>();
  readonly names = new Vocabulary();
  /** The distinct `class` attributes. */
  readonly classes: Name[] = [];
  private ids: Map<string, Element> | undefined;

  constructor(root: Element) {
    this.add(root);
  }

  private add(element: Element): void {
    const { attributes } = element;
    element.index = this.elements.push(element) - 1;
    this.ends.push(0);
    add(this.tags, element.name, element);
    for (const name in attributes) {
      if (name !== 'class') add(this.attributes, name, element);
      else if (attributes.class) {
        const classes = this.names.read(attributes.class);
        attributes.class = classes.text;
        if (classes.elements.push(element) === 1) this.classes.push(classes);
      }
    }
    for (const child of element.children) if (child.type === 'element') this.add(child);
    this.ends[element.index] = this.elements.length;
  }

  byTag(...names: string[]): readonly Element[] {
    return inPageOrder(names.map((name) => this.tags.get(name) ?? NONE));
  }

  /** The elements that have any of these attributes. For `class`, use `byClass`. */
  byAttribute(...names: string[]): readonly Element[] {
    return inPageOrder(names.map((name) => this.attributes.get(name) ?? NONE));
  }

  get attributeNames(): string[] {
    return [...this.attributes.keys()];
  }

  /** The elements whose whole `class` attribute matches. */
  byClass(pattern: RegExp): readonly Element[] {
    const lists: Element[][] = [];
    for (const { text, elements } of this.classes) if (pattern.test(text)) lists.push(elements);
    return inPageOrder(lists);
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
    const countBefore = (limit: number) => countLeading(list, ({ index }) => index < limit);
    return list.slice(countBefore(ancestor.index + 1), countBefore(this.endOf(ancestor)));
  }

  /** Those of a list that lie inside none of `ancestors`. */
  outside(ancestors: readonly Element[], list: readonly Element[]): Element[] {
    let [next, coveredUntil] = [0, 0];
    return list.filter(({ index }) => {
      for (; next < ancestors.length && (ancestors[next] as Element).index < index; next++) {
        coveredUntil = Math.max(coveredUntil, this.endOf(ancestors[next] as Element));
      }
      return index >= coveredUntil;
    });
  }
}
