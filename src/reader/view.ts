import { partOf, tableHeaderAt } from '../document/blocks.js';
import { excerptOf } from '../document/excerpt.js';
import { headOf } from '../document/front-matter.js';
import { summaryOf } from '../document/outline.js';
import { type Place, pathLine, pathTo } from '../document/places.js';
import { type Budget, spend } from '../document/tokens.js';
import type { ReadArguments } from './arguments.js';
import type { Indexes } from './indexes.js';
import { layoutFor } from './layouts.js';
import type { ReadResult } from './results.js';
import type { Snapshot } from './snapshot.js';
import { isSearch, type TargetRequest, targetOf } from './target.js';

export type ViewRequest = TargetRequest & Pick<ReadArguments, 'startIndex' | 'depth'>;

export interface ViewContext {
  budget: Budget;
  /** The room for an entry that a query names, if that is more than a query has. */
  entryBudget?: Budget;
  /** It is one of a batch. */
  isOneOfMany?: boolean;
  indexes: Indexes;
  signal?: AbortSignal;
}

export type View = Partial<ReadResult> &
  Pick<ReadResult, 'markdown' | 'totalChars' | 'documentChars' | 'truncated' | 'warnings'>;

function headOfPlace(snapshot: Snapshot, place: Place): string {
  const path = pathTo(place);
  const under = path.length > 0 && { section_under: pathLine(path) };
  return headOf(snapshot, { ...under, section: place.heading, section_slug: place.slug });
}

/** The piece of a snapshot that a call asks for: a part, a section or entry, the outline, a query's passages, or a text's occurrences. */
export async function viewOf(snapshot: Snapshot, request: ViewRequest, context: ViewContext): Promise<View> {
  const { mode, depth, startIndex = 0 } = request;
  const { budget, entryBudget = budget, indexes, signal } = context;
  const { document } = snapshot;
  const documentHead = headOf(snapshot);
  const layout = await layoutFor(snapshot, request, indexes, signal);
  const { place, warnings } = targetOf(snapshot, request, layout);
  const head = place ? headOfPlace(snapshot, place) : documentHead;
  const bodyOffset = documentHead.length + layout.offset;
  const common = {
    documentChars: documentHead.length + document.markdown.length,
    section: place && {
      ...summaryOf(place, bodyOffset),
      ...(place.kind && { kind: place.kind }),
      headingPath: pathTo(place),
    },
  };

  if (mode === 'outline') {
    const outline = layout.outline(place, { head, bodyOffset, budget, depth });
    return { ...common, ...outline, warnings: [...warnings, ...outline.warnings] };
  }
  if (depth) warnings.push('depth was ignored: it applies only to mode "outline".');
  if (isSearch(request)) {
    const { answerSearch } = await import('../document/query.js');
    const answer = await answerSearch(document, request, { ...context, entryBudget, layout, place, head, bodyOffset });
    return { ...common, ...answer, warnings: [...warnings, ...answer.warnings] };
  }
  const { text, blocks, warningsAt } = place ? layout.excerpt(place, head) : excerptOf(document, head);
  // The parts must join to the document, so the header that a sheet's later rows need comes beside them.
  const header =
    document.source === 'office' && !place?.kind
      ? tableHeaderAt(document, (place?.start ?? 0) + startIndex - head.length)
      : undefined;
  const room = { ...budget };
  const tableHeader =
    header && startIndex > head.length && header.length < room.chars / 2 && spend(room, header) ? header : undefined;
  const part = { ...partOf(text, blocks, startIndex, room), tableHeader };
  warnings.push(...(warningsAt?.(part.nextStartIndex ?? text.length) ?? []));
  return { ...common, ...part, totalChars: text.length, truncated: part.nextStartIndex !== undefined, warnings };
}
