// Bundles src/ into a few flat files in dist/, so that start-up reads few modules and lazy parts stay apart.
// What package.json lists under `dependencies` is imported at run time. bundled-packages.mjs has the exceptions.
import { readFile, rm } from 'node:fs/promises';
import { build } from 'esbuild';
import { BUNDLED } from './bundled-packages.mjs';
import { copyCmaps } from './copy-cmaps.mjs';
import { copyPlaywright } from './copy-playwright.mjs';
import { copyWasm } from './copy-wasm.mjs';
import { packagesOf, requireDeclared } from './shipped-packages.mjs';
import { writeBom } from './write-bom.mjs';
import { writeNotices } from './write-notices.mjs';

const product = JSON.parse(await readFile('package.json', 'utf8'));
const installed = Object.keys(product.dependencies).filter((name) => !(name in BUNDLED));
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
    entryPoints: ['app.ts', 'math.ts', 'parsers.ts', 'search.ts', 'app.css', 'index.html', 'icon.svg'].map(
      (file) => `web/${file}`,
    ),
    // The page's policy allows no fonts.
    loader: { '.html': 'copy', '.svg': 'copy', '.woff2': 'empty' },
    alias: {
      'csv-parse/sync': 'csv-parse/browser/esm/sync',
      'node:querystring': './web/node.ts',
      'node:timers/promises': './web/node.ts',
    },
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
  copyWasm('dist'),
]);
const inputs = { ...server.metafile.inputs, ...webPage.metafile.inputs };
requireDeclared(inputs, product.dependencies);
const copied = ['node_modules/pdfjs-cmaps/cmaps/LICENSE', 'node_modules/playwright-core/lib/utilsBundle.js.LICENSE'];
const packages = await packagesOf([...Object.keys(inputs), ...copied]);
await writeNotices('dist/THIRD-PARTY-NOTICES.txt', packages);
await writeBom('dist/bom.cdx.json', product, packages);
