import type { Range } from '../document/types.js';
import { flanks, kindAt, kindBefore, toOneLine } from './characters.js';

/** Where a run of inline content stands. Each context gives other characters a meaning. */
export type Context = 'paragraph' | 'heading' | 'cell';

/** A stretch of the assembled source that is page text, as opposed to our own markup. */
export interface TextRange extends Range {
  text: string;
  inLink: boolean;
}

const SPECIAL = /[\\*_~`[\]<&!$]/;
const SPECIAL_RUNS = /\*+|_+|~+|`+|[\\[\]<&!$]/g;
const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/;
const ENTITY = /&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,31});/iy;
const TAG_OR_AUTOLINK = /<(?:[a-z/!?]|[^\s<>@]{1,64}@)/iy;
/** The match ends just before the character that takes the backslash. */
const BLOCK_START =
  /\d{1,9}(?=[.)](?:\s|$))|(?=#{1,6}(?:\s|$)|>|[-+*](?:\s|$)|```|~~~|\$\$|<[a-z/!?]|\[[ x]\](?:\s|$)|\[![a-z]+\]|(?:-[- ]*|=+ *|[*_][*_ ]{2,}|[|:][-|: ]+|-[-|: ]+)$)/imy;

function matchesAt(pattern: RegExp, text: string, index: number): boolean {
  pattern.lastIndex = index;
  return pattern.test(text);
}

/** The loosest rule in use, which includes GitHub's: `$5-$9` and `$HOME or $PATH` are no formulas, but `a$b or c$d` is. */
function readsAsMath(source: string): boolean {
  const opener = source.search(/\$\S/);
  return opener >= 0 && (source.includes('$$') || /\S\$(?!\d)/.test(source.slice(opener + 1)));
}

/** What a run of `*`, `_` or `~` could do. */
function powersOf(source: string, start: number, end: number) {
  const before = kindBefore(source, start);
  const after = kindAt(source, end);
  const inWord = source[start] === '_' && before === 'word' && after === 'word';
  return { opens: !inWord && flanks(before, after), closes: !inWord && flanks(after, before) };
}

/** Whether the source holds what this character needs to mean something: a second delimiter, or a closing bracket. */
function hasPartner(character: string, source: string, ranges: TextRange[]): boolean {
  if (character === '`') return /`[^`]+`/.test(source);
  if (character === '<') return source.includes('>');
  if (character === '$') return readsAsMath(source.slice(ranges.find(({ text }) => text.includes('$'))?.start));
  // A bracket matters if it would end a link or a definition, or unbalance a link's label.
  if (character === '[')
    return ranges.some(
      ({ text, end, inLink }) =>
        (text + source.charAt(end)).includes('](') ||
        (source[0] === '[' && text.includes(']:')) ||
        (inLink && /[[\]]/.test(text.replace(/\[(?!\^)[^[\]]*\]/g, ''))),
    );
  let opened = false;
  for (const { 0: run, index } of source.matchAll(SPECIAL_RUNS)) {
    if (run[0] !== character) continue;
    const { opens, closes } = powersOf(source, index, index + run.length);
    if (opened && closes) return true;
    opened ||= opens;
  }
  return false;
}

/**
 * Escapes the text ranges of assembled inline source, only where a renderer would misread them. `partnered` starts with
 * the delimiters that our own markup uses, which any in the text could pair with.
 */
export function escapeRanges(
  source: string,
  ranges: TextRange[],
  context: Context,
  partnered: Record<string, boolean> = {},
): string {
  function pairs(character: string): boolean {
    partnered[character] ??= hasPartner(character, source, ranges);
    return partnered[character];
  }

  function isMisread(start: number, end: number, range: TextRange): boolean {
    const character = source[start] as string;
    const next = source.charAt(end);
    if (character === '\\') return end === range.end ? next !== '' : ASCII_PUNCTUATION.test(next);
    if (character === '[') return next === '^' || pairs('[');
    if (character === ']') return range.inLink && pairs('[');
    if (character === '<') return matchesAt(TAG_OR_AUTOLINK, source, start) && pairs('<');
    if (character === '$') return pairs('$');
    if (character === '&') return matchesAt(ENTITY, source, start);
    if (character === '!') return end === range.end && next === '[';
    if (source[start - 1] === character || next === character) return true;
    const { opens, closes } = powersOf(source, start, end);
    return (character === '`' || opens || closes) && pairs(character);
  }

  let result = '';
  let position = 0;
  function escapeAt(index: number): void {
    result += `${source.slice(position, index)}\\`;
    position = index;
  }
  for (const range of ranges) {
    const startsLine = context === 'paragraph' && (range.start === 0 || source[range.start - 1] === '\n');
    const marker = startsLine && matchesAt(BLOCK_START, source, range.start) ? BLOCK_START.lastIndex : -1;
    if (marker >= 0 && marker < range.end && !SPECIAL.test(source.charAt(marker))) escapeAt(marker);
    if (!SPECIAL.test(range.text)) continue;
    for (const { 0: run, index } of range.text.matchAll(SPECIAL_RUNS)) {
      const start = range.start + index;
      const end = start + run.length;
      if (start === marker || isMisread(start, end, range)) for (let at = start; at < end; at++) escapeAt(at);
    }
  }
  result += source.slice(position);
  if (context === 'cell') return result.replaceAll('|', '\\|');
  return context === 'heading' && result.endsWith('#') ? result.replace(/(^| )(#+)$/, '$1\\$2') : result;
}

/** Plain text as one line of Markdown that renders as that text. */
export function escapeText(words: string): string {
  const text = toOneLine(words);
  return escapeRanges(text, [{ text, start: 0, end: text.length, inLink: false }], 'paragraph');
}

/** Plain text for use between the brackets of a link or an image. */
export function escapeLabel(text: string): string {
  const line = toOneLine(text);
  if (!SPECIAL.test(line)) return line;
  // What surrounds the label is not known here, so anything that could pair up with it is escaped.
  const label = line.replace(/[\\`*[\]<~]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\$&');
  return readsAsMath(label) ? label.replaceAll('$', '\\$&') : label;
}
