import { describe, expect, it } from 'vitest';
import { ANSWER, ANSWER_PAGE, fillers, html, list, pathsAsked, plain, QUESTION, reader, serve } from './sites.js';

const NEED = 'Somebody stole my secret. How do I swap it for a fresh one?';

function serveAmong(count, links, routes, head) {
  const others = fillers(count);
  return serve({ ...others.routes, '/docs/': html('Home', list({ ...others.links, ...links }), head), ...routes });
}

describe('keywords', () => {
  it('each choose pages in one crawl, whatever the wrong ones find', async () => {
    const origin = await serveAmong(40, { 'x.html': 'Signing keys' }, { '/docs/x.html': ANSWER_PAGE });
    const ask = (keywords) => reader.readSite(origin.url('/docs/'), { query: NEED, keywords, maxPages: 5 });
    expect((await ask()).markdown).not.toContain(ANSWER);
    origin.requests.length = 0;
    const result = await ask(['topicc', 'zebra_stripes', 'topicd', 'rotate signing key']);
    expect(result).toMatchObject({ matched: true, markdown: expect.stringContaining(ANSWER) });
    expect(new Set(pathsAsked(origin)).size).toBe(origin.requests.length);
  });
});

describe('a miss', () => {
  it("names the missing words, the nearest names and the site's map", async () => {
    const origin = await serveAmong(3, { 'x.html': 'Upkeep' }, { '/docs/x.html': ANSWER_PAGE });
    const result = await reader.readSite(origin.url('/docs/'), { query: 'renewl of cluster websockets' });
    expect(result).toMatchObject({ matched: false, missingWords: ['renewl', 'cluster', 'websockets'] });
    expect(result.pages[0]).toMatchObject({ title: 'Renewal', url: origin.url('/docs/x.html#renewal') });
    expect(result.markdown).toMatch(/occur nowhere .*`cluster`.*Nearest names:.*Map:.*\[Upkeep\]/s);
    const tight = await reader.readSite(origin.url('/docs/'), { query: `key ${'z'.repeat(900)}`, maxChars: 1000 });
    expect([tight.matched, tight.markdown.length <= 1000]).toEqual([false, true]);
  });
});

describe('a sister folder', () => {
  const serveGuide = (links, routes) => serveAmong(3, { ...links, '/shop': 'Shop' }, routes);

  it('is followed when the scope has no answer, by its words or through its front page', async () => {
    const direct = await serveGuide({ '/api/keys.html': 'Signing keys' }, { '/api/keys.html': ANSWER_PAGE });
    const behind = await serveGuide(
      { '/api/': 'API' },
      { '/api/': html('API', list({ 'keys.html': 'Signing keys' })), '/api/keys.html': ANSWER_PAGE },
    );
    for (const origin of [direct, behind]) {
      const { passages } = await reader.readSite(origin.url('/docs/'), { query: QUESTION });
      expect(passages[0].url).toBe(origin.url('/api/keys.html#renewal'));
      expect(origin.hits('/shop')).toBe(0);
    }
  });

  it('is left alone when the scope has the answer, and named when there is no page to spare', async () => {
    const links = { 'x.html': 'Upkeep', '/api/keys.html': 'Signing keys' };
    const origin = await serveGuide(links, { '/docs/x.html': ANSWER_PAGE });
    const ask = (maxPages) => reader.readSite(origin.url('/docs/'), { query: QUESTION, maxPages });
    expect((await ask()).markdown).toContain(ANSWER);
    expect((await ask(1)).markdown).toContain(
      `Outside the scope:\n\n- [Signing keys](${origin.url('/api/keys.html')})`,
    );
    expect(origin.hits('/api/keys.html')).toBe(0);
  });
});

describe('find', () => {
  const repeating = (title) => html(title, `<p>${title} has cmd &lt;&lt;&lt; word.</p><p>Other words.</p>`.repeat(15));
  const ROUTES = { '/docs/a.html': repeating('Alpha'), '/docs/b.html': repeating('Beta') };
  const LINKS = { 'a.html': 'Alpha', 'b.html': 'Beta' };

  it('pages through every occurrence, and says how much of the site it covered', async () => {
    const origin = await serveAmong(3, LINKS, ROUTES);
    const lines = [];
    for (let startIndex = 0; startIndex !== undefined; ) {
      const result = await reader.readSite(origin.url('/docs/'), { find: '<<<', maxChars: 1000, startIndex });
      expect([result.matchCount, result.markdown.length <= 1000]).toEqual([30, true]);
      expect(result.markdown).toContain('30 occurrences on 2 pages; searched 6 of 6 pages.');
      lines.push(...result.markdown.match(/^\w+(?= has cmd <<< word\.$)/gm));
      startIndex = result.nextStartIndex;
    }
    expect(lines).toEqual([...Array(15).fill('Alpha'), ...Array(15).fill('Beta')]);
    const few = await reader.readSite(origin.url('/docs/'), { find: '<<<', maxPages: 2 });
    expect(few.markdown).toContain('searched 2 of 6 pages. It may be on 4 more');
  });

  it("reads only the pages for which the site's index has the words", async () => {
    const index = `Search.setIndex({docnames:["a","b","topicb"],titles:["Alpha","Beta","B"],terms:{cmd:[0,1],word:[0,1,2]}})`;
    const head = '<script src="_static/documentation_options.js"></script>';
    const origin = await serveAmong(20, {}, { ...ROUTES, '/docs/searchindex.js': plain(index) }, head);
    const result = await reader.readSite(origin.url('/docs/'), { find: 'cmd <<< word' });
    expect(result).toMatchObject({ matchCount: 30, pagesRead: 3 });
    expect(result.markdown).toContain("with all for which the site's index has its words");
  });
});
