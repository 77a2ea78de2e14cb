import type { Metadata } from '../document/types.js';
import { type Element, textOf } from '../tree/nodes.js';

/** What the page says about itself. Call it while `head` and scripts are still in the tree. */
export function readMetadata(root: Element, baseUrl: string | undefined): Metadata {
  const found = new Map<string, string>();
  const note = (key: string, value: string | undefined) => {
    if (value?.trim() && !found.has(key)) found.set(key, value);
  };
  const visit = ({ name, attributes, children }: Element, element: Element) => {
    if (name === 'html') note('lang', attributes.lang);
    else if (name === 'title' || name === 'h1') note(name, textOf(element));
    else if (name === 'meta') note(`meta ${attributes.property ?? attributes.name}`.toLowerCase(), attributes.content);
    else if (name === 'link') note(`link ${attributes.rel}`.toLowerCase(), attributes.href);
    if (name !== 'svg') for (const child of children) if (child.type === 'element') visit(child, child);
  };
  visit(root, root);
  const line = (...keys: string[]) =>
    keys
      .map((key) => found.get(key))
      .find(Boolean)
      ?.replace(/\s+/g, ' ')
      .replace(/[\p{Cc}\p{Cf}]/gu, '')
      .trim()
      .slice(0, 300);
  const link = (key: string) => {
    const value = found.get(key);
    const url = value && URL.canParse(value, baseUrl) ? new URL(value, baseUrl).href : '';
    return /^https?:/.test(url) ? url : undefined;
  };
  const metadata: Metadata = {
    title: line('meta og:title', 'title', 'h1'),
    description: line('meta description', 'meta og:description'),
    author: line('meta author'),
    canonical: link('link canonical'),
    lang: line('lang'),
    image: link('meta og:image'),
    favicon: link('link icon'),
  };
  return Object.fromEntries(Object.entries(metadata).filter(([, value]) => value));
}
