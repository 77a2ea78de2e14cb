const DURATION_BOUNDS_S = [0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, Number.POSITIVE_INFINITY];

export type Gauges = Record<string, [help: string, value: number | undefined]>;

const header = (name: string, type: string, help: string) => [`# HELP ${name} ${help}`, `# TYPE ${name} ${type}`];

/** Counts in the Prometheus text format. Labels come from short fixed lists, so none needs escaping. */
export function createMetrics() {
  const requests = new Map<string, number>();
  const calls = new Map<string, number>();
  const durations = { sum: 0, count: 0, buckets: DURATION_BOUNDS_S.map((bound) => ({ bound, count: 0 })) };
  const add = (counts: Map<string, number>, labels: string) => counts.set(labels, (counts.get(labels) ?? 0) + 1);
  const counter = (name: string, help: string, counts: Map<string, number>) => [
    ...header(name, 'counter', help),
    ...[...counts].map(([labels, count]) => `${name}{${labels}} ${count}`),
  ];

  return {
    countRequest: (route: string, status: number) => add(requests, `route="${route}",status="${status}"`),

    countCall(tool: string, outcome: string, seconds: number) {
      add(calls, `tool="${tool}",outcome="${outcome}"`);
      durations.sum += seconds;
      durations.count++;
      for (const bucket of durations.buckets) if (seconds <= bucket.bound) bucket.count++;
    },

    text(gauges: Gauges): string {
      const duration = 'pagewell_call_duration_seconds';
      const { user, system } = process.cpuUsage();
      const lines = [
        ...counter('pagewell_http_requests_total', 'Requests answered.', requests),
        ...counter('pagewell_calls_total', 'Tool calls, tasks and reads, by ok or error code.', calls),
        ...header(duration, 'histogram', 'Time for a tool call, task or read.'),
        ...durations.buckets.map(
          ({ bound, count }) => `${duration}_bucket{le="${Number.isFinite(bound) ? bound : '+Inf'}"} ${count}`,
        ),
        `${duration}_sum ${durations.sum}`,
        `${duration}_count ${durations.count}`,
        ...header('process_cpu_seconds_total', 'counter', 'CPU time of the server, without its workers.'),
        `process_cpu_seconds_total ${(user + system) / 1e6}`,
        ...Object.entries(gauges).flatMap(([name, [help, value]]) =>
          value === undefined ? [] : [...header(name, 'gauge', help), `${name} ${value}`],
        ),
      ];
      return `${lines.join('\n')}\n`;
    },
  };
}
