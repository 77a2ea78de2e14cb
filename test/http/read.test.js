import { Readable } from 'node:stream';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { READ_HEADERS } from '../../src/http/read.ts';
import { startHttp } from '../support/http.js';
import { respond, startOrigin } from '../support/origin.js';
import { page, paragraphs, sentence } from '../support/pages.js';
import { eventually, holdPage, rawRequest } from './support.js';

let origin;
let server;
beforeAll(async () => {
  origin = await startOrigin({
    '/short': page('Short', paragraphs(2)),
    '/long': page('Long', paragraphs(2000)),
    '/video': respond('video/mp4', Buffer.from('0000001866747970', 'hex')),
  });
  server = await startHttp({ env: { PAGEWELL_MAX_BODY_MB: '1' } });
});
afterAll(() => Promise.all([server.close(), origin.close()]));

const post = (body, headers) => fetch(`${server.url}/read`, { method: 'POST', body, headers, duplex: 'half' });
const readText = (args, headers) => post(JSON.stringify(args), headers);

describe('POST /read', () => {
  it.each([
    ['*/*', 'text/markdown'],
    ['text/markdown, application/json;q=0.5', 'text/markdown'],
    ['application/json, text/plain, */*', 'application/json'],
    ['Application/JSON; charset=utf-8', 'application/json'],
  ])('answers Accept: %s with %s', async (accept, type) => {
    const response = await readText({ url: origin.url('/short') }, { accept });
    expect(response.headers.get('content-type')).toContain(type);
    expect(await response.text()).toContain('# Short');
  });

  it('says in headers how Markdown goes on, and the parts add up to the whole', async () => {
    const url = origin.url('/long');
    const parts = [];
    for (let next = {}; next; ) {
      const response = await readText({ url, ...next });
      parts.push(await response.text());
      const startIndex = response.headers.get('pagewell-next-start-index');
      expect(response.headers.get('pagewell-truncated')).toBe(String(startIndex !== null));
      next = startIndex && { startIndex, contentHash: response.headers.get('pagewell-content-hash') };
    }
    expect(parts.length).toBeGreaterThan(1);
    const { fields } = await server.read({ url, maxChars: 500_000 });
    expect(fields).toMatchObject({ notice: expect.stringContaining('untrusted'), markdown: parts.join('') });
  });

  it('puts warnings in a header that is short and ASCII', async () => {
    const response = await readText({ url: origin.url('/short'), pages: '2' });
    expect(JSON.parse(response.headers.get('pagewell-warnings'))).toEqual([expect.stringContaining('not a PDF')]);

    const warning = '見出し\r\nSet-Cookie: a=b';
    const header = READ_HEADERS['Pagewell-Warnings']({ warnings: Array(500).fill(warning) });
    expect(header).toMatch(/^[ -~]{100,2100}$/);
    const listed = JSON.parse(header);
    expect([listed[0], listed.at(-1)]).toEqual([warning, expect.stringContaining(`${501 - listed.length} more`)]);
  });

  it.each([
    [400, 'INVALID_ARGUMENT', '/short', { bogus: 1 }],
    [400, 'INVALID_URL', '', { url: 'ftp://localhost/' }],
    [409, 'CONTENT_CHANGED', '/short', { contentHash: 'other' }],
    [422, 'SECTION_NOT_FOUND', '/short', { section: 'absent' }],
    [422, 'UNSUPPORTED_TYPE', '/video', {}],
    [422, 'NEEDS_JAVASCRIPT', '/short', { render: 'always' }],
    [502, 'HTTP_STATUS', '/missing', {}],
  ])('answers %i for %s, in JSON or text', async (status, code, path, more) => {
    const args = { url: origin.url(path), ...more };
    const json = await server.read(args);
    expect(json).toMatchObject({ status, error: { code } });
    const text = await readText(args);
    expect([text.status, await text.text()]).toEqual([status, `${code}: ${json.error.message}\n`]);
  });

  it('takes a body as scripts send it, and refuses one that is malformed or large', async () => {
    const json = JSON.stringify({ url: origin.url('/short') });
    expect((await post(`\uFEFF${json}\r\n`, { 'content-type': 'application/x-www-form-urlencoded' })).status).toBe(200);
    for (const body of ['', 'url=x', '[]', 'null']) expect((await post(body)).status).toBe(400);
    const large = JSON.stringify({ url: 'x'.repeat(300_000) });
    expect((await post(large)).status).toBe(413);
    expect((await post(Readable.from([Buffer.from(large)]))).status).toBe(413);
  });

  it('stops fetching when its client leaves', async () => {
    const held = holdPage(origin, '/held');
    const leaving = new AbortController();
    const reading = server.read({ url: origin.url('/held') }, { signal: leaving.signal }).catch(() => {});
    await eventually(() => expect(held.waiting.size).toBe(1));
    leaving.abort();
    await reading;
    await eventually(() => expect(held.waiting.size).toBe(0));
    await eventually(() => expect(server.stderr()).toContain('status=499'));
  });
});

describe('POST /read-file', () => {
  const upload = (query, body) => fetch(`${server.url}/read-file?${query}`, { method: 'POST', body, duplex: 'half' });

  it('gives the whole document, or the view that the query asks for', async () => {
    const file = page('Notes', `${paragraphs(2000)}<h2>End</h2><p>The last words.</p>`);
    const whole = await (await upload('name=my%20notes.html', file)).text();
    expect(whole).toContain('url: file:///my%20notes.html');
    expect(whole).toContain(sentence(1999));
    expect(await (await upload('section=End&images=false', file)).text()).toMatch(
      /-->\n\n## End\n\nThe last words\.\n$/,
    );
  });

  it('takes the name only as a hint of the format, and opens no file by it', async () => {
    const markdown = await (await upload('name=../../package.json.md', '# Sent\n\nThese words.')).text();
    expect(markdown).toMatch(/url: file:\/\/\/\.\.%2F.*\n# Sent\n\nThese words\.\n$/s);
  });

  it.each([
    ['declared', Buffer.alloc(2 ** 20 + 1, 'a')],
    ['streamed', Readable.from([Buffer.alloc(2 ** 20, 'a'), Buffer.from('a')])],
  ])('refuses a %s body over the limit', async (_kind, body) => {
    const response = await upload('', body);
    expect([response.status, await response.text()]).toEqual([413, expect.stringContaining('PAGEWELL_MAX_BODY_MB')]);
  });

  it('names a wrong argument', async () => {
    const response = await upload('mode=all', 'words');
    expect([response.status, await response.text()]).toEqual([400, expect.stringContaining('mode')]);
  });
});

describe('a server without authentication', () => {
  it('warns, and serves the page, health and metrics', async () => {
    expect(server.stderr()).toContain('WARN No authentication');
    expect((await fetch(server.url)).headers.get('content-security-policy')).toContain("default-src 'none'");
    expect(await (await fetch(`${server.url}/health`)).json()).toEqual({ status: 'ok' });
    expect(await (await fetch(`${server.url}/health?verbose=1`)).json()).toMatchObject({ sessions: 0 });

    await server.read({ url: origin.url('/short') });
    const metrics = await (await fetch(`${server.url}/metrics`)).text();
    expect(metrics).toMatch(/^pagewell_calls_total\{tool="read",outcome="ok"\} [1-9]/m);
    expect(metrics).toMatch(/^pagewell_http_requests_total\{route="\/health",status="200"\} 2$/m);
    for (const line of metrics.trimEnd().split('\n'))
      expect(line).toMatch(/^(?:# (?:HELP|TYPE) .+|\w+(?:\{.+\})? [\d.]+)$/);
  });

  it('points a wrong path or method the right way', async () => {
    const missing = await fetch(`${server.url}/sse`);
    expect([missing.status, await missing.text()]).toEqual([404, expect.stringContaining('/mcp')]);
    const wrong = await fetch(`${server.url}/read/`);
    expect([wrong.status, wrong.headers.get('allow')]).toEqual([405, 'POST']);
    expect((await fetch(`${server.url}/.well-known/oauth-protected-resource`)).status).toBe(404);
  });

  it.each([
    [{ host: 'localhost:8080' }, 200],
    [{ host: '[::1]' }, 200],
    [{ origin: 'http://localhost:6274' }, 200],
    [{ host: 'rebound.example' }, 403],
    [{ host: 'localhost.rebound.example' }, 403],
    [{ host: '0.0.0.0' }, 403],
    [{ origin: 'https://other.example' }, 403],
    [{ origin: 'null' }, 403],
  ])('answers %o with %i', async (headers, status) => {
    expect((await rawRequest(server.url, { headers })).status).toBe(status);
    if (status === 200) return;
    for (const path of ['/read', '/mcp']) {
      const refused = await rawRequest(server.url + path, { method: 'POST', headers, body: '{}' });
      expect([refused.status, refused.headers['access-control-allow-origin']]).toEqual([403, undefined]);
    }
  });

  it("answers a probe by a replica's address, but not by a strange name", async () => {
    expect((await rawRequest(`${server.url}/health`, { headers: { host: '192.0.2.7:3000' } })).status).toBe(200);
    expect((await rawRequest(`${server.url}/health`, { headers: { host: 'rebound.example' } })).status).toBe(403);
  });
});
