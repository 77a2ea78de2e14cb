import type { Element } from '../../tree/nodes.js';
import { textOfBlock } from './layout.js';
import { loadModel, type Model, scoreBlocks } from './model.js';
import stored from './model.json' with { type: 'json' };
import { prune } from './prune.js';
import { select } from './select.js';
import { type ExtractionContext, surveyPage } from './survey.js';
import { warningsFor } from './warnings.js';

export interface ExplainedBlock {
  text: string;
  tag: string;
  /** The model's probability that the block is main content. Structure may overrule it. */
  score: number;
  kept: boolean;
}

const MODEL = loadModel(stored);

/** Prunes `body` in place to the page's main content, and returns warnings. */
export function extractArticle(body: Element, context: ExtractionContext, model: Model = MODEL): string[] {
  const page = surveyPage(body, context);
  if (!page.blocks.length) return [];
  const scores = scoreBlocks(page, model);
  const selection = select(page, scores);
  prune(page, selection);
  return warningsFor(page, scores, selection.blocks);
}

/** What `extractArticle` would decide for each block. Leaves the tree as it is. */
export function explainExtraction(body: Element, context: ExtractionContext): ExplainedBlock[] {
  const page = surveyPage(body, context);
  if (!page.blocks.length) return [];
  const scores = scoreBlocks(page, MODEL);
  const selection = select(page, scores);
  return page.blocks.map((block, i) => ({
    text: textOfBlock(block),
    tag: block.element.name,
    score: scores[i] as number,
    kept: selection.blocks[i] === 1,
  }));
}
