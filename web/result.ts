import { estimateTokens } from '../src/document/tokens.js';
import type { Range } from '../src/document/types.js';
import { counted } from '../src/text/counted.js';
import { showAbout } from './about.js';
import { announce, byId, create } from './dom.js';
import { copy, download } from './export.js';
import { OPENS_GROUP } from './listings.js';
import { exactTextOf } from './load.js';
import type { Lines } from './markdown.js';
import { createMatches } from './matches.js';
import { unescape as percentDecode } from './node.js';
import { showNotices } from './notices.js';
import { createOutline } from './outline.js';
import { createPager } from './pager.js';
import { drawPictures, offerPictures } from './pictures.js';
import { fragmentOf, isRoute, NOWHERE, type Place, withoutFragment } from './place.js';
import { ID_PREFIX, loadImages, waitingImages } from './sanitize.js';
import { entryIn, openIn, type State, shownIn } from './state.js';
import { createViewer } from './viewer.js';

/** Browsers limit how often a page may rewrite its history. */
const SCROLL_REST_MS = 400;

export interface PaneIntents {
  /** With `passage`, the new page opens where it has that text. */
  change(change: Partial<Place>, passage?: string): void;
  /** To a fragment of the open page. */
  follow(fragment: string): void;
  /** To a line of the open text, or to a passage of the whole document. */
  jump(to: number | Lines): void;
  readOn(): void;
  showPictures(marks: string[]): void;
  onScroll(): void;
}

const roughly = (count: number) => count.toLocaleString('en', { maximumSignificantDigits: 2 });

/** Draws the state: a document, the passages found in it, or a site's map or passages. */
export function createResultPane({ change, follow, jump, readOn, showPictures, onScroll }: PaneIntents) {
  const pane = byId('result', HTMLElement);
  const copyButton = byId('copy', HTMLButtonElement);
  const toTop = byId('to-top', HTMLButtonElement);
  const viewer = createViewer();
  const matches = createMatches(viewer);
  const outline = createOutline(jump);
  const pager = createPager((number) => follow(`page=${number}`));
  let state: State = { place: NOWHERE };
  /** The page whose images the user has allowed. */
  let imagesUrl: string | undefined;
  let reading = { line: 0, width: innerWidth };
  let restTimer: ReturnType<typeof setTimeout> | undefined;

  const baseUrl = () => state.page?.result.finalUrl ?? state.site?.result.scope ?? '';
  const open = (range: Range) => state.page && jump(state.page.linesOf(range));
  const labelAt = (line: number) => viewer.content.querySelector(`.prose > p[data-line="${line}"] > strong`);

  /** Makes each passage's label lead to its place. */
  function linkPassages({ answer, site }: State): void {
    for (const line of site?.leads.keys() ?? []) labelAt(line)?.querySelector('a')?.classList.add('passage');
    for (const [line, range] of answer?.leads ?? []) {
      const label = labelAt(line);
      const properties = { className: 'passage', title: 'Show in the document', onclick: () => open(range) };
      label?.replaceWith(create('button', { type: 'button', ...properties }, label.textContent));
    }
  }

  /** A link within the document scrolls, and one within the site opens here. Any other opens in a new tab. */
  function openLink(event: MouseEvent): void {
    const link = event.target instanceof Element ? event.target.closest('a[href]') : null;
    if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const { page, site, place } = state;
    const ownUrls = [baseUrl(), (page ?? site)?.result.url ?? ''];
    const fragment = fragmentOf(link.href);
    const isHere =
      !isRoute(link.href) && [...ownUrls, location.href].map(withoutFragment).includes(withoutFragment(link.href));
    const target = isHere && document.getElementById(ID_PREFIX + percentDecode(fragment));
    const isListed = site?.result.pages.some(({ url }) => url === link.href) || link.matches('.passage');
    const isOfSite = !place.file && ownUrls.some((url) => new URL(url).origin === link.origin);
    if (target) viewer.goTo(target);
    else if (site && link.title === OPENS_GROUP) change({ url: link.href, query: '' });
    else if (page && isHere) follow(fragment);
    else if (isListed || isOfSite) {
      const lead = site?.leads.get(Number(link.closest<HTMLElement>('[data-line]')?.dataset.line));
      // An exact search goes on in the page.
      const query = lead && site?.result.matchCount ? place.query : '';
      change({ url: link.href, scope: 'page', query, extent: 'whole' }, lead?.markdown);
    } else return;
    event.preventDefault();
  }

  /** Draws what the user has asked to see, and says what is left. */
  function drawNotices(): void {
    if (imagesUrl === baseUrl()) loadImages(viewer.content);
    const marks = state.page ? drawPictures(viewer.content, state.page) : [];
    const allowImages = () => {
      imagesUrl = baseUrl();
      drawNotices();
    };
    const hadFocus = byId('notices', HTMLElement).contains(document.activeElement);
    showNotices(state, {
      change,
      open,
      readOn,
      images: { count: waitingImages(viewer.content).length, load: allowImages },
      pictures: { count: marks.length, load: () => showPictures(marks) },
    });
    if (hadFocus) viewer.content.focus({ preventScroll: true });
  }

  function followScroll(): void {
    // Text of another width has moved under the screen, as when a phone is turned.
    if (innerWidth !== reading.width && reading.line > 0) viewer.scrollToLine(reading.line);
    reading = { line: viewer.topLine(), width: innerWidth };
    const line = state.answer ? -1 : reading.line;
    outline.follow(line);
    pager.follow(line);
    toTop.hidden = scrollY < innerHeight;
  }

  function announceArrival({ place, page, answer, site }: State): void {
    const count = byId('notices', HTMLElement).querySelectorAll('.warning').length;
    const warnings = count > 0 ? `, with ${counted(count, 'warning')}` : '';
    if (answer) announce(answer.miss ? 'No passage matches well.' : `Found ${counted(answer.leads.size, 'passage')}.`);
    else if (page) announce(`Read ${page.result.title ?? (place.file || 'the page')}${warnings}.`);
    else if (site) announce(`Read the site${warnings}.`);
  }

  function goToPlace(line: number, reveals: boolean): void {
    viewer.scrollToLine(line);
    matches.show(state, reveals);
    followScroll();
  }

  function show(next: State, line: number): void {
    const [before, shown] = [state, shownIn(next)];
    state = next;
    pane.hidden = !shown;
    if (!shown) {
      document.title = 'Pagewell';
      return;
    }
    const hadFocus =
      byId('sheet', HTMLElement).contains(document.activeElement) && !document.activeElement?.closest('#toolbar');
    const hasMoved = next.marked ? line === next.marked.first : shown !== shownIn(before) && line === 0;
    const reveals = hasMoved || (!next.marked && exactTextOf(next.place) !== exactTextOf(before.place));
    showAbout(next);
    pager.show(next.page?.pdf);
    if (openIn(next) !== openIn(before)) outline.show(openIn(next)?.headings ?? []);
    if (shown !== shownIn(before) || next.place.view !== before.place.view) {
      // Formulas change the height of what is above the place. TeX that cannot be typeset is still there to read.
      const settle = (hasFormulas: boolean) => hasFormulas && state === next && goToPlace(line, reveals);
      viewer.show(shown, baseUrl(), next.place.view === 'source').then(settle, () => {});
      linkPassages(next);
      if (next.page && next.place.view === 'rendered') offerPictures(viewer.content, next.page, showPictures);
      byId('tokens', HTMLElement).textContent = `≈${roughly(estimateTokens(shown.text))} tokens`;
    }
    drawNotices();
    if (shown !== shownIn(before)) announceArrival(next);
    goToPlace(line, reveals);
    // The link or button that led here is gone.
    if (hadFocus) viewer.focusLine(line);
  }

  viewer.content.addEventListener('click', openLink);
  addEventListener('resize', followScroll);
  addEventListener('scroll', () => {
    followScroll();
    clearTimeout(restTimer);
    restTimer = setTimeout(onScroll, SCROLL_REST_MS);
  });
  byId('skip', HTMLButtonElement).onclick = () => {
    viewer.focusLine(viewer.topLine());
    document.activeElement?.scrollIntoView({ block: 'nearest' });
  };
  toTop.onclick = () => {
    viewer.content.focus({ preventScroll: true });
    scrollTo({ top: 0 });
  };
  copyButton.onclick = () => copy(shownIn(state)?.text ?? '', copyButton);
  // A Find narrows what is shown and copied, not what is saved.
  byId('download', HTMLButtonElement).onclick = () => {
    const { page, place } = state;
    const name = page
      ? [page.result.title ?? place.file, entryIn(state) && page.result.section?.heading]
      : [new URL(baseUrl()).host, place.query || 'map'];
    download(openIn(state)?.text ?? '', name.join(' '));
  };

  return { show, drawNotices, findNext: () => matches.step(1), line: viewer.topLine, focusLine: viewer.focusLine };
}
