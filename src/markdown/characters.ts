/** The three flags that are spelled with tag characters. Any other use of those is hidden text. */
export const FLAG = /\u{1f3f4}\u{e0067}\u{e0062}[\u{e0061}-\u{e007a}]{3}\u{e007f}/u;
/** Joiners and direction marks are absent: scripts and emoji need them. */
const INVISIBLE =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being removed
  /[\0-\x08\x0b\x0e-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]/u;
/** One variation selector picks a glyph; a run of them carries data. */
const SELECTOR_RUN = /([\ufe00-\ufe0f\u{e0100}-\u{e01ef}])[\ufe00-\ufe0f\u{e0100}-\u{e01ef}]+/u;
const HIDDEN = new RegExp(`(${FLAG.source})|${INVISIBLE.source}|${SELECTOR_RUN.source}`, 'gu');
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being looked for
const MAY_HIDE = /[\0-\x08\x0b\x0e-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2060-\u2069\ufeff\udb40]|[\ufe00-\ufe0f]{2}/;

export function dropInvisible(text: string): string {
  return MAY_HIDE.test(text) ? text.replace(HIDDEN, '$1$2') : text;
}

/** Visible text with each run of white space as one space. A lone no-break or ideographic space stays as it is. */
export function collapseSpaces(text: string): string {
  return dropInvisible(text).replace(/\s{2,}|[\t\n\f\r\u2028\u2029]/g, ' ');
}

export function toOneLine(text: string): string {
  return dropInvisible(text)
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim();
}

type CharacterKind = 'space' | 'punctuation' | 'word';

/** How CommonMark's flanking rules see the character that starts at `index`. The line's edges count as space. */
export function kindAt(text: string, index: number): CharacterKind {
  const character = String.fromCodePoint(text.codePointAt(index) ?? 32);
  if (/\s/.test(character)) return 'space';
  return /[\p{P}\p{S}]/u.test(character) ? 'punctuation' : 'word';
}

export function kindBefore(text: string, index: number): CharacterKind {
  return kindAt(text, index - ((text.codePointAt(index - 2) ?? 0) > 0xffff ? 2 : 1));
}

/** Whether a delimiter run can open emphasis. With the arguments swapped, whether it can close it. */
export function flanks(outside: CharacterKind, inside: CharacterKind): boolean {
  return inside === 'word' || (inside === 'punctuation' && outside !== 'word');
}
