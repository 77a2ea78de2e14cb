import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { reader } from '../site/sites.js';
import { bodyOf, render } from '../support/judge.js';
import { respond, startOrigin } from '../support/origin.js';
import { page, paragraphs } from '../support/pages.js';

const MANUAL = page(
  'Manual',
  `${paragraphs(1)}<h2 id="Install_It">Installation</h2>${paragraphs(1, 10)}
  <h3>Café notes</h3>${paragraphs(1, 11)}<h3>Example</h3>${paragraphs(1, 12)}
  <h2>Usage in depth</h2>${paragraphs(1, 20)}<h3>Example</h3>${paragraphs(1, 21)}<h3>Example 1</h3>${paragraphs(1, 22)}
  <h2>使い方ガイド</h2>${paragraphs(30, 30)}<h2>???</h2>${paragraphs(1, 60)}`,
);
const options = Array.from(
  { length: 300 },
  (_, n) => `<dt>--flag-${n}</dt><dd><p>Turns on feature ${n}, with some cleanup.</p></dd>`,
);
options[170] = `<dt>--cleanup=&lt;mode&gt;</dt><dd><p>Decides how the message is tidied.</p>
  <dl><dt>scissors</dt><dd>Cuts at the dashed line.</dd></dl></dd>`;
options[20] = '<dt>commit.cleanup</dt><dd>The default cleanup for --cleanup.</dd>';
options[171] = '<dt>-j<br>--jobs</dt><dd>Works in parallel.</dd>';
const rows = Array.from({ length: 300 }, (_, n) => `<tr><td>setting_${n}</td><td>Controls part ${n} of it.</td></tr>`);
const lines = Array.from({ length: 300 }, (_, n) => `call(${n === 200 ? 'maxRetryCount' : n})`);
const REFERENCE = page(
  'Reference',
  `<h2>Options</h2><dl>${options.join('')}</dl>
  <h2>Settings</h2><table><tr><th>Name</th><th>Meaning</th></tr>${rows.join('')}</table>
  <h2>Script</h2><pre><code class="language-js">${lines.join('\n')}</code></pre>
  <h2>安装</h2><p>使用软件包管理器安装这个程序。</p><h2>設定</h2><p>タイムアウトの既定値は三十秒です。</p>`,
);

let origin;
const read = (path, options) => reader.read(origin.url(path), { mode: 'full', ...options });
beforeAll(async () => {
  const many = Array.from({ length: 60 }, (_, n) => `<h2>Chapter ${n}</h2>${'<h3>Topic</h3><p>Text.</p>'.repeat(10)}`);
  origin = await startOrigin({ '/manual': MANUAL, '/reference': REFERENCE, '/many': page('Many', many.join('')) });
});
afterAll(() => origin.close());

describe('outline', () => {
  const outline = (path, options) => read(path, { mode: 'outline', selector: 'main', ...options });

  it('lists headings with slugs, and with offsets in the whole document', async () => {
    const { headings, markdown } = await outline('/manual#example');
    const whole = (await read('/manual', { selector: 'main' })).markdown;
    expect(headings.map(({ slug }) => slug).join(' ')).toBe(
      'manual installation cafe-notes example usage-in-depth example-1 example-1-1 使い方ガイド section',
    );
    const { start, end } = headings[1];
    expect(headings[1]).toEqual({
      heading: 'Installation',
      level: 2,
      slug: 'installation',
      id: 'Install_It',
      start,
      end,
      chars: end - start,
    });
    expect([start, end]).toEqual([whole.indexOf('## Installation'), whole.indexOf('## Usage')]);
    expect(markdown).toMatch(/^---\n/);
    expect(markdown).toContain(
      `\n  - H2 Installation (#installation, ${start}-${end}, ${end - start} chars)\n    - H3 Café`,
    );
  });

  it('fills its room with the first of a level that does not fit', async () => {
    origin.routes['/two'] = page('Two', `<h1>Long</h1>${'<h2>Topic</h2><p>Text.</p>'.repeat(157)}`);
    const { markdown, warnings } = await outline('/two', { maxChars: 1500 });
    const shown = markdown.match(/^ {2}- H2 /gm).length;
    expect(markdown.length).toBeGreaterThan(1400);
    expect(markdown.length).toBeLessThanOrEqual(1500);
    expect(markdown).toContain(`chars, ${157 - shown} hidden)`);
    expect(warnings).toEqual([expect.stringContaining(`${157 - shown} of 159`)]);
  });

  it('covers one section', async () => {
    const { headings } = await outline('/manual', { section: 'Installation' });
    expect(headings.map(({ heading }) => heading)).toEqual(['Installation', 'Café notes', 'Example']);
  });

  it('keeps whole lines within maxChars, leaving out the deepest, and says how many', async () => {
    const result = await outline('/many', { maxChars: 5000 });
    const shown = result.markdown.match(/^ *- H\d .*\)$/gm).length;
    expect(result.markdown.length).toBeLessThanOrEqual(5000);
    expect(result.markdown).toMatch(/Chapter 59 .*\)\n$/);
    expect(result).toMatchObject({
      truncated: true,
      headingsTruncated: true,
      warnings: [expect.stringContaining(`${661 - shown} of 661`)],
    });
    expect(result.headings).toHaveLength(500);
    expect(result).not.toHaveProperty('nextStartIndex');
  });
});

describe('section', () => {
  it.each([
    ['example', 'example'],
    ['Install_It', 'installation'],
    ['#Install_It', 'installation'],
    ['CAFE NOTES', 'cafe-notes'],
    ['## Usage in depth', 'usage-in-depth'],
    ['usa', 'usage-in-depth'],
    ['in dep', 'usage-in-depth'],
    ['ガイド', '使い方ガイド'],
  ])('finds %j', async (section, slug) => {
    expect((await read('/manual', { section })).section.slug).toBe(slug);
  });

  it('holds all up to the next heading of its level, and is paged within itself', async () => {
    const whole = await read('/manual');
    const { markdown, section, totalChars, documentChars } = await read('/manual', { section: 'installation' });
    expect(markdown).toContain('\nsection: Installation\nsection_slug: installation\n---\n');
    expect(bodyOf(markdown).slice(1)).toBe(whole.markdown.slice(section.start, section.end));
    expect([totalChars, documentChars]).toEqual([markdown.length, whole.markdown.length]);
    expect((await read('/manual', { section: 'installation', startIndex: 50 })).markdown).toBe(markdown.slice(50));
  });

  it('lists candidates for an ambiguous or missing one', async () => {
    await expect(read('/manual', { section: 'Example' })).rejects.toMatchObject({
      code: 'SECTION_AMBIGUOUS',
      message: expect.stringMatching(/"example".*"example-1"/),
    });
    const { code, message } = await read('/many', { section: 'Chaptre 42' }).catch((error) => error);
    expect([code, message.match(/\("/g).length]).toEqual(['SECTION_NOT_FOUND', 10]);
    expect(message).toContain('Nearest: "chapter-42"');
  });

  it('is selected by a fragment only if that names one exactly', async () => {
    expect((await read('/manual#Install_It')).section.slug).toBe('installation');
    expect((await read('/manual#使い方ガイド')).section.heading).toBe('使い方ガイド');
    for (const fragment of ['#usa', '#%zz', '#/route'])
      expect(await read(`/manual${fragment}`)).not.toHaveProperty('section');
  });
});

describe('query', () => {
  it('finds one entry of a long option list, with what follows it', async () => {
    const { markdown, passages } = await read('/reference', { query: '--cleanup' });
    const whole = (await read('/reference')).markdown;
    const [{ headingPath, start, end }] = passages;
    expect(headingPath).toEqual(['Reference', 'Options']);
    expect(whole.slice(start, end)).toMatch(/^\*\*--cleanup=.*tidied.*dashed line/s);
    expect(whole.slice(start, end)).not.toContain('parallel');
    expect(markdown).toContain(`§ Options (${start}-${end})`);
    expect(markdown.length).toBeLessThan(2000);
  });

  it.each([
    ['怎么安装程序', '软件包管理器'],
    ['タイムアウト', '三十秒'],
    ['How is a message tidying done?', 'tidied'],
    ['max retry count', 'maxRetryCount'],
  ])('answers %j', async (query, answer) => {
    const { markdown } = await read('/reference', { query });
    expect(markdown.split('**§')[1]).toContain(answer);
  });

  it('keeps a piece of a table a table, and a piece of code fenced', async () => {
    const html = async (query) => render((await read('/reference', { query, maxChars: 2000 })).markdown);
    expect(await html('setting_250')).toMatch(/<th>Meaning<\/th>.*<td>setting_250<\/td>/s);
    expect(await html('maxRetryCount')).toMatch(/<code class="language-js">[^<]*maxRetryCount[^<§]*<\/code>/);
  });

  it('stays within its size, and within a section', async () => {
    expect((await read('/reference', { query: 'feature' })).markdown.length).toBeLessThanOrEqual(8000);
    for (const maxChars of [100, 150, 400]) {
      const { markdown, passages } = await read('/reference', { query: 'setting_250', maxChars });
      expect([markdown.length <= maxChars, passages.length]).toEqual([true, 1]);
    }
    expect((await read('/reference', { query: 'feature', section: 'settings' })).passages).toEqual([]);
  });

  it('says when nothing matches, and refuses paging', async () => {
    expect((await read('/reference', { query: 'how is the zebra' })).markdown).toContain('No passage matches');
    await expect(read('/reference', { query: 'a', startIndex: 5 })).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
  });
});

describe('any Markdown document', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'grapheme', maxLength: 60 }),
    fc.constantFrom('\n', '\n\n', '\n## ', '\n# Same\n', '\n```\n', '\n===\n', '😀'.repeat(70), '\n- ', '. '),
  );

  it('is joined exactly from its parts, and its offsets point at its headings', async () => {
    let run = 0;
    const property = fc.asyncProperty(
      fc.array(piece, { maxLength: 40 }),
      fc.integer({ min: 100, max: 400 }),
      async (pieces, maxChars) => {
        const path = `/generated/${run++}`;
        origin.routes[path] = respond('text/markdown', `Start\n\n${pieces.join('')}`, {
          'cache-control': 'max-age=60',
        });
        const whole = (await read(path, { mode: 'article' })).markdown;
        let joined = '';
        for (let startIndex = 0; startIndex !== undefined; ) {
          const { markdown, nextStartIndex } = await read(path, { mode: 'article', maxChars, startIndex });
          expect(markdown.isWellFormed() && markdown.length <= maxChars).toBe(true);
          joined += markdown;
          startIndex = nextStartIndex;
        }
        expect(joined).toBe(whole);
        for (const { start, end, level } of (await read(path, { mode: 'outline' })).headings) {
          expect(whole[start - 1]).toBe('\n');
          expect(render(whole.slice(start, end))).toMatch(new RegExp(`^(<[a-z]+[^>]*>\\s*)*<h${level}>`));
        }
      },
    );
    await fc.assert(property, { seed: 20261225, numRuns: 80 });
  });
});
