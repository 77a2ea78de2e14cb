import { isUtf8 } from 'node:buffer';
import { decodeBuffer } from 'encoding-sniffer';
import { PagewellError } from '../errors.js';
import { quote } from '../quote.js';
import type { Format } from './format.js';

const DECLARATION_BYTES = 65_536;
const BYTE_ORDER_MARK_BYTES = 4;

export function decode(bytes: Uint8Array, { kind, charset, language }: Format): { text: string; warnings: string[] } {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  let text: string;
  try {
    text = decodeBuffer(buffer, {
      transportLayerEncodingLabel: charset,
      // Outside markup, a `<meta charset>` is just text that the file talks about.
      maxBytes: kind === 'html' || language === 'xml' ? DECLARATION_BYTES : BYTE_ORDER_MARK_BYTES,
      defaultEncoding: 'utf-8',
    });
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
