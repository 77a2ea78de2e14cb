/** The features of one block, written in a fixed order. One row is reused for a whole page. */
export class Row {
  readonly values = new Float32Array(512);
  length = 0;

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

export const ratio = (part: number, whole: number): number => (whole > 0 ? part / whole : 0);
