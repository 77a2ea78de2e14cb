import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { reader } from '../site/sites.js';
import { bodyOf } from '../support/judge.js';
import { respond, startOrigin } from '../support/origin.js';
import { paragraphs } from '../support/pages.js';

let origin;
let pages = 0;
beforeAll(async () => {
  origin = await startOrigin();
});
afterAll(() => origin.close());

/** Serves a page, and gives a function that reads it. */
function publish(body) {
  const path = `/docs/${pages++}`;
  origin.routes[path] = typeof body === 'string' ? `<!doctype html><title>Manual</title>${body}` : body;
  return Object.assign((fragment = '', options) => reader.read(origin.url(path + fragment), options), { path });
}
const manual = (content) =>
  publish(`<main><h1>Manual</h1><p>Before.</p><h2>Part</h2>${content}<h2>Next</h2><p>After.</p></main>`);
const textOf = ({ markdown }) => bodyOf(markdown).trim();

const method = (name, version) => `<details open><summary><section id="method.${name}"><span>${version}</span>
  <h4 class="code-header">pub fn ${name}(&amp;self)</h4></section></summary><div><p>Does ${name}.</p></div></details>`;
const API = `<dl><dt id="Queue">class Queue(size)</dt><dd><p>Holds jobs.</p>
  <dl><dt id="Queue.put">put(job)</dt><dt id="Queue.put_all">put_all(jobs)</dt><dd><p>Adds jobs &amp; waits.</p>
    <dl class="field-list"><dt>Returns:</dt><dd>The new size.</dd></dl></dd></dl>
  <dl><dt id="Queue.get">get()</dt><dd><p>Takes a job.</p></dd></dl></dd>
  <dt>-n, --[no-]dry-run</dt><dd>Only pretends.</dd><dt>-N</dt><dd>Counts.</dd><dt>work_mem (integer)</dt><dd>Memory.</dd></dl>
  <h3>fs.readFile(path[, options])</h3><p>Reads.</p><h3>fs.readFileSync(path)</h3><p>Blocks.</p>
  <table><tr><th>Name<th>Use<tr><td>max_age<td>Lifetime<tr><td>max_size<td>Room</table>`;
const PUT = '**put(job)**\n\n**put_all(jobs)**\n\nAdds jobs & waits.\n\n**Returns:**\n\nThe new size.';

describe('a fragment', () => {
  it.each(
    Object.entries({
      'a definition': ['<dl><dt>a<dd>One.<dt id="x">b<dd>Two.<dt>c<dd>Three.</dl>', '**b**\n\nTwo.'],
      'terms that share a description': [
        '<dl><dt>-a<dt><a name="x"></a>--all<dd>All.<dt>-b<dd>No.</dl>',
        '**-a**\n\n**--all**\n\nAll.',
      ],
      'an anchor before a definition': ['<span id="x"></span><dl><dt>a<dd>One.</dl><p>Other.</p>', '**a**\n\nOne.'],
      'an id within a signature': [
        '<dl><dt class="sig"><code><span id="x">f</span>()</code><dd>One.<dt>g<dd>Two.</dl>',
        '**`f()`**\n\nOne.',
      ],
      'a bare signature the text after it': [
        '<dl><dt id="x">class A<dd></dl><dl><dt>class B<dd></dl><p>Holds jobs.</p><dl><dt>c<dd>Other.</dl>',
        '**class A**\n\n**class B**\n\nHolds jobs.',
      ],
      'a bare signature nothing of a described one': ['<dl><dt id="x">a<dd></dl><dl><dt>b<dd>Other.</dl>', '**a**'],
      'a signature in code the item that it opens': [
        '<ul><li><pre>int\n<a name="x"></a>size();</pre><p>Counts.</p><li><pre>int\nmax();</pre></ul>',
        '- ```\n  int\n  size();\n  ```\n\n  Counts.',
      ],
      'a signature in code its description': [
        '<pre><span id="x">val map</span> : t</pre><div>Maps.</div><pre><span id="y">val iter</span> : t</pre><div>Visits.</div>',
        '```\nval map : t\n```\n\nMaps.',
      ],
      'a listing with an id': ['<pre id="x">make all</pre><p>Other.</p>', '```\nmake all\n```'],
      'a row': [
        '<table><tr><th>A<th>B<tr><td>1<td>2<tr><td>3<td><b id="x">4</b><tr><td>5<td>6</table>',
        '| A | B |\n|---|---|\n| 3 | **4** |',
      ],
      'a footnote': [
        '<p>Claim<sup><a href="#x">1</a></sup></p><ol><li id="x">Source one.<li>Source two.</ol>',
        '[^1]: Source one.',
      ],
      'a nested item': ['<ul><li>a<ul><li>b<ul><li id="x">c<ul><li>d</ul><li>e</ul></ul></ul>', '- c\n  - d'],
      'a box': ['<div id="x"><p>One.</p><p>Two.</p></div><p>Three.</p>', 'One.\n\nTwo.'],
      'an anchor in a box of a series': [
        '<div class="entry"><a name="x"></a><p>One.</p><p>Two.</p></div><div class="entry"><p>Three.</p><p>Four.</p></div>',
        'One.\n\nTwo.',
      ],
      'a label before its description': [
        '<span id="x" class="field"><code>start: Idx</code></span><div><p>From.</p></div><span id="y" class="field"><code>end</code></span><div><p>To.</p></div>',
        '`start: Idx`\n\nFrom.',
      ],
      'an anchor before a heading': ['<p>One.<a id="x"></a></p><h3>Sub</h3><p>Two.</p>', '### Sub\n\nTwo.'],
      'an anchor in running text': ['<p>One.</p><p>Two <a id="x"></a>here.</p><p>Three.</p>', 'Two here.\n\nThree.'],
      'an anchor that is hidden': ['<p>One.</p><a id="x" hidden></a><h3>Sub</h3><p>Two.</p>', '### Sub\n\nTwo.'],
      'a section within nested lists': [
        '<ul><li>a<ul><li>b<ul><li><h3 id="x">Sub</h3><p>Two.</p></ul></ul></ul>',
        '- ### Sub\n\n  Two.',
      ],
      'a line of a short listing': ['<p>One.</p><pre>a\n<span id="x">b</span></pre><p>Two.</p>', '```\na\nb\n```'],
      'the lines of a long listing': [
        `<pre>${'filler\n'.repeat(600)}<span id="x">a\nb\nc</span>\nd</pre>`,
        '```\na\nb\nc\n```',
      ],
    }),
  )('gives %s', async (_, [html, expected]) => {
    const result = await manual(html)('#x');
    expect([textOf(result), result.warnings]).toEqual([expected, []]);
  });

  it('gives a line of a listing in which each of 30,000 has an id', async () => {
    const lines = Array.from({ length: 30_000 }, (_, n) => `<span id="line-${n}">int value${n};</span>\n\n`);
    expect(textOf(await manual(`<pre>${lines.join('')}</pre>`)('#line-20000'))).toBe('```\nint value20000;\n```');
  });

  it('lands in such a listing where it opens a list item', async () => {
    const lines = Array.from({ length: 30_000 }, (_, n) => `<span id="line-${n}">int value${n};</span>\n\n`);
    const result = await manual(`<ul><li><pre>${lines.join('')}</pre><p>All values.</p></li></ul>`)('#line-20000');
    expect(textOf(result)).toContain('int value20000;');
    expect(result.warnings).toEqual([]);
  });

  it('describes an entry, with what it stands under', async () => {
    const read = manual(API);
    const { section, markdown } = await read('#Queue.put_all');
    expect(section).toMatchObject({
      kind: 'entry',
      id: 'Queue.put_all',
      headingPath: ['Manual', 'Part', 'class Queue(size)'],
    });
    expect(markdown).toContain('\nsection_under: Manual › Part › class Queue(size)\n');
    expect((await read()).markdown.slice(section.start, section.end)).toBe(`${PUT}\n`);
    expect(textOf(await read('#Queue'))).toMatch(/^\*\*class Queue.*Takes a job\.$/s);
  });

  it("gives a method its own version and not its neighbour's", async () => {
    const read = manual(method('push', '1.0.0') + method('pop', '1.7.0'));
    const expected = '1.0.0\n\n#### `pub fn push(&self)`\n\nDoes push.';
    expect([textOf(await read('#method.push')), textOf(await read('', { section: 'push' }))]).toEqual([
      expected,
      expected,
    ]);
  });

  it('in a framed signature gives the description after it, up to the next signature', async () => {
    const signature = (name) => `<blockquote class="signature"><p>(<a name="${name}"></a>${name} v)</p></blockquote>`;
    const read = manual(
      `${signature('odd')}${signature('even')}<p>Tests v.</p>${signature('sign')}<p>Gives its sign.</p>`,
    );
    expect(textOf(await read('#odd'))).toBe('> (odd v)\n\n> (even v)\n\nTests v.');
  });

  it('at the end of an unclosed paragraph gives what follows it', async () => {
    const entry = (name) => `<a name="${name}"></a><p><b>PRAGMA ${name}</b><p>Sets ${name}.`;
    const read = manual(`<p>These exist.${['size', 'mode', 'path'].map(entry).join('')}`);
    expect(textOf(await read('#mode'))).toBe('**PRAGMA mode**\n\nSets mode.');
  });

  it.each([
    ['before', (name) => `<a name="${name}"></a><hr><p><b>PRAGMA ${name}</b></p><p>Sets ${name}.</p>`],
    ['after', (name) => `<hr><a name="${name}"></a><p><b>PRAGMA ${name}</b></p><p>Sets ${name}.</p>`],
    ['in the paragraph before', (name) => `<a name="${name}"></a><hr><p><b>PRAGMA ${name}</b><p>Sets ${name}.`],
  ])('%s a rule gives the entry that the rule sets apart', async (_, entry) => {
    const result = await manual(`<p>These exist.${['size', 'mode', 'path'].map(entry).join('')}`)('#mode');
    expect([textOf(result), result.section.heading]).toEqual(['**PRAGMA mode**\n\nSets mode.', 'PRAGMA mode']);
  });

  it('on a line of a long listing gives the function that it begins', async () => {
    const lines = Array.from({ length: 100 }, (_, n) => [
      `def step_${n}():`,
      '    first()',
      '',
      '    second()',
      '',
    ]).flat();
    const read = manual(`<pre>${lines.map((line, n) => `<a id="line-${n + 1}"></a>${line}`).join('\n')}</pre>`);
    expect(textOf(await read('#line-11'))).toBe('```\ndef step_2():\n    first()\n\n    second()\n```');
  });

  it('is tried as written and decoded', async () => {
    const read = manual('<div id="From%3CT%3E"><p>One.</p></div><div id="add(int,E)"><p>Two.</p></div>');
    expect([textOf(await read('#From%3CT%3E')), textOf(await read('#add(int%2CE)'))]).toEqual(['One.', 'Two.']);
  });

  it('reaches what extraction left out', async () => {
    const read = publish(`<article><h1>Story</h1>${paragraphs(12)}</article>
      <footer class="site-footer"><div id="legal"><p>All rights reserved.</p></div><a href="/a">About</a></footer>`);
    const result = await read('#legal');
    expect([textOf(result), result.warnings]).toEqual([
      'All rights reserved.',
      [expect.stringContaining('mode "full"')],
    ]);
    expect(origin.hits(read.path)).toBe(1);
    expect(textOf(await read())).not.toContain('All rights');
    expect(textOf(await read('', { section: 'legal' }))).toBe('All rights reserved.');
    expect(textOf(await read('#:~:text=rights%20reserved'))).toContain('All rights reserved.');
  });

  it('says when the page hides its target', async () => {
    const { markdown, warnings } = await manual('<div id="x" style="display:none">Planted.</div><p>Shown.</p>')('#x');
    expect([markdown.includes('Planted'), warnings]).toEqual([
      false,
      [expect.stringContaining('hides the element "#x"')],
    ]);
  });

  it('finds the entry or section that holds a text', async () => {
    const read = manual(API);
    expect(textOf(await read('#:~:text=JOBS%20%26%20waits'))).toBe(PUT);
    expect((await read('#:~:text=Takes%20a-,job')).section.heading).toBe('get()');
    expect((await read('#:~:text=Adds,Takes')).section.heading).toBe('class Queue(size)');
    expect((await read('#Queue:~:text=Blocks')).section.heading).toBe('fs.readFileSync(path)');
    const missing = await read('#Queue.get:~:text=zebra');
    expect([missing.section.id, missing.warnings]).toEqual(['Queue.get', [expect.stringContaining('"zebra"')]]);
  });

  it('that matches nothing gives the page, and names the nearest targets', async () => {
    const read = manual(API);
    const { markdown, warnings } = await read('#Queue.gett');
    expect(markdown).toBe((await read()).markdown);
    expect(warnings).toEqual([expect.stringMatching(/"#Queue.gett".*targets are "#Queue.get"/)]);
    for (const fragment of ['#', '#top', '#/route', '#!route']) expect((await read(fragment)).warnings).toEqual([]);
  });

  it('finds a raw anchor in served Markdown', async () => {
    const read = publish(
      respond('text/markdown', '# A\n\nOne.\n\n<a name="x"></a>\n\n## B\n\nTwo.\n\n<a id="y"></a>Three.\n'),
    );
    expect((await read('#x')).section.heading).toBe('B');
    expect(textOf(await read('#y'))).toBe('<a id="y"></a>Three.');
  });
});

describe('an entry', () => {
  const NAMES = ['connect', 'queue', 'tunnel'];
  const each = (write) => NAMES.map((name) => write(name, `Limits the ${name} wait.`)).join('');

  it.each(
    Object.entries({
      'an article with a higher heading inside': each(
        (name, text) =>
          `<article class="func"><h4 id="${name}">${name}(N)</h4><div><h3>Types</h3>N</div><p>${text}</p></article>`,
      ),
      'a box with a heading of its own rank inside': each(
        (name, text) => `<div class="member"><h3 id="${name}">${name}</h3><h3>Usage</h3><p>${text}</p></div>`,
      ),
      'an article of several signatures': each(
        (
          name,
          text,
        ) => `<article><h4 class="sig" id="${name}-1">${name}_all()</h4><h4 class="sig" id="${name}">${name}(N)</h4>
          <h4 class="sig">${name}_some(N, M)</h4><h3>Types</h3><p>${text}</p></article>`,
      ),
      'anchors and a bold line': each(
        (name, text) =>
          `<a name="wait"></a><a name="${name}"></a><div class="keyword"><b>${name}</b> &lt;ms&gt;</div><pre>${text}</pre>`,
      ),
      'a bold line that holds its anchor': `<div>${each((name, text) => `<p><b><a name="${name}">${name}</a></b> = ms</p><p>${text}</p>`)}</div><p>Other.</p>`,
      'boxes of several classes with no sentence': each(
        (name, text) =>
          `<div class="${name}"><a name="${name}"></a><div class="head">${name} = 1</div><div>${text} Since 2</div></div>`,
      ),
      'a bold line that opens its paragraph': each(
        (name, text) => `<p><a id="${name}"></a><b>${name}</b><br>${text}</p>`,
      ),
      'a line of code with a heading below': each(
        (name, text) => `<a id="${name}"></a><p><code>${name}()</code></p><h4>Details</h4><p>${text}</p>`,
      ),
    }),
  )('has one extent for its link and its name: %s', async (_, html) => {
    const read = manual(html);
    for (const name of NAMES) {
      const text = textOf(await read(`#${name}`));
      expect(text).toContain(`Limits the ${name} wait.`);
      for (const other of [...NAMES.filter((one) => one !== name), 'Other.', 'After.'])
        expect(text).not.toContain(other);
      expect(textOf(await read('', { section: name }))).toBe(text);
    }
    const outline = textOf(await read('', { mode: 'outline', section: 'part' }));
    for (const name of NAMES) expect(outline).toContain(`(#${name}`);
  });

  it('that is the last in its run ends with its box', async () => {
    const boxes = each((name, text) => `<section class="option"><h3 id="${name}">${name}</h3><p>${text}</p></section>`);
    expect(textOf(await manual(`${boxes}<p>Other.</p>`)('#tunnel'))).toBe('### tunnel\n\nLimits the tunnel wait.');
  });

  it.each(
    Object.entries({
      'a row of a page builder':
        '<div class="row"><h3 id="x">Plans</h3><p>One.</p></div><div class="row"><p>Two.</p></div>',
      'a header with a subtitle': '<article><header><h3 id="x">Plans</h3><p>One.</p></header><p>Two.</p></article>',
    }),
  )('is not cut short by %s', async (_, html) => {
    expect(textOf(await manual(html)('#x'))).toBe('### Plans\n\nOne.\n\nTwo.');
  });

  it('is not made of a caption, or of a line that its anchor does not name', async () => {
    const captions = [1, 2].map((n) => `<a id="table-${n}"></a><p><b>Table ${n}: Waits</b></p><p>Text.</p>`);
    const posts = ['Ann', 'Bo'].map((name, n) => `<a id="post${n}"></a><div class="by">${name}</div><p>Text.</p>`);
    const outline = await manual([...captions, ...posts].join(''))('', { mode: 'outline', section: 'part' });
    expect(textOf(outline).split('\n')).toHaveLength(1);
  });
});

describe('a name', () => {
  it('selects the list item that it opens, and is otherwise sent to find', async () => {
    const read = manual(
      '<ul><li><tt>-u</tt>: Up.<li><tt>-U n</tt>: Ready.<ul><li>Or late.</ul><li><tt>-d</tt>: Down.</ul>',
    );
    expect(textOf(await read('', { section: '-U' }))).toBe('- `-U n`: Ready.\n  - Or late.');
    await expect(read('', { section: 'Down' })).rejects.toThrow('pass it as find');
  });

  it.each([
    ['Queue.put', PUT],
    ['put_all()', PUT],
    ['--no-dry-run', '**-n, --[no-]dry-run**\n\nOnly pretends.'],
    ['-N', '**-N**\n\nCounts.'],
    ['work_mem', '**work_mem (integer)**\n\nMemory.'],
    ['fs.readFile', '### fs.readFile(path[, options])\n\nReads.'],
    ['readFile', '### fs.readFile(path[, options])\n\nReads.'],
    ['max_size', '| Name | Use |\n|---|---|\n| max_size | Room |'],
  ])('%s selects its entry, as a section and as a query', async (name, expected) => {
    const read = manual(API);
    expect(textOf(await read('', { section: name }))).toBe(expected);
    expect(textOf(await read('', { query: name })).replace(/^\*\*§ .*\n\n/, '')).toBe(expected);
  });

  it('gives a long entry whole, unless maxChars is given', async () => {
    const read = manual(`<dl><dt>long_one()<dd>${paragraphs(120)}<p>The end.</p><dt>other()<dd>Calls long_one.</dl>`);
    const { markdown, passages } = await read('', { query: 'long_one' });
    expect([markdown.length > 8000, markdown.endsWith('The end.\n'), passages.length]).toEqual([true, true, 1]);
    expect((await read('', { query: 'long_one', maxChars: 1000 })).warnings).toEqual([expect.stringContaining('cut')]);
  });
});

describe('an outline', () => {
  const linesOf = (result) =>
    textOf(result)
      .replace(/, \d+-\d+, \d+ chars/g, '')
      .split('\n');

  it('stops at a depth, and says how much each line hides', async () => {
    const result = await manual(API)('', { mode: 'outline', depth: 2 });
    expect(linesOf(result)).toEqual(['- H1 Manual (#manual)', '  - H2 Part (#part, 2 hidden)', '  - H2 Next (#next)']);
    expect(result).toMatchObject({ truncated: false, warnings: [], headings: { length: 3 } });
  });

  it('lists the entries of one section, each under a name that selects it', async () => {
    const read = manual(API);
    const lines = linesOf(await read('', { mode: 'outline', section: 'part' }));
    expect(lines.slice(1, 4)).toEqual([
      '  - class Queue(size) (#Queue)',
      '    - put(job), put_all(jobs) (#Queue.put)',
      '    - get() (#Queue.get)',
    ]);
    const starts = [];
    for (const line of lines) starts.push((await read('', { section: /\((#\S+)\)$/.exec(line)[1] })).section.start);
    expect(new Set(starts).size).toBe(lines.length);
  });
});
