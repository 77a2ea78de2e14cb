import type { Element } from '../../../tree/nodes.js';
import { find, findOutermost } from '../../../tree/search.js';
import { type Range, Totals } from '../../totals.js';
import { maskOf } from '../../vocabulary.js';
import { decodeFragment } from '../../widgets/elements.js';
import type { Region } from '../blocks.js';
import type { PageFacts } from '../page-facts.js';
import { blockAt, type Rule, type Selection } from '../selection.js';

const FEWEST_LINKS = { labelled: 2, unlabelled: 5 };
const [LINKED_SHARE, LANDING_SHARE] = [0.9, 0.8];
/** An unlabelled list is the page's contents only this near the top: after its title, and one heading more. */
const MOST_HEADINGS_BEFORE = 2;
/** With its headings, which repeat it, a page that is not this many times its list is an index. */
const LEAST_PAGE_TO_LIST = 3;
const CONTENTS = maskOf('contents');
const LABEL =
  /^\P{L}*(?:(?:table of |short |page |article )?contents?|toc|on this page|in this (?:article|page|guide|post)|jump to|table des matières|sommaire|inhalt(?:sverzeichnis)?|índice|indice|contenidos?|содержание|оглавление|目次|目录|目錄|목차)\s*:?$/iu;

const isList = ({ name }: Element) => name === 'ul' || name === 'ol' || name === 'dl';
const isLink = ({ name, attributes }: Element) => name === 'a' && attributes.href !== undefined;

function findContents({ blocks, regions, index }: PageFacts, { keep, kept }: Selection): Range[] {
  const jumps = new Totals(blocks, (block, i) => (keep[i] ? block.jumpWords : 0));
  if (jumps.all === 0) return [];
  const numbering = new Totals(blocks, ({ words, numbers, jumpWords }) => Math.min(numbers, words - jumpWords));
  const headings = new Totals(blocks, ({ level }, i) => (level && keep[i] ? 1 : 0));
  const anchors = new Set(index.byAttribute('name').map(({ attributes }) => attributes.name));
  const hasTarget = (id: string) => anchors.has(id) || index.byId(id) !== undefined;
  const found: Range[] = [];
  let settled = 0;
  const isJumps = (region: Region) =>
    jumps.of(region) >= Math.max(1, region.linkWords, LINKED_SHARE * (region.words - numbering.of(region)));
  for (const region of regions) {
    const { start, end, elements, parent, children } = region;
    if (start < settled || !isJumps(region)) continue;
    // A menu is one block, whose list may lie deeper than its region's elements.
    const list = elements.find(isList) ?? (children.length ? undefined : elements[0] && find(elements[0], isList));
    if (!list) continue;
    const links = findOutermost(elements.at(-1) as Element, isLink);
    settled = end;
    const lead = blocks[start - 1];
    const leadText = lead ? lead.text : '';
    const hasLabel = LABEL.test(leadText);
    const isLabelled = hasLabel || [region, parent].some((around) => around && around.hints & CONTENTS);
    const before = headings.between(0, start);
    // A list that a sentence or a heading of its own leads to says something about what it lists.
    const isIntroduced = lead?.level ? before > 1 : /[:：]$/.test(leadText);
    if (!isLabelled && (isIntroduced || before > MOST_HEADINGS_BEFORE)) continue;
    if (links.length < (isLabelled ? FEWEST_LINKS.labelled : FEWEST_LINKS.unlabelled)) continue;
    const landing = links.filter(({ attributes }) => hasTarget(decodeFragment(attributes.href as string)));
    if (landing.length < LANDING_SHARE * links.length) continue;
    found.push(region);
    if (hasLabel && lead?.level !== 1) found.push(blockAt(start - 1));
  }
  return kept.all >= LEAST_PAGE_TO_LIST * found.reduce((sum, range) => sum + kept.of(range), 0) ? found : [];
}

/** Guards the cases of tables of contents, which repeat the headings at a cost that can fill the first reply. */
export const contents: Rule = { name: 'the page’s table of contents', keeps: false, find: findContents };
