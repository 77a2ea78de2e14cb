import { randomUUID } from 'node:crypto';
import { Hono, type MiddlewareHandler } from 'hono';
import { cors } from 'hono/cors';
import { isAddress } from '../net/addresses.js';
import { hostNameIn } from '../settings/http.js';
import { quote } from '../text/quote.js';
import { authenticate, discoveryRoutes } from './authenticate.js';
import type { Engine, Settings } from './engine.js';
import { type HttpEnv, whenOver } from './exchange.js';
import { isEveryInterface, isLoopback, socketHostIn } from './exposure.js';
import { clientAddressOf, paceRequests } from './limits.js';
import type { Listener } from './listener.js';
import { createMcpRoute } from './mcp.js';
import { monitoringRoutes } from './monitoring.js';
import { pageRoutes } from './page.js';
import { READ_HEADERS, readRoutes } from './read.js';
import { answerFailure, Refusal } from './refusals.js';

const API_METHODS: Record<string, string> = {
  '/mcp': 'GET, POST, DELETE',
  '/read': 'POST',
  '/read-file': 'POST',
  '/site': 'POST',
  '/health': 'GET',
  '/metrics': 'GET',
};
/** Load balancers and Prometheus call these by a replica's own address. DNS rebinding needs a name. */
const PROBED_PATHS = ['/health', '/metrics'];
const PREFLIGHT_CACHE_S = 600;
const REQUEST_ID = /^[\w.:=-]{1,128}$/;
/** What nginx logs for a client that left before its answer. */
const CLIENT_CLOSED = 499;

/** Gives a request its id and its logger, and records how it ended. The query is left out, as it can hold a token. */
function observe({ settings, metrics, log }: Engine): MiddlewareHandler<HttpEnv> {
  return (c, next) => {
    const started = performance.now();
    const { incoming, outgoing } = c.env;
    const { method, path } = c.req;
    const givenId = c.req.header('x-request-id') ?? '';
    const requestId = REQUEST_ID.test(givenId) ? givenId : randomUUID();
    c.set('log', log.child({ requestId }));
    c.set('address', clientAddressOf(incoming, settings.serverTrustProxy));
    outgoing.setHeader('X-Request-Id', requestId).setHeader('X-Content-Type-Options', 'nosniff');
    const route = path in API_METHODS ? path : 'other';
    if (route !== 'other') outgoing.setHeader('Cache-Control', 'no-store');

    whenOver(c, () => {
      const status = outgoing.headersSent ? outgoing.statusCode : CLIENT_CLOSED;
      metrics.countRequest(route, status);
      const isRoutine = status < 400 && !API_METHODS[route]?.includes('POST');
      const ms = Math.round(performance.now() - started);
      c.var.log[isRoutine ? 'debug' : 'info']('Request', { method, path, status, ms, address: c.var.address });
    });
    return next();
  };
}

/** Refuses too many headers, and a `Host` or `Origin` that is not ours. */
function checkHeaders({ host, publicUrl, allowedHosts, serverMaxHeadersCount }: Settings): MiddlewareHandler<HttpEnv> {
  const entries = [...allowedHosts, ...(publicUrl ? [publicUrl] : []), ...(isEveryInterface(host) ? [] : [host])];
  const names = new Set(entries.map(hostNameIn));
  const isAllowed = (entry: string) => names.has(hostNameIn(entry)) || isLoopback(entry);
  const forbidden = (header: string, value: string) =>
    new Refusal('FORBIDDEN', `The ${header} ${quote(value)} is not allowed. The operator can add it to ALLOWED_HOSTS.`);

  return (c, next) => {
    if (serverMaxHeadersCount && c.env.incoming.rawHeaders.length / 2 > serverMaxHeadersCount) {
      throw new Refusal('TOO_LARGE', `The request has more than ${serverMaxHeadersCount} headers.`, { status: 431 });
    }
    const { host: requested = '', origin } = c.env.incoming.headers;
    const isProbe = PROBED_PATHS.includes(c.req.path) && isAddress(socketHostIn(requested));
    if (!isProbe && !isAllowed(requested)) throw forbidden('Host', requested);
    if (origin !== undefined && !(origin.includes('://') && isAllowed(origin))) throw forbidden('Origin', origin);
    return next();
  };
}

/** Every route, behind the checks that it needs. */
export function createApp(engine: Engine, listener: Listener) {
  const { settings, limits } = engine;
  const { origin, pathname } = new URL(settings.publicUrl ?? listener.url);
  const baseUrl = origin + pathname.replace(/(?:\/mcp)?\/?$/, '');
  const requireCaller = authenticate(engine, baseUrl);
  const paced = paceRequests(listener.server);
  const mcp = createMcpRoute(engine, listener);
  // Only an allowed origin gets this far.
  const allowOrigin = cors({
    origin: (given) => given,
    allowMethods: ['GET', 'POST', 'DELETE'],
    exposeHeaders: ['Mcp-Session-Id', 'WWW-Authenticate', 'Retry-After', 'X-Request-Id', ...Object.keys(READ_HEADERS)],
    maxAge: PREFLIGHT_CACHE_S,
  });

  const app = new Hono<HttpEnv>({ strict: false })
    .onError(answerFailure)
    .use(observe(engine), checkHeaders(settings), allowOrigin)
    .route('/', monitoringRoutes(engine, listener, mcp.sessionCount, requireCaller))
    .route('/', discoveryRoutes(settings, baseUrl))
    .route('/', pageRoutes())
    .on(['GET', 'POST', 'DELETE'], '/mcp', requireCaller, paced, mcp.handle)
    .notFound((c) => {
      const allowed = API_METHODS[c.req.path];
      const refusal = allowed
        ? new Refusal('METHOD_NOT_ALLOWED', `${c.req.path} takes ${allowed}.`, { headers: { Allow: allowed } })
        : new Refusal('NOT_FOUND', 'There is no such route. MCP is at /mcp, and scripts can POST to /read and /site.');
      return answerFailure(refusal, c);
    });
  for (const [path, answer] of Object.entries(readRoutes(engine))) {
    app.post(path, requireCaller, paced, (c) => limits.countRequests(c.var.owner).then(() => answer(c)));
  }

  return { fetch: app.fetch, baseUrl, close: mcp.close };
}
