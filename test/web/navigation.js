import { expect, test } from 'vitest';
import { article, filler, MANUAL } from './manual.js';
import { inView } from './visit.js';

const ROUTES = {
  '/manual': MANUAL,
  '/tables': article('Tide tables'),
  '/stalled': () => {},
  '/shell': '<!doctype html><title>App</title><div id="root"></div><script src="/app.js"></script>',
  '/thread': article('Leaks', '<nav class="pagination">Page 1 of 2 <a rel="next" href="/thread?page=2">Next</a></nav>'),
  '/thread?page=2': article('Leaks, continued'),
  '/notes': article(
    'Notes',
    '<p>The office has <a href="#hours">its hours</a> on the door, and <a href="#map">a map</a>.</p>',
  ).replace('</main>', '</main><footer id="hours"><p>Open at high tide.</p></footer>'),
  '/api': article(
    'Gauge API',
    `<dl><dt id="gauge.open">open(port)<dd><p>Opens the gauge.</dl><dl><dt id="gauge.close">close()<dd><p>Parks the float.</dl>${filler('calling', 30)}`,
  ),
};

export function navigationTests(web) {
  Object.assign(web.routes, ROUTES);

  test('a reload, Back and Forward keep the page, its options and its query', async () => {
    const { page, read, find, settled, text } = await web.visit();
    await read('/manual');
    await page.getByLabel('Full page').check().then(settled);
    await find('barnacles');
    expect(page.url()).toContain(`#url=${web.origin.url('/manual')}&query=barnacles&mode=full`);
    await page.reload().then(settled);
    expect(await text('#notices')).toContain('1 passage');
    expect(await page.isChecked('[value=full]')).toBe(true);

    await read('/tables');
    await page.goBack().then(settled);
    expect(await page.inputValue('#query')).toBe('barnacles');
    await page.goBack().then(settled);
    expect(await text('.prose')).toContain('Visit the shop');
    await page.goForward().then(settled);
    expect(await text('#notices')).toContain('1 passage');
  });

  test('a link from elsewhere fills the form, and fetches only when asked to', async () => {
    const url = web.origin.url('/manual?shared');
    const address = `#${new URLSearchParams({ url, query: 'barnacles', links: 'none' })}`;
    const { page, press, text, requests } = await web.visit({ address });
    await page.reload();
    await page.locator('#invitation').waitFor();
    expect([await page.inputValue('#url'), await page.isChecked('[value=none]')]).toEqual([url, true]);
    expect(requests.filter((request) => request.endsWith('/read'))).toEqual([]);
    await press('Read');
    expect(await text('.prose')).toContain('stiff brush');
  });

  test('Cancel keeps the open document, and the switches act on that', async () => {
    const { page, read, ask, press, settled, text } = await web.visit();
    await read('/manual');
    await ask('/stalled');
    await press('Cancel');
    expect(await page.isVisible('.prose h1')).toBe(true);
    await page.fill('#url', web.origin.url('/tables'));
    await page.getByLabel('Full page').check().then(settled);
    expect(await text('.prose')).toMatch(/Visit the shop.*Tide gauge manual/s);
  });

  test('Try again reads the corrected address, with the switches as they were set', async () => {
    const { page, read, press, text } = await web.visit();
    await read('/tables');
    await read('/manuel');
    await page.getByLabel('Full page').check();
    await press('Try again');
    expect(await page.isChecked('[value=full]')).toBe(true);
    await page.fill('#url', web.origin.url('/manual'));
    await press('Try again');
    expect(await text('.prose')).toMatch(/Visit the shop.*Tide gauge manual/s);
  });

  test('a failure is put in words for people, with buttons that fit it', async () => {
    const { page, read, settled, text } = await web.visit();
    await read('/shell');
    expect(await text('#failure-title')).toBe('The page needs JavaScript');
    expect(await text('#failure-message')).not.toMatch(/render|PAGEWELL/);
    expect(await page.locator('#failure button:visible').allTextContents()).toEqual(['Open at the site', 'Close']);
    await page.fill('#url', '/home/tides.pdf');
    await page.keyboard.press('Enter').then(settled);
    expect(await page.locator('#failure button:visible').allTextContents()).toEqual([
      'Change the address',
      'Open a file',
      'Close',
    ]);
  });

  test('a link within the document needs no server, and one within the site opens here', async () => {
    const { page, read, reads, settled, focused, text } = await web.visit();
    await read('/manual');
    await page.getByRole('link', { name: 'the repairs' }).click();
    expect([await focused(), reads()]).toEqual(['Repairs', 1]);
    await page.getByRole('link', { name: 'the tide tables' }).click().then(settled);
    expect(await text('.prose h1')).toBe('Tide tables');
  });

  test('a link to what lies outside the main content opens the full page there', async () => {
    const { page, read, settled, focused, text } = await web.visit();
    await read('/notes');
    await page.getByRole('link', { name: 'a map' }).click().then(settled);
    expect(await text('#failure-title')).toBe('That link leads nowhere');
    await page.click('#dismiss');
    await page.getByRole('link', { name: 'its hours' }).click().then(settled);
    expect([await focused(), await page.isChecked('[value=full]')]).toEqual(['Open at high tide.', true]);
  });

  test('a deep link opens at its entry, alone or in its page', async () => {
    const { page, read, reads, press, text, focused } = await web.visit();
    await read('/api#gauge.close');
    expect(await text('.prose')).toContain('Parks the float');
    expect(await text('.prose')).not.toContain('Opens the gauge');
    await press('Read the whole page');
    expect(await text('.prose')).toContain('Opens the gauge');
    expect(await inView(page.getByText('close()'))).toBe(true);
    expect([await focused(), reads()]).toEqual(['close()', 1]);
  });

  test("follows a thread's next page", async () => {
    const { read, press, text, focused } = await web.visit();
    await read('/thread');
    expect(await text('#notices')).toContain('page 1 of 2');
    await press('Next page');
    expect(await text('.prose h1')).toBe('Leaks, continued');
    expect(await focused()).toBe('content');
  });

  test('a keyboard can skip the outline, and the toolbar hides no focused link', async () => {
    const { page, read } = await web.visit();
    await read('/manual');
    await page.focus('[name=links]:checked');
    for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
    expect(await page.evaluate(() => document.activeElement.closest('#content') !== null)).toBe(true);
    const link = page.getByRole('link', { name: 'the repairs' });
    await link.evaluate((node) => node.scrollIntoView());
    await link.focus();
    const [{ y }, { height }] = [await link.boundingBox(), await page.locator('#toolbar').boundingBox()];
    expect(y).toBeGreaterThan(height);
  });

  test('on a phone the toolbar stays in reach, and the reading place outlasts a change of view or width', async () => {
    const { page, read } = await web.visit({ viewport: { width: 390, height: 700 } });
    const topOf = (locator) => locator.evaluate((node) => node.getBoundingClientRect().top);
    await read('/manual');
    const step = page.locator('#content').getByText('Step 12 of repairing');
    await step.evaluate((node) => node.scrollIntoView({ block: 'center' }));
    expect(await topOf(page.locator('#toolbar'))).toBe(0);
    await page.getByLabel('Source').check();
    expect(Math.abs((await topOf(step)) - 350)).toBeLessThan(250);
    await page.setViewportSize({ width: 1280, height: 700 });
    await expect.poll(async () => Math.abs((await topOf(step)) - 350)).toBeLessThan(250);
  });
}
