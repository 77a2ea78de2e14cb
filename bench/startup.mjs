// Time from spawn to the reply to tools/list, against an empty server on the same SDK. Runs alternate.
import { fileURLToPath } from 'node:url';
import { PAGEWELL, percentile, startServer } from './support/stdio-client.mjs';

const RUNS = 21;
const servers = { empty: fileURLToPath(new URL('support/empty-server.mjs', import.meta.url)), pagewell: PAGEWELL };
const times = { empty: [], pagewell: [] };

for (let run = 0; run < RUNS; run++) {
  for (const [name, script] of Object.entries(servers)) {
    const started = performance.now();
    const client = await startServer(script);
    times[name].push(performance.now() - started);
    await client.close();
  }
}
const [empty, pagewell] = Object.values(times).map((values) => percentile(values, 0.5));
console.log(`Medians of ${RUNS}: empty server ${empty.toFixed(0)} ms, Pagewell ${pagewell.toFixed(0)} ms`);
console.log(`Ratio: ${(pagewell / empty).toFixed(2)}`);
