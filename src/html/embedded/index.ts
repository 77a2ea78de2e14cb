import { become } from '../../tree/edit.js';
import { append, createElement, type Element, type Node, textOf } from '../../tree/nodes.js';
import { find, findAncestor, hasText, named } from '../../tree/search.js';
import { squash } from '../metadata/text.js';
import { RENDER_ADVICE } from '../obstacles/advice.js';
import { isPlaceholder, ownText } from '../obstacles/own-text.js';
import type { ParsedPage } from '../parse.js';
import { textsOf } from '../widgets/elements.js';
import { buildNodes } from './build.js';
import { embeddedData } from './sources.js';

/** Less text than this is more likely a notice than a body, on the page or in data that is not known to be content. */
const MIN_BODY_CHARS = 150;
/** Up to this much may be only a summary and some notices, around a body that a script fills in. */
const MAX_PARTIAL_CHARS = 1500;
const MAX_TITLE_CHARS = 300;
const MAX_PAGE_LETTERS = 100_000;
const [PROBES, PROBE_LETTERS] = [12, 24];
/** The page may show the first paragraphs as its summary. */
const MAX_SHOWN_BLOCKS = 8;

const WARNING = `The page leaves its text to JavaScript, so that was rebuilt from data embedded in it, and parts may be missing or out of place. ${RENDER_ADVICE}`;

type Data = ReturnType<typeof embeddedData>;
type Build = (data: unknown) => ReturnType<typeof buildNodes>;

function dropPlaceholders(element: Element): void {
  if (element.name === 'script') return;
  element.children = element.children.filter((child) => child.type === 'element' || !isPlaceholder(child.value));
  for (const child of element.children) if (child.type === 'element') dropPlaceholders(child);
}

/** Gives a nearly empty page the fullest of its sources. */
function fillEmpty(body: Element, shown: string, { topics, articles, flight, state }: Data, build: Build): boolean {
  let [best, most]: [Element | undefined, number] = [undefined, 0];
  for (const source of [topics, articles, flight, state]) {
    const { all, ownRecord } = build(source);
    const article = createElement('article', {}, ownRecord ?? all);
    const { length } = ownText(article, Number.POSITIVE_INFINITY).text;
    const isCertain = source === topics || source === articles;
    // An articleBody has lost its headings, links and code, so a source of like length that has them is better.
    const score = length * (isCertain ? 0.8 : 1);
    if (score > most && length > Math.max(shown.length * 2, isCertain ? 0 : MIN_BODY_CHARS))
      [best, most] = [article, score];
  }
  if (!best) return false;
  const [first] = best.children;
  const hasTitle = [body, best].some((part) => find(part, named('h1')));
  if (first?.type === 'element' && first.name === 'h2' && !hasTitle) first.name = 'h1';
  dropPlaceholders(body);
  append(body, best);
  return true;
}

/** Where the body belongs: in the empty element that awaits it, or else after what the article shows. */
function findSlot(body: Element): Element {
  const heading = find(body, named('h1'));
  const isLandmark = named('article', 'main');
  const scope = (heading && findAncestor(heading, isLandmark)) ?? find(body, isLandmark) ?? body;
  const isSlot = ({ name, attributes: { id, class: classes, 'aria-busy': busy }, children }: Element) =>
    /^(?:div|section|article)$/.test(name) &&
    children.every((child) => child.type === 'text' && (!hasText(child) || isPlaceholder(child.value))) &&
    (busy === 'true' || /body|content|article|story|skeleton/i.test(`${id} ${classes}`));
  const slot = find(scope, isSlot);
  if (slot) become(slot, 'div', []);
  return slot ?? scope;
}

/** Adds the body to a page that shows little more than its headline, from data that is surely this page's article. */
function completePartial(
  body: Element,
  shown: string,
  { topics, articles, flight, state }: Data,
  build: Build,
): boolean {
  const records = [flight, state, topics, articles].map((source) => build(source).ownRecord?.slice(1) ?? []);
  // An articleBody need not repeat the headline, if it is the only one.
  if (articles.length === 1) records.push(build({ articleBody: articles[0]?.articleBody }).all);
  const wordsOf = (nodes: Node[]) => nodes.map(textOf).join('');
  const nodes = records.find((record) => wordsOf(record).length >= Math.max(MIN_BODY_CHARS, shown.length / 2));
  if (!nodes) return false;
  const onPage = squash(textsOf(body, named('script', 'style', 'template')).join('')).slice(0, MAX_PAGE_LETTERS);
  // Data may leave out or reword a part, so a body that the page has is known by its stretches, not as a whole.
  const letters = squash(wordsOf(nodes));
  const probes = Array.from({ length: PROBES }, (_, i) =>
    letters.slice((i * letters.length) / PROBES).slice(0, PROBE_LETTERS),
  );
  if (probes.filter((probe) => onPage.includes(probe)).length >= PROBES / 2) return false;
  const slot = findSlot(body);
  nodes.forEach((node, i) => {
    if (i >= MAX_SHOWN_BLOCKS || !hasText(node) || !onPage.includes(squash(textOf(node)))) append(slot, node);
  });
  return true;
}

/** Fills a page that lacks its body from JSON-LD or framework data, running no script. Gives its warnings. */
export function recoverEmbeddedContent({ body, index }: ParsedPage, maxChars: number): string[] {
  const shown = ownText(body, MAX_PARTIAL_CHARS).text;
  if (shown.length > MAX_PARTIAL_CHARS) return [];
  const titles = ['h1', 'title']
    .flatMap((tag) => index.byTag(tag).slice(0, 1))
    .map((title) => textOf(title).trim().slice(0, MAX_TITLE_CHARS));
  const fill = shown.length > MIN_BODY_CHARS ? completePartial : fillEmpty;
  return fill(body, shown, embeddedData(index), (data) => buildNodes(data, titles, maxChars)) ? [WARNING] : [];
}
