// How often the title, author and date agree with the labels. Usage: node bench/extraction/metadata.mjs <folder>
import { convertHtml } from 'pagewell';
import { overlap } from '../../test/support/judge.js';
import { listPages } from './wcxb.mjs';

const sameWords = (got, wanted) => overlap(got, wanted).f1 >= 0.8;
const FIELDS = [
  { name: 'title', label: 'title', agrees: sameWords },
  { name: 'author', label: 'author', agrees: sameWords },
  { name: 'publishedAt', label: 'publish_date', agrees: (got, wanted) => got.startsWith(wanted.slice(0, 10)) },
];

const pages = listPages(process.argv[2]).map((page) => ({
  truth: page.truth,
  metadata: convertHtml(page.readHtml(), { url: page.url, mode: 'full' }).metadata,
}));

console.log('| Field | Labelled pages | Agrees | Differs | Not found |\n|---|---|---|---|---|');
for (const { name, label, agrees } of FIELDS) {
  const labelled = pages.filter(({ truth }) => truth[label]);
  const found = labelled.filter(({ metadata }) => metadata[name]);
  const right = found.filter(({ metadata, truth }) => agrees(metadata[name], truth[label]));
  const counts = [right.length, found.length - right.length, labelled.length - found.length];
  const shares = counts.map((count) => `${((100 * count) / labelled.length).toFixed(1)}%`);
  console.log(`| \`${name}\` | ${labelled.length} | ${shares.join(' | ')} |`);
}
