import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { respond } from '../support/origin.js';
import { answerWith } from '../support/reading.js';
import { ANSWER, ANSWER_PAGE, fillers, html, lasting, list, QUESTION, reader, serve } from './sites.js';

const ask = (origin, options) => reader.readSite(origin.url('/docs/'), { query: QUESTION, ...options });
const HOME = html('Home', list({ 'x.html': 'Upkeep', 'y.html': 'Moorings' }));
const upkeep = (answer) => html('Upkeep', `<p>To rotate the signing key, ${answer}.</p>`);
const serveLasting = (routes) => serve({ '/docs/': lasting(HOME), '/docs/x.html': lasting(ANSWER_PAGE), ...routes });

/** As the big static hosts answer. `sent` gains each whole page. */
const revalidated = (page, sent) => (request, response) => {
  const headers = { etag: `"${createHash('sha1').update(page).digest('hex')}"`, 'cache-control': 'max-age=0' };
  if (request.headers['if-none-match'] === headers.etag) return answerWith(304, headers)(request, response);
  sent.push(request.url);
  respond('text/html', page, headers)(request, response);
};

describe('on a site that sends max-age=0', () => {
  it('a second question takes nothing from under the first', async () => {
    const origin = await serve({ '/docs/': revalidated(HOME, []), '/docs/x.html': revalidated(ANSWER_PAGE, []) });
    await ask(origin);
    const held = new Promise((resolve) => {
      origin.routes['/docs/y.html'] = (_request, response) => resolve(response);
    });
    const first = ask(origin);
    const response = await held;
    delete origin.routes['/docs/y.html'];
    expect((await ask(origin, { query: 'sourdough' })).matched).toBe(false);
    response.writeHead(404).end();
    expect((await first).markdown).toContain(ANSWER);
  });

  it("later calls revalidate, and a changed page's new links count", async () => {
    const sent = [];
    const origin = await serve({
      '/docs/': revalidated(HOME, sent),
      '/docs/x.html': revalidated(html('Upkeep', '<p>Coming soon.</p>'), sent),
      '/docs/y.html': revalidated(html('Moorings', '<p>Many.</p>'), sent),
      '/docs/z.html': revalidated(ANSWER_PAGE, sent),
    });
    expect((await ask(origin)).matched).toBe(false);
    sent.length = 0;
    origin.routes['/docs/x.html'] = revalidated(html('Upkeep', list({ 'z.html': 'Keys' })), sent);
    expect((await ask(origin)).markdown).toContain(ANSWER);
    expect((await reader.read(origin.url('/docs/z.html'))).markdown).toContain(ANSWER);
    expect(sent).toEqual(['/docs/x.html', '/docs/z.html']);
  });
});

describe('single reads and crawls', () => {
  it('share their requests', async () => {
    const origin = await serveLasting();
    await reader.read(origin.url('/docs/'));
    expect((await ask(origin)).markdown).toMatch(/Cached, up to \d+ s old/);
    expect(await reader.read(origin.url('/docs/x.html#renewal'))).toMatchObject({ cached: true });
    expect(['/docs/', '/docs/x.html'].map(origin.hits)).toEqual([1, 1]);
  });

  it("end each other's copies with refresh", async () => {
    const origin = await serveLasting();
    const read = async (refresh) => (await reader.read(origin.url('/docs/x.html'), { refresh })).markdown;
    await ask(origin);
    origin.routes['/docs/x.html'] = lasting(upkeep('whistle'));
    expect(await read(true)).toContain('whistle');
    expect((await ask(origin)).markdown).toContain('whistle');
    origin.routes['/docs/x.html'] = lasting(upkeep('knock'));
    expect((await ask(origin, { refresh: true })).markdown).toContain('knock');
    expect(await read(false)).toContain('knock');
  });
});

it('tells of a 404 once, and keeps it out of a map that would not have read it', async () => {
  const origin = await serveLasting();
  expect((await ask(origin)).warnings).toEqual([expect.stringContaining('y.html')]);
  expect(await ask(origin)).toMatchObject({ warnings: [], pagesFailed: 1 });
  const { pages } = await reader.readSite(origin.url('/docs/'), { maxPages: 1 });
  expect(pages.map(({ title }) => title)).toEqual(['Home', 'Upkeep']);
  expect(origin.hits('/docs/y.html')).toBe(1);
});

it('tells once of each of many 404s', async () => {
  const { routes, links } = fillers(60);
  const someGone = Object.entries(routes).filter((_, index) => index % 2);
  const origin = await serve({ ...Object.fromEntries(someGone), '/docs/': html('Home', list(links)) });
  expect((await ask(origin)).warnings).toEqual([expect.stringMatching(/^30 pages failed/)]);
  expect(await ask(origin)).toMatchObject({ warnings: [], pagesFailed: 30 });
});

it.each([
  ['asks for a day', answerWith(429, { 'retry-after': '86400' }), /asks to wait 1 day/],
  ['always answers 503', answerWith(503), /HTTP 503/],
])('fails only the page that %s, in this call and the next', async (_, refusal, warning) => {
  const { routes, links } = fillers(7);
  const home = html('Home', list({ 'y.html': 'Signing keys', ...links, 'x.html': 'Upkeep' }));
  const origin = await serve({ ...routes, '/docs/': home, '/docs/x.html': ANSWER_PAGE, '/docs/y.html': refusal });
  expect(await reader.readSite(origin.url('/docs/'))).toMatchObject({
    stopReason: 'complete',
    pagesRead: 9,
    warnings: [expect.stringMatching(warning)],
  });
  expect((await ask(origin, { include: ['x.html'] })).markdown).toContain(ANSWER);
});
