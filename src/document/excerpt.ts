import { blocksOf, blocksWithin, scanBlocks } from './blocks.js';
import type { Place } from './places.js';
import type { Block, Document } from './types.js';

const REFERENCE = /(?<!\\)\[\^([^\]\s]{1,40})\](?!:)/g;
const CODE = /(?<!`)(`+)[^`].*?\1/gs;
/** A note's first line, and the indented ones that go on with it. */
const DEFINITION = /^\[\^([^\]\s]{1,40})\]: .*(?:\n+ {4}.*)*/gm;
/** Markdown takes a line with this much indentation for code. */
const CODE_INDENT = /^ {4,}/;

export interface Excerpt {
  text: string;
  blocks: Iterable<Block>;
  /** For a part of the text that ends here. */
  warningsAt?(end: number): string[];
}

const notesIn = (markdown: string) => new Map([...markdown.matchAll(DEFINITION)].map(([note, label]) => [label, note]));
const notesByDocument = new WeakMap<Document, ReturnType<typeof notesIn>>();

/** The notes that some of a document's text cites and does not hold, each after a blank line. */
export function footnotesOf(document: Document, text: string): string {
  if (document.source === 'text' || !text.includes('[^')) return '';
  const notes = notesByDocument.get(document) ?? notesIn(document.markdown);
  notesByDocument.set(document, notes);
  const held = notesIn(text);
  const cited = new Set([...text.replace(CODE, '').matchAll(REFERENCE)].map(([, label]) => label));
  return [...cited].map((label) => (notes.has(label) && !held.has(label) ? `\n${notes.get(label)}\n` : '')).join('');
}

/** What must stand before and after a place's own lines for them to remain a table or a code block. */
export function frameOf({ markdown }: Document, { kind, header }: Place): { before?: string; after?: string } {
  const before = header && markdown.slice(header.start, header.end);
  return { before, after: kind === 'code' ? before?.match(/^ *`+/)?.[0] : undefined };
}

/** `head` and then a place with the footnotes that it cites, or the whole body, as a text that stands by itself. */
export function excerptOf(document: Document, head: string, place?: Place): Excerpt {
  const range = place ?? { start: 0, end: document.markdown.length };
  const { before = '', after } = place ? frameOf(document, place) : {};
  const lines = before + document.markdown.slice(range.start, range.end) + (after ? `${after}\n` : '');
  const notes = place ? footnotesOf(document, lines) : '';
  const indent = place && CODE_INDENT.exec(lines)?.[0].length;
  if (!indent) {
    const shift = head.length + before.length - range.start;
    return { text: head + lines + notes, blocks: blocksWithin(blocksOf(document), range, shift) };
  }
  // An item or section within a nested list leaves its list's indentation behind.
  const text = head + lines.replace(new RegExp(`^ {1,${indent}}`, 'gm'), '') + notes;
  return { text, blocks: scanBlocks(text) };
}
