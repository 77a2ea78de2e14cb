import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Redis } from 'ioredis';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** A real Redis on loopback, which keeps its data across `stop` and `start`. */
export async function startRedis(program) {
  const folder = mkdtempSync(join(tmpdir(), 'pagewell-redis-'));
  const port = await freePort();
  const password = 'redis-secret';
  const url = `redis://:${password}@127.0.0.1:${port}`;
  const options = { bind: '127.0.0.1', port, dir: folder, requirepass: password, appendonly: 'yes', save: '' };
  let child;

  async function start() {
    child = spawn(
      program,
      Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]),
    );
    let output = '';
    await new Promise((resolve, reject) => {
      child.stdout.on('data', (chunk) => {
        output += chunk;
        if (output.includes('Ready to accept connections')) resolve();
      });
      child.once('exit', () => reject(new Error(`Redis did not start: ${output}`)));
    });
  }

  async function stop(signal = 'SIGTERM') {
    if (child.exitCode !== null || child.signalCode !== null) return;
    child.kill(signal);
    await once(child, 'exit');
  }

  await start();
  const client = new Redis(url, { retryStrategy: () => 100, maxRetriesPerRequest: null }).on('error', () => {});
  return {
    url,
    password,
    client,
    start,
    stop,
    freeze: () => child.kill('SIGSTOP'),
    thaw: () => child.kill('SIGCONT'),
    async close() {
      client.disconnect();
      await stop('SIGKILL');
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
