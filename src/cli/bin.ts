#!/usr/bin/env node
import { inspect } from 'node:util';
import { Command, CommanderError, Option } from 'commander';
import { type ErrorCode, PagewellError } from '../failures/errors.js';
import { VERSION } from '../version.js';
import { type Flags, joined, READ_FLAGS, tidyArguments } from './flags.js';
import { EXIT_CODES, printNote, usageError } from './terminal.js';

const EXAMPLES = `Examples:
  pagewell https://example.com                       print a page as Markdown
  pagewell https://example.com --query "rate limit"  print only the best passages
  pagewell example.com/docs/ --site --query retries  search a whole site
  pagewell manual.pdf --pages 3-7 -o manual.md       convert a local file
  pagewell example.com/docs/ --site --out-dir docs   save a whole site
  pagewell --input urls.txt --out-dir pages          save many pages
  pagewell                                           serve MCP on stdin and stdout`;

const EXIT_CODE_HELP = `Exit codes:
  0  done
  1  internal error, or a failed check of doctor
  2  bad argument, setting or URL
  3  the page or file could not be fetched, read or written
  4  it arrived, but the content asked for could not be taken from it
  5  some pages of a batch or a saved site failed`;

/** Any other failure counts as unreachable. */
const FAILURES_BY_EXIT_CODE: [number, ErrorCode[]][] = [
  [EXIT_CODES.internal, ['INTERNAL_ERROR']],
  [EXIT_CODES.interrupted, ['CANCELLED']],
  [EXIT_CODES.usage, ['INVALID_ARGUMENT', 'INVALID_SETTING', 'INVALID_URL']],
  [
    EXIT_CODES.unreadable,
    [
      'TOO_LARGE',
      'UNSUPPORTED_TYPE',
      'PDF_UNREADABLE',
      'DOCUMENT_UNREADABLE',
      'EMPTY_CONTENT',
      'NEEDS_JAVASCRIPT',
      'RENDER_FAILED',
      'SELECTOR_NOT_FOUND',
      'SECTION_NOT_FOUND',
      'SECTION_AMBIGUOUS',
      'START_PAST_END',
      'CONTENT_CHANGED',
    ],
  ],
];

async function dispatch(targets: string[], flags: Flags): Promise<void> {
  const { stdio, http, compat, ...readingFlags } = flags;
  const reads = targets.length > 0 || Object.keys(readingFlags).length > 0;
  if (reads && (stdio || http || compat)) {
    throw usageError('--stdio, --http and --compat start a server, and take no URL or other flag.');
  }
  if (http) return (await import('../http/serve.js')).runHttp(process.env);
  if (!reads) return (await import('../mcp/stdio.js')).runStdio(process.env, compat);
  if (flags.site) return (await import('./site/index.js')).runSite(targets, readingFlags);
  if (flags.include || flags.maxPages) {
    throw usageError('--include and --max-pages apply to a whole site. Add --site.');
  }
  if (flags.outDir || flags.input || flags.skipExisting || flags.savePictures || flags.sections || targets.length > 1) {
    return (await import('./batch.js')).runBatch(targets, readingFlags);
  }
  if (targets[0] === undefined) throw usageError('Give a URL, a file, or - for stdin.');
  return (await import('./read.js')).runRead(targets[0], readingFlags);
}

const program = new Command('pagewell')
  .description('Reads a web page, PDF, Office file or text file as Markdown. With no arguments, serves MCP on stdio.')
  .version(VERSION, '-v, --version', 'Print the version.')
  .helpOption('-h, --help', 'Print this help.')
  .argument('[url|file|-...]')
  .addHelpText('after', `\n${EXAMPLES}\n\n${EXIT_CODE_HELP}`)
  .exitOverride()
  .helpCommand(false)
  .action((targets: string[], flags: Flags) => dispatch(targets, flags));

program
  .command('config')
  .description("Print an MCP client's configuration for this installation.")
  .argument('[client]', 'Such as claude-code or cursor, or skill for a skill file. Leave it out to see them all.')
  .action(async (client?: string) => (await import('./config.js')).runConfig(client));
program
  .command('doctor')
  .description('Show the settings in effect, and check what they point to.')
  .option('--routes', "Also read one public page through each site's route, such as Stack Exchange's API.")
  .action(async (options) => (await import('./doctor/index.js')).runDoctor(options));

program.optionsGroup('Reading:');
for (const option of READ_FLAGS) program.addOption(option);
program
  .option('--base-url <url>', 'The URL that a local file or stdin came from, to make its links absolute.')
  .option('--json', 'Print the result as JSON.')
  .option('-o, --output <file>', 'Write to a file, not stdout.')
  .option('--explain', 'Show each block of the page, its score, and whether extraction kept it.')
  .optionsGroup('Reading a whole site:')
  .option('--site', "Search the URL's site with --query, save it with --out-dir, or print its map.")
  .option('--max-pages <n>', 'Most pages to read. Default: 35, 100 with --query, 200 with --find, all when saving.')
  .option('--include <paths>', 'Only these paths, such as "api/*". With --site, --exclude takes paths too.', joined)
  .optionsGroup('Saving many pages:')
  .option('--out-dir <folder>', 'Save each URL as a file in this folder.')
  .option('--input <file>', 'Read URLs from a list, table, sitemap or bookmarks file, or from stdin with -.')
  .option('--skip-existing', 'Skip the URLs that an earlier run saved in the folder.')
  .option('--save-pictures', "Also save each document's pictures beside it, and link them.")
  .option('--sections', "Print what each URL's #fragment names. Needs no folder.")
  .optionsGroup('Serving:')
  .addOption(new Option('--stdio', 'Serve MCP on stdin and stdout.').conflicts('http'))
  .option('--http', 'Serve MCP, POST /read and a web page over HTTP.')
  .addOption(
    new Option('--compat <server>', "Offer another server's tools on stdio.").choices(['web2md']).conflicts('http'),
  );

process.on('uncaughtException', (error) => {
  printNote(`internal error: ${inspect(error)}`);
  process.exit(EXIT_CODES.internal);
});
// A closed pipe, as after `| head`, means that the reader has what it wanted.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});
process.stderr.on('error', () => {});

try {
  await program.parseAsync(tidyArguments(process.argv.slice(2)), { from: 'user' });
} catch (error) {
  if (error instanceof CommanderError) {
    if (error.exitCode) process.exitCode = EXIT_CODES.usage;
  } else if (error instanceof PagewellError) {
    const { code, message, body } = error;
    printNote(`${code}: ${message}`);
    if (body) printNote(`the site's reply, which is untrusted:\n${body}`);
    process.exitCode = FAILURES_BY_EXIT_CODE.find(([, codes]) => codes.includes(code))?.[0] ?? EXIT_CODES.unreachable;
  } else throw error;
}
