import { occurrencesIn, writeSightings } from '../document/find.js';
import { isStopWord } from '../document/languages.js';
import { placeAround, placesOf } from '../document/places.js';
import type { QueryWord } from '../document/query-words.js';
import type { Budget } from '../document/tokens.js';
import { fenceCode } from '../markdown/code.js';
import { createPacer } from '../scheduling/pacer.js';
import { counted } from '../text/counted.js';
import type { Entry } from './entry.js';
import { createLikelihood } from './likelihood.js';
import { planSearch } from './plans.js';
import type { SiteReply } from './results.js';
import type { ReadPage, Site } from './site.js';
import { styleOf } from './style.js';

/** Search indexes leave out stop words, numbers and very short words. */
const isIndexed = ({ spelling, isWhole }: QueryWord) =>
  !isWhole && /^\p{sc=Latin}{3,}$/u.test(spelling) && !isStopWord(spelling, 'en');

/**
 * Finds a text in the pages for which a search index has all of its words, or without such an index, in every page.
 * `startIndex` counts occurrences, by URL: an order that a later call will share.
 */
export function findInSite(site: Site, text: string, maxPages: number, startIndex = 0) {
  const pacer = createPacer();
  const likelihood = createLikelihood(site, { query: text }, pacer);
  const needed = likelihood.words.filter(isIndexed);
  let hasCandidates = false;

  function isSure(entry: Entry): boolean {
    if (!site.hasFullText || needed.length === 0 || !likelihood.isSuggested(entry)) return false;
    const held = likelihood.wordsIn(entry);
    // An index that keeps `DoesNotExist` whole knows nothing of its parts.
    const isThere = needed.every((word) =>
      held.some((other) => other === word || (other.isWhole && other.token === word.token)),
    );
    hasCandidates ||= isThere;
    return isThere;
  }

  function coverageLine(): string {
    const known = site.catalog.entries.filter(({ isShown }) => isShown);
    const unread = known.filter(({ state }) => !state);
    const failed = site.catalog.entries.filter(({ fate }) => fate === 'failed').length;
    const searched = `searched ${known.length - unread.length} of ${counted(known.length + failed, 'page')}${failed ? ` (${failed} failed)` : ''}`;
    if (unread.length === 0) return `${searched}.`;
    const open = unread.filter((entry) => !hasCandidates || (isSure(entry) && !entry.isIndex));
    return open.length
      ? `${searched}. It may be on ${open.length} more: raise maxPages, or narrow the site with include.`
      : `${searched}, with all for which the site's index has its words. Others can have it only within longer words.`;
  }

  async function write(room: Budget): Promise<SiteReply> {
    const pages = [...site.pages.values()].sort((a, b) => (a.entry.url < b.entry.url ? -1 : 1));
    const style = styleOf(pages);
    const holders: (ReturnType<typeof occurrencesIn> & { page: ReadPage; skipped: number })[] = [];
    let matchCount = 0;
    for (const page of pages) {
      if (pacer.isDue()) await pacer.pause();
      const occurrences = occurrencesIn(page.document.markdown, text);
      if (occurrences.count) holders.push({ ...occurrences, page, skipped: startIndex - matchCount });
      matchCount += occurrences.count;
    }
    function* lines() {
      for (const { page, count, sightings, skipped } of holders) {
        if (skipped >= count) continue;
        const places = placesOf(page.document);
        for (const sighting of sightings(0, skipped)) {
          const passage = { ...sighting.matches[0], place: placeAround(places, sighting.matches[0]) };
          yield { ...sighting, label: style.labelOf(page, passage), source: style.sourceOf(page, passage) };
        }
      }
    }
    const opening = `${counted(matchCount, 'occurrence')} on ${counted(holders.length, 'page')}; ${coverageLine()}\n\n`;
    const { markdown, groups, matches, next } = writeSightings(opening, lines(), room);
    return {
      markdown,
      passages: groups.map(({ source, text: shown }) => ({ ...source, markdown: fenceCode(shown) })),
      matchCount,
      ...(next && { nextStartIndex: startIndex + matches.length }),
    };
  }

  const goal = { isSure, isReached: (next: Entry) => !isSure(next) && hasCandidates };
  return { plan: planSearch(site, likelihood, goal, maxPages), write };
}
