// Time from spawn to the reply to tools/list, against an empty server on the same SDK. Runs alternate.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { PAGEWELL, percentile, startServer } from './support/stdio-client.mjs';

const RUNS = 21;
const EMPTY = fileURLToPath(new URL('support/empty-server.mjs', import.meta.url));
const BUNDLED = fileURLToPath(new URL('../.cache/bench/empty-server.mjs', import.meta.url));
// Pagewell bundles the SDK, so a bundled empty server is the stricter yardstick.
await build({ entryPoints: [EMPTY], outfile: BUNDLED, bundle: true, format: 'esm', platform: 'node' });

const servers = [
  { name: 'Pagewell', script: PAGEWELL, times: [] },
  { name: 'Empty server', script: EMPTY, times: [] },
  { name: 'Empty server, bundled', script: BUNDLED, times: [] },
];
for (let run = 0; run < RUNS; run++) {
  for (const { script, times } of servers) {
    const started = performance.now();
    const client = await startServer(script);
    times.push(performance.now() - started);
    await client.close();
  }
}
for (const { name, times } of servers) {
  const ratio = percentile(servers[0].times, 0.5) / percentile(times, 0.5);
  console.log(`${name}: median ${percentile(times, 0.5).toFixed(0)} ms; Pagewell takes ${ratio.toFixed(2)} times that`);
}
