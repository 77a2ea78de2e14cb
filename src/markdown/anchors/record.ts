import type { Anchor } from '../../document/types.js';
import { hasText } from '../../tree/search.js';
import type { Writer } from '../writer.js';
import { createCodeDivider } from './code-lines.js';
import { createLocator, type Lines, type Location, type Survey } from './locate.js';
import { boundSections } from './sections.js';
import { createSeries } from './series.js';
import { createTargets, type Definition, groupDefinitions } from './targets.js';
import { countPieces, isBlock, pieceAt, WrittenTree, wasWritten } from './written-tree.js';

/** In order, each ending no later than the one that it starts in. */
function nested(entries: Definition[]): Definition[] {
  const open: Definition[] = [];
  for (const entry of entries.sort((a, b) => a.firstPiece - b.firstPiece)) {
    while ((open.at(-1)?.endPiece ?? Infinity) <= entry.firstPiece) open.pop();
    entry.endPiece = Math.min(entry.endPiece, (open.at(-1) ?? entry).endPiece);
    open.push(entry);
  }
  return entries;
}

/** What each id leads to in the finished output, and the entries that it holds. */
export function recordAnchors(writer: Writer, original: Survey = { elements: [], named: [] }, isExtract = false) {
  const { output } = writer;
  const tree = new WrittenTree(writer);
  const written = original.elements.filter(wasWritten);
  const { definitions, entries } = groupDefinitions(tree);
  const locate = createLocator(original.elements, written, isExtract);
  const targetOf = createTargets(tree, definitions);
  const series = createSeries(tree, written);
  const divideCode = createCodeDivider(output);

  function resolve(id: string, location: Location, lines?: Lines) {
    const { element, isHidden } = location;
    const isPoint = location.isPoint || !(hasText(element) || (isBlock(element) && countPieces(element) > 0));
    const held = targetOf(element, id, isPoint);
    // A long signature is aligned by a table, whose rows are no records.
    const isSignature = isPoint && held?.kind === 'row' && series.frameOf(element)?.name === 'blockquote';
    const target = held && !isSignature ? held : series.add(id, element, isPoint);
    return { id, target, lines, isHidden, piece: element.firstPiece };
  }

  // As in a browser, the first element with an id has it, but one that is shown comes before one that is not. A later
  // one still opens an entry.
  const shown = new Map(writer.ids.toReversed().map(({ id, element }) => [id, element]));
  const byId = new Map<string, ReturnType<typeof resolve>>();
  const leftOut = new Set<string>();
  for (const named of original.named) {
    const { id, element, lines } = named;
    const location = locate(named);
    const found = location && resolve(id, location, lines);
    if (byId.has(id) || (shown.get(id) ?? element) !== element) continue;
    if (found) byId.set(id, found);
    else leftOut.add(id);
  }
  for (const { id, element } of writer.ids)
    if (!byId.has(id) && !leftOut.has(id)) byId.set(id, resolve(id, { element }));
  const allEntries = nested([...entries, ...series.close()]);
  boundSections(tree, allEntries);

  const inOrder = [...byId.values()].sort((a, b) => a.piece - b.piece);
  return {
    anchors: inOrder.map(({ id, target: { kind, extent, headerPiece }, lines, isHidden }) => {
      const range = output.rangeOf(extent);
      const anchor: Anchor = { id, kind, start: range.start, end: range.end };
      if (lines) Object.assign(anchor, divideCode(range, lines));
      if (headerPiece !== undefined) anchor.header = output.rangeOf(pieceAt(headerPiece));
      if (isHidden) anchor.isHidden = true;
      return anchor;
    }),
    entries: allEntries.map((entry) => ({ terms: entry.terms, ...output.rangeOf(entry) })),
    leftOutIds: [...leftOut].filter((id) => !byId.has(id)),
  };
}
