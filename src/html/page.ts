import type { ConversionOptions } from '../document/types.js';
import { type PreparedPage, preparePage } from './prepare.js';
import { type FoundThread, readThread } from './threads/index.js';

export interface Page extends PreparedPage {
  url: string | undefined;
  thread: FoundThread | undefined;
}

/** Every stage before extraction. Conversion, `--explain` and training all start here. */
export function readPage(html: string, url: string | undefined, options: Partial<ConversionOptions> = {}): Page {
  const page = preparePage(html, url, options);
  return Object.assign(page, { url, thread: readThread(page, url) });
}
