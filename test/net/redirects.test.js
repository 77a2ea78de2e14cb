import { describe, expect, it } from 'vitest';
import { startOrigin } from '../support/origin.js';
import {
  answerWith,
  closedAfterTest,
  failureOf,
  headersFile,
  openReader,
  pageSaying,
  redirectTo,
} from '../support/reading.js';

const serve = async (routes) => closedAfterTest(await startOrigin(routes));
const HTML = { 'content-type': 'text/html' };

describe('redirects', () => {
  it('follows ten of every status, but not eleven, and resolves links against the last', async () => {
    const origin = await serve({ '/hop/0': pageSaying('Arrived, and <a href="next">the next page</a> follows.') });
    for (let hop = 1; hop <= 11; hop++) {
      origin.routes[`/hop/${hop}`] = redirectTo(`${hop - 1}#part`, [301, 302, 303, 307, 308][hop % 5]);
    }
    const reader = openReader();
    const result = await reader.read(origin.url('/hop/10'));
    expect(result.finalUrl).toBe(origin.url('/hop/0'));
    expect(result.markdown).toContain(origin.url('/hop/next'));
    expect((await failureOf(reader.read(origin.url('/hop/11')))).code).toBe('REDIRECT_ERROR');
  });

  it('refuses other schemes and missing targets, and drops credentials', async () => {
    const origin = await serve({
      '/file': redirectTo('file:///nothing'),
      '/none': answerWith(302),
      '/': pageSaying('ok'),
    });
    origin.routes['/login-in-url'] = redirectTo(origin.url().replace('//', '//me:hunter2@'));
    const reader = openReader();
    for (const path of ['/file', '/none']) {
      expect((await failureOf(reader.read(origin.url(path)))).code).toBe('REDIRECT_ERROR');
    }
    expect(JSON.stringify(await reader.read(origin.url('/login-in-url')))).not.toContain('hunter2');
  });

  it('follows a raw UTF-8 Location', async () => {
    const origin = await serve({
      '/': ({ socket }) => socket.end('HTTP/1.1 302 Found\r\nLocation: /café/日本\r\nConnection: close\r\n\r\n'),
      [encodeURI('/café/日本')]: pageSaying('found'),
    });
    expect((await openReader().read(origin.url())).markdown).toContain('found');
  });

  it('keeps cookies for one chain, and for their own host', async () => {
    const origin = await serve({ '/end': pageSaying('done') });
    origin.routes['/'] = (request, response) =>
      request.headers.cookie
        ? redirectTo(`http://localhost:${origin.port}/end`)(request, response)
        : redirectTo('/', 302, { 'set-cookie': ['a=1; HttpOnly', 'b=2', 'c=3; Path=/other'] })(request, response);
    const reader = openReader();
    await reader.read(origin.url());
    await reader.read(origin.url(), { refresh: true });
    const chain = [undefined, 'a=1; b=2', undefined];
    expect(origin.requests.map(({ headers }) => headers.cookie)).toEqual([...chain, ...chain]);
  });

  it('follows a prompt refresh on an empty page, and no other', async () => {
    const refresh = (content) => `<meta http-equiv="Refresh" content="${content}">`;
    const followed = [
      `${refresh("0; URL='/new?a=1&amp;b=2'")}<p>Redirecting to <a href="/new">the new page</a>…`,
      `<base href="/new">${refresh('1,?x')}`,
      answerWith(200, { ...HTML, refresh: '0;url=/new' }),
    ];
    const kept = [
      `${refresh('60;url=/new')}<p>Old page`,
      `${refresh('0;url=/new')}<p>${'Old page with much to say. '.repeat(30)}`,
      `<noscript>${refresh('0;url=/new')}</noscript><p>Old page`,
      `<!-- ${refresh('0;url=/new')} --><p>Old page`,
      `${refresh('2')}<p>Old page`,
    ];
    const origin = await serve({ '/new': pageSaying('New page') });
    const reader = openReader();
    for (const [index, page] of [...followed, ...kept].entries()) {
      origin.routes[`/${index}`] = page;
      const { markdown } = await reader.read(origin.url(`/${index}`));
      expect(markdown, String(page)).toContain(followed.includes(page) ? 'New page' : 'Old page');
    }
    expect(origin.hits('/new?a=1&b=2')).toBe(1);
  });
});

describe('walls', () => {
  it.each([
    ['BOT_CHALLENGE', answerWith(403, { 'cf-mitigated': 'challenge' })],
    ['BOT_CHALLENGE', answerWith(202, { 'x-amzn-waf-action': 'challenge' })],
    ['BOT_CHALLENGE', answerWith(503, HTML, '<title>Just a moment...</title>')],
    ['LOGIN_REQUIRED', answerWith(401)],
    ['LOGIN_REQUIRED', redirectTo('/users/sign_in')],
    ['LOGIN_REQUIRED', redirectTo('/login?return_to=%2F')],
    ['HTTP_STATUS', answerWith(403, HTML, pageSaying('Forbidden'))],
  ])('reports %s, without a retry (%#)', async (code, route) => {
    const origin = await serve({ '/': route, '/users/sign_in': '<input type="password">', '/login': pageSaying('Hi') });
    expect((await failureOf(openReader().read(origin.url()))).code).toBe(code);
    expect(origin.hits('/')).toBe(1);
  });

  it('reads a moved page about logging in, and a page behind a silent sign-on', async () => {
    const origin = await serve({
      '/old': redirectTo('/docs/cli/login'),
      '/docs/cli/login': pageSaying('The login command stores a token.'),
      '/start': redirectTo('/sso?next=/docs'),
      '/sso': redirectTo('/docs'),
      '/docs': pageSaying('The docs.'),
    });
    const reader = openReader();
    expect((await reader.read(origin.url('/old'))).markdown).toContain('stores a token');
    expect((await reader.read(origin.url('/start'))).markdown).toContain('The docs.');
  });
});

describe('the headers file', () => {
  it('sends its headers to their exact origin alone, on each hop', async () => {
    const [wiki, other] = [await serve({ '/page': pageSaying('Members only.') }), await serve()];
    wiki.routes['/out'] = redirectTo(other.url(), 302, { 'set-cookie': 'session=new' });
    other.routes['/'] = redirectTo(`http://localhost:${wiki.port}/alias`);
    wiki.routes['/alias'] = redirectTo(wiki.url('/page'));
    const login = { Authorization: 'Bearer hunter2', Cookie: 'session=old; theme=dark' };
    const fetchHeadersFile = headersFile(`\ufeff${JSON.stringify({ [wiki.url()]: login })}`);

    const result = await openReader({ fetchHeadersFile }).read(wiki.url('/out'));
    expect(wiki.requests.map(({ headers }) => [headers.authorization, headers.cookie])).toEqual([
      ['Bearer hunter2', 'session=old; theme=dark'],
      [undefined, undefined],
      ['Bearer hunter2', 'session=new; theme=dark'],
    ]);
    expect(JSON.stringify([other.requests, result])).not.toMatch(/hunter2|theme/);
  });

  it.each([
    '{"https://a.test": {"Authorization": hunter2}}',
    '["hunter2"]',
    '{"https://a.test": "hunter2"}',
    '{"https://a.test/hunter2": {}}',
    '{"https://*.a.test": {}}',
    '{"https://a.test": {"Bearer hunter2": ""}}',
    '{"https://a.test": {"Cookie": "hunter2\\r\\nX: y"}}',
    '{"https://a.test": {"Host": "hunter2"}}',
  ])('stops start-up for %s, and shows none of it', (text) => {
    expect(() => openReader({ fetchHeadersFile: headersFile(text) })).toThrow(
      /^PAGEWELL_FETCH_HEADERS_FILE(?!.*hunter2)/,
    );
  });

  it('stops start-up when it is missing', () => {
    expect(() => openReader({ fetchHeadersFile: `${headersFile({})}.absent` })).toThrow(/cannot be read \(ENOENT\)/);
  });
});
