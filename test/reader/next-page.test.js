import { createReader } from 'pagewell';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { connect } from '../support/mcp.js';
import { respond, startOrigin } from '../support/origin.js';
import { paragraphs } from '../support/pages.js';
import { closedAfterTest, redirectTo } from '../support/reading.js';

let origin;
let reader;
beforeAll(async () => {
  origin = await startOrigin();
  reader = createReader({ env: {}, allowLocalFetch: true });
});
afterAll(() => Promise.all([origin.close(), reader.close()]));

const withPager = (pager) => `<title>Tides</title><main><h1>Tides</h1>${paragraphs(4)}${pager}</main>`;
const teaser = (number) =>
  `<li><a href="/${number}">How the tide turns in harbour ${number}</a> ${'A line about it. '.repeat(9)}`;
const TEASERS = `<div><ul>${[1, 2, 3, 4].map(teaser).join('')}</ul><a href="?page=2">Next</a></div>`;
function read(path, route) {
  origin.routes[path] = route;
  return reader.read(origin.url(path), { refresh: true });
}

describe('a page that goes on', () => {
  test.each([
    ['/t/tides/12', '<link rel="next" href="/t/tides/12?page=2">', '/t/tides/12?page=2', []],
    ['/threads/tides.7/', '<nav>Page 1 of 7 <a href="page-2">Next</a></nav>', '/threads/tides.7/page-2', [1, 7]],
    ['/viewtopic.php?t=5&start=20', '<a rel="next" href="?t=5&start=40">›</a>', '/viewtopic.php?t=5&start=40', []],
    ['/news/', '<a href="/news/page/2/">Older posts</a>', '/news/page/2/', []],
    [
      '/list?page=2',
      '<ul><li><a href="?page=1">1</a><li><b>2</b><li><a href="?page=3">3</a><li>…<li><a href="?page=9">9</a></ul>',
      '/list?page=3',
      [2, 9],
    ],
    [
      '/thread-8-1-1.html',
      '<div class="pg"><b>1</b><a href="thread-8-2-1.html">2</a></div>',
      '/thread-8-2-1.html',
      [1],
    ],
    ['/shelves', TEASERS, '/shelves?page=2', []],
    ['/post/2/', '<a rel="next" href="/post/3/">Next</a>', '/post/3/', []],
    ['/essay/2/', '<p>Page 2 of 4 <a href="/essay/3/">Next</a></p>', '/essay/3/', [2, 4]],
    ['/article-2.html', '<link rel="next" href="article-3.html">', '/article-3.html', []],
    ['/part1.html', '<a rel="next" href="part2.html">Next</a>', '/part2.html', []],
    ['/7603/topic', '<link rel="next" href="/7603/topic/1">', '/7603/topic/1', []],
    ['/7604/topic', '<p><b>(1)</b> <a href="topic/1">(2)</a> <a href="topic/2">(3)</a></p>', '/7604/topic/1', [1]],
    ['/7604/topic/1', '<p><a href="../topic">1</a> <b>2</b> <a href="2">3</a></p>', '/7604/topic/2', [2]],
    ['/messages?thread=9', '<a href="?thread=9&i=20">Next »</a>', '/messages?thread=9&i=20', []],
    ['/messages?thread=9&i=20', '<a href="?thread=9&i=40">Next »</a>', '/messages?thread=9&i=40', []],
    ['/Topic-k15-Tides.html', '<link rel="next" href="Topic-k15-o10-Tides.html">', '/Topic-k15-o10-Tides.html', []],
  ])('%s names its next page', async (path, pager, next, [page, count]) => {
    const { nextPageUrl, pageNumber, pageCount } = await read(path, withPager(pager));
    expect([nextPageUrl, pageNumber, pageCount]).toEqual([origin.url(next), page, count]);
  });

  test.each([
    ['a next chapter', '/manual/ch01.html', '<link rel="next" href="ch02.html"><a href="ch02.html">Next</a>'],
    ['a next post', '/?p=123', '<a rel="next" href="/?p=124">Next post</a>'],
    ['a next post with a small id', '/?p=12', '<a rel="next" href="/?p=13">Next post</a>'],
    ['a page of a book', '/zsh_4.html', '<link rel="up" href="zsh.html"><link rel="next" href="zsh_5.html">'],
    ['a page with a title of its own', '/tour/2/', '<link rel="next" title="Currents" href="/tour/3/">'],
    ['the next month', '/2024/10/', '<a rel="next" href="/2024/11/">Next</a>'],
    ['another title', '/10-week-plan', '<a rel="next" href="/15-week-plan">Next</a>'],
    ['more comments', '/post/', '<div id="comments"><a href="/post/comment-page-2/">Next</a></div>'],
    ['a pager of comments', '/post', '<ul class="comment-pagination"><li><a href="?page=2">Next</a></ul>'],
    ['a list after the article', '/post', `${paragraphs(30)}${TEASERS}`],
    ['the last page', '/list?page=9', '<a href="?page=8">8</a> <b>9</b>'],
    ['another site', '/away', '<a rel="next" href="https://example.com/away?page=2">Next</a>'],
  ])('%s is no continuation', async (_, path, pager) => {
    expect(await read(path, withPager(pager))).not.toHaveProperty('nextPageUrl');
  });

  test('the Link header counts for data, and for HTML if it counts pages', async () => {
    const link = (target) => ({ link: `</first>; rel="first", <${target}>; title="a, b"; rel="next"` });
    const data = await read('/items', respond('application/json', '[1]', link('/items?since=a,b')));
    expect(data.nextPageUrl).toBe(origin.url('/items?since=a,b'));
    const listing = await read('/shelf', respond('text/html', withPager(''), link('?page=2')));
    expect(listing.nextPageUrl).toBe(origin.url('/shelf?page=2'));
    const chapter = await read('/intro', respond('text/html', withPager(''), link('/usage')));
    expect(chapter).not.toHaveProperty('nextPageUrl');
  });

  test('a model is told in the text and in the notice, in a batch too', async () => {
    origin.routes['/topic/'] = withPager('<nav>Page 1 of 7 <a href="page-2">Next</a></nav>');
    const client = closedAfterTest(await connect('2026'));
    const [url, next] = [origin.url('/topic/'), origin.url('/topic/page-2')];
    const { text, fields } = await client.read({ url });
    const line = `This is page 1 of 7. It continues at "${next}".`;
    expect(text).toContain(`[pagewell] ${line}`);
    expect(fields.notice).toContain(line);
    const batch = await client.call('fetch-batch', { urls: [url] });
    expect(batch.fields.items[0].nextPageUrl).toBe(next);
    expect(batch.text).toContain(next);
  });
});

describe('fragments', () => {
  const MANUAL = `<title>Manual</title><h1>Manual</h1><h2 id="a">Anchors</h2>${paragraphs(2)}<h2 id="b">Buoys</h2>${paragraphs(2)}`;

  test("one in a redirect applies, and replaces the caller's as in a browser", async () => {
    Object.assign(origin.routes, {
      '/manual': MANUAL,
      '/old': redirectTo('/older#b'),
      '/older': redirectTo('/manual'),
    });
    for (const path of ['/old', '/old#a']) {
      const { section, finalUrl } = await reader.read(origin.url(path));
      expect([section.heading, finalUrl]).toEqual(['Buoys', origin.url('/manual')]);
    }
    expect((await reader.read(origin.url('/older#a'))).section.heading).toBe('Anchors');
    expect((await reader.read(origin.url('/old'), { section: 'a' })).section.heading).toBe('Anchors');
  });

  test('with sections, a batch gives each its entry from one fetch', async () => {
    origin.routes['/once'] = respond('text/html', MANUAL, { 'cache-control': 'no-store' });
    const urls = ['#a', '#b', '#a', '#nothing'].map((fragment) => origin.url(`/once${fragment}`));
    const [anchors, buoys, missed, ...rest] = await reader.readMany(urls, { sections: true });
    expect(anchors.markdown).toContain('## Anchors');
    expect(anchors.markdown).not.toContain('Buoys');
    expect(buoys).toMatchObject({ url: urls[1], section: { heading: 'Buoys' } });
    expect(missed.markdown).toContain('# Manual');
    expect(missed.warnings).toEqual([expect.stringContaining('"#nothing"')]);
    expect([rest, origin.hits('/once')]).toEqual([[], 1]);
    expect(await reader.readMany(urls)).toHaveLength(1);
  });
});
