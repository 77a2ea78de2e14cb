import { pipeline, Readable, type Transform } from 'node:stream';
import zlib from 'node:zlib';
import { PagewellError } from '../errors.js';
import { quote } from '../quote.js';
import { header, type Response } from './transport.js';

const MAX_CODINGS = 3;
const OUTPUT = { chunkSize: 64 * 1024 };
/** Misconfigured servers put these in Content-Encoding, and browsers ignore them. */
const NO_CODING = /^(?:|identity|none|binary|utf-?8)$/;

const { createZstdDecompress } = zlib as { createZstdDecompress?: (options: object) => Transform };

const DECODERS = new Map<string, (firstByte: number) => Transform>([
  ['gzip', () => zlib.createGunzip(OUTPUT)],
  // "deflate" should have a zlib wrapper, whose first byte ends in 8, but some servers send it raw.
  ['deflate', (firstByte) => ((firstByte & 0x0f) === 8 ? zlib.createInflate(OUTPUT) : zlib.createInflateRaw(OUTPUT))],
  ['br', () => zlib.createBrotliDecompress(OUTPUT)],
  ...(createZstdDecompress ? [['zstd', () => createZstdDecompress(OUTPUT)] as const] : []),
]);

export const ACCEPT_ENCODING = [...DECODERS.keys()].join(', ');

const broken = (problem: string) =>
  new PagewellError('NETWORK_ERROR', `The response ${problem}. Try again later, or use another source.`);

/** HTTP/2 can end a stream early without an error, so the length is checked here. */
async function* whole(response: Response): AsyncGenerator<Buffer> {
  let received = 0;
  for await (const chunk of response.body as AsyncIterable<Buffer>) {
    received += chunk.length;
    if (chunk.length > 0) yield chunk;
  }
  if (received < Number(header(response, 'content-length'))) throw broken('was cut short');
}

async function* decode(source: AsyncGenerator<Buffer>, coding: string): AsyncGenerator<Buffer> {
  const createDecoder = DECODERS.get(coding === 'x-gzip' ? 'gzip' : coding);
  if (!createDecoder) throw broken(`is compressed as ${quote(coding)}, which was not asked for and cannot be decoded`);
  const first = await source.next();
  if (first.done) return;
  const decoder = createDecoder(first.value[0] as number);
  decoder.write(first.value);
  try {
    yield* pipeline(Readable.from(source), decoder, () => {});
  } catch (error) {
    const fromDecoder = /^(?:Z_|ZSTD_|ERR__?(?:ERROR|BROTLI|ZSTD))/.test((error as NodeJS.ErrnoException).code ?? '');
    throw fromDecoder ? broken(`has a cut or corrupt ${coding} body`) : error;
  }
}

/** The body's bytes, decompressed as they are asked for. Throws if they end early. */
export function decompress(response: Response): AsyncIterable<Buffer> {
  const codings = (header(response, 'content-encoding') ?? '')
    .split(',')
    .map((coding) => coding.trim().toLowerCase())
    .filter((coding) => !NO_CODING.test(coding));
  if (codings.length > MAX_CODINGS) throw broken(`is compressed ${codings.length} times over`);
  return codings.reduceRight(decode, whole(response));
}
