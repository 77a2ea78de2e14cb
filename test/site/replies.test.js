import { describe, expect, it } from 'vitest';
import { respond } from '../support/origin.js';
import { failureOf, openReader, redirectTo } from '../support/reading.js';
import { ANSWER, fillers, html, lasting, list, pathsAsked, QUESTION, reader, serve, wordFor } from './sites.js';

const BANNER = '<p>Our support team can rotate your signing key for a fee.</p>';
const MENU = `<nav><p class="caption">Basics</p>${list({ '/docs/start.html': 'Start', '/docs/x.html': 'Upkeep' })}
<p class="caption">Reference</p><ul><li><a href="/docs/api/">API</a>${list({ '/docs/api/client.html': 'Client', '/docs/api/server.html': 'Server' })}</li>
<li><a href="/docs/faq.html">FAQ</a></li></ul></nav>`;
const manualPage = (title, content) =>
  html(title, content + BANNER).replace('<main>', `${MENU}<a href="/shop">Shop</a><main>`);
const serveManual = () =>
  serve({
    '/docs/': manualPage('Home', '<p>Welcome to the manual.</p>'),
    '/docs/start.html': manualPage('Start', '<p>Install the package first.</p>'),
    '/docs/x.html': manualPage('Upkeep', `<h2 id="renewal">Renewal</h2><p>${ANSWER}</p>`),
    '/docs/faq.html': manualPage('FAQ', '<p>Nobody has asked anything.</p>'),
    '/docs/api/': manualPage('API', '<p>Two classes make the interface.</p>'),
    '/docs/api/client.html': manualPage(
      'Client',
      '<h2>Methods</h2><dl><dt id="Client.open">open()</dt><dd>Connects.</dd><dt id="Client.flush">flush()</dt><dd>Empties the send buffer.</dd></dl>',
    ),
    '/docs/api/server.html': manualPage('Server', '<p>It listens on a port.</p>'),
  });
const linked = (links) => html('Home', list(links));
const urlsOf = ({ pages }) => pages.flatMap(({ url }) => (url ? new URL(url).pathname + new URL(url).search : []));

describe('an answer', () => {
  it('gives the crawl, then the passage under its place, without what every page repeats', async () => {
    const origin = await serveManual();
    const { markdown } = await reader.readSite(origin.url('/docs/'), { query: QUESTION });
    expect(markdown).toBe(
      `Site <${origin.url('/docs/')}>: 7 pages known, found through links; 7 read, 0 failed. Stopped because no page was left to read.\n\n` +
        `**§ Upkeep › Renewal**\n<${origin.url('/docs/x.html#renewal')}>\n\n${ANSWER}\n`,
    );
  });

  it('has a URL that leads to the entry', async () => {
    const origin = await serveManual();
    const { passages } = await reader.readSite(origin.url('/docs/'), { query: 'empty the buffer' });
    expect(passages[0]).toMatchObject({ url: origin.url('/docs/api/client.html#Client.flush'), title: 'Client' });
    const { markdown } = await reader.read(passages[0].url);
    expect(markdown).toContain('Empties the send buffer.');
    expect(markdown).not.toContain('Connects.');
  });

  it('says when nothing matches', async () => {
    const result = await reader.readSite((await serveManual()).url('/docs/'), { query: 'sourdough hydration' });
    expect(result).toMatchObject({ matched: false, passages: [], missingWords: ['sourdough', 'hydration'] });
    expect(result.markdown).toContain('No passage of the pages read matches the query well.');
  });

  it('keeps to maxChars, and names the pages that did not fit', async () => {
    const { links } = fillers(12);
    const long = (word) => html(word, `<p>${`Rotate the signing key of ${word}. `.repeat(25)}</p>`);
    const routes = Object.fromEntries(Object.entries(links).map(([path, word]) => [path, long(word)]));
    const origin = await serve({ ...routes, '/docs/': linked(links) });
    const result = await reader.readSite(origin.url('/docs/'), { query: QUESTION, maxChars: 3000 });
    expect(result.markdown.length).toBeLessThanOrEqual(3000);
    expect(result.markdown).toContain('More pages worth reading:');
    const tight = await reader.readSite(origin.url('/docs/'), { query: QUESTION, maxChars: 1000 });
    expect(tight.markdown.length).toBeLessThanOrEqual(1000);
    expect(tight).toMatchObject({ passages: [{}], warnings: [expect.stringContaining('cut to fit')] });
  });

  it('reuses what the last one learned, unless refreshed or forbidden', async () => {
    const origin = await serveManual();
    const start = origin.routes['/docs/start.html'];
    for (const [path, page] of Object.entries(origin.routes)) origin.routes[path] = lasting(page);
    origin.routes['/docs/start.html'] = respond('text/html', start, { 'cache-control': 'no-store' });
    await reader.readSite(origin.url('/docs/'), { query: QUESTION });
    origin.requests.length = 0;
    origin.routes['/docs/api/server.html'] = manualPage('Server', '<p>It listens on a socket.</p>');
    const ask = (refresh) => reader.readSite(origin.url('/docs/'), { query: 'where it listens', refresh });
    expect((await ask(false)).markdown).toContain('on a port');
    expect(pathsAsked(origin)).toEqual(['/docs/start.html']);
    expect((await ask(true)).markdown).toContain('on a socket');
  });

  it('is the same when the site does not fit the cache', async () => {
    const { links } = fillers(8);
    const large = (word) =>
      html(word, Array.from({ length: 900 }, (_, n) => `<p>${word} has ${wordFor(n)} in it.</p>`).join(''));
    const routes = Object.fromEntries(Object.entries(links).map(([path, word]) => [path, large(word)]));
    const origin = await serve({ ...routes, '/docs/': linked(links) });
    const small = openReader({ cacheMaxMb: 1 });
    const first = await small.readSite(origin.url('/docs/'), { query: 'topicd' });
    origin.requests.length = 0;
    const second = await small.readSite(origin.url('/docs/'), { query: 'topicd' });
    expect(origin.requests.length).toBeGreaterThan(0);
    expect(second.passages[0]).toEqual(first.passages[0]);
  });

  it('keeps titles as text', async () => {
    const title = '[x](javascript:a) &lt;b&gt; **y';
    const origin = await serve({
      '/docs/': linked({ 'x.html': title }),
      '/docs/x.html': html(title, `<p>${ANSWER}</p>`),
    });
    for (const query of [QUESTION, undefined]) {
      const { markdown } = await reader.readSite(origin.url('/docs/'), { query });
      expect(markdown).toMatch(/\\\[x\\?\]\(javascript:a\) \\<b>/);
    }
  });
});

describe('a map', () => {
  it("has the site's own order and grouping", async () => {
    const { pages } = await reader.readSite((await serveManual()).url('/docs/'));
    expect(pages.map(({ depth, title }) => '-'.repeat(depth) + title).join(' ')).toBe(
      'Home Basics -Start -Upkeep Reference -API --Client --Server -FAQ',
    );
  });

  it('names a page after the menu item over its "Top of" link, in an answer too', async () => {
    const item = (name, top) => `<li>${name}${list({ [`${name}.html`]: top, [`${name}.html#add`]: 'rotate/3' })}</li>`;
    const menu = item('atomics', 'Top of manual page') + item('drivers', 'Top of chapter');
    const origin = await serve({ '/docs/': html('Home', `<p>${ANSWER}</p><nav><ul>${menu}</ul></nav>`) });
    const titlesIn = async (query) =>
      (await reader.readSite(origin.url('/docs/'), { query, maxPages: 1 })).pages.map(({ title }) => title);
    expect(await titlesIn()).toEqual(['Home', 'atomics', 'drivers']);
    expect(await titlesIn(QUESTION)).toEqual(['atomics', 'drivers']);
  });

  it('does not name a page after a part of it that a sentence cites', async () => {
    const cites = (name) => `See <a href="${name}.html#trees">Execution Trees</a> first.`;
    const items = `<li>${cites('tools')}</li><li>2. <a href="usage.html#top">Using it</a></li>`;
    const origin = await serve({ '/docs/': html('Home', `<p>${ANSWER} ${cites('core')}</p><ul>${items}</ul>`) });
    const { pages } = await reader.readSite(origin.url('/docs/'), { maxPages: 1 });
    expect(pages.map(({ title }) => title).sort()).toEqual(['Home', 'Using it', 'core', 'tools']);
  });

  it('folds what does not fit, and every page can be reached by opening groups', async () => {
    const { routes, links } = fillers(150);
    const origin = await serve({ ...routes, '/docs/': linked(links) });
    const seen = new Set();
    async function open(url) {
      const result = await reader.readSite(url, { maxChars: 1500, maxPages: 1 });
      expect(result.markdown.length).toBeLessThanOrEqual(1500);
      for (const path of urlsOf(result)) seen.add(path);
      for (const { folded } of result.pages.filter(({ folded }) => folded)) {
        expect(result.markdown).toContain(`(+${folded.pages} pages: #${folded.url.split('#')[1]})`);
        await open(folded.url);
      }
    }
    await open(origin.url('/docs/'));
    expect([...seen].sort()).toEqual(['/docs/', ...Object.keys(links)].sort());
  });
});

describe('the scope', () => {
  it.each(['/docs/api/client.html', '/docs/x.html#renewal', '/old'])('of %s is its manual', async (path) => {
    const origin = await serveManual();
    origin.routes['/old'] = redirectTo('/docs/');
    const result = await reader.readSite(origin.url(path), { query: QUESTION });
    expect(result).toMatchObject({ scope: origin.url('/docs/'), pagesKnown: 7, matched: true });
    expect(origin.hits('/shop')).toBe(0);
  });

  it('of a folder is that folder', async () => {
    const result = await reader.readSite((await serveManual()).url('/docs/api/'));
    expect(urlsOf(result)).toEqual(['/docs/api/', '/docs/api/client.html', '/docs/api/server.html']);
  });

  it.each([
    [{ include: ['api/*'] }, ['/docs/api/', '/docs/api/client.html', '/docs/api/server.html']],
    [{ include: '/docs/api', exclude: 'server, client.html' }, ['/docs/api/']],
    [{ include: ['**/client.*', 'faq'] }, ['/docs/api/client.html', '/docs/faq.html']],
  ])('narrows with %j', async (patterns, expected) => {
    expect(urlsOf(await reader.readSite((await serveManual()).url('/docs/'), patterns))).toEqual(expected);
  });

  it('says when the patterns leave nothing', async () => {
    const { warnings } = await reader.readSite((await serveManual()).url('/docs/'), { include: ['none/*'] });
    expect(warnings).toEqual([expect.stringContaining('No known page passes include and exclude')]);
  });

  it('fails as a single read does when the first page does', async () => {
    const origin = await serve();
    expect(await failureOf(reader.readSite(origin.url('/docs/')))).toMatchObject({ code: 'HTTP_STATUS', status: 404 });
    expect((await failureOf(reader.readSite(origin.url(), { maxPages: 0 }))).code).toBe('INVALID_ARGUMENT');
  });
});

it('cites no id of the whole content', async () => {
  const origin = await serve({ '/docs/': html('Upkeep', `<p>${ANSWER}</p>`).replace('<main>', '<main id="skip">') });
  const { passages } = await reader.readSite(origin.url('/docs/'), { query: QUESTION });
  expect(passages.map(({ url }) => url)).toEqual([origin.url('/docs/')]);
});
