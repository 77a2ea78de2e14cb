import { fileURLToPath } from 'node:url';
import { getResolvedPDFJS } from 'unpdf';
import type { PDFDocumentProxy } from 'unpdf/pdfjs';
import { PagewellError } from '../failures/errors.js';
import { quote } from '../text/quote.js';

export type PdfJs = Awaited<ReturnType<typeof getResolvedPDFJS>>;

/** What a page draws: the code of each operator, which `ops` names, and its arguments. */
export interface Operators {
  ops: PdfJs['OPS'];
  fnArray: number[];
  argsArray: unknown[][];
}

type Message = { chunk?: Partial<Operators> };
type Listener = (event: { data: Message }) => void;

/**
 * Opens a PDF for the length of `use`. PDF.js gets no URL to fetch, evaluates nothing and prints nothing. It decodes no
 * image.
 */
export async function withPdf<T>(
  bytes: Uint8Array,
  use: (pdf: PDFDocumentProxy, pdfjs: PdfJs) => Promise<T>,
): Promise<T> {
  installPolyfills();
  // Without this, PDF.js inflates with its own code, which is faster than a web stream for each page.
  Reflect.deleteProperty(globalThis, 'DecompressionStream');
  const pdfjs = await getResolvedPDFJS();
  const verbosity = pdfjs.VerbosityLevel.ERRORS;
  const worker = pdfjs.PDFWorker.create({ port: connectParser(), verbosity });
  const task = pdfjs.getDocument({
    // PDF.js refuses a Buffer, and decrypts in place.
    data: new Uint8Array(bytes),
    worker,
    verbosity,
    // Names of fonts and glyphs.
    fontExtraProperties: true,
    enableXfa: false,
    useWorkerFetch: false,
    useWasm: false,
    useSystemFonts: false,
    // Unless it can hand fonts to a document, PDF.js traces the outline of every glyph.
    disableFontFace: false,
    ownerDocument: { fonts: new Set() } as never,
    maxImageSize: 0,
    cMapUrl: `${fileURLToPath(new URL('./cmaps', import.meta.url))}/`,
  });
  try {
    const pdf = await task.promise.catch((cause) => {
      throw unreadable(cause);
    });
    return await use(pdf, pdfjs);
  } finally {
    await task.destroy();
    worker.destroy();
  }
}

export function unreadable(cause: unknown): PagewellError {
  const { name, message } = cause instanceof Error ? cause : new Error(String(cause));
  return new PagewellError(
    'PDF_UNREADABLE',
    name === 'PasswordException' || /encrypt/i.test(message)
      ? 'The PDF is encrypted, and needs a password or key to open. Look for an unprotected copy.'
      : `The PDF is broken or cut short: ${quote(message)}. Look for another copy.`,
    { cause },
  );
}

/** A port to PDF.js's parser in this thread. PDF.js's own port deep-copies every glyph, which is slower than parsing. */
function connectParser() {
  const listeners = new Set<Listener>();
  const port = {
    addEventListener: (_type: string, listener: Listener) => listeners.add(listener),
    postMessage(data: Message) {
      const { chunk } = data;
      // The parser empties these two arrays once it has sent them.
      if (chunk?.fnArray)
        data.chunk = { ...chunk, fnArray: chunk.fnArray.slice(), argsArray: chunk.argsArray?.slice() };
      // Not a microtask, so that a deadline can fire in the middle of a page.
      setImmediate(() => {
        for (const listener of listeners) listener({ data });
      });
    },
  };
  Reflect.get(globalThis, 'pdfjsWorker').WorkerMessageHandler.initializeFromPort(port);
  return port as never;
}

/** Adds what PDF.js needs for reading and Node 20 lacks. It hides most such errors, and a page comes out empty. */
function installPolyfills(): void {
  const define = (owner: object, name: string, value: unknown) =>
    name in owner || Object.defineProperty(owner, name, { value, writable: true, configurable: true });
  const prototype = Object.getPrototypeOf(Object.getPrototypeOf([].values()));
  define(globalThis, 'Iterator', { prototype });
  define(globalThis, 'FontFace', class {});
  for (const name of ['find', 'some'] as const) {
    define(prototype, name, function (this: Iterable<unknown>, test: () => boolean) {
      return [...this][name](test);
    });
  }
  define(ArrayBuffer.prototype, 'transferToFixedLength', function (this: ArrayBuffer, length = this.byteLength) {
    const copy = new Uint8Array(length);
    copy.set(new Uint8Array(this).subarray(0, length));
    return copy.buffer;
  });
}
