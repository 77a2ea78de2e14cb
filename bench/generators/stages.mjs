import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));

const exportWidgets = {
  name: 'export-widgets',
  setup: (bundler) =>
    bundler.onLoad({ filter: /widgets.index\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(/^const WIDGETS/m, 'export $&'),
      loader: 'ts',
    })),
};

/** Bundles what the package does not export from a checkout's source: two stages, and the list of widgets. */
export async function loadStages(checkout = CHECKOUT) {
  const resolveDir = join(checkout, 'src/html');
  const contents = `export { convertHtml } from '../library/convert-html.js';
    export { preparePage } from './prepare.js';
    export { readThread } from './threads/index.js';
    export { WIDGETS } from './widgets/index.js';`;
  const outfile = join(CHECKOUT, '.cache', `stages-${Buffer.from(checkout).toString('base64url')}.mjs`);
  await build({
    stdin: { contents, resolveDir },
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    plugins: [exportWidgets],
  });
  return import(outfile);
}
