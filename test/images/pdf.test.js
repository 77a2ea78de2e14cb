import { describe, expect, it } from 'vitest';
import { makePdf, PROSE, picture, startPdfReader } from '../pdf/make-pdf.js';
import { failureOf } from '../support/reading.js';
import { look } from './support.js';

const { read } = startPdfReader();
const see = (pdf, args) => read(pdf, { mode: 'image', ...args });
const HEX = { red: 'ff0000', green: '00ff00', blue: '0000ff' };
const photo = ({ document }, hue, x, y, width = 300, height = 150) =>
  document.addContent(
    `q ${width} 0 0 ${height} ${x} ${y} cm BI /W 1 /H 1 /BPC 8 /CS /RGB /F /AHx ID ${HEX[hue]}> EI Q`,
  );
const prose = ({ lines }) => lines(PROSE, 72, 100);

describe('pages', () => {
  it('come three at a time, with the way on', async () => {
    const pages = ['red', 'green', 'blue', 'red', 'green'].map((hue) => (pen) => photo(pen, hue, 72, 72));
    const first = await see(pages);
    expect(first.pictures.map((page) => look(page).hues[0])).toEqual(['red', 'green', 'blue']);
    expect(first.pictures[0]).toMatchObject({
      place: 'page 1 of 5',
      width: 1212,
      height: 1568,
      mediaType: 'image/png',
    });
    expect(first.markdown).toContain('pages: "4-5"');
    const last = await see(pages, { fragment: '#page=5' });
    expect([last.pictures.map(({ place }) => place), last.warnings]).toEqual([['page 5 of 5'], []]);
    expect((await failureOf(see(pages, { pages: '6' }))).code).toBe('INVALID_ARGUMENT');
  });

  it('are turned as a viewer turns them', async () => {
    const turned = (pen) => {
      pen.document.page.dictionary.data.Rotate = 90;
      photo(pen, 'red', 0, 0);
    };
    const seen = look((await see([turned])).pictures[0]);
    expect([seen.size, seen.at(0.95, 0.1)]).toEqual([[1568, 1212], 'red']);
  });

  it('show a scan without OCR, as the error for its text says', async () => {
    expect((await failureOf(read([picture]))).message).toContain('mode "image"');
    expect(look((await see([picture])).pictures[0]).at(0.5, 0.5)).toBe('grey');
  });

  it("show a form's answers", async () => {
    const form = ({ document }) =>
      document.font('Helvetica').initForm().formText('name', 72, 72, 400, 90, { value: 'Ada' });
    expect(look((await see([form])).pictures[0]).shares.black).toBeGreaterThan(0);
  });

  it('warn of letters that no font has', async () => {
    const hebrew = ({ raw, object }) =>
      raw(
        object({ Type: 'Font', Subtype: 'Type1', BaseFont: 'David', Encoding: { Differences: [65, 'uni05D0'] } }),
        '41',
        72,
        72,
      );
    expect((await see([hebrew])).warnings).toEqual([expect.stringContaining('may be blank')]);
  });

  it('show the signs of a symbol font that is not embedded, or a blank with a warning, and never letters', async () => {
    async function drawn(BaseFont, Subtype, codes) {
      const page = ({ raw, object }) =>
        raw(object({ Type: 'Font', Subtype, BaseFont, ...encodingOf(Subtype) }), codes, 9, 20);
      const { pictures, warnings } = await see(await makePdf([page], { size: [30, 30] }));
      return [Buffer.from(pictures[0].bytes).toString('base64'), warnings];
    }
    const encodingOf = (Subtype) => Subtype === 'TrueType' && { Encoding: 'WinAnsiEncoding' };
    expect(await drawn('SymbolMT', 'TrueType', '6d')).toEqual(await drawn('Symbol', 'Type1', '6d'));
    expect(await drawn('Wingdings', 'TrueType', 'fc')).toEqual(await drawn('ZapfDingbats', 'Type1', '33'));
    const [blank] = await drawn('Helvetica', 'Type1', '20');
    expect(await drawn('Wingdings', 'TrueType', '4a')).toEqual([blank, [expect.stringContaining('may be blank')]]);
  });

  it('are refused, with the cause, if the file is locked, broken or of a billion pixels', async () => {
    const huge = ({ document, object }) => {
      const image = { Subtype: 'Image', Width: 40_000, Height: 25_000, BitsPerComponent: 8, ColorSpace: 'DeviceGray' };
      document.page.xobjects.Huge = object(image, 'x');
      document.addContent('/Huge Do');
    };
    expect((await failureOf(see([huge]))).message).toContain('40000 × 25000');
    expect((await failureOf(see(await makePdf([prose], { userPassword: 'a' })))).message).toContain('password');
    expect((await failureOf(see(Buffer.from('%PDF-1.4\nnothing')))).message).toContain('broken');
  });
});

describe('section', () => {
  const figures = (pen) => {
    prose(pen);
    photo(pen, 'red', 72, 150);
    pen.text('Figure 1. The north pier', 72, 315);
    photo(pen, 'green', 72, 340, 140);
    photo(pen, 'blue', 260, 340, 140);
    pen.text('Figure 2. The lock and the staff', 72, 505);
    pen.lines(PROSE, 72, 560);
  };
  const huesOf = async (pdf, section) => (await see(pdf, { section })).pictures.map((crop) => look(crop).hues.join());

  it('takes the name in each mark, which is the same whichever pages are read', async () => {
    const pdf = await makePdf([prose, figures]);
    const { body, warnings } = await read(pdf);
    const marks = body.match(/<!-- figure.*/g);
    expect((await read(pdf, { pages: '2' })).body.match(/<!-- figure.*/g)).toEqual(marks);
    expect(warnings).toEqual([expect.stringContaining('mode "image" and section "figure p2-1"')]);
    expect((await Promise.all(marks.map((mark) => huesOf(pdf, mark)))).flat()).toEqual(['red', 'green', 'blue']);
  });

  it("takes a caption's label, for all that the caption covers", async () => {
    const pdf = await makePdf([prose, figures]);
    expect(await huesOf(pdf, 'Figure 1')).toEqual(['red']);
    expect(await huesOf(pdf, 'fig. 2')).toEqual(['green,blue']);
    expect(await huesOf(pdf, 'figure 2')).toEqual(['green,blue']);
    for (const section of ['Figure 3', 'figure p1-1', 'figure p9-1']) {
      expect((await failureOf(see(pdf, { section }))).code).toBe('SECTION_NOT_FOUND');
    }
  });

  it('takes in a legend beside a figure, and no prose', async () => {
    const chart = (pen) => {
      pen.lines(PROSE, 72, 120);
      photo(pen, 'red', 72, 150, 150);
      pen.document.fillColor('#0000ff');
      pen.text('Harbour', 260, 220, { font: 'bold', size: 14 });
      pen.document.fillColor('#00ff00');
      pen.lines(PROSE, 72, 315);
    };
    expect(await huesOf([chart], 'figure p1-1')).toEqual(['red,blue']);
  });

  it('sets a figure upright that lies on its side', async () => {
    const sideways = (pen) => {
      pen.document.rotate(-90, { origin: [306, 306] });
      figures(pen);
    };
    const seen = look((await see([sideways], { section: 'Figure 2' })).pictures[0]);
    expect([seen.at(0.2, 0.4), seen.at(0.8, 0.4)]).toEqual(['green', 'blue']);
  });

  it('says where a table goes on', async () => {
    const long = ({ document }) => {
      const data = [['Day', 'Tide'], ...Array.from({ length: 60 }, (_, day) => [`Day ${day}`, 'High water'])];
      document.text('Table 1. Tides', 72, 72).table({ data });
    };
    expect((await see([long], { section: 'Table 1' })).pictures[0].place).toBe(
      'Table 1 on page 1, continued on page 2',
    );
  });

  it('crops a table and a formula, enlarged', async () => {
    const page = (pen) => {
      prose(pen);
      pen.text('Table 1. Tides', 72, 190);
      for (const y of [200, 220, 240, 260]) pen.rule(72, y, 272, y);
      for (const x of [72, 172, 272]) pen.rule(x, 200, x, 260);
      for (const [at, cell] of ['Day', 'Level', 'Monday', '4.2', 'Friday', '3.9'].entries()) {
        pen.text(cell, 80 + (at % 2) * 100, 214 + (at >> 1) * 20);
      }
      pen.lines(PROSE, 72, 300);
      pen.pieces([['v', { font: 'italic' }], ' = '], 200, 380);
      pen.text('s', 225, 373, { font: 'italic' });
      pen.text('t', 225, 387, { font: 'italic' });
      pen.rule(224, 377, 230, 377);
    };
    const pointsOf = async (section) =>
      look((await see([page], { section })).pictures[0]).size.map((side) => side / 3.5);
    const [tableWidth, tableHeight] = await pointsOf('Table 1');
    expect([tableWidth > 140 && tableWidth < 240, tableHeight > 80 && tableHeight < 110]).toEqual([true, true]);
    expect((await pointsOf('formula p1-1')).map((side) => side > 35 && side < 60)).toEqual([true, true]);
  });
});
