import { STATUS_CODES } from 'node:http';
import { PagewellError } from '../failures/errors.js';
import { counted } from '../text/counted.js';
import { quote } from '../text/quote.js';
import { header, type Response } from './transport.js';

const YEAR_MS = 365 * 86_400_000;
const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

function inWords(milliseconds: number): string {
  const seconds = Math.ceil(milliseconds / 1000);
  const [unit, length] = UNITS.find(([, length]) => seconds >= 2 * length || seconds === length) ?? ['second', 1];
  return counted(Math.ceil(seconds / length), unit);
}

function parseRetryAfter(response: Response): number | undefined {
  const value = header(response, 'retry-after')?.trim() ?? '';
  if (/^\d{1,12}(?:\.\d+)?$/.test(value)) return Number(value) * 1000;
  // Date.parse finds a date in almost anything, such as "-5".
  const date = /\d\d:\d\d/.test(value) ? Date.parse(value) : Number.NaN;
  return Number.isNaN(date) ? undefined : Math.max(date - Date.now(), 0);
}

/** GitHub gives the time at which a spent limit ends, and Reddit the seconds until then. */
function untilRateLimitEnds(response: Response): number | undefined {
  const ms = Number.parseFloat(header(response, 'x-ratelimit-reset') ?? '') * 1000;
  return Number.isFinite(ms) ? Math.max(ms > YEAR_MS ? ms - Date.now() : ms, 0) : undefined;
}

function adviceFor(status: number): string {
  if (status === 404 || status === 410) return 'Check the URL, or look for the page from the home page of the site.';
  if (status === 403) return 'The site refuses automated readers, or the page needs a login. Use another source.';
  if (status === 405) return 'Pagewell sends only GET requests.';
  if (status === 408 || status === 429 || status >= 500) return 'Try again later.';
  return 'Check the URL, or use another source.';
}

/** An answer that is neither the page nor a redirect. */
export class StatusError extends PagewellError {
  readonly retryAfterMs: number | undefined;

  constructor(response: Response, remedy = adviceFor(response.status)) {
    const { status, url, forwardedBy } = response;
    const isRateLimit =
      (status === 403 || status === 429) && Number.parseFloat(header(response, 'x-ratelimit-remaining') ?? '') === 0;
    const wait = parseRetryAfter(response) ?? (isRateLimit ? untilRateLimitEnds(response) : undefined);
    // Our own words for the status: the site's reason phrase is its text.
    const answer = `HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim();
    const source = `${quote(url.host)}${forwardedBy ? `, or the proxy ${forwardedBy} before it,` : ''}`;
    const advice = wait
      ? `It asks to wait ${inWords(wait)} before trying again.`
      : isRateLimit
        ? adviceFor(429)
        : remedy;
    super('HTTP_STATUS', `${source} answered ${answer}${isRateLimit ? ': its rate limit is spent' : ''}. ${advice}`, {
      status,
    });
    this.retryAfterMs = wait;
  }
}
