// Where glyphs do not map to characters one by one, as in Indic scripts and Thai, a span of them names its text
// (ISO 32000, 14.9.4). PDF.js drops that name, so PDFium reads it.
import type { PdfGlyph } from './fonts.js';
import type { Operators } from './open.js';

/** The strings that one span draws share one object. */
export interface ActualText {
  text: string;
}

/** A longer text describes its span, and is not what the span shows. */
const MAX_BYTES = 128;
const PLAIN = /^[ -~\ufb00-\ufb06]+$/;

/** Gives a page's texts by the index of the operator that draws them. PDFium loads for the first page to need it. */
export function createActualTextReader(load: () => Promise<Uint8Array>) {
  let opened: ReturnType<typeof open> | undefined;
  return async (number: number, { ops, fnArray, argsArray }: Operators) => {
    const strings: number[] = [];
    let [isInSpan, isNeeded, masks] = [false, false, 0];
    for (const [index, operator] of fnArray.entries()) {
      const [first, second] = argsArray[index] ?? [];
      if (operator === ops.beginAnnotation) break;
      if (operator === ops.beginMarkedContentProps) isInSpan = first === 'Span' && typeof second !== 'number';
      else if (operator === ops.endMarkedContent) isInSpan = false;
      else if (operator === ops.beginGroup && (masks || (first as { smask?: object }).smask)) masks++;
      else if (operator === ops.endGroup && masks) masks--;
      else if (operator === ops.showText && !masks) {
        const glyphs = (first as (PdfGlyph | number)[]).filter((glyph) => typeof glyph !== 'number');
        if (glyphs.length > 0) strings.push(index);
        isNeeded ||= isInSpan && glyphs.some(({ unicode }) => !PLAIN.test(unicode));
      }
    }
    if (!isNeeded) return new Map<number, ActualText>();
    opened ??= load().then(open);
    // If PDFium cannot read the page, or counts its strings differently, the glyphs speak for themselves.
    const texts = await opened.then((read) => read(number)).catch(() => []);
    return new Map(texts.length === strings.length ? strings.map((index, at) => [index, texts[at]]) : []);
  };
}

async function open(bytes: Uint8Array) {
  const { openPdfium, objectsOn } = await import('./drawing/pdfium.js');
  const { api, pdf } = await openPdfium(bytes);
  const length = api.pdfium.wasmExports.malloc(4 + MAX_BYTES);
  const textOf = (mark: number): ActualText | undefined => {
    if (!api.FPDFPageObjMark_GetParamBlobValue(mark, 'ActualText', length + 4, MAX_BYTES, length)) return undefined;
    const size = api.pdfium.getValue(length, 'i32');
    if (size > MAX_BYTES) return undefined;
    const string = api.pdfium.HEAPU8.subarray(length + 4, length + 4 + size);
    // The first byte of a byte order mark, which ASCII does without.
    return { text: new TextDecoder(string[0] === 0xfe ? 'utf-16be' : 'utf-8').decode(string) };
  };
  return (number: number) => {
    const page = api.FPDF_LoadPage(pdf, number - 1);
    const marks = objectsOn(api, page).texts.map((text) =>
      api.FPDFPageObj_GetMark(text, api.FPDFPageObj_CountMarks(text) - 1),
    );
    const texts = new Map(marks.filter(Boolean).map((mark) => [mark, textOf(mark)]));
    api.FPDF_ClosePage(page);
    return marks.map((mark) => texts.get(mark));
  };
}
