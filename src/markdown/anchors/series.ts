// Anchors that only mark a start. What they open ends with the element that holds it, or at the next of its pattern.
import { groupBy } from '../../text/group-by.js';
import type { Element, Node } from '../../tree/nodes.js';
import { find, findAncestor, firstText, hasText, named } from '../../tree/search.js';
import { toOneLine } from '../characters.js';
import type { Definition, Target } from './targets.js';
import {
  countPieces,
  firstClassOf,
  isBlock,
  isLike,
  MAX_TERM_CHARS,
  pieceAt,
  SENTENCE_END,
  spells,
  type WrittenTree,
} from './written-tree.js';

const MAX_FRAME = { levels: 12, pieces: 40, piecesBefore: 1 };
const MAX_TRAILING_NODES = 6;
const MAX_FIELDS = 8;
const MAX_SHARED_TERMS = 20;
const CAPTION = /^\p{L}+\.? [A-Z]?[\d.-]*\d/u;
/** Text that starts within one of these ends with it. */
const isEnclosing = named('article', 'aside', 'dd', 'details', 'figure', 'li');

/** The lines at an anchor, with what makes them like others. */
interface Opening extends Target {
  extent: Definition;
  holder: Element | undefined;
  /** Empty for an anchor within running text, which has no series. */
  pattern: string;
  /** The class of the box that it shares with other lines. A class's members stand in another than the class. */
  boxClass?: string;
  isNamed?: boolean;
  /** Whether it is a bare term, which shares the description of one that follows at once. */
  isBare?: boolean;
}

export function createSeries(tree: WrittenTree, written: Element[]) {
  const { headings, headingElements, rulePieces, rows, output } = tree.writer;
  const openings = new Map<number, Opening>();
  const frames = new Set<Element>();
  let lines: Map<number, Element[]> | undefined;

  /** The outermost element that is all or the start of a piece. */
  function lineAt(piece: number): Element | undefined {
    lines ??= groupBy(written, (element) => (countPieces(element) === 1 ? element.firstPiece : -1));
    return lines.get(piece)?.find(hasText);
  }

  /** A quote or table that an anchor opens holds signatures, and their description follows it. */
  function frameOf(anchor: Element): Element | undefined {
    const isFrame = (above: Element) =>
      (above.name === 'blockquote' || above.name === 'table') &&
      above.attributes.class !== undefined &&
      (anchor.firstPiece - above.firstPiece <= MAX_FRAME.piecesBefore || frames.has(above)) &&
      countPieces(above) <= MAX_FRAME.pieces;
    const inner = findAncestor(anchor, isFrame, MAX_FRAME.levels);
    return inner && (frameOf(inner) ?? inner);
  }

  /** Where `</p>` is left out, an anchor before an entry ends up in the paragraph above. */
  function endsParagraph(anchor: Element): boolean {
    const { parent } = anchor;
    if (!parent || countPieces(anchor) === 0) return false;
    const index = tree.indexOf(anchor) + 1;
    const rest = parent.children.slice(index, index + MAX_TRAILING_NODES);
    const next = rest.find((node) => isBlock(node) || hasText(node));
    return next ? isBlock(next) : parent.name === 'p' && rest.length < MAX_TRAILING_NODES;
  }

  /** A line that is no sentence, and that a class, a frame or its type sets apart. */
  function termAt(line: Element, frame: Element | undefined, isPoint: boolean): Opening | undefined {
    const term = !tree.isHeading(line.firstPiece) && firstLineOf(line);
    if (!term || (!frame && (SENTENCE_END.test(term) || CAPTION.test(term)))) return undefined;
    const head = frame ?? line;
    const style =
      firstClassOf(head) ?? findAncestor(firstText(line) ?? line, named('b', 'strong', 'code', 'tt'), 3)?.name;
    if (!style) return undefined;
    const { firstPiece, endPiece } = head;
    // A wrapper of the term and a badge is no holder, unless the next box has a term too.
    const holds = (above: Element) => {
      const next = tree.beside(above, 1);
      return !tree.isLabel(above) || (next ? !!find(next, (other) => isLike(other, head), 1) : tree.isInRun(above));
    };
    return {
      kind: 'element',
      extent: { firstPiece, endPiece, terms: [term] },
      holder: findAncestor(head, (above) => isEnclosing(above) || (above.endPiece > endPiece && holds(above))),
      pattern: `${head.name} ${style}`,
      boxClass: firstClassOf(findAncestor(head, (above) => countPieces(above) > countPieces(head)) ?? head),
      isBare: !!frame || ((isPoint || line.name === 'pre') && tree.isLabel(line)),
    };
  }

  function textAt(anchor: Element, piece: number, id: string, isTrailing: boolean): Opening {
    const isOwnBox = (box: Element) =>
      box.firstPiece === piece && countPieces(box) > 1 && tree.isInRun(box) && !tree.isLabel(box);
    const holder = findAncestor(anchor, (above) => above.endPiece > piece && (isEnclosing(above) || isOwnBox(above)));
    const kind = holder?.firstPiece !== piece ? 'text' : holder.name === 'li' ? 'item' : 'element';
    let pattern = `${anchor.name} ${firstClassOf(anchor)} ${hasText(anchor) ? '' : id.replace(/\d+/g, '0')}`;
    if (isTrailing) pattern = 'after a paragraph';
    else if (!isBlock(anchor) && countPieces(anchor) > 0) pattern = '';
    return { kind, extent: { ...pieceAt(piece), terms: [] }, holder, pattern };
  }

  /** The target is not whole until `close`. */
  function add(id: string, element: Element, isPoint: boolean): Target {
    const isTrailing = isPoint && endsParagraph(element);
    let piece = element.firstPiece + (isTrailing ? 1 : 0);
    if (isPoint && rulePieces.has(piece)) piece++;
    const frame = isPoint ? frameOf(element) : undefined;
    if (frame) frames.add(frame);
    const start = frame?.firstPiece ?? piece;
    const known = openings.get(start);
    const line = known ? undefined : ((frame && findAncestor(element, (above) => rows.has(above))) ?? lineAt(piece));
    const opening = known ?? (line && termAt(line, frame, isPoint)) ?? textAt(element, start, id, isTrailing);
    // Where rules part the entries, their first lines need not be alike.
    if (isPoint && rulePieces.has(start - 1)) opening.pattern = 'rule';
    openings.set(start, opening);
    opening.isNamed ||= spells(id, opening.extent.terms[0] ?? '');
    return opening;
  }

  function endAll(likes: Opening[]): void {
    const runs = groupsOf(likes, 'holder').flatMap((held) => groupsOf(held, 'boxClass'));
    // A heading that several entries have, such as "Example", is a part of each. Any other starts something new.
    const fields = new Map<string, number>();
    const members = runs.flatMap((run) =>
      run.map((opening, index) => {
        const next = opening.pattern ? run[index + 1] : undefined;
        const end = next?.extent.firstPiece ?? opening.holder?.endPiece ?? output.pieces.length;
        const first = tree.headingFrom(opening.extent.firstPiece + 1);
        const inner = headings.slice(first, Math.min(first + MAX_FIELDS, tree.headingFrom(end))).map(({ text }, at) => {
          const { firstPiece } = headingElements[first + at] as Element;
          const mayBeField = opening.extent.terms.length > 0 && firstPiece + 1 < end;
          if (mayBeField) fields.set(text, (fields.get(text) ?? 0) + 1);
          return { firstPiece, isField: () => mayBeField && fields.get(text) !== 1 };
        });
        return { opening, next, end, inner };
      }),
    );
    for (const { opening, next, end, inner } of members.reverse()) {
      const { extent, holder, isBare } = opening;
      if (isBare && next?.extent.firstPiece === extent.endPiece && next.extent.terms.length < MAX_SHARED_TERMS) {
        next.extent.firstPiece = extent.firstPiece;
        next.extent.terms.unshift(...extent.terms);
        opening.extent = next.extent;
        continue;
      }
      const hasOwnBox = !next && holder?.firstPiece === extent.firstPiece && tree.isInRun(holder);
      const last = inner.find(({ isField }) => !hasOwnBox && !isField())?.firstPiece ?? end;
      extent.endPiece = Math.max(extent.endPiece, rulePieces.has(last - 1) ? last - 1 : last);
    }
  }

  /** Ends every target, and gives those that are entries. */
  function close(): Definition[] {
    const inOrder = [...openings.values()].sort((a, b) => a.extent.firstPiece - b.extent.firstPiece);
    const patterns = groupsOf(inOrder, 'pattern');
    patterns.forEach(endAll);
    // One bold line with an anchor proves nothing. Several alike, most of them named by their ids, are a reference.
    const entries = patterns
      .filter((likes) => likes.length > 1 && 2 * likes.filter(({ isNamed }) => isNamed).length > likes.length)
      .flatMap((likes) => likes.filter(({ extent }) => extent.terms.length > 0));
    for (const entry of entries) entry.kind = 'entry';
    return [...new Set(entries.map(({ extent }) => extent))];
  }

  return { frameOf, add, close };
}

/** Its text up to the first break, unless that is too long for a term. */
function firstLineOf(element: Element): string | undefined {
  let text = '';
  const gather = (node: Node): boolean => {
    if (isBlock(node)) text += ' ';
    if (node.type === 'element') return (node.name !== 'br' || !text.trim()) && node.children.every(gather);
    text += node.value.replace(/\s+/g, ' ');
    return text.length <= MAX_TERM_CHARS;
  };
  gather(element);
  return text.length <= MAX_TERM_CHARS ? toOneLine(text) : undefined;
}

const groupsOf = (openings: Opening[], key: keyof Opening) => [
  ...groupBy(openings, (opening) => opening[key]).values(),
];
