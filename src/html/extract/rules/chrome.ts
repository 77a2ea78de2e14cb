import { FORUM_ADDRESS } from '../../threads/signs.js';
import { Totals } from '../../totals.js';
import { maskOf } from '../../vocabulary.js';
import type { Region } from '../blocks.js';
import { type PageFacts, PRODUCT_URL } from '../page-facts.js';
import { blocksWhere, type Rule, type Selection } from '../selection.js';

/** Less running text than this is a question or a link, and what follows may be what the page is for. */
const SHORTEST_ARTICLE = 120;
const [COMMENTS, NAVIGATION] = [maskOf('comments'), maskOf('navigation')];
const SURROUNDINGS = maskOf('overlay', 'footer', 'sidebar', 'navigation', 'related', 'signup');

function find(page: PageFacts, { keep, kept }: Selection): Region[] {
  const { blocks, regions, proseCount, headline, landmark, url } = page;
  const prose = new Totals(blocks, (_, i) => (keep[i] ? proseCount.between(i, i + 1) : 0));
  const named = (mask: number) => regions.filter((region) => region.hints & mask && kept.of(region));
  const hasArticle = landmark !== undefined && proseCount.of(landmark) >= SHORTEST_ARTICLE;
  const hasText = blocks.some(
    ({ element }, i) => i > headline && keep[i] && (prose.between(i, i + 1) || element.name === 'pre'),
  );
  const isLinks = (region: Region) => hasText && region.linkWords > region.words / 2;
  const isOutside = (region: Region) =>
    hasArticle
      ? region.start >= landmark.end || region.end <= landmark.start
      : region.end <= headline && isLinks(region);
  // A wiki ends with tables of links to other pages.
  const isNavigationBox = (region: Region) =>
    isLinks(region) &&
    blocks.slice(region.start, region.end).some(({ element, jumpWords }) => element.name === 'table' && !jumpWords);
  const emptyTitles = blocksWhere(
    blocks,
    ({ level, linkWords, region }, i) =>
      level && region.localHints & SURROUNDINGS && !linkWords && i !== headline && !keep[i + 1],
  );
  const outside = [
    ...emptyTitles,
    ...named(SURROUNDINGS).filter(isOutside),
    ...named(NAVIGATION).filter(isNavigationBox),
  ];
  // What buyers say is part of a product's page.
  const isArticle = page.metadata.publishedAt || (landmark && !PRODUCT_URL.test(url));
  if (headline < 0 || !isArticle || page.posts || FORUM_ADDRESS.test(url)) return outside;
  const comments = named(COMMENTS).filter((region) => region.start > headline && prose.of(region) > 0);
  return prose.between(headline, comments[0]?.start ?? 0) < SHORTEST_ARTICLE ? outside : [...outside, ...comments];
}

/** Gains held-out F1: the model keeps comments, menus, dialogs and footers when they outweigh the article. */
export const chrome: Rule = { name: 'comments or chrome beside the article', keeps: false, find };
