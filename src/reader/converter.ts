// Hands bytes to the workers, under the settings' limits.
import { type Body, formatOf } from '../convert/format.js';
import { sizeLimitsOf } from '../convert/limits.js';
import type { Structure } from '../document/structure/types.js';
import type { Conversion, Syntax } from '../document/types.js';
import { PagewellError } from '../failures/errors.js';
import type { FetchError } from '../net/types.js';
import type { Backends } from './backends.js';
import { failureWithin, type TimedCall } from './call.js';
import { isGone } from './responses.js';
import { type Variant, withSettings } from './variant.js';

const MAX_LINKED_FILES = 2;
const LINKED_FILE_MS = 5000;
const ERROR_BODY_MS = 3000;
const PARSE_TIMEOUT =
  'Finding the structure of the text took too long (PAGEWELL_TRANSFORM_TIMEOUT_MS). Try again, or read it in parts.';

/** For what a server said, where that is no page. */
export const REPLY_OPTIONS = { mode: 'full', links: 'inline', images: false } as const;

export function convert(backends: Backends, body: Body, url: string | undefined, variant: Variant, call: TimedCall) {
  const { settings } = backends;
  const { render: _render, route, raw: _raw, lines, ...options } = variant;
  const job = { ...body, url, route, lines, options: withSettings(options, settings), ...sizeLimitsOf(settings) };
  return backends.run('convert', job, call);
}

/** Fetches the files of its own site that a page's conversion wants. Without them, the page stands as it is. */
export async function convertPage(
  backends: Backends,
  body: Body,
  url: string,
  variant: Variant,
  call: TimedCall,
): Promise<Conversion & { usedLinkedFiles: boolean }> {
  const converted = await convert(backends, body, url, variant, call).catch(async (error: PagewellError) => {
    if (error.code !== 'SELECTOR_NOT_FOUND' || formatOf(body).kind !== 'html') throw error;
    // A selector finds nothing in a shell or a wall, and that obstacle is then the cause to act on.
    const whole = await convert(backends, body, url, { ...variant, selector: undefined }, call);
    if (!whole.obstacle) throw error;
    // Only the page itself can hold what the selector names.
    return { ...whole, wantedUrl: undefined };
  });
  const fileCount = Object.keys(body.linkedFiles ?? {}).length;
  const conversion = { ...converted, usedLinkedFiles: fileCount > 0 };
  const { wantedUrl } = conversion;
  if (!wantedUrl?.startsWith(new URL('/', url).href) || fileCount >= MAX_LINKED_FILES) return conversion;
  const file = await backends.fetcher
    .fetch(wantedUrl, { ...backends.termsOf(call, LINKED_FILE_MS), prefer: 'html' })
    .catch(failureWithin(call));
  if (file instanceof Error) {
    // Scripts may keep the files elsewhere, so a route is missing only if the home page's file is where it should be.
    if (!variant.route || !isGone(file)) return conversion;
    const home = await convertPage(backends, body, url, { ...variant, route: undefined }, call);
    if (home.usedLinkedFiles && !home.obstacle) throw file;
    return conversion;
  }
  const linkedFiles = { ...body.linkedFiles, [wantedUrl]: new TextDecoder().decode(file.bytes) };
  return convertPage(backends, { ...body, linkedFiles }, url, variant, call);
}

/** The structure of a text. One that is too large for the worker has none, and says so. */
export async function parse(backends: Backends, text: string, syntax: Syntax, call: TimedCall): Promise<Structure> {
  const job = { bytes: Buffer.from(text), syntax, memoryMb: sizeLimitsOf(backends.settings).memoryMb };
  const parsed = await backends.run('parse', job, call).catch(failureWithin(call));
  if (!(parsed instanceof Error)) return parsed;
  // What is returned here is kept, and a timeout may pass.
  if (parsed.code === 'TIMEOUT') throw new PagewellError('TIMEOUT', PARSE_TIMEOUT, { cause: parsed });
  if (parsed.code !== 'TOO_LARGE') throw parsed;
  const fault = `The text could not be parsed, so query searches it as plain text. ${parsed.message}`;
  return { kind: 'headings', headings: [], fault };
}

/** The error with its body as Markdown. The status is the news, so it stands if the body cannot be converted. */
export async function withBody(backends: Backends, error: FetchError, call: TimedCall): Promise<Error> {
  const { said, code, message, status } = error;
  if (!said || !status) return error;
  const job = { ...said, status, options: REPLY_OPTIONS, ...sizeLimitsOf(backends.settings) };
  const body = await backends.run('errorBody', job, { ...call, timeoutMs: ERROR_BODY_MS }).catch(() => undefined);
  return new PagewellError(code, message, { status, body });
}
