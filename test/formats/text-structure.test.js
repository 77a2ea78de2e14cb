import { describe, expect, it } from 'vitest';
import { servingFiles } from './support.js';

const site = servingFiles();

describe('a passage of a table', () => {
  const rows = Array.from({ length: 200 }, (_, index) => [
    `Café ${index}`,
    index === 150 ? '"ripe\nquince, 2"' : 'pear',
    index,
  ]);
  const table = (delimiter = ',', lineEnd = '\n') =>
    [['Shop', 'Fruit', 'Tons'], ...rows].map((row) => row.join(delimiter) + lineEnd).join('');

  it.each([
    ['a.csv', table(), 'Shop,Fruit,Tons\n'],
    ['a.tsv', table('\t'), 'Shop\tFruit\tTons\n'],
    ['a.csv', `\ufeffsep=;\r\n${table(';', '\r\n')}`, 'Shop;Fruit;Tons\r\n'],
    ['a.csv', `Harvest report,,\nPrinted,today,\n,,\n${table()}`, 'Shop,Fruit,Tons\n'],
    ['a.csv', `# From the scales, unchecked\n\n${table()}`, 'Shop,Fruit,Tons\n'],
    ['a.csv', `Sales,,Weight\n${table()}`, 'Sales,,Weight\nShop,Fruit,Tons\n'],
    ['a.csv', table().replace(/.*\n/, ''), ''],
  ])('in %s stands under its header, in whole rows (%#)', async (name, text, header) => {
    const { body, warnings } = await site.read(name, text, { query: 'quince' });
    expect(body).toMatch(
      new RegExp(`\\*\\*\n\n\`\`\`[ct]sv\n${header}Café 1\\d\\d.*"ripe\nquince, 2".150(\\r?\\n.*\\d)?\n\`\`\`\n$`, 's'),
    );
    expect(warnings).toEqual([]);
    const found = await site.read(name, text, { find: 'quince' });
    expect(found.body).toMatch(new RegExp(`\`\`\`\n${header}\\d+: Café 150."ripe\nquince, 2".150\n\`\`\`\n$`));
  });

  it('is found after a quote that never closes', async () => {
    const { body, warnings } = await site.read('a.csv', `${table()}"Open,medlar,1\n`, { query: 'medlar' });
    expect([body, warnings]).toEqual([
      expect.stringContaining('Open,medlar'),
      [expect.stringContaining('CSV at line 203')],
    ]);
  });

  it('has an outline that gives the header and the number of rows', async () => {
    expect((await site.read('a.csv', table(), { mode: 'outline' })).body).toBe(
      'A table of 200 rows under this header:\n\n```csv\nShop,Fruit,Tons\n```\n',
    );
  });
});

const RST = `=======
Orchard
=======

Example::

   No title
   --------

=====  ====
Fruit  Tons
=====  ====

.. _elsewhere:
   https://example.com/

.. _how-to_prune:

Prune \`\`trees\`\`
---------------

Cut the quince 😀 in winter.

Tools
~~~~~

A saw.

Water
-----

Often.
`;
const ASCIIDOC = `= Orchard

----
== No title
----

include::other.adoc[]

[[how-to_prune]]
== Prune \`trees\`

Cut the quince 😀 in winter.

=== Tools

A saw.

== Water

Often.
`;

describe.each([
  ['guide.rst', RST],
  ['guide.rst.txt', RST.replaceAll('\n', '\r\n')],
  ['guide.adoc', ASCIIDOC],
  ['guide.asciidoc', ASCIIDOC.replaceAll('\n', '\r\n')],
])('%s', (name, text) => {
  it('has an outline', async () => {
    const { headings, warnings } = await site.read(name, text, { mode: 'outline' });
    expect(headings.map(({ level, heading }) => `${level} ${heading}`)).toEqual([
      '1 Orchard',
      '2 Prune trees',
      '3 Tools',
      '2 Water',
    ]);
    expect(warnings).toEqual([]);
  });

  it('has sections, as written and in a fence', async () => {
    const read = site.serve(name, text);
    const source = text.slice(text.search(/^.*how-to/m), text.search(/^.*Water/m));
    for (const args of [{ section: 'prune trees' }, { fragment: '#how-to_prune' }]) {
      expect((await read(args)).body.replace(/^```\w*/, '```')).toBe(`\`\`\`\n${source}\`\`\`\n`);
    }
    expect((await read({ section: 'Water' })).body).toMatch(/Often\.\r?\n```\n$/);
  });

  it('has passages under their headings', async () => {
    const { body, passages } = await site.read(name, text, { query: 'saw' });
    expect(passages[0].headingPath).toEqual(['Orchard', 'Prune trees', 'Tools']);
    expect(body).toMatch(/\n```\w*\n.*Tools.*A saw\.\n```\n$/s);
  });
});

it('says where a block of AsciiDoc that never closes hides the headings after it', async () => {
  const { warnings } = await site.read('a.adoc', '= Top\n\ntext\n\n----\ncode\n\n== Lost\n', { mode: 'outline' });
  expect(warnings).toEqual([expect.stringContaining('AsciiDoc at line 5')]);
});

it('finds a title of one letter, and those after a very long rule', async () => {
  const text = `Top\n===\n\n|\n|\n\nC\n-\n\n${'-'.repeat(4_000_000)}\n\nEnd\n---\n`;
  const { headings } = await site.read('a.rst', text, { mode: 'outline' });
  expect(headings.map(({ heading }) => heading)).toEqual(['Top', 'C', 'End']);
});

describe('under a low memory limit', () => {
  const small = servingFiles({ transformWorkerMaxOldGenerationMb: 64 });

  it('text that is too much for its parser is still searched, and the next is parsed', async () => {
    const { body, warnings } = await small.read('a.yaml', `${'- [a,b,c,d,e,f,g]\n'.repeat(100_000)}- quince\n`, {
      query: 'quince',
    });
    expect([body, warnings]).toEqual([
      expect.stringContaining('quince'),
      [expect.stringContaining('could not be parsed')],
    ]);
    expect((await small.read('b.rst', RST, { mode: 'outline' })).headings).toHaveLength(4);
  });
});
