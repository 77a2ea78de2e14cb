import { unescape as percentDecode } from 'node:querystring';
import type { Fence } from '../layout.js';
import { shortened } from '../sections.js';
import type { Range } from '../types.js';
import { ALIAS, ARRAY, OBJECT, type Reference, type ValueStructure, type ValueTree } from './types.js';

const MAX_KEY_CHARS = 1000;
const LONG_LIST = 1000;
const MAX_INDENT_CHARS = 200;
const MERGE_KEY = '<<';

const escapeKey = (key: string) =>
  shortened(key, MAX_KEY_CHARS)
    .toWellFormed()
    .replaceAll('~', '~0')
    .replaceAll('/', '~1')
    // These would not survive a line of Markdown, or an argument.
    .replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]|\s$/gu, encodeURIComponent);

const unescapeKey = (step: string) => step.replaceAll('~1', '/').replaceAll('~0', '~');

/** Walks a tree of values, and turns them into JSON Pointers and back. */
export class Values {
  readonly tree: ValueTree;
  private readonly aliased: Map<number, number | undefined>;
  private readonly membersByKey = new Map<number, Map<string, number>>();

  private readonly longLists = new Map<number, number[]>();

  constructor(tree: ValueTree, references: Reference[]) {
    this.tree = tree;
    this.aliased = new Map(
      references.filter(({ from }) => tree.kinds[from] === ALIAS).map(({ from, to }) => [from, to]),
    );
  }

  startOf = (value: number) => this.tree.starts[value] as number;
  endOf = (value: number) => this.tree.ends[value] as number;
  nextOf = (value: number) => this.tree.nexts[value] as number;
  parentOf = (value: number) => this.tree.parents[value] as number;
  isArray = (value: number) => this.tree.kinds[value] === ARRAY;
  isObject = (value: number) => this.tree.kinds[value] === OBJECT;

  keyOf(value: number): string {
    const key = this.tree.keys[value] as number;
    return this.isObject(this.parentOf(value)) ? (this.tree.names[key] as string) : String(key);
  }

  membersOf(value: number | undefined): number[] {
    if (value === undefined) return [];
    let members = this.longLists.get(value);
    if (members) return members;
    let count = 0;
    for (let member = value + 1; member < this.nextOf(value); member = this.nextOf(member)) count++;
    // Made at its full size, as growing takes several times the memory.
    members = new Array<number>(count);
    for (let index = 0, member = value + 1; index < count; member = this.nextOf(member)) members[index++] = member;
    if (count > LONG_LIST) this.longLists.set(value, members);
    return members;
  }

  /** The values that lead to one, itself included and the root not. */
  pathTo(value: number): number[] {
    const path = [];
    for (let step = value; step > this.tree.root; step = this.parentOf(step)) path.push(step);
    return path.reverse();
  }

  /** What a value adds to its parent's pointer. */
  stepTo = (value: number) => `/${escapeKey(this.keyOf(value))}`;

  pointerOf(value: number): string {
    return this.pathTo(value).map(this.stepTo).join('');
  }

  /** A value's members as a program that loads the file sees them: through aliases and merges, the last of a repeated key. */
  byKey(given: number): Map<string, number> {
    const value = this.aliased.get(given) ?? given;
    let members = this.membersByKey.get(value);
    if (members) return members;
    members = new Map(this.membersOf(value).map((member) => [this.keyOf(member), member]));
    this.membersByKey.set(value, members);
    return members;
  }

  member(value: number | undefined, key: string): number | undefined {
    if (value === undefined) return undefined;
    const list = this.aliased.get(value) ?? value;
    if (this.isArray(list)) return /^(?:0|[1-9]\d*)$/.test(key) ? this.membersOf(list)[Number(key)] : undefined;
    const searched = new Set([value]);
    for (const holder of searched) {
      const members = this.byKey(holder);
      if (members.has(key)) return members.get(key);
      const merged = members.get(MERGE_KEY);
      if (merged !== undefined)
        for (const base of this.isArray(merged) ? this.membersOf(merged) : [merged]) searched.add(base);
    }
    return undefined;
  }

  /** What a JSON Pointer names, as written or as it stands in a URL. */
  at(pointer: string, from = this.tree.root): number | undefined {
    const follow = (steps: string[]) =>
      steps.reduce<number | undefined>((value, step) => this.member(value, unescapeKey(step)), from);
    const [before, ...steps] = pointer.split('/');
    return before ? undefined : (follow(steps) ?? follow(steps.map((step) => percentDecode(step))));
  }
}

/** Values as slices of their source. */
export class SourceValues extends Values {
  readonly fence: Fence;
  readonly isYaml: boolean;

  constructor(fence: Fence, { tree, references, isYaml }: ValueStructure) {
    super(tree, references);
    this.fence = fence;
    this.isYaml = isYaml;
  }

  /** A JSON value stands without its key, and so is JSON too, unless a comment comes before it. */
  rangeOf(value: number): Range {
    const start = this.startOf(value);
    const keepsKey = this.isYaml || this.fence.text[start] === '/' || value === this.tree.root;
    return { start: keepsKey ? start : (this.tree.valueStarts[value] as number), end: this.endOf(value) };
  }

  /** What stands around a slice. One that starts within a line gets spaces, so that YAML's later lines stay in line with it. */
  frameAt(start: number, end: number): { before: string; after: string } {
    const { opening, text, closing } = this.fence;
    const lead =
      this.isYaml && text.slice(start, end).includes('\n')
        ? text.slice(Math.max(start - MAX_INDENT_CHARS, 0), start)
        : '';
    const line = lead.slice(lead.lastIndexOf('\n') + 1);
    return { before: opening + (/^[ -]*$/.test(line) ? ' '.repeat(line.length) : ''), after: closing };
  }
}
