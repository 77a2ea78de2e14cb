import MarkdownIt, { type StateInline, type Token } from 'markdown-it';
import type { ConversionOptions, Range } from '../document/types.js';
import { carriesPayload, createShortener } from '../markdown/short-links.js';

type Wanted = Pick<ConversionOptions, 'links' | 'images'>;
type Kept = Wanted & { retarget?: (url: string) => string; retargetImage?: (url: string) => string | undefined };

interface Edit extends Range {
  text?: string;
}

/** Where the token after this one stands in the source. `labelEnd` is the `]` that ends a link's text. */
type LinkRange = Range & { labelEnd: number };

const VERBATIM_HTML = /<(?:pre|code|script|style|textarea)\b/i;
/** What would open a block if a link's text came to start a line, less the mark that needs the backslash. */
const BLOCK_OPENING = /^(?:\d{1,9}(?=[.)]\s)|(?=(?:#{1,6}|[-+*>])\s))/;

/** An inline rule that consumes nothing, since markdown-it keeps no positions within a block. */
function notePlace(state: StateInline, silent: boolean): boolean {
  const start = state.pos;
  if (silent || !'[!<'.includes(state.src.charAt(start))) return false;
  state.md.inline.skipToken(state);
  const end = state.pos;
  state.pos = start;
  if (end === start + 1) return false;
  const labelEnd = state.src[start] === '[' ? state.md.helpers.parseLinkLabel(state, start, true) : end;
  state.push('place', '', 0).meta = { start, end, labelEnd };
  return false;
}

// Footnotes look like reference links to a parser that does not know them.
const isFootnote = ({ meta }: Token) => String(meta?.label).startsWith('^');
const placeOf = (token: Token | undefined) =>
  token?.type === 'place' ? (token.meta as unknown as LinkRange) : undefined;

function* editsOf(source: string, tokens: Token[], isRow: boolean, kept: Kept): Generator<Edit> {
  const { links, images, retarget, retargetImage } = kept;
  for (const [index, token] of tokens.entries()) {
    const place = placeOf(tokens[index - 1]);
    if (!place || isFootnote(token)) continue;
    const { start, end, labelEnd } = place;
    if (token.type === 'image' && !images) {
      // In a table, an icon's label is the cell's value.
      yield { start, end, text: isRow ? token.content : '' };
    } else if (token.type === 'image') {
      const target = retargetImage?.(String(token.attrGet('src')));
      if (target) yield { start, end, text: `![${token.content}](${target})` };
    } else if (token.type === 'html_inline') {
      const isImage = /^<img\s/i.test(token.content);
      if (isImage && !images) yield { start, end, text: isRow ? /\salt="([^"]*)"/.exec(token.content)?.[1] : '' };
      if (links === 'none' && /^<\/?a[\s>]/i.test(token.content)) yield { start, end };
    } else if (token.type === 'link_open' && token.markup !== 'autolink') {
      const inner = tokens[index + 2]?.type === 'image' ? placeOf(tokens[index + 1]) : undefined;
      const isEmptied = !images && !isRow && inner?.start === start + 1 && inner.end === labelEnd;
      const href = String(token.attrGet('href'));
      if (links !== 'none' && !isEmptied && !(links === 'short' && carriesPayload(href))) {
        const at = labelEnd + ']('.length;
        if (retarget && href && source.startsWith(`](${href}`, labelEnd))
          yield { start: at, end: at + href.length, text: retarget(href) };
        continue;
      }
      const digits = BLOCK_OPENING.exec(source.slice(start + 1, labelEnd))?.[0];
      yield digits === undefined
        ? { start, end: start + 1 }
        : { start, end: start + 1 + digits.length, text: `${digits}\\` };
      yield { start: labelEnd, end };
    }
  }
}

function applyEdits(source: string, edits: Edit[]): string {
  let result = '';
  let position = 0;
  for (const { start, end, text = '' } of edits.sort((a, b) => a.start - b.start)) {
    result += source.slice(position, start) + text;
    position = end;
  }
  return result + source.slice(position);
}

/** An emptied line would end the block, and a new indent would turn it into code. */
function asOneBlock(edited: string, source: string): string {
  const lines = edited.replace(/^[ \t]*\n/gm, '');
  return lines && source.slice(0, source.search(/\S/)) + lines.trimStart();
}

/** Shortens or takes out link targets or images, and leaves the rest as written: a rewrite would garble syntax that we do not know. */
export function withoutTargets(markdown: string, { links, images }: Wanted, url: string | undefined): string {
  return editLinks(markdown, { links, images, retarget: links === 'short' ? createShortener(url) : undefined });
}

/** Gives each link the target that `retarget` names for it. Code that looks like a link stays as it is. */
export const withTargets = (markdown: string, retarget: (url: string) => string): string =>
  editLinks(markdown, { links: 'inline', images: true, retarget });

export const withImageTargets = (markdown: string, retargetImage: Kept['retargetImage']): string =>
  editLinks(markdown, { links: 'inline', images: true, retargetImage });

function editLinks(markdown: string, kept: Kept): string {
  const parser = new MarkdownIt({ html: true });
  parser.validateLink = () => true;
  parser.inline.ruler.before('text', 'place', notePlace);
  const blocks: Token[] = [];
  const references = {};
  parser.block.parse(markdown, parser, references, blocks);
  const lineStarts = [0, ...Array.from(markdown.matchAll(/\n/g), ({ index }) => index + 1)];
  const rangeOf = ([first = 0, next = 0]: number[]) => ({
    start: lineStarts[first] ?? 0,
    end: lineStarts[next] ?? markdown.length,
  });

  const edits: Edit[] = [];
  const imageLabels = new Set<unknown>();
  let done = 0;
  for (const { type, map, content } of blocks) {
    const holdsText =
      type === 'inline' || type === 'tr_open' || (type === 'html_block' && !VERBATIM_HTML.test(content));
    if (!holdsText || !map) continue;
    const { start, end } = rangeOf(map);
    if (start < done) continue;
    done = end;
    const source = markdown.slice(start, end);
    const tokens: Token[] = [];
    parser.inline.parse(source, parser, references, tokens);
    for (const token of tokens) if (token.type === 'image' && kept.images) imageLabels.add(token.meta?.label);
    const inner = [...editsOf(source, tokens, type === 'tr_open', kept)];
    if (inner.length) edits.push({ start, end, text: asOneBlock(applyEdits(source, inner), source) });
  }
  for (const block of kept.links === 'none' ? blocks : []) {
    const isTarget = block.type === 'reference_definition' && block.level === 0 && !isFootnote(block);
    if (isTarget && block.map && !imageLabels.has(block.meta?.label)) edits.push(rangeOf(block.map));
  }
  return applyEdits(markdown, edits);
}
