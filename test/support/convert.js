import { convertHtml } from 'pagewell';
import { expect, test } from 'vitest';

export const PAGE_URL = 'https://example.com/docs/page';

export const convert = (html, options) => convertHtml(html, { url: PAGE_URL, mode: 'full', ...options });

/** One test for each `name: [html, markdown, options?]`. */
export function testConversions(samples) {
  test.each(Object.entries(samples))('%s', (_, [html, markdown, options]) => {
    expect(convert(html, options).markdown).toBe(markdown === '' ? '' : `${markdown}\n`);
  });
}
