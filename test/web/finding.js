import { dump } from 'js-yaml';
import { expect, onTestFinished, test } from 'vitest';
import { respond, startOrigin } from '../support/origin.js';
import { article, filler, MANUAL } from './manual.js';
import { inView } from './visit.js';

const GREASE = 'Grease the pulley with tallow before the frost, or its wire will jump.';
/** More than a map has room for. */
const BERTHS = Array.from(
  { length: 700 },
  (_, berth) => `- [Berth number ${berth}](/port/${'quay'.repeat(40)}/${berth})`,
);
const PORTS = {
  ports: Array.from({ length: 200 }, (_, index) => ({
    name: index === 150 ? 'Whitby' : `Port ${index}`,
    depth: index,
  })),
  keeper: 'Harbour office',
};
const ROUTES = {
  '/ports.json': respond('application/json', JSON.stringify(PORTS, null, 2)),
  '/ports.min.json': respond('application/json', JSON.stringify(PORTS)),
  '/ports.yaml': respond('application/yaml', dump(PORTS)),
  '/ports.csv': respond(
    'text/csv',
    `name,depth\n${PORTS.ports.map(({ name, depth }) => `${name},${depth}\n`).join('')}`,
  ),
  '/manual': MANUAL,
  '/docs/': article('Harbour', `<a href="upkeep">Upkeep</a> <a href="tables">Tables</a> <a href="gone">Gone</a>`),
  '/docs/tables': article('Tide tables'),
  '/docs/upkeep': article(
    'Upkeep',
    `<h2 id="winter">Winter</h2>${filler('sweeping', 60)}<p>${GREASE.replace('tallow', '<a href="/t">tallow</a>')}</p>${filler('salting', 60)}`,
  ),
  '/port/': article('Port'),
  '/port/llms.txt': respond('text/plain', `# Port\n\n## Berths\n\n${BERTHS.join('\n')}\n`),
};

export function findingTests(web) {
  Object.assign(web.routes, ROUTES);

  test.each(['/manual', '/manual#mounting'])('a query on %s is answered from the open page', async (path) => {
    const { page, read, reads, find, text, focused, highlighted } = await web.visit();
    await read(path);
    await find('the barnacle');
    expect(await text('#notices')).toContain('1 passage, best first');
    expect(await highlighted('match')).toEqual(['Barnacles']);
    await page.locator('.passage', { hasText: 'Cleaning' }).click();
    expect(await focused()).toMatch(/^(Cleaning|Barnacles)/);
    expect(await inView(page.locator('.prose h2', { hasText: 'Cleaning' }))).toBe(true);
    expect(await highlighted('passage')).toEqual([expect.stringMatching(/^(Cleaning\s+)?Barnacles(?!.*Repairs)/s)]);
    expect([await page.inputValue('#query'), reads()]).toEqual(['', 1]);
  });

  test.each(['/ports.json', '/ports.min.json', '/ports.yaml'])(
    '%s has an outline, and Find gives whole values',
    async (path) => {
      const { page, read, reads, find, text, highlighted } = await web.visit();
      await read(path);
      expect(await page.locator('#outline-list button').allTextContents()).toEqual(['ports', 'keeper']);
      await page.locator('#outline-list').getByText('keeper').click();
      expect(await highlighted('passage')).toEqual([expect.stringMatching(/^"?keeper"?: ?"?Harbour office/)]);
      await find('whitby');
      expect(await text('.passage')).toBe('§ /ports/150');
      await page.click('.passage');
      expect(await highlighted('passage')).toEqual([expect.stringMatching(/^\W*name\W+Whitby\W+depth\W+150\W*$/)]);
      expect([await highlighted('match'), reads()]).toEqual([['Whitby'], 1]);
    },
  );

  test('a file that does not parse says where its outline ends', async () => {
    const { drop, settled, text } = await web.visit();
    await drop('cut.json', '{"ports": [1, 2], "keeper": tru').then(settled);
    expect(await text('.warning')).toMatch(/^The text does not parse as JSON(?!.*query)/);
  });

  test("Find gives a table's rows under their header", async () => {
    const { read, find, text } = await web.visit();
    await read('/ports.csv');
    await find('whitby');
    expect(await text('.prose pre')).toMatch(/^name,depth\nPort 1\d\d,.*Whitby,150/s);
  });

  test('the search is loaded for the first question, and again if that fails', async () => {
    const { page, read, find, press, text, requests } = await web.visit();
    await read('/manual');
    expect(requests.join()).not.toMatch(/search|parsers/);
    await page.route('**/search.js', (route) => route.abort(), { times: 1 });
    await find('barnacles');
    expect(await text('#failure-title')).toBe('The Pagewell server does not answer');
    await press('Try again');
    expect(await text('#notices')).toContain('1 passage');
  });

  test('a miss offers the nearest names, and the document comes back at its place', async () => {
    const { page, read, find, press, text, focused } = await web.visit();
    await read('/manual');
    await page.locator('#outline-list').getByText('Repairs').click();
    await find('brakets');
    expect(await text('.warning span')).toBe('No passage matches well. Not in this document: brakets.');
    await press('Show the document');
    expect(await inView(page.locator('.prose h2', { hasText: 'Repairs' }))).toBe(true);
    await find('brakets');
    await page.locator('#notices').getByRole('button', { name: 'Brackets' }).click();
    expect(await focused()).toBe('Brackets');
  });

  test('exact search steps through every occurrence, across markup', async () => {
    const { page, read, find, press, text, highlighted } = await web.visit();
    await read('/manual');
    await page.check('#exact');
    await find('see the tide');
    expect(await highlighted('match')).toEqual(['See the tide']);
    await find('Step 7 of');
    expect(await text('#match-count')).toBe('1 of 5');
    await find('Step 7 of');
    expect(await text('#match-count')).toBe('2 of 5');
    for (const _ of [1, 2]) await press('Previous match');
    expect(await text('#match-count')).toBe('5 of 5');
    expect((await page.getByText('Step 7 of repairing').boundingBox()).y).toBeLessThan(700);
    await find('STEP');
    expect(await text('#match-count')).toBe('Not found');
  });

  test("a site's answer opens at its passage, also after a redirect to another origin", async () => {
    const old = await startOrigin({
      '/': (_, response) => response.writeHead(301, { location: web.origin.url('/docs/') }).end(),
    });
    onTestFinished(() => old.close());
    const { page, find, press, settled, text, highlighted } = await web.visit();
    await page.getByLabel('Whole site').check();
    await page.fill('#url', old.url());
    await press('Read');
    expect(await text('.warning')).toBe(
      `1 page not read. The site answered with an error: ${web.origin.url('/docs/gone')}`,
    );
    await page.locator('.prose a[href$="/docs/tables"]').click().then(settled);
    expect(await text('.prose h1')).toBe('Tide tables');

    await page.goBack().then(settled);
    await find('zeppelin');
    expect(await text('#notices')).toContain('Not in the pages read: zeppelin.');
    expect(await text('#sheet')).not.toMatch(/maxPages|keywords/);
    await find('grease the pulley');
    expect(await text('#notices')).toMatch(/Passages from the \d pages read/);
    expect(await text('#outline-list button >> nth=0')).toBe('Upkeep');
    await page.locator('.passage').first().click().then(settled);
    const [passage] = await highlighted('passage');
    expect(passage).toContain(GREASE);
    expect(await inView(page.getByText(passage.split('\n')[0]))).toBe(true);

    await page.goBack().then(settled);
    await page.check('#exact');
    await find('with tallow');
    expect(await text('#notices')).toContain('1 occurrence in');
    await page.locator('.passage').click().then(settled);
    expect(await inView(page.getByText(GREASE))).toBe(true);
    expect(await highlighted('current-match')).toEqual(['with tallow']);
  });

  test('a viewer leads to its API description, as a page and as a site', async () => {
    const paths = { '/tides': { get: { summary: 'List the spring tides', responses: {} } } };
    const description = { openapi: '3.0.0', info: { title: 'Tides', version: '1' }, paths };
    web.routes['/openapi.json'] = respond('application/json', JSON.stringify(description));
    web.routes['/viewer/'] = '<!doctype html><title>API</title><redoc spec-url="/openapi.json"></redoc>';
    const { page, read, press, settled, text } = await web.visit();
    await read('/viewer/');
    await press('Open it');
    expect(await text('.prose')).toContain('spring tides');
    expect(await text('#outline-list')).toContain('GET /tides');
    await page.goBack().then(settled);
    await page.getByLabel('Whole site').click().then(settled);
    expect(await page.inputValue('#url')).toBe(web.origin.url('/openapi.json'));
  });

  test('a folded group opens, with a way back', async () => {
    const { page, read, press, settled, text } = await web.visit();
    await page.getByLabel('Whole site').check();
    await read('/port/');
    const group = page.getByTitle('Open this group').first();
    const count = Number.parseInt(await group.textContent(), 10);
    await group.click().then(settled);
    expect(await page.locator('.prose li').count()).toBe(count);
    await press('Show the whole map');
    expect(await text('.prose li >> nth=0')).toBe('Port');
  });
}
