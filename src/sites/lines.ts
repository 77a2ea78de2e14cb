/** GitHub's `L10-L20` and `L10C3-L20C8`, GitLab's `L10-20`, and either after a Gist's file. */
const LINES = /^#(?:file-.+?-)??L(\d+)(?:C\d+)?(?:-L?(\d+)(?:C\d+)?)?$/;
const BITBUCKET_LINES = /^#lines-(\d+)(?::(\d+))?$/;

/** The lines that a URL's fragment selects, counted from 1. */
export function lineRangeOf(url: URL): { first: number; last: number } | undefined {
  const [, from, to = from] = LINES.exec(url.hash) ?? BITBUCKET_LINES.exec(url.hash) ?? [];
  const [first, last] = [Math.min(Number(from), Number(to)), Math.max(Number(from), Number(to))];
  return last >= 1 ? { first: Math.max(first, 1), last } : undefined;
}
