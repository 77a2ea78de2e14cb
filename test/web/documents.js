import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { estimateTokens } from '../../src/document/tokens.ts';
import { docx, paragraph } from '../formats/make-office.js';
import { makeImage } from '../images/support.js';
import { makePdf } from '../pdf/make-pdf.js';
import { respond } from '../support/origin.js';
import { article, MANUAL } from './manual.js';

const CHECKS = `# Checks

- [x] Oil the chain
- [ ] Paint the post

> [!WARNING]
> The ladder is wet.

Oil is $5 and $10 for paint, or between $5-$10.

$$
\\frac{a}{b}
$$

\`\`\`math
\\sqrt{c}
\`\`\`

The $\`n\`$th one.
`;
const RED = makeImage(40, 30, () => 'red');
const ROUTES = {
  '/manual': MANUAL,
  '/checks.md': respond('text/markdown', CHECKS),
  '/sums': article(
    'Sums',
    '<script src="/mathjax.js"></script><p>Take \\(1 - np\\) or \\(\\mbox{half of } x\\).</p><p>It is $5 or 10$ here, and df$age or df$height.</p>',
  ),
  '/red.png': respond('image/png', RED),
  '/arabic.md': respond(
    'text/markdown',
    '# مقياس المد\n\nشغّل الأمر `read(1);` كل ساعة من ساعات اليوم.\n\n```\nread(port);\n```\n',
  ),
};

export function documentTests(web) {
  Object.assign(web.routes, ROUTES);

  test('task lists, alerts and formulas are drawn, and prices stay text', async () => {
    const { page, read, text, requests, violations } = await web.visit();
    await read('/manual');
    expect(requests.join()).not.toContain('math');
    await read('/checks.md');
    expect(await text('math mfrac')).toBe('ab');
    expect(await page.locator('math').allTextContents()).toEqual(['ab', 'c', 'n']);
    expect(await page.$$eval('.prose input', (boxes) => boxes.map(({ checked }) => checked))).toEqual([true, false]);
    expect(await text('.prose blockquote')).toMatch(/^Warning\s*The ladder is wet/);
    expect(await text('.prose')).toContain('Oil is $5 and $10 for paint, or between $5-$10.');
    expect(requests.filter((url) => !url.startsWith(web.server.url))).toEqual([]);
    expect(await violations()).toEqual([]);
    await read('/sums');
    await page.locator('math').first().waitFor();
    expect(await page.locator('math').allTextContents()).toEqual(['1−np', expect.stringMatching(/^half\sof\sx$/)]);
    expect(await text('.prose')).toContain('It is $5 or 10$ here, and df$age or df$height.');
  });

  test('code runs left to right on a right-to-left page', async () => {
    const { page, read } = await web.visit();
    await read('/arabic.md');
    const directions = await page.$$eval('.prose :is(p, p code, pre)', (all) =>
      all.map((node) => getComputedStyle(node).direction),
    );
    expect(directions).toEqual(['rtl', 'ltr', 'ltr']);
  });

  test('after a Find, the count is of what Copy copies, and Download saves the whole document', async () => {
    const { page, read, find, text } = await web.visit();
    await read('/manual');
    await find('barnacles');
    await page.click('#copy');
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    expect(copied).not.toContain('Mounting');
    expect(await text('#tokens')).toBe(`≈${Number(estimateTokens(copied).toPrecision(2))} tokens`);
    const [download] = await Promise.all([page.waitForEvent('download'), page.click('#download')]);
    expect(readFileSync(await download.path(), 'utf8')).toContain('## Mounting');
  });

  test('a file is searched without the server, outlasts being saved, and is asked for after a reload', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'pagewell-web-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const path = join(folder, 'gauge.html');
    writeFileSync(path, MANUAL);
    const { page, find, reads, settled, text } = await web.visit();
    await page.setInputFiles('#file', path).then(settled);
    writeFileSync(path, 'Saved again');
    await find('barnacles');
    expect([await text('#notices'), reads()]).toEqual([expect.stringContaining('1 passage'), 1]);
    await page.getByLabel('Full page').check().then(settled);
    await find('');
    expect(await text('.prose')).toContain('Visit the shop');
    await page.reload().then(settled);
    expect(await text('#failure-title')).toBe('The file is not open');
  });

  test('a PDF and an Office file open, and a cut one says why not', async () => {
    const { page, settled, text } = await web.visit();
    const open = (name, buffer) =>
      page.setInputFiles('#file', { name, mimeType: 'application/octet-stream', buffer }).then(settled);
    await open('notes.pdf', await makePdf([({ document }) => document.text('The float rises with the tide.')]));
    expect(await text('.prose')).toContain('The float rises with the tide.');
    const minutes = Buffer.from(docx(paragraph('The ladder needs paint.')));
    await open('minutes.docx', minutes);
    expect(await text('.prose')).toContain('The ladder needs paint.');
    await open('cut.docx', minutes.subarray(0, 200));
    expect(await text('#failure-title')).toBe('The file cannot be read');
    await open('cut.pdf', Buffer.from('%PDF-1.7\n1 0 obj'));
    expect(await page.locator('#failure button:visible').allTextContents()).toEqual(['Choose a file', 'Close']);
    await open('tide.zip', Buffer.from([0, 1, 2, 3, 0, 0, 255, 254]));
    expect(await page.locator('#failure button:visible').allTextContents()).toEqual(['Choose a file', 'Close']);
  });

  test("a PDF's page says that it is one, leads on, and is drawn on request", async () => {
    const texts = ['The float rises.', 'The wire turns.', 'The pen writes.'];
    const pdf = await makePdf(texts.map((words) => (pen) => pen.text(words, 72, 200)));
    web.routes['/gauge.pdf'] = respond('application/pdf', pdf);
    const { page, read, press, text, focused } = await web.visit();
    await read('/gauge.pdf#page=2');
    expect(await text('#notices span')).toBe('Only page 2.');
    await press('Read on from here');
    expect(await text('#notices span')).toBe('Only pages 2–3.');
    await press('Read the whole document');
    expect([await text('#notices'), await focused()]).toEqual(['', 'Show page 2']);
    await press('Show page 3');
    expect(
      await page.getByAltText('page 3 of 3').evaluate((image) => image.decode().then(() => image.naturalHeight)),
    ).toBeGreaterThan(1000);
  });

  test("a PDF's page is reached by its number, whether or not it has been read", async () => {
    const pages = [1, 2, 3, 4].map((number) => (pen) => pen.text(`Berth ${'I'.repeat(number)} is free.`, 72, 200));
    web.routes['/berths.pdf'] = respond('application/pdf', await makePdf(pages));
    const { page, read, reads, find, settled, focused, text } = await web.visit({
      viewport: { width: 1280, height: 400 },
    });
    const goTo = (number) => page.fill('#page-number', number).then(() => page.keyboard.press('Enter').then(settled));
    await read('/berths.pdf#page=3');
    expect(await page.inputValue('#page-number')).toBe('3');
    expect((await page.locator('#notices').boundingBox()).y).toBeGreaterThan(50);
    await goTo('9');
    expect(await text('#failure-message')).toBe('The PDF has 4 pages.');
    await goTo('2');
    expect([await text('#notices span'), await text('#page-count')]).toEqual(['Only pages 2–4.', 'of 4']);
    await goTo('4');
    expect([await focused(), reads()]).toEqual(['Show page 4', 3]);
    await page.check('#exact');
    await find('free');
    expect((await page.locator('#query').boundingBox()).width).toBeGreaterThan(120);
  });

  test('after time has run out, Read on adds the other pages to those that were read', async () => {
    const write = (words) => (pen) => {
      pen.text(words, 72, 200);
      pen.document.note(72, 195, 200, 20, `About: ${words}`);
    };
    const texts = ['The float rises.', 'The wire turns.', 'The pen writes.'];
    web.routes['/slow.pdf'] = respond('application/pdf', await makePdf(texts.map(write)));
    const { page, read, find, press, text, highlighted } = await web.visit();
    // The server's own reply for the first page, ended as test/pdf/scans.test.js shows that a late one is.
    async function runOutOfTime(route) {
      const response = await route.fetch({ postData: { ...route.request().postDataJSON(), pages: '1' } });
      const json = await response.json();
      json.whole.document.markdown += '\n<!-- not read in time: pages 2-3 -->\n';
      json.warnings.push('Time ran out before pages 2-3. To go on, read again with pages: "2-3".');
      await route.fulfill({ json });
    }
    await page.route('**/read', runOutOfTime, { times: 1 });
    await read('/slow.pdf');
    expect([await text('#notices'), await text('#page-count')]).toEqual([
      'Time ran out before pages 2–3.Read on',
      'of 3',
    ]);
    await press('Read on');
    expect(await text('#notices')).toBe('');
    expect(await text('.prose')).toMatch(/float rises.*wire turns.*pen writes/s);
    const notes = await page.$$eval('.prose dl[id]', (all) => all.map(({ id }) => id));
    expect(new Set(notes).size).toBe(3);
    await find('pen');
    await page.locator('.passage', { hasText: 'Page 3' }).first().click();
    expect((await highlighted('passage'))[0]).toContain('The pen writes.');
  });

  test('a PDF that is too slow to give any page is read a few at a time', async () => {
    const pages = Array.from({ length: 52 }, () => (pen) => pen.text('The float rises.', 72, 200));
    web.routes['/log.pdf'] = respond('application/pdf', await makePdf(pages));
    const { page, read, press } = await web.visit();
    const json = { error: { code: 'TIMEOUT', message: 'Converting the page took over 30 s.' } };
    await page.route('**/read', (route) => route.fulfill({ status: 504, json }), { times: 1 });
    const notice = () => page.locator('#notices li', { hasText: 'Only' }).textContent();
    await read('/log.pdf');
    await press('Read its first pages');
    expect(await notice()).toBe('Only pages 1–50.Next pagesRead the whole document');
    await press('Next pages');
    expect(await notice()).toBe('Only pages 51–52.Read the whole document');
  });

  test('a PDF without text is shown as its pages', async () => {
    const draw = ({ document }) => document.circle(200, 200, 80).fill();
    web.routes['/plans.pdf'] = respond(
      'application/pdf',
      await makePdf([draw, draw, draw, draw], { size: [300, 300] }),
    );
    const { page, read, press, text } = await web.visit();
    await read('/plans.pdf');
    expect(await text('#failure-message')).toBe('The PDF has no text: it is blank or only drawings.');
    await press('Show its pages');
    expect(await page.locator('.picture').count()).toBe(3);
    expect(await text('#sheet')).not.toContain('read again');
    await press('Next pages');
    expect(await page.getAttribute('.picture', 'alt')).toBe('page 4 of 4');
  });

  test("an image is shown, and a document's pictures on request", async () => {
    const outputs = [1, 2].map(() => ({ output_type: 'display_data', data: { 'image/png': RED.toString('base64') } }));
    const notebook = { nbformat: 4, cells: [{ cell_type: 'code', source: 'plot()', outputs }] };
    const { page, read, drop, press, settled, text } = await web.visit();
    const widths = () =>
      page.$$eval('.picture', (all) => Promise.all(all.map((image) => image.decode().then(() => image.naturalWidth))));
    await read('/red.png');
    expect(await widths()).toEqual([40]);
    await drop('plots.ipynb', JSON.stringify(notebook)).then(settled);
    expect(await text('#notices')).toBe('2 pictures not shown.Show pictures');
    await press('Show picture 2');
    expect(await widths()).toEqual([40]);
    await press('Show pictures');
    expect([await widths(), await text('#notices')]).toEqual([[40, 40], '']);
  });
}
