export interface Range {
  start: number;
  end: number;
}

const FENCE_OPENING = /[ \t>]*(?:(?:[-*+]|\d{1,9}[.)]) +){0,8}(`{3,}(?=[^`\n]*(?:\n|$))(?!`)|~{3,})/y;
const FENCE_CLOSING = /[ \t>]*(`{3,}|~{3,})[ \t\r]*(?:\n|$)/y;
const BLANK_LINE = /[ \t\r]*(?:\n|$)/y;

function matchAt(pattern: RegExp, text: string, position: number) {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

/** The runs of lines between blank lines. A fenced block stays in one run, blank lines and all. */
export function* blocksOf(markdown: string): Generator<Range> {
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
      if (start !== undefined) yield { start, end: line - 1 };
      start = undefined;
    } else {
      start ??= line;
      fence = matchAt(FENCE_OPENING, markdown, line)?.[1];
    }
  }
  if (start !== undefined) yield { start, end: markdown.length - (markdown.endsWith('\n') ? 1 : 0) };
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
