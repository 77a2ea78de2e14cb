// CPU time and peak memory of `convertHtml` as pages grow, each in a fresh process.
// Usage: node bench/extraction/scaling.mjs
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { convertHtml } from 'pagewell';

const SIZES = [1, 5, 10];
const SENTENCE = 'A worker takes the next job from the queue, runs it, and writes the result to the journal. ';
const SHAPES = {
  prose: ['', (n) => `${n % 10 ? '' : `<h2>Part ${n}</h2>`}<p>Step ${n}. ${SENTENCE.repeat(4)}</p>`, ''],
  table: [
    '<table><tr><th>Job<th>Queue<th>State',
    (n) => `<tr><td>job ${n}</td><td>queue ${n % 97}</td><td>waiting for a worker</td></tr>`,
    '</table>',
  ],
  list: ['<ul>', (n) => `<li><a href="/jobs/${n}">Job ${n}</a> is waiting for a worker</li>`, '</ul>'],
  'short blocks': ['', (n) => `<div>Job ${n} is waiting</div>`, ''],
};

function measure(shape, megabytes) {
  const [open, item, close] = SHAPES[shape];
  const items = [];
  for (let size = 0; size < megabytes * 1e6; size += items.at(-1).length) items.push(item(items.length));
  const html = `<title>Jobs</title><h1>Jobs</h1>${open}${items.join('')}${close}`;
  const last = String(items.length - 1);
  items.length = 0;
  const before = process.cpuUsage();
  const { markdown } = convertHtml(html);
  const { user, system } = process.cpuUsage(before);
  if (!markdown.slice(-1000).includes(last)) throw new Error(`The end of the ${shape} page is missing.`);
  return `${((user + system) / 1e6).toFixed(2)} s, ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`;
}

if (process.argv[2]) console.log(measure(process.argv[2], Number(process.argv[3])));
else {
  console.log(`| Page | ${SIZES.map((size) => `${size} MB`).join(' | ')} |\n|---|---|---|---|`);
  for (const shape of Object.keys(SHAPES)) {
    const run = (size) =>
      execFileSync(process.execPath, [fileURLToPath(import.meta.url), shape, size], { encoding: 'utf8' }).trim();
    console.log(`| ${shape} | ${SIZES.map(run).join(' | ')} |`);
  }
}
