import { finished } from 'node:stream/promises';
import { LRUCache } from 'lru-cache';
import { abortError } from '../failures/errors.js';
import { untilAborted } from '../scheduling/deadline.js';
import { type Claim, createScheduler, type Scheduler } from '../scheduling/scheduler.js';
import { type Connection, connect } from './connect.js';
import { codeOf, connectionFailure, hasTemporaryCause, refusedByProxy } from './failures.js';
import { type Protocol, protocolOn, type Reply, WANTS_HTTP1 } from './protocols.js';
import type { NetworkRules } from './rules.js';

const MAX_REQUESTS_PER_HOST = 6;
const DRAIN_MS = 25;
const IDLE_CONNECTIONS = { max: 64, ttl: 15_000, ttlAutopurge: true };
const REPEATABLE_METHODS = ['GET', 'HEAD', 'OPTIONS'];

interface Request {
  url: URL;
  headers: Record<string, string>;
  signal: AbortSignal;
  /** Only a page in the browser sends anything but GET. */
  method?: string;
  body?: Buffer;
  claim?: Omit<Claim, 'signal'>;
}

export interface Response extends Reply, Omit<Connection, 'socket'> {
  url: URL;
  /** The `host:port` of a proxy that forwarded the request, and so may have written the answer. */
  forwardedBy?: string;
}

type Read<T> = (response: Response) => Promise<T>;

/** One socket, serving one request at a time, so that cancelling a request can always close it. */
interface HttpConnection extends Connection {
  origin: string;
  protocol: Protocol;
}

/** A header's value; of repeated ones, all joined. */
export function header(response: Response, name: string): string | undefined {
  const value = response.headers[name];
  return Array.isArray(value) ? value.join(', ') : value;
}

export function createTransport(rules: NetworkRules) {
  /** Each port counts as a host, since local servers differ only in that. */
  const hosts = new Map<string, Scheduler>();
  const opened = new Set<HttpConnection>();
  const idle = new LRUCache<HttpConnection, true>({
    ...IDLE_CONNECTIONS,
    dispose: (_, connection, reason) => reason === 'delete' || drop(connection),
  });

  function drop(connection: HttpConnection): void {
    opened.delete(connection);
    connection.protocol.destroy();
    connection.socket.destroy();
  }

  async function open({ url, signal }: Request, isLenient = false): Promise<HttpConnection> {
    const peer = await connect(rules, url, isLenient ? 'HTTP/1.1 requests' : 'requests', signal);
    const connection = { ...peer, origin: url.origin, protocol: protocolOn(peer.socket, url, isLenient) };
    opened.add(connection);
    return connection;
  }

  async function send({ protocol, access, isLoopback }: HttpConnection, request: Request): Promise<Response> {
    const { url, headers, method = 'GET', body } = request;
    const proxy = url.protocol === 'http:' ? rules.proxyFor(url) : undefined;
    const reply = await protocol.send({
      method,
      path: `${proxy ? url.origin : ''}${url.pathname}${url.search}`,
      headers: { ...headers, ...proxy?.headers, ...(body && { 'content-length': String(body.length) }) },
      body,
    });
    const response = { ...reply, url, access, isLoopback, forwardedBy: proxy?.label };
    if (proxy && isFromProxy(response)) throw refusedByProxy(rules, response.status, proxy, url);
    return response;
  }

  async function exchangeOn<T>(connection: HttpConnection, request: Request, read: Read<T>): Promise<T> {
    const { url, signal } = request;
    const { protocol, socket } = connection;
    idle.delete(connection);
    socket.ref();
    try {
      const response = await untilAborted(send(connection, request), signal);
      return await untilAborted(read(response), signal).finally(async () => {
        if (protocol.isFree() || response.body.destroyed || signal.aborted) return;
        // The body of a redirect or an error is short, and passing over it saves a new connection.
        const options = { writable: false, signal: AbortSignal.timeout(DRAIN_MS) };
        await finished(response.body.resume(), options).catch(() => {});
      });
    } catch (error) {
      throw signal.aborted ? abortError(signal) : connectionFailure(error, url);
    } finally {
      socket.unref();
      if (!signal.aborted && protocol.isFree()) idle.set(connection, true);
      else drop(connection);
    }
  }

  async function exchange<T>(request: Request, read: Read<T>, mayReuse = true): Promise<T> {
    const candidates = mayReuse ? [...idle.keys()] : [];
    const kept = candidates.find(({ origin, protocol }) => origin === request.url.origin && protocol.isFree());
    let wasAnswered = false;
    try {
      return await exchangeOn(kept ?? (await open(request)), request, (response) => {
        wasAnswered = true;
        return read(response);
      });
    } catch (error) {
      const code = codeOf((error as Error).cause);
      const isRepeatable = REPEATABLE_METHODS.includes(request.method ?? 'GET');
      const isMalformed = code.startsWith('HPE_') && code !== 'HPE_HEADER_OVERFLOW';
      if (code === WANTS_HTTP1 || (isRepeatable && isMalformed)) {
        return exchangeOn(await open(request, true), request, read);
      }
      // A site may close a kept connection just as it is used again. That is no failure of the site's.
      if (isRepeatable && kept && !wasAnswered && hasTemporaryCause(error)) return exchange(request, read, false);
      throw error;
    }
  }

  return {
    /**
     * One request, once its host has a free place. It is sent again only if a kept connection had closed or the answer
     * needs a lenient parser. What `read` leaves of the body is discarded.
     */
    async exchange<T>(request: Request, read: Read<T>): Promise<T> {
      const { url, claim, signal } = request;
      const scheduler = hosts.get(url.host) ?? createScheduler({ places: MAX_REQUESTS_PER_HOST });
      hosts.set(url.host, scheduler);
      try {
        return await scheduler.run({ group: '', ...claim, signal }, () => exchange(request, read));
      } finally {
        if (scheduler.groupCount() === 0 && hosts.get(url.host) === scheduler) hosts.delete(url.host);
      }
    },
    async close() {
      idle.clear();
      for (const connection of opened) drop(connection);
    },
  };
}

export type Transport = ReturnType<typeof createTransport>;

/** A forwarding proxy's own errors look like the site's, unless it marks them (RFC 9209, or Squid's header). */
function isFromProxy(response: Response): boolean {
  if (response.status === 407) return true;
  const marked = 'x-squid-error' in response.headers || /\berror=/.test(header(response, 'proxy-status') ?? '');
  return response.status >= 400 && marked;
}
