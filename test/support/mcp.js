import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as LegacyClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as LegacyStdioTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { BIN } from './command.js';

export const ERAS = ['2025', '2026'];

/** The 1.x client for the 2025 era, or the 2.x client for 2026. */
export const createClient = (era, { name = 'pagewell-tests', ...options } = {}) =>
  era === '2025'
    ? new LegacyClient({ name, version: '1.0.0' }, options)
    : new Client({ name, version: '1.0.0' }, { versionNegotiation: { mode: 'auto' }, ...options });

/** `call(name, args, options)` and `read(args)`, the same for both clients. A result also gets `text` and `fields`. */
export function toolCalls(era, client) {
  async function call(name, args, options) {
    const request = { name, arguments: args };
    const result = await (era === '2025'
      ? client.callTool(request, undefined, options)
      : client.callTool(request, options));
    return { ...result, text: result.content[0]?.text, fields: result.structuredContent };
  }
  return { call, read: (args, options) => call('fetch-url', args, options) };
}

/** The 2.x client asks a second, short-lived process for its era, except through a subclass. */
class OneProcessTransport extends StdioClientTransport {}

/** Starts the built server on stdio and connects a real client. Loopback is open unless `env` says otherwise. */
export async function connect(era, { env = {}, args = [], clientOptions, probesApart } = {}) {
  const Transport = era === '2025' ? LegacyStdioTransport : probesApart ? StdioClientTransport : OneProcessTransport;
  const transport = new Transport({
    command: process.execPath,
    args: [BIN, ...args],
    env: { ALLOW_LOCAL_FETCH: 'true', ...env },
    stderr: 'pipe',
  });
  let stderr = '';
  transport.stderr.on('data', (chunk) => {
    stderr += chunk;
  });
  const client = createClient(era, clientOptions);
  await client.connect(transport);
  // The clients check results against the output schemas only once they have listed the tools.
  const { tools } = await client.listTools();
  return { client, transport, tools, ...toolCalls(era, client), stderr: () => stderr, close: () => client.close() };
}
