// Layouts of reports, papers and slides, which have no bookmarks to help.
import { describe, expect, test } from 'vitest';
import { makePdf, PROSE, PROSE_TEXT, startPdfReader } from './make-pdf.js';

const { read, blocks } = startPdfReader();
const bold = { font: 'bold' };
const code = { font: 'code' };
const blocksOf = async (page, options) => (await read(await makePdf([page], options))).body.split('\n\n').slice(1);
const headings = (list) => list.filter((block) => block.startsWith('#')).map((block) => block.replace(/^#+ /, ''));

describe('headings', () => {
  test('in bold at body size are found beside paragraphs that start in bold', async () => {
    const page = ({ text, lines, pieces }) => {
      for (const y of [150, 220]) {
        pieces([['Instrumentation. ', bold], 'The gauge is a float in a well, and it is read by a clerk at'], 72, y);
        lines(
          PROSE.map((line) => line.replace('The', 'the')),
          72,
          y + 12,
        );
      }
      text('4.2 Main Results', 72, 300, bold);
      lines(PROSE, 72, 318);
    };
    expect(headings(await blocks(page))).toEqual(['4.2 Main Results']);
  });

  test.each([
    [
      'authors',
      [
        ['Harbour Tides', 20],
        ['A. North, B. South and C. East', 13],
      ],
      ['Harbour Tides'],
    ],
    [
      'a Roman number',
      [
        ['Harbour Tides', 20],
        ['I. Introduction', 12],
      ],
      ['Harbour Tides', 'I. Introduction'],
    ],
    [
      'a line that introduces the title',
      [
        ['Annual series', 13],
        ['Harbour Tides', 20],
      ],
      ['Harbour Tides'],
    ],
    [
      "a chapter's label",
      [
        ['Chapter 4', 16],
        ['Spring Tides', 20],
      ],
      ['Chapter 4 Spring Tides'],
    ],
    [
      'a title in two lines',
      [
        ['Tides of the', 20],
        ['Northern Harbour', 20],
      ],
      ['Tides of the Northern Harbour'],
    ],
    [
      'a caption',
      [
        ['Harbour Tides', 20],
        ['Table 2. Depths', 12],
      ],
      ['Harbour Tides'],
    ],
  ])('with %s', async (_, titles, expected) => {
    const page = ({ text, lines }) => {
      for (const [index, [title, size]] of titles.entries()) text(title, 72, 120 + index * 34, { ...bold, size });
      lines(PROSE, 72, 180);
    };
    expect(headings(await blocks(page))).toEqual(expected);
  });

  test('do not include a running header with its page number', async () => {
    const page = ({ text, lines }) => {
      text('2', 72, 84, { font: 'italic' });
      text('Tides of the Harbour', 300, 84, { font: 'italic' });
      lines(PROSE, 72, 115);
    };
    expect(headings(await blocks(page))).toEqual([]);
  });
});

describe('structure tags', () => {
  const tag = (document, role, draw) => document.addStructure(document.struct(role, draw));

  test('give headings that look like text', async () => {
    const page = ({ document, text, lines }) => {
      tag(document, 'H1', () => text('Method', 72, 170));
      tag(document, 'H2', () => text('Gauges', 72, 185));
      tag(document, 'P', () => lines(PROSE, 72, 200));
    };
    expect(await blocksOf(page, { tagged: true })).toEqual(['# Method', '## Gauges', PROSE_TEXT]);
  });

  test('are not believed when they make running text a heading', async () => {
    const page = ({ document, lines }) => tag(document, 'H1', () => lines(PROSE, 72, 200));
    expect(await blocksOf(page, { tagged: true })).toEqual([PROSE_TEXT]);
  });

  test('give a table that nothing else shows', async () => {
    const page = ({ document, text }) => {
      const cell = (words, column, row) => document.struct('TD', () => text(words, 72 + column * 90, 200 + row * 70));
      const rows = [
        ['Pier', 'Use'],
        ['North', 'Ferries'],
      ].map((cells, row) =>
        document.struct(
          'TR',
          cells.map((words, column) => cell(words, column, row)),
        ),
      );
      document.addStructure(document.struct('Table', rows));
    };
    expect(await blocksOf(page, { tagged: true })).toEqual(['| Pier | Use |\n|---|---|\n| North | Ferries |']);
  });
});

describe('tables', () => {
  test('a contents page without leaders is a list, with its wrapped titles whole', async () => {
    const page = ({ text }) => {
      text('Contents', 72, 150, { size: 18 });
      for (const [index, title] of ['Summary', 'Gauges of the north', 'Results', 'Outlook'].entries()) {
        text(title, 72, 200 + index * 30, bold);
        text(`${3 + index * 4}`, 400, 200 + index * 30);
      }
      text('and south piers', 72, 242, bold);
    };
    expect(await blocks(page)).toEqual([
      '# Contents',
      '- Summary … 3\n- Gauges of the north and south piers … 7\n- Results … 11\n- Outlook … 15',
    ]);
  });

  test('a form keeps its empty column', async () => {
    const page = ({ text, lines, rule }) => {
      rule(70, 188, 260, 188);
      text('Pier', 72, 200, bold);
      text('Depth at low water', 140, 200, bold);
      lines(['North', 'South'], 72, 216);
      rule(70, 234, 260, 234);
    };
    expect(await blocks(page)).toEqual(['| Pier | Depth at low water |\n|---|---|\n| North | |\n| South | |']);
  });

  test('a numbered heading between two rules is no form', async () => {
    const page = ({ text, rule }) => {
      rule(70, 188, 400, 188);
      text('6.7', 72, 200, bold);
      text('Reading the gauge at night', 100, 200, bold);
      text('See:', 72, 216);
      rule(70, 224, 400, 224);
    };
    expect((await blocks(page)).join()).not.toContain('|');
  });

  test('a heading with wide spaces is not the head of the table under it', async () => {
    const page = ({ text, lines }) => {
      lines(PROSE, 72, 130);
      ['Moorings', 'for', 'visitors'].reduce((x, word) => text(word, x, 200, { ...bold, size: 12 }) + 4.6, 72);
      for (const [row, pier] of ['North', 'South', 'East'].entries()) {
        text(pier, 72, 220 + row * 14);
        text('Ask at the harbour office', 126, 220 + row * 14);
      }
    };
    expect(headings(await blocks(page))).toEqual(['Moorings for visitors']);
  });

  test('wrapped cells that share no baseline keep their rows', async () => {
    const piers = ['North', 'South', 'East'];
    const page = ({ text, lines }) => {
      for (const [index, title] of ['Pier', 'Use', 'State'].entries()) text(title, 72 + index * 150, 180, bold);
      for (const [row, pier] of piers.entries()) text(pier, 72, 206 + row * 36);
      for (const row of piers.keys()) lines(['Ferries to the islands', 'and pilot boats'], 222, 200 + row * 36);
      for (const row of piers.keys()) lines(['Dredged in the spring', 'of last year'], 372, 203 + row * 36);
    };
    const rows = piers.map(
      (pier) => `| ${pier} | Ferries to the islands and pilot boats | Dredged in the spring of last year |`,
    );
    expect(await blocks(page)).toEqual([['| Pier | Use | State |', '|---|---|---|', ...rows].join('\n')]);
  });

  test('a boxed listing with a button in its corner is none', async () => {
    const page = ({ document, lines, text }) => {
      document.rect(66, 188, 400, 60).stroke().rect(436, 188, 30, 16).stroke();
      lines(['>>> read(gauge)', '4.2', '>>> reset(gauge)', 'True'], 72, 200, code);
      text('>>>', 440, 200, code);
    };
    expect(await blocks(page)).toEqual([expect.stringMatching(/^```\n>>> read\(gauge\) .*\nTrue\n```$/s)]);
  });
});

test('a listing that crosses pages is one', async () => {
  const first = ({ lines }) => lines(['if high:', '    close()'], 72, 600, code);
  const second = ({ lines }) => lines(['else:', '    open()'], 72, 150, code);
  expect((await blocks(first, second))[0]).toBe('```\nif high:\n    close()\nelse:\n    open()\n```');
});

test("a slide's panels are read one after another, each under its head", async () => {
  const panels = [
    ['North pier', 'Ferries leave for the islands', 'every hour'],
    ['South pier', 'Yachts may moor there', 'in summer'],
    ['East pier', 'Closed since the storm', 'of last winter'],
  ];
  const slide = ({ text, lines }) => {
    text('Three piers serve the harbour and its islands all year', 60, 80, { size: 24 });
    for (const [index, [head]] of panels.entries()) text(head, 60 + index * 290, 200, { size: 13 });
    for (const [index, [, ...body]] of panels.entries()) lines(body, 60 + index * 290, 230, { size: 16 });
  };
  const found = await blocksOf(slide, { size: [960, 540] });
  expect(headings(found).slice(1)).toEqual(panels.map(([head]) => head));
  expect(found.slice(1).join(' ').replace(/#+ /g, '')).toBe(panels.flat().join(' '));
});

test("rows of boxes on a slide join neither each other nor the next slide's title", async () => {
  const plans = ({ lines }) => {
    lines(['5 users', '1 GB'], 60, 200, { size: 18 });
    lines(['50 users', '100 GB'], 400, 200, { size: 18 });
  };
  const next = ({ text }) => text('What we plan to build in the coming year and after it', 60, 200, { size: 18 });
  const { body } = await read(await makePdf([plans, next], { size: [960, 540] }));
  expect(body).toContain('5 users 50 users\n\n1 GB 100 GB\n\n<!-- page 2 -->');
});

test('a title stays out of the table under it, which is ruled only between its rows', async () => {
  const rows = [
    ['Date', 'Text', 'Debit', 'Credit'],
    ['01/02', 'Rent', '900', ''],
    ['02/02', 'Pay', '', '3000'],
    ['03/02', 'Fee', '5', ''],
  ];
  const page = ({ text, rule }) => {
    text('Statement', 72, 170, { ...bold, size: 24 });
    for (const [index, row] of rows.entries()) {
      for (const [column, cell] of row.entries()) text(cell, 80 + column * 60, 200 + index * 18);
      rule(72, 205 + index * 18, 320, 205 + index * 18);
    }
  };
  const [title, table] = await blocks(page);
  expect([title, table]).toEqual(['# Statement', expect.stringContaining('| 01/02 | Rent | 900 | |')]);
});

test('a list goes on from 9 to 10 when its numbers are set flush right', async () => {
  const page = ({ text }) => {
    text('9. Moor', 77.5, 200);
    text('10. Pay', 72, 214);
  };
  expect(await blocks(page)).toEqual(['9. Moor\n10. Pay']);
});

test('a landscape page of text in columns is no slide', async () => {
  const page = ({ text, lines }) => {
    for (const [column, x] of [30, 400].entries()) {
      for (let part = 0; part < 7; part++) {
        const y = 60 + part * 70 + column * 25;
        text(`Station ${column}${part}`, x, y, { ...bold, size: 13 });
        lines(PROSE, x, y + 16);
        // It all but closes the gutter.
        if (column === 0 && part === 3) text('and then on', 346, y + 40);
      }
    }
  };
  const stations = (await blocksOf(page, { size: [792, 612] })).join().match(/Station \d+/g);
  expect([stations.length, stations]).toEqual([14, stations.toSorted()]);
});

test('an underscore that is drawn as a rule is a character, and an underline is not', async () => {
  const page = ({ text, document }) => {
    const stroke = (x, width) => document.rect(x, 200, width, 0.4).fill();
    const end = text('asn1', 72, 200);
    stroke(end + 0.6, 3);
    const next = text('parser reads ', end + 3.8, 200);
    stroke(next, text('trees', next, 200) - next);
  };
  expect(await blocks(page)).toEqual(['asn1_parser reads trees']);
});

test('a table that says it is continued is one table, without the notice', async () => {
  const part =
    (rows, notice) =>
    ({ text }) => {
      if (notice) text(notice, 72, 260);
      for (const [row, cells] of [['Pier', 'Depth', 'Berths'], ...rows].entries())
        for (const [column, cell] of cells.entries()) text(cell, 72 + column * 100, 300 + row * 16);
    };
  const rows = ['North 4.2 6', 'South 3.9 2', 'East 5.1 4', 'West 2.7 1'].map((row) => row.split(' '));
  const [table, ...rest] = await blocks(part(rows.slice(0, 2)), part(rows.slice(2), 'Table 1 (continued)'));
  expect([table.split('\n').slice(2), rest]).toEqual([
    rows.map((row) => `| ${row.join(' | ')} |`),
    ['<!-- page 2 -->'],
  ]);
});
