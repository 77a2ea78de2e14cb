import MarkdownIt, { type StateInline, type Token } from 'markdown-it';
import footnotes from 'markdown-it-footnote';

/** Our front matter and warning comment. */
const HEAD = /^---\n.*?\n---\n<!--.*?-->\n\n/s;
/** A site's own front matter, which would otherwise be taken for a rule and a heading. */
const FRONT_MATTER = /^---\n(?=[\w"'#])(.{1,16384}?)\n---\n/s;

export interface Heading {
  text: string;
  level: number;
  line: number;
}

/** Lines count from 0 in the whole text, its head included. */
export interface ParsedMarkdown {
  text: string;
  bodyOffset: number;
  headings: Heading[];
  /** Where each heading and each outermost block starts, in order. */
  blockLines: number[];
  /** Not yet safe: raw HTML passes through. Those same blocks carry `data-line`. */
  unsafeHtml(): string;
}

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length - 1;

/** TeX is shown as it is written, or its underscores and backslashes would be read as Markdown. */
function math(state: StateInline, silent: boolean): boolean {
  if (state.src[state.pos] !== '$') return false;
  const formula = /\$\$[^$`]+\$\$|\$(?=\S)(?:\\.|[^$`\n\\])+(?<=\S)\$(?!\d)/y;
  formula.lastIndex = state.pos;
  const [tex] = formula.exec(state.src) ?? [];
  if (!tex || formula.lastIndex > state.posMax) return false;
  if (!silent) state.push('code_inline', 'code', 0).content = tex;
  state.pos = formula.lastIndex;
  return true;
}

const plainText = (inline: Token | undefined) =>
  (inline?.children ?? []).map(({ type, content }) => (type === 'html_inline' ? '' : content)).join('');

function createParser() {
  const parser = new MarkdownIt({ html: true }).use(footnotes);
  parser.inline.ruler.before('escape', 'math', math);
  // Notes stay where they are written: gathering them drops those that a section or a passage does not cite.
  parser.disable(['footnote_tail', 'footnote_inline']);
  const withLabel = (write: (label: string) => string) => (tokens: Token[], index: number) =>
    write(parser.utils.escapeHtml(String(tokens[index]?.meta?.label)));
  Object.assign(parser.renderer.rules, {
    footnote_ref: withLabel((label) => `<sup><a href="#note-${label}">[${label}]</a></sup>`),
    footnote_reference_open: withLabel((label) => `<dl id="note-${label}"><dt>[${label}]</dt><dd>`),
    footnote_reference_close: () => '</dd></dl>',
  });
  return parser;
}

export function parseMarkdown(text: string): ParsedMarkdown {
  const parser = createParser();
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
    if (!token.map || token.type === 'inline' || (token.level > 0 && !isHeading)) return;
    const line = firstLine + token.map[0];
    token.attrSet('data-line', String(line));
    blockLines.push(line);
    const title = isHeading && plainText(tokens[index + 1]).trim();
    if (title) headings.push({ text: title, level: Number(token.tag.slice(1)), line });
  });

  const unsafeHtml = () => parser.renderer.render(tokens, parser.options, references);
  return { text, bodyOffset, headings, blockLines, unsafeHtml };
}
