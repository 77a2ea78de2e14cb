/** What the reader shows, as far as an address can say it. The token is never part of it. */
export interface Place {
  url: string;
  /** The name of a local file, which stands in for `url`. */
  file: string;
  query: string;
  /** Whether the query is a question or a text to find as it is. */
  match: 'words' | 'exact';
  scope: 'page' | 'site';
  /** How many of a site's pages may be read. */
  effort: 'usual' | 'most';
  /** Of a PDF. */
  pages: string;
  mode: 'article' | 'full' | 'image';
  links: 'inline' | 'list' | 'none';
  /** Whether a URL with a fragment shows only what that names, or the whole page scrolled to it. */
  extent: 'entry' | 'whole';
  view: 'rendered' | 'source';
}

/** The first of each is its default. */
const CHOICES: { [Name in keyof Place]?: Place[Name][] } = {
  scope: ['page', 'site'],
  match: ['words', 'exact'],
  effort: ['usual', 'most'],
  mode: ['article', 'full', 'image'],
  links: ['inline', 'list', 'none'],
  extent: ['entry', 'whole'],
  view: ['rendered', 'source'],
};

export const NOWHERE: Place = {
  url: '',
  file: '',
  query: '',
  match: 'words',
  scope: 'page',
  effort: 'usual',
  pages: '',
  mode: 'article',
  links: 'inline',
  extent: 'entry',
  view: 'rendered',
};

const NAMES = Object.keys(NOWHERE) as (keyof Place)[];

/** A fragment, so that what someone reads stays out of the logs of proxies. */
export function addressOf(place: Place): string {
  const given = NAMES.filter((name) => place[name] !== NOWHERE[name]).map((name) => [name, place[name]]);
  const text = new URLSearchParams(given).toString().replaceAll('%2F', '/').replaceAll('%3A', ':');
  return text && `#${text}`;
}

/** Unknown names and choices are left out. */
export function placeOf(values: { get(name: string): unknown }): Place {
  const given = NAMES.map((name) => [name, values.get(name)] as const).filter(
    ([name, value]) => typeof value === 'string' && (CHOICES[name]?.some((choice) => choice === value) ?? true),
  );
  return { ...NOWHERE, ...Object.fromEntries(given) };
}

export const withoutFragment = (url: string): string => url.split('#', 1)[0] ?? url;

export const fragmentOf = (url: string): string => url.slice(withoutFragment(url).length + 1);

/** The page of a PDF that a fragment names. */
export const pageNumberIn = (fragment: string): number | undefined =>
  Number(/(?:^|&)page=(\d+)/.exec(fragment)?.[1]) || undefined;

/** Whether a URL's fragment is a router's path, which names a page and no place in one. */
export const isRoute = (url: string): boolean => /^[!/]/.test(fragmentOf(url));
