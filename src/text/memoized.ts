const MAX_REMEMBERED = 100_000;

/** Remembers what a function gave for each text, up to a limit, since a log may have a million different words. */
export function memoized<Value>(make: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    const kept = known.get(text);
    if (kept !== undefined || known.has(text)) return kept as Value;
    const value = make(text);
    if (known.size < MAX_REMEMBERED) known.set(text, value);
    return value;
  };
}
