// What only a question or structured text needs. It is a file of its own, as half of it is stemmers and stop words.
import { Answer, framed, missOf, type Style } from '../src/document/answer.js';
import { frameOf } from '../src/document/excerpt.js';
import { isStopWord, languageOf, stemmerOf } from '../src/document/languages.js';
import { fenceOf, type Layout } from '../src/document/layout.js';
import { placesNamed } from '../src/document/lookup.js';
import { indexPassages, type PassageIndex } from '../src/document/passage-index.js';
import { headingPathOf } from '../src/document/passages.js';
import { createPageFinder, pathLine, placesOf } from '../src/document/places.js';
import { createSearch, type Searched } from '../src/document/search.js';
import { layoutOfText } from '../src/document/structure/layouts.js';
import { nameOf } from '../src/document/structure/operations.js';
import type { Structure } from '../src/document/structure/types.js';
import { Values } from '../src/document/structure/values.js';
import { partsOf, stemOf, tokensOf } from '../src/document/terms.js';
import type { Document, Range } from '../src/document/types.js';
import { escapeText } from '../src/markdown/escape.js';
import { createPacer } from '../src/scheduling/pacer.js';

const ANSWER_BUDGET = { chars: 8000, tokens: Number.POSITIVE_INFINITY };
/** With more, the outline lists only the top keys. */
const MAX_KEYS = 2000;

type Named = Range & { heading: string };

/** Its ranges count in the document's body. */
export interface Findings {
  /** Each text starts with its label. */
  passages: { lead: Range; text: string }[];
  /** If nothing matches well: the words that the page lacks, and its nearest names. */
  miss?: { missingWords: string[]; suggestions: Named[] };
}

type Searchable = Pick<Layout, 'offset' | 'search'>;

const inBody = ({ start, end }: Range, { offset }: Searchable) => ({ start: start + offset, end: end + offset });

/** The entries that a query names, and the passages that best answer it. */
async function ask(layout: Searchable, query: string, signal: AbortSignal): Promise<Findings> {
  const { named, ...source } = await layout.search(undefined, query);
  const { document } = source;
  const pageAt = createPageFinder(document);
  const style: Style<Searched> = {
    labelOf(_, passage) {
      const steps = [pageAt(passage.start) ? `Page ${pageAt(passage.start)}` : [], headingPathOf(passage)].flat();
      return `**§ ${escapeText(pathLine(steps)) || (layout.offset ? 'In the file' : 'Top')}**\n\n`;
    },
    textOf: (_, passage) => framed(passage, document.markdown.slice(passage.start, passage.end)),
  };
  const answer = new Answer(style, ANSWER_BUDGET);
  for (const place of named)
    answer.addOrCut(source, { start: place.start, end: place.end, place, ...frameOf(document, place) });
  const findings = await createSearch<Searched>(
    { query },
    [source.index.language],
    createPacer(signal),
  )([source], style);
  answer.addFindings(findings);

  const passages = answer.excerpts.map(({ passage, label, markdown }) => ({
    lead: inBody(passage, layout),
    text: label + markdown,
  }));
  if (findings.matched || named.length > 0) return { passages };
  const { words, nearest } = missOf(findings, [source]);
  const suggestions = nearest.map(({ place }) => ({ ...inBody(place, layout), heading: place.heading }));
  return { passages, miss: { missingWords: words, suggestions } };
}

interface Part {
  heading: string;
  level: number;
  start: number;
}

/** The sections of structured text, the operations of an API description, or else two levels of keys. */
function outlineOf(structure: Structure): Part[] {
  if (structure.kind === 'rows') return [];
  if (structure.kind === 'headings')
    return structure.headings.map(({ text, level, offset }) => ({ heading: text, level, start: offset }));
  const { tree, references, operations } = structure;
  const values = new Values(tree, references);
  const partAt = (value: number, level: number, heading = values.keyOf(value) || '""') => ({
    heading,
    level,
    start: values.startOf(value),
  });
  const keysIn = (value: number) => (values.isObject(value) ? values.membersOf(value) : []);
  function partsWithin(top: number): Part[] {
    const own = operations.filter(({ value }) => value > top && value < values.nextOf(top));
    return own.length > 0
      ? own.map((operation) => partAt(operation.value, 2, nameOf(operation)))
      : keysIn(top).map((value) => partAt(value, 2));
  }
  const parts = keysIn(tree.root).flatMap((top) => [partAt(top, 1), ...partsWithin(top)]);
  return parts.length > MAX_KEYS + operations.length ? parts.filter(({ level }) => level === 1) : parts;
}

export interface Searcher {
  ask(query: string, signal: AbortSignal): Promise<Findings>;
  /** Of structured text, which has no headings of its own. They count in the document's body. */
  parts: Part[];
  /** Where it does not parse, so that the parts end early. */
  fault?: string;
}

/** `parse` is given the text within the fence of a document that has a syntax. */
export async function searcherOf(document: Document, parse?: (text: string) => Promise<Structure>): Promise<Searcher> {
  let index: Promise<PassageIndex> | undefined;
  function keep(_name: string, make: () => Promise<PassageIndex>) {
    index ??= make();
    return index;
  }
  if (parse) {
    const structure = await parse(fenceOf(document).text);
    const layout = layoutOfText(document, structure, keep);
    const parts = outlineOf(structure).map((part) => ({ ...part, start: part.start + layout.offset }));
    return { ask: (query, signal) => ask(layout, query, signal), parts, fault: structure.fault };
  }
  const places = placesOf(document);
  const search: Layout['search'] = async (_place, query) => ({
    document,
    index: await keep('', () => indexPassages(document, places.all)),
    named: placesNamed(document, places, query),
  });
  return { ask: (query, signal) => ask({ offset: 0, search }, query, signal), parts: [] };
}

/** The words of a text that share a stem with one of a question's. */
export function* wordsIn(text: string, query: string): Generator<Range> {
  const language = languageOf(text);
  const stem = (word: string) => stemOf(word, stemmerOf(language));
  const isSubject = (word: string) => !isStopWord(word, language) && !isStopWord(word, 'en');
  const wanted = new Set(tokensOf(query).flatMap(partsOf).filter(isSubject).map(stem));
  let from = 0;
  for (const word of tokensOf(text).flatMap(partsOf)) {
    const start = text.indexOf(word, from);
    if (start < 0) continue;
    // Pairs of characters overlap.
    from = start + Math.max(word.length - 1, 1);
    if (wanted.has(stem(word))) yield { start, end: start + word.length };
  }
}
