import { afterAll, afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { lineRangeOf, sourceUrlOf } from '../../src/sites/index.js';
import { respond } from '../support/origin.js';
import { startProxy } from '../support/proxy.js';
import { answerWith, closedAfterTest, failureOf, openReader, pageSaying, redirectTo } from '../support/reading.js';
import { stubResolver } from '../support/resolver.js';
import { createAuthority, startTlsOrigin } from '../support/tls.js';

const RAW = 'raw.githubusercontent.com';
const GIST = 'gist.githubusercontent.com/me/abc123/raw';
const authority = createAuthority();
const certificate = authority.issue([
  'github.com',
  'gist.github.com',
  '*.githubusercontent.com',
  'codeberg.org',
  'huggingface.co',
  'forge.test',
  'cdn.test',
  'en.wikipedia.org',
  'crates.io',
]);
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
    ['www.github.com/o/r.js/', `${RAW}/o/r.js/HEAD/.github/README.md`],
    ['github.com/o/r.git', `${RAW}/o/r/HEAD/.github/README.md`],
    ['github.com/o/r?tab=readme-ov-file#usage', `${RAW}/o/r/HEAD/.github/README.md`],
    ['gitlab.com/g/sub/p/-/blob/main/a.py?ref_type=heads', 'gitlab.com/g/sub/p/-/raw/main/a.py'],
    ['gitlab.com/g/p/blob/main/a.py', 'gitlab.com/g/p/-/raw/main/a.py'],
    ['git.example.org:8443/g/p/-/blob/v1/a.py', 'git.example.org:8443/g/p/-/raw/v1/a.py'],
    ['bitbucket.org/w/r/src/main/lib/a.go#lines-3', 'bitbucket.org/w/r/raw/main/lib/a.go'],
    ['gist.github.com/me/abc123#file-my-script-py-L3-L5', `${GIST}/my-script.py`],
    ['github.com/o/r/pull/12/files#diff-1', 'github.com/o/r/pull/12.diff'],
    ['github.com/o/r/pull/12/commits/abc1234', 'github.com/o/r/commit/abc1234.patch'],
    ['codeberg.org/o/r/src/branch/main/a.go#L3', 'codeberg.org/o/r/raw/branch/main/a.go'],
    ['codeberg.org/o/r/pulls/7/files', 'codeberg.org/o/r/pulls/7.diff'],
    ['forge.test/git/o/r/src/tag/v1/lib/a.go', 'forge.test/git/o/r/raw/tag/v1/lib/a.go'],
    ['hf.co/datasets/o/r', 'huggingface.co/datasets/o/r/raw/main/README.md'],
    ['huggingface.co/gpt2/blob/main/config.json', 'huggingface.co/gpt2/raw/main/config.json'],
    ['huggingface.co/spaces/o/r/blob/main/app.py', 'huggingface.co/spaces/o/r/raw/main/app.py'],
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
    'github.com/o/r/pull/12',
    'codeberg.org/explore/repos',
    'codeberg.org/o/r/issues/1',
    'forge.test/o/r',
    'huggingface.co/docs/transformers',
    'huggingface.co/blog/post',
    'huggingface.co/datasets/squad',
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
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => vi.useRealTimers());
    const late = (route) => (request, response) => {
      vi.advanceTimersByTime(2500);
      route(request, response);
    };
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

describe('what stands in for a file', () => {
  const POINTER = text(`version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 12\n`);
  const README = text('# Project\n\nSee [the guide](guide.md).\n');

  it.each([
    ['github.com/o/r', `${RAW}/o/r/HEAD`],
    ['codeberg.org/o/r', 'codeberg.org/api/v1/repos/o/r/raw'],
    ['huggingface.co/o/r', 'huggingface.co/o/r/raw/main'],
  ])('follows a README of %s through symbolic links', async (page, root) => {
    const { reader } = await codeHosts({
      [`${root}/README.md`]: text('docs/index.md'),
      [`${root}/docs/index.md`]: text('../packages/core/README.md'),
      [`${root}/packages/core/README.md`]: README,
    });
    const resolvedUrl = `https://${root}/packages/core/README.md`;
    expect(await reader.read(page)).toMatchObject({ title: 'Project', resolvedUrl });
  });

  it.each([
    ['a path that is its content', '.nvmrc', 'lts/iron'],
    ['a line of text', 'list.md', 'other.md\n'],
    ['a link to another repository', 'a.md', '../../private/main/a.md'],
    ['a link to itself', 'a.md', 'a.md'],
  ])('does not follow %s', async (_what, name, content) => {
    const { reader, asked } = await codeHosts({ [`${RAW}/o/r/main/${name}`]: text(content) });
    expect((await reader.read(`github.com/o/r/blob/main/${name}`)).markdown).toContain(content);
    expect(asked()).toHaveLength(1);
  });

  it.each([
    ['github.com/o/r/blob/main', `${RAW}/o/r/main`, 'media.githubusercontent.com/media/o/r/main'],
    [`${RAW}/o/r/main`, `${RAW}/o/r/main`, 'media.githubusercontent.com/media/o/r/main'],
    ['forge.test/o/r/src/branch/main', 'forge.test/o/r/raw/branch/main', 'forge.test/o/r/media/branch/main'],
    ['huggingface.co/o/r/blob/main', 'huggingface.co/o/r/raw/main', 'huggingface.co/o/r/resolve/main'],
  ])('follows a Git LFS pointer in %s', async (page, raw, stored) => {
    const { reader } = await codeHosts({
      [`${raw}/a.py`]: POINTER,
      [`${stored}/a.py`]: redirectTo('https://cdn.test/aaaa'),
      'cdn.test/aaaa': respond('application/octet-stream', 'stored = 1\n'),
    });
    expect((await reader.read(`${page}/a.py`)).markdown).toContain('```python\nstored = 1\n```');
  });

  it('gives the page, not the pointer, if the stored file cannot be had', async () => {
    const { reader } = await codeHosts({
      [`${RAW}/o/r/main/a.bin`]: POINTER,
      '/o/r/blob/main/a.bin': pageSaying('The page.'),
    });
    expect((await reader.read('github.com/o/r/blob/main/a.bin')).markdown).toContain('The page.');
  });

  it.each(['.github/README.md', 'docs/README.md', 'README.rst', 'README'])('finds %s', async (path) => {
    const { reader } = await codeHosts({ [`${RAW}/o/r/HEAD/${path}`]: README });
    expect((await reader.read('github.com/o/r')).resolvedUrl).toBe(`https://${RAW}/o/r/HEAD/${path}`);
  });

  it('stops looking for a README on a host that refuses', async () => {
    const { reader, asked } = await codeHosts({
      [`${RAW}/o/r/HEAD/.github/README.md`]: answerWith(403),
      '/o/r': pageSaying('The page.'),
    });
    expect((await reader.read('github.com/o/r')).markdown).toContain('The page.');
    expect(asked()).toHaveLength(2);
  });

  it('gives the page where a server that only looks like a code host answers with HTML', async () => {
    const { reader } = await codeHosts({
      '/o/r/raw/branch/main/a.go': pageSaying('No such thing.'),
      '/o/r/src/branch/main/a.go': pageSaying('The page.'),
    });
    expect((await reader.read('forge.test/o/r/src/branch/main/a.go')).markdown).toContain('The page.');
  });
});

describe('changes', () => {
  const DIFF = 'diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-old\n+new\n';

  it("gives a pull request's files as a diff, or its page if the diff's host is not allowed", async () => {
    const routes = {
      '/o/r/pull/12.diff': redirectTo('https://patch-diff.githubusercontent.com/raw/o/r/pull/12.diff'),
      '/raw/o/r/pull/12.diff': text(DIFF),
      '/o/r/pull/12/files': pageSaying('The page.'),
    };
    const read = async (options) =>
      (await (await codeHosts(routes, options)).reader.read('github.com/o/r/pull/12/files')).markdown;
    expect(await read()).toContain(`\`\`\`diff\n${DIFF}\`\`\``);
    vi.restoreAllMocks();
    expect(await read({ fetchAllowedHosts: ['github.com'] })).toContain('The page.');
  });

  it.each(['github.com', 'codeberg.org'])(
    'gives a commit on %s with its message, or else its diff alone',
    async (host) => {
      const patch = `From abc1234\nSubject: [PATCH] Why\n\n---\n${DIFF}`;
      const { reader } = await codeHosts({
        '/o/r/commit/abc1234.patch': text(patch),
        '/o/r/commit/def5678.patch': text(''),
        '/o/r/commit/def5678.diff': text(DIFF),
      });
      expect((await reader.read(`${host}/o/r/commit/abc1234`)).markdown).toContain(`\`\`\`diff\n${patch}`);
      expect((await reader.read(`${host}/o/r/commit/def5678`)).markdown).toContain(`\`\`\`diff\n${DIFF}`);
    },
  );
});

describe('a contact address', () => {
  const wantingContact = (request, response) =>
    response.writeHead(request.headers['user-agent'].includes('@') ? 200 : 403).end(request.headers['user-agent']);
  const routes = {
    '/page': wantingContact,
    '/policy': answerWith(403, {}, 'Set a user-agent, as our robot policy asks.'),
    '/explained': answerWith(403, {}, 'Please set a User-Agent that says how to contact you.'),
  };

  it.each([
    ['en.wikipedia.org/policy', true],
    ['forge.test/explained', true],
    ['forge.test/page', false],
  ])('is named in a 403 from %s: %s', async (url, isNamed) => {
    const { reader } = await codeHosts(routes);
    expect((await failureOf(reader.read(url))).message.includes('PAGEWELL_CONTACT')).toBe(isNamed);
  });

  it('joins the default User-Agent, and is then not asked for', async () => {
    const { reader } = await codeHosts(routes, { env: { PAGEWELL_CONTACT: 'me@example.org' } });
    expect((await reader.read('crates.io/page')).markdown).toMatch(/Pagewell\/\S+ \(.+; me@example\.org\)/);
    expect((await failureOf(reader.read('crates.io/explained'))).message).not.toContain('PAGEWELL_CONTACT');
  });

  it.each(['nobody', 'me@example.org\r\nX: y', 'mé@example.org'])('is refused as %j', (contact) => {
    expect(() => openReader({ contact })).toThrow('expected an email address or URL');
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
