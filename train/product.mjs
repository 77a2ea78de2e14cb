import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const bundle = new URL(`../.cache/train/product.mjs`, import.meta.url);
await build({
  entryPoints: [fileURLToPath(new URL('entry.ts', import.meta.url))],
  outfile: fileURLToPath(bundle),
  bundle: true,
  format: 'esm',
  platform: 'node',
  packages: 'external',
});

/** The exports of entry.ts, built from the current source. */
export const product = await import(bundle);
