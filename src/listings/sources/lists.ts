// The files that any site may publish, whatever wrote it.
import { Parser, parseFeed } from 'htmlparser2';
import { searchableText } from '../../document/terms.js';
import { listMarkdownLinks } from '../navigation.js';
import { addressIn, isHtml, linkedAs, type Source, type StartPage, withoutTags } from '../source.js';

const BASE_URL = /^Base URL: *<?(https?:[^\s<>]+)/im;
const PREAMBLE_CHARS = 5000;
/** Large sites have one list for each product, or split theirs. Any other such name is the pages' text. */
const FURTHER_LIST = /(?:^|\/)(?:llms\.txt$|_llms\/)/;
const WHOLE_TEXT = /(?:^|\/)(?:llms[\w-]*\.txt$|_llms-txt\/)/;

function namedList(page: StartPage & { scope: string }) {
  const url = (linkedAs(page, 'describedby') ?? linkedAs(page, 'llms-txt'))?.match(/.*\.(?:txt|md)$/)?.[0];
  return { [url?.startsWith(page.scope) && url !== `${page.scope}llms.txt` ? 'ofPart' : 'ofWhole']: url };
}

export const llmsTxt: Source = {
  name: 'llms.txt',
  gives: 'outline',
  fileName: /\/llms\.txt$/,
  locate: (page) => [namedList(page).ofWhole, ...page.folders.map((folder) => `${folder}llms.txt`)],
  read({ text, url }, listing) {
    if (isHtml(text)) throw new Error('A web page');
    const base = BASE_URL.exec(text.slice(0, PREAMBLE_CHARS))?.[1]?.replace(/\/?$/, '/') ?? url;
    listMarkdownLinks(text, url, listing, (address) => {
      const target = URL.parse(address, base)?.href ?? address;
      if (FURTHER_LIST.test(target) && target.startsWith(new URL('/', url).href)) listing.alsoRead(target);
      return FURTHER_LIST.test(target) || WHOLE_TEXT.test(target) ? '' : target;
    });
  },
};

/** One that covers only a part of the scope does not replace the scope's own. */
export const partialLlmsTxt: Source = { ...llmsTxt, fileName: undefined, locate: (page) => [namedList(page).ofPart] };

/** How generators say, beside a page's title or in its front matter, where the page lives. */
const PAGE_ADDRESS =
  /^[*_]{0,2}(?:source|url|source_url|link)[*_]{0,2}:[*_]{0,2} +["'<]?((?:https?:\/)?\/[^\s"'>]+)["'>]?\s*$/i;
const LINKED_TITLE = /^# \[([^\]]*)\]\(([^\s)]+)\)|^# ([^()]*) \(((?:https?:\/)?\/[^\s)]+)\)\s*$/;

/** Every page's text in one file. It serves to choose pages; text that names no page counts as the file's own. */
export const llmsFull: Source = {
  name: 'llms-full.txt',
  gives: 'text',
  isFallback: true,
  fileName: /\/llms-full\.txt$/,
  locate: ({ folders }) => folders.map((folder) => `${folder}llms-full.txt`),
  read({ text, url }, listing) {
    if (isHtml(text) || !/^#{1,3} /m.test(text)) return;
    let address = url;
    let heading = '';
    let isInCode = false;
    const lines: string[] = [];
    function endSection() {
      const words = searchableText(lines.splice(0).join('\n')).trim();
      if (words) listing.add(address, { name: heading, text: `${heading} ${words}` });
    }

    for (const line of text.split(/\r?\n/)) {
      if (/^\s*(?:```|~~~)/.test(line)) isInCode = !isInCode;
      let named = isInCode ? undefined : PAGE_ADDRESS.exec(line)?.[1];
      if (!isInCode && /^(?:#{1,6}|title:) /.test(line)) {
        endSection();
        [heading = line.slice(line.indexOf(' ') + 1), named] = LINKED_TITLE.exec(line)?.slice(1).filter(Boolean) ?? [];
      } else if (!named && line.trim() && line !== '---') lines.push(line);
      if (named) listing.add(named, { title: lines.length > 2 ? '' : heading });
      address = named ?? address;
    }
    endSection();
  },
};

/** RSS and Atom. */
export const feed: Source = {
  name: 'feed',
  gives: 'addresses',
  fileName: /(?:\/(?:feed|rss|atom|index)\.xml|\.rss|\.atom)$/,
  locate: (page) => [addressIn(page, /<link(?=[^<>]*application\/(?:rss|atom)\+xml)[^<>]*\shref=["']?([^\s"'<>]+)/i)],
  read({ text }, listing) {
    const items = parseFeed(text)?.items;
    if (!items) throw new Error('No feed');
    for (const { link, title = '', description = '' } of items)
      if (link) listing.add(link, { title, context: `${title} ${withoutTags(description)}` });
  },
};

/** Those that robots.txt names are read too. */
export const sitemap: Source = {
  name: 'sitemap',
  gives: 'addresses',
  fileName: /sitemap[^/]*\.(?:xml|txt)(?:\.gz)?$/i,
  locate: ({ scope }) => [`${scope}sitemap.xml`, 'sitemap.xml', '/sitemap.xml', `${scope}sitemap.xml.gz`],
  read(file, listing) {
    const { text } = file;
    if (/^\s*https?:/.test(text)) {
      for (const [address] of text.matchAll(/^https?:\S+/gm)) listing.add(address);
      return;
    }
    const [, prefix = '', kind] = /<([\w.-]+:)?(urlset|sitemapindex)[\s>/]/.exec(text) ?? [];
    if (!kind) return feed.read(file, listing);
    const pieces: string[] = [];
    function onclosetag(name: string) {
      // One with another prefix is a picture's or a video's.
      if (name === `${prefix}loc`) (kind === 'urlset' ? listing.add : listing.alsoRead)(pieces.join('').trim());
    }
    const handler = {
      onopentagname: () => pieces.splice(0),
      ontext: (piece: string) => pieces.push(piece),
      onclosetag,
    };
    new Parser(handler, { xmlMode: true }).end(text);
  },
};
