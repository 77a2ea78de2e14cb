// Documentation is read for its details, so there the model only finds the edges and all between them is kept.
import { find } from '../../tree/search.js';
import { bitOf, type Hint } from './hints.js';
import type { Block, Region } from './layout.js';
import type { Survey, Totals } from './survey.js';

const GENERATOR =
  /sphinx|docutils|mkdocs|zensical|docusaurus|v(?:ite|ue)press|starlight|docbook|asciidoc|antora|texi|doxygen|doc\b|book\b|bikeshed|respec|mediawiki|mintlify|docfx/i;
const ADDRESS = /\b(?:docs?|documentation|manual|reference|wiki|man\d?|specs?|rfc\d*|readthedocs)[./]/i;
/** A page this small has no room for more than its content and plain navigation. */
const SMALL_PAGE_WORDS = 400;

const maskOf = (...hints: Hint[]) => hints.reduce((mask, hint) => mask | bitOf(hint), 0);
const CHROME = maskOf(
  'navigation',
  'trail',
  'footer',
  'sidebar',
  'comments',
  'related',
  'share',
  'signup',
  'advert',
  'overlay',
  'form',
  'hidden',
);
const FRAME = CHROME | maskOf('header');

const isLandmark = ({ elements }: Region) =>
  elements.some(({ name, attributes }) => name === 'main' || name === 'article' || attributes.role === 'main');

function isManual(page: Survey, keep: Uint8Array): boolean {
  const { root, url } = page.context;
  const generator = find(
    root,
    ({ name, attributes }) => name === 'meta' && attributes.name?.toLowerCase() === 'generator',
    3,
  );
  if (GENERATOR.test(generator?.attributes.content ?? '') || ADDRESS.test(url?.replace(/[?#].*/s, '') ?? ''))
    return true;
  const isThread = page.blocks.some((block) => block.element.attributes['#widget'] === 'post-header');
  return !isThread && page.blocks.some((block, i) => keep[i] && block.element.name === 'pre');
}

/** The innermost `main` or `article` that holds most of the content. */
function findLandmark({ regions }: Survey, content: Totals): Region | undefined {
  return regions.findLast((region) => content.of(region) > 0.7 * content.all && isLandmark(region));
}

/** In a manual or a small page, keeps whatever the content's container holds, except for evident chrome. */
export function keepManualWhole(page: Survey, content: Totals, keep: Uint8Array): void {
  const { blocks, regions, wordCount, linkCount, hints } = page;
  if (wordCount.all > SMALL_PAGE_WORDS && !isManual(page, keep)) return;
  const landmark = findLandmark(page, content);
  const container =
    landmark ??
    regions.findLast((region) => region.children.length && content.of(region) > 0.97 * content.all) ??
    (regions[0] as Region);
  const [first, last] = [keep.indexOf(1), keep.lastIndexOf(1)];
  const visit = (region: Region): void => {
    const size = wordCount.of(region);
    const doubted = content.of(region) < 0.4 * size && size < 0.6 * wordCount.of(container);
    const outside = region.end <= first || region.start > last;
    if (doubted && (hints[region.index] as number) & (outside && !landmark ? FRAME : CHROME)) return;
    if (outside && !landmark && content.of(region) < 0.05 * size && linkCount.of(region) > size / 2) return;
    const block = blocks[region.start] as Block;
    if (region.children.length) region.children.forEach(visit);
    else if (block.controlWords < block.counts.words) keep[region.start] = 1;
  };
  visit(container);
}
