import { groupBy } from '../text/group-by.js';
import { countLeading } from '../text/sorted.js';
import { namesIn } from './names.js';
import { createSlugger, shortened } from './sections.js';
import type { Anchor, Document, Range } from './types.js';

const DEEPEST_LEVEL = 6;
const MAX_STEP_CHARS = 80;

/**
 * A section, which is a heading and all up to the next of its level or higher, or a smaller thing that can be read by
 * itself. Offsets count in the body.
 */
export interface Place extends Range {
  heading: string;
  level: number;
  slug: string;
  ids: string[];
  /** Absent for a section. */
  kind?: Exclude<Anchor['kind'], 'section'>;
  /** The lines that must stand before it: a table's header, or the opening of a fence. */
  header?: Range;
  /** The section or entry that holds it. */
  parent?: Place;
  /** An entry's terms. */
  terms?: string[];
  /** What its heading or terms declare. */
  names?: string[];
}

export interface Places {
  sections: Place[];
  /** The sections and entries, in order. */
  all: Place[];
}

export const levelWithin = (parent?: Place): number => Math.min((parent?.level ?? 0) + 1, DEEPEST_LEVEL);

function holderOf(innermost: Place | undefined, end: number): Place | undefined {
  let place = innermost;
  while (place && place.end < end) place = place.parent;
  return place;
}

export function placesOf(document: Document): Places {
  const { headings, markdown, anchors = [], entries = [] } = document;
  const slugOf = createSlugger();
  const bounded = new Set<Place>();
  let open: Place | undefined;
  const sections = headings.map(({ text, level, ids, offset, leadOffset: start = offset, endOffset }) => {
    for (; open && (open.end <= start || (open.level >= level && !bounded.has(open))); open = open.parent)
      open.end = Math.min(open.end, start);
    const heading = shortened(text);
    const end = Math.min(endOffset ?? markdown.length, open?.end ?? markdown.length);
    const titles = { heading, slug: slugOf(heading), names: namesIn(heading) };
    open = { ...titles, level: Math.max(level, levelWithin(open)), ids, start, end, parent: open };
    if (endOffset !== undefined) bounded.add(open);
    return open;
  });

  const anchorsAt = groupBy(anchors, ({ kind, start }) => kind === 'entry' && start);
  const defined = entries.map(({ terms, start, end }): Place => {
    const names = terms.flatMap(namesIn);
    const heading = shortened(terms.join(', '));
    // Its own id comes first: the one that spells most of its term.
    const spelled = (id: string) => (heading.startsWith(id) ? id.length : 0);
    const ids = (anchorsAt.get(start) ?? []).map(({ id }) => id).sort((a, b) => spelled(b) - spelled(a));
    return { kind: 'entry', heading, level: 0, slug: slugOf(names[0] ?? heading), ids, start, end, terms, names };
  });

  const all = [...sections, ...defined].sort((a, b) => a.start - b.start);
  for (const [index, place] of all.entries()) {
    if (!place.kind) continue;
    place.parent = holderOf(all[index - 1], place.start + 1);
    place.level = levelWithin(place.parent);
  }
  return { sections, all };
}

/** The smallest section or entry that holds a range. */
export function placeAround({ all }: Places, { start, end }: Range): Place | undefined {
  return holderOf(all[countLeading(all, (place) => place.start <= start) - 1], end);
}

/** The headings and entries that a place stands under, outermost first. */
export const pathTo = ({ parent }: Place): string[] => (parent ? [...pathTo(parent), parent.heading] : []);

/** Headings or terms, outermost first, as one line of plain text. */
export const pathLine = (steps: string[]): string => steps.map((step) => shortened(step, MAX_STEP_CHARS)).join(' › ');

/** Gives the page of a PDF that a position in its body is on. */
export function createPageFinder({ source, markdown }: Document): (position: number) => number | undefined {
  const marks = source === 'pdf' ? [...markdown.matchAll(/<!-- page (\d+) -->/g)] : [];
  return (position) => Number(marks[countLeading(marks, ({ index }) => index <= position) - 1]?.[1]) || undefined;
}
