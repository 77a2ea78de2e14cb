// What a path's folders say of a manual: where it starts, and which version or language it may be.
import type { ListedPage } from './listing.js';

// A name only makes a folder a candidate: `it` may be a department, and `2` a chapter. See crawl/editions.ts.
const PLAIN_LANGUAGES = 'de en fr ja ko nl pt ru zh'.split(' ');
const LANGUAGES = [
  ...PLAIN_LANGUAGES,
  ...'ar bg bn ca cs da el es fa fi he hi hu id it nb pl ro sk sr sv th tr uk vi'.split(' '),
];

export const LANGUAGE = new RegExp(`^(?:${LANGUAGES.join('|')})(?:[-_](?:[a-z]{2}|han[st]))?$`, 'i');
export const CURRENT_VERSION = /^(?:latest|stable|current)$/;
const VERSION =
  /^(?:(?:v|version-?)\d+(?:\.[\dx]+)*|\d+(?:\.[\dx]+)+)(?:-[a-z]+[\d.]*)?$|^(?:next|devel|nightly|master|unstable)$/i;
/** Words that name a version only at the top of a manual. */
const LOOSE_VERSION = /^(?:\d{1,2}|dev|main|beta)$/;
/** Under these, a number names what a page is about. */
const HISTORY = /release|change|new|blog|migrat|upgrad/i;
const MANUAL_FOLDER = /^(?:docs?|documentation|manual|handbook|book|wiki|help)$/i;
/** A folder is a page's manual when it holds this share of the page's links within the site. */
const MANUAL_LINK_SHARE = 0.8;
const INDEX_FILE = /\/index(?:\.[\w-]+)?\.\w+$/;

/** Whether a folder of a path may name a version of the manual. */
export function isVersion(folder: string, above: string | undefined): boolean {
  if (above && HISTORY.test(above)) return false;
  const isAtTop = !above || MANUAL_FOLDER.test(above) || LANGUAGE.test(above);
  return CURRENT_VERSION.test(folder) || VERSION.test(folder) || (isAtTop && LOOSE_VERSION.test(folder));
}

/** Whether such a name seldom means anything else. */
export const isPlainMark = (mark: string): boolean =>
  (PLAIN_LANGUAGES.includes(mark.slice(0, 2)) && LANGUAGE.test(mark)) ||
  CURRENT_VERSION.test(mark) ||
  VERSION.test(mark);

/** Whether a URL leaves the scope for another version or translation, as from `/v2/` to `/v1/`. */
export function leavesEdition(url: string, scopePath: string): boolean {
  const own = scopePath.split('/');
  const names = new URL(url).pathname.split('/');
  const depth = own.findIndex((name, index) => name !== names[index]);
  const name = names[depth] ?? '';
  return isPlainMark(name) || (isPlainMark(own[depth] ?? '') && (LANGUAGE.test(name) || isVersion(name, undefined)));
}

const asFolder = (url: string) => url.replace(INDEX_FILE, '/').replace(/\/?$/, '/');

/**
 * The folder that a URL stands for: itself if it has pages below it, else the manual that it belongs to.
 * `root` is where the page's generator says that manual starts.
 */
export function scopeOf(pageUrl: string, links: ListedPage[], root: string | undefined, isShell: boolean): string {
  const { origin, pathname } = new URL(pageUrl);
  const own = asFolder(origin + pathname);
  if (links.some(({ url }) => url.startsWith(`${origin}${pathname}#`)) && isShell) return new URL('.', pageUrl).href;
  const others = links
    .filter(({ url, role }) => url.startsWith(`${origin}/`) && role !== 'copy')
    .map(({ url }) => asFolder(url.replace(/[?#].*/, '')))
    .filter((url) => url !== own);
  const countIn = (folder: string) => others.filter((url) => url.startsWith(folder)).length;
  const isFolder = pathname.endsWith('/') || INDEX_FILE.test(pathname);
  if (countIn(own) > 0 || (isFolder && !others.length)) return own;
  if (root && own.startsWith(root)) return root;

  const folders = new URL(own).pathname.split('/').slice(1, -1);
  for (let depth = folders.length; depth > 0; depth--) {
    const folder = `${origin}/${folders.slice(0, depth).join('/')}/`;
    const name = folders[depth - 1] as string;
    const isTop = MANUAL_FOLDER.test(name) || LANGUAGE.test(name) || isVersion(name, folders[depth - 2]);
    if (folder === own ? MANUAL_FOLDER.test(name) : isTop || countIn(folder) >= MANUAL_LINK_SHARE * others.length)
      return folder;
  }
  return `${origin}/`;
}
