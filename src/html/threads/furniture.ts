// What `article` mode leaves out of a thread: signatures, cards and buttons, and what the page shows twice.
import { groupBy } from '../../text/group-by.js';
import type { Element } from '../../tree/nodes.js';
import { BLOCKS } from '../../tree/tags.js';
import { fieldsOf, roleAround } from './byline.js';
import type { Run, ThreadPage } from './page.js';
import type { Post, Thread } from './post.js';
import { Role } from './roles.js';

/** An element with the author's name and less other writing than this is all byline. */
const MAX_BYLINE_CHARS = 120;
const MAX_BUTTON_CHARS = 30;
/** Beside a post's text, anything shorter is a label, such as a rank or a place, unless it ends as a sentence does. */
const MIN_SENTENCE_CHARS = 50;
/** Shorter texts, such as thanks, come again by chance. */
const MIN_COPY_CHARS = 40;
const MIN_COUNTS = 3;
const SENTENCE_END = /\p{L} \p{L}+[.!?]$|[。！？]$/u;
const SIGNATURE_RULE = /^(?:_{3,}|-{2,}|[—–=~*]{3,})/;
const FURNITURE = Role.signature | Role.person | Role.others | Role.controls | Role.elsewhere | Role.score;

/** The signature, the buttons and in a bare post the byline, where they share an element with the text. */
function furnitureInText(page: ThreadPage, post: Post): Element[] {
  const { body, text, isBare } = post;
  const fields = isBare ? fieldsOf(post).flatMap((field) => field?.run?.element ?? []) : [];
  // Only an element that is named as a byline may take other words with it.
  const isByline = (element: Element) =>
    fields.some((field) => page.holds(element, field)) &&
    page.writing(element) < Math.min(MAX_BYLINE_CHARS, page.writing(text) / 2 + 1) &&
    (!page.writing(element) ||
      page.is(element, Role.person | Role.date) ||
      /meta|head|info|foot/i.test(element.attributes.class ?? ''));
  return page.outermost(body.order + 1, page.endOf(body), (element) => {
    if (isByline(element)) return true;
    if (!page.is(element, Role.signature | Role.controls) || page.isIn(element, Role.code)) return false;
    const { start, end } = page.rangeOf(element);
    if (start === end || end > text.end) return false;
    if (page.is(element, Role.signature) && start > text.start && !page.writing({ start: end, end: text.end }))
      return true;
    return (
      page.is(element, Role.controls) &&
      page.runsOf(element).every((run) => run.copies > 1 && run.text.length < MAX_BUTTON_CHARS)
    );
  });
}

/** A heading before the text that is neither the thread's subject nor a part of the byline. */
function isOwnSubject({ page, title }: Thread, { body, author }: Post, element: Element): boolean {
  if (!page.is(element, Role.heading) || element.order > body.order || !page.writing(element)) return false;
  const text = page.textOf(element);
  if (/^(?:re|aw|sv|r)\s?:|^#?\d+$/i.test(text) || (title && page.textOf(title).includes(text.slice(0, 20))))
    return false;
  return page.runsOf(element).every((run) => run.copies === 1 && !run.isFurniture && run !== author?.run);
}

/**
 * Numbers that posts have one each of, in one place, and that may be scores under a name that is not known.
 * Those that only rise number the posts, and those in a card or among reactions count other things.
 */
function findCounts({ page, posts }: Thread): Map<Post, Run[]> {
  const isCount = (post: Post, run: Run) =>
    !post.score &&
    /^[+-]?[1-9]\d{0,4}$/.test(run.text) &&
    !roleAround(page, post, run, Role.person | Role.date | Role.signature | Role.others);
  const numbers = posts.flatMap((post) => post.runs.filter((run) => isCount(post, run)).map((run) => ({ post, run })));
  const counts = new Map(posts.map((post) => [post, [] as Run[]]));
  for (const place of groupBy(numbers, ({ run }) => page.pathOf(run.element, 2)).values()) {
    const falls = place.some(({ run }, i) => Number(run.text) < Number(place[i - 1]?.run.text));
    if (place.length < MIN_COUNTS || !falls || place.some(({ post }, i) => post === place[i - 1]?.post)) continue;
    for (const { post, run } of place) counts.get(post)?.push(run);
  }
  return counts;
}

/**
 * Beside its text, a post loses what is named as furniture, what follows a signature's rule, and labels and repeated
 * text. An attachment, code, a subject, a sentence of its own or one of the `counts` stays.
 */
function furnitureBesideText(thread: Thread, post: Post, counts: Run[]): (Element | Run)[] {
  const { page, title } = thread;
  const found: (Element | Run)[] = [];
  const author = post.author?.run;
  const skipped = new Set([post.body, title ?? [], ...post.inner.map(({ parts }) => parts)].flat());
  const holders = new Set<Element>();
  for (const element of [...skipped, ...counts.map(({ element }) => element)]) {
    for (let at: Element | undefined = element; at && !holders.has(at); at = at.parent) holders.add(at);
  }
  let [isAfterText, isSignature] = [false, false];
  /** Whether anything of it stays. */
  function keeps(item: Element | Run): boolean {
    if ('node' in item) {
      isSignature ||= isAfterText && SIGNATURE_RULE.test(item.text);
      if (isSignature || item.copies > 1 || item.date || item === author) return counts.includes(item);
      return (
        item.text.length > MIN_SENTENCE_CHARS ||
        (isAfterText && !item.isInLink && SENTENCE_END.test(item.text)) ||
        counts.includes(item)
      );
    }
    if (skipped.has(item)) {
      [isAfterText, isSignature] = [isAfterText || item === post.body, false];
      return true;
    }
    const isHolder = holders.has(item);
    if (!isHolder && page.is(item, Role.attachment | FURNITURE))
      return page.is(item, Role.attachment) && !page.is(item, Role.controls);
    if (item.name === 'pre' || isOwnSubject(thread, post, item)) return true;
    const items = page.itemsOf(item);
    const left = items.filter((inner) => !keeps(inner));
    if (left.length === items.length) return false;
    // An element that is mostly writing stays whole, and so does a remark with the name of whoever made it.
    const isRemark = isAfterText && page.names(item) && !page.holds(item, author?.element);
    if (isHolder || isSignature || !(isRemark || page.furniture(item) <= page.writing(item) / 4))
      for (const inner of left) found.push(inner);
    return true;
  }
  return [...post.parts.filter((part) => !keeps(part)), ...found];
}

export function findFurniture(thread: Thread): Map<Post, (Element | Run)[]> {
  const all = [...findCounts(thread)];
  return new Map(
    all.map(([post, counts]) => [
      post,
      furnitureBesideText(thread, post, counts).concat(furnitureInText(thread.page, post)),
    ]),
  );
}

function isCopy(page: ThreadPage, earlier: Post, later: Post): boolean {
  if (earlier.accepted && later.accepted) return true;
  if (earlier.author?.text !== later.author?.text) return false;
  if (earlier.date && earlier.date.text !== later.date?.text) return !later.date;
  // One caption may serve several pictures or links.
  const targetsOf = ({ body }: Post) =>
    `${page.within(body).flatMap(({ attributes }) => attributes.src ?? attributes.href ?? [])}`;
  return page.textOf(later.text).length >= MIN_COPY_CHARS && targetsOf(earlier) === targetsOf(later);
}

/** The posts that come again: pinned, or for browsers without scripts. A best answer stays in its place, with its mark. */
export function findRepeatedPosts({ page, posts }: Thread): Set<Post> {
  const seen = new Map<string, Post>();
  const copies = new Set<Post>();
  for (const post of posts) {
    const text = page.textOf(post.text).replace(/[\s\p{So}\p{M}]+/gu, '');
    const earlier = seen.get(text);
    if (!text || !earlier || !isCopy(page, earlier, post)) seen.set(text, post);
    else if (earlier.accepted && post.date) {
      post.accepted ??= { text: 'accepted' };
      seen.set(text, post);
      copies.add(earlier);
    } else copies.add(post);
  }
  for (const { parent } of posts) if (parent) copies.delete(parent);
  return copies;
}

/** The blocks apart from the `taken` ones that say nothing but what the posts and the title say, such as previews. */
export function findCopies({ page, posts }: Thread, taken: Set<Element>): Element[] {
  const said = new Set(posts.flatMap(({ text }) => page.runsOf(text).map((run) => run.text)));
  const own = new Set([...taken].flatMap((element) => page.runsOf(element)));
  const known = new Set([...own].map(({ text }) => text));
  const copied = page.sum((run) => Number(run.text.length >= MIN_COPY_CHARS && !own.has(run) && said.has(run.text)));
  if (!copied(page.body)) return [];
  const fresh = page.sum((run) => Number(own.has(run) || !(run.date || known.has(run.text))));
  return page.outermost(
    1,
    page.elements.length,
    (element) => copied(element) && !fresh(element) && BLOCKS.has(element.name),
  );
}
