import { announce, byId } from './dom.js';
import { explain, REMEDIES, type Remedy } from './failures.js';

export interface Job {
  label: string;
  work(signal: AbortSignal, onProgress: (share: number) => void): Promise<void>;
  /** After a failure or a cancellation, but not when another job takes its place. */
  onStop(): void;
  /** What can be done if it fails. */
  remedies: Partial<Record<Remedy, () => void>>;
}

/** Runs one job at a time, with its progress, a way to cancel it, and its failure. `onGiveUp` is for when no retry is left. */
export function createActivity(onGiveUp: () => void) {
  const progress = byId('progress', HTMLElement);
  const bar = byId('progress-bar', HTMLProgressElement);
  const text = byId('progress-text', HTMLElement);
  const failure = byId('failure', HTMLElement);
  let current: AbortController | undefined;

  const offersRetry = () => !failure.hidden && !byId('retry', HTMLElement).hidden;

  function showFailure(error: unknown, job: Job): void {
    const { code, title, text, remedies, body } = explain(error);
    byId('failure-title', HTMLElement).textContent = title;
    byId('failure-message', HTMLElement).textContent = text;
    byId('failure-code', HTMLElement).textContent = code;
    byId('failure-body', HTMLElement).textContent = body;
    byId('failure-reply', HTMLElement).hidden = !body;
    for (const remedy of REMEDIES) {
      const onclick = remedies.includes(remedy) ? job.remedies[remedy] : undefined;
      Object.assign(byId(remedy, HTMLButtonElement), { onclick, hidden: !onclick });
    }
    announce('');
    failure.hidden = false;
    failure.scrollIntoView({ block: 'nearest' });
    if (!offersRetry()) onGiveUp();
  }

  /** A panel that goes away must not take the keyboard's place with it. */
  function hide(panel: HTMLElement): void {
    const isReading = !byId('result', HTMLElement).hidden;
    if (panel.contains(document.activeElement))
      byId(isReading ? 'content' : 'url', HTMLElement).focus({ preventScroll: true });
    panel.hidden = true;
  }

  function cancel(): void {
    if (current || offersRetry()) onGiveUp();
    hide(failure);
    if (!current) return;
    current.abort();
    announce('Cancelled.');
  }

  /** Drops the running job and the last failure without a word. */
  function clear(): void {
    current?.abort();
    current = undefined;
    hide(failure);
    hide(progress);
  }

  async function run(job: Job): Promise<void> {
    clear();
    const controller = new AbortController();
    current = controller;
    bar.removeAttribute('value');
    text.textContent = `${job.label}…`;
    progress.hidden = false;
    announce(job.label);
    const started = Date.now();
    const clock = setInterval(() => {
      if (current === controller) text.textContent = `${job.label}… ${Math.round((Date.now() - started) / 1000)} s`;
    }, 1000);
    try {
      await job.work(controller.signal, (share) => {
        bar.value = share;
      });
    } catch (error) {
      if (current === controller) job.onStop();
      if (!controller.signal.aborted) showFailure(error, job);
    } finally {
      clearInterval(clock);
      if (current === controller) {
        current = undefined;
        hide(progress);
      }
    }
  }

  byId('cancel', HTMLButtonElement).onclick = cancel;
  byId('dismiss', HTMLButtonElement).onclick = cancel;
  addEventListener('keydown', ({ key }) => {
    if (key === 'Escape' && !document.querySelector('dialog[open]')) cancel();
  });
  return { run, clear, offersRetry };
}
