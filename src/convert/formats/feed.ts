import { PagewellError } from '../../failures/errors.js';
import { writePosts } from '../../html/threads/write.js';
import { linesOf, parseXml } from '../../office/xml.js';
import { type Element, textOf } from '../../tree/nodes.js';
import { childElements, hasText } from '../../tree/search.js';
import { fromText } from '../decode.js';
import type { Converter } from '../format.js';
import { compose, element, facts, fromHtml, linkTo, plainText, rebase } from '../routes/compose.js';
import { convertText } from '../text.js';

const MARKUP = /<\/\w|<!--|<(?:p|br|hr|li|img)[\s/>]|&#?\w+;/i;

/** Nothing if the XML is cut short, or nests too deep to walk. */
function rootOf(xml: string): Element | undefined {
  try {
    const { top, isCut } = parseXml(xml, undefined, (name) => name.toLowerCase());
    return isCut ? undefined : top;
  } catch (error) {
    if (error instanceof PagewellError) return undefined;
    throw error;
  }
}

const all = (parent: Element, name: string) => childElements(parent).filter((child) => child.name === name);
/** The child with the first of these names that has any content. */
const field = (parent: Element, ...names: string[]) =>
  names.flatMap((name) => all(parent, name)).find((child) => hasText(child) || childElements(child).length > 0);
const baseOf = (node: Element | undefined, url: string | undefined): string | undefined =>
  node ? (URL.parse(node.attributes['xml:base'] ?? '', baseOf(node.parent, url))?.href ?? url) : url;

function lineOf(parent: Element, ...names: string[]): string | undefined {
  const found = field(parent, ...names);
  const text = found && textOf(found).trim();
  if (text && found.attributes.type === 'html') return plainText(text);
  // RSS's titles are text, but often keep HTML's entities.
  return found?.parent?.name === 'item' ? text?.replace(/&#?\w+;/g, (entity) => textOf(fromHtml(entity))) : text;
}

function linkOf(parent: Element, url: string | undefined, relation = 'alternate'): string | undefined {
  const links = [...all(parent, 'link'), ...all(parent, 'atom:link')];
  const link = links.find(({ attributes }) => (attributes.rel ?? 'alternate') === relation);
  const address = link && (link.attributes.href ?? textOf(link).trim());
  return address && URL.parse(address, baseOf(link, url))?.href;
}

function contentOf(body: Element | undefined, isRss: boolean): Element {
  if (!body || childElements(body).length > 0) return element('div', body?.children ?? []);
  const text = textOf(body);
  // Atom says whether its text is HTML. RSS does not, and `Vec<T>` is no tag.
  if (isRss ? MARKUP.test(text) : /html/.test(body.attributes.type ?? '')) return fromHtml(text);
  const paragraphs = text.split(/\n\s*\n/).map((paragraph) => element('p', linesOf(paragraph.trim())));
  return element('div', paragraphs);
}

function entryOf(entry: Element, url: string | undefined) {
  const [id, isRss] = [lineOf(entry, 'id', 'guid'), entry.name === 'item'];
  const link = linkOf(entry, url) || (/^https?:/.test(id ?? '') && isRss ? id : undefined);
  const media = field(entry, 'media:group') ?? entry;
  const body =
    field(entry, 'content:encoded', 'content', 'description', 'summary') ?? field(media, 'media:description');
  const content = rebase(contentOf(body, isRss), baseOf(body, isRss ? (link ?? url) : url));
  const date = lineOf(entry, 'published', 'pubdate', 'dc:date', 'updated');
  const updated = lineOf(entry, 'updated');
  const [file] = [...all(entry, 'enclosure'), ...all(entry, 'content')];
  const address = file?.attributes.url ?? file?.attributes.src;
  const author = field(entry, 'dc:creator', 'author');
  return {
    id,
    link,
    content,
    title: lineOf(entry, 'title'),
    author: author && (lineOf(author, 'name') ?? textOf(author).trim()),
    date,
    updated: updated !== date && updated,
    attachment: linkOf(entry, url, 'enclosure') ?? (address && URL.parse(address, baseOf(file, url))?.href),
  };
}

/** RSS 0.9 to 2.0, or Atom. */
export function parseFeed(xml: string, url: string | undefined) {
  const root = rootOf(xml);
  if (!root) return undefined;
  const [channel = root] = all(root, 'channel');
  const entries = [...new Set([channel, root])].flatMap((parent) => [...all(parent, 'item'), ...all(parent, 'entry')]);
  return {
    title: lineOf(channel, 'title'),
    description: lineOf(channel, 'subtitle', 'description'),
    next: linkOf(channel, url, 'next'),
    entries: entries.map((entry) => entryOf(entry, url)),
  };
}

const convertFeed = fromText((text, job) => {
  const feed = job.options.mode === 'full' || job.lines ? undefined : parseFeed(text, job.url);
  if (!feed?.entries.length) return convertText(text, 'xml', job.lines);
  const posts = feed.entries.map(({ title, author, date, updated, link, attachment, content }) => ({
    // An entry goes by its title, as a post does by its author.
    author: title ?? date ?? 'Untitled',
    body: [
      element('div', [
        facts(author, title && date, updated && `updated ${updated}`),
        link && element('p', [linkTo(link)]),
        content,
        attachment && element('p', ['Attachment: ', linkTo(attachment)]),
      ]),
    ],
  }));
  const content = [facts(feed.description), ...writePosts(posts)];
  const document = compose({ title: feed.title, content }, job, 'feed');
  return { ...document, ...(feed.next?.startsWith('http') && { continuation: { url: feed.next } }) };
});

/** As XML, a feed names its own encoding. */
export const convert: Converter = (job, format, timeBudgetMs) =>
  convertFeed(job, { ...format, kind: 'text', language: 'xml' }, timeBudgetMs);
