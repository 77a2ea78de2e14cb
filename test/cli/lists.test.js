import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { readUrlList } from '../../src/cli/url-list/index.ts';
import { pagewell, scratchFolder } from '../support/command.js';
import { startOrigin } from '../support/origin.js';
import { page, paragraphs } from '../support/pages.js';

const A = 'https://example.com/a';
const B = 'https://example.com/b?x=1&y=2';
const escaped = B.replace('&', '&amp;');
const read = (list) => readUrlList(Buffer.from(list)).map((entry) => entry.url ?? entry.problem);

describe('a list of URLs', () => {
  it.each([
    ['a clean list', `${A}\n${B}\n`],
    ['Windows line ends and a byte order mark', `\uFEFF${A}\r\n\r\n${B}\r\n`],
    ['UTF-16, as Excel saves it', Buffer.from(`\uFEFFURL\tTitle\r\n${A}\tFirst\r\n${B}\tSecond\r\n`, 'utf16le')],
    ['comments and wrappings', `\uFEFF# To read\r\n\r\n  ${A}  # the first\r\n- <${B}>\r\n`],
    ['quoted URLs on one line', `\uFEFF# To read\r\n"${A}", ${B}\r\n`],
    ['a paste from a spreadsheet', `${A}\tFirst\n${B}\tSecond`],
    ['a CSV without a header', `${A},First\n${B},Second`],
    ['a CSV with the URL last', `Title,Rank,Address\n"First, of all",1,${A}\nSecond,2,${B}`],
    ['a CSV with semicolons and a title', `Reading list;\n;\nName;URL\nFirst;${A}\nSecond;${B}\n;\n`],
    ['a CSV with two columns of URLs', `Image URL,URL\n${A}.png,${A}\n${A}.jpg,${B}`],
    ['a cell over two lines', `Note,URL\n"one\ntwo",${A}\nthree,${B}`],
    ['remarks', `${A} - the first, and best\n${B} (second)`],
    ['a title line', `Pages to read\n\n${A}\n${B}`],
    ['Markdown links', `# Links\n\n- [First](${A})\n- [Second (b)](${B} "title"): a remark`],
    ['a Markdown table', `| Name | URL |\n|---|---|\n| First | ${A} |\n| Second | ${B} |`],
    ['numbered lines', `1. ${A}\n2. Second: ${B}`],
    ['a JSON array', JSON.stringify([A, B], null, 2)],
    ['JSON from a chat', `Here they are:\n\n\`\`\`json\n${JSON.stringify([A, B])}\n\`\`\`\n`],
    ['Markdown that starts with a comment', `<!-- Generated -->\n\n["First"](${A})\n[Second](${B})`],
    ['JSON objects', JSON.stringify([A, B].map((url) => ({ icon: `${A}.ico`, url })))],
    [
      'bookmarks',
      `<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><p><DT><A HREF="${A}" ICON_URI="${A}.ico">First</A><DT><A HREF="javascript:go()">Go</A><DT><A HREF="${escaped}">Second</A></DL>`,
    ],
    [
      'a sitemap',
      `<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>${A}</loc><image:image><image:loc>${A}.png</image:loc></image:image></url><url><loc> ${escaped} </loc></url></urlset>`,
    ],
  ])('is read from %s', (_form, list) => expect(read(list)).toEqual([A, B]));

  it('keeps the commas, semicolons and brackets that belong to a URL', () => {
    const urls = [`${A}/Paris,_Texas`, `${A};jsessionid=1`, `${A}/Mercury_(planet)`, `${A}?ids=1,2`];
    expect(read(urls.join('\n'))).toEqual(urls);
  });

  it.each([
    [`${A}\n${A} and so on`, /^Line 2 .* words after its URL/],
    [`${A}\nhtps//example.com/b`, /^Line 2 .* no http or https URL/],
    [`From,To\n${A},${B}`, /^Line 2 .* several URLs/],
    [`${A}?ids=1,2`, /^Line 1 .* one URL or several columns/],
  ])('names an ambiguous line: %j', (list, message) => expect(read(list).at(-1)).toMatch(message));
});

describe('pagewell --input --out-dir', () => {
  let origin;
  beforeAll(async () => {
    origin = await startOrigin({ '/a': page('First', paragraphs(2)), '/app': page('App', paragraphs(2)) });
  });
  afterAll(() => origin.close());

  it('saves the clear lines, with routes apart and other fragments as one, and fails for the unclear line', async () => {
    const folder = scratchFolder();
    const routes = ['#/a', '#/b', '#!/c', '#one', '#two'].map((fragment) => origin.url(`/app${fragment}`));
    const input = `${origin.url('/a')}\tFirst\nnot/a-url\tSecond\n`;
    const { stdout, stderr, code } = await pagewell([...routes, '--input', '-', '--out-dir', folder, '--json'], {
      input,
    });
    expect(JSON.parse(stdout).items.slice(4)).toMatchObject([
      { url: origin.url('/a'), title: 'First' },
      { status: 'error' },
    ]);
    expect(stderr).toMatch(/Line 2.*5 saved, 1 failed/s);
    expect(readdirSync(folder).filter((name) => name.endsWith('.md'))).toHaveLength(5);
    expect(code).toBe(5);
  });

  it('fails once, before fetching, for a folder that cannot be written', async () => {
    const file = join(scratchFolder(), 'file');
    writeFileSync(file, '');
    const { stderr } = await pagewell([origin.url('/a?1'), origin.url('/a?2'), '--out-dir', join(file, 'out')]);
    expect(stderr.trim().split('\n')).toEqual([expect.stringContaining('Choose another --out-dir')]);
    expect(origin.hits('/a?1')).toBe(0);
  });
});
