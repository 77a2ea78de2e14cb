// Installs the built package outside the checkout, and prints the size of its files by part.
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { npm } from './release/npm.mjs';

/** The parts that most users never load, by the path of a file, or of a module that is bundled into one. */
const PARTS = {
  Browser: /playwright-core|src\/browser\//,
  PDF: /cmaps|unpdf|src\/pdf\//,
  Office: /dingbat|postal-mime|adm-zip|cfb|adler-32|crc-32|numfmt|src\/office\//,
  'Structured text': /jsonc-parser|\/structure\//,
  Redis: /redis|bullmq|msgpackr|luxon|cron-parser|denque|semver|cluster-key-slot/,
  'HTTP and web page': /hono|jose|rate-limiter|dist\/web\/|src\/http\//,
};
/** esbuild writes each bundled module's path above it. */
const MODULE_START = /^(?=\/\/ (?:src|\S*node_modules)\/\S+$)/m;

const folder = mkdtempSync(join(tmpdir(), 'pagewell-size-'));
try {
  const { scripts, ...fields } = JSON.parse(readFileSync('package.json', 'utf8'));
  writeFileSync(join(folder, 'package.json'), JSON.stringify(fields));
  cpSync('dist', join(folder, 'dist'), { recursive: true });
  const [{ filename, size }] = JSON.parse(npm(['pack', '--json'], folder));
  const prefix = join(folder, 'user');
  npm(['install', '--prefix', prefix, join(folder, filename)]);

  const bytes = {};
  const add = (path, count) => {
    const part = Object.keys(PARTS).find((name) => PARTS[name].test(path)) ?? 'Everything else';
    bytes[part] = (bytes[part] ?? 0) + count;
  };
  for (const path of readdirSync(prefix, { recursive: true })) {
    const stats = statSync(join(prefix, path));
    if (/pagewell\/dist\/[^/]+\.js$/.test(path)) {
      const modules = readFileSync(join(prefix, path), 'utf8').split(MODULE_START);
      for (const code of modules) add(code.split('\n', 1)[0], Buffer.byteLength(code));
    } else if (stats.isFile() && !path.includes('.bin/')) add(path, stats.size);
  }
  const total = Object.values(bytes).reduce((sum, count) => sum + count);
  const rows = Object.entries({ ...bytes, Total: total });
  console.table(
    rows.map(([part, count]) => ({ part, MB: +(count / 1e6).toFixed(1), '%': Math.round((100 * count) / total) })),
  );
  const packages = Object.keys(JSON.parse(readFileSync(join(prefix, 'package-lock.json'), 'utf8')).packages).length - 1;
  console.log(`${packages} packages; the tarball is ${(size / 1e6).toFixed(1)} MB.`);
} finally {
  rmSync(folder, { recursive: true });
}
