import type { Conversion, ConversionOptions } from '../document/types.js';
import { writeMarkdown } from '../markdown/write.js';
import { extractArticle } from './extract/index.js';
import type { Model } from './extract/model.js';
import { findObstacle, findUnfilled } from './obstacles/index.js';
import { readPage } from './page.js';
import { linksIn } from './page-links.js';

/** Writing a huge page can take twice as long as all before it, so past this share of the time there is none to extract. */
const SHARE_BEFORE_WRITING = 0.25;

const OUT_OF_TIME =
  'Too little time was left to pick out the main content, so this is the whole page, with its navigation.';

/** A `model` takes the place of the shipped one, so that a page can be measured with one that has not seen it. */
export function convertHtmlPage(
  html: string,
  url: string | undefined,
  options: ConversionOptions,
  timeBudgetMs = Number.POSITIVE_INFINITY,
  model?: Model,
): Conversion {
  const deadline = performance.now() + SHARE_BEFORE_WRITING * timeBudgetMs;
  const page = readPage(html, url, options);
  const { body, metadata, baseUrl, continuation, survey, thread, warnings } = page;
  const isSelected = Boolean(options.selector?.trim());
  const wantsArticle = options.mode === 'article' && !isSelected;
  const extracts = wantsArticle && performance.now() < deadline;
  if (wantsArticle && !extracts) warnings.push(OUT_OF_TIME);
  const pageLinks = extracts && options.links === 'list' ? linksIn(body) : undefined;
  const doubts = extracts ? extractArticle(page, model) : [];
  if (thread) warnings.push(...thread.rewrite(!extracts));
  const { links, images } = options;
  const written = writeMarkdown(
    body,
    { baseUrl, pageUrl: url, links, images },
    { survey, isExtract: extracts, links: pageLinks },
  );
  const { markdown } = written;
  if (markdown === '') warnings.push('The page has no readable content.');
  const unfilled = findUnfilled(page, markdown);
  warnings.push(...(unfilled ? [unfilled] : []), ...doubts);
  // What a selector picked is short because it was asked to be.
  const obstacle = isSelected && markdown !== '' ? undefined : findObstacle(page, html, markdown);
  return {
    document: { ...written, metadata, source: 'html', warnings, ...(continuation && { continuation }) },
    ...(obstacle && { obstacle }),
  };
}
