// Who wrote each post and when, and what its readers made of it.
import { groupBy } from '../../text/group-by.js';
import type { Element } from '../../tree/nodes.js';
import { firstOf } from '../metadata/text.js';
import { findDate, hasYear } from './dates.js';
import { closest, MAX_LABEL_CHARS, MAX_NAME_CHARS, NEAR, type Run, type ThreadPage } from './page.js';
import type { Post } from './post.js';
import { declaredAuthor, Role } from './roles.js';
import { votesOf } from './write.js';

/** Something that a byline says, and the run that it was read from. */
interface Field {
  text: string;
  run?: Run;
}

export interface Byline {
  author?: Field;
  date?: Field;
  /** The date that the markup gives, where readers see "3 hours ago". */
  exactDate?: string;
  score?: Field;
  accepted?: Field;
  /** The author of the post that it says it answers. */
  answers?: string;
}

const EDITED = /\b(?:edit(?:ed)?|modifi(?:ed|é)|updated|bearbeitet|geändert|editado)(?!\p{L})|编辑/iu;
const POSTED = /\b(?:asked|answered|posted|commented|opened|wrote|written|replied)\b|发表于/i;
const MEMBER_SINCE =
  /join|regist|since|\bseit\b|dabei|inscri|mitglied|\bmember:|last (?:seen|active|visit|online|login)|anmeld|angemeldet|注册|登录/i;
const POINTS_AT_ANOTHER =
  /(?:reply(?:ing)? to|replied to|response to|antwort (?:auf|an)|liked by|thanked by|回复|@):?$/i;
const IN_REPLY_TO = /^(?:in (?:reply|response) to|repl(?:ying|ied) to|als antwort auf|en réponse à):?(?: |$)/i;
const NOT_A_NAME =
  /^(?:by|von|par|de|on|at|am|says?|said|wrote|posted(?: by)?|from|re|op|pm|author|autor|user|profile?|view profile|offline|online|(?:senior |junior |new |active |well-known )?members?|moderator|admin(?:istrator)?s|quote|reply|follow|report|share|edit(?:ed)?|asked|answered|commented|posts?|#\d+|https?:.*|.*:|.*: .*|(?:comment|post|reply) #?\d+|[\d.,]+ (?:posts?|beiträge|messages|points?))$/i;
const BEFORE_NAME = /^(?:(?:posted |written |geschrieben )?(?:by|von|par):? |[–—-] |@|\/?u\/)/i;
const AFTER_NAME = /(?: (?:says|said|wrote|schrieb|on|am))?[\s:,»·•|–-]*$/i;
const SCORE = /^([+−-]?\d[\d,.]*k?) ?(points?|(?:up)?votes?|likes?|kudos)?$/i;
const ACCEPTED =
  /^[✓✔✅ ]*(?:accepted(?: answer| solution)?|(?:the )?solution|(?:best|verified|correct|chosen) (?:answer|reply)|marked as (?:the )?(?:answer|solution)(?: by .*)?|answer selected by.*|beste antwort|lösung|最佳答案|已采纳)$/i;
const ISO_DAY = /^(?:19|20)\d\d-\d\d-\d\d/;
const DATE_ATTRIBUTES = ['datetime', 'title', 'data-datetime', 'data-timestamp'];
const MAX_NAME_WORDS = 5;
/** The least evidence for a name: bold or linked, and in the same place in most posts. */
const MIN_NAME_EVIDENCE = 2.5;
/** A date and a name in so few runs are one statement, such as "edited May 8 by ann". */
const STATEMENT_RUNS = 8;
const ABOUT_OTHERS = Role.others | Role.quote;

export const fieldsOf = ({ author, date, score, accepted }: Post) => [author, date, score, accepted];

/** The nearest element with one of these roles around a run, short of those that hold the post's text. */
export function roleAround(
  page: ThreadPage,
  { body }: Post,
  { element }: Run,
  roles: number,
  levels = Number.POSITIVE_INFINITY,
) {
  const found = page.near(element, roles, levels);
  return found && !page.holds(found, body) ? found : undefined;
}

const levelsInside = (page: ThreadPage, { frame }: Post, { element }: Run) =>
  page.depthOf(element) - page.depthOf(frame);

const attributeOf = ({ spine }: Post, ...names: string[]) =>
  firstOf(spine, ({ attributes }) => firstOf(names, (name) => attributes[name]?.trim()));

function nameIn(page: ThreadPage, { text, date, element, isInLink }: Run): string | undefined {
  if (text.length > MAX_LABEL_CHARS || (date && !BEFORE_NAME.test(text))) return undefined;
  // A member may go by a number.
  if (SCORE.test(text) && !(isInLink && /^\d{3,}$/.test(text) && page.near(element, Role.name, 2))) return undefined;
  const label = (date ? text.slice(0, text.indexOf(date)) : text).replace(BEFORE_NAME, '');
  const name = label.replace(AFTER_NAME, '');
  const isPlausible =
    name.length <= MAX_NAME_CHARS && name.split(' ').length <= MAX_NAME_WORDS && /[\p{L}\d]/u.test(name);
  return isPlausible && !NOT_A_NAME.test(label) && (name === label || !NOT_A_NAME.test(name)) ? name : undefined;
}

/** Whether the statement that leads up to a run is about an edit. */
function followsEdit(page: ThreadPage, runs: Run[], index: number): boolean {
  const own = runs[index] as Run;
  for (const run of runs.slice(Math.max(0, index - 3), index + 1).reverse()) {
    if (
      POSTED.test(run.text) ||
      (run !== own && page.countRuns(page.commonAncestor(own.element, run.element)) > STATEMENT_RUNS)
    )
      return false;
    // A link's text may be any subject, and "Edit" is a button.
    if (run.isInLink ? /^edited\b/i.test(run.text) : EDITED.test(run.text)) return !/^edit$/i.test(run.text);
  }
  return false;
}

function nameEvidence(page: ThreadPage, post: Post, index: number): number {
  const [before, run, after] = [post.runs[index - 1]?.text ?? '', post.runs[index] as Run, post.runs[index + 1]];
  const { element, text } = run;
  const inside = levelsInside(page, post, run);
  const near = (test: (at: Element) => unknown) => closest(element, test, Math.min(inside, NEAR));
  const nearest = near((at) => page.is(at, Role.person | Role.name | Role.detail | Role.date));
  // The heading of a member's card is the name, even inside a span that colours it by rank.
  const headsCard = near((at) => page.is(at, Role.heading) && page.is(at, Role.person) && !page.is(at, Role.detail));
  let evidence = page.near(element, Role.person, inside) ? 2 : 0;
  if (nearest)
    evidence += page.is(nearest, Role.name) || headsCard ? 2 : page.is(nearest, Role.detail | Role.date) ? -2 : 0.5;
  if (near(({ attributes }) => /author|creator/.test(attributes.itemprop ?? ''))) evidence += 1;
  if (run.isInLink || near((at) => page.is(at, Role.bold | Role.heading))) evidence += 1;
  if (/^(?:\w+ )?(?:by|von|par):? /i.test(text) || /(?:^| )(?:by|von|par):?$/i.test(before)) evidence += 1;
  else if (after?.date) evidence += 0.75;
  if (roleAround(page, post, run, ABOUT_OTHERS)) evidence -= 4;
  if (POINTS_AT_ANOTHER.test(before) || followsEdit(page, post.runs, index)) evidence -= 6;
  // The letters in an avatar.
  return /^(?:.|[A-Z]{2})$/.test(text) ? evidence - 3 : evidence;
}

/** A name stands in the same place in most posts, and unlike a label it changes. */
function findAuthors(page: ThreadPage, posts: Post[]): (Field | undefined)[] {
  const candidates = posts.map((post) =>
    post.runs.flatMap((run, index) => {
      const text = nameIn(page, run);
      return text ? { text, run, post, evidence: nameEvidence(page, post, index) } : [];
    }),
  );
  for (const place of groupBy(candidates.flat(), ({ run }) => page.pathOf(run.element, 3)).values()) {
    const texts = place.filter(({ post }, i) => post !== place[i - 1]?.post).map(({ text }) => text);
    const change = new Set(texts).size > 1 ? 1 : texts.length > 2 ? -1.5 : 0.5;
    for (const candidate of place) candidate.evidence += texts.length / posts.length + change;
  }
  return candidates.map((own, i) => {
    const declared = firstOf((posts[i] as Post).spine, declaredAuthor);
    if (declared) return own.find(({ text }) => text === declared) ?? { text: declared };
    own.forEach((candidate, order) => {
      candidate.evidence -= 0.1 * Math.min(order, 10);
    });
    return own.sort((a, b) => b.evidence - a.evidence).find(({ evidence }) => evidence >= MIN_NAME_EVIDENCE - 0.01);
  });
}

function exactDateOf(element: Element): string | undefined {
  const dayOf = ({ attributes }: Element) => firstOf(DATE_ATTRIBUTES, (name) => attributes[name]?.match(ISO_DAY)?.[0]);
  const dated = closest(element, dayOf, 3);
  const date = dated ? dayOf(dated) : findDate(element.attributes.title?.slice(0, MAX_LABEL_CHARS) ?? '');
  return date && hasYear(date) ? date : undefined;
}

function isJoiningDate({ text, date = text, element }: Run, before: Run | undefined): boolean {
  const label = text.slice(0, text.indexOf(date)) || (before && !before.isInLink ? before.text : '');
  return MEMBER_SINCE.test(label) || /join|regist/i.test(element.attributes.class ?? '');
}

/** The date in a post's markup, for pages whose scripts write it out. */
function declaredDate(page: ThreadPage, post: Post): string | undefined {
  const noted = firstOf([...post.spine, ...post.elements], ({ notes }) => notes?.published);
  const declared = (noted ?? attributeOf(post, 'created-timestamp', 'data-created', 'created'))?.match(ISO_DAY)?.[0];
  return (
    declared ??
    firstOf(
      post.elements.filter((at) => page.is(at, Role.date) && !page.countRuns(at)),
      exactDateOf,
    )
  );
}

function dateOf(page: ThreadPage, post: Post): Pick<Byline, 'date' | 'exactDate'> {
  const { runs } = post;
  let [best, most] = [-1, -1];
  runs.forEach((run, index) => {
    const { element, text } = run;
    if (!run.date && !(page.is(element, Role.date) && text.length <= MAX_NAME_CHARS && exactDateOf(element))) return;
    if (
      roleAround(page, post, run, ABOUT_OTHERS, NEAR) ||
      followsEdit(page, runs, index) ||
      isJoiningDate(run, runs[index - 1])
    )
      return;
    const hasTime = /\d:\d\d/.test(`${text} ${runs[index + 1]?.text}`);
    const evidence =
      (page.near(element, Role.date, 2) ? 1 : 0) +
      (hasTime || POSTED.test(`${runs[index - 1]?.text} ${text}`) ? 1 : 0) +
      (page.near(element, Role.person, 2 * NEAR) ? 0 : 0.5);
    if (evidence > most) [best, most] = [index, evidence];
  });
  const run = runs[best];
  if (!run) return { exactDate: declaredDate(page, post) };
  const date = { text: run.date ?? run.text, run };
  if (hasYear(date.text)) return { date };
  // Some boards set the year apart.
  const year = /^,? ?((?:19|20)\d\d)\b/.exec(`${runs[best + 1]?.text}${runs[best + 2]?.text ?? ''}`)?.[1];
  return { date, exactDate: exactDateOf(run.element) ?? declaredDate(page, post) ?? (year && `${date.text}, ${year}`) };
}

function findAnswered({ runs }: Post): string | undefined {
  const index = runs.findIndex(({ text }) => IN_REPLY_TO.test(text));
  const name = index < 0 ? '' : runs[index]?.text.replace(IN_REPLY_TO, '') || runs[index + 1]?.text;
  return name?.match(/^@?(?!(?:this|the|thread|topic|post)\b)(.{1,50})$/i)?.[1];
}

function findScore(page: ThreadPage, post: Post): Field | undefined {
  const found = post.runs.flatMap((run) => {
    const [, amount, unit] = SCORE.exec(run.text) ?? [];
    if (!amount || /^0 like/i.test(run.text)) return [];
    const inside = levelsInside(page, post, run);
    // A member's points are not the post's.
    if (closest(run.element, (at) => page.is(at, Role.person) && page.countRuns(at) > 1, Math.min(inside, 2 * NEAR)))
      return [];
    return unit || page.near(run.element, Role.score, Math.min(inside, 3))
      ? { text: unit ? run.text : votesOf(amount), run }
      : [];
  });
  const declared = attributeOf(post, 'score', 'data-score') ?? '';
  if (SCORE.test(declared) && declared !== '0')
    return found.find(({ text }) => text.startsWith(`${declared} `)) ?? { text: votesOf(declared) };
  // Some pages hold the score for each way that the reader might vote, the plain one in the middle.
  return found[found.length === 3 ? 1 : 0];
}

function findAccepted(page: ThreadPage, { runs, elements }: Post): Field | undefined {
  const run = runs.find(
    ({ text, element }) =>
      ACCEPTED.test(text) && !page.is(element, Role.controls | (/ as /.test(text) ? 0 : Role.detail)),
  );
  const isLabelled = ({ name, attributes: { 'aria-label': label, title, alt } }: Element) =>
    name !== 'button' && ACCEPTED.test(label ?? title ?? alt ?? '');
  return run || elements.some(isLabelled) ? { text: 'accepted', run } : undefined;
}

/** Gives each post of one series its byline. */
export function readBylines(page: ThreadPage, posts: Post[]): void {
  const authors = findAuthors(page, posts);
  const scores = posts.map((post) => findScore(page, post));
  const isScored = scores.some((score) => score && !score.text.startsWith('0 '));
  // A class of the post itself is surer than a label, which may be a button's or lead to another post.
  const isOnFew = (marks: unknown[]) =>
    marks.some(Boolean) && marks.filter(Boolean).length <= Math.max(1, posts.length / 2);
  const labels = posts.map((post) => findAccepted(page, post));
  const named = posts.map(({ spine }, i) =>
    spine.some((at) => page.is(at, Role.accepted)) ? (labels[i] ?? { text: 'accepted' }) : undefined,
  );
  const marks = [named, labels].find(isOnFew);
  posts.forEach((post, i) => {
    const byline: Byline = {
      author: authors[i],
      score: isScored ? scores[i] : undefined,
      accepted: marks?.[i],
      answers: findAnswered(post),
    };
    Object.assign(post, byline, dateOf(page, post));
  });
}
