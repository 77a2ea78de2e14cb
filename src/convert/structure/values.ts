import { OBJECT, type Reference, type Structure } from '../../document/structure/types.js';
import { describeApi, type StringAt } from './api.js';
import { Fault } from './fault.js';

const MAX_VALUES = 4_000_000;
export const MAX_DEPTH = 256;

/** Collects the values of JSON or YAML in source order, into the columns of a `ValueTree`. */
export function collectValues(text: string, isYaml: boolean) {
  const column = (): number[] => [];
  const [kinds, parents, keys, nexts] = [column(), column(), column(), column()];
  const [starts, valueStarts, ends] = [column(), column(), column()];
  const names = new Map<string, number>();
  const opened: { value: number; members: number }[] = [];

  /** Starts a value within the one that is open. Only an object's members use `key`. */
  function open(kind: number, key: string, start: number, valueStart: number): number {
    if (kinds.length >= MAX_VALUES) throw new Fault(valueStart, `over ${MAX_VALUES} values`);
    if (opened.length > MAX_DEPTH) throw new Fault(valueStart, `over ${MAX_DEPTH} levels deep`);
    const parent = opened.at(-1);
    const isNamed = parent && kinds[parent.value] === OBJECT;
    if (isNamed && !names.has(key)) names.set(key, names.size);
    keys.push(isNamed ? (names.get(key) as number) : parent ? parent.members++ : 0);
    parents.push(parent?.value ?? -1);
    starts.push(start);
    valueStarts.push(valueStart);
    ends.push(valueStart);
    nexts.push(0);
    opened.push({ value: kinds.length, members: 0 });
    return kinds.push(kind) - 1;
  }

  function extend(value: number, end: number): void {
    ends[value] = Math.max(end, ends[value] as number);
  }

  /** Ends the open value, or after a fault all down to a depth. Returns the last. */
  function close(end: number, depth = opened.length - 1): number {
    let value = -1;
    while (opened.length > depth) {
      ({ value } = opened.pop() as { value: number });
      nexts[value] = kinds.length;
      extend(value, end);
    }
    return value;
  }

  function finish(stringAt: StringAt, fault: string | undefined, aliases: Reference[] = []): Structure {
    close(text.length, 0);
    // YAML is read as an array of documents, and a lone one stands for itself.
    const root = Number(isYaml && nexts[1] === kinds.length);
    // The root spans the whole text, so that nothing lies outside all values.
    [starts[root], ends[root], parents[root]] = [0, text.length, -1];
    const tree = {
      root,
      names: [...names.keys()],
      kinds: Uint8Array.from(kinds),
      parents: Int32Array.from(parents),
      keys: Int32Array.from(keys),
      starts: Int32Array.from(starts),
      valueStarts: Int32Array.from(valueStarts),
      ends: Int32Array.from(ends),
      nexts: Int32Array.from(nexts),
    };
    return { kind: 'values', isYaml, tree, ...describeApi(tree, aliases, stringAt), fault };
  }

  return { open, extend, close, finish, valueStarts, ends, isFull: () => kinds.length >= MAX_VALUES };
}
