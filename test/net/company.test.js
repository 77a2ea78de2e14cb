import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { addAbortSignal } from 'node:stream';
import { inspect, promisify } from 'node:util';
import { afterAll, afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { startOrigin } from '../support/origin.js';
import { startProxy } from '../support/proxy.js';
import { closedAfterTest, failureOf, openReader, pageSaying, redirectTo } from '../support/reading.js';
import { stubResolver } from '../support/resolver.js';
import { createAuthority, startTlsOrigin } from '../support/tls.js';

const authority = createAuthority();
const certificate = authority.issue(['site.test', '127.0.0.1']);
const serveTls = async (...args) => closedAfterTest(await startTlsOrigin(...args));
let lookups;
let trust;

beforeEach(() => {
  lookups = stubResolver({ 'site.test': ['127.0.0.1'], 'other.test': ['127.0.0.1'] });
  trust = authority.trust();
});
afterEach(() => vi.restoreAllMocks());
afterAll(() => authority.remove());

describe('TLS', () => {
  it('points to the trust settings for an unknown authority, and NODE_EXTRA_CA_CERTS cures it', async () => {
    trust.mockRestore();
    const origin = await serveTls(certificate, { '/': pageSaying('Trusted.') });
    const error = await failureOf(openReader().read(origin.url()));
    expect(error).toMatchObject({
      code: 'TLS_ERROR',
      message: expect.stringMatching(/NODE_EXTRA_CA_CERTS.*--use-system-ca/),
    });
    const env = { ALLOW_LOCAL_FETCH: 'true', NODE_EXTRA_CA_CERTS: authority.caFile };
    const { stdout } = await promisify(execFile)(process.execPath, ['dist/bin.js', origin.url()], { env });
    expect(stdout).toContain('Trusted.');
  });

  it('refuses a wrong name, an expired certificate and plain HTTP', async () => {
    const origin = await serveTls(certificate);
    const expired = await serveTls(authority.issue(['127.0.0.1'], { expired: true }));
    const plain = closedAfterTest(await startOrigin());
    const reader = openReader();
    for (const url of [`https://other.test:${origin.port}`, expired.url(), `https://127.0.0.1:${plain.port}`]) {
      expect((await failureOf(reader.read(url))).code, url).toBe('TLS_ERROR');
    }
  });

  it('closes a stalled handshake when the read is cancelled', async () => {
    const server = closedAfterTest(createServer().listen(0, '127.0.0.1'));
    await once(server, 'listening');
    const controller = new AbortController();
    const url = `https://127.0.0.1:${server.address().port}`;
    const failure = failureOf(openReader().read(url, { signal: controller.signal }));
    const [socket] = await once(server, 'connection');
    await once(socket, 'data');
    controller.abort();
    await once(socket, 'close');
    expect((await failure).code).toBe('CANCELLED');
  });

  it('refuses a redirect to http before any request, unless allowed', async () => {
    const plain = closedAfterTest(await startOrigin({ '/': pageSaying('Unencrypted.') }));
    const origin = await serveTls(certificate, { '/': redirectTo(plain.url()) });
    expect((await failureOf(openReader().read(origin.url()))).message).toContain('PAGEWELL_ALLOW_HTTPS_DOWNGRADE');
    expect(plain.requests).toEqual([]);
    expect((await openReader({ allowHttpsDowngrade: true }).read(origin.url())).markdown).toContain('Unencrypted.');
  });
});

describe('HTTP/2', () => {
  it('reads redirects, long pages, trailers and errors', async () => {
    const routes = { '/': redirectTo('/a', 302, { 'set-cookie': ['a=1', 'b=2'] }), '/a': pageSaying('Page A.') };
    routes['/b'] = redirectTo(Buffer.from('/é').toString('latin1'));
    routes['/%C3%A9'] = pageSaying(`${'Long. '.repeat(1_000_000)}Page B.`);
    routes['/trailers'] = (_request, response) => response.addTrailers({ 'x-done': '1' }) ?? response.end('Page C.');
    const origin = await serveTls(certificate, routes, { http2: true });
    const reader = openReader();
    expect((await reader.read(origin.url())).markdown).toContain('Page A.');
    expect((await reader.read(origin.url('/b'))).markdown).toContain('Page B.');
    expect((await reader.read(origin.url('/trailers'))).markdown).toContain('Page C.');
    expect((await failureOf(reader.read(origin.url('/missing')))).status).toBe(404);
    expect(origin.requests[1]).toMatchObject({ httpVersion: '2.0', headers: { cookie: 'a=1; b=2' } });
  });

  it('reuses its connection', async () => {
    const origin = await serveTls(certificate, { '/': pageSaying('Page.') }, { http2: true });
    const reader = openReader();
    for (const path of ['/?1', '/?2', '/?3']) await reader.read(origin.url(path));
    expect(origin.sockets.size).toBe(1);
  });

  it('refuses a body that ends short of its length', async () => {
    const short = (_request, response) => response.writeHead(200, { 'content-length': 99 }).end('<p>Half');
    const origin = await serveTls(certificate, { '/': short }, { http2: true });
    // Node 24 tells a client nothing of this protocol error, so there the deadline ends the read.
    expect((await failureOf(openReader({ fetchTimeoutMs: 2000 }).read(origin.url()))).code).toMatch(
      /NETWORK_ERROR|TIMEOUT/,
    );
  });

  it.each([
    ['is reset', ({ stream }) => stream.destroy(new Error('reset'))],
    ['is reset without an error', ({ stream }) => stream.destroy()],
    ['is cancelled', ({ stream }) => addAbortSignal(AbortSignal.abort(), stream)],
    ['loses its session', ({ stream }) => stream.session.destroy()],
    ['loses its socket', (_response, origin) => [...origin.sockets].map((socket) => socket.destroy())],
  ])('refuses a body whose stream %s, and works on', async (_how, cut) => {
    const half = (_request, response) => {
      response.stream.on('error', () => {});
      response.write('<p>Half', () => setTimeout(cut, 50, response, origin));
    };
    const origin = await serveTls(certificate, { '/': half, '/good': pageSaying('Whole.') }, { http2: true });
    const reader = openReader();
    expect(await failureOf(reader.read(origin.url()))).toMatchObject({
      code: 'NETWORK_ERROR',
      message: expect.stringMatching(/closed before the response was complete|ERR_HTTP2_STREAM_ERROR/),
    });
    expect((await reader.read(origin.url('/good'))).markdown).toContain('Whole.');
  });
});

describe('proxies', () => {
  async function behindProxy(options) {
    const plain = closedAfterTest(await startOrigin({ '/': pageSaying('Plain.') }));
    const secure = await serveTls(certificate, { '/': pageSaying('Secure.') }, { http2: true });
    const proxy = closedAfterTest(await startProxy({ httpPort: plain.port, httpsPort: secure.port, ...options }));
    return { plain, secure, proxy };
  }
  const readerVia = (address, options) =>
    openReader({ allowLocalFetch: false, env: { HTTP_PROXY: address, https_proxy: address }, ...options });
  const targetsOf = (proxy) => proxy.requests.map(({ method, target }) => `${method} ${target}`);

  it('forwards http and tunnels https, with Basic credentials that the site never sees', async () => {
    const { plain, secure, proxy } = await behindProxy({ login: 'me@corp:p/ss wörd%' });
    const reader = readerVia(`me%40corp:p%2Fss%20w%C3%B6rd%25@${proxy.address}`);
    expect((await reader.read('http://site.test/?q=1')).markdown).toContain('Plain.');
    expect((await reader.read('https://site.test/')).markdown).toContain('Secure.');
    expect(targetsOf(proxy)).toEqual(['GET http://site.test/?q=1', 'CONNECT site.test:443']);
    expect(plain.requests[0].headers.host).toBe('site.test');
    expect(secure.requests[0].headers).not.toHaveProperty('proxy-authorization');
    expect(lookups).toEqual([]);
  });

  it('works with a proxy that itself speaks TLS', async () => {
    const { proxy } = await behindProxy({ certificate });
    const reader = readerVia(`https://${proxy.address}`);
    expect((await reader.read('http://site.test/')).markdown).toContain('Plain.');
    expect((await reader.read('https://site.test/')).markdown).toContain('Secure.');
  });

  it('decides on each hop', async () => {
    const { plain, proxy } = await behindProxy();
    plain.routes['/out'] = redirectTo(`http://other.test:${plain.port}/direct`);
    plain.routes['/direct'] = redirectTo('https://site.test/');
    await readerVia(proxy.address, { noProxy: ['other.test'], allowLocalFetch: true }).read('http://site.test/out');
    expect(targetsOf(proxy)).toEqual(['GET http://site.test/out', 'CONNECT site.test:443']);
    expect(plain.hits('/direct')).toBe(1);
  });

  it('still checks names and literal addresses', async () => {
    const { plain, proxy } = await behindProxy();
    const reader = readerVia(proxy.address);
    for (const url of [plain.url(), `http://localhost:${plain.port}`, 'https://wiki.internal/']) {
      expect((await failureOf(reader.read(url))).code).toBe('BLOCKED_ADDRESS');
    }
    expect(proxy.requests).toEqual([]);
  });

  it.each(['dead', 'login', 'refusal'])('names the proxy, and never its password, on a failure: %s', async (kind) => {
    const { proxy } = await behindProxy({ login: kind === 'login' && 'me:other', refuse: 403 });
    if (kind === 'dead') await proxy.close();
    const reader = readerVia(`http://me:hunter2@${proxy.address}`);
    for (const url of ['http://site.test/', 'https://site.test/']) {
      const error = await failureOf(reader.read(url));
      expect(error).toMatchObject({ code: 'PROXY_ERROR', message: expect.stringContaining(proxy.address) });
      expect(inspect(error, { depth: 9 })).not.toMatch(new RegExp(`hunter2|${btoa('me:hunter2')}`));
    }
  });

  it("conceals a proxy's refusals once a list is set", async () => {
    const { proxy } = await behindProxy({ refuse: 502 });
    const reader = readerVia(proxy.address, { fetchBlockedHosts: ['other.test'] });
    for (const url of ['http://site.test/', 'https://site.test/', 'https://other.test/']) {
      expect((await failureOf(reader.read(url))).code).toBe('UNREACHABLE');
    }
  });
});
