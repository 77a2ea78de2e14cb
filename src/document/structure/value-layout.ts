import { unescape as percentDecode } from 'node:querystring';
import { PagewellError } from '../../failures/errors.js';
import { spanCode } from '../../markdown/code.js';
import { counted } from '../../text/counted.js';
import { countLeading } from '../../text/sorted.js';
import type { Excerpt } from '../excerpt.js';
import type { Fence } from '../layout.js';
import type { Place } from '../places.js';
import type { Block } from '../types.js';
import type { TextViews } from './layouts.js';
import { nameOf, operationsGrouped, operationsNamed, outlineOfOperations } from './operations.js';
import { ALIAS, type Operation, type Reference, type ValueStructure } from './types.js';
import { findValue, listOfNames } from './value-lookup.js';
import { lineOfValue, outlineOfValue } from './value-outline.js';
import { passagesOfValues } from './value-passages.js';
import { SourceValues } from './values.js';

/** What a path gives to all of its operations. */
const SHARED_BY_PATH = ['parameters', 'servers'];

/** One value, or some operations. */
interface ValuePlace extends Place {
  tops: number[];
  operations: Operation[];
}

/**
 * The values that some values refer to, and those that these refer to in turn: nearest first, and none within another or
 * within a given one. `unresolved` are the references that lead nowhere in this file.
 */
function needsOf(values: SourceValues, references: Reference[], given: number[]) {
  const taken = new Set(given);
  const unresolved = new Set<string>();
  const liesInTaken = (value: number) => values.pathTo(values.parentOf(value)).some((step) => taken.has(step));
  // A set's loop also visits what is added during it.
  for (const value of taken) {
    if (liesInTaken(value)) continue;
    const [first, last] = [value, values.nextOf(value)].map((bound) =>
      countLeading(references, ({ from }) => from < bound),
    );
    for (const { to, text } of references.slice(first, last)) {
      if (to === undefined) unresolved.add(text);
      else if (to !== values.tree.root) taken.add(to);
    }
  }
  return {
    needed: [...taken].slice(given.length).filter((value) => !liesInTaken(value)),
    unresolved: [...unresolved],
  };
}

/** JSON and YAML divide into values, which pointers name. An API description also divides into operations. */
export function valueViews(fence: Fence, structure: ValueStructure): TextViews {
  const { operations, references, tree } = structure;
  const values = new SourceValues(fence, structure);

  /** One operation goes by its own name. */
  function placeOf(given: string, covered: Operation[], tops = covered.map(({ value }) => value)): ValuePlace {
    const name = covered.length === 1 ? nameOf(covered[0] as Operation) : given;
    const { start } = values.rangeOf(tops[0] as number);
    const end = values.endOf(tops.at(-1) as number);
    return { heading: name, slug: name, level: 1, ids: [], start, end, tops, operations: covered };
  }

  function find(name: string, pointer = name): ValuePlace | undefined {
    let value = values.at(pointer);
    if (value === undefined) {
      const named = operationsNamed(operations, name);
      const some =
        named.length || values.member(tree.root, name) !== undefined ? named : operationsGrouped(operations, name);
      if (some.length > 0) return placeOf(name, some);
      const ids = operations.flatMap(({ id }) => id ?? []);
      value = findValue(values, name, ids);
    }
    if (value === tree.root) return undefined;
    const own = operations.filter((operation) => operation.value === value);
    return own.length ? placeOf(name, own) : placeOf(values.pointerOf(value), [], [value]);
  }

  function excerpt({ tops, operations: covered }: ValuePlace, head: string): Excerpt {
    const shared = covered.flatMap(({ value }) => {
      const holder = values.parentOf(value);
      const item = values.keyOf(holder) === 'additionalOperations' ? values.parentOf(holder) : holder;
      return SHARED_BY_PATH.flatMap((key) => values.member(item, key) ?? []);
    });
    const given = [...new Set([...tops, ...shared])];
    const followed = covered.length ? references : references.filter(({ from }) => tree.kinds[from] === ALIAS);
    const { needed, unresolved } = needsOf(values, followed, given);
    const names = new Map(covered.map((operation) => [operation.value, nameOf(operation)]));
    const blocks: (Block & { name: string })[] = [];
    let text = head;
    for (const value of [...given, ...needed]) {
      const name = names.get(value) ?? `#${values.pointerOf(value)}`;
      if (blocks.length) text += '\n';
      const start = text.length;
      const range = values.rangeOf(value);
      const { before, after } = values.frameAt(range.start, range.end);
      if (blocks.length || tops.length > 1) text += `**§ ${spanCode(name)}**\n\n`;
      text += `${before}${fence.text.slice(range.start, range.end).replace(/\n?$/, '\n')}${after}\n`;
      blocks.push({ kind: 'code', start, end: text.length - 1, name });
    }
    function warningsAt(end: number): string[] {
      const later = blocks.filter(({ start }) => start >= end).map(({ name }) => name);
      return [
        unresolved.length &&
          `Left out: ${counted(unresolved.length, 'reference')} to what is not in this file: ${listOfNames(unresolved)}.`,
        later.length &&
          `Later parts hold ${later.length} more that it needs, nearest first. Pass one as section to read it alone: ${listOfNames(later)}.`,
      ].flatMap((warning) => warning || []);
    }
    return { text, blocks, warningsAt };
  }

  return {
    land(section, fragment = '') {
      if (section) return { place: find(section.replace(/^#/, '')), warnings: [] };
      try {
        return { place: find(percentDecode(fragment), fragment), warnings: [] };
      } catch (error) {
        if (!(error instanceof PagewellError)) throw error;
        return { warnings: [`The fragment was not followed, so this is the text from its start. ${error.message}`] };
      }
    },

    outline(place: ValuePlace | undefined, options) {
      if (place && place.operations.length > 1) return outlineOfOperations(place.operations, [], values, options);
      if (place || !operations.length) return outlineOfValue(values, place?.tops[0] ?? tree.root, options);
      const others = values.membersOf(tree.root).map((value) => lineOfValue(values, value, 0, options.bodyOffset));
      return outlineOfOperations(operations, others, values, options);
    },

    passagesWithin(place: ValuePlace | undefined) {
      const titles = new Map(operations.map(({ value, id = '', summary = '' }) => [value, `${id} ${summary}`]));
      return passagesOfValues(values, place?.tops ?? [tree.root], titles);
    },

    holderOf(position) {
      let value = Math.max(countLeading(tree.starts, (start) => start <= position) - 1, tree.root);
      while (value > tree.root && values.endOf(value) <= position) value = values.parentOf(value);
      return { pointer: values.pointerOf(value) };
    },

    excerpt,
  };
}
