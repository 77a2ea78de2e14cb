import { createActivity, type Job } from './activity.js';
import { createApi, ReadFailure } from './api.js';
import { createControls } from './controls.js';
import { byId } from './dom.js';
import { type Arrival, createHistory } from './history.js';
import { exactTextOf, load, loadPictures } from './load.js';
import { locatePassage } from './locate-passage.js';
import { type Lines, lineAt } from './markdown.js';
import { PAGES_AT_A_TIME } from './pdf-pages.js';
import { addressOf, fragmentOf, NOWHERE, type Place, pageNumberIn, withoutFragment } from './place.js';
import { createResultPane } from './result.js';
import { entryIn, openIn, type State, shownIn } from './state.js';

interface Move {
  refresh?: boolean;
  readsOn?: boolean;
  /** Where to scroll to, if not where the place itself leads: a line, a fragment, or a passage's text. */
  line?: number;
  fragment?: string;
  passage?: string;
  /** The browser's history is already at this place. */
  isReturn?: boolean;
}

function labelOf({ scope, query, file }: Place): string {
  if (scope === 'site') return query ? 'Asking the site' : 'Mapping the site';
  return query ? 'Finding passages' : `Reading the ${file ? 'file' : 'page'}`;
}

/** Where a page that has just been loaded opens, and the passage to mark there. */
function landingIn(state: State, { fragment, passage }: Move): { line: number; lines?: Lines } {
  const { page, place, answer } = state;
  if (!page || answer || entryIn(state)) return { line: 0 };
  const { section } = page.result;
  const named = fragment ?? fragmentOf(place.url);
  const line = section && !fragment ? lineAt(page.text, section.start) : (named && page.land(named).line) || 0;
  const lines = passage ? locatePassage(page.text, passage, line) : undefined;
  return { line: lines?.first ?? line, lines };
}

function start(): void {
  const api = createApi();
  const activity = createActivity(() => controls.show(state.place, false));
  const history = createHistory(arrive);
  const controls = createControls({ read, change, openFile, findNext: () => pane.findNext() });
  const pane = createResultPane({ change, follow, jump, readOn, showPictures, onScroll: recordLine });
  let state: State = { place: NOWHERE };
  /** Where a running load is going. */
  let pending: State | undefined;

  function recordLine(): void {
    if (shownIn(state) && history.isAt(state)) history.record(state, 'replaceState', pane.line());
  }

  function show(next: State, { line = 0, isReturn = false }: Move): void {
    const isStep = shownIn(state) && (addressOf(next.place) !== addressOf(state.place) || next.page === state.page);
    if (!isReturn) recordLine();
    [state, pending] = [next, undefined];
    history.record(state, isStep && !isReturn ? 'pushState' : 'replaceState', line);
    controls.show(state.place, isReturn);
    pane.show(state, line);
  }

  function remediesFor(wanted: State, move: Move): Job['remedies'] {
    const { place } = wanted;
    const goWith = (changes: Partial<Place>) => go({ ...wanted, place: { ...place, ...changes } }, move);
    const isEdited = () => ![place.url, state.place.url, ''].includes(controls.typedUrl());
    return {
      retry: () => (isEdited() ? controls.submit() : goWith(place.mode === 'image' ? {} : controls.switches())),
      ...(place.file ? { 'choose-again': controls.chooseFile } : { edit: controls.edit }),
      ...(/\.pdf\b/i.test(place.file || place.url) &&
        !place.pages && { 'read-start': () => goWith({ pages: `1-${PAGES_AT_A_TIME}` }) }),
      'choose-file': controls.chooseFile,
      ...(place.mode !== 'full' && { 'read-full': () => goWith({ mode: 'full' }) }),
      ...(place.mode !== 'image' && { 'show-pages': () => goWith({ mode: 'image', scope: 'page', query: '' }) }),
      ...(/^https?:\/\//i.test(place.url) && { visit: () => open(place.url, '_blank', 'noreferrer') }),
    };
  }

  /** The open document stays until the next one is there. */
  function go(wanted: State, move: Move = {}): void {
    byId('invitation', HTMLElement).hidden = true;
    if (!shownIn(state)) {
      // The empty form keeps its own step in history.
      history.record(wanted, addressOf(state.place) || move.isReturn ? 'replaceState' : 'pushState', move.line ?? 0);
      state = wanted;
      controls.show(state.place, false);
      document.body.classList.add('started');
    }
    pending = wanted;
    void activity.run({
      label: labelOf(wanted.place),
      remedies: remediesFor(wanted, move),
      async work(signal, onProgress) {
        const next = await load(wanted, state, {
          api,
          signal,
          onProgress,
          refresh: move.refresh,
          readsOn: move.readsOn,
        });
        signal.throwIfAborted();
        const { line, lines } = landingIn(next, move);
        const marked = lines && { ...lines, query: state.place.query };
        show({ ...next, marked, lineBefore: wanted.lineBefore }, { ...move, line: move.line ?? line });
      },
      onStop() {
        pending = undefined;
        if (!history.isAt(state)) history.record(state, 'pushState', pane.line());
      },
    });
  }

  function read(typed: Place): void {
    const { url, query, match, extent, pages, view } = state.place;
    const isSame = typed.url === url;
    const kept = isSame && { query, extent, pages };
    // Whoever asks for the open page again wants it fresh.
    go({ place: { ...typed, view, match, ...kept } }, { refresh: isSame && !!shownIn(state) });
  }

  function openFile(file: File): void {
    const { mode, links, match, view } = { ...state.place, mode: NOWHERE.mode, ...controls.switches() };
    go({ place: { ...NOWHERE, mode, links, match, view, file: file.name }, file });
  }

  /** Asks the open document, or goes back to it, without losing the reader's place. */
  function ask(place: Place): void {
    const lineBefore = state.place.query ? state.lineBefore : pane.line();
    const wanted = { ...state, place, lineBefore };
    if (place.query && !exactTextOf(place)) go(wanted, { line: 0 });
    else if (!state.answer && openIn(wanted) === openIn(state)) go(wanted, { line: pane.line() });
    // `lineBefore` counts in the text that is open without a query.
    else
      go(wanted, {
        line: place.query && entryIn({ ...state, place: { ...place, query: '' } }) ? undefined : lineBefore,
      });
  }

  function change(changes: Partial<Place>, passage?: string): void {
    const from = pending ?? state;
    const isElsewhere = changes.url !== undefined;
    const place = { ...from.place, ...(isElsewhere && { file: '', pages: '' }), ...changes };
    const changesOnly = (...names: string[]) => Object.keys(changes).every((name) => names.includes(name));
    if (changes.view) {
      const line = pane.line();
      state = { ...state, place: { ...state.place, ...changes } };
      history.record(state, 'replaceState', line);
      pane.show(state, line);
    } else if (!pending && !shownIn(state)) {
      state = { place };
    } else if (from.page && changesOnly('query', 'match')) {
      ask(place);
    } else if (!(activity.offersRetry() && changesOnly('scope', 'mode', 'links'))) {
      // Beside a failure, the switches are for its next try.
      go({ place, file: place.file ? from.file : undefined }, { passage });
    }
  }

  /** Moves within the open document, as a step that Back undoes. An exact search stays on. */
  function jump(to: number | Lines, isInWhole = typeof to !== 'number' || state.place.query !== ''): void {
    const [line, marked] = typeof to === 'number' ? [to, undefined] : [to.first, { ...to, query: state.place.query }];
    const query = state.answer ? '' : state.place.query;
    const place: Place = { ...state.place, query, ...(isInWhole && state.page?.entry && { extent: 'whole' }) };
    activity.clear();
    show({ ...state, place, marked, answer: undefined }, { line });
    pane.focusLine(line);
  }

  /** Follows a link to a fragment of the open page. */
  function follow(fragment: string): void {
    const { place, file, page } = state;
    const { line = /^(?:top)?$/i.test(fragment) ? 0 : undefined, mayBeLeftOut } = page?.land(fragment) ?? {};
    const pageNumber = page?.document.source === 'pdf' && pageNumberIn(fragment);
    if (line !== undefined) jump(line, true);
    else if (pageNumber)
      go({ place: { ...place, url: withoutFragment(place.url), pages: `${pageNumber}-`, query: '' }, file });
    else if (mayBeLeftOut && place.mode === 'article')
      go({ place: { ...place, mode: 'full', extent: 'whole', query: '' }, file }, { fragment });
    else aside('Following the link', () => Promise.reject(new ReadFailure('NO_PLACE')));
  }

  function readOn(): void {
    go(state, { readsOn: true, line: pane.line() });
  }

  /** Work that leaves the reader where they are. */
  function aside(label: string, work: Job['work']): void {
    pending = undefined;
    void activity.run({ label, work, remedies: {}, onStop() {} });
  }

  function showPictures(marks: string[]): void {
    aside(`Drawing ${marks.length > 1 ? 'the pictures' : marks[0]}`, (signal, onProgress) =>
      loadPictures(state, marks, { api, signal, onProgress }, pane.drawNotices),
    );
  }

  function arrive({ place, isConfirmed, line, kept }: Arrival): void {
    activity.clear();
    const hasTarget = Boolean(place.url || place.file);
    byId('invitation', HTMLElement).hidden = isConfirmed || !place.url;
    document.body.classList.toggle('started', isConfirmed && hasTarget);
    controls.show(place, true);
    if (kept && shownIn(kept)) show(kept, { line, isReturn: true });
    else if (isConfirmed && hasTarget) go(kept ?? { place }, { line: line || undefined, isReturn: true });
    else {
      [state, pending] = [{ place }, undefined];
      byId('invitation-query', HTMLElement).textContent = place.query && ` It asks for “${place.query}”.`;
      pane.show(state, 0);
      byId('url', HTMLInputElement).focus();
    }
  }

  history.arrive();
}

start();
