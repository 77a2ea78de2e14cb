import { PagewellError } from '../errors.js';

export function checkHtmlSize(bytes: number, maxHtmlBytes: number): void {
  if (bytes <= maxHtmlBytes) return;
  throw new PagewellError(
    'TOO_LARGE',
    `The HTML has ${bytes} bytes, above the limit of ${maxHtmlBytes} (PAGEWELL_MAX_HTML_BYTES). Look for a version split into pages.`,
  );
}
