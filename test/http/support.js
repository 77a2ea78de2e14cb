import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks';
import { CallToolResultSchema, CreateTaskResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { onTestFinished, vi } from 'vitest';
import { bearer, startHttp } from '../support/http.js';
import { page, paragraphs } from '../support/pages.js';

export const eventually = (check) => vi.waitFor(check, { timeout: 45_000, interval: 50 });

/** A server that is stopped when the current test ends. */
export async function serve(env) {
  const server = await startHttp({ env });
  onTestFinished(server.close);
  return server;
}

/** Like `fetch`, which would not send a `Host` of our choice. */
export const rawRequest = (url, { body, ...options } = {}) =>
  new Promise((resolve, reject) => {
    request(url, options, async (response) =>
      resolve({ status: response.statusCode, headers: response.headers, body: await text(response) }),
    )
      .on('error', reject)
      .end(body);
  });

/** A page that is sent when the test says so. `waiting` holds the responses whose client is still there. */
export function holdPage(origin, path) {
  const waiting = new Set();
  const html = page('Held', paragraphs(2));
  origin.routes[path] = (_request, response) => waiting.add(response.once('close', () => waiting.delete(response)));
  return {
    waiting,
    url: origin.url(path),
    release() {
      for (const response of waiting) response.writeHead(200, { 'content-type': 'text/html' }).end(html);
    },
  };
}

export const postMcp = (server, message, { token, headers } = {}) =>
  fetch(`${server.url}/mcp`, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...bearer(token),
      ...headers,
    },
    body: JSON.stringify(message),
  });

/** A bare 2025 session, with no stream left open. */
export async function openSession(server, token) {
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'bare', version: '1' } };
  const response = await postMcp(server, { jsonrpc: '2.0', id: 0, method: 'initialize', params }, { token });
  await response.text();
  const id = response.headers.get('mcp-session-id');
  const send = (message, options = {}) =>
    postMcp(server, Array.isArray(message) ? message : { jsonrpc: '2.0', ...message }, {
      token,
      ...options,
      headers: { 'mcp-session-id': id, ...options.headers },
    });
  async function ping(options) {
    const pong = await send({ id: 'ping', method: 'ping' }, options);
    await pong.text();
    return pong.status;
  }
  return { id, status: response.status, send, ping };
}

/** A real client with the same task calls in both eras. In 2026, only a call that is slow becomes a task. */
export async function connectTasks(server, era, token) {
  if (era === '2025') {
    const connection = await server.connect(era, { token });
    const api = connection.client.experimental.tasks;
    const call = (args, task) => ({ method: 'tools/call', params: { name: 'fetch-url', arguments: args, task } });
    return {
      ...connection,
      start: async (args, task = {}) =>
        (await connection.client.request(call(args, task), CreateTaskResultSchema)).task.taskId,
      get: (id) => api.getTask(id),
      list: async () => (await api.listTasks()).tasks,
      result: (id) => api.getTaskResult(id, CallToolResultSchema),
      cancel: (id) => api.cancelTask(id),
    };
  }
  const tasks = new TasksClientExtension();
  const connection = await server.connect(era, { token, clientOptions: { extensions: [tasks] } });
  return {
    ...connection,
    start: async (args) => (await tasks.callTool({ name: 'fetch-url', arguments: args })).task.taskId,
    get: (id) => tasks.get(id),
    result: async (id) => (await tasks.waitFor(id)).result,
    cancel: (id) => tasks.cancel(id),
  };
}
