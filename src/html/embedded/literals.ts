/** Reads data out of a script's text, without running it. */

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The position after the string whose opening quote is at `start`. */
function endOfString(script: string, start: number): number {
  let at = start + 1;
  while (at < script.length && script[at] !== script[start]) at += script[at] === '\\' ? 2 : 1;
  return at + 1;
}

/** The position after the string, array or object that starts at `start`. */
function endOfLiteral(script: string, start: number): number {
  let depth = 0;
  let at = start;
  do {
    const character = script[at];
    if (character === '{' || character === '[') depth++;
    else if (character === '}' || character === ']') depth--;
    at = character === '"' ? endOfString(script, at) : at + 1;
  } while (depth > 0 && at < script.length);
  return at;
}

/** The JSON value after each match of a global pattern. The first that is not JSON ends the list, as undefined. */
export function literalsAfter(script: string, lead: RegExp): unknown[] {
  const values: unknown[] = [];
  let end = 0;
  for (const match of script.matchAll(lead)) {
    if (match.index < end) continue;
    const start = match.index + match[0].length;
    end = endOfLiteral(script, start);
    values.push(parseJson(script.slice(start, end)));
    if (values.at(-1) === undefined) break;
  }
  return values;
}

/** For an object literal that is not JSON: its `key: "text"` pairs in order, with a new object at each brace. */
export function stringFields(script: string): Fields[] {
  const objects: Fields[] = [{}];
  for (let at = 0; at < script.length; at++) {
    const current = objects.at(-1) as Fields;
    if ((script[at] === '{' || script[at] === '}') && Object.keys(current).length > 0) objects.push({});
    if (script[at] !== '"') continue;
    const key = /(\w+)["']?\s*[:=]\s*$/.exec(script.slice(Math.max(at - 40, 0), at))?.[1];
    const end = endOfString(script, at);
    const text = script.slice(at + 1, end - 1);
    if (key) current[key] = text.includes('\\') ? parseJson(`"${text}"`) : text;
    at = end - 1;
  }
  return objects;
}
