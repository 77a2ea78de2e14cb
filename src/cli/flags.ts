import { Option } from 'commander';
import * as z from 'zod';
import { readArguments } from '../reader/arguments.js';
import { usageError } from './terminal.js';

/** A flag that is not named here is an argument of the tool, which checks it. */
export type Flags = Record<string, unknown> &
  Partial<Record<'output' | 'baseUrl' | 'outDir' | 'input', string>> &
  Partial<Record<'json' | 'skipExisting' | 'sections', boolean>> & { compat?: 'web2md' };

/** Where the command line differs from the tool. */
const FLAG_DESCRIPTIONS: Record<string, string> = {
  maxChars: 'Most characters to print, 100-500000. Default: all, or 8000 with --query.',
  images: 'Leave images out.',
};

const kebabCase = (name: string) => name.replace(/[A-Z]/g, '-$&').toLowerCase();

/** For a flag that takes a list, and so may be repeated. */
export const joined = (value: string, earlier?: string) => (earlier ? `${earlier}, ${value}` : value);

const { properties = {} } = z.toJSONSchema(readArguments.omit({ url: true }), { io: 'input' });

/** The tool's arguments as flags. */
export const READ_FLAGS = Object.entries(properties).flatMap(([name, property]) => {
  if (typeof property !== 'object') return [];
  const description = FLAG_DESCRIPTIONS[name] ?? property.description;
  const flag = kebabCase(name);
  if (name === 'exclude' || name === 'keywords') return new Option(`--${flag} <value>`, description).argParser(joined);
  if (property.type !== 'boolean')
    return new Option(`--${flag} <${property.type === 'integer' ? 'n' : 'value'}>`, description);
  // With the positive form first, Commander gives the pair no default of its own.
  const isOn = Boolean(property.default);
  return [new Option(`--${flag}`, description).hideHelp(isOn), new Option(`--no-${flag}`, description).hideHelp(!isOn)];
});

/** People copy `--maxChars` and `--images false` from the tool's arguments. */
export function tidyArguments(args: string[]): string[] {
  const switches = READ_FLAGS.flatMap((flag) => (flag.isBoolean() ? flag.name() : []));
  return args
    .map((arg) => arg.replace(/^--[a-z][a-zA-Z]+/, kebabCase))
    .join('\0')
    .replace(
      new RegExp(`(?<=^|\0)--(${switches.join('|')})[=\0](true|false)(?=\0|$)`, 'g'),
      (_, name, value) => `--${value === 'true' ? '' : 'no-'}${name}`,
    )
    .split('\0')
    .slice(0, args.length);
}

/** Refuses a flag that the schema lacks. `problem` completes the sentence that the flag starts. */
export function refuseMisfits(flags: object, { shape }: z.ZodObject, problem: string): void {
  const misfit = Object.keys(flags).find((name) => !(name in shape));
  if (misfit) throw usageError(`--${kebabCase(misfit)} ${problem}`);
}
