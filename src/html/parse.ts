import type { Element } from '../tree/nodes.js';
import type { PageIndex } from './page-index.js';
import { TreeConstructor } from './parser/construct.js';
import { Tokenizer } from './parser/tokenize.js';

export interface ParsedPage {
  /** Always holds `html`, with `head` and `body`. */
  root: Element;
  head: Element;
  body: Element;
  /** A stage that moves elements before the widgets run makes it anew. */
  index: PageIndex;
}

/** The tree that a browser builds, except that `noscript` and `template` hold their content as children. */
export function parsePage(html: string, isXhtml = false): ParsedPage {
  const source = html[0] === '\ufeff' ? html.slice(1) : html;
  // XHTML means its `<script/>` and `<a id="x"/>` to be empty, and its CDATA sections to be text.
  const tree = new TreeConstructor(isXhtml || /^\s*<\?xml\s/.test(source));
  new Tokenizer(tree).read(source);
  return tree.finish();
}

export function parseHtml(html: string): Element {
  return parsePage(html).root;
}
