import { decodeBuffer } from 'encoding-sniffer';
import { Parser } from 'htmlparser2';
import { quote } from '../../text/quote.js';
import { usageError } from '../terminal.js';
import { entriesOfLines, hasScheme, type ListEntry } from './lines.js';
import { entriesOfRecords, entriesOfTable } from './table.js';

/** Comments aside, as Markdown starts with them too. */
const MARKUP_START = /^<(?:!doctype|\?xml|html|urlset|sitemapindex|dl|ul|ol|meta|a)[\s>]/i;
const JSON_ARRAY_START = /^[ \t]*\[\s*(?:["{]|\]\s*$)(?![^\n]*\]\()/m;
/** What a list has around it when it is copied from a chat. */
const FENCE = /^(?:```|~~~)\w* *$/gm;

/** A browser's bookmarks, or a sitemap. Bookmarklets and the browser's own pages are no pages to read. */
function entriesOfMarkup(text: string): ListEntry[] {
  const urls: string[] = [];
  let location = '';
  new Parser(
    {
      onopentag(name, { href }) {
        if (name === 'sitemapindex') {
          throw usageError(
            'The list is an index of sitemaps, not of pages. Pass one of them, or save the site with --site.',
          );
        }
        if (name === 'a' && href && hasScheme(href.trim())) urls.push(href.trim());
        location = '';
      },
      ontext(piece) {
        location += piece;
      },
      onclosetag(name) {
        if (name === 'loc') urls.push(location.trim());
      },
    },
    { recognizeCDATA: true },
  ).end(text);
  return urls.map((url) => ({ url }));
}

function entriesOfJson(text: string): ListEntry[] {
  let items: unknown[];
  try {
    items = JSON.parse(text);
  } catch (cause) {
    throw usageError(`The list starts like a JSON array, but does not parse: ${quote(String(cause))}.`);
  }
  return entriesOfRecords(
    items.map((item, index) => {
      const fields = Object.entries(typeof item === 'object' && item ? item : [item]);
      const names = typeof item === 'object' && !Array.isArray(item) ? fields.map(([name]) => name) : undefined;
      const cells = fields.map(([, value]) => (typeof value === 'string' ? value.trim() : ''));
      return { place: `Item ${index + 1}`, text: JSON.stringify(item), cells, names };
    }),
  );
}

/** The URLs of a list in any of the forms that people save one in, in order. */
export function readUrlList(bytes: Buffer): ListEntry[] {
  const decoded = decodeBuffer(bytes, { defaultEncoding: 'utf-8', maxBytes: 4 });
  const text = decoded.replace(/\r\n?/g, '\n').replace(FENCE, '');
  if (MARKUP_START.test(text.replace(/^(?:\s*<!--.*?-->)*\s*/s, ''))) return entriesOfMarkup(text);
  const arrayStart = text.search(JSON_ARRAY_START);
  const isArray = arrayStart >= 0 && entriesOfLines(text.slice(0, arrayStart).split('\n')).length === 0;
  if (isArray) return entriesOfJson(text.slice(arrayStart));
  return entriesOfTable(text) ?? entriesOfLines(text.split('\n'));
}
