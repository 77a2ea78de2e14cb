import fc from 'fast-check';
import { parse } from 'parse5';
import { expect, test } from 'vitest';
import { parseHtml } from '../../src/html/parse.ts';
import { convert, testConversions } from '../support/convert.js';

/** Each run of text with the path of elements above it. */
function outline(node, path = '', runs = []) {
  const text = node.value?.replace(/\s/g, '');
  if (text && runs.at(-1)?.[0] === path) runs.at(-1)[1] += text;
  else if (text) runs.push([path, text]);
  const name = node.tagName ?? (node.name === '#root' ? undefined : node.name);
  for (const child of node.childNodes ?? node.children ?? [])
    outline(child, name ? `${path}/${name.toLowerCase()}` : path, runs);
  return runs;
}

const expectBrowserTree = (html) => {
  expect(outline(parseHtml(html))).toEqual(outline(parse(`<!doctype html>${html}`)));
};

test('tag soup gives the tree that a browser builds', () => {
  const names =
    'p div b i a em li ul dd dt table tbody tr td th caption col h1 h2 span pre button br hr blockquote textarea body';
  const tags = names.split(' ').flatMap((name) => [`<${name}>`, `</${name}>`]);
  const piece = fc.oneof({ arbitrary: fc.constantFrom(...tags), weight: 3 }, fc.nat(99).map(String));
  const soup = fc.array(piece, { maxLength: 24, size: 'max' }).map((pieces) => pieces.join(''));
  fc.assert(fc.property(soup, expectBrowserTree), { seed: 1, numRuns: 4000 });
});

test('broken syntax is read as a browser reads it', () => {
  const pieces = [
    '<',
    '>',
    '</',
    '/',
    '<p',
    '<B',
    ' a',
    '=',
    '"',
    "'",
    '<!--',
    '-->',
    '--!>',
    '-',
    '<!',
    '<?',
    '&amp',
    '&#x41;',
    '&not',
    ';',
    'x',
    ' ',
    '<script>',
    '</script>',
    '<style>',
    '</STYLE >',
  ];
  const soup = fc
    .array(fc.constantFrom(...pieces), { maxLength: 16, size: 'max' })
    .map((parts) => `<body>${parts.join('')}`);
  fc.assert(fc.property(soup, expectBrowserTree), { seed: 2, numRuns: 4000 });
});

test.each([
  '<svg><path/><text>a</text><foreignObject><p>b</p></foreignObject></svg>c',
  '<svg><g><p>a</p>b',
  '<svg><style>a</style><![CDATA[<b>]]></svg>c',
  '<math><mi>a</mi><mspace/><mtext><b>b</b></mtext></math>c',
  '<div/>a<span/>b</div>c',
  '<table><form><tr><td>a</td></tr></form></table>b',
  '<title>a<b></title>c</body></html>d',
])('%s', expectBrowserTree);

testConversions({
  'a byte order mark, CRLF and NUL': ['\ufeff<pre>\r\na\0\r\nb\rc</pre>', '```\na\nb\nc\n```'],
  'nothing runs on past noscript': ['<noscript><iframe src="/t" /></noscript>a<noscript><!-- </noscript>b', 'ab'],
  'a heading that is never closed': [`<h1>Title<p>${'word '.repeat(40)}`, `# Title\n\n${'word '.repeat(40).trim()}`],
  'XHTML closes its own tags': ['<?xml version="1.0"?><html><head><script src="a"/></head><body>a</body></html>', 'a'],
  'a page cannot set the notes of later stages': ['<p #shown hidden>a</p><pre #language="c">b</pre>', '```\nb\n```'],
});

const tooLarge = expect.objectContaining({ code: 'TOO_LARGE' });

test.each(['<div>', '<blockquote>', '<span class="a">'])('512 levels of %s pass, and 513 are refused', (tag) => {
  expect(convert(`${tag.repeat(512)}deep`).markdown).toContain('deep');
  expect(() => convert(`${tag.repeat(513)}deep`)).toThrow(tooLarge);
});

test('omitted end tags are not depth', () => {
  const html = `${'<p><font size=2>a'.repeat(2000)}<ul>${'<li>b'.repeat(2000)}</ul><table>${'<tr><td>c<td>d'.repeat(2000)}`;
  expect(convert(html).markdown.match(/[abcd]/g)).toHaveLength(8000);
});

test('more than a million elements are refused', () => {
  expect(() => convert('<br>'.repeat(1_000_001))).toThrow(tooLarge);
});
