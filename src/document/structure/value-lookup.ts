// From a name that a caller typed to the value that it means.
import { PagewellError } from '../../failures/errors.js';
import { quote } from '../../text/quote.js';
import { nearestFirst } from '../names.js';
import type { SourceValues, Values } from './values.js';

const MAX_CANDIDATES = 10;
const MAX_COMPARED_KEYS = 20_000;
const MAX_NAME_CHARS = 300;
const MAX_INNER_KEYS = 3;
const INNER_LIKENESS = 0.2;
const SEPARATORS = /^[./[\]"']+/;

export const listOfNames = (names: string[]): string =>
  names
    .slice(0, MAX_CANDIDATES)
    .map((name) => quote(name, MAX_NAME_CHARS))
    .join(', ');

/** Follows a path in any usual spelling as far as it leads: `image.tag`, `$.items[0]`, `/dependencies/@types/node`. */
function follow(values: Values, path: string): { value: number; rest: string } {
  let value = values.tree.root;
  let rest = path.replace(/^\$(?=[.[])/, '').replaceAll('~1', '/');
  while (rest.replace(SEPARATORS, '')) {
    // A key may hold separators itself, so the longest one wins.
    const lead = SEPARATORS.exec(rest)?.[0].length ?? 0;
    const ends = [...rest.matchAll(/[./[\]"']|$/g)].map(({ index }) => index).reverse();
    const starts = [...new Set([lead, Math.min(lead, 1), 0])];
    const steps = ends.flatMap((end) =>
      starts.map((start) => ({ end, member: end > start ? values.member(value, rest.slice(start, end)) : undefined })),
    );
    const step = steps.find(({ member }) => member !== undefined);
    if (step?.member === undefined) break;
    [value, rest] = [step.member, rest.slice(step.end)];
  }
  return { value, rest: rest.replace(SEPARATORS, '') };
}

function valuesWithKey({ tree, isObject, parentOf }: Values, key: string): number[] {
  const id = tree.names.indexOf(key);
  const found: number[] = [];
  for (let at = id < 0 ? -1 : tree.keys.indexOf(id); at >= 0; at = tree.keys.indexOf(id, at + 1)) {
    if (isObject(parentOf(at))) found.push(at);
  }
  return found;
}

/** By its pointer, else by a path in another spelling, else by a key that only one value has. `otherNames` are suggested too. */
export function findValue(values: SourceValues, name: string, otherNames: string[]): number {
  const exact = values.at(name);
  if (exact !== undefined) return exact;
  const { value, rest } = follow(values, name.slice(0, MAX_NAME_CHARS));
  if (!rest && name.length <= MAX_NAME_CHARS) return value;

  const pointersOf = (some: number[]) => listOfNames(some.slice(0, MAX_CANDIDATES).map((one) => values.pointerOf(one)));
  const [only, ...others] = name.startsWith('/') ? [] : valuesWithKey(values, name);
  if (only !== undefined) {
    if (others.length === 0) return only;
    const message = `${others.length + 1} values have the key ${quote(name)}. Pass one pointer: ${pointersOf([only, ...others])}.`;
    throw new PagewellError('SECTION_AMBIGUOUS', message);
  }
  if (value === values.tree.root && otherNames.length > 0 && !name.startsWith('/')) {
    const nearest = listOfNames(nearestFirst(otherNames, name));
    throw new PagewellError('SECTION_NOT_FOUND', `No operation or key matches ${quote(name)}. Nearest: ${nearest}.`);
  }
  const isTop = value === values.tree.root;
  const holder = isTop ? 'The top level' : quote(values.pointerOf(value), MAX_NAME_CHARS);
  const members = values.isArray(value) ? values.membersOf(value) : [...values.byKey(value).values()];
  const lack = !members.length
    ? 'has no keys or items'
    : values.isArray(value)
      ? `has the items 0 to ${members.length - 1}`
      : 'has no such key';
  const step = rest.replace(/[./[].*/, '');
  // A name that leads nowhere from the top may mean a key further in, as in one of a file's several documents.
  const inner = isTop ? nearestFirst(values.tree.names.slice(0, MAX_COMPARED_KEYS), step, String, INNER_LIKENESS) : [];
  const own = values.isArray(value) ? [] : members.slice(-MAX_COMPARED_KEYS);
  const deeper = inner.slice(0, MAX_INNER_KEYS).flatMap((key) => valuesWithKey(values, key).slice(0, MAX_INNER_KEYS));
  const nearest = nearestFirst([...new Set([...own, ...deeper])], step, (one) => values.keyOf(one));
  const advice = nearest.length ? ` Nearest: ${pointersOf(nearest)}.` : '';
  const inText = values.fence.text.includes(name) ? ' The text has it: pass it as find.' : '';
  const message = `No value is at ${quote(name, MAX_NAME_CHARS)}. ${holder} ${lack}.${advice}${inText}`;
  throw new PagewellError('SECTION_NOT_FOUND', message);
}
