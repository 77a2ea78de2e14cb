import { expect, it } from 'vitest';
import { servingFiles } from '../formats/support.js';
import { look, makeImage } from '../images/support.js';
import { respond, startOrigin } from '../support/origin.js';
import { describeWith } from '../support/programs.js';
import { closedAfterTest, failureOf, openReader } from '../support/reading.js';
import { lightestOf } from './support.js';

const block = (colour, height, rest = '') => `<div ${rest} style="height:${height}px;background:${colour}"></div>`;
/** Scrolls in a box of its own, under a banner, as apps do. */
const MANUAL = `<!doctype html><style>html,body{height:100%;margin:0;overflow:hidden}main{height:100%;overflow:auto}</style>
  <aside style="position:fixed;inset:80% 0 0;background:blue"></aside>
  <main><h1>Manual</h1>${block('red', 5000, 'id="tall"')}
  <div><h2 id="set">Setting up</h2><i>Edit</i></div><img loading="lazy" src="/green.png">
  <h2>Faults</h2>${block('red', 50)}<details><summary>More</summary>${block('lime', 50, 'id="folded"')}</details></main>`;

describeWith('Chromium', 'a screenshot', (chromium) => {
  const browserPath = lightestOf(chromium);
  const site = servingFiles({ render: 'auto', browserPath, fetchTimeoutMs: 60_000 });
  function see(args) {
    site.origin.routes['/green.png'] = respond(
      'image/png',
      makeImage(300, 200, () => 'green'),
    );
    return site.serve('manual', MANUAL, 'text/html')({ mode: 'image', ...args });
  }
  const huesOf = ({ pictures }) => pictures.map((picture) => look(picture).hues.join());

  it('is of the first screen, also for a fragment that names nothing', async () => {
    const result = await see({ fragment: '#nothing' });
    expect(result.pictures).toMatchObject([{ width: 1280, height: 960, place: 'the first screen' }]);
    expect([huesOf(result), result.warnings]).toEqual([['red,blue'], [expect.stringContaining('#nothing')]]);
  });

  it('is of the section or element that is named, loaded and uncovered', async () => {
    const [missing, ...named] = await Promise.all([
      failureOf(see({ selector: '.none' })),
      see({ section: 'setting up' }),
      see({ fragment: '#set' }),
      see({ fragment: '#folded' }),
    ]);
    expect(named.flatMap(huesOf)).toEqual(['green', 'green', 'green']);
    expect(missing.code).toBe('SELECTOR_NOT_FOUND');
  });

  it('comes in parts if it is tall', async () => {
    const [first, last] = await Promise.all([see({ selector: '#tall' }), see({ selector: '#tall', pages: '4' })]);
    expect([huesOf(first), first.body]).toEqual([['red', 'red', 'red'], expect.stringContaining('pages: "4"')]);
    expect([last.pictures[0].place, last.warnings]).toEqual([expect.stringContaining('part 4 of 4'), []]);
  });

  it('loads images only where the address policy allows', async () => {
    const other = closedAfterTest(await startOrigin());
    const page = closedAfterTest(
      await startOrigin({ '/': `<!doctype html><p>A page<img src="${other.url('/a.png')}">` }),
    );
    const reader = openReader({
      render: 'auto',
      browserPath: chromium,
      env: { ALLOW_LOCAL_FETCH: `127.0.0.1:${page.port}` },
    });
    const { warnings } = await reader.read(page.url(), { mode: 'image' });
    expect([other.requests, warnings]).toEqual([[], [expect.stringContaining('A request by the page failed')]]);
  });

  it('of an SVG file stands beside its labels, and runs and loads nothing', async () => {
    const address = site.origin.url('/from-svg');
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 10"><rect width="10" height="10" fill="red"/>
      <text font-size="1">Pump</text><image href="${address}"/><script>fetch('${address}')</script></svg>`;
    const { pictures, body } = await site.serve('a.svg', svg, 'image/svg+xml')();
    const seen = look(pictures[0]);
    expect([seen.size, seen.at(0.4, 0.9), seen.at(0.6, 0.9)]).toEqual([[1000, 500], 'red', 'white']);
    expect([body, site.origin.hits('/from-svg')]).toEqual([expect.stringContaining('- Pump'), 0]);
  });
});

it('without a browser, the error says what to install', async () => {
  const page = closedAfterTest(await startOrigin({ '/': '<!doctype html><p>A page' }));
  const reader = openReader({ render: 'auto', browserPath: '/no/such/browser' });
  expect((await failureOf(reader.read(page.url(), { mode: 'image' }))).message).toMatch(/needs a browser.*Chrome/);
});
