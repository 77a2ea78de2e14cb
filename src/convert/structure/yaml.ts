import {
  COLLECTION_STYLE,
  EVENT_ID,
  type Event,
  getScalarValue,
  parseEvents,
  SCALAR_STYLE,
  type ScalarEvent,
  YAMLException,
} from 'js-yaml';
import { ALIAS, ARRAY, OBJECT, type Reference, SCALAR, type Structure } from '../../document/structure/types.js';
import { describeFault, Fault } from './fault.js';
import { collectValues, MAX_DEPTH } from './values.js';
import { commentsAfter, commentsBefore, nextToken } from './yaml-margins.js';

/** A parser notices a fault some way after its cause, so the text before it may need cutting back more than once. */
const MAX_ATTEMPTS = 4;

/** The events of the text, or of as much of its start as parses. */
function eventsOf(text: string): { events: Event[]; fault?: Fault } {
  let fault: Fault | undefined;
  for (let attempt = 0, end = text.length; attempt < MAX_ATTEMPTS && end > 0; attempt++) {
    try {
      return { events: parseEvents(text.slice(0, end), { maxDepth: MAX_DEPTH }), fault };
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const position = Math.min(error.mark?.position ?? 0, end - 1);
      fault ??= new Fault(position, error.reason);
      end = position && text.lastIndexOf('\n', position - 1) + 1;
    }
  }
  return { events: [], fault };
}

const quoteWidth = ({ style }: ScalarEvent) =>
  Number(style === SCALAR_STYLE.SINGLE_QUOTED || style === SCALAR_STYLE.DOUBLE_QUOTED);

/** Events say where scalars are and where collections start. This follows them, to find where each member starts and ends. */
export function parseYaml(text: string): Structure {
  let { events, fault } = eventsOf(text);
  const values = collectValues(text, true);
  const aliases: Reference[] = [];
  const scalars: ScalarEvent[] = [];
  const anchors = new Map<string, number>();
  let next = 0;
  /** The end of all that is read. */
  let reached = 0;

  /** Takes the next event, and moves past what it covers. */
  function take(): Event {
    const event = events[next++] as Event;
    if ('anchorEnd' in event) reached = Math.max(reached, event.anchorEnd, 'tagEnd' in event ? event.tagEnd : 0);
    if (event.type === EVENT_ID.SCALAR && event.valueEnd >= 0) {
      const { valueStart, valueEnd } = event;
      const end = quoteWidth(event) ? valueEnd + 1 : valueStart + text.slice(valueStart, valueEnd).trimEnd().length;
      reached = Math.max(reached, end);
    }
    return event;
  }

  function pass(indicators: string): void {
    const at = nextToken(text, reached);
    if (indicators.includes(text[at] ?? ' ')) reached = at + 1;
  }

  /** Passes over a whole node, and returns it as a key. */
  function skip(): string {
    const [start, event] = [reached, take()];
    if (event.type === EVENT_ID.SCALAR) return getScalarValue(text, event);
    if ('start' in event) {
      while (events[next]?.type !== EVENT_ID.POP) skip();
      next++;
      if ('[{'.includes(text.charAt(event.start))) pass(']}');
    }
    return text.slice(start, reached).trim();
  }

  /** `column` is that of a block collection's member, or -1. */
  function readValue(key: string, start: number, column: number): void {
    const [afterKey, event] = [reached, take()];
    if (event.type === EVENT_ID.ALIAS) {
      const name = text.slice(event.anchorStart, event.anchorEnd);
      const from = values.open(ALIAS, key, start, event.anchorStart - 1);
      aliases.push({ from, to: anchors.get(name), text: `*${name}` });
    } else if ('anchorStart' in event) {
      const isScalar = event.type === EVENT_ID.SCALAR;
      const kind = isScalar ? SCALAR : event.type === EVENT_ID.MAPPING ? OBJECT : ARRAY;
      const at = isScalar ? Math.min(Math.max(event.valueStart - quoteWidth(event), afterKey), reached) : event.start;
      const value = values.open(kind, key, start, at);
      if (event.anchorStart >= 0) anchors.set(text.slice(event.anchorStart, event.anchorEnd), value);
      if (isScalar) scalars[value] = event;
      else readMembers(kind, at, event.style === COLLECTION_STYLE.FLOW);
    }
    if (column >= 0) reached = commentsAfter(text, reached, column);
    values.close(reached);
  }

  function readMembers(kind: number, opening: number, isFlow: boolean): void {
    // A pair in a flow sequence has no braces.
    const isBracketed = isFlow && text[opening] === (kind === OBJECT ? '{' : '[');
    const column = isFlow ? -1 : opening - text.lastIndexOf('\n', opening) - 1;
    if (isBracketed) reached = opening + 1;
    for (let isFirst = !isBracketed; events[next]?.type !== EVENT_ID.POP; isFirst = false) {
      const at = isFirst ? opening : nextToken(text, reached);
      const start = isFlow ? at : commentsBefore(text, reached, at);
      reached = at + Number(!isFlow && kind === ARRAY);
      const key = kind === OBJECT ? skip() : '';
      if (kind === OBJECT) pass(':');
      readValue(key, start, column);
    }
    next++;
    if (isBracketed) pass(']}');
  }

  try {
    // The documents are an array's items. Empty ones do not count.
    for (values.open(ARRAY, '', 0, 0); events[next++]; next++) {
      const event = events[next] as Event;
      const start = 'start' in event ? event.start : 'valueStart' in event ? event.valueStart : -1;
      if (start < 0) skip();
      else readValue('', commentsBefore(text, reached, start), -1);
    }
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    fault = error;
    values.close(error.position, 0);
  }
  const stringAt = (value: number) => scalars[value] && getScalarValue(text, scalars[value]);
  const advice = 'Values end before that, and query searches the rest as text.';
  return values.finish(stringAt, fault && `${describeFault(text, 'YAML', fault)} ${advice}`, aliases);
}
