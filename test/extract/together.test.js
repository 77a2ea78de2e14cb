// What belongs to a text stays with it, and what only interrupts it goes.
import { describe, expect, test } from 'vitest';
import { expectText, paragraph, paragraphs, read, site, story, times } from './pages.js';

const NEWS = 'https://example.com/news/2025/sea-wall-to-be-rebuilt';
const picture = '<img src="/wall.jpg" alt="" width="800" height="500">';
const readStory = (inside, after) => read(story(inside, after), NEWS);
const readArticle = (opening, closing = '') =>
  read(
    site(
      'Sea wall to be rebuilt',
      `<main><article><header><h1>Sea wall to be rebuilt</h1>${opening}</header>
<div class="story-body">${paragraphs(0, 10)}</div>${closing}</article></main>`,
    ),
    NEWS,
  );

describe('a picture keeps its caption', () => {
  const caption = 'The northern quay in 1953';
  const figures = [
    `<figure>${picture}<figcaption>${caption}</figcaption></figure>`,
    `<div class="wp-caption alignnone">${picture}<p class="wp-caption-text">${caption}</p></div>`,
    `<div class="photo"><div>${picture}</div><div class="imageCaption">${caption}</div><div class="credit">Harbour board</div></div>`,
    `<aside class="inline-media"><figure><button>Enlarge</button>${picture}<figcaption><p>${caption}</p></figcaption></figure></aside>`,
    `<figure><a href="/big.jpg">${picture}</a><figcaption>${caption} <a href="/c">Harbour board photo archive, under a CC licence</a></figcaption></figure>`,
    `<div class="image">${picture}<span class="caption">${caption}</span></div>`,
  ];
  const expectFigure = (page) => {
    expectText(page, [caption], ['Enlarge']);
    expect(page.markdown).toContain('wall.jpg');
  };
  test.each(figures)('in the text: %s', (figure) => expectFigure(readStory(figure)));
  test.each(figures)('under the headline: %s', (figure) => expectFigure(readArticle(figure)));
  test.each(figures)('at the end: %s', (figure) => expectFigure(readArticle('', figure)));

  test('but not in a teaser', () => {
    const teaser = (n) =>
      `<figure><a href="/n/${n}">${picture}</a><figcaption><a href="/n/${n}">Ferry timetable changes, part ${n}</a></figcaption></figure>`;
    expectText(readStory('', `<div class="more">${times(4, teaser)}</div>`), [paragraph(9)], ['Ferry']);
  });
});

test.each([
  `<figure><table><tr><th>Year<th>Sum<tr><td>2024<td>310</table><figcaption>Costs so far</figcaption></figure>`,
  `<div class="datawrapper embed"><div class="title">Costs so far</div><div><table><tr><th>Year<th>Sum<tr><td>2024<td>310</table></div></div>`,
  `<aside><table><caption>Costs so far</caption><tr><th>Year<th>Sum<tr><td>2024<td>310</table></aside>`,
])('a table in the text stays with its title: %s', (table) => {
  expectText(readStory(table), ['Costs so far', 'Year Sum 2024 310']);
});

test.each([
  [`<iframe title="The works" src="https://video.example/embed/k7Qw" width="640" height="360"></iframe>`, 'k7Qw'],
  [
    `<div class="video-player"><div><iframe src="https://www.youtube.com/embed/k7Qw2xTn0aE"></iframe></div></div>`,
    'k7Qw',
  ],
  [`<div class="video"><video controls src="/works.mp4"></video></div>`, 'works.mp4'],
  [
    `<div class="social-embed"><blockquote class="instagram-media"><p>Dry feet at last</p><a href="https://social.example/p/81">A post shared by Quay Cafe</a></blockquote></div>`,
    'Dry feet at last',
  ],
  [
    `<div class="social"><blockquote><p>Dry feet at last</p>Quay Cafe (@quay) <a href="https://social.example/quay/status/81">4 March 2025</a></blockquote></div>`,
    'status/81',
  ],
])('an embed in the text stays: %s', (embed, sign) => {
  expect(readStory(embed).markdown).toContain(sign);
});

test.each([
  '<p class="dek">Work starts in May</p>',
  '<h2>Work starts in May and will close the quay</h2>',
  '<div class="c-x1">Work starts in May and will close the quay until the autumn</div>',
  '<div class="share"><a href="/f">Facebook</a></div><div class="article__summary"><p>Work starts in May, the council says</p></div>',
])('the standfirst stays: %s', (opening) => {
  expectText(readArticle(opening), ['Work starts in May'], ['Facebook']);
});

test.each([
  '<footer><p>This article was amended on 5 March. The wall is 40 metres long.</p></footer>',
  '<div class="tags"><a href="/t">Harbour</a></div><aside class="corrections"><p>We gave the wrong length. The wall is 40 metres long.</p></aside>',
  '<div class="meta"><h4>Correction</h4><p>We gave the wrong length. The wall is 40 metres long.</p></div>',
  '<footer><small>Update (5 March): The wall is 40 metres long.</small></footer>',
])('a closing correction stays: %s', (closing) => {
  expectText(readArticle('', closing), ['40 metres long']);
});

test.each([
  '<aside class="sidebar"><section role="doc-endnotes"><ol><li id="n1">At low tide. <a href="#r1">↩</a></li></ol></section></aside>',
  '<footer><p id="n1"><a href="#r1">1</a> At low tide.</p></footer>',
  '<div class="post-footer"><ol><li id="n1">At low tide.</li></ol></div>',
])('a footnote stays with its reference: %s', (notes) => {
  const inside = `<p>${paragraph(30)}<sup><a id="r1" href="#n1">1</a></sup></p>`;
  expectText(readStory(inside, notes), ['At low tide.']);
});

test.each([
  ['<form action="/cart"><span class="price">$46.00</span><button>Add to cart</button></form>', '$46.00'],
  [
    '<aside class="buy-box"><div><span itemprop="price">46,00 €</span></div><button>Add to cart</button></aside>',
    '46,00 €',
  ],
  ['<div class="x1"><div class="x2">£46</div><div><button>Add to cart</button></div></div>', '£46'],
  ['<form><div class="price"><del>$59.00</del></div><div class="price">$46.00</div></form>', '$59.00 $46.00'],
])('a product keeps its price: %s', (offer, price) => {
  const html = site(
    'Camp kettle',
    `<main><h1>Camp kettle</h1>${offer}<div class="description">${paragraphs(0, 9)}</div></main>`,
  );
  expectText(read(html, 'https://example.com/products/kettle'), [price]);
});

test.each([
  `<h2>References</h2><ul>${times(4, (n) => `<li><a href="https://example.org/${n}">https://example.org/tides/survey/${n}</a></li>`)}</ul>`,
  `<div class="meta"><p><b>Sources:</b></p>${times(4, (n) => `<p><a href="https://example.org/${n}">Harbour Board (199${n}), tides/survey/${n}</a></p>`)}</div>`,
])('an article keeps its sources: %s', (sources) => {
  const tags = '<div class="tags"><a href="/t">All stories from the harbour</a></div>';
  expectText(readArticle('', sources + tags), ['survey/0', 'survey/3'], ['All stories']);
});

describe('data beside a long text', () => {
  const DATA = {
    command: '<div class="box"><div class="bar">Terminal</div><pre>npm install tide3</pre></div>',
    'line of code': '<div class="install"><code>curl -O example.com/tide3.sh</code></div>',
    'small table': `<table><tr><th>Plan<th>Price${times(4, (n) => `<tr><td>tide${n}<td>$${n}9`)}</table>`,
    'table of releases': `<table><tr><th>Version<th>Files${times(12, (n) => `<tr><td><a href="/v/${n}">tide${n}</a><td><a href="/a${n}">Linux</a>`)}</table>`,
    'list of files': `<h2>Downloads</h2><ul>${times(8, (n) => `<li><a href="/tide${n}.tar.gz">tide${n}.tar.gz</a> (2 MB)`)}</ul>`,
    'list of terms': `<h2>Sizes</h2><dl>${times(8, (n) => `<dt>tide${n}<dd>${n}2 mm`)}</dl>`,
    'folded answer': times(
      5,
      (n) => `<details><summary>Is gate ${n} free?</summary><p>Yes, at tide${n}.</p></details>`,
    ),
    callout: '<div class="alert alert-warning" role="alert">Deprecated: tide3 is removed in version 4.</div>',
    'list of links to other sites': `<h2>Affected</h2><ul>${times(6, (n) => `<li><a href="https://flaws.test/${n}">CVE-2025-100${n} tide${n}</a>`)}</ul>`,
  };
  const text = `<div class="entry-content">${paragraphs(0, 14)}</div>`;
  const readWall = (content) => read(site('Wall', `<main><h1>Wall</h1>${content}</main>`), NEWS);

  test.each(Object.entries(DATA))('stays: %s', (_, data) => {
    const box = `<div class="section">${data}</div>`;
    for (const content of [box + text, text + box]) expectText(readWall(content), ['tide3', paragraph(13)]);
  });

  test.each([
    `<aside class="sidebar">${DATA['small table']}</aside>`,
    `<div class="share">${DATA.command}</div>`,
    `<div><h2>Elsewhere</h2><ul>${times(6, (n) => `<li><a href="https://www.example.com/${n}">The story of tide${n}</a>`)}</ul></div>`,
    `<table><caption>tide3</caption><tr>${times(7, (n) => `<th>${'MTWTFSS'[n]}`)}${times(30, (n) => `${n % 7 ? '' : '<tr>'}<td><a href="/d/${n}">${n + 1}</a>`)}</table>`,
  ])('is not a sidebar, a share box, teasers or a calendar (%#)', (box) => {
    expectText(readWall(text + box), [paragraph(13)], ['tide3']);
  });
});

describe('a table of figures', () => {
  const table = (head, row) =>
    `<table><thead><tr>${head}</thead><tbody>${times(15, (n) => `<tr>${row(n)}`)}</tbody></table>`;
  const figures = table(
    '<th>W<th>L<th>PCT<th>GB<th>HOME',
    (n) => `<td>${45 - n}<td>${17 + n}<td>.${726 - n}<td>${n}<td>23-${n}`,
  );
  const names = table('<th><th>Crew', (n) => `<td>${n + 1}<td><a href="/crew/${n}">Quay ${n} Rowers</a>`);
  const standings = (content, aside = '') =>
    read(
      site(
        'Standings',
        `<div class="page"><h1>Standings</h1><ul class="tabs"><li><a href="/a">League</a><li><a href="/b">Cup</a></ul>
<div class="scroller">${content}</div><div class="more"><a href="/all">All results</a></div><div class="entry-content">${paragraphs(0, 12)}</div></div>${aside}`,
      ),
    );

  test('stays, with the first column that stands beside it as a table of its own', () => {
    expectText(standings(`<div>${names}</div><div>${figures}</div>`), ['Quay 14 Rowers', '.712']);
  });

  test('goes with the sidebar that it is in', () => {
    expectText(standings('', `<aside class="sidebar">${figures}</aside>`), [paragraph(3)], ['.712']);
  });
});

test('a grid keeps all its cards, each with its price', () => {
  const card = (
    n,
  ) => `<li class="product-card"><a href="/p/${n}">${picture}</a><h3><a href="/p/${n}">Kettle number ${n}</a></h3>
${n % 3 ? '' : '<p>Spun from one sheet of steel, with a handle that folds flat.</p>'}<div class="price">£${20 + n}.00</div></li>`;
  const page = read(
    site('Kettles', `<main><h1>Kettles</h1><ul class="grid">${times(24, card)}</ul></main>`),
    'https://example.com/collections/kettles',
  );
  expectText(page, Array.from({ length: 24 }, (_, n) => [`Kettle number ${n} `, `£${20 + n}.00`]).flat());
});

test('a shop’s list stays beside a long buying guide, with the cards on sale', () => {
  const price = (n) =>
    n % 5 === 2 ? `<div class="sale"><b>$${20 + n}</b></div>` : `<div class="cost">$${20 + n}</div>`;
  const card = (n) =>
    `<div class="t"><h4><a href="/p/${n}">Steel camp kettle, size ${n}</a></h4>${price(n)}<button>Add</button></div>`;
  const page = read(
    site('Kettles', `<div>${times(20, card)}</div><main><h1>Kettles</h1>${paragraphs(0, 9)}</main>`),
    'https://example.com/category/kettles',
  );
  expectText(
    page,
    Array.from({ length: 20 }, (_, n) => `size ${n} $${20 + n}`),
  );
});

test('a card gives its title once', () => {
  const card = (n) =>
    `<li><div><a href="/p/${n}">Steel camp kettle ${n}</a></div><h3><a href="/p/${n}">Steel camp kettle ${n}</a></h3><p>${paragraph(n)}</p></li>`;
  const page = read(site('Kettles', `<main><h1>Kettles</h1><ul>${times(9, card)}</ul></main>`));
  expect(page.text.match(/kettle 4/g)).toHaveLength(1);
  expect(page.markdown).toContain('### [Steel camp kettle 4]');
});

test.each([
  ['<p><b>Lesen Sie auch:</b> <a href="/n">Ferry timetable changes again</a></p>', 'Ferry'],
  ['<p>SEE ALSO: <a href="/n">Ferry timetable changes again</a></p>', 'Ferry'],
  [
    '<h3>Related stories</h3><ul><li><a href="/n">Ferry timetable changes again</a></li><li><a href="/m">Ferry fares rise for the third year</a></li></ul>',
    'Ferry',
  ],
  ['<p>Story continues below advertisement</p>', 'continues'],
  ['<div><span>Anzeige</span></div>', 'Anzeige'],
  [
    '<div class="gdpr-video"><p>This video is hosted by a third party, which sets cookies. Do you agree to that?</p><button>Agree</button></div>',
    'cookies',
  ],
  ['<div><p>To view this content, you have to accept marketing cookies in your settings.</p></div>', 'cookies'],
])('an interruption goes: %s', (inside, sign) => {
  expectText(readStory(inside), [paragraph(4), paragraph(5)], [sign]);
});

test.each([
  '<p>The board said that its video player sets cookies without consent, and that it will be replaced.</p>',
  '<h2>Advertisement</h2>',
  '<p>Related work on the <a href="/q">quay</a> ends in June.</p>',
])('text that only resembles an interruption stays: %s', (inside) => {
  expectText(readStory(inside), [inside.replace(/<.*?>/g, '')]);
});

test.each([
  ['This version is no longer maintained.', true],
  ['This is documentation for Tides 2.1, which is no longer actively maintained.', true],
  ['Warning: this project has been archived.', true],
  ['This browser is no longer supported.', false],
  ['This version of Internet Explorer is no longer supported.', false],
])('a banner above the text stays only if it says that the page is out of date: %s', (notice, stays) => {
  const body = `<div class="banner">${notice}</div><main><h1>Tides</h1>${paragraphs(0, 6)}</main>`;
  expect(read(site('Tides', body), NEWS).markdown.includes(notice)).toBe(stays);
});

test("a package's page keeps the list of its modules", () => {
  const modules = `<div id="module-list"><p>Modules</p><ul>${times(2, (n) => `<li><a href="/m${n}">Data.Tide${n}</a>`)}</ul></div>`;
  const body = `<div id="content"><div id="description"><h1>Tides</h1>${paragraphs(0, 4)}</div>${modules}</div>`;
  expectText(read(site('Tides', body), NEWS), ['Data.Tide1']);
});
