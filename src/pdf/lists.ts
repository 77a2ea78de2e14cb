/** A list that is not empty. */
export type Some<Item> = [Item, ...Item[]];
type Of<Item, Value> = (item: Item, index: number) => Value;

/** For a list that is known not to be empty. */
export const lastOf = <Item>(items: Item[]) => items[items.length - 1] as Item;

export const count = <Item>(items: Item[], test: Of<Item, unknown>) => items.filter(test).length;

/** For an empty list it is NaN, which passes no comparison. */
export const shareOf = <Item>(items: Item[], test: Of<Item, unknown>) => count(items, test) / items.length;

export const sum = <Item>(items: Item[], measure: Of<Item, number>) =>
  items.reduce((total, item, index) => total + measure(item, index), 0);

export const ascending = (values: Iterable<number>) => [...values].sort((a, b) => a - b);

export const median = (values: number[]) => ascending(values)[values.length >> 1] ?? 0;

/** The first item with the highest score. */
export function best<Item>(items: Some<Item>, score: (item: Item) => number): Item;
export function best<Item>(items: Iterable<Item>, score: (item: Item) => number): Item | undefined;
export function best<Item>(items: Iterable<Item>, score: (item: Item) => number) {
  let leader: { item: Item; score: number } | undefined;
  for (const item of items) {
    const own = score(item);
    if (!leader || own > leader.score) leader = { item, score: own };
  }
  return leader?.item;
}

export function addTo<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!groups.get(key)?.push(item)) groups.set(key, [item]);
}

export function groupBy<Key, Item>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Some<Item>> {
  const groups = new Map<Key, Some<Item>>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

/** The key whose items weigh most. */
export const commonest = <Key, Item>(items: Item[], keyOf: (item: Item) => Key, weigh: Of<Item, number> = () => 1) =>
  best(groupBy(items, keyOf), ([, group]) => sum(group, weigh))?.[0];

/** Cuts a list wherever an item does not go on from the one before it. */
export function runsOf<Item>(items: Item[], goesOn: (item: Item, before: Item, run: Some<Item>) => unknown) {
  const runs: Some<Item>[] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && goesOn(item, lastOf(run), run)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}

/** Each item but the last, with the next. */
export const pairsOf = <Item>(items: Item[]) =>
  items.slice(1).map((item, index): [Item, Item] => [items[index] as Item, item]);

export function without<Item>(items: Item[], unwanted: Item[]): Item[] {
  const set = new Set(unwanted);
  return items.filter((item) => !set.has(item));
}
