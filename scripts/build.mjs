// Bundles src/ into a few flat files in dist/, so that start-up reads few modules and lazy parts stay apart.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { build } from 'esbuild';

await rm('dist', { recursive: true, force: true });
await build({
  entryPoints: { index: 'src/index.ts', bin: 'src/cli/bin.ts', worker: 'src/convert/worker.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  packages: 'external',
  external: ['pdf/convert', 'browser/renderer']
    .filter((path) => !existsSync(`src/${path}.ts`))
    .map((path) => `../${path}.js`),
  logLevel: 'warning',
});
if (existsSync('scripts/copy-cmaps.mjs')) await (await import('./copy-cmaps.mjs')).copyCmaps('dist/cmaps');
