import { announce, create } from './dom.js';

const FEEDBACK_MS = 2000;
const MAX_NAME_CHARS = 60;

/** A page served over plain http to another machine has no `navigator.clipboard`. */
function copyByCommand(text: string): boolean {
  const write = (event: ClipboardEvent) => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  };
  document.addEventListener('copy', write);
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', write);
  return copied;
}

export async function copy(text: string, button: HTMLButtonElement): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    button.textContent = 'Copied';
  } catch {
    button.textContent = copyByCommand(text) ? 'Copied' : 'Not allowed';
  }
  announce(button.textContent);
  setTimeout(() => {
    button.textContent = 'Copy';
  }, FEEDBACK_MS);
}

export function download(text: string, title = ''): void {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['page'];
  const name = [...words.join('-')].slice(0, MAX_NAME_CHARS).join('');
  const href = URL.createObjectURL(new Blob([text], { type: 'text/markdown' }));
  create('a', { href, download: `${name}.md` }).click();
  setTimeout(() => URL.revokeObjectURL(href), FEEDBACK_MS);
}
