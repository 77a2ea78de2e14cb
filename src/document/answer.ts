// Chooses, joins and writes the passages of a reply, for one document or a whole site.
import { spanCode } from '../markdown/code.js';
import { groupBy } from '../text/group-by.js';
import { countLeading } from '../text/sorted.js';
import { blocksOf, blocksWithin, partOf } from './blocks.js';
import { footnotesOf } from './excerpt.js';
import { nearestFirst } from './names.js';
import type { Passage } from './passages.js';
import type { Findings, Found, Searched } from './search.js';
import { fold } from './sections.js';
import { type Budget, spend, spendInPlaceOf } from './tokens.js';

/**
 * Under this share of the best one's chance, the scores have fallen away. Only a name allows an early end: plain words
 * can all meet in a wrong passage, which then looks just as sure.
 */
const MIN_CHANCE_SHARE = { forWords: 0.0005, forName: 0.016 };
/** A section or entry this short comes whole, if one of its passages has that share of the best one's chance. */
const WHOLE = { chars: 2000, chanceShare: 0.2 };
/** About what a label takes. Passages of one place with less between them are joined through it. */
const LABEL_CHARS = 150;
/** When nothing matches well, a few are shown all the same, in case that is wrong. */
const NEAREST = { count: 8, coverage: 0.15 };
const GAP = '[…]\n\n';
const MAX_MISSING_WORDS = 12;
const MAX_NAMES = 12;
const LOOKALIKES = { count: 2, likeness: 0.22 };

/** Passages that follow each other in a source, as one. */
interface Excerpt<Source> {
  source: Source;
  passage: Passage;
  /** The one among them that was chosen first. */
  lead: Passage;
  /** How many were chosen before that. */
  rank: number;
  label: string;
  /** With the footnotes that it cites. */
  markdown: string;
}

export interface Style<Source> {
  /** What stands above an excerpt, with the blank line after it. */
  labelOf(source: Source, passage: Passage, lead: Passage): string;
  /** Framed as `before` and `after` ask, and with no line end. */
  textOf(source: Source, passage: Passage): string;
}

export const framed = ({ before = '', after }: Passage, text: string): string =>
  `${before}${text.trimEnd()}${after ? `\n${after}` : ''}`;

const written = <Source>({ label, markdown }: Excerpt<Source>) => `${label}${markdown}\n`;

function joined(a: Passage, b: Passage): Passage {
  const [first, last] = [a.start <= b.start ? a : b, a.end >= b.end ? a : b];
  let place = first.place;
  while (place && place.end < last.end) place = place.parent;
  return { start: first.start, end: last.end, before: first.before, after: last.after, place };
}

function areNeighbours({ document }: Searched, a: Passage, b: Passage): boolean {
  const [start, end] = [Math.min(a.end, b.end), Math.max(a.start, b.start)];
  if (end < start) return true;
  if (a.pointer !== undefined || end - start > LABEL_CHARS) return false;
  if (a.place === b.place) return true;
  // Two sections side by side keep their own labels.
  const { place } = joined(a, b);
  const sharesLabel = [a, b].every((one) => one.place === place || (one.place?.kind && one.place.parent === place));
  return sharesLabel && !document.markdown.slice(start, end).trim();
}

/** All of the short section or entry that a passage is in. */
function wholeOf({ index: { passages } }: Searched, passage: Passage): Passage {
  const { place } = passage;
  if (!place || place.end - place.start > WHOLE.chars) return passage;
  const from = (position: number) => countLeading(passages, (other) => other.passage.start < position);
  const within = passages.slice(from(place.start), from(place.end));
  return within.length > 1 ? within.map((other) => other.passage).reduce(joined, passage) : passage;
}

/** The excerpts of a reply. Each that is added comes out of `budget`. */
export class Answer<Source extends Searched> {
  isCut = false;
  budget: Budget;
  private chosen: Excerpt<Source>[] = [];
  private count = 0;
  private readonly style: Style<Source>;

  constructor(style: Style<Source>, budget: Budget) {
    this.style = style;
    this.budget = { ...budget };
  }

  /** Adds a passage, joined to its neighbours, if it fits. */
  add(source: Source, passage: Passage): boolean {
    const neighbours = this.chosen
      .filter((other) => other.source === source && areNeighbours(source, other.passage, passage))
      .sort((a, b) => a.rank - b.rank);
    if (neighbours.some((other) => other.passage.start <= passage.start && other.passage.end >= passage.end))
      return true;
    const { lead = passage, rank = this.count++ } = neighbours[0] ?? {};
    const whole = neighbours.map((other) => other.passage).reduce(joined, passage);
    const text = this.style.textOf(source, whole);
    const markdown = `${text}\n${footnotesOf(source.document, text)}`;
    const excerpt = { source, passage: whole, lead, rank, label: this.style.labelOf(source, whole, lead), markdown };
    if (!spendInPlaceOf(this.budget, neighbours.map(written).join(''), written(excerpt))) return false;
    this.chosen = [...this.chosen.filter((other) => !neighbours.includes(other)), excerpt];
    return true;
  }

  /** Like `add`, but the first passage of a reply is cut to fit, and then nothing follows it. */
  addOrCut(source: Source, passage: Passage): boolean {
    if (this.add(source, passage)) return true;
    if (this.chosen.length > 0) return false;
    const room = this.budget;
    const affords = (text: string) => room.chars > 2 * text.length && spend(room, text);
    spend(room, '\n\n');
    const hasLabel = affords(this.style.labelOf(source, passage, passage));
    const frame = hasLabel && affords(framed(passage, '')) ? {} : { before: undefined, after: undefined };
    const blocks = blocksWithin(blocksOf(source.document), passage, -passage.start);
    const { markdown } = partOf(source.document.markdown.slice(passage.start, passage.end), blocks, 0, room);
    const cut = { ...passage, ...frame, end: passage.start + markdown.length };
    const label = hasLabel ? this.style.labelOf(source, cut, passage) : '';
    this.chosen = [
      { source, passage: cut, lead: passage, rank: 0, label, markdown: `${this.style.textOf(source, cut)}\n` },
    ];
    this.isCut = true;
    room.chars = 0;
    return false;
  }

  /** Adds the best passage, then those with the best chance for their length. Gives those that it had no room for. */
  addFindings({ found, matched, isAboutName }: Findings<Source>): Found<Source>[] {
    const best = found[0]?.chance ?? 0;
    const least = best * MIN_CHANCE_SHARE[isAboutName ? 'forName' : 'forWords'];
    const worthy = matched
      ? found.filter(({ chance }) => chance >= least)
      : found.filter(({ coverage }) => coverage >= NEAREST.coverage).slice(0, NEAREST.count);
    const worthOf = ({ chance, passage: { start, end } }: Found<Source>) =>
      chance / Math.sqrt(end - start + LABEL_CHARS);
    const [first, ...others] = worthy;
    if (!first) return [];
    if (matched) this.addOrCut(first.source, first.passage);
    else this.add(first.source, first.passage);
    const unshown = others
      .sort((a, b) => worthOf(b) - worthOf(a))
      .filter(({ source, passage }) => !this.add(source, passage));
    for (const { source, passage, chance } of worthy) {
      if (matched && chance >= best * WHOLE.chanceShare) this.add(source, wholeOf(source, passage));
    }
    return unshown;
  }

  /** Best first, but those of one section or entry together, in their page's order. */
  get excerpts(): Excerpt<Source>[] {
    const inOrder = (excerpts: Excerpt<Source>[]) => excerpts.sort((a, b) => a.passage.start - b.passage.start);
    const bestFirst = this.chosen.toSorted((a, b) => a.rank - b.rank);
    const byHolder = groupBy(bestFirst, ({ passage, source }) =>
      passage.pointer ? passage : (passage.place ?? source),
    );
    return [...byHolder.values()].flatMap(inOrder);
  }

  get markdown(): string {
    const write = (excerpt: Excerpt<Source>, index: number, all: Excerpt<Source>[]) =>
      written(excerpt.label === all[index - 1]?.label ? { ...excerpt, label: GAP } : excerpt);
    return this.excerpts.map(write).join('');
  }
}

/**
 * What lets the next call use the text's own words, when nothing matches well: the caller's `words` that the sources do
 * not have even within longer ones, and the places that are named like one of those or hold the nearest passages.
 */
export function missOf<Source extends Searched>({ found, unheld }: Findings<Source>, sources: Source[]) {
  const isAnywhere = (word: string) => {
    const pattern = new RegExp(
      word.replace(/[^\p{L}\p{N}\p{M}]/gu, (mark) => `\\\\?[\\${mark}]`),
      'i',
    );
    return sources.some(({ document }) => pattern.test(document.markdown));
  };
  const words = [...new Set(unheld)]
    .slice(0, 2 * MAX_MISSING_WORDS)
    .filter((word) => !isAnywhere(word))
    .slice(0, MAX_MISSING_WORDS);
  const all = sources.flatMap((source) =>
    [...new Set(source.index.passages.flatMap(({ passage }) => passage.place ?? []))].map((place) => ({
      source,
      place,
    })),
  );
  const near = found.flatMap(({ source, passage: { place } }) => (place ? { source, place } : []));
  const nameOf = ({ place }: (typeof all)[0]) => place.heading.replace(/\(.*/, '');
  const lookalikes = words.flatMap((word) =>
    nearestFirst(all, word, nameOf, LOOKALIKES.likeness).slice(0, LOOKALIKES.count),
  );
  const names = new Set<string>();
  const nearest = [...lookalikes, ...near].filter(
    ({ place }) => !names.has(fold(place.heading)) && names.add(fold(place.heading)),
  );
  return { words, nearest: nearest.slice(0, MAX_NAMES) };
}

/** Empty if it would take more than a quarter of the room. */
export function missingWordsLine(words: string[], where: string, { chars }: Budget): string {
  const line = ` These words occur nowhere in ${where}: ${words.map(spanCode).join(', ')}.`;
  return words.length > 0 && line.length <= chars / 4 ? line : '';
}

/** As many of some items as the budget pays for, under a heading. */
export function listWithin<Item>(budget: Budget, heading: string, candidates: Item[], lineOf: (item: Item) => string) {
  const hasRoom = candidates.length > 0 && spend(budget, `${heading}\n\n\n`);
  const items = candidates.filter((item) => hasRoom && spend(budget, lineOf(item)));
  return { items, markdown: items.length ? `${heading}\n\n${items.map(lineOf).join('')}\n` : '' };
}
