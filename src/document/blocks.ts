// A text's blocks, and the places at which it may be cut.
import { PagewellError } from '../failures/errors.js';
import { countLeading } from '../text/sorted.js';
import { type Budget, fittingEnd } from './tokens.js';
import type { Block, Document, Range } from './types.js';

/** A part gives up at most this share of its room to end at a boundary. */
const NEAR_SHARE = 0.25;
const FENCE_OPENING = /[ \t>]*(?:(?:[-*+]|\d{1,9}[.)]) +){0,8}(`{3,}(?=[^`\n]*(?:\n|$))(?!`)|~{3,})/y;
const FENCE_CLOSING = /[ \t>]*(`{3,}|~{3,})[ \t\r]*(?:\n|$)/y;
const BLANK_LINE = /[ \t\r]*(?:\n|$)/y;
const OPENINGS: [Block['kind'], RegExp][] = [
  ['heading', /#/y],
  ['code', /[ \t]*(?:```|~~~)/y],
  ['table', /[ \t]*\|/y],
  ['quote', /[ \t]*>/y],
  ['item', /[ \t]*(?:[-*+]|\d{1,9}[.)])\s/y],
];

function matchAt(pattern: RegExp, text: string, position: number) {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

/** The blocks of Markdown that came with no record of them. A fence stays in one block, blank lines and all. */
export function scanBlocks(markdown: string): Block[] {
  const blocks: Block[] = [];
  const add = (start: number, end: number) => {
    const kind = OPENINGS.find(([, opening]) => matchAt(opening, markdown, start))?.[0] ?? 'paragraph';
    blocks.push({ kind, start, end });
  };
  let start: number | undefined;
  let fence: string | undefined;
  for (let line = 0; line < markdown.length; line = markdown.indexOf('\n', line) + 1 || markdown.length) {
    if (fence) {
      // A text file is one fenced block, of up to millions of lines.
      const candidate = markdown.indexOf(fence, line);
      if (candidate < 0) break;
      line = markdown.lastIndexOf('\n', candidate) + 1;
      if (matchAt(FENCE_CLOSING, markdown, line)?.[1]?.startsWith(fence)) fence = undefined;
    } else if (matchAt(BLANK_LINE, markdown, line)) {
      if (start !== undefined) add(start, line - 1);
      start = undefined;
    } else {
      start ??= line;
      fence = matchAt(FENCE_OPENING, markdown, line)?.[1];
    }
  }
  if (start !== undefined) add(start, markdown.length - (markdown.endsWith('\n') ? 1 : 0));
  return blocks;
}

export const blocksOf = ({ blocks, markdown }: Document): Block[] => blocks ?? scanBlocks(markdown);

/** The last block that starts at or before a position. */
export const blockAt = (blocks: Block[], position: number): Block | undefined =>
  blocks[countLeading(blocks, ({ start }) => start <= position) - 1];

/** The blocks that reach into a range of whole lines, cut to it and moved by `shift`. */
export function* blocksWithin(blocks: readonly Block[], range: Range, shift = 0): Generator<Block> {
  for (let index = countLeading(blocks, ({ end }) => end <= range.start); index < blocks.length; index++) {
    const { kind, start, end } = blocks[index] as Block;
    if (start >= range.end) return;
    yield { kind, start: Math.max(start, range.start) + shift, end: (end > range.end ? range.end - 1 : end) + shift };
  }
}

/** Whether a position falls between the two halves of one character. */
export const splitsCharacter = (text: string, position: number): boolean =>
  (text.codePointAt(position - 1) ?? 0) > 0xffff;

/** The best place to cut within a range: after a line, else a sentence, else a word, else at its end. */
export function cutPoint(text: string, { start, end }: Range): number {
  const window = text.slice(start, end);
  for (const mark of ['\n', '. ', '。', ' ']) {
    const position = window.lastIndexOf(mark);
    if (position >= 0) return start + position + mark.length;
  }
  return splitsCharacter(text, end) ? end - 1 : end;
}

/** A slice would keep its whole text in memory for as long as a caller or a task holds the part. */
const copyOf = (slice: string) => structuredClone(slice);

/**
 * The slice from `startIndex` that fits the budget. Following `nextStartIndex`, the parts join to exactly the text.
 * The offsets of `blocks` count in `text`.
 */
export function partOf(text: string, blocks: Iterable<Block>, startIndex: number, budget: Budget) {
  if (startIndex >= text.length) {
    throw new PagewellError(
      'START_PAST_END',
      `startIndex ${startIndex} is past the end: there are ${text.length} characters. Start from 0, or stop reading.`,
    );
  }
  const start = splitsCharacter(text, startIndex) ? startIndex - 1 : startIndex;
  // Two units hold any character, so that every part makes progress.
  const limit = Math.max(fittingEnd(text, start, budget), start + 2);
  if (limit >= text.length) return { markdown: start ? copyOf(text.slice(start)) : text };

  const earliest = Math.ceil(limit - (limit - start) * NEAR_SHARE);
  const end = blockBoundary(blocks, earliest, limit) ?? cutPoint(text, { start: earliest, end: limit });
  return { markdown: copyOf(text.slice(start, end)), nextStartIndex: end };
}

function blockBoundary(blocks: Iterable<Block>, earliest: number, latest: number): number | undefined {
  let boundary: number | undefined;
  let followsHeading = false;
  for (const { kind, start } of blocks) {
    if (start > latest) break;
    if (start >= earliest && !(followsHeading && boundary)) boundary = start;
    followsHeading = kind === 'heading';
  }
  return boundary;
}

/** The header of the table among whose rows a position in the body lies. */
export function tableHeaderAt({ markdown, blocks = [] }: Document, position: number): string | undefined {
  const block = blockAt(blocks, position - 1);
  if (block?.kind !== 'table' || position >= block.end) return undefined;
  const end = markdown.indexOf('\n', markdown.indexOf('\n', block.start) + 1) + 1;
  return end <= position ? structuredClone(markdown.slice(block.start, end)) : undefined;
}
