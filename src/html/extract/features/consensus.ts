// What the second model knows besides: how the first one scored the blocks around this one, and those like it.
import type { Block, Region } from '../layout.js';
import { headingsBefore, nearest, ratio, Totals, tally } from '../measures.js';
import type { Survey } from '../survey.js';
import type { Describer } from './row.js';

const TOPIC_BUCKETS = 1 << 13;

/** For each block, how much more its words occur in the rest of the content than in the rest of the page. */
function measureTopic({ blocks, words }: Survey, scores: Float32Array): Float32Array {
  const inContent = new Float32Array(TOPIC_BUCKETS);
  const own = new Float32Array(TOPIC_BUCKETS);
  const bucket = (at: number) => (words[at] as number) % TOPIC_BUCKETS;
  const spread = (table: Float32Array, { firstWord, counts }: Block, amount: number) => {
    for (let at = firstWord; at < firstWord + counts.words; at++)
      table[bucket(at)] = (table[bucket(at)] as number) + amount;
  };
  blocks.forEach((block, i) => void spread(inContent, block, scores[i] as number));
  return scores.map((score, i) => {
    const block = blocks[i] as Block;
    spread(own, block, 1);
    let shared = 0;
    for (let at = block.firstWord; at < block.firstWord + block.counts.words; at++) {
      shared += Math.min(1, (inContent[bucket(at)] as number) - (own[bucket(at)] as number) * score);
    }
    spread(own, block, -1);
    return shared / block.counts.words;
  });
}

/** The region that best matches the content: most of it, and little else. */
function bestContainer({ regions, wordCount }: Survey, content: Totals): Region {
  const match = (region: Region) => content.of(region) / (wordCount.of(region) + content.all);
  return regions.reduce((best, region) => (match(region) > match(best) ? region : best));
}

export function describeConsensus(page: Survey, scores: Float32Array): Describer {
  const { blocks, regions, wordCount, paths, shapes } = page;
  const content = new Totals(blocks, (block, i) => block.counts.words * (scores[i] as number));
  const votes = new Totals(blocks, (_, i) => scores[i] as number);
  const doubt = new Totals(
    blocks,
    (block, i) => block.counts.words * (scores[i] as number) * (1 - (scores[i] as number)),
  );
  const mean = (start: number, end: number) => ratio(content.between(start, end), wordCount.between(start, end));
  const container = bestContainer(page, content);
  const topic = measureTopic(page, scores);
  const headings = headingsBefore(blocks);
  const sectionEnds = new Int32Array(blocks.length);
  for (let i = blocks.length - 1, end = blocks.length; i >= 0; i--) {
    sectionEnds[i] = end;
    if (blocks[i]?.level) end = i;
  }
  const kinships = [paths, shapes].map((byRegion) => {
    const keys = blocks.map((block) => byRegion[block.region.index] as number);
    const kept = tally(keys, (i) => content.between(i, i + 1));
    const all = tally(keys, (i) => wordCount.between(i, i + 1));
    return { keys, kept, all };
  });
  const withContent = nearest(regions, (region) => content.of(region) >= content.all / 2);
  // The largest region around each block that holds a minor part of the content: a box, a post or a sidebar.
  const branches = nearest(regions, ({ parent }) => content.of(parent as Region) >= content.all / 2);
  return (i, row) => {
    const { region, level } = blocks[i] as Block;
    row.add(scores[i] as number).add(topic[i] as number);
    for (let step = 1; step <= 2; step++) row.add(scores[i - step] ?? -1).add(scores[i + step] ?? -1);
    for (let span = 4; span <= 16; span *= 4) row.add(mean(i - span, i)).add(mean(i + 1, i + 1 + span));
    row.add(ratio(content.between(0, i), content.all)).add(ratio(content.between(i + 1, blocks.length), content.all));
    row
      .add(scores[headings[i] as number] ?? -1)
      .add(mean(level ? i : (headings[i] as number), sectionEnds[i] as number));
    for (const { keys, kept, all } of kinships) {
      const amount = kept.get(keys[i] as number) as number;
      row.add(amount / (all.get(keys[i] as number) as number)).add(ratio(amount, content.all));
    }
    const describe = (around: Region) => {
      row.add(mean(around.start, around.end)).add(ratio(content.of(around), content.all));
      row.add(votes.of(around) / (around.end - around.start));
    };
    let around = region;
    for (let step = 0; step < 4; step++) {
      around = around.parent ?? around;
      describe(around);
    }
    const branch = branches[region.index] as Region;
    describe(branch);
    describe(withContent[region.index] as Region);
    row
      .add(wordCount.of(branch))
      .add(mean(branch.start - 3, branch.start))
      .add(mean(branch.end, branch.end + 3));
    row.add(i < container.start ? i - container.start : Math.max(0, i + 1 - container.end));
    row.add(mean(container.start, container.end)).add(ratio(content.of(container), content.all));
    row
      .add(content.all)
      .add(content.all / wordCount.all)
      .add(ratio(doubt.all, content.all));
  };
}
