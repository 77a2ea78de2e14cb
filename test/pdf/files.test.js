import { existsSync } from 'node:fs';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { respond, startOrigin } from '../support/origin.js';
import { makePdf, mappedFont, PROSE, PROSE_TEXT, picture, startPdfReader, utf16 } from './make-pdf.js';

const TIME_LIMIT_MS = 60_000;
const { read, readUrl, blocks } = startPdfReader({ transformTimeoutMs: TIME_LIMIT_MS });
const prose = ({ lines }) => lines(PROSE, 72, 200);
const numbered = (count) =>
  Array.from({ length: count }, (_, index) => (pen) => pen.text(`Leaf ${index + 1}`, 72, 300));
const marks = ({ body }) => [...body.matchAll(/<!-- page (\d+) -->\n\nLeaf \1\b/g)].map((match) => Number(match[1]));

describe('pages', () => {
  test.each([
    ['3', [3]],
    ['3-5', [3, 4, 5]],
    [' 3 – 5 ', [3, 4, 5]],
    ['1, 4-5', [1, 4, 5]],
    ['5,1,4-5,', [1, 4, 5]],
    ['７−', [7, 8]],
  ])('%j selects %j', async (pages, expected) => {
    expect(marks(await read(numbered(8), { pages }))).toEqual(expected);
  });

  test('#page=3 selects a page', async () => {
    expect(marks(await read(numbered(4), { fragment: '#page=3' }))).toEqual([3]);
  });

  test.each([
    ['0', 'out of range'],
    ['2-9', 'out of range'],
    ['9-', 'out of range'],
    ['3-2', 'backwards'],
    ['two', 'not a list'],
    ['1-2-3', 'not a list'],
    [',', 'no page'],
  ])('%j is refused with its cause and the page count', async (pages, cause) => {
    await expect(read(numbered(4), { pages })).rejects.toMatchObject({
      code: 'INVALID_ARGUMENT',
      message: expect.stringMatching(new RegExp(`${cause}.*4 pages`)),
    });
  });
});

describe('a file too long for the time limit', () => {
  // With the server's clock set back, the worker finds one second of the limit left, and is not ended after it.
  beforeEach(() => void vi.setSystemTime(Date.now() - TIME_LIMIT_MS + 1000));
  afterEach(() => vi.useRealTimers());

  test('gives the pages that are done, and a value for the rest', async () => {
    // Each later page replays one long drawing, so the file is small and slow.
    let drawing;
    const slow = numbered(60).map((draw, index) => (pen) => {
      drawing ??= pen.object({ Type: 'XObject', Subtype: 'Form', BBox: [0, 0, 1, 1] }, 'q Q '.repeat(200_000));
      pen.document.page.xobjects.D = drawing;
      if (index > 0) pen.document.addContent('/D Do');
      draw(pen);
    });
    const result = await read(slow);
    const done = marks(result).length;
    expect(marks(result).at(-1)).toBe(done);
    expect(result.warnings).toEqual([expect.stringContaining(`pages: "${done + 1}-60"`)]);
  });

  test('gives up in the middle of an endless page, and does not cache that', async () => {
    const endless = (pen) => {
      const form = (content, D) =>
        pen.object({ Type: 'XObject', Subtype: 'Form', BBox: [0, 0, 1, 1], Resources: { XObject: { D } } }, content);
      pen.document.page.xobjects.D = [1, 2, 3].reduce(
        (inner) => form('/D Do '.repeat(1000), inner),
        pen.object({ Subtype: 'Form' }, 'q Q'),
      );
      pen.document.addContent('/D Do');
    };
    const headers = { 'cache-control': 'max-age=3600', etag: '"one"' };
    const origin = await startOrigin({
      '/': respond('application/pdf', await makePdf([prose, endless, prose]), headers),
    });
    onTestFinished(origin.close);
    const { body, warnings } = await readUrl(origin.url());
    expect(body).toContain(PROSE_TEXT);
    expect(warnings).toEqual([expect.stringContaining('pages: "2-3"')]);

    vi.useRealTimers();
    origin.routes['/'] = respond('application/pdf', await makePdf([prose, prose, prose]), headers);
    expect(await readUrl(origin.url())).toMatchObject({ cached: false, warnings: [] });
    expect(origin.requests[1].headers).not.toHaveProperty('if-none-match');
  });
});

describe('files that cannot be read', () => {
  const refusal = (cause) => ({ code: 'PDF_UNREADABLE', message: expect.stringContaining(cause) });

  test('scanned', () => expect(read([picture, picture])).rejects.toMatchObject(refusal('scanned')));

  test('cut short', async () => {
    await expect(read((await makePdf([prose])).subarray(0, 200))).rejects.toMatchObject(refusal('broken'));
  });

  test.each(['1.3', '1.6', '1.7ext3'])(
    'encrypted as in PDF %s, unless only the owner has a password',
    async (pdfVersion) => {
      const locked = await makePdf([prose], { pdfVersion, userPassword: 'tide' });
      await expect(read(locked)).rejects.toMatchObject(refusal('encrypted'));
      expect((await read(await makePdf([prose], { pdfVersion, ownerPassword: 'tide' }))).body).toContain(PROSE_TEXT);
    },
  );

  test('damage anywhere gives text or a clear refusal', async () => {
    const pdf = await makePdf([prose, prose], { compress: false });
    const damage = fc.tuple(fc.nat(pdf.length - 1), fc.uint8Array({ minLength: 1, maxLength: 30 }));
    for (const [offset, bytes] of fc.sample(damage, { seed: 8, numRuns: 60 })) {
      const damaged = Buffer.from(pdf).fill(
        bytes,
        Math.max(8, offset),
        Math.min(pdf.length, Math.max(8, offset) + bytes.length),
      );
      const outcome = await read(damaged).then(
        ({ source }) => source,
        ({ code }) => code,
      );
      expect(['pdf', 'PDF_UNREADABLE']).toContain(outcome);
    }
  });

  test('a file that lacks its end says so', async () => {
    const pdf = await makePdf([prose]);
    const { warnings } = await read(pdf.subarray(0, pdf.lastIndexOf('startxref')));
    expect(warnings).toEqual([expect.stringContaining('lacks its end')]);
  });

  test('pages without text are named in a warning', async () => {
    const { body, warnings } = await read([prose, picture, picture, prose, () => {}]);
    expect(warnings).toEqual([expect.stringContaining('no text on pages 2-3,5')]);
    expect(body.match(/<!-- page/g)).toHaveLength(5);
  });

  test('so is a scan that has only a stamp for text', async () => {
    const stamped = (pen) => {
      picture(pen);
      pen.text('Scanned by the Harbour Office', 72, 770);
    };
    expect((await read([prose, stamped])).warnings).toEqual([expect.stringContaining('A picture fills page 2')]);
  });

  test('so is a page that breaks off', async () => {
    const broken = (pen) => {
      prose(pen);
      pen.document.addContent(`BT ${'1 '.repeat(200)} Td ET`);
    };
    const { body, warnings } = await read([broken]);
    expect(body).toContain(PROSE_TEXT);
    expect(warnings).toEqual([expect.stringMatching(/damaged.*page 1/)]);
  });
});

describe('metadata', () => {
  const titled = (pen) => {
    pen.text('Tides of the Harbour', 72, 100, { size: 20 });
    prose(pen);
  };

  test('title and author reach the front matter', async () => {
    const result = await read(await makePdf([titled], { info: { Title: 'Tide Report', Author: 'Harbour Office' } }));
    expect(result.source).toBe('pdf');
    expect(result.markdown).toMatch(/^title: "?Tide Report"?$/m);
    expect(result.markdown).toMatch(/^author: "?Harbour Office"?$/m);
  });

  test.each(['Microsoft Word - tides.doc', 'untitled', 'paper.dvi', ' '])(
    '%j gives way to the printed title',
    async (Title) => {
      const result = await read(await makePdf([titled], { info: { Title, Author: 'Administrator' } }));
      expect(result.title).toBe('Tides of the Harbour');
      expect(result.markdown).not.toContain('author:');
    },
  );
});

describe('characters', () => {
  const cidFont = ({ object }, Encoding, Ordering, BaseFont) =>
    object({
      Type: 'Font',
      Subtype: 'Type0',
      BaseFont,
      Encoding,
      DescendantFonts: [
        {
          Type: 'Font',
          Subtype: 'CIDFontType0',
          BaseFont,
          CIDSystemInfo: { Registry: new String('Adobe'), Ordering: new String(Ordering), Supplement: 2 },
          FontDescriptor: { Type: 'FontDescriptor', FontName: BaseFont, Flags: 6 },
        },
      ],
    });
  test.each([
    ['UniGB-UCS2-H', 'GB1', 'STSong-Light', ['北码头的验潮仪从春天开始每十分钟记录一', '次港口的水位。']],
    ['UniJIS-UCS2-H', 'Japan1', 'HeiseiMin-W3', ['北の桟橋の潮位計は春から十分ごとに港の水', '位を記録している。']],
  ])('%s needs a CMap, and its lines join without a space', async (encoding, ordering, name, lines) => {
    const page = (pen) => {
      const font = cidFont(pen, encoding, ordering, name);
      for (const [index, line] of lines.entries()) pen.raw(font, utf16(line), 72, 200 + index * 13);
    };
    expect(await blocks(page)).toEqual([lines.join('')]);
  });

  test('vertical writing runs from right to left', async () => {
    const lines = ['北の桟橋の潮位計は春から十分ごとに港の水', '位を記録している。'];
    const page = (pen) => {
      const font = cidFont(pen, 'UniJIS-UCS2-V', 'Japan1', 'HeiseiMin-W3');
      for (const [index, line] of lines.entries()) pen.raw(font, utf16(line), 400 - index * 13, 200);
    };
    expect(await blocks(page)).toEqual([lines.join('')]);
  });

  test('the CMaps ship with their licence', () => expect(existsSync('dist/cmaps/LICENSE')).toBe(true));

  test.each([
    ['ligatures', 'Times-Roman', 'oﬃce', 'office'],
    ["Word's Symbol codes", 'SymbolMT', '\uf0b1\uf035\uf06d\uf057', '±5μΩ'],
    ["Calibri's ligatures", 'Calibri', 'Ɵdes', 'tides'],
    ['Hebrew, drawn from the left', 'Times-Roman', 'םולש', 'שלום'],
  ])('%s', async (_, name, drawn, expected) => {
    expect(await blocks((pen) => pen.raw(mappedFont(pen, name, drawn), '41424344', 72, 200))).toEqual([expected]);
  });

  test('glyphs without characters give a warning', async () => {
    const page = (pen) => {
      prose(pen);
      pen.raw(mappedFont(pen, 'Times-Roman', '\ue001\ue002\ue003'), '414243414243', 72, 300);
    };
    expect((await read([page])).warnings).toEqual([expect.stringContaining('Some text on page 1 is missing')]);
  });

  test('an accent drawn over its letter joins it', async () => {
    const page = ({ text }) => {
      const x = text('Poincar', 72, 200);
      text('´', x + 0.5, 200);
      const end = text('e and Schro', x, 200);
      text('¨', end - 4.2, 200);
      text('dinger', end, 200);
    };
    expect(await blocks(page)).toEqual(['Poincaré and Schrödinger']);
  });

  test('letter-spaced and overprinted text is read as words, once', async () => {
    const page = ({ text }) => {
      text('harbour tides', 72, 200, { characterSpacing: 2 });
      [...'north pier'].reduce((x, letter) => text(letter, x, 240) + 2, 72);
      for (const x of [72, 72.3]) text('twice over', x, 280);
    };
    expect(await blocks(page)).toEqual(['harbour tides', 'north pier', 'twice over']);
  });

  test('invisible text counts on a scan alone', async () => {
    const hidden = (pen) => {
      pen.document.addContent('3 Tr');
      pen.text('Recognised by OCR.', 72, 400);
    };
    const visible = (pen) => {
      prose(pen);
      hidden(pen);
    };
    expect(await blocks(visible)).toEqual([PROSE_TEXT]);
    expect(await blocks(hidden)).toEqual(['Recognised by OCR.']);
  });

  test('text that is clipped away or off the page is dropped', async () => {
    const page = (pen) => {
      prose(pen);
      pen.text('Off the page', 72, 900);
      pen.document.rect(0, 0, 612, 300).clip();
      pen.text('Clipped', 72, 400);
    };
    expect(await blocks(page)).toEqual([PROSE_TEXT]);
  });

  test('a filled form field is read in its place', async () => {
    const page = ({ document, text }) => {
      text('Vessel:', 72, 200);
      document.font('Helvetica').initForm().formText('vessel', 105, 189, 100, 14, { value: 'Kittiwake', fontSize: 10 });
    };
    expect(await blocks(page)).toEqual(['Vessel: Kittiwake']);
  });

  test('text stays text', async () => {
    const [block] = await blocks(({ text }) => text('# <!-- page 9 --> [a](b) *c*', 72, 200));
    expect(block).toMatch(/^\\# \\<!-- page 9 --> \\\[a\\?\]\\?\(b\) \\\*c\\\*$/);
  });
});
