// Why each block was kept or dropped: the last rule that overruled the model, or else the features that weighed most.
import type { Page } from '../page.js';
import type { Block } from './blocks.js';
import { describeBlocks } from './features.js';
import { estimate } from './lexicon.js';
import { MODEL, scoreBlocks } from './model.js';
import { Scorer } from './network.js';
import { gatherFacts } from './page-facts.js';
import { RULES } from './rules/index.js';
import { select } from './selection.js';

export interface ExplainedBlock {
  text: string;
  tag: string;
  /** The model's probability that the block is main content. Structure may overrule it. */
  score: number;
  kept: boolean;
  /** The rule that decided, or the features that did most to move the score that way. */
  reason: string;
}

const SHOWN_FEATURES = 3;

/** What `extractArticle` would decide for each block. Leaves the tree as it is. */
export function explainExtraction(page: Page): ExplainedBlock[] {
  const facts = gatherFacts(page);
  const { blocks } = facts;
  if (!blocks.length) return [];
  const { keep, overruledBy } = select(facts, scoreBlocks(facts, MODEL), RULES);
  const estimated = estimate(facts, MODEL.lexicon);
  const scorer = new Scorer(MODEL.network);
  const { inputs } = scorer;
  const names: string[] = [];
  const means = inputs.slice();
  const addToMeans = (row: Float32Array) => {
    scorer.score(row);
    for (const [n, input] of inputs.entries()) means[n] = (means[n] as number) + input / blocks.length;
  };
  describeBlocks(facts, estimated, addToMeans, names);
  const explained: ExplainedBlock[] = [];
  describeBlocks(facts, estimated, (row, i) => {
    const [{ text, element }, score, kept, rule] = [
      blocks[i] as Block,
      scorer.score(row),
      keep[i] === 1,
      overruledBy[i],
    ];
    // A feature is credited with how far it moves the score by differing from the page's mean.
    const weightiest = names
      .map((name, n) => ({
        text: `${name} ${Number((row[n] as number).toFixed(2))}`,
        credit: (kept ? 1 : -1) * scorer.slopeOf(n) * ((inputs[n] as number) - (means[n] as number)),
      }))
      .filter(({ credit }) => credit > 0)
      .sort((a, b) => b.credit - a.credit)
      .slice(0, SHOWN_FEATURES);
    const features = weightiest.map(({ text }) => text).join(', ') || 'as the rest of the page';
    explained.push({
      text,
      tag: element.name,
      score,
      kept,
      reason: rule ? `rule: ${rule.name}` : `score: ${features}`,
    });
  });
  return explained;
}
