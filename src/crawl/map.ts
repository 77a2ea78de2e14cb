import { fitOutline } from '../document/outline.js';
import { type Budget, spend } from '../document/tokens.js';
import { formatAddress } from '../markdown/addresses.js';
import { escapeLabel, escapeText } from '../markdown/escape.js';
import { counted } from '../text/counted.js';
import { quote } from '../text/quote.js';
import type { Plan } from './crawler.js';
import type { Entry } from './entry.js';
import { type OutlineNode, outlineOf, sizeOf } from './outline.js';
import { leadsOf, planAgain, planMap } from './plans.js';
import type { StopReason } from './reasons.js';
import { firstFew } from './report.js';
import type { SitePage } from './results.js';
import type { Site } from './site.js';

const HOW_TO_OPEN = '\nTo open a group, repeat the call with its #name at the end of url.\n';
/** A long list is shown as at most this many ranges. */
const MAX_RANGES = 20;
const MAX_RANGE_TITLE_CHARS = 30;
const MIN_LINE_CHARS = 8;
const MAX_INCOMPLETE_NAMED = 8;
const MAX_GONE_CHECKED = 20;
const RANGE = /^(.*)~(\d+)-(\d+)$/;

export function pageLine({ url, title, depth, folded }: SitePage): string {
  const name = url ? `[${escapeLabel(title)}](${formatAddress(url)})` : `**${escapeText(title)}**`;
  const rest = folded ? ` (+${counted(folded.pages, 'page')}: #${folded.url.split('#')[1]})` : '';
  return `${'  '.repeat(depth)}- ${name}${rest}\n`;
}

const nodesIn = (node: OutlineNode): OutlineNode[] => [node, ...node.children.flatMap(nodesIn)];

/** The children of a group from one position up to another, as a group. */
function rangeOf(group: OutlineNode, from: number, to: number): OutlineNode {
  const [, slug = group.slug ?? '', first = '1'] = RANGE.exec(group.slug ?? '') ?? [];
  const children = group.children.slice(from, to);
  const start = Number(first) + from;
  const ends = [children[0], children.at(-1)].map((end) => end?.title.slice(0, MAX_RANGE_TITLE_CHARS).toWellFormed());
  const name = `${slug}~${start}-${start + children.length - 1}`;
  return { title: ends.join(' … '), slug: name, children, size: sizeOf(children) };
}

/** The group that a fragment names, if any. */
function groupAt(root: OutlineNode, fragment: string): OutlineNode | undefined {
  const [, slug = fragment, first, last] = RANGE.exec(fragment) ?? [];
  const group = slug ? nodesIn(root).find((node) => node.slug === slug) : root;
  const range = group && first ? rangeOf(group, Math.max(Number(first) - 1, 0), Number(last)) : group;
  return range?.children.length ? range : undefined;
}

/**
 * A group's lines, opened level by level as far as the budget goes. `url` is the call's, without a fragment. `leads` are
 * the unread pages that may list more.
 */
export function mapOf(group: OutlineNode, url: string, room: Budget, leads = new Set<Entry | undefined>()) {
  const pageOf = ({ entry, title, slug, size }: OutlineNode, depth = 0, isOpen = false): SitePage => ({
    ...(entry && { url: entry.url }),
    title,
    depth,
    ...(size > 0 && !isOpen && { folded: { pages: size, url: `${url}#${slug}` } }),
  });
  const lineOf = (node: OutlineNode, depth = 0, shown = 0) => pageLine(pageOf(node, depth, shown > 0));
  const isIncomplete = (node: OutlineNode): boolean => leads.has(node.entry) || node.children.some(isIncomplete);
  const slugs = group.children.flatMap((node) => (node.slug && isIncomplete(node) ? `#${node.slug}` : []));
  const incomplete = slugs.length ? `\nIncomplete until opened: ${firstFew(slugs, ', ', MAX_INCOMPLETE_NAMED)}.\n` : '';
  const budget = { ...room };
  spend(budget, HOW_TO_OPEN + incomplete);

  const fits = (nodes: OutlineNode[]) =>
    nodes.length * MIN_LINE_CHARS < budget.chars && spend({ ...budget }, nodes.map((node) => lineOf(node)).join(''));
  let top = group.children;
  for (let ranges = MAX_RANGES; !fits(top) && ranges > 0; ranges >>= 1) {
    // As many as fit are named, and the rest come as ranges.
    const half = { chars: budget.chars / 2, tokens: budget.tokens / 2 };
    const named = group.children.findIndex((node) => !spend(half, lineOf(node)));
    const length = Math.ceil((group.children.length - named) / ranges);
    top = group.children.slice(0, named);
    for (let from = named; from < group.children.length; from += length) {
      const range = rangeOf(group, from, from + length);
      top.push(...(range.children.length > 1 ? [range] : range.children));
    }
  }

  const root = { ...group, children: top };
  const childrenOf = ({ children }: OutlineNode) => children;
  // A caption alone leads to no page.
  const opened = fitOutline({ root, childrenOf, lineOf, opensWhole: true, opensFirst: ({ entry }) => !entry }, budget);
  const flatten = (nodes: OutlineNode[], depth: number): SitePage[] =>
    nodes.flatMap((node) => {
      if (!opened.has(node)) return pageOf(node, depth);
      // A range is ours, and no group of the site's.
      if (RANGE.test(node.slug ?? '')) return flatten(node.children, depth);
      return [pageOf(node, depth, true), ...flatten(node.children, depth + 1)];
    });
  const pages = flatten(top, 0);
  const advice = incomplete || pages.some(({ folded }) => folded) ? HOW_TO_OPEN : '';
  return { pages, markdown: pages.map(pageLine).join('') + incomplete + advice };
}

/** What earlier calls leave for a map: addresses only, whose pages the cache may still have. */
export interface Trail {
  /** What the map that named the groups has read. */
  mapped: string[];
  gone: string[];
}

/** Reads for a map, or for one of its groups. Gives why that stopped, and the way to write the map. */
export async function readMap(
  site: Site,
  crawl: (plan: Plan) => Promise<StopReason>,
  { url, groupName, maxPages, mapped, gone }: Trail & { url: string; groupName: string; maxPages: number },
) {
  // A group is found as it was named: in the map as it then stood.
  let stopReason = await crawl(groupName && mapped.length ? planAgain(site, mapped) : planMap(site, maxPages));
  const named = groupName ? groupAt(await outlineOf(site.catalog), groupName) : undefined;
  if (named && stopReason !== 'time') {
    stopReason = await crawl(planMap(site, maxPages, new Set(nodesIn(named).flatMap(({ entry }) => entry ?? []))));
  } else if (groupName && !named) {
    site.warnings.add(`No group of the map is named ${quote(groupName)}, so this is the whole map.`);
  }
  if (stopReason !== 'time') await crawl(planAgain(site, gone.slice(0, MAX_GONE_CHECKED)));

  async function write(budget: Budget) {
    const root = await outlineOf(site.catalog);
    return mapOf(named ? (groupAt(root, groupName) ?? named) : root, url, budget, leadsOf(site));
  }
  return { stopReason, write };
}
