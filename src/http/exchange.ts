import { buffer } from 'node:stream/consumers';
import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import { accepts } from 'hono/accepts';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { type ErrorCode, PagewellError } from '../failures/errors.js';
import { type Logger, toFailure } from '../failures/log.js';
import { errorBodyLines } from '../mcp/envelope.js';
import { limited } from '../net/limited.js';

/** Six times the largest valid call, a batch of 20 long URLs. */
const MAX_JSON_BYTES = 256 * 1024;
const SERVER_ERROR = -32_000;
const PARSE_ERROR = -32_700;

/** What the middleware learns about a request, in the order it learns it. */
export interface HttpEnv {
  Bindings: HttpBindings;
  Variables: {
    log: Logger;
    /** The client's address, as the rate limits count it. */
    address: string;
    /** The authenticated caller. */
    owner: string;
  };
}

/** One request and its response. */
export type Exchange = Context<HttpEnv>;

/** Calls back once the response has been sent in full, or its connection has closed. */
export function whenOver({ env: { outgoing } }: Exchange, callback: () => void): void {
  if (outgoing.closed) callback();
  else outgoing.once('close', callback);
}

type Code = ErrorCode | 'UNAUTHORIZED' | 'FORBIDDEN' | 'NOT_FOUND' | 'METHOD_NOT_ALLOWED' | 'RATE_LIMITED';

/** A request turned away with a code that only HTTP has, or with an answer that its code does not imply. */
export class Refusal extends Error {
  readonly code: Code;
  readonly answer: { status?: ContentfulStatusCode; headers?: Record<string, string>; rpcCode?: number };

  constructor(code: Code, message: string, answer: Refusal['answer'] = {}) {
    super(message);
    this.code = code;
    this.answer = answer;
  }
}

const STATUSES: Partial<Record<Code, ContentfulStatusCode>> = {
  INVALID_ARGUMENT: 400,
  INVALID_URL: 400,
  UNAUTHORIZED: 401,
  FORBIDDEN: 403,
  BLOCKED_ADDRESS: 403,
  ROBOTS_DISALLOWED: 403,
  NOT_FOUND: 404,
  METHOD_NOT_ALLOWED: 405,
  CONTENT_CHANGED: 409,
  RATE_LIMITED: 429,
  INVALID_SETTING: 500,
  FILE_ERROR: 500,
  INTERNAL_ERROR: 500,
  UNREACHABLE: 502,
  NETWORK_ERROR: 502,
  TLS_ERROR: 502,
  PROXY_ERROR: 502,
  REDIRECT_ERROR: 502,
  HTTP_STATUS: 502,
  BOT_CHALLENGE: 502,
  LOGIN_REQUIRED: 502,
  RENDER_FAILED: 502,
  BUSY: 503,
  UNAVAILABLE: 503,
  CANCELLED: 503,
  TIMEOUT: 504,
};
/** The page arrived, but what was asked for could not be taken from it. */
const UNPROCESSABLE = 422;

export const wantsJson = (c: Exchange): boolean =>
  accepts(c, { header: 'Accept', supports: ['text/markdown', 'application/json'], default: 'text/markdown' }) ===
  'application/json';

/** Any failure as a response, in the form that the route's clients read. */
export function answerFailure(error: unknown, c: Exchange): Response {
  const { code, message } = error instanceof Refusal ? error : toFailure(error, c.var.log);
  const {
    status = STATUSES[code] ?? UNPROCESSABLE,
    headers = status === 503 ? { 'Retry-After': '2' } : undefined,
    rpcCode = SERVER_ERROR,
  } = error instanceof Refusal ? error.answer : {};
  const body = error instanceof PagewellError ? error.body : undefined;
  c.set('log', c.var.log.child({ code }));
  if (c.req.path === '/mcp') {
    return c.json({ jsonrpc: '2.0', error: { code: rpcCode, message: `${code}: ${message}` } }, status, headers);
  }
  return wantsJson(c)
    ? c.json({ error: { code, message, body } }, status, headers)
    : c.text([`${code}: ${message}`, ...errorBodyLines(body), ''].join('\n'), status, headers);
}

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
