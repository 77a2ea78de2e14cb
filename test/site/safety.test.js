import { expect, it } from 'vitest';
import { headersFile, openReader, redirectTo } from '../support/reading.js';
import { ANSWER, ANSWER_PAGE, html, list, pathsAsked, plain, QUESTION, reader, serve, serveAny } from './sites.js';

const link = (href, text, attributes = '') => `<li><a href="${href}" ${attributes}>${text}</a></li>`;
/** Each link's address, words and attributes, and whether it stands in the header. */
const ACTIONS = [
  ['/start?action=delete', 'Tidy up', 'rel="nofollow"'],
  ['/bye', 'Goodbye', 'rel="nofollow noopener"'],
  ['/notes/7', 'Bin', 'data-method="delete"'],
  ['/notes/8', 'Bin', 'data-turbo-method="post"'],
  ['/notes/9', 'Bin', 'onclick="return confirm(\'Sure?\')"'],
  ['/admin.php?_wpnonce=4f2a', 'Apply'],
  ['/index.php?title=Boats&amp;action=watch', 'Keep an eye on it'],
  ['/index.php?page=logout', 'Done'],
  ['/items/42/delete', '✕'],
  ['/vote?id=3&amp;how=up', 'up'],
  ['/upvote?post=boats', '▲'],
  ['/items/5/like', 'Like'],
  ['/unsubscribe/9', 'No more mail'],
  ['/logout', 'click here'],
  ['/users/sign_out', 'End'],
  ['/docs/goodbye', 'Sign out', '', 'header'],
  ['/docs/logout', 'Logout', '', 'header'],
  ['/docs/boats/remove', 'Remove this page'],
  ['/cache/purge', 'Purge cache'],
  ['/konto/ende', 'Abmelden'],
];
const PAGES = [
  ['/docs/api/delete', 'delete'],
  ['/docs/api/logout', 'Logout'],
  ['/docs/auth/signing-out', 'How to log out'],
  ['/logout.html', 'Log out'],
  ['/sql-delete.html', 'DELETE'],
  ['/statements/delete', 'DELETE'],
  ['/branches/cleanup', 'Delete a branch'],
  ['/index.php?title=Delete', 'On deleting'],
  ['/index.php?title=Boats&amp;action=view', 'Boats'],
  ['/wiki/How_to_log_out', 'How to log out'],
  ['/pages/4211/Restart+the+queue', 'Restart the queue'],
  ['/items/5/likes', 'Likes'],
  ['/delivery', 'Delivery'],
  ['/notes/10', 'Note ten'],
];
const pathOf = ([href]) => href.replace('&amp;', '&');

async function serveActions() {
  const items = (links) => `<ul>${links.map((parts) => link(...parts)).join('')}</ul>`;
  const inHeader = ACTIONS.filter(([, , , where]) => where);
  const inMain = [...ACTIONS.filter((action) => !inHeader.includes(action)), ...PAGES];
  const content = items([...inMain, ['/notes/10', 'Bin', 'data-method="delete"'], ['/hop', 'Hop']]);
  const origin = await serveAny(({ href }) => html(href.replace(/\W/g, ' '), '<p>A page.</p>'), {
    '/': html('Home', content).replace('<main>', `<header>${items(inHeader)}</header><main>`),
    '/hop': redirectTo('/account/logoff'),
  });
  return origin;
}

const readerWithLogin = (origin, headers) => openReader({ fetchHeadersFile: headersFile({ [origin.url()]: headers }) });

it('follows no link that may act where a login is sent, names those, and reads the pages about actions', async () => {
  const origin = await serveActions();
  const result = await readerWithLogin(origin, { Cookie: 'session=1' }).readSite(origin.url(), { maxPages: 200 });
  const skipped = [...ACTIONS.map(pathOf), '/account/logoff'];
  expect(pathsAsked(origin).filter((path) => skipped.includes(path))).toEqual([]);
  expect(pathsAsked(origin)).toEqual(expect.arrayContaining(PAGES.map(pathOf)));
  const named = result.skippedUrls.filter(({ reason }) => reason === 'action').map(({ url }) => url);
  expect(named.sort()).toEqual(skipped.map(origin.url).sort());
  expect(result.warnings[0]).toMatch(/^Not requested, as they may change something: ".*goodbye".* and 18 more\.$/);
});

it('without a login, skips only the links that say that they act', async () => {
  const origin = await serveActions();
  const { skippedUrls } = await reader.readSite(origin.url(), { maxPages: 200 });
  expect(skippedUrls.filter(({ reason }) => reason === 'action').map(({ url }) => url)).toEqual(
    ['/start?action=delete', '/notes/7', '/notes/8', '/notes/9'].map(origin.url),
  );
});

it('sends nothing, and no login, to another origin', async () => {
  const other = await serve();
  const origin = await serve({
    '/robots.txt': plain(`Sitemap: ${other.url('/sitemap.xml')}`),
    '/docs/': html('Home', list({ [other.url('/docs/a')]: 'Signing key', away: 'Key rotation', 'x.html': 'Upkeep' })),
    '/docs/x.html': ANSWER_PAGE,
    '/docs/away': redirectTo(other.url('/docs/b')),
    '/docs/llms.txt': redirectTo(other.url('/llms.txt')),
  });
  const withLogin = readerWithLogin(origin, { Authorization: 'Bearer hunter2' });
  expect((await withLogin.readSite(origin.url('/docs/'), { query: QUESTION })).markdown).toContain(ANSWER);
  expect(origin.requests.find(({ path }) => path === '/docs/x.html').headers.authorization).toBe('Bearer hunter2');
  expect(other.requests).toEqual([]);
});
