/** The document trees of Contentful, Sanity, ProseMirror, Lexical, Slate and their like, which share one shape. */
import { createElement, createText, type Node } from '../../tree/nodes.js';
import { MAX_DEPTH } from './flat-data.js';
import { type Fields, isFields } from './literals.js';

/** Each tag, and its other names in lower case. */
const TAGS = Object.entries({
  p: 'paragraph normal',
  li: 'listitem',
  ol: 'orderedlist numberedlist',
  ul: 'list unorderedlist bulletlist bulletedlist',
  blockquote: 'quote',
  pre: 'codeblock',
  a: 'hyperlink link',
  table: '',
  tr: 'tablerow',
  th: 'tableheader tableheadercell',
  td: 'tablecell',
  br: 'hardbreak linebreak',
  strong: 'bold b',
  em: 'italic i',
  code: '',
}).map(([tag, names]) => [tag, ...(names.match(/\w+/g) ?? [])]);

const firstString = (...values: unknown[]) => values.find((value) => typeof value === 'string');
const childrenOf = (node: Fields) => [node.content, node.children].find(Array.isArray) as unknown[] | undefined;
const detailsOf = (node: Fields): Fields => [node.data, node.attrs].find(isFields) ?? node;

function tagOf(node: Fields): string | undefined {
  const kind = firstString(node.nodeType, node.type, node.style, node.tag)?.slice(0, 30) ?? '';
  const name = kind.toLowerCase().replace(/[-_]/g, '');
  const [heading, digit] = /^(?:heading|h(?=\d))([1-6])?$/.exec(name) ?? [];
  if (!heading) return TAGS.find((names) => names.includes(name))?.[0];
  const { level, tag } = detailsOf(node);
  const rank = typeof level === 'number' ? `${level}` : firstString(tag);
  return `h${digit ?? rank?.match(/[1-6]/)?.[0] ?? 2}`;
}

export const isRichBlock = (node: Fields) =>
  childrenOf(node) !== undefined && /^(?:p|h\d|[ou]l|blockquote|pre|table)$/.test(tagOf(node) ?? '');

function wrap(nodes: Node[], node: Fields): Node[] {
  const tag = tagOf(node);
  const { uri, href, url } = detailsOf(node);
  return tag ? [createElement(tag, tag === 'a' ? { href: firstString(uri, href, url) } : {}, nodes)] : nodes;
}

/** `spend` is told each text's length, and says whether it may still be used. */
export function richNodes(node: unknown, spend: (chars: number) => boolean, depth: number): Node[] {
  if (!isFields(node) || depth > MAX_DEPTH) return [];
  const children = childrenOf(node);
  const text = children ? undefined : firstString(node.text, node.value);
  if (text !== undefined) {
    const marks = [node.marks]
      .flat()
      .slice(0, 4)
      .map((mark) => (isFields(mark) ? mark : { type: mark }));
    return spend(text.length) ? marks.reduce<Node[]>(wrap, [createText(text)]) : [];
  }
  const nodes = (children ?? []).flatMap((child) => richNodes(child, spend, depth + 1));
  // Sanity has no lists, only blocks that say they are items.
  return node.listItem ? [createElement('ul', {}, [createElement('li', {}, nodes)])] : wrap(nodes, node);
}
