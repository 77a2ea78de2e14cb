import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { explainExtraction } from '../../src/html/extract/explain.js';
import { describeBlocks } from '../../src/html/extract/features.js';
import { estimate } from '../../src/html/extract/lexicon.js';
import { MODEL } from '../../src/html/extract/model.js';
import model from '../../src/html/extract/model.json' with { type: 'json' };
import { gatherFacts } from '../../src/html/extract/page-facts.js';
import { readPage } from '../../src/html/page.js';
import { FOLD_MODELS } from '../../train/folds.mjs';
import { paragraph, paragraphs, site } from './pages.js';

test('the model was trained on the features that the code has: if not, run train/train.mjs', () => {
  const page = gatherFacts(readPage('word', undefined));
  const names = [];
  describeBlocks(page, estimate(page, MODEL.lexicon), () => {}, names);
  expect(model.features).toEqual(names);
});

test('so were the models that measure it', () => {
  const { models } = JSON.parse(gunzipSync(readFileSync(FOLD_MODELS)));
  expect(models.map(({ features }) => features)).toEqual(Array(5).fill(model.features));
});

test('no two features share a name', () => {
  expect(model.features.filter((name, i, all) => all.indexOf(name) !== i)).toEqual([]);
});

test('an explanation names the rule or the features that dropped a block', () => {
  const url = 'https://example.com/news/wall';
  const story = `<article><h1>Wall</h1>${paragraphs(0, 10)}<p>${paragraph(4)}</p>${paragraphs(10, 3)}</article>`;
  const blocks = explainExtraction(readPage(site('Wall', story), url));
  expect(blocks.findLast(({ text }) => text === paragraph(4))).toMatchObject({
    kept: false,
    reason: 'rule: a copy of an earlier passage',
  });
  expect(blocks.find(({ text }) => text.includes('Weather'))).toMatchObject({
    kept: false,
    reason: expect.stringMatching(/^score: .*(link|nav|menu|header|nameValue|estimate)/),
  });
});
