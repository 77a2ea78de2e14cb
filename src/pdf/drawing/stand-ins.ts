// What becomes of the text whose font is not embedded.
import type { WrappedPdfiumModule } from '@embedpdf/pdfium';
import { readCharacter, readSymbol, symbolFontOf } from '../characters.js';
import { groupBy } from '../lists.js';

const BEYOND_STAND_INS = /(?![\0-\xffŁłŒœŠšŽžŸıƒˆˇﬁﬂ\p{sc=Grek}])\p{L}/u;
const BEYOND_SYSTEM_FONTS =
  /(?![\p{sc=Latn}\p{sc=Grek}\p{sc=Cyrl}\p{sc=Zyyy}\p{sc=Hani}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}])\p{L}/u;
const IN_ZAPF_DINGBATS = /[✁-✄✆-✉✌-✧✩-❋❍❏-❒❖❶-➔➘-➯➱-➾①-⑩●■▲▼◆★☎☛☞→ ]/;
const MAX_NAME_BYTES = 128;
const INVISIBLE = 3;

/**
 * PDFium would draw a symbol font with letters: `m` for μ, and `ü` for ✓. This sets such signs anew in its own Symbol
 * or Zapf Dingbats, and says whether any sign or letter is left blank.
 */
export function standIn(api: WrappedPdfiumModule, pdf: number, page: number, lacksFont: () => boolean): boolean {
  const { pdfium } = api;
  const text = api.FPDFText_LoadPage(page);
  const buffer = pdfium.wasmExports.malloc(MAX_NAME_BYTES);
  const letterAt = (index: number) => String.fromCharCode(api.FPDFText_GetUnicode(text, index));

  function redraw(index: number, font: string, character: string, code = 0) {
    const sign = api.FPDFPageObj_NewTextObj(pdf, font, api.FPDFText_GetFontSize(text, index));
    pdfium.setValue(buffer, code || character.charCodeAt(0), 'i32');
    if (code) api.FPDFText_SetCharcodes(sign, buffer, 1);
    else api.FPDFText_SetText(sign, buffer);
    const fields = [buffer, buffer + 4, buffer + 8, buffer + 12] as const;
    const read = (type: 'i32' | 'float') =>
      fields.map((at) => pdfium.getValue(at, type)) as [number, number, number, number];
    api.FPDFText_GetFillColor(text, index, ...fields);
    api.FPDFPageObj_SetFillColor(sign, ...read('i32'));
    api.FPDFText_GetMatrix(text, index, buffer);
    const turn = read('float');
    api.FPDFText_GetCharOrigin(text, index, buffer, buffer + 8);
    api.FPDFPageObj_Transform(sign, ...turn, pdfium.getValue(buffer, 'double'), pdfium.getValue(buffer + 8, 'double'));
    api.FPDFPage_InsertObject(page, sign);
  }

  let isAnyBlank = false;
  const all = Array(Math.max(0, api.FPDFText_CountChars(text))).keys();
  for (const [object, indexes] of groupBy(all, (index) => api.FPDFText_GetTextObject(text, index))) {
    const font = api.FPDFTextObj_GetFont(object);
    if (api.FPDFFont_GetIsEmbedded(font) !== 0 || api.FPDFTextObj_GetTextRenderMode(object) === INVISIBLE) continue;
    isAnyBlank ||= (lacksFont() ? BEYOND_STAND_INS : BEYOND_SYSTEM_FONTS).test(indexes.map(letterAt).join(''));
    const name =
      api.FPDFFont_GetBaseFontName(font, buffer, MAX_NAME_BYTES) > MAX_NAME_BYTES ? '' : pdfium.UTF8ToString(buffer);
    // Symbol has these signs of Latin-1 too, so they are not taken for codes.
    const codeAt = (index: number) => (/[µ¬×÷]/.test(letterAt(index)) ? 0 : letterAt(index).charCodeAt(0));
    const signAt = (index: number) => readSymbol(letterAt(index), codeAt(index), 0, name);
    if (indexes.every((index) => signAt(index) === letterAt(index))) continue;
    api.FPDFPageObj_SetIsActive(object, false);
    for (const index of indexes) {
      const [code, sign] = [codeAt(index) % 0xf000, readCharacter(signAt(index))];
      if (symbolFontOf(name) === 'Symbol') redraw(index, 'Symbol', sign, code < 0x100 ? code : 0);
      else if (sign === '•') redraw(index, 'Symbol', sign);
      else if (IN_ZAPF_DINGBATS.test(sign)) redraw(index, 'ZapfDingbats', sign);
      else isAnyBlank = true;
    }
  }
  api.FPDFText_ClosePage(text);
  return isAnyBlank;
}
