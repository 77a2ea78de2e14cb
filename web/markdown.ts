import MarkdownIt, { type Token } from 'markdown-it';
import { githubSyntax } from './markdown-syntax.js';

/** Our front matter and warning comment. */
const HEAD = /^---\n.*?\n---\n<!--.*?-->\n\n/s;
/** A site's own front matter, which would otherwise be taken for a rule and a heading. */
const FRONT_MATTER = /^---\n(?=[\w"'#])(.{1,16384}?)\n---\n/s;

export interface Heading {
  text: string;
  level: number;
  line: number;
  /** What to mark, for a part of fenced text, which has no heading to show. */
  lines?: Lines;
}

/** Lines count from 0 in the whole text, its head included. */
export interface ParsedMarkdown {
  text: string;
  headings: Heading[];
  /** Where each block, item and row starts, in order. */
  blockLines: number[];
  /** Not yet safe: raw HTML passes through. Those same blocks carry `data-line`. */
  unsafeHtml(): string;
}

/** From one line to another, both included. */
export interface Lines {
  first: number;
  last: number;
  /** In fenced text, which can be one endless line: where it starts in the first line, and ends in the last. */
  columns?: [number, number];
}

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length - 1;

const plainText = (inline: Token | undefined) =>
  (inline?.children ?? []).map(({ type, content }) => (type === 'html_inline' ? '' : content)).join('');

export function parseMarkdown(text: string): ParsedMarkdown {
  const parser = new MarkdownIt({ html: true }).use(githubSyntax);
  const bodyOffset = HEAD.exec(text)?.[0].length ?? 0;
  const firstLine = lineAt(text, bodyOffset);
  const references = {};
  const tokens = parser.parse(text.slice(bodyOffset).replace(FRONT_MATTER, '~~~~\n$1\n~~~~\n'), references);
  const headings: Heading[] = [];
  const blockLines: number[] = [];

  tokens.forEach((token, index) => {
    // The page's policy forbids the style attribute, which is how table cells are aligned.
    const align = String(token.attrGet('style') ?? '').split(':')[1];
    if (align) token.attrs = [['align', align]];

    const isHeading = token.type === 'heading_open';
    if (!token.map || token.type === 'inline' || token.hidden) return;
    const line = firstLine + token.map[0];
    token.attrSet('data-line', String(line));
    blockLines.push(line);
    const title = isHeading && plainText(tokens[index + 1]).trim();
    if (title) headings.push({ text: title, level: Number(token.tag.slice(1)), line });
  });

  const unsafeHtml = () => parser.renderer.render(tokens, parser.options, references);
  return { text, headings, blockLines, unsafeHtml };
}
