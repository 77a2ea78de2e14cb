// How often each recogniser changes a labelled page, by the page's type. See docs/benchmarks.md.
// Usage: node bench/generators/recognisers.mjs FOLDER… [--list NAME]… [--checkout OTHER]
// --list names the pages that one recogniser changed, so that those outside its type can be read.
import { parseArgs } from 'node:util';
import { groupBy, listPages } from '../extraction/wcxb.mjs';
import { loadStages } from './stages.mjs';

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { list: { type: 'string', multiple: true, default: [] }, checkout: { type: 'string' } },
});
const { preparePage, readThread, WIDGETS } = await loadStages(values.checkout);

/** Changes when an element is renamed, added, moved or removed, or a text's length changes. */
function hashOf(node, hash = 0) {
  if (node.type === 'text') return (Math.imul(hash, 31) + node.value.length) | 0;
  let next = (Math.imul(hash, 31) + node.name.charCodeAt(0) + 128 * node.name.length) | 0;
  for (const child of node.children) next = hashOf(child, next);
  return Math.imul(next, 31);
}

const fired = new Set();
const widgetNames = WIDGETS.map(({ name }) => name);
WIDGETS.forEach((widget, index) => {
  WIDGETS[index] = (page) => {
    const before = hashOf(page.body);
    widget(page);
    if (hashOf(page.body) !== before) fired.add(widget.name);
  };
});

const results = positionals.flatMap((folder) =>
  listPages(folder).map(({ id, url, type, readHtml }) => {
    fired.clear();
    const page = preparePage(readHtml(), url);
    if (readThread(page, url)) fired.add('threads');
    if (page.continuation) fired.add('next page');
    for (const name of values.list) if (fired.has(name)) console.error(name, type, folder, id, url);
    return { type, names: new Set(fired) };
  }),
);
const types = [...groupBy(results, ({ type }) => type)];
console.log(`| Recogniser | ${types.map(([type, pages]) => `${type} (${pages.length})`).join(' | ')} |`);
console.log(`|---|${'--:|'.repeat(types.length)}`);
for (const name of ['threads', 'next page', ...widgetNames])
  console.log(
    `| ${name} | ${types.map(([, pages]) => pages.filter(({ names }) => names.has(name)).length).join(' | ')} |`,
  );
