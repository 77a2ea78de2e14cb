// Where a block stands: in the page, after the headline, among its neighbours and among blocks of its template.
import type { Block, Region } from '../layout.js';
import { type Lexicon, textKey } from '../lexicon.js';
import { headingsBefore, nearest, ratio, tally } from '../measures.js';
import type { Survey } from '../survey.js';
import type { Describer } from './row.js';

export function describePlace(page: Survey, leaning: Float32Array, lexicon: Lexicon): Describer {
  const { blocks, regions, wordCount, linkCount, proseCount, headline, paths } = page;
  const headings = headingsBefore(blocks);
  const blockPaths = blocks.map((block) => paths[block.region.index] as number);
  const pathBlocks = tally(blockPaths, () => 1);
  const pathWords = tally(blockPaths, (i) => wordCount.between(i, i + 1));
  const pathLinks = tally(blockPaths, (i) => linkCount.between(i, i + 1));
  const withHeadline = nearest(regions, ({ start, end }) => start <= headline && headline < end);
  return (i, row) => {
    const path = blockPaths[i] as number;
    const alike = pathWords.get(path) as number;
    row.add(i / blocks.length).add(wordCount.between(0, i) / wordCount.all);
    row.add(ratio(proseCount.between(0, i), proseCount.all)).add(proseCount.between(i + 1, blocks.length));
    row.add(headline < 0 ? -999 : i - headline).add(headline < 0 ? -1 : wordCount.between(headline, i));
    row.add(wordCount.of(withHeadline[(blocks[i] as Block).region.index] as Region) / wordCount.all);
    row.add(pathBlocks.get(path) as number).add(alike / wordCount.all);
    row.add(alike / (pathBlocks.get(path) as number)).add((pathLinks.get(path) as number) / alike);
    for (let j = i - 1; j <= i + 1; j += 2) {
      const other = blocks[j];
      row.add(other?.counts.words ?? 0).add(other ? other.linkWords / other.counts.words : -1);
      row
        .add(other?.level ?? -1)
        .add(other ? (leaning[j * 3] as number) : 0)
        .add(blockPaths[j] === path);
    }
    for (let start = i - 5; start <= i + 1; start += 6) {
      const size = wordCount.between(start, start + 5);
      row.add(size).add(ratio(linkCount.between(start, start + 5), size));
    }
    const heading = headings[i] as number;
    row
      .add(i - heading)
      .add(blocks[heading]?.level ?? 0)
      .add(leaning[heading * 3] ?? 0)
      .add(leaning[heading * 3 + 1] ?? 0);
    row.add(heading < 0 ? 0 : (lexicon.get(textKey(page.texts[heading] as number)) ?? 0));
  };
}
