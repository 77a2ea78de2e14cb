import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pageLine } from '../../crawl/map.js';
import { type OutlineNode, outlineOf } from '../../crawl/outline.js';
import { UNTRUSTED_COMMENT } from '../../document/front-matter.js';
import { fileError } from '../../failures/file-error.js';
import { formatAddress } from '../../markdown/addresses.js';
import { writeAtomically } from '../../reader/saved/atomic-write.js';
import { tagOf } from './journal.js';
import type { SavedSite } from './local-links.js';

/** Lists the pages in the site's own order and grouping, and gives the file's path. */
export async function writeIndex(folder: string, { catalog, files }: SavedSite, variant: string): Promise<string> {
  function linesOf({ entry, title, children }: OutlineNode, depth: number): string {
    const file = entry && files.get(entry);
    const line = pageLine({ url: file ?? entry?.url, title, depth });
    const below = children.map((child) => linesOf(child, depth + 1));
    return (entry && !file ? `${line.trimEnd()} (not saved)\n` : line) + below.join('');
  }
  const head = `# Pages of <${formatAddress(catalog.scope)}>\n\n${UNTRUSTED_COMMENT}\n\n`;
  const outline = await outlineOf(catalog, (entry) => entry.isShown || entry.state === 'failed');
  const lines = outline.children.map((node) => linesOf(node, 0));

  let path = join(folder, `index${variant}.md`);
  try {
    // That name may be the user's, or another site's.
    const isTaken = existsSync(path) && !(await readFile(path, 'utf8')).startsWith(head);
    if (isTaken) path = join(folder, `index-${tagOf(catalog.scope, variant)}.md`);
    await writeAtomically(path, head + lines.join(''));
  } catch (cause) {
    throw fileError('write', path, cause);
  }
  return path;
}
