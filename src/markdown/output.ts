import type { Block, Range } from '../document/types.js';
import type { Element } from '../tree/nodes.js';

/** A quote, list item or footnote: something that prefixes its lines. */
interface Container {
  kind: Block['kind'];
  marker: string;
  indent: string;
  /** Whether its first line may follow the line before without a blank one. */
  tight: boolean;
}

/** Some of the output's pieces, by number. The end is not included. */
export type Extent = Pick<Element, 'firstPiece' | 'endPiece'>;

/** Deeper containers are flattened, so that prefixes cannot outgrow the page. Renderers stop near here too. */
const MAX_DEPTH = 32;

/** The finished lines. A container shows only once it gets a block, so empty ones leave no trace. */
export class Output {
  text = '';
  readonly blocks: Block[] = [];
  /** Where each paragraph, heading, code block and table row lies, with its last line's end. */
  readonly pieces: Range[] = [];
  /** Counts blank lines, from which a list tells whether an item had several blocks. */
  gaps = 0;
  private readonly containers: Container[] = [];
  /** How many of the containers have written their marker. */
  private started = 0;
  private indent = '';

  get depth(): number {
    return this.containers.length;
  }

  /** Whether the innermost container has any content yet. */
  get hasStarted(): boolean {
    return this.started === this.depth;
  }

  enter(kind: Block['kind'], marker: string, indent = marker, tight = false): void {
    if (this.depth < MAX_DEPTH) this.containers.push({ kind, marker, indent, tight });
    else this.containers.push({ kind, marker: '', indent: '', tight: false });
  }

  leave(): void {
    const { indent } = this.containers.pop() as Container;
    if (this.started <= this.depth) return;
    this.started--;
    this.indent = this.indent.slice(0, this.indent.length - indent.length);
  }

  /** Writes the lines of one piece, and returns their offset. */
  write(kind: Block['kind'], lines: string, tight = false): number {
    const opening = this.containers[this.started];
    // Lines join the last block unless a blank line parts them, and within a quote no line is blank.
    let joined = this.blocks.at(-1);
    if (this.text !== '' && !tight && !opening?.tight) {
      const gap = this.indent.trimEnd();
      this.text += `${gap}\n`;
      this.gaps++;
      if (gap === '') joined = undefined;
    }
    const start = this.text.length;
    let prefix = this.indent;
    while (!this.hasStarted) {
      const { marker, indent } = this.containers[this.started++] as Container;
      prefix += marker;
      this.indent += indent;
    }
    const indented =
      this.indent && lines.includes('\n')
        ? lines.replace(/\n(?=(\n)?)/g, (_, isBlank) => `\n${isBlank ? this.indent.trimEnd() : this.indent}`)
        : lines;
    this.text += `${lines === '' ? prefix.trimEnd() : prefix + indented}\n`;
    const end = this.text.length - 1;
    this.pieces.push({ start, end: end + 1 });
    if (joined) joined.end = end;
    else if (end > start) this.blocks.push({ kind: opening?.marker ? opening.kind : kind, start, end });
    return start;
  }

  rangeOf({ firstPiece, endPiece }: Extent): Range {
    const start = this.pieces[firstPiece]?.start ?? this.text.length;
    return { start, end: Math.max(start, this.pieces[endPiece - 1]?.end ?? 0) };
  }
}
