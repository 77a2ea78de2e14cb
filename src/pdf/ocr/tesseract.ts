// The user's own `tesseract` program.
import { execFile } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { OcrOptions } from '../../document/types.js';
import { PagewellError } from '../../failures/errors.js';
import { isProgram } from '../../settings/is-program.js';
import { quote } from '../../text/quote.js';

const UNIX_FOLDERS = [
  '/usr/bin',
  '/usr/local/bin',
  '/opt/homebrew/bin',
  '/opt/local/bin',
  '/home/linuxbrew/.linuxbrew/bin',
  '/snap/bin',
  '/run/current-system/sw/bin',
];
const WINDOWS_FOLDERS = [
  'C:\\Program Files',
  'C:\\Program Files (x86)',
  join(homedir(), 'AppData', 'Local', 'Programs'),
];
const MAX_OUTPUT_BYTES = 16 * 2 ** 20;
const MAX_PATH_CHARS = 400;
/** The data for finding which way up a page is, which is listed among the languages. */
const ORIENTATION = 'osd';

export type Tesseract = Awaited<ReturnType<typeof openTesseract>>;

/** A `PAGEWELL_TESSERACT_PATH` that is wrong gives none, not another. PATH is not searched, as for the browser. */
export function findTesseract({ program }: OcrOptions): string | undefined {
  const usual =
    process.platform === 'win32'
      ? WINDOWS_FOLDERS.map((folder) => join(folder, 'Tesseract-OCR', 'tesseract.exe'))
      : UNIX_FOLDERS.map((folder) => join(folder, 'tesseract'));
  return (program ? [program] : usual).find(isProgram);
}

const unusable = (message: string) => new PagewellError('PDF_UNREADABLE', message);

/** Throws an error whose message says what to install or set. The signal ends every run. */
export async function openTesseract(options: OcrOptions, signal: AbortSignal) {
  const { program, languages, dataFolder } = options;
  const path = findTesseract(options);
  if (!path) {
    const wrong = program ? `PAGEWELL_TESSERACT_PATH names ${quote(program, MAX_PATH_CHARS)}, not a program. ` : '';
    throw unusable(
      `${wrong}To read scans, the user can install Tesseract (apt install tesseract-ocr, brew install tesseract), or name it in PAGEWELL_TESSERACT_PATH.`,
    );
  }

  const run = (args: string[], input?: Buffer) =>
    new Promise<string>((resolve, reject) => {
      // Its own threads make it slower when pages are read side by side.
      const env = { OMP_THREAD_LIMIT: '1', TESSDATA_PREFIX: dataFolder };
      const limits = { env, signal, killSignal: 'SIGKILL', maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true } as const;
      const child = execFile(path, args, limits, (error, stdout, stderr) => {
        if (!error) return resolve(stdout);
        const cause = stderr.trim().split('\n')[0] || String(error.signal ?? error.code);
        reject(signal.aborted ? signal.reason : unusable(`${quote(path, MAX_PATH_CHARS)} failed: ${quote(cause)}.`));
      });
      // If it stops reading, its exit says why.
      child.stdin?.on('error', () => {}).end(input);
    });

  // Given several languages, it passes over one that it lacks.
  const installed = (await run(['--list-langs'])).trim().split(/\r?\n/).slice(1);
  const missing = languages.filter((language) => !installed.includes(language));
  if (missing.length > 0) {
    const others = installed.filter((language) => language !== ORIENTATION).join(', ');
    throw unusable(
      `Tesseract has no data for ${quote(missing.join(', '))}. The user can install it, or set PAGEWELL_OCR_LANGUAGES from what it has: ${quote(others, MAX_PATH_CHARS)}.`,
    );
  }

  const input = (dotsPerInch: number) => ['stdin', 'stdout', '--dpi', `${Math.round(dotsPerInch)}`];
  return {
    path,
    /** The words of a PGM image and their places, as hOCR. */
    read: (image: Buffer, dotsPerInch: number) =>
      run([...input(dotsPerInch), '-l', languages.join('+'), '-c', 'tessedit_create_hocr=1'], image),
    /** By how many degrees clockwise the image must be turned. 0 if that cannot be told. */
    async findTurn(image: Buffer, dotsPerInch: number) {
      // It fails on a page with few letters, or without its orientation data.
      const report = await run([...input(dotsPerInch), '--psm', '0'], image).catch(() => '');
      return Number(/^Rotate: (\d+)/m.exec(report)?.[1] ?? 0);
    },
  };
}
