// Bundles src/ into a few flat files in dist/, so that start-up reads few modules and lazy parts stay apart.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { build } from 'esbuild';

await rm('dist', { recursive: true, force: true });
await build({
  entryPoints: Object.fromEntries(
    Object.entries({ index: 'src/index.ts', bin: 'src/cli/bin.ts', worker: 'src/convert/worker.ts' }).filter(
      ([, path]) => existsSync(path),
    ),
  ),
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  packages: 'external',
  logLevel: 'warning',
});
