import { dropInvisible } from './characters.js';

export const LINK_SCHEMES = /^(?:https?|mailto|tel):/;
export const IMAGE_SCHEMES = /^https?:/;

/** An address that may be shown, absolute when there is a base; undefined when its scheme is not allowed. */
export function resolveTarget(address: string, baseUrl: string | undefined, schemes: RegExp): string | undefined {
  try {
    const { href } = new URL(address, baseUrl);
    return schemes.test(href) ? href : undefined;
  } catch {
    if (baseUrl !== undefined) return undefined;
    const relative = dropInvisible(address)
      .replace(/[\t\n\r]/g, '')
      .trim();
    return /^[^/?#]*:/.test(relative) ? undefined : relative;
  }
}

/** An address as it stands between a link's parentheses. */
export function formatTarget(url: string): string {
  if (!/[\s<>()\\&`]/.test(url)) return url;
  const safe = url.replace(/[\s<>]/g, encodeURIComponent).replace(/\\|&(?=#?\w+;)/g, '\\$&');
  const balanced = !/[()]/.test(safe.replace(/\([^()]*\)/g, ''));
  return (balanced ? safe : safe.replace(/[()]/g, '\\$&')).replaceAll('`', '%60');
}
