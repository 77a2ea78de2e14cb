import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { pagewell, scratchFolder } from '../support/command.js';
import { startOrigin } from '../support/origin.js';
import { describeWith } from '../support/programs.js';
import { startProxy } from '../support/proxy.js';
import { startRedis } from '../support/redis.js';

/** Each subject is checked by itself, so one run serves several. */
async function doctor(env = {}) {
  const { stdout, stderr, code } = await pagewell(['doctor'], {
    env: { PAGEWELL_OUTPUT_DIR: scratchFolder(), PAGEWELL_RENDER: 'never', ...env },
  });
  expect({ stderr, code }).toEqual({ stderr: '', code: /^ +FAIL/m.test(stdout) ? 1 : 0 });
  expect(stdout).not.toContain('hunter2');
  return stdout.replace(/ +/g, ' ');
}

async function closedAddress() {
  const origin = await startOrigin();
  await origin.close();
  return `127.0.0.1:${origin.port}`;
}

test('shows each setting with its origin, only notes what HTTP mode would refuse, and leaves no file', async () => {
  const folder = scratchFolder();
  const report = await doctor({
    WEB2MD_MAX_BODY_MB: '900',
    PORT: '8080',
    HOST: '0.0.0.0',
    PAGEWELL_OUTPUT_DIR: folder,
  });
  expect(report).toContain('PAGEWELL_MAX_BODY_MB 50 from WEB2MD_MAX_BODY_MB\n');
  expect(report).toContain('PAGEWELL_PORT 8080 from PORT\n');
  expect(report).toContain('PAGEWELL_LOG_LEVEL "info" default\n');
  for (const check of ['Node', 'Output folder', 'Proxy', 'Browser', 'Redis']) expect(report).toContain(`ok ${check}`);
  expect(report).toMatch(/note HTTP mode .*ALLOW_REMOTE/);
  expect(report).not.toContain('FAIL');
  expect(readdirSync(folder)).toEqual([]);
});

test('reports every bad setting and a mistyped name, shows no secret in them, and still runs the checks', async () => {
  const address = await closedAddress();
  const report = await doctor({
    FETCH_TIMEOUT_MS: 'soon',
    LOG_FORMAT: '\x1b[2Jxml',
    PAGEWELL_OUTPUT_FOLDER: '/tmp',
    API_KEY: 'hunter2 é',
    HTTP_PROXY: `socks5://me:hunter2@${address}`,
    OAUTH_JWKS_URL: `htp://me:hunter2@${address}`,
    PAGEWELL_REDIS_URL: `:hunter2@${address}`,
    PAGEWELL_FETCH_BLOCKED_HOSTS: '10.0.0.0/99',
  });
  for (const start of ['FETCH_TIMEOUT_MS is "soon"', 'LOG_FORMAT', 'API_KEY', 'OAUTH_JWKS_URL', 'PAGEWELL_REDIS_URL']) {
    expect(report).toContain(`FAIL Settings ${start}`);
  }
  expect(report).toContain('FAIL Fetch rules');
  expect(report).toContain('"PAGEWELL_OUTPUT_FOLDER" is no setting');
  expect(report).toContain('ok Node');
  expect(report).not.toContain('\x1b');
});

test('fails on paths that lead to no folder and no program, and on a password that does not decode', async () => {
  const file = join(scratchFolder(), 'file');
  writeFileSync(file, '');
  const report = await doctor({
    PAGEWELL_OUTPUT_DIR: join(file, 'pages'),
    PAGEWELL_RENDER: 'auto',
    PAGEWELL_BROWSER_PATH: '/no/such/browser',
    PAGEWELL_TESSERACT_PATH: '/no/such/tesseract',
    PAGEWELL_REDIS_URL: `redis://:hunter2%@${await closedAddress()}`,
  });
  expect(report).toMatch(/FAIL Output folder Could not write to .*ENOTDIR/);
  expect(report).toMatch(/FAIL Browser .*not a program/);
  expect(report).toMatch(/FAIL OCR .*not a program/);
  expect(report).toContain('FAIL Redis');
});

test('tells what is up from what is down, sends nothing through a proxy, and shows no valid secret', async () => {
  const proxy = await startProxy();
  onTestFinished(() => proxy.close());
  const address = await closedAddress();
  const report = await doctor({
    HTTP_PROXY: proxy.address,
    HTTPS_PROXY: `http://me:hunter2@${address}`,
    PAGEWELL_REDIS_URL: `redis://:hunter2@${address}`,
    PAGEWELL_RENDER: 'auto',
    PAGEWELL_BROWSER_PATH: process.execPath,
    ACCESS_TOKENS: 'hunter2-one,hunter2-two',
    API_KEY: 'hunter2',
    OAUTH_CLIENT_SECRET: 'hunter2',
    OAUTH_JWKS_URL: `http://me:hunter2@${address}/keys`,
  });
  expect(report).toContain(`ok Proxy HTTP_PROXY (${proxy.address})`);
  expect(report).toMatch(/FAIL Proxy HTTPS_PROXY .*ECONNREFUSED/);
  expect(report).toMatch(/FAIL Redis .*ECONNREFUSED/);
  expect(report).toMatch(/FAIL Browser .*did not start/);
  expect(proxy.requests).toEqual([]);
});

describeWith('Tesseract', 'doctor with Tesseract', (path) => {
  test.each([
    ['eng', /ok OCR .* reads scans in eng/],
    [' eng + tlh ', /FAIL OCR .*no data for "tlh"/],
  ])('checks the languages %j', async (languages, finding) => {
    expect(await doctor({ PAGEWELL_TESSERACT_PATH: path, PAGEWELL_OCR_LANGUAGES: languages })).toMatch(finding);
  });
});

describeWith('Chromium', 'doctor with a browser', (path) => {
  test('starts it', async () => {
    const report = await doctor({ PAGEWELL_RENDER: 'auto', PAGEWELL_BROWSER_PATH: path });
    expect(report).toMatch(/ok Browser .* starts, version \d+/);
    expect(report).not.toContain('FAIL');
  });
});

describeWith('Redis', 'doctor with Redis', (program) => {
  test('tells a sound one from one that evicts, refuses the password or hangs', async () => {
    const [sound, evicting, hung] = await Promise.all([1, 2, 3].map(() => startRedis(program)));
    onTestFinished(() => Promise.all([sound, evicting, hung].map((redis) => redis.close())));
    await evicting.client.config('SET', 'maxmemory-policy', 'allkeys-lru');
    hung.freeze();
    const urls = [sound.url, sound.url.replace(sound.password, 'wrong'), evicting.url, hung.url];
    expect(await Promise.all(urls.map((url) => doctor({ PAGEWELL_REDIS_URL: url })))).toEqual(
      [
        /ok Redis .* answers/,
        /FAIL Redis .*WRONGPASS/,
        /note Redis .*noeviction/,
        /FAIL Redis .*(no answer|timed out)/,
      ].map((finding) => expect.stringMatching(finding)),
    );
  });
});
