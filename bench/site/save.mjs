// Saves a generated site with the command, and reports the memory of its process as the pages go by. Linux only.
// Usage: node bench/site/save.mjs [pages]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { BIN } from '../../test/support/command.js';

const total = Number(process.argv[2] ?? 10_000);
const [CHILDREN, SECTIONS, SAMPLES] = [10, 20, 5];
const link = (number, fragment = '') =>
  `<a href="/docs/p${number % total}.html${fragment}">Topic ${number % total}</a>`;

function pageOf(number) {
  const menu = Array.from({ length: CHILDREN }, (_, child) => `<li>${link(number * CHILDREN + child + 1)}</li>`);
  const sections = Array.from(
    { length: SECTIONS },
    (_, part) =>
      `<h2 id="s${part}">Part ${part}</h2><p>${`Topic ${number} has one more detail to explain. `.repeat(20)}See ${link(number * 7 + part, `#s${part}`)}.</p>`,
  );
  return `<!doctype html><title>Topic ${number}</title><nav><ul>${menu.join('')}</ul></nav><main><h1>Topic ${number}</h1>${sections.join('')}</main>`;
}

const server = createServer(({ url }, response) => {
  const number = /^\/docs\/p(\d+)\.html$/.exec(url)?.[1];
  if (number) response.writeHead(200, { 'content-type': 'text/html' }).end(pageOf(Number(number)));
  else response.writeHead(404).end();
});
await once(server.listen(0, '127.0.0.1'), 'listening');

const folder = mkdtempSync(join(tmpdir(), 'pagewell-bench-'));
const url = `http://127.0.0.1:${server.address().port}/docs/p0.html`;
const child = spawn(process.execPath, [BIN, url, '--site', '--out-dir', folder], {
  env: { ALLOW_LOCAL_FETCH: 'true' },
  stdio: ['ignore', 'pipe', 'inherit'],
});
const started = performance.now();
const table = {};
function sample(label) {
  const status = readFileSync(`/proc/${child.pid}/status`, 'utf8');
  const peakKb = /VmHWM:\s*(\d+)/.exec(status)?.[1];
  if (peakKb) table[label] = { 'peak MB': peakKb >> 10, seconds: Math.round((performance.now() - started) / 1000) };
}

let saved = 0;
let linking;
createInterface(child.stdout).on('line', () => {
  if (++saved % (total / SAMPLES) === 0) sample(`${saved} pages`);
  if (saved === total) linking = setInterval(sample, 200, 'links rewritten');
});
await once(child, 'exit');
clearInterval(linking);
console.table(table);
server.close();
rmSync(folder, { recursive: true });
