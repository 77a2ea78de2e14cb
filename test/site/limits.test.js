import { createReader } from 'pagewell';
import { afterAll, describe, expect, it } from 'vitest';
import { respond } from '../support/origin.js';
import { hangingRoute } from '../support/pages.js';
import { answerWith, failureOf, openReader, redirectTo } from '../support/reading.js';
import {
  ANSWER,
  ANSWER_PAGE,
  fillers,
  html,
  list,
  pathsAsked,
  plain,
  QUESTION,
  reader,
  serve,
  serveAny,
  wordFor,
} from './sites.js';

const ask = (origin, from = reader) => from.readSite(origin.url('/docs/'), { query: QUESTION });
const home = (links = {}) => html('Home', list({ ...links, '/docs/x.html': 'Upkeep' }));
const small = (routes) => serve({ '/docs/': home(), '/docs/x.html': ANSWER_PAGE, ...routes });

describe('robots.txt', () => {
  it('binds every page but the one named, redirects too, unless the user turns it off', async () => {
    const origin = await small({
      '/robots.txt': plain('User-agent: *\nDisallow: /\nAllow: /docs/hop'),
      '/docs/': home({ hop: 'Hop' }),
      '/docs/hop': redirectTo('/docs/x.html'),
    });
    expect((await ask(origin)).markdown).toContain('Skipped: 2 forbidden by robots.txt.');
    expect(pathsAsked(origin)).toEqual(['/docs/', '/robots.txt', '/docs/hop']);
    expect((await ask(origin, openReader({ siteRobotsTxt: false }))).markdown).toContain(ANSWER);
  });

  it('allows nothing while it fails, and is asked for again', async () => {
    const origin = await small({ '/robots.txt': answerWith(500) });
    expect(await ask(origin)).toMatchObject({ pagesRead: 1, warnings: [expect.stringContaining('failed to load')] });
    delete origin.routes['/robots.txt'];
    expect((await ask(origin)).markdown).toContain(ANSWER);
  });

  it('spaces requests by its crawl delay', async () => {
    const { routes, links } = fillers(3);
    const origin = await small({
      ...routes,
      '/docs/': home(links),
      '/robots.txt': plain('User-agent: *\nCrawl-delay: 0.2'),
    });
    const times = [];
    origin.server.on('request', () => times.push(Date.now()));
    expect((await ask(origin)).markdown).toContain('robots.txt asks for 0.2 s between requests.');
    // A busy machine can only lengthen this.
    expect(times.at(-1) - times[1]).toBeGreaterThanOrEqual(200 * (times.length - 2) - 20);
  });

  it('ends at once when its delay leaves no turn', async () => {
    const origin = await small({ '/robots.txt': plain('User-agent: *\nCrawl-delay: 3600') });
    expect(await ask(origin)).toMatchObject({ stopReason: 'time', pagesRead: 1 });
  });

  const strict = createReader({ env: {}, allowLocalFetch: true, respectRobotsTxt: true });
  afterAll(() => strict.close());
  it.each([
    ['Disallow: /%7Ea', '/~a', false],
    ['Disallow: /~a', '/%7ea', false],
    ['Disallow: /ツ', '/%E3%83%84', false],
    ['Disallow: /%e3%83%84', '/ツ', false],
    ['Disallow: /a%2Fb', '/a/b', true],
    ['Disallow: /a%2A', '/a*', false],
    ['Disallow: /a%2A', '/ab', true],
    ['Disallow: /*.php$', '/a.php?b', true],
    ['Disallow: /a\nAllow: /a', '/a', true],
    ['Allow: /a\nDisallow: /a/b', '/a/b', false],
    ['Disallow: /\nUser-agent: pagewell\nDisallow:', '/a', true],
    ['Disallow:\nUser-agent: PAGEWELL\nDisallow: /b\nUser-agent: Pagewell/2\nDisallow: /a', '/a', false],
    ['Disallow:\nUser-agent: pagewell\nSitemap: /s.xml\n\nUser-agent: other\nDisallow: /a', '/a', false],
    ['Disallow:\nUser-agent: page\nDisallow: /a', '/a', true],
  ])('reads %j as RFC 9309 does for %s', async (rules, path, isAllowed) => {
    const origin = await serveAny(() => ANSWER_PAGE, { '/robots.txt': plain(`\ufeffUser-agent: *\r\n${rules}`) });
    const outcome = await strict.read(origin.url(path)).catch((error) => error);
    expect(outcome.code).toBe(isAllowed ? undefined : 'ROBOTS_DISALLOWED');
  });
});

describe('a crawl', () => {
  it('keeps to six requests at a time, over all its calls', async () => {
    const { routes, links } = fillers(20);
    const load = { now: 0, most: 0 };
    const counted = (page) => (request, response) => {
      load.most = Math.max(load.most, ++load.now);
      setTimeout(() => {
        load.now--;
        respond('text/html', page)(request, response);
      }, 30);
    };
    const slow = Object.entries(routes).map(([path, page]) => [path, counted(page)]);
    const origin = await small({ ...Object.fromEntries(slow), '/docs/': home(links) });
    await Promise.all([ask(origin), ask(origin)]);
    expect(load.most).toBeLessThanOrEqual(6);
  });

  it('waits as long as a 429 asks, then goes on', async () => {
    const times = [];
    const busyOnce = (request, response) =>
      (times.push(Date.now()) === 1 ? answerWith(429, { 'retry-after': '1' }) : respond('text/html', ANSWER_PAGE))(
        request,
        response,
      );
    expect(await ask(await small({ '/docs/x.html': busyOnce }))).toMatchObject({ matched: true, pagesFailed: 0 });
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(990);
  });

  it('stops when a 429 asks for more time than it has', async () => {
    const { links } = fillers(30);
    const refusals = Object.keys(links).map((path) => [path, answerWith(429, { 'retry-after': '600' })]);
    const origin = await small({ ...Object.fromEntries(refusals), '/docs/': home(links) });
    expect(await ask(origin)).toMatchObject({
      stopReason: 'rateLimit',
      markdown: expect.stringMatching(/paused for [1-6]?\d s/),
    });
    expect(pathsAsked(origin).filter((path) => path in links).length).toBeLessThanOrEqual(6);
  });

  it('passes the address policy', async () => {
    const [allowed, other] = [await serve(), await small()];
    allowed.routes['/docs/'] = redirectTo(other.url('/docs/'));
    const guarded = openReader({ allowLocalFetch: [allowed.url()] });
    expect((await failureOf(ask(allowed, guarded))).code).toBe('BLOCKED_ADDRESS');
    expect(other.requests).toEqual([]);
  });

  it('replies at its deadline with what it has', async () => {
    const hasty = openReader({ siteTimeoutMs: 5000 });
    const origin = await small({ '/docs/': home({ never: 'Never' }), '/docs/never': hangingRoute().route });
    await hasty.readMany([origin.url('/docs/'), origin.url('/docs/x.html')]);
    expect(await ask(origin, hasty)).toMatchObject({ stopReason: 'time', passages: [{ markdown: ANSWER }] });
  });

  it('drops its requests when cancelled', async () => {
    const { route, arrived, dropped } = hangingRoute();
    const origin = await small({ '/docs/x.html': route });
    const controller = new AbortController();
    const failure = failureOf(reader.readSite(origin.url('/docs/'), { signal: controller.signal }));
    await arrived;
    controller.abort();
    expect((await failure).code).toBe('CANCELLED');
    await dropped;
  });
});

describe('a site without end', () => {
  let visits = 0;
  const numberIn = (url) => Number(/\d+/.exec(url.pathname + url.search)?.[0] ?? 0);
  const TRAPS = {
    'a calendar': [
      'cal?month=5',
      (url) =>
        html(
          `Month ${numberIn(url)}`,
          list({ [`?month=${numberIn(url) + 1}`]: 'Later', [`?month=${numberIn(url)}&day=1`]: 'Day' }),
        ),
    ],
    'a pager': ['page/1', (url) => html(wordFor(numberIn(url)), list({ [numberIn(url) + 1]: 'Older' }))],
    'session ids': ['a?PHPSESSID=0', () => html('Again', list({ [`a?PHPSESSID=${++visits}`]: 'Again' }))],
    'unknown session ids': ['a?z=0', () => html('Again', list({ [`a?z=${++visits}`]: 'Again' }))],
    'one page at every path': [
      'a/',
      (url) => html('Welcome', `<p>You asked for ${url.pathname}.</p>${list({ 'b/': 'B', 'c/': 'C' })}`),
    ],
  };

  it.each(Object.keys(TRAPS))('ends soon with %s', async (name) => {
    const [entrance, pageAt] = TRAPS[name];
    for (const query of [QUESTION, undefined]) {
      const origin = await serveAny(pageAt, { '/docs/': home({ [entrance]: 'More' }), '/docs/x.html': ANSWER_PAGE });
      const result = await reader.readSite(origin.url('/docs/'), { query, maxPages: 200 });
      expect(result.markdown).toContain(query ? ANSWER : '[Upkeep]');
      expect(result.sources).toEqual(['links']);
      expect(origin.requests.length).toBeLessThan(20);
    }
  });

  it('is not one whose pages are named by a query', async () => {
    const origin = await serveAny((url) => {
      const number = Array.from({ length: 9 }, (_, n) => wordFor(n)).indexOf(url.searchParams.get('title'));
      return number === 8 ? ANSWER_PAGE : html(wordFor(number + 1), list({ [`?title=${wordFor(number + 1)}`]: 'On' }));
    });
    expect((await ask(origin)).markdown).toContain(ANSWER);
  });

  it('counts a "not found" page that comes with 200 as failed', async () => {
    const routes = { '/docs/': home({ a: 'A', b: 'B' }), '/docs/x.html': ANSWER_PAGE };
    const origin = await serveAny(() => html('Page not found', '<p>Sorry about that.</p>'), routes);
    expect(await ask(origin)).toMatchObject({ pagesRead: 2, pagesFailed: 2 });
  });
});
