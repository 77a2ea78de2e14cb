// The converters that Pagewell is measured against. They have their own package.json, so that `npm ci` skips them.
import { Readability } from '@mozilla/readability';
import { Defuddle } from 'defuddle/node';
import { parseHTML } from 'linkedom';
import TurndownService from 'turndown';
import { bodyOf } from '../../test/support/judge.js';

const turndown = new TurndownService({ headingStyle: 'atx', codeBlockStyle: 'fenced' });

/** Each takes a page and its address, and gives Markdown. */
export const competitors = {
  'Readability + Turndown'(html) {
    const article = new Readability(parseHTML(html).document).parse();
    return turndown.turndown(article?.content ?? '');
  },
  // Without `useAsync: false`, Defuddle would call some sites' APIs.
  Defuddle: async (html, url) =>
    (await Defuddle(parseHTML(html).document, url, { markdown: true, useAsync: false })).content,
};

try {
  const { htmlToMarkdown } = await import('mdream');
  competitors.mdream = (html, url) => bodyOf(htmlToMarkdown(html, { minimal: true, origin: url }));
} catch {
  console.error('Skipping mdream: its native package installs only under Node 22 or later.');
}
