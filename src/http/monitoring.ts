import { Hono, type MiddlewareHandler } from 'hono';
import { PagewellError } from '../failures/errors.js';
import { VERSION } from '../version.js';
import type { Engine } from './engine.js';
import type { HttpEnv } from './exchange.js';
import type { Listener } from './listener.js';

const DURATION_BOUNDS_S = [0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30];

/** Values by what follows the metric's name. Labels come from short fixed lists, so none needs escaping. */
type Samples = Record<string, number>;
type Metric = [type: 'counter' | 'gauge' | 'histogram', help: string, value: Samples | number | undefined];

function add(samples: Samples, key: string, amount = 1): void {
  samples[key] = (samples[key] ?? 0) + amount;
}

export function createMetrics() {
  const [requests, calls, durations]: [Samples, Samples, Samples] = [{}, {}, {}];
  function addDuration(seconds: number, count: number) {
    for (const bound of DURATION_BOUNDS_S) add(durations, `_bucket{le="${bound}"}`, seconds <= bound ? count : 0);
    for (const key of ['_bucket{le="+Inf"}', '_count']) add(durations, key, count);
    add(durations, '_sum', seconds);
  }
  // A histogram shows its buckets before the first call.
  addDuration(0, 0);

  return {
    samples: { requests, calls, durations },
    countRequest: (route: string, status: number) => add(requests, `{route="${route}",status="${status}"}`),

    async measure<T>(tool: string, work: () => Promise<T>): Promise<T> {
      const started = performance.now();
      let outcome = 'ok';
      try {
        return await work();
      } catch (error) {
        outcome = error instanceof PagewellError ? error.code : 'INTERNAL_ERROR';
        throw error;
      } finally {
        add(calls, `{tool="${tool}",outcome="${outcome}"}`);
        addDuration((performance.now() - started) / 1000, 1);
      }
    },
  };
}

function inPrometheusFormat([name, [type, help, value]]: [string, Metric]): string {
  if (value === undefined) return '';
  const samples = Object.entries(typeof value === 'number' ? { '': value } : value);
  const lines = samples.map(([key, amount]) => `${name}${key} ${amount}\n`);
  return `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n${lines.join('')}`;
}

/** `/health` and `/metrics`. Only the bare health check is open. */
export function monitoringRoutes(
  { redisStatus, admission, metrics }: Engine,
  listener: Listener,
  sessionCount: () => number,
  requireCaller: MiddlewareHandler<HttpEnv>,
): Hono<HttpEnv> {
  function health() {
    const redis = redisStatus();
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
          sessions: sessionCount(),
          calls: admission.load(),
        };
        return c.json({ ...health(), ...details }, status());
      },
    )
    .get('/metrics', requireCaller, (c) => {
      const { requests, calls, durations } = metrics.samples;
      const { user, system } = process.cpuUsage();
      const redis = redisStatus();
      const all: Record<string, Metric> = {
        pagewell_http_requests_total: ['counter', 'Requests answered.', requests],
        pagewell_calls_total: ['counter', 'Tool calls, tasks and reads, by ok or error code.', calls],
        pagewell_call_duration_seconds: ['histogram', 'Time for a tool call, task or read.', durations],
        pagewell_calls_running: ['gauge', 'Calls in progress, without tasks.', admission.load().running],
        pagewell_calls_waiting: ['gauge', 'Calls waiting for their turn.', admission.load().waiting],
        pagewell_sessions: ['gauge', 'Sessions of 2025 clients.', sessionCount()],
        pagewell_connections: ['gauge', 'Open connections.', listener.connectionCount()],
        pagewell_redis_up: ['gauge', 'Whether Redis answers.', redis && Number(redis === 'up')],
        process_cpu_seconds_total: ['counter', 'CPU time of the server, without its workers.', (user + system) / 1e6],
        process_resident_memory_bytes: [
          'gauge',
          'Memory of the server, without its workers.',
          process.memoryUsage.rss(),
        ],
      };
      const text = Object.entries(all).map(inPrometheusFormat).join('');
      return c.body(text, 200, { 'Content-Type': 'text/plain; version=0.0.4; charset=utf-8' });
    });
}
