import { expect, test } from 'vitest';
import { forPeople } from '../../web/failures.ts';

test.each([
  ['Left out: 1 hidden sheet ("Pass mode"). Pass mode "full" to read them.', 'Left out: 1 hidden sheet ("Pass mode").'],
  [
    'Only the first 10 headings start sections. Use query to search the rest.',
    'Only the first 10 headings start sections.',
  ],
  ['A crawl stays on one: pass such a URL to read those.', 'A crawl stays on one.'],
  ['It is cut. For more, pass a section, or a selector such as "body".', 'It is cut.'],
  ['It may be on 3 more: raise maxPages, or narrow the site with include.', 'It may be on 3 more.'],
  ['OCR is off here: the user can turn it on with PAGEWELL_OCR=auto.', 'OCR is off here.'],
  ['The limit is 5 MB (PAGEWELL_MAX_BODY_MB).', 'The limit is 5 MB.'],
  ['Some rows pass the limit, and were left out.', 'Some rows pass the limit, and were left out.'],
])('people are not told what a model should do: %s', (message, shown) => {
  expect(forPeople(message)).toBe(shown);
});
