import * as z from 'zod';
import { type SkipReason, STOP_REASONS, type StopReason } from './reasons.js';

/** What a model gets. Its `markdown` holds the passages and pages, which are not paid for twice. */
export const siteSummary = z.object({
  url: z.string(),
  scope: z.string(),
  sources: z.array(z.string()),
  pagesKnown: z.number(),
  pagesRead: z.number(),
  pagesFailed: z.number(),
  pagesSkipped: z.number(),
  stopReason: z.enum(Object.keys(STOP_REASONS) as [StopReason]),
  ageSeconds: z.number().optional(),
  matched: z.boolean().optional(),
  matchCount: z.number().optional(),
  nextStartIndex: z.number().optional(),
  warnings: z.array(z.string()),
  markdown: z.string(),
});

export interface SitePassage {
  /** With a fragment that leads to the passage, where the page has one. */
  url: string;
  /** The page's. */
  title: string;
  headingPath: string[];
  markdown: string;
}

export interface SitePage {
  /** Absent for a group that is only a caption. */
  url?: string;
  title: string;
  /** How deep it stands in the map, from 0. */
  depth: number;
  /** For a folded group: how many pages it hides, and the `url` that opens it. */
  folded?: { pages: number; url: string };
}

export interface SiteResult extends z.infer<typeof siteSummary> {
  /** When nothing matched well: the caller's words that are in none of the pages read. */
  missingWords?: string[];
  /** Best first. Empty for a map. */
  passages: SitePassage[];
  /** The lines of the map, or after a query, the further pages worth reading, and after a miss the nearest names and the map. */
  pages: SitePage[];
  failures: { url: string; errorCode: string; error: string }[];
  /** At most 1,000 for each reason. */
  skippedUrls: { url: string; reason: SkipReason }[];
}

/** What follows a reply's first line. */
export type SiteReply = Partial<SiteResult> & { markdown: string };
