import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { bearer, startHttp } from '../support/http.js';
import { ERAS } from '../support/mcp.js';
import { startOrigin } from '../support/origin.js';
import { page, paragraphs } from '../support/pages.js';
import { connectTasks, eventually, holdPage, openSession, postMcp } from './support.js';

const ACCESS_TOKENS = 'alice bob';
const token = 'alice';
const PING = { jsonrpc: '2.0', id: 7, method: 'ping' };
let origin;
let server;
beforeAll(async () => {
  origin = await startOrigin({ '/page': page('Page', paragraphs(3)) });
  server = await startHttp({ env: { ACCESS_TOKENS } });
});
afterAll(() => Promise.all([server.close(), origin.close()]));

const hold = (path) => holdPage(origin, path);

describe.each(ERAS)('a %s client over HTTP', (era) => {
  it('reads a page, with progress', async () => {
    const { read, tools } = await server.connect(era, { token: 'alice' });
    expect(tools.map(({ name }) => name)).toEqual(['fetch-url', 'fetch-batch', 'fetch-site']);
    const steps = [];
    const { fields } = await read({ url: origin.url(`/page?${era}`) }, { onprogress: (step) => steps.push(step) });
    expect([fields.title, steps[0].message]).toEqual(['Page', 'Fetching']);
  });

  it('cancels a call', async () => {
    const { read } = await server.connect(era, { token: 'alice' });
    const { url, waiting } = hold(`/cancelled-${era}`);
    const cancelling = new AbortController();
    const reading = read({ url }, { signal: cancelling.signal }).catch(() => 'cancelled');
    await eventually(() => expect(waiting.size).toBe(1));
    cancelling.abort();
    expect(await reading).toBe('cancelled');
    await eventually(() => expect(waiting.size).toBe(0));
  });

  it('gets saved documents as resources that nobody else can list or read', async () => {
    const [alice, bob] = await Promise.all(['alice', 'bob'].map((token) => server.connect(era, { token })));
    const urls = [1, 2].map((n) => origin.url(`/page?batch-${era}-${n}`));
    const { fields, text } = await alice.call('fetch-batch', { urls, inlineMaxFiles: 1 });
    const uri = fields.groups[0].files[0].resourceUri;
    expect(text).toContain(uri);
    expect(JSON.stringify(fields)).not.toMatch(/savedPath|outputDir/);

    const [{ text: saved }] = (await alice.client.readResource({ uri })).contents;
    expect(saved).toBe((await alice.read({ url: urls[0] })).fields.markdown);
    const listedFor = async ({ client }) => (await client.listResources()).resources.map((resource) => resource.uri);
    expect(await listedFor(alice)).toContain(uri);
    expect(await listedFor(bob)).toEqual(['internal://instructions']);
    await expect(bob.client.readResource({ uri })).rejects.toThrow('No such document');
  });

  it('resumes its task after reconnecting, and nobody else sees or cancels it', async () => {
    const { url, waiting, release } = hold(`/task-${era}`);
    const first = await connectTasks(server, era, 'alice');
    const id = await first.start({ url });
    await first.transport.terminateSession();
    await first.close();

    const bob = await connectTasks(server, era, 'bob');
    for (const call of [bob.get, bob.cancel]) await expect(call(id)).rejects.toMatchObject({ code: -32602 });
    await eventually(() => expect(waiting.size).toBe(1));
    release();
    const again = await connectTasks(server, era, 'alice');
    expect((await again.result(id)).structuredContent.title).toBe('Held');
  });
});

describe('a 2025 session', () => {
  it('serves only its caller and its protocol version, until it is deleted', async () => {
    const { id, ping } = await openSession(server, 'alice');
    expect(await ping({ headers: { 'mcp-protocol-version': '2025-06-18' } })).toBe(200);
    expect(await ping({ headers: { 'mcp-protocol-version': '2025-11-25' } })).toBe(400);
    expect(await ping({ token: 'bob' })).toBe(404);
    expect((await postMcp(server, { jsonrpc: '2.0', id: 1, method: 'ping' }, { token: 'alice' })).status).toBe(400);

    const remove = (token) =>
      fetch(`${server.url}/mcp`, { method: 'DELETE', headers: { 'mcp-session-id': id, ...bearer(token) } });
    expect([(await remove('bob')).status, await ping()]).toEqual([404, 200]);
    expect([(await remove('alice')).status, await ping()]).toEqual([200, 404]);
  });

  it('ends the stream of a cancelled call', async () => {
    const { send } = await openSession(server, 'alice');
    const params = { name: 'fetch-url', arguments: { url: hold('/stream').url } };
    const stream = await send({ id: 7, method: 'tools/call', params });
    await send({ method: 'notifications/cancelled', params: { requestId: 7 } });
    expect(await stream.text()).not.toContain('"result"');
  });

  it('answers malformed JSON with a parse error', async () => {
    const response = await fetch(`${server.url}/mcp`, { method: 'POST', headers: bearer('alice'), body: '{' });
    expect([response.status, (await response.json()).error.code]).toEqual([400, -32700]);
  });
});

describe('an error reply', () => {
  it("carries its request's id, whether we or the SDK refuse", async () => {
    const { send } = await openSession(server, token);
    for (const headers of [{ 'mcp-session-id': 'unknown' }, { accept: 'text/html' }]) {
      expect(await (await send(PING, { headers })).json()).toMatchObject({ id: 7, error: {} });
    }
  });

  it.each([
    ['no token', PING, {}],
    ['a foreign origin', PING, { token, headers: { origin: 'https://other.test' } }],
    ['no JSON', undefined, { token }],
    ['no JSON-RPC', { id: null }, { token }],
  ])('has no id at all with %s', async (_what, message, options) => {
    expect(Object.keys(await (await postMcp(server, message, options)).json()).sort()).toEqual(['error', 'jsonrpc']);
  });
});

it.each(['1999-01-01', '2099-01-01', 'latest'])(
  'answers 400 to protocol version %s on any request',
  async (version) => {
    const { send } = await openSession(server, token);
    const headers = { 'mcp-protocol-version': version };
    const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'bare', version: '1' } };
    const responses = await Promise.all([
      postMcp(server, { ...PING, method: 'initialize', params }, { token, headers }),
      send(PING, { headers }),
      send(PING, { headers: { ...headers, 'mcp-session-id': 'unknown' } }),
    ]);
    expect(responses.map(({ status }) => status)).toEqual([400, 400, 400]);
  },
);

describe('a server with little room', () => {
  const folder = mkdtempSync(join(tmpdir(), 'pagewell-test-'));
  let capped;
  beforeAll(async () => {
    const limits = { PAGEWELL_MAX_SESSIONS: '3', PAGEWELL_SAVED_MAX_MB_PER_OWNER: '1' };
    capped = await startHttp({ env: { ACCESS_TOKENS, PAGEWELL_OUTPUT_DIR: folder, ...limits } });
  });
  afterAll(() => capped.close().then(() => rmSync(folder, { recursive: true })));

  it('makes room at the cost of the caller who holds the most', async () => {
    const sessions = [];
    for (const token of ['bob', 'alice', 'alice', 'alice', 'alice']) sessions.push(await openSession(capped, token));
    expect(await Promise.all(sessions.map(({ ping }) => ping()))).toEqual([200, 404, 404, 200, 200]);
  });

  it('saves as a resource when an output folder is set, within a quota, and never on disk', async () => {
    origin.routes['/large'] = (_request, response) =>
      response.writeHead(200, { 'content-type': 'text/markdown' }).end('Some words.\n\n'.repeat(45_000));
    const [alice, bob] = await Promise.all(['alice', 'bob'].map((token) => capped.connect('2026', { token })));
    const save = ({ read }, query) => read({ url: origin.url(`/large?${query}`), returnContent: false });

    const first = await save(alice, 1);
    expect(first.fields).toMatchObject({ resourceUri: expect.stringMatching(/^pagewell:\/\/saved\//), markdown: '' });
    expect((await save(alice, 2)).fields.warnings).toEqual([expect.stringContaining('quota')]);
    expect((await save(bob, 2)).fields.warnings).toEqual([]);
    expect(JSON.stringify(first)).not.toContain(folder);
    expect(readdirSync(folder)).toEqual([]);
  });
});

describe('a server with little patience', () => {
  let strict;
  beforeAll(async () => {
    const limits = { PAGEWELL_SESSION_IDLE_MS: '1500', PAGEWELL_RATE_LIMIT_MAX: '10' };
    strict = await startHttp({ env: { ACCESS_TOKENS: `alice ${ERAS.join(' ')}`, ...limits } });
  });
  afterAll(() => strict.close());

  it('ends an idle session, but not one whose client listens', async () => {
    const listener = await openSession(strict, token);
    const headers = { accept: 'text/event-stream', 'mcp-session-id': listener.id, ...bearer(token) };
    const listening = fetch(`${strict.url}/mcp`, { headers });
    const idle = await openSession(strict, token);
    const health = async () => (await fetch(`${strict.url}/health?verbose=1`, { headers: bearer(token) })).json();
    await eventually(async () => expect((await health()).sessions).toBe(1));
    expect([await idle.ping(), await listener.ping()]).toEqual([404, 200]);
    await (await listening).body.cancel();
  });

  it.concurrent.for(ERAS)('counts only the polls of a %s client that come too soon', async (era, { expect }) => {
    const { start, get } = await connectTasks(strict, era, era);
    const ids = await Promise.all([1, 2, 3, 4, 5, 6].map((n) => start({ url: hold(`/polled-${era}-${n}`).url })));
    // Either round alone would pass the limit. The gap between them is what is tested, so it takes real time.
    const first = await Promise.all(ids.map(get));
    await sleep(first[0].pollIntervalMs ?? first[0].pollInterval);
    for (const { status } of [...first, ...(await Promise.all(ids.map(get)))]) expect(status).toBe('working');
    await expect(Promise.all(Array(20).fill(ids[0]).map(get))).rejects.toThrow('RATE_LIMITED');
  });
});
