import { formatOf, unsupported } from '../convert/format.js';
import { isGzip } from '../convert/gzip.js';
import { PagewellError } from '../failures/errors.js';
import type { ReaderSettings } from '../settings/reader.js';
import { quote } from '../text/quote.js';
import { decompress } from './decompress.js';
import type { NetworkRules } from './rules.js';
import { header, type Response } from './transport.js';

const MB = 2 ** 20;
const SNIFFED_BYTES = 1024;
const ERROR_PAGE_BYTES = 256 * 1024;
const ERROR_PAGE_MS = 1000;
const EVENT_STREAM_MS = 3000;
const ENDLESS = `The reply is an event stream that was still open after ${EVENT_STREAM_MS / 1000} s. mode "raw" shows its start.`;

const HTML_TYPE = /^(?:text\/html|application\/xhtml\+xml)$/;
const MARKDOWN_TYPE = /^text\/(?:x-)?markdown$/;
const GENERIC_TYPE = /^$|\/(?:octet-stream|(?:x-|force-)?download|unknown)$/;
const BINARY_TYPE =
  /^(?:(?:image|audio|video|font|model)\/(?!svg)|application\/(?:(?:x-)?(?:g?zip|tar|bzip2?|xz|7z|rar|zstd|msdownload|iso9660)|wasm|java-archive|vnd\.(?:rar|android|debian)))/;
const SIGNATURE_BYTES = 16;

/** Of repeated headers the last counts, as in browsers. */
export const contentTypeOf = (response: Response) => [response.headers['content-type']].flat().at(-1);

const mediaTypeOf = (response: Response) => contentTypeOf(response)?.split(';', 1)[0]?.trim().toLowerCase() ?? '';

/** A response with no type counts, as it is most often a page. */
export const mayBeHtml = (response: Response) => HTML_TYPE.test(mediaTypeOf(response) || 'text/html');

const isClosedType = (response: Response) =>
  response.access === 'pages' && ![HTML_TYPE, MARKDOWN_TYPE].some((type) => type.test(mediaTypeOf(response)));

/** Of no format that can be read. Text has no control bytes but for white space and escapes, unless it is UTF-16. */
function isUnknownBinary(bytes: Buffer): boolean {
  const start = bytes.toString('latin1', 0, SNIFFED_BYTES);
  if (start.length < SIGNATURE_BYTES || start.includes('%PDF-') || /^(?:\xff\xfe|\xfe\xff)/.test(start)) return false;
  if (isGzip(bytes) || formatOf({ bytes }).kind !== 'text') return false;
  return bytes.subarray(0, SNIFFED_BYTES).some((byte) => byte < 9 || (byte > 13 && byte < 27));
}

const unsupportedType = (type: string) => unsupported(`binary data${type && ` of type ${quote(type)}`}`);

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

/** The whole body, decompressed. What cannot be used is refused as soon as that shows. `chunks` keeps what came before. */
export async function readBody(response: Response, settings: ReaderSettings, anyType = false, chunks: Buffer[] = []) {
  const type = mediaTypeOf(response);
  if (isClosedType(response)) {
    throw new PagewellError(
      'UNSUPPORTED_TYPE',
      `A private address may return only HTML or Markdown, and this is ${quote(type || 'untyped')}. The user can open it with ALLOW_LOCAL_FETCH.`,
    );
  }
  const limit = sizeLimit(settings, response);
  const isNamedBinary = !anyType && BINARY_TYPE.test(type);
  if (Number(header(response, 'content-length')) > limit.bytes) {
    throw isNamedBinary && !/zip|^image/.test(type) ? unsupportedType(type) : limit.error();
  }

  // A type can be wrong, or say nothing, so the first bytes have the last word.
  const mayBeBinary = isNamedBinary || (!anyType && GENERIC_TYPE.test(type));
  const stop = () => response.body.destroy(new PagewellError('TIMEOUT', ENDLESS));
  const timer = type === 'text/event-stream' ? setTimeout(stop, EVENT_STREAM_MS) : undefined;
  let size = 0;
  try {
    for await (const chunk of decompress(response, limit)) {
      chunks.push(chunk);
      if (mayBeBinary && size < SNIFFED_BYTES && isUnknownBinary(Buffer.concat(chunks))) throw unsupportedType(type);
      size += chunk.length;
    }
  } finally {
    clearTimeout(timer);
  }
  return Buffer.concat(chunks, size);
}

/** A short body, or about `maxBytes` of a longer one. `chunks` keeps what came before a failure. */
export async function readStart(response: Response, settings: ReaderSettings, maxBytes: number, chunks: Buffer[] = []) {
  let size = 0;
  for await (const chunk of decompress(response, sizeLimit(settings))) {
    chunks.push(chunk);
    size += chunk.length;
    if (size >= maxBytes) break;
  }
  return Buffer.concat(chunks);
}

/** An error's body must not tell what the policy keeps back: a private address's data, or why a proxy failed. */
export const mayShowBody = (response: Response, { policy }: NetworkRules) =>
  !isClosedType(response) && !(response.forwardedBy && policy.conceals);

/** As much of an error page as arrives promptly. The status is the news, so a fault in the body is not. */
export async function readErrorPage(response: Response, settings: ReaderSettings): Promise<Buffer> {
  const timer = setTimeout(() => response.body.destroy(), ERROR_PAGE_MS);
  const chunks: Buffer[] = [];
  await readStart(response, settings, ERROR_PAGE_BYTES, chunks).catch(() => {});
  clearTimeout(timer);
  return Buffer.concat(chunks);
}
