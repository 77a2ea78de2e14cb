import { codePoint } from 'dingbat-to-unicode';
import type { Node } from '../tree/nodes.js';
import { MAX_DEPTH } from './errors.js';
import { element } from './xml.js';

export interface RunStyle {
  bold?: boolean;
  italic?: boolean;
  strike?: boolean;
  /** Above zero for raised text, and below for lowered. */
  shift?: number;
  font?: string;
  hidden?: boolean;
  href?: string;
}

/** In half points. Text that is moved less than this is neither raised nor lowered. */
export const LEAST_SHIFT = 4;
const SYMBOL_FONT = /^(?:symbol|marlett|webdings|wingdings(?: [23])?)$/i;
const ZAPF_FONT = /zapf ?dingbats|monotype sorts/i;
const MONOSPACED_FONT = /mono(?!t)|\bcode\b|^hack$|iosevka|courier|consol[ae]|menlo|monaco|cascadia|typewriter/i;
/** Unicode has a character for each font's own box and tick. Readers and queries know the common ones. */
const COMMON_FORMS = new Map(
  ['🞎☐', '🞏☐', '🗹☑', '🗷☒', '🗵☒', '⮽☒', '⌧☒', '🗸✓', '🗶✗', '🗴✗', '🗙✗', '🡪→', '🡺→', '🡨←', '🡸←'].map(
    (pair) => [...pair] as [string, string],
  ),
);

/** Of Word's and Excel's `vertAlign`. */
export const shiftOf = (alignment: string | undefined): number | undefined =>
  alignment ? ['subscript', 'baseline', 'superscript'].indexOf(alignment) - 1 : undefined;

export const isMonospaced = (font = ''): boolean => MONOSPACED_FONT.test(font);
export const isSymbolFont = (font = ''): boolean => SYMBOL_FONT.test(font) || ZAPF_FONT.test(font);

/** Unicode's Dingbats block is this font's layout, but for the signs that it already had. */
function zapfSignOf(code: number): string {
  const earlier = ' ☎☛☞★●■▲▼◆◗♣♦♥♠①②③④⑤⑥⑦⑧⑨⑩→↔↕'[' %*+Hlnstuw¨©ª«¬\xad®¯°±²³´µÕÖ×'.indexOf(String.fromCharCode(code))];
  return earlier ?? String.fromCharCode(code + (code > 0x7f ? 0x26c0 : 0x26e0));
}

/** A symbol font draws its own signs for Latin codes, which files may also move to the private area. */
export function textAsDrawn(text: string, font = ''): string {
  // A search for -40 must find it with a non-breaking hyphen too.
  if (!isSymbolFont(font)) return text.replaceAll('\u2011', '-');
  return text.replace(/[!-~\xa1-\xff\uf020-\uf0ff]/g, (character) => {
    const code = character.charCodeAt(0) & 0xff;
    // Sheets borrow the tick and cross of Windows' own controls.
    if (/^marlett$/i.test(font)) return character.replace(/[ab]/, '✓').replace('r', '✗');
    const sign = ZAPF_FONT.test(font) ? zapfSignOf(code) : codePoint(font, code)?.string;
    return COMMON_FORMS.get(sign ?? '') ?? sign ?? character;
  });
}

export function styled(content: Node[], { shift, strike, italic, bold }: RunStyle): Node[] {
  let nodes = content;
  for (const tag of [shift && (shift > 0 ? 'sup' : 'sub'), strike && 'del', italic && 'em', bold && 'strong']) {
    if (tag) nodes = [element(tag, nodes)];
  }
  return nodes;
}

export const boxOf = (isTicked: unknown): string => (isTicked ? '☒' : '☐');

/** Turns the file's name for a place into an id. */
export const idOf = (anchor: string): string => anchor.trim().replace(/[^\p{L}\p{N}_.-]+/gu, '-');

export const addressOf = (url = '', anchor?: string): string =>
  anchor ? `${url}#${url ? anchor : idOf(anchor)}` : url;

/** Remembers each result. A style may be based on itself, or on an endless row of others: those count as missing. */
export function memoize<Key, Value>(make: (key: Key) => Value): (key: Key) => Value | undefined {
  const made = new Map<Key, Value | undefined>();
  let depth = 0;
  return (key) => {
    if (++depth <= MAX_DEPTH && !made.has(key)) made.set(key, undefined).set(key, make(key));
    depth--;
    return made.get(key);
  };
}

/** `over` without the properties that it leaves open. */
export function inherit<Style extends object>(base: Style | undefined, over: Style | undefined): Style {
  const merged = { ...base } as Style;
  for (const key in over) merged[key] = over[key] ?? merged[key];
  return merged;
}
