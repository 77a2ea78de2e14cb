import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { Agent, fetch as undiciFetch } from 'undici';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { ERAS } from '../support/mcp.js';
import { startOrigin } from '../support/origin.js';
import { page, paragraphs } from '../support/pages.js';
import { createAuthority } from '../support/tls.js';
import { eventually, holdPage, rawRequest, serve } from './support.js';

let origin;
beforeAll(async () => {
  origin = await startOrigin({ '/page': page('Page', paragraphs(2)) });
});
afterAll(() => origin.close());

const hold = (path) => holdPage(origin, path);

async function openSocket(server) {
  const socket = connect(new URL(server.url).port, '127.0.0.1');
  onTestFinished(() => socket.destroy());
  await once(socket, 'connect');
  return socket;
}

it('serves clients of both eras over TLS', async () => {
  const authority = createAuthority();
  onTestFinished(authority.remove);
  const { keyFile, certFile } = authority.issue();
  const files = { SERVER_TLS_KEY_FILE: keyFile, SERVER_TLS_CERT_FILE: certFile, SERVER_TLS_CA_FILE: authority.caFile };
  const server = await serve({ ...files, API_KEY: 'key' });
  expect(server.url).toMatch(/^https:/);
  const dispatcher = new Agent({ connect: { ca: authority.ca } });
  onTestFinished(() => dispatcher.destroy());
  const transportOptions = { fetch: (url, init) => undiciFetch(url, { ...init, dispatcher }) };
  for (const era of ERAS) {
    const { read } = await server.connect(era, { token: 'key', transportOptions });
    expect((await read({ url: origin.url('/page') })).fields.title).toBe('Page');
  }
  await expect(serve({ ...files, SERVER_TLS_CERT_FILE: authority.caFile })).rejects.toThrow('matching pair');
});

it('sheds calls past its capacity, stays healthy, and serves those that waited', async () => {
  const server = await serve({ PAGEWELL_MAX_CONCURRENT_CALLS: '1' });
  const { read } = await server.connect('2026');
  const { url, waiting, release } = hold('/busy');
  const args = { url: origin.url('/page') };
  await server.read(args);
  const load = async () => (await (await fetch(`${server.url}/health?verbose=1`)).json()).calls;

  const running = server.read({ url });
  await eventually(() => expect(waiting.size).toBe(1));
  const queued = [1, 2, 3, 4].map(() => server.read(args));
  await eventually(async () => expect(await load()).toEqual({ running: 1, waiting: 4 }));
  const [shed, shedCall] = await Promise.all([server.read(args), read(args)]);
  release();
  expect([shed.status, shed.error.code, shed.headers.has('retry-after')]).toEqual([503, 'BUSY', true]);
  expect(shedCall).toMatchObject({ isError: true, text: expect.stringMatching(/^BUSY/) });
  expect((await Promise.all([running, ...queued])).map(({ status }) => status)).toEqual(Array(5).fill(200));
  expect(await load()).toEqual({ running: 0, waiting: 0 });
});

describe('connections', () => {
  it('are closed when slow or idle, and refused with too many headers', async () => {
    const server = await serve({
      SERVER_HEADERS_TIMEOUT_MS: '1000',
      SERVER_REQUEST_TIMEOUT_MS: '1500',
      SERVER_KEEP_ALIVE_TIMEOUT_MS: '1000',
      SERVER_KEEP_ALIVE_TIMEOUT_BUFFER_MS: '0',
      SERVER_MAX_HEADERS_COUNT: '20',
    });
    const answers = [
      'GET /health HTTP/1.1\r\nHost: loc',
      'POST /read HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{',
      'GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n',
    ].map(async (start) => {
      const socket = await openSocket(server);
      socket.write(start);
      return (await text(socket)).split(' ')[1];
    });
    expect(await Promise.all(answers)).toEqual(['408', '408', '200']);
    const headers = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`x-${n}`, 'x']));
    expect((await rawRequest(`${server.url}/health`, { headers })).status).toBe(431);
    expect(server.stderr()).not.toContain('ERROR');
  });

  it('are dropped from private peers when told to', async () => {
    const server = await serve({ SERVER_BLOCK_PRIVATE_CONNECTIONS: 'true', LOG_LEVEL: 'error' });
    await expect(rawRequest(`${server.url}/health`)).rejects.toThrow();
    expect(await server.close()).toBe(0);
  });
});

describe('SIGTERM', () => {
  it('lets calls in flight finish, takes no new ones, and does not wait for listeners', async () => {
    const server = await serve({ PAGEWELL_SHUTDOWN_TIMEOUT_MS: '600000' });
    const clients = await Promise.all(ERAS.map((era) => server.connect(era)));
    await clients[1].client.listen({ toolsListChanged: true });
    const { url, waiting, release } = hold('/draining');
    const calls = [...clients, server].map(({ read }, index) => read({ url: `${url}?${index}` }));
    await eventually(() => expect(waiting.size).toBe(3));

    server.child.kill('SIGTERM');
    await eventually(() => expect(server.stderr()).toContain('Stopping'));
    await expect(rawRequest(`${server.url}/health`)).rejects.toThrow();
    release();
    expect((await Promise.all(calls)).map(({ fields }) => fields.title)).toEqual(['Held', 'Held', 'Held']);
    expect(await server.exited).toBe(0);
  });
});

it('drops connections past the cap, and at SIGTERM cuts off a call that outlasts the grace period', async () => {
  const server = await serve({ SERVER_MAX_CONNECTIONS: '1', PAGEWELL_SHUTDOWN_TIMEOUT_MS: '100' });
  const first = await openSocket(server);
  await expect(rawRequest(`${server.url}/health`)).rejects.toThrow();
  first.destroy();
  await eventually(async () => expect((await rawRequest(`${server.url}/health`)).status).toBe(200));

  // It goes over the connection that is open.
  const { url, waiting } = hold('/stuck');
  const call = rawRequest(`${server.url}/read`, { method: 'POST', body: JSON.stringify({ url }) }).catch(
    () => 'cut off',
  );
  await eventually(() => expect(waiting.size).toBe(1));
  expect([await server.close(), await call]).toEqual([0, 'cut off']);
});
