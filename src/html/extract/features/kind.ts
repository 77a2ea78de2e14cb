// Signs of the kind of page, since replies are content in a forum and prices are in a shop.
import { type Hint, maskOf } from '../hints.js';
import type { Block } from '../layout.js';
import { Totals } from '../measures.js';
import type { Survey } from '../survey.js';
import { type Describer, Row } from './row.js';

const PAGE_HINTS: Hint[] = ['comments', 'product', 'thread', 'manual', 'main', 'article', 'card'];
/** An article seldom goes on after one of these. */
const ENDINGS: Hint[] = ['comments', 'related', 'footer', 'share', 'reviews'];
export const THREAD_URL = /forum|community|discuss|thread|\/(t|topic|questions|comments)\//;
const URL_KINDS = [
  /\/(blogs?|news|articles?|posts?|stories|story|20\d\d)\/./,
  /\/(products?|p|dp|itm|item|app)\//,
  /\/(collections?|category|categories|c|b|shop|browse|tags?|search)\b/,
  THREAD_URL,
  /\b(docs?|documentation|manual|reference|wiki|api|developers?)\b/,
  /\/(services?|solutions?|features|pricing|about)\b/,
];

export function describeKind(page: Survey): Describer {
  const { blocks, regions, hints, wordCount, linkCount, proseCount, headline, context } = page;
  /** Counts the words under each hint, from regions that hold at most some share of the page. */
  const wordsUnder = (wanted: Hint[], largest: number) => {
    const inherited: number[] = [];
    for (const region of regions) {
      const own = wordCount.of(region) > largest * wordCount.all ? 0 : (hints[region.index] as number);
      inherited.push(own | (region.parent ? (inherited[region.parent.index] as number) : 0));
    }
    return wanted
      .map((hint) => maskOf(hint))
      .map(
        (mask) =>
          new Totals(blocks, ({ region, counts }) => ((inherited[region.index] as number) & mask ? counts.words : 0)),
      );
  };
  const shareOf = (amountOf: (block: Block) => number) =>
    blocks.reduce((sum, block) => sum + amountOf(block), 0) / wordCount.all;
  const kind = new Row()
    .add(wordCount.all)
    .add(proseCount.all / wordCount.all)
    .add(linkCount.all / wordCount.all);
  kind.add(shareOf((block) => block.codeWords)).add(shareOf((block) => block.counts.currencies));
  for (const words of wordsUnder(PAGE_HINTS, 1)) kind.add(words.all / wordCount.all);
  const url = (context.url ?? context.metadata.canonical ?? '').toLowerCase().replace(/[?#].*/s, '');
  for (const pattern of URL_KINDS) kind.add(pattern.test(url));
  kind.add(url.slice(url.indexOf('/', 'https://'.length)).split('-').length);
  kind.add(context.metadata.publishedAt !== undefined);
  const passed = [...wordsUnder(ENDINGS, 0.7), proseCount, linkCount];
  return (i, row) => {
    row.copy(kind.values, 0, kind.length);
    for (const words of passed) row.add(words.between(headline, i));
  };
}
