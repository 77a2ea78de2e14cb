import { createReadStream, existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { kindByExtension } from '../convert/format.js';
import { PagewellError } from '../failures/errors.js';
import { fileError } from '../failures/file-error.js';
import { limited } from '../net/limited.js';
import { quote } from '../text/quote.js';
import { print } from './terminal.js';

function pathOfFileUrl(url: string): string {
  try {
    return fileURLToPath(url);
  } catch (cause) {
    const message = `${quote(url)} names no file on this machine. Write file:/// with three slashes, or give the path.`;
    throw new PagewellError('INVALID_URL', message, { cause });
  }
}

/** The path that a target names, `-` for stdin, or nothing if it is a URL, with or without its scheme. */
export function localPathOf(target: string): string | undefined {
  if (/^file:\/\//i.test(target)) return pathOfFileUrl(target);
  if (target === '-' || existsSync(target)) return target;
  if (target.includes('://')) return undefined;
  const [first = ''] = target.trim().split(/[/\\?#]/);
  const looksLikeHost = /^localhost$|^[^.~].*[.:]./.test(first) && !kindByExtension(first);
  return looksLikeHost ? undefined : target;
}

/** A file's bytes, or stdin's, refused as soon as they pass the limit. */
export function readLocal(path: string, maxMb: number): Promise<Buffer> {
  const error = () =>
    new PagewellError('TOO_LARGE', `${quote(path)} is above the limit of ${maxMb} MB (PAGEWELL_MAX_BODY_MB).`);
  const source = path === '-' ? process.stdin : createReadStream(path);
  return buffer(limited(source, { bytes: maxMb * 2 ** 20, error })).catch((cause: unknown) => {
    throw fileError('read', path, cause, 'For a web page, start with https://.');
  });
}

/** Rejects with the error for a file that could not be written. */
export const cannotWrite = (path: string) => (cause: unknown) => Promise.reject(fileError('write', path, cause));

/** To the file that `-o` names, or else to stdout. */
export const emit = async (text: string, output = '-') =>
  output === '-' ? print(text) : writeFile(output, text).catch(cannotWrite(output));
