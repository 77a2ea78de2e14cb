import * as z from 'zod';
import type { PostData } from '../../html/threads/write.js';
import { counted } from '../../text/counted.js';
import { become } from '../../tree/edit.js';
import { type Element, textOf } from '../../tree/nodes.js';
import { findOutermost, hasClass } from '../../tree/search.js';
import { type Adapter, attempt, type Requests, RouteFailure, unexpected } from './adapter.js';
import { describeThread, element, fenced, fromHtml, fromMarkdown } from './compose.js';
import { embeddedThread, type RestPost, restPost, restThread } from './github-shapes.js';

const API = 'https://api.github.com';
/** Bodies as GitHub renders them, as well as their Markdown. */
const ACCEPT = 'application/vnd.github.full+json';
/** A review comment is about the last lines of its hunk. */
const HUNK_LINES = 4;

const timeOf = (post: RestPost) => post.created_at ?? post.submitted_at ?? '';
const inWords = (constant: string) => constant.toLowerCase().replaceAll('_', ' ');

/** The file and lines that a review comment is about. A comment whose lines have changed since has no `line`. */
function placeOf({ path, line, start_line: first, side, subject_type: subject, diff_hunk: hunk }: RestPost) {
  if (subject === 'file' || !hunk) return [element('p', [element('code', [path])])];
  const lines = line ? `:${first && first !== line ? `${first}-` : ''}${line}` : '';
  const note = line ? side === 'LEFT' && ' (before the change)' : ' (outdated)';
  const shown = hunk.split('\n').slice(-HUNK_LINES - (line && first ? line - first : 0));
  return [element('p', [element('code', [`${path}${lines}`]), note]), fenced(shown.join('\n'), 'diff')];
}

/** GitHub draws a suggested change as a table, in which only a class tells the old lines from the new. */
function withSuggestions(body: Element): Element {
  for (const box of findOutermost(body, (part) => hasClass(part, 'js-suggested-changes-blob'))) {
    const lines = findOutermost(box, (cell) => hasClass(cell, 'blob-code-inner')).map(
      (cell) => (hasClass(cell, 'blob-code-deletion') ? '-' : '+') + textOf(cell),
    );
    if (lines.length > 0) become(box, 'div', [element('p', ['Suggested change:']), fenced(lines.join('\n'), 'diff')]);
  }
  return body;
}

function dataOf(post: RestPost, idPrefix: string, mark?: string | null): PostData {
  const { user, author_association: role = '', body, body_html: html } = post;
  const marks = [/^(?:OWNER|MEMBER|COLLABORATOR)$/.test(role) && role, mark].flatMap((word) =>
    word ? inWords(word) : [],
  );
  const place = post.path && !post.in_reply_to_id ? placeOf(post) : [];
  return {
    author: `${user?.login ?? 'ghost'}${marks.length > 0 ? ` (${marks.join(', ')})` : ''}`,
    time: timeOf(post).slice(0, 10),
    ids: [`${idPrefix}${post.id}`],
    body: [...place, html ? withSuggestions(fromHtml(html)) : fromMarkdown(body ?? '')],
  };
}

/** Every page of a list, or those before a failure. */
function listAt(url: string, isNeeded: boolean, requests: Requests) {
  const posts: RestPost[] = [];
  const seen = new Set<string>();
  let next = isNeeded ? `${url}?per_page=100` : undefined;
  const failure = attempt(() => {
    for (; next; next = requests.get(next).nextPageUrl) {
      if (!next.startsWith(`${API}/`) || seen.has(next)) throw unexpected();
      seen.add(next);
      posts.push(...requests.json(next, z.array(restPost), ACCEPT));
    }
    return undefined;
  });
  return { posts, failure };
}

/** In order of time. `notes` are the comments on lines, whose replies go under them. */
function timelineOf(comments: RestPost[], reviews: RestPost[], notes: RestPost[]): PostData[] {
  const dated = (post: RestPost, data: PostData) => ({ at: timeOf(post), data });
  const timeline = [
    ...comments.map((post) => dated(post, dataOf(post, 'issuecomment-', post.hiddenAs))),
    // A review with no verdict and no text only groups its comments on lines.
    ...reviews
      .filter(({ state, body }) => body || state !== 'COMMENTED')
      .map((post) => dated(post, dataOf(post, 'pullrequestreview-', `review: ${post.state}`))),
  ];
  const written = new Map<number | null | undefined, PostData[]>();
  for (const note of notes) {
    const replies: PostData[] = [];
    const data = { ...dataOf(note, 'discussion_r'), replies };
    const siblings = written.get(note.in_reply_to_id);
    if (siblings) siblings.push(data);
    else timeline.push(dated(note, data));
    written.set(note.id, siblings ?? replies);
  }
  return timeline.sort((a, b) => a.at.localeCompare(b.at)).map(({ data }) => data);
}

export const github: Adapter = (job, requests) => {
  const page = attempt(() => requests.get(job.url));
  const hasPage = !(page instanceof RouteFailure);
  const pageUrl = hasPage ? page.finalUrl : job.url;
  const [, repository, kind, number] =
    /^https?:\/\/(?:www\.)?github\.com(\/[^/]+\/[^/]+)\/(issues|pull)\/(\d+)/.exec(pageUrl) ?? [];
  // It has become a discussion.
  if (!number) return undefined;
  const issueUrl = `${API}/repos${repository}/issues/${number}`;
  const pullUrl = `${API}/repos${repository}/pulls/${number}`;

  const embedded = hasPage ? embeddedThread(requests.text(job.url)) : undefined;
  const threadUrl = kind === 'pull' ? pullUrl : issueUrl;
  const thread = embedded?.thread ?? requests.json(threadUrl, restThread, ACCEPT);
  const isPull = kind === 'pull' || Boolean(thread.pull_request);

  const listed = listAt(`${issueUrl}/comments`, embedded ? embedded.unseen > 0 : thread.comments !== 0, requests);
  if (listed.failure && hasPage && !embedded && listed.posts.length === 0) {
    const count = counted(thread.comments ?? 0, 'comment');
    throw new RouteFailure(`It counts ${count}, but did not list them. ${listed.failure.message}`);
  }
  const notes = listAt(`${pullUrl}/comments`, isPull && thread.review_comments !== 0, requests);
  const reviews = listAt(`${pullUrl}/reviews`, isPull, requests);
  const failure = listed.failure ?? notes.failure ?? reviews.failure;

  const comments = [
    ...new Map([...listed.posts, ...(embedded?.comments ?? [])].map((post) => [post.id, post])).values(),
  ];
  const unseen = embedded && listed.failure ? embedded.unseen - (comments.length - embedded.comments.length) : 0;
  const missing = (thread.comments ?? 0) - comments.length;
  const missingNotes = (thread.review_comments ?? 0) - notes.posts.length;
  const gap = [
    unseen > 0 && `${unseen} of the timeline's comments and events`,
    missing > 0 && counted(missing, 'comment'),
    missingNotes > 0 ? counted(missingNotes, 'review comment') : notes.failure && 'any review comments',
    reviews.failure && 'any reviews',
  ]
    .filter(Boolean)
    .join(', ');

  const state = thread.merged ? 'merged' : inWords(thread.state);
  const reason = state === 'closed' && thread.state_reason ? ` as ${inWords(thread.state_reason)}` : '';
  const about = [
    `${isPull ? 'Pull request' : 'Issue'} #${number}`,
    `${state}${reason}`,
    thread.draft && 'draft',
    thread.labels.length > 0 && `Labels: ${thread.labels.map(({ name }) => name).join(', ')}`,
  ];
  const posts = [
    { ...dataOf(thread, 'issue-'), gaps: gap ? [gap] : [] },
    ...timelineOf(comments, reviews.posts, notes.posts),
  ];
  const document = describeThread({ title: thread.title, about, posts, gap, failure }, { ...job, url: pageUrl });
  if (!embedded) return { document, pageUrl, sourceUrl: threadUrl };
  const usedApi = [listed, notes, reviews].some((part) => part.posts.length > 0);
  return { document, pageUrl, sourceUrl: job.url, label: `GitHub page data${usedApi ? ' and API' : ''}` };
};
