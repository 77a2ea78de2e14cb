// The parts of the product that training and the held-out measure run, so that nothing can differ from its use.
export { convertHtmlPage } from '../src/html/convert.js';
export { describeBlocks } from '../src/html/extract/features.js';
export * from '../src/html/extract/lexicon.js';
export { loadLexicon, loadModel, MODEL, scoreBlocks } from '../src/html/extract/model.js';
export { gatherFacts } from '../src/html/extract/page-facts.js';
export { attachments } from '../src/html/extract/rules/attachments.js';
export { RULES } from '../src/html/extract/rules/index.js';
export { headings } from '../src/html/extract/rules/structures.js';
export { select } from '../src/html/extract/selection.js';
export { readPage } from '../src/html/page.js';
export { maskOf } from '../src/html/vocabulary.js';
export { wordsOf } from '../src/html/words.js';
