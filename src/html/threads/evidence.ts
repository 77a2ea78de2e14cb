// Whether like elements with bylines are the posts of a thread, and whether writing them so says what the page says.
import type { Element } from '../../tree/nodes.js';
import { fieldsOf, roleAround } from './byline.js';
import type { Run, ThreadPage } from './page.js';
import type { Post, Thread } from './post.js';
import { declaredAuthor, Role } from './roles.js';

const MOST_POSTS = 0.75;
/** The least share of a page's writing that its posts hold. */
const [MIN_SHARE, MIN_SHARE_WHEN_DECLARED] = [0.4, 0.05];
/** The share of a listing's items whose subject is found. */
const MIN_LISTED = 0.4;
const MAX_RUNS_BEFORE_SUBJECT = 30;
const MIN_SUBJECT_CHARS = 12;
const MAX_SUMMARY_CHARS = 400;
/** A post's link to itself has its number twice. */
const PERMALINK = /^#|\D(\d{1,12})\D[^#]{0,200}(?:(?<=#)|#)\D{0,20}\1$/;
const LETTER = /[\p{Lu}\p{Ll}\d]/u;

/** Any bold word may be taken for an author. A manual has members and users too, but their names are code. */
function hasPerson(page: ThreadPage, post: Post): boolean {
  const run = post.author?.run;
  if (post.spine.some(declaredAuthor)) return true;
  if (!run || page.near(run.element, Role.code, 3)) return false;
  return post.isBare ? run.isName : !!roleAround(page, post, run, Role.person);
}

/** Half of a forum's posts need an author with a time, or a person in an element named as a post. Other pages need more. */
export function arePosts({ page, posts }: Thread, isDeclared: boolean): boolean {
  const written = posts.reduce((sum, { text }) => sum + page.writing(text), 0);
  if (written < page.writing(page.body) * (isDeclared ? MIN_SHARE_WHEN_DECLARED : MIN_SHARE)) return false;
  const shareOf = (test: (post: Post) => unknown) => posts.filter(test).length / posts.length;
  const isNamed = ({ spine }: Post) => spine.some((element) => page.is(element, Role.post));
  const isDated = ({ date, exactDate }: Post) => date ?? exactDate;
  const signed = shareOf((post) => post.author && (isDated(post) || (isNamed(post) && hasPerson(page, post))));
  const [named, dated] = [shareOf(isNamed), shareOf(isDated)];
  // Any document may have one author, or one date.
  if (isDeclared) return signed >= 0.5 && (posts.length > 1 || (named > 0 && dated > 0));
  const authors = new Set(posts.flatMap(({ author }) => author?.text ?? []));
  return authors.size > 1 && signed >= MOST_POSTS && Math.max(named, posts.length > 2 ? dated : 0) >= MOST_POSTS;
}

/** The link to another page that a post opens with, apart from its byline. */
function subjectOf(page: ThreadPage, { whole, author }: Post, host: string | undefined): Element | undefined {
  const isTitle = ({ element }: Run) => page.near(element, Role.heading | Role.title);
  // A label, such as "Sticky", may come first.
  const isLabel = (run: Run) => run.text.length < MIN_SUBJECT_CHARS && !(run.isInLink && isTitle(run));
  const run = page
    .runsOf(whole)
    .slice(0, MAX_RUNS_BEFORE_SUBJECT)
    .find((run) => run !== author?.run && !run.isFurniture && !isLabel(run));
  const link = run && page.near(run.element, Role.link, Number.POSITIVE_INFINITY);
  const href = link?.attributes.href;
  if (!run || !href || PERMALINK.test(href) || /^(?:re:|aw:|@|https?:)/i.test(run.text)) return undefined;
  if (page.isIn(link, Role.quote) || page.near(link, Role.person | Role.date, 3)) return undefined;
  const isOnSite = (URL.parse(href)?.host ?? host) === host;
  return isTitle(run) || (isOnSite && page.writing(whole) < MAX_SUMMARY_CHARS) ? link : undefined;
}

/** A board, a topic or a story has a byline and some text too, but each leads to a page of its own. */
export function isListing({ page, posts }: Thread, host: string | undefined): boolean {
  const links = posts.flatMap((post) => subjectOf(page, post, host) ?? []);
  const pages = new Set(links.map(({ attributes }) => attributes.href?.split('#')[0]));
  return Math.min(new Set(links.map(page.textOf)).size, pages.size) > Math.max(1, MIN_LISTED * posts.length);
}

/** Whether the byline takes a name or a date out of the middle of a word. */
const splitsWord = ({ author, date }: Post) =>
  [author, date].some((field) => {
    const [before = '', after] = field?.run?.text.split(field.text) ?? [];
    return after !== undefined && LETTER.test(before.slice(-1) + after.slice(0, 1));
  });

const overlapsReply = ({ text, isBare, inner }: Post) =>
  !isBare && inner.some(({ whole }) => whole.start < text.end && whole.end > text.start);

/** The recogniser's check of its own result, before anything on the page is changed. */
export function isFaithful({ page, posts }: Thread, furniture: Map<Post, (Element | Run)[]>): boolean {
  if (posts.filter(({ accepted }) => accepted).length > 1) return false;
  // What two posts claim would be repeated, or stand under the wrong name.
  const claims = posts.flatMap((post) => [
    ...new Set(fieldsOf(post).flatMap((field) => field?.run ?? [])),
    ...post.parts,
  ]);
  // All that a post says may have been taken for a byline or a signature.
  const losesText = (post: Post) =>
    page.writing(post.text) > 0 &&
    furniture
      .get(post)
      ?.some(
        (item) => !('node' in item) && page.holds(post.body, item) && page.writing(item) >= page.writing(post.text),
      );
  return (
    new Set(claims).size === claims.length &&
    !posts.some((post) => splitsWord(post) || overlapsReply(post) || losesText(post))
  );
}
