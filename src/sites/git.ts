// What all hosts of git repositories have in common.
import { basename } from 'node:path/posix';
import type { Site, SourceReply } from './site.js';

/** Git LFS sets this limit for pointers, and a link's target is shorter still. */
const MAX_STAND_IN_BYTES = 1024;
const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n(?:.+\r?\n)*?oid sha256:[\da-f]{64}\r?\n/;
/** Git stores a link's target without the line end that a text file has. */
const RELATIVE_PATH = /^[\p{L}\p{N}_.@][\p{L}\p{N}_.@+ /-]*$/u;

/** The usual names first. */
export const README_PATHS = [
  'README.md',
  'readme.md',
  'Readme.md',
  ...['.rst', '', '.markdown', '.txt', '.adoc', '.org'].map((extension) => `README${extension}`),
  'docs/README.md',
  'docs/README.rst',
];

export const isDiffUrl = (url: string) => /\/(?:pulls?|commit)\/\w+\.(?:diff|patch)$/.test(url);

/** The routes that serve a pull request's changes or a commit as text. `pulls` is the host's word for the former. */
export function diffRoutesOf(route: string, pulls: 'pull' | 'pulls'): string[] {
  const pull = /^pulls?\/(\d+)\/(?:files|changes)\/?$/.exec(route)?.[1];
  if (pull) return [`${pulls}/${pull}.diff`];
  const commit = /^(?:commit|pulls?\/\d+\/(?:commits|changes))\/([\da-f]{7,64})\/?$/i.exec(route)?.[1];
  // A patch is a commit's diff with its message and author.
  return commit ? [`commit/${commit}.patch`, `commit/${commit}.diff`] : [];
}

const shortTextOf = ({ bytes }: SourceReply) =>
  bytes.length < MAX_STAND_IN_BYTES ? new TextDecoder().decode(bytes) : '';

const isLfsPointer = (reply: SourceReply) => LFS_POINTER.test(shortTextOf(reply));

/** Code hosts serve even an HTML file as plain text, so a reply of that type is one of their own pages. */
function isContent(reply: SourceReply): boolean {
  const isEmptyDiff = reply.bytes.length === 0 && isDiffUrl(reply.resolvedUrl);
  return !/^\s*text\/html/i.test(reply.contentType ?? '') && !isLfsPointer(reply) && !isEmptyDiff;
}

const extensionOf = (path: string) => /.\.(\w+)$/.exec(basename(path))?.[1]?.toLowerCase();

/** A raw file does not say that it is a link, and one such as `.nvmrc` holds a path without being one. */
function isLikelyLink(file: string, target: string): boolean {
  if (!RELATIVE_PATH.test(target)) return false;
  if (/^\.\.?\//.test(target) || basename(target) === basename(file)) return true;
  const extension = extensionOf(target);
  return extension !== undefined && (extension === extensionOf(file) || /^readme/i.test(basename(file)));
}

/** `root` matches a raw URL up to its revision. `lfsUrlOf` gives the stored file, unless the raw route serves that itself. */
export function servingFiles(root: RegExp, lfsUrlOf?: (rawUrl: string) => string): Partial<Site> {
  /** Where the content is, if a raw file is a symbolic link or a Git LFS pointer. */
  function pointsTo(reply: SourceReply): string[] {
    const [{ resolvedUrl }, target] = [reply, shortTextOf(reply)];
    const repository = root.exec(resolvedUrl)?.[0];
    if (!repository) return [];
    if (isLfsPointer(reply)) return lfsUrlOf ? [lfsUrlOf(resolvedUrl)] : [];
    if (!isLikelyLink(new URL(resolvedUrl).pathname, target)) return [];
    const { href } = new URL(target, resolvedUrl);
    // A stranger's link must not lead to another repository, which the user's login might open.
    return href.startsWith(repository) ? [href] : [];
  }
  return { isContent, pointsTo };
}
