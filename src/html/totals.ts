export const ratio = (part: number, whole: number): number => (whole > 0 ? part / whole : 0);

/** Part of a list, without its end. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** Sums an amount over any range of a list in constant time. */
export class Totals<Item = unknown> {
  readonly all: number;
  // Not a typed array, which costs more to allocate than to fill.
  private readonly before = [0];

  constructor(items: readonly Item[], amountOf: (item: Item, index: number) => number) {
    let sum = 0;
    for (let i = 0; i < items.length; i++) {
      sum += amountOf(items[i] as Item, i);
      this.before.push(sum);
    }
    this.all = sum;
  }

  /** Either limit may lie beyond the list. */
  between(start: number, end: number): number {
    const last = this.before.length - 1;
    return (
      (this.before[Math.max(0, Math.min(end, last))] as number) -
      (this.before[Math.max(0, Math.min(start, last))] as number)
    );
  }

  of({ start, end }: Range): number {
    return (this.before[end] as number) - (this.before[start] as number);
  }
}
