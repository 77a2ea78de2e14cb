// Scores the working tree's extraction on labelled pages, each with a model that has not seen its site.
// Usage: node bench/extraction/held-out.mjs <folder>... [--every N] [--save FILE] [--against FILE]
// --save records each page's Markdown as a hash, with its F1. --against lists the pages that differ from such a record.
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { overlap, plainText } from '../../test/support/judge.js';
import { convertHeldOut, modelFor } from '../../train/held-out.mjs';
import { product } from '../../train/product.mjs';
import { groupBy, listPages, mean, printTable } from './wcxb.mjs';

const { gatherFacts, RULES, readPage, scoreBlocks, select } = product;

/** A page with less recall than the first has lost much, and one with the second has lost nothing to speak of. */
const [LOSSY, WHOLE] = [0.8, 0.95];

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { every: { type: 'string', default: '1' }, save: { type: 'string' }, against: { type: 'string' } },
});

/** For each rule, how much the F1 of the kept blocks falls without it; undefined if the same blocks stay. */
function effectsOf(source) {
  const page = gatherFacts(readPage(source.readHtml(), source.url));
  if (page.blocks.length === 0) return [];
  const scores = scoreBlocks(page, modelFor(source));
  const f1Of = (keep) =>
    overlap(page.blocks.flatMap((block, i) => (keep[i] ? block.text : [])).join(' '), source.content).f1;
  const { keep, overruledBy } = select(page, scores, RULES);
  let f1;
  return RULES.map((rule) => {
    if (!overruledBy.includes(rule)) return undefined;
    const without = select(
      page,
      scores,
      RULES.filter((other) => other !== rule),
    ).keep;
    f1 ??= f1Of(keep);
    return Buffer.compare(keep, without) === 0 ? undefined : f1 - f1Of(without);
  });
}

function measure(source, set) {
  const { markdown, warnings } = convertHeldOut(source);
  return {
    key: `${set}/${source.id}`,
    set,
    type: source.type,
    hash: createHash('sha256').update(markdown).digest('hex').slice(0, 12),
    isWarned: warnings.length > 0,
    // Forums' labels omit the names and dates that are kept on purpose.
    effects: source.type === 'forum' ? [] : effectsOf(source),
    ...overlap(plainText(markdown), source.content),
  };
}

function summarise([name, group]) {
  const lossy = group.filter(({ recall }) => recall < LOSSY);
  const whole = group.filter(({ recall }) => recall >= WHOLE);
  const warned = 100 * mean(whole.map(({ isWarned }) => Number(isWarned)));
  const f1 = mean(group.map((result) => result.f1)).toFixed(4);
  return [
    name,
    group.length,
    f1,
    lossy.length,
    lossy.filter(({ isWarned }) => !isWarned).length,
    `${warned.toFixed(1)}%`,
  ];
}

const results = (positionals.length ? positionals : [undefined]).flatMap((folder) =>
  listPages(folder)
    .filter((_, i) => i % Number(values.every) === 0)
    .map((source) => measure(source, basename(folder))),
);
const sets = [
  ...groupBy(
    results.filter(({ type }) => type !== 'forum'),
    ({ set }) => set,
  ),
];
printTable(
  ['Pages', 'Count', 'F1', 'Lossy', 'Lossy with no warning', 'Whole, yet warned'],
  [
    ...sets.map(([set, group]) => [`${set}, without forums`, group]),
    ...groupBy(results, ({ set, type }) => `${set}: ${type}`),
  ].map(summarise),
);
printTable(
  ['Rule', 'Pages changed', ...sets.map(([set]) => `F1 gained on ${set}`)],
  RULES.map(({ name }, n) => [
    name,
    results.filter(({ effects }) => effects[n] !== undefined).length,
    ...sets.map(([, group]) => mean(group.map(({ effects }) => effects[n] ?? 0)).toFixed(4)),
  ]),
);

if (values.against) {
  const record = JSON.parse(readFileSync(values.against, 'utf8'));
  const changed = results.filter(({ key, hash }) => record[key] && record[key].hash !== hash);
  const gainOf = ({ key, f1 }) => f1 - record[key].f1;
  printTable(
    ['Changed page', 'F1 gained'],
    changed.sort((a, b) => gainOf(a) - gainOf(b)).map((result) => [result.key, gainOf(result).toFixed(4)]),
  );
}
if (values.save)
  writeFileSync(
    values.save,
    JSON.stringify(Object.fromEntries(results.map(({ key, hash, f1 }) => [key, { hash, f1 }]))),
  );
