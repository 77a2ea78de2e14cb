/** A terminal would obey a page's escape sequences, so controls other than tabs and line ends are shown instead. */
const showControls = (text: string) =>
  text.replace(/(?![\t\n]|\r\n)\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);

/** To stdout: exact for a file or a pipe, defused for a terminal. */
export function print(text: string): void {
  process.stdout.write(process.stdout.isTTY ? showControls(text) : text);
}

export function printNote(text: string): void {
  process.stderr.write(`pagewell: ${showControls(text)}\n`);
}

export const toJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
