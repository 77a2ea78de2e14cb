import { countLeading } from '../../text/sorted.js';
import type { Element, Node } from '../../tree/nodes.js';
import { hasText, Siblings, shortText } from '../../tree/search.js';
import { BLOCKS } from '../../tree/tags.js';
import type { Extent } from '../output.js';
import type { Writer } from '../writer.js';

const MAX_LABEL = { chars: 160, pieces: 4, markdownChars: 8000 };
export const MAX_TERM_CHARS = 200;
export const SENTENCE_END = /[.!?。！？]["'”’)]?$/;

export const wasWritten = ({ firstPiece }: Extent) => firstPiece >= 0;
export const countPieces = ({ firstPiece, endPiece }: Extent) => endPiece - firstPiece;
export const pieceAt = (firstPiece: number): Extent => ({ firstPiece, endPiece: firstPiece + 1 });
/** The index of the first extent that starts at or after a piece. */
export const indexFrom = (extents: Extent[], piece: number) =>
  countLeading(extents, ({ firstPiece }) => firstPiece < piece);
export const firstClassOf = ({ attributes }: Element) => attributes.class?.match(/\S+/)?.[0];
export const isBlock = (node: Node) => node.type === 'element' && BLOCKS.has(node.name);
export const isLike = (one: Element, other: Element) =>
  one.name === other.name && firstClassOf(one) === firstClassOf(other);

const wordsIn = (text: string): string[] => text.toLowerCase().match(/\p{L}{2,}/gu) ?? [];

/** Whether an id repeats a word of a title, as one that was made for it does. */
export function spells(id: string, title: string): boolean {
  const words = new Set(wordsIn(title));
  return words.size > 0 && wordsIn(id).some((word) => words.has(word));
}

/** Questions about a tree that has been written. */
export class WrittenTree extends Siblings {
  readonly writer: Writer;

  constructor(writer: Writer) {
    super();
    this.writer = writer;
  }

  charsOf(extent: Extent): number {
    const { start, end } = this.writer.output.rangeOf(extent);
    return end - start;
  }

  /** A small block that is no sentence names what follows it, as a field's signature does. */
  isLabel(element: Element): boolean {
    // Reading the text of a long listing for each id in it would take quadratic time.
    if (countPieces(element) > MAX_LABEL.pieces || this.charsOf(element) > MAX_LABEL.markdownChars) return false;
    return !SENTENCE_END.test(shortText(element, MAX_LABEL.chars) ?? '.');
  }

  /** The neighbours with which it forms a run of like boxes, as posts and parameters do. */
  likesOf(element: Element): Element[] {
    if (element.name === 'div' && !firstClassOf(element) && !element.attributes.id) return [];
    return [this.beside(element, 1), this.beside(element, -1)].filter(
      (other): other is Element => !!other && isLike(other, element) && hasText(other),
    );
  }

  isInRun(element: Element): boolean {
    return this.likesOf(element).length > 0;
  }

  headingFrom(piece: number): number {
    return indexFrom(this.writer.headingElements, piece);
  }

  nextHeading(piece: number): number {
    return this.writer.headingElements[this.headingFrom(piece)]?.firstPiece ?? Infinity;
  }

  isHeading(piece: number): boolean {
    return this.nextHeading(piece) === piece;
  }
}
