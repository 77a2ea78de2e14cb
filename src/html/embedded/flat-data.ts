/** Decoders for the formats in which frameworks flatten a page's data into a table of parts. */
import { isFields, parseJson } from './literals.js';

export const MAX_DEPTH = 150;

const FLIGHT_ROW = /([\da-f]*):(?:T([\da-f]+),)?/y;
const FLIGHT_REFERENCE = /^\$[L@]?([\da-f]+)$/;

const mapFields = (fields: object, map: (key: string, value: unknown) => [string, unknown]) =>
  Object.fromEntries(Object.entries(fields).map(([key, value]) => map(key, value)));

/** Nuxt's devalue and React Router's turbo-stream: an array whose containers hold indexes into it. */
export function unflatten(table: unknown): unknown {
  if (!Array.isArray(table)) return table;
  // Each container is used once, so that cycles end and shared parts cannot multiply.
  const used = new Set<unknown>();
  const at = (index: unknown, depth: number): unknown => {
    const value: unknown = typeof index === 'number' ? table[index] : undefined;
    if (typeof value !== 'object' || value === null) return value;
    if (used.has(value) || depth > MAX_DEPTH) return undefined;
    used.add(value);
    // A leading name, as in ["Reactive", 2], wraps the value after it.
    if (Array.isArray(value)) {
      return typeof value[0] === 'string' ? at(value[1], depth + 1) : value.map((item) => at(item, depth + 1));
    }
    const nameOf = (key: string) => (/^_\d+$/.test(key) ? table[Number(key.slice(1))] : key);
    return mapFields(value, (key, item) => [typeof nameOf(key) === 'string' ? nameOf(key) : key, at(item, depth + 1)]);
  };
  return at(0, 0);
}

/** A row is `id:json` up to a newline, or `id:Tlength,text` with its length in bytes. */
function flightRows(stream: string): Map<string, unknown> {
  const bytes = Buffer.from(stream);
  const text = bytes.toString('latin1');
  const rows = new Map<string, unknown>();
  const row = new RegExp(FLIGHT_ROW);
  for (let match = row.exec(text); match; match = row.exec(text)) {
    const [, id = '', length] = match;
    const start = row.lastIndex;
    const end = length ? start + Number.parseInt(length, 16) : text.indexOf('\n', start) >>> 0;
    const value = bytes.toString('utf8', start, Math.min(end, bytes.length));
    if (length) rows.set(id, { text: value });
    else if (/^["[{]/.test(value)) rows.set(id, { json: parseJson(value) });
    row.lastIndex = length ? end : end + 1;
  }
  return rows;
}

/** React's flight stream, as Next.js inlines it, with each row put where it is first referred to. */
export function decodeFlight(stream: string): unknown {
  const rows = flightRows(stream);
  const take = (id: string, depth: number): unknown => {
    const row = rows.get(id);
    rows.delete(id);
    return isFields(row) ? (row.text ?? resolve(row.json, depth + 1)) : undefined;
  };
  const resolve = (value: unknown, depth: number): unknown => {
    if (depth > MAX_DEPTH) return undefined;
    if (Array.isArray(value)) return value.map((item) => resolve(item, depth + 1));
    if (isFields(value)) return mapFields(value, (key, item) => [key, resolve(item, depth + 1)]);
    if (typeof value !== 'string' || value.length < 2 || value[0] !== '$') return value;
    if (value[1] === '$') return value.slice(1);
    const id = FLIGHT_REFERENCE.exec(value)?.[1];
    return id === undefined ? undefined : take(id, depth);
  };
  const root = take('0', 0);
  return [root, ...Array.from(rows.keys(), (id) => take(id, 0))];
}
