import { createMcpHandler, isLegacyRequest } from '@modelcontextprotocol/server';
import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import type { Backend } from '../mcp/backend.js';
import { createMcpServer, type Era } from '../mcp/server.js';
import { POLL_INTERVAL_MS } from '../mcp/tasks/timing.js';
import { jsonBody } from './body.js';
import type { Engine } from './engine.js';
import type { Exchange } from './exchange.js';
import type { Listener } from './listener.js';
import { answerFailure } from './refusals.js';
import { cancellation, createSessions } from './sessions.js';

/** Timers and networks make a well-behaved client's polls uneven. */
const SHORTEST_GAP_MS = POLL_INTERVAL_MS / 2;
const MAX_WATCHED_TASKS = 10_000;

const poll = z.object({ method: z.literal('tasks/get'), params: z.object({ taskId: z.string() }) });

/** Tells the polls that we invited, which no rate limit should count: of the caller's running task, at our interval. */
function createPollCheck({ tasks }: Engine) {
  const lastPolled = new LRUCache<string, number>({ max: MAX_WATCHED_TASKS });

  return async (owner: string, message: unknown): Promise<boolean> => {
    const taskId = poll.safeParse(message).data?.params.taskId;
    if (!taskId) return false;
    const now = performance.now();
    const task = await tasks.get(owner, taskId).catch(() => undefined);
    const last = lastPolled.get(taskId);
    if (!task || (last !== undefined && now - last < SHORTEST_GAP_MS)) return false;
    if (task.status === 'working') lastPolled.set(taskId, now);
    // The poll that finds it ended is the last to be invited.
    return task.status === 'working' || lastPolled.delete(taskId);
  };
}

const subscription = z.object({ method: z.literal('subscriptions/listen') });

const request = z.object({ id: z.union([z.string(), z.int()]), method: z.string() });

/** An error carries its request's id, or none if that cannot be read. The SDK writes null, which MCP does not allow. */
async function withRequestId(response: Response, message: unknown): Promise<Response> {
  const { status, headers } = response;
  if (!headers.get('content-type')?.includes('json')) return response;
  const reply = (await response.json()) as object;
  return Response.json({ ...reply, id: request.safeParse(message).data?.id }, { status, headers });
}

/** `/mcp`: Streamable HTTP, with sessions for 2025 clients and without for 2026 ones. */
export function createMcpRoute(engine: Engine, listener: Listener) {
  const { settings, tools, tasks, limits, log } = engine;
  const callerOf: Backend['callerOf'] = ({ http }) => http?.authInfo?.extra as ReturnType<Backend['callerOf']>;
  const backend = { settings, tools, tasks, callerOf };
  function createServer(era: Era) {
    const server = createMcpServer(backend, era);
    engine.documents.serve(server, backend);
    return server;
  }
  const sessions = createSessions(settings, () => createServer('legacy'));
  const modern = createMcpHandler(() => createServer('modern'), {
    legacy: 'reject',
    onerror: (error) => log.debug('Protocol error', { error: error.message }),
  });

  const isInvitedPoll = createPollCheck(engine);

  async function handle(c: Exchange): Promise<Response> {
    const parsedBody =
      c.req.method === 'POST' ? await jsonBody(c).catch((error) => countAndThrow(c.var.owner, error)) : undefined;
    const response = await answer(c, parsedBody).catch((error: unknown) => answerFailure(error, c));
    return response.ok ? response : withRequestId(response, parsedBody);
  }

  async function answer(c: Exchange, parsedBody: unknown): Promise<Response> {
    const { owner } = c.var;
    const { method } = c.req;
    // A caller over the limit can still stop their work.
    const stopsWork = method === 'DELETE' || cancellation.safeParse(parsedBody).success;
    if (!stopsWork && !(await isInvitedPoll(owner, parsedBody))) {
      await limits.countRequests(owner, Array.isArray(parsedBody) ? parsedBody.length || 1 : 1);
    }
    if (method === 'GET' || subscription.safeParse(parsedBody).success) listener.neverEnds(c.env.outgoing);

    // This carries the caller through the SDK. The token itself stays out, as nothing there needs it.
    const authInfo = { token: '', clientId: owner, scopes: [], extra: { owner, log: c.var.log } };
    const options = { parsedBody, authInfo };
    const isLegacy = await isLegacyRequest(c.req.raw, parsedBody);
    return isLegacy ? sessions.handle(c, options) : modern.fetch(c.req.raw, options);
  }

  async function countAndThrow(owner: string, error: unknown): Promise<never> {
    await limits.countRequests(owner);
    throw error;
  }

  return { handle, sessionCount: sessions.count, close: () => Promise.all([sessions.close(), modern.close()]) };
}
