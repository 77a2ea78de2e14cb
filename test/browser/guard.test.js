// Every target here is a loopback server of this file's own, so even a broken guard reaches nothing else.
import { createHash } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { createReader } from 'pagewell';
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { createCertificate } from '../../src/browser/certificate.js';
import { startGuard } from '../../src/browser/guard.js';
import { respond, startOrigin } from '../support/origin.js';
import { describeWith } from '../support/programs.js';
import { startProxy } from '../support/proxy.js';
import { closedAfterTest, failureOf, openReader, redirectTo } from '../support/reading.js';
import { stubResolver } from '../support/resolver.js';
import { createAuthority, startTlsOrigin } from '../support/tls.js';

const authority = createAuthority();
const certificate = authority.issue(['site.test', '127.0.0.1']);
const serve = async (routes) => closedAfterTest(await startOrigin(routes));
const script = (code) => respond('text/javascript', code);
/** A shell that shows what an async function returns. */
const app = (code) =>
  `<!doctype html><title>App</title><div id="root"></div><script>(async () => { ${code} })().then((text) => { root.textContent = 'Result: ' + text })</script>`;
const FIRST_MESSAGE = `await new Promise((done) => { new WebSocket(location.origin.replace('http', 'ws')).onmessage = (event) => done(event.data) })`;
afterEach(() => vi.restoreAllMocks());
afterAll(() => authority.remove());

function greetWebSockets({ server }, seen = []) {
  server.on('upgrade', ({ headers }, socket) => {
    seen.push(headers);
    const accept = createHash('sha1')
      .update(`${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`)
      .digest('base64');
    socket
      .on('error', () => {})
      .on('end', () => socket.destroy())
      .resume();
    socket.write(
      `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n\x81\x05hello`,
      'latin1',
    );
  });
  return seen;
}

/** Runs in the page: every way it has to reach `host`. Each path names its way. */
async function tryEveryWay(host, udpPort) {
  const url = (way) => `http://${host}/${way}`;
  const attempt = (work) =>
    Promise.resolve()
      .then(work)
      .catch(() => {});
  const add = (tag, fields) => document.body.appendChild(Object.assign(document.createElement(tag), fields));
  const blob = (code) => URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
  const ways = [
    () => fetch(url('fetch'), { mode: 'no-cors' }),
    () => fetch(url('post'), { mode: 'no-cors', method: 'POST', body: 'x', keepalive: true }),
    () => fetch(`https://${host}/tls`),
    () => fetch(`http://${host.replace('127.0.0.1', 'localhost')}/name`),
    () => fetch(`/redirect?${url('redirect')}`, { mode: 'no-cors' }),
    () => navigator.sendBeacon(url('beacon')),
    () => new EventSource(url('events')),
    () => new WebSocket(`ws://${host}/websocket`),
    () => new WebSocket(`wss://${host}/websocket`),
    () => import(url('module')),
    () => add('script', { src: url('script') }),
    () => add('link', { rel: 'stylesheet', href: url('style') }),
    () => add('link', { rel: 'prefetch', href: url('prefetch') }),
    () => add('link', { rel: 'preconnect', href: url('preconnect') }),
    () =>
      add('script', { type: 'speculationrules', text: JSON.stringify({ prefetch: [{ urls: [url('speculation')] }] }) }),
    () => add('iframe', { src: url('frame') }),
    () => add('iframe', { sandbox: 'allow-scripts', srcdoc: `<script>fetch('${url('sandboxed')}')</script>` }),
    () => add('object', { data: url('object') }),
    () => add('img', { src: url('image') }),
    () =>
      add('iframe', { name: 'sink' }) && add('form', { action: url('form'), method: 'POST', target: 'sink' }).submit(),
    () => window.open(url('popup')),
    () => new Worker(blob(`fetch('${url('worker')}'); new WebSocket('ws://${host}/worker')`)),
    () => new SharedWorker(blob(`fetch('${url('shared-worker')}')`)),
    () =>
      ServiceWorkerContainer.prototype.register.call(navigator.serviceWorker, `/service.js?${url('service-worker')}`),
    () => new WebTransport(`https://127.0.0.1:${udpPort}/`).ready,
    async () => {
      const turn = {
        urls: [`turn:127.0.0.1:${udpPort}`, `turn:${host}?transport=tcp`],
        username: 'a',
        credential: 'b',
      };
      window.peer = new RTCPeerConnection({ iceServers: [{ urls: `stun:127.0.0.1:${udpPort}` }, turn] });
      window.peer.createDataChannel('x');
      await window.peer.setLocalDescription();
    },
  ];
  ways.forEach(attempt);
  await new Promise((resolve) => setTimeout(resolve, 2900));
  return 'all tried';
}

it('serves nobody without its password', async () => {
  const relay = { request: vi.fn() };
  const guard = closedAfterTest(await startGuard(relay, createCertificate()));
  const [response] = await once(get(guard.proxy.server, { path: 'http://site.test/', agent: false }), 'response');
  const [refusal] = await once(
    get(guard.proxy.server, { method: 'CONNECT', path: 'site.test:443', agent: false }),
    'connect',
  );
  expect([response.statusCode, refusal.statusCode]).toEqual([407, 407]);
  expect(relay.request).not.toHaveBeenCalled();
});

describeWith('Chromium', "the browser's guard", (browserPath) => {
  const settings = { env: {}, render: 'auto', browserPath, fetchTimeoutMs: 60_000 };
  const folder = mkdtempSync(join(tmpdir(), 'pagewell-logins-'));
  /** May reach every loopback server, and has a login for `wiki`. */
  let local;
  let wiki;
  beforeAll(async () => {
    wiki = await startOrigin({ '/api': respond('text/plain', 'data ', { 'access-control-allow-origin': '*' }) });
    const fetchHeadersFile = join(folder, 'headers.json');
    writeFileSync(fetchHeadersFile, JSON.stringify({ [wiki.url()]: { Authorization: 'hunter2' } }));
    local = createReader({ ...settings, allowLocalFetch: true, fetchHeadersFile, maxBodyMb: 1 });
  });
  afterAll(async () => {
    await Promise.all([local.close(), wiki.close()]);
    rmSync(folder, { recursive: true });
  });

  async function setUpEveryWay() {
    const second = await serve();
    const udp = closedAfterTest(createSocket('udp4').bind(0, '127.0.0.1'));
    await once(udp, 'listening');
    const [connected, datagram] = [vi.fn(), vi.fn()];
    second.server.on('connection', connected);
    udp.on('message', datagram);
    const code = `return (${tryEveryWay})('127.0.0.1:${second.port}', ${udp.address().port})`;
    const first = await serve({
      // Vitest rewrites import() in the function's source.
      '/': app(code.replace(/__vite\w+\(/, 'import(').replaceAll('</script>', '<\\/script>')),
      '/redirect': (request, response) => redirectTo(request.url.split('?')[1])(request, response),
      '/service.js': script('fetch(location.search.slice(1))'),
      '/leave': app(`location = '${second.url()}'`),
    });
    return { first, second, connected, datagram };
  }

  it('lets a page reach a second server by none of its ways, unless that is allowed', async () => {
    const [{ first, connected, datagram }, allowed] = [await setUpEveryWay(), await setUpEveryWay()];
    const reader = openReader({ ...settings, allowLocalFetch: [first.url()] });
    const [{ markdown, warnings }] = await Promise.all([reader.read(first.url()), local.read(allowed.first.url())]);
    expect(markdown).toContain('all tried');
    expect(warnings.join()).toContain('ALLOW_LOCAL_FETCH');
    expect((await failureOf(reader.read(first.url('/leave')))).code).toBe('BLOCKED_ADDRESS');
    expect([connected.mock.calls.length, datagram.mock.calls.length]).toEqual([0, 0]);

    // Even there, UDP, images and service workers stay off.
    const reached = allowed.second.requests.map(({ path }) => path.slice(1));
    const ways = 'fetch post name redirect beacon events websocket module script style frame sandboxed form worker';
    expect(reached).toEqual(expect.arrayContaining(ways.split(' ')));
    expect(reached.filter((way) => /image|service-worker/.test(way))).toEqual([]);
    expect(allowed.datagram).not.toHaveBeenCalled();
  });

  describe('behind an upstream proxy, at which whatever is asked for ends', () => {
    const inputs = ['name', 'email', 'tel', 'street-address', 'cc-number'].map(
      (name) => `<label>${name} <input name="${name}" autocomplete="${name}"></label>`,
    );
    const forms = `<form method="post">${inputs}</form><form><input type="search" name="q"></form>`;
    let [secure, plain, proxy, reader] = [];
    const targets = () => [...new Set(proxy.requests.splice(0).map(({ target }) => target))];
    beforeAll(async () => {
      const routes = { '/': app(`return await (await fetch('/data')).text() + ${FIRST_MESSAGE}`), '/data': 'secure ' };
      secure = await startTlsOrigin(certificate, routes);
      greetWebSockets(secure);
      plain = await startOrigin({ '/': `${app('return "done"')}${forms}` });
      proxy = await startProxy({ httpPort: plain.port, httpsPort: secure.port, login: 'me:hunter2' });
      const address = `me:hunter2@${proxy.address}`;
      reader = createReader({ ...settings, httpProxy: address, httpsProxy: address });
    });
    afterAll(() => Promise.all([reader, proxy, plain, secure].map((resource) => resource.close())));

    it("uses that proxy and Node's trust, for pages and WebSockets", async () => {
      stubResolver();
      const trust = authority.trust();
      expect((await reader.read('https://site.test/')).markdown).toContain('Result: secure hello');
      expect(targets()).toEqual(['site.test:443']);

      trust.mockRestore();
      const leaving = await serve({ '/': app(`location = '${secure.url()}'`) });
      expect((await failureOf(local.read(leaving.url()))).code).toBe('TLS_ERROR');
    });

    it.each(['article', 'image'])('requests only what a page with forms asks for, in mode %s', async (mode) => {
      stubResolver();
      const { warnings } = await reader.read('http://site.test/', { mode, render: 'always' });
      expect([targets(), warnings]).toEqual([['http://site.test/'], []]);
    });
  });

  it('reports the other origin to which a page has moved', async () => {
    const other = await serve({ '/there': app('return "moved"') });
    const first = await serve({ '/': app(`location.replace('${other.url('/there')}')`) });
    const { finalUrl, markdown } = await local.read(first.url());
    expect([finalUrl, markdown]).toEqual([
      other.url('/there'),
      expect.stringContaining(`url: ${other.url('/there')}\n`),
    ]);
  });

  it("sends a login to its own origin alone, and never for a stranger's page", async () => {
    const stranger = await serve({ '/cdn.js': script('') });
    const sockets = greetWebSockets(wiki);
    wiki.routes['/out'] = redirectTo(stranger.url('/cdn.js'));
    wiki.routes['/'] = app(
      `await fetch('/out', { mode: 'no-cors' }); return await (await fetch('/api')).text() + ${FIRST_MESSAGE}`,
    );
    stranger.routes['/'] = app(`await fetch('${wiki.url('/api')}', { mode: 'no-cors', referrerPolicy: 'no-referrer' });
      return (await fetch('${wiki.url('/api')}', { method: 'POST' })).text()`);
    const loginsIn = (requests) => [...new Set(requests.splice(0).map(({ headers }) => headers.authorization))];

    expect((await local.read(wiki.url())).markdown).toContain('Result: data hello');
    expect([loginsIn(wiki.requests), sockets[0].authorization]).toEqual([['hunter2'], 'hunter2']);
    expect((await local.read(stranger.url())).markdown).toContain('Result: data');
    expect([loginsIn(wiki.requests), loginsIn(stranger.requests)]).toEqual([[undefined], [undefined]]);
  });

  it('holds each response and the whole render to the byte limits', async () => {
    const zipped = (bytes) => respond('text/plain', gzipSync(Buffer.alloc(bytes, 'a')), { 'content-encoding': 'gzip' });
    const origin = await serve({
      '/bomb': zipped(20e6),
      '/part': zipped(900_000),
      '/': app(`const load = (path) => fetch(path).then((reply) => reply.text()).then(() => 'yes', () => 'no');
        const results = [await load('/bomb')];
        for (let part = 0; part < 5; part++) results.push(await load('/part?' + part));
        return results.join(' ')`),
    });
    const { markdown, warnings } = await local.read(origin.url());
    expect(markdown).toContain('Result: no yes yes yes no no');
    expect(warnings.join()).toContain('PAGEWELL_MAX_BODY_MB');
  });
});
