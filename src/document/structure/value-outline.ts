import { spanCode } from '../../markdown/code.js';
import { counted } from '../../text/counted.js';
import { fitOutline, type Line, type OutlineOptions, outlineOfLines, roomOf, summaryOf } from '../outline.js';
import type { SourceValues } from './values.js';

/** A value this short costs hardly more than its size would. */
const MAX_SHOWN_CHARS = 80;
const MAX_SHOWN_SOURCE_CHARS = 200;
/** Unless `depth` asks for more, no level is added past this. */
const USUAL_LINES = 200;
const MAX_LINES = 5000;
/** How many members are listed. Items mostly share a shape, and so do the values of an object with very many keys. */
const LISTED = { topItems: 100, items: 5, keys: 60, ofMore: 2 };
/** What tells one item of an array from another. */
const LABEL_POINTERS = ['/kind', '/metadata/name', '/name', '/title', '/id'];

/** The source of a short value, on one line. */
function shownOf(values: SourceValues, value: number | undefined): string | undefined {
  if (value === undefined) return undefined;
  const { isYaml, tree, fence } = values;
  const [start, end] = [tree.valueStarts[value] as number, values.endOf(value)];
  if (end - start > MAX_SHOWN_SOURCE_CHARS) return undefined;
  const source = fence.text.slice(start, end).trim();
  const isBlock = isYaml && values.nextOf(value) > value + 1 && !/^[[{]/.test(source);
  const line = isYaml || /\/[/*] /.test(source) ? source : source.replace(/\r?\n\s*/g, ' ');
  return line && !isBlock && line.length <= MAX_SHOWN_CHARS && !/\p{Cc}/u.test(line) ? spanCode(line) : undefined;
}

export function lineOfValue(values: SourceValues, value: number, depth: number, bodyOffset: number): Line {
  const pointer = values.pointerOf(value);
  const [start, end] = [values.startOf(value), values.endOf(value)];
  const unit = values.isArray(value) ? 'item' : values.isObject(value) ? 'key' : undefined;
  const shown = shownOf(values, value);
  const sizes = [unit && counted(values.membersOf(value).length, unit), !shown && `${end - start} chars`];
  const size = sizes.filter(Boolean).join(', ');
  const pointers = !shown && unit === 'key' && values.isArray(values.parentOf(value)) ? LABEL_POINTERS : [];
  const label =
    shown ??
    pointers
      .flatMap((own) => shownOf(values, values.at(own, value)) ?? [])
      .slice(0, 2)
      .join(' ');
  return {
    text: `${'  '.repeat(depth)}- ${spanCode(`#${pointer}`)}${size && ` (${size})`}${label && `: ${label}`}\n`,
    names: summaryOf({ heading: pointer, slug: pointer, level: Math.min(depth + 1, 6), start, end }, bodyOffset),
  };
}

/** A value's members, and below them as many levels as fit. */
export function outlineOfValue(values: SourceValues, top: number, options: OutlineOptions) {
  const lineOf = (value: number, depth: number) => lineOfValue(values, value, depth, options.bodyOffset);
  const sizeOf = (value: number) => values.membersOf(value).length;

  /** The members worth a line, taken from both ends in turn, since the newest are often last. */
  function listedIn(holder: number): number[] {
    const members = values.membersOf(holder);
    const isArray = values.isArray(holder);
    let count = isArray ? LISTED.topItems : MAX_LINES;
    if (holder !== top) {
      const isPlainList = isArray && values.nextOf(holder) === holder + 1 + members.length;
      if (isPlainList || shownOf(values, holder)) return [];
      count = members.length <= (isArray ? LISTED.items : LISTED.keys) ? members.length : LISTED.ofMore;
    }
    return members.slice(0, count).map((_, index) => members.at(index % 2 ? -(index + 1) / 2 : index / 2) as number);
  }

  // Of things that share a shape, only the first is opened.
  const isAlike = (holder: number) => values.isArray(holder) || (holder !== top && sizeOf(holder) > LISTED.keys);
  const listed = new Map<number, number[]>();
  let lineCount = 0;
  for (let level = [top], depth = 0; level.length && depth !== options.depth; depth++) {
    const groups = level.map((holder) => ({ holder, members: listedIn(holder) }));
    lineCount += groups.reduce((sum, { members }) => sum + members.length, 0);
    if (depth > 0 && lineCount > (options.depth ? MAX_LINES : USUAL_LINES)) break;
    for (const { holder, members } of groups) listed.set(holder, members);
    level = groups.flatMap(({ holder, members }) => (isAlike(holder) ? members.slice(0, 1) : members));
  }

  function restOf(value: number, depth: number, shown: number): Line[] {
    const rest = shown && sizeOf(value) - shown;
    return rest ? [{ text: `${'  '.repeat(depth + 1)}- … ${rest} more\n` }] : [];
  }
  const counts = fitOutline(
    {
      root: -1,
      childrenOf: (value) => (value < 0 ? [top] : (listed.get(value) ?? [])),
      lineOf: (value, depth, shown) => lineOf(value, depth).text + (restOf(value, depth, shown)[0]?.text ?? ''),
    },
    roomOf(options).budget,
  );
  function linesOf(value: number, depth: number): Line[] {
    const count = counts.get(value) ?? 0;
    const members = (listed.get(value) ?? []).slice(0, count).sort((a, b) => a - b);
    const inner = members.map((member) => linesOf(member, depth + 1));
    return [lineOf(value, depth), ...inner.toSpliced(Math.ceil(count / 2), 0, restOf(value, depth, count)).flat()];
  }

  const [count = 0, total] = [counts.get(top), sizeOf(top)];
  const isCut = lineCount > MAX_LINES || [...listed].some(([value, { length }]) => length > (counts.get(value) ?? 0));
  const warning =
    count < total
      ? `The outline lists ${count} of ${counted(total, values.isArray(top) ? 'item' : 'key')}, from both ends. Pass any other's pointer as section, or use query.`
      : options.depth && isCut
        ? 'The deepest levels do not fit. Add section to see those within one value.'
        : undefined;
  return outlineOfLines(linesOf(top, 0), options, warning);
}
