// Turns scores into whole structures, since a reader misses a heading or a list item far more than a word count does.
import { type Range, Totals } from '../totals.js';
import { maskOf } from '../vocabulary.js';
import type { Block, Region } from './blocks.js';
import type { PageFacts } from './page-facts.js';

/** Which blocks stay, so far. */
export interface Selection {
  readonly scores: Float32Array;
  /** Words, each counted by its block's score. */
  readonly content: Totals;
  /** By block: 1 if it stays. */
  readonly keep: Readonly<Uint8Array>;
  /** The words of those that stay. */
  readonly kept: Totals;
  /** By block: the last rule that overruled its verdict. */
  readonly overruledBy: readonly (Rule | undefined)[];
}

/** A rule only names blocks, all of which then stay or all go. */
export interface Rule {
  /** What its blocks are, as `--explain` says it. */
  name: string;
  keeps: boolean;
  find(page: PageFacts, selection: Selection): Range[];
}

/** The regions of the blocks that pass a test. */
export function blocksWhere(blocks: readonly Block[], passes: (block: Block, index: number) => unknown): Region[] {
  return blocks.filter(passes).map(({ region }) => region);
}

export const blockAt = (index: number): Range => ({ start: index, end: index + 1 });

const THRESHOLD_ROUNDS = 4;
/** The threshold is scaled by what a mistake costs: least in a story's surroundings, most in the list that a page is for. */
const BARS = { story: 0.95, other: 0.75, list: 0.65, chrome: 1.1 };
const CHROME = maskOf('navigation', 'trail', 'footer', 'share', 'signup', 'advert');
const SHORTEST_STORY = 100;

export const isStory = ({ isDated, longestText }: PageFacts) => isDated && longestText >= SHORTEST_STORY;

/** A block improves the expected F1 if its score is above half of that F1, so doubtful pages keep more. */
function findThreshold({ blocks }: PageFacts, scores: Float32Array, content: Totals): number {
  let threshold = 0;
  for (let round = 0; round < THRESHOLD_ROUNDS; round++) {
    let [hits, size] = [0, 0];
    for (let i = 0; i < blocks.length; i++) {
      const words = (scores[i] as number) < threshold ? 0 : (blocks[i] as Block).words;
      hits += words * (scores[i] as number);
      size += words;
    }
    threshold = hits / (size + content.all);
  }
  return threshold;
}

function barOf(page: PageFacts, { list, localHints }: Region): number {
  if (localHints & CHROME) return BARS.chrome;
  if (isStory(page)) return BARS.story;
  return list && list.words >= Math.max(page.longestList / 2, page.longestText) ? BARS.list : BARS.other;
}

export function select(page: PageFacts, scores: Float32Array, rules: readonly Rule[]): Selection {
  const { blocks } = page;
  const content = new Totals(blocks, ({ words }, i) => words * (scores[i] as number));
  const threshold = findThreshold(page, scores, content);
  const keep = new Uint8Array(blocks.length);
  for (const { region } of blocks)
    if ((scores[region.start] as number) >= threshold * barOf(page, region)) keep[region.start] = 1;
  const countKept = () => new Totals(blocks, ({ words }, i) => (keep[i] ? words : 0));
  const overruledBy = new Array<Rule | undefined>(blocks.length).fill(undefined);
  const selection = { scores, content, keep, kept: countKept(), overruledBy };
  for (const rule of rules) {
    const verdict = Number(rule.keeps);
    let hasChanged = false;
    for (const { start, end } of rule.find(page, selection)) {
      for (let i = start; i < end; i++) {
        if (keep[i] === verdict) continue;
        keep[i] = verdict;
        overruledBy[i] = rule;
        hasChanged = true;
      }
    }
    if (hasChanged) selection.kept = countKept();
  }
  return selection;
}
