// Finds posts by their repeated structure: like elements of writing, each with a name or a date beside it.
import { groupBy } from '../../text/group-by.js';
import type { Element } from '../../tree/nodes.js';
import type { Range } from '../totals.js';
import { closest, type ThreadPage } from './page.js';
import { declaredAuthor, Role } from './roles.js';

/** Where a post lies. */
export interface Slot {
  /** The element of its text. */
  body: Element;
  /** The text has no element of its own, so the byline is inside `body` too. */
  isBare: boolean;
  /** One element, or siblings where the byline and the text are separate rows. */
  parts: Element[];
  /** The runs of all of it, and those of what it says. */
  whole: Range;
  text: Range;
  /** Whether a name and a date stand beside the text. */
  hasName: boolean;
  hasDate: boolean;
}

const MAX_SHAPES_TRIED = 40;
/** How many rows a byline may stand from its text. */
const MAX_ROWS = 8;
/** A row with more writing than this is no byline. */
const MAX_BYLINE_WRITING = 250;
const FURNITURE_COST = 0.4;
/** A bare slot is taken only if there is no other. */
const BARE_WEIGHT = 0.5;
/** Below 1, so that many posts outweigh one long text. */
const LENGTH_EXPONENT = 0.75;
const NAMED_WEIGHT = 1.15;
/** A byline is this near to one end of a bare post, in runs. */
const BYLINE_RUNS = 5;
const COLUMN_TITLE = /^(?:posts?|messages?|beiträge|nachricht|mensajes?|entradas|articles)$/i;
const NOT_BODIES = /^(?:a|b|i|em|strong|h\d|code|ul|ol|tbody|thead|button|label|option|select|time|#.*)$/;

const isSigned = ({ hasName, hasDate }: Slot) => hasName || hasDate;

export function slotOf(page: ThreadPage, body: Element, parts: Element[]): Slot {
  const [first, last] = [parts[0] as Element, parts.at(-1) as Element];
  const whole = { start: page.rangeOf(first).start, end: page.rangeOf(last).end };
  const text = page.rangeOf(body);
  const hasName =
    page.names(whole) > page.names(text) ||
    !!closest(body, declaredAuthor, page.depthOf(body) - page.depthOf(first) + 1);
  return { body, isBare: false, parts, whole, text, hasName, hasDate: page.dates(whole) > page.dates(text) };
}

/** A bare post ends where a reply inside it begins. */
function bareSlotOf(page: ThreadPage, body: Element, next: Element | undefined): Slot {
  const { start, end } = page.rangeOf(body);
  const text = { start, end: next && page.holds(body, next) ? page.rangeOf(next).start : end };
  const ends = [
    { start, end: Math.min(text.end, start + BYLINE_RUNS) },
    { start: Math.max(start, text.end - BYLINE_RUNS), end: text.end },
  ];
  const hasName = ends.some(page.names) || !!declaredAuthor(body);
  return { body, isBare: true, parts: [body], whole: text, text, hasName, hasDate: ends.some(page.dates) };
}

/** Adds the rows before or after a slot that hold its byline, up to the first that `isTaken`. */
export function withRows(page: ThreadPage, slot: Slot, step: 1 | -1, isTaken: (row: Element) => boolean): Slot {
  let { hasName, hasDate } = slot;
  const rows: Element[] = [];
  let wanted = 0;
  for (
    let row = page.sibling(slot.parts[0] as Element, step);
    row && rows.length < MAX_ROWS;
    row = page.sibling(row, step)
  ) {
    // A date may stand in a row of its own beyond the name.
    const fits = hasName ? !hasDate && page.dates(row) && !page.writing(row) : page.writing(row) <= MAX_BYLINE_WRITING;
    if (!fits || isTaken(row)) break;
    rows.push(row);
    if (page.names(row) || (!hasDate && page.dates(row))) wanted = rows.length;
    hasName ||= page.names(row) > 0;
    hasDate ||= page.dates(row) > 0;
  }
  const parts = [...slot.parts, ...rows.slice(0, wanted)];
  return wanted ? slotOf(page, slot.body, step < 0 ? parts.reverse() : parts) : slot;
}

/** Each body takes the largest element that it shares with no other, and the rows of its byline if that has none. */
export function slotsAround(page: ThreadPage, bodies: Element[]): Slot[] {
  if (bodies.length < 2) return [];
  const isShared = (element: Element, i: number) =>
    page.holds(element, bodies[i - 1]) || page.holds(element, bodies[i + 1]);
  const slots = bodies.map((body, i) =>
    slotOf(page, body, [closest(body, ({ parent }) => isShared(parent as Element, i)) ?? body]),
  );
  const extend = (i: number, step: 1 | -1) => withRows(page, slots[i] as Slot, step, (row) => isShared(row, i));
  // Unless the first post has a row before it too, the row before a post ends the previous one.
  const hasLeadRows = extend(0, -1) !== slots[0];
  const hasEndRows = !hasLeadRows && !isSigned(slots[0] as Slot) && extend(slots.length - 1, 1) !== slots.at(-1);
  return slots.map((slot, i) => (hasLeadRows || !slot.hasName ? extend(i, hasEndRows ? 1 : -1) : slot));
}

/** The groups of like elements that may be posts' texts. An element is in one for each of its shapes. */
export function groupByShape(page: ThreadPage, candidates: Element[]): Element[][] {
  const groups = new Map<string, Element[]>();
  function add(shape: string, element: Element): void {
    const group = groups.get(shape);
    if (!group) groups.set(shape, [element]);
    else if (group.at(-1) !== element) group.push(element);
  }
  for (const element of candidates) {
    const { name, attributes } = element;
    if (
      !(page.countRuns(element) || page.is(element, Role.body)) ||
      NOT_BODIES.test(name) ||
      page.is(element, Role.signature)
    )
      continue;
    if (attributes.itemprop) add(`${name}@${attributes.itemprop}`, element);
    if (attributes.id) add(`${name}#${attributes.id.replace(/\d+/g, '')}`, element);
    const classes = attributes.class?.replace(/\d+/g, '').trim();
    add(classes ? `${name}=${classes}` : page.pathOf(element, 3), element);
    if (classes && page.is(element, Role.body | Role.post))
      for (const one of classes.split(/\s+/)) add(`.${one}`, element);
  }
  return [...groups.values()];
}

/** The outermost of a group. A list of posts may have a header and a footer that are set like one, and say the same. */
export function bodiesOf(page: ThreadPage, group: Element[]): Element[] {
  const bodies: Element[] = [];
  for (const element of group)
    if (!bodies.length || !page.holds(bodies.at(-1) as Element, element)) bodies.push(element);
  const isColumnTitle = (body: Element | undefined) =>
    body && page.countRuns(body) === 1 && COLUMN_TITLE.test(page.textOf(body));
  return isColumnTitle(bodies[0]) && isColumnTitle(bodies.at(-1)) ? bodies.slice(1, -1) : bodies;
}

function rate(page: ThreadPage, slots: Slot[]): { slots: Slot[]; score: number } {
  // Another part of the page may use the same class, and a post whose author has left may have no name.
  const places =
    slots.filter(isSigned).length > 1 ? [...groupBy(slots, ({ body }) => page.pathOf(body.parent, 2)).values()] : [];
  const isNamed = ({ body }: Slot) => page.is(body, Role.body | Role.post);
  const members = places.flatMap((place) =>
    place.filter(isSigned).length > 1 ? place : place.filter((slot) => slot.hasName && isNamed(slot)),
  );
  const signed = members.sort((a, b) => a.body.order - b.body.order).filter(isSigned);
  const [first, second] = signed;
  if (!first || !second) return { slots: [], score: 0 };
  let [score, evidence] = [0, 0];
  for (const { text, hasName, hasDate } of signed) {
    score += Math.max(0, page.writing(text) - FURNITURE_COST * page.furniture(text)) ** LENGTH_EXPONENT;
    evidence += hasName ? (hasDate ? 1 : 0.9) : 0.6;
  }
  score *= (evidence / members.length) * (first.isBare ? BARE_WEIGHT : 1);
  if (!isNamed(first)) score /= /^(?:p|li|blockquote)$/.test(first.body.name) ? NAMED_WEIGHT ** 2 : NAMED_WEIGHT;
  return { slots: members, score: score > signed.length ? score : 0 };
}

/** The likeliest series of posts that these groups make. */
export function findSeries(page: ThreadPage, groups: Element[][]): Slot[] {
  // No series scores more than its writing does, so most need not be laid out.
  const limitOf = (group: Element[]) => group.reduce((sum, body) => sum + page.writing(body) ** LENGTH_EXPONENT, 0);
  const candidates = groups.flatMap((group) => (group.length > 1 ? { group, limit: limitOf(group) } : []));
  let best = { slots: [] as Slot[], score: 0 };
  for (const { group, limit } of candidates.sort((a, b) => b.limit - a.limit).slice(0, MAX_SHAPES_TRIED)) {
    if (limit <= best.score) break;
    const layouts = [slotsAround(page, bodiesOf(page, group))];
    if (limit * BARE_WEIGHT > best.score) layouts.push(group.map((body, i) => bareSlotOf(page, body, group[i + 1])));
    for (const series of layouts.map((slots) => rate(page, slots))) if (series.score > best.score) best = series;
  }
  return best.slots;
}
