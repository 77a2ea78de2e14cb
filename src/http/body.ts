import type { Exchange } from './exchange.js';
import { Refusal } from './refusals.js';

/** Six times the largest valid call, a batch of 20 long URLs. */
const MAX_BODY_BYTES = 256 * 1024;
const PARSE_ERROR = -32_700;

const tooLarge = () => new Refusal(413, 'TOO_LARGE', `The request body is over ${MAX_BODY_BYTES / 1024} KiB.`);

/** The request's body as JSON, whatever type it declares: `curl -d` declares a form. */
export async function jsonBody(c: Exchange): Promise<unknown> {
  if (Number(c.req.header('content-length')) > MAX_BODY_BYTES) throw tooLarge();
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of c.env.incoming.iterator({ destroyOnReturn: false })) {
      size += chunk.length;
      if (size > MAX_BODY_BYTES) throw tooLarge();
      chunks.push(chunk);
    }
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks)));
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const example = c.req.path === '/read' ? ', such as {"url": "https://example.com"}' : '';
    throw new Refusal(400, 'INVALID_ARGUMENT', `The body must be JSON in UTF-8${example}.`, { rpcCode: PARSE_ERROR });
  }
}
