import type { Continuation, ConversionOptions, Metadata } from '../document/types.js';
import { type Survey, surveyTree } from '../markdown/anchors/locate.js';
import { assemble, findBaseUrl } from './assemble.js';
import { findContinuation } from './continuation.js';
import { recoverEmbeddedContent } from './embedded/index.js';
import { Measures } from './measures.js';
import { readMetadata } from './metadata.js';
import { PageIndex } from './page-index.js';
import { type ParsedPage, parsePage } from './parse.js';
import { applySelection } from './selectors.js';
import type { Vocabulary } from './vocabulary.js';
import { runWidgets } from './widgets/index.js';

/** Its head still holds the metadata and the JSON-LD scripts, and its index knows it as it was before widgets. */
export interface PreparedPage extends ParsedPage {
  metadata: Metadata;
  baseUrl: string | undefined;
  continuation: Continuation | undefined;
  /** The body before widgets changed it. */
  survey: Survey;
  names: Vocabulary;
  measures: Measures;
  warnings: string[];
}

/** From HTML to a tree that says what a reader sees, with nothing yet taken for chrome. */
export function preparePage(
  html: string,
  url: string | undefined,
  options: Partial<ConversionOptions> = {},
): PreparedPage {
  const page = parsePage(html, options.isXhtml);
  assemble(page);
  const warnings = recoverEmbeddedContent(page, html.length);
  if (warnings.length > 0) page.index = new PageIndex(page.root);
  const baseUrl = findBaseUrl(page, url);
  const metadata = readMetadata(page.index, baseUrl);
  const continuation = findContinuation(page.index, [url, metadata.canonical], baseUrl);
  options.onParsed?.(page.root, baseUrl);
  if (applySelection(page.body, options)) page.index = new PageIndex(page.root);
  const survey = surveyTree(page.body, page.index);
  warnings.push(...runWidgets(page, url));
  const measures = new Measures(page.body);
  const { root, head, body, index } = page;
  return { root, head, body, index, metadata, baseUrl, continuation, survey, names: index.names, measures, warnings };
}
