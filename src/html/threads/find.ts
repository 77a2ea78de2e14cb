// Finds a thread's title, its opening post, its series of posts and the comments on them.
import type { Element } from '../../tree/nodes.js';
import { squash } from '../metadata/text.js';
import { closest, MAX_LABEL_CHARS, type ThreadPage } from './page.js';
import { declaredAuthor, Role } from './roles.js';
import { bodiesOf, findSeries, groupByShape, type Slot, slotOf, slotsAround, withRows } from './series.js';

const MAX_TITLE_RUNS = 8;
/** A subject that only its place and its bold type give away stands this near to the first post, in runs. */
const NEAR_RUNS = 10;
const MIN_SUBJECT_WORDS = 3;
const MIN_OPENING_CHARS = 15;
const MAX_CARD_CHARS = 1500;
/** What may stand beside a link's byline and still be part of its post, such as a score. */
const MAX_BESIDE_RUNS = 2;
const COMMENTS = Role.comment | Role.replies;

/** Whether it lies in a sidebar or a list of teasers. A whole layout may be named for its sidebar. */
function isElsewhere(page: ThreadPage, element: Element): boolean {
  const isSide = (at: Element) => page.is(at, Role.elsewhere) && page.writing(at) < page.writing(page.body) / 2;
  return page.isIn(element, Role.elsewhere) && !!closest(element, isSide);
}

export const findGroups = (page: ThreadPage) =>
  groupByShape(
    page,
    page.elements.filter((element) => element.order && !isElsewhere(page, element)),
  );

/** The groups without what lies in these posts' texts, or around them. */
function apartFrom(page: ThreadPage, slots: Slot[], groups: Element[][]): Element[][] {
  const isTaken = new Uint8Array(page.elements.length);
  for (const { body } of slots) {
    isTaken.fill(1, body.order, page.endOf(body));
    for (let at = body.parent; at && isTaken[at.order] === 0; at = at.parent) isTaken[at.order] = 1;
  }
  return groups.map((group) => group.filter(({ order }) => !isTaken[order]));
}

/** Signed remarks that follow the text of a post, inside it. */
function commentsIn(page: ThreadPage, slots: Slot[], groups: Element[][]): Slot[] {
  const hosts = new Map<Element, Element>();
  for (const { body, parts } of slots) {
    for (const element of page.elements.slice(page.endOf(body), page.endOf(parts.at(-1) as Element))) {
      const section = page.near(element, COMMENTS, Number.POSITIVE_INFINITY);
      if (section && !page.holds(section, body) && page.writing(element)) hosts.set(element, body);
    }
  }
  let [best, most]: [Slot[], number] = [[], 0];
  for (const group of hosts.size ? groups : []) {
    const bodies = bodiesOf(
      page,
      group.filter((element) => hosts.has(element)),
    );
    const found = bodies.map((body, i) => {
      const others = [bodies[i - 1], bodies[i + 1], hosts.get(body)];
      const isTop = ({ name, parent }: Element) =>
        name === 'li' || others.some((other) => page.holds(parent as Element, other));
      return slotOf(page, body, [closest(body, isTop) as Element]);
    });
    const signed = found.filter(({ hasName }) => hasName);
    const score = signed.reduce((sum, { text }) => sum + page.writing(text) - page.furniture(text) / 2, 0);
    if (score > most && signed.length > found.length / 2) [best, most] = [found, score];
  }
  return best;
}

/** The series of comments inside some posts. A question's may be set differently from its answers'. */
export function findComments(page: ThreadPage, slots: Slot[], allGroups: Element[][]): Slot[][] {
  const [first] = slots;
  if (!first) return [];
  const groups = apartFrom(page, slots, allGroups);
  const comments = commentsIn(page, slots, groups);
  const missesFirst = comments[0] && page.rangeOf(comments[0].body).start >= first.whole.end;
  return missesFirst ? [comments, commentsIn(page, [first], groups)] : [comments];
}

/** A member's card and the text beside it may be like elements, each with a name in it. */
function arePartsOfOne(page: ThreadPage, [first, second, third]: Slot[]): boolean {
  const [card, text] = [first?.parts[0], second?.parts[0]];
  if (!card || !text || third || page.holds(card, text) || page.isIn(text, COMMENTS)) return false;
  const whole = page.near(page.commonAncestor(card, text), Role.post, Number.POSITIVE_INFINITY);
  return (
    !!whole && ((page.is(card, Role.person) && !page.is(text, Role.person)) || !!closest(whole, declaredAuthor, 3))
  );
}

/** The posts that stand in no other. */
export function findMain(page: ThreadPage, groups: Element[][]): Slot[] {
  const main = findSeries(page, groups);
  if (arePartsOfOne(page, main)) return [];
  const bodies = main.map(({ body }) => body);
  const comments = bodies.filter((body) => page.isIn(body, Role.comment));
  if (!comments.length || main[0]?.isBare) return main;
  // Comments may outweigh the answers that they lie in, or be set so like them that both come as one series.
  const answers = bodies.filter((body) => !page.isIn(body, Role.comment));
  const outer = answers.length
    ? slotsAround(page, answers)
    : findSeries(
        page,
        apartFrom(page, main, groups).map((group) => group.filter((body) => page.is(body, Role.body))),
      );
  const areSigned = !answers.length || outer.every(({ hasName, hasDate }) => hasName && hasDate);
  return areSigned && commentsIn(page, outer, [comments]).length > comments.length / 2 ? outer : main;
}

/** The element with the thread's subject. It comes before the text of the first post. */
export function findTitle(page: ThreadPage, pageTitle: string, first: Slot | undefined): Element | undefined {
  const declared = squash(pageTitle);
  const start = first?.whole.start ?? page.runs.length;
  let [best, most]: [Element | undefined, number] = [undefined, 0];
  for (const element of page.elements.slice(0, first?.body.order)) {
    if (!page.is(element, Role.heading | Role.title | Role.bold) || page.holds(element, first?.body)) continue;
    if (
      !page.countRuns(element) ||
      page.countRuns(element) > MAX_TITLE_RUNS ||
      page.near(element, Role.controls | Role.person, 3)
    )
      continue;
    const text = page.textOf(element);
    const key = squash(text);
    const [short, long] = key.length < declared.length ? [key, declared] : [declared, key];
    const distance = start - page.rangeOf(element).end;
    const isNear =
      distance >= 0 && distance <= NEAR_RUNS && (page.is(element, Role.title) || !page.runsOf(element)[0]?.isInLink);
    let evidence = element.name === 'h1' ? 1 : 0;
    if (short.length > 0.3 * long.length && long.includes(short))
      evidence += 3 + short.length / long.length + (page.is(element, Role.heading) ? 0.5 : 0);
    else if (isNear && text.split(' ').length >= MIN_SUBJECT_WORDS) evidence += 0.9;
    if (evidence > most) [best, most] = [element, evidence];
  }
  return best;
}

/**
 * An opening post that is set differently from its replies, or has none. It lies between the title and the `next` post.
 * Where the thread is about a link, the title is all that it says.
 */
export function findOpening(page: ThreadPage, title: Element, next: Element | undefined, isLink: boolean): Slot[] {
  const isApart = (element: Element | undefined): element is Element =>
    !!element && element.order > 0 && !page.holds(element, next);
  const signedAround = (body: Element) =>
    closest(body, (at) => page.names(at) > page.names(body) || !isApart(at.parent)) as Element;
  let [best, most]: [Slot | undefined, number] = [undefined, MIN_OPENING_CHARS];
  for (const body of page.elements.slice(page.endOf(title), next?.order)) {
    if (!page.is(body, Role.body | Role.post) || page.is(body, Role.signature | Role.title)) continue;
    const score = page.writing(body) - page.furniture(body);
    if (score < most || page.isIn(body, Role.link) || !isApart(body) || isElsewhere(page, body)) continue;
    const isSnug = (frame: Element) => page.writing(frame) < 3 * page.writing(body) + MAX_CARD_CHARS;
    const top = signedAround(body);
    const frame = closest(top, (at) => page.is(at, Role.post) && at !== body && isApart(at) && isSnug(at), 4) ?? top;
    const alone = slotOf(page, body, [frame]);
    const slot = alone.hasName ? alone : withRows(page, alone, -1, () => false);
    if (slot.hasName && isSnug(frame)) [best, most] = [slot, score];
  }
  if (best || !isLink) return best ? [best] : [];
  let frame = signedAround(title);
  while (isApart(frame.parent) && page.countRuns(frame.parent) - page.countRuns(frame) <= MAX_BESIDE_RUNS)
    frame = frame.parent;
  const slot = slotOf(page, title, [frame]);
  return slot.hasName && page.writing(frame) - page.writing(title) < MAX_LABEL_CHARS ? [slot] : [];
}
