import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { makePdf, PROSE } from '../pdf/make-pdf.js';
import { reader } from '../site/sites.js';
import { bodyOf, plainText } from '../support/judge.js';
import { respond, startOrigin } from '../support/origin.js';
import { page, paragraphs } from '../support/pages.js';

const sections = (texts) =>
  Object.entries(texts)
    .map(([heading, text], index) => `<h2>${heading}</h2><p>${text}</p>${paragraphs(1, index)}`)
    .join('');
const SHELL = page(
  'Shell',
  sections({
    Splitting: 'Words are split on each character of <code>IFS</code>.',
    Conditionals: 'If a test fails, and if no else is given, the status is zero.',
    'Here strings': 'Write <code>cmd &lt;&lt;&lt; word</code> to feed a word to a command.',
    Status: '<code>$?</code> holds the last exit status.',
    Plain: 'HTTP listeners take HTTP requests; HTTP keep-alive is on.',
    Secure: 'To serve over HTTPS, give a certificate.',
    Scattered: 'A group has a leader. A process may leave its group, and any process may start a group.',
    Jobs: 'Each job runs in a process group, which the terminal then knows by the number of its first member.',
    Universities: 'University campuses and university libraries run it.',
    Sets: 'The universe holds every value.',
    Pagination: 'The method <code>elided_range</code> puts an ellipsis on both sides of the current page.',
    Printing: 'The printer spools links to a queue.',
  }),
);

let origin;
let served = 0;
/** Serves a page, and gives the way to read it. */
function serve(content) {
  const path = `/${served++}`;
  origin.routes[path] = content;
  return (options) => reader.read(origin.url(path), options);
}
const headingsOf = ({ passages }) => passages.map(({ headingPath }) => headingPath.at(-1));
beforeAll(async () => {
  origin = await startOrigin({});
});
afterAll(() => origin.close());

describe('ranking', () => {
  it.each([
    ['IFS', ['Splitting']],
    ['ifs', ['Splitting']],
    ['HTTPS', ['Secure']],
    ['<<<', ['Here strings']],
    ['what is $? for', ['Status']],
  ])('gives %j nothing but its own passage', async (query, headings) => {
    expect(headingsOf(await serve(SHELL)({ query }))).toEqual(headings);
  });

  it.each([
    ['https', 'To serve over HTTPS', 'HTTP listeners'],
    ['universe', 'The universe holds', 'University campuses'],
    ['process group', 'Each job runs', 'A group has'],
  ])('puts %j as typed before its stem or its scattered words', async (query, first, second) => {
    const apart = SHELL.replaceAll('<h2>', `<h2>Aside</h2>${paragraphs(1)}<h2>`);
    const { markdown } = await serve(apart)({ query });
    expect(markdown.split('**§')[1]).toContain(first);
    expect(markdown.split('**§')[1]).not.toContain(second);
  });

  it.each([
    ['如何修改时区', { 时区: '系统的时区可用 tzselect 来修改。', 编辑器: '如何选择编辑器，如何保存文件。' }, '时区'],
    [
      'Wie entferne ich ein Paket?',
      {
        Dank: 'Ich danke allen, wie ich es immer tue, und ich bin froh.',
        Aufräumen: 'Das Entfernen von Paketen ist mit apt leicht.',
      },
      'Aufräumen',
    ],
    [
      'как удалить пакеты',
      { Вступление: 'Как мы уже сказали, это не так, как было.', Очистка: 'Чтобы убрать файлы пакетов, удалите их.' },
      'Очистка',
    ],
  ])("answers %j by the stop words and stems of the page's language", async (query, texts, heading) => {
    const html = Object.entries(texts).map(([title, text]) => `<h2>${title}</h2><p>${text}</p>`);
    const result = await serve(page('Handbuch', html.join('')))({ query });
    expect([result.matched, headingsOf(result)]).toEqual([true, [heading]]);
  });
});

describe('keywords', () => {
  const query = 'My pager prints 400 numbers. How do I shorten that?';

  it('find what the question does not, with or without it', async () => {
    const read = serve(SHELL);
    expect((await read({ query })).matched).toBe(false);
    for (const request of [{ query }, {}]) {
      const result = await read({ ...request, keywords: ['ellipsis beside current page'] });
      expect([result.matched, headingsOf(result)[0]]).toEqual([true, 'Pagination']);
    }
  });

  it('that are wrong do not drown one that is right', async () => {
    const keywords = ['IFS', 'process group', 'zebra_stripes', 'HTTPS certificate', 'ellipsis beside current page'];
    expect((await serve(SHELL)({ query, keywords })).markdown).toContain('puts an ellipsis');
  });
});

describe('a miss', () => {
  it("names the words that are nowhere, and the page's own", async () => {
    const result = await serve(SHELL)({ query: 'paginaton sharding with websockets', keywords: ['redis queue'] });
    expect(result).toMatchObject({ matched: false, missingWords: ['paginaton', 'sharding', 'websockets', 'redis'] });
    expect(result.suggestions[0]).toEqual({ heading: 'Pagination', slug: 'pagination' });
    expect(bodyOf(result.markdown)).toMatch(/^\nNo passage matches .* `sharding`.*\(#pagination\).*H2 Here strings/s);
  });

  it.each([100, 300, 1000])('keeps within %i characters', async (maxChars) => {
    const { markdown } = await serve(SHELL)({ query: 'sharding websockets cluster queue', maxChars });
    expect(markdown).toContain('No passage matches');
    expect(markdown.length).toBeLessThanOrEqual(maxChars);
  });
});

describe('a reply', () => {
  it('stops after the row that answers', async () => {
    const rows = Array.from(
      { length: 200 },
      (_, n) => `<tr><td>limit_${n}</td><td>The default limit is ${n}.</td></tr>`,
    );
    const read = serve(page('Limits', `<table><tr><th>Name</th><th>Meaning</th></tr>${rows.join('')}</table>`));
    const { markdown } = await read({ query: 'What is the default of limit_150?' });
    expect(markdown).toContain('| limit_150 | The default limit is 150. |');
    expect(markdown.length).toBeLessThan(1000);
  });

  it('goes on after a passage in which plain words happen to meet', async () => {
    const texts = {
      Quoting: 'Spaces become plus signs, as needed when building a query string.',
      Encoding: 'Turns a mapping into the query of an address, as one string.',
    };
    const read = serve(page('Addresses', sections(texts)));
    expect(headingsOf(await read({ query: 'build a query string' }))).toEqual(['Quoting', 'Encoding']);
  });

  it('joins neighbours in their order, and gives a short section whole', async () => {
    const long = `<p>A lease is renewed.</p>${paragraphs(7)}<p>Renew a lease, and renew the lease again.</p>${paragraphs(30)}`;
    const short = `<p>Default: 30</p>${paragraphs(10)}<p>The janitor sweeps.</p>`;
    const read = serve(page('Broker', `<h2>Long</h2>${long}<h2>Short</h2>${short}`));
    const joined = await read({ query: 'renew lease' });
    expect(joined.passages).toHaveLength(1);
    expect(joined.markdown).toMatch(/A lease is renewed.*Renew a lease/s);
    expect((await read({ query: 'janitor sweeps' })).markdown).toMatch(/Default: 30.*janitor/s);
  });

  it('labels a passage by its entry only while that lasts', async () => {
    const entry = `<dl><dt>--sweep</dt><dd>${paragraphs(30)}<p>The janitor comes last.</p></dd></dl>`;
    const read = serve(page('Broker', `<h2>Options</h2>${entry}<p>Afterwards the curtain falls.</p>`));
    expect(headingsOf(await read({ query: 'janitor' }))).toEqual(['--sweep']);
    expect(headingsOf(await read({ query: 'curtain' }))).toEqual(['Options']);
  });

  it('brings the footnotes that it cites, and no others', async () => {
    const text = `# Tides\n\n## Spring\n\nThey are highest.[^a] Not \`[^b]\`.\n\n## Neap\n\nThey are low.[^b]\n\n## Notes\n\n[^a]: At the equinox.\n\n    And after it.\n\n[^b]: At quarter moon.\n`;
    const read = serve(respond('text/markdown', text));
    for (const request of [{ query: 'highest' }, { section: 'spring' }]) {
      const { markdown } = await read(request);
      expect(markdown).toContain('\n\n[^a]: At the equinox.\n\n    And after it.\n');
      expect(markdown).not.toContain('quarter moon');
    }
  });

  it("names a PDF's page", async () => {
    const filler = ({ lines }) => lines(Array(5).fill(PROSE).flat(), 72, 100);
    const read = serve(
      respond(
        'application/pdf',
        await makePdf([filler, ({ lines }) => lines(['The janitor sweeps the quay.'], 72, 300)]),
      ),
    );
    const { markdown, passages } = await read({ query: 'janitor' });
    expect(markdown).toMatch(/\*\*§ .*\(page 2, \d+-\d+\)\*\*/);
    expect(passages[0].page).toBe(2);
    expect((await read({ find: 'janitor' })).markdown).toContain('(page 2');
  });
});

describe('find', () => {
  const MARKED = page(
    'Marks',
    `<h2>Text</h2><p>Use <b>set</b> <code>fit</code> <a href="/limit-page">limit</a>, as in __init__ or a*b or &lt;T&gt;. It’s <i>odd</i>.</p>
    <pre>x = a*b*c \\* 2 **kw</pre><table><tr><th>Sign</th><th>Use</th></tr><tr><td><code>a || b</code></td><td>Either</td></tr></table>
    <dl><dt id="mode">--mode</dt><dd>Mode, mode and MODE.</dd></dl>`,
  );

  it.each([
    ['set fit limit', 1],
    ['__init__', 1],
    ['<T>', 1],
    ["it's odd", 1],
    ['a*b', 2],
    ['abc', 0],
    ['\\* 2', 1],
    ['**', 1],
    ['a || b', 1],
    ['limit', 1],
    ['/limit-page', 1],
    ['mode', 4],
    ['Mode', 1],
    ['.*', 0],
  ])('counts %j as a reader would: %i', async (find, matchCount) => {
    expect((await serve(MARKED)({ find })).matchCount).toBe(matchCount);
  });

  it('shows each under its entry, with offsets in the whole document', async () => {
    const read = serve(MARKED);
    const { markdown, matches } = await read({ find: 'MODE' });
    const whole = (await read()).markdown;
    expect(matches.map(({ start, end }) => whole.slice(start, end))).toEqual(['MODE']);
    expect(markdown).toContain(
      `**§ Text › --mode (#mode)**\n\n\`\`\`\n${matches[0].start}: Mode, mode and MODE.\n\`\`\``,
    );
    expect((await serve(SHELL)({ find: 'word', section: 'splitting' })).matchCount).toBe(2);
  });

  it("follows a term with its definition's first words, and no other line with the next", async () => {
    const list = '<dl><dt>&gt;| word</dt><dd>Truncates the file.</dd></dl><p>Use &gt;| with care.</p><p>Unrelated.</p>';
    const { markdown } = await serve(page('Shell', `${paragraphs(3)}${list}`))({ find: '>|' });
    expect(markdown).toMatch(/: >\| word Truncates the file\.\n.*: Use >\| with care\.\n```/s);
  });

  it('names the value in structured text', async () => {
    const { markdown } = await serve(respond('application/json', '{"a":{"b":["x","needle"]}}'))({ find: 'needle' });
    expect(markdown).toContain('`#/a/b/1`');
  });

  it.each([
    ['Württemberg', String.raw`W\u00fcrttemberg`],
    ['île', String.raw`\u00CEle`],
    ['果园 🍐', String.raw`\u679c\u56ed \ud83c\udf50`],
    ['https://a.test/b', String.raw`https:\/\/a.test\/b`],
    ['<b> & "c"', String.raw`\u003cb\u003e \u0026 \"c\"`],
    [String.raw`C:\Temp`, String.raw`C:\\Temp`],
    ['two lines', String.raw`two\nlines`],
  ])('finds %s in JSON that escapes it', async (find, escaped) => {
    const read = serve(respond('application/json', `{"a":"Wurttemberg","b":"${escaped}"}`));
    const { markdown, matchCount } = await read({ find });
    expect([matchCount, markdown]).toEqual([1, expect.stringContaining(escaped)]);
    expect(markdown).toContain('`#/b`');
  });

  it('leads on from a section that structured text lacks', async () => {
    const read = serve(respond('application/yaml', 'jobs:\n  release: DE-BY\n---\nkind: Second\n'));
    await expect(read({ section: 'jobs.release' })).rejects.toThrow('Nearest: "/0/jobs"');
    await expect(read({ section: 'releas' })).rejects.toThrow('Nearest: "/0/jobs/release"');
    await expect(read({ section: 'DE-BY' })).rejects.toThrow('pass it as find');
  });

  it('pages through every occurrence once', async () => {
    const word = fc.constantFrom('$?', 'x$?', '*', '`', '_', 'plain words here', '<', '</p><h2>H</h2><p>', '</p><p>');
    const property = fc.asyncProperty(
      fc.array(word, { maxLength: 150, size: 'max' }),
      fc.constantFrom(100, 600),
      async (words, maxChars) => {
        const read = serve(page('Random', `<p>${words.map((one) => (one === '<' ? '&lt;' : one)).join(' ')}</p>`));
        const count = plainText((await read({ mode: 'full' })).markdown).split('$?').length - 1;
        const starts = [];
        for (let startIndex = 0; startIndex !== undefined; ) {
          const result = await read({ mode: 'full', find: '$?', maxChars, startIndex });
          expect([result.matchCount, result.markdown.length <= maxChars]).toEqual([count, true]);
          starts.push(...result.matches.map(({ start }) => start));
          startIndex = result.nextStartIndex;
        }
        expect(new Set(starts).size).toBe(count);
        expect(starts).toHaveLength(count);
      },
    );
    await fc.assert(property, { seed: 26, numRuns: 20 });
  });
});
