import { type JSONVisitor, parse, printParseErrorCode, visit } from 'jsonc-parser';
import { ARRAY, OBJECT, SCALAR, type Structure } from '../../document/structure/types.js';
import { counted } from '../../text/counted.js';
import { replaceNotFinite } from '../not-finite.js';
import { describeFault, Fault } from './fault.js';
import { collectValues } from './values.js';

type Collector = ReturnType<typeof collectValues>;

/** Adds the one value in `text`, which stands at `shift` and `depth`. Comments and trailing commas are allowed. */
function addValue(values: Collector, text: string, shift = 0, depth = 0): Fault | undefined {
  let key = '';
  let start: number | undefined;
  /** The value that a comment on its last line belongs to. */
  let closed: { value: number; line: number } | undefined;
  const open = (kind: number, offset: number) => {
    values.open(kind, key, start ?? shift + offset, shift + offset);
    start = closed = undefined;
  };
  const close = (offset: number, length: number, line: number) => {
    closed = { value: values.close(shift + offset + length), line };
    start = undefined;
  };
  const visitor: JSONVisitor = {
    onObjectBegin: (offset) => open(OBJECT, offset),
    onArrayBegin: (offset) => open(ARRAY, offset),
    onObjectEnd: close,
    onArrayEnd: close,
    onObjectProperty(name, offset) {
      key = name;
      start ??= shift + offset;
      closed = undefined;
    },
    onLiteralValue(_value, offset, length, line) {
      open(SCALAR, offset);
      close(offset, length, line);
    },
    onComment(offset, length, line) {
      if (closed?.line === line) values.extend(closed.value, shift + offset + length);
      else start ??= shift + offset;
    },
    onError(code, offset) {
      const reason = printParseErrorCode(code).replace(/\B(?=[A-Z])/g, ' ');
      throw new Fault(shift + offset, reason.toLowerCase());
    },
  };
  try {
    visit(text, visitor, { allowTrailingComma: true });
    return undefined;
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    values.close(start ?? error.position, depth);
    return error;
  }
}

/** Adds an array of the lines, in which one that does not parse keeps its place. Returns the warning for those. */
function addLines(values: Collector, text: string, original: string): string | undefined {
  values.open(ARRAY, '', 0, 0);
  let first: Fault | undefined;
  let broken = 0;
  for (const { 0: line, index } of text.matchAll(/\S[^\n]*/g)) {
    const item = values.ends.length;
    const fault = !/^(?:\/\/|#)/.test(line) && addValue(values, line, index, 1);
    if (!fault) continue;
    first ??= fault;
    if (values.isFull()) break;
    broken++;
    if (values.ends.length === item) values.open(SCALAR, '', index, index);
    values.close(index, 1);
    values.extend(item, index + line.length);
  }
  const others = broken > 1 ? ` Nor do ${counted(broken - 1, 'later line')}.` : '';
  return first && describeFault(original, 'JSON Lines', first) + others;
}

/** Each of the two is often saved and served as the other. */
export function parseJson(text: string, isNamedLines: boolean): Structure {
  // Of the same length, so that positions hold.
  const finite = replaceNotFinite(text, ({ length }) => '1'.repeat(length));
  let values = collectValues(text, false);
  function stringAt(value: number): string | undefined {
    const start = values.valueStarts[value] as number;
    return text[start] === '"' ? parse(text.slice(start, values.ends[value])) : undefined;
  }
  const fault = addValue(values, finite);
  const first = fault?.message === 'end of file expected' ? text.slice(0, fault.position + 1).trimStart() : '';
  if (isNamedLines ? fault || !text.trim().includes('\n') : /^[^\n]+\n\s*[[{]$/.test(first)) {
    values = collectValues(text, false);
    return values.finish(stringAt, addLines(values, finite, text));
  }
  if (!values.ends.length) values.open(SCALAR, '', 0, 0);
  const advice = 'Values end there, and query searches the rest as text.';
  return values.finish(stringAt, fault && `${describeFault(text, 'JSON', fault)} ${advice}`);
}
