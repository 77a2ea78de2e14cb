import type { SiteResult } from '../src/crawl/results.js';
import type { Listing, PageAnswer } from './listings.js';
import type { Lines } from './markdown.js';
import type { OpenPage } from './open-page.js';
import type { Place } from './place.js';
import type { wordsIn } from './search.js';

/** All that the page knows. The address, the form and the view follow from it. */
export interface State {
  place: Place;
  file?: File;
  /** The open document. */
  page?: OpenPage;
  /** The passages of it that match the query. */
  answer?: PageAnswer;
  /** A site's map, or its passages for the query. */
  site?: Listing & { result: SiteResult };
  /** The passage that the reader came for, and the question that it answers. */
  marked?: Lines & { query: string };
  /** Finds a question's words, once one has been asked. */
  wordsIn?: typeof wordsIn;
  /** Where the reader was before asking. */
  lineBefore?: number;
}

/** The entry that the URL names, if that is shown alone. A query is always put to the whole page. */
export const entryIn = ({ place, page }: State) => (place.extent === 'entry' && !place.query ? page?.entry : undefined);

/** What the outline lists, and Download saves. */
export const openIn = (state: State) => state.site?.markdown ?? entryIn(state) ?? state.page?.whole();

/** What is on show, and so what Copy copies. */
export const shownIn = (state: State) => state.answer?.markdown ?? openIn(state);
