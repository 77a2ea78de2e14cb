import { pipeline, Readable, type Transform } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import zlib from 'node:zlib';
import { PagewellError } from '../failures/errors.js';
import { quote } from '../text/quote.js';
import { limited, type SizeLimit } from './limited.js';
import { header, type Response } from './transport.js';

const MAX_CODINGS = 3;
const OUTPUT = { chunkSize: 64 * 1024 };
/** Misconfigured servers put these in Content-Encoding, and browsers ignore them. */
const NO_CODING = /^(?:|identity|none|binary|utf-?8|aws-chunked)$/;
const DECODER_ERROR = /^(?:Z_|ERR__?(?:ERROR|BROTLI))/;

const { createZstdDecompress } = zlib as { createZstdDecompress?: (options: object) => Transform };

const broken = (problem: string) =>
  new PagewellError('NETWORK_ERROR', `The response ${problem}. Try again later, or use another source.`);
const corrupt = () => broken('has a cut or corrupt compressed body');

type Chunks = AsyncGenerator<Buffer>;

async function* through(source: Chunks, createDecoder: (firstByte: number) => Transform): Chunks {
  const first = await source.next();
  if (first.done) return;
  const decoder = createDecoder(first.value[0] as number);
  decoder.write(first.value);
  try {
    yield* pipeline(Readable.from(source), decoder, () => {});
  } catch (error) {
    throw DECODER_ERROR.test((error as NodeJS.ErrnoException).code ?? '') ? corrupt() : error;
  }
}

/** "deflate" should have a zlib wrapper, whose first byte ends in 8, but some servers send it raw. */
const createInflate = (firstByte: number) =>
  ((firstByte & 0x0f) === 8 ? zlib.createInflate : zlib.createInflateRaw)(OUTPUT);

const ZSTD_MAGIC = 0xfd2fb528;
const SKIPPABLE_MAGIC = 0x184d2a5;
const RLE_BLOCK = 1;

/** Where the frame at `start` ends, by its headers (RFC 8878). Throws a RangeError if they are cut. */
function endOfFrame(data: Buffer, start: number): number {
  const descriptor = data.readUInt8(start + 4);
  const singleSegment = (descriptor >> 5) & 1;
  const sizeBytes = descriptor >> 6 ? 2 ** (descriptor >> 6) : singleSegment;
  const dictionaryBytes = (1 << (descriptor & 3)) >> 1;
  let at = start + 5 + (1 - singleSegment) + dictionaryBytes + sizeBytes;
  for (let isLast = false; !isLast; ) {
    const block = data.readUIntLE(at, 3);
    isLast = (block & 1) === 1;
    at += 3 + (((block >> 1) & 3) === RLE_BLOCK ? 1 : block >> 3);
  }
  return descriptor & 4 ? at + 4 : at;
}

/** Decodes frame by frame, and only whole ones: Node's decoder accepts a cut frame without a word. */
async function* fromZstd(source: Chunks, createDecoder: (options: object) => Transform): Chunks {
  const data = await buffer(source);
  try {
    for (let at = 0, end = 0; at < data.length; at = end) {
      const magic = data.readUInt32LE(at);
      const isSkippable = magic >>> 4 === SKIPPABLE_MAGIC;
      end = isSkippable ? at + 8 + data.readUInt32LE(at + 4) : endOfFrame(data, at);
      if (end > data.length || (!isSkippable && magic !== ZSTD_MAGIC)) throw corrupt();
      if (!isSkippable) yield* createDecoder(OUTPUT).end(data.subarray(at, end));
    }
  } catch {
    throw corrupt();
  }
}

const DECODERS = new Map<string, (source: Chunks) => Chunks>([
  ['gzip', (source) => through(source, () => zlib.createGunzip(OUTPUT))],
  ['deflate', (source) => through(source, createInflate)],
  ['br', (source) => through(source, () => zlib.createBrotliDecompress(OUTPUT))],
  ...(createZstdDecompress ? [['zstd', (source: Chunks) => fromZstd(source, createZstdDecompress)] as const] : []),
]);

export const ACCEPT_ENCODING = [...DECODERS.keys()].join(', ');

/** The body's bytes, decompressed as they are asked for. Throws if they end early, or pass the limit at any stage. */
export function decompress(response: Response, limit: SizeLimit): AsyncIterable<Buffer> {
  const codings = (header(response, 'content-encoding') ?? '')
    .split(',')
    .map((coding) => coding.trim().toLowerCase())
    .filter((coding) => !NO_CODING.test(coding));
  if (codings.length > MAX_CODINGS) throw broken(`is compressed ${codings.length} times over`);
  return codings.reduceRight(
    (source, coding) => {
      const decode = DECODERS.get(coding === 'x-gzip' ? 'gzip' : coding);
      if (!decode) throw broken(`is compressed as ${quote(coding)}, which was not asked for and cannot be decoded`);
      return limited(decode(source), limit);
    },
    limited(response.body, limit),
  );
}
