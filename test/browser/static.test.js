// What is done for pages that need JavaScript, or hide behind a wall, before any browser starts.
import { convertHtml, createReader } from 'pagewell';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startOrigin } from '../support/origin.js';
import { failureOf, openReader } from '../support/reading.js';

const APP = '<script src="/app.js"></script>';
const ROOT = '<div id="root"></div>';
const NOTICE = '<noscript>You need to enable JavaScript to run this app.</noscript>';
const LOGIN_FORM = '<form action="/session"><label>Password <input type="password"></label></form>';
const FIRST = 'The scheduler gives each queue a fair share of the workers, whatever the length of its backlog may be.';
const SECOND = 'A job that fails is tried again after a delay, which doubles until it reaches the configured ceiling.';
const HTML = `<p>${FIRST}</p><h2>Retries</h2><p>${SECOND}</p>`;

const page = (title, body) => `<!doctype html><html><head><title>${title}</title></head><body>${body}</body></html>`;
const literal = (value) => JSON.stringify(value).replaceAll('<', '\\u003c');
const data = (attributes, value) => `<script ${attributes}>${literal(value)}</script>`;
const nextData = (pageProps) => data('id="__NEXT_DATA__" type="application/json"', { props: { pageProps } });
const linkedData = (articleBody) =>
  data('type="application/ld+json"', { '@graph': [{ '@type': 'Article', articleBody }] });
const flight = (stream) =>
  [stream.slice(0, 50), stream.slice(50)]
    .map((part) => `<script>self.__next_f.push(${literal([1, part])})</script>`)
    .join('');
const element = (type, children, props) => ['$', type, null, { children, ...props }];
const convert = (body) => convertHtml(page('Scheduling', body), { url: 'https://site.test/docs/' });

let origin;
let reader;
beforeAll(async () => {
  origin = await startOrigin();
  reader = createReader({ env: {}, allowLocalFetch: true, render: 'never' });
});
afterAll(() => Promise.all([reader.close(), origin.close()]));

function read(html, settings, options) {
  const path = `/${Object.keys(origin.routes).length}`;
  origin.routes[path] = html;
  return (settings ? openReader(settings) : reader).read(origin.url(path), options);
}

describe('obstacles', () => {
  it.each([
    ['NEEDS_JAVASCRIPT', page('App', ROOT + APP)],
    ['NEEDS_JAVASCRIPT', page('App', `${NOTICE}<div id="x9"></div>${APP}`)],
    ['NEEDS_JAVASCRIPT', page('App', `<app-root>Loading…</app-root>${APP}`)],
    [
      'NEEDS_JAVASCRIPT',
      page('App', `<nav><a href="/">Home</a></nav><h1>Acme</h1>${ROOT}<footer>© Acme</footer>${APP}`),
    ],
    ['NEEDS_JAVASCRIPT', page('App', `<h1>Dashboard</h1><section id="charts"></section>${APP}`)],
    ['BOT_CHALLENGE', page('Just a moment...', `<p>Checking your browser.</p>${APP}`)],
    ['BOT_CHALLENGE', page('Shop', '<script>window._cf_chl_opt = {}</script>')],
    ['BOT_CHALLENGE', page('Shop', '<p>Please verify that you are human.</p><div class="h-captcha"></div>')],
    ['LOGIN_REQUIRED', page('Sign in · Wiki', LOGIN_FORM)],
    ['LOGIN_REQUIRED', page('Wiki', '<p>You must be logged in to view this page. <a href="/login">Log in</a></p>')],
  ])('reports %s for %s', async (code, html) => expect((await failureOf(read(html))).code).toBe(code));

  it.each([
    page('Status', `<p>OK</p>${APP}`),
    page('Status', `${NOTICE}<div id="root"><p>All is well.</p></div>${APP}`),
    page('Hello', `<h1>Hello</h1>${APP}`),
    page('Photo', `<img src="/a.png" alt="A heron">${APP}`),
    page('Note', `<p>${FIRST}</p>${ROOT}${APP}`),
    page('Note', `${LOGIN_FORM}<p>${FIRST}</p>`),
    page('Sign in', '<p>Open the menu and choose “Sign in”. Enter your password when asked.</p>'),
    page('Just a moment', `<p>The kettle sings, and the light leans on the wall.</p>${APP}`),
    page('Captchas', `<p>Cloudflare's security check sets this:</p><pre>window._cf_chl_opt</pre>${APP}`),
    page('Contact', '<p>Confirm you are human.</p><textarea></textarea><div class="g-recaptcha"></div>'),
  ])('sees none in %s', async (html) => expect((await read(html)).source).toBe('html'));

  it('says how to enable rendering, whatever stands in its way', async () => {
    const messageOf = async (...options) => (await failureOf(read(page('App', ROOT + APP), ...options))).message;
    expect(await messageOf(undefined, { render: 'always' })).toContain('PAGEWELL_RENDER=auto');
    expect(await messageOf({ render: 'auto' }, { render: 'never' })).toContain('render "auto"');
    expect(await messageOf({ render: 'auto', browserPath: '/no/such/browser' })).toMatch(
      /JavaScript.*PAGEWELL_BROWSER_PATH/,
    );
  });
});

describe('embedded content', () => {
  const richText = (nodeType, value) => ({ nodeType, content: [{ nodeType: 'text', value, marks: [] }] });
  const block = (style, text) => ({ _type: 'block', style, children: [{ _type: 'span', text }] });
  const topic = { title: 'Scheduling', post_stream: { posts: [{ username: 'user_a', cooked: HTML }] } };
  const preload = JSON.stringify({ topic_1: JSON.stringify(topic) }).replaceAll('"', '&quot;');
  const text = `é ${SECOND}`;
  const tree = element('main', [element('p', FIRST), element('$L9', '$L2', { notFound: element('p', 'Not found') })]);
  const rows = `9:I[1,[],""]\n3:T${Buffer.byteLength(text).toString(16)},${text}0:${JSON.stringify({ f: [tree] })}\n2:${JSON.stringify([element('h2', 'Retries'), element('p', '$3')])}\n`;

  it.each([
    ['HTML in __NEXT_DATA__', nextData({ post: { contentHtml: HTML }, footer: { text: `Not found. ${FIRST}` } })],
    ['Markdown', nextData({ doc: { body: `---\nslug: Not found\n---\n${FIRST}\n\n## Retries\n\n${SECOND}` } })],
    [
      'Contentful',
      nextData({
        body: {
          content: [richText('paragraph', FIRST), richText('heading-2', 'Retries'), richText('paragraph', SECOND)],
        },
      }),
    ],
    ['Sanity', nextData({ body: [block('normal', FIRST), block('h2', 'Retries'), block('normal', SECOND)] })],
    [
      'the record with its title',
      nextData({
        posts: [
          { title: 'Other', html: `<p>Not found</p>` },
          { title: 'Scheduling', html: HTML },
        ],
      }),
    ],
    ['flight chunks', flight(rows)],
    [
      'Nuxt 3',
      data('id="__NUXT_DATA__" type="application/json"', [{ data: 1 }, ['Reactive', 2], { body: 3, self: 2 }, HTML]),
    ],
    ['Nuxt 2', `<script>window.__NUXT__=(function(a){return {data:[{id:a,body:${literal(HTML)}}]}}(1))</script>`],
    [
      'Remix',
      `<script>window.__remixContext = ${literal({ state: { loaderData: { post: { html: HTML } } } })};</script>`,
    ],
    [
      'React Router',
      `<script>window.__reactRouterContext.streamController.enqueue(${literal(`${JSON.stringify([{ _1: 2 }, 'html', HTML])}\n`)})</script>`,
    ],
    ['a parsed state', `<script>window.__STATE__ = JSON.parse(${literal(JSON.stringify({ content: HTML }))})</script>`],
    ['Discourse', `<div hidden id="data-preloaded" data-preloaded="${preload}"></div>`],
  ])('is read from %s', async (_source, carrier) => {
    const { markdown, warnings } = await convert(`${NOTICE}<div id="root">Loading…</div>${carrier}${APP}`);
    expect(markdown).toContain(`${FIRST}\n\n## Retries\n\n`);
    expect(markdown).toContain(SECOND);
    expect(markdown).not.toMatch(/Loading|JavaScript|Not found/);
    expect(warnings.join()).toContain('embedded');
  });

  it('is read from a JSON-LD articleBody, unless that is a teaser', async () => {
    const { markdown } = await read(page('News', ROOT + linkedData(`${FIRST}\n${SECOND}`) + APP));
    expect(markdown).toContain(`${FIRST}\n\n${SECOND}`);
    expect((await failureOf(read(page('News', ROOT + linkedData(`${FIRST}…`) + APP)))).code).toBe('NEEDS_JAVASCRIPT');
  });

  it('is ignored beside a real body, and when it is only settings', async () => {
    expect((await convert(HTML + linkedData(`Other words. ${FIRST.repeat(9)}`))).markdown).not.toContain('Other words');
    const settings = nextData({
      description: FIRST + SECOND,
      messages: { text: FIRST + SECOND },
      content: 'x'.repeat(999),
    });
    expect((await convert(ROOT + settings)).markdown).toBe('');
  });

  it('stays text, and small, when the data is hostile', async () => {
    const doubling = Array.from(
      { length: 60 },
      (_, id) => `${id.toString(16)}:${JSON.stringify(Array(2).fill(`$${(id + 1).toString(16)}`))}\n`,
    );
    const carriers = [
      flight(`${doubling.join('')}3c:${JSON.stringify(element('p', FIRST + SECOND))}\n`),
      flight(
        `0:${JSON.stringify([element('#comment', 'x'), element('script', 'hidden()'), element('p', FIRST + SECOND)])}\n`,
      ),
      `<script type="application/json">${'['.repeat(50_000)}${']'.repeat(50_000)}</script>`,
      `<script>${'__a={'.repeat(50_000)}</script>`,
      data('id="__NUXT_DATA__"', [
        Array.from({ length: 999 }, (_, id) => id + 4),
        'p',
        FIRST.repeat(99),
        0,
        ...Array(999).fill({ type: 1, children: 0, text: 2 }),
      ]),
    ];
    for (const carrier of carriers) {
      const { markdown } = await convert(ROOT + carrier);
      expect(markdown.length).toBeLessThan(carrier.length);
      expect(markdown).not.toMatch(/<!--|hidden\(/);
    }
  });
});
