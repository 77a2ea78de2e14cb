import type { Conversion, ConversionOptions } from '../document/types.js';
import { writeMarkdown } from '../markdown/write.js';
import { extractArticle } from './extract/index.js';
import { preparePage } from './prepare.js';

export { preparePage } from './prepare.js';

export function convertHtmlPage(html: string, url: string | undefined, options: ConversionOptions): Conversion {
  const { root, body, metadata, baseUrl } = preparePage(html, url, options);
  const extracts = options.mode === 'article' && !options.selector;
  const warnings = extracts ? extractArticle(body, { metadata, root, url }) : [];
  const { markdown, headings, links } = writeMarkdown(body, { baseUrl, links: options.links, images: options.images });
  if (markdown === '') warnings.push('The page has no readable content.');
  return { document: { markdown, metadata, headings, links, source: 'html', warnings } };
}
