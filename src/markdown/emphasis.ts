import { flanks, kindAt, kindBefore } from './characters.js';

export type MarkKind = 'em' | 'strong' | 'del' | 'sub' | 'sup' | 'link';

/** One piece of inline content. For `open` and `close`, `value` is the delimiter. */
export interface Token {
  kind: 'text' | 'code' | 'math' | 'markup' | 'break' | 'open' | 'close';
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

export function spell(tokens: Token[], span: Span, open: string, close = open): void {
  (tokens[span.open] as Token).value = open;
  (tokens[span.close] as Token).value = close;
}

const hasAncestor = ({ parent }: Span, test: (ancestor: Span) => boolean): boolean =>
  parent !== undefined && (test(parent) || hasAncestor(parent, test));

/** The characters on either side of the run of like delimiters around a token, unless the run goes both ways. */
function surroundings(tokens: Token[], index: number) {
  const { kind, value } = tokens[index] as Token;
  const edge = (at: number) => (tokens[at]?.span && valueAt(tokens, at)[0] === value[0] ? at : index);
  const first = edge(index - 1);
  const last = edge(index + 1);
  if (first < last && (value[0] !== '*' || tokens[first]?.kind !== kind || tokens[last]?.kind !== kind)) return;
  const previous = valueAt(tokens, first - 1);
  return { before: kindBefore(previous, previous.length), after: kindAt(valueAt(tokens, last + 1), 0) };
}

function parses(tokens: Token[], span: Span): boolean {
  const character = valueAt(tokens, span.open)[0];
  const open = surroundings(tokens, span.open);
  const close = surroundings(tokens, span.close);
  if (!open || !close || !flanks(open.before, open.after) || !flanks(close.after, close.before)) return false;
  if (character === '_' && (open.before === 'word' || close.after === 'word')) return false;
  const couldClose = flanks(open.after, open.before);
  return !couldClose || !hasAncestor(span, (above) => valueAt(tokens, above.open)[0] === character);
}

/** Gives each span Markdown's delimiters where they would be read as meant, and HTML tags elsewhere. */
export function chooseDelimiters(tokens: Token[], spans: Span[]): void {
  let unsettled: Span[] = [];
  for (const span of spans) {
    const { kind, parent } = span;
    const delimiter = DELIMITERS[kind];
    if (delimiter) {
      // `***x***` always reads as strong inside emphasis, and `**x**` never as two emphases.
      const fillsStrong = parent?.kind === 'strong' && parent.open === span.open - 1 && parent.close === span.close + 1;
      const clashes = fillsStrong || hasAncestor(span, (above) => above.kind === kind);
      spell(tokens, span, clashes ? delimiter.replaceAll('*', '_') : delimiter);
      unsettled.push(span);
    } else if (kind !== 'link') spell(tokens, span, `<${kind}>`, `</${kind}>`);
  }
  for (let round = 0, count = 0; unsettled.length !== count; round++) {
    count = unsettled.length;
    unsettled = unsettled.filter((span) => {
      const fits = round < MAX_ROUNDS && parses(tokens, span);
      if (!fits) spell(tokens, span, `<${span.kind}>`, `</${span.kind}>`);
      return fits;
    });
  }
}
