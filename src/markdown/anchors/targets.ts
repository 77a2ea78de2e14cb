// An anchor's target, where an element holds it: the smallest whole thing that the anchor names.
import type { Anchor } from '../../document/types.js';
import { type Element, textOf } from '../../tree/nodes.js';
import { classMatches, findAncestor, named } from '../../tree/search.js';
import { HEADINGS, namesOf } from '../../tree/tags.js';
import { toOneLine } from '../characters.js';
import type { Extent } from '../output.js';
import { countPieces, indexFrom, isBlock, MAX_TERM_CHARS, pieceAt, type WrittenTree } from './written-tree.js';

/** A wrapper with less than this after its heading may be only a header, with a subtitle or a source link. */
const MIN_BODY_CHARS = 300;
const MAX_SIGNATURE_CHARS = 160;
const WHOLE_BY_ITSELF = namesOf('article aside blockquote details dl figure li ol pre table ul');
const CAPTIONED: Record<string, string> = { summary: 'details', caption: 'table', figcaption: 'figure' };
/** Lists of "Parameters" and "Returns", which are parts of an entry and no entries themselves. */
const FIELD_LIST = /(?:^|\s)(?:field-list|notes|params|tparams|section|exception-list)(?:\s|$)/;

export interface Target {
  kind: Anchor['kind'];
  extent: Extent;
  headerPiece?: number;
}

/** The terms that share a description, with that description. A field of another entry has no terms. */
export interface Definition extends Extent {
  terms: string[];
}

/** Each written `dt` with its definition, and the definitions that are entries, in order. */
export function groupDefinitions(tree: WrittenTree) {
  const definitions = new Map<Element, Definition>();
  const latest = new Map<Element, Definition & { termsEnd: number }>();
  for (const element of tree.writer.terms) {
    const { parent: list, firstPiece, endPiece } = element;
    if (!list || endPiece === firstPiece) continue;
    let definition = latest.get(list);
    if (definition?.termsEnd !== firstPiece) {
      if (definition) definition.endPiece = firstPiece;
      definition = { terms: [], firstPiece, endPiece: Math.max(list.endPiece, endPiece), termsEnd: 0 };
      latest.set(list, definition);
    }
    definition.termsEnd = endPiece;
    definitions.set(element, definition);
    const term = toOneLine(textOf(element)).slice(0, MAX_TERM_CHARS).toWellFormed();
    if (term && !classMatches(list, FIELD_LIST)) definition.terms.push(term);
  }
  const entries = [...new Set(definitions.values())].filter(({ terms }) => terms.length > 0);

  // A list that is only a signature is described by the text after it, up to the next entry or heading.
  const adopters = new Set<Definition>();
  for (const [{ parent, firstPiece }, definition] of [...latest].reverse()) {
    const { terms, termsEnd, endPiece } = definition;
    if (!parent || terms.length === 0 || definition.firstPiece !== firstPiece || termsEnd < endPiece) continue;
    const next = entries[indexFrom(entries, endPiece)];
    // Signatures that follow each other share that text.
    const nextStart = next?.firstPiece === endPiece && adopters.has(next) ? next.endPiece : next?.firstPiece;
    const end = Math.min(parent.endPiece, nextStart ?? Infinity, tree.nextHeading(endPiece));
    if (end <= endPiece) continue;
    definition.endPiece = end;
    adopters.add(definition);
  }
  return { definitions, entries };
}

const whole = (extent: Extent): Target => ({ kind: 'element', extent });
const entry = (extent?: Extent): Target | undefined => extent && { kind: 'entry', extent };

/** Gives nothing for an anchor that only marks where something starts. */
export function createTargets(tree: WrittenTree, definitions: Map<Element, Definition>) {
  const byPiece = new Map([...definitions.values()].map((definition) => [definition.firstPiece, definition]));

  /** A cell means its row, a term its definition, a caption its figure. */
  function wholeOfPart(part: Element): Target | undefined {
    const { name, parent, firstPiece } = part;
    const headerPiece = tree.writer.rows.get(part);
    if (headerPiece === firstPiece) return whole(findAncestor(part, named('table')) ?? part);
    if (headerPiece !== undefined) return { kind: 'row', extent: part, headerPiece };
    // All that a cell holds is on its row's line.
    const outer = parent && wholeOfPart(parent);
    if (outer?.kind === 'row' || firstPiece < 0) return outer;
    if (name === 'dt') return entry(definitions.get(part)) ?? outer;
    if (name === '#footnote') return { kind: 'footnote', extent: part };
    if (HEADINGS.has(name) && tree.isHeading(firstPiece)) return { kind: 'section', extent: part };
    return parent && CAPTIONED[name] === parent.name ? whole(parent) : outer;
  }

  function ofDescription(element: Element): Target | undefined {
    const description = element.name === 'dd' ? element : findAncestor(element, named('dd'), 2);
    const term = description?.firstPiece === element.firstPiece ? tree.beside(description, -1) : undefined;
    return entry(term && definitions.get(term));
  }

  function ofPoint(element: Element): Target | undefined {
    const { firstPiece } = element;
    if (tree.isHeading(firstPiece)) return { kind: 'section', extent: pieceAt(firstPiece) };
    const definition = byPiece.get(firstPiece);
    if (!definition) return ofDescription(element);
    // Before a list of several definitions, it names the list.
    const next = tree.beside(element, 1);
    return next?.name === 'dl' && next.endPiece > definition.endPiece ? whole(next) : entry(definition);
  }

  /** A wrapper of a heading is that section's header, or else a whole of its own, as a post or a card is. */
  function ofHeaded(element: Element, bodyPiece: number): Target {
    const { firstPiece, endPiece } = element;
    const bodyChars = tree.charsOf({ firstPiece: bodyPiece, endPiece });
    const isWhole =
      bodyChars >= MIN_BODY_CHARS ||
      tree.nextHeading(bodyPiece) < endPiece ||
      (bodyChars > 0 && (WHOLE_BY_ITSELF.has(element.name) || tree.isInRun(element)));
    return isWhole ? whole(element) : { kind: 'section', extent: { firstPiece, endPiece: bodyPiece } };
  }

  /** A code block that opens an item or is one line has its description after it. */
  function isSignature(pre: Element): boolean {
    if (pre.parent?.name === 'li' && pre.parent.firstPiece === pre.firstPiece) return true;
    // The size comes first, since a long listing is asked about for each of its lines.
    return tree.charsOf(pre) <= MAX_SIGNATURE_CHARS && !textOf(pre).trim().includes('\n');
  }

  function ofContent(element: Element, id: string): Target | undefined {
    const { name, firstPiece, endPiece } = element;
    const [only] = element.children;
    if (only?.type === 'element' && only.name === '#footnote') return { kind: 'footnote', extent: element };
    const definition = byPiece.get(firstPiece);
    if (definition && endPiece <= definition.endPiece) return entry(definition);
    if (name === 'dd') return ofDescription(element) ?? whole(element);
    const headingPiece = tree.nextHeading(firstPiece);
    if (headingPiece < endPiece) return ofHeaded(element, headingPiece + 1);
    if (name === 'pre' && element.attributes.id !== id && isSignature(element)) return undefined;
    if (name === 'li') return { kind: 'item', extent: element };
    const isContainer = isBlock(element) ? name !== 'p' : countPieces(element) > 1;
    return WHOLE_BY_ITSELF.has(name) || (isContainer && !tree.isLabel(element)) ? whole(element) : undefined;
  }

  return (element: Element, id: string, isPoint: boolean) =>
    wholeOfPart(element) ?? (isPoint ? ofPoint(element) : ofContent(element, id));
}
