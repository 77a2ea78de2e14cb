import type { Element } from '../../tree/nodes.js';

/** No real widget lies within this many of its own kind. */
const MAX_NESTING = 6;

/** The elements that may be widgets, by kind and in page order, as a walk over the page notes them. */
export class Candidates<Kind extends string> {
  readonly found: Record<Kind, Element[]>;
  private readonly nesting: Map<Kind, number>;
  private readonly open: Kind[] = [];

  /** Each candidate of a `searched` kind has its content searched, so deep nests of them are passed over. */
  constructor(kinds: readonly Kind[], searched: readonly Kind[]) {
    this.found = Object.fromEntries(kinds.map((kind) => [kind, [] as Element[]])) as Record<Kind, Element[]>;
    this.nesting = new Map(searched.map((kind) => [kind, 0]));
  }

  /** To be given to `leave` once the next element and its content have been walked. */
  get mark(): number {
    return this.open.length;
  }

  note(kind: Kind, element: Element): void {
    const list = this.found[kind];
    const nesting = this.nesting.get(kind);
    if (nesting === MAX_NESTING || (list.length > 0 && list[list.length - 1] === element)) return;
    list.push(element);
    if (nesting === undefined) return;
    this.nesting.set(kind, nesting + 1);
    this.open.push(kind);
  }

  leave(mark: number): void {
    while (this.open.length > mark) {
      const kind = this.open.pop() as Kind;
      this.nesting.set(kind, (this.nesting.get(kind) as number) - 1);
    }
  }
}
