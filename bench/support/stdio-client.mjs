import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

export const PAGEWELL = fileURLToPath(new URL('../../dist/bin.js', import.meta.url));

/** Spawns a server, and resolves once it has listed its tools. */
export async function startServer(script, env = {}) {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [script], env, stderr: 'ignore' }));
  await client.listTools();
  return client;
}

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];
