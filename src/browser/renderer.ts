import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser } from 'playwright-core';
import { abortError, PagewellError } from '../failures/errors.js';
import { createRules } from '../net/rules.js';
import { createTransport } from '../net/transport.js';
import type { NetworkMode } from '../net/types.js';
import { untilAborted, withDeadline } from '../scheduling/deadline.js';
import { createScheduler } from '../scheduling/scheduler.js';
import type { ReaderSettings } from '../settings/reader.js';
import { quote } from '../text/quote.js';
import { type CaptureTask, capture, renderFailure } from './capture.js';
import { createCertificate } from './certificate.js';
import { findBrowser } from './find.js';
import { startGuard } from './guard.js';
import { createLauncher } from './launcher.js';
import { createRelay } from './relay.js';
import { drawSvg, SCREEN, type Subject, shoot } from './screenshot.js';

const MAX_RENDERS = 2;
const CONTEXT_CLOSE_MS = 10_000;
/** Tall, as pages load what is in view, and nothing scrolls. */
const VIEWPORT = { width: 1280, height: 4000 };

export interface Limits {
  signal?: AbortSignal;
  timeoutMs: number;
  /** Callers share the browser evenly. */
  owner?: string;
}

function noBrowser({ browserPath }: ReaderSettings, withPictures: boolean): PagewellError {
  const need = withPictures ? 'Drawing it needs a browser' : 'The page needs JavaScript to show its content';
  const problem = browserPath
    ? `PAGEWELL_BROWSER_PATH names ${quote(browserPath)}, which is not a program. The user can point it at Chrome, Chromium or Edge`
    : 'no browser was found. The user can install Chrome, Chromium or Edge, or name one in PAGEWELL_BROWSER_PATH';
  return new PagewellError('NEEDS_JAVASCRIPT', `${need}, and ${problem}.`);
}

/** Renders pages in the user's own browser, which starts on first use and reaches the network only through us. */
export function createRenderer(settings: ReaderSettings, mode: NetworkMode = {}) {
  // A script can send anything to a private target, so "HTML and Markdown only" cannot be kept in a browser.
  const rules = createRules(settings, { ...mode, allowPrivatePages: false });
  const transport = createTransport(rules);
  const certificate = createCertificate();
  // Only a whole browser can be told to leave images and fonts alone.
  const forText = createLauncher(certificate.fingerprint);
  const forPictures = createLauncher(certificate.fingerprint, true);
  const scheduler = createScheduler({ places: MAX_RENDERS });
  const lifetime = new AbortController();

  async function inContext<T>(
    address: string,
    withPictures: boolean,
    limits: Limits,
    work: (task: CaptureTask) => Promise<T>,
  ) {
    const path = findBrowser(settings);
    if (!path) throw noBrowser(settings, withPictures);
    const { timeoutMs, owner = '' } = limits;
    const launcher = withPictures ? forPictures : forText;
    const url = new URL(address);
    const deadline = performance.now() + timeoutMs;

    async function runIn(browser: Browser, signal: AbortSignal): Promise<T> {
      const relay = createRelay(rules, transport, url, withPictures);
      const guard = await startGuard(relay, certificate);
      const opening = browser.newContext({
        proxy: guard.proxy,
        userAgent: rules.userAgent,
        acceptDownloads: false,
        serviceWorkers: 'block',
        reducedMotion: 'reduce',
        viewport: withPictures ? SCREEN : VIEWPORT,
      });
      try {
        const working = opening.then((context) => work({ url, rules, relay, signal, context, deadline }));
        return await untilAborted(working, signal);
      } catch (error) {
        if (error instanceof PagewellError) throw error;
        throw renderFailure('The browser failed while rendering the page.', error);
      } finally {
        guard.close();
        const closed = opening.then((context) => context.close()).catch(() => {});
        const isStuck = await Promise.race([closed, sleep(CONTEXT_CLOSE_MS, true, { ref: false })]);
        if (isStuck) void launcher.close();
      }
    }

    const run = (signal: AbortSignal) =>
      scheduler.run({ group: owner, signal }, () => {
        if (lifetime.signal.aborted) throw abortError(lifetime.signal);
        return launcher.use(path, (browser) => runIn(browser, signal));
      });
    const message = `Rendering took longer than ${timeoutMs} ms: the site is slow, or a script never ends. Try again, or raise FETCH_TIMEOUT_MS.`;
    const timedOut = () => new PagewellError('TIMEOUT', message);
    // A cancelled caller is answered at once, while its place is held until its context has closed.
    return withDeadline(limits.signal, timeoutMs, timedOut, (signal) => untilAborted(run(signal), signal));
  }

  return {
    render: (url: string, limits: Limits) => inContext(url, false, limits, capture),
    screenshot: (url: string, subject: Subject, limits: Limits) =>
      inContext(url, true, limits, (task) => capture(task, (tab) => shoot(tab, subject, task))),
    drawSvg: (svg: string, limits: Limits) => inContext('about:blank', true, limits, (task) => drawSvg(svg, task)),
    async close() {
      lifetime.abort();
      await Promise.all([forText.close(), forPictures.close()]);
      await transport.close();
    },
  };
}
