// Puts the written posts in the places of a page's own.
import { become, discard, sweep } from '../../tree/edit.js';
import { createElement, createText, type Element, textOf } from '../../tree/nodes.js';
import { childElements, find } from '../../tree/search.js';
import { namesOf } from '../../tree/tags.js';
import { fieldsOf } from './byline.js';
import type { Notice } from './missing.js';
import { closest, type Run, type ThreadPage } from './page.js';
import type { Post, Thread } from './post.js';
import { Role } from './roles.js';
import { type PostData, writePosts } from './write.js';

const ITEMS = namesOf('thead tbody tfoot tr td th li dd dt');
const FRAMES = namesOf('table thead tbody tfoot tr td th ul ol li dl dd blockquote span font a b center');
const POST_ID =
  /^(?:[a-z_-]*(?:post|comment|answer|msg|message|reply|issue|entry|pid|discussion|note)[a-z_-]*|[pcmr]|t[13]_\w+)?[-_]?\d+(?:_\d+)?$|^(?:question|t[13]_\w+)$/i;
const MAX_IDS = 6;
const QUOTE_LABEL = /^(?:quote|zitat|citation|cita|引用):?$/i;
const QUOTE_PART = /head|title|author|cite|attribution|control|expand/i;
const MAX_QUOTE_LABEL_RUNS = 6;

/** The ids that links to a post use, its permalink's first. */
function idsOf(page: ThreadPage, { spine, parts, elements }: Post): string[] {
  const idOf = ({ name, attributes }: Element) => attributes.id ?? (name === 'a' ? attributes.name : undefined) ?? [];
  const anchors = [parts[0], spine.at(-1)]
    .flatMap((top) => page.sibling(top as Element, -1) ?? [])
    .filter((anchor) => !page.countRuns(anchor));
  const own = spine.toReversed().flatMap(idOf);
  const ids = [...own, ...[...anchors, ...elements].flatMap(idOf)].filter((id) => POST_ID.test(id));
  const linked = new Set(elements.flatMap(({ attributes }) => attributes.href?.match(/#([\w-]+)$/)?.[1] ?? []));
  // Stack Exchange links to a comment by an id that no element has.
  const permalinks = [...linked].filter((id) => /^comment\d+_\d+$/.test(id));
  return [
    ...new Set([...ids.filter((id) => linked.has(id)), ...permalinks, ...ids, ...own.filter((id) => /\d/.test(id))]),
  ].slice(0, MAX_IDS);
}

/** Many boards draw a quote with a `div`. */
function markQuotes(page: ThreadPage, { body }: Post): void {
  for (const element of page.within(body).slice(1)) {
    if (!/^(?:div|aside|fieldset)$/.test(element.name) || !page.countRuns(element)) continue;
    const label = page.runs[page.rangeOf(element).start] as Run;
    const isLabelled =
      label.element.parent === element && QUOTE_LABEL.test(label.text) && childElements(element).length === 2;
    if (!isLabelled && !(page.is(element, Role.quote) && !QUOTE_PART.test(element.attributes.class ?? ''))) continue;
    // A quote's frame and its text may both be named so.
    const isSameQuote = (other: Element) =>
      other !== body &&
      other.name === 'blockquote' &&
      Math.abs(page.countRuns(other) - page.countRuns(element)) <= MAX_QUOTE_LABEL_RUNS;
    if (!closest(element, isSameQuote, 4) && !find(element, isSameQuote, 2)) element.name = 'blockquote';
  }
}

/** Takes what the byline says out of the places where the page said it. */
function removeFields(page: ThreadPage, post: Post): void {
  for (const field of fieldsOf(post)) {
    if (!field?.run) continue;
    const { node, text, element } = field.run;
    const line = node.value.replace(/\s+/g, ' ');
    node.value = line.replace(line.includes(field.text) ? field.text : text, '');
    const link = page.near(element, Role.link);
    if (link && page.countRuns(link) === 1 && !node.value.trim()) link.name = 'span';
  }
}

/** Makes plain blocks of the tables, lists and the like that lay out a post. */
function unframe(element: Element | undefined): void {
  function flatten(frame: Element): void {
    const isGroup = /^(?:t(?:able|head|body|foot|r)|[uod]l)$/.test(frame.name);
    frame.name = 'div';
    if (isGroup) for (const child of childElements(frame)) if (ITEMS.has(child.name)) flatten(child);
  }
  for (let at = element; at; at = at.parent) if (FRAMES.has(at.name)) flatten(at);
}

/** Moves an element's content into a new one, and leaves it to be swept away. */
function take(element: Element): Element {
  const moved = createElement(FRAMES.has(element.name) ? 'div' : element.name, element.attributes, element.children);
  moved.notes = element.notes;
  discard(element);
  return moved;
}

/** What `article` mode takes out, and the notices of missing posts that it restates. */
interface Trimming {
  removed: (Element | Run)[];
  notices: Notice[];
}

/** Without `trimming`, the posts get their headings and their nesting, and no word is removed. */
export function rewriteThread({ page, posts, title, subjectUrl: href }: Thread, trimming?: Trimming): void {
  const subject =
    trimming && title ? [createElement('h1', { id: title.attributes.id }, [createText(textOf(title))])] : [];
  const written = new Map<Post, Required<Pick<PostData, 'replies' | 'gaps'>> & PostData>();
  for (const post of posts) {
    const { author, date, exactDate, score, accepted, answers, body } = post;
    const time = (trimming && exactDate) ?? date?.text;
    const data = {
      author: author?.text,
      time,
      score: score?.text,
      accepted: !!accepted,
      answers: trimming && answers,
      ids: idsOf(page, post),
      body: [],
      replies: [],
      gaps: [],
    };
    written.set(post, data);
    if (post.parent) written.get(post.parent)?.replies.push(data);
    markQuotes(page, post);
    unframe(body.name === 'pre' ? body.parent : body);
    removeFields(page, post);
  }
  for (const { element, text, post } of trimming?.notices ?? []) {
    if (post) written.get(post)?.gaps.push(text);
    discard(element);
  }
  for (const item of trimming?.removed ?? []) {
    if ('node' in item) item.node.value = ' ';
    else discard(item);
  }
  const holder = posts.find(({ parent, parts }) => !parent && parts.some((part) => page.holds(part, title)));
  if (title && subject.length) {
    const address = href ? [createElement('p', {}, [createElement('a', { href }, [createText(href)])])] : [];
    unframe(title.parent);
    become(title, 'div', holder ? address : [...subject, ...address]);
  }
  for (const [post, data] of written) data.body = post.parts.map(take);
  for (const [post, data] of written) {
    if (post.parent) continue;
    // No other author's heading comes before the first, so with no person and no time it needs none.
    const isPlain = post === posts[0] && !data.author && !data.time && !data.replies.length;
    become(post.parts[0] as Element, 'div', [
      ...(post === holder ? subject : []),
      ...(isPlain ? data.body : writePosts([data])),
    ]);
  }
  sweep(page.body);
}
