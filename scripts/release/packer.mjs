import { existsSync, mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { npm } from './npm.mjs';

const PACKER = '@anthropic-ai/mcpb';
const VERSION = '2.1.2';

/** The official bundle packer. Only a release needs it, so it is fetched here and not by `npm ci`. */
export async function loadPacker() {
  const folder = resolve('.cache', `mcpb-${VERSION}`);
  if (!existsSync(join(folder, 'package-lock.json'))) {
    mkdirSync(folder, { recursive: true });
    npm(['install', '--prefix', folder, '--ignore-scripts', `${PACKER}@${VERSION}`]);
  }
  return import(pathToFileURL(createRequire(join(folder, 'package.json')).resolve(PACKER)));
}
