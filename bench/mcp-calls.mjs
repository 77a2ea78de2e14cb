// Whole fetch-url calls over stdio, on real pages served from loopback: latency, and pages a second.
// Usage: node bench/mcp-calls.mjs <folder in WCXB's layout>
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import pLimit from 'p-limit';
import { PAGEWELL, percentile, startServer } from './support/stdio-client.mjs';

const PAGES = 400;
if (!process.argv[2]) throw new Error("Give a folder in WCXB's layout, one that holds html/.");
const folder = join(process.argv[2], 'html');
const names = readdirSync(folder);
const pages = names
  .filter((_, index) => index % Math.ceil(names.length / PAGES) === 0)
  .map((name) => (name.endsWith('.gz') ? gunzipSync : Buffer.from)(readFileSync(join(folder, name))));

const origin = createServer((request, response) => {
  response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(pages[Number(request.url.slice(1))]);
});
await once(origin.listen(0, '127.0.0.1'), 'listening');
const client = await startServer(PAGEWELL, { ALLOW_LOCAL_FETCH: 'true', PAGEWELL_RENDER: 'never' });

async function measure(concurrency, refresh) {
  const started = performance.now();
  const calls = await pLimit(concurrency).map(pages.keys(), async (index) => {
    const url = `http://127.0.0.1:${origin.address().port}/${index}`;
    const sent = performance.now();
    const { isError } = await client.callTool({ name: 'fetch-url', arguments: { url, refresh } });
    return { ms: performance.now() - sent, isError };
  });
  const times = calls.map(({ ms }) => ms);
  return {
    'p50 ms': Number(percentile(times, 0.5).toFixed(1)),
    'p95 ms': Number(percentile(times, 0.95).toFixed(1)),
    'pages a second': Math.round((1000 * pages.length) / (performance.now() - started)),
    errors: calls.filter(({ isError }) => isError).length,
  };
}

// The first pass starts and warms the workers.
await measure(16, true);
const meanKb = Math.round(pages.reduce((sum, { length }) => sum + length, 0) / pages.length / 1000);
console.log(`${pages.length} pages, ${meanKb} kB on average`);
console.table({
  'one at a time': await measure(1, true),
  '16 at a time': await measure(16, true),
  'from the cache': await measure(1, false),
});
await client.close();
origin.close();
