import { PagewellError } from '../failures/errors.js';

export const EXIT_CODES = {
  internal: 1,
  usage: 2,
  unreachable: 3,
  unreadable: 4,
  partial: 5,
  interrupted: 130,
} as const;

export const usageError = (message: string) => new PagewellError('INVALID_ARGUMENT', message);

const BAR_WIDTH = 30;
let showsProgress = false;

/** The bar stays until something else is printed. */
export function drawProgress(done: number, total: number): void {
  if (!process.stderr.isTTY) return;
  eraseProgress();
  const filled = Math.round((BAR_WIDTH * done) / total);
  process.stderr.write(`${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${done}/${total}`);
  showsProgress = true;
}

export function eraseProgress(): void {
  if (showsProgress) process.stderr.write('\r\u001b[K');
  showsProgress = false;
}

/** A terminal would obey a page's escape sequences, so controls other than tabs and line ends are shown instead. */
const showControls = (text: string) =>
  text.replace(/(?![\t\n]|\r\n)\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);

/** To stdout: exact for a file or a pipe, defused for a terminal. */
export function print(text: string): void {
  eraseProgress();
  process.stdout.write(process.stdout.isTTY ? showControls(text) : text);
}

export function printNote(text: string): void {
  eraseProgress();
  process.stderr.write(`pagewell: ${showControls(text)}\n`);
}

export const toJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export function printWarnings(warnings: string[]): void {
  for (const warning of warnings) printNote(`warning: ${warning}`);
}
