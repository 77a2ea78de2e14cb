import type { Metadata } from '../../document/types.js';
import type { Element } from '../../tree/nodes.js';

export interface ExtractionContext {
  metadata: Metadata;
  root: Element;
  url: string | undefined;
}

const CHROME = new Set(['nav', 'aside', 'header', 'footer']);

function prune(element: Element, inContent: boolean): void {
  element.children = element.children.filter((child) => {
    if (child.type === 'text' || child.attributes['#widget'] !== undefined) return true;
    if (child.name === 'nav' || (!inContent && CHROME.has(child.name))) return false;
    prune(child, inContent || child.name === 'main' || child.name === 'article');
    return true;
  });
}

/** Prunes `body` in place to the page's main content, and returns warnings. */
export function extractArticle(body: Element, _context: ExtractionContext): string[] {
  prune(body, false);
  return [];
}
