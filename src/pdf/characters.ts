import { textAsDrawn } from '../office/runs.js';

/** Scripts that are written without spaces, and their punctuation. Korean has spaces. */
export const UNSPACED = /[\u2e80-\u30ff\u3190-\u9fff\uf900-\ufaff\uff00-\uff9f\u{20000}-\u{3ffff}]/u;
export const RIGHT_TO_LEFT = /[\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff]/;
export const UNKNOWN = '\ufffd';

export const toCharacter = (text: string) => ({ text, rightToLeft: RIGHT_TO_LEFT.test(text) });
export type Character = ReturnType<typeof toCharacter>;

/** Accents that TeX draws as glyphs of their own, and the combining marks that they stand for. */
export const ACCENTS = new Map(
  [...'`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛'].map((accent, index) => [
    accent,
    '\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328'.charAt(index),
  ]),
);

/** The fonts that draw signs for Latin codes, by their names in a PDF. */
const SYMBOL_FONTS: [RegExp, string][] = [
  [/^symbol(?:mt|ps)?(?![a-z])|^standardsym/i, 'Symbol'],
  [/wingdings.?2/i, 'Wingdings 2'],
  [/wingdings.?3/i, 'Wingdings 3'],
  [/wingdings/i, 'Wingdings'],
  [/webdings/i, 'Webdings'],
  [/^(?:itc)?(?:zapf)?.?dingbats|^d050000l|monotype.?sorts/i, 'Zapf Dingbats'],
];

const OPEN_SYMBOL_TICK_WIDTHS = [479, 787, 890, 891, 919, 925];

/** Printer drivers take the glyph numbers of Calibri's ligatures for characters. */
const CALIBRI_LIGATURES: Readonly<Record<string, string>> = { Ɵ: 'ti', Ʃ: 'tt', ƞ: 'tf', ƫ: 'tti' };

/** Radicals that share a glyph with an ideograph, which Unicode's normalization does not name. */
const RADICALS = '⺟⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻫⻬⻭⻮⻯⻰⻲⻳';
const IDEOGRAPHS = '母民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄斉齐歯齿竜龙亀龟';

/** The kinds of font whose codes need a table. A `brackets` font draws large delimiters piece by piece. */
type Encoding = 'brackets' | 'bitmap' | 'calibri';

/** Bitmap fonts from TeX name no characters, so these codes of its T1 and OT1 encodings arrive as controls. */
const TEX_CODES: Readonly<Record<string, string>> = {
  '\x0b': 'ff',
  '\x0c': 'fi',
  '\x0e': 'ffi',
  '\x0f': 'ffl',
  '\x10': '“',
  '\x11': '”',
  '\x15': '–',
  '\x16': '—',
  '\x1b': 'ff',
  '\x1c': 'fi',
  '\x1d': 'fl',
  '\x1e': 'ffi',
  '\x1f': 'ffl',
  '\x88': '•',
};

export const symbolFontOf = (name: string) => SYMBOL_FONTS.find(([names]) => names.test(name))?.[1];

/** A symbol font's glyph is often named by its code, by that plus U+F000, or as the letter that has the code. */
export function readSymbol(unicode: string, code: number, width: number, fontName: string): string {
  // LibreOffice's stand-in for these fonts keeps their codes, and has no Latin letters. Widths tell them apart.
  if (/opensymbol/i.test(fontName) && /[A-Za-z\uf020-\uf0ff]/.test(unicode)) {
    const isTick = /[\uf04f-\uf054\uf099\uf0a3]/.test(unicode) && OPEN_SYMBOL_TICK_WIDTHS.includes(Math.floor(width));
    const isDingbat =
      /[\uf09f\uf0a7\uf0a8\uf0d8\uf0df\uf0e0\uf0e8\uf0f0-\uf0ff]/.test(unicode) ||
      (/[\uf04a\uf04c\uf06c-\uf076]/.test(unicode) && width > 700);
    return textAsDrawn(unicode, isTick ? 'Wingdings 2' : isDingbat ? 'Wingdings' : 'Symbol');
  }
  const font = symbolFontOf(fontName);
  // Symbol has some signs of Latin-1, at other codes.
  const isNamed = font === 'Symbol' && /^[^A-Za-z\uf020-\uf0ff]/.test(unicode) && unicode.charCodeAt(0) !== code;
  return font && !isNamed ? textAsDrawn(unicode, font) : unicode;
}

/** What a glyph says, as a person would type it: a space for any blank, and nothing if it is invisible. */
export function readCharacter(unicode: string, encoding?: Encoding): string {
  if (/^[!-~]$/.test(unicode)) return unicode;
  // Word gives both halves of a mathematical letter's surrogate pair the whole letter.
  if (/^([\u{1d400}-\u{1d7ff}])\1$/u.test(unicode)) return readCharacter(unicode.slice(2), encoding);
  if (encoding === 'bitmap' && Object.hasOwn(TEX_CODES, unicode)) return TEX_CODES[unicode] as string;
  if (encoding === 'calibri' && Object.hasOwn(CALIBRI_LIGATURES, unicode)) return CALIBRI_LIGATURES[unicode] as string;
  const code = unicode.length === 1 ? unicode.charCodeAt(0) - 0xf000 : -1;
  if (code === 0x20) return ' ';
  // Adobe's old-style figures and small capitals.
  if (code > 0x720 && code < 0x77b) return String.fromCharCode(code - 0x700);
  if (code === 0xb7 || code === 0xa7) return '•';
  if (/^[\t\n\r\p{Z}]+$/u.test(unicode)) return ' ';
  return (
    unicode
      // A soft hyphen that is drawn is a hyphen.
      .replace(/[\u00ad\u2010\u2011]/g, '-')
      // Ligatures, Arabic and vertical forms, radicals that share a glyph with an ideograph, and mathematical italics.
      .replace(
        /[\ufb00-\ufdff\ufe10-\ufe19\ufe30-\ufe48\ufe70-\ufefc\u2f00-\u2fd5\u210e\u{1d434}-\u{1d467}\u{1d6e2}-\u{1d71b}]/gu,
        (form) => form.normalize('NFKC'),
      )
      .replace(/[\u2e80-\u2ef3]/g, (radical) => IDEOGRAPHS[RADICALS.indexOf(radical)] ?? radical)
      // The dots and squares that Unicode added for Wingdings serve as bullets.
      .replace(/[⚫⧫⬥⬧⬩◼\u{1f53e}\u{1f780}-\u{1f7ff}]/gu, '•')
      .replace(/[\ufe00-\ufe0e]|[\u200b\ufeff\u202a-\u202e]/g, '')
      .replace(/[\p{Cc}\p{Co}\p{Cs}\uffff]/gu, encoding === 'brackets' ? '' : UNKNOWN)
  );
}

export const withAccent = (letter: string, accent: string) =>
  (letter.replace('ı', 'i').replace('ȷ', 'j') + ACCENTS.get(accent)).normalize('NFC');

export const oneLine = (text: string) => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

/** Letters and digits alone, for comparing two spellings of one title. */
export function foldTitle(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '');
}
