import { PagewellError } from '../errors.js';
import { quote } from '../quote.js';
import type { ReaderSettings } from '../settings/reader.js';
import { decompress } from './decompress.js';
import { header, type Response } from './transport.js';

const MB = 2 ** 20;
const SNIFFED_BYTES = 1024;
const ERROR_PAGE_BYTES = 64 * 1024;
const ERROR_PAGE_MS = 1000;

const HTML_TYPE = /^(?:text\/html|application\/xhtml\+xml)$/;
const MARKDOWN_TYPE = /^text\/(?:x-)?markdown$/;
const BINARY_TYPE =
  /^(?:(?:image|audio|video|font|model)\/(?!svg)|application\/(?:(?:x-)?(?:g?zip|tar|bzip2?|xz|7z|rar|zstd|msdownload|iso9660)|wasm|java-archive|epub|msword|vnd\.(?:rar|ms-|openxml|oasis|android|debian)))/;

/** Of repeated headers the last counts, as in browsers. */
export const contentTypeOf = (response: Response) => [response.headers['content-type']].flat().at(-1);

const mediaTypeOf = (response: Response) => contentTypeOf(response)?.split(';', 1)[0]?.trim().toLowerCase() ?? '';

/** A response with no type counts, as it is most often a page. */
export const mayBeHtml = (response: Response) => HTML_TYPE.test(mediaTypeOf(response) || 'text/html');

/** Text has no control bytes but for white space and escapes, unless it is UTF-16. */
function isBinary(head: Buffer): boolean {
  const start = head.toString('latin1', 0, SNIFFED_BYTES);
  if (start.includes('%PDF-') || /^(?:\xff\xfe|\xfe\xff)/.test(start)) return false;
  return head.subarray(0, SNIFFED_BYTES).some((byte) => byte < 9 || (byte > 13 && byte < 27));
}

const unsupported = (type: string) =>
  new PagewellError(
    'UNSUPPORTED_TYPE',
    `The content is ${quote(type)}, which cannot be read. Pagewell reads HTML, Markdown, text and PDF.`,
  );

export const maxBodyBytes = (settings: ReaderSettings) => Math.floor(settings.maxBodyMb * MB);

/** The most bytes that a response may decompress to, and the error for more. */
export function sizeLimit(settings: ReaderSettings, response?: Response) {
  const forHtml = response && HTML_TYPE.test(mediaTypeOf(response)) && settings.maxHtmlBytes < maxBodyBytes(settings);
  const message = forHtml
    ? `The page has more than ${settings.maxHtmlBytes} bytes of HTML. Read a smaller page, or raise PAGEWELL_MAX_HTML_BYTES.`
    : `The response is larger than ${settings.maxBodyMb} MB. Read a smaller page, or raise PAGEWELL_MAX_BODY_MB.`;
  return {
    bytes: forHtml ? settings.maxHtmlBytes : maxBodyBytes(settings),
    error: () => new PagewellError('TOO_LARGE', message),
  };
}

/** The whole body, decompressed. What cannot be used is refused as soon as that shows. */
export async function readBody(response: Response, settings: ReaderSettings): Promise<Buffer> {
  const type = mediaTypeOf(response);
  if (response.access === 'pages' && !HTML_TYPE.test(type) && !MARKDOWN_TYPE.test(type)) {
    throw new PagewellError(
      'UNSUPPORTED_TYPE',
      `A private address may return only HTML or Markdown, and this is ${quote(type || 'untyped')}. The user can open it with ALLOW_LOCAL_FETCH.`,
    );
  }
  const limit = sizeLimit(settings, response);
  // A type can be wrong (TypeScript is often served as video/mp2t), so the first bytes have the last word.
  const suspect = BINARY_TYPE.test(type);
  const tooLarge = () => (suspect ? unsupported(type) : limit.error());
  if (Number(header(response, 'content-length')) > limit.bytes) throw tooLarge();

  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of decompress(response)) {
    chunks.push(chunk);
    if (suspect && size < SNIFFED_BYTES && isBinary(Buffer.concat(chunks))) throw unsupported(type);
    size += chunk.length;
    if (size > limit.bytes) throw tooLarge();
  }
  return Buffer.concat(chunks, size);
}

/** The start of a body, as far as it has whole bytes. */
export async function readStart(response: Response, maxBytes: number, chunks: Buffer[] = []): Promise<string> {
  let size = 0;
  for await (const chunk of decompress(response)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size >= maxBytes) break;
  }
  return Buffer.concat(chunks).toString('utf8', 0, maxBytes);
}

/** As much of an error page as arrives promptly. The status is the news, so a fault in the body is not. */
export async function readErrorPage(response: Response): Promise<string> {
  const chunks: Buffer[] = [];
  const timer = setTimeout(() => response.body.destroy(), ERROR_PAGE_MS);
  return readStart(response, ERROR_PAGE_BYTES, chunks)
    .catch(() => Buffer.concat(chunks).toString())
    .finally(() => clearTimeout(timer));
}
