// Builds a document from a reply's fields.
import MarkdownIt from 'markdown-it';
import type { Document } from '../../document/types.js';
import { toLine } from '../../html/metadata/text.js';
import { PageIndex } from '../../html/page-index.js';
import { parsePage } from '../../html/parse.js';
import { type PostData, writePosts } from '../../html/threads/write.js';
import { normalizeWidgets } from '../../html/widgets/index.js';
import { writeMarkdown } from '../../markdown/write.js';
import { setChildren } from '../../tree/edit.js';
import { createElement, createText, type Element, type Node, textOf } from '../../tree/nodes.js';
import { childElements } from '../../tree/search.js';
import { RouteFailure, type RouteJob } from './adapter.js';

type Fact = string | false | null | undefined;
type Content = Node | Fact;

export const element = (name: string, content: Content[], attributes?: Element['attributes']) =>
  createElement(
    name,
    attributes,
    content.flatMap((item) => (!item ? [] : typeof item === 'string' ? createText(item) : item)),
  );

export const fenced = (code: string, language: string) =>
  element('pre', [element('code', [code], { class: `language-${language}` })]);

/** A line of those facts that are known. */
export const facts = (...items: Fact[]) => element('p', [items.filter(Boolean).join(' · ')]);

export const linkTo = (href: string) => element('a', [href], { href });

/** For content whose links count from another address than the document's. */
export function rebase(parent: Element, base: string | undefined): Element {
  for (const child of childElements(parent)) {
    for (const name of ['href', 'src']) {
      const address = child.attributes[name];
      if (address && address[0] !== '#') child.attributes[name] = URL.parse(address, base)?.href ?? address;
    }
    rebase(child, base);
  }
  return parent;
}

/** Parsed alone, so that a tag left open cannot swallow what follows. */
export const fromHtml = (html: string) => element('div', parsePage(`<body>${html}`).body.children);

/** GFM shows these tags as text, as one that is merely mentioned would swallow all that follows. */
const FILTERED_TAG = /<(?=\/?(?:title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext)[\s/>])/gi;

export const fromMarkdown = (text: string) =>
  fromHtml(new MarkdownIt({ html: true }).render(text).replace(FILTERED_TAG, '&lt;'));

/** Of a field that is written as HTML. */
export const plainText = (html: string) => textOf(fromHtml(html)).trim();

interface Page {
  title: string | undefined;
  content: Content[];
  warnings?: Fact[];
  /** Another try may give more. */
  isPartial?: boolean;
}

export function compose(
  { title, content, warnings = [], isPartial }: Page,
  { url, options: { links, images } }: Pick<RouteJob, 'options'> & { url?: string },
  source: Document['source'] = 'api',
): Document {
  const page = parsePage('');
  setChildren(page.body, element('div', [title && element('h1', [title]), ...content]).children);
  const widgetWarnings = normalizeWidgets({ ...page, index: new PageIndex(page.root) }, url);
  return {
    ...writeMarkdown(page.body, { baseUrl: url, pageUrl: url, links, images }),
    metadata: title ? { title: toLine(title) } : {},
    source,
    warnings: [...warnings.flatMap((warning) => warning || []), ...widgetWarnings],
    ...(isPartial && { isPartial }),
  };
}

interface Thread extends Omit<Page, 'content'> {
  about: Fact[];
  posts: PostData[];
  /** What the thread is known to lack, and why. */
  gap: string;
  failure: RouteFailure | undefined;
}

export function describeThread({ title, about, posts, gap, failure, warnings = [] }: Thread, job: RouteJob): Document {
  const missing = gap && `Missing from the thread: ${gap}. ${failure?.message ?? ''}`.trim();
  const content = [facts(...about), ...writePosts(posts)];
  return compose({ title, content, warnings: [missing, ...warnings], isPartial: Boolean(gap && failure) }, job);
}

interface Release {
  name: string;
  version: string;
  summary?: Fact;
  /** By label, in order. Those without a value are left out. */
  fields: Record<string, Fact>;
  readme: Element | RouteFailure | undefined;
  warnings?: string[];
}

export function describeRelease({ name, version, summary, fields, readme, warnings = [] }: Release, job: RouteJob) {
  const items = Object.entries({ Version: version, ...fields }).map(
    ([label, value]) => value && element('li', [`${label}: `, /^https?:\/\/\S+$/.test(value) ? linkTo(value) : value]),
  );
  const failed = readme instanceof RouteFailure;
  if (failed) warnings.push(`The README could not be read. ${readme.message}`);
  const body = failed ? undefined : (readme ?? element('p', ['The registry has no README for this version.']));
  const content = [summary && element('p', [summary]), element('ul', items), body];
  return compose({ title: `${name} ${version}`, content, warnings, isPartial: failed }, job);
}
