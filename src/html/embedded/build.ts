import { createElement, createText, type Node, textOf } from '../../tree/nodes.js';
import { MAX_DEPTH } from './flat-data.js';
import { type Fields, isFields } from './literals.js';
import { htmlNodes, isHtml, proseNodes } from './prose.js';
import { isRichBlock, richNodes } from './rich-text.js';

/** Under a key that promises content, shorter plain text is a label. */
const MIN_PROSE_CHARS = 60;
const [MIN_RECORD_BLOCKS, MIN_RECORD_CHARS] = [3, 300];
const MAX_TITLE_CHARS = 200;

const CONTENT_KEY = /(?:body|content|html|markdown|md|mdx|text|rendered|paragraphs?|answer|readme|description)$/i;
const SUMMARY_KEY = /description$/i;
/** Data for the site's frame, for other pages, or for states that the page is not in. */
const OTHER_KEY =
  /i18n|translation|^messages$|locale|dictionary|footer|^header|nav|menu|cookie|consent|legal|modal|banner|newsletter|related|recommend|popular|trending|recent|latest|^(?:next|prev|more)|^author|seo|^meta|^og|^twitter|config|settings|schema|^(?:notFound|forbidden|unauthorized|error|loading|fallback|template)/i;
const ATTRIBUTES = 'id className href src alt title role lang hidden colSpan rowSpan start aria-hidden'.split(' ');

type ReactElement = ['$', unknown, unknown, Fields];
const isReactElement = (value: unknown): value is ReactElement =>
  Array.isArray(value) && value[0] === '$' && isFields(value[3]);

function attributesOf(props: Fields): Record<string, string> {
  const given = ATTRIBUTES.filter((name) => props[name] && typeof props[name] !== 'object');
  return Object.fromEntries(given.map((name) => [name.replace('Name', '').toLowerCase(), String(props[name])]));
}

/**
 * Turns the writing in a page's data into nodes, in order, using no more than `maxChars` of it. Data often holds other
 * pages too: `ownRecord` is the heading and the body of the record that bears one of the page's titles.
 */
export function buildNodes(data: unknown, pageTitles: string[], maxChars: number) {
  let ownRecord: Node[] | undefined;
  const seen = new Set<string>();
  let left = maxChars;
  const spend = (chars: number) => {
    left -= chars;
    return left >= 0;
  };

  function fromString(text: string, key: string, inList: boolean): Node[] {
    if (!CONTENT_KEY.test(key) || seen.has(text) || !spend(text.length)) return [];
    // A description in plain text is a summary, which would pass for the page and keep it from being rendered.
    if (!isHtml(text) && (SUMMARY_KEY.test(key) || (text.length < MIN_PROSE_CHARS && !inList))) return [];
    seen.add(text);
    return proseNodes(text);
  }

  function fromChildren(children: unknown, depth: number): Node[] {
    if (typeof children === 'string' || typeof children === 'number') return [createText(String(children))];
    if (!Array.isArray(children) || isReactElement(children)) return fromValue(children, '', depth);
    return children.flatMap((child) => fromChildren(child, depth + 1));
  }

  function fromReact([, type, , props]: ReactElement, depth: number): Node[] {
    const { children, dangerouslySetInnerHTML: inner, ...rest } = props;
    const tag = typeof type === 'string' && /^[a-z][a-z\d-]*$/.test(type) ? type : undefined;
    if (tag && /^(?:head|title|meta|link|script|style|noscript|template)$/.test(tag)) return [];
    const html = isFields(inner) && typeof inner.__html === 'string' ? inner.__html : undefined;
    const nodes = html && tag ? htmlNodes(html) : fromChildren(children, depth + 1);
    if (tag) return tag === 'html' || tag === 'body' ? nodes : [createElement(tag, attributesOf(props), nodes)];
    // The code of a client component is not here, so its props are all that can be read.
    if (typeof props.href === 'string') return [createElement('a', { href: props.href }, nodes)];
    return 'strategy' in props ? [] : fromFields(rest, depth + 1).concat(nodes);
  }

  function fromFields(fields: Fields, depth: number, parentKey = ''): Node[] {
    if (isRichBlock(fields)) return richNodes(fields, spend, depth);
    const nodes = Object.entries(fields).flatMap(([key, value]) =>
      OTHER_KEY.test(key) ? [] : fromValue(value, key === 'value' ? parentKey : key, depth + 1),
    );
    const named = fields.title ?? fields.headline ?? fields.heading ?? fields.question;
    const title = isFields(named) ? named.rendered : named;
    if (nodes.length === 0 || typeof title !== 'string' || title.length > MAX_TITLE_CHARS) return nodes;
    const record = [createElement('h2', {}, [createText(title)]), ...nodes];
    const bearsPageTitle = pageTitles.some((own) => title.length * 2 > own.length && own.includes(title));
    const isBody = () => nodes.length >= MIN_RECORD_BLOCKS || nodes.map(textOf).join('').length >= MIN_RECORD_CHARS;
    if (bearsPageTitle && isBody()) ownRecord = record;
    return record;
  }

  function fromValue(value: unknown, key: string, depth: number, inList = false): Node[] {
    if (depth > MAX_DEPTH) return [];
    if (typeof value === 'string') return fromString(value, key, inList);
    if (isReactElement(value)) return fromReact(value, depth);
    if (Array.isArray(value)) return value.flatMap((item) => fromValue(item, key, depth + 1, true));
    return isFields(value) ? fromFields(value, depth, key) : [];
  }

  return { all: fromValue(data, '', 0), ownRecord };
}
