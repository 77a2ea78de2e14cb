import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StreamableHTTPClientTransport as LegacyTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { BIN } from './command.js';
import { createClient, toolCalls } from './mcp.js';

export const bearer = (token) => (token ? { authorization: `Bearer ${token}` } : {});

/**
 * Starts the built `pagewell --http` on a free loopback port. Loopback is open for fetching unless `env` says
 * otherwise. `url` has no final slash.
 */
export async function startHttp({ env = {}, bin = BIN } = {}) {
  const child = spawn(process.execPath, [bin, '--http'], {
    env: { PATH: process.env.PATH, PORT: '0', ALLOW_LOCAL_FETCH: 'true', PAGEWELL_RATE_LIMIT_MAX: '100000', ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(child, 'exit').then(([code]) => code);
  let stderr = '';
  const url = await new Promise((resolve, reject) => {
    child.stderr.setEncoding('utf8').on('data', (chunk) => {
      stderr += chunk;
      const address = /is listening.*?"(https?:[^"]+)\/"/.exec(stderr)?.[1];
      if (address) resolve(address);
    });
    child.once('close', () => reject(new Error(`The server did not start: ${stderr}`)));
  });
  const clients = [];

  return {
    url,
    child,
    exited,
    stderr: () => stderr,

    /** `POST /read`, asking for JSON. The response also gets `fields`, or `error`. */
    async read(args, { token, headers, ...init } = {}) {
      const response = await fetch(`${url}/read`, {
        method: 'POST',
        headers: { accept: 'application/json', ...bearer(token), ...headers },
        body: JSON.stringify(args),
        ...init,
      });
      const fields = await response.json();
      return { status: response.status, headers: response.headers, fields, error: fields.error };
    },

    /** Connects a real MCP client, which is closed with the server. */
    async connect(era, { token, clientOptions, transportOptions } = {}) {
      const Transport = era === '2025' ? LegacyTransport : StreamableHTTPClientTransport;
      const transport = new Transport(new URL(`${url}/mcp`), {
        requestInit: { headers: bearer(token) },
        ...transportOptions,
      });
      const client = createClient(era, clientOptions);
      clients.push(client);
      await client.connect(transport);
      const { tools } = await client.listTools();
      return { client, transport, tools, ...toolCalls(era, client), close: () => client.close() };
    },

    /** Stops the server, and resolves to its exit code. */
    async close() {
      await Promise.allSettled(clients.map((client) => client.close()));
      child.kill('SIGTERM');
      return exited;
    },
  };
}
