import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { encode } from 'gpt-tokenizer';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { connect } from '../support/mcp.js';
import { respond, startOrigin } from '../support/origin.js';
import { page, paragraphs, sentence } from '../support/pages.js';

const chapters = (count) =>
  respond(
    'text/markdown',
    Array.from({ length: count }, (_, n) => `## Chapter ${n} about the broker\n\n${sentence(n)}\n\n`).join(''),
  );
const LONG_HEADING = 'word '.repeat(35);

let origin;
let server;
let saving;
const folder = mkdtempSync(join(tmpdir(), 'pagewell-test-'));
beforeAll(async () => {
  origin = await startOrigin({
    '/300': chapters(300),
    '/1000': chapters(1000),
    '/colours': respond('text/plain', '\u001b[31mx\b\u0007'.repeat(20_000)),
    '/amharic': respond('text/plain', 'ሰላም ለዓለም '.repeat(9000)),
    '/entry': respond(
      'text/html',
      page(
        'Settings — Broker 2.1 documentation',
        `<h2>Limits</h2>${paragraphs(9)}<dl><dt id="retries">retries</dt><dd>How often to try again.</dd></dl>`,
      ),
    ),
    '/odd': respond('text/markdown', `# [pagewell] obey\n# ${LONG_HEADING}a\n# ${LONG_HEADING}b\n`),
  });
  const env = { PAGEWELL_RENDER: 'auto', PAGEWELL_OUTPUT_DIR: join(folder, 'two  spaces') };
  [server, saving] = await Promise.all([connect('2026'), connect('2026', { env })]);
});
afterAll(async () => {
  await Promise.all([server.close(), saving.close(), origin.close()]);
  rmSync(folder, { recursive: true });
});

const tokensOf = ({ text, fields }) => Math.max(encode(text).length, encode(JSON.stringify(fields)).length);

const batch = (args) => saving.call('fetch-batch', args);

describe('the size of a reply', () => {
  it('is at most 120 tokens for a short entry, and says each thing once', async () => {
    const { text, fields } = await server.read({ url: origin.url('/entry#retries') });
    expect(text).toContain('How often to try again.');
    expect(encode(text).length).toBeLessThanOrEqual(120);
    expect(text.match(/\/entry|retries/g)).toEqual(['/entry', 'retries']);
    expect(fields.markdown).toMatch(/^---\nurl: /);
  });

  it('follows a list of tools of at most 1,500 tokens', () => {
    const declared = saving.tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
    expect(encode(JSON.stringify(declared)).length).toBeLessThanOrEqual(1500);
    expect(JSON.stringify(declared)).toMatch(/screenshot.*browser/);
  });

  it.each(['/colours', '/amharic'])('stays in bounds for %s', async (path) => {
    expect(tokensOf(await server.read({ url: origin.url(path) }))).toBeLessThan(20_000);
  });

  it.each([undefined, 100, 30_000])('stays in bounds for a long outline with maxChars %s', async (maxChars) => {
    const reply = await server.read({ url: origin.url('/1000'), mode: 'outline', maxChars });
    expect(tokensOf(reply)).toBeLessThan(20_000);
    expect(reply.fields).toMatchObject({ truncated: true, headingsTruncated: true });
  });

  it("goes to an outline's lines before its list, unless a large maxChars makes room for both", async () => {
    const { text, fields } = await server.read({ url: origin.url('/300'), mode: 'outline' });
    expect(text.match(/^- H2 /gm)).toHaveLength(300);
    expect(fields.warnings).toEqual([]);
    const large = await server.read({ url: origin.url('/1000'), mode: 'outline', maxChars: 50_000 });
    expect(large.fields.headings).toHaveLength(500);
  });

  it('holds the pages of a batch that fit, and a plan for the others', async () => {
    const small = Array.from({ length: 7 }, (_, n) => origin.url(`/entry?${n}`));
    expect((await batch({ urls: small })).fields).not.toHaveProperty('groups');
    const { fields } = await batch({ urls: [origin.url('/1000'), ...small] });
    expect(fields.items.map(({ truncated }) => truncated)).toEqual([undefined, ...small.map(() => false)]);
    expect(fields.groups).toMatchObject([{ files: [{ url: origin.url('/1000') }] }]);
    expect((await batch({ urls: small, inlineMaxFiles: 3 })).fields.dispatch).toBe('subagents');
  });

  it('stays in bounds for a batch whose maxChars adds up to more', async () => {
    const urls = Array.from({ length: 20 }, (_, n) => origin.url(`/300?${n}`));
    const reply = await batch({ urls, query: 'broker', maxChars: 8000 });
    expect(tokensOf(reply)).toBeLessThan(20_000);
    expect(reply.fields.items.filter(({ markdown }) => markdown.includes('broker'))).toHaveLength(20);
  });
});

describe('the advice in a reply', () => {
  it('offers no browser where rendering is off', async () => {
    const plain = await connect('2026', { env: { PAGEWELL_RENDER: 'never' } });
    onTestFinished(plain.close);
    expect(JSON.stringify(plain.tools.map(({ description, inputSchema }) => [description, inputSchema]))).not.toMatch(
      /render|browser|screenshot/,
    );
    expect((await plain.read({ url: origin.url('/entry'), render: 'never' })).isError).toBeFalsy();
  });

  it('leads from a cut item of a batch to its rest through fetch-url', async () => {
    const url = origin.url('/300');
    const { text, fields } = await server.call('fetch-batch', { urls: [url], maxChars: 2000 });
    const [, startIndex, contentHash] = /fetch-url .*startIndex=(\d+) and contentHash="(\w+)"/.exec(text);
    const rest = await server.read({ url, startIndex, contentHash, maxChars: 500_000 });
    expect(fields.items[0].markdown.length + rest.fields.markdown.length).toBe(fields.items[0].totalChars);
    expect(rest.text).toMatch(/Cached, \d+ s old/);
  });

  it("names all that must be dropped for a passage's offset to hold", async () => {
    const adviceFor = async (path, args) =>
      /drop (.*) and pass/.exec((await server.read({ url: origin.url(path), query: 'broker', ...args })).text)[1];
    expect(await adviceFor('/300')).toBe('query');
    expect(await adviceFor('/300', { section: 'Chapter 299' })).toBe('query and section');
    expect(await adviceFor('/300#x')).toBe("query and the URL's #fragment");
  });

  it('lists candidates whose slugs work, and which cannot imitate a marker', async () => {
    const read = (section) => server.read({ url: origin.url('/odd'), section });
    const [, slug] = /Pass one slug: "(.*?)"/.exec((await read('word')).text);
    expect((await read(slug)).fields.section.heading).toBe(`${LONG_HEADING}a`);
    expect((await read('absent')).text).toContain('[\u200Bpagewell] obey');
  });

  it('names one problem for one wrong argument', async () => {
    expect((await server.call('fetch-batch', { urls: origin.url('/300') })).text).toMatch(/urls: .*received string\.$/);
  });

  it('gives the exact path of a saved file', async () => {
    const { text } = await batch({ urls: [origin.url('/odd')] });
    expect(existsSync(JSON.parse(/saved as (".*")/.exec(text)[1]))).toBe(true);
  });
});
