// Labels that whole sites give for free: a page's own text is content, and what its siblings repeat around it is not.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { listManuals, spread } from '../bench/generators/manuals.mjs';
import { product } from './product.mjs';

const [COMPARED_PAGES, TAUGHT_PAGES, FEWEST_PAGES] = [14, 7, 6];
const LARGEST_PAGE_BYTES = 150_000;
/** Text that this share of a site's pages have is the site's. */
const REPEATED = 0.4;

/** NaN where a site says nothing: of a page's own menus, and of what is repeated inside its text, as "Parameters" is. */
function labelBySiblings({ blocks, headline }, holders, pageCount) {
  const holdersOf = ({ hash }) => holders.get(hash);
  const isOwn = (block) => holdersOf(block) === 1 && block.linkWords + block.controlWords < block.words / 2;
  const firstOwn = blocks.findIndex((block) => isOwn(block) && (block.level || block.isProse));
  const [first, last] = [headline < 0 ? firstOwn : headline, blocks.findLastIndex(isOwn)];
  return Float32Array.from(blocks, (block, i) => {
    if (first < 0) return Number.NaN;
    if (i >= first && i <= last)
      return holdersOf(block) === 1 && block.entries === 1 && !block.jumpWords ? 1 : Number.NaN;
    return holdersOf(block) >= REPEATED * pageCount ? 0 : Number.NaN;
  });
}

/** Some pages of each manual that bench/generators/build.mjs put in `folder`, with their labels. */
export function labelSites(folder) {
  return listManuals(folder).flatMap(({ generator, root, pages }) => {
    const paths = spread(pages, 4 * COMPARED_PAGES).filter(
      (path) => statSync(join(root, path)).size < LARGEST_PAGE_BYTES,
    );
    if (paths.length < FEWEST_PAGES) return [];
    const compared = spread(paths, COMPARED_PAGES).map((path) =>
      product.gatherFacts(product.readPage(readFileSync(join(root, path), 'utf8'), `https://example.com/${path}`)),
    );
    const holders = new Map();
    for (const hash of compared.flatMap(({ blocks }) => [...new Set(blocks.map(({ hash }) => hash))]))
      holders.set(hash, (holders.get(hash) ?? 0) + 1);
    return spread(compared, TAUGHT_PAGES).map((page) => ({
      site: generator.split(',')[0],
      page,
      labels: labelBySiblings(page, holders, compared.length),
    }));
  });
}
