import { cp } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const FILES = [
  'LICENSE',
  'NOTICE',
  'ThirdPartyNotices.txt',
  'browsers.json',
  'index.js',
  'index.mjs',
  'package.json',
  'lib/bootstrap.js',
  'lib/coreBundle.js',
  'lib/utilsBundle.js',
  'lib/utilsBundle.js.LICENSE',
];

/**
 * Copies, unchanged, the half of playwright-core that drives a browser. The rest is its types, viewers and installers.
 * It finds its own files by their paths, so it cannot be bundled.
 */
export async function copyPlaywright(targetFolder) {
  const packageFolder = dirname(createRequire(import.meta.url).resolve('playwright-core/package.json'));
  for (const file of FILES) await cp(join(packageFolder, file), join(targetFolder, file));
}
