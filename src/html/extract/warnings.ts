import { maskOf } from '../vocabulary.js';
import type { Block } from './blocks.js';
import type { PageFacts } from './page-facts.js';
import { isStory, type Selection } from './selection.js';

/** A block that scores less is not in doubt. */
const LEAST_DOUBT = 0.06;
/** Low scores understate what is lost, so a score counts raised to this power. */
const SCORE_POWER = 0.75;
/** The expected loss, as a share of the words kept, each counted by its score squared. Set on held-out pages. */
const MOST_EXPECTED_LOSS = 0.06;
/** What surrounds a story is long and much like it, and seldom wanted. */
const MOST_AROUND_STORY = 2 * MOST_EXPECTED_LOSS;
const FEWEST_DOUBTFUL_WORDS = 20;
/** Running text is missed whatever its scores, if there are so many words of it and so many for each word kept. */
const [FEWEST_PROSE_WORDS, MOST_PROSE] = [150, 3];

const round = (count: number) => Number(count.toPrecision(2));

const [BOILERPLATE, NAVIGATION] = [maskOf('footer', 'overlay'), maskOf('navigation', 'trail')];
/** These are not missed, however long they are. */
const isChrome = ({ region: { localHints }, entries }: Block) =>
  localHints & BOILERPLATE || (localHints & NAVIGATION && entries > 1);

/** Says so when the text that was left out may well have been wanted. */
export function warningsFor(page: PageFacts, { scores, keep, overruledBy }: Selection): string[] {
  const { blocks } = page;
  const keptTexts = new Set(blocks.map(({ original }, i) => (keep[i] ? original : -1)));
  let [kept, content, doubtful, prose, expectedLoss] = [0, 0, 0, 0, 0];
  blocks.forEach((block, i) => {
    const { words } = block;
    const score = scores[i] as number;
    if (keep[i]) {
      kept += words;
      content += words * score * score;
    } else if (block.original === i && !keptTexts.has(i)) {
      if (block.isProse) prose += words;
      if (score < LEAST_DOUBT || overruledBy[i] || isChrome(block)) return;
      doubtful += words;
      expectedLoss += words * score ** SCORE_POWER;
    }
  });
  const most = isStory(page) ? MOST_AROUND_STORY : MOST_EXPECTED_LOSS;
  const isInDoubt = doubtful >= FEWEST_DOUBTFUL_WORDS && expectedLoss > most * content;
  const hasMoreProse = prose >= Math.max(FEWEST_PROSE_WORDS, MOST_PROSE * kept);
  if (!isInDoubt && !hasMoreProse) return [];
  const leftOut =
    hasMoreProse && prose >= doubtful
      ? `${round(prose)} words of running text`
      : `${round(doubtful)} words that may be content`;
  return [
    `About ${leftOut} were left out, and ${round(kept)} kept. If something is missing, read the page with mode "full".`,
  ];
}
