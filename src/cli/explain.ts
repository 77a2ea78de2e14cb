import { decode } from '../convert/decode.js';
import { type Body, formatOf } from '../convert/format.js';
import { checkHtmlSize } from '../convert/limits.js';
import { PagewellError } from '../failures/errors.js';
import { type ExplainedBlock, explainExtraction } from '../html/extract/explain.js';
import { readPage } from '../html/page.js';
import { withSettings } from '../reader/variant.js';
import type { ReaderSettings } from '../settings/reader.js';
import { quote } from '../text/quote.js';
import { toJson } from './terminal.js';

const MAX_TEXT_CHARS = 100;
const INDENT = ' '.repeat('verdict  score  element     '.length);

function rowOf({ kept, score, tag, text, reason }: ExplainedBlock): string {
  const element = tag.replace(/[^\w#-]/g, '?').slice(0, 10);
  const row = `${kept ? 'kept   ' : 'dropped'}  ${score.toFixed(2)}   ${element.padEnd(10)}  ${quote(text, MAX_TEXT_CHARS)}\n`;
  return kept && !reason.startsWith('rule') ? row : `${row}${INDENT}${reason}\n`;
}

/** Each block of a page as extraction sees it, in a table or JSON. */
export async function runExplain(
  body: Body & { finalUrl?: string },
  exclude: string | undefined,
  settings: ReaderSettings,
  json = false,
) {
  const format = formatOf(body);
  if (format.kind !== 'html') {
    throw new PagewellError('UNSUPPORTED_TYPE', 'Only HTML goes through extraction, so there is nothing to explain.');
  }
  checkHtmlSize(body.bytes.length, settings.maxHtmlBytes);
  const { text } = await decode(body.bytes, format);
  const blocks = explainExtraction(
    readPage(text, body.finalUrl, withSettings({ exclude, isXhtml: format.isXhtml }, settings)),
  );
  if (json) return toJson(blocks);
  const kept = blocks.filter((block) => block.kept).length;
  return `verdict  score  element     text\n${blocks.map(rowOf).join('')}\nKept ${kept} of ${blocks.length} blocks. Structure can overrule a score.\n`;
}
