import type { StopReason } from '../src/crawl/reasons.js';
import type { Range } from '../src/document/types.js';
import { counted } from '../src/text/counted.js';
import { byId, create } from './dom.js';
import { forPeople, titleOf } from './failures.js';
import type { PageAnswer } from './listings.js';
import type { OpenPage } from './open-page.js';
import { PAGES_AT_A_TIME } from './pdf-pages.js';
import { fragmentOf, isRoute, type Place, pageNumberIn, withoutFragment } from './place.js';
import { entryIn, type State } from './state.js';

const MAX_FAILURES_NAMED = 3;

/** Why a site was not read to its end, where that may have lost something. */
const STOPS: Partial<Record<StopReason, string>> = {
  maxPages: 'Not every page was read, so there may be more.',
  time: 'Time ran out before every page was read.',
  repeats: 'Reading stopped, as pages kept failing or repeating each other.',
  rateLimit: 'Reading stopped, as the site kept asking to slow down.',
  shells: 'The site’s pages are empty without JavaScript.',
  unlisted: 'Not every page could be listed, so there may be more.',
};

type Offer = [label: string, act: () => void];

interface Notice {
  text: string;
  offers?: Offer[];
  kind?: 'warning' | 'choices';
  /** Its first offer is repeated after the document. */
  leadsOn?: boolean;
}

export interface NoticeActions {
  change(change: Partial<Place>): void;
  /** To a range of the open document's body. */
  open(range: Range): void;
  readOn(): void;
  /** What is waiting to be loaded. */
  images: { count: number; load(): void };
  pictures: { count: number; load(): void };
}

const warningsOf = (warnings: string[]) =>
  warnings.map((warning): Notice => ({ text: forPeople(warning), kind: 'warning' }));

const missText = (missingWords: string[] = [], where: string) =>
  `No passage matches well.${missingWords.length ? ` Not in ${where}: ${missingWords.join(', ')}.` : ''}`;

function siteNotices(place: Place, { result }: NonNullable<State['site']>, { change }: NoticeActions): Notice[] {
  const { stopReason, failures, matched, matchCount, missingWords, nextStartIndex, pagesRead } = result;
  const notices = warningsOf(
    result.warnings.filter((warning) => !failures.some(({ error }) => warning.endsWith(error))),
  );
  for (const [code, failed] of Map.groupBy(failures, ({ errorCode }) => errorCode)) {
    const urls = failed.slice(0, MAX_FAILURES_NAMED).map(({ url }) => url);
    const named = `${urls.join(', ')}${failed.length > urls.length ? ', …' : ''}`;
    notices.push({ text: `${counted(failed.length, 'page')} not read. ${titleOf(code)}: ${named}`, kind: 'warning' });
  }
  // An exact search reads the most pages from the start.
  const canGoOn = stopReason === 'maxPages' && place.effort !== 'most' && matchCount === undefined;
  const more: Offer[] = canGoOn ? [['Read more pages', () => change({ effort: 'most' })]] : [];
  notices.push({ text: STOPS[stopReason] ?? '', offers: more });

  const mapUrl = isRoute(place.url) ? place.url : withoutFragment(place.url);
  const toMap = () => change({ url: mapUrl, query: '' });
  const offers: Offer[] = [['Show the map', toMap]];
  if (matchCount !== undefined) {
    const cut = nextStartIndex ? ` The first ${nextStartIndex} are shown.` : '';
    notices.push({
      text: `${counted(matchCount, 'occurrence')} in the ${counted(pagesRead, 'page')} read.${cut}`,
      offers,
    });
  } else if (matched === false)
    notices.push({ text: missText(missingWords, 'the pages read'), offers, kind: 'warning' });
  else if (place.query)
    notices.push({ text: `Passages from the ${counted(pagesRead, 'page')} read, best first.`, offers });
  else if (mapUrl !== place.url)
    notices.push({ text: 'Only one group of the map.', offers: [['Show the whole map', toMap]] });
  return notices;
}

function answerNotices({ leads, miss }: PageAnswer, { change, open }: NoticeActions): Notice[] {
  const offers: Offer[] = [['Show the document', () => change({ query: '' })]];
  if (!miss) return [{ text: `${counted(leads.size, 'passage')}, best first.`, offers }];
  const names = miss.suggestions.map((place): Offer => [place.heading, () => open(place)]);
  return [
    { text: missText(miss.missingWords, 'this document'), offers, kind: 'warning' },
    { text: names.length ? 'Nearest names:' : '', offers: names, kind: 'choices' },
  ];
}

/** Which of a PDF's pages are on show, and the ways to the others. */
function pdfNotices(place: Place, { pdf, result }: OpenPage, { change, readOn }: NoticeActions): Notice[] {
  const read = (pages: string) => () => change({ pages, query: '' });
  if (!pdf) {
    const [, last, count] = /(\d+) of (\d+)/.exec(result.pictures?.at(-1)?.place ?? '')?.map(Number) ?? [];
    if (!last || last === count) return [];
    return [{ text: `The PDF has ${count} pages.`, offers: [['Next pages', read(`${last + 1}-`)]], leadsOn: true }];
  }
  const { first, last, unread } = pdf;
  const notices: Notice[] = [];
  const isNamed = !place.pages && pageNumberIn(fragmentOf(place.url)) !== undefined;
  // A range that was cut short has met the last page.
  const hasNext = place.pages.endsWith(`-${last}`);
  if (isNamed || hasNext || first > 1) {
    const offers: Offer[] = [['Read the whole document', read('1-')]];
    if (isNamed) offers.unshift(['Read on from here', read(`${first}-`)]);
    if (hasNext) offers.unshift(['Next pages', read(`${last + 1}-${last + PAGES_AT_A_TIME}`)]);
    notices.push({
      text: `Only ${first === last ? `page ${first}` : `pages ${first}–${last}`}.`,
      offers,
      leadsOn: isNamed || hasNext,
    });
  }
  if (unread) {
    const text = `Time ran out before ${/\D/.test(unread) ? 'pages' : 'page'} ${unread.replaceAll('-', '–')}.`;
    notices.unshift({ text, offers: [['Read on', readOn]], kind: 'warning', leadsOn: true });
  }
  return notices;
}

function pageNotices(state: State, page: OpenPage, actions: NoticeActions): Notice[] {
  const { place, answer } = state;
  const { change } = actions;
  const { section, nextPageUrl, pageNumber, pageCount } = page.result;
  // A warning that names one of these is said below, with a button.
  const offered = [page.pdf?.unread, page.document.source === 'pdf' ? undefined : page.document.pictureNames?.[0]];
  function offersFor(warning: string): Offer[] {
    const url = /mode "outline".*?"(https?:[^"]+)"/.exec(warning)?.[1];
    if (url) return [['Open it', () => change({ url, query: '' })]];
    const offersFull = place.mode !== 'full' && warning.includes('mode "full"');
    return offersFull ? [['Show the full page', () => change({ mode: 'full' })]] : [];
  }
  const notices = page.warnings
    .filter((warning) => !offered.some((name) => name && warning.includes(`"${name}"`)))
    .map((warning): Notice => ({ text: forPeople(warning), offers: offersFor(warning), kind: 'warning' }));
  if (page.document.source === 'pdf') notices.push(...pdfNotices(place, page, actions));
  if (answer) notices.push(...answerNotices(answer, actions));
  if (entryIn(state))
    notices.push({
      text: `Only “${section?.heading}”.`,
      offers: [['Read the whole page', () => change({ extent: 'whole' })]],
    });
  if (nextPageUrl) {
    notices.push({
      text: pageNumber
        ? `This is page ${pageNumber}${pageCount ? ` of ${pageCount}` : ''}.`
        : 'This goes on, on another page.',
      offers: [['Next page', () => change({ url: nextPageUrl, query: '', extent: 'entry' })]],
      leadsOn: true,
    });
  }
  return notices;
}

const buttonFor = ([label, onclick]: Offer) => create('button', { type: 'button', onclick }, label);

/** What the reader should know about the text on show, each with what can be done about it. */
export function showNotices(state: State, actions: NoticeActions): void {
  const { place, page, answer, site } = state;
  const { images, pictures } = actions;
  const notices: Notice[] = [
    ...(site ? siteNotices(place, site, actions) : []),
    ...(page ? pageNotices(state, page, actions) : []),
  ];
  if (images.count > 0) {
    const text = `${counted(images.count, 'image')} not loaded, as that would show other sites your address.`;
    notices.push({ text, offers: [['Load images', images.load]] });
  }
  if (pictures.count > 0)
    notices.push({
      text: `${counted(pictures.count, 'picture')} not shown.`,
      offers: [['Show pictures', pictures.load]],
    });

  byId('notices', HTMLElement).replaceChildren(
    ...notices
      .filter(({ text }) => text)
      .map(({ text, offers = [], kind = '' }) =>
        create('li', { className: kind }, create('span', {}, text), ...offers.map(buttonFor)),
      ),
  );
  const onward = answer ? undefined : notices.find(({ leadsOn }) => leadsOn)?.offers?.[0];
  byId('onward', HTMLElement).replaceChildren(onward ? buttonFor(onward) : '');
  byId('onward', HTMLElement).hidden = !onward;
}
