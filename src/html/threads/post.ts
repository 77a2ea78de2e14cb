// Makes posts of slots, and finds which post each one answers.
import type { Element } from '../../tree/nodes.js';
import { firstOf } from '../metadata/text.js';
import { type Byline, readBylines } from './byline.js';
import { closest, type Run, type ThreadPage } from './page.js';
import { Role } from './roles.js';
import type { Slot } from './series.js';

export interface Post extends Slot, Byline {
  /** The smallest element around all of it. */
  frame: Element;
  /** The elements that stand for this post and no other, from its body outwards. */
  spine: Element[];
  /** The posts that lie inside its parts. */
  inner: Post[];
  /** Where its byline may be: what it shows, apart from its text and the inner posts. */
  elements: Element[];
  runs: Run[];
  /** The post that it answers. */
  parent?: Post;
}

export interface Thread {
  page: ThreadPage;
  title: Element | undefined;
  /** The address on another site that the title leads to. */
  subjectUrl: string | undefined;
  /** In page order, replies included. */
  posts: Post[];
}

/** In a bare post, the byline is within this many runs of either end. */
const EDGE_RUNS = 12;
const DEPTH_ATTRIBUTES = ['indent', 'depth', 'data-depth', 'data-level', 'aria-level'];

const isInside = (page: ThreadPage, element: Element, { parts }: Post) =>
  parts.some((part) => page.holds(part, element));

function gatherByline(page: ThreadPage, post: Post): void {
  const { parts, body, isBare, inner } = post;
  const skipped = new Set([isBare ? undefined : body, ...inner.flatMap((reply) => reply.parts)]);
  const visit = (item: Element | Run) => {
    if ('node' in item) post.runs.push(item);
    else if (!skipped.has(item) && (!page.is(item, Role.hidden) || page.holds(item, body))) {
      post.elements.push(item);
      page.itemsOf(item).forEach(visit);
    }
  };
  parts.forEach(visit);
  if (isBare) post.runs.splice(EDGE_RUNS, post.runs.length - 2 * EDGE_RUNS);
}

/** The level that a flat list of posts declares, to indent each by. */
function declaredDepth({ spine, elements }: Post): number {
  const inAttribute = ({ attributes }: Element) =>
    attributes.role === 'heading'
      ? undefined
      : firstOf(DEPTH_ATTRIBUTES, (name) => attributes[name]?.match(/^\d+$/)?.[0]);
  const inClass = ({ attributes }: Element) =>
    attributes.class?.match(/(?:^|\s)(?:\w+-)?(?:depth|level|indent)-(\d+)(?!\S)/)?.[1];
  return Number(firstOf([...spine, ...elements], inAttribute) ?? firstOf(spine, inClass));
}

/** Whether the markup around `earlier` comes again inside itself, around `post`. */
function recurs(page: ThreadPage, earlier: Post, post: Post): boolean {
  if (page.depthOf(post.body) <= page.depthOf(earlier.body)) return false;
  const shared = page.commonAncestor(earlier.body, post.body);
  const twinDepth = page.depthOf(shared) + page.depthOf(post.body) - page.depthOf(earlier.body);
  const twin = closest(post.body, (at) => page.depthOf(at) === twinDepth) as Element;
  const isInReplies = !!page.near(post.body, Role.replies, page.depthOf(post.body) - page.depthOf(shared));
  if (page.kindOf(twin) === page.kindOf(shared) && (page.kindOf(twin) !== 'div.' || isInReplies || page.is(twin, ~0)))
    return true;
  return isInReplies && earlier.spine.some(({ parent }) => parent === shared) && post.frame.name === earlier.frame.name;
}

/** The posts of several series, each of which has its own template for bylines. */
export function makePosts(page: ThreadPage, series: Slot[][]): Post[] {
  const groups = series.map((slots) =>
    slots.map((slot): Post => {
      const frame = page.commonAncestor(slot.parts[0] as Element, slot.parts.at(-1) as Element);
      return { ...slot, frame, spine: [], inner: [], elements: [], runs: [] };
    }),
  );
  const posts = groups.flat().sort((a, b) => a.body.order - b.body.order);
  const holders: Post[] = [];
  posts.forEach((post, i) => {
    holders.length = holders.findLastIndex((holder) => isInside(page, post.body, holder)) + 1;
    holders.at(-1)?.inner.push(post);
    holders.push(post);
    const [previous, next] = [posts[i - 1]?.body, posts[i + 1]?.body];
    // Beyond its parts, an element is still a post's own if all else in it is nested deeper.
    const isOwn = (at: Element) =>
      isInside(page, at, post) ||
      (page.depthOf(at) >= page.depthOf(post.frame) - 1 &&
        !page.holds(at, previous) &&
        !(next && page.holds(at, next) && page.depthOf(next) <= page.depthOf(post.body)));
    for (let at = post.body; at.order >= 0 && isOwn(at); at = at.parent as Element) post.spine.push(at);
  });
  const open: { post: Post; depth: number }[] = [];
  for (const post of posts) {
    gatherByline(page, post);
    const depth = declaredDepth(post);
    open.length =
      1 +
      open.findLastIndex(
        (earlier) =>
          isInside(page, post.body, earlier.post) ||
          (Number.isNaN(depth + earlier.depth) ? recurs(page, earlier.post, post) : depth > earlier.depth),
      );
    post.parent = open.at(-1)?.post;
    open.push({ post, depth });
  }
  for (const group of groups) readBylines(page, group);
  // On the question, the mark says that one of the answers has it.
  const [first, ...others] = posts;
  const isAnswer = first?.spine.some(({ attributes }) => /answer|repl/i.test(attributes.class ?? ''));
  if (first && !isAnswer && others.some(({ accepted }) => accepted)) first.accepted = undefined;
  return posts;
}
