// The model's first layer: a sum over the words, names and coarse traits of a block and of the regions around it.
import { Totals } from '../totals.js';
import { finish, mix, wordsOfName } from '../words.js';
import type { Block, Region } from './blocks.js';
import type { PageFacts } from './page-facts.js';

/** Values are stored in hundredths. */
const UNIT = 0.01;

/** What each key adds to the log-odds that a block is content. */
export class Lexicon {
  /** Keys and their values in turn. Keys are hashes already, so open addressing needs no more than a mask. */
  private readonly slots: Int32Array;
  private readonly mask: number;

  constructor(keys: ArrayLike<number>, values: ArrayLike<number>) {
    this.slots = new Int32Array(4 << (32 - Math.clz32(keys.length)));
    this.mask = this.slots.length - 2;
    for (let i = 0; i < keys.length; i++) {
      const at = this.find(keys[i] as number);
      this.slots[at] = keys[i] as number;
      this.slots[at + 1] = values[i] as number;
    }
  }

  /** Zero if the key is unknown. */
  get(key: number): number {
    return UNIT * (this.slots[this.find(key) + 1] as number);
  }

  private find(key: number): number {
    const { slots, mask } = this;
    let at = (key >> 8) & mask;
    while (slots[at] !== key && slots[at + 1] !== 0) at = (at + 2) & mask;
    return at;
  }
}

/** Takes one of the keys that something has, and how much of it. */
type KeySink = (key: number, amount: number) => void;

/** A word has a key for each place where it may stand: "share" means one thing in a label, and another in a text. */
const [IN_TEXT, IN_LABEL, AS_PHRASE, AS_OPENING, IN_TITLE, IN_ADDRESS, IN_PART, IN_CONTAINER] = [
  1, 2, 3, 4, 5, 6, 7, 8,
];
const [FORM, AFTER_HEADLINE, AFTER_PROSE, LAYOUT, IN_LIST, IN_POSTS] = [9, 10, 11, 12, 13, 14];
const keyOf = (kind: number, hash: number) => finish(mix(mix(kind, hash), hash >> 15));

const LONGEST_LABEL = 12;
/** Only so many of a block's words are looked up, and so many characters of a link's path. */
const [WEIGHED_WORDS, WEIGHED_PATH] = [24, 24];
/** A container holds this share of the page's running text. */
const CONTAINER_PROSE = 0.4;
const magnitudeOf = (count: number) => 32 - Math.clz32(count);
const gradeOf = (share: number, grades: number) => Math.ceil(grades * share);

export function listWordKeys({ words }: PageFacts, block: Block, take: KeySink): void {
  const kind = block.words <= LONGEST_LABEL ? IN_LABEL : IN_TEXT;
  const length = Math.min(block.words, WEIGHED_WORDS);
  const amount = 1 / Math.sqrt(length);
  let phrase = 0;
  for (let at = block.firstWord; at < block.firstWord + length; at++) {
    take(keyOf(kind, words[at] as number), amount);
    phrase = mix(phrase + 1, words[at] as number);
  }
  take(keyOf(AS_OPENING, words[block.firstWord] as number), 0.5);
  if (kind === IN_LABEL) take(keyOf(AS_PHRASE, phrase), 1);
}

/** A heading's words also speak of the blocks under it. */
export function listTitleKeys({ words, headline }: PageFacts, block: Block, take: KeySink): void {
  if (block.region.start === headline || block.words > LONGEST_LABEL) return;
  for (let at = block.firstWord; at < block.firstWord + block.words; at++)
    take(keyOf(IN_TITLE, words[at] as number), 1 / block.words);
}

export function listTraitKeys(page: PageFacts, block: Block, take: KeySink): void {
  const { headline, proseCount } = page;
  const { words, sentences, linkWords, controlWords, level, entries, href } = block;
  const { start, list } = block.region;
  const linked = gradeOf(Math.max(linkWords, controlWords) / words, 4);
  const form = 100 * magnitudeOf(words) + 10 * linked + (level ? 2 : entries > 1 ? 3 : Math.min(sentences, 1));
  take(keyOf(FORM, form), 2.5);
  take(keyOf(AFTER_HEADLINE, headline < 0 ? 0 : start < headline ? 1 : 2 + magnitudeOf(start - headline)), 2);
  take(keyOf(AFTER_PROSE, gradeOf(proseCount.between(0, start) / (proseCount.all + 1), 10)), 2);
  if (list) {
    const size = magnitudeOf((8 * list.words) / (page.longestText + 20));
    take(keyOf(page.posts ? IN_POSTS : IN_LIST, 100 * magnitudeOf(list.items.length) + size), 2);
  }
  if (href === undefined) return;
  const path = href.startsWith('http') ? href.indexOf('/', 'https://'.length) : 0;
  if (path >= 0)
    for (const word of wordsOfName(href.slice(path, path + WEIGHED_PATH)).slice(0, 2))
      take(keyOf(IN_ADDRESS, word), 0.7);
}

/** These speak of every block in the region. */
export function listRegionKeys(page: PageFacts, region: Region, take: KeySink): void {
  const { body, proseCount, headline } = page;
  const { names, words, parent } = region;
  const prose = proseCount.of(region) / (proseCount.all + 1);
  // The name of a wrapper around the whole page says little about any one block.
  const amount = (1 - words / body.words) / Math.sqrt(names.length + 1);
  for (const word of names) take(keyOf(prose > CONTAINER_PROSE ? IN_CONTAINER : IN_PART, word), 1.2 * amount);
  if (!parent || !region.children.length) return;
  const layout = 100 * gradeOf(prose, 8) + 10 * gradeOf(region.linkWords / words, 4) + Number(region.holds(headline));
  const novelty = 2.5 * (1 - words / parent.words);
  take(keyOf(LAYOUT, layout), novelty);
}

/** What the lexicon alone makes of a page, in log-odds. */
export interface Estimate {
  /** By block: its words, and those of the heading that it is or stands under. */
  words: Float32Array;
  title: Float32Array;
  /** By region: its own keys, and those with all above it. */
  ownNames: Float32Array;
  names: Float32Array;
  /** By block: all together, as a probability. */
  scores: Float32Array;
  /** Words, each counted by its block's score. */
  content: Totals;
}

export function estimate(page: PageFacts, lexicon: Lexicon): Estimate {
  const { blocks, regions } = page;
  const [words, title] = [new Float32Array(blocks.length), new Float32Array(blocks.length)];
  const [ownNames, names] = [new Float32Array(regions.length), new Float32Array(regions.length)];
  const scores = new Float32Array(blocks.length);
  const sum = new Float64Array(1);
  const add: KeySink = (key, amount) => {
    sum[0] = (sum[0] as number) + lexicon.get(key) * amount;
  };
  function sumOf<Thing>(listKeys: (page: PageFacts, thing: Thing, take: KeySink) => void, thing: Thing): number {
    sum[0] = 0;
    listKeys(page, thing, add);
    return sum[0];
  }
  for (const region of regions) {
    const own = sumOf(listRegionKeys, region);
    ownNames[region.index] = own;
    names[region.index] = own + (region.parent ? (names[region.parent.index] as number) : 0);
  }
  let heading = 0;
  blocks.forEach((block, i) => {
    const said = sumOf(listWordKeys, block);
    if (block.level) heading = sumOf(listTitleKeys, block);
    title[i] = heading;
    words[i] = said;
    scores[i] =
      1 / (1 + Math.exp(-said - heading - sumOf(listTraitKeys, block) - (names[block.region.index] as number)));
  });
  const content = new Totals(blocks, ({ words }, i) => words * (scores[i] as number));
  return { words, title, ownNames, names, scores, content };
}
