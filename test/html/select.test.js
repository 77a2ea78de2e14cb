import { expect, test } from 'vitest';
import { convert, testConversions } from '../support/convert.js';

const PAGE = `<nav>Menu</nav><main><p class="a">One <b class="promoBox">Ad</b></p><p class="promotion">Two</p><ul><li>x<li>y</ul>
<table><tr><th>h<th>i<tr><td>1<td>2</table><div class="highlight-python"><pre><span class="k">go</span></pre></div><p id="h" hidden>Three</p></main>`;

testConversions({
  'a selector skips extraction': [PAGE, 'Menu', { mode: 'article', selector: 'nav' }],
  'matches come in page order, once': [PAGE, 'One **Ad**\n\nTwo', { selector: '.promotion, .a, .a b' }],
  'ancestors and siblings count': [PAGE, 'Two', { selector: 'html body main > .a + p' }],
  'a match needs no class': ['<main><p>x <math><mi>h</mi></math></p></main>', 'x $h$', { selector: 'main' }],
  'items stay a list': [PAGE, '- x\n- y', { selector: 'li' }],
  'items keep their numbers': ['<ol start="3"><li>x<li>y</ol>', '4. y', { selector: 'li + li' }],
  'rows stay a table': [PAGE, '| h | i |\n|---|---|\n| 1 | 2 |', { selector: 'tr' }],
  'code keeps its language': [PAGE, '```python\ngo\n```', { selector: 'pre:has(.k)' }],
  'an element asked for is shown': [PAGE, 'Three', { selector: '#h' }],
  'exclude works inside the selection': [PAGE, 'One', { selector: '.a', exclude: 'b' }],
});

test.each([
  ['selector', 'p['],
  ['selector', 'p >'],
  ['exclude', ':nonsense'],
])('an invalid %s is named: %s', (name, css) => {
  const message = expect.stringContaining(`\`${name}\``);
  expect(() => convert(PAGE, { [name]: css })).toThrow(expect.objectContaining({ code: 'INVALID_ARGUMENT', message }));
});

test('a selector that matches nothing is an error', () => {
  expect(() => convert(PAGE, { selector: '.none' })).toThrow(expect.objectContaining({ code: 'SELECTOR_NOT_FOUND' }));
});

test('noise tokens match whole words of a class', async () => {
  const { convertHtmlPage } = await import('../../src/html/convert.ts');
  const options = { mode: 'full', links: 'inline', images: true, selector: '.a, .promotion', noiseTokens: ['promo'] };
  expect(convertHtmlPage(PAGE, undefined, options).document.markdown).toBe('One\n\nTwo\n');
});
