import type { ConversionOptions, Metadata } from '../document/types.js';
import { createElement, type Element } from '../tree/nodes.js';
import { find } from '../tree/search.js';
import { readMetadata } from './metadata.js';
import { parseHtml } from './parse.js';

export interface PreparedPage {
  /** The whole tree. Its head still holds the metadata and the JSON-LD scripts. */
  root: Element;
  body: Element;
  metadata: Metadata;
  baseUrl: string | undefined;
}

function dropUnseen(element: Element): void {
  element.children = element.children.filter(
    (child) => child.type === 'text' || !/^(?:script|style|svg|template|select|iframe)$/.test(child.name),
  );
  for (const child of element.children) if (child.type === 'element') dropUnseen(child);
}

/** Everything that comes before extraction. */
export function preparePage(
  html: string,
  url: string | undefined,
  _options: Partial<ConversionOptions> = {},
): PreparedPage {
  const root = parseHtml(html);
  const metadata = readMetadata(root, url);
  const body = find(root, ({ name }) => name === 'body') ?? createElement('body', {}, root.children);
  dropUnseen(body);
  return { root, body, metadata, baseUrl: url };
}
