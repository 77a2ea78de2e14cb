import { type Element, type Node, textOf } from '../tree/nodes.js';
import { find, firstText, hasText } from '../tree/search.js';
import { BLOCKS, HEADINGS } from '../tree/tags.js';
import { formatAddress, IMAGE_SCHEMES, LINK_SCHEMES } from './addresses.js';
import { dropInvisible, toOneLine } from './characters.js';
import type { MarkKind } from './emphasis.js';
import { escapeLabel } from './escape.js';
import { carriesPayload, isActionLabel } from './short-links.js';
import type { Handler, Writer } from './writer.js';

/** Real nesting stops well short of this. */
const MAX_MARKS = 8;
/** Keeps the cost of nested links and code spans linear. */
const MAX_SEARCH_DEPTH = 12;

export function withMark(kind: MarkKind, element: Element, writer: Writer): void {
  const { marks } = writer.inline;
  // `<b><strong>` is one emphasis said twice, while `<em>` in `<em>` is a second level.
  const nests = element.name === 'em' || element.name === 'strong' || kind === 'sub' || kind === 'sup';
  const repeated = marks.some((mark) => mark.kind === kind && !(nests && mark.tag === element.name));
  const isMarked = !repeated && marks.length < MAX_MARKS && !(kind === 'strong' && writer.context === 'heading');
  if (isMarked) writer.inline.pushMark(kind, element.name);
  writer.visitChildren(element);
  if (isMarked) writer.inline.popMark();
}

const marked =
  (kind: MarkKind): Handler =>
  (element, writer) =>
    withMark(kind, element, writer);

export function withLink(url: string | undefined, writer: Writer, writeLabel: () => void, isCard = false): void {
  const { inline } = writer;
  const isLinked = url !== undefined && !inline.marks.some((mark) => mark.kind === 'link');
  if (isLinked) inline.pushMark('link', 'a', url, isCard);
  writeLabel();
  if (isLinked) inline.popMark();
}

const isPayloadLink = ({ attributes }: Element, writer: Writer) =>
  writer.options.links === 'short' && carriesPayload(attributes.href ?? '');

/** The address to link to, if one is to be written. */
function addressOf(link: Element, writer: Writer): string | undefined {
  const { href } = link.attributes;
  const url = href === undefined ? undefined : writer.resolve(href, LINK_SCHEMES);
  if (url === undefined || !(writer.options.links === 'none' || isPayloadLink(link, writer))) return url;
  const text = toOneLine(textOf(link));
  if (text) writer.recordLink(url, text);
  return undefined;
}

const writeLink: Handler = (element, writer) => {
  if (element.attributes.name) writer.passId(element.attributes.name, element);
  if (isPayloadLink(element, writer) && isActionLabel(toOneLine(textOf(element)))) return;
  const url = addressOf(element, writer);
  const isCard =
    url !== undefined &&
    find(element, ({ name }) => BLOCKS.has(name), MAX_SEARCH_DEPTH) !== undefined &&
    hasText(element);
  const heading = isCard && find(element, (inner) => HEADINGS.has(inner.name) && hasText(inner));
  if (heading && writer.context === 'paragraph') {
    writer.cardLink = { heading, url };
    writer.visitChildren(element);
  } else {
    withLink(url, writer, () => writer.visitChildren(element), isCard);
  }
};

const writeImage: Handler = ({ attributes }, writer) => {
  if (!writer.options.images && writer.context !== 'cell') return;
  const { src, alt = '' } = attributes;
  const url = src && writer.options.images ? writer.resolve(src, IMAGE_SCHEMES) : undefined;
  if (url) writer.inline.add('markup', `![${escapeLabel(alt)}](${formatAddress(url)})`);
  else if (alt) writer.inline.addText(` ${alt} `);
};

const writeBreak: Handler = (_, writer) => {
  if (writer.inline.wantsBreak) writer.endBlock();
  else writer.inline.wantsBreak = true;
};

function codeOf(node: Node): string {
  if (node.type === 'text') return node.value;
  if (node.name === 'br') return ' ';
  let code = '';
  let afterKey = false;
  for (const child of node.children) {
    const isKey = child.type === 'element' && child.name === 'kbd';
    code += isKey && afterKey ? ` ${codeOf(child)}` : codeOf(child);
    afterKey = isKey;
  }
  return code;
}

const writeCode: Handler = (element, writer) => {
  const [first] = element.children;
  const isPlain = element.children.length === 1 && first?.type === 'text';
  if (!isPlain && find(element, ({ name }) => BLOCKS.has(name) || name === '#math', MAX_SEARCH_DEPTH))
    return writer.visitChildren(element);
  const code = dropInvisible(codeOf(element))
    .replace(/(?<! ) *[\t\n\f\r\u2028\u2029][ \t\n\f\r\u2028\u2029]*/g, ' ')
    .replace(/(?<!^)\xa0(?!$)/g, ' ');
  if (code === '') return;
  // A code span cannot hold a link, but a link can hold the whole span.
  const link = isPlain ? undefined : find(element, (inner) => inner.name === 'a' && hasText(inner));
  const url = link && toOneLine(textOf(link)) === code.trim() ? addressOf(link, writer) : undefined;
  withLink(url, writer, () => writer.inline.add('code', code));
};

const writeQuotation: Handler = (element, writer) => {
  const isQuoted = /^\s*["'“‘«„「]/.test(firstText(element)?.value ?? '');
  if (!isQuoted) writer.inline.addText('“');
  writer.visitChildren(element);
  if (!isQuoted) writer.inline.addText('”');
};

export const PHRASE_HANDLERS: Record<string, Handler> = {
  a: writeLink,
  img: writeImage,
  br: writeBreak,
  q: writeQuotation,
  'code kbd samp tt': writeCode,
  'em i var dfn': marked('em'),
  'strong b': marked('strong'),
  'del s strike': marked('del'),
  sub: marked('sub'),
  sup: marked('sup'),
  '#footnote-reference': ({ attributes }, { inline }) => inline.add('markup', `[^${attributes.label}]`),
};
