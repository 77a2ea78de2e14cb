import type { Element } from '../../tree/nodes.js';
import type { Survey } from './survey.js';

/** The id that a link points at in this same page, if it does. */
export function fragmentOf({ attributes: { href = '' } }: Element, { url }: Survey): string | undefined {
  const hash = href.indexOf('#');
  if (hash < 0 || (hash > 0 && !url?.split('#')[0]?.endsWith(href.slice(0, hash).replace(/^\.\//, '/'))))
    return undefined;
  return decodeFragment(href);
}

export function decodeFragment(href: string): string {
  const hash = href.indexOf('#');
  try {
    return decodeURIComponent(href.slice(hash + 1));
  } catch {
    return href.slice(hash + 1);
  }
}
