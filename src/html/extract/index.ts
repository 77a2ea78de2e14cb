import type { Element, Node } from '../../tree/nodes.js';
import { BLOCKS } from '../../tree/tags.js';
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

function spacedText(node: Node): string {
  if (node.type === 'text') return node.value;
  return node.children.map(spacedText).join('') + (node.name === 'br' || BLOCKS.has(node.name) ? ' ' : '');
}

/** What `extractArticle` would decide for each block. Leaves the tree as it is. */
export function explainExtraction(body: Element, context: ExtractionContext): ExplainedBlock[] {
  const page = surveyPage(body, context);
  if (!page.blocks.length) return [];
  const scores = scoreBlocks(page, MODEL);
  const selection = select(page, scores);
  return page.blocks.map(({ nodes, element }, i) => ({
    text: nodes
      .map(spacedText)
      .join('')
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim(),
    tag: element.name,
    score: scores[i] as number,
    kept: selection.blocks[i] === 1,
  }));
}
