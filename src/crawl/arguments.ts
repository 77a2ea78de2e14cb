import * as z from 'zod';
import { searchArguments } from '../reader/arguments.js';

/** People and models give one pattern as a string, and several with commas. */
const patterns = () =>
  z
    .preprocess(
      (value: string | string[]) => (typeof value === 'string' ? value.split(',') : value),
      z.array(z.string().trim().max(500)).max(50),
    )
    .optional();

export const siteArguments = z.strictObject({
  url: z.string().describe("The docs' home page, a folder, or any page."),
  query: z.string().trim().max(2000).optional().describe('The question.'),
  ...searchArguments,
  maxPages: z
    .int()
    .min(1)
    .max(200)
    .optional()
    .describe('Most pages to read, 1-200. Default 35, 100 with query, 200 with find.'),
  startIndex: z.int().min(0).optional().describe('With find: nextStartIndex.'),
  include: patterns().describe('Only these paths, such as "api/*".'),
  exclude: patterns().describe('Not these paths.'),
  maxChars: z.int().min(1000).max(500_000).optional().describe('1000-500000, default 10000.'),
  refresh: z.boolean().default(false).describe('Bypass the cache.'),
});

export type SiteArguments = z.output<typeof siteArguments>;
