// Bundles src/ into a few flat files in dist/, so that start-up reads few modules and lazy parts stay apart.
// What package.json lists under `dependencies` is imported at run time. Any other package is bundled.
import { readFile, rm } from 'node:fs/promises';
import { build } from 'esbuild';
import { copyCmaps } from './copy-cmaps.mjs';
import { copyPlaywright } from './copy-playwright.mjs';
import { writeNotices } from './write-notices.mjs';

const { dependencies } = JSON.parse(await readFile('package.json', 'utf8'));
// zod is installed for the library's types. Its code is bundled, which spares every start a hundred files.
const installed = Object.keys(dependencies).filter((name) => name !== 'zod');
// BullMQ's serialiser uses this native addon only if it is there.
const optional = ['msgpackr-extract'];

// Not minified, so that stack traces stay readable.
const buildServer = () =>
  build({
    entryPoints: { index: 'src/index.ts', bin: 'src/cli/bin.ts', worker: 'src/convert/worker.ts' },
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    alias: { 'playwright-core': './playwright-core/index.mjs' },
    external: [...installed, ...optional, './playwright-core/index.mjs'],
    // Bundled CommonJS packages require Node's own modules.
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module';\nconst require = requireFrom(import.meta.url);",
    },
    metafile: true,
    logLevel: 'warning',
  });

const buildWebPage = () =>
  build({
    entryPoints: ['web/app.ts', 'web/app.css', 'web/index.html', 'web/icon.svg'],
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir: 'dist/web',
    bundle: true,
    format: 'esm',
    target: ['chrome126', 'firefox126', 'safari17.5'],
    minify: true,
    metafile: true,
    logLevel: 'warning',
  });

await rm('dist', { recursive: true, force: true });
const [server, webPage] = await Promise.all([
  buildServer(),
  buildWebPage(),
  copyCmaps('dist/cmaps'),
  copyPlaywright('dist/playwright-core'),
]);
await writeNotices('dist/THIRD-PARTY-NOTICES.txt', [
  ...Object.keys({ ...server.metafile.inputs, ...webPage.metafile.inputs }),
  // unpdf carries a build of PDF.js without its licence.
  'node_modules/pdfjs-dist/',
]);
