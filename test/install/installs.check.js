import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { loadPacker } from '../../scripts/release/packer.mjs';
import { describeWith } from '../support/programs.js';
import { connectTo, expectEveryFormat, startSite } from './site.js';
import { copyCheckout, createWorkspace, run } from './workspace.js';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const workspace = createWorkspace();
const checkout = join(workspace, 'checkout');
const gitUrl = `git+${pathToFileURL(checkout)}`;
const tarball = `pagewell-${version}.tgz`;
const release = (file) => join(checkout, 'release', file);
let site;

const CONSUMER = `import { convertHtml, createReader, PagewellError, type ReadResult } from 'pagewell';

const reader = createReader({ allowLocalFetch: true });
export const result: ReadResult = await reader.read(URL_TO_READ, { mode: 'full' });
export const isOurs: boolean = new Error() instanceof PagewellError;
export const mistakes = () => [
  // @ts-expect-error
  reader.read('', { mode: 'everything' }),
  // @ts-expect-error
  createReader({ cacheTtlS: 'long' }),
  // @ts-expect-error
  result.totalChars.length,
];
await reader.close();
console.log(result.title, convertHtml('<h1>Ebb</h1>', { mode: 'full' }).markdown);
`;

const SOURCES = {
  'a tarball': [join(workspace, tarball)],
  'a git URL': [gitUrl],
  "the release's tarball, globally": ['--global', release(tarball)],
  'a git URL, globally': ['--global', '--install-links', gitUrl],
};

async function install(name) {
  const prefix = join(workspace, name);
  mkdirSync(prefix);
  await run('npm', ['install', '--prefix', prefix, '--no-audit', '--no-fund', ...SOURCES[name]], { cwd: prefix });
}

/** From the build that is there already. An install from git makes its own. */
async function pack() {
  if (!existsSync('dist/types')) await run(process.execPath, ['scripts/write-types.mjs']);
  cpSync('dist', join(checkout, 'dist'), { recursive: true });
  // npm 10 builds again in spite of the flag.
  symlinkSync(resolve('node_modules'), join(checkout, 'node_modules'));
  await run('npm', ['pack', '--ignore-scripts', '--pack-destination', workspace], { cwd: checkout });
  const env = { GITHUB_REPOSITORY: 'test-owner/test-repository' };
  await run('npm', ['run', 'package', '--ignore-scripts'], { cwd: checkout, env });
}

beforeAll(async () => {
  site = await startSite();
  await copyCheckout(checkout);
  const packed = pack();
  await Promise.all(
    Object.keys(SOURCES).map((name) => (name.includes('git') ? install(name) : packed.then(() => install(name)))),
  );
});
afterAll(async () => {
  await site.close();
  rmSync(workspace, { recursive: true, force: true });
});

describe.each(Object.entries(SOURCES))('installed from %s', (name, installArguments) => {
  const isGlobal = installArguments.includes('--global');
  const prefix = join(workspace, name);
  const command = join(prefix, isGlobal ? 'bin' : 'node_modules/.bin', 'pagewell');
  const pagewell = (args, env) => run(command, args, { cwd: prefix, env: { ALLOW_LOCAL_FETCH: 'true', ...env } });

  test.each(['process', 'threads'])('the command reads a PDF in a %s worker', async (mode) => {
    expect(await pagewell([site.url('/tides.pdf')], { TRANSFORM_WORKER_MODE: mode })).toContain('tide');
  });

  test('its own configuration starts a server that reads every format', async () => {
    const { mcpServers } = JSON.parse(await pagewell(['config', 'generic']));
    await expectEveryFormat(await connectTo({ ...mcpServers.pagewell, env: { ALLOW_LOCAL_FETCH: 'true' } }), site);
  });

  test('it serves the web page', async () => {
    const server = spawn(command, ['--http'], { cwd: prefix, env: { PATH: process.env.PATH, PORT: '0' } });
    onTestFinished(() => server.kill());
    let log = '';
    server.stderr.on('data', (chunk) => {
      log += chunk;
    });
    await expect.poll(() => log, { timeout: 60_000 }).toMatch(/is listening.*\n/);
    const url = /http:[^"\s]+/.exec(log)[0];
    const assets = [...(await (await fetch(url)).text()).matchAll(/(?:src|href)="(.+?)"/g)].map(([, path]) => path);
    expect(assets).toContain('app.js');
    for (const path of assets) expect((await fetch(new URL(path, url))).status, path).toBe(200);
  });

  describeWith('Chromium', 'with a browser', (browser) => {
    test('it renders a page', async () => {
      const env = { PAGEWELL_RENDER: 'auto', PAGEWELL_BROWSER_PATH: browser };
      expect(await pagewell([site.url('/scripted'), '--render', 'always'], env)).toContain('42 fathoms');
    });
  });

  if (isGlobal) return;
  test("a strict program compiles against the library's types, and runs", async () => {
    writeFileSync(join(prefix, 'main.mts'), CONSUMER.replace('URL_TO_READ', JSON.stringify(site.url('/page'))));
    const flags = ['--strict', '--exactOptionalPropertyTypes', '--skipLibCheck', 'false', '--module', 'nodenext'];
    await run(resolve('node_modules/.bin/tsc'), [...flags, 'main.mts'], { cwd: prefix });
    expect(await run(process.execPath, ['main.mjs'], { cwd: prefix })).toContain('Tides # Ebb');
  });
});

describe('the release', () => {
  test('SHA256SUMS lists every file', () => {
    const files = readdirSync(release('')).filter((file) => file !== 'SHA256SUMS');
    expect(files).toEqual([`pagewell-${version}.mcpb`, tarball, 'server.json']);
    const hashOf = (file) =>
      createHash('sha256')
        .update(readFileSync(release(file)))
        .digest('hex');
    expect(readFileSync(release('SHA256SUMS'), 'utf8')).toBe(
      files.map((file) => `${hashOf(file)}  ${file}\n`).join(''),
    );
  });

  test('server.json agrees with the tarball', async () => {
    const text = readFileSync(release('server.json'), 'utf8');
    const packed = JSON.parse(await run('tar', ['-xzOf', release(tarball), 'package/package.json']));
    expect(text).not.toContain('PLACEHOLDER');
    expect(packed.repository.url).toBe('git+https://github.com/test-owner/test-repository.git');
    expect(packed.mcpName).toBe('io.github.test-owner/pagewell');
    const server = JSON.parse(text);
    expect(server).toMatchObject({ name: packed.mcpName, version, packages: [{ identifier: packed.name, version }] });
    expect(server.description.length).toBeLessThanOrEqual(100);
  });
});

describe('the Claude Desktop bundle', () => {
  const extensionPath = join(workspace, 'Claude Extensions');
  let packer;
  let manifest;

  beforeAll(async () => {
    packer = await loadPacker();
    const mcpbPath = release(`pagewell-${version}.mcpb`);
    expect(await packer.unpackExtension({ mcpbPath, outputDir: extensionPath, silent: true })).toBe(true);
    manifest = JSON.parse(readFileSync(join(extensionPath, 'manifest.json'), 'utf8'));
  });

  const configFor = (userConfig) =>
    packer.getMcpConfigForManifest({ manifest, extensionPath, userConfig, systemDirs: {}, pathSeparator: '/' });

  test('with its fields left empty, it offers its tools and refuses local addresses', async () => {
    const server = await connectTo(await configFor({}));
    expect(manifest).toMatchObject({ version, author: { name: 'test-owner' } });
    expect(server.toolNames).toEqual(manifest.tools.map(({ name }) => name));
    expect((await server.read({ url: site.url('/page') })).text).toContain('BLOCKED_ADDRESS');
  });

  test('with local access and a folder, it reads every format and saves it', async () => {
    const output = join(workspace, 'saved pages');
    const server = await connectTo(await configFor({ allow_local: true, output_dir: output, proxy: '' }));
    await expectEveryFormat(server, site);
    const { savedPath } = (await server.read({ url: site.url('/page') })).fields;
    expect(savedPath.startsWith(output) && existsSync(savedPath)).toBe(true);
  });

  test('its sensitive proxy field sets both variables', async () => {
    const proxy = 'http://user:secret@127.0.0.1:3128';
    expect((await configFor({ proxy })).env).toMatchObject({ HTTP_PROXY: proxy, HTTPS_PROXY: proxy });
    expect(manifest.user_config.proxy.sensitive).toBe(true);
  });
});
