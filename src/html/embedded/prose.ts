import { createRequire } from 'node:module';
import { decodeHTML } from 'entities/decode';
import { createElement, createText, type Node } from '../../tree/nodes.js';
import { parsePage } from '../parse.js';

const BLOCK_END = /<\/(?:p|div|h[1-6]|li|pre|table|blockquote|section)>/i;
const INLINE_MARKUP = /<\/(?:a|b|i|em|strong|span|code)>|<br\s?\/?>/i;
const MARKDOWN = /^(?:#{1,6} |```|[-*] \S)|\]\((?:https?:|\/)|\*\*\w/m;
const FRONT_MATTER = /^---\n.{0,4000}?\n---\n/s;
const CODE = /=>|\bfunction\s?\(|[;}]\s?[}\n]|\{"|":/g;

export const isHtml = (text: string) => BLOCK_END.test(text) && !text.includes('```');

/** Whether plain text is writing, as opposed to an id, a URL, compiled code or more data. */
function isProse(start: string): boolean {
  const breaks = start.match(/[ \u3000-\u9fff\u0e00-\u0e7f]/g)?.length ?? 0;
  return breaks * 15 > start.length && (start.match(CODE)?.length ?? 0) < 2;
}

export const htmlNodes = (html: string): Node[] => parsePage(html).body.children;

/** The nodes for a string of HTML, Markdown or plain text. */
export function proseNodes(text: string): Node[] {
  if (isHtml(text)) return htmlNodes(text);
  if (MARKDOWN.test(text)) {
    // Loaded here, as almost no page needs it, and conversion cannot wait for an import.
    const MarkdownIt = createRequire(import.meta.url)('markdown-it');
    return htmlNodes(new MarkdownIt({ html: true }).render(text.replace(FRONT_MATTER, '')));
  }
  if (!isProse(text.slice(0, 1000))) return [];
  if (INLINE_MARKUP.test(text)) return [createElement('p', {}, htmlNodes(text))];
  return text.split(/\n+/).map((line) => createElement('p', {}, [createText(decodeHTML(line))]));
}
