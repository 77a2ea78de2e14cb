import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import CFB from 'cfb';
import { describe, expect, it, onTestFinished } from 'vitest';
import { pagewell, scratchFolder } from '../support/command.js';
import { connect } from '../support/mcp.js';
import { respond } from '../support/origin.js';
import { failureOf } from '../support/reading.js';
import { docx, epub, paragraph, relationships, xlsx, zip } from './make-office.js';
import { servingFiles } from './support.js';

const site = servingFiles();

function fixture(name) {
  const isGzipped = /\.(?:doc|rtf|xls|ppt)$/.test(name);
  const bytes = readFileSync(new URL(`../fixtures/office/${name}${isGzipped ? '.gz' : ''}`, import.meta.url));
  return isGzipped ? gunzipSync(bytes) : bytes;
}

/** Under a name and a type that say nothing. */
const serve = (name) => site.serve('download', fixture(name));
const CHART = '**Chart (bar): Rainfall**\n\n| | Millimetres |\n|---|---|\n| April | 41 |\n| May | 67 |\n';

describe.each(['docx', 'odt', 'rtf', 'doc'])('a draft as %s', (type) => {
  it('keeps its structure, and its text stays text', async () => {
    const { body, source } = await serve(`draft.${type}`)();
    expect(source).toBe('office');
    expect(body).toMatch(/^# Planting\n\nWe plant ninety trees on 10(<sup>4<\/sup>|⁴) square metres\.\[\^1\]\n/);
    expect(body).toContain('[^1]: Measured by the surveyor.');
    expect(body).toContain('[the soil map](https://example.com/soil)');
    expect(body).toContain('Mind the ditch.');
    expect(body).toContain('3. Dig\n4. Water');
    expect(body).toContain('\\# \\*stars\\* and \\<b> stay text');
    expect(body).toContain('| Kind | Variety | Price |\n|---|---|---|\n| Apple | Early | 12 |\n| Apple | Late | 14 |');
    if (type !== 'doc') expect(body).toContain('\\frac{a}{b}');
    if (type === 'docx') expect(body).toContain(CHART);
    // LibreOffice saved this one without its categories.
    if (type === 'odt') expect(body).toContain('Rainfall**\n\n| Millimetres |\n|---|\n| 41 |\n| 67 |');
  });

  it('has its comment, and says what it accepted and left out', async () => {
    const { body, warnings } = await serve(`draft.${type}`)();
    expect(body).toMatch(/Comment by Reviewer.*: Too late: the frost comes first, café or not\./);
    expect(body).not.toMatch(/seventy|[\uFDD0-\uFDEF]/);
    expect(warnings.join()).toMatch(/tracked changes.*accepted.*Left out: \d picture/);
  });

  it('has sections that anchors lead to', async () => {
    const { body } = await serve(`draft.${type}`)({ fragment: '#costs' });
    expect(body).toMatch(/^# Costs\n\n\| Kind/);
  });
});

describe.each(['xlsx', 'ods', 'xls'])('a workbook as %s', (type) => {
  it('shows values as displayed, under the name of their sheet', async () => {
    const { body } = await serve(`harvest.${type}`)({ section: 'Harvest' });
    expect(body).toContain(
      '## Harvest\n\nAutumn yields\n\n| Fruit | Picked | Spoiled |\n|---|---|---|\n| [Pear](https://example.com/pear) | 15 Sep 2024 | 12.5%[^c1] |\n| Plum | 2 Oct 2024 | 3.0% |\n',
    );
    expect(body).toMatch(/\[\^c1\]: Comment by Reviewer.*: Hail did this\./);
    if (type !== 'xls') expect(body).toContain(CHART);
  });

  it('names what is hidden, and reads it in full mode', async () => {
    const read = serve(`harvest.${type}`);
    const { body, warnings } = await read();
    expect(body).not.toMatch(/Quince|Pickers/);
    expect(warnings.join()).toMatch(/1 hidden sheet \("Wages"\).*3 cells in hidden rows/);
    expect((await read({ mode: 'full' })).body).toMatch(/Quince.*## Wages \(hidden\).*Pickers \| 900/s);
  });
});

describe.each(['pptx', 'odp', 'ppt'])('slides as %s', (type) => {
  it('are sections, titled or not, with their notes and comments', async () => {
    const read = serve(`talk.${type}`);
    const { headings } = await read({ mode: 'outline' });
    expect(headings.map(({ heading }) => heading)).toEqual([
      'Slide 1: The season',
      'Slide 2',
      'Slide 3 (hidden)',
      expect.stringContaining('Slide 4'),
    ]);
    expect((await read({ fragment: '#slide-1' })).body).toContain('> Speaker notes:\n>\n> Thank the beekeepers.');
    expect((await read({ section: 'Slide 2' })).body).toMatch(
      /no title\n\n> Comment by Reviewer.*: Give this one a title\.\n+$/,
    );
    if (type !== 'ppt') expect((await read()).body).toContain(CHART);
  });
});

describe('a sheet', () => {
  const rowsOf = async (...args) =>
    (await site.read('a', xlsx(...args))).body.replaceAll('|---', '').replace('## Data\n\n', '');

  it('parts tables that stand apart, but not at a spacer row', async () => {
    const rows = [['Fruit', 'Tons'], ['Pear', 1], [], ['Plum', 2], [], ['Crew', 'Days', 'Pay'], ['North', 3, 4]];
    expect(await rowsOf(rows)).toBe(
      '| Fruit | Tons |\n|\n| Pear | 1 |\n| Plum | 2 |\n\n| Crew | Days | Pay |\n|\n| North | 3 | 4 |\n',
    );
  });

  it.each([3, 26])('of %i columns has its parts and passages under its header row', async (width) => {
    const header = Array.from({ length: width }, (_, column) => `Column ${column} ${'long '.repeat(12)}name`);
    const rows = Array.from({ length: 300 }, (_, row) => [`tree${row}`, ...header.slice(1).map(() => row)]);
    const read = site.serve('a', xlsx([header, ...rows]));
    const head = `| ${header.join(' | ')} |\n${'|---'.repeat(width)}|\n`;
    expect((await read({ query: 'tree250' })).body).toContain(`**\n\n${head}| tree2`);
    for (const section of [undefined, 'Data']) {
      const first = await read({ section, maxChars: 5000 });
      const rest = await read({ section, startIndex: first.nextStartIndex });
      expect([first.tableHeader, rest.tableHeader, rest.markdown.slice(0, 6)]).toEqual([undefined, head, '| tree']);
      expect(first.body + rest.markdown).toBe((await read({ section })).body);
    }
  });

  it('joins a header of merged cells', async () => {
    const rows = [
      ['Fruit', 'Tons'],
      [undefined, 'Early', 'Late'],
      ['Pear', 1, 2],
    ];
    const merges = '<mergeCells><mergeCell ref="A1:A2"/><mergeCell ref="B1:C1"/></mergeCells>';
    expect(await rowsOf(rows, merges)).toBe('| Fruit | Tons / Early | Tons / Late |\n|\n| Pear | 1 | 2 |\n');
  });

  it('shows a formula that was saved without its value', async () => {
    const { body, warnings } = await site.read(
      'a',
      xlsx([
        ['Tons', 'Twice'],
        [1, '<f>A2+A2</f>'],
      ]),
    );
    expect(body).toContain('| 1 | =A2+A2 |');
    expect(warnings.join()).toContain('without a value');
  });
});

it('numbers an OpenDocument list that resumes at a deeper level', async () => {
  const names = ['office', 'text', 'style'].map(
    (name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`,
  );
  const level = (number) =>
    `<text:list-level-style-number text:level="${number}" style:num-format="1" text:display-levels="${number}"/>`;
  const list = (items, attributes = '') =>
    `<text:list${attributes}>${items.map((item) => `<text:list-item>${item}</text:list-item>`).join('')}</text:list>`;
  const p = (text) => `<text:p>${text}</text:p>`;
  const text =
    list([p('Terms') + list([p('Rent')])], ' text:style-name="L"') +
    p('Between.') +
    list(
      [list([p('Repairs')]), p('Notice') + list([p('Form')])],
      ' text:style-name="L" text:continue-numbering="true"',
    );
  const file = zip({
    mimetype: 'application/vnd.oasis.opendocument.text',
    'content.xml': `<office:document-content ${names.join(' ')}><office:automatic-styles><text:list-style style:name="L">${level(1)}${level(2)}</text:list-style></office:automatic-styles><office:body><office:text>${text}</office:text></office:body></office:document-content>`,
  });
  expect((await site.read('a', file)).body.match(/\d[\d.\\]* \w+/g).map((line) => line.replace(/\\?\. /, ' '))).toEqual(
    ['1 Terms', '1.1 Rent', '1.2 Repairs', '2 Notice', '2.1 Form'],
  );
});

it('gives an RTF equation without its picture, unless the picture is all there is', async () => {
  const picture = '{\\mmathPict {\\*\\shppict{\\pict\\pngblip 89504e470d0a1a0a}}}';
  const read = (equation) => site.read('a', `{\\rtf1\\ansi So {\\mmath ${equation}${picture}} holds.\\par}`);
  const { body, warnings } = await read('{\\*\\moMath {\\mr a}{\\mr =}{\\mr b}}');
  expect([body, warnings]).toEqual(['So $a=b$ holds.\n', []]);
  expect((await read('')).warnings).toEqual([expect.stringContaining('1 picture')]);
});

describe('a book', () => {
  const book = epub({
    one: ['Tools', '<h1>Tools</h1><p>Read <a href="two.xhtml#wax">about wax</a>. H<sub>2</sub>O</p>'],
    two: ['Sealing', '<p>No heading opens this.</p><h2 id="wax">Wax</h2><p>Warm it.</p>'],
  });

  it('has a section for each chapter, and links between them', async () => {
    const read = site.serve('book', book, 'text/html');
    const { body, source, title } = await read();
    expect([source, title]).toEqual(['epub', 'Grafting']);
    expect(body).toContain('H<sub>2</sub>O');
    expect((await read({ section: 'Sealing' })).body).toMatch(/^# Sealing\n\nNo heading opens this\./);
    expect((await read({ fragment: /\[about wax\]\(.*?(#.*?)\)/.exec(body)[1] })).body).toBe('## Wax\n\nWarm it.\n');
  });
});

describe('a damaged file', () => {
  /** A fixture after `change` has written into one of its streams. */
  function damaged(name, stream, change) {
    const file = CFB.parse(fixture(name));
    const entry = CFB.find(file, `/${stream}`);
    entry.content = Buffer.from(entry.content);
    change(entry.content);
    return site.read('a', CFB.write(file, { type: 'buffer' }));
  }

  it('keeps the sheets beside one that cannot be found', async () => {
    // A sheet's offset stands eight bytes before its name.
    const misplace = (stream) => stream.writeUInt32LE(2 ** 30, stream.indexOf('Wages') - 8);
    const { body, warnings } = await damaged('harvest.xls', 'Workbook', misplace);
    expect(body).toContain('| Plum | 2 Oct 2024 | 3.0% |');
    expect(warnings.join()).toContain('damaged in the sheet "Wages"');
  });

  it('keeps its text without its styles', async () => {
    // The style sheet opens the stream of tables, with the length of its head.
    const { body, warnings } = await damaged('draft.doc', '1Table', (stream) => stream.writeUInt16LE(0));
    expect(body).toContain('| Apple | Late | 14 |');
    expect(warnings.join()).toContain('damaged in its styles');
  });

  it('is read past a brace that closes RTF too soon, but not past its end', async () => {
    expect((await site.read('a', '{\\rtf1 Rent\\par} is due\\par}\0junk')).body).toBe('Rent\n\nis due\n');
  });
});

it('reads a Word 95 file in the encoding that it does not name', async () => {
  const text = Buffer.from('d1f0eeea20eeefebe0f2fb20e0f0e5ede4fb20e8f1f2e5eae0e5f220e7e0e2f2f0e020f3f2f0eeec', 'hex');
  const stream = Buffer.concat([Buffer.alloc(32), text, Buffer.from('\x13DATE\x141997\x15\r')]);
  stream.writeUInt32LE(32, 0x18);
  stream.writeUInt32LE(stream.length, 0x1c);
  const file = CFB.utils.cfb_new();
  CFB.utils.cfb_add(file, '/WordDocument', stream);
  const { body } = await site.read('a', CFB.write(file, { type: 'buffer' }));
  expect(body).toBe('Срок оплаты аренды истекает завтра утром 1997\n');
});

describe('a file that cannot be read', () => {
  function compound(streams) {
    const file = CFB.utils.cfb_new();
    for (const name of streams) CFB.utils.cfb_add(file, `/${name}`, Buffer.alloc(100, 1));
    return CFB.write(file, { type: 'buffer' });
  }
  const withDrm = '<encryption><CipherReference URI="book/one.xhtml"/></encryption>';

  it.each([
    ['with a password', () => compound(['EncryptionInfo', 'EncryptedPackage']), 'DOCUMENT_UNREADABLE', 'encrypted'],
    [
      'with DRM',
      () => epub({ one: ['One', ''] }, { 'META-INF/encryption.xml': withDrm }),
      'DOCUMENT_UNREADABLE',
      'encrypted',
    ],
    ['that is a zip bomb', () => docx(' '.repeat(2 ** 25)), 'TOO_LARGE', 'inflates to 32 MB'],
    [
      'that is a workbook without sheets',
      () => zip({ '_rels/.rels': relationships(['officeDocument', 'a.bin']), 'a.bin': '' }),
      'DOCUMENT_UNREADABLE',
      'no sheets',
    ],
    ['that is a plain archive', () => zip({ 'a.txt': 'text' }), 'UNSUPPORTED_TYPE', 'ZIP archive'],
  ])('%s says so', async (_, make, code, cause) => {
    expect(await failureOf(site.read('a.docx', make()))).toMatchObject({
      code,
      message: expect.stringContaining(cause),
    });
  });

  it.each(['draft.docx', 'draft.doc', 'draft.rtf', 'harvest.ods', 'harvest.xls', 'talk.ppt'])(
    '%s, cut, says so',
    async (name) => {
      const bytes = fixture(name);
      const error = await failureOf(site.read(name, bytes.subarray(0, bytes.length * 0.6)));
      expect(error).toMatchObject({ code: 'DOCUMENT_UNREADABLE', message: expect.stringContaining('cut short') });
    },
  );

  describe('under a low memory limit', () => {
    const small = servingFiles({ transformWorkerMaxOldGenerationMb: 64 });

    it('refuses sheets that together repeat a long text past it', async () => {
      const cell = `<table-cell number-columns-repeated="1000"><p>${'pear '.repeat(2000)}</p></table-cell>`;
      const sheet = `<spreadsheet>${`<table name="A"><table-row>${cell}</table-row></table>`.repeat(2)}</spreadsheet>`;
      const error = await failureOf(small.read('a', zip({ 'content.xml': `<a><body>${sheet}</body></a>` })));
      expect(error).toMatchObject({ code: 'TOO_LARGE', message: expect.stringContaining('16 MB of text') });
    });

    it('stops at it, and the next file is read', async () => {
      const long = docx(Array.from({ length: 150_000 }, (_, index) => paragraph(index)).join(''));
      expect(await failureOf(small.read('a', long))).toMatchObject({
        code: 'TOO_LARGE',
        message: expect.stringContaining('memory limit of 64 MB'),
      });
      expect((await small.read('b', docx(paragraph('Short')))).body).toBe('Short\n');
    });
  });
});

describe('a small file that could make endless work', () => {
  const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');
  const nested = (depth, before, after) => `${before.repeat(depth)}${after.repeat(depth)}`;
  const odt = (body, styles = '', parts = {}) =>
    zip({
      'content.xml': `<a><automatic-styles>${styles}</automatic-styles><body><text>${body}<p style-name="0">Pear</p></text></body></a>`,
      ...parts,
    });
  const wordTable = (count, rowOf) =>
    docx(`<w:tbl>${times(count, (row) => `<w:tr>${rowOf(row)}</w:tr>`)}</w:tbl>${paragraph('Pear')}`);
  const frame = '<frame><object href="inner"/></frame>';

  it.each(
    Object.entries({
      'styles that are each based on the next': () =>
        odt(
          '',
          times(9000, (id) => `<style family="paragraph" name="${id}" parent-style-name="${id + 1}"/>`),
        ),
      'repeated cells within one another': () =>
        odt(
          nested(9, '<table><table-row><table-cell number-columns-repeated="64">', '</table-cell></table-row></table>'),
        ),
      'an object that holds itself': () =>
        odt(frame, '', {
          'inner/content.xml': `<a><table><table-row><table-cell>${frame}</table-cell></table-row></table></a>`,
        }),
      'rows that each start further right': () =>
        wordTable(4000, (row) => `<w:trPr><w:gridBefore w:val="${row}"/></w:trPr><w:tc/>`),
      'a formula that is almost a link': () =>
        xlsx([['Pear', `<f>HYPERLINK(${'A1 '.repeat(50)}${'""'.repeat(50)}+1)</f><v>1</v>`]]),
      'comments within one another': () => `{\\rtf1 Pear${nested(60, '{\\annotation{\\atnref ', '}}')}}`,
    }),
  )('is read: %s', async (_, make) => expect((await site.read('a', make())).body).toContain('Pear'));
});

it('keeps an indented row of a Word table under its columns', async () => {
  const row = (before, ...texts) =>
    `<w:tr><w:trPr><w:gridBefore w:val="${before}"/></w:trPr>${texts.map((text) => `<w:tc>${paragraph(text)}</w:tc>`).join('')}</w:tr>`;
  const { body } = await site.read('a', docx(`<w:tbl>${row(0, 'Fruit', 'Kind', 'Tons')}${row(2, '4')}</w:tbl>`));
  expect(body).toContain('| Fruit | Kind | Tons |\n|---|---|---|\n| | | 4 |');
});

it("raises and lowers a book's small text that its style sheet moves by a length", async () => {
  const css = `.a { font-size: 0.8em; position: relative; top: -0.33em; vertical-align: baseline; }
    .b { font-size: 70%; vertical-align: -0.2em } .c { font-size: 0.8em; margin-top: -0.3em; top: 0.0em } .d { top: -0.1em }`;
  const spans =
    '10<span class="a">3</span> H<span class="b">2</span>O <span class="c">4</span><span class="d">5</span>';
  const book = epub({ one: ['One', `<link href="a.css"/><p>${spans}</p>`] }, { 'book/a.css': css });
  expect((await site.read('a', book)).body).toContain('10<sup>3</sup> H<sub>2</sub>O 45');
});

it('fetches nothing that a file links to', async () => {
  const targets = ['hyperlink', 'attachedTemplate', 'aFChunk'].map((kind) => [kind, site.origin.url('/linked')]);
  const body =
    '<w:p><w:hyperlink r:id="hyperlink"><w:r><w:t>Link</w:t></w:r></w:hyperlink></w:p><w:altChunk r:id="aFChunk"/>';
  const result = await site.read('a', docx(body, { 'word/_rels/document.xml.rels': relationships(...targets) }));
  expect(result.body).toContain('[Link](');
  expect(site.origin.hits('/linked')).toBe(0);
});

it('reads a local file by its bytes', async () => {
  const path = join(scratchFolder(), 'draft.txt');
  writeFileSync(path, fixture('draft.docx'));
  expect((await pagewell([path, '--section', 'Costs'])).stdout).toContain('| Apple | Late | 14 |');
});

it("shows a later part's header row to a model", async () => {
  const file = xlsx([['Fruit', 'Tons'], ...Array.from({ length: 99 }, (_, row) => ['Pear', row])]);
  site.origin.routes['/sheet'] = respond('application/zip', file);
  const server = await connect('2026');
  onTestFinished(server.close);
  const first = await server.read({ url: site.origin.url('/sheet'), maxChars: 500 });
  const { text } = await server.read({ url: site.origin.url('/sheet'), startIndex: first.fields.nextStartIndex });
  expect(text).toContain('>>>\n| Fruit | Tons |\n|---|---|\n| Pear | ');
});
