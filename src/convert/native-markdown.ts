import MarkdownIt, { type Token } from 'markdown-it';
import { parseDocument } from 'yaml';
import type { ConversionOptions, Document, Heading, Link, Metadata } from '../document/types.js';
import { convertHtmlPage } from '../html/convert.js';

const FRONT_MATTER = /^---\n(?=[\w"'#])([\s\S]{1,16384}?)\n---(?:\n|$)/;
const EXPLICIT_ID = /\s?\{#([\w-]+)\}$/;
const MAX_METADATA_CHARS = 500;

/** Markdown as its site wrote it, with the headings and links that views need. */
export function convertMarkdown(text: string, url: string | undefined, options: ConversionOptions): Document {
  const unixText = text.replace(/\r\n?/g, '\n');
  const markdown = unixText.trim() ? `${unixText.trimEnd()}\n` : '';
  const [frontMatter = '', yaml = ''] = FRONT_MATTER.exec(markdown) ?? [];
  const content = markdown.slice(frontMatter.length);
  const parser = new MarkdownIt({ html: true });
  const tokens = parser.parse(content, {});
  const headings = headingsOf(tokens, content, frontMatter.length);
  const title = headings.find(({ level }) => level === 1)?.text.slice(0, MAX_METADATA_CHARS);
  const metadata = { ...(title && { title }), ...metadataOf(yaml) };

  if (options.links === 'inline' && options.images && !options.selector) {
    return { markdown, metadata, headings, links: linksOf(tokens, url), source: 'native-markdown', warnings: [] };
  }
  // These options change the content, which only the tree can do safely.
  const html = parser.renderer.render(tokens, parser.options, {});
  return { ...convertHtmlPage(html, url, { ...options, mode: 'full' }).document, metadata, source: 'native-markdown' };
}

function metadataOf(yaml: string): Metadata {
  const fields = parseDocument(yaml, { logLevel: 'silent' });
  const metadata: Metadata = {};
  for (const key of ['title', 'description', 'author', 'lang'] as const) {
    const value = fields.get(key);
    if (typeof value !== 'string' || !value.trim()) continue;
    metadata[key] = value
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim()
      .slice(0, MAX_METADATA_CHARS);
  }
  return metadata;
}

function plainText(tokens: Token[]): string {
  const parts = tokens.map(({ type, content }) =>
    type.endsWith('break') ? ' ' : type === 'html_inline' ? '' : content,
  );
  return parts.join('').trim();
}

function headingsOf(tokens: Token[], content: string, contentOffset: number): Heading[] {
  const headings: Heading[] = [];
  let line = 0;
  let lineStart = 0;
  tokens.forEach(({ type, tag, map }, index) => {
    if (type !== 'heading_open' || !map) return;
    for (; line < map[0]; line++) lineStart = content.indexOf('\n', lineStart) + 1;
    const text = plainText(tokens[index + 1]?.children ?? []);
    const id = EXPLICIT_ID.exec(text)?.[1];
    headings.push({
      text: text.replace(EXPLICIT_ID, ''),
      level: Number(tag.slice(1)),
      ids: id ? [id] : [],
      offset: contentOffset + lineStart,
    });
  });
  return headings;
}

function linksOf(tokens: Token[], baseUrl: string | undefined): Link[] {
  const links = new Map<string, Link>();
  for (const { children } of tokens) {
    let opened = 0;
    children?.forEach(({ type }, index) => {
      if (type === 'link_open') opened = index;
      if (type !== 'link_close') return;
      const target = String(children[opened]?.attrGet('href') ?? '');
      const url = URL.canParse(target, baseUrl) ? new URL(target, baseUrl).href : '';
      if (!/^(?:https?|mailto|tel):/.test(url) || links.has(url)) return;
      links.set(url, { text: plainText(children.slice(opened, index)), url });
    });
  }
  return [...links.values()];
}
