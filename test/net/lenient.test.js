import { once } from 'node:events';
import { constants, createSecureServer } from 'node:http2';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { afterAll, afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { failureOf, openReader, pageSaying } from '../support/reading.js';
import { stubResolver } from '../support/resolver.js';
import { createAuthority } from '../support/tls.js';

const PAGE = pageSaying('The whole page.');
const OK = 'HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n';
const LENGTH = `Content-Length: ${PAGE.length}\r\n`;
const FOLDED = 'X-Note: one\r\n two\r\n';
const CHUNKED = 'Transfer-Encoding: chunked\r\n';
const CHUNKS = `${PAGE.length.toString(16)}\r\n${PAGE}\r\n0\r\n\r\n`;
const withHeaders = (headers, body = PAGE) => `${OK}${headers}\r\n${body}`;

const authority = createAuthority();
afterEach(() => vi.restoreAllMocks());
afterAll(() => authority.remove());

async function listen(server) {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return { sockets, port: server.address().port };
}

/** Answers each request with these bytes, or as a function says, and keeps the connection open. */
async function rawOrigin(answer) {
  const requests = [];
  const onRequest = (socket, request) => {
    requests.push(request);
    const reply = typeof answer === 'function' ? answer(socket, request) : answer;
    if (typeof reply === 'string') socket.write(reply, 'latin1');
  };
  const server = await listen(createServer((socket) => socket.on('data', (data) => onRequest(socket, String(data)))));
  return { ...server, requests, url: `http://127.0.0.1:${server.port}/` };
}

describe('responses that browsers put up with', () => {
  const FAULTS = [
    ['a control byte in Set-Cookie', withHeaders(`Set-Cookie: a=\x01b\r\n${LENGTH}`)],
    ['a folded header', withHeaders(FOLDED + LENGTH)],
    ['an unasked 100 Continue', `HTTP/1.1 100 Continue\r\n\r\n${withHeaders(LENGTH)}`],
    ['bare line feeds', withHeaders(LENGTH).replaceAll('\r', '')],
    ['the same length twice', withHeaders(LENGTH + LENGTH)],
    ['the same length in a list', withHeaders(`Content-Length: ${PAGE.length}, ${PAGE.length}\r\n`)],
    ['aws-chunked', withHeaders(`Content-Encoding: aws-chunked\r\n${LENGTH}`)],
    [
      'aws-chunked with gzip',
      withHeaders(
        `Content-Encoding: gzip,aws-chunked\r\nContent-Length: ${gzipSync(PAGE).length}\r\n`,
        gzipSync(PAGE).toString('latin1'),
      ),
    ],
    ['several at once', `HTTP/1.1 100 Continue\r\n\r\n${withHeaders(LENGTH + FOLDED + LENGTH)}`.replaceAll('\r', '')],
  ];

  it('reads each, whether it comes at once or in pieces', async () => {
    const reader = openReader();
    const inPieces = (reply) => async (socket) => {
      for (const piece of reply.match(/.{1,19}/gs)) await sleep(1, socket.setNoDelay().write(piece, 'latin1'));
    };
    for (const [fault, reply] of FAULTS) {
      for (const answer of [reply, inPieces(reply)]) {
        const outcome = await reader.read((await rawOrigin(answer)).url).catch(String);
        expect.soft(outcome.markdown ?? outcome, fault).toContain('The whole page.');
      }
    }
  });

  it('reads a body that ends with the connection', async () => {
    const { url } = await rawOrigin((socket) => socket.end(withHeaders(FOLDED)));
    expect((await openReader().read(url)).markdown).toContain('The whole page.');
  });

  it('reads chunks with bare line feeds, once the server closes as it is asked to', async () => {
    const { url } = await rawOrigin((socket) => socket.end(withHeaders(CHUNKED, CHUNKS).replaceAll('\r', '')));
    expect((await openReader().read(url)).markdown).toContain('The whole page.');
  });

  it('never reuses the connection of a second attempt', async () => {
    const { url, sockets, requests } = await rawOrigin(withHeaders(LENGTH + LENGTH));
    const reader = openReader();
    for (const path of ['a', 'b']) await reader.read(url + path);
    expect([sockets.length, requests.length]).toEqual([4, 4]);
    await expect.poll(() => sockets.every(({ closed }) => closed)).toBe(true);
  });

  it('follows such a redirect with its sound cookies', async () => {
    const moved =
      'HTTP/1.1 302 Found\nSet-Cookie: bad=\x01\nSet-Cookie: good=1\nLocation: /next\nContent-Length: 0\n\n';
    const origin = await rawOrigin((_socket, request) => (request.startsWith('GET / ') ? moved : withHeaders(LENGTH)));
    expect((await openReader().read(origin.url)).finalUrl).toBe(`${origin.url}next`);
    expect(origin.requests.at(-1)).toContain('cookie: good=1\r\n');
  });

  it('asks a forwarding proxy again', async () => {
    stubResolver();
    const proxy = await rawOrigin(withHeaders(LENGTH + LENGTH));
    const reader = openReader({ httpProxy: `me:secret@127.0.0.1:${proxy.port}` });
    expect((await reader.read('http://site.test/a')).markdown).toContain('The whole page.');
    expect(proxy.requests[1]).toMatch(/^GET http:\/\/site\.test\/a .*proxy-authorization: Basic/s);
  });

  it.each(['stream', 'session'])('turns to HTTP/1.1 when an HTTP/2 %s requires it', async (scope) => {
    authority.trust();
    const code = constants.NGHTTP2_HTTP_1_1_REQUIRED;
    const server = createSecureServer({ ...authority.issue(), allowHTTP1: true }, ({ stream }, response) => {
      if (!stream) response.setHeader('content-type', 'text/html').end(PAGE);
      else if (scope === 'stream') stream.on('error', () => {}).close(code);
      else stream.on('error', () => {}).session.goaway(code);
    });
    const { port } = await listen(server);
    expect((await openReader().read(`https://127.0.0.1:${port}/`)).markdown).toContain('The whole page.');
  });
});

it('keeps a connection, but not one that has brought more than was asked for', async () => {
  const { url, sockets } = await rawOrigin(withHeaders(LENGTH));
  const reader = openReader();
  for (const path of ['a', 'b']) await reader.read(url + path);
  expect(sockets).toHaveLength(1);
  sockets[0].write(OK);
  // Another read gives the bytes time to arrive.
  await reader.read((await rawOrigin(withHeaders(LENGTH))).url);
  await reader.read(`${url}c`);
  expect(sockets).toHaveLength(2);
});

it('sees a header after thousands of others', async () => {
  const { url } = await rawOrigin(withHeaders(`${'A: b\r\n'.repeat(2500)}CF-Mitigated: challenge\r\n${LENGTH}`));
  expect((await failureOf(openReader().read(url))).code).toBe('BOT_CHALLENGE');
});

describe('what stays an error', () => {
  it('a body of no stated length that ends in a reset', async () => {
    // The reader runs in this process, and has read the body by then.
    const afterPoll = (callback) => setImmediate(setImmediate, callback);
    const { url } = await rawOrigin(
      (socket) => void socket.write(withHeaders(''), () => afterPoll(() => socket.resetAndDestroy())),
    );
    expect((await failureOf(openReader().read(url))).code).toBe('NETWORK_ERROR');
  });

  it.each([
    ['conflicting lengths', withHeaders(`${LENGTH}Content-Length: 20\r\n`), /conflicting/],
    ['conflicting lengths in a list', withHeaders(`Content-Length: 20, ${PAGE.length}\r\n`), /conflicting/],
    ['conflicting lengths after another fault', withHeaders(`Content-Length: 20\n${LENGTH}`), /conflicting/],
    ['a cut body', withHeaders(LENGTH + LENGTH, PAGE.slice(0, -5)), /reset|closed/],
    ['cut chunks', withHeaders(`A: \x01\r\n${CHUNKED}`, CHUNKS.slice(0, -5)), /reset|closed/],
    ['endless headers', withHeaders(`A: \x01\r\n${'B: c\r\n'.repeat(99_000)}`), /headers are too large/],
    ['an unasked switch of protocols', 'HTTP/1.1 101 Switching Protocols\r\n\r\n', /closed/],
    ['another protocol', 'SSH-2.0-OpenSSH\r\n\r\n', /not HTTP/],
  ])('%s', async (_what, reply, message) => {
    const { url } = await rawOrigin((socket) => socket.end(reply));
    expect(await failureOf(openReader().read(url))).toMatchObject({
      code: 'NETWORK_ERROR',
      message: expect.stringMatching(message),
    });
  });

  it.each([
    ['TOO_LARGE', { maxHtmlBytes: 20 }],
    ['TIMEOUT', { fetchTimeoutMs: 1500 }],
  ])('%s on the second attempt', async (code, options) => {
    const { url } = await rawOrigin(withHeaders('A: \x01\r\n'));
    expect((await failureOf(openReader(options).read(url))).code).toBe(code);
  });

  it('a name that resolves to a refused address the second time', async () => {
    const { port, requests } = await rawOrigin(withHeaders(LENGTH + LENGTH));
    stubResolver({ 'site.test': () => [requests.length ? '127.0.0.2' : '127.0.0.1'] });
    const reader = openReader({ allowLocalFetch: ['127.0.0.1/32'] });
    expect((await failureOf(reader.read(`http://site.test:${port}/`))).code).toBe('BLOCKED_ADDRESS');
  });
});
