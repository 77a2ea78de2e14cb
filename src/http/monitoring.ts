import { Hono, type MiddlewareHandler } from 'hono';
import { VERSION } from '../version.js';
import type { Engine } from './engine.js';
import type { HttpEnv } from './exchange.js';
import type { Listener } from './listener.js';
import type { McpRoute } from './mcp.js';

/** `/health` and `/metrics`. Only the bare health check is open. */
export function monitoringRoutes(
  { state, admission, metrics }: Engine,
  listener: Listener,
  mcp: McpRoute,
  requireCaller: MiddlewareHandler<HttpEnv>,
): Hono<HttpEnv> {
  function health() {
    const redis = state.redisStatus();
    return { status: listener.isDraining() ? 'draining' : redis === 'down' ? 'degraded' : 'ok', redis };
  }
  // Without Redis a replica still reads pages, and a 503 would take every replica out of service at once.
  const status = () => (listener.isDraining() ? 503 : 200);

  return new Hono<HttpEnv>()
    .get(
      '/health',
      async (c, next) =>
        /^(?:1|true|yes|on|)$/i.test(c.req.query('verbose') ?? 'no') ? next() : c.json(health(), status()),
      requireCaller,
      (c) => {
        const details = {
          version: VERSION,
          uptimeS: Math.round(process.uptime()),
          memoryBytes: process.memoryUsage.rss(),
          connections: listener.connectionCount(),
          sessions: mcp.sessionCount(),
          calls: admission.load(),
        };
        return c.json({ ...health(), ...details }, status());
      },
    )
    .get('/metrics', requireCaller, (c) => {
      const redis = state.redisStatus();
      const text = metrics.text({
        pagewell_calls_running: ['Calls in progress, without tasks.', admission.load().running],
        pagewell_calls_waiting: ['Calls waiting for their turn.', admission.load().waiting],
        pagewell_sessions: ['Sessions of 2025 clients.', mcp.sessionCount()],
        pagewell_connections: ['Open connections.', listener.connectionCount()],
        pagewell_redis_up: ['Whether Redis answers.', redis && Number(redis === 'up')],
        process_resident_memory_bytes: ['Memory of the server, without its workers.', process.memoryUsage.rss()],
      });
      return c.body(text, 200, { 'Content-Type': 'text/plain; version=0.0.4; charset=utf-8' });
    });
}
