import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { exposureProblemOf } from '../../src/http/exposure.ts';
import { clientAddressOf } from '../../src/http/limits.ts';
import { HTTP_SETTINGS } from '../../src/settings/http.ts';
import { loadSettings } from '../../src/settings/load.ts';
import { READER_SETTINGS } from '../../src/settings/reader.ts';
import { pagewell } from '../support/command.js';
import { bearer, startHttp } from '../support/http.js';
import { startOrigin } from '../support/origin.js';
import { page, paragraphs } from '../support/pages.js';
import { closedAfterTest } from '../support/reading.js';
import { eventually, openSession, postMcp, rawRequest, serve } from './support.js';

let origin;
let url;
beforeAll(async () => {
  origin = await startOrigin({ '/': page('Home', paragraphs(2)) });
  url = origin.url();
});
afterAll(() => origin.close());

describe('start-up', () => {
  const check = (env) => () => {
    const problem = exposureProblemOf(loadSettings({ ...READER_SETTINGS, ...HTTP_SETTINGS }, env));
    if (problem) throw new Error(problem);
  };
  const ISSUER = { OAUTH_ISSUER_URL: 'https://issuer.example' };

  it.each([
    [{ HOST: '0.0.0.0', API_KEY: 'k' }, 'ALLOW_REMOTE=true'],
    [{ HOST: '::', ALLOW_REMOTE: 'true' }, 'needs authentication'],
    [{ HOST: '127.0.0.1.example', ALLOW_REMOTE: 'true', ACCESS_TOKENS: ' , ' }, 'needs authentication'],
    [{ ALLOWED_HOSTS: 'a.example' }, 'ALLOWED_HOSTS needs authentication'],
    [{ SERVER_TRUST_PROXY: 'true' }, 'SERVER_TRUST_PROXY needs authentication'],
    [{ PAGEWELL_PUBLIC_URL: 'https://a.example' }, 'PAGEWELL_PUBLIC_URL needs authentication'],
    [{ ALLOWED_HOSTS: '*.example', API_KEY: 'k' }, 'without wildcards'],
    [{ OAUTH_JWKS_URL: 'https://issuer.example/keys' }, 'OAUTH_ISSUER_URL'],
    [{ ...ISSUER, HOST: '0.0.0.0', ALLOW_REMOTE: 'true' }, 'PAGEWELL_PUBLIC_URL'],
    [{ ...ISSUER, OAUTH_CLIENT_ID: 'id' }, 'OAUTH_CLIENT_SECRET'],
    [{ PAGEWELL_FETCH_HEADERS_FILE: '/logins.json' }, 'PAGEWELL_SHARE_FETCH_HEADERS'],
    [{ PAGEWELL_REDIS_URL: 'user:hunter2@cache' }, 'PAGEWELL_REDIS_URL is invalid: expected a URL'],
  ])('refuses %o', (env, message) => expect(check(env)).toThrow(message));

  it.each([
    { HOST: 'LocalHost' },
    { HOST: '::1' },
    { HOST: '[::1]', SERVER_TRUST_PROXY: 'false' },
    { HOST: '0.0.0.0', ALLOW_REMOTE: 'true', ACCESS_TOKENS: 'a' },
    { ...ISSUER, SERVER_TRUST_PROXY: '2', PAGEWELL_PUBLIC_URL: 'https://a.example' },
    { PAGEWELL_FETCH_HEADERS_FILE: '/logins.json', PAGEWELL_SHARE_FETCH_HEADERS: 'true' },
  ])('accepts %o', (env) => expect(check(env)).not.toThrow());

  it.each([
    [() => ({ ALLOWED_HOSTS: 'a.example' }), 'needs authentication'],
    [() => ({ PORT: String(origin.port) }), 'the port is in use'],
    [() => ({ SERVER_TLS_KEY_FILE: '/absent.pem' }), 'cannot be read'],
  ])('exits with one line that names the cause (%#)', async (env, message) => {
    const { code, stderr } = await pagewell(['--http'], { env: { PORT: '0', ...env() } });
    expect([code, stderr.trim().split('\n')]).toEqual([2, [expect.stringContaining(message)]]);
  });
});

describe('static tokens', () => {
  let server;
  let closed;
  beforeAll(async () => {
    closed = await startOrigin();
    await closed.close();
    server = await startHttp({
      env: {
        ACCESS_TOKENS: 'secret-one, secret-two secret-three',
        API_KEY: 'secret-key',
        ALLOWED_HOSTS: 'https://App.example/, other.example:8443',
        ALLOW_LOCAL_FETCH: `127.0.0.1:${origin.port} 127.0.0.1:${closed.port}`,
        LOG_LEVEL: 'debug',
        LOG_FORMAT: 'json',
      },
    });
  });
  afterAll(() => server.close());

  it.each([
    [bearer('secret-one'), 200],
    [{ authorization: 'bearer  secret-three' }, 200],
    [bearer('secret-key'), 200],
    [{ 'x-api-key': 'secret-key' }, 200],
    [{ 'x-api-key': 'secret-one' }, 401],
    [bearer('secret-on'), 401],
    [{ authorization: 'secret-one' }, 401],
    [{}, 401],
  ])('answers %o with %i', async (headers, status) => {
    expect((await server.read({ url }, { headers })).status).toBe(status);
    for (const path of ['/metrics', '/health?verbose=1']) {
      expect((await fetch(server.url + path, { headers })).status).toBe(status);
    }
  });

  it('challenges on /mcp and /read-file, and leaves health and the page open', async () => {
    const refused = await postMcp(server, {});
    expect([refused.status, refused.headers.get('www-authenticate')]).toEqual([401, 'Bearer realm="pagewell"']);
    for (const method of ['GET', 'DELETE']) expect((await fetch(`${server.url}/mcp`, { method })).status).toBe(401);
    expect((await fetch(`${server.url}/read-file`, { method: 'POST', body: 'words' })).status).toBe(401);
    for (const path of ['/', '/health']) expect((await fetch(server.url + path)).status).toBe(200);
  });

  it('keeps a cache for each token', async () => {
    const isCached = async (token) => (await server.read({ url: `${url}?own` }, { token })).fields.cached;
    expect([await isCached('secret-one'), await isCached('secret-one'), await isCached('secret-two')]).toEqual([
      false,
      true,
      false,
    ]);
  });

  it('does not tell a blocked target from an unreachable one', async () => {
    const blocked = closedAfterTest(await startOrigin());
    for (const target of [blocked, closed]) {
      const answer = await server.read({ url: target.url() }, { token: 'secret-one' });
      expect(answer).toMatchObject({ status: 502, error: { code: 'UNREACHABLE' } });
    }
    expect(blocked.requests).toEqual([]);
  });

  it('gives allowed origins CORS, on refusals too', async () => {
    const headers = { host: 'other.example', origin: 'https://app.example' };
    const preflight = await rawRequest(`${server.url}/mcp`, {
      method: 'OPTIONS',
      headers: { ...headers, 'access-control-request-headers': 'authorization,mcp-method' },
    });
    expect(preflight).toMatchObject({
      status: 204,
      headers: {
        'access-control-allow-origin': 'https://app.example',
        'access-control-allow-headers': 'authorization,mcp-method',
        vary: expect.stringContaining('Origin'),
      },
    });
    expect(await rawRequest(`${server.url}/mcp`, { method: 'POST', headers })).toMatchObject({
      status: 401,
      headers: {
        'access-control-allow-origin': 'https://app.example',
        'access-control-expose-headers': expect.stringContaining('WWW-Authenticate'),
      },
    });
  });

  it('logs a request id and no token, and forwards none', async () => {
    const { read } = await server.connect('2026', {
      transportOptions: { requestInit: { headers: { ...bearer('secret-one'), 'x-request-id': 'trace-7' } } },
    });
    await read({ url, refresh: true });
    const last = await fetch(`${server.url}/health?access_token=secret-two`);
    await eventually(() => expect(server.stderr()).toContain(last.headers.get('x-request-id')));
    expect(server.stderr().trim().split('\n').map(JSON.parse)).toContainEqual(
      expect.objectContaining({ requestId: 'trace-7', tool: 'fetch-url' }),
    );
    expect(server.stderr() + JSON.stringify(origin.requests)).not.toContain('secret-');
  });
});

describe('rate limits', () => {
  const env = { ACCESS_TOKENS: 'a b c', PAGEWELL_RATE_LIMIT_MAX: '3' };
  const from = (address) => ({ 'x-forwarded-for': address });
  async function statuses(server, requests) {
    const answers = [];
    for (const options of requests) answers.push((await server.read({}, options)).status);
    return answers;
  }

  it("count each caller's requests, and each address's failures whatever it claims", async () => {
    const server = await serve(env);
    expect(await statuses(server, Array(4).fill({ token: 'a' }))).toEqual([400, 400, 400, 429]);
    const { headers, error } = await server.read({ url }, { token: 'a' });
    expect([Number(headers.get('retry-after')) > 0, error.code]).toEqual([true, 'RATE_LIMITED']);

    const session = await openSession(server, 'b');
    const pings = [1, 2, 3].map((id) => ({ jsonrpc: '2.0', id, method: 'ping' }));
    expect((await session.send(pings)).status).toBe(429);
    expect((await session.send({ method: 'notifications/cancelled', params: { requestId: 1 } })).status).toBe(202);

    const guesses = [1, 2, 3, 4].map((n) => ({ token: 'wrong', headers: from(`192.0.2.${n}`) }));
    expect(await statuses(server, [...guesses, { token: 'c' }])).toEqual([401, 401, 401, 429, 429]);
    expect((await fetch(`${server.url}/health`)).status).toBe(200);
  });

  it('go by the forwarded address behind a proxy, and start afresh with each window', async () => {
    const server = await serve({ ...env, SERVER_TRUST_PROXY: 'true', PAGEWELL_RATE_LIMIT_WINDOW_MS: '3000' });
    const guesses = [1, 2, 3, 4].map((n) => ({ headers: from(`198.51.100.${n}, 192.0.2.1`) }));
    expect(await statuses(server, [...guesses, { headers: from('192.0.2.2') }])).toEqual([401, 401, 401, 429, 401]);
    await eventually(async () => expect(await statuses(server, [guesses[0]])).toEqual([401]));
  });

  it.each([
    ['192.0.2.1, 192.0.2.2', 0, '127.0.0.1'],
    ['192.0.2.1, 192.0.2.2:5555', 1, '192.0.2.2'],
    ['192.0.2.1, 192.0.2.2, 192.0.2.3', 2, '192.0.2.2'],
    ['[2001:db8:0:1::9]:443', 1, '2001:db8:0:1::/64'],
    ['unknown', 1, '127.0.0.1'],
  ])('take %s behind %i proxies as %s', (forwarded, proxies, address) => {
    const request = { socket: { remoteAddress: '::ffff:127.0.0.1' }, headers: from(forwarded) };
    expect(clientAddressOf(request, proxies)).toBe(address);
  });
});
