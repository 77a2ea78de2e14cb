/** Counts that describe a stretch of text. */
export interface TextCounts {
  words: number;
  capitalised: number;
  numbers: number;
  sentences: number;
  currencies: number;
  /** The code of the last character that is not a space or a quotation mark. */
  last: number;
  /** Of all the words, with their numbers. */
  hash: number;
}

function createCounts(): TextCounts {
  return {
    words: 0,
    capitalised: 0,
    numbers: 0,
    sentences: 0,
    currencies: 0,
    last: 0,
    hash: 0,
  };
}

export function addCounts(sum: TextCounts, part: TextCounts): void {
  sum.words += part.words;
  sum.capitalised += part.capitalised;
  sum.numbers += part.numbers;
  sum.sentences += part.sentences;
  sum.currencies += part.currencies;
  sum.last = part.last;
  sum.hash = finish(mix(sum.hash, part.hash));
}

const SEED = 0x811c9dc5 | 0;
/** Every number hashes alike, since "3 comments" and "12 comments" say the same of a block. */
const NUMBER = 1;

/** One step of FNV-1a. */
export const mix = (hash: number, code: number): number => Math.imul(hash ^ code, 0x01000193);
/** Thirty bits, which V8 stores without allocating. */
export const finish = (hash: number): number => hash >>> 2;

export function hashOf(word: string): number {
  let hash = SEED;
  for (let i = 0; i < word.length; i++) hash = mix(hash, word.charCodeAt(i));
  return finish(hash);
}

/** How many letters make a word at most, which matters in scripts written without spaces; 0 if not a letter. */
function wordLength(code: number): number {
  if (code < 0xc0) return 0;
  if (code < 0x2000) return (code >= 0xe00 && code < 0x10a0) || (code >= 0x1780 && code < 0x1800) ? 5 : 99;
  if (code < 0x3040) return 0;
  if (code < 0xa000) return 2;
  return code < 0xd800 ? 99 : 0;
}

export const endsSentence = (code: number): boolean =>
  code === 46 ||
  code === 33 ||
  code === 63 ||
  code === 0x3002 ||
  code === 0xff01 ||
  code === 0xff1f ||
  code === 0x964 ||
  code === 0x61f ||
  code === 0x6d4;
const isQuote = (code: number) =>
  code === 34 ||
  code === 0x201d ||
  code === 0x201c ||
  code === 0x2019 ||
  code === 0xbb ||
  code === 0xab ||
  code === 0x300d;
const endsWord = (next: number) => next <= 32 || next === 0xa0 || isQuote(next);
const isCurrency = (code: number) =>
  code === 36 || code === 0xa3 || code === 0xa5 || code === 0xffe5 || (code >= 0x20a0 && code < 0x20c0);

/** Adds `text` to `counts`, and the hash of each of its words, in lower case, to `hashes`. */
export function scanText(text: string, counts: TextCounts, hashes: number[]): void {
  const end = text.length;
  let hash = SEED;
  let length = 0;
  let digits = 0;
  for (let i = 0; i <= end; i++) {
    const code = i < end ? text.charCodeAt(i) : 32;
    let longest = 99;
    if (code >= 97 && code <= 122) hash = mix(hash, code);
    else if (code >= 65 && code <= 90) {
      if (length === 0) counts.capitalised++;
      hash = mix(hash, code + 32);
    } else if (code >= 48 && code <= 57) {
      digits++;
      hash = mix(hash, code);
    } else {
      longest = wordLength(code);
      if (longest) {
        hash = mix(hash, code);
      } else if (code <= 32 || code === 0xa0) {
        if (length === 0) continue;
      } else if (endsSentence(code)) {
        if (code > 127 || i + 1 === end || endsWord(text.charCodeAt(i + 1))) counts.sentences++;
      } else if (isCurrency(code)) counts.currencies++;
    }
    if (code > 32 && code !== 0xa0 && !isQuote(code)) counts.last = code;
    if (longest ? ++length < longest : length === 0) continue;
    counts.words++;
    counts.hash = finish(mix(counts.hash, hash));
    if (digits === length) counts.numbers++;
    hashes.push(digits === length ? NUMBER : finish(hash));
    hash = SEED;
    length = digits = 0;
  }
}

export function wordsOf(text: string): number[] {
  const hashes: number[] = [];
  scanText(text, createCounts(), hashes);
  return hashes;
}

/** The hashes of the words in a class or id: `relatedPosts`, `related-posts` and `related_posts2` give the same. */
export function wordsOfName(name: string): number[] {
  const hashes: number[] = [];
  let hash = SEED;
  let length = 0;
  let wasLower = false;
  // Utility frameworks write very long lists, whose tails say nothing more.
  const end = Math.min(name.length, 200);
  for (let i = 0; i <= end; i++) {
    const code = i < end ? name.charCodeAt(i) : 32;
    const lower = code >= 97 && code <= 122;
    const upper = code >= 65 && code <= 90;
    if (!lower && (!upper || wasLower)) {
      if (length > 1) hashes.push(finish(hash));
      hash = SEED;
      length = 0;
    }
    if (lower || upper) {
      hash = mix(hash, code | 32);
      length++;
    }
    wasLower = lower;
  }
  return hashes;
}
