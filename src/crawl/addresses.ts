import { unescape as percentDecode } from 'node:querystring';
import { kindByExtension } from '../convert/format.js';
import { isVersion, LANGUAGE } from '../listings/scope.js';

/** Of the formats that can be read, those in which a site's pages or lists come. The others are documents. */
const WEB_KINDS = new Set([undefined, 'html', 'markdown', 'text', 'feed']);
const DOWNLOAD =
  /\/_sources\/|\.(?:svgz|avif|ico|bmp|t?gz|bz2|xz|zst|tar|7z|jar|whl|deb|rpm|dmg|exe|msi|apk|iso|wasm|woff2?|ttf|eot|mp[34]|webm|mov|chm)$|(?<!prototype|Iterator|Array|_)\.zip$/i;
/** `Response.json` and `Array.prototype.map` are pages too, so only the server can tell. */
const PERHAPS_FILE = /\.(?:css|m?js|map|json|xml|rss|atom|inv|pkg|ps|csv|ics|asc|sig|zip)$/i;
/** Parameters that name a visit or a referrer, and not a page. */
const VISIT_PARAMETER =
  /^(?:utm_\w+|phpsessid|jsessionid|cfid|cftoken|fbclid|gclid|ref_src|highlight|_ga|_gl)=|^(?:sid|\w*sess\w*)=[\da-f]{32}$/i;
const EDITION_PARAMETER = /^(?:lang|language|locale|hl|version)=/i;
/** A quick test that most paths fail. */
const MAY_HOLD_MARK =
  /\d|(?:^|[/.])(?:\w\w(?:[-_]\w{2,4})?|latest|stable|current|next|dev(?:el)?|nightly|master|unstable|main|beta)(?:[/.]|$)/i;
/** What a server adds to a path by itself. */
const IMPLIED_END = /(^|\/)index(?:\.html?|\.php)?(?:\.mdx?)?$|\.mdx?$/;
const DATED_OR_PAGED = /\/(?:19|20)\d\d(?:[/-]\d\d?){0,2}(?:\/|\.html?)?$|\/pages?[/-]?\d+\/?$/i;
const MAX_FOLDERS = 12;
const MAX_FOLDER_REPEATS = 2;

/** `a%2Fb` is one name, and stays apart from `a/b`. */
const decodeName = (name: string) =>
  name.includes('%') ? percentDecode(name).replace(/[%/?]/g, encodeURIComponent) : name;

const keyOf = (names: string[], query: string[]) =>
  `${names.join('/').replace(/\/$|\.html?$/, '')}?${query.toSorted().join('&')}`;

function looksOf(path: string, names: string[]) {
  const isRepeated = (name: string) => names.filter((other) => other === name).length > MAX_FOLDER_REPEATS;
  if (names.length > MAX_FOLDERS || (names.length > MAX_FOLDER_REPEATS && names.some(isRepeated))) return 'loop';
  if (DOWNLOAD.test(path) || !WEB_KINDS.has(kindByExtension(path))) return 'download';
  return PERHAPS_FILE.test(path) ? 'file' : undefined;
}

/** What makes two URLs one page. */
export class Address {
  /** Without what only names a visit. */
  url: string;
  /** The same for every spelling of a page: its path from the scope, `?` and its query. */
  key: string;
  /** `a.html` and `a/` share a key, as each may be the page that `a` or `a.md` means, but they are two pages. */
  form?: 'file' | 'folder';
  /** The parts of the URL that may name a version or a language. */
  marks: string[] = [];
  /** The key without them. */
  family: string;
  /** Them, and the folder that they stand in. Empty without marks. */
  tree = '';
  isInScope: boolean;
  /** What its name suggests, if not a page. A loop is one of relative links. */
  looks?: 'download' | 'file' | 'loop';
  /** A calendar, a pager or a query, of which a site can make any number. */
  mayBeEndless: boolean;

  /** `scopePath` is on the same origin. A fragment counts as a route. It runs 50,000 times, so a plain path does little. */
  constructor({ href, origin, pathname, search, hash }: URL, scopePath: string) {
    const path = pathname.replace(/;\w*sess\w*=[^/]*/gi, '');
    const kept = (search.slice(1).match(/[^&]+/g) ?? []).filter((pair) => !VISIT_PARAMETER.test(pair));
    this.url = search || path !== pathname ? `${origin}${path}${kept.length ? `?${kept.join('&')}` : ''}${hash}` : href;
    this.isInScope = path.startsWith(scopePath) || `${path}/` === scopePath;
    const page = (this.isInScope ? path.slice(scopePath.length) : path).replace(IMPLIED_END, '$1');
    const route = hash.replace(/^#!?\/?/, '');
    const whole = route ? `${page.replace(/(?<=[^/])$/, '/')}${route}` : page;
    const names = whole.split('/').map(decodeName);
    const query = kept.map((pair) => decodeName(pair.replaceAll('+', ' ')));
    this.key = this.family = keyOf(names, query);
    this.form = whole.endsWith('/') ? 'folder' : /\.html?$/.test(whole) ? 'file' : undefined;
    this.looks = looksOf(path, names);
    // One name as a query is how a wiki spells its pages.
    this.mayBeEndless = query.length > 1 || /\d/.test(query[0] ?? '') || DATED_OR_PAGED.test(path);
    if (search || MAY_HOLD_MARK.test(whole)) this.findMarks(names, query, scopePath.split('/').at(-2));
  }

  private findMarks(names: string[], query: string[], top?: string): void {
    const { marks } = this;
    const unmarked: string[] = [];
    let place: number | undefined;
    for (const [depth, name] of names.entries()) {
      const [, stem, language = '', extension] = /^(.+)\.([\w-]+)(\.html?)$/.exec(name) ?? [];
      if (LANGUAGE.test(language)) {
        marks.push(language.toLowerCase());
        unmarked.push(`${stem}${extension}`);
      } else if (LANGUAGE.test(name) || isVersion(name, depth ? names[depth - 1] : top)) {
        marks.push(name.toLowerCase());
        place ??= depth;
      } else unmarked.push(name);
    }
    const rest = query.filter((pair) => !EDITION_PARAMETER.test(pair));
    for (const pair of query) if (!rest.includes(pair)) marks.push(pair.replace(EDITION_PARAMETER, ''));
    this.family = keyOf(unmarked, rest);
    if (marks.length) this.tree = `${names.slice(0, place ?? 0).join('/')} ${marks}`;
  }
}
