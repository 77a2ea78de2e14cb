import type { Origin, SourceLocation } from '../convert/crawl-job.js';
import { isGone } from '../reader/responses.js';
import { counted } from '../text/counted.js';
import { quote } from '../text/quote.js';
import type { CrawlTerms } from './crawler.js';
import { AUTHORITY } from './entry.js';
import { LedAway } from './requests.js';
import type { Site } from './site.js';

/** With a crawl delay this long, guessing at files would use up the turns that pages need. */
const COSTLY_DELAY_MS = 1000;
/** Of each source, such as the sitemaps of one index. */
const MAX_FILES = { reply: 12, save: 1000 };
const FILES_AT_ONCE = 4;
/** No further file is asked for once this share of the call's time has gone to them. */
const TIME_SHARE = 0.3;
/** Failures that mean that a file exists, even if its name was a guess. */
const SHOWS_A_FILE = new Set(['TOO_LARGE', 'TIMEOUT']);

/** Reads the files in which the site lists its pages. */
export async function readSources(site: Site, origin: Origin, { isSave, phrases, include }: CrawlTerms): Promise<void> {
  const { catalog, robots, visitor } = site;
  const scope = new URL(catalog.scope);
  const isOwn = (url: string) => URL.parse(url)?.origin === scope.origin;
  const files = new Map<string, Promise<string[] | undefined>>();
  const foldersWithLists = new Set<string>();
  const until = Date.now() + TIME_SHARE * (visitor.deadline - Date.now());

  /** Gives the further files that it names, or undefined if it is not there. */
  async function readFile({ name, gives, isSearched }: SourceLocation, url: string, isNamed: boolean) {
    const miss = (why: string) => void site.gaps.add(`${quote(url)} was not used, so pages may be missing. ${why}`);
    if (!isOwn(url)) return isNamed ? miss('It is on another origin, to which a crawl sends nothing.') : undefined;
    if (Date.now() > until)
      return void site.gaps.add("The site's lists of pages came too slowly to read them all, so pages may be missing.");
    const source = { name, start: origin.start, phrases: isSearched ? phrases : undefined };
    // Words can lead to a sister folder, but bare addresses cannot, unless `include` names it.
    const within = gives === 'addresses' && !include?.length ? scope.href : undefined;
    try {
      const file = await visitor.visit(url, { content: 'never', source, within }, isOwn);
      const listsPages = await site.addListing(
        file,
        undefined,
        AUTHORITY[gives === 'outline' ? 'outlineFile' : 'none'],
      );
      const { pages, more, foreign, isCut } = file.listing;
      if (isCut) site.gaps.add(`Only the start of ${quote(url)} was used: it is too long.`);
      // Any list may link abroad, but a sitemap's entries are all meant as the site's own.
      if (foreign && foreign.count > (name === 'sitemap' ? 0 : pages.length)) {
        site.warnings.add(
          `${quote(url)} lists ${counted(foreign.count, 'page')} on another origin, such as ${quote(foreign.first)}. A crawl stays on one: pass such a URL to read those.`,
        );
      }
      if (!listsPages) return more.length ? more : undefined;
      foldersWithLists.add(new URL('.', url).href);
      site.sources.add(name);
      site.hasFullText ||= gives === 'text';
      return more;
    } catch (error) {
      if (error instanceof LedAway)
        return isNamed ? miss('robots.txt forbids it, or it redirects elsewhere.') : undefined;
      if (!visitor.isFailure(error)) throw error;
      // That robots.txt names a sitemap which is long gone is common, and hides nothing.
      const counts = isNamed && !(isGone(error) && robots.sitemaps.includes(url));
      return counts || SHOWS_A_FILE.has(error.code) ? miss(error.message) : undefined;
    }
  }

  function readOnce(location: SourceLocation, url: string, isNamed: boolean) {
    if (!files.has(url)) files.set(url, readFile(location, url, isNamed));
    return files.get(url);
  }

  async function readSource(source: SourceLocation): Promise<void> {
    const inRobots = source.name === 'sitemap' && !origin.isSourceFile ? robots.sitemaps : [];
    const named = inRobots.filter(isOwn);
    // A manual's own sitemap comes before those of the whole origin, and guesses after them.
    const guesses = source.urls.filter((url, index) => {
      if (index === 0) return true;
      if (named.length || robots.crawlDelayMs >= COSTLY_DELAY_MS) return false;
      return !source.isFallback || foldersWithLists.has(new URL('.', url).href);
    });
    let more: string[] | undefined;
    for (const url of guesses) more ??= await readOnce(source, url, named.includes(url));

    const scopeWords = scope.pathname.split('/').filter(Boolean);
    const nearness = (url: string) => scopeWords.filter((word) => url.includes(word)).length;
    let waiting = [...(more ?? []), ...(more && scopeWords.length ? [] : inRobots)];
    for (let left = Math.max(MAX_FILES[isSave ? 'save' : 'reply'], source.maxGuesses ?? 0); ; ) {
      waiting = [...new Set(waiting)].filter((url) => !files.has(url)).sort((a, b) => nearness(b) - nearness(a));
      if (!waiting.length) return;
      if (left <= 0) break;
      const next = waiting.splice(0, Math.min(left, FILES_AT_ONCE));
      left -= next.length;
      for (const further of await Promise.all(next.map((url) => readOnce(source, url, !source.maxGuesses))))
        waiting = waiting.concat(further ?? []);
    }
    site.gaps.add(`${waiting.length} more files of the ${source.name} were not read, so pages may be missing.`);
  }

  // A search index lists every page, which makes the lesser sources needless.
  const isLesser = ({ gives, isFallback }: SourceLocation) =>
    isFallback || (gives === 'addresses' && !origin.isSourceFile);
  const sources = origin.sources.filter(({ isSearched }) => !isSearched || phrases?.length);
  await Promise.all(sources.filter((source) => !isLesser(source)).map(readSource));
  if (!site.hasFullText || isSave || include?.length)
    await Promise.all(sources.filter((one) => isLesser(one) && !(isSave && one.gives === 'text')).map(readSource));
  if (include?.length) catalog.widen();
}
