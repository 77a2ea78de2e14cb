import { PagewellError } from '../failures/errors.js';

export const encrypted = () =>
  new PagewellError('DOCUMENT_UNREADABLE', 'The file is encrypted. Ask the user for a copy without a password or DRM.');

/** `how` completes "The file is". */
export const broken = (how: string, cause?: unknown) =>
  new PagewellError('DOCUMENT_UNREADABLE', `The file is ${how}. Fetch it again, or look for another copy.`, { cause });

/** `how` completes "The file". */
export const tooLarge = (how: string, cause?: unknown) =>
  new PagewellError('TOO_LARGE', `The file ${how}. Look for a smaller version of it.`, { cause });

export const MAX_DEPTH = 256;

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw tooLarge(`nests its content over ${MAX_DEPTH} levels deep`);
}
