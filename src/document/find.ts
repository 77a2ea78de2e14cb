// Exact search, in the text that a reader sees.
import { fenceCode } from '../markdown/code.js';
import { countLeading } from '../text/sorted.js';
import { splitsCharacter } from './blocks.js';
import { shortened } from './sections.js';
import { type Budget, spend } from './tokens.js';
import type { Range } from './types.js';

const CONTEXT_CHARS = 80;
const MAX_SPAN_CHARS = 2000;
const TO_NEXT_PARAGRAPH = /^(.*)\n\n *(?=[^\s#])/;
const LINE_PREFIX = String.raw`^[ \t>]{0,80}(?:(?:[-*+]|\d{1,9}[.)]) +){0,8}`;
const LINK_TARGET = String.raw`\]\((?:<[^<>\n]{0,2048}>|(?:\\.|\([^\s()]{0,200}\)|[^\s()\\]){0,2048})(?: "[^"\n]{0,500}")?\)`;
const MARKUP = new RegExp(
  [
    `${LINE_PREFIX}(?<fence>\`{3,}(?=[^\`\\n]*$)|~{3,}).*\\n`,
    '(?<ticks>`+)(?!`)(?<code>.{1,2000}?)(?<!`)\\k<ticks>(?!`)',
    String.raw`(?<escape>\\)[!-/:-@[-\x60{-~]`,
    String.raw`(?<kept>\$\$?[^\s$][^$\n]{0,500}(?<!\s)\$|\x60+)`,
    String.raw`(?<stars>\*{1,3})`,
    String.raw`${LINK_TARGET}|!?\[(?=(?:\\.|\[[^[\]\n]{0,100}\]|[^[\]\\\n]){0,500}\]\()|</?(?:strong|em)>`,
  ].join('|'),
  'gm',
);

/** As much of the line before a position as markup can span. */
function lineBefore(markdown: string, position: number): string {
  const text = markdown.slice(Math.max(position - MAX_SPAN_CHARS, 0), position);
  return text.slice(text.lastIndexOf('\n') + 1);
}

/** Stars without a partner, or between spaces, are text. */
function isEmphasis(markdown: string, { start, end }: Range): boolean {
  const opens = /^(?=\S).*?[^\s\\]\*/.test(markdown.slice(end, end + MAX_SPAN_CHARS));
  return opens || (/\S/.test(markdown[start - 1] ?? '') && /(?<!\\)\*\S/.test(lineBefore(markdown, start)));
}

/** The stretches of Markdown that a reader does not see, in order. */
function* markupIn(markdown: string): Generator<Range> {
  const pattern = new RegExp(MARKUP);
  for (let match = pattern.exec(markdown); match; match = pattern.exec(markdown)) {
    const { fence, ticks, escape: backslash, kept, stars } = match.groups ?? {};
    const [start, end] = [match.index, pattern.lastIndex];
    if (fence) {
      const closing = new RegExp(`^[ \\t>]*${fence}+[ \\t]*$`, 'gm');
      closing.lastIndex = end;
      const last = closing.exec(markdown);
      yield { start, end: end - 1 };
      if (!last) return;
      yield { start: last.index, end: closing.lastIndex };
      pattern.lastIndex = closing.lastIndex;
    } else if (ticks) {
      yield { start, end: start + ticks.length };
      // A table escapes its bars even in code.
      for (const { index } of match[0].matchAll(/\\\|/g)) {
        if (/^[ >]*\|/.test(lineBefore(markdown, start))) yield { start: start + index, end: start + index + 1 };
      }
      yield { start: end - ticks.length, end };
    } else if (stars ? isEmphasis(markdown, { start, end }) : !kept) yield { start, end: backslash ? start + 1 : end };
  }
}

/** The text without some stretches, and the way from a position in it to that in the Markdown. */
function textWithout(markdown: string, markup: Iterable<Range>) {
  const runs = [{ position: 0, offset: 0 }];
  let text = '';
  let offset = 0;
  for (const { start, end } of markup) {
    text += markdown.slice(offset, start);
    offset = end;
    runs.push({ position: text.length, offset });
  }
  function offsetOf(position: number): number {
    const run = runs[countLeading(runs, (other) => other.position <= position) - 1] as (typeof runs)[0];
    return run.offset + position - run.position;
  }
  return { text: text + markdown.slice(offset), offsetOf };
}

/** Pages wrap their lines and curl their quotes, which a caller cannot know. */
const asPrinted = (text: string) =>
  text
    .replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
    .replace(/(?<=\S)\s+(?=\S)|(\s)/g, (_, atEdge) => (atEdge ? '\\s' : '\\s+'))
    .replace(/['‘’]/g, "['‘’]")
    .replace(/["“”]/g, '["“”]');

function unicodeEscapeOf(unit: string): string {
  const digits = unit.charCodeAt(0).toString(16).padStart(4, '0');
  return `\\\\u${digits.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`)}`;
}

/** Nor can it know what the writer of a JSON string chose to escape. No two spellings overlap, so none is tried twice. */
function asEscaped(text: string, ignoresCase: boolean): string {
  return text.replace(/\s+|\W/gu, (mark) => {
    if (!mark.trim()) return String.raw`(?:\s|\\[nrt])+`;
    if (mark === '\\') return String.raw`\\\\`;
    const cases = [...new Set([mark, ignoresCase ? mark.toUpperCase() : mark])];
    const plain = `${'"/'.includes(mark) ? '\\\\?' : ''}${asPrinted(mark)}`;
    return `(?:${[plain, ...cases.map((one) => one.replace(/./gs, unicodeEscapeOf))].join('|')})`;
  });
}

/** Case counts only if the text has a capital. */
export function patternOf(typed: string, mayBeEscaped = false): RegExp {
  const text = typed.normalize('NFC');
  const ignoresCase = !/\p{Lu}/u.test(text);
  // From the edge, a run of white space would be tried again at each of its characters.
  const escaped = mayBeEscaped && text === text.trim() ? `|${asEscaped(text, ignoresCase)}` : '';
  return new RegExp(asPrinted(text) + escaped, ignoresCase ? 'giu' : 'gu');
}

/** Occurrences that stand close together. Offsets count in the body. */
interface Sighting {
  matches: [Range, ...Range[]];
  /** Them and the words around them, as one line of plain text, or their row. */
  context: string;
}

function contextOf(text: string, first: number, last: number) {
  const [earliest, latest] = [Math.max(first - CONTEXT_CHARS, 0), Math.min(last + CONTEXT_CHARS, text.length)];
  const [before, after] = [text.slice(earliest, first), text.slice(last, latest)];
  const startsLine = before.includes('\n') || earliest === 0;
  const endsLine = after.includes('\n') || latest === text.length;
  let start = earliest + (startsLine ? before.lastIndexOf('\n') : before.indexOf(' ')) + 1;
  let end =
    last + (endsLine ? `${after}\n`.indexOf('\n') : after.includes(' ') ? after.lastIndexOf(' ') : after.length);
  if (splitsCharacter(text, start)) start++;
  if (splitsCharacter(text, end)) end--;
  const line = text
    .slice(start, end)
    .replace(/\s*\n\s*/g, ' ')
    .trim();
  return { reach: end, context: `${startsLine ? '' : '…'}${line}${endsLine ? '' : '…'}` };
}

interface Narrowing {
  range?: Range;
  /** The row of delimited text that holds an offset, which is all the context of an occurrence there. */
  rowAt?(offset: number): Range | undefined;
}

function occurrencesAmong(markdown: string, markup: Iterable<Range>, pattern: RegExp, { range, rowAt }: Narrowing) {
  const { text, offsetOf } = textWithout(markdown, markup);
  /** `match` counts in the Markdown, and `at` in the text. A bold term alone says little, so its definition's start follows. */
  function contextAt(match: Range, at: Range) {
    const [row, shift] = [rowAt?.(match.start), at.start - match.start];
    if (row && row.end >= match.end) {
      const reach = row.end + shift;
      return { context: text.slice(row.start + shift, reach).replace(/^[\r\n]+|\r?\n$/g, ''), reach };
    }
    const [toNext = '', rest = ''] = TO_NEXT_PARAGRAPH.exec(text.slice(at.end, at.end + 2 * CONTEXT_CHARS)) ?? [];
    const isTerm = markdown.endsWith('**', offsetOf(at.end + rest.length));
    return contextOf(text, at.start, at.end + (isTerm ? toNext.length : 0));
  }
  function* all() {
    for (const { 0: found, index } of text.matchAll(pattern)) {
      const match = { start: offsetOf(index), end: offsetOf(index + found.length - 1) + 1 };
      if (!range || (match.start >= range.start && match.start < range.end))
        yield { match, at: { start: index, end: index + found.length } };
    }
  }
  /** Those from an offset on, but for the first `skipped`. */
  function* sightings(from: number, skipped = 0): Generator<Sighting> {
    let open: (Sighting & { reach: number }) | undefined;
    let passed = 0;
    for (const { match, at } of all()) {
      if (match.start < from || passed++ < skipped) continue;
      if (open && at.end <= open.reach) open.matches.push(match);
      else {
        if (open) yield open;
        open = { matches: [match], ...contextAt(match, at) };
      }
    }
    if (open) yield open;
  }
  let count = 0;
  for (const _ of all()) count++;
  return { count, sightings };
}

/** What a reader does not see, such as a link's address, counts only if the text is nowhere else. */
export function occurrencesIn(markdown: string, text: string, narrowing: Narrowing = {}) {
  const pattern = patternOf(text, /^`+(?:json|yaml)/.test(markdown));
  const seen = occurrencesAmong(markdown, markupIn(markdown), pattern, narrowing);
  return seen.count ? seen : occurrencesAmong(markdown, [], pattern, { range: narrowing.range });
}

/** An opening, then each run of sightings in a fence under its label and header, as far as the room goes. The first comes even if it must be cut. */
export function writeSightings<Line extends Sighting & { label: string; header?: string }>(
  opening: string,
  lines: Iterable<Line>,
  room: Budget,
) {
  const budget = { ...room };
  spend(budget, opening);
  const groups: (Line & { text: string })[] = [];
  const shown: Line[] = [];
  const write = ({ label, text }: { label: string; text: string }) => `${label}${fenceCode(text)}\n\n`;
  let next: Line | undefined;
  for (const line of lines) {
    const { label, context, header = '' } = line;
    const [last, own] = [groups.at(-1), { ...line, text: header + context }];
    const goesOn = last?.label === label && last.header === line.header && !context.includes('```');
    if (spend(budget, goesOn ? `${context}\n` : write(own))) {
      if (goesOn) last.text += `\n${context}`;
      else groups.push(own);
    } else if (last) {
      next = line;
      break;
    } else {
      const text = shortened(context, Math.max(budget.chars - write({ label: '', text: '…' }).length, 0));
      groups.push({ ...own, label: '', text });
      budget.chars = 0;
    }
    shown.push(line);
  }
  return {
    markdown: opening + groups.map(write).join(''),
    groups,
    matches: shown.flatMap(({ matches }) => matches),
    next,
  };
}
