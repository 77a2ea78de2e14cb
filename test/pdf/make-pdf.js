import { once } from 'node:events';
import { createReader } from 'pagewell';
import PDFDocument from 'pdfkit';
import { afterAll, beforeAll } from 'vitest';
import { respond, startOrigin } from '../support/origin.js';

const FONTS = { text: 'Times-Roman', bold: 'Times-Bold', italic: 'Times-Italic', code: 'Courier', symbol: 'Symbol' };

/** A PDF with one US Letter page for each function in `pages`. Each gets the tools of `pen`. */
export async function makePdf(pages, options = {}) {
  const document = new PDFDocument({ autoFirstPage: false, ...options });
  const chunks = [];
  document.on('data', (chunk) => chunks.push(chunk));
  for (const draw of pages) {
    document.addPage({ margin: 0, size: options.size });
    draw(pen(document));
  }
  document.end();
  await once(document, 'end');
  return Buffer.concat(chunks);
}

function pen(document) {
  /** Draws on the baseline `y`, counted from the top, and returns where the text ends. */
  const text = (string, x, y, { font = 'text', size = 10, url, ...options } = {}) => {
    const width = document.font(FONTS[font]).fontSize(size).widthOfString(string, options);
    document.text(string, x, y, { lineBreak: false, baseline: 'alphabetic', ...options });
    if (url) document.link(x, y - size, width, size * 1.2, url);
    return x + width;
  };
  return {
    document,
    text,
    lines(strings, x, y, style = {}) {
      for (const [index, string] of strings.entries()) text(string, x, y + index * (style.size ?? 10) * 1.2, style);
    },
    /** Pieces side by side, each a string or `[string, style]`. */
    pieces(pieces, x, y) {
      pieces.reduce(
        (at, piece) =>
          Array.isArray(piece) ? text(piece[0], at, y - (piece[1].rise ?? 0), piece[1]) : text(piece, at, y),
        x,
      );
    },
    rule: (x0, y0, x1, y1) => document.moveTo(x0, y0).lineTo(x1, y1).stroke(),
    /** Shows raw codes in a font given as a PDF dictionary. */
    raw(font, hex, x, y) {
      const name = `R${Object.keys(document.page.fonts).length}`;
      document.page.fonts[name] = font;
      document.addContent(`BT /${name} 10 Tf 1 0 0 -1 ${x} ${y} Tm <${hex}> Tj ET`);
    },
    object(dictionary, stream) {
      const reference = document.ref(dictionary);
      reference.end(stream && Buffer.from(stream));
      return reference;
    },
  };
}

/** Serves PDFs on loopback and reads them as a user does. A result's `body` has no front matter. */
export function startPdfReader(settings = {}) {
  let origin;
  let reader;
  beforeAll(async () => {
    origin = await startOrigin();
    reader = createReader({ allowLocalFetch: true, env: {}, ocr: 'never', ...settings });
  });
  afterAll(() => Promise.all([reader.close(), origin.close()]));

  async function read(pdf, { fragment = '', ...options } = {}) {
    const path = `/${Object.keys(origin.routes).length}.pdf`;
    origin.routes[path] = respond('application/pdf', Array.isArray(pdf) ? await makePdf(pdf) : pdf);
    return readUrl(origin.url(path) + fragment, options);
  }
  async function readUrl(url, options) {
    const result = await reader.read(url, options);
    return { ...result, body: result.markdown.slice(result.markdown.indexOf('<!-- page')).trimEnd() };
  }
  /** The blocks of the given pages, without the first page's comment. */
  const blocks = async (...pages) => (await read(pages)).body.split('\n\n').slice(1);
  return { read, readUrl, blocks };
}

/** A grey image that fills the page, as a scan does. */
export const picture = ({ document }) =>
  document.addContent('q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q');

export const PROSE = [
  'The tide gauge on the north pier has recorded the level of the harbour every ten',
  'minutes since the spring, and its readings agree with the older staff by the lock',
  'to within a few millimetres.',
];
export const PROSE_TEXT = PROSE.join(' ');

export const utf16 = (text) => Buffer.from(text, 'utf16le').swap16().toString('hex');
/** A font in which the codes from 0x41 up stand for the given characters. */
export const mappedFont = ({ object }, BaseFont, characters, given) => {
  const pairs = [...characters].map((character, index) => `<${(0x41 + index).toString(16)}> <${utf16(character)}>`);
  const map = `1 begincodespacerange <00> <ff> endcodespacerange ${pairs.length} beginbfchar ${pairs.join(' ')} endbfchar`;
  const widths = {
    FirstChar: 0x41,
    LastChar: 0x40 + pairs.length,
    Widths: given ?? pairs.map((_, index) => 500 + (index % 2) * 20),
  };
  return object({ Type: 'Font', Subtype: 'Type1', BaseFont, ToUnicode: object({}, map), ...widths });
};
