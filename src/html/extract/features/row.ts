/** The features of one block, written in a fixed order. One row is reused for a whole page. */
export class Row {
  readonly values = new Float32Array(600);
  length = 0;

  clear(): this {
    this.length = 0;
    return this;
  }

  /** The value that the next one added will replace. */
  get next(): number {
    return this.values[this.length] as number;
  }

  addLeast(value: number): this {
    return this.add(Math.min(this.next, value));
  }

  addMost(value: number): this {
    return this.add(Math.max(this.next, value));
  }

  add(value: number | boolean): this {
    this.values[this.length++] = +value;
    return this;
  }

  /** Adds the `index`th run of `width` values in a table. */
  copy(table: Float32Array, index: number, width: number): this {
    const { values, length } = this;
    for (let i = 0; i < width; i++) values[length + i] = table[index * width + i] as number;
    this.length += width;
    return this;
  }
}

/** Appends some features of the block at `index`. */
export type Describer = (index: number, row: Row) => void;
