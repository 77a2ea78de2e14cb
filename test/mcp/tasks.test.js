import { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks';
import {
  CallToolResultSchema,
  CreateTaskResultSchema,
  TaskStatusNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { scratchFolder } from '../support/command.js';
import { connect } from '../support/mcp.js';
import { startOrigin } from '../support/origin.js';
import { delayed, hangingRoute, page, paragraphs } from '../support/pages.js';

let origin;
beforeAll(async () => {
  origin = await startOrigin({
    '/quick': page('Quick', paragraphs(2)),
    '/long': page('Long', paragraphs(4000)),
    '/slow': delayed(2500, page('Slow', paragraphs(2))),
    '/slow-failure': (_request, response) => setTimeout(() => response.writeHead(404).end(), 2500),
  });
});
afterAll(() => origin.close());

/** Too short for a direct call to the slow page, so that only a task can read it. */
const SHORT_DEADLINES = { FETCH_TIMEOUT_MS: '500', PAGEWELL_BATCH_TIMEOUT_MS: '500' };

describe('2025 tasks', () => {
  async function start(env) {
    const server = await connect('2025', { env: { TMPDIR: scratchFolder(), ...env } });
    onTestFinished(server.close);
    const { client } = server;
    const create = async (name, args, task = {}, options = undefined) =>
      (
        await client.request(
          { method: 'tools/call', params: { name, arguments: args, task } },
          CreateTaskResultSchema,
          options,
        )
      ).task;
    const api = client.experimental.tasks;
    return {
      ...server,
      api,
      create,
      readAsTask: (path, args, task) => create('fetch-url', { url: origin.url(path), ...args }, task),
      resultOf: ({ taskId }) => api.getTaskResult(taskId, CallToolResultSchema),
    };
  }

  it('runs both tools past the deadline of a direct call', async () => {
    origin.routes['/late'] = delayed(700, page('Slow', paragraphs(2)));
    const { tools, read, readAsTask, create, resultOf, api } = await start(SHORT_DEADLINES);
    expect(tools.map(({ execution }) => execution.taskSupport)).toEqual(['optional', 'optional', 'optional']);
    expect((await read({ url: origin.url('/late') })).text).toMatch(/^TIMEOUT/);

    const task = await readAsTask('/late', {}, { ttl: 60_000 });
    const steps = [];
    const batch = await create(
      'fetch-batch',
      { urls: [origin.url('/late?b')] },
      {},
      { onprogress: ({ progress }) => steps.push(progress) },
    );
    expect(task).toMatchObject({ status: 'working', ttl: 60_000, pollInterval: 1000, createdAt: expect.any(String) });
    expect(await resultOf(task)).toMatchObject({
      structuredContent: { title: 'Slow' },
      _meta: { 'io.modelcontextprotocol/related-task': { taskId: task.taskId } },
    });
    expect((await resultOf(batch)).structuredContent.succeeded).toBe(1);
    expect(steps).toEqual([1]);
    expect((await api.listTasks()).tasks.map(({ status }) => status)).toEqual(['completed', 'completed']);
    await expect(api.cancelTask(task.taskId)).rejects.toMatchObject({ code: -32602 });
  });

  it("gives a failed task's cause, and announces changes when told to", async () => {
    const { client, readAsTask, resultOf, api } = await start({ TASKS_STATUS_NOTIFICATIONS: 'on' });
    const announced = [];
    client.setNotificationHandler(TaskStatusNotificationSchema, ({ params }) => announced.push(params.status));
    const task = await readAsTask('/missing');
    expect((await resultOf(task)).isError).toBe(true);
    expect(await api.getTask(task.taskId)).toMatchObject({
      status: 'failed',
      statusMessage: expect.stringContaining('404'),
    });
    expect(announced.at(-1)).toBe('failed');
    expect((await resultOf(await readAsTask('/quick', { bogus: 1 }))).content[0].text).toContain('"bogus"');
  });

  it("marks a task's progress as related to it, but not its status", async () => {
    const { transport, create, resultOf, api } = await start({ TASKS_STATUS_NOTIFICATIONS: 'on' });
    const marks = {};
    const { onmessage } = transport;
    transport.onmessage = (message) => {
      if (message.method) marks[message.method] = message.params._meta;
      onmessage(message);
    };
    const task = await create('fetch-url', { url: origin.url('/quick') }, {}, { onprogress() {} });
    await resultOf(task);
    expect(marks).toStrictEqual({
      'notifications/progress': { 'io.modelcontextprotocol/related-task': { taskId: task.taskId } },
      'notifications/tasks/status': undefined,
    });
    expect(await api.getTask(task.taskId)).not.toHaveProperty('_meta');
  });

  it('stops the work of a task that is cancelled or expires', async () => {
    const { readAsTask, api } = await start();
    const [cancelled, expiring] = [hangingRoute(), hangingRoute()];
    Object.assign(origin.routes, { '/cancelled': cancelled.route, '/expiring': expiring.route });
    const task = await readAsTask('/cancelled');
    await cancelled.arrived;
    expect((await api.cancelTask(task.taskId)).status).toBe('cancelled');
    await cancelled.dropped;
    const { taskId } = await readAsTask('/expiring', {}, { ttl: 1500 });
    await expiring.dropped;
    await expect(api.getTask(taskId)).rejects.toMatchObject({ code: -32602 });
  });

  it('lists in pages, up to its quota', async () => {
    const { readAsTask, api } = await start({ TASKS_MAX_PER_OWNER: '120' });
    await Promise.all(Array.from({ length: 120 }, () => readAsTask('/quick')));
    await expect(readAsTask('/quick')).rejects.toThrow('TASKS_MAX_PER_OWNER');
    const first = await api.listTasks();
    const second = await api.listTasks(first.nextCursor);
    expect(new Set([...first.tasks, ...second.tasks].map(({ taskId }) => taskId)).size).toBe(120);
    expect(second.nextCursor).toBeUndefined();
    await expect(api.listTasks('nonsense')).rejects.toMatchObject({ code: -32602 });
  });

  it('drops the oldest result, saying so, when results pass their room', async () => {
    const { readAsTask, resultOf, api } = await start({ PAGEWELL_TASKS_MAX_MB: '1' });
    const first = await readAsTask('/long', { maxChars: 500_000 });
    expect((await resultOf(first)).isError).toBeFalsy();
    expect((await resultOf(await readAsTask('/long', { maxChars: 500_000 }))).isError).toBeFalsy();
    expect(await api.getTask(first.taskId)).toMatchObject({
      status: 'failed',
      statusMessage: expect.stringContaining('dropped'),
    });
  });
});

describe('2026 tasks', () => {
  async function start(env) {
    const tasks = new TasksClientExtension();
    const server = await connect('2026', {
      env: { TMPDIR: scratchFolder(), ...env },
      clientOptions: { extensions: [tasks] },
    });
    onTestFinished(server.close);
    return { tasks, read: (path) => tasks.callTool({ name: 'fetch-url', arguments: { url: origin.url(path) } }) };
  }

  it('answers a quick call directly, and keeps no task for it', async () => {
    const { tasks } = await start({ TASKS_MAX_TOTAL: '1' });
    for (let round = 0; round < 2; round++) {
      const outcome = await tasks.callTool({ name: 'fetch-url', arguments: { url: 'ftp://nowhere' } });
      expect(outcome.result.content[0].text).toMatch(/^INVALID_URL/);
    }
  });

  it('turns slow calls of both tools into tasks with a longer deadline', async () => {
    const { tasks, read } = await start(SHORT_DEADLINES);
    const batch = tasks.callTool({ name: 'fetch-batch', arguments: { urls: [origin.url('/slow?m')] } });
    const outcomes = await Promise.all([read('/slow'), batch, read('/slow-failure')]);
    expect(await Promise.all(outcomes.map(({ task }) => tasks.waitFor(task.taskId)))).toMatchObject([
      { status: 'completed', result: { structuredContent: { title: 'Slow' } } },
      { status: 'completed', result: { structuredContent: { succeeded: 1 } } },
      { status: 'completed', statusMessage: expect.stringContaining('404'), result: { isError: true } },
    ]);
  });

  it('stops the work of a cancelled task', async () => {
    const { tasks, read } = await start();
    const { route, arrived, dropped } = hangingRoute();
    origin.routes['/hang'] = route;
    const { task } = await read('/hang');
    await arrived;
    await tasks.cancel(task.taskId);
    await dropped;
    expect((await tasks.get(task.taskId)).status).toBe('cancelled');
    await expect(tasks.get('unknown')).rejects.toMatchObject({ code: -32602 });
  });
});
