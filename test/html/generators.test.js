import { readdirSync, readFileSync } from 'node:fs';
import { convertHtml } from 'pagewell';
import { describe, expect, test } from 'vitest';
import { convert, testConversions } from '../support/convert.js';
import { plainText } from '../support/judge.js';

const fence = (code, language = '') => `\`\`\`${language}\n${code}\n\`\`\``;
const line = (text, classes = '') => `<span class="line ${classes}">${text}</span>`;

describe('code', () => {
  testConversions({
    'removed and added lines get their signs': [
      `<pre><code>${line('a')}\n${line('b', 'diff remove')}\n${line('c', 'diff add')}</code></pre>`,
      fence(' a\n-b\n+c'),
    ],
    'added lines alone stay code': [`<pre><code>${line('a')}\n${line('c', 'diff add')}</code></pre>`, fence('a\nc')],
    'a diff in a table': [
      '<table><tr><td class="blob-num"><td class="blob-code blob-code-deletion">a<tr><td class="blob-num"><td class="blob-code blob-code-addition">b</table>',
      fence('-a\n+b'),
    ],
    'folded lines lose their caption': [
      '<pre><code><details><summary>1 collapsed line</summary><div class="ec-line">a</div></details></code></pre>',
      fence('a'),
    ],
    'spans that are paragraphs': ['<pre><span id="a">a<br>b</span><span id="b">c</span></pre>', fence('a\nb\nc')],
    'a pre in a pre keeps its language': [
      '<pre><pre><code class="language-rust">a</code></pre></pre>',
      fence('a', 'rust'),
    ],
    'a bar inside the pre names the language': ['<pre><div>ts</div><div><code>a</code></div></pre>', fence('a', 'ts')],
    "a button's tooltip": ['<div class="code-block"><div aria-hidden="true">Ask</div><pre>a</pre></div>', fence('a')],
    "a notebook's cell numbers": [
      '<div class="prompt"><pre>[2]:</pre></div><div class="highlight hl-ipython3"><pre>a</pre></div>',
      fence('a', 'python'),
    ],
    'a file name in a pre': ['<div class="code-with-filename-file"><pre>a.py</pre></div><p>Text</p>', '`a.py`\n\nText'],
    'a LaTeX listing': [
      '<div class="ltx_lstlisting ltx_lst_language_C"><div class="ltx_listingline"><span class="ltx_tag_listingline">1</span>a\n</div><div class="ltx_listingline"><span class="ltx_tag_listingline">2</span>  b\n</div></div>',
      fence('a\n  b', 'c'),
    ],
    'headings inside a pre': [
      '<pre>One\n\n<span class="h2">2.  Terms</span>\n\n   Two\n</pre>',
      `${fence('One')}\n\n## 2. Terms\n\n${fence('   Two')}`,
    ],
    'a masked address': [
      '<pre>npm i <a class="__cf_email__" data-cfemail="01604130">[email protected]</a></pre>',
      fence('npm i a@1'),
    ],
    'keys side by side': ['<kbd><kbd>Ctrl</kbd><kbd>V</kbd></kbd>', '`Ctrl V`'],
  });
});

describe('API references', () => {
  testConversions({
    "a parameter's type": ['<dl><dt><b>axis</b><span class="classifier">int</span></dt></dl>', '**axis: int**'],
    'a type with a colon of its own': [
      '<dl><dt>axis <span class="classifier-delimiter">:</span> <span class="classifier">int</span></dt></dl>',
      '**axis : int**',
    ],
    "a parameter's row": [
      '<div class="param-head"><div>limit</div><div><div>integer</div><div>required</div></div></div>',
      'limit integer required',
    ],
    'a signature as a heading': [
      '<h4 class="code-header">fn <a href="/f">f</a>&lt;T>()<div class="where">where T: Eq</div></h4>',
      '#### `fn f<T>() where T: Eq`',
    ],
    'a signature as a table': [
      '<table class="memname"><tr><td>int f<td>(<td>int<td>a,<tr><td><td><td>int<td>b<tr><td><td>)</table>',
      '`int f(int a, int b)`',
    ],
    'fields in spans': [
      '<span class="structfield"><code>a: u8</code></span><span class="structfield"><code>b: u8</code></span>',
      '`a: u8`\n\n`b: u8`',
    ],
    'a grid of members': [
      '<div class="summary-table"><div class="table-header">Name</div><div class="table-header">Use</div><div>f</div><div>Adds</div></div>',
      '| Name | Use |\n|---|---|\n| f | Adds |',
    ],
    'sections in a list': ['<ul><li><section><h3>f</h3><p>Adds</p></section></li></ul>', '### f\n\nAdds'],
    'a status icon': [
      '<p>blink<abbr class="icon icon-deprecated"><span class="visually-hidden">Deprecated</span></abbr></p>',
      'blink (Deprecated)',
    ],
  });
});

describe('tabs and boxes', () => {
  const tabs = '**A**\n\nOne\n\n**B**\n\nTwo';
  testConversions({
    'a hidden list that a custom element makes tabs of': [
      '<docs-tabs><dl style="display:none"><dt>A<dd>One<dt>B<dd>Two</dl></docs-tabs>',
      tabs,
    ],
    'labels in a wrapped list': [
      '<div><div class="tablist"><ul><li id="a">A<li id="b">B</ul></div><div class="tabpanel">One</div><div class="tabpanel">Two</div></div>',
      tabs,
    ],
    'labels in a toolbar': [
      '<div><div class="CodeTabs-toolbar"><button>A</button><button>B</button></div><div><div>One</div><div>Two</div></div></div>',
      tabs,
    ],
    'zones for each platform': [
      '<div class="has-pivot" data-pivot="A">One</div><div class="has-pivot" data-pivot="B">Two</div>',
      tabs,
    ],
    'a title that is a plain paragraph': ['<div class="NOTE"><p>Note</p><p>Text</p></div>', '> **Note**\n>\n> Text'],
    'the kind after a general name': ['<div class="hint bg-warning">Text</div>', '> **Warning**\n>\n> Text'],
  });
});

describe('papers', () => {
  const math = (tex) => `<math alttext="\\displaystyle ${tex}"></math>`;
  const layer = (top, text) => `<span style="top:${top}em"><span style="height:3em"></span>${text}</span>`;
  const stack = (kind, ...layers) =>
    `<span class="${kind}"><span class="vlist-t"><span class="vlist">${layers.join('')}</span></span></span>`;
  const drawn = (html) => `<span class="katex"><span class="katex-html">${html}</span></span>`;
  testConversions({
    'an equation in a table': [
      `<table class="ltx_equation"><tr><td>(1)<td>${math('a')}<td>${math('=b')}</table>`,
      '$$\na =b \\tag{1}\n$$',
    ],
    'scripts that KaTeX only drew': [drawn(`x${stack('msupsub', layer(-2.5, 'i'), layer(-3.4, '2'))}`), '$x_{i}^{2}$'],
    'a fraction that KaTeX only drew': [
      drawn(stack('mfrac', layer(-2.3, 'b'), layer(-3.2, ''), layer(-3.7, 'a'))),
      '$\\frac{a}{b}$',
    ],
    'a root and an accent that KaTeX only drew': [
      drawn(stack('sqrt', layer(-3, 'x'), layer(-3, '')) + stack('accent', layer(-3, 'y'), layer(-3, '~'))),
      '$\\sqrt{x}\\tilde{y}$',
    ],
    'a matrix that KaTeX only drew': [
      drawn(
        `<span class="mtable">${['ac', 'bd'].map(([top, bottom]) => stack('col-align-c', layer(-4, top), layer(-2, bottom))).join('')}</span>`,
      ),
      '$\\begin{matrix}a & b \\\\ c & d\\end{matrix}$',
    ],
    'limits that KaTeX only drew': [
      drawn(stack('op-limits', layer(-2, 'i'), layer(-3, '<span class="mop">∑</span>'), layer(-4, 'n'))),
      '$∑_{i}^{n}$',
    ],
    'TeX in a JSON attribute': [
      `<div class="latex-rendered" data-attrs='{"persistentExpression":"a^2"}'></div>`,
      '$$\na^2\n$$',
    ],
    "a fraction's bar": ['<span>1</span><span class="sr-only">/</span><span>2</span>', '1/2'],
    'a note in its sentence': [
      '<p>Text<span class="ltx_note"><sup class="ltx_note_mark">1</sup><span><sup class="ltx_note_mark">1</sup> Aside.</span></span> goes on</p>',
      'Text (Aside.) goes on',
    ],
    'a note linked by another address of the page': [
      '<p>Text<sup><a href="./Other#cite_note-1">[1]</a></sup></p><ol><li id="cite_note-1">A source</li></ol>',
      'Text[^1]\n\n[^1]: A source',
    ],
    'markers that the page draws': [
      '<ol><li><span class="ltx_tag_item">3.</span><div><p>One</p></div></ol><ul><li><span class="ltx_tag_item">•</span><div><p>Two</p></div></ul>',
      '3. One\n\n- Two',
    ],
    'numbering from a class': ['<ol class="loweralpha"><li>One</ol>', '- (a) One'],
    'checkboxes that are icons': [
      '<ul class="checklist"><li><i class="fa fa-check-square-o"></i> One<li><i class="fa fa-square-o"></i> Two</ul>',
      '- [x] One\n- [ ] Two',
    ],
  });
});

describe('what is said twice', () => {
  const image = '![A](https://example.com/a.png)';
  testConversions({
    'a link to the picture itself': ['<a href="/large.png"><img src="/a.png" alt="A"></a>', image],
    'a dark twin': [
      '<img class="dark:hidden" src="/a.png" alt="A"><img class="hidden dark:block" src="/b.png">',
      image,
    ],
    'a twin for wide screens': ['<span class="md:hidden">Buy</span><span class="hidden md:inline">Buy</span>', 'Buy'],
  });
});

testConversions({
  'paragraphs that are spans': ['<span data-as="p">One.</span><span data-as="p">two.</span>', 'One.\n\ntwo.'],
  'custom elements side by side': ['<x-card>One</x-card><x-card>Two</x-card>', 'One Two'],
});

test('widgets nested far beyond any real page keep their text', () => {
  for (const kind of ['tabs', 'code', 'math', 'note', 'author post'])
    expect(convert(`${`<div class="${kind}">`.repeat(400)}Text`).markdown).toContain('Text');
});

testConversions({
  "Doxygen's tooltips in a listing": [
    '<div class="fragment"><div class="line">a = Zero();</div><div class="line">print(a);</div><div class="ttc" id="aZero"><div class="ttname">Base::Zero</div><div class="ttdef"><b>Definition:</b> Op.h:514</div></div></div>',
    '```\na = Zero();\nprint(a);\n```',
  ],
});

// bench/generators/fixtures.mjs makes these pages. The address is a forum's, to tempt the thread recogniser.
describe('the real output of', () => {
  const folder = new URL('../fixtures/generators/', import.meta.url);
  const read = (name) => readFileSync(new URL(name, folder), 'utf8');
  const { guide, members } = JSON.parse(read('text.json'));
  const pages = (kind) => readdirSync(folder).filter((name) => name.endsWith(`-${kind}.html`));
  function convertPage(name) {
    const { markdown, headings } = convertHtml(read(name), {
      url: 'https://example.com/community/leases.html',
    });
    return {
      markdown,
      text: plainText(markdown).replace(/\s+/g, ' '),
      headings: headings.map(({ text }) => text),
    };
  }

  test.each(pages('guide'))('%s keeps its text, its code and its headings', (name) => {
    const { markdown, text, headings } = convertPage(name);
    expect(text).toContain(guide.title);
    expect(text).toContain(guide.lead);
    for (const [heading, paragraph] of guide.sections) expect(text).toContain(`${heading} ${paragraph}`);
    expect(markdown).toContain(`\n${guide.code}\n\`\`\``);
    // Some generators number their sections.
    const unnumbered = headings.map((heading) => heading.replace(/^[\d. ]+/, ''));
    expect(unnumbered).toEqual(expect.arrayContaining(guide.sections.map(([heading]) => heading)));
  });

  test.each([
    ['doxygen-guide.html', guide.title],
    ['doxygen-members.html', 'RetryOptions Struct Reference'],
  ])('%s keeps its title in the body when the head names only the project', (name, title) => {
    const html = read(name).replace(/<title>.*<\/title>/, '<title>Queue</title>');
    expect(convertHtml(html).markdown.split('\n').slice(0, 3)).toContain(`# ${title}`);
  });

  test.each(pages('members'))('%s gives each description after its own name', (name) => {
    const { text, headings } = convertPage(name);
    for (const [member, description] of members) {
      const before = text.slice(0, text.lastIndexOf(description));
      expect(text).toContain(description);
      expect(before.match(/(?:max|min|retry)[A-Z]\w+/g).at(-1)).toBe(member);
    }
    expect(headings.filter((heading) => /\b(?:max|min|retry)\b/.test(heading))).toEqual([]);
  });
});
