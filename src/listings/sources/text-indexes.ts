// The search indexes that have every page's words.
import { decodeHTML } from 'entities/decode';
import { searchableText } from '../../document/terms.js';
import { asTitle, type ListedPage, type ListingBuilder } from '../listing.js';
import { addressIn, dataIn, folderBy, type Source, withoutTags } from '../source.js';

/** A heading is a page's title unless its address names a place within the page. */
function addSection(listing: ListingBuilder, address: string, heading: string, text: string): void {
  listing.add(address, { [address.includes('#') ? 'name' : 'title']: heading, text: `${heading} ${text}` });
}

/** Turns an index round again. Each stem comes with the ids of the texts that hold it, once for each occurrence. */
function addStems(listing: ListingBuilder, pages: Map<string, ListedPage | undefined>, index: [string, unknown[]][]) {
  const texts = new Map([...pages.keys()].map((id) => [id, [] as string[]]));
  for (const [stem, ids] of index) for (const id of ids) texts.get(String(id))?.push(stem);
  for (const [id, page] of pages) if (page) listing.record(page, 'text', texts.get(id));
}

type Mentions = Record<string, [page: number, ...rest: unknown[]][]>;

interface SphinxIndex {
  docnames: string[];
  titles: string[];
  terms: Record<string, number | number[]>;
  titleterms?: SphinxIndex['terms'];
  alltitles?: Mentions;
  indexentries?: Mentions;
  /** Before Sphinx 4.3, a prefix holds an object keyed by name. */
  objects?: Record<string, Mentions[string] | Record<string, [page: number]>>;
}

export const sphinx: Source = {
  name: 'Sphinx search index',
  gives: 'text',
  rootOf: folderBy(
    /\sdata-content_root=["']([^"']*)|\ssrc=["']([^"'<>]*?)_static\/(?:documentation_options|doctools)\.js/,
  ),
  locate: () => ['searchindex.js'],
  read({ text, start }, listing) {
    const { docnames, titles, terms, titleterms = {}, alltitles, indexentries, objects } = dataIn<SphinxIndex>(text);
    // The `dirhtml` builder writes each page as a folder.
    const areFolders = /(?:href|action)=["'][^"'<>]*(?:search|genindex)\/["']/.test(start.html);
    const addresses = docnames.map((name) => (areFolders ? `./${name}/`.replace(/\/index\/$/, '/') : `./${name}.html`));
    const pages = addresses.map((address, id) =>
      listing.add(address, { title: decodeHTML(withoutTags(titles[id] ?? '')) }),
    );
    const stems = [terms, titleterms].flatMap(Object.entries<number | number[]>);
    addStems(
      listing,
      new Map(Object.entries(pages)),
      stems.map(([stem, ids]) => [stem, [ids].flat()]),
    );
    const addName = (id: number, name: string) => pages[id] && listing.record(pages[id], 'name', name);
    for (const [name, places] of [alltitles, indexentries].flatMap((names) => Object.entries(names ?? {}))) {
      for (const [id] of places) addName(id, name);
    }
    for (const [prefix, members] of Object.entries(objects ?? {})) {
      for (const [key, [id, , , , name = key]] of Object.entries<Mentions[string][number]>(members))
        addName(id, prefix ? `${prefix}.${name}` : String(name));
    }
  },
};

const mkdocsRoot = folderBy(
  /\bbase_url\s*=\s*["']([^"']*)|id=["']?__config[^<>]*>[^<]{0,2000}?"base":\s*"([^"]*)/,
  /mkdocs|__config|search\/main\.js/i,
);

/** The built-in themes, Material, and Zensical, its successor. */
export const mkdocs: Source = {
  name: 'MkDocs search index',
  gives: 'text',
  rootOf: mkdocsRoot,
  locate: ({ html }) => [/content=["']?zensical/i.test(html) ? 'search.json' : 'search/search_index.json'],
  read({ text, start }, listing) {
    const { docs, items } = dataIn<Record<string, { location: string; title: string; text: string }[]>>(text);
    const root = mkdocsRoot(start);
    for (const { location, title, text: html } of docs ?? items ?? []) {
      const address = location.startsWith('/') ? location : root + location;
      addSection(listing, address, decodeHTML(withoutTags(title)), withoutTags(html.replaceAll('><', '> <')));
    }
  },
};

interface MdbookIndex {
  doc_urls: string[];
  index: { documentStore: { docs: Record<string, { title: string; body: string; breadcrumbs: string }> } };
}

export const mdbook: Source = {
  name: 'mdBook search index',
  gives: 'text',
  rootOf: folderBy(/\bpath_to_root\s*=\s*"([^"]*)/),
  locate: (page) => [addressIn(page, /path_to_searchindex_js\s*=\s*"([^"]+)/) ?? 'searchindex.js'],
  read({ text }, listing) {
    // Newer versions wrap the JSON in a string.
    const json = /^[^{]*JSON\.parse\('/.test(text) ? text.replace(/\\(['\\])/g, '$1') : text;
    const { doc_urls: addresses, index } = dataIn<MdbookIndex>(json);
    for (const [id, { title, body, breadcrumbs }] of Object.entries(index.documentStore.docs)) {
      const page = listing.add(`./${addresses[Number(id)]}`, { name: title, text: `${breadcrumbs} ${body}` });
      if (page) page.title ??= asTitle(title);
    }
  },
};

/** More of one word in a section changes its score little. */
const MAX_COUNT = 5;

/** A word has, for each field, how often each document holds it. */
interface MiniSearchIndex {
  documentIds: Record<string, string>;
  storedFields: Record<string, { title: string; titles: string[] }>;
  index: [word: string, fields: Record<string, Record<string, number>>][];
}

/** The theme names the search box, which names an index for each language. */
export const vitepress: Source = {
  name: 'VitePress search index',
  gives: 'text',
  rootOf: folderBy(/\ssrc=["']?([^\s"'<>]*?)assets\/app\./, /content=["']?VitePress/),
  locate: (page) => [addressIn(page, /\shref=["']?([^\s"'<>]*\/chunks\/theme\.[\w-]+\.js)/)],
  read({ text, start, textOf }, listing) {
    const box = /VPLocalSearchBox\.[\w-]+\.js/.exec(text)?.[0];
    const indexes = box ? [...textOf(box).matchAll(/@localSearchIndex([\w-]+)\.[\w-]+\.js/g)] : [];
    const [name] =
      indexes.find(([, locale]) => start.url.includes(`/${locale}/`)) ??
      indexes.find(([, locale]) => locale === 'root') ??
      [];
    if (!name) return;
    const json = /['`](\{.*\})['`]/s.exec(textOf(`./${name}`))?.[1]?.replace(/\\([\\'`$])/g, '$1');
    const { documentIds, storedFields, index } = dataIn<MiniSearchIndex>(json ?? '');
    const pages = new Map<string, ListedPage | undefined>();
    for (const [id, address] of Object.entries(documentIds)) {
      const { title = '', titles = [] } = storedFields[id] ?? {};
      const page = listing.add(address, { [titles.length ? 'name' : 'title']: title });
      if (page) page.title ??= asTitle(titles[0]);
      pages.set(id, page);
    }
    const idsIn = (counts: Record<string, number>) =>
      Object.entries(counts).flatMap(([id, count]) => Array(Math.min(count, MAX_COUNT)).fill(id));
    addStems(
      listing,
      pages,
      index.map(([word, fields]) => [word, Object.values(fields).flatMap(idsIn)]),
    );
  },
};

/** The index of @easyops-cn/docusaurus-search-local. Each version of the docs has its own. */
export const docusaurus: Source = {
  name: 'Docusaurus search index',
  gives: 'text',
  locate(page) {
    const root = folderBy(/\ssrc=["']?([^\s"'<>]*)assets\/js\/main\./, /content=["']?Docusaurus/)(page);
    if (!root || page.html.includes('DocSearch-Button')) return [];
    return [page.scope, root].map((folder) => `${folder}search-index.json`);
  },
  read({ text }, listing) {
    // The first part of the file holds titles, the second headings, and the others text.
    for (const [part, { documents }] of dataIn<{ documents: { t: string; u: string }[] }[]>(text, '[').entries()) {
      for (const { t: words, u: address } of documents)
        listing.add(address, { [['title', 'name'][part] ?? 'text']: words });
    }
  },
};

const exdocRoot = folderBy(/\ssrc=["']([^"'<>]*)dist\/sidebar_items-/);
const EXDOC_DATA = /dist\/search_data-\w+\.js/;

/** Only the search page names the index. */
export const exdoc: Source = {
  name: 'ExDoc search index',
  gives: 'text',
  rootOf: exdocRoot,
  locate: ({ html }) => [EXDOC_DATA.exec(html)?.[0] ?? 'search.html'],
  read({ text, url, start, textOf }, listing) {
    const script = EXDOC_DATA.test(url) ? text : textOf(EXDOC_DATA.exec(text)?.[0] ?? url);
    const root = exdocRoot(start);
    for (const { title, doc, ref } of dataIn<{ items: { title: string; doc: string; ref: string }[] }>(script).items)
      addSection(listing, root + ref, title, searchableText(doc));
  },
};
