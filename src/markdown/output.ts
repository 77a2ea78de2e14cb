/** A quote, list item or footnote: something that prefixes its lines. */
interface Container {
  marker: string;
  indent: string;
  /** Whether its first line may follow the line before without a blank one. */
  tight: boolean;
}

/** Deeper containers are flattened, so that prefixes cannot outgrow the page. Renderers stop near here too. */
const MAX_DEPTH = 32;

/** The finished lines. A container shows only once it gets a block, so empty ones leave no trace. */
export class Output {
  text = '';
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
    return this.started === this.containers.length;
  }

  enter(marker: string, indent: string, tight = false): void {
    const flat = this.containers.length >= MAX_DEPTH;
    this.containers.push(flat ? { marker: '', indent: '', tight: false } : { marker, indent, tight });
  }

  leave(): void {
    const wasStarted = this.hasStarted;
    const { indent } = this.containers.pop() as Container;
    if (!wasStarted) return;
    this.started--;
    this.indent = this.indent.slice(0, this.indent.length - indent.length);
  }

  /** Writes one block, and returns the offset of its first line. */
  write(block: string): number {
    if (this.text !== '' && !this.containers[this.started]?.tight) {
      this.text += `${this.indent.trimEnd()}\n`;
      this.gaps++;
    }
    const offset = this.text.length;
    let prefix = this.indent;
    for (; this.started < this.containers.length; this.started++) {
      const { marker, indent } = this.containers[this.started] as Container;
      prefix += marker;
      this.indent += indent;
    }
    this.text += `${block === '' ? prefix.trimEnd() : prefix + this.indentLines(block)}\n`;
    return offset;
  }

  private indentLines(block: string): string {
    if (this.indent === '' || !block.includes('\n')) return block;
    const blank = this.indent.trimEnd();
    return block.replace(/\n(?=(\n)?)/g, (_, isBlank) => `\n${isBlank ? blank : this.indent}`);
  }
}
