// The parts of the product that training runs, so that features cannot differ between training and use.
export { describeConsensus } from '../src/html/extract/consensus.js';
export { describeBlocks } from '../src/html/extract/features.js';
export { extractArticle } from '../src/html/extract/index.js';
export * from '../src/html/extract/lexicon.js';
export * from '../src/html/extract/model.js';
export { prune } from '../src/html/extract/prune.js';
export { Row } from '../src/html/extract/row.js';
export { select } from '../src/html/extract/select.js';
export { surveyPage, Totals } from '../src/html/extract/survey.js';
export { wordsOf } from '../src/html/extract/words.js';
export { preparePage } from '../src/html/prepare.js';
export { writeMarkdown } from '../src/markdown/write.js';
