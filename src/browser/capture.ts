import type { BrowserContext, CDPSession } from 'playwright-core';
import { PagewellError } from '../failures/errors.js';
import { checkRedirect } from '../net/redirects.js';
import type { NetworkRules } from '../net/rules.js';
import { isWebUrl, withoutFragment } from '../net/url.js';
import { refuseLoginRedirect } from '../net/walls.js';
import { quote } from '../text/quote.js';
import { measureProgress, serializePage, watchTimers } from './in-page.js';
import type { Relay } from './relay.js';
import { settle } from './settle.js';

/** A page that never stops changing, such as a live feed, is taken as it stands after this long. */
const MAX_SETTLE_MS = 20_000;
/** The part of the time that is kept for reading the page out. */
const READ_OUT_SHARE = 0.2;
const MAX_AWAITED_TIMER_MS = 3000;
const MAX_REASON_CHARS = 300;

export interface CaptureTask {
  url: URL;
  rules: NetworkRules;
  relay: Relay;
  signal: AbortSignal;
  context: BrowserContext;
  /** On the clock of `performance.now()`. */
  deadline: number;
}

export const renderFailure = (problem: string, cause?: unknown) =>
  new PagewellError('RENDER_FAILED', `${problem} Try again, or use another source.`, { cause });

/** A page that has settled. */
export type Tab = Awaited<ReturnType<typeof isolate>>;

/** Code runs in a world of its own, where the page's scripts cannot have replaced the DOM's methods. */
async function isolate(session: CDPSession) {
  const { frameTree } = await session.send('Page.getFrameTree');
  const world = await session.send('Page.createIsolatedWorld', { frameId: frameTree.frame.id });
  const options = { contextId: world.executionContextId, returnByValue: true, awaitPromise: true };
  return {
    session,
    /** The value of an expression, or undefined if it throws. */
    async evaluate<T>(expression: string): Promise<T | undefined> {
      const { result, exceptionDetails } = await session.send('Runtime.evaluate', { ...options, expression });
      return exceptionDetails ? undefined : result.value;
    },
  };
}

/** Opens a page in a fresh context, lets it settle, and reads it out. `readMore` then has its turn. */
export async function capture<More = object>(task: CaptureTask, readMore?: (tab: Tab) => Promise<More>) {
  const { url, rules, relay, signal, context, deadline } = task;
  const page = await context.newPage();
  const session = await context.newCDPSession(page);
  await page.addInitScript(watchTimers, MAX_AWAITED_TIMER_MS);
  context.on('page', (popup) => popup.close().catch(() => {}));

  let documentUrl = url;
  page.on('request', (request) => {
    if (request.isNavigationRequest() && request.frame() === page.mainFrame()) documentUrl = new URL(request.url());
  });
  const crashed = new Promise<never>((_resolve, reject) => {
    page.once('crash', () => reject(renderFailure('The page crashed the browser, or ran it out of memory.')));
    page.once('close', () => reject(renderFailure('The browser closed while it was rendering the page.')));
  });
  const checkDocument = () => {
    const failure = relay.failureOf(documentUrl);
    if (failure) throw failure;
  };

  async function read() {
    await page.goto(url.href, { waitUntil: 'commit', timeout: 0 }).catch((cause: unknown) => {
      checkDocument();
      const reason = /net::(ERR_\w+)/.exec(String(cause))?.[1] ?? 'no reason given';
      throw renderFailure(`The browser could not open the page (${reason}).`, cause);
    });
    if (relay.traffic.requests === 0) {
      throw renderFailure("The browser ignored Pagewell's proxy, perhaps under a managed policy, and was stopped.");
    }
    const measure = () => {
      checkDocument();
      return page.evaluate(measureProgress, relay.withPictures).catch(() => undefined);
    };
    const now = performance.now();
    const until = now + Math.min((deadline - now) * (1 - READ_OUT_SHARE), MAX_SETTLE_MS);
    const settled = await settle(measure, relay.traffic, until, signal);

    const { maxHtmlBytes } = rules.settings;
    const tab = await isolate(session);
    const snapshot = await tab.evaluate<ReturnType<typeof serializePage>>(`(${serializePage})(${maxHtmlBytes})`);
    checkDocument();
    const finalUrl = URL.parse(snapshot?.url ?? '');
    if (!snapshot || !finalUrl || !isWebUrl(finalUrl)) throw renderFailure('The page left nothing that can be read.');
    const { html } = snapshot;
    if (html === undefined) {
      const message = `The rendered page has more than ${maxHtmlBytes} bytes of HTML. Raise PAGEWELL_MAX_HTML_BYTES.`;
      throw new PagewellError('TOO_LARGE', message);
    }
    checkRedirect(rules, url, finalUrl);
    refuseLoginRedirect(url, finalUrl, Buffer.from(html));
    const more = (await readMore?.(tab)) as More;

    const warnings: string[] = [];
    const reason = relay.traffic.refusal?.message;
    if (!settled) warnings.push('The page was still loading or changing when it was read, so parts may be missing.');
    if (reason)
      warnings.push(`A request by the page failed, so parts may be missing: ${quote(reason, MAX_REASON_CHARS)}`);
    return { ...more, html, finalUrl: withoutFragment(finalUrl), warnings };
  }

  return Promise.race([read(), crashed]);
}
