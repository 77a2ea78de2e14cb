import { Command, CommanderError, Option } from 'commander';
import { z } from 'zod';
import { PagewellError } from '../errors.js';
import { readArguments } from '../reader/arguments.js';
import type { Environment } from '../settings/load.js';
import { VERSION } from '../version.js';
import { EXIT_CODE_HELP, EXIT_CODES } from './exit-codes.js';

export interface Flags extends Record<string, unknown> {
  json?: boolean;
  output?: string;
  baseUrl?: string;
  explain?: boolean;
  outDir?: string;
  input?: string;
  skipExisting?: boolean;
  stdio?: boolean;
  http?: boolean;
  compat?: 'web2md';
}

const EXAMPLES = `Examples:
  pagewell https://example.com                       print a page as Markdown
  pagewell https://example.com --query "rate limit"  print only the best passages
  pagewell manual.pdf --pages 3-7 -o manual.md       convert a local file
  pagewell --input urls.txt --out-dir pages          save many pages
  pagewell                                           serve MCP on stdin and stdout`;

/** Where the command line differs from the tool. */
const FLAG_DESCRIPTIONS: Record<string, string> = {
  maxChars: 'Most characters to print, 100-500000. Default: all, or 8000 with --query.',
  images: 'Leave images out.',
};

const kebabCase = (name: string) => name.replace(/[A-Z]/g, '-$&').toLowerCase();

/** The tool's arguments as flags. Their values are checked by the tool's own schema. */
function readFlags(): Option[] {
  const { properties = {} } = z.toJSONSchema(readArguments.omit({ url: true }), { io: 'input' });
  return Object.entries(properties).flatMap(([name, property]) => {
    if (typeof property !== 'object') return [];
    const description = FLAG_DESCRIPTIONS[name] ?? property.description;
    const flag = kebabCase(name);
    if (property.type !== 'boolean')
      return new Option(`--${flag} <${property.type === 'integer' ? 'n' : 'value'}>`, description);
    // With the positive form first, Commander gives the pair no default of its own.
    const isOn = Boolean(property.default);
    return [
      new Option(`--${flag}`, description).hideHelp(isOn),
      new Option(`--no-${flag}`, description).hideHelp(!isOn),
    ];
  });
}

/** People copy `--maxChars` and `--images false` from the tool's arguments. */
function tidyArguments(args: string[]): string[] {
  return args
    .map((arg) => arg.replace(/^--[a-z][a-zA-Z]+/, kebabCase))
    .join('\0')
    .replace(
      /(?<=^|\0)--(images|refresh)[=\0](true|false)(?=\0|$)/g,
      (_, name, value) => `--${value === 'true' ? '' : 'no-'}${name}`,
    )
    .split('\0')
    .slice(0, args.length);
}

async function dispatch(targets: string[], flags: Flags, env: Environment): Promise<void> {
  const { stdio, http, compat, ...readingFlags } = flags;
  const reads = targets.length > 0 || Object.keys(readingFlags).length > 0;
  if (reads && (stdio || http || compat)) {
    throw new PagewellError(
      'INVALID_ARGUMENT',
      '--stdio, --http and --compat start a server, and take no URL or other flag.',
    );
  }
  if (http) return (await import('../http/serve.js')).runHttp(env);
  if (!reads) return (await import('../mcp/stdio.js')).runStdio(env, compat);
  if (flags.outDir || flags.input || flags.skipExisting || targets.length > 1) {
    return (await import('./batch.js')).runBatch(targets, readingFlags, env);
  }
  if (targets[0] === undefined) throw new PagewellError('INVALID_ARGUMENT', 'Give a URL, a file, or - for stdin.');
  return (await import('./read.js')).runRead(targets[0], readingFlags, env);
}

export async function runProgram(args: string[], env: Environment): Promise<void> {
  const program = new Command('pagewell')
    .description('Reads a web page, PDF or text file as Markdown. With no arguments, serves MCP on stdio.')
    .version(VERSION, '-v, --version', 'Print the version.')
    .helpOption('-h, --help', 'Print this help.')
    .argument('[url|file|-...]')
    .addHelpText('after', `\n${EXAMPLES}\n\n${EXIT_CODE_HELP}`)
    .exitOverride()
    .helpCommand(false)
    .action((targets: string[], flags: Flags) => dispatch(targets, flags, env));

  program
    .command('config')
    .description("Print an MCP client's configuration for this installation.")
    .argument('[client]', 'Such as claude-code, vscode or cursor. Leave it out to see them all.')
    .action(async (client?: string) => (await import('./config.js')).runConfig(client));
  program
    .command('doctor')
    .description('Show the settings in effect, and check what they point to.')
    .action(async () => (await import('./doctor.js')).runDoctor(env));

  program.optionsGroup('Reading:');
  for (const option of readFlags()) program.addOption(option);
  program
    .option('--base-url <url>', 'The URL that a local file or stdin came from, to make its links absolute.')
    .option('--json', 'Print the result as JSON.')
    .option('-o, --output <file>', 'Write to a file, not stdout.')
    .option('--explain', 'Show each block of the page, its score, and whether extraction kept it.')
    .optionsGroup('Saving many pages:')
    .option('--out-dir <folder>', 'Save each URL as a file in this folder.')
    .option('--input <file>', 'Read URLs from a file, one on each line, or from stdin with -.')
    .option('--skip-existing', 'Skip the URLs that an earlier run saved in the folder.')
    .optionsGroup('Serving:')
    .addOption(new Option('--stdio', 'Serve MCP on stdin and stdout.').conflicts('http'))
    .option('--http', 'Serve MCP, POST /read and a web page over HTTP.')
    .addOption(
      new Option('--compat <server>', "Offer another server's tools on stdio.").choices(['web2md']).conflicts('http'),
    );

  try {
    await program.parseAsync(tidyArguments(args), { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode) process.exitCode = EXIT_CODES.usage;
  }
}
