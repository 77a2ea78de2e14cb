import type { ErrorCode } from '../src/errors.js';
import { ReadFailure } from './api.js';
import { announce, byId } from './dom.js';

const TITLES: Record<string, string> = {
  INVALID_URL: 'That address cannot be read',
  BLOCKED_ADDRESS: 'This server may not open that address',
  UNREACHABLE: 'The site could not be reached',
  NETWORK_ERROR: 'The site could not be reached',
  TLS_ERROR: 'The site’s certificate was refused',
  HTTP_STATUS: 'The site answered with an error',
  BOT_CHALLENGE: 'The site turns away automatic readers',
  LOGIN_REQUIRED: 'The page is behind a login',
  TIMEOUT: 'The page took too long',
  TOO_LARGE: 'The page is too large',
  UNSUPPORTED_TYPE: 'That is not a page or a PDF',
  EMPTY_CONTENT: 'No content was found',
  NEEDS_JAVASCRIPT: 'The page needs JavaScript',
  CONTENT_CHANGED: 'The page has changed: read it again',
  BUSY: 'The server is busy',
  NO_SERVER: 'The Pagewell server does not answer',
  NO_TOKEN: 'A token is needed',
} satisfies Partial<Record<ErrorCode | 'NO_SERVER' | 'NO_TOKEN', string>>;

type Work = (signal: AbortSignal, onProgress: (share: number) => void) => Promise<void>;

/** Runs one piece of work at a time, with its progress, a way to cancel it, and its failure. */
export function createActivity() {
  const progress = byId('progress', HTMLElement);
  const bar = byId('progress-bar', HTMLProgressElement);
  const text = byId('progress-text', HTMLElement);
  const failure = byId('failure', HTMLElement);
  const retry = byId('retry', HTMLButtonElement);
  let current: AbortController | undefined;

  function showFailure(error: unknown): void {
    const { code, message } = error instanceof ReadFailure ? error : new ReadFailure('PAGE_ERROR', String(error));
    byId('failure-title', HTMLElement).textContent = TITLES[code] ?? 'The page could not be read';
    byId('failure-message', HTMLElement).textContent = message;
    byId('failure-code', HTMLElement).textContent = code;
    failure.hidden = false;
    failure.scrollIntoView({ block: 'nearest' });
  }

  /** A panel that goes away must not take the keyboard's place with it. */
  function hide(panel: HTMLElement): void {
    if (panel.contains(document.activeElement)) byId('url', HTMLInputElement).focus();
    panel.hidden = true;
  }

  function cancel(): void {
    if (!current) return;
    current.abort();
    announce('Cancelled.');
  }

  async function run(label: string, work: Work): Promise<void> {
    current?.abort();
    const controller = new AbortController();
    current = controller;
    retry.onclick = () => run(label, work);
    hide(failure);
    bar.removeAttribute('value');
    text.textContent = `${label}…`;
    progress.hidden = false;
    announce(label);
    const started = Date.now();
    const clock = setInterval(() => {
      text.textContent = `${label}… ${Math.round((Date.now() - started) / 1000)} s`;
    }, 1000);
    try {
      await work(controller.signal, (share) => {
        bar.value = share;
      });
    } catch (error) {
      if (!controller.signal.aborted) showFailure(error);
    } finally {
      clearInterval(clock);
      if (current === controller) {
        current = undefined;
        hide(progress);
      }
    }
  }

  byId('cancel', HTMLButtonElement).onclick = cancel;
  addEventListener('keydown', ({ key }) => {
    if (key === 'Escape' && !document.querySelector('dialog[open]')) cancel();
  });
  return { run, cancel };
}
