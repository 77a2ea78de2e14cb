import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { BIN, pagewell, scratchFolder, spawnPagewell } from '../support/command.js';
import { startOrigin } from '../support/origin.js';
import { hangingRoute, page, paragraphs, redirectTo, sentence } from '../support/pages.js';

const SHORT = page(
  'Short',
  `${paragraphs(2)}<h2>More</h2><p>See <a href="b">the other page</a> and <img src="c.png" alt="a chart"> for more.</p>`,
);

let origin;
beforeAll(async () => {
  origin = await startOrigin({
    '/short': SHORT,
    '/long': page('Long', paragraphs(2000)),
    '/moved': redirectTo('/short?moved'),
  });
});
afterAll(() => origin.close());

describe('pagewell <url|file|->', () => {
  it('prints the whole document', async () => {
    const { stdout, stderr, code } = await pagewell([origin.url('/long')]);
    expect({ stderr, code }).toEqual({ stderr: '', code: 0 });
    expect(stdout.startsWith('---\nurl: ') && stdout.endsWith(`${sentence(1999)}\n`)).toBe(true);
  });

  it("takes the tool's arguments as flags, in either spelling", async () => {
    const url = origin.url('/short');
    const { stdout } = await pagewell([url, '--section', 'more', '--links=none', '--images', 'false', '--json']);
    expect(JSON.parse(stdout).markdown).toMatch(/## More\n\nSee the other page and [^!]*$/);
    const cut = await pagewell([url, '--maxChars', '200']);
    expect(cut.stderr).toContain(`--start-index ${cut.stdout.length} --content-hash`);
  });

  it('reads files and stdin, and writes to a file', async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'my page.html'), SHORT);
    expect(await pagewell(['my page.html', '-o', 'out.md'], { cwd })).toMatchObject({ stdout: '', code: 0 });
    expect(readFileSync(join(cwd, 'out.md'), 'utf8')).toContain('[the other page](b)');
    const input = 'A <b>bold</b> start, and <a href="b">a link</a>';
    const piped = await pagewell(['-', '--base-url', 'https://example.com/a'], { input });
    expect(piped.stdout).toMatch(/^url: https:\/\/example.com\/a$.*\(https:\/\/example.com\/b\)/ms);
    expect(piped.stdout).toContain('A **bold** start');
    expect((await pagewell(['-', '--mode', 'raw'], { input: SHORT })).stderr).toContain('needs a URL');
  });

  it.each([
    [['--bogus'], 2, '--bogus'],
    [['/short', '--mode', 'all'], 2, 'mode'],
    [['ftp://example.com'], 2, 'INVALID_URL'],
    [['/short', '/long'], 2, '--out-dir'],
    [['/short', '--out-dir', 'out', '--max-chars', '200'], 2, '--max-chars applies to one page'],
    [['/short', 'package.json', '--out-dir', 'out'], 2, 'is a file'],
    [['file:///a%2Fb.html'], 2, 'names no file'],
    [['/short', '--stdio'], 2, 'start a server'],
    [['/missing'], 3, '404'],
    [['absent.html'], 3, 'no such file'],
    [['/short', '-o', 'absent/out.md'], 3, 'Could not write'],
    [['/short', '--section', 'absent'], 4, 'SECTION_NOT_FOUND'],
  ])('fails on %j with exit code %i', async (args, code, cause) => {
    const result = await pagewell(args.map((arg) => (arg[0] === '/' ? origin.url(arg) : arg)));
    expect(result).toEqual({ code, stdout: '', stderr: expect.stringContaining(cause) });
  });

  it('explains what extraction kept', async () => {
    const { stdout } = await pagewell(['--explain', origin.url('/short')]);
    expect(stdout).toMatch(/^dropped +0\.\d\d +nav +"Home Pricing plans"\n +score: \w+\.\w+ -?\d/m);
    expect(stdout).toMatch(/^kept +[01]\.\d\d +p +"Paragraph 0/m);
    const blocks = JSON.parse((await pagewell(['--explain', '-', '--json'], { input: SHORT })).stdout);
    expect(blocks).toContainEqual({
      text: 'More',
      tag: 'h2',
      score: expect.any(Number),
      kept: true,
      reason: expect.stringMatching(/^(rule|score): /),
    });
  });

  it('has help and a version', async () => {
    expect((await pagewell(['--help'])).stdout).toMatch(/--max-chars.*Exit codes/s);
    expect((await pagewell(['--version'])).stdout.trim()).toBe(JSON.parse(readFileSync('package.json')).version);
  });

  it('ends quietly on a closed pipe', async () => {
    const child = spawnPagewell([origin.url('/long')]);
    child.stdout.once('data', () => child.stdout.destroy());
    expect(await Promise.all([text(child.stderr), once(child, 'exit')])).toEqual(['', [0, null]]);
  });

  it.runIf(process.platform === 'linux')("shows a page's escape sequences to a terminal as text", () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'log.txt'), 'before \u001b]0;title\u0007 after');
    const { stdout } = spawnSync('script', ['-qec', `"${process.execPath}" "${BIN}" log.txt`, '/dev/null'], {
      cwd,
      encoding: 'utf8',
    });
    expect(stdout).toContain('before \\x1b]0;title\\x07 after');
  });
});

describe('pagewell --out-dir', () => {
  it('saves any number of URLs, reports failures, and resumes', async () => {
    const cwd = scratchFolder();
    const urls = [...Array.from({ length: 25 }, (_, n) => `/short?${n}`), '/moved', '/later'].map(origin.url);
    const first = await pagewell([...urls, '--out-dir', 'out'], { cwd });
    expect(first).toMatchObject({
      code: 5,
      stderr: expect.stringMatching(/later" failed.*26 saved, 1 failed, 0 skipped/s),
    });

    origin.routes['/later'] = SHORT;
    rmSync(first.stdout.split('\n')[0]);
    const second = await pagewell([...urls, '--out-dir', 'out', '--skip-existing', '--json'], { cwd });
    expect(JSON.parse(second.stdout)).toMatchObject({ total: 27, succeeded: 2, failed: 0, skipped: 25 });
    expect(origin.hits('/moved')).toBe(1);
    expect(readdirSync(join(cwd, 'out'))).toHaveLength(28);
  });

  it('stops at Ctrl-C with one line', async () => {
    const { route, arrived } = hangingRoute();
    origin.routes['/hang'] = route;
    const urls = Array.from({ length: 30 }, (_, n) => origin.url(`/hang?${n}`));
    const child = spawnPagewell([...urls, '--out-dir', scratchFolder()]);
    await arrived;
    child.kill('SIGINT');
    const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
    expect({ stderr, code }).toEqual({ stderr: expect.stringMatching(/^.*--skip-existing\.\n$/), code: 130 });
  });

  it('resumes from a manifest of format 1', async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'a.md'), 'saved');
    writeFileSync(
      join(folder, 'pagewell-manifest.jsonl'),
      `{"version":1,"url":"${origin.url('/short')}","variant":"","file":"a.md"}\n{"vers`,
    );
    const run = async (...flags) =>
      (await pagewell([origin.url('/short'), '--out-dir', folder, '--skip-existing', ...flags])).stderr;
    expect(await run()).toContain('0 saved, 0 failed, 1 skipped');
    expect(await run('--mode', 'full')).toContain('1 saved');
    expect(await run('--mode', 'full')).toContain('1 skipped');
  });

  it('reads a list as Windows saves it', async () => {
    const cwd = scratchFolder();
    const [a, b, c, d] = ['a', 'b', 'c', 'd'].map((name) => origin.url(`/short?${name}`));
    writeFileSync(
      join(cwd, 'list.txt'),
      `\uFEFF# To read\r\n\r\n  ${a}  # the first\r\n- <${b}>\r\n"${c}", ${d}\r\n${a}`,
      'utf16le',
    );
    const { items } = JSON.parse(
      (await pagewell(['--input', 'list.txt', '--out-dir', 'out', '--json'], { cwd })).stdout,
    );
    expect(items.map(({ url }) => url)).toEqual([a, b, c, d]);
  });
});

it("prints what the manual's sample shows", async () => {
  const [, args, shown] = /^\$ pagewell (.*?)\n(.*?)^````$/ms.exec(readFileSync('docs/reading.md', 'utf8'));
  const withoutTime = (text) => text.replace(/^fetched_at: .*/m, '');
  expect(withoutTime((await pagewell(args.split(' '))).stdout)).toBe(withoutTime(shown));
});
