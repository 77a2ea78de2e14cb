import { setTimeout as sleep } from 'node:timers/promises';
import { isLoadingNotice } from '../html/obstacles/own-text.js';
import type { measureProgress } from './in-page.js';
import type { Relay } from './relay.js';

const POLL_MS = 100;
/** How long the text must stand still: with nothing under way, with something under way, and while it is missing. */
const QUIET_MS = { idle: 500, busy: 4000, missing: 8000 };
/** A clock or a counter changes the length by less. */
const NOISE_CHARS = 8;
const THIN_CHARS = 200;

/** Waits until the text stops changing, and says whether it did by `until`. `measure` gives nothing mid-navigation. */
export async function settle(
  measure: () => Promise<ReturnType<typeof measureProgress> | undefined>,
  traffic: Relay['traffic'],
  until: number,
  signal: AbortSignal,
): Promise<boolean> {
  let chars = 0;
  let changedAt = performance.now();
  for (;;) {
    const progress = await measure();
    const now = performance.now();
    if (!progress || Math.abs(progress.chars - chars) > NOISE_CHARS) {
      chars = progress?.chars ?? 0;
      changedAt = now;
    } else {
      const isLoading = progress.shortLines.some(isLoadingNotice);
      const isFetching = traffic.pending > 0 || now - traffic.lastEndedAt < QUIET_MS.idle;
      const isMissing = progress.chars === 0 || (progress.chars < THIN_CHARS && (isLoading || traffic.pending > 0));
      const isBusy = isLoading || isFetching || progress.isBusy || progress.hasTimers;
      // A page that shows nothing but a wait, with a request still open, is worth all the time there is.
      const isStarved = isMissing && traffic.pending > 0 && (isLoading || progress.chars === 0);
      if (!isStarved && now - changedAt >= QUIET_MS[isMissing ? 'missing' : isBusy ? 'busy' : 'idle']) {
        return !isLoading || traffic.pending === 0;
      }
    }
    if (now >= until) return false;
    await sleep(POLL_MS, undefined, { signal });
  }
}
