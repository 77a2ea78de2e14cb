import { isUtf8 } from 'node:buffer';
import { decodeBuffer } from 'encoding-sniffer';
import { ResultType, Sniffer } from 'encoding-sniffer/sniffer';
import type { Document } from '../document/types.js';
import { PagewellError } from '../failures/errors.js';
import { quote } from '../text/quote.js';
import type { ConversionJob, Converter, RecognisedFormat } from './format.js';

const DECLARATION_BYTES = 65_536;
const BYTE_ORDER_MARK_BYTES = 4;
const BINARY_SAMPLE_CHARS = 8192;
/** How many control characters a body may hold if it is declared or recognised as text. */
const TOLERATED_CONTROLS = { count: 3, share: 1 / 50 };

interface Decoded {
  text: string;
  warnings: string[];
}

export async function decode(bytes: Uint8Array, { kind, charset, language }: RecognisedFormat): Promise<Decoded> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const sniffer = new Sniffer({
    // Servers call any text file UTF-8 unseen, and Excel seldom saves that.
    transportLayerEncodingLabel: language === 'csv' && /^utf-?8$/i.test(charset ?? '') ? undefined : charset,
    // Outside markup, a `<meta charset>` is just text that the file talks about.
    maxBytes: kind === 'html' || (kind === 'text' && language === 'xml') ? DECLARATION_BYTES : BYTE_ORDER_MARK_BYTES,
  });
  sniffer.write(buffer);
  const isDeclared = sniffer.resultType !== ResultType.DEFAULT;
  const userEncoding = isDeclared
    ? sniffer.encoding
    : (await import('../text/detect-encoding.js')).detectEncoding(buffer);
  let text: string;
  try {
    text = decodeBuffer(buffer, { userEncoding });
  } catch (cause) {
    const name = charset ? ` ${quote(charset)}` : '';
    const message = `The page's character encoding${name} is one that browsers refuse too. Look for another copy of it.`;
    throw new PagewellError('UNSUPPORTED_TYPE', message, { cause });
  }
  // A page may write the replacement character itself.
  const garbled = text.includes('\uFFFD') && !(isUtf8(buffer) && buffer.includes('\uFFFD'));
  const warning = 'Some bytes did not decode and show as \uFFFD: the character encoding is missing or wrong.';
  return { text, warnings: garbled ? [warning] : [] };
}

export function refuseBinary(text: string, { kind, isText, mediaType, unsupported }: RecognisedFormat): void {
  const sample = text.slice(0, BINARY_SAMPLE_CHARS);
  // Tabs, line ends, form feeds, and the bells, backspaces and escapes of logs all occur in text.
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what marks binary data
  const controls = sample.match(/[\0-\x06\x0e-\x1a]/g)?.length ?? 0;
  const isUnknown = kind === 'text' && !isText;
  const declaredBinary = isUnknown && /^(?:image|audio|video|font)\//.test(mediaType);
  const tolerated = isUnknown ? 0 : Math.max(TOLERATED_CONTROLS.count, sample.length * TOLERATED_CONTROLS.share);
  if (!declaredBinary && controls <= tolerated) return;
  throw unsupported(mediaType ? `binary data of type ${quote(mediaType)}` : 'binary data');
}

/** Makes a converter from one that takes the body as text. */
export function fromText(
  convert: (text: string, job: ConversionJob, format: RecognisedFormat) => Document | Promise<Document>,
): Converter {
  return async (job, format) => {
    const { text, warnings } = await decode(job.bytes, format);
    refuseBinary(text, format);
    const document = await convert(text, job, format);
    document.warnings.unshift(...warnings);
    return { document };
  };
}
