import { randomUUID } from 'node:crypto';
import {
  isInitializeRequest,
  isJSONRPCRequest,
  type McpHandlerRequestOptions,
  type McpServer,
  type RequestId,
  SUPPORTED_PROTOCOL_VERSIONS,
  WebStandardStreamableHTTPServerTransport as Transport,
} from '@modelcontextprotocol/server';
import * as z from 'zod';
import type { HttpSettings } from '../settings/http.js';
import { type Exchange, whenOver } from './exchange.js';
import { Refusal } from './refusals.js';

const SESSION_NOT_FOUND = -32_001;
/** Less than one session, so that the newcomer pays only on a tie. */
const NEWCOMER_TIE_BREAK = 0.5;

export const cancellation = z.object({
  method: z.literal('notifications/cancelled'),
  params: z.object({ requestId: z.union([z.string(), z.number()]) }),
});

interface Session {
  id: string;
  owner: string;
  server: McpServer;
  transport: Transport;
  expiry: NodeJS.Timeout;
  /** Responses still open, each with the id of its request unless it serves a batch or only listens. */
  open: Map<Exchange, RequestId | undefined>;
}

/** The SDK does not check it on `initialize`, and a 404 for its session would only make the client start another. */
function checkVersionHeader(c: Exchange): void {
  const version = c.req.header('mcp-protocol-version');
  if (version === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(version)) return;
  const supported = SUPPORTED_PROTOCOL_VERSIONS.join(', ');
  throw new Refusal('INVALID_ARGUMENT', `MCP-Protocol-Version is unsupported. A session takes ${supported}.`);
}

/** The sessions of 2025 clients, without which a cancellation could not find its call. They live in one process. */
export function createSessions({ maxSessions, sessionIdleMs }: HttpSettings, createServer: () => McpServer) {
  /** Least recently used first. */
  const sessions = new Map<string, Session>();

  async function end({ id, expiry, server }: Session) {
    sessions.delete(id);
    clearTimeout(expiry);
    await server.close();
  }

  /** Most clients never end their sessions, so the caller who holds the most gives up one that has no call running. */
  function makeRoom(newcomer: string) {
    const held = new Map<string, number>([[newcomer, NEWCOMER_TIE_BREAK]]);
    for (const { owner } of sessions.values()) held.set(owner, (held.get(owner) ?? 0) + 1);
    const most = Math.max(...held.values());
    const spare = [...sessions.values()].filter(
      ({ owner, open }) => held.get(owner) === most && ![...open.keys()].some(({ req }) => req.method === 'POST'),
    );
    const victim = spare.find(({ open }) => open.size === 0) ?? spare[0];
    if (!victim) throw new Refusal('BUSY', 'Every session is in use (PAGEWELL_MAX_SESSIONS). Try again later.');
    void end(victim);
  }

  async function start(owner: string): Promise<Session> {
    if (sessions.size >= maxSessions) makeRoom(owner);
    const id = randomUUID();
    const session: Session = {
      id,
      owner,
      server: createServer(),
      transport: new Transport({ sessionIdGenerator: () => id, onsessionclosed: () => end(session) }),
      expiry: setTimeout(() => session.open.size === 0 && end(session), sessionIdleMs).unref(),
      open: new Map(),
    };
    sessions.set(id, session);
    await session.server.connect(session.transport);
    return session;
  }

  function find(c: Exchange): Session {
    const id = c.req.header('mcp-session-id');
    if (!id) throw new Refusal('INVALID_ARGUMENT', 'The Mcp-Session-Id header is missing. Send initialize first.');
    const session = sessions.get(id);
    if (session?.owner !== c.var.owner) {
      const message = 'Session not found: it has ended, or belongs to another replica. Send initialize again.';
      throw new Refusal('NOT_FOUND', message, { rpcCode: SESSION_NOT_FOUND });
    }
    const negotiated = session.server.server.getNegotiatedProtocolVersion();
    if ((c.req.header('mcp-protocol-version') ?? negotiated) !== negotiated) {
      throw new Refusal('INVALID_ARGUMENT', `MCP-Protocol-Version must be ${negotiated}, as this session agreed.`);
    }
    return session;
  }

  function track(session: Session, c: Exchange, message: unknown) {
    sessions.delete(session.id);
    sessions.set(session.id, session);
    session.open.set(c, isJSONRPCRequest(message) ? message.id : undefined);
    whenOver(c, () => {
      session.open.delete(c);
      if (sessions.has(session.id)) session.expiry.refresh();
    });
  }

  return {
    count: () => sessions.size,

    async handle(c: Exchange, options: McpHandlerRequestOptions): Promise<Response> {
      const message = options.parsedBody;
      checkVersionHeader(c);
      const session = isInitializeRequest(message) ? await start(c.var.owner) : find(c);
      track(session, c, message);
      const response = await session.transport.handleRequest(c.req.raw, options);
      if (!session.transport.sessionId) await end(session);
      // A cancelled request gets no answer, and the SDK would keep its stream open for one.
      const cancelled = cancellation.safeParse(message).data?.params.requestId;
      if (cancelled !== undefined && response.ok && [...session.open.values()].includes(cancelled)) {
        session.transport.closeSSEStream(cancelled);
      }
      return response;
    },

    close: () => Promise.all([...sessions.values()].map(end)),
  };
}
