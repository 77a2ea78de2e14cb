import { decode } from 'cborg';
import { isStopWord } from '../../document/languages.js';
import { folderBy, inflated, type Source } from '../source.js';

const SIGNATURE = 'pagefind_dcd';
const MAX_WORDS = 12;
/** How many pages the first phrase may name, and each further one. */
const BEST = { first: 8, further: 3 };
/** The most letters that stemming takes off a word, and the least that it leaves. */
const STEM = { cut: 5, left: 3 };
const USUAL_PAGE_WORDS = 1500;

type Meta = [
  version: string,
  pages: [hash: string, words: number][],
  chunks: [from: string, to: string, hash: string][],
];
type Chunk = [[word: string, pages: [page: number, places: number[]][]][]];

function unpacked(bytes: Uint8Array): Buffer {
  const data = inflated(bytes);
  return data.subarray(data.toString('latin1', 0, SIGNATURE.length) === SIGNATURE ? SIGNATURE.length : 0);
}

const leastStemOf = (word: string) => word.slice(0, Math.max(STEM.left, word.length - STEM.cut));
const isStemOf = (stem: string, word: string) =>
  stem.startsWith(leastStemOf(word)) && word.replace(/y$/, 'i').startsWith(stem.replace(/y$/, 'i'));

/** The words are split over many files, and each page's address is in a file of its own, so only the best are listed. */
export const pagefind: Source = {
  name: 'Pagefind index',
  gives: 'names',
  isSearched: true,
  locate(page) {
    if (!/data-pagefind-|pagefind\/pagefind|content=["']?Starlight/.test(page.html)) return [];
    const root = folderBy(/\s(?:src|href)=["']?([^\s"'<>]*?)(?:pagefind\/pagefind|_astro\/)/)(page);
    return (root ? [root] : page.folders).map((folder) => `${folder}pagefind/pagefind-entry.json`);
  },
  read({ text, start, phrases = [], bytesOf }, listing) {
    const { languages } = JSON.parse(text) as { languages: Record<string, { hash: string }> };
    const language = /<html[^<>]*\slang=["']?([\w-]+)/i.exec(start.html)?.[1]?.toLowerCase() ?? '';
    const { hash } = languages[language] ?? Object.values(languages)[0] ?? {};
    const [[version, pages, chunks]] = bytesOf([`pagefind.${hash}.pf_meta`]).map((file) => decode(unpacked(file))) as [
      Meta,
    ];

    // Pagefind drops the punctuation within a word, and lists its parts too.
    const asked = phrases.map((phrase) =>
      (phrase.toLowerCase().match(/[\p{L}\p{N}_]{2,}/gu) ?? []).filter((word) => !isStopWord(word, 'en')),
    );
    const words = [...new Set(asked.flat())].slice(0, MAX_WORDS);
    const needed = chunks.filter(([from, to]) => words.some((word) => from <= word && leastStemOf(word) <= to));
    const index = bytesOf(needed.map(([, , name]) => `index/${name}.pf_index`)).flatMap(
      (file) => (decode(unpacked(file)) as Chunk)[0],
    );
    const holdersOf = (word: string) => index.findLast(([stem]) => isStemOf(stem, word))?.[1] ?? [];
    const countsInSteps = version.localeCompare('1.5', 'en', { numeric: true }) >= 0;

    const best = asked.flatMap((phrase, position) => {
      const scores = new Map<number, number>();
      for (const holders of phrase.map(holdersOf)) {
        let page = 0;
        for (const [number, { length }] of holders) {
          page = countsInSteps ? page + number : number;
          const damping = 0.7 + (0.5 * (pages[page]?.[1] ?? 0)) / USUAL_PAGE_WORDS;
          const score = (Math.log(1 + pages.length / holders.length) * length) / (length + damping);
          scores.set(page, (scores.get(page) ?? 0) + score);
        }
      }
      return [...scores].sort(([, a], [, b]) => b - a).slice(0, position ? BEST.further : BEST.first);
    });
    for (const file of bytesOf(best.map(([page]) => `fragment/${pages[page]?.[0]}.pf_fragment`))) {
      const { url, content, meta, anchors = [] } = JSON.parse(unpacked(file).toString());
      const address = url.replace(/^\//, '../');
      listing.add(address, { title: meta.title, text: content });
      for (const { text: name } of anchors) listing.add(address, { name });
    }
  },
};
