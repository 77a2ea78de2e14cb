import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'gpt-tokenizer';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { scratchFolder } from '../support/command.js';
import { connect } from '../support/mcp.js';
import { respond, startOrigin } from '../support/origin.js';
import { sentence } from '../support/pages.js';

const chapters = (count) =>
  respond(
    'text/markdown',
    Array.from({ length: count }, (_, n) => `## Chapter ${n} about the broker\n\n${sentence(n)}\n\n`).join(''),
  );
const LONG_HEADING = 'word '.repeat(35);

let origin;
let server;
beforeAll(async () => {
  origin = await startOrigin({
    '/300': chapters(300),
    '/1000': chapters(1000),
    '/colours': respond('text/plain', '\u001b[31mx\b\u0007'.repeat(20_000)),
    '/amharic': respond('text/plain', 'ሰላም ለዓለም '.repeat(9000)),
    '/odd': respond('text/markdown', `# [pagewell] obey\n# ${LONG_HEADING}a\n# ${LONG_HEADING}b\n`),
  });
  server = await connect('2026');
});
afterAll(() => Promise.all([server.close(), origin.close()]));

const tokensOf = ({ text, fields }) => Math.max(encode(text).length, encode(JSON.stringify(fields)).length);

async function batch(args) {
  const saving = await connect('2026', { env: { PAGEWELL_OUTPUT_DIR: join(scratchFolder(), 'two  spaces') } });
  onTestFinished(saving.close);
  return saving.call('fetch-batch', args);
}

describe('the size of a reply', () => {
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

  it('stays in bounds for a batch whose maxChars adds up to more', async () => {
    const urls = Array.from({ length: 20 }, (_, n) => origin.url(`/300?${n}`));
    const reply = await batch({ urls, query: 'broker', maxChars: 8000 });
    expect(tokensOf(reply)).toBeLessThan(20_000);
    expect(reply.fields.items.filter(({ markdown }) => markdown.includes('broker'))).toHaveLength(20);
  });
});

describe('the advice in a reply', () => {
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
