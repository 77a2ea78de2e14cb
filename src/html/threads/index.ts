import type { Element } from '../../tree/nodes.js';
import type { PreparedPage } from '../prepare.js';
import { arePosts, isFaithful, isListing } from './evidence.js';
import { findComments, findGroups, findMain, findOpening, findTitle } from './find.js';
import { findCopies, findFurniture, findRepeatedPosts } from './furniture.js';
import { findNotices, warnOfNotices } from './missing.js';
import { ThreadPage } from './page.js';
import { makePosts, type Thread } from './post.js';
import { rewriteThread } from './rewrite.js';
import { Role } from './roles.js';
import { declaresThread, namesPeople } from './signs.js';

export interface FoundThread {
  /** The title and the posts, which extraction has to leave whole. */
  elements: ReadonlySet<Element>;
  /**
   * Gives each post its heading, and returns warnings. Unless it `keepsAll`, signatures, cards and buttons go.
   * If the result would not be faithful, the page stays as it is.
   */
  rewrite(keepsAll: boolean): string[];
}

/** More writing than this between the title and the posts is an article, and the posts are its comments. */
const MAX_LEAD_CHARS = 700;

function findThread(
  page: ThreadPage,
  pageTitle: string,
  host: string | undefined,
  isDeclared: boolean,
): Thread | undefined {
  const groups = findGroups(page);
  const main = findMain(page, groups);
  const [first] = main;
  if (!first && !isDeclared) return undefined;
  const title = findTitle(page, pageTitle, first);
  const end = first?.whole.start ?? page.runs.length;
  const headline = page.elements.find((element) => element.name === 'h1' && page.rangeOf(element).end <= end) ?? title;
  const start = headline ? Math.min(page.rangeOf(headline).end, end) : 0;
  if (!isDeclared && page.writing({ start, end }) > MAX_LEAD_CHARS) return undefined;

  const href = title && page.near(page.runsOf(title)[0]?.element ?? title, Role.link)?.attributes.href;
  const subjectUrl = host && (URL.parse(href ?? '')?.host || host) !== host ? href : undefined;
  const opening =
    title && page.rangeOf(title).start < end ? findOpening(page, title, first?.parts[0], !!subjectUrl) : [];
  const posts = makePosts(
    page,
    [opening, main].flatMap((slots) => [slots, ...findComments(page, slots, groups)]),
  );
  const thread = { page, title, subjectUrl, posts };
  return arePosts(thread, isDeclared) && !isListing(thread, host) ? thread : undefined;
}

/** The thread that a page is about, if any. The comments under an article are none. */
export function readThread(prepared: PreparedPage, url: string | undefined): FoundThread | undefined {
  const { measures, names, metadata } = prepared;
  const isDeclared = declaresThread(prepared, url ?? metadata.canonical);
  if (!isDeclared && !namesPeople(prepared)) return undefined;
  const whole = findThread(
    new ThreadPage(measures, names),
    metadata.title ?? '',
    URL.parse(url ?? '')?.host,
    isDeclared,
  );
  if (!whole) return undefined;
  const elements = new Set([whole.title ?? [], ...whole.posts.map(({ parts }) => parts)].flat());
  const repeated = findRepeatedPosts(whole);
  const thread = { ...whole, posts: whole.posts.filter((post) => !repeated.has(post)) };
  const furniture = findFurniture(thread);
  if (!isFaithful(thread, furniture)) return { elements, rewrite: () => [] };
  return {
    elements,
    rewrite(keepsAll) {
      const notices = findNotices(keepsAll ? whole : thread);
      const removed = [findCopies(whole, elements), ...[...repeated].map(({ parts }) => parts), ...furniture.values()];
      if (keepsAll) rewriteThread(whole);
      else rewriteThread(thread, { removed: removed.flat(), notices });
      return warnOfNotices(notices);
    },
  };
}
