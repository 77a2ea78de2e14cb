// What only a browser can make: a page after its scripts, a screenshot, and the picture of an SVG file.
import type { Document, Picture } from '../document/types.js';
import { PagewellError } from '../failures/errors.js';
import { replaceRenderAdvice } from '../html/obstacles/advice.js';
import { documentOf } from '../images/reply.js';
import { withoutFragment } from '../net/url.js';
import type { Backends } from './backends.js';
import { failureWithin, READ_STAGES, type TimedCall } from './call.js';
import { convert } from './converter.js';
import { requireContent } from './obstacles.js';
import { type Snapshot, snapshotOf } from './snapshot.js';
import { type Variant, variantOf } from './variant.js';

export const RENDERING_OFF = 'Rendering is off here: the user can turn it on with PAGEWELL_RENDER=auto.';

async function browserFor(backends: Backends, { render }: Variant, call: TimedCall) {
  const refusal = !backends.mayRender ? RENDERING_OFF : render === 'never' && 'Pass render "auto".';
  if (refusal) throw new PagewellError('NEEDS_JAVASCRIPT', `Drawing it needs a browser. ${refusal}`);
  const renderer = await backends.renderer();
  return { renderer, limits: { ...backends.termsOf(call, call.deadline - Date.now()), owner: call.owner } };
}

async function fitted(backends: Backends, bytes: Uint8Array, place: string, call: TimedCall): Promise<Picture[]> {
  const { document } = await convert(backends, { bytes }, undefined, variantOf({}), call);
  return (document.pictures ?? []).map((picture) => ({ ...picture, place }));
}

export async function render(backends: Backends, url: URL, variant: Variant, call: TimedCall): Promise<Snapshot> {
  call.onProgress?.({ done: 3, total: READ_STAGES, message: 'Rendering in a browser' });
  const { renderer, limits } = await browserFor(backends, variant, call);
  const { html, finalUrl, warnings } = await renderer.render(url.href, limits);
  const body = { bytes: Buffer.from(html), contentType: 'text/html; charset=utf-8' };
  const conversion = await convert(backends, body, finalUrl, variant, call);
  const { document } = conversion;
  // The scripts have run, so whatever little the page shows is its content.
  if (conversion.obstacle === 'needs-javascript' && document.markdown) conversion.obstacle = undefined;
  requireContent(conversion, variant, 'It stayed empty in a browser too. Look for another source.');
  replaceRenderAdvice(document, 'A browser showed no more: for what is missing, look for another source.');
  document.source = 'rendered';
  document.warnings.push(...warnings);
  const resolvedUrl = withoutFragment(url);
  const route = (finalUrl === resolvedUrl && variant.route) || '';
  return snapshotOf(conversion, { resolvedUrl, finalUrl: finalUrl + route, sourceBytes: body.bytes.length });
}

export async function screenshot(backends: Backends, url: URL, variant: Variant, call: TimedCall) {
  const { renderer, limits } = await browserFor(backends, variant, call);
  const subject = { ...variant, section: variant.picture?.section };
  const { shots, notes, faults, warnings, finalUrl } = await renderer.screenshot(url.href, subject, limits);
  const pictures: Picture[] = [];
  for (const { png, place } of shots) pictures.push(...(await fitted(backends, png, place, call)));
  return { document: documentOf(pictures, 'rendered', notes, [...faults, ...warnings]), finalUrl };
}

/** An SVG file's labels stand by themselves where it cannot be drawn. */
export async function withDrawing(backends: Backends, given: Document, variant: Variant, call: TimedCall) {
  const { drawing, ...document } = given;
  if (!drawing) return document;
  try {
    const { renderer, limits } = await browserFor(backends, variant, call);
    const drawn = await fitted(backends, await renderer.drawSvg(drawing.svg, limits), drawing.place, call);
    const { markdown, pictures } = documentOf(drawn, document.source, []);
    return { ...document, markdown: `${markdown}\n${document.markdown}`, pictures };
  } catch (error) {
    const warnings = [...document.warnings, `The SVG file was not drawn. ${failureWithin(call)(error).message}`];
    // Where `section` named the picture, it must not select from the labels too.
    return { ...document, warnings, pictures: variant.picture && [] };
  }
}
