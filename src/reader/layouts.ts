import { excerptOf } from '../document/excerpt.js';
import { headingViews, type Layout } from '../document/layout.js';
import { placesNamed } from '../document/lookup.js';
import type { Indexes } from './indexes.js';
import type { Snapshot } from './snapshot.js';
import { isSearch, selectingFragment, type TargetRequest } from './target.js';

export function markdownLayout(snapshot: Snapshot, indexes: Indexes, linksSlug?: string, signal?: AbortSignal): Layout {
  const { document } = snapshot;
  const places = () => indexes.placesOf(snapshot, linksSlug);
  return {
    offset: 0,
    ...headingViews(document, places),
    async search(place, query) {
      const range = place ?? { start: 0, end: document.markdown.length };
      const index = await indexes.passagesOf(snapshot, range, signal);
      const named = (query ? placesNamed(document, places(), query) : []).filter(
        ({ start, end }) => start >= range.start && end <= range.end,
      );
      return { document, index, named };
    },
    excerpt: (place, head) => excerptOf(document, head, place),
  };
}

/** Structured text is parsed only once a request asks for less than all of it. */
export async function layoutFor(
  snapshot: Snapshot,
  request: TargetRequest,
  indexes: Indexes,
  signal?: AbortSignal,
): Promise<Layout> {
  const { mode, section, linksSlug } = request;
  const { syntax } = snapshot.document;
  if (!syntax || !(mode === 'outline' || section || isSearch(request) || selectingFragment(snapshot, request))) {
    return markdownLayout(snapshot, indexes, linksSlug, signal);
  }
  const [structure, { layoutOfText }] = await Promise.all([
    indexes.structureOf(snapshot, syntax),
    import('../document/structure/layouts.js'),
  ]);
  return layoutOfText(snapshot.document, structure, (name, make) => indexes.keptIndex(snapshot, name, make), signal);
}
