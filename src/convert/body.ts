import type { Conversion, ConversionOptions } from '../document/types.js';
import { PagewellError } from '../errors.js';
import { convertHtmlPage } from '../html/convert.js';
import { quote } from '../quote.js';
import { decode } from './decode.js';
import { type Body, type Format, formatOf } from './format.js';
import { checkHtmlSize } from './limits.js';
import { convertText, type LineRange } from './text.js';

export interface ConversionJob extends Body {
  /** The base for links. */
  url?: string;
  options: ConversionOptions;
  lines?: LineRange;
  maxHtmlBytes: number;
}

/** Tag characters can spell out instructions that nobody sees. The short runs in flag emoji stay. */
const HIDDEN_TAGS = /(\u{1F3F4}[\u{E0061}-\u{E007A}]{5}\u{E007F})|[\u{E0000}-\u{E007F}]+/gu;
const BINARY_SAMPLE_CHARS = 8192;

/** Bytes to Document, whatever their format. `timeBudgetMs` lets a long PDF stop in time with the pages it has. */
export async function convertBody(job: ConversionJob, timeBudgetMs: number): Promise<Conversion> {
  const { bytes, url, options } = job;
  const format = formatOf(job);
  if (options.selector && format.kind !== 'html' && format.kind !== 'markdown') {
    throw new PagewellError('SELECTOR_NOT_FOUND', 'The content is not HTML, so no selector can match. Leave it out.');
  }
  if (format.kind === 'pdf') {
    const { convertPdf } = await import('../pdf/convert.js');
    return { document: await convertPdf(bytes, url, options, timeBudgetMs) };
  }
  if (format.kind === 'html') checkHtmlSize(bytes.length, job.maxHtmlBytes);

  const { text, warnings } = decode(bytes, format);
  refuseBinary(text, format);
  const conversion =
    format.kind === 'html' ? convertHtmlPage(text, url, options) : await convertPlain(text, format, job);
  conversion.document.warnings.unshift(...warnings);
  return conversion;
}

async function convertPlain(text: string, { kind, language }: Format, job: ConversionJob): Promise<Conversion> {
  const visible = text.replace(HIDDEN_TAGS, '$1');
  const document =
    kind === 'markdown' && !job.lines
      ? (await import('./native-markdown.js')).convertMarkdown(visible, job.url, job.options)
      : convertText(visible, kind === 'markdown' ? 'markdown' : language, job.lines);
  if (visible.length < text.length) document.warnings.push('Invisible Unicode tag characters were removed.');
  return { document };
}

function refuseBinary(text: string, { kind, mediaType }: Format): void {
  const sample = text.slice(0, BINARY_SAMPLE_CHARS);
  // Tabs, line ends, form feeds, and the bells, backspaces and escapes of logs all occur in text.
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what marks binary data
  const controls = sample.match(/[\0-\x06\x0e-\x1a]/g)?.length ?? 0;
  const declaredBinary = kind === 'unknown' && /^(?:image|audio|video|font)\//.test(mediaType ?? '');
  if (!declaredBinary && controls <= (kind === 'unknown' ? 0 : Math.max(3, sample.length / 50))) return;
  const type = mediaType ? ` of type ${quote(mediaType)}` : '';
  throw new PagewellError(
    'UNSUPPORTED_TYPE',
    `The content is binary data${type}. Only HTML, Markdown, text and PDF can be read: look for one of those.`,
  );
}
