import { describe } from 'vitest';
import { testConversions } from '../support/convert.js';

const expecting = (markdown, samples) =>
  Object.fromEntries(Object.entries(samples).map(([name, html]) => [name, [html, markdown]]));

describe('footnotes', () => {
  testConversions(
    expecting('Fact[^1] here.\n\n[^1]: The note.', {
      Pandoc:
        '<p>Fact<a href="#fn1" class="footnote-ref" id="fnref1"><sup>1</sup></a> here.</p><section class="footnotes"><ol><li id="fn1"><p>The note.<a href="#fnref1" class="footnote-back">↩︎</a></p></li></ol></section>',
      MediaWiki:
        '<p>Fact<sup id="cite_ref-1" class="reference"><a href="#cite_note-1"><span>[</span>1<span>]</span></a></sup> here.</p><ol class="references"><li id="cite_note-1"><span class="mw-cite-backlink"><b><a href="#cite_ref-1">^</a></b></span> <span>The note.</span></li></ol>',
      Sphinx:
        '<p>Fact<a class="footnote-reference brackets" href="#f1" id="id1"><span>[</span>1<span>]</span></a> here.</p><aside class="footnote brackets" id="f1" role="note"><span class="label"><span>[</span><a role="doc-backlink" href="#id1">1</a><span>]</span></span><p>The note.</p></aside>',
      'older Sphinx':
        '<p>Fact<a class="footnote-reference" href="#f1" id="id1">1</a> here.</p><dl class="footnote"><dt class="label" id="f1"><span><a class="fn-backref" href="#id1">1</a></span></dt><dd><p>The note.</p></dd></dl>',
      DocBook:
        '<p>Fact<a href="#ftn.a" class="footnote"><sup id="a">[1]</sup></a> here.</p><div id="ftn.a" class="footnote"><p><a href="#a" class="para"><sup>[1] </sup></a>The note.</p></div>',
      Asciidoctor:
        '<p>Fact<sup class="footnote">[<a id="_footnoteref_1" href="#_footnotedef_1">1</a>]</sup> here.</p><div class="footnote" id="_footnotedef_1"><a href="#_footnoteref_1">1</a>. The note.</div>',
      Texinfo:
        '<p>Fact<a id="DOCF1" href="#FOOT1"><sup>1</sup></a> here.</p><h5><a id="FOOT1" href="#DOCF1">(1)</a></h5><p>The note.</p>',
      Word: '<p>Fact<a href="#_ftn1" name="_ftnref1">[1]</a> here.</p><div id="ftn1"><p><a href="#_ftnref1" name="_ftn1">[1]</a> The note.</p></div>',
    }),
  );
  testConversions({
    'a superscript link to a section is a link': [
      '<p>a<sup><a href="#s">2</a></sup></p><h2 id="s">S</h2>',
      'a<sup>[2](https://example.com/docs/page#s)</sup>\n\n## S',
    ],
  });
});

describe('admonitions', () => {
  testConversions(
    expecting('> **Warning**\n>\n> Hot.', {
      GitHub:
        '<div class="markdown-alert markdown-alert-warning"><p class="markdown-alert-title"><svg></svg>Warning</p><p>Hot.</p></div>',
      VitePress: '<div class="warning custom-block"><p class="custom-block-title">Warning</p><p>Hot.</p></div>',
      DocBook: '<div class="warning"><h3 class="title">Warning</h3><p>Hot.</p></div>',
      'DocBook with an icon':
        '<div class="warning"><table><tr><td rowspan="2"><img alt="[Warning]" src="w.png"></td><th>Warning</th></tr><tr><td><p>Hot.</p></td></tr></table></div>',
      Asciidoctor:
        '<div class="admonitionblock warning"><table><tr><td class="icon"><i class="fa icon-warning" title="Warning"></i></td><td class="content">Hot.</td></tr></table></div>',
      'a kind shown by colour alone':
        '<div class="callout" data-callout-type="warning"><svg></svg><div>Hot.</div></div>',
      'collapsible, in MkDocs': '<details class="warning"><summary>Warning</summary><p>Hot.</p></details>',
    }),
  );
});

describe('headings', () => {
  testConversions(
    expecting('## Title', {
      Docusaurus: '<h2 id="t">Title<a href="#t" class="hash-link">&#8203;</a></h2>',
      GitHub:
        '<div class="markdown-heading"><h2>Title</h2><a id="user-content-t" class="anchor" href="#t"><svg></svg></a></div>',
      'a heading that links to itself': '<h2 id="t"><a class="header" href="#t">Title</a></h2>',
      rustdoc: '<h2 id="t"><a class="doc-anchor" href="#t">§</a>Title</h2>',
      Starlight:
        '<h2 id="t">Title</h2><a class="sl-anchor-link" href="#t"><span class="sr-only">Section titled “Title”</span></a>',
      MediaWiki: '<h2><span id="t">Title</span><span class="mw-editsection">[<a href="/edit">edit</a>]</span></h2>',
      'by role': '<div role="heading" aria-level="2"><b>Title</b></div>',
    }),
  );
});

describe('images', () => {
  testConversions({
    ...expecting('![Cat](https://example.com/cat.png)', {
      'srcset alone': '<img alt="Cat" srcset="/small.png 1x, /cat.png 2x">',
      picture: '<picture><source srcset="/cat.png"><img alt="Cat" src="data:,"></picture>',
      'the address in noscript': '<img alt="Cat" src="data:,"><noscript><img alt="Cat" src="/cat.png"></noscript>',
    }),
    'an inline image gives its description': ['<img alt="A cat" src="data:image/png;base64,AAAA">', 'A cat'],
    'emoji are text': ['Hi <img class="emoji" alt="🎉" src="/e.png">', 'Hi 🎉'],
    'icons and pixels go': ['<a href="/"><img src="/i.png" width="16"></a>Hi<img src="/p" width="1" height="1">', 'Hi'],
    'a diagram gives its words': ['<svg><text>In</text><text>Out</text></svg>', 'In · Out'],
    'a player becomes a link': ['<iframe title="Talk" src="/v"></iframe>', '[Talk](https://example.com/v)'],
  });
});

describe('tables', () => {
  const row = (cells) => [`<table><tr><th>a<th>b<tr>${cells}</table>`];
  const shown = (cells) => `| a | b |\n|---|---|\n| ${cells} |`;
  testConversions({
    'icons by class': [...row('<td><i class="fa fa-check"></i><td><i class="fa fa-times"></i>'), shown('✓ | ✗')],
    'icons by hidden label and by alt': [
      ...row('<td><svg></svg><span class="sr-only">Yes</span><td><img src="/n.svg" alt="No">'),
      shown('Yes | No'),
    ],
    'a table made of roles': [
      '<div role="table"><div role="row"><b role="columnheader">a</b><b role="columnheader">b</b></div><div role="row"><i role="cell">1</i><i role="cell">2</i></div></div>',
      shown('1 | 2'),
    ],
    'one row is a line': ['<table><tr><td>a<td>b</table>', 'a b'],
    'one column is prose': ['<table><tr><td>a<tr><td>b</table>', 'a\n\nb'],
    'a presentation table is prose': ['<table role="presentation"><tr><td>a<td>b<tr><td>c<td>d</table>', 'a b\n\nc d'],
  });
});

describe('threads', () => {
  const thread = (post) => [
    post('ann', 'Why?') + post('bob', 'So.'),
    '## ann\n\nWhy?\n\n## bob\n\nSo.',
    { links: 'none' },
  ];
  testConversions({
    XenForo: thread(
      (name, text) =>
        `<article class="message"><h4 class="message-name"><a class="username" href="/u">${name}</a></h4><div>${text}</div></article>`,
    ),
    phpBB: thread(
      (name, text) => `<div class="post"><p class="author">${name}</p><div class="content">${text}</div></div>`,
    ),
    FluxBB: thread(
      (name, text) =>
        `<div class="blockpost"><div class="postleft"><p><strong>${name}</strong></p></div><div>${text}</div></div>`,
    ),
    Reddit: thread((name, text) => `<shreddit-comment author="${name}"><p>${text}</p></shreddit-comment>`),
    'Hacker News': thread(
      (name, text) =>
        `<table><tr class="athing comtr"><td><table><tr><td class="ind"><img src="s.gif" height="1" width="0"><td><div><a class="hnuser" href="/u">${name}</a></div><div class="comment">${text}</div></table></table>`,
    ),
  });
});

describe('styles', () => {
  testConversions({
    'a struck price': ['<span style="text-decoration:line-through">$9</span> $5', '~~$9~~ $5'],
    'phrases that only a style sheet separates': [
      '<div><span>Price</span><span>$5</span></div><div class="flex"><i>a</i><u>b</u></div>',
      'Price $5\n\n*a* b',
    ],
    'a separator that only a style sheet draws': [
      '<p><a href="https://example.com/">Gate</a><span class="path-sep"></span>open<span class="icon"></span>ing</p>',
      '[Gate](https://example.com/) opening',
    ],
    'links that touch in a Chinese sentence, and in a row': [
      '<p>位于<a href="/a">河北</a><a href="/b">保定</a>。</p><p><a href="/a">首页</a><a href="/b">新闻</a></p>',
      '位于[河北](https://example.com/a)[保定](https://example.com/b)。\n\n[首页](https://example.com/a) [新闻](https://example.com/b)',
    ],
    'phrases with a hidden one between': ['<p><span>One</span><i hidden>/</i><span>Two</span></p>', 'One Two'],
    'a word in two spans': ['<span>wo</span><span>rd</span>', 'word'],
    'preserved newlines': ['<p style="white-space:pre-line">a\nb</p>', 'a  \nb'],
    ruby: ['<ruby>漢<rp>(</rp><rt>kan</rt><rp>)</rp></ruby>', '漢(kan)'],
  });
});

describe('assembly', () => {
  testConversions({
    'streamed rows': [
      '<table><tr><th>a<th>b</tr><template id="P:1"></template></table><table hidden><tbody id="S:1"><tr><td>1<td>2</table><script>$RS("S:1","P:1")</script>',
      '| a | b |\n|---|---|\n| 1 | 2 |',
    ],
    'a fallback whose content never came': ['<!--$?--><template id="B:0"></template><p>Wait</p><!--/$-->', 'Wait'],
    'a segment that holds its own slot': ['<p>a</p><div hidden id="S:0"><template id="B:0"></template>b</div>', 'a'],
    'a slot passed on to an inner component': [
      '<x-a><template shadowrootmode="open"><x-b><template shadowrootmode="open">(<slot></slot>)</template><slot></slot></x-b></template>text<i slot="none">no</i></x-a>',
      '(text)',
    ],
  });
});

describe('notes in their sentence', () => {
  testConversions({
    'a note in an attribute': [
      '<p>Feed them.<sup data-footnote="Never in <i>frost</i>.">1</sup> Wait.</p>',
      'Feed them. (Never in frost.) Wait.',
    ],
    'a margin note': [
      '<p>Feed them.<label class="sidenote-number">1</label><span class="sidenote"><sup>1</sup> Never in frost.</span> Wait.</p>',
      'Feed them. (Never in frost.) Wait.',
    ],
    'a note with its mark in a wrapper': [
      '<p>Feed them.<span class="footnote"><sup>1</sup><span hidden>Never in frost.</span></span> Wait.</p>',
      'Feed them. (Never in frost.) Wait.',
    ],
    'a pop-up that repeats a listed note': [
      '<p>Feed them.<sup><a href="#fn1">1</a></sup><span class="footnote-popup">Never in frost.</span></p><ol><li id="fn1">Never in frost.</ol>',
      'Feed them.[^1]\n\n[^1]: Never in frost.',
    ],
    'a mark that only a style sheet raises': [
      '<p>In 1990<span class="footnote-ref">2</span> it froze.</p>',
      'In 1990<sup>2</sup> it froze.',
    ],
    'a note marked by a sign': [
      '<p>Fact<sup><a href="#n">*</a></sup></p><ul><li><p><a id="n"></a>The note.</p></ul>',
      'Fact[^note]\n\n[^note]: The note.',
    ],
  });
});

describe('rarer markup', () => {
  testConversions({
    'tasks in lists by state': [
      '<ul data-checked="true"><li>Lift</ul><ul data-checked="false"><li>Salt</ul>',
      '- [x] Lift\n\n* [ ] Salt',
    ],
    'a marker that is a word': ['<ol><li><span class="ltx_tag_item">(i)</span><div><p>One</p></div></ol>', '- (i) One'],
    'a lightbox': [
      '<a class="lightbox" href="/big.png"><img src="/a.png" alt="A"><div>a.png 20 KB</div></a>',
      '![A](https://example.com/a.png)',
    ],
    'a picture for a dark theme': [
      '<img src="/a.png#gh-light-mode-only" alt="A"><img src="/b.png#gh-dark-mode-only" alt="B">',
      '![A](https://example.com/a.png#gh-light-mode-only)',
    ],
    'a named diagram': ['<figure><svg role="img" aria-label="Flow"><text>In</text></svg></figure>', 'Flow · In'],
    'a player whose end tag is missing': [
      '<video src="/v.mp4"><h2>Next</h2><p>Text</p>',
      '[Video](https://example.com/v.mp4)\n\n## Next\n\nText',
    ],
    'a box whose kind is a cell': [
      '<div class="note"><table><tr><td>Note<td>Hot.</table></div>',
      '> **Note**\n>\n> Hot.',
    ],
    'a key that is a button': ['<p><kbd><button>Copy</button></kbd></p>', '`Copy`'],
    "LaTeXML's table": [
      '<span class="ltx_tabular"><span class="ltx_tr"><span class="ltx_td ltx_th">a</span><span class="ltx_td ltx_th">b</span></span><span class="ltx_tr"><span class="ltx_td ltx_colspan_2 x">1</span></span><span class="ltx_tr"><span class="ltx_td">2</span><span class="ltx_td">3</span></span></span>',
      '| a | b |\n|---|---|\n| 1 | |\n| 2 | 3 |',
    ],
    'rows for each version': [
      '<table><tr><th>a<th>b<tr data-moniker="v1"><td>1<td>2<tr data-moniker="v2"><td>3<td>4</table>',
      '| a | b |\n|---|---|\n| **Applies to v1:**<br>1 | 2 |\n| **Applies to v2:**<br>3 | 4 |',
    ],
    'an icon by its title and its file': [
      '<table><tr><th>a<th>b<tr><td><svg><title>Yes</title></svg><td><img src="/i/cross@2x.png?v=1.2"></table>',
      '| a | b |\n|---|---|\n| Yes | ✗ |',
    ],
    'lettered items in a cell': [
      '<table><tr><th>a<th>b<tr><td><ol type="a"><li>x<li>y</ol><td><ol><li value="3">z</ol></table>',
      '| a | b |\n|---|---|\n| (a) x<br>(b) y | 3. z |',
    ],
    'a lone custom tab keeps its text': ['<x-tab>A short note</x-tab>', 'A short note'],
  });
});

describe('what only its look tells apart', () => {
  testConversions({
    'scripts in code': ['<p><code>2<sup>32</sup> + a<sub>i+1</sub></code></p>', '`2^32 + a_(i+1)`'],
    'scripts in a listing': ['<pre>x<sup>-2</sup> Acme<sup>®</sup> y<sup>[1]</sup></pre>', '```\nx^-2 Acme® y[1]\n```'],
    'a change in a listing': ['<pre>wait = <del>30</del><ins>60</ins></pre>', '```\nwait = [-30-]{+60+}\n```'],
    'an insertion alone': ['<pre>wait = <ins>60</ins></pre>', '```\nwait = 60\n```'],
    'changed words in a diff': ['<pre>-a = <del>1</del>\n+a = <ins>2</ins></pre>', '```\n-a = 1\n+a = 2\n```'],
    'a struck code span': ['<p><code><s>old()</s></code></p>', '~~`old()`~~'],
    'columns without headers, one of which holds code': [
      '<table><tr><td>a<td><td>5<tr><td>b<td>int<td><pre>x</pre></table>',
      '| | | |\n|---|---|---|\n| a | | 5 |\n| b | int | `x` |',
    ],
    'an invisible cell': [
      '<table><tr><th>a<th>b<th>c<tr><td style="visibility:hidden">1<td class="invisible">2<td>3</table>',
      '| a | b | c |\n|---|---|---|\n| | | 3 |',
    ],
    'a price whose cents are raised by a style sheet': [
      '<p><span class="a-offscreen">$9.99</span><span aria-hidden="true">$<span>9</span><span>99</span></span></p>',
      '$9.99',
    ],
    'ticks and crosses in a list': [
      '<ul><li><i class="fa fa-check"></i> API<li><div><span><svg class="lucide lucide-x"></svg></span>SSO</div></ul>',
      '- ✓ API\n- ✗ SSO',
    ],
    'spoken icons in a list': [
      '<ul><li><svg></svg><span class="sr-only">Included:</span>API<li><span class="sr-only">Not included:</span>SSO<li><span class="sr-only">Not included:</span>SLA</ul>',
      '- Included: API\n- Not included: SSO\n- Not included: SLA',
    ],
    "a menu's cross closes it": [
      '<ul><li><i class="fa fa-times"></i></ul><ul><li><i class="fa fa-times"></i><li><i class="fa fa-times"></i><li><a href="/a">Apply</a></ul>',
      '- [Apply](https://example.com/a)',
    ],
    'ticks alone are bullets': [
      '<ul><li><i class="fa fa-check"></i> API<li><i class="fa fa-check"></i> SSO</ul>',
      '- API\n- SSO',
    ],
  });
});
