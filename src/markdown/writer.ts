import type { Block, ConversionOptions, Heading, Link } from '../document/types.js';
import { PagewellError } from '../failures/errors.js';
import type { Element, Node } from '../tree/nodes.js';
import { BLOCKS } from '../tree/tags.js';
import { resolveAddress } from './addresses.js';
import type { Context } from './escape.js';
import { InlineRun } from './inline.js';
import { Output } from './output.js';
import { createShortener } from './short-links.js';

export interface WriteOptions extends Pick<ConversionOptions, 'links' | 'images'> {
  /** Without one, relative addresses stay relative. */
  baseUrl: string | undefined;
  /** The page's own address, where its `base` may differ. */
  pageUrl?: string;
}

/** A long `base` is repeated in every link, so a small page could otherwise fill the memory. */
const MAX_ADDRESS_CHARS = 64_000_000;
const TOO_LONG = "The page's links are too long to write out. Use `selector` to read a part of it.";

export type Handler = (element: Element, writer: Writer) => void;

/** The state of one conversion, and the walk that hands each element to its handler. */
export class Writer {
  readonly options: WriteOptions;
  readonly output = new Output();
  readonly headings: Heading[] = [];
  readonly links = new Map<string, Link>();
  /** What anchors are worked out from. Each row is kept with the piece of its table's header. */
  readonly headingElements: Element[] = [];
  readonly terms: Element[] = [];
  readonly rows = new Map<Element, number>();
  readonly rulePieces = new Set<number>();
  readonly ids: { id: string; element: Element; contentBefore: number }[] = [];
  readonly inline: InlineRun;
  /** Outside a paragraph there is only one line to write on, so blocks become breaks. */
  context: Context = 'paragraph';
  /** A link around blocks, waiting for the heading that is to carry it. */
  cardLink: { heading: Element; url: string } | undefined;
  /** The list that ended last, which a like list right after it must not join. */
  lastList: { end: number; depth: number; delimiter: string } | undefined;
  /** The output's depth inside the current list item. */
  itemDepth = -1;
  /** Where the last paragraph ended. */
  paragraphEnd = -1;
  private addressChars = 0;
  private readonly handlers: Map<string, Handler>;

  constructor(handlers: Map<string, Handler>, options: WriteOptions) {
    this.handlers = handlers;
    this.options = options;
    const shorten = createShortener(options.links === 'short' ? (options.pageUrl ?? options.baseUrl) : undefined);
    this.inline = new InlineRun((url, text) => {
      this.recordLink(url, text);
      return shorten(url);
    });
  }

  visit(node: Node): void {
    if (node.type === 'text') {
      this.inline.addText(node.value);
      return;
    }
    const { id } = node.attributes;
    const { pieces } = this.output;
    const isBlock = BLOCKS.has(node.name);
    const firstHeading = this.headings.length;
    if (id) this.passId(id, node);
    // The paragraph that is being gathered is a piece too, which a block ends.
    node.firstPiece = pieces.length + (isBlock && this.context === 'paragraph' && !this.inline.isEmpty ? 1 : 0);
    const handler = this.handlers.get(node.name);
    if (handler) handler(node, this);
    else if (isBlock) this.visitBlock(node);
    else this.visitChildren(node);
    node.endPiece = pieces.length + (this.inline.isEmpty ? 0 : 1);
    if (id && this.headings.length > firstHeading + 1) this.withdrawWideId(id, firstHeading);
  }

  passId(id: string, element: Element): void {
    this.ids.push({ id, element, contentBefore: this.inline.contentCount });
  }

  /** A wrapper of several sections is not a name for the first of them. */
  private withdrawWideId(id: string, index: number): void {
    const [first, ...others] = this.headings.slice(index);
    if (first && others.some(({ level }) => level <= first.level)) first.ids = first.ids.filter((own) => own !== id);
  }

  visitChildren(element: Element): void {
    for (const child of element.children) this.visit(child);
  }

  visitBlock(element: Element): void {
    this.endBlock();
    this.visitChildren(element);
    this.endBlock();
  }

  endBlock(): void {
    if (this.inline.isEmpty) return;
    if (this.context === 'paragraph') {
      this.output.write('paragraph', this.inline.take('paragraph'));
      this.paragraphEnd = this.output.text.length;
    } else this.inline.wantsBreak = true;
  }

  /** Writes finished Markdown as a block of its own. */
  writeBlock(kind: Block['kind'], markdown: string): number {
    this.endBlock();
    this.inline.contentCount++;
    return this.output.write(kind, markdown);
  }

  /** The address to show, if its scheme is allowed. */
  resolve(address: string, schemes: RegExp): string | undefined {
    const url = resolveAddress(address, this.options.baseUrl, schemes);
    this.addressChars += url?.length ?? 0;
    if (this.addressChars > MAX_ADDRESS_CHARS) throw new PagewellError('TOO_LARGE', TOO_LONG);
    return url;
  }

  recordLink(url: string, text: string): void {
    if (!this.links.get(url)?.text) this.links.set(url, { text, url });
  }
}
