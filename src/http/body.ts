import { buffer } from 'node:stream/consumers';
import { limited } from '../net/limited.js';
import type { Exchange } from './exchange.js';
import { Refusal } from './refusals.js';

/** Six times the largest valid call, a batch of 20 long URLs. */
const MAX_JSON_BYTES = 256 * 1024;
const PARSE_ERROR = -32_700;

/** The request's body, refused as soon as it passes the limit, which `limit` puts in words. */
export async function bodyOf(c: Exchange, bytes: number, limit: string): Promise<Buffer> {
  const error = () => new Refusal('TOO_LARGE', `The request body is over ${limit}.`, { status: 413 });
  if (Number(c.req.header('content-length')) > bytes) throw error();
  return buffer(limited(c.env.incoming.iterator({ destroyOnReturn: false }), { bytes, error })).catch((cause) => {
    throw cause instanceof Refusal ? cause : new Refusal('INVALID_ARGUMENT', 'The request body was cut off.');
  });
}

/** The request's body as JSON, whatever type it declares: `curl -d` declares a form. */
export async function jsonBody(c: Exchange): Promise<unknown> {
  const bytes = await bodyOf(c, MAX_JSON_BYTES, `${MAX_JSON_BYTES / 1024} KiB`);
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch {
    const example = c.req.path === '/mcp' ? '' : ', such as {"url": "https://example.com"}';
    throw new Refusal('INVALID_ARGUMENT', `The body must be JSON in UTF-8${example}.`, { rpcCode: PARSE_ERROR });
  }
}
