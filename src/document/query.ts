// The replies of one document to `query` and `find`.

import { spanCode } from '../markdown/code.js';
import { escapeText } from '../markdown/escape.js';
import { createPacer } from '../scheduling/pacer.js';
import { counted } from '../text/counted.js';
import { quote } from '../text/quote.js';
import { Answer, framed, listWithin, missingWordsLine, missOf, type Style } from './answer.js';
import { frameOf } from './excerpt.js';
import { occurrencesIn, writeSightings } from './find.js';
import type { Layout } from './layout.js';
import { isCodeName } from './names.js';
import { headingPathOf, type Passage } from './passages.js';
import { createPageFinder, type Place, pathLine } from './places.js';
import { literalOf, type Question } from './query-words.js';
import { createSearch, type Searched } from './search.js';
import { type Budget, remedyOf, spend } from './tokens.js';
import type { Document, Range } from './types.js';

const MAX_UNSHOWN_NAMED = 5;
/** Under this budget the front matter would crowd out the answer. */
const HEAD_SHARE = 0.4;
/** What other passages may add to an entry whose name is also a plain word. */
const CHARS_AFTER_ENTRY = 2500;
const MISS_OUTLINE_CHARS = 1500;
const NO_MATCH = 'No passage matches the query well.';
const TRY_AGAIN = 'Matching is by words: try the page\'s own as keywords, or mode "outline" or "full".';

interface PageContext {
  layout: Layout;
  /** What `section` narrows the search to. */
  place?: Place;
  head: string;
  /** Where the layout's offsets start in the whole document. */
  bodyOffset: number;
  budget: Budget;
  /** The room for an entry that a query names, which may be more than a query has. */
  entryBudget: Budget;
  /** In a batch most pages miss, and their vocabulary would crowd out the answer. */
  isOneOfMany?: boolean;
  signal?: AbortSignal;
}

function createLabeller(document: Document) {
  const pageAt = createPageFinder(document);
  function labelOf(passage: Passage, details: string[]): string {
    const { start, pointer, place } = passage;
    const path = headingPathOf(passage);
    let top = place;
    while (top?.parent) top = top.parent;
    // A first heading that spans the document is its title, which need not be paid for on every passage.
    if (path.length > 1 && top?.start === document.headings[0]?.offset && top?.end === document.markdown.length)
      path.shift();
    const name = pointer ? spanCode(`#${pointer}`) : escapeText(pathLine(path)) || 'Top';
    const all = [...(pageAt(start) ? [`page ${pageAt(start)}`] : []), ...details];
    return `**§ ${name}${all.length ? ` (${all.join(', ')})` : ''}**\n\n`;
  }
  return { pageAt, labelOf };
}

/** Shows the entries that the query names, and gives a warning if some did not fit. */
function showNamed(answer: Answer<Searched>, source: Searched, [first, ...others]: Place[], entryBudget: Budget) {
  if (!first) return [];
  const passageOf = (place: Place): Passage => ({
    start: place.start,
    end: place.end,
    place: place.kind === 'entry' || !place.kind ? place : place.parent,
    ...frameOf(source.document, place),
  });
  const extraChars = entryBudget.chars - answer.budget.chars;
  answer.budget = { ...entryBudget };
  const warnings = answer.addOrCut(source, passageOf(first))
    ? []
    : [`The best passage was cut to fit. Pass section ${quote(first.slug)} to read it in parts.`];
  answer.budget.chars -= Math.max(extraChars || 0, 0);
  const unshown = others.filter((place) => !answer.add(source, passageOf(place))).map(({ slug }) => quote(slug));
  if (unshown.length === 0) return warnings;
  const slugs = unshown.slice(0, MAX_UNSHOWN_NAMED).join(', ');
  return [...warnings, `${unshown.length} more of that name did not fit. Pass one as section: ${slugs}.`];
}

/** The page's own words: its nearest names, then its top headings. */
function vocabularyOf(nearest: Place[], { layout, place, bodyOffset }: PageContext, budget: Budget) {
  const lineOf = ({ heading, slug }: Place) => `- ${escapeText(pathLine([heading]))} (#${slug})\n`;
  const names = listWithin(budget, 'Nearest names:', nearest, lineOf);
  const room = spend(budget, 'Outline:\n\n') && { ...budget, chars: Math.min(budget.chars, MISS_OUTLINE_CHARS) };
  const outline = room ? layout.outline(place, { head: '', bodyOffset, budget: room }).markdown : '';
  return {
    markdown: names.markdown + (outline && `Outline:\n\n${outline}`),
    suggestions: names.items.map(({ heading, slug }) => ({ heading, slug })),
  };
}

/** The entries that a query names and the passages that best answer it, each under its heading path and offsets. */
async function answerQuestion(question: Question, context: PageContext) {
  const { layout, place, bodyOffset, signal } = context;
  const { query = '', keywords = [] } = question;
  const { named, ...source } = await layout.search(place, query);
  const { pageAt, labelOf } = createLabeller(source.document);
  const style: Style<Searched> = {
    labelOf: (_, passage) => labelOf(passage, [`${passage.start + bodyOffset}-${passage.end + bodyOffset}`]),
    textOf: ({ document }, passage) => framed(passage, document.markdown.slice(passage.start, passage.end)),
  };
  const answer = new Answer(style, context.budget);
  const warnings = showNamed(answer, source, named, context.entryBudget);
  const { budget, isCut: namedIsCut } = answer;
  if (named.length && !keywords.length)
    budget.chars = isCodeName(query) ? 0 : Math.min(budget.chars, CHARS_AFTER_ENTRY);

  const search = createSearch<Searched>(question, [source.index.language], createPacer(signal));
  const findings = await search(budget.chars > 0 ? [source] : [], style);
  const miss = findings.matched || named.length > 0 ? undefined : missOf(findings, [source]);
  const opening = miss
    ? `${NO_MATCH}${missingWordsLine(miss.words, place ? 'the section' : 'the page', budget)}\n\n`
    : '';
  spend(budget, opening);
  answer.addFindings(findings);
  if (answer.isCut && !namedIsCut)
    warnings.push(`The best passage was cut to fit. ${remedyOf(context.budget)} for the rest.`);
  if (miss) warnings.push(`${NO_MATCH} ${TRY_AGAIN}`);

  const nearest = context.isOneOfMany ? undefined : miss?.nearest.map((one) => one.place);
  const { markdown: taught = '', suggestions } = (nearest && vocabularyOf(nearest, context, budget)) ?? {};
  const passages = answer.excerpts.map(({ passage }) => ({
    headingPath: headingPathOf(passage),
    start: passage.start + bodyOffset,
    end: passage.end + bodyOffset,
    ...(pageAt(passage.start) && { page: pageAt(passage.start) }),
  }));
  const markdown = opening + answer.markdown + taught;
  return { markdown, truncated: false, passages, matched: !miss, missingWords: miss?.words, suggestions, warnings };
}

/** The occurrences of a text from `startIndex` on, in order, each at its offset and under its section or entry. */
function answerFind(document: Document, text: string, startIndex: number, context: PageContext) {
  const { layout, place, bodyOffset, budget } = context;
  // Occurrences count in the body, of which structured text is only the part within its fence.
  const headChars = bodyOffset - layout.offset;
  const moved = ({ start, end }: Range, by: number) => ({ start: start + by, end: end + by });
  const inBody = (own?: Range) => own && moved(own, layout.offset);
  const rowAt = (start: number) => layout.rowAt?.(start - layout.offset);
  const narrowing = { range: inBody(place), rowAt: (start: number) => inBody(rowAt(start)?.row) };
  const { count, sightings } = occurrencesIn(document.markdown, text, narrowing);
  const { labelOf } = createLabeller(document);
  function* lines() {
    for (const { matches, context: words } of sightings(startIndex - headChars)) {
      const { start, end } = matches[0];
      const holder = layout.holderOf(start - layout.offset);
      const label = labelOf({ start, end, ...holder }, holder.place ? [`#${holder.place.slug}`] : []);
      yield { label, context: `${start + headChars}: ${words}`, header: rowAt(start)?.header, matches };
    }
  }
  const total = `${counted(count, 'occurrence')}${count ? ', each after its offset' : ''}.\n\n`;
  const { markdown, matches, next } = writeSightings(total, lines(), budget);
  const advice = `The text is not in the ${place ? 'section' : 'page'}. Try less of it, lower case, or mode "full".`;
  return {
    markdown,
    truncated: next !== undefined,
    nextStartIndex: next && next.matches[0].start + headChars,
    matchCount: count,
    matches: matches.map((match) => moved(match, headChars)),
    warnings: count ? [] : [advice],
  };
}

export async function answerSearch(
  document: Document,
  request: Question & { find?: string; startIndex?: number },
  given: PageContext,
) {
  const context = { ...given, budget: { ...given.budget }, entryBudget: { ...given.entryBudget } };
  const { head, budget, entryBudget } = context;
  const hasHead = head.length <= budget.chars * HEAD_SHARE && spend(budget, head) && spend(entryBudget, head);
  const text = literalOf(request);
  const reply = text
    ? answerFind(document, text, request.startIndex ?? 0, context)
    : await answerQuestion(request, context);
  const markdown = ((hasHead ? head : '') + reply.markdown).replace(/\n\n$/, '\n');
  return { ...reply, markdown, totalChars: markdown.length };
}
