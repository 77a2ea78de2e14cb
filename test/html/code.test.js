import { testConversions } from '../support/convert.js';

const LINES = ['if x:', '    y(1)', '', '42'];
const TEXT = LINES.join('\n');
const fenced = (language) => `\`\`\`${language}\n${TEXT}\n\`\`\``;
const each = (wrap, separator = '') => LINES.map((line, index) => wrap(line, index + 1)).join(separator);
const spaced = (line) => line.replaceAll(' ', '&nbsp;');
const python = (samples) =>
  Object.fromEntries(Object.entries(samples).map(([name, html]) => [name, [html, fenced('python')]]));

testConversions(
  python({
    'Jekyll and Rouge': `<div class="language-python highlighter-rouge"><div class="highlight"><pre class="highlight"><code><table class="rouge-table"><tbody><tr><td class="rouge-gutter gl"><pre class="lineno">1\n2\n3\n4\n</pre></td><td class="rouge-code"><pre>${TEXT}\n</pre></td></tr></tbody></table></code></pre></div></div>`,
    'Hugo, with a table': `<div class="highlight"><div class="chroma"><table class="lntable"><tr><td class="lntd"><pre class="chroma"><code>${each((_, n) => `<span class="lnt">${n}\n</span>`)}</code></pre></td><td class="lntd"><pre class="chroma"><code class="language-python" data-lang="python">${each((line) => `<span class="line"><span class="cl">${line}\n</span></span>`)}</code></pre></td></tr></table></div></div>`,
    'Hugo, with inline styles': `<pre><code data-lang="python">${each((line, n) => `<span style="display:flex"><span style="white-space:pre;user-select:none">${n}</span><span>${line}\n</span></span>`)}</code></pre>`,
    Hexo: `<figure class="highlight python"><table><tr><td class="gutter"><pre>${each((_, n) => `<span class="line">${n}</span><br>`)}</pre></td><td class="code"><pre>${each((line) => `<span class="line">${line}</span><br>`)}</pre></td></tr></table></figure>`,
    'a GitHub gist': `<table class="highlight" data-tagsearch-lang="Python">${each((line, n) => `\n  <tr>\n    <td class="blob-num" data-line-number="${n}"></td>\n    <td class="blob-code">${line || '\n'}</td>\n  </tr>`)}</table>`,
    'a GitHub readme': `<div class="highlight highlight-source-python"><pre>${TEXT}</pre><div class="zeroclipboard-container"><clipboard-copy>Copy</clipboard-copy></div></div>`,
    'highlight.js with line numbers': `<pre><code class="hljs python"><table class="hljs-ln">${each((line, n) => `<tr><td class="hljs-ln-line hljs-ln-numbers"><div class="hljs-ln-n" data-line-number="${n}"></div></td><td class="hljs-ln-line hljs-ln-code">${line}</td></tr>`)}</table></code></pre>`,
    'Prism with a toolbar': `<div class="code-toolbar"><pre class="line-numbers language-python"><code>${TEXT}<span class="line-numbers-rows"><span></span></span></code></pre><div class="toolbar"><div class="toolbar-item"><span>Python</span></div><div class="toolbar-item"><button>Copy</button></div></div></div>`,
    'Docusaurus with line numbers': `<pre class="prism-code language-python"><code>${each((line) => `<span class="token-line codeLine_a"><span class="codeLineNumber_b"></span><span class="codeLineContent_c">${line}</span><br></span>`)}</code></pre>`,
    'lines that are blocks and end in br': `<pre class="language-python"><code>${each((line) => `<div class="token-line"><span>${line}</span><br></div>`)}</code></pre>`,
    'Shiki with no newlines': `<pre data-language="python"><code>${each((line) => `<span class="line">${line}</span>`)}</code></pre>`,
    'VitePress with line numbers': `<div class="language-python line-numbers-mode"><button class="copy"></button><span class="lang">py</span><pre><code>${each((line) => `<span class="line">${line}</span>`, '\n')}</code></pre><div class="line-numbers-wrapper">${each((_, n) => `<span class="line-number">${n}</span><br>`)}</div></div>`,
    'Expressive Code with a gutter': `<pre data-language="python"><code>${each((line, n) => `<div class="ec-line"><div class="gutter"><div class="ln">${n}</div></div><div class="code">${line || '\n'}</div></div>`)}</code></pre>`,
    'CodeMirror 5': `<div class="CodeMirror" data-language="python"><div class="CodeMirror-code">${each((line, n) => `<div><div class="CodeMirror-gutter-wrapper"><div class="CodeMirror-linenumber">${n}</div></div><pre class="CodeMirror-line"><span>${line || '&#8203;'}</span></pre></div>`)}</div></div>`,
    'CodeMirror 6': `<div class="cm-scroller"><div class="cm-gutters">${each((_, n) => `<div>${n}</div>`)}</div><div class="cm-content" data-language="python">${each((line) => `<div class="cm-line">${line || '<br>'}</div>`)}</div></div>`,
    SyntaxHighlighter: `<div class="syntaxhighlighter python"><table><tr><td class="gutter">${each((_, n) => `<div class="line number${n}">${n}</div>`)}</td><td class="code"><div class="container">${each((line, n) => `<div class="line number${n}"><code class="python plain">${spaced(line)}</code></div>`)}</div></td></tr></table></div>`,
    'SyntaxHighlighter before its script': `<pre class="brush: python; gutter: false">${TEXT}</pre>`,
    Pandoc: `<div class="sourceCode"><pre class="sourceCode python"><code class="sourceCode python">${each((line, n) => `<span id="cb1-${n}"><a href="#cb1-${n}"></a>${line}</span>`, '\n')}</code></pre></div>`,
    Prettify: `<pre class="prettyprint lang-python linenums"><ol class="linenums">${each((line) => `<li class="L0">${line}</li>`)}</ol></pre>`,
    MDN: `<div class="code-example"><div class="example-header"><span class="language-name">python</span></div><pre class="brush: python notranslate"><code>${TEXT}</code></pre></div>`,
    MediaWiki: `<div class="mw-highlight mw-highlight-lang-python"><pre>${each((line, n) => `<span class="linenos" data-line="${n}"></span>${line}`, '\n')}</pre></div>`,
    rustdoc: `<pre class="python"><code>${each((line, n) => `<a href="#${n}" id="${n}" data-nosnippet>${n}</a>${line}`, '\n')}</code></pre>`,
    'a badge as the only sign of the language': `<div class="rounded"><div class="flex"><span>Python</span><button>Copy code</button></div><div><pre>${TEXT}</pre></div></div>`,
    'a badge inside the pre': `<pre><div class="rounded"><div class="flex">python<button>Copy code</button></div><div><code class="language-python">${TEXT}</code></div></div></pre>`,
    'code with breaks and no pre': `<div><code class="language-python">${each(spaced, '<br>\n')}</code></div>`,
    'line divs and no pre': `<div class="code-block" data-lang="python">\n${each((line) => `<div class="line">${line}</div>`, '\n')}</div>`,
    'a gutter with generated class names': `<pre data-lang="python">${each((line, n) => `<div class="css-a"><span class="css-b">${n}</span><div class="css-c">${line || '\n'}</div></div>`)}</pre>`,
    'react-syntax-highlighter': `<pre><code class="language-python">${each((line, n) => `<span class="linenumber react-syntax-highlighter-line-number">${n}</span><span>${line}\n</span>`)}</code></pre>`,
  }),
);

testConversions({
  Doxygen: [
    `<div class="fragment">${each((line, n) => `<div class="line"><span class="lineno"> ${n}</span>${line}</div>`, '\n')}</div>`,
    fenced(''),
  ],
  'plain blocks beside a gutter': [
    `<div class="highlight"><div class="gutter">1 2</div><div>${each((line) => `<div>${line}</div>`)}</div></div>`,
    fenced(''),
  ],
  'pasted from an editor': [
    `<div style="font-family:Consolas,monospace;white-space:pre">${each((line) => (line ? `<div>${line}</div>` : '<br>'))}</div>`,
    fenced(''),
  ],
  'a title beside the code': [
    `<div class="highlight"><span class="filename">src/app_main.py</span><pre>${TEXT}</pre></div>`,
    `\`src/app_main.py\`\n\n${fenced('')}`,
  ],
  'a title in an attribute': [`<pre data-filename="app.py">${TEXT}</pre>`, `\`app.py\`\n\n${fenced('')}`],
  'a title in the row above a gutter table': [
    `<div class="highlight"><table class="highlighttable"><tr><th colspan="2" class="filename"><span class="filename">app.py</span></th></tr><tr><td class="linenos"><pre>1\n2</pre></td><td class="code"><pre>${TEXT}</pre></td></tr></table></div>`,
    `\`app.py\`\n\n${fenced('')}`,
  ],
  'a label that names another language stays': [
    '<div><div>Python</div><pre class="language-sh">pip</pre></div>',
    'Python\n\n```sh\npip\n```',
  ],
  'numbers that are code stay': [
    '<pre><span class="hljs-number">1</span> <span class="token number">2</span> <span class="num">3</span></pre>',
    '```\n1 2 3\n```',
  ],
  'code that reads like a control stays': [
    '<pre><span class="token keyword">COPY</span> <span class="tooltip">a</span> b</pre>',
    '```\nCOPY a b\n```',
  ],
  'type pop-ups are not code': [
    '<pre><span class="twoslash-hover"><span class="twoslash-popup-container">const a: 1</span>a</span></pre>',
    '```\na\n```',
  ],
  'a language cannot break the fence': ['<pre data-language="a`b c">x</pre>', '```\nx\n```'],
  'a directory listing keeps its links': [
    '<pre><a href="a.txt">a.txt</a>  1 kB\n<a href="b.txt">b.txt</a>  2 kB</pre>',
    '[a.txt](https://example.com/docs/a.txt) 1 kB  \n[b.txt](https://example.com/docs/b.txt) 2 kB',
  ],
  'a grammar whose names are links stays code': [
    '<pre>a ::= <a href="#b">b</a>\nb ::= <a href="#a">a</a></pre>',
    '```\na ::= b\nb ::= a\n```',
  ],
  'inline code that wraps in the source': ['<p>Run <code>git\n  commit</code> now.</p>', 'Run `git commit` now.'],
  'a link inside code': ['<code><a href="/t">Type</a></code>', '[`Type`](https://example.com/t)'],
});

testConversions({
  'a copy control inside the code': ['<pre><span class="copy-button">Copy</span>a</pre>', '```\na\n```'],
  'a pop-up after its word': ['<pre><span>a<span class="tooltip">A number</span></span> = 1</pre>', '```\na = 1\n```'],
  'a language in lang': ['<pre lang="ruby">a</pre>', '```ruby\na\n```'],
  'a bar with a file name inside the pre': [
    '<pre><span class="filename">app.py</span><code>a</code></pre>',
    '`app.py`\n\n```\na\n```',
  ],
  'a bar with a title and a button inside the pre': [
    '<pre><div><span>My script</span><button>Copy</button></div><code>a</code></pre>',
    '`My script`\n\n```\na\n```',
  ],
  'a column of numbers inside the pre': ['<pre><span>1\n2</span><code>a\nb</code></pre>', '```\na\nb\n```'],
  'a column of numbers in a pre of its own': ['<div><pre>1\n2</pre><pre>a\nb</pre></div>', '```\na\nb\n```'],
  'output that counts is no gutter': ['<div><pre>a\nb</pre><pre>1\n2</pre></div>', '```\na\nb\n```\n\n```\n1\n2\n```'],
  'wrapped output that counts is no gutter': [
    '<div><pre>for n in 1, 2:\n  print(n)</pre><div class="output"><pre>1\n2</pre></div></div>',
    '```\nfor n in 1, 2:\n  print(n)\n```\n\n```\n1\n2\n```',
  ],
  'a title that is shown already': [
    '<div class="code-block" data-title="a.py"><div>a.py</div><pre>a</pre></div>',
    '`a.py`\n\n```\na\n```',
  ],
  'a diagram as its source': ['<div class="mermaid">graph TD\nA --- B</div>', '```mermaid\ngraph TD\nA --- B\n```'],
  'a pre for each line': [
    '<div class="mockup-code"><pre><code>a</code></pre><pre><code>b</code></pre></div>',
    '```\na\nb\n```',
  ],
  'a code for each line': ['<pre><code>a</code><code>b</code></pre>', '```\na\nb\n```'],
  'an editor that reuses its lines': [
    '<div class="view-lines"><div class="view-line" style="top:19px">b</div><div class="view-line" style="top:0px">a</div></div>',
    '```\na\nb\n```',
  ],
  'an xmp': ['<xmp><b>a</b></xmp>', '```\n<b>a</b>\n```'],
  'a paragraph that is set as code': [
    '<p style="white-space:pre;font-family:monospace">a\n  b</p>',
    '```\na\n  b\n```',
  ],
});
