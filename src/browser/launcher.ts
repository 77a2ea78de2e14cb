import type { Browser } from 'playwright-core';
import { PagewellError } from '../failures/errors.js';
import { quote } from '../text/quote.js';

const IDLE_MS = 30_000;
const START_MS = 60_000;

const FLAGS = [
  // A render's context has the guard as its proxy. Whatever else Chromium tries has a proxy that cannot be resolved.
  '--proxy-server=http://nowhere.invalid',
  '--proxy-bypass-list=<-loopback>',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--disable-background-networking',
  '--disable-quic',
  // Chrome reads the first of these, and its headless shell the second.
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--block-new-web-contents',
  '--disable-gpu',
  '--disable-3d-apis',
  '--js-flags=--max-old-space-size=1024',
];

const TEXT_ONLY_FLAGS = ['--blink-settings=imagesEnabled=false', '--disable-remote-fonts'];

function startFailure(path: string, cause: unknown): PagewellError {
  const advice = /No usable sandbox|namespace|sandboxing failed/i.test(String(cause))
    ? 'Its sandbox is not available: allow user namespaces, or install the sandbox helper (chromium-sandbox on Debian).'
    : 'Check that it runs, or name another Chrome, Chromium or Edge in PAGEWELL_BROWSER_PATH.';
  return new PagewellError('RENDER_FAILED', `The browser ${quote(path)} did not start. ${advice}`, { cause });
}

/** Keeps one browser while renders use it, with a temporary profile, and closes it when they stop. */
export function createLauncher(trustedKey: string, withPictures = false) {
  let current: Promise<Browser> | undefined;
  let closing: Promise<unknown> = Promise.resolve();
  let users = 0;
  let idleTimer: NodeJS.Timeout | undefined;

  function start(executablePath: string): Promise<Browser> {
    const options = {
      executablePath,
      args: [...FLAGS, ...(withPictures ? [] : TEXT_ONLY_FLAGS), `--ignore-certificate-errors-spki-list=${trustedKey}`],
      ignoreDefaultArgs: ['--disable-popup-blocking'],
      // Chromium refuses to start as root with its sandbox on.
      chromiumSandbox: process.getuid?.() !== 0,
      timeout: START_MS,
      // Signals are the front end's to handle. If this process dies, the browser sees its pipe close, and exits.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    };
    const started = import('playwright-core')
      .then(({ chromium }) => chromium.launch(options))
      .catch((cause: unknown) => Promise.reject(startFailure(executablePath, cause)));
    const forget = () => {
      if (current === started) current = undefined;
    };
    started.then((browser) => browser.once('disconnected', forget), forget);
    return started;
  }

  async function close(): Promise<void> {
    clearTimeout(idleTimer);
    closing = Promise.allSettled([closing, current?.then((browser) => browser.close())]);
    current = undefined;
    await closing;
  }

  return {
    async use<T>(path: string, work: (browser: Browser) => Promise<T>): Promise<T> {
      clearTimeout(idleTimer);
      users++;
      try {
        current ??= start(path);
        return await work(await current);
      } finally {
        if (--users === 0 && current) idleTimer = setTimeout(close, IDLE_MS).unref();
      }
    },
    close,
  };
}
