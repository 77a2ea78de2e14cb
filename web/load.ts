import { tokensOf } from '../src/document/terms.js';
import { type Api, ReadFailure } from './api.js';
import { pageAnswer, siteListing } from './listings.js';
import { loadModule } from './modules.js';
import { type OpenPage, openPage } from './open-page.js';
import { joinReadings } from './pdf-pages.js';
import { fragmentOf, type Place, pageNumberIn, withoutFragment } from './place.js';
import type { State } from './state.js';

/** A person can skim a longer list than a model should pay for. */
const LIST_CHARS = 100_000;
const MOST_PAGES = 200;
/** The document comes whole beside the view, so only an entry needs room in that. */
const VIEW_CHARS = { entry: 500_000, none: 100 };

export interface Load {
  api: Api;
  signal: AbortSignal;
  onProgress: (share: number) => void;
  /** Fetch anew, whatever is open or cached. */
  refresh?: boolean;
  /** Add to the open PDF the pages for which there was no time. */
  readsOn?: boolean;
}

/** The text to find as it is: when that was asked for, or the query has signs and no words. */
export const exactTextOf = ({ query, match }: Place) =>
  ((match === 'exact' || tokensOf(query).length === 0) && query) || undefined;

const pageArguments = ({ url, mode, links, pages }: Place) => ({ url, mode, links, pages });

async function loadSite(place: Place, open: State, how: Load): Promise<State> {
  const { api, signal, refresh } = how;
  const find = exactTextOf(place);
  const query = find ? undefined : place.query;
  const limits = {
    maxChars: query ? undefined : LIST_CHARS,
    maxPages: place.effort === 'most' ? MOST_PAGES : undefined,
  };
  const result = await api.readSite({ url: place.url, query, find, refresh, ...limits }, signal);
  // A viewer of an API description is a site of one file, which is better searched as a document.
  if (result.sources.includes('API description'))
    return load({ place: { ...place, scope: 'page', url: result.scope } }, open, how);
  return { place, site: { ...siteListing(result), result } };
}

/** Whether it asks for a PDF up to its last page. */
const reachesEnd = ({ pages, url }: Place) => (pages ? pages.endsWith('-') : !pageNumberIn(fragmentOf(url)));

async function loadPage({ place, file }: State, { api, signal, refresh }: Load) {
  const maxChars = fragmentOf(place.url) ? VIEW_CHARS.entry : VIEW_CHARS.none;
  const read = async (wanted: Place) =>
    openPage(await api.read({ ...pageArguments(wanted), maxChars, refresh }, file, signal), reachesEnd(wanted));
  const page = await read(place).catch((error: unknown) => {
    // The next few pages are asked for without knowing how many there are.
    const [fromFirst] = /^\d+-(?=\d+$)/.exec(place.pages) ?? [];
    if (!fromFirst || !(error instanceof ReadFailure) || error.code !== 'INVALID_ARGUMENT') throw error;
    return read({ ...place, pages: fromFirst });
  });
  // A browser cannot read a file again once it has been saved. The copy waits until the server has accepted its size.
  const bytes = await file?.arrayBuffer().catch(() => undefined);
  return { page, file: file && bytes ? new File([bytes], file.name, { type: file.type }) : file };
}

async function readOn({ place, file }: State, page: OpenPage, { api, signal }: Load): Promise<OpenPage> {
  const rest = { ...pageArguments(place), url: withoutFragment(place.url), pages: page.pdf?.unread };
  const later = await api.read({ ...rest, maxChars: VIEW_CHARS.none }, file, signal);
  return { ...(await openPage(joinReadings(page.result, later), reachesEnd(place))), pictures: page.pictures };
}

/** The state for a place, with what can be kept of the one that is open. */
export async function load(wanted: State, open: State, how: Load): Promise<State> {
  const { place } = wanted;
  if (place.file && !wanted.file) throw new ReadFailure('NO_FILE');
  const isQuestion = place.query && !exactTextOf(place);
  const { wordsIn } = isQuestion ? await loadModule('search') : open;
  if (place.scope === 'site') return { wordsIn, ...(await loadSite(place, open, how)) };
  const isOpen =
    !how.refresh &&
    wanted.file === open.file &&
    JSON.stringify(pageArguments(place)) === JSON.stringify(pageArguments(open.place));
  const { page: read, file } = isOpen && open.page ? { page: open.page, file: open.file } : await loadPage(wanted, how);
  const page = how.readsOn && read.pdf?.unread ? await readOn(wanted, read, how) : read;
  const answer = isQuestion ? pageAnswer(await page.ask(place.query, how.signal)) : undefined;
  return { place, file, page, answer, wordsIn };
}

/** Adds to the open page the pictures that some of its marks stand for, one request for each. */
export async function loadPictures({ place, file, page }: State, marks: string[], how: Load, onEach: () => void) {
  const url = withoutFragment(place.url);
  for (const [index, mark] of marks.entries()) {
    const pages = /^page (\d+)$/.exec(mark)?.[1];
    const args = { url, mode: 'image', ...(pages ? { pages } : { section: mark }) };
    // One that cannot be drawn does not hold up the others.
    const failure = await how.api.read(args, file, how.signal).then(
      ({ pictures, warnings }) => {
        if (!pictures?.length) return new ReadFailure('UNSUPPORTED_TYPE', warnings.join(' '));
        page?.pictures.set(mark, pictures);
        return undefined;
      },
      (error: unknown) => error,
    );
    const isOwnFault =
      failure instanceof ReadFailure && /^(?:UNSUPPORTED_TYPE|DOCUMENT_UNREADABLE|TOO_LARGE)$/.test(failure.code);
    if (failure && (marks.length === 1 || !isOwnFault)) throw failure;
    how.onProgress((index + 1) / marks.length);
    onEach();
  }
}
