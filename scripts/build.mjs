// Bundles src/ into a few flat files in dist/, so that start-up reads few modules and lazy parts stay apart.
import { rm } from 'node:fs/promises';
import { build } from 'esbuild';
import { copyCmaps } from './copy-cmaps.mjs';

const buildServer = () =>
  build({
    entryPoints: { index: 'src/index.ts', bin: 'src/cli/bin.ts', worker: 'src/convert/worker.ts' },
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    packages: 'external',
    logLevel: 'warning',
  });

const buildWebPage = () =>
  build({
    entryPoints: ['web/app.ts', 'web/app.css', 'web/index.html', 'web/icon.svg'],
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir: 'dist/web',
    bundle: true,
    format: 'esm',
    target: ['chrome123', 'firefox120', 'safari17.5'],
    minify: true,
    logLevel: 'warning',
  });

await rm('dist', { recursive: true, force: true });
await Promise.all([buildServer(), buildWebPage(), copyCmaps('dist/cmaps')]);
