// An anchor within a long code block, such as a line number in a listing of source code.
import type { Block, Range } from '../../document/types.js';
import { countLeading } from '../../text/sorted.js';
import type { Output } from '../output.js';
import type { Lines } from './locate.js';

/** A shorter code block is given whole. */
const MIN_DIVIDED_CODE_CHARS = 3000;

/**
 * Where each line starts, the closing fence last. What a line begins, such as a function, ends at the next gap after
 * which the code is indented no further.
 */
function linesOf(markdown: string, { start, end }: Block) {
  const starts = Array.from(markdown.slice(start, end).matchAll(/\n/g), ({ index }) => start + index + 1);
  const indents = starts.map((at, line) => markdown.slice(at, starts[line + 1] ?? end).search(/\S/));
  const ends: number[] = [];
  const afterGaps: { line: number; indent: number }[] = [];
  for (let line = starts.length - 2; line >= 0; line--) {
    const indent = indents[line] as number;
    const next = afterGaps[countLeading(afterGaps, (other) => indent < 0 || other.indent <= indent) - 1];
    ends.push(next && next.line > line + 1 ? next.line - 1 : starts.length - 1);
    if (indent < 0 || indents[line - 1] !== -1) continue;
    afterGaps.length = countLeading(afterGaps, (other) => other.indent < indent);
    afterGaps.push({ line, indent });
  }
  return { starts, ends: ends.reverse() };
}

/** Narrows a long code block to an anchor's lines, or for an anchor on one line, to what that line begins. */
export function createCodeDivider({ blocks, text }: Output) {
  const linesByBlock = new Map<Block, ReturnType<typeof linesOf>>();
  return ({ start, end }: Range, { first, last }: Lines) => {
    const block = blocks[countLeading(blocks, (other) => other.start < start)];
    if (block?.kind !== 'code' || block.start !== start || block.end - start < MIN_DIVIDED_CODE_CHARS) return undefined;
    const { starts, ends } = linesByBlock.get(block) ?? linesOf(text, block);
    linesByBlock.set(block, { starts, ends });
    if (first >= ends.length) return undefined;
    const startOf = (line = 0) => starts[Math.min(line, ends.length)] as number;
    const endLine = last > first + 1 ? last + 1 : ends[first];
    const header = { start, end: startOf(0) };
    return { kind: 'code' as const, start: startOf(first), end: Math.min(startOf(endLine), end), header };
  };
}
