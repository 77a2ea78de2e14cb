import type { Element, Node } from '../../tree/nodes.js';
import { BLOCKS } from '../../tree/tags.js';
import type { TextCounts } from '../words.js';

/** Siblings of several blocks each that one template made: cards, or posts. */
export interface List {
  items: Region[];
  words: number;
}

/** The nested elements that hold exactly the blocks from `start` up to `end`. */
export class Region {
  /** From the innermost to the outermost. */
  readonly elements: Element[] = [];
  readonly start: number;
  readonly end: number;
  readonly children: readonly Region[];
  parent: Region | undefined = undefined;
  /** Its place among the page's regions. */
  index = 0;
  words = 0;
  linkWords = 0;
  /** The hashes of the words in its tags, classes and ids. */
  readonly names: number[] = [];
  /** What those suggest; that with the hints of all regions above it; and that without the page's wrappers. */
  hints = 0;
  allHints = 0;
  localHints = 0;
  /** Equal for regions with the same tags and first classes all the way up. */
  template = 0;
  /** The list with the most items that it is or lies in an item of. */
  list: List | undefined = undefined;

  constructor(start: number, end: number, children: readonly Region[]) {
    this.start = start;
    this.end = end;
    this.children = children;
    for (const child of children) {
      child.parent = this;
      this.words += child.words;
      this.linkWords += child.linkWords;
    }
  }

  holds(block: number): boolean {
    return this.start <= block && block < this.end;
  }
}

/** Running text has at least so many words, with a full stop and without. */
const [SHORTEST_SENTENCES, SHORTEST_UNPUNCTUATED] = [10, 25];

function spacedText(nodes: readonly Node[]): string {
  let text = '';
  for (const node of nodes) {
    if (node.type === 'text') text += node.value;
    else text += spacedText(node.children) + (node.name === 'br' || BLOCKS.has(node.name) ? ' ' : '');
  }
  return text;
}

/** A run of text that a browser would set apart: the unit that gets a score. Code, a table or a menu is one block. */
export class Block implements TextCounts {
  /** Its text nodes and images, or the one element that it is. */
  readonly nodes: Node[] = [];
  /** The nearest block-level element. */
  readonly element: Element;
  /** The innermost element around its first word. */
  wrapper: Element;
  readonly region: Region;
  /** Where its words start among the page's. */
  readonly firstWord: number;
  /** 1 to 6 in a heading, else 0. */
  readonly level: number;
  words = 0;
  capitalised = 0;
  numbers = 0;
  sentences = 0;
  currencies = 0;
  last = 0;
  hash = 0;
  links = 0;
  linkWords = 0;
  /** Words in links to places on the same page. */
  jumpWords = 0;
  codeWords = 0;
  controlWords = 0;
  /** Words that the page's title has too, and its description. */
  titleWords = 0;
  descriptionWords = 0;
  /** Buttons, and links that only run a script. */
  buttons = 0;
  /** Images and form fields in it, and between it and the block before. */
  images = 0;
  fields = 0;
  /** How many entries it has if it is a menu, else 1. */
  entries = 1;
  /** Where its first link leads. */
  href: string | undefined = undefined;
  /** It is a stretch of a huge page, of any number of paragraphs. */
  isBulk = false;
  /** The index of the first block with the same words, and how many have them. */
  original = 0;
  copies = 0;
  private line: string | undefined = undefined;

  constructor(element: Element, index: number, firstWord: number, level: number) {
    this.element = this.wrapper = element;
    this.region = new Region(index, index + 1, []);
    this.firstWord = firstWord;
    this.level = level;
  }

  get isProse(): boolean {
    const { words, sentences, linkWords } = this;
    return words >= (sentences ? SHORTEST_SENTENCES : SHORTEST_UNPUNCTUATED) && linkWords < words / 2;
  }

  /** On one line. */
  get text(): string {
    this.line ??= spacedText(this.nodes)
      .replace(/[\s\p{Cc}]{2,}|[^\S ]|\p{Cc}/gu, ' ')
      .trim();
    return this.line;
  }
}

/** Something shown between blocks that has no words: an image, a rule, a lone symbol. */
export interface WordlessItem {
  readonly nodes: Node[];
  /** The index of the block that follows it. */
  readonly next: number;
  /** The smallest region around it. */
  region: Region | undefined;
}
