import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { createServer } from 'node:tls';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { pagewell } from '../support/command.js';
import { startHttp } from '../support/http.js';
import { ERAS } from '../support/mcp.js';
import { respond, startOrigin } from '../support/origin.js';
import { page, paragraphs } from '../support/pages.js';
import { describeWith } from '../support/programs.js';
import { closedAfterTest } from '../support/reading.js';
import { startRedis } from '../support/redis.js';
import { createAuthority } from '../support/tls.js';
import { connectTasks, eventually, holdPage, serve } from './support.js';

const ACCESS_TOKENS = 'alice bob carol';
const sha256 = (text) => createHash('sha256').update(text).digest('hex');

let origin;
beforeAll(async () => {
  origin = await startOrigin({ '/page': page('Page', paragraphs(2)) });
});
afterAll(() => origin.close());

const hold = (path) => holdPage(origin, path);

const healthOf = async (server) => (await fetch(`${server.url}/health`)).json();

describeWith('Redis', 'two replicas', (program) => {
  let redis;
  let one;
  let two;
  /** A site sees a replica's name as its user agent. */
  const startReplica = (name) => {
    const limits = { TASKS_MAX_PER_OWNER: '8', PAGEWELL_TASKS_MAX_MB: '1', PAGEWELL_SHUTDOWN_TIMEOUT_MS: '100' };
    return startHttp({ env: { ACCESS_TOKENS, PAGEWELL_REDIS_URL: redis.url, USER_AGENT: name, ...limits } });
  };
  beforeAll(async () => {
    redis = await startRedis(program);
    [one, two] = await Promise.all(['one', 'two'].map(startReplica));
  });
  afterAll(async () => {
    await Promise.all([one.close(), two.close()]);
    await redis.close();
  });

  it('serve the parts of one snapshot, and each saved document to its owner alone', async () => {
    const url = origin.url('/changing');
    origin.routes['/changing'] = respond('text/html', page('First', paragraphs(50)), {
      'cache-control': 'max-age=600',
    });
    const { nextStartIndex, contentHash } = (await one.read({ url, maxChars: 500 }, { token: 'alice' })).fields;
    origin.routes['/changing'] = page('Second', paragraphs(50));
    const rest = await two.read({ url, startIndex: nextStartIndex, contentHash }, { token: 'alice' });
    expect(rest.fields).toMatchObject({ title: 'First', cached: true });
    expect((await two.read({ url }, { token: 'bob' })).fields.title).toBe('Second');

    const { fields } = await (await one.connect('2025', { token: 'alice' })).call('fetch-batch', { urls: [url] });
    const open = async (token) =>
      (await two.connect('2026', { token })).client.readResource({ uri: fields.items[0].resourceUri });
    expect((await open('alice')).contents[0].text).toContain('# First');
    await expect(open('bob')).rejects.toThrow('No such document');
  });

  it.each(ERAS)("answer for each other's %s tasks, and cancel them", async (era) => {
    const [here, there, stranger] = await Promise.all([
      connectTasks(one, era, 'alice'),
      connectTasks(two, era, 'alice'),
      connectTasks(two, era, 'bob'),
    ]);
    const [kept, dropped] = [hold(`/kept-${era}`), hold(`/dropped-${era}`)];
    const [keptId, droppedId] = await Promise.all([kept, dropped].map(({ url }) => here.start({ url })));
    await eventually(async () =>
      expect(await there.get(keptId)).toMatchObject({ status: 'working', statusMessage: 'Fetching' }),
    );
    for (const call of [stranger.get, stranger.cancel])
      await expect(call(keptId)).rejects.toMatchObject({ code: -32602 });

    await eventually(() => expect([kept.waiting.size, dropped.waiting.size]).toEqual([1, 1]));
    await there.cancel(droppedId);
    await eventually(() => expect(dropped.waiting.size).toBe(0));
    kept.release();
    expect((await there.result(keptId)).structuredContent.title).toBe('Held');
    expect((await here.get(droppedId)).status).toBe('cancelled');
  });

  it('share the bounds on tasks and their results, and stop a task that expires', async () => {
    const [here, there] = await Promise.all([one, two].map((server) => connectTasks(server, '2025', 'carol')));
    const expiring = hold('/expiring');
    const expiringId = await here.start({ url: expiring.url }, { ttl: 2000 });
    await expect(there.result(expiringId)).rejects.toThrow('expired');
    await eventually(() => expect([origin.hits('/expiring'), expiring.waiting.size]).toEqual([1, 0]));

    origin.routes['/large'] = respond('text/markdown', 'Some words.\n\n'.repeat(25_000));
    const large = { url: origin.url('/large'), maxChars: 500_000 };
    const first = await here.start(large);
    await here.result(first);
    await here.result(await here.start(large));
    expect((await there.result(first)).content[0].text).toContain('dropped to make room');
    expect((await there.list()).map(({ status }) => status)).toEqual(['failed', 'completed']);

    for (let count = 2; count < 8; count++) await there.start({ url: origin.url('/missing') });
    await expect(here.start({ url: origin.url('/page') })).rejects.toThrow('TASKS_MAX_PER_OWNER');
  });

  it('store version 1 of the format, and open it', async () => {
    const owner = `token-${sha256('pagewell bob').slice(0, 32)}`;
    const stored = async (key) => JSON.parse(await redis.client.get(`pagewell:v1:${key}`));
    const bob = await connectTasks(one, '2025', 'bob');
    await redis.client.flushall();
    const url = origin.url('/page');
    const id = await bob.start({ url }, { ttl: 600_000 });
    await bob.result(id);
    const { slug } = (await bob.call('fetch-batch', { urls: [url] })).fields.items[0];

    const keys = (await redis.client.keys('*')).filter((key) => !key.startsWith('pagewell:v1:queue:reads:'));
    const pageId = keys.find((key) => key.includes('cache:item')).slice(-64);
    const shelf = (name, holder, item) =>
      ['all', 'bytes', 'held', 'sizes', `of:${holder}`, `item:${holder}:${item}`].map((key) => `${name}:${key}`);
    expect(keys.sort()).toEqual(
      [
        ...shelf('cache', 'all', pageId),
        ...shelf('saved', owner, slug),
        ...shelf('results', owner, id),
        ...['all', `of:${owner}`, `item:${owner}:${id}`].map((key) => `tasks:${key}`),
        `rate:caller:${owner}`,
      ]
        .map((key) => `pagewell:v1:${key}`)
        .sort(),
    );
    const time = expect.stringMatching(/^\d{4}-.*Z$/);
    const record = { id, status: 'completed', createdAt: time, lastUpdatedAt: time, ttlMs: 600_000, hasResult: true };
    expect(await stored(`tasks:item:${owner}:${id}`)).toEqual(record);
    expect(await stored(`saved:item:${owner}:${slug}`)).toEqual({ text: expect.stringContaining('# Page') });

    // Values as the first release wrote them. Every later release must pass with these as they are.
    const put = (key, value) => redis.client.set(`pagewell:v1:${key}`, JSON.stringify(value));
    const then = '2026-01-01T00:00:00.000Z';
    await put(`tasks:item:${owner}:old`, { ...record, id: 'old', createdAt: then, lastUpdatedAt: then });
    await put(`results:item:${owner}:old`, { content: [{ type: 'text', text: 'Old result' }] });
    await put(`saved:item:${owner}:old`, { text: 'Old document' });
    await put(`cache:item:all:${pageId}`, {
      resolvedUrl: url,
      finalUrl: url,
      sourceBytes: 20,
      contentHash: '0123456789ab',
      fetchedAt: then,
      checkedAt: Date.now(),
      reusable: true,
      document: {
        markdown: '# Old\n\nText.\n',
        metadata: { title: 'Old' },
        headings: [{ text: 'Old', level: 1, ids: [], offset: 0 }],
        links: [],
        source: 'html',
        warnings: [],
      },
    });
    expect((await bob.result('old')).content[0].text).toBe('Old result');
    expect((await bob.client.readResource({ uri: 'pagewell://saved/old' })).contents[0].text).toBe('Old document');
    expect((await bob.read({ url, section: 'old' })).fields.markdown).toContain('# Old\n\nText.');
  });

  it('go on reading while Redis is down, refuse what needs it, and resume by themselves', async () => {
    const [legacy, modern] = await Promise.all(ERAS.map((era) => connectTasks(one, era, 'alice')));
    const held = hold('/outage');
    const id = await legacy.start({ url: held.url });
    await eventually(() => expect(held.waiting.size).toBe(1));

    await redis.stop();
    await eventually(async () => expect(await healthOf(one)).toEqual({ status: 'degraded', redis: 'down' }));
    held.release();
    const url = origin.url('/page?outage');
    const { nextStartIndex: startIndex, contentHash } = (await modern.read({ url, maxChars: 100 })).fields;
    expect((await legacy.read({ url, startIndex, contentHash })).fields.truncated).toBe(false);
    expect(await one.read({ url, startIndex }, { token: 'alice' })).toMatchObject({
      status: 503,
      error: { code: 'UNAVAILABLE' },
    });
    for (const call of [() => legacy.start({ url }), () => legacy.get(id), () => modern.get(id)]) {
      await expect(call()).rejects.toThrow('Redis is not available');
    }
    expect((await legacy.call('fetch-batch', { urls: [url] })).text).toContain('Redis is not available');

    await redis.start();
    await eventually(async () => expect(await healthOf(one)).toEqual({ status: 'ok', redis: 'up' }));
    for (const task of [id, await legacy.start({ url })]) expect((await legacy.result(task)).isError).toBeFalsy();
    expect(one.stderr()).toContain('Redis is down');
    expect(one.stderr()).not.toContain(redis.password);
  });

  it('notice a Redis that hangs', async () => {
    redis.freeze();
    try {
      expect((await two.read({ url: origin.url('/page') }, { token: 'alice' })).status).toBe(200);
      expect((await healthOf(two)).redis).toBe('down');
    } finally {
      redis.thaw();
    }
    await eventually(async () => expect((await healthOf(two)).redis).toBe('up'));
  });

  /** Starts a task that hangs, and gives the name of the replica that runs it. A second attempt gets a page. */
  async function startHanging(server, path) {
    const { url, waiting } = hold(path);
    const id = await (await connectTasks(server, '2025', 'alice')).start({ url });
    await eventually(() => expect(waiting.size).toBe(1));
    origin.routes[path] = page('Second attempt', paragraphs(2));
    return { id, runner: [...waiting][0].req.headers['user-agent'] };
  }
  const titleAt = async (server, id) =>
    (await (await connectTasks(server, '2025', 'alice')).result(id)).structuredContent.title;

  it('finish the task of a replica that is killed, and of one that is stopped', async () => {
    const killed = await startHanging(one, '/killed');
    const [victim, survivor] = killed.runner === 'one' ? [one, two] : [two, one];
    victim.child.kill('SIGKILL');
    expect(await victim.exited).toBe(null);
    // The dead replica's lock is to expire, and need not be waited for.
    const lock = `pagewell:v1:queue:reads:${killed.id}:lock`;
    expect(await redis.client.pttl(lock)).toSatisfy((ms) => ms > 0 && ms <= 10_000);
    await redis.client.pexpire(lock, 1);
    expect(await titleAt(survivor, killed.id)).toBe('Second attempt');

    const stopped = await startHanging(survivor, '/stopped');
    const successor = closedAfterTest(await startReplica('three'));
    expect(await survivor.close()).toBe(0);
    expect(await titleAt(successor, stopped.id)).toBe('Second attempt');
  });
});

describeWith('Redis', 'replicas that come and go', (program) => {
  it('start before Redis, share rate limits once it is there, and stop after it', async () => {
    const redis = closedAfterTest(await startRedis(program));
    await redis.stop();
    const env = { ACCESS_TOKENS, PAGEWELL_REDIS_URL: redis.url, PAGEWELL_RATE_LIMIT_MAX: '8' };
    const replicas = await Promise.all([serve(env), serve(env)]);
    const statusOf = async (index, token) => (await replicas[index].read({}, { token })).status;
    for (let count = 0; count < 8; count++) await statusOf(0, 'carol');
    expect([await statusOf(0, 'carol'), await statusOf(1, 'carol')]).toEqual([429, 400]);

    await redis.start();
    for (const replica of replicas) await eventually(async () => expect((await healthOf(replica)).redis).toBe('up'));
    for (let count = 0; count < 8; count++) expect(await statusOf(count % 2, 'bob')).toBe(400);
    expect([await statusOf(0, 'bob'), await statusOf(1, 'bob')]).toEqual([429, 429]);
    const tasks = await connectTasks(replicas[0], '2025', 'alice');
    expect((await tasks.result(await tasks.start({ url: origin.url('/page') }))).structuredContent.title).toBe('Page');

    await redis.stop();
    expect(await Promise.all(replicas.map(({ close }) => close()))).toEqual([0, 0]);
  });
});

describeWith('Redis', 'rediss://', (program) => {
  it('names the server on every connection', async () => {
    const redis = closedAfterTest(await startRedis(program));
    const authority = createAuthority();
    const names = [];
    const gateway = createServer(authority.issue(), (socket) => {
      names.push(socket.servername);
      const inner = connect(new URL(redis.url).port, '127.0.0.1').on('error', () => {});
      socket
        .on('error', () => {})
        .pipe(inner)
        .pipe(socket);
    });
    await once(gateway.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => authority.remove(gateway.close()));
    const PAGEWELL_REDIS_URL = `rediss://:${redis.password}@localhost:${gateway.address().port}`;
    const env = { PAGEWELL_REDIS_URL, NODE_EXTRA_CA_CERTS: authority.caFile, PAGEWELL_RENDER: 'never' };

    expect((await pagewell(['doctor'], { env })).stdout).toMatch(/ok +Redis/);
    const { start } = await connectTasks(await serve(env), '2025');
    const { url, waiting, release } = hold('/over-tls');
    await start({ url });
    await eventually(() => expect(waiting.size).toBe(1));
    expect(new Set(names)).toEqual(new Set(['localhost']));
    // Else stopping would wait for the task.
    release();
  });
});
