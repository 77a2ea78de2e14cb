import { stemmer } from 'stemmer';
import { fold } from './sections.js';

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}ー`;
const LETTERS = `(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`;
/** With whatever makes it an identifier: `--dry-run`, `os.path`, `a_b`. */
const WORD = `(?:(?<![\\p{L}\\p{N}-])--?|__)?${LETTERS}(?:[-_.]${LETTERS}){0,15}`;
/** One that stands alone, such as `<<<` or `$?`. */
const OPERATOR = '(?<![^\\s`"])[<>$?!&|=:@%^+]{2,3}(?![^\\s`"?,.])';
const TOKEN = new RegExp(`[${UNSPACED}]+|${WORD}|${OPERATOR}`, 'gu');
const UNSPACED_START = new RegExp(`^[${UNSPACED}]`, 'u');
const CAMEL_HUMP = /(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;
const MAX_WORD_CHARS = 64;

export type Stemmer = (word: string) => string;

/** Link targets and the marks inside names (`\_`, `--[no-]verify`) are not what a reader sees. */
export const searchableText = (markdown: string): string =>
  markdown
    .replace(/\]\((?:https?:|mailto:|[/#])[^\s)]{0,2048}\)/g, ']')
    .replace(/\\?\[no-\\?\]([\w-]+)/g, '$1 --no-$1')
    .replace(/\\(?=[_*.<$&-])/g, '');

/** A line of Markdown as about the text that a reader sees. */
export const plainLine = (line: string): string =>
  line
    .replace(/^(?:[\s>]|[-*+] |\d{1,9}[.)] |#{1,6} |\[\^[^\]]{1,40}\]: )+/, '')
    .replace(
      /\\(.)|\]\((?:\\.|\([^\s()]{0,200}\)|[^\s()\\]){0,2048}\)|<\/?(?:a|br|strong|em|su[bp]|del|span)\b[^<>]{0,200}>|`{3,}\S*|!?\[(?=[^[\]]{0,500}\]\()|[*`]/g,
      '$1',
    )
    .trim();

export const tokensOf = (text: string): string[] => text.match(TOKEN) ?? [];

export const isUnspaced = (token: string): boolean => UNSPACED_START.test(token);

/** An identifier's words. Of a script without spaces, each pair of characters: segmenters differ on where its words end. */
export function partsOf(token: string): string[] {
  if (!isUnspaced(token)) return token.split(/[-_.]+/).flatMap((part) => (part ? part.split(CAMEL_HUMP) : []));
  const characters = [...token.normalize('NFKC')];
  return characters.length > 1 ? characters.slice(1).map((next, index) => characters[index] + next) : characters;
}

export const stemOf = (word: string, stem: Stemmer = stemmer): string =>
  isUnspaced(word) ? word : fold(stem(word.slice(0, MAX_WORD_CHARS).normalize('NFKC').toLowerCase()));

/** A token as typed, but for case and accents. One-letter flags differ by case alone. */
export const spellingOf = (token: string): string => (/^-\w$/.test(token) ? token : fold(token));

/** `on_commit` for `transaction.on_commit`, and `dry-run` for `--dry-run`. */
export function shorterNamesOf(token: string): string[] {
  const bare = fold(token).replace(/^-+/, '');
  return [bare, ...(bare.includes('.') ? bare.split('.').filter((member) => /[-_]/.test(member)) : [])];
}

/** The terms under which a token is found: its stem, an identifier whole and in parts, or characters and their pairs. */
export function termsOf(token: string, stem?: Stemmer): string[] {
  const parts = partsOf(token);
  if (isUnspaced(token)) return token.length > 1 ? [...token.normalize('NFKC'), ...parts] : parts;
  const stems = parts.map((part) => stemOf(part, stem));
  if (parts[0] === token) return stems;
  // `setUpClass` and `read-only` are also asked for as "setup" and "readonly".
  const joins = parts.slice(1).map((part, index) => stemOf(`${parts[index]}${part}`, stem));
  return [...new Set([spellingOf(token), ...(parts.length > 1 ? shorterNamesOf(token) : []), ...stems, ...joins])];
}

/** With the spelling of a plain word too, which tells `HTTPS` from `HTTP`. */
export const spelledTermsOf = (token: string, stem?: Stemmer): string[] =>
  isUnspaced(token) ? termsOf(token) : [...new Set([spellingOf(token), ...termsOf(token, stem)])];

/** 37 bits. */
export function fingerprintOf(term: string): number {
  let [low, high] = [0x811c9dc5, term.length];
  for (let index = 0; index < term.length; index++) {
    low = Math.imul(low ^ term.charCodeAt(index), 0x01000193);
    low ^= low >>> 15;
    high = Math.imul(high + term.charCodeAt(index), 0x9e3779b1);
  }
  return (high >>> 27) * 2 ** 32 + (low >>> 0);
}
