// Signs that a page holds only some of its thread's posts.
import { countLeading } from '../../text/sorted.js';
import type { Element } from '../../tree/nodes.js';
import type { Post, Thread } from './post.js';
import { Role } from './roles.js';

const POSTS = '(?:comments?|repl(?:y|ies)|posts?|answers?|items?|messages?|responses?|conversations?|children)';
const COUNT = '\\d[\\d,.]*k?';
const NOTICE = new RegExp(
  `^(${[
    `(?:(?:show|load|view|see|read|expand) )?${COUNT} (?:more|hidden|remaining|older|earlier|previous|other) ${POSTS}`,
    `(?:show|load|view|see) (?:all )?${COUNT} ${POSTS}`,
    `(?:show|load|view|see) (?:more|older|earlier|previous|hidden|remaining) ${POSTS}(?: ?\\( ?${COUNT}(?: ${POSTS})? ?\\))?`,
    'continue this thread|more replies',
    `(?:${COUNT} )?weitere (?:kommentare|antworten|beiträge)(?: anzeigen| laden)?`,
    '(?:展开|查看|还有)(?:其他|全部|更多)? ?\\d+ ?条(?:回复|评论)',
  ].join('|')})(?: load more)?[ .…→›»]*$`,
  'i',
);
const MAX_NOTICE_RUNS = 4;
/** How far after the last post a notice may stand, in runs. */
const TRAILING_RUNS = 15;
const MAX_QUOTED = 3;

/** A control that would load more posts. */
export interface Notice {
  element: Element;
  text: string;
  /** The post that it stands under. */
  post: Post | undefined;
}

export function findNotices({ page, posts }: Thread): Notice[] {
  const notices: Notice[] = [];
  const bodies = new Set(posts.map(({ isBare, body }) => !isBare && body));
  const last = posts.reduce((end, { whole }) => Math.max(end, whole.end), 0);
  page.outermost(posts[0]?.body.order ?? 0, page.elements.length, (element) => {
    const { start, end } = page.rangeOf(element);
    if (start > last + TRAILING_RUNS || start === end || bodies.has(element) || page.is(element, Role.code))
      return true;
    const text = end - start <= MAX_NOTICE_RUNS && NOTICE.exec(page.textOf(element))?.[1];
    // Below a thread, "more posts" are other threads.
    if (!text || /\b0 /.test(text) || (start >= last && /^\D*more posts$/i.test(text))) return false;
    const next = countLeading(posts, ({ body }) => body.order < element.order);
    let post = posts[next - 1];
    while (post?.parent && !post.spine.some((own) => page.holds(own, element))) post = post.parent;
    return !page.holds(element, posts[next]?.body) && notices.push({ element, text, post });
  });
  return notices;
}

export function warnOfNotices(notices: Notice[]): string[] {
  const texts = [...new Set(notices.map(({ text }) => `"${text}"`))];
  if (!texts.length) return [];
  const quoted = texts.slice(0, MAX_QUOTED).join(', ') + (texts.length > MAX_QUOTED ? ' and more' : '');
  return [`The page holds only some of the thread's posts: it says ${quoted}. Each gap is marked "Not on this page".`];
}
