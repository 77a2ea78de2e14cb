import { createHash } from 'node:crypto';
import { once } from 'node:events';
import {
  chmodSync,
  chownSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  utimesSync,
  watch,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { pagewell, scratchFolder, spawnPagewell } from '../support/command.js';
import { connect } from '../support/mcp.js';
import { respond, startOrigin } from '../support/origin.js';
import { page, paragraphs } from '../support/pages.js';

const BIG_TEXT = `${'0123456789'.repeat(10)}\n`.repeat(200_000);
const uid = process.getuid();

let origin;
beforeAll(async () => {
  origin = await startOrigin({ '/docs/a.html': page('A', paragraphs(2)), '/big': respond('text/plain', BIG_TEXT) });
});
afterAll(() => origin.close());

async function save(env, path = '/docs/a.html') {
  const server = await connect('2025', { env });
  const { fields } = await server.call('fetch-batch', { urls: [origin.url(path)], returnContent: false });
  await server.close();
  return { ...fields.items[0], stderr: server.stderr() };
}

describe('saved documents', () => {
  it('are named by host, path and a hash of the URL with its query', async () => {
    const temp = scratchFolder();
    const hash = createHash('sha256').update(origin.url('/docs/a.html?v=1')).digest('hex').slice(0, 16);
    const { savedPath } = await save({ TMPDIR: temp }, '/docs/a.html?v=1#top');
    expect(savedPath).toBe(join(temp, `pagewell-${uid}`, `127.0.0.1-${origin.port}_docs-a.html-${hash}.md`));

    const odd = `/..%2F..%2F:*%3F%22%00${'é'.repeat(200)}${'x'.repeat(400)}`;
    origin.routes[new URL(origin.url(odd)).pathname] = page('Odd', paragraphs(2));
    expect(basename((await save({ TMPDIR: temp }, odd)).savedPath)).toMatch(/^[\w.-]{1,130}$/);
  });

  it('go to a valid runtime folder, or to a chosen one with only a warning if it is open', async () => {
    const [runtime, temp, home] = [scratchFolder(), scratchFolder(), scratchFolder()];
    const env = { XDG_RUNTIME_DIR: runtime, TMPDIR: temp, HOME: home };
    expect(dirname((await save(env)).savedPath)).toBe(join(runtime, 'pagewell'));
    chmodSync(runtime, 0o777);
    expect((await save(env)).savedPath).toContain(temp);
    chmodSync(home, 0o755);
    const chosen = await save({ ...env, PAGEWELL_OUTPUT_DIR: '~' });
    expect([dirname(chosen.savedPath), chosen.stderr]).toEqual([home, expect.stringContaining('Other users can open')]);
  });

  it("are refused a default folder that is a symlink or someone else's", async () => {
    const [temp, elsewhere] = [scratchFolder(), scratchFolder()];
    symlinkSync(elsewhere, join(temp, `pagewell-${uid}`));
    expect((await save({ TMPDIR: temp })).error).toContain('is a symlink');
    expect(readdirSync(elsewhere)).toEqual([]);
    // Only root can give a folder away.
    if (uid !== 0) return;
    mkdirSync(join(elsewhere, 'pagewell-0'));
    chownSync(join(elsewhere, 'pagewell-0'), 12345, 12345);
    expect((await save({ TMPDIR: elsewhere })).error).toContain('another user');
  });

  it.each([
    ['the default folder', false, undefined, true],
    ['the default folder with retention off', false, '0', false],
    ['a chosen folder', true, undefined, false],
    ['a chosen folder with retention set', true, '5', true],
  ])('expire as they should in %s, and no other file does', async (_where, isChosen, days, expires) => {
    const temp = scratchFolder();
    const env = { TMPDIR: temp, PAGEWELL_OUTPUT_DIR: isChosen ? temp : '', PAGEWELL_RETENTION_DAYS: days ?? '' };
    const { savedPath } = await save(env);
    const folder = dirname(savedPath);
    writeFileSync(join(folder, 'my-copy.md'), readFileSync(savedPath));
    writeFileSync(join(folder, 'host_path-0123456789abcdef.md'), 'My own notes');
    const before = readdirSync(folder);
    const old = new Date(Date.now() - 8 * 86_400_000);
    for (const name of before) utimesSync(join(folder, name), old, old);
    await save(env, '/docs/a.html?new');
    const after = readdirSync(folder);
    expect(before.filter((name) => !after.includes(name))).toEqual(expires ? [basename(savedPath)] : []);
  });

  it('stay whole when two processes save one URL', async () => {
    const folder = scratchFolder();
    const [one, other] = await Promise.all([1, 2].map(() => save({ PAGEWELL_OUTPUT_DIR: folder }, '/big')));
    expect([other.savedPath, ...readdirSync(folder)]).toEqual([one.savedPath, basename(one.savedPath)]);
    expect(readFileSync(one.savedPath, 'utf8').length).toBe(one.totalChars);
  });

  it('are never partial after a kill in mid-write', async () => {
    const folder = scratchFolder();
    const args = [origin.url('/big'), '--out-dir', folder];
    const path = (await pagewell(args)).stdout.trim();
    const { length } = readFileSync(path);
    const child = spawnPagewell(args);
    const watcher = watch(folder, () => child.kill('SIGKILL'));
    const [, signal] = await once(child, 'exit');
    watcher.close();
    expect(signal).toBe('SIGKILL');
    expect(readdirSync(folder).filter((name) => name.endsWith('.md'))).toEqual([basename(path)]);
    expect(readFileSync(path).length).toBe(length);
  });
});
