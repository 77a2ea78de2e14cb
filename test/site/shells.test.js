import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createReader } from 'pagewell';
import { afterAll, describe, expect, it } from 'vitest';
import { pagewell, scratchFolder } from '../support/command.js';
import { respond } from '../support/origin.js';
import { describeWith } from '../support/programs.js';
import { failureOf } from '../support/reading.js';
import { ANSWER, fillers, html, list, plain, QUESTION, reader, serve, serveAny } from './sites.js';

const shell = (head) =>
  `<!doctype html><html><head><title>Acme</title>${head}</head><body><div id="app"></div></body></html>`;
const UPKEEP = `# Upkeep\n\nSee [the start](/) and ![a key](key.png).\n\n## Renewal\n\n${ANSWER}\n\n## Loss\n\nCall us.\n`;

describe('docsify', () => {
  const serveDocsify = (settings = '', folder = '/docs/') =>
    serve({
      '/docs/': shell(`<script>window.$docsify = { loadSidebar: true, ${settings} }</script>`),
      [`${folder}README.md`]: plain('# Acme\n\nStart with the [guide](guide/README.md?id=guide).\n'),
      [`${folder}_sidebar.md`]: plain('- [Home](/)\n- [Guide](guide/)\n'),
      [`${folder}guide/README.md`]: plain('# Guide\n\nPick a page.\n'),
      [`${folder}guide/_sidebar.md`]: plain('- [Upkeep](guide/upkeep.md)\n'),
      [`${folder}guide/upkeep.md`]: plain(UPKEEP),
    });

  it('has a page for each route, with no browser', async () => {
    const origin = await serveDocsify("basePath: '/text/'", '/text/');
    const { pages } = await reader.readSite(origin.url('/docs/'));
    expect(pages.map(({ url }) => url)).toEqual(['/docs/', '/docs/#/guide/', '/docs/#/guide/upkeep'].map(origin.url));
    const [passage] = (await reader.readSite(origin.url('/docs/#/guide/'), { query: QUESTION })).passages;
    expect(passage.url).toContain('/docs/#/guide/upkeep');
    expect((await reader.read(passage.url)).markdown).toContain(ANSWER);
  });

  it('gives a single read its route, with links that work, or one heading of it', async () => {
    const origin = await serveDocsify();
    const { markdown, finalUrl } = await reader.read(origin.url('/docs/#/guide/upkeep'));
    expect(finalUrl).toBe(origin.url('/docs/#/guide/upkeep'));
    expect(markdown).toContain(
      `[the start](${origin.url('/docs/#/')}) and ![a key](${origin.url('/docs/guide/key.png')})`,
    );
    const section = await reader.read(origin.url('/docs/#/guide/upkeep?id=renewal'));
    expect(section.markdown).toContain(ANSWER);
    expect(section.markdown).not.toContain('Call us');
  });

  it('says that a route is missing, unless its files are not where its settings say', async () => {
    const [origin, scripted] = [await serveDocsify(), await serveDocsify('basePath: chosen()', '/text/')];
    expect(await failureOf(reader.read(origin.url('/docs/#/nope')))).toMatchObject({
      code: 'HTTP_STATUS',
      status: 404,
    });
    expect((await failureOf(reader.read(scripted.url('/docs/#/guide/')))).code).toBe('NEEDS_JAVASCRIPT');
  });

  it('is saved with a file for each route, under the name that it gets alone', async () => {
    const [origin, folder] = [await serveDocsify(), scratchFolder()];
    const { stdout, code } = await pagewell([origin.url('/docs/'), '--site', '--out-dir', folder]);
    const [home, guide] = stdout.split('\n');
    expect([code, new Set(stdout.trim().split('\n')).size]).toEqual([0, 3]);
    const texts = readdirSync(folder).filter((file) =>
      readFileSync(join(folder, file), 'utf8').includes('Pick a page'),
    );
    expect(readFileSync(home, 'utf8')).toContain(`[guide](${texts[0]}#guide)`);
    const alone = await pagewell([origin.url('/docs/#/guide/'), '--out-dir', folder]);
    expect([stdout.includes(alone.stdout), guide.includes('.part-')]).toEqual([true, true]);
  });

  it('is not a page that only tells of it', async () => {
    const origin = await serve({ '/': html('Setup', '<p>Add this:</p><pre>window.$docsify = {}</pre>') });
    expect((await reader.read(origin.url())).source).toBe('html');
  });
});

describe("a page's Markdown alternate", () => {
  const ALTERNATE = '<link href="x.md" type="text/markdown" rel="alternate"><script src="app.js"></script>';

  it('stands in for a shell', async () => {
    const origin = await serve({
      '/docs/': html('Home', list({ x: 'Upkeep' })),
      '/docs/x': shell(ALTERNATE),
      '/docs/x.md': plain(UPKEEP),
    });
    expect((await reader.read(origin.url('/docs/x'))).markdown).toContain(ANSWER);
    const { passages } = await reader.readSite(origin.url('/docs/'), { query: QUESTION });
    expect(passages[0].url).toBe(origin.url('/docs/x#renewal'));
  });

  it('is left alone if the page has content, and is not a shell sent in its place', async () => {
    const origin = await serve({
      '/docs/a': html('Upkeep', `<p>${ANSWER}</p>`, ALTERNATE),
      '/docs/x': shell(ALTERNATE),
      '/docs/x.md': shell(ALTERNATE),
    });
    await reader.read(origin.url('/docs/a'));
    expect(origin.hits('/docs/x.md')).toBe(0);
    expect((await failureOf(reader.read(origin.url('/docs/x')))).code).toBe('NEEDS_JAVASCRIPT');
  });
});

it("follows a versioned manual's stub", async () => {
  const origin = await serve({
    '/docs/': `<!doctype html><title>Redirecting</title><noscript><meta http-equiv="refresh" content="1; url=latest/"></noscript>
      <script>location.replace("latest/" + location.hash)</script>Redirecting to <a href="latest/">latest/</a>...`,
    '/docs/latest/': html('Home', list({ 'x.md': 'Upkeep' })),
    '/docs/latest/x.md': plain(UPKEEP),
  });
  expect((await reader.readSite(origin.url('/docs/'), { query: QUESTION })).markdown).toContain(ANSWER);
});

it.each([
  ['Redoc', '<redoc spec-url="/openapi.json"></redoc><script src="redoc.js"></script>'],
  ['Swagger UI', '<div id="swagger-ui"></div><script src="swagger-initializer.js"></script>'],
])('puts a question to a %s page to its description', async (_, body) => {
  const paths = { '/keys': { post: { summary: ANSWER } }, '/boats': { get: { summary: 'Lists the boats.' } } };
  const origin = await serve({
    '/docs/': `<!doctype html><title>API</title>${body}`,
    '/docs/swagger-initializer.js': plain('SwaggerUIBundle({ url: "/openapi.json" })'),
    '/openapi.json': respond('application/json', JSON.stringify({ openapi: '3.1.0', paths })),
  });
  const result = await reader.readSite(origin.url('/docs/'), { query: QUESTION });
  expect(result).toMatchObject({ matched: true, markdown: expect.stringContaining(ANSWER) });
  expect((await reader.readSite(origin.url('/docs/'))).markdown).toContain('GET /boats');
});

const drawing = (content) =>
  `<!doctype html><title>App</title><div id="root"></div><noscript>You need to enable JavaScript to run this app.</noscript><script>root.innerHTML = ${JSON.stringify(content)}</script>`;

async function askShells(from) {
  const links = { '/docs/x.html': 'Signing keys', ...fillers(20).links };
  const origin = await serveAny(({ pathname }) =>
    drawing(
      pathname === '/docs/'
        ? list(links)
        : `<h1>Upkeep</h1><p>${pathname === '/docs/x.html' ? ANSWER : pathname.slice(6)}</p>`,
    ),
  );
  origin.routes['/docs/sitemap.xml'] = plain(Object.keys(links).map(origin.url).join('\n'));
  return from.readSite(origin.url('/docs/'), { query: QUESTION });
}

it('says that a site is made of empty shells', async () => {
  const result = await askShells(reader);
  expect(result).toMatchObject({ stopReason: 'shells', matched: false, pagesRead: 0 });
  expect(result.warnings).toEqual([expect.stringMatching(/came as an empty shell.*PAGEWELL_RENDER=auto/)]);
});

describeWith('Chromium', 'a site of empty shells', (browserPath) => {
  const browsing = createReader({ env: {}, allowLocalFetch: true, render: 'auto', browserPath, siteTimeoutMs: 80_000 });
  afterAll(() => browsing.close());

  it('has a few pages rendered', async () => {
    const result = await askShells(browsing);
    expect(result.markdown).toContain(ANSWER);
    expect(result.pagesRead).toBeLessThanOrEqual(5);
    expect(result.warnings).toEqual([expect.stringContaining('came as an empty shell')]);
  });

  it('has a page for each route, and cites none that a script moves to another origin', async () => {
    const other = await serve({ '/': html('Elsewhere', '<p>Rotate the signing key by fax.</p>') });
    const views = {
      '': `<h1>Home</h1>${list({ '#/upkeep': 'Upkeep', '#/away': 'Signing key' })}`,
      '#/upkeep': `<h1>Upkeep</h1><p>${ANSWER}</p>`,
    };
    const origin = await serve({
      '/docs/': `<!doctype html><title>App</title><div id="root"></div><script>
        if (location.hash === '#/away') location.replace('${other.url()}');
        else root.innerHTML = ${JSON.stringify(views)}[location.hash];</script>`,
    });
    const result = await browsing.readSite(origin.url('/docs/'), { query: QUESTION });
    expect(result.passages.map(({ url }) => url)).toEqual([origin.url('/docs/#/upkeep')]);
    expect(result.skippedUrls.filter(({ reason }) => reason === 'elsewhere')).toEqual([
      { url: origin.url('/docs/#/away'), reason: 'elsewhere' },
    ]);
  });
});
