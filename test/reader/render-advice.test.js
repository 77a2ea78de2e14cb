import { convertHtml, createReader } from 'pagewell';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { lightestOf } from '../browser/support.js';
import { startOrigin } from '../support/origin.js';
import { page, paragraphs } from '../support/pages.js';
import { describeWith } from '../support/programs.js';

let origin;
beforeAll(async () => {
  origin = await startOrigin();
  const content = `${paragraphs(5)}<h2>Limits</h2><div id="limits"></div><h2>Errors</h2>${paragraphs(3, 5)}`;
  origin.routes['/'] = page('Guide', content, '<script>void 0</script><script type="math/tex">x</script>');
  const article = { '@type': 'Article', headline: 'News', articleBody: paragraphs(5) };
  origin.routes['/news'] = `<title>News</title><script type="application/ld+json">${JSON.stringify(article)}</script>`;
});
afterAll(() => origin.close());

async function warningsOf(settings, options, path = '/') {
  const reader = createReader({ env: {}, allowLocalFetch: true, fetchTimeoutMs: 45_000, ...settings });
  const { warnings } = await reader.read(origin.url(path), options).finally(() => reader.close());
  return warnings.join('\n');
}

test('an unfilled section comes with the way to get it', async () => {
  expect(await warningsOf({ render: 'auto' })).toContain('render "always"');
  expect(await warningsOf({ render: 'never' })).toContain('PAGEWELL_RENDER=auto');
});

test('so does a short page that shows a part of it as busy', () => {
  const advice = (count, hiding = '') =>
    convertHtml(page('Desks', `${paragraphs(count)}<div ${hiding}><p aria-busy="true">Loading</p></div>`)).warnings;
  expect(advice(2)[0]).toMatch(/still loading.*render/);
  expect([...advice(2, 'hidden'), ...advice(60)]).toEqual([]);
});

describeWith('Chromium', 'a rendered page', (chromium) => {
  const browserPath = lightestOf(chromium);
  test('does not advise rendering', async () => {
    const rendered = (path) => warningsOf({ render: 'auto', browserPath }, { render: 'always' }, path);
    expect(await rendered('/')).toBe('');
    const warnings = await rendered('/news');
    expect(warnings).toContain('another source');
    expect(warnings).not.toContain('"always"');
  });
});
