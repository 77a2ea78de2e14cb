import { siteArguments } from '../crawl/arguments.js';
import { readFields, UNTRUSTED_WARNING } from '../mcp/tools/read-reply.js';
import { parseArguments, readArguments, withDefaults } from '../reader/arguments.js';
import { base64Of, type ReadResult } from '../reader/results.js';
import { bodyOf, jsonBody } from './body.js';
import type { Engine } from './engine.js';
import type { Exchange } from './exchange.js';
import { wantsJson } from './refusals.js';

const MARKDOWN = { 'Content-Type': 'text/markdown; charset=utf-8' };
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
  'Pagewell-Age': ({ ageSeconds }) => ageSeconds,
  'Pagewell-Match-Count': ({ matchCount }) => matchCount,
  'Pagewell-Warnings': ({ warnings }) => warningsHeader(warnings),
};

function answer(c: Exchange, result: ReadResult) {
  for (const [name, valueIn] of Object.entries(READ_HEADERS)) c.header(name, valueIn(result)?.toString());
  const pictures = result.pictures?.map(({ bytes, ...facts }) => ({ ...facts, data: base64Of({ bytes }) }));
  if (wantsJson(c)) return c.json({ ...readFields(result), pictures });
  const images = pictures?.map(({ mediaType, data }) => `\n![](data:${mediaType};base64,${data})\n`) ?? [];
  return c.body(result.markdown + images.join(''), 200, MARKDOWN);
}

const callOf = (c: Exchange) => ({
  owner: c.var.owner,
  signal: c.req.raw.signal,
  withWhole: c.req.header('Pagewell-Whole') === 'true',
});

/** The tools `fetch-url` and `fetch-site` without MCP, by path. */
export function readRoutes({ reader, admitted, settings }: Engine): Record<string, (c: Exchange) => Promise<Response>> {
  const schema = withDefaults(readArguments, settings);
  return {
    async '/read'(c: Exchange) {
      const args = parseArguments(schema, await jsonBody(c));
      return answer(c, await admitted('read', { ...callOf(c), forModel: true }, (call) => reader.read(args, call)));
    },

    /** The body is a file, and the query holds its name and the arguments. Nothing is kept. */
    async '/read-file'(c: Exchange) {
      const { name, ...query } = c.req.query();
      const location = new URL(`file:///${encodeURIComponent(name || 'upload')}`);
      const args = parseArguments(schema, { ...query, url: location.href });
      const call = callOf(c);
      // The file is received once the call has a place, and the place is kept, so that places bound the memory too.
      const result = await admitted('read-file', call, async () => {
        const bytes = await bodyOf(c, settings.maxBodyMb * 2 ** 20, `${settings.maxBodyMb} MB (PAGEWELL_MAX_BODY_MB)`);
        return reader.readBytes({ bytes, path: location.pathname }, location, undefined, args, call);
      });
      return answer(c, result);
    },

    async '/site'(c: Exchange) {
      const args = parseArguments(siteArguments, await jsonBody(c));
      const { readSite } = await import('../crawl/read-site.js');
      const caller = { owner: c.var.owner, signal: c.req.raw.signal, forModel: true };
      const result = await admitted('site', caller, (call) => readSite(reader, args, call));
      c.header('Pagewell-Warnings', warningsHeader(result.warnings));
      return wantsJson(c) ? c.json({ notice: UNTRUSTED_WARNING, ...result }) : c.body(result.markdown, 200, MARKDOWN);
    },
  };
}
