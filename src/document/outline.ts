import { escapeText } from '../markdown/escape.js';
import type { Section } from './sections.js';
import { type Budget, spend } from './tokens.js';

const MAX_HEADINGS = 500;
const MAX_ID_CHARS = 200;
/** The lines and the list of headings share a reply's tokens. The lines go first: they cost less, and every client shows them. */
const LINES_TOKEN_SHARE = 0.7;

export interface OutlineHeading {
  heading: string;
  level: number;
  slug: string;
  id?: string;
  start: number;
  end: number;
  chars: number;
}

export interface Outline {
  markdown: string;
  /** The size with no line left out. */
  totalChars: number;
  linesLeftOut: number;
  headings: OutlineHeading[];
  headingsTruncated: boolean;
}

export interface OutlineOptions {
  head: string;
  /** Where the body starts in the whole document. */
  bodyOffset: number;
  budget: Budget;
}

/** A section as callers see it, with offsets in the whole document. */
export function summaryOf({ heading, level, slug, ids, start, end }: Section, bodyOffset: number): OutlineHeading {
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

export function outlineOf(sections: Section[], { head, bodyOffset, budget }: OutlineOptions): Outline {
  const depths = new Map<Section | undefined, number>();
  const entries = sections.map((section) => {
    const depth = (depths.get(section.parent) ?? -1) + 1;
    depths.set(section, depth);
    const summary = summaryOf(section, bodyOffset);
    const { heading, level, slug, start, end, chars } = summary;
    const line = `${'  '.repeat(depth)}- H${level} ${escapeText(heading)} (#${slug}, ${start}-${end}, ${chars} chars)\n`;
    return { depth, summary, line };
  });

  const lineBudget = { ...budget, tokens: budget.tokens * LINES_TOKEN_SHARE };
  const shownHead = spend(lineBudget, head) ? head : '';
  const shown = shallowestFirst(entries, ({ line }) => spend(lineBudget, line));

  const listTokens = budget.tokens * (1 - LINES_TOKEN_SHARE) + lineBudget.tokens;
  const listBudget = { chars: Number.POSITIVE_INFINITY, tokens: listTokens };
  const listed = shallowestFirst(
    entries,
    ({ summary }, count) => count < MAX_HEADINGS && spend(listBudget, JSON.stringify(summary)),
  );
  return {
    markdown: shownHead + shown.map(({ line }) => line).join(''),
    totalChars: entries.reduce((chars, { line }) => chars + line.length, head.length),
    linesLeftOut: entries.length - shown.length,
    headings: listed.map(({ summary }) => summary),
    headingsTruncated: listed.length < entries.length,
  };
}

/** Takes entries while they fit, the deepest last, so that a cut outline still spans the whole document. */
function shallowestFirst<Entry extends { depth: number }>(
  entries: Entry[],
  fits: (entry: Entry, taken: number) => boolean,
): Entry[] {
  const taken = new Set<Entry>();
  for (const entry of entries.toSorted((a, b) => a.depth - b.depth)) {
    if (!fits(entry, taken.size)) break;
    taken.add(entry);
  }
  return entries.filter((entry) => taken.has(entry));
}
