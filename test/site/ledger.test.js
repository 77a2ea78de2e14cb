import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { pagewell, scratchFolder } from '../support/command.js';
import { respond } from '../support/origin.js';
import { answerWith, redirectTo } from '../support/reading.js';
import { ANSWER, ANSWER_PAGE, html, list, plain, QUESTION, reader, serve, serveAny, wordFor } from './sites.js';

const pathOf = (url) => url.replace(/^http:\/\/[^/]*/, '');
const pathsIn = ({ pages }) => pages.flatMap(({ url }) => (url ? pathOf(url) : [])).sort();
const skippedFor = ({ skippedUrls }, wanted) =>
  skippedUrls.flatMap(({ url, reason }) => (reason === wanted ? pathOf(url) : [])).sort();
const linksTo = (paths) => list(Object.fromEntries(paths.map((path) => [path, 'A page'])));
const mapAll = (origin, options) =>
  reader.readSite(origin.url('/docs/'), { maxPages: 200, maxChars: 99_000, ...options });

/** Every path has a page of its own, and the home page links to all. */
function serveLinked(paths, routes = {}, head = '') {
  const pages = paths.map((path, index) => [path, html(wordFor(index), `<p>All about ${wordFor(index)}.</p>`)]);
  return serve({ '/docs/': html('Home', linksTo(paths), head), ...Object.fromEntries(pages), ...routes });
}

const NAMES = [
  ...'elements/ elements/tr attributes/id cli/next v8 whatsnew/2.1 whatsnew/2.2 book/1/ book/2/'.split(' '),
  ...'hr/policy it/policy hr/faq it/faq hr/ it/ Array.prototype.map Response.json package.json'.split(' '),
  ...'Array.prototype.zip a%2Fb a/b view?ref=main view?ref=next view?sid=a view?session=keynote'.split(' '),
  ...'search/ source team-members.html 404.html guide/ guide.html'.split(' '),
].map((name) => `/docs/${name}`);

it('gives every address of a generated site one fate, and misses no page that links lead to', async () => {
  const kinds = fc.constantFrom('page', 'page', 'page', 'page', 'gone', 'moved', 'login', 'file', 'forbidden');
  const node = fc.record({ kind: kinds, links: fc.array(fc.nat(), { minLength: 1, maxLength: 4 }) });
  const sites = fc.tuple(
    fc.shuffledSubarray(NAMES, { minLength: 8, maxLength: 14 }),
    fc.array(node, { minLength: 14, maxLength: 14 }),
  );
  const FATES = { page: 'read', gone: 'failed', login: 'failed', moved: 'same', file: 'file', forbidden: 'robots' };

  const property = fc.asyncProperty(sites, async ([paths, nodes]) => {
    const targets = (index) => nodes[index].links.map((link) => link % paths.length);
    const routeOf = (index) =>
      ({
        gone: answerWith(404),
        moved: redirectTo('/docs/'),
        login: redirectTo('/login'),
        file: respond('application/octet-stream', Buffer.alloc(64)),
      })[nodes[index].kind] ?? html(wordFor(index), linksTo(targets(index).map((target) => paths[target])));
    const forbidden = paths.filter((_, index) => nodes[index].kind === 'forbidden');
    const origin = await serve({
      ...Object.fromEntries(paths.map((path, index) => [path, routeOf(index)])),
      '/docs/': html('Home', linksTo(paths.slice(0, 3))),
      '/robots.txt': plain(`User-agent: *\n${forbidden.map((path) => `Disallow: ${path}$\n`).join('')}`),
    });
    const reached = new Set([0, 1, 2]);
    for (const index of reached) if (nodes[index].kind === 'page') for (const next of targets(index)) reached.add(next);

    const result = await mapAll(origin);
    const fates = [
      ...pathsIn(result).map((path) => `${path} read`),
      ...result.failures.map(({ url }) => `${pathOf(url)} failed`),
      ...result.skippedUrls.map(({ url, reason }) => `${pathOf(url)} ${reason}`),
    ];
    const expected = [...reached].map((index) => `${paths[index]} ${FATES[nodes[index].kind]}`);
    expect(fates.filter((fate) => !fate.startsWith('/login')).sort()).toEqual(['/docs/ read', ...expected].sort());
    expect(result).toMatchObject({
      stopReason: 'complete',
      pagesKnown: result.pagesRead + result.pagesFailed,
      pagesFailed: result.failures.length,
      pagesSkipped: fates.length - result.pagesKnown,
    });
  });
  await fc.assert(property, { seed: 25, numRuns: 15, endOnFailure: true });
});

describe('an address', () => {
  it('is not dropped for how it is spelled', async () => {
    const result = await mapAll(await serveLinked(NAMES));
    expect(pathsIn(result)).toEqual(['/docs/', ...NAMES].sort());
  });

  it('is a file if the server says so, and a download is not asked for', async () => {
    const paths = ['/docs/data.json', '/docs/all.zip', '/docs/manual.pdf', '/docs/form.odt'];
    const origin = await serveLinked(paths, { '/docs/data.json': respond('application/json', '{}') });
    expect(skippedFor(await mapAll(origin), 'file')).toEqual(paths.sort());
    expect(paths.map(origin.hits)).toEqual([0, 1, 0, 0]);
  });

  it('loses what names a visit, unless the server needs it', async () => {
    const origin = await serveLinked(['/docs/a?utm_source=mail', '/docs/b?highlight=key'], { '/docs/a': ANSWER_PAGE });
    const result = await mapAll(origin);
    expect([pathsIn(result), result.pagesFailed]).toEqual([['/docs/', '/docs/a', '/docs/b?highlight=key'], 0]);
  });

  it('is read by the spelling that robots.txt allows', async () => {
    const origin = await serveLinked(['/docs/a.md', '/docs/a'], {
      '/robots.txt': plain('User-agent: *\nDisallow: /*.md'),
    });
    expect(pathsIn(await mapAll(origin))).toEqual(['/docs/', '/docs/a']);
  });

  it('may have a page about 404, even on a site that answers every path', async () => {
    const about = html('404 Not Found', '<p>The API answers this when no berth has that code.</p>');
    const routes = { '/docs/': html('Home', linksTo(['about', 'nothing'])), '/docs/about': about };
    for (const origin of [await serve(routes), await serveAny(() => html('404 Not Found', '<p>Sorry.</p>'), routes)]) {
      const result = await mapAll(origin);
      expect([pathsIn(result), result.pagesFailed]).toEqual([['/docs/', '/docs/about'], 1]);
    }
  });

  it('fails once if it redirects to a login within the scope, which is no page of its own', async () => {
    const origin = await serveLinked(['/docs/a'], {
      '/docs/a': redirectTo('/docs/login?next=/docs/a'),
      '/docs/login': html('Sign in', '<form><input type="password"></form>'),
    });
    expect((await mapAll(origin)).failures.map(({ url }) => pathOf(url))).toEqual(['/docs/a']);
    expect(origin.requests.filter(({ path }) => path.startsWith('/docs/login'))).toHaveLength(1);
  });

  it('is a source view even if every link to it names a line', async () => {
    const origin = await serve({ '/docs/': html('Home', list({ '_modules/keys.html#rotate': '[source]' })) });
    expect(skippedFor(await mapAll(origin), 'copy')).toEqual(['/docs/_modules/keys.html']);
  });

  it('is named if it redirects to a login or away', async () => {
    const other = await serve();
    const origin = await serveLinked(['/docs/a', '/docs/b', '/docs/c'], {
      '/docs/a': redirectTo('/enter?then=/docs/a'),
      '/docs/b': redirectTo(other.url('/sso/start')),
      '/docs/c': redirectTo(other.url('/manual')),
    });
    const { warnings, failures } = await mapAll(origin);
    expect(failures.map(({ errorCode }) => errorCode)).toEqual(['LOGIN_REQUIRED', 'LOGIN_REQUIRED']);
    expect(warnings[0]).toMatch(/redirect out of the crawl: ".*\/docs\/c"/);
    expect(other.requests).toEqual([]);
  });
});

describe('editions count once', () => {
  const trees = (folders, names) => folders.flatMap((folder) => names.map((name) => `/docs/${folder}${name}`));

  it('in parallel trees, and one that fails gives way to the next', async () => {
    const paths = [...trees(['v1/', 'v2/'], ['a', 'b', 'c']), '/docs/v1/old'];
    const result = await mapAll(await serveLinked(paths, { '/docs/v2/c': answerWith(404) }));
    expect(pathsIn(result)).toEqual(['/docs/', '/docs/v1/c', '/docs/v1/old', '/docs/v2/a', '/docs/v2/b']);
    expect(result.markdown).toContain('Skipped: 2 in other versions or languages.');
  });

  it('even those that were read before the better one was found', async () => {
    const [old, latest] = [trees(['1.0/'], ['a', 'b', 'c']), trees(['latest/'], ['a', 'b', 'c'])];
    const origin = await serveLinked([...old, ...latest], {
      '/docs/': html('Home', linksTo(old)),
      '/docs/1.0/c': html('Old', linksTo(latest)),
    });
    expect(pathsIn(await mapAll(origin))).toEqual(['/docs/', ...latest]);
  });

  it.each([
    ['hreflang', 'it/', '<link rel="alternate" hreflang="it" href="/docs/it/">'],
    ['a canonical link', '2/', '<link rel="canonical" href="/docs/2/">'],
    ['a switcher', '2/', '</head><select class="version-menu"><option value="/docs/2/">2</option></select>'],
  ])('by %s', async (_, folder, head) => {
    const paths = trees(['', folder], ['a']);
    expect(skippedFor(await mapAll(await serveLinked(paths, {}, head)), 'edition')).toEqual([`/docs/${folder}a`]);
    expect(skippedFor(await mapAll(await serveLinked(paths)), 'edition')).toEqual([]);
  });
});

describe('a list of pages that cannot be read', () => {
  const index = (url) => plain(`<sitemapindex><sitemap><loc>${url}</loc></sitemap></sitemapindex>`);

  it('is named, and fails a save', async () => {
    const origin = await serveLinked(['/docs/a'], { '/part.xml': answerWith(500) });
    origin.routes['/sitemap.xml'] = index(origin.url('/part.xml'));
    const { code, stdout } = await pagewell([origin.url('/docs/'), '--site', '--out-dir', scratchFolder(), '--json']);
    expect(code).toBe(5);
    expect(JSON.parse(stdout)).toMatchObject({
      stopReason: 'unlisted',
      warnings: [expect.stringMatching(/part\.xml" was not used.*HTTP 500/)],
    });
  });

  it('is named if its pages are on another origin', async () => {
    const other = await serve();
    const entries = [other.url('/docs/b'), '/shop/c'].map((url) => `<url><loc>${url}</loc></url>`);
    const origin = await serveLinked(['/docs/a'], { '/sitemap.xml': plain(`<urlset>${entries.join('')}</urlset>`) });
    expect((await mapAll(origin)).warnings).toEqual([expect.stringMatching(/lists 1 page on another.*\/docs\/b"/)]);
    expect(other.requests).toEqual([]);
  });

  it('is named if it is on another origin', async () => {
    const other = await serve();
    const origin = await serveLinked(['/docs/a'], { '/robots.txt': plain(`Sitemap: ${other.url('/map.xml')}`) });
    expect((await mapAll(origin)).warnings).toEqual([expect.stringMatching(/map\.xml".*another origin/)]);
  });
});

it.each(['/api/*', 'api/*', '../api'])('reaches a sister folder with include %j', async (pattern) => {
  const origin = await serveLinked(['/docs/a', '/shop/b'], {
    '/api/': html('API', list({ keys: 'Keys' })),
    '/api/keys': ANSWER_PAGE,
  });
  const { markdown } = await reader.readSite(origin.url('/docs/'), { query: QUESTION, include: [pattern] });
  expect(markdown).toContain(ANSWER);
  expect(origin.hits('/shop/b')).toBe(0);
});

it('maps the pages that list others first, names the incomplete groups, and completes one that is opened', async () => {
  const leaves = (part) => Array.from({ length: 5 }, (_, index) => `/docs/${part}-${wordFor(index)}.html`);
  const parts = ['alpha', 'beta', 'gamma', 'delta'];
  const item = (part) => `<li><a href="${part}.html">${part}</a>${linksTo(leaves(part).slice(0, 1))}</li>`;
  const origin = await serveAny(({ pathname }) => html(pathname.slice(6).replace('.', ' '), '<p>A page.</p>'), {
    '/docs/': html('Home', `<ul>${parts.map(item).join('')}</ul>`),
    ...Object.fromEntries(parts.map((part) => [`/docs/${part}.html`, html(part, linksTo(leaves(part)))])),
  });
  const first = await mapAll(origin, { maxPages: 4 });
  expect(pathsIn(first)).toEqual(expect.arrayContaining(leaves('gamma')));
  expect(first.markdown).toMatch(/Incomplete until opened: .*#delta\./);
  const opened = await reader.readSite(origin.url('/docs/#delta'), { maxPages: 6 });
  expect(pathsIn(opened)).toEqual(leaves('delta').sort());
  expect(opened.markdown).not.toContain('Incomplete');
});
