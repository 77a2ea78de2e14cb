// --out-dir: what saving a list of URLs and saving a site have in common.
import { existsSync } from 'node:fs';
import { appendFile, mkdir, mkdtemp, readFile, rmdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { PagewellError } from '../failures/errors.js';
import { fileError } from '../failures/file-error.js';
import type { BatchItem } from '../reader/results.js';
import { quote } from '../text/quote.js';
import { cannotWrite } from './files.js';
import { print, printNote, printWarnings } from './terminal.js';

/** Says which requested URL became which file, since file names come from final URLs. */
const MANIFEST_NAME = 'pagewell-manifest.jsonl';

/** One line for each save. `variant` holds the file name's tags, such as `.full`. */
const manifestLine = z.object({ version: z.literal(1), url: z.string(), variant: z.string(), file: z.string() });

export const interrupted = () =>
  new PagewellError('CANCELLED', 'Interrupted. To resume, run the command again with --skip-existing.');

/** A shell leaves the `~` of `--out-dir=~/docs` as it is. */
export const folderPathOf = (outDir: string): string => resolve(outDir.replace(/^~(?=$|[\\/])/, homedir()));

/** Fails once, before anything is fetched. It writes, since permissions say nothing of a read-only or full disk. */
export async function requireWritable(folder: string, advice = 'Choose another --out-dir.'): Promise<void> {
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await rmdir(await mkdtemp(join(folder, '.pagewell-')));
  } catch (cause) {
    throw fileError('write to', folder, cause, advice);
  }
}

/** A killed run can leave half a line; its page is simply read again. A line's end is written before it, so it spoils no other. */
export function parseLine<Line>(schema: z.ZodType<Line>, line: string): Line | undefined {
  try {
    return schema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

/** The name of each URL's file from earlier runs, where that is still there. */
export async function savedFilesIn(folder: string, variant: string): Promise<Map<string, string>> {
  const path = join(folder, MANIFEST_NAME);
  const text = await readFile(path, 'utf8').catch((cause) =>
    cause.code === 'ENOENT' ? '' : Promise.reject(fileError('read', path, cause)),
  );
  const lines = text.split('\n').flatMap((line) => parseLine(manifestLine, line) ?? []);
  const present = lines.filter((saved) => saved.variant === variant && existsSync(join(folder, saved.file)));
  return new Map(present.map(({ url, file }) => [url, file]));
}

/** Tells how a page ended: the manifest and stdout get its path, and stderr its failure and warnings. */
export const createPageLog =
  (variant: string, printsPaths: boolean) =>
  async ({ url, savedPath, errorCode, error, warnings = [] }: Omit<BatchItem, 'status'>): Promise<void> => {
    if (error) printNote(`${quote(url)} failed. ${errorCode}: ${error}`);
    printWarnings(warnings.map((warning) => `${quote(url)}: ${warning}`));
    if (!savedPath) return;
    const manifest = join(dirname(savedPath), MANIFEST_NAME);
    const line = JSON.stringify({ version: 1, url, variant, file: basename(savedPath) });
    await appendFile(manifest, `\n${line}`, { mode: 0o600 }).catch(cannotWrite(manifest));
    if (printsPaths) print(`${savedPath}\n`);
  };
