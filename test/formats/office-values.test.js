import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import AdmZip from 'adm-zip';
import { describe, expect, it } from 'vitest';
import { docx, epub, paragraph, pptx, relationships, run, shape, xlsx, zip } from './make-office.js';
import { CELL_FEATURES, SLIDE_FEATURES, sheetFile, WORD_FEATURES, wordFile } from './office-features.js';
import { servingFiles } from './support.js';

const site = servingFiles();
const bodyOf = async (file, args) => (await site.read('a', file, args)).body.trimEnd();
/** One white pixel. */
const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg==';

it.each(Object.entries(WORD_FEATURES))('Word shows %s', async (_, [body, shown]) => {
  expect(await bodyOf(wordFile(body))).toBe(shown);
});

it('a sheet shows each cell as its format and font have it', async () => {
  const lines = (await bodyOf(sheetFile(CELL_FEATURES.map(([cell]) => cell)))).split('\n');
  expect(lines.slice(4)).toEqual(CELL_FEATURES.map(([, shown]) => `| Cell | ${shown} |`));
});

it.each(Object.entries(SLIDE_FEATURES))('a slide shows %s', async (_, [shapes, shown]) => {
  expect(await bodyOf(pptx([shapes]))).toBe(`## Slide 1\n\n${shown}`);
});

describe.each(['doc', 'rtf', 'odt'])("LibreOffice's copy as %s", (type) => {
  it('shows the same values', async () => {
    const body = await bodyOf(
      gunzipSync(readFileSync(new URL(`../fixtures/office/features.${type}.gz`, import.meta.url))),
    );
    for (const name of [
      'hyphens',
      'symbols',
      'struck text',
      'hidden text',
      'tracked changes',
      'numbered cells',
      'bullets',
      'code',
    ]) {
      expect(body).toContain(`Case: ${name}\n\n${WORD_FEATURES[name][1]}\n\n`);
    }
    expect(body).toContain('10<sup>6</sup> H<sub>2</sub>O');
    expect(body).toContain('12 m 48');
  });
});

it.each([
  ['text', () => wordFile(`<w:p>${run('Pay')}${run('900', '<w:vanish/>')}</w:p>`)],
  ['a value', () => sheetFile([{ value: 900, format: ';;;' }])],
])('says that it left out %s that is hidden, and marks it in full mode', async (_, make) => {
  const { body, warnings } = await site.read('a', make());
  expect([body.includes('900'), warnings]).toEqual([false, [expect.stringContaining('mode "full"')]]);
  expect(await bodyOf(make(), { mode: 'full' })).toContain('(hidden: 900)');
});

const mime = (head, ...parts) =>
  [`${head}; boundary="b"\r\n\r\n`, ...parts.map((part) => `--b\r\n${part}\r\n`), '--b--\r\n'].join('');
const savedPage = (...pages) =>
  mime(
    'From: <Saved by Blink>\r\nSnapshot-Content-Location: https://example.com/docs/\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related',
    ...pages.map((html) => `Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n${html}`),
  );

it.each([
  ['a.html', '<p>12 mm lost</p>'],
  ['a.mht', savedPage('<p>12 mm=\r\n lost</p>')],
  ['a.txt', '12 mm lost'],
  ['a.rtf', '{\\rtf1 12 mm lost}'],
  ['a.docx', docx(paragraph('12 mm lost'))],
])('Word shows the inserted %s in place', async (name, chunk) => {
  const parts = { 'word/_rels/document.xml.rels': relationships(['aFChunk', name]), [`word/${name}`]: chunk };
  const file = docx(`${paragraph('Before')}<w:altChunk r:id="aFChunk"/>${paragraph('After')}`, parts);
  expect(await bodyOf(file)).toBe('Before\n\n12 mm lost\n\nAfter');
});

it.each([
  [
    'SmartArt',
    '<relIds r:dm="part"/>',
    '<dataModel><pt modelId="1" type="doc"/><pt modelId="2"><p>Crew</p></pt><pt modelId="3"><p>Master</p></pt><cxn srcId="1" destId="3"/><cxn srcId="3" destId="2"/></dataModel>',
    '- Master\n  - Crew',
  ],
  [
    'a waterfall chart',
    '<chart r:id="part"/>',
    '<chartSpace><chartData><data><strDim><lvl><pt idx="0">Fees</pt></lvl></strDim><numDim><lvl><pt idx="0">-40</pt></lvl></numDim></data></chartData><series layoutId="waterfall"><tx><v>Cash</v></tx></series></chartSpace>',
    '**Chart (waterfall)**\n\n| | Cash |\n|---|---|\n| Fees | -40 |',
  ],
])('Word shows the content of %s', async (_, graphic, part, shown) => {
  const parts = { 'word/_rels/document.xml.rels': relationships(['part', 'part.xml']), 'word/part.xml': part };
  expect(
    await bodyOf(docx(`<w:p><w:r><w:drawing><a:graphicData>${graphic}</a:graphicData></w:drawing></w:r></w:p>`, parts)),
  ).toBe(shown);
});

it('a sheet shows a check box in the cell that it stands over', async () => {
  const file = new AdmZip(xlsx([['Task', 'Done'], ['Paint']]));
  const box =
    '<ClientData ObjectType="Checkbox"><Anchor>1, 0, 1, 0, 2, 0, 2, 0</Anchor><Checked>1</Checked></ClientData>';
  file.addFile('xl/worksheets/_rels/sheet1.xml.rels', relationships(['vmlDrawing', 'a.vml']));
  file.addFile('xl/worksheets/a.vml', `<xml><shape><textbox><div>Hull<br></div></textbox>${box}</shape></xml>`);
  expect(await bodyOf(file.toBuffer())).toContain('| Paint | ☒ Hull |');
});

it('a binary workbook shows its values as its formats and fonts have them', async () => {
  const number = (size, value) => Buffer.from(BigInt64Array.of(BigInt(value)).buffer, 0, size);
  const ints = (...values) => values.map((value) => number(4, value));
  const shorts = (...values) => values.map((value) => number(2, value));
  const string = (text) => [number(4, text.length), Buffer.from(text, 'utf16le')];
  function record(type, ...fields) {
    const body = Buffer.concat(fields.flat());
    return Buffer.from([...(type < 128 ? [type] : [(type & 127) | 128, type >> 7]), body.length, ...body]);
  }
  const font = (script) => record(43, shorts(220, 0, 400, script), Buffer.alloc(13), string('Arial'));
  const row = (index, isHidden) => record(0, ints(index, 0), shorts(300, isHidden ? 0x1000 : 0));
  const file = zip({
    '_rels/.rels': relationships(['officeDocument', 'book.bin']),
    '_rels/book.bin.rels': relationships(['worksheet', 'a.bin'], ['styles', 'b.bin'], ['sharedStrings', 'c.bin']),
    'book.bin': record(156, ints(0, 1), string('worksheet'), string('Data')),
    'b.bin': Buffer.concat([
      ...[record(44, shorts(164), string('#,##0;[Red]#,##0')), font(0), font(1), record(617)],
      ...[0, 164, 14].map((format) => record(47, shorts(0, format, 0))),
    ]),
    'c.bin': record(19, number(1, 1), string('106'), ints(1), shorts(2, 1)),
    'a.bin': Buffer.concat([
      ...[
        row(0),
        ...['Count', 'Profit', 'Day', 'Paid'].map((text, column) => record(6, ints(column, 0), string(text))),
      ],
      ...[row(1), record(7, ints(0, 0, 0)), record(2, ints(1, 1, -1250 * 4 + 2))],
      ...[record(9, ints(2, 2), Buffer.from(Float64Array.of(45000).buffer)), record(15, ints(0), number(1, 1))],
      ...[row(2, true), record(6, ints(0, 0), string('Draft'))],
    ]),
  });
  const { body, warnings } = await site.read('a', file);
  expect(body).toContain('| Paid |\n|---|---|---|---|\n| 10<sup>6</sup> | -1,250 | 2023-03-15 | TRUE |\n');
  expect([body.includes('Draft'), warnings]).toEqual([false, [expect.stringContaining('1 cell in hidden rows')]]);
});

it('slides show a footer once', async () => {
  const footer = shape([5, 70, 90, 5], 'Draft').replace('<p:nvPr/>', '<p:nvPr><p:ph type="ftr"/></p:nvPr>');
  expect(await bodyOf(pptx([footer, footer]))).toBe('## Slide 1\n\nDraft\n\n## Slide 2');
});

it('RTF is read in the code page of each font', async () => {
  const fonts = '{\\fonttbl{\\f0\\fcharset0 Arial;}{\\f1\\fcharset204 Arial;}{\\f2\\fcharset128 Mincho;}}';
  const text = "\\'80 {\\f1 \\'e4\\'e0} {\\f2 \\'93\\'8c} \\uc2\\u26481\\'93\\'8c \\uc1\\u-10179?\\u-8704?";
  expect(await bodyOf(`{\\rtf1\\ansi\\ansicpg1252${fonts}${text}}`)).toBe('€ да 東 東 😀');
});

it('an OpenDocument sheet signs a red loss, and keeps the text of a shape in a cell', async () => {
  const cells =
    '<table:table-cell office:value="-1250"><text:p>1,250</text:p></table:table-cell><table:table-cell><draw:rect><text:p>Before tax</text:p></draw:rect></table:table-cell>';
  const sheet = `<table:table table:name="A"><table:table-row>${cells}</table:table-row></table:table>`;
  const content = `<office:document-content><office:body><office:spreadsheet>${sheet}</office:spreadsheet></office:body></office:document-content>`;
  expect(await bodyOf(zip({ 'content.xml': content }))).toBe('## A\n\n-1,250\n\nBefore tax');
});

describe('a book', () => {
  const note = (text) =>
    `<p>Built<a epub:type="noteref" href="#n">1</a></p><aside epub:type="footnote" id="n"><p>${text}</p></aside>`;

  it.each([
    [
      'blocks',
      '<div>Slack water</div><div>The tide</div><pre>cd build<br/>make</pre>',
      'Slack water\n\nThe tide\n\n```\ncd build\nmake\n```',
    ],
    [
      'page marks',
      '<p>In <span epub:type="pagebreak">212</span>1884 and <span class="pagenum">[Pg 213]</span>1890</p>',
      'In 1884 and 1890',
    ],
    ['ruby', '<p><ruby>横浜<rt>よこはま</rt></ruby></p>', '横浜(よこはま)'],
    ['unclosed tags', '<p>Port<br>Starboard<p>Astern', 'Port  \nStarboard\n\nAstern'],
    [
      'its style sheet',
      '<link href="s.css"/><p>10<span class="up">6</span><span class="off">7</span></p>',
      '10<sup>6</sup>',
    ],
  ])('shows %s', async (_, body, shown) => {
    const css = { 'book/s.css': '.up { vertical-align: super } .off { display: none }' };
    expect(await bodyOf(epub({ one: ['One', body] }, css))).toBe(`## One\n\n${shown}`);
  });

  it("keeps each chapter's notes apart", async () => {
    const body = await bodyOf(epub({ one: ['One', note('In 1884.')], two: ['Two', note('In 1890.')] }));
    expect(body.match(/\[\^.*/g)).toEqual(['[^1-1]', '[^1-1]: In 1884.', '[^2-1]', '[^2-1]: In 1890.']);
  });

  it('gives the picture that a mark names', async () => {
    const read = site.serve(
      'a',
      epub({ one: ['One', '<img src="a.png" alt="Chart"/>'] }, { 'book/a.png': Buffer.from(PNG, 'base64') }),
    );
    expect((await read()).body).toContain('(picture 1: Chart)');
    expect((await read({ mode: 'image', section: 'picture 1' })).pictures).toMatchObject([{ mediaType: 'image/png' }]);
  });
});

it.each(['draft.docx', 'draft.odt', 'draft.doc.gz', 'draft.rtf.gz'])(
  '%s gives the picture that a mark names',
  async (name) => {
    const file = readFileSync(new URL(`../fixtures/office/${name}`, import.meta.url));
    expect((await site.read('a', file, { mode: 'image', section: 'picture 1' })).pictures).toMatchObject([
      { mediaType: 'image/png' },
    ]);
  },
);

describe('MIME', () => {
  it('gives a saved page in its own encoding, with links to its site', async () => {
    const html =
      '<html><meta charset=3D"windows-1251"><h1>=CF=EE=F0=F2</h1><p>See <a href=3D"fees">fees</a>.</p></html>';
    expect(await bodyOf(savedPage(html))).toBe('# Порт\n\nSee [fees](https://example.com/docs/fees).');
  });

  it('says that it left out frames, and reads them in full mode', async () => {
    const page = savedPage(
      '<html><body><p>Fees</p><iframe src=3D"cid:a"></iframe></body></html>',
      '<html><body><p>12 a night',
    );
    const { body, warnings } = await site.read('a', page);
    expect([body.includes('12'), warnings]).toEqual([false, [expect.stringMatching(/1 frame.*mode "full"/)]]);
    expect(await bodyOf(page, { mode: 'full' })).toMatch(/^Fees\n.*\n12 a night$/s);
  });

  it('gives an e-mail with its pictures, and names its attachments', async () => {
    const message = mime(
      'From: Office <office@example.com>\r\nTo: crew@example.com\r\nSubject: =?utf-8?q?Caf=C3=A9?=\r\nContent-Type: multipart/mixed',
      'Content-Type: text/html\r\n\r\n<p>Open at 9. <img src="cid:map" alt="Map"></p>',
      `Content-Type: image/png\r\nContent-ID: <map>\r\nContent-Transfer-Encoding: base64\r\n\r\n${PNG}`,
      'Content-Type: application/pdf\r\nContent-Disposition: attachment; filename="menu.pdf"\r\n\r\n%PDF-',
    );
    const { body, title, source } = await site.read('a.eml', message);
    expect([title, source]).toEqual(['Café', 'email']);
    expect(body).toMatch(
      /^# Café\n\nFrom: Office .*\nTo: crew@example.com\n\nOpen at 9\. \(picture 1: Map\)\n\n## Attachments\n\n- menu.pdf\n$/,
    );
  });

  it.each([
    [
      'fix.patch',
      'From 1a2b Mon Sep 17 00:00:00 2001\nFrom: A <a@example.com>\nSubject: Fix\nMIME-Version: 1.0\n\n--- a/b\n',
    ],
    ['PKG-INFO', 'Metadata-Version: 2.1\nName: tide\n\nText\n'],
  ])('leaves %s as text', async (name, text) => {
    expect((await site.serve(name, text, 'text/plain')()).source).toBe('text');
  });
});
