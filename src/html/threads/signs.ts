// A quick look at whether a page may be a thread, which spares most pages the search for posts.
import { groupBy } from '../../text/group-by.js';
import { type Element, textOf } from '../../tree/nodes.js';
import { findAncestor, named, shortText } from '../../tree/search.js';
import { inPageOrder } from '../page-index.js';
import type { PreparedPage } from '../prepare.js';
import { Totals } from '../totals.js';
import { declaredAuthor, PROFILE_ADDRESS } from './roles.js';

/** The one pattern for a discussion's address. It is a hint, which the page has to bear out. */
export const FORUM_ADDRESS = new RegExp(
  [
    '\\/\\/(?:[^/]*\\.)?(?:[\\w-]*forums?|foros?|bbs|boards?|community|discuss(?:ions?)?|answers)\\.[^/]+\\/.',
    '\\/(?:(?:[\\w-]+-)?forums?|foros?|threads?|discuss(?:ions?)?|community)\\/.',
    '(?:view|show)(?:thread|topic|_bug)|thread-\\d|[?&;](?:topic|tid)=\\d|\\/item\\?id=\\d',
    '\\/(?:t|d|topics?|questions?|issues|pull|merge_requests)\\/(?:[^/]+\\/)?\\d+(?:[-/?#.]|$)',
    '\\/support\\/topic\\/[^/]',
    '\\/comments(?:\\/[a-z\\d]+(?:\\/|$)|\\?)',
  ].join('|'),
  'i',
);
const THREAD_TYPE = /DiscussionForumPosting|QAPage/;
const OTHER_TYPE = /"@type":\s*\[?\s*"(?:\w*Article|BlogPosting|Product)"/;
const FORUM_SOFTWARE =
  /^(?:discourse|vbulletin|phpbb|mybb|discuz|xenforo|nodebb|flarum|vanilla|woltlab|simple machines)/i;
const NAMES_PERSON = /author|autor|auteur|user|profile|poster|creator|member|nick|vcard|byline|pseudo|postleft/i;
const MAX_CARD_CHARS = 120;
/** With more text than this before its first name, a page is an article. A question may be signed below. */
const MAX_LEAD_CHARS = 2000;
/** So it is if this much, and this share of all between its names, lies between two of them. */
const [MAX_GAP_CHARS, MAX_GAP_SHARE] = [4000, 0.8];
const MIN_SIGNED_SHARE = 0.1;

/** Widgets have gathered the JSON-LD in the head. */
const hasLinkedData = (head: Element, type: RegExp) =>
  head.children.some(
    (node) => node.type === 'element' && node.attributes.type?.includes('ld+json') && type.test(textOf(node)),
  );

/** Whether its address, software or schema.org type is a forum's. */
export function declaresThread({ index, head, measures }: PreparedPage, url = ''): boolean {
  const isSoftware = ({ attributes }: Element) =>
    attributes.name === 'generator' && FORUM_SOFTWARE.test(attributes.content ?? '');
  return (
    FORUM_ADDRESS.test(url) ||
    index.byTag('meta').some(isSoftware) ||
    hasLinkedData(head, THREAD_TYPE) ||
    index.byAttribute('itemtype').some((item) => THREAD_TYPE.test(item.attributes.itemtype ?? '') && measures.has(item))
  );
}

/** Whether one template names several people, with the page's text spread between them. */
export function namesPeople({ index, head, measures }: PreparedPage): boolean {
  // On an article or a product, the names are those of its comments or reviews.
  if (hasLinkedData(head, OTHER_TYPE)) return false;
  const people = inPageOrder([
    index.byClass(NAMES_PERSON),
    index.byAttribute('itemprop').filter(({ attributes }) => NAMES_PERSON.test(attributes.itemprop ?? '')),
    index.byAttribute('author', 'data-author', 'data-username'),
    index.byTag('a').filter(({ attributes }) => PROFILE_ADDRESS.test(attributes.href ?? '')),
  ]).filter((person) => measures.has(person) && !findAncestor(person, named('nav', 'select', 'button')));
  let chars: Totals | undefined;
  function charsBefore(element: Element): number {
    chars ??= new Totals(measures.texts, ({ value, parent }) => (parent?.name === 'a' ? 0 : value.trim().length));
    return chars.between(0, measures.textsOf(element).start);
  }
  const headline = index.byTag('h1').find((heading) => measures.has(heading));
  const templateOf = (person: Element) =>
    declaredAuthor(person) ? '' : (person.attributes.itemprop ?? person.attributes.class ?? 'a');
  return [...groupBy(people, templateOf).values()].some((group) => {
    const names =
      group.length > 1 ? group.map((person) => declaredAuthor(person) ?? shortText(person, MAX_CARD_CHARS)) : [];
    if (new Set(names.filter(Boolean)).size < 2) return false;
    const places = group.filter((_, i) => names[i]).map(charsBefore);
    const [first = 0] = places;
    const span = (places.at(-1) as number) - first;
    const widest = Math.max(MAX_GAP_CHARS, MAX_GAP_SHARE * span);
    return (
      first - (headline ? charsBefore(headline) : 0) <= MAX_LEAD_CHARS &&
      span >= MIN_SIGNED_SHARE * (chars?.all ?? 0) &&
      places.every((place, i) => place - (places[i - 1] ?? place) <= widest)
    );
  });
}
