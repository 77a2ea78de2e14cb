import { readFileSync } from 'node:fs';
import { deflateSync, gzipSync } from 'node:zlib';
import { encode } from 'cborg';
import { describe, expect, it } from 'vitest';
import { respond } from '../support/origin.js';
import { ANSWER, ANSWER_PAGE, fillers, html, list, pathsAsked, plain, QUESTION, reader, serve } from './sites.js';

const others = fillers(20);
const names = Object.values(others.links);
const json = JSON.stringify;
const xml = (body) => respond('application/xml', body);
const locs = (root, item, urls) =>
  `<?xml version="1.0"?><${root}>${urls.map((url) => `<${item}><loc>${url}</loc></${item}>`).join('')}</${root}>`;
const SPHINX = '<script src="_static/documentation_options.js"></script>';
const FIELDS = { docnames: [...names, 'x'], titles: [...names, 'Upkeep'] };

const ALL = [...names, 'x'];
const textOf = (name) => (name === 'x' ? ANSWER : 'Other.');
const pagefindFile = (bytes) =>
  respond('application/octet-stream', gzipSync(Buffer.concat([Buffer.from('pagefind_dcd'), bytes])));
/** As rustdoc wrote it for a crate `acme`, whose `Vault` has `rotate_signing_key`. */
const RUSTDOC = JSON.parse(readFileSync(new URL('../fixtures/site/rustdoc-1.95.json', import.meta.url)));

/** Only the source says that `path` has the answer. Each gives the home page's head, and its routes. */
const SOURCES = {
  'llms.txt': () => ({
    '/docs/llms.txt': plain(
      `\ufeff# Acme\r\n\r\n## Guides\r\n\r\n${names.map((name) => `- [${name}](${name}.html)\r\n`).join('')}- [Upkeep](x.html): rotating signing keys`,
    ),
  }),
  'llms-full.txt': (url) => ({
    '/docs/llms-full.txt': plain(
      [...names, 'x']
        .map((name) => `# ${name}\nSource: ${url(`/docs/${name}.html`)}\n\n${name === 'x' ? ANSWER : 'Other.'}\n`)
        .join('\n'),
    ),
  }),
  feed: (url) => ({
    head: '<link rel="alternate" type="application/atom+xml" href="/docs/atom.xml">',
    '/docs/atom.xml': xml(
      `<feed xmlns="http://www.w3.org/2005/Atom">${[...names, 'x']
        .map(
          (name) =>
            `<entry><title>${name === 'x' ? 'Signing keys' : name}</title><link href="${url(`/docs/${name}.html`)}"/></entry>`,
        )
        .join('')}</feed>`,
    ),
  }),
  'Sphinx search index': () => ({
    head: SPHINX,
    '/docs/searchindex.js': plain(
      `Search.setIndex({docnames:${json(FIELDS.docnames)},titles:${json(FIELDS.titles)},terms:{rotat:20,sign:[20],kei:[3,20]}})`,
    ),
  }),
  'objects.inv': () => ({
    head: SPHINX,
    '/docs/objects.inv': respond(
      'application/octet-stream',
      Buffer.concat([
        Buffer.from('# Sphinx inventory version 2\n# Project: Acme\n# Version: 1\n# The rest is compressed.\n'),
        deflateSync(
          `${names.map((name) => `${name} std:doc -1 ${name}.html -\n`).join('')}acme.rotate_signing_key py:function 1 x.html#$ -\n`,
        ),
      ]),
    ),
  }),
  'MkDocs search index': () => ({
    head: '<script>var base_url = ".";</script><script src="search/main.js"></script>',
    '/docs/search/search_index.json': plain(
      json({
        docs: [...names, 'x'].map((name) => ({
          location: `${name}.html`,
          title: name,
          text: name === 'x' ? ANSWER : 'Other.',
        })),
      }),
    ),
  }),
  'mdBook search index': () => ({
    head: '<script>var path_to_root = "";</script>',
    '/docs/searchindex.js': plain(
      `Object.assign(window.search, ${json({
        doc_urls: FIELDS.docnames.map((name) => `${name}.html#top`),
        index: {
          documentStore: {
            docs: FIELDS.titles.map((title) => ({ title, breadcrumbs: title, body: title === 'Upkeep' ? ANSWER : '' })),
          },
        },
      })});`,
    ),
  }),
  'Javadoc search index': () => ({
    head: '<script>var pathtoroot = "./";</script>',
    path: '/docs/acme.core/org/acme/Vault.html',
    '/docs/package-search-index.js': plain(
      `packageSearchIndex = ${json([{ m: 'acme.core', l: 'org.acme' }])};update();`,
    ),
    '/docs/member-search-index.js': plain(
      `memberSearchIndex = ${json([{ p: 'org.acme', c: 'Vault', l: 'rotateSigningKey(int)' }])};update();`,
    ),
  }),
  'VitePress search index': () => ({
    head: '<meta name="generator" content="VitePress v1.6.4"><script src="/docs/assets/app.a.js"></script><link href="/docs/assets/chunks/theme.b.js">',
    '/docs/assets/chunks/theme.b.js': plain('import("./VPLocalSearchBox.c.js")'),
    '/docs/assets/chunks/VPLocalSearchBox.c.js': plain(
      'import("./@localSearchIndexzh.e.js"),import("./@localSearchIndexroot.d.js")',
    ),
    '/docs/assets/chunks/@localSearchIndexroot.d.js': plain(
      `const t='${json({
        documentIds: { ...ALL.map((name) => `/docs/${name}.html#top`) },
        storedFields: { ...ALL.map(() => ({ title: 'It\'s "here"', titles: [] })) },
        index: [
          ['rotate', { 2: { 20: 1 } }],
          ['signing', { 2: { 3: 1, 20: 2 } }],
        ],
      }).replace(/[\\']/g, '\\$&')}';export{t as default};`,
    ),
  }),
  'Docusaurus search index': () => ({
    head: '<meta name=generator content="Docusaurus v3.10.2"><script src=/docs/assets/js/main.a.js></script>',
    '/docs/search-index.json': plain(
      json(
        [(name) => name, () => 'Usage', textOf].map((t) => ({
          documents: ALL.map((name) => ({ t: t(name), u: `/docs/${name}.html` })),
        })),
      ),
    ),
  }),
  'TypeDoc search index': () => ({
    head: '<script async src="assets/search.js" id="tsd-search-script"></script>',
    '/docs/assets/search.js': plain(
      `window.searchData = "${deflateSync(json({ rows: [{ name: 'rotateSigningKey', url: 'x.html#a', parent: 'Vault' }] })).toString('base64')}";`,
    ),
  }),
  'ExDoc search index': () => ({
    head: '<script src="dist/sidebar_items-A1.js"></script>',
    '/docs/search.html': '<script src="dist/search_data-B2.js"></script>',
    '/docs/dist/search_data-B2.js': plain(
      `searchData=${json({ items: ALL.map((name) => ({ title: name, doc: textOf(name), ref: `${name}.html` })) })}`,
    ),
  }),
  'Pagefind index': () => ({
    head: '<link rel="stylesheet" href="/docs/pagefind/pagefind-ui.css">',
    '/docs/pagefind/pagefind-entry.json': plain(json({ languages: { de: { hash: 'de_1' }, en: { hash: 'en_1' } } })),
    '/docs/pagefind/pagefind.en_1.pf_meta': pagefindFile(
      encode([
        '1.6.0',
        ALL.map((name) => [name, 9]),
        [
          ['a', 'b', 'unasked'],
          ['c', 'z', 'rest'],
        ],
      ]),
    ),
    // Pages are counted in steps: 3, then 20.
    '/docs/pagefind/index/rest.pf_index': pagefindFile(
      encode([
        [
          [
            'rotat',
            [
              [3, [1]],
              [17, [1, 2]],
            ],
          ],
        ],
      ]),
    ),
    ...Object.fromEntries(
      ALL.map((name) => [
        `/docs/pagefind/fragment/${name}.pf_fragment`,
        pagefindFile(Buffer.from(json({ url: `/${name}.html`, content: textOf(name), meta: { title: name } }))),
      ]),
    ),
  }),
  'rustdoc search index': () => ({
    head: '<meta name="rustdoc-vars" data-root-path="./" data-current-crate="acme" data-stringdex-js="stringdex.js">',
    path: '/docs/acme/struct.Vault.html',
    ...Object.fromEntries(Object.entries(RUSTDOC).map(([name, text]) => [`/docs/search.index/${name}`, plain(text)])),
  }),
  'Doxygen contents': () => ({
    head: '<script src="navtreedata.js"></script>',
    '/docs/navtreedata.js': plain('var NAVTREE =\n[\n  [ "Acme", "index.html", "topics" ]\n];\n'),
    '/docs/topics.js': plain('var topics =\n[\n  [ "Signing keys", "x.html", null ]\n];'),
  }),
};

describe('what a site publishes', () => {
  it.each(Object.keys(SOURCES))('leads to the page through its %s', async (source) => {
    const origin = await serve({ ...others.routes });
    const { head, path = '/docs/x.html', ...routes } = SOURCES[source](origin.url);
    origin.routes['/docs/'] = html('Home', list(others.links), head);
    Object.assign(origin.routes, routes, { [path]: ANSWER_PAGE });

    const result = await reader.readSite(origin.url('/docs/'), { query: QUESTION, maxPages: 3 });
    expect(result.sources).toContain(source);
    expect(result.passages[0]).toMatchObject({ url: origin.url(`${path}#renewal`), markdown: ANSWER });
  });

  const UPKEEP = '- [Upkeep](/docs/a/x.html): rotating signing keys';
  it.each([
    ['a Base URL', (url) => ({ '/llms.txt': plain(`Base URL: ${url('/docs/a')}\n\n- [Upkeep](x.html)`) })],
    ['a folder between', () => ({ '/docs/llms.txt': plain(UPKEEP) })],
    ['describedby', () => ({ head: '<link rel="describedby" href="/all.txt">', '/all.txt': plain(UPKEEP) })],
    ['a Link header', () => ({ link: '</all.txt>; rel="describedby"', '/all.txt': plain(UPKEEP) })],
    ['split lists', () => ({ '/llms.txt': plain('- [All](/_llms/all.md)'), '/_llms/all.md': plain(UPKEEP) })],
    ['brackets', () => ({ path: '/docs/a/x_(y).html', '/llms.txt': plain('- [keys[0] (new)](/docs/a/x_(y).html)') })],
    [
      'a sitemap with a prefix',
      (url) => ({
        '/sitemap.xml': xml(
          `<n:urlset><n:url><n:loc>${url('/docs/a/x.html')}</n:loc><i:loc>${url('/docs/a/y')}</i:loc></n:url></n:urlset>`,
        ),
      }),
    ],
    [
      'a sitemap in RSS',
      (url) => ({
        '/sitemap.xml': xml(`<rss><channel><item><link>${url('/docs/a/x.html')}</link></item></channel></rss>`),
      }),
    ],
    [
      "Zensical's index",
      () => ({
        head: '<meta name="generator" content="zensical-0.1"><script id="__config">{"base": "."}</script>',
        '/docs/a/search.json': plain(json({ items: [{ location: 'x.html', title: 'Upkeep', text: ANSWER }] })),
      }),
    ],
  ])('lists a page through %s', async (_, filesOf) => {
    const origin = await serve();
    const { head, link = '', path = '/docs/a/x.html', ...routes } = filesOf(origin.url);
    const home = respond('text/html', html('Home', '<p>Welcome.</p>', head), { link });
    Object.assign(origin.routes, routes, { '/docs/a/': home, [path]: ANSWER_PAGE });
    const result = await reader.readSite(origin.url('/docs/a/'), { query: QUESTION });
    expect(result).toMatchObject({ pagesKnown: 2, warnings: [], passages: [{ markdown: ANSWER }] });
  });

  it('follows sitemaps from robots.txt: nested, gzipped, and listing themselves', async () => {
    const origin = await serve({ ...others.routes, '/docs/': html('Home', '<p>Welcome.</p>') });
    const pages = [...Object.keys(others.links), '/docs/signing-keys.html', '/shop/keys.html'].map(origin.url);
    Object.assign(origin.routes, {
      '/robots.txt': plain(`Sitemap: ${origin.url('/maps.xml')}`),
      '/maps.xml': xml(locs('sitemapindex', 'sitemap', ['/maps.xml', '/one.xml.gz'].map(origin.url))),
      '/one.xml.gz': respond('application/gzip', gzipSync(locs('urlset', 'url', pages))),
      '/docs/signing-keys.html': ANSWER_PAGE,
    });
    const result = await reader.readSite(origin.url('/docs/'), { query: QUESTION, maxPages: 2 });
    expect(result).toMatchObject({ sources: ['sitemap'], pagesKnown: 22, passages: [{ markdown: ANSWER }] });
    expect(origin.hits('/maps.xml')).toBe(1);

    const map = await reader.readSite(origin.url('/maps.xml'), { maxPages: 1 });
    expect(map.pages.map(({ url }) => url)).toContain(origin.url('/shop/keys.html'));
  });

  it('reads a keyword index, even one that only the documentation page links to', async () => {
    const origin = await serve({
      ...others.routes,
      '/docs/': html('Home', list({ ...others.links, 'all.html': 'Documentation' })),
      '/docs/all.html': html('Documentation', list({ 'terms.html': 'Keyword index' })),
      '/docs/terms.html': html(
        'Index',
        `<dl><dt>signing key</dt><dd>${list({ 'x.html#renewal': 'rotating' })}</dd></dl>`,
      ),
      '/docs/x.html': ANSWER_PAGE,
    });
    const result = await reader.readSite(origin.url('/docs/'), { query: QUESTION, maxPages: 4 });
    expect(result.markdown).toContain(ANSWER);
    expect(result.sources).toContain('contents and index pages');
  });

  it('crawls best first without any of them', async () => {
    const origin = await serve({
      ...others.routes,
      '/docs/': html('Home', `${list(others.links)}<p>On signing and secrets, see <a href="s.html">this part</a>.</p>`),
      '/docs/s.html': html('Secrets', list({ 'x.html': 'Key rotation' })),
      '/docs/x.html': ANSWER_PAGE,
    });
    const result = await reader.readSite(origin.url('/docs/'), { query: QUESTION, maxPages: 14 });
    expect(result).toMatchObject({ sources: ['links'], passages: [{ markdown: ANSWER }] });
    expect(pathsAsked(origin).filter((path) => path.endsWith('.html'))[0]).toBe('/docs/s.html');
  });

  it.each([
    ['a script', plain('Search.setIndex({docnames: (() => { throw process.exit(1) })()})'), []],
    ['50 MB', plain(Buffer.alloc(50 * 2 ** 20, ' ')), [expect.stringMatching(/searchindex\.js" was not used/)]],
    ['a gzip bomb', plain(gzipSync(Buffer.alloc(50 * 2 ** 20), { level: 1 })), [expect.stringMatching(/inflates/)]],
  ])('goes on by links when the index is %s', async (_, index, warnings) => {
    const origin = await serve({
      '/docs/': html('Home', list({ 'x.html': 'Upkeep' }), SPHINX),
      '/docs/searchindex.js': index,
      '/docs/x.html': ANSWER_PAGE,
    });
    const result = await reader.readSite(origin.url('/docs/'), { query: QUESTION });
    expect(result).toMatchObject({ sources: ['links'], warnings, passages: [{ markdown: ANSWER }] });
  });
});

it('reads the Markdown pages that llms.txt lists, and counts each with its HTML once', async () => {
  const origin = await serve({
    '/': html('Home', list({ '/guide/upkeep': 'Upkeep' })),
    '/llms.txt': plain('# Acme\n\n## Guides\n\n- [Upkeep](/guide/upkeep.md)\n- [Limits](/guide/limits.md): quotas\n'),
    '/guide/upkeep': ANSWER_PAGE,
    '/guide/limits.md': respond('text/markdown', '# Limits\n\n## Quota\n\nEach account may hold ten buckets.\n'),
  });
  const { passages, pagesKnown } = await reader.readSite(origin.url(), { query: 'how many buckets' });
  expect([passages[0].url, pagesKnown]).toEqual([origin.url('/guide/limits.md#quota'), 3]);
});

it('finds a page in a script without spaces', async () => {
  const origin = await serve({
    ...others.routes,
    '/docs/': html('首页', list({ ...others.links, 'x.html': '密钥管理' })),
    '/docs/x.html': html('密钥管理', '<p>要轮换签名密钥，请运行两次更新命令。</p>'),
  });
  const { passages } = await reader.readSite(origin.url('/docs/'), { query: '如何轮换密钥', maxPages: 2 });
  expect(passages[0].markdown).toBe('要轮换签名密钥，请运行两次更新命令。');
});
