// Which of the web's commonest tag, class and id words are on the regions around a block.
import type { Block, Region } from '../layout.js';
import { COMMON_NAMES, columnKey, type Lexicon } from '../lexicon.js';
import type { Survey } from '../survey.js';
import type { Describer } from './row.js';

const LEVELS = 12;

export function describeNames({ blocks, names, wordCount }: Survey, lexicon: Lexicon): Describer {
  const columns = names.map((hashes) => {
    const found: number[] = [];
    for (const hash of hashes) {
      const column = lexicon.get(columnKey(hash));
      if (column !== undefined) found.push(column);
    }
    return found;
  });
  return (i, row) => {
    const { values, length } = row;
    values.fill(0, length, length + COMMON_NAMES);
    let region: Region | undefined = (blocks[i] as Block).region;
    for (let level = 0; region && level < LEVELS; level++, region = region.parent) {
      // A name counts for more, the less of the page it covers.
      const weight = 1 - wordCount.of(region) / wordCount.all;
      if (weight < 0.1) break;
      for (const column of columns[region.index] as number[]) values[length + column] ||= weight;
    }
    row.length += COMMON_NAMES;
  };
}
