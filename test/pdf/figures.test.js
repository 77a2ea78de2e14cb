import { describe, expect, test } from 'vitest';
import { makePdf, PROSE, PROSE_TEXT, startPdfReader } from './make-pdf.js';

const { read, blocks } = startPdfReader();
const MARK = '<!-- figure p1-1 -->';
const prose = ({ lines }) => lines(PROSE, 72, 200);
const image = ({ document }, x, y, width, height) =>
  document.addContent(`q ${width} 0 0 ${height} ${x} ${y} cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q`);
const box = ({ document }, ...corners) =>
  document
    .save()
    .rect(...corners)
    .fill('#88a')
    .restore();

describe('a figure', () => {
  const photo = (pen) => {
    prose(pen);
    image(pen, 72, 250, 300, 150);
    pen.text('Figure 1. The north pier', 72, 415);
    pen.lines(PROSE, 72, 450);
  };

  test('is marked by its caption, and one warning names the pages', async () => {
    const { body, warnings } = await read([photo, prose, photo]);
    expect(body).toContain([PROSE_TEXT, MARK, 'Figure 1. The north pier', PROSE_TEXT].join('\n\n'));
    expect(warnings).toEqual([expect.stringContaining('figures on pages 1,3 ')]);
  });

  test('of bars keeps its labels together', async () => {
    const chart = (pen) => {
      prose(pen);
      for (const [index, height] of [60, 120, 90].entries()) {
        box(pen, 100 + index * 60, 400 - height, 40, height);
        pen.text(`${2021 + index}`, 110 + index * 60, 412, { size: 8 });
      }
    };
    expect(await blocks(chart)).toEqual([PROSE_TEXT, MARK, '2021 2022 2023']);
  });

  test('that text flows around keeps its caption out of that text', async () => {
    const page = (pen) => {
      prose(pen);
      image(pen, 400, 120, 130, 80);
      pen.lines(['Figure 2. The gauge', 'at low water'], 400, 211, { size: 9 });
      pen.text(`${PROSE[0]} minutes.`, 72, 246);
    };
    expect(await blocks(page)).toEqual([PROSE_TEXT, MARK, 'Figure 2. The gauge at low water', `${PROSE[0]} minutes.`]);
  });

  test('may be lines of outlined letters, even at the top of the page', async () => {
    const page = (pen) => {
      for (let index = 0; index < 80; index++)
        pen.document.ellipse(76 + (index >> 1) * 8, 80 + (index % 2) * 16, 3, 5).fill();
      prose(pen);
    };
    expect(await blocks(page)).toEqual([MARK, PROSE_TEXT]);
  });

  test('has the description that its tag gives, which stays inside the mark', async () => {
    const page = (pen) => {
      const { document } = pen;
      prose(pen);
      document.addStructure(
        document.struct('Figure', { alt: 'A float --> in a well' }, () => image(pen, 72, 250, 300, 150)),
      );
    };
    const { body } = await read(await makePdf([page], { tagged: true }));
    expect(body).toMatch(/\n<!-- figure p1-1: A float - -> in a well -->$/);
  });
});

test.each([
  ['a logo', (pen) => image(pen, 480, 30, 80, 40)],
  ['a rule', (pen) => pen.rule(72, 260, 540, 260)],
  ['a picture behind the text', (pen) => image(pen, 60, 185, 360, 50)],
  [
    'the shaded heads of three tables',
    (pen) => {
      for (const [index, width] of [90, 40, 60].entries()) box(pen, 72, 300 + index * 150, width, 18);
    },
  ],
])('%s gets no mark', async (_, draw) => {
  const page = (pen) => {
    draw(pen);
    prose(pen);
  };
  expect(await read([page])).toMatchObject({ body: `<!-- page 1 -->\n\n${PROSE_TEXT}`, warnings: [] });
});

test('a fraction is marked as having lost its layout, and a formula on one line is not', async () => {
  const italic = { font: 'italic' };
  const page = (pen) => {
    prose(pen);
    pen.pieces([['v', italic], ' = '], 200, 270);
    pen.text('s', 224, 263, italic);
    pen.rule(222, 267, 229, 267);
    pen.text('t', 224, 277, italic);
    pen.pieces([['h', italic], ' = 2 + ', ['d', italic]], 200, 320);
  };
  const { body, warnings } = await read([page]);
  expect(body.split('\n\n').slice(2)).toEqual(['<!-- formula p1-1, layout lost -->', '*v* = *s t*', '*h* = 2 + *d*']);
  expect(warnings).toEqual([expect.stringContaining('formulas on page 1')]);
});

test('a small picture in one place on every page is a logo, wherever it stands', async () => {
  const page = (pen) => {
    prose(pen);
    image(pen, 400, 300, 120, 120);
  };
  expect((await read([page, page])).body).toContain(MARK);
  expect((await read([page, page, page])).body).not.toContain('<!-- figure');
});
