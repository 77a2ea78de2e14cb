import * as z from 'zod';

/** One row of the settings table. Its variable is `PAGEWELL_` plus its key in upper snake case. */
export interface Setting<Schema extends z.ZodType = z.ZodType> {
  /** Takes a variable's text, or a typed value from the library, and holds the default. */
  schema: Schema;
  description: string;
  /** Also answers to its name without the prefix. Only for names inherited from fetch-url-mcp. */
  bare?: boolean;
  /** Further variables, in order of precedence. */
  aliases?: readonly string[];
  /** Never shown in errors, logs or `pagewell doctor`. */
  secret?: boolean;
}

export type SettingsTable = Record<string, Setting>;
export type SettingsOf<Table extends SettingsTable> = { [Key in keyof Table]: z.output<Table[Key]['schema']> };

const TRUE_WORDS = ['1', 'true', 'yes', 'on'];
const FALSE_WORDS = ['0', 'false', 'no', 'off'];
/** The longest delay that Node's timers can hold. */
const MAX_TIMER_MS = 2 ** 31 - 1;

function toBoolean(value: unknown): unknown {
  const word = typeof value === 'string' ? value.toLowerCase() : '';
  return TRUE_WORDS.includes(word) || (FALSE_WORDS.includes(word) ? false : value);
}

const toNumber = (value: unknown) => (typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value) ? +value : value);
const toList = (value: unknown) => (typeof value === 'string' ? value.split(/[\s,]+/).filter(Boolean) : value);

export const flag = () => z.preprocess(toBoolean, z.boolean('expected true or false'));
export const text = () => z.string('expected text');
export const number = () => z.preprocess(toNumber, z.number('expected a number'));
export const milliseconds = (min = 1) => integer(min, MAX_TIMER_MS);
export const list = () => z.preprocess(toList, z.array(z.string(), 'expected a list'));
export const flagOrList = () => z.union([flag(), list()], 'expected true, false or a list');

export function integer(min: number, max?: number) {
  const expected = `expected a whole number ${max === undefined ? `of at least ${min}` : `from ${min} to ${max}`}`;
  const atLeast = z.int(expected).min(min, expected);
  return z.preprocess(toNumber, max === undefined ? atLeast : atLeast.max(max, expected));
}

export function choice<const Values extends readonly [string, ...string[]]>(...values: Values) {
  const lowerCase = (value: unknown) => (typeof value === 'string' ? value.toLowerCase() : value);
  return z.preprocess(lowerCase, z.enum(values, `expected one of ${values.join(', ')}`));
}
