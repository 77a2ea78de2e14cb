import { accepts } from 'hono/accepts';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { type ErrorCode, PagewellError } from '../failures/errors.js';
import { toFailure } from '../failures/log.js';
import { errorBodyLines } from '../mcp/envelope.js';
import type { Exchange } from './exchange.js';

const SERVER_ERROR = -32_000;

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
