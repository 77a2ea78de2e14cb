import fc from 'fast-check';
import { Parser } from 'htmlparser2';
import { expect, test } from 'vitest';
import { escapeText } from '../../src/markdown/escape.ts';
import { convert } from '../support/convert.js';
import { render } from '../support/judge.js';

const RUNS = { seed: 3, numRuns: 3000 };
const PIECES = [
  ...'*_`~[]()<>&#!\\|-+=:.;"\' a1é字「😀',
  ' ',
  ' ',
  'a',
  '**',
  '```',
  '---',
  '1.',
  '&amp;',
  '<b>',
  '<!--',
  '](x)',
  '[^1]',
  'http://a.b',
  'a@b.c',
];
const text = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 7 }).map((pieces) => pieces.join(''));
const asHtml = (value) => value.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

const { phrase } = fc.letrec((tie) => ({
  phrase: fc.array(tie('part'), { minLength: 1, maxLength: 3 }).map((parts) => parts.join('')),
  part: fc.oneof(
    { maxDepth: 3 },
    { arbitrary: text.map(asHtml), weight: 3 },
    text.map((value) => `<code>${asHtml(value)}</code>`),
    text.map((value) => `<a href="/x">${asHtml(value)}</a>`),
    fc.constant('<br>'),
    {
      arbitrary: fc
        .tuple(fc.constantFrom('em', 'strong', 'del', 'sup'), tie('phrase'))
        .map(([tag, inner]) => `<${tag}>${inner}</${tag}>`),
      weight: 2,
    },
  ),
}));

/** Each visible character with the formatting that it stands in. */
function read(html) {
  const open = [];
  const characters = [];
  new Parser({
    onopentag: (name) => open.push(name === 's' ? 'del' : name),
    onclosetag: () => open.pop(),
    ontext(value) {
      const formats = ['em', 'strong', 'del', 'sup', 'code', 'a', 'li', 'blockquote', 'td', 'h2'].filter((name) =>
        open.includes(name),
      );
      // Headings are bold already.
      const shown = formats.filter((name) => name !== 'strong' || !formats.includes('h2'));
      for (const character of value.replace(/\s/g, '')) characters.push(`${character} ${shown}`);
    },
  }).end(html);
  return characters;
}

test.each([
  ['a paragraph', (inner) => `<p>${inner}</p>`],
  ['a heading', (inner) => `<h2>${inner}</h2>`],
  ['a quoted list item', (inner) => `<blockquote><ul><li>${inner}</li></ul></blockquote>`],
  ['a cell', (inner) => `<table><tr><th>a</th><th>b</th></tr><tr><td>${inner}</td><td>c</td></tr></table>`],
])('any text keeps its characters and formatting in %s', (_, wrap) => {
  const survives = (html) => {
    expect(read(render(convert(html).markdown))).toEqual(read(html));
  };
  fc.assert(fc.property(phrase.map(wrap), survives), RUNS);
});

test('any line of plain text renders as itself', () => {
  const survives = (line) => {
    expect(read(render(escapeText(line)))).toEqual(read(asHtml(line)));
  };
  fc.assert(fc.property(fc.oneof(text, fc.string()), survives), RUNS);
});

test('any code is exact, also inside a list', () => {
  const code = fc
    .array(fc.oneof(text, fc.constantFrom('', '\ta', '  b')), { maxLength: 5 })
    .map((lines) => ['a', ...lines, 'z\n'].join('\n'));
  const survives = (source) => {
    const rendered = render(convert(`<ol><li><pre>${asHtml(source)}</pre></ol>`).markdown);
    expect(rendered).toContain(`<code>${asHtml(source).replaceAll('>', '&gt;').replaceAll('"', '&quot;')}</code>`);
  };
  fc.assert(fc.property(code, survives), { ...RUNS, numRuns: 500 });
});

test('offsets point at the lines of their headings', () => {
  const wrappers = [
    '<div>%</div>',
    '<blockquote>%</blockquote>',
    '<ul><li>%</ul>',
    '<ol><li>x%</ol>',
    '<details>%</details>',
  ];
  const section = fc.tuple(
    fc.integer({ min: 1, max: 6 }),
    phrase,
    fc.array(fc.constantFrom(...wrappers), { maxLength: 3 }),
  );
  const pointsAtHeadings = (sections) => {
    const html = sections.map(([level, body, around], index) =>
      around.reduce(
        (inner, wrapper) => wrapper.split('%').join(inner),
        `<h${level}>Title ${index}</h${level}><p>${body}</p>`,
      ),
    );
    const { markdown, headings } = convert(html.join(''));
    expect(headings.map(({ level }) => level)).toEqual(sections.map(([level]) => level));
    for (const [index, { offset, level }] of headings.entries()) {
      expect(offset === 0 || markdown[offset - 1] === '\n').toBe(true);
      expect(markdown.slice(offset)).toMatch(new RegExp(`^[-*>\\d.) ]*#{${level}} Title ${index}\n`));
    }
  };
  fc.assert(fc.property(fc.array(section, { maxLength: 5 }), pointsAtHeadings), { ...RUNS, numRuns: 500 });
});
