import { once } from 'node:events';
import zlib from 'node:zlib';
import { describe, expect, it, vi } from 'vitest';
import { respond, startOrigin } from '../support/origin.js';
import { answerWith, closedAfterTest, failureOf, openReader, pageSaying } from '../support/reading.js';

const serve = async (routes) =>
  closedAfterTest(await startOrigin({ '/good': pageSaying('Still working.'), ...routes }));
const PAGE = pageSaying(`${Array.from({ length: 3000 }, (_, index) => `word${index}`).join(' ')} The end.`);
const encoded = (coding, body) => respond('text/html', body, { 'content-encoding': coding });
const raw =
  (text) =>
  ({ socket }) =>
    socket.end(text);

const inTwoZstdFrames = (text) =>
  Buffer.concat([text.slice(0, 99), text.slice(99)].map((part) => zlib.zstdCompressSync(part)));

const CODINGS = [
  ['gzip', zlib.gzipSync],
  ['deflate', zlib.deflateSync],
  ['deflate', zlib.deflateRawSync],
  ['br', zlib.brotliCompressSync],
  ['gzip, br', (text) => zlib.brotliCompressSync(zlib.gzipSync(text))],
  ...(zlib.zstdCompressSync
    ? [
        ['zstd', zlib.zstdCompressSync],
        ['zstd', inTwoZstdFrames],
      ]
    : []),
];

const endless =
  (type, chunk = Buffer.alloc(65_536, 'a')) =>
  (_request, response) => {
    const write = () => response.write(chunk, (error) => error || setImmediate(write));
    response.writeHead(200, { 'content-type': type });
    write();
  };

function drip(_request, response) {
  response.writeHead(200, { 'content-type': 'text/html' });
  const timer = setInterval(() => response.write('a'), 20);
  response.on('close', () => clearInterval(timer));
}

const openConnections = ({ server }) =>
  new Promise((resolve) => server.getConnections((_error, count) => resolve(count)));

describe('compressed bodies', () => {
  it.each(CODINGS)('reads %s whole, and refuses it cut (%#)', async (coding, compress) => {
    const body = compress(PAGE);
    const origin = await serve({ '/': encoded(coding, body) });
    const reader = openReader();
    expect((await reader.read(origin.url())).markdown).toContain('The end.');
    for (const length of [3, body.length >> 1, body.length - 1]) {
      origin.routes[`/${length}`] = encoded(coding, body.subarray(0, length));
      expect((await failureOf(reader.read(origin.url(`/${length}`)))).message).toContain('cut or corrupt');
    }
  });

  it('offers only what it can decode, under an honest name', async () => {
    const origin = await serve();
    await openReader().read(origin.url('/good'));
    expect(origin.requests[0].headers).toMatchObject({
      'accept-encoding': `gzip, deflate, br${zlib.createZstdDecompress ? ', zstd' : ''}`,
      accept: expect.stringMatching(/^text\/markdown/),
      'user-agent': expect.stringMatching(/^Pagewell\//),
    });
  });
});

describe('faults', () => {
  const CHUNKED = 'HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nTransfer-Encoding: chunked\r\n';
  const PNG = Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR'.padEnd(65_536, '\0'), 'latin1');
  const declaring = (type, length) => (_request, response) =>
    response.writeHead(200, { 'content-type': type, 'content-length': length }).flushHeaders();

  it.each([
    ['a short body', 'NETWORK_ERROR', raw('HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n<p>Half')],
    [
      'a short last body',
      'NETWORK_ERROR',
      raw('HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 99\r\n\r\n<p>Ha'),
    ],
    ['unfinished chunks', 'NETWORK_ERROR', raw(`${CHUNKED}\r\n4\r\nHalf\r\n`)],
    ['unfinished last chunks', 'NETWORK_ERROR', raw(`${CHUNKED}Connection: close\r\n\r\n4\r\nHalf\r\n`)],
    ['something other than HTTP', 'NETWORK_ERROR', raw('220 ready\r\n')],
    ['endless headers', 'NETWORK_ERROR', answerWith(200, { 'x-padding': 'a'.repeat(200_000) })],
    ['corrupt gzip', 'NETWORK_ERROR', encoded('gzip', PAGE)],
    ['an unknown coding', 'NETWORK_ERROR', encoded('compress', PAGE)],
    ['a part that was not asked for', 'HTTP_STATUS', answerWith(206, {}, PAGE)],
    ['a 304 that was not asked for', 'HTTP_STATUS', answerWith(304)],
    ['an endless body', 'TOO_LARGE', endless('text/plain')],
    ['a gzip bomb', 'TOO_LARGE', encoded('gzip', zlib.gzipSync(Buffer.alloc(20 * 2 ** 20, 'a')))],
    ['a body declared too large', 'TOO_LARGE', declaring('application/pdf', 2 ** 21)],
    ['HTML declared too large', 'TOO_LARGE', declaring('text/html', 600_000)],
    ['a huge video', 'UNSUPPORTED_TYPE', declaring('video/mp4', 2 ** 30)],
    ['an endless image', 'TOO_LARGE', endless('image/png', PNG)],
    ['an endless download', 'UNSUPPORTED_TYPE', endless('application/octet-stream', Buffer.alloc(65_536))],
    ['a dripping body', 'TIMEOUT', drip],
    ['silence', 'TIMEOUT', () => {}],
  ])('refuses %s, closes its socket, and works on', async (_fault, code, route) => {
    const origin = await serve({ '/': route });
    const reader = openReader({
      maxBodyMb: 1,
      maxHtmlBytes: 500_000,
      fetchTimeoutMs: code === 'TIMEOUT' ? 1500 : 20_000,
    });
    expect((await failureOf(reader.read(origin.url()))).code).toBe(code);
    if (code !== 'NETWORK_ERROR') expect(origin.hits('/')).toBe(1);
    expect((await reader.read(origin.url('/good'))).markdown).toContain('Still working.');
    await vi.waitFor(async () => expect(await openConnections(origin)).toBeLessThan(2), 3000);
  });

  it('reads pages and code under a generic or wrong type, and with large headers', async () => {
    const origin = await serve({
      '/generic': respond('application/octet-stream', PAGE),
      '/wrong': respond('image/png', PAGE),
      '/code.ts': respond('application/octet-stream', '// The end.\n'),
      '/headers': respond('text/html', PAGE, { 'content-security-policy': 'a'.repeat(40_000) }),
      '/coding': encoded('UTF-8', PAGE),
    });
    const reader = openReader();
    for (const path of ['/generic', '/wrong', '/code.ts', '/headers', '/coding']) {
      expect((await reader.read(origin.url(path))).markdown, path).toContain('The end.');
    }
  });

  it.each(['cancelled', 'closed'])('closes the socket when the read is %s', async (how) => {
    const origin = await serve({ '/': drip });
    const [reader, controller] = [openReader(), new AbortController()];
    const failure = failureOf(reader.read(origin.url(), { signal: controller.signal }));
    const [, response] = await once(origin.server, 'request');
    const closed = once(response, 'close');
    await (how === 'closed' ? reader.close() : controller.abort());
    expect((await failure).code).toBe('CANCELLED');
    await closed;
  });
});

describe('sparing the site', () => {
  it('reuses a connection, and notices when the site has closed it', async () => {
    const origin = await serve();
    const connected = vi.fn();
    origin.server.on('connection', connected);
    const reader = openReader();
    for (const path of ['/good?1', '/good?2', '/good?3']) await reader.read(origin.url(path));
    expect(connected).toHaveBeenCalledTimes(1);
    origin.server.closeAllConnections();
    expect((await reader.read(origin.url('/good?4'))).markdown).toContain('Still working.');
  });

  it('runs six requests at most against a host, and lets a waiting one be cancelled', async () => {
    const held = [];
    const origin = await serve({ '/': (_request, response) => held.push(response) });
    const [reader, controller] = [openReader(), new AbortController()];
    const reads = Array.from({ length: 9 }, (_, index) => reader.read(origin.url(`/?${index}`)));
    await vi.waitFor(() => expect(held).toHaveLength(6), 20_000);
    const waiting = failureOf(reader.read(origin.url('/?cancelled'), { signal: controller.signal }));
    await reader.read(`http://localhost:${origin.port}/good`);
    controller.abort();
    expect((await waiting).code).toBe('CANCELLED');
    expect(held).toHaveLength(6);
    origin.routes['/'] = PAGE;
    for (const response of held) response.end(PAGE);
    await Promise.all(reads);
    expect(origin.hits('/?cancelled')).toBe(0);
  });

  it('shares one fetch between simultaneous reads, even if one is cancelled', async () => {
    const origin = await serve({ '/': () => {} });
    const [reader, controller] = [openReader(), new AbortController()];
    const cancelled = failureOf(reader.read(origin.url(), { signal: controller.signal }));
    const reads = [reader.read(origin.url()), reader.read(origin.url(), { mode: 'full' })];
    const [, response] = await once(origin.server, 'request');
    controller.abort();
    expect((await cancelled).code).toBe('CANCELLED');
    response.end(PAGE);
    for (const { markdown } of await Promise.all(reads)) expect(markdown).toContain('The end.');
    expect(origin.hits('/')).toBe(1);
  });

  it.each([
    ['etag', 'if-none-match', '"v1"'],
    ['last-modified', 'if-modified-since', 'Wed, 01 Jan 2025 00:00:00 GMT'],
  ])('revalidates a stale page by %s', async (validator, condition, value) => {
    const origin = await serve({
      '/': answerWith(302, { location: '/page' }),
      '/page': ({ headers }, response) =>
        headers[condition] === value
          ? response.writeHead(304).end()
          : response.writeHead(200, { [validator]: value }).end(PAGE),
    });
    const reader = openReader({ cacheTtlS: 0 });
    const first = await reader.read(origin.url());
    expect(await reader.read(origin.url())).toMatchObject({ cached: true, markdown: first.markdown });
    expect(origin.requests.map(({ headers }) => headers[condition])).toEqual([undefined, undefined, undefined, value]);
    origin.routes['/page'] = pageSaying('Changed.');
    expect((await reader.read(origin.url())).markdown).toContain('Changed.');
  });

  it.each([
    ['no-store', 2],
    ['private, no-cache', 2],
    ['max-age=0, must-revalidate', 2],
    ['max-age=60, no-cache="set-cookie"', 1],
  ])('under Cache-Control: %s, asks %i times for two reads', async (value, hits) => {
    const origin = await serve({ '/': respond('text/html', PAGE, { 'cache-control': value }) });
    const reader = openReader();
    await reader.read(origin.url());
    await reader.read(origin.url());
    expect(origin.hits('/')).toBe(hits);
  });
});
