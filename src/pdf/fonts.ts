import { type Character, readCharacter, readSymbol, toCharacter, UNSPACED } from './characters.js';
import { sum } from './lists.js';
import type { Font } from './types.js';

/** The parts of PDF.js's font and glyph objects that matter here. */
export interface PdfFont {
  name?: string;
  bold?: boolean;
  italic?: boolean;
  vertical?: boolean;
  isType3Font?: boolean;
  fontMatrix?: number[];
  /** The names of the glyphs, by their codes. */
  differences?: Map<number, string>;
}

export interface PdfGlyph {
  unicode: string;
  originalCharCode: number;
  width: number;
  isSpace: boolean;
  vmetric?: number[];
}

// The short forms are TeX's: CMBX12, SFTI1000, LinLibertineTB.
const BOLD =
  /bold|black|heavy|demi|-medi(?:ital)?$|^(?:cm|ec|sf)(?:ss)?(?:bx|b\d|sx|bi)|(?:tine|num)[TO]?[BZ]I?$|-Bd|W[6-9]$/i;
const ITALIC = /ital|obli|slant|-(?:[a-z]*)It$|^(?:cm|ec|sf)(?:bx)?(?:ti|sl|ssi|bi)|(?:tine|num)[TO]?[BZ]?I$/i;
const MONOSPACE =
  /mono(?!type)|courier|consol|menlo|monaco|typewriter|code(?:pro|-|$)|nimbusmon|cursor|^(?:cm|ec|sf)(?:sl|i)?tt|^t1?xb?tt/i;
const MATH = /math|symbol|^(?:cm|lm|r?tx|r?px|ntx|newtx|mt)(?:b?mi|b?sy|ex)|^ms[ab]m|^eu[fs]m|^rsfs/i;
const IDEOGRAPHIC = /mincho|simsun|simhei|ms-?gothic|mingliu|kaiti|song|batang/i;
const BRACKETS = /^(?:cm|tx|px|mt)ex|extension/i;

const DIGIT_NAMES = ['zero', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine'];

/** For want of a character PDF.js gives a glyph's code, though names such as `a.sc`, `one.oldstyle` and `f_t` tell. */
function readGlyphName({ unicode, originalCharCode }: PdfGlyph, name: string | undefined): string {
  if (!name || unicode.charCodeAt(0) !== originalCharCode || !/[._]/.test(name)) return unicode;
  const parts = (name.split('.')[0] as string).split('_');
  const characters = parts.map((part) => (DIGIT_NAMES.includes(part) ? `${DIGIT_NAMES.indexOf(part)}` : part));
  return characters.every((character) => character.length === 1) ? characters.join('') : unicode;
}

export type Typeface = ReturnType<typeof createTypeface>;

/** One font of a document. Many fonts do not say that they are monospaced, so it learns that from their glyphs. */
export function createTypeface({
  name: fullName = '',
  bold,
  italic,
  vertical,
  isType3Font,
  fontMatrix,
  differences,
}: PdfFont) {
  const name = fullName.slice(0, 128).replace(/^[A-Z]{6}\+|-Identity-[HV]$/g, '');
  const [math, monospace] = [MATH.test(name), MONOSPACE.test(name)];
  const font: Font = {
    name,
    bold: bold || BOLD.test(name),
    italic: !math && (italic || ITALIC.test(name)),
    monospace,
    math,
  };
  /** The same font, thickened by stroking its outlines. */
  const stroked = { ...font, bold: true };
  const encoding = isType3Font
    ? 'bitmap'
    : BRACKETS.test(name)
      ? 'brackets'
      : /^calibri/i.test(name)
        ? 'calibri'
        : undefined;
  /** Glyph widths times this are in units of the font size. */
  const widthScale = fontMatrix?.[0] ?? 0.001;
  const byCode: Character[] = [];
  /** Of the ASCII characters so far. */
  const widths = new Map<string, number>();
  let hasIdeographs = IDEOGRAPHIC.test(name);

  function learn(glyph: PdfGlyph): Character {
    const { originalCharCode: code, width } = glyph;
    const text = readCharacter(readSymbol(readGlyphName(glyph, differences?.get(code)), code, width, name), encoding);
    hasIdeographs ||= UNSPACED.test(text);
    if (/^[!-~]$/.test(text) && width) widths.set(text, Math.abs(width * widthScale));
    const letters = [...widths.keys()].join('');
    const hasNarrowAndWide = /[fijlrtI.,:;()/]/.test(letters) && /[abdeghmnopquwA-HK-Z]/.test(letters);
    const isEven = hasNarrowAndWide && Math.max(...widths.values()) < Math.min(...widths.values()) * 1.02;
    // The Latin letters of a Chinese or Japanese text font are often of one width too.
    font.monospace = stroked.monospace = monospace || (isEven && !hasIdeographs && !math);
    byCode[code] = toCharacter(text);
    return byCode[code];
  }
  const read = (glyph: PdfGlyph) => byCode[glyph.originalCharCode] ?? learn(glyph);

  /** The height of the type at font size 1. Only a Type 3 font can have another than 1, which its widths show. */
  function emScale(glyphs: (PdfGlyph | number)[]): number {
    if (!isType3Font) return 1;
    for (const glyph of glyphs) if (typeof glyph !== 'number') read(glyph);
    const mean = sum([...widths.values()], (width) => width) / widths.size;
    return mean <= 0.2 || mean >= 1.2 ? mean * 2 : 1;
  }

  return { font, stroked, vertical, widthScale, read, emScale };
}
