import type { Document } from '../../document/types.js';

/** Stands in the Markdown, where the content would be. */
export const UNFILLED_MARK = 'A script fills this part of the page.';
/** Ends each warning about what a page's scripts would show. */
export const RENDER_ADVICE = 'To get what is missing, read the page with render "always".';

/** For a page that was rendered already, or cannot be. */
export function replaceRenderAdvice(document: Document, advice: string): void {
  document.warnings = document.warnings.map((warning) => warning.replace(RENDER_ADVICE, advice));
}
