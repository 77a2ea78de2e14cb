import { listMarkdownLinks } from '../navigation.js';
import { isHtml, type Source, type StartPage } from '../source.js';

const MARK =
  /<script(?:[^<>]*>[^<]*\$docsify\s*=|[^<>]*\ssrc=["']?[^\s"'<>]*\bdocsify(?:@[\w.]+\/?|(?:\.min)?\.js)["'\s>])/;
const PAIR = /["']([^"'\n]+)["']\s*:\s*["']([^"'\n]+)["']/g;

/** How a docsify shell maps its routes to Markdown files, as far as its settings are plain strings. */
export function docsifyOf({ html, url }: StartPage) {
  if (!html.includes('docsify') || !MARK.test(html)) return undefined;
  const code = html.replace(/^\s*\/\/.*/gm, '');
  const setting = (name: string) =>
    new RegExp(`\\b${name}["']?\\s*:\\s*(?:["'\`]([^"'\`]*)|(true))`).exec(code)?.slice(1).find(Boolean);
  const usesPaths = setting('routerMode') === 'history';
  const shell = usesPaths ? new URL('/', url).href : (url.split('#', 1)[0] as string);
  const base = URL.parse(setting('basePath')?.replace(/\/?$/, '/') ?? '.', shell)?.href ?? shell;
  const extension = setting('ext') ?? '.md';
  const aliases = [...(/\balias["']?\s*:\s*\{([^{}]*)/.exec(code)?.[1] ?? '').matchAll(PAIR)];

  function fileAt(path: string): string | undefined {
    const [, from, to = ''] = aliases.find(([, pattern]) => new RegExp(`^${pattern}$`).test(path)) ?? [];
    const named = from ? path.replace(new RegExp(`^${from}$`), to) : path;
    const file = named === '/' ? (setting('homepage') ?? `README${extension}`) : named.replace(/\/$/, '/README');
    const whole = file.endsWith(extension) || /\.md$/.test(file) ? file : file + extension;
    return URL.parse(whole.replace(/^\//, './'), base)?.href;
  }

  return {
    fileAt,
    sidebar:
      setting('loadSidebar')?.replace(/^true$/, '_sidebar.md') ??
      (/\$docsify\s*=/.test(code) ? undefined : '_sidebar.md'),
    fileOf: (route: string) =>
      fileAt(usesPaths ? new URL(url).pathname : route.replace(/^#?!?\/?/, '/').replace(/[?#].*/, '')),

    /** The route that an address in a file means. Undefined for one that is no page of the site. */
    addressOf(address: string, file: string): string | undefined {
      if (URL.canParse(address) || address.startsWith('//')) return undefined;
      const own = `/${file.startsWith(base) ? file.slice(base.length) : ''}`;
      const isRelative = setting('relativePath') || /^#(?!\/)/.test(address);
      const target = URL.parse(address.replace(/^\/?#\//, '/'), `route://site${isRelative ? own : '/'}`);
      if (!target || /\.(?:png|jpe?g|gif|svg|webp|pdf|zip|html|mp4)$/i.test(target.pathname)) return undefined;
      const path = target.pathname.replace(/\.md$/, '').replace(/\/README$/, '/');
      const id = target.hash.slice(1) || /[?&]id=([^&]*)/.exec(target.search)?.[1];
      return `${usesPaths ? shell + path.slice(1) : `${shell}#${path}`}${id ? `?id=${id}` : ''}`;
    },
  };
}

export const docsify: Source = {
  name: 'docsify sidebar',
  gives: 'outline',
  maxGuesses: 40,
  locate(page) {
    const site = docsifyOf(page);
    return [site?.sidebar && site.fileAt(`/${site.sidebar}`)];
  },
  read({ text, url, start }, listing) {
    const site = docsifyOf(start);
    if (!site || isHtml(text)) return;
    listMarkdownLinks(text, start.url, listing, (address) => {
      const route = site.addressOf(address, url)?.replace(/\?id=.*/, '');
      // Each folder may have a sidebar of its own.
      const folder = route && /#(\/.+\/)[^/]*$/.exec(route)?.[1];
      if (folder) listing.alsoRead(site.fileAt(folder + site.sidebar) ?? url);
      return route ?? address;
    });
  },
};
