import { ignoredArguments } from '../convert/format.js';
import { headOf } from '../document/front-matter.js';
import { estimateTokens } from '../document/tokens.js';
import type { ReaderSettings } from '../settings/reader.js';
import type { ReadArguments } from './arguments.js';
import { budgetOf } from './budget.js';
import type { Call } from './call.js';
import type { Indexes } from './indexes.js';
import type { Reading } from './readings.js';
import { type ReadResult, withoutAbsent } from './results.js';
import { ageSecondsOf } from './snapshot.js';
import { fragmentOf } from './target.js';
import { viewOf } from './view.js';

/** For the notice, the envelope and the fields that are not counted one by one. */
const REPLY_FRAME_TOKENS = 500;

/** The view that a request asks for, in the room that the result's other fields leave. */
export async function resultOf(
  settings: ReaderSettings,
  request: ReadArguments,
  url: URL,
  { snapshot, cached, warnings: readingWarnings }: Reading,
  call: Call,
  indexes: Indexes,
): Promise<ReadResult> {
  const { document, resolvedUrl, finalUrl, fetchedAt, contentHash, sourceBytes } = snapshot;
  // A screenshot's parts are its pages.
  const ignored = document.pictures && document.source === 'rendered' ? [] : ignoredArguments(request, document.source);
  const warnings = [...document.warnings, ...readingWarnings, ...ignored];
  const { lang: _lang, canonical: _canonical, ...metadata } = document.metadata;
  const fields = {
    url: url.href,
    inputUrl: request.url,
    resolvedUrl,
    finalUrl,
    route: snapshot.route,
    title: metadata.title,
    nextPageUrl: document.continuation?.url,
    pageNumber: document.continuation?.page,
    pageCount: document.continuation?.pageCount,
  };

  const otherTokens = REPLY_FRAME_TOKENS + estimateTokens(JSON.stringify([fields, metadata, warnings]));
  const budgetFor = (search?: ReadArguments) =>
    budgetOf(
      settings,
      { ...search, maxChars: request.maxChars, isPiecewise: request.mode === 'outline' },
      call.forModel,
      otherTokens,
    );
  const { markdown, ...view } = await viewOf(
    snapshot,
    document.pictures ? {} : { ...request, fragment: fragmentOf(url, snapshot) },
    { budget: budgetFor(request), entryBudget: budgetFor(), indexes, signal: call.signal },
  );
  return withoutAbsent({
    ...fields,
    metadata: Object.keys(metadata).length ? metadata : undefined,
    fetchedAt,
    source: document.source,
    contentSize: view.documentChars,
    sourceBytes,
    ...view,
    contentHash,
    cached,
    ageSeconds: cached ? ageSecondsOf(snapshot) : undefined,
    pictures: document.pictures,
    whole: call.withWhole ? { head: headOf(snapshot), document: { ...document, pictures: undefined } } : undefined,
    warnings: [...warnings, ...view.warnings],
    markdown,
  });
}
