import { checkHtmlSize } from '../convert/limits.js';
import type { Document as WholeDocument } from '../document/types.js';
import { PagewellError } from '../failures/errors.js';
import { convertHtmlPage } from '../html/convert.js';
import { htmlArguments, parseArguments } from '../reader/arguments.js';
import { DEFAULT_MAX_HTML_BYTES } from '../settings/reader.js';
import type { Shapes } from './shapes.js';

/** Without what only the reader's views need, which may change. */
export type Document = Pick<WholeDocument, 'markdown' | 'metadata' | 'headings' | 'links' | 'source' | 'warnings'>;
export type ConvertOptions = Shapes['convertOptions'];

/**
 * Converts HTML in this process, with no time or memory limit. Links resolve against `url`.
 * An empty page gives an empty `markdown` and a warning.
 */
export function convertHtml(html: string, options: ConvertOptions = {}): Document {
  if (typeof html !== 'string') throw new PagewellError('INVALID_ARGUMENT', 'html must be a string.');
  const { url: baseUrl, ...conversionOptions } = parseArguments(htmlArguments, options);
  // No character takes more than three bytes, and counting them reads the whole page.
  if (3 * html.length > DEFAULT_MAX_HTML_BYTES) checkHtmlSize(Buffer.byteLength(html), DEFAULT_MAX_HTML_BYTES);
  const { document, obstacle } = convertHtmlPage(html, baseUrl, conversionOptions);
  if (obstacle) document.warnings.push(`This does not look like the page's real content (${obstacle}).`);
  const { markdown, metadata, headings, links, source, warnings } = document;
  return { markdown, metadata, headings, links, source, warnings };
}
