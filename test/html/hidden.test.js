import { describe, expect, test } from 'vitest';
import { convert, testConversions } from '../support/convert.js';

const expecting = (markdown, samples) =>
  Object.fromEntries(Object.entries(samples).map(([name, html]) => [name, [`<p>Seen</p>${html}`, markdown]]));
const styled = (style) => `<p style="${style}">Text</p>`;

describe('drops', () => {
  testConversions(
    expecting('Seen', {
      'display: none, however spelled': styled('DISPLAY : None !important'),
      'no opacity': styled('opacity:0'),
      'text off the screen': styled('position:absolute;left:-9999px'),
      'a box of no height': styled('height:0;overflow:hidden'),
      'clipped text': styled('clip:rect(0,0,0,0)'),
      'tiny text': styled('font-size:1px'),
      'text in its background colour': styled('color:#FFFFFF;background:white'),
      'transparent text': styled('color:transparent'),
      'a utility class': '<p class="d-none">Text</p>',
      "a class in the page's style sheet":
        '<style>/* a */ .x, #y { display: none }</style><p class="x">Text</p><p id="y">Text</p>',
      'text for screen readers': '<span class="sr-only">Text</span>',
      'a closed dialog': '<dialog>Text</dialog>',
      'tag characters': '<p>\u{e0048}\u{e0069}\u200b</p>',
      'a request for scripts': '<noscript>Please enable JavaScript.</noscript>',
      'a hidden paragraph after a question': '<h2 hidden>Why?</h2><p hidden>Text</p>',
    }),
  );
});

describe('keeps', () => {
  testConversions(
    expecting('Seen\n\nText', {
      'hidden=until-found': '<p hidden="until-found">Text</p>',
      'what a wide screen shows': '<p class="d-none d-md-block">Text</p>',
      'what a media query shows':
        '<style>.x{display:none}@media(min-width:9px){.x{display:block}}</style><p class="x">Text</p>',
      'what only print hides': '<style>@media print{.x{display:none}}</style><p class="x">Text</p>',
      'what an animation brings in': styled('opacity:0;transform:translateY(9px)'),
      'a child that sets its own size': '<div style="font-size:0"><p style="font-size:14px">Text</p></div>',
      'a visible child of an invisible parent':
        '<div style="visibility:hidden">No<p style="visibility:visible">Text</p></div>',
      'what only screen readers skip': '<p aria-hidden="true">Text</p>',
      'the rest of a "read more"': '<p style="display:none">Text</p><button>Read more</button>',
      'a collapsed panel': '<div class="accordion-body" hidden>Text</div>',
      'the content of noscript': '<noscript><p>Text</p></noscript>',
    }),
  );
  testConversions({
    'an answer under its question': ['<div><button>Why?</button><div class="hidden">Text</div></div>', 'Why?\n\nText'],
    'answers in a list of questions': [
      '<div class="x"><div>Why?</div><div hidden>One</div></div><div class="x"><div>How?</div><div hidden>Two</div></div>',
      'Why?\n\nOne\n\nHow?\n\nTwo',
    ],
    'the whole of an excerpt': ['<p class="excerpt">One</p><p hidden>Two</p>', 'One\n\nTwo'],
    'a page that waits for its scripts': [
      '<div style="display:none"><h1>Title</h1><p>Text</p></div>',
      '# Title\n\nText',
    ],
    'joiners and flags': ['👩‍💻 🏴󠁧󠁢󠁳󠁣󠁴󠁿', '👩‍💻 🏴󠁧󠁢󠁳󠁣󠁴󠁿'],
  });
});

const sentences = '<p>A sentence that is long enough to count as the running text of a page.</p>'.repeat(20);

test('keeps the next of a row of like sections', () => {
  const { markdown, warnings } = convert(`<div class="plans">Seen</div><div class="plans" hidden>${sentences}</div>`);
  expect(markdown).toContain('A sentence');
  expect(warnings).toEqual([]);
});

test('warns when much running text is hidden, without repeating it', () => {
  const { markdown, warnings } = convert(`<p>Seen</p><div hidden><div style="display:none">${sentences}</div></div>`);
  expect(markdown).toBe('Seen\n');
  expect(warnings).toEqual([expect.stringMatching(/^About 1400 characters of running text were left out/)]);
  expect(warnings[0]).not.toContain('A sentence');
});

test('does not warn of code, a dialog or a small share', () => {
  expect(convert(`<p>Seen</p><pre hidden>${sentences}</pre>`).warnings).toEqual([]);
  expect(convert(`<p>Seen</p><div class="cookie-modal" hidden>${sentences}</div>`).warnings).toEqual([]);
  expect(convert(`${sentences.repeat(5)}<div hidden>${sentences}</div>`).warnings).toEqual([]);
});
