import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { Client } from 'undici';
import { untilAborted } from '../deadline.js';
import { abortError } from '../errors.js';
import { hostOf } from './addresses.js';
import { type Connection, connect, refusedByProxy } from './connect.js';
import { connectionFailure } from './failures.js';
import { createHostLimit } from './host-limit.js';
import type { Access } from './policy.js';
import type { NetworkRules } from './rules.js';

const MAX_HEADER_BYTES = 128 * 1024;
const IDLE_MS = 15_000;
const MAX_IDLE_CONNECTIONS = 64;

export interface Request {
  url: URL;
  headers: Record<string, string>;
  signal: AbortSignal;
  /** Only a page in the browser sends anything but GET. */
  method?: string;
  body?: Buffer;
}

export interface Response {
  url: URL;
  status: number;
  headers: Record<string, string | string[] | undefined>;
  /** As sent: still compressed. */
  body: Readable;
  access: Access;
  /** The `host:port` of a proxy that forwarded the request, and so may have written the answer. */
  forwardedBy?: string;
}

export interface Transport {
  /** One request, with no redirect or retry. What `read` leaves of the body is discarded. */
  exchange<T>(request: Request, read: (response: Response) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

/** One socket, serving one request at a time, so that cancelling a request can always close it. */
interface Line extends Connection {
  origin: string;
  client: Client;
  idleTimer?: NodeJS.Timeout;
}

/** A header's value; of repeated ones, all joined. */
export function header(response: Response, name: string): string | undefined {
  const value = response.headers[name];
  return Array.isArray(value) ? value.join(', ') : value;
}

function clientOn(socket: Socket, origin: string): Client {
  return new Client(origin, {
    allowH2: true,
    maxHeaderSize: MAX_HEADER_BYTES,
    keepAliveMaxTimeout: IDLE_MS,
    // The caller's deadline is the only clock.
    headersTimeout: 0,
    bodyTimeout: 0,
    // undici never opens a socket of its own, so it cannot pass the policy by.
    connect: (_options, done) =>
      queueMicrotask(() => {
        if (socket.destroyed) done(Object.assign(new Error('The socket closed.'), { code: 'UND_ERR_SOCKET' }), null);
        else done(null, socket);
      }),
  });
}

export function createTransport(rules: NetworkRules): Transport {
  const limit = createHostLimit();
  const idle = new Set<Line>();
  const busy = new Set<Line>();

  function drop(line: Line): void {
    clearTimeout(line.idleTimer);
    idle.delete(line);
    line.client.destroy().catch(() => {});
    line.socket.destroy();
  }

  async function take(url: URL, signal: AbortSignal): Promise<Line> {
    for (const line of idle) {
      if (line.origin !== url.origin || line.socket.destroyed) continue;
      clearTimeout(line.idleTimer);
      idle.delete(line);
      return line;
    }
    const connection = await connect(rules, url, 'requests', signal);
    return { ...connection, origin: url.origin, client: clientOn(connection.socket, url.origin) };
  }

  function keep(line: Line): void {
    const [oldest] = idle;
    if (oldest && idle.size >= MAX_IDLE_CONNECTIONS) drop(oldest);
    line.idleTimer = setTimeout(drop, IDLE_MS, line).unref();
    idle.add(line);
  }

  async function send(line: Line, { url, headers, method = 'GET', body }: Request): Promise<Response> {
    const proxy = url.protocol === 'http:' ? rules.proxyFor(url) : undefined;
    const reply = await line.client.request({
      method,
      path: `${proxy ? url.origin : ''}${url.pathname}${url.search}`,
      headers: { ...headers, ...proxy?.headers },
      body,
    });
    reply.body.on('error', () => {});
    const response = { ...reply, url, status: reply.statusCode, access: line.access, forwardedBy: proxy?.label };
    if (proxy && isFromProxy(response)) throw refusedByProxy(rules, response.status, proxy, url);
    return response;
  }

  async function exchange<T>(request: Request, read: (response: Response) => Promise<T>): Promise<T> {
    const { url, signal } = request;
    const line = await take(url, signal);
    busy.add(line);
    try {
      return await untilAborted(send(line, request).then(read), signal);
    } catch (error) {
      throw signal.aborted ? abortError(signal) : connectionFailure(error, url);
    } finally {
      const reusable = busy.delete(line) && !signal.aborted && line.client.stats.size === 0 && !line.socket.destroyed;
      if (reusable) keep(line);
      else drop(line);
    }
  }

  return {
    exchange: (request, read) => limit(hostOf(request.url), request.signal, () => exchange(request, read)),
    async close() {
      for (const line of [...idle, ...busy]) drop(line);
      busy.clear();
    },
  };
}

/** A forwarding proxy's own errors look like the site's, unless it marks them (RFC 9209, or Squid's header). */
function isFromProxy(response: Response): boolean {
  if (response.status === 407) return true;
  const marked = 'x-squid-error' in response.headers || /\berror=/.test(header(response, 'proxy-status') ?? '');
  return response.status >= 400 && marked;
}
