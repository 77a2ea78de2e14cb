import { readFields } from '../mcp/tools/read-reply.js';
import { parseArguments, readArguments } from '../reader/arguments.js';
import type { ReadResult } from '../reader/results.js';
import type { ReaderService } from '../reader/service.js';
import { jsonBody } from './body.js';
import type { Exchange } from './exchange.js';
import { wantsJson } from './refusals.js';

/** Proxies refuse a response whose headers pass about 4 KiB. */
const MAX_WARNINGS_CHARS = 2000;

const asciiJson = (value: unknown) =>
  JSON.stringify(value).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

function warningsHeader(warnings: string[]): string | undefined {
  let room = MAX_WARNINGS_CHARS;
  const kept = warnings.filter((warning) => {
    room -= asciiJson(warning).length + 1;
    return room >= 0;
  });
  if (room < 0) kept.push(`${warnings.length - kept.length} more: ask for application/json to see them.`);
  return kept.length > 0 ? asciiJson(kept) : undefined;
}

/** What Markdown alone cannot say about itself. */
export const READ_HEADERS: Record<string, (result: ReadResult) => string | number | boolean | undefined> = {
  'Pagewell-Truncated': ({ truncated, headingsTruncated }) => truncated || headingsTruncated === true,
  'Pagewell-Next-Start-Index': ({ nextStartIndex }) => nextStartIndex,
  'Pagewell-Total-Chars': ({ totalChars }) => totalChars,
  'Pagewell-Content-Hash': ({ contentHash }) => contentHash,
  'Pagewell-Warnings': ({ warnings }) => warningsHeader(warnings),
};

/** `POST /read`: the tool `fetch-url` without MCP. */
export const readRoute = (read: ReaderService['read']) => async (c: Exchange) => {
  const { signal } = c.req.raw;
  const args = parseArguments(readArguments, await jsonBody(c));
  const result = await read(args, { owner: c.var.owner, signal, forModel: true });
  for (const [name, valueIn] of Object.entries(READ_HEADERS)) c.header(name, valueIn(result)?.toString());
  if (wantsJson(c)) return c.json(readFields(result));
  return c.body(result.markdown, 200, { 'Content-Type': 'text/markdown; charset=utf-8' });
};
