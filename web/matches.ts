import { byId } from './dom.js';
import { highlight, occurrencesUnder, startsIn, wordsUnder } from './highlights.js';
import { exactTextOf } from './load.js';
import type { State } from './state.js';
import type { Viewer } from './viewer.js';

function liveRangeOf({ startContainer, startOffset, endContainer, endOffset }: StaticRange): Range {
  const range = new Range();
  range.setStart(startContainer, startOffset);
  range.setEnd(endContainer, endOffset);
  return range;
}

/** Highlights the passage that was opened and what the query matches, and steps through exact matches. */
export function createMatches(viewer: Viewer) {
  let found: ReturnType<typeof occurrencesUnder> = { ranges: [], hasMore: false };
  let current = 0;

  function choose(index: number, reveals: boolean): void {
    const { ranges, hasMore } = found;
    current = (index + ranges.length) % (ranges.length || 1);
    const range = ranges[current];
    highlight('current-match', range ? [range] : []);
    byId('match-count', HTMLElement).textContent = range
      ? `${current + 1} of ${ranges.length}${hasMore ? '+' : ''}`
      : 'Not found';
    if (range && reveals) viewer.reveal(liveRangeOf(range));
  }

  const step = (by: number) => choose(current + by, true);
  byId('previous-match', HTMLButtonElement).onclick = () => step(-1);
  byId('next-match', HTMLButtonElement).onclick = () => step(1);

  return {
    step,
    /** The first occurrence from the top of the screen on is the current one, and `reveals` scrolls to it or to the passage. */
    show({ place, site, marked, wordsIn }: State, reveals: boolean): void {
      const text = exactTextOf(place);
      found = text ? occurrencesUnder(viewer.content, text) : { ranges: [], hasMore: false };
      const passage = marked && viewer.rangeOf(marked);
      const question = place.query || marked?.query;
      const words = !text && question && wordsIn ? wordsUnder(viewer.content, wordsIn, question, passage) : [];
      if (passage && reveals) viewer.openAt(passage, words[0] && liveRangeOf(words[0]));
      highlight('passage', passage ? [passage] : []);
      highlight('match', text ? found.ranges : words);
      byId('matches', HTMLElement).hidden = !text || site !== undefined;
      if (site) found = { ranges: [], hasMore: false };
      const reading = viewer.rangeOf({ first: Math.floor(viewer.topLine()), last: Number.POSITIVE_INFINITY });
      const first = found.ranges.findIndex((range) => startsIn(reading, range));
      choose(Math.max(first, 0), reveals);
    },
  };
}
