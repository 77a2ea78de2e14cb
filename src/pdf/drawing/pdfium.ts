// Draws pages with PDFium, Chrome's renderer, as WebAssembly.
import { init, type WrappedPdfiumModule } from '@embedpdf/pdfium';
import { PagewellError } from '../../failures/errors.js';
import { readWasm } from '../../images/wasm.js';
import { type Box, heightOf, widthOf } from '../geometry.js';
import { unreadable } from '../open.js';
import { standIn } from './stand-ins.js';
import { lendSystemFonts } from './system-fonts.js';

/** From PDFium's headers. */
const [ERR_PASSWORD, ERR_SECURITY] = [4, 5];
const [ANNOTATIONS, RGBA_ORDER] = [0x01, 0x10];
const [TEXT_OBJECT, IMAGE_OBJECT, FORM_OBJECT] = [1, 3, 5];
const WHITE = 0xffffffff;
/** A little over an A4 page at 1,200 dots per inch. */
const MAX_IMAGE_PIXELS = 150_000_000;
const WHOLE: Box = { x0: 0, x1: 1, top: 0, bottom: 1 };

export interface View {
  /** Clockwise, from how a viewer shows the page. */
  degrees?: number;
  /** In shares of the turned page's width and height. */
  crop?: Box;
  /** Pixels to the point, for a crop of this many points. */
  scaleFor(width: number, height: number): number;
  withoutText?: boolean;
}

export type Painter = Awaited<ReturnType<typeof openPainter>>;

/** Each PDF gets an instance of its own, which nothing has to close: its memory goes with it. */
export async function openPdfium(bytes: Uint8Array) {
  const api = await init({ wasmBinary: readWasm('pdfium').buffer, print() {}, printErr() {} });
  const { pdfium } = api;
  api.PDFiumExt_Init();
  const address = pdfium.wasmExports.malloc(bytes.length);
  pdfium.HEAPU8.set(bytes, address);
  const pdf = api.FPDF_LoadMemDocument(address, bytes.length, '');
  if (!pdf) {
    const isLocked = [ERR_PASSWORD, ERR_SECURITY].includes(api.FPDF_GetLastError());
    throw unreadable(isLocked ? 'It is encrypted' : 'Its structure cannot be parsed');
  }
  return { api, pdf };
}

export async function openPainter(bytes: Uint8Array) {
  const { api, pdf } = await openPdfium(bytes);
  const { pdfium } = api;
  const lacksFont = lendSystemFonts(api);
  // Without this, the answers in a form are not drawn.
  const form = api.PDFiumExt_InitFormFillEnvironment(pdf, api.PDFiumExt_OpenFormFillInfo());
  const size = pdfium.wasmExports.malloc(8);

  function draw(number: number, { degrees = 0, crop = WHOLE, scaleFor, withoutText }: View) {
    const page = api.FPDF_LoadPage(pdf, number - 1);
    if (!page) throw unreadable(`Page ${number} cannot be parsed`);
    api.FORM_OnAfterLoadPage(page, form);
    const lacksLetters = standIn(api, pdf, page, lacksFont);
    const { texts, images } = objectsOn(api, page);
    if (withoutText) for (const text of texts) api.FPDFPageObj_SetIsActive(text, false);
    for (const image of images) {
      if (!api.FPDFImageObj_GetImagePixelSize(image, size, size + 4)) continue;
      const [across, down] = [pdfium.getValue(size, 'i32'), pdfium.getValue(size + 4, 'i32')];
      if (across * down <= MAX_IMAGE_PIXELS) continue;
      const message = `Page ${number} holds an image of ${across} × ${down} pixels, above the limit of ${MAX_IMAGE_PIXELS}. Leave that page out.`;
      throw new PagewellError('TOO_LARGE', message);
    }
    const sides = [api.FPDF_GetPageWidthF(page), api.FPDF_GetPageHeightF(page)];
    const [across = 0, down = 0] = degrees % 180 ? sides.reverse() : sides;
    const scale = scaleFor(across * widthOf(crop), down * heightOf(crop));
    const toPixels = (points: number) => Math.round(points * scale);
    const width = Math.max(1, toPixels(across * widthOf(crop)));
    const height = Math.max(1, toPixels(down * heightOf(crop)));
    const place = [-toPixels(across * crop.x0), -toPixels(down * crop.top), toPixels(across), toPixels(down)] as const;

    const bitmap = api.FPDFBitmap_Create(width, height, 1);
    api.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
    api.FPDF_RenderPageBitmap(bitmap, page, ...place, degrees / 90, ANNOTATIONS | RGBA_ORDER);
    api.FPDF_FFLDraw(form, bitmap, page, ...place, degrees / 90, ANNOTATIONS | RGBA_ORDER);
    const start = api.FPDFBitmap_GetBuffer(bitmap);
    const rgba = pdfium.HEAPU8.slice(start, start + width * height * 4);
    api.FPDFBitmap_Destroy(bitmap);
    api.FORM_OnBeforeClosePage(page, form);
    api.FPDF_ClosePage(page);
    return { width, height, rgba, scale, lacksLetters };
  }

  return { pageCount: api.FPDF_GetPageCount(pdf), draw };
}

/** Those of a page, and of the forms on it, in the order of drawing. */
export function objectsOn(api: WrappedPdfiumModule, page: number) {
  const listed = (length: number, objectAt: (index: number) => number): number[] =>
    Array.from({ length }, (_, index) => objectAt(index)).flatMap((object) => {
      if (api.FPDFPageObj_GetType(object) !== FORM_OBJECT) return object;
      return listed(api.FPDFFormObj_CountObjects(object), (index) => api.FPDFFormObj_GetObject(object, index));
    });
  const all = listed(api.FPDFPage_CountObjects(page), (index) => api.FPDFPage_GetObject(page, index));
  const ofType = (type: number) => all.filter((object) => api.FPDFPageObj_GetType(object) === type);
  return { texts: ofType(TEXT_OBJECT), images: ofType(IMAGE_OBJECT) };
}
