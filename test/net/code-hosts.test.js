import { afterAll, afterEach, describe, expect, it, vi } from 'vitest';
import { lineRangeOf, sourceUrlOf } from '../../src/sites/index.js';
import { respond } from '../support/origin.js';
import { startProxy } from '../support/proxy.js';
import { answerWith, closedAfterTest, failureOf, openReader, pageSaying } from '../support/reading.js';
import { stubResolver } from '../support/resolver.js';
import { createAuthority, startTlsOrigin } from '../support/tls.js';

const RAW = 'raw.githubusercontent.com';
const GIST = 'gist.githubusercontent.com/me/abc123/raw';
const authority = createAuthority();
const certificate = authority.issue(['github.com', 'gist.github.com', '*.githubusercontent.com']);
const text = (body) => respond('text/plain; charset=utf-8', body);
afterEach(() => vi.restoreAllMocks());
afterAll(() => authority.remove());

/** One loopback server plays every code host, behind a loopback proxy. */
async function codeHosts(routes, options) {
  stubResolver();
  authority.trust();
  const origin = closedAfterTest(await startTlsOrigin(certificate, routes));
  const proxy = closedAfterTest(await startProxy({ httpsPort: origin.port }));
  const asked = () => origin.requests.map(({ host, path }) => host + path);
  return { asked, reader: openReader({ allowLocalFetch: false, httpsProxy: proxy.address, ...options }) };
}

describe('rewriting', () => {
  it.each([
    ['github.com/o/r/blob/feature/x/src/a%20b.ts?plain=1#L3', `${RAW}/o/r/feature/x/src/a%20b.ts`],
    ['www.github.com/o/r.js/', `${RAW}/o/r.js/HEAD/README.md`],
    ['github.com/o/r.git', `${RAW}/o/r/HEAD/README.md`],
    ['github.com/o/r?tab=readme-ov-file#usage', `${RAW}/o/r/HEAD/README.md`],
    ['gitlab.com/g/sub/p/-/blob/main/a.py?ref_type=heads', 'gitlab.com/g/sub/p/-/raw/main/a.py'],
    ['gitlab.com/g/p/blob/main/a.py', 'gitlab.com/g/p/-/raw/main/a.py'],
    ['git.example.org:8443/g/p/-/blob/v1/a.py', 'git.example.org:8443/g/p/-/raw/v1/a.py'],
    ['bitbucket.org/w/r/src/main/lib/a.go#lines-3', 'bitbucket.org/w/r/raw/main/lib/a.go'],
    ['gist.github.com/me/abc123#file-my-script-py-L3-L5', `${GIST}/my-script.py`],
  ])('turns %s into %s', (page, raw) => expect(sourceUrlOf(new URL(`https://${page}`))).toBe(`https://${raw}`));

  it.each([
    'github.com/o',
    'github.com/topics/rust',
    'github.com/o/r?tab=MIT-1-ov-file',
    'github.com/o/r/issues/1',
    'github.com/o/r/tree/main/src',
    'github.com.example.org/o/r/blob/main/a.ts',
    'gitlab.com/g/p/-/tree/main/blob/x/y',
    'bitbucket.org/w/r/src/main/lib/',
  ])('leaves %s alone', (page) => expect(sourceUrlOf(new URL(`https://${page}`))).toBe(`https://${page}`));

  it.each([
    ['L10-L20', { first: 10, last: 20 }],
    ['L20-L10', { first: 10, last: 20 }],
    ['L10', { first: 10, last: 10 }],
    ['L10-20', { first: 10, last: 20 }],
    ['L10C3-L20C8', { first: 10, last: 20 }],
    ['lines-10:20', { first: 10, last: 20 }],
    ['file-x-py-L3-L5', { first: 3, last: 5 }],
    ['L0', undefined],
    ['License', undefined],
  ])('reads #%s', (fragment, range) => expect(lineRangeOf(new URL(`https://a.test/#${fragment}`))).toEqual(range));
});

describe('reading from code hosts', () => {
  const FILE = 'https://github.com/o/r/blob/main/a.py';

  it('returns source exactly, fenced with its language, and selects lines', async () => {
    const source = 'def f():\n\treturn "```"  \n\n\n# <b>last</b>\n';
    const html = '<!doctype html>\n<p>Source, not a page</p>\n';
    const { reader } = await codeHosts({
      [`${RAW}/o/r/main/a.py`]: text(source),
      [`${RAW}/o/r/main/a.html`]: text(html),
    });
    const whole = await reader.read(FILE);
    expect(whole).toMatchObject({ url: FILE, resolvedUrl: `https://${RAW}/o/r/main/a.py`, source: 'text' });
    expect(whole.markdown).toContain(`python\n${source}\`\`\``);
    expect((await reader.read(`${FILE}#L2-L5`)).markdown).toContain(
      `python\n${source.slice('def f():\n'.length)}\`\`\``,
    );
    expect((await reader.read(FILE.replace('.py', '.html'))).markdown).toContain(`\`\`\`html\n${html}\`\`\``);
  });

  it("reads a repository's README as Markdown", async () => {
    const { reader } = await codeHosts({ [`${RAW}/o/r/HEAD/README.md`]: text('# Project\n\nHello.\n') });
    expect(await reader.read('github.com/o/r')).toMatchObject({ source: 'native-markdown', title: 'Project' });
  });

  it.each([
    ['404', answerWith(404)],
    ['an image', respond('image/png', Buffer.alloc(64))],
    ['untyped binary data', respond('application/octet-stream', Buffer.alloc(64))],
  ])('falls back to the page after %s', async (_what, route) => {
    const { reader } = await codeHosts({
      [`${RAW}/o/r/main/a.py`]: route,
      '/o/r/blob/main/a.py': pageSaying('The page.'),
    });
    expect(await reader.read(FILE)).toMatchObject({
      resolvedUrl: FILE,
      markdown: expect.stringContaining('The page.'),
    });
  });

  it('gives the fallback its own time', async () => {
    const late = (route) => (request, response) => setTimeout(route, 2500, request, response);
    const routes = { [`${RAW}/o/r/main/a.py`]: late(answerWith(404)), '/o/r/blob/main/a.py': late(text('The page.')) };
    const { reader } = await codeHosts(routes, { fetchTimeoutMs: 4900 });
    expect((await reader.read(FILE)).markdown).toContain('The page.');
  });

  it.each([429, 500, 503])('does not fall back after %i', async (status) => {
    const { reader, asked } = await codeHosts({ [`${RAW}/o/r/main/a.py`]: answerWith(status, { 'retry-after': '0' }) });
    expect((await failureOf(reader.read(FILE))).status).toBe(status);
    expect(asked().filter((url) => !url.startsWith(RAW))).toEqual([]);
  });

  it('neither leaves the allow list nor leads round the block list', async () => {
    const routes = { [`${RAW}/o/r/main/a.py`]: text('raw'), '/o/r/blob/main/a.py': pageSaying('The page.') };
    const allowing = await codeHosts(routes, { fetchAllowedHosts: ['github.com'] });
    expect((await allowing.reader.read(FILE)).resolvedUrl).toBe(FILE);
    vi.restoreAllMocks();
    const blocking = await codeHosts(routes, { fetchBlockedHosts: ['github.com'] });
    expect((await failureOf(blocking.reader.read(FILE))).code).toBe('UNREACHABLE');
    expect(blocking.asked()).toEqual([]);
  });
});

describe('gists', () => {
  function gist(...names) {
    const link = (name) => `<a href="/me/abc123/raw/${'f'.repeat(40)}/${encodeURIComponent(name)}">Raw</a>`;
    const files = names.map((name) => [`${GIST}/${encodeURIComponent(name)}`, text(`one\nthis is ${name}\n`)]);
    const page = pageSaying(`Every file of the gist is here. ${names.map(link).join(' ')}`);
    return codeHosts({ ...Object.fromEntries(files), 'gist.github.com/me/abc123': page });
  }
  const read = async ({ reader }, fragment = '') =>
    (await reader.read(`gist.github.com/me/abc123${fragment}`)).markdown;

  it("finds a file by guessing its name, or else from the gist's page", async () => {
    const hosts = await gist('my-script.py', 'Read Me.test.JS');
    expect(await read(hosts, '#file-my-script-py-L2')).toContain('```python\nthis is my-script.py\n```');
    expect(hosts.asked()).toEqual([`${GIST}/my-script.py`]);
    expect(await read(hosts, '#file-read-me-test-js')).toContain('this is Read Me.test.JS');
  });

  it('gives the only file, but never one of several in place of the rest', async () => {
    expect(await read(await gist('only.rs'))).toContain('```rust\none\nthis is only.rs');
    vi.restoreAllMocks();
    const hosts = await gist('a.py', 'b.py');
    expect(await read(hosts)).toContain('Every file');
    expect(await read(hosts, '#file-c-py')).toContain('Every file');
  });
});
