import { lstat, open, readdir, unlink } from 'node:fs/promises';
import { join } from 'node:path';
import { UNTRUSTED_COMMENT } from '../../document/front-matter.js';
import { partialFileTarget } from './atomic-write.js';
import { isOurs } from './folder.js';
import { SAVED_FILE_NAME } from './slug.js';

const DAY_MS = 86_400_000;
const HEAD_BYTES = 32_768;

/** Removes the old documents that we saved, and what killed writers left. A file that resists is left alone. */
export async function removeExpired(folder: string, days: number): Promise<void> {
  for (const name of await readdir(folder)) {
    const isPartial = SAVED_FILE_NAME.test(partialFileTarget(name) ?? '');
    if (!isPartial && !SAVED_FILE_NAME.test(name)) continue;
    const path = join(folder, name);
    try {
      const stats = await lstat(path);
      const isExpired = stats.isFile() && isOurs(stats) && stats.mtimeMs < Date.now() - days * DAY_MS;
      if (isExpired && (isPartial || (await startsLikeOurs(path)))) await unlink(path);
    } catch {
      // Another process may be cleaning the same folder.
    }
  }
}

async function startsLikeOurs(path: string): Promise<boolean> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(HEAD_BYTES) });
    const head = buffer.toString('utf8', 0, bytesRead);
    return head.startsWith('---\n') && head.includes(`\n---\n${UNTRUSTED_COMMENT}\n`);
  } finally {
    await file.close();
  }
}
