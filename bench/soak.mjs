// 2,000 mixed good and faulty reads from a loopback origin. Fails on a wrong outcome, growing memory, or a leak.
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { createReader } from 'pagewell';
import { respond, startOrigin } from '../test/support/origin.js';
import { findProgram } from '../test/support/programs.js';

const CALLS = 2000;
const ROUND = 400;
const AT_ONCE = 6;
/** From the end of the second round, when code and caches are warm, to the end of the last. */
const MAX_HEAP_GROWTH_MB = 3;
const MAX_RESIDENT_GROWTH = 1.25;

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');
const browserPath = findProgram('Chromium');

const paragraph = (index) =>
  `<p>Paragraph ${index} says how the <a href="/queue">scheduler</a> shares its workers.</p>`;
const PAGE = `<!doctype html><title>Soak</title><h1>Soak</h1>${Array.from({ length: 400 }, (_, index) => paragraph(index)).join('')}`;
const encoded = (coding, body) => respond('text/html', body, { 'content-encoding': coding });
const answer = (status, headers) => (_request, response) => response.writeHead(status, headers).end();

const stream = (chunk, pauseMs) => (_request, response) => {
  const write = () => response.write(chunk, (error) => error || setTimeout(write, pauseMs));
  response.writeHead(200, { 'content-type': 'text/html' });
  write();
};

/** Each kind of call: its share of 200, the source or error code that it must end in, and the origin's answer. */
const KINDS = {
  page: [59, 'html', PAGE],
  gzip: [20, 'html', encoded('gzip', gzipSync(PAGE))],
  brotli: [10, 'html', encoded('br', brotliCompressSync(PAGE))],
  redirect: [10, 'html', answer(302, { location: '/page', 'set-cookie': 'a=1' })],
  json: [10, 'text', respond('application/json', JSON.stringify({ page: PAGE }))],
  shell: [
    1,
    browserPath ? 'rendered' : 'NEEDS_JAVASCRIPT',
    `<div id="root"></div><script>root.innerHTML = '${paragraph(1)}'</script>`,
  ],
  missing: [10, 'HTTP_STATUS', answer(404)],
  overloaded: [8, 'HTTP_STATUS', answer(503, { 'retry-after': '0' })],
  loop: [8, 'REDIRECT_ERROR', answer(302, { location: '/loop' })],
  blocked: [
    8,
    'BLOCKED_ADDRESS',
    (request, response) => answer(302, { location: `http://127.0.0.2:${origin.port}/` })(request, response),
  ],
  cutGzip: [8, 'NETWORK_ERROR', encoded('gzip', gzipSync(PAGE).subarray(0, 500))],
  reset: [2, 'NETWORK_ERROR', ({ socket }) => socket.resetAndDestroy()],
  endless: [8, 'TOO_LARGE', stream(Buffer.alloc(2 ** 18, 'a'), 0)],
  bomb: [8, 'TOO_LARGE', encoded('gzip', gzipSync(Buffer.alloc(5e7)))],
  deep: [8, 'TOO_LARGE', `${'<div>'.repeat(5000)}Deep`],
  image: [8, 'UNSUPPORTED_TYPE', respond('image/png', Buffer.alloc(1e5))],
  drip: [2, 'TIMEOUT', stream('a', 50)],
  cancelled: [12, 'CANCELLED', stream('a', 10)],
};
const MIX = Object.entries(KINDS).flatMap(([kind, [share]]) => Array(share).fill(kind));

const origin = await startOrigin(
  Object.fromEntries(Object.entries(KINDS).map(([kind, [, , route]]) => [`/${kind}`, route])),
);
// Only the reader may close a connection, or a leak would be hidden.
origin.server.keepAliveTimeout = 0;
const common = { env: {}, allowLocalFetch: [origin.url()], maxBodyMb: 2, cacheMaxMb: 4 };
const reader = createReader({ ...common, fetchTimeoutMs: 5000 });
const renderingReader = createReader({ ...common, render: browserPath ? 'auto' : 'never', browserPath });
const wrong = [];

async function call(index) {
  // A stride that shares no factor with the mix's length visits all of it, in a fixed, scattered order.
  const kind = MIX[(index * 77) % MIX.length];
  const signal = kind === 'cancelled' ? AbortSignal.timeout(40) : undefined;
  const outcome = await (kind === 'shell' ? renderingReader : reader)
    .read(origin.url(`/${kind}?${index}`), { signal })
    .then(
      ({ source }) => source,
      ({ code }) => code,
    );
  if (outcome !== KINDS[kind][1]) wrong.push(`${kind}: ${outcome}`);
}

function allProcesses() {
  const rows = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,rss=,stat=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n');
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([, , , state, program]) => !state.startsWith('Z') && program !== 'ps')
    .map(([pid, parent, kilobytes, , program]) => ({ pid: +pid, parent: +parent, kilobytes: +kilobytes, program }));
}

const descendants = (pid, all) =>
  all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendants(child.pid, all)]);
const openSockets = () => new Promise((resolve) => origin.server.getConnections((_error, count) => resolve(count)));
const megabytes = (bytes) => Math.round(bytes / 2 ** 20);

const rounds = [];
const started = new Set();
for (let next = 0; next < CALLS; ) {
  const end = next + ROUND;
  await Promise.all(
    Array.from({ length: AT_ONCE }, async () => {
      while (next < end) await call(next++);
    }),
  );
  origin.requests.length = 0;
  collectGarbage();
  await sleep(500);
  collectGarbage();
  const { heapUsed, external, rss } = process.memoryUsage();
  const children = descendants(process.pid, allProcesses());
  for (const { pid } of children) started.add(pid);
  const workers = children.filter(({ program }) => program === process.execPath);
  rounds.push({
    calls: end,
    heapMb: +((heapUsed + external) / 2 ** 20).toFixed(1),
    residentMb: megabytes(rss),
    workers: workers.length,
    largestWorkerMb: megabytes(Math.max(...workers.map(({ kilobytes }) => kilobytes)) * 1024),
    sockets: await openSockets(),
  });
}

await Promise.all([reader.close(), renderingReader.close()]);
await sleep(1000);
const [warm, last] = [rounds[1], rounds.at(-1)];
const remaining = allProcesses().filter(({ pid, parent }) => started.has(pid) || parent === process.pid);
const faults = {
  'wrong outcomes': wrong.length,
  'sockets left': await openSockets(),
  'processes left': remaining.length,
  'heap grew': last.heapMb - warm.heapMb > MAX_HEAP_GROWTH_MB,
  'resident memory grew': ['residentMb', 'largestWorkerMb'].some((key) => last[key] > warm[key] * MAX_RESIDENT_GROWTH),
};
await origin.close();

console.table(rounds);
console.log(faults, ...new Set(wrong));
process.exitCode = Object.values(faults).some(Boolean) ? 1 : 0;
