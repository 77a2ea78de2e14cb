/** The document trees of Contentful, Sanity, ProseMirror, Lexical, Slate and their like, which share one shape. */
import { createElement, createText, type Node } from '../../tree/nodes.js';
import { MAX_DEPTH } from './flat-data.js';
import { type Fields, isFields } from './literals.js';

const TAGS: [RegExp, string][] = [
  [/^(?:paragraph|p|normal)$/, 'p'],
  [/^(?:listitem|li)$/, 'li'],
  [/^(?:orderedlist|numberedlist|ol)$/, 'ol'],
  [/^(?:(?:unordered|bullet|bulleted)?list|ul)$/, 'ul'],
  [/^(?:blockquote|quote)$/, 'blockquote'],
  [/^(?:codeblock|pre)$/, 'pre'],
  [/^(?:hyperlink|link|a)$/, 'a'],
  [/^table$/, 'table'],
  [/^(?:tablerow|tr)$/, 'tr'],
  [/^(?:tableheader(?:cell)?|th)$/, 'th'],
  [/^(?:tablecell|td)$/, 'td'],
  [/^(?:hardbreak|linebreak|br)$/, 'br'],
  [/^(?:bold|strong|b)$/, 'strong'],
  [/^(?:italic|em|i)$/, 'em'],
  [/^code$/, 'code'],
];

const firstString = (...values: unknown[]) => values.find((value) => typeof value === 'string');
const childrenOf = (node: Fields) => [node.content, node.children].find(Array.isArray) as unknown[] | undefined;
const detailsOf = (node: Fields): Fields => [node.data, node.attrs].find(isFields) ?? node;

function tagOf(node: Fields): string | undefined {
  const kind = firstString(node.nodeType, node.type, node.style, node.tag)?.slice(0, 30) ?? '';
  const name = kind.toLowerCase().replace(/[-_]/g, '');
  const [heading, digit] = /^(?:heading|h(?=\d))([1-6])?$/.exec(name) ?? [];
  if (!heading) return TAGS.find(([pattern]) => pattern.test(name))?.[1];
  const { level, tag } = detailsOf(node);
  return `h${digit ?? (typeof level === 'number' ? Math.min(Math.max(Math.trunc(level), 1), 6) : (/[1-6]/.exec(firstString(tag) ?? '')?.[0] ?? 2))}`;
}

export const isRichBlock = (node: Fields) =>
  childrenOf(node) !== undefined && /^(?:p|h\d|[ou]l|blockquote|pre|table)$/.test(tagOf(node) ?? '');

function linkAttributes(node: Fields) {
  const { uri, href, url } = detailsOf(node);
  return { href: firstString(uri, href, url) };
}

function marked(text: string, marks: unknown): Node {
  let node: Node = createText(text);
  for (const mark of Array.isArray(marks) ? marks.slice(0, 4) : []) {
    const fields = isFields(mark) ? mark : { type: mark };
    const tag = tagOf(fields);
    if (tag) node = createElement(tag, tag === 'a' ? linkAttributes(fields) : {}, [node]);
  }
  return node;
}

/** `spend` is told each text's length, and says whether it may still be used. */
export function richNodes(node: unknown, spend: (chars: number) => boolean, depth: number): Node[] {
  if (!isFields(node) || depth > MAX_DEPTH) return [];
  const children = childrenOf(node);
  const text = children ? undefined : firstString(node.text, node.value);
  if (text !== undefined) return spend(text.length) ? [marked(text, node.marks)] : [];
  const nodes = (children ?? []).flatMap((child) => richNodes(child, spend, depth + 1));
  const tag = tagOf(node);
  // Sanity has no lists, only blocks that say they are items.
  if (node.listItem) return [createElement('ul', {}, [createElement('li', {}, nodes)])];
  return tag ? [createElement(tag, tag === 'a' ? linkAttributes(node) : {}, nodes)] : nodes;
}
