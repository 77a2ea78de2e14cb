import { escapeText } from '../markdown/escape.js';
import { groupBy } from '../text/group-by.js';
import type { Place, Places } from './places.js';
import { shortened } from './sections.js';
import { type Budget, estimateTokens, remedyOf, spend, spendInPlaceOf } from './tokens.js';

const MAX_HEADINGS = 500;
const MAX_ID_CHARS = 200;
const MAX_ENTRY_CHARS = 80;
/** An id that reads the same in Markdown, and to the end of which one can tell. */
const PLAIN_ID = /^[\p{L}\p{N}_.:-]{1,80}$/u;
/** The lines and the list of headings share a reply's tokens. The lines go first: they cost less, and every client shows them. */
const LINES_TOKEN_SHARE = 0.7;

export interface OutlineOptions {
  head: string;
  /** Where the body starts in the whole document. */
  bodyOffset: number;
  budget: Budget;
  /** How many levels of nesting to show. */
  depth?: number;
}

/** A section as callers see it, with offsets in the whole document. */
export function summaryOf(
  { heading, level, slug, ids = [], start, end }: Omit<Place, 'ids'> & Partial<Place>,
  bodyOffset: number,
) {
  const id = ids.find(({ length }) => length <= MAX_ID_CHARS);
  return {
    heading,
    level,
    slug,
    ...(id && { id }),
    start: start + bodyOffset,
    end: end + bodyOffset,
    chars: end - start,
  };
}

export interface Line {
  /** Markdown, with its line end. */
  text: string;
  /** What it names, unless it only counts what is left out. `slug` is what `section` takes. */
  names?: ReturnType<typeof summaryOf>;
}

/** The room for lines, and the front matter if it leaves enough of that. */
export function roomOf({ head, budget }: OutlineOptions): { head: string; budget: Budget } {
  const room = { ...budget, tokens: budget.tokens * LINES_TOKEN_SHARE };
  return { head: head.length < room.chars / 2 && spend(room, head) ? head : '', budget: room };
}

/** An outline of lines that fit. A `warning` says that some which were asked for are left out. */
export function outlineOfLines(lines: Line[], options: OutlineOptions, warning?: string, wanted = lines) {
  const textOf = (some: Line[]) => some.map(({ text }) => text).join('');
  const markdown = (roomOf(options).head + textOf(lines)).slice(0, options.budget.chars);
  const all = wanted.flatMap(({ names }) => names ?? []);
  const room = { chars: Number.POSITIVE_INFINITY, tokens: options.budget.tokens - estimateTokens(markdown) };
  const shallowest = all.toSorted((a, b) => a.level - b.level).slice(0, MAX_HEADINGS);
  const misfit = shallowest.findIndex((heading) => !spend(room, `${JSON.stringify(heading)},`));
  const listed = new Set(misfit < 0 ? shallowest : shallowest.slice(0, misfit));
  return {
    markdown,
    /** The size with no line left out. */
    totalChars: wanted === lines ? markdown.length : options.head.length + textOf(wanted).length,
    truncated: warning !== undefined,
    headings: all.filter((heading) => listed.has(heading)),
    headingsTruncated: listed.size < all.length,
    warnings: warning ? [warning] : [],
  };
}

export type Outline = ReturnType<typeof outlineOfLines>;

/** What a page's headings, a file's values and a site's pages have in common. The root has no line, and its children have depth 0. */
interface Tree<Node> {
  root: Node;
  /** Those that matter most first. `depth` is theirs. */
  childrenOf(node: Node, depth: number): Node[];
  /** What a node takes when so many of its children are shown. */
  lineOf(node: Node, depth: number, shown: number): string;
  /** None of a node's children is shown without the others. */
  opensWhole?: boolean;
  /** Nodes that lead nowhere while they are closed. */
  opensFirst?(node: Node): boolean;
}

/** How many children of each node to show. Opens level by level, and small groups first, so that most of them open. */
export function fitOutline<Node>(tree: Tree<Node>, room: Budget): Map<Node, number> {
  const { root, childrenOf, lineOf, opensWhole, opensFirst = () => false } = tree;
  const counts = new Map<Node, number>();
  let budget = room;

  function showMore(node: Node, depth: number, children: Node[]): boolean {
    const count = counts.get(node) ?? 0;
    const ownLine = (shown: number) => (node === root ? '' : lineOf(node, depth - 1, shown));
    const trial = { ...budget };
    const fits =
      spendInPlaceOf(trial, ownLine(count), ownLine(count + children.length)) &&
      children.every((child) => spend(trial, lineOf(child, depth, 0)));
    if (!fits) return false;
    budget = trial;
    counts.set(node, count + children.length);
    return true;
  }

  for (let level = [root], depth = 0; level.length > 0; depth++) {
    const groups = level
      .map((node) => ({ node, children: childrenOf(node, depth) }))
      .filter(({ children }) => children.length > 0)
      .sort((a, b) => Number(opensFirst(b.node)) - Number(opensFirst(a.node)) || a.children.length - b.children.length);
    const closed = groups.filter(({ node, children }) => !showMore(node, depth, children));
    if (!opensWhole && closed.length > 0) {
      // What room is left goes round the large groups, before any deeper level has some.
      for (let turn = 0, takers = closed; takers.length > 0; turn++) {
        takers = takers.filter(
          ({ node, children }) => turn < children.length && showMore(node, depth, children.slice(turn, turn + 1)),
        );
      }
      break;
    }
    level = groups.flatMap(({ node, children }) => (counts.has(node) ? children : []));
  }
  return counts;
}

/** The outline of a document's sections, or of the sections and entries within one place. */
export function outlineWithin({ all, sections }: Places, within: Place | undefined, options: OutlineOptions): Outline {
  const { bodyOffset, depth: maxDepth = Number.POSITIVE_INFINITY } = options;
  const inside = within ? all.filter(({ start }) => start >= within.start && start < within.end) : sections;
  const covered = within && !inside.length ? [within] : inside;
  /** Of each place, its position among all, and that of the last one within it. */
  const spans = new Map<Place | undefined, { first: number; last: number }>();
  for (const [first, place] of covered.entries()) {
    spans.set(place, { first, last: first });
    for (let above = place.parent; spans.has(above); above = above?.parent)
      Object.assign(spans.get(above) ?? {}, { last: first });
  }
  const children = groupBy(covered, ({ parent }) => (spans.has(parent) ? parent : undefined));
  const childrenOf = (place: Place | undefined, depth: number) => (depth < maxDepth && children.get(place)) || [];

  /** It counts the lines that it stands for, when only so many of its children are shown. */
  function lineOf(place: Place, depth: number, shown: number): Line {
    const names = summaryOf(place, bodyOffset);
    const { heading, level, slug, id, start, end, chars } = names;
    const title = place.kind ? escapeText(shortened(heading, MAX_ENTRY_CHARS)) : `H${level} ${escapeText(heading)}`;
    const name = place.kind && id && PLAIN_ID.test(id) ? id : slug;
    const next = spans.get(children.get(place)?.[shown]);
    const hidden = next ? `, ${(spans.get(place)?.last ?? 0) + 1 - next.first} hidden` : '';
    return { text: `${'  '.repeat(depth)}- ${title} (#${name}, ${start}-${end}, ${chars} chars${hidden})\n`, names };
  }
  const counts = fitOutline<Place | undefined>(
    { root: undefined, childrenOf, lineOf: (place, depth, shown) => lineOf(place as Place, depth, shown).text },
    roomOf(options).budget,
  );
  function linesOf(isFitted: boolean, place?: Place, depth = -1): Line[] {
    const own = childrenOf(place, depth + 1).slice(0, isFitted ? (counts.get(place) ?? 0) : undefined);
    const below = own.flatMap((child) => linesOf(isFitted, child, depth + 1));
    return place ? [lineOf(place, depth, own.length), ...below] : below;
  }
  const [shown, wanted] = [linesOf(true), linesOf(false)];

  const what = covered.some(({ kind }) => kind) ? 'headings and entries' : 'headings';
  const leftOut = wanted.length - shown.length;
  const warning = `The outline leaves out ${leftOut} of ${wanted.length} ${what}, deepest first. Add section to see those within one. ${remedyOf(options.budget)} for more.`;
  const outline = outlineOfLines(shown, options, leftOut ? warning : undefined, wanted);
  return covered.length
    ? outline
    : { ...outline, warnings: ['The document has no headings. Read it whole, or use query.'] };
}
