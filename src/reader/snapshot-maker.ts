// Makes a snapshot of what was fetched or read, through the browser where that is asked for or needed.
import { type Body, formatOf } from '../convert/format.js';
import { sizeLimitsOf } from '../convert/limits.js';
import { replaceRenderAdvice } from '../html/obstacles/advice.js';
import { withoutFragment } from '../net/url.js';
import { fileOf } from '../sites/index.js';
import type { SourceReply } from '../sites/site.js';
import type { Backends } from './backends.js';
import { READ_STAGES, type TimedCall } from './call.js';
import { convert, convertPage, REPLY_OPTIONS } from './converter.js';
import { requireContent } from './obstacles.js';
import { RENDERING_OFF, render, screenshot, withDrawing } from './rendering.js';
import { replyHashOf, type Snapshot, snapshotOf } from './snapshot.js';
import type { Variant } from './variant.js';

/** Dates count whole seconds, so a file that was just written can change again under the same one. */
const DATE_GRAIN_MS = 2000;
const NEVER_RENDERED = 'A local file is never rendered: read the page by its URL.';

export async function snapshotOfFetched(
  backends: Backends,
  url: URL,
  fetched: SourceReply,
  variant: Variant,
  call: TimedCall,
): Promise<Snapshot> {
  call.onProgress?.({ done: 2, total: READ_STAGES, message: 'Converting' });
  const { mayRender } = backends;
  const { bytes, contentType, resolvedUrl, finalUrl, etag, lastModified, nextPageUrl } = fetched;
  const body = { bytes, contentType, ...fileOf(url, fetched) };
  const { kind, takes } = formatOf(body);
  // A code host's page was fetched as its raw file.
  if (variant.picture && (kind === 'html' || (!takes.includes('picture') && resolvedUrl !== withoutFragment(url)))) {
    const shot = await screenshot(backends, url, variant, call);
    return snapshotOf(shot, { resolvedUrl: withoutFragment(url), finalUrl: shot.finalUrl, sourceBytes: bytes.length });
  }
  if (variant.render === 'always' && kind === 'html') return render(backends, url, variant, call);
  const conversion = await convertPage(backends, body, finalUrl, variant, call);
  if (conversion.obstacle === 'needs-javascript' && mayRender && variant.render !== 'never') {
    return render(backends, url, variant, call);
  }
  requireContent(conversion, variant, mayRender ? 'Pass render "auto" to run it in a browser.' : RENDERING_OFF);
  if (!mayRender) replaceRenderAdvice(conversion.document, RENDERING_OFF);
  if (fetched.warning) conversion.document.warnings.push(fetched.warning);
  if (nextPageUrl) conversion.document.continuation ??= { url: nextPageUrl };
  const document = await withDrawing(backends, conversion.document, variant, call);
  // docsify writes a heading as `#/page?id=heading`.
  const [route = '', id] = (conversion.usedLinkedFiles && variant.route?.split('?id=')) || [];
  const snapshot = snapshotOf({ document }, { resolvedUrl, finalUrl: finalUrl + route, sourceBytes: bytes.length });
  if (id) snapshot.fragment = `#${id}`;
  // The site can confirm its file, but not that we read all of it, nor the files that it links.
  if (document.isPartial || conversion.usedLinkedFiles) return snapshot;
  const isSettled = !(Math.abs(Date.now() - Date.parse(lastModified ?? '')) < DATE_GRAIN_MS);
  return { ...snapshot, etag, lastModified: isSettled ? lastModified : undefined, replyHash: replyHashOf(fetched) };
}

/** For bytes that were handed in. `location` names them; links resolve against `baseUrl`. */
export async function snapshotOfBytes(
  backends: Backends,
  body: Body,
  location: string,
  baseUrl: string | undefined,
  variant: Variant,
  call: TimedCall,
): Promise<Snapshot> {
  const conversion = await convert(backends, body, baseUrl, variant, call);
  requireContent(conversion, variant, NEVER_RENDERED);
  replaceRenderAdvice(conversion.document, NEVER_RENDERED);
  const document = await withDrawing(backends, conversion.document, variant, call);
  return snapshotOf({ document }, { resolvedUrl: location, finalUrl: location, sourceBytes: body.bytes.length });
}

/** A reply as it was sent. It is kept only for its later parts: whoever debugs a server wants its answer of now. */
export async function snapshotOfRaw(backends: Backends, url: URL, call: TimedCall): Promise<Snapshot> {
  const { warnings, ...reply } = await backends.fetcher.fetchRaw(url.href, backends.termsOf(call));
  const job = { ...reply, options: REPLY_OPTIONS, ...sizeLimitsOf(backends.settings) };
  const conversion = await backends.run('raw', job, call);
  conversion.document.warnings.push(...warnings);
  const resolvedUrl = withoutFragment(url);
  const origin = { resolvedUrl, finalUrl: reply.heads.at(-1)?.url ?? resolvedUrl, sourceBytes: reply.bytes.length };
  return { ...snapshotOf(conversion, origin), reusable: false };
}
