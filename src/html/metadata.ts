import { decodeHTMLStrict } from 'entities/decode';
import type { Metadata } from '../document/types.js';
import type { Element } from '../tree/nodes.js';
import { findAncestor } from '../tree/search.js';
import { findShownAuthor, findShownDate, isElsewhere, isOpaque, toDeclaredName } from './metadata/byline.js';
import { toIsoDate } from './metadata/dates.js';
import { readLinkedData } from './metadata/json-ld.js';
import { firstOf, lineOf, toLine } from './metadata/text.js';
import { chooseTitle } from './metadata/title.js';
import type { PageIndex } from './page-index.js';

const LONGEST_URL = 2048;
/** Later headings belong to comments and teasers. */
const MOST_HEADINGS = 8;
const AUTHOR = 'author article:author citation_author dc.creator dcterms.creator parsely-author byl';
const PUBLISHED = `article:published_time og:article:published_time datepublished citation_publication_date citation_date
  dc.date.issued dcterms.issued dcterms.created dc.date parsely-pub-date publish_date publish-date pubdate date`;
const MODIFIED = 'article:modified_time og:updated_time datemodified dcterms.modified last-modified';

export function toWebUrl(address: string | undefined, baseUrl: string | undefined): URL | undefined {
  const url = address ? URL.parse(address, baseUrl) : null;
  if (!url || !/^https?:$/.test(url.protocol) || url.href.length > LONGEST_URL) return undefined;
  if (url.username || url.password) url.username = url.password = '';
  return url;
}

const toLanguage = (tag = '') =>
  /^[a-z]{2,3}(?:[-_][a-z\d]{2,8}){0,3}(?![\w-])/i.exec(tag.trim())?.[0].replaceAll('_', '-');

/** The first value that `meta` and `link` tags give for each name, property or relation, in lower case. */
function valuesOf(tags: Element[]): Map<string, string> {
  const values = new Map<string, string>();
  for (const tag of tags) {
    const { content, href, rel, property, name, itemprop, 'http-equiv': header } = tag.attributes;
    const value = content ?? href;
    if (!value?.trim()) continue;
    for (const keys of [rel, property, name, header, itemprop && !findAncestor(tag, isElsewhere) && itemprop]) {
      if (keys) for (const key of keys.toLowerCase().split(' ')) if (!values.has(key)) values.set(key, value);
    }
  }
  return values;
}

/** What the page says about itself. Call it while `head` and scripts are still in the tree. */
export function readMetadata(index: PageIndex, baseUrl: string | undefined): Metadata {
  const byTag = (name: string) => index.byTag(name).filter((element) => !findAncestor(element, isOpaque));
  const [metas, links] = [valuesOf(byTag('meta')), valuesOf(byTag('link'))];
  // Many generators escape a tag's content twice.
  const meta = (names: string) =>
    names.split(/\s+/).flatMap((name) => toLine(decodeHTMLStrict(metas.get(name) ?? '')) ?? []);
  const link = (...addresses: (string | undefined)[]) =>
    firstOf(addresses, (address) => toWebUrl(address, baseUrl)?.href);
  const data = readLinkedData(index.byTag('script'));
  const headings = byTag('h1').slice(0, MOST_HEADINGS);
  const canonical = link(links.get('canonical'), metas.get('og:url'));
  const host = URL.parse(canonical ?? baseUrl ?? '')?.hostname.replace(/^www\./, '') ?? '';
  const [title] = byTag('title');
  const { lang, 'xml:lang': xmlLang } = index.byTag('html')[0]?.attributes ?? {};
  const metadata: Metadata = {
    title: chooseTitle(
      [meta('og:title'), data.headline ?? [], (title && lineOf(title)) ?? [], meta('twitter:title')].flat(),
      headings.flatMap((heading) => lineOf(heading) ?? []),
      [...meta('og:site_name application-name'), host, host.split('.').at(-2) ?? ''],
    ),
    description: meta('description og:description twitter:description')[0] ?? data.description,
    author:
      toLine([...new Set(data.authors.flatMap((author) => toDeclaredName(author) ?? []))].join(', ')) ??
      firstOf(meta(AUTHOR), toDeclaredName) ??
      findShownAuthor(index, headings[0]),
    publishedAt: toIsoDate(data.published) ?? firstOf(meta(PUBLISHED), toIsoDate) ?? findShownDate(index, headings[0]),
    modifiedAt: toIsoDate(data.modified) ?? firstOf(meta(MODIFIED), toIsoDate),
    canonical,
    lang: toLanguage(lang ?? xmlLang) ?? firstOf(meta('content-language og:locale'), toLanguage),
    image: link(metas.get('og:image'), metas.get('twitter:image')),
    favicon: link(links.get('icon'), links.get('apple-touch-icon')),
  };
  return Object.fromEntries(Object.entries(metadata).filter(([, value]) => value));
}
