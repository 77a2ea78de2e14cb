import { afterEach, describe, expect, it, vi } from 'vitest';
import { createFetcher } from '../../src/net/fetcher.js';
import { loadSettings } from '../../src/settings/load.js';
import { READER_SETTINGS } from '../../src/settings/reader.js';
import { respond, startOrigin } from '../support/origin.js';
import { answerWith, closedAfterTest, failureOf, openReader, pageSaying, redirectTo } from '../support/reading.js';
import { stubResolver } from '../support/resolver.js';

const serve = async (routes) => closedAfterTest(await startOrigin(routes));
afterEach(() => vi.restoreAllMocks());

function fetcherIn(mode) {
  const fetcher = closedAfterTest(createFetcher(loadSettings(READER_SETTINGS, {}), mode));
  return (url) => fetcher.fetch(url, { timeoutMs: 20_000, prefer: 'html' });
}

describe('the address policy on the wire', () => {
  it('refuses loopback by address, by name and by what a name resolves to', async () => {
    stubResolver({ 'site.test': ['127.0.0.1'] });
    const origin = await serve({ '/': pageSaying('secret') });
    const reader = openReader({ allowLocalFetch: false });
    for (const host of ['127.0.0.1', '2130706433', '[::ffff:127.0.0.1]', 'localhost.', 'site.test']) {
      const error = await failureOf(reader.read(`http://${host}:${origin.port}/`));
      expect(error).toMatchObject({ code: 'BLOCKED_ADDRESS', message: expect.stringContaining('ALLOW_LOCAL_FETCH') });
    }
    expect(origin.requests).toEqual([]);
  });

  it('opens one listed server, and checks every kind of hop', async () => {
    const other = await serve({ '/': pageSaying('secret') });
    const origin = await serve({
      '/': pageSaying('open'),
      '/redirect': redirectTo(other.url()),
      '/refresh': `<meta http-equiv=refresh content="0;url=${other.url()}">`,
    });
    const reader = openReader({ env: { ALLOW_LOCAL_FETCH: `localhost:${origin.port}` } });
    expect((await reader.read(`localhost:${origin.port}`)).markdown).toContain('open');
    for (const path of ['/redirect', '/refresh']) {
      expect((await failureOf(reader.read(`localhost:${origin.port}${path}`))).code).toBe('BLOCKED_ADDRESS');
    }
    expect(other.requests).toEqual([]);
  });

  it('resolves once, and connects to what it checked', async () => {
    const answers = [['127.0.0.1'], ['127.0.0.2']];
    const lookups = stubResolver({ 'rebind.test': () => answers.shift(), 'mixed.test': ['127.0.0.1', '127.0.0.2'] });
    const origin = await serve({ '/': pageSaying('first answer') });
    const reader = openReader({ allowLocalFetch: ['127.0.0.1/32'] });
    expect((await reader.read(`http://rebind.test:${origin.port}/`)).markdown).toContain('first answer');
    expect(lookups).toEqual(['rebind.test']);
    expect((await failureOf(reader.read(`http://mixed.test:${origin.port}/`))).code).toBe('BLOCKED_ADDRESS');
  });

  it('gives blocked and unreachable targets one message once a list is set', async () => {
    const closed = await startOrigin();
    await closed.close();
    const lookups = stubResolver({ 'site.test': ['127.0.0.1'], 'inside.test': ['127.0.0.2'], 'slow.test': () => {} });
    const origin = await serve({ '/': redirectTo('http://www.blocked.test/') });
    const options = { allowLocalFetch: ['127.0.0.1'], fetchTimeoutMs: 1500 };
    const hosts = [`site.test:${origin.port}`, `inside.test:${origin.port}`, 'missing.test', 'slow.test'];
    const failures = (reader) =>
      Promise.all([...hosts.map((host) => `http://${host}`), closed.url()].map((url) => failureOf(reader.read(url))));

    const concealed = await failures(openReader({ ...options, fetchBlockedHosts: ['blocked.test'] }));
    expect([...new Set(concealed.map(({ code, message }) => `${code} ${message}`))]).toEqual([
      expect.stringMatching(/^UNREACHABLE/),
    ]);
    expect(lookups).not.toContain('www.blocked.test');

    const [, inside, missing, slow, refused] = await failures(openReader(options));
    expect([inside.code, slow.code]).toEqual(['BLOCKED_ADDRESS', 'TIMEOUT']);
    expect(missing.message).toContain('not found');
    expect(refused.message).toContain('refused');
  });

  it('conceals when the mode asks for it', async () => {
    const origin = await serve();
    expect((await failureOf(fetcherIn({ concealFailures: true })(origin.url()))).code).toBe('UNREACHABLE');
  });

  it('gives only pages from private targets in the web2md mode', async () => {
    const origin = await serve({ '/': pageSaying('wiki'), '/api': respond('application/json', '{"token":1}') });
    const fetch = fetcherIn({ allowPrivatePages: true });
    expect(Buffer.from((await fetch(origin.url())).bytes).toString()).toContain('wiki');
    expect((await failureOf(fetch(origin.url('/api')))).message).toContain('ALLOW_LOCAL_FETCH');
  });
});

describe('robots.txt', () => {
  const routes = () => ({
    '/robots.txt': respond('text/plain', 'User-agent: *\nDisallow: /\n\nUser-agent: Pagewell\nDisallow: /private\n'),
    '/open': pageSaying('open'),
    '/private': pageSaying('private'),
    '/hop': redirectTo('/private'),
  });

  it('is not asked for by default', async () => {
    const origin = await serve(routes());
    await openReader().read(origin.url('/private'));
    expect(origin.hits('/robots.txt')).toBe(0);
  });

  it('is fetched once and obeyed on every hop when asked', async () => {
    const origin = await serve(routes());
    const reader = openReader({ respectRobotsTxt: true });
    await reader.read(origin.url('/open'));
    expect((await failureOf(reader.read(origin.url('/hop')))).code).toBe('ROBOTS_DISALLOWED');
    expect([origin.hits('/robots.txt'), origin.hits('/private')]).toEqual([1, 0]);
  });

  it('allows nothing while it fails, and everything when it is missing', async () => {
    const origin = await serve({ ...routes(), '/robots.txt': answerWith(500) });
    const reader = openReader({ respectRobotsTxt: true });
    expect((await failureOf(reader.read(origin.url('/open')))).code).toBe('ROBOTS_DISALLOWED');
    delete origin.routes['/robots.txt'];
    expect((await reader.read(origin.url('/private'))).markdown).toContain('private');
  });

  it('cannot lead round the policy', async () => {
    const other = await serve();
    const origin = await serve({ ...routes(), '/robots.txt': redirectTo(other.url()) });
    await failureOf(openReader({ respectRobotsTxt: true, allowLocalFetch: [origin.url()] }).read(origin.url('/open')));
    expect(other.requests).toEqual([]);
  });
});
