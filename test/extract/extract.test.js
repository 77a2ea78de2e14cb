import fc from 'fast-check';
import { convertHtml } from 'pagewell';
import { describe, expect, test } from 'vitest';
import { expectText, paragraph, paragraphs, read, site, story, times } from './pages.js';

describe('a news story', () => {
  const comment = (n) => `<li class="comment"><div class="comment-author"><a href="/u/${n}">reader${n}</a></div>
<div class="comment-content"><p>I have lived here for years. ${paragraph(40 + n)}</p></div></li>`;
  const teaser = (n) => `<div class="card"><h3><a href="/news/${n}">Ferry timetable changes again, part ${n}</a></h3>
<p>Passengers face longer waits this spring after the operator cut ${n + 2} sailings from its weekly timetable.</p></div>`;

  test('loses a "Read more" link between its paragraphs, but not a sentence that has one', () => {
    const inside = `<p><time datetime="2025-03-04">4 March</time></p>
<p><b>Read more:</b> <a href="/n">Ferry timetable changes again</a></p>
<p>Watch: the council will publish <a href="/v">a film</a> of the works every week until they end.</p>`;
    expectText(read(story(inside), 'https://example.com/news/sea-wall'), ['a film'], ['Ferry']);
  });

  test.each([3, 40])('loses its share box, prompt, related stories and %i comments', (comments) => {
    const page = read(
      story(
        `<div class="newsletter-signup"><p>Get the morning briefing in your inbox. Sign up for our free newsletter today.</p>
<form><input type="email"><button>Subscribe</button></form></div>`,
        `<div class="share-tools"><a href="/f">Share on Facebook</a> <a href="/m">Share by email</a></div>
<section class="related-stories"><h2>More stories</h2>${times(4, teaser)}</section>
<div id="comments"><h2>Comments</h2><ol class="comment-list">${times(comments, comment)}</ol></div>`,
      ),
      'https://example.com/news/2025/sea-wall-to-be-rebuilt',
    );
    expectText(
      page,
      ['Sea wall to be rebuilt', paragraph(0), paragraph(9)],
      ['briefing', 'Facebook', 'Ferry', 'lived here', 'reader1'],
    );
    // So many comments may be what the reader came for.
    expect(page.warnings).toHaveLength(comments > 10 ? 1 : 0);
  });

  test('keeps the short things between its paragraphs', () => {
    const page = read(
      story(`<h2>Costs</h2><p>Not yet.</p><ul><li>Stone</li><li><a href="/labour">Labour</a></li><li>A crane, hired by the week from the port</li></ul>
<div class="wrap"><table><tr><th>Year</th><th>Sum</th></tr><tr><td>2024</td><td>310</td></tr></table></div>
<p>${paragraph(20)}</p><figure><img src="/wall.jpg" alt="The wall" width="800" height="500"></figure>`),
    );
    expectText(page, ['Costs Not yet. Stone Labour A crane', 'Year Sum 2024 310']);
    expect(page.markdown).toContain('![The wall](https://example.com/wall.jpg)');
  });

  test('gives a passage once that the page holds for two screen sizes', () => {
    const box = (name) => `<div class="${name}">${paragraphs(20, 2)}</div>`;
    expect(read(story(box('wide') + box('narrow'))).text.split(paragraph(20))).toHaveLength(2);
  });

  test('keeps passages that differ only in a number', () => {
    expectText(read(story(paragraphs(30, 1) + paragraphs(60, 1))), [paragraph(30), paragraph(60)]);
  });
});

test('a thread keeps every post with its author', () => {
  const post = (n) => `<div class="post"><div class="post-meta"><a class="username" href="/u/${n}">member_${n}</a></div>
<div class="post-body"><p>${n === 3 ? 'That fixed it, thanks.' : paragraph(n)}</p></div><div class="actions"><button>Quote</button></div></div>`;
  const page = read(
    site('Wall repairs', `<div class="thread"><h1>Wall repairs</h1>${times(12, post)}</div>`),
    'https://example.com/forum/t/7',
  );
  expectText(
    page,
    [`member_0 ${paragraph(0)}`, 'member_3 That fixed it, thanks.', `member_11 ${paragraph(11)}`],
    ['Quote'],
  );
});

describe('documentation', () => {
  const details = `<h2 id="comments">Comments</h2><p>Use #.</p><pre><code>wall check</code></pre>
<section id="related"><h2>Related</h2><ul><li><a href="/a">wall-plan</a></li><li><a href="/b">wall-cost</a></li></ul></section>
<div class="sect1" id="SQL-FOR-SHARE"><h2>Sharing</h2><p>Off by default.</p></div><h2>See also</h2><p><a href="/c">tides</a></p>`;

  test.each([1, 30])('keeps terse sections with chrome-like names after %i paragraphs', (count) => {
    const page = read(
      site(
        'wall',
        `<main><h1>wall</h1>${paragraphs(0, count)}${details}
<nav class="pagination"><a href="/next">Next page</a></nav></main>`,
      ),
    );
    expectText(
      page,
      ['Comments Use #. wall check Related wall-plan wall-cost Sharing Off by default. See also tides'],
      ['Next page'],
    );
  });

  test('goes from the title to the content, past a table of contents', () => {
    const contents = times(6, (n) => `<li><a href="#q${n}">Jump to question ${n}</a></li>`);
    const answers = times(6, (n) => `<h2 id="q${n}">Question ${n}</h2>${paragraphs(n * 2, 2)}`);
    const html = site('FAQ', `<main><h1>FAQ</h1><nav class="contents"><ul>${contents}</ul></nav>${answers}</main>`);
    expectText(read(html, 'https://example.com/docs/faq'), ['FAQ Question 0', paragraph(11)], ['Jump to']);
  });

  test.each([
    '<aside class="admonition warning"><p>Back up first.</p></aside>',
    '<aside class="footnote-list"><aside class="footnote" id="n1" role="doc-footnote"><p>Back up first.</p></aside></aside>',
  ])('keeps a closing %s', (note) => {
    const html = site(
      'wall',
      `<main><h1>wall</h1>${paragraphs(0, 12)}<p>Done<a class="footnote-reference" role="doc-noteref" href="#n1">1</a></p>${note}</main>`,
    );
    expectText(read(html, 'https://example.com/docs/wall'), ['Back up first.']);
  });

  test('keeps the title of an aside, and a closing index', () => {
    const aside = `<aside class="sidebar"><p class="sidebar-title">Important</p>${paragraphs(20, 1)}</aside>`;
    const index = times(
      30,
      (n) => `<tr><td><a href="#i${n}">term${n}</a></td><td><a href="#s${n}">Tides</a></td></tr>`,
    );
    const content = `<h1>wall</h1>${paragraphs(0, 6)}${aside}${paragraphs(6, 6)}<h2>Index</h2><table><tr><th>Entry<th>Section${index}</table>`;
    const html = `<meta name="generator" content="texi2any"><title>wall</title>${content}`;
    expectText(read(html), ['Important', 'term29']);
  });

  const step = (rel, text) => `<a href="#s0" rel="${rel}">${text}</a>`;
  test.each([
    `<div class="header"><p>Next: ${step('next', 'Gates')}, Up: ${step('up', 'Walls')} [${step('contents', 'Contents')}]</p></div>`,
    `<table class="header"><tr>${['Back', 'Up', 'Top', 'Contents'].map((text) => `<td>[<a href="#s0">${text}</a>]`).join('')}</table>`,
  ])('drops the bar before each section: %s', (bar) => {
    const advice = `<p>Go on to ${step('next', 'the tides')} or, if that is too much for one day, to ${step('up', 'the top')}.</p>`;
    const seeAlso = `<p>${times(4, (n) => `<a href="/tide${n}">tide${n}</a> `)}</p>`;
    const sections = times(5, (n) => `${bar}<h2 id="s${n}">Rule ${n}</h2>${paragraphs(n * 2, 2)}${advice}${seeAlso}`);
    const page = read(
      `<meta name="generator" content="texi2any"><title>wall</title><h1>wall</h1>${paragraphs(20, 2)}${sections}`,
    );
    expectText(page, [`${paragraph(3)} Go on to the tides`, 'tide3 Rule 2'], ['Up', 'Contents']);
  });

  test('keeps the chapters that a title page leads to', () => {
    const chapters = times(
      12,
      (n) => `<dt><span class="chapter"><a href="wall-${n}.html">${n}. NOTES.${n}</a></span></dt>`,
    );
    const bar =
      '<table class="nav"><tr><td><a href="a.html">Prev</a><th>Harbour Manuals<td><a href="b.html">Next</a></table>';
    const page =
      read(`<title>Wall Documents</title>${bar}<div class="book"><div class="titlepage"><h1>Wall Documents</h1>
<p>Release 3.1 of 11 April</p><p class="copyright">Copyright 2022 Harbour Board</p><p>Ask at the harbour office.</p></div>
<div class="toc"><p><b>Table of Contents</b></p><dl class="toc">${chapters}</dl></div></div>${bar}`);
    expectText(page, ['Release 3.1', '0. NOTES.0', '11. NOTES.11'], ['Prev']);
  });

  test('keeps an index that is all links', () => {
    const entries = times(300, (n) => `<li><a href="/api/${n}">wall_function_${n}</a></li>`);
    expectText(read(site('Index', `<main><h1>Index</h1><ul>${entries}</ul></main>`), 'https://example.com/docs/all'), [
      'wall_function_0',
      'wall_function_299',
    ]);
  });

  test('a long specification with no main or article loses no section', () => {
    const section = (n) => `<h2>${n}. Rule ${n}</h2>${n % 7 ? paragraphs(n, 3) : '<p>Reserved.</p>'}`;
    const references = times(
      40,
      (n) => `<dt>[REF${n}]</dt><dd><a href="https://example.org/${n}">Standard ${n}</a></dd>`,
    );
    const page = read(
      `<title>Walls</title><h1>Walls</h1>${times(400, section)}<h2>References</h2><dl>${references}</dl>`,
    );
    expect(page.headings).toHaveLength(402);
    expect(page.text.split('Reserved.')).toHaveLength(59);
    expectText(page, [paragraph(400), '[REF39] Standard 39']);
  });
});

test.each([
  [
    'Chinese',
    '市议会周二表示，海堤将在冬季风暴到来之前重建。工程师警告说，自第一次勘测以来，费用已经翻了一番，而资金尚未落实。',
  ],
  [
    'Thai',
    'สภาเมืองกล่าวเมื่อวันอังคารว่ากำแพงกันคลื่นจะถูกสร้างใหม่ก่อนพายุฤดูหนาวจะมาถึง วิศวกรเตือนว่าค่าใช้จ่ายเพิ่มขึ้นเป็นสองเท่านับตั้งแต่การสำรวจครั้งแรก',
  ],
  [
    'Russian',
    'Городской совет заявил во вторник, что дамбу перестроят до зимних штормов. Инженер предупредил, что стоимость выросла вдвое, а денег пока нет.',
  ],
])('an article in %s is told from its site', (_, text) => {
  const page = read(site('2025', `<div class="a"><h1>2025</h1>${times(20, (n) => `<p>${n} ${text}</p>`)}</div>`));
  expectText(page, [`2025 0 ${text}`, `19 ${text}`]);
});

test.each([
  'OK',
  '<p>Moved to <a href="/new">here</a></p>',
  '<h1>404</h1>',
  '<img src="/a.png" alt="A chart">',
  '<p>→</p>',
])('the tiny page %s is kept whole', (html) => {
  const url = 'https://example.com/';
  expect(convertHtml(html, { url }).markdown).toBe(convertHtml(html, { url, mode: 'full' }).markdown);
});

test('warns when it leaves out far more running text than it keeps', () => {
  const aside = `<aside class="sidebar"><div class="newsletter modal">${paragraphs(20, 12)}</div></aside>`;
  const page = read(
    site('Notice', `<main><article><h1>Notice</h1>${paragraphs(0, 3)}</article></main><footer>${aside}</footer>`),
  );
  expectText(page, [paragraph(0)], [paragraph(21)]);
  expect(page.warnings).toEqual([expect.stringMatching(/words of running text.*"full"/)]);
});

test('whatever the structure, the article is some of the page’s words in their order', () => {
  const tags = ['div', 'p', 'nav', 'main', 'ul', 'li', 'h2', 'span', 'a href="/x"', 'footer', 'div class="share"'];
  const { node } = fc.letrec((tie) => ({
    node: fc.oneof(
      { maxDepth: 5, depthSize: 'large' },
      fc.constantFrom(' @ ', ' @ @ @ @ @ @ @ @ @ @ @ @. ', '<br>', '<hr>'),
      fc
        .tuple(fc.constantFrom(...tags), fc.array(tie('node'), { maxLength: 5 }))
        .map(([tag, inner]) => `<${tag}>${inner.join('')}</${tag.split(' ')[0]}>`),
    ),
  }));
  fc.assert(
    fc.property(fc.array(node, { maxLength: 6 }), (nodes) => {
      let count = 0;
      const html = nodes.join('').replaceAll('@', () => `w${count++}`);
      const kept = (read(html).text.match(/w\w+/g) ?? []).map((word) => Number(word.slice(1)));
      expect(kept.every((number, i) => number > (kept[i - 1] ?? -1))).toBe(true);
      expect(kept.length > 0).toBe(count > 0);
    }),
    { seed: 4, numRuns: 300 },
  );
});

test.each([
  [
    'a post count',
    (name) => `<div itemprop="author"><div><a href="/members/${name}">${name}</a></div><div>14 posts</div></div>`,
  ],
  [
    'a menu',
    (name) => `<div><a class="username" href="/m">${name}</a><ul><li><a href="/p">View profile</a></ul></div>`,
  ],
  [
    'a long card',
    (name) => `<div class="post_author"><div><b><i><a href="user-7.html">${name}</a></i></b></div>
<div>Senior member</div><div>Posts: 10,525 Threads: 421 Joined: Jan 2010 Reputation: 604</div></div>`,
  ],
])("a thread keeps each author's name when %s follows it", (_what, header) => {
  const post = (n) =>
    `<div class="post">${header(`member${n}x`)}<div class="content"><p>${paragraph(n)}</p></div></div>`;
  const html = site('Wall repairs', `<div class="thread"><h1>Wall repairs</h1>${times(12, post)}</div>`);
  const names = Array.from({ length: 12 }, (_, n) => `member${n}x`);
  expectText(read(html, 'https://example.com/threads/wall-repairs'), names);
});

test.each(['role="dialog"', 'class="fixed inset-0"'])('terms in a box with %s do not outweigh a short page', (mark) => {
  const terms = `<div ${mark}><h2>Terms of sale</h2>${paragraphs(20, 60)}</div>`;
  const page = read(site('Camp kettle', `<main><h1>Camp kettle</h1>${paragraphs(0, 4)}</main>${terms}`));
  expectText(page, [paragraph(0), paragraph(3)], [paragraph(40)]);
});

test('a short page loses its menu, whatever that is called', () => {
  const menu = times(12, (n) => `<li><a href="/m/${n}">Harbour office ${n}</a></li>`);
  const page = read(
    site('Closed', `<div class="x"><ul>${menu}</ul></div><div><h1>Closed</h1>${paragraphs(0, 2)}</div>`),
  );
  expectText(page, ['Closed', paragraph(1)], ['Harbour office']);
});

test('a notice of one sentence loses its menu on a site that names none of its parts', () => {
  const menu = times(60, (n) => `<li><a href="/m/${n}">Harbour office ${n}</a></li>`);
  const page = read(`<div class="top"><ul>${menu}</ul></div><div><h1>Closed</h1><p>We open again in May.</p></div>`);
  expectText(page, ['Closed We open again in May.'], ['Harbour office']);
});

test('a dropped menu leaves none of its titles behind', () => {
  const group = (name) =>
    `<h2>${name}</h2><ul>${times(15, (n) => `<li><a href="${name}${n}.html">wall.part${n}</a>`)}</ul>`;
  const page =
    read(`<title>Wall Documentation</title><div id="navigation"><h1>Wall</h1>${group('Libraries')}${group('Classes')}</div>
<div id="content"><h1>Module wall.gate</h1>${paragraphs(0, 6)}</div>`);
  expectText(page, ['Module wall.gate', paragraph(5)], ['Libraries', 'Classes']);
});

test('an entry keeps its heading, though the next one is higher', () => {
  const entry = (n) =>
    `<article><h4 class="title-link">open${n}(Gate) -> ok</h4><div><h3>Types</h3><p>Gate = gate()</p></div>${paragraphs(n, 1)}</article>`;
  expectText(read(site('gate', `<div><h1>gate</h1>${paragraphs(20, 2)}${times(4, entry)}</div>`)), [
    'open0(',
    'open3(',
  ]);
});
