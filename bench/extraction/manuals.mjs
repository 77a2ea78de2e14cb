// How much of each manual page's content container `article` mode keeps. The model was trained on none of these files.
// Usage: node bench/extraction/manuals.mjs [--worst]
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseHTML } from 'linkedom';
import MarkdownIt from 'markdown-it';
import { convertHtml } from 'pagewell';
import { overlap, plainText } from '../../test/support/judge.js';
import { groupBy } from './wcxb.mjs';

/** Debian's package, where it installs its pages, and the element that holds a page's content. */
const MANUALS = [
  ['python3.11-doc', '/usr/share/doc/python3.11/html', '[role=main]'],
  ['postgresql-doc-15', '/usr/share/doc/postgresql-doc-15/html', 'body > div:not(.navheader, .navfooter)'],
  ['git-doc', '/usr/share/doc/git-doc', '#content'],
  ['mkdocs-doc', '/usr/share/doc/mkdocs/html', '[role=main]'],
  ['debian-reference-en, -ja, -zh-cn', '/usr/share/debian-reference', 'body > div:not(.navheader, .navfooter)'],
  ['r-doc-html', '/usr/share/R/doc/manual', 'body'],
];

const markdownIt = new MarkdownIt({ html: true });
const trimLines = (code) =>
  code
    .replaceAll('\u00a0', ' ')
    .replace(/[ \t]+$/gm, '')
    .replace(/^\n+|\n+$/g, '');
const countWords = (text) => text.match(/[\p{L}\p{N}_]+/gu)?.length ?? 0;
const percent = (part, whole) => `${((100 * part) / whole).toFixed(2)}%`;

function countFound(wanted, got) {
  const left = groupBy(got, (text) => text);
  return wanted.filter((text) => left.get(text)?.pop() !== undefined).length;
}

function measure(path, selector) {
  // A browser turns CRLF into LF while parsing, and linkedom does not.
  const html = readFileSync(path, 'utf8').replaceAll('\r\n', '\n');
  const containers = [...parseHTML(html).document.querySelectorAll(selector)];
  if (!containers.length) return [];
  // A neutral address, so that nothing but the page says it is documentation.
  const url = 'https://example.com/page.html';
  const [article, whole] = [convertHtml(html, { url }), convertHtml(html, { url, selector })];
  const [got, wanted] = [plainText(article.markdown), plainText(whole.markdown)];
  const code = containers
    .flatMap((container) => [...container.querySelectorAll('pre')])
    .map((pre) => trimLines(pre.textContent))
    .filter(Boolean);
  const fences = markdownIt.parse(article.markdown, {}).filter(({ type }) => type === 'fence');
  const titles = ({ headings }) => headings.map(({ text }) => text);
  const { recall } = overlap(got, wanted);
  return {
    path,
    recall,
    words: countWords(wanted),
    wordsKept: recall * countWords(wanted),
    wordsGiven: countWords(got),
    code: code.length,
    codeKept: countFound(
      code,
      fences.map(({ content }) => trimLines(content)),
    ),
    headings: whole.headings.length,
    headingsKept: countFound(titles(whole), titles(article)),
  };
}

console.log(
  '| Manual | Pages | Words kept | Worst page | Under 90% | Headings kept | Code exact | Words from outside |',
);
console.log('|---|---|---|---|---|---|---|---|');
for (const [name, folder, selector] of MANUALS) {
  if (!existsSync(folder)) {
    console.log(`| ${name} | not installed |`);
    continue;
  }
  const pages = readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith('.html'))
    .flatMap((file) => measure(join(folder, file), selector))
    .sort((a, b) => a.recall - b.recall);
  const sum = (field) => pages.reduce((total, page) => total + page[field], 0);
  const cells = [
    name,
    pages.length,
    percent(sum('wordsKept'), sum('words')),
    percent(pages[0].recall, 1),
    pages.filter(({ recall }) => recall < 0.9).length,
    percent(sum('headingsKept'), sum('headings')),
    percent(sum('codeKept'), sum('code')),
    percent(sum('wordsGiven') - sum('wordsKept'), sum('wordsGiven')),
  ];
  console.log(`| ${cells.join(' | ')} |`);
  if (process.argv.includes('--worst'))
    for (const { path, recall } of pages.slice(0, 8)) console.error(percent(recall, 1), path);
}
