import { flanks, kindAt, kindBefore } from './characters.js';

export type MarkKind = 'em' | 'strong' | 'del' | 'sub' | 'sup' | 'link';

/** One piece of inline content. For `open` and `close`, `value` is the delimiter. */
export interface Token {
  kind: 'text' | 'code' | 'markup' | 'break' | 'open' | 'close';
  value: string;
  span: Span | undefined;
}

/** A mark as it is written in one block, with the positions of its two tokens. */
export interface Span {
  kind: MarkKind;
  url: string;
  parent: Span | undefined;
  open: number;
  close: number;
}

const DELIMITERS: Partial<Record<MarkKind, string>> = { em: '*', strong: '**', del: '~~' };
/** Each change to tags can unsettle a neighbour. Past this many rounds, tags are used throughout. */
const MAX_ROUNDS = 4;

const valueAt = (tokens: Token[], index: number) => tokens[index]?.value ?? '';

function spell(tokens: Token[], span: Span, open: string, close = open): void {
  (tokens[span.open] as Token).value = open;
  (tokens[span.close] as Token).value = close;
}

function hasAncestor(span: Span, test: (ancestor: Span) => boolean): boolean {
  for (let above = span.parent; above; above = above.parent) if (test(above)) return true;
  return false;
}

/** The characters on either side of the run of like delimiters around a token, and whether the run is all one way. */
function surroundings(tokens: Token[], index: number) {
  const { kind, value } = tokens[index] as Token;
  const joins = (at: number) => tokens[at]?.span !== undefined && valueAt(tokens, at)[0] === value[0];
  let [first, last] = [index, index];
  if (joins(first - 1)) first--;
  if (joins(last + 1)) last++;
  const previous = valueAt(tokens, first - 1);
  const alone = first === last;
  return {
    before: kindBefore(previous, previous.length),
    after: kindAt(valueAt(tokens, last + 1), 0),
    clear: alone || (value[0] === '*' && tokens[first]?.kind === kind && tokens[last]?.kind === kind),
  };
}

function parses(tokens: Token[], span: Span): boolean {
  const character = valueAt(tokens, span.open)[0];
  const open = surroundings(tokens, span.open);
  const close = surroundings(tokens, span.close);
  if (!open.clear || !close.clear) return false;
  if (!flanks(open.before, open.after) || !flanks(close.after, close.before)) return false;
  if (character === '_' && (open.before === 'word' || close.after === 'word')) return false;
  const couldClose = flanks(open.after, open.before);
  return !couldClose || !hasAncestor(span, (above) => valueAt(tokens, above.open)[0] === character);
}

/** Gives each span Markdown's delimiters where they would be read as meant, and HTML tags elsewhere. */
export function chooseDelimiters(tokens: Token[], spans: Span[]): void {
  const spellAsTags = (span: Span) => spell(tokens, span, `<${span.kind}>`, `</${span.kind}>`);
  let unsettled: Span[] = [];
  for (const span of spans) {
    if (span.kind === 'link') continue;
    const delimiter = DELIMITERS[span.kind];
    if (!delimiter) {
      spellAsTags(span);
      continue;
    }
    // `***x***` always reads as strong inside emphasis, and `**x**` never as two emphases.
    const { parent } = span;
    const fillsStrong = parent?.kind === 'strong' && parent.open === span.open - 1 && parent.close === span.close + 1;
    const clashes = fillsStrong || hasAncestor(span, (above) => above.kind === span.kind);
    spell(tokens, span, clashes ? delimiter.replaceAll('*', '_') : delimiter);
    unsettled.push(span);
  }
  for (let round = 0; unsettled.length > 0; round++) {
    const count = unsettled.length;
    unsettled = unsettled.filter((span) => {
      const fits = round < MAX_ROUNDS && parses(tokens, span);
      if (!fits) spellAsTags(span);
      return fits;
    });
    if (unsettled.length === count) return;
  }
}
