import { groupRows } from './lines.js';
import type { Fragment, Word } from './types.js';

/** Takes out the numbers beside the lines of a manuscript or a listing, which would end up inside its sentences. */
export function withoutLineNumbers(fragments: Fragment[]): Fragment[] {
  const series = findSeries(fragments);
  if (series.length === 0) return fragments;
  const neighbours = new Map<Fragment, Word[]>();
  for (const row of groupRows(fragments)) {
    for (const [index, fragment] of row.entries()) {
      const beside = fragment.words.length > 1 ? fragment.words.slice(1) : (row[index + 1] ?? row[index - 1])?.words;
      if (beside) neighbours.set(fragment, beside);
    }
  }
  const numbered = new Set(series.filter((run) => areLineNumbers(run, neighbours)).flat());
  return fragments.flatMap((fragment) => {
    if (!numbered.has(fragment)) return [fragment];
    const [, first] = fragment.words;
    return first ? [{ ...fragment, x0: first.x0, words: fragment.words.slice(1) }] : [];
  });
}

/** Runs of fragments, one under another, that start with consecutive numbers. */
function findSeries(fragments: Fragment[]): Fragment[][] {
  const series: Fragment[][] = [];
  const awaiting = new Map<number, Fragment[]>();
  const starts = fragments.filter(
    ({ words: [first, second] }) => /^\d{1,5}$/.test(first?.text ?? '') && (!second || second.spaced),
  );
  for (const fragment of starts.sort((a, b) => a.y - b.y)) {
    const number = Number(fragment.words[0]?.text);
    let run = awaiting.get(number);
    if (!run || Math.abs((run.at(-1) as Fragment).x0 - fragment.x0) > fragment.size) {
      run = [];
      series.push(run);
    } else awaiting.delete(number);
    run.push(fragment);
    awaiting.set(number + 1, run);
  }
  return series.filter((run) => run.length >= 3);
}

/** A table's row numbers and the marks of footnotes count upwards too. */
function areLineNumbers(run: Fragment[], neighbours: Map<Fragment, Word[]>): boolean {
  const pairs = run.flatMap((fragment) => {
    const beside = neighbours.get(fragment);
    return beside ? [{ number: fragment.words[0] as Word, first: beside[0] as Word, length: beside.length }] : [];
  });
  const mostly = (test: (pair: (typeof pairs)[number]) => boolean, part = 0.6) =>
    pairs.filter(test).length > pairs.length * part;
  const areSmall = mostly(({ number, first }) => number.size < first.size * 0.9);
  const areRaised = mostly(({ number, first }) => Math.abs(first.y - number.y - first.size * 0.35) < first.size * 0.15);
  if (areSmall && !areRaised && (run.length >= 10 || mostly(({ first }) => first.font.monospace))) return true;
  // Sentences run on from line to line, and not from row to row.
  return (
    run.length >= 15 &&
    mostly(({ length }) => length > 8, 0.5) &&
    mostly(({ first }) => /^\p{Ll}/u.test(first.text), 0.4)
  );
}
