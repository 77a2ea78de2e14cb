import { once } from 'node:events';
import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, it } from 'vitest';
import { pagewell, scratchFolder, spawnPagewell } from '../support/command.js';
import { hangingRoute } from '../support/pages.js';
import { startProxy } from '../support/proxy.js';
import { closedAfterTest, headersFile, redirectTo } from '../support/reading.js';
import { ANSWER_PAGE, fillers, html, list, pathsAsked, serve, serveAny, wordFor } from './sites.js';

const withMenu = (page, links) => page.replace('<main>', `<nav>${list(links)}</nav><main>`);

async function setUp() {
  const origin = await serve({
    '/docs/': html('Home', list({ 'guide.html': 'Guide' })),
    '/docs/old.html': redirectTo('/docs/api/client.html'),
    '/docs/api/client.html': html(
      'Client',
      '<h2 id="s1">Client.flush &amp; more</h2><dl><dt id="deep">deep</dt><dd>Very.</dd></dl>',
    ),
    '/docs/x.html': ANSWER_PAGE,
  });
  const code = `[a](${origin.url('/docs/x.html')})`;
  origin.routes['/docs/guide.html'] = withMenu(
    html(
      'Guide',
      `<p>Read <a href="api/client.html#s1">flush</a>, <a href="old.html#deep">deep</a>, <a href="index.html">home</a> and <a href="/shop">shop</a>, and write <code>${code}</code>.</p><pre>${code}</pre>`,
    ),
    { 'x.html': 'Upkeep' },
  );
  const folder = scratchFolder();
  const fileOf = (name) => readdirSync(folder).find((file) => file.includes(name));
  const args = [origin.url('/docs/'), '--site', '--out-dir', folder];
  return {
    origin,
    folder,
    code,
    args,
    fileOf,
    read: (name) => readFileSync(join(folder, fileOf(name)), 'utf8'),
    save: (...flags) => pagewell([...args, ...flags]),
  };
}

const pagesAsked = (origin) => pathsAsked(origin).filter((path) => path.endsWith('.html'));

it('saves every page, with an index and links that work offline', async () => {
  const { origin, code, fileOf, read, save } = await setUp();
  const { stdout, stderr, code: exitCode } = await save();
  expect([exitCode, stdout.trim().split('\n').length]).toEqual([0, 4]);
  expect(stderr).toContain('4 saved, 0 failed, 0 skipped.');
  const [home, client] = [basename(stdout.split('\n')[0]), fileOf('client')];
  expect(read('guide')).toContain(
    `Read [flush](${client}#clientflush--more), [deep](${client}#clientflush--more), [home](${home}) and [shop](${origin.url('/shop')}), and write \`${code}\`.\n\n\`\`\`\n${code}\n\`\`\``,
  );
  expect(read('index.md')).toContain(
    `- [Home](${home})\n- [Guide](${fileOf('guide')})\n  - [Upkeep](${fileOf('x.html')})`,
  );
});

it('shares its names and manifest with pages saved one by one', async () => {
  const { origin, folder, fileOf, read, save } = await setUp();
  await pagewell([origin.url('/docs/guide.html'), '--out-dir', folder]);
  writeFileSync(join(folder, 'index.md'), 'Mine');
  const result = JSON.parse((await save('--skip-existing', '--json')).stdout);
  expect(result).toMatchObject({
    succeeded: 3,
    skipped: 1,
    failed: 0,
    index: expect.stringMatching(/index-\w{8}\.md$/),
  });
  expect(read('index.md')).toBe('Mine');
  expect(read('guide')).toContain(`(${fileOf('client')}#`);
  const again = await pagewell([origin.url('/docs/x.html'), '--out-dir', folder, '--skip-existing']);
  expect(again.stderr).toContain('0 saved, 0 failed, 1 skipped');
});

it('resumes after being killed, with no request for a saved page', async () => {
  const { origin, folder, args, fileOf, read, save } = await setUp();
  const { route, arrived } = hangingRoute();
  origin.routes['/docs/x.html'] = route;
  const child = spawnPagewell(args);
  await arrived;
  await expect.poll(() => read('manifest'), { timeout: 30_000 }).toContain('client');
  await expect.poll(() => read('pagewell-site'), { timeout: 30_000 }).toContain('sameAs');
  child.kill('SIGKILL');
  await once(child, 'close');
  appendFileSync(join(folder, fileOf('pagewell-site')), '\n{"version":1,"ur');

  origin.routes['/docs/x.html'] = ANSWER_PAGE;
  origin.requests.length = 0;
  expect((await save('--skip-existing')).stderr).toContain('1 saved, 0 failed, 3 skipped.');
  expect(pagesAsked(origin).filter((path) => path !== '/docs/old.html')).toEqual(['/docs/x.html']);
  const guide = read('guide');
  expect(guide).toContain(`[deep](${fileOf('client')}#clientflush--more)`);

  rmSync(join(folder, fileOf('client')));
  expect((await save('--skip-existing')).stderr).toContain('1 saved, 0 failed, 3 skipped.');
  expect(read('guide')).toBe(guide);
});

// Its journal does not say which links act.
it.each([false, true])('resumes what release 762528f saved (with a login: %s)', async (hasLogin) => {
  const { home, files } = JSON.parse(readFileSync(new URL('../fixtures/site/saved-by-762528f.json', import.meta.url)));
  const folder = scratchFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const origin = await serve({
    '/docs/': home,
    '/docs/old.html': redirectTo('/docs/'),
    '/docs/guide.html': withMenu(html('Guide', '<p>Install it.</p>'), { 'x.html': 'Upkeep' }),
    '/docs/x.html': html('Upkeep', '<p>Take the <a href="guide.html#s1">first steps</a>.</p>'),
  });
  // The files are named after their host.
  const proxy = closedAfterTest(await startProxy({ httpPort: origin.port }));
  const args = ['http://docs.example/docs/', '--site', '--out-dir', folder, '--skip-existing'];
  const logins = headersFile(hasLogin ? { 'http://docs.example': { Cookie: 'session=1' } } : {});
  const env = { HTTP_PROXY: `http://${proxy.address}`, PAGEWELL_FETCH_HEADERS_FILE: logins };
  const { stdout, stderr, code } = await pagewell(args, { env });
  const again = hasLogin ? ['/docs/guide.html', '/docs/old.html'] : [];
  expect([code, pagesAsked(origin).sort()]).toEqual([0, [...again, '/docs/x.html']]);
  expect(stderr).toContain('1 saved, 0 failed, 2 skipped.');
  const guide = Object.keys(files).find((name) => name.includes('guide'));
  expect(readFileSync(stdout.trim(), 'utf8')).toContain(`(${guide}#first-steps)`);
});

it('names what failed, and leaves links to it on the web', async () => {
  const { origin, read, save } = await setUp();
  delete origin.routes['/docs/api/client.html'];
  const { code, stderr } = await save('--exclude', 'old');
  expect([code, stderr]).toEqual([5, expect.stringMatching(/client\.html" failed\. HTTP_STATUS/)]);
  expect(read('guide')).toContain(`[flush](${origin.url('/docs/api/client.html#s1')})`);
  expect(read('index.md')).toContain('client.html) (not saved)');
});

it('saves --max-pages more on each run, and remembers which links may act', async () => {
  const { routes, links } = fillers(9);
  const origin = await serve({
    ...routes,
    '/docs/': html('Home', list({ 'a.html': 'A' })),
    '/docs/a.html': html('A', `<a href="bye" rel="nofollow">Goodbye</a>${list(links)}`),
  });
  const args = [origin.url('/docs/'), '--site', '--out-dir', scratchFolder(), '--skip-existing'];
  expect((await pagewell([...args, '--max-pages', '2'])).stderr).toContain('2 saved, 0 failed, 0 skipped.');
  const env = { PAGEWELL_FETCH_HEADERS_FILE: headersFile({ [origin.url()]: { Cookie: 'session=1' } }) };
  expect((await pagewell([...args, '--max-pages', '2'], { env })).stderr).toContain('2 saved, 0 failed, 2 skipped.');
  expect(origin.hits('/docs/bye')).toBe(0);
});

it('finds included pages through others, which it does not save', async () => {
  const { save, fileOf } = await setUp();
  expect((await save('--include', 'api/*')).stderr).toContain('1 saved, 0 failed');
  expect(fileOf('guide')).toBeUndefined();
});

it('ends on an endless pager, and says so', async () => {
  const origin = await serveAny(({ pathname }) => {
    const number = Number(/\d+/.exec(pathname)?.[0] ?? 0);
    return html(wordFor(number), list({ [`/docs/page/${number + 1}`]: 'Older' }));
  });
  const { stderr } = await pagewell([origin.url('/docs/'), '--site', '--out-dir', scratchFolder()]);
  expect(stderr).toMatch(/endless series.*\n.*higher --max-pages.*\n.*102 saved/);
});
