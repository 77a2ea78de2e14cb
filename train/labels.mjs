const SHORTEST_RUN = 4;
const MOST_CANDIDATES = 30;

function keyOf(words, at, length) {
  let key = 0;
  for (let i = at; i < at + length; i++) key = Math.imul(key ^ words[i], 0x01000193) + (key >>> 15);
  return key >> 1;
}

function indexBy(words, length) {
  const index = new Map();
  for (let at = 0; at + length <= words.length; at++) {
    const key = keyOf(words, at, length);
    if (!index.has(key)) index.set(key, []);
    index.get(key).push(at);
  }
  return index;
}

/** Every stretch of at least SHORTEST_RUN words that both texts have, longest first. */
function commonRuns(page, wanted) {
  const index = indexBy(wanted, SHORTEST_RUN);
  const runs = [];
  for (let at = 0; at + SHORTEST_RUN <= page.length; at++) {
    for (const from of index.get(keyOf(page, at, SHORTEST_RUN))?.slice(0, MOST_CANDIDATES) ?? []) {
      if (at && page[at - 1] === wanted[from - 1]) continue;
      let length = SHORTEST_RUN;
      while (at + length < page.length && page[at + length] === wanted[from + length]) length++;
      runs.push({ at, from, length });
    }
  }
  return runs.sort((a, b) => b.length - a.length);
}

/**
 * For each block, the share of its words that the labelled text has. Each labelled word is matched once, so of a
 * title and its copy in a menu, only the one in the right surroundings
 */
export function labelBlocks({ blocks, words }, wanted) {
  const matched = new Uint8Array(words.length);
  const used = new Uint8Array(wanted.length);
  const claim = (at, from, length) => {
    matched.fill(1, at, at + length);
    used.fill(1, from, from + length);
  };
  for (const { at, from, length } of commonRuns(words, wanted)) {
    for (let start = 0, end = 0; end <= length; end++) {
      if (end < length && !matched[at + end] && !used[from + end]) continue;
      if (end - start >= SHORTEST_RUN) claim(at + start, from + start, end - start);
      start = end + 1;
    }
  }
  const shareOf = ({ firstWord, words: length }) =>
    matched.subarray(firstWord, firstWord + length).reduce((sum, hit) => sum + hit, 0) / length;

  // Blocks too short for a run take what is left, those nearest to other content first.
  const distances = blocks.map((block) => (shareOf(block) > 0.5 ? 0 : blocks.length));
  for (let i = 1; i < blocks.length; i++) distances[i] = Math.min(distances[i], distances[i - 1] + 1);
  for (let i = blocks.length - 2; i >= 0; i--) distances[i] = Math.min(distances[i], distances[i + 1] + 1);
  const nearestFirst = [...blocks.keys()].sort((a, b) => distances[a] - distances[b]).map((i) => blocks[i]);
  for (let length = SHORTEST_RUN - 1; length > 0; length--) {
    const index = indexBy(wanted, length);
    for (const block of nearestFirst) {
      if (block.words !== length || shareOf(block)) continue;
      const places = index.get(keyOf(words, block.firstWord, length));
      const from = places?.find((place) => !used.subarray(place, place + length).includes(1));
      if (from !== undefined) claim(block.firstWord, from, length);
    }
  }
  // Which copy of a repeated paragraph the label came from cannot be told, so all count. Selection keeps one.
  const best = new Map();
  for (const block of blocks) best.set(block.original, Math.max(best.get(block.original) ?? 0, shareOf(block)));
  return Float32Array.from(blocks, (block) => (block.words > 20 ? best.get(block.original) : shareOf(block)));
}
