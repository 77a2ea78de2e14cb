import { Answer, listWithin, missingWordsLine, missOf } from '../document/answer.js';
import { pathLine } from '../document/places.js';
import type { Question } from '../document/query-words.js';
import { createSearch, type Findings } from '../document/search.js';
import { type Budget, remedyOf, spend } from '../document/tokens.js';
import { createPacer } from '../scheduling/pacer.js';
import type { Entry } from './entry.js';
import { createLikelihood, languagesOf } from './likelihood.js';
import { mapOf, pageLine } from './map.js';
import { outlineOf } from './outline.js';
import { type Goal, planSearch } from './plans.js';
import type { SitePage, SiteReply } from './results.js';
import type { ReadPage, Site } from './site.js';
import { styleOf, urlOf } from './style.js';

/**
 * A question ends early once it has read `pages`, one of its best passages holds `coverage` of a phrasing, and the next
 * page has under this `chance` against those read. Without the pages' words to go by, that chance is a rougher guess.
 */
const ENOUGH = { pages: 6, coverage: 0.8, chance: 0.01, blindChance: 0.002 };
/** An index of every page's words has put the answer among these, if there is one. */
const MAX_UNLIKELY_PAGES = 35;
/** How many passages of each phrasing are read closely to tell whether to go on. */
const CANDIDATES_MEANWHILE = 5;
/** An unread page with under `chanceShare` of the likeliest one's chance is padding. */
const MORE_PAGES = { count: 4, chanceShare: 0.02, budgetShare: 0.05 };
/** Of a miss's budget, what is kept for the site's own words, and the most that its map takes. */
const MISS = { budgetShare: 0.5, mapChars: 2500 };
const NO_MATCH = 'No passage of the pages read matches the query well.';
const TRY_AGAIN = "Matching is by words: try the site's own as keywords";

const pageOf = ({ url, label }: Entry): SitePage => ({ url, title: label, depth: 0 });

/** How to choose a site's pages for a question, and how to answer it from them. `url` is the call's. */
export function askSite(site: Site, question: Question, maxPages: number, url: string) {
  // The deadline ends only the reading: the reply is made after it.
  const pacer = createPacer();
  const likelihood = createLikelihood(site, question, pacer);
  const searches = new Map<string, ReturnType<typeof createSearch<ReadPage>>>();
  let judged: { pages: number; findings: Findings<ReadPage> } | undefined;

  function search(count?: number) {
    const pages = [...site.pages.values()];
    const languages = languagesOf(site);
    const own = searches.get(languages.join()) ?? createSearch<ReadPage>(question, languages, pacer);
    searches.set(languages.join(), own);
    const titleOf = ({ entry }: ReadPage) => entry.title;
    return own(pages, { ...styleOf(pages), titleOf, standingOf: likelihood.standingOf }, count);
  }

  async function bestSoFar() {
    const pages = site.pages.size;
    if (judged?.pages !== pages) judged = { pages, findings: await search(CANDIDATES_MEANWHILE) };
    return judged.findings;
  }

  const goal: Goal = {
    looksOutside: async (readCount) => readCount >= ENOUGH.pages && !(await bestSoFar()).matched,
    async isReached(_next, chance, takenCount) {
      if (takenCount < ENOUGH.pages || chance >= ENOUGH[site.hasFullText ? 'chance' : 'blindChance']) return false;
      if (site.hasFullText && takenCount >= MAX_UNLIKELY_PAGES) return true;
      const { matched, found } = await bestSoFar();
      return matched && found.some(({ coverage }) => coverage >= ENOUGH.coverage);
    },
  };

  function likeliestUnread(): Entry[] {
    const { best, chanceOf, isSuggested } = likelihood;
    const isListed = (entry: Entry) => entry.isShown && !entry.role && isSuggested(entry);
    const [least = 0] = best(1, isListed).map((entry) => chanceOf(entry) * MORE_PAGES.chanceShare);
    return best(MORE_PAGES.count, (entry) => isListed(entry) && !entry.state && chanceOf(entry) >= least);
  }

  /** The best passages, then more pages to read. If none matches well: the nearest, then the site's own words. */
  async function write(room: Budget): Promise<SiteReply> {
    await likelihood.update();
    const read = [...site.pages.values()];
    const style = styleOf(read);
    const findings = await search();
    const miss = findings.matched ? undefined : missOf(findings, read);
    const hasUnread = miss && site.catalog.entries.some(({ fate }) => fate === 'unread');
    const advice = `${TRY_AGAIN}${hasUnread ? ', or a higher maxPages' : ''}.`;
    const opening = miss ? `${NO_MATCH}${missingWordsLine(miss.words, 'them', room)} ${advice}\n\n` : '';

    const share = (miss ? MISS : MORE_PAGES).budgetShare;
    const reserve = { chars: Math.floor(room.chars * share), tokens: Math.min(room.tokens, room.chars) * share };
    const answer = new Answer(style, {
      chars: room.chars - reserve.chars - opening.length,
      tokens: room.tokens - reserve.tokens,
    });
    const unshown = answer.addFindings(findings);
    const { excerpts, budget } = answer;
    const left = { chars: budget.chars + reserve.chars, tokens: budget.tokens + reserve.tokens };

    const more = new Set([...unshown.map(({ source }) => source.entry), ...likeliestUnread()]);
    for (const { source } of excerpts) more.delete(source.entry);
    const listOf = (heading: string, pages: SitePage[]) => listWithin(left, heading, pages, pageLine);
    const lists = [listOf('More pages worth reading:', [...more].slice(0, MORE_PAGES.count).map(pageOf))];
    if (miss) {
      const names = miss.nearest.map(
        ({ source, place }): SitePage => ({ url: urlOf(source, place), title: pathLine([place.heading]), depth: 0 }),
      );
      lists.push(listOf('Outside the scope:', likelihood.bestOutside(MORE_PAGES.count).map(pageOf)));
      lists.push(listOf('Nearest names:', names));
      const mapRoom = spend(left, 'Map:\n\n') && { ...left, chars: Math.min(left.chars, MISS.mapChars) };
      const map = mapRoom && mapOf(await outlineOf(site.catalog), url, mapRoom);
      if (map && spend(left, map.markdown)) lists.push({ items: map.pages, markdown: `Map:\n\n${map.markdown}` });
    }
    return {
      markdown: opening + answer.markdown + lists.map(({ markdown }) => markdown).join(''),
      passages: excerpts.map(({ source, passage, lead, markdown }) => ({
        ...style.sourceOf(source, passage, lead),
        markdown: markdown.trimEnd(),
      })),
      pages: lists.flatMap(({ items }) => items),
      matched: !miss,
      ...(miss && { missingWords: miss.words }),
      warnings: answer.isCut ? [`The best passage was cut to fit. Read its URL. ${remedyOf(room)} for more here.`] : [],
    };
  }

  return { plan: planSearch(site, likelihood, goal, maxPages), write };
}
