import { testConversions } from '../support/convert.js';

const FRACTION = '<mfrac><mi>a</mi><mn>2</mn></mfrac>';
const INLINE = 'So $\\frac{a}{2}$ it is.';
const LOADER = '<script src="/mathjax/tex-chtml.js"></script>';
const inline = (html) => [`<p>So ${html} it is.</p>`, INLINE];
const glyph = (code) => `<mjx-c class="mjx-c${code}"></mjx-c>`;

testConversions({
  'MathJax 2': inline(
    `<span class="MathJax_Preview">a/2</span><span class="MathJax"><nobr>a2</nobr><span class="MJX_Assistive_MathML"><math>${FRACTION}</math></span></span><script type="math/tex">\\frac{a}{2}</script>`,
  ),
  'MathJax 2, displayed': [
    '<div class="MathJax_Display"><span class="MathJax">x2</span></div><script type="math/tex; mode=display">x^2</script>',
    '$$\nx^2\n$$',
  ],
  'MathJax 3': inline(
    `<mjx-container><mjx-math aria-hidden="true">a2</mjx-math><mjx-assistive-mml><math>${FRACTION}</math></mjx-assistive-mml></mjx-container>`,
  ),
  'MathJax 3, HTML alone': inline(
    `<mjx-container><mjx-math><mjx-mfrac><mjx-frac><mjx-num><mjx-mi>${glyph('1D44E')}</mjx-mi></mjx-num><mjx-dbox><mjx-den><mjx-mn>${glyph('32')}</mjx-mn></mjx-den></mjx-dbox></mjx-frac></mjx-mfrac></mjx-math></mjx-container>`,
  ),
  'MathJax 3, SVG alone': inline(
    '<mjx-container><svg><g data-mml-node="math"><g data-mml-node="mfrac"><g data-mml-node="mi"><use data-c="1D44E"/></g><g data-mml-node="mn"><use data-c="32"/></g><rect/></g></g></svg></mjx-container>',
  ),
  LaTeXML: inline('<math alttext="\\frac{a}{2}"><mi>other</mi></math>'),
  GitHub: inline('<math-renderer class="js-inline-math">$\\frac{a}{2}$</math-renderer>'),
  Arithmatex: inline('<span class="arithmatex">\\(\\frac{a}{2}\\)</span>'),
  'a picture of a formula': inline('<img class="latex" src="/latex.php" alt="\\frac{a}{2}">'),
  'TeX in running text': inline('$\\frac{a}{2}$'),
  'simple TeX where a script would typeset it': [
    `${LOADER}<p>Let \\(a*b*c\\) and $n$ be.</p>`,
    'Let $a*b*c$ and $n$ be.',
  ],
  'simple TeX among certain formulas': ['<p>$x^2$</p><p>$\\pi$</p><p>$a*b*c$</p>', '$x^2$\n\n$\\pi$\n\n$a*b*c$'],
  'prices are not formulas': [`${LOADER}<p>From $5 to $10, or $5-$9.</p>`, 'From $5 to $10, or $5-$9.'],
  'a dollar beside a formula is escaped': ['<p>$5 buys \\(x^2\\).</p>', '\\$5 buys $x^2$.'],
  'dollars that could pair up are escaped': [
    '<p>(265 – 535 US$) or 115$</p><p>$$–$$$</p><p>df$age and df$height</p><p>$5 or <code>a$</code></p>',
    '(265 – 535 US\\$) or 115\\$\n\n\\$\\$–\\$\\$\\$\n\ndf\\$age and df\\$height\n\n\\$5 or `a$`',
  ],
  'dollars that cannot are left': ['<p>$HOME or $PATH</p><p>5$ or 9$</p>', '$HOME or $PATH\n\n5$ or 9$'],
  'a formula that touches a word or another': [
    `${LOADER}<p>The \\(n\\)th, \\(a\\)\\(b\\) and (\\(c\\)).</p>`,
    'The $`n`$th, $`a`$$`b`$ and ($c$).',
  ],
  'a display across line breaks': ['<p>$$<br>a_{1}<br>+ b<br>$$</p>', '$$\na_{1} + b\n$$'],
  'an environment': ['<p>\\begin{align}a &amp;= b\\end{align}</p>', '$$\n\\begin{align}a &= b\\end{align}\n$$'],
  'a numbered equation': [
    '<div class="math"><span class="eqno">(1)<a class="headerlink" href="#e">¶</a></span>\\[x\\]</div>',
    '$$\nx \\tag{1}\n$$',
  ],
  'TeX in code stays code': ['<code>$\\alpha$</code>', '`$\\alpha$`'],
  'a formula cannot carry markup': [
    '<span class="math">\\(<span>&lt;img src=x&gt;[a](b)</span>\\)</span>',
    '$< img src=x>[a] (b)$',
  ],
  'bars in a cell': [
    '<table><tr><th>a<th>b<tr><td>\\(|x^2|\\)<td>c</table>',
    '| a | b |\n|---|---|\n| $\\vert x^2\\vert$ | c |',
  ],
});

testConversions({
  'MathML in a script': ['<p><script type="math/mml"><math><mi>a</mi></math></script></p>', '$a$'],
  'a formula in a custom element': ['<d-math block>a+b</d-math>', '$$\na+b\n$$'],
  'TeX in an attribute': ['<span data-formula="\\alpha"></span>', '$\\alpha$'],
  'TeX in the address of a picture': ['<img src="https://latex.example/png.latex?\\dpi{110}a&space;+b">', '$a +b$'],
  'TeX in the query of a picture': ['<img src="https://example.com/chart?cht=tx&chl=a%5E2">', '$a^2$'],
  'a chart is no formula': [
    '<img src="https://example.com/math/chart?cht=p&chl=a">',
    '![](https://example.com/math/chart?cht=p&chl=a)',
  ],
  'delimited TeX in an alt': ['<img src="/1.png" alt="\\[\\alpha\\]">', '$$\n\\alpha\n$$'],
  'a picture in a marked element': ['<div class="math"><img src="/1.png" alt="a+b"></div>', '$$\na+b\n$$'],
  'a plain equation': ['<p>$$a = b$$</p>', '$$\na = b\n$$'],
  'scripts that MathJax only drew': [
    '<mjx-container><mjx-msubsup><mjx-mi>x</mjx-mi><mjx-script><mjx-mi>n</mjx-mi><mjx-mi>i</mjx-mi></mjx-script></mjx-msubsup><mjx-mroot><mjx-mi>k</mjx-mi><mjx-mi>y</mjx-mi></mjx-mroot></mjx-container>',
    '$x_{i}^{n} \\sqrt[k]{y}$',
  ],
  'MathML with attributes': [
    '<math><mfenced open="[" close="]"><mi>a</mi></mfenced><mo>&lt;</mo><mi>b</mi></math>',
    '$\\left[a\\right] < b$',
  ],
});
