import { LinkifyIt } from 'linkify-it';
import MarkdownIt from 'markdown-it';
import { quote } from '../../text/quote.js';

/** What one place in a list gives: a URL, or the reason why it gives none. */
export type ListEntry = { url: string } | { text: string; problem: string };

/** Scheme or not: a host with a dot or a port, and whatever follows it. */
const ADDRESS =
  /^(?:https?:\/\/|(?:localhost|\[[\da-f:]+\]|(?:\d+\.){3}\d+|(?:[\p{L}\d-]+\.)+\p{L}{2,})(?::\d+)?(?:[/?#]|$))/iu;

export const hasScheme = (text: string) => /^https?:\/\//i.test(text);
export const isAddress = (text: string) => ADDRESS.test(text) && !/\s/.test(text);

/** Without the quotes, brackets and commas that stand around a URL in a list. */
const unwrapped = (text: string) => text.trim().replace(/^["'<`“‘]|["'>`”’]?[,;]{0,32}$/g, '');

export const problemAt = (place: string, text: string, cause: string): ListEntry => ({
  text,
  problem: `${place} of the list, ${quote(text)}, ${cause}`,
});

const BULLET = /^(?:>\s+)?(?:[-*+•]|\d+[.)])\s+(?:\[[ x]\]\s+)?/i;
/** What sets a remark off from the URL before it. */
const REMARK = /\s+(?:[-–—|#:→]+|\/\/|[-=]>)\s|\s+[("“]|\t|\s{2}|[:,;]\s/;
/** Words that end like a URL were probably part of it, with a space left unencoded. */
const URL_ENDING = /\.[a-z][a-z\d]{1,4}$|\S[/=]\S*$/i;
const RULE = /^[\s|:=*_`-]*$/;

export const isComment = (line: string) => line.startsWith('#') || line.startsWith('// ');

/** A line that may stand among URLs without being one: a title, or a group's label. */
const isLabel = (line: string) => /[:：]$/.test(line) || /^(?:\*\*|\[).*(?:\*\*|\])$/.test(line);

/** Reads the URLs of lines of text or Markdown. */
export function entriesOfLines(lines: string[]): ListEntry[] {
  const linkify = new LinkifyIt({ fuzzyLink: false, fuzzyEmail: false, urlAuth: true });
  const findLinks = (text: string) =>
    (linkify.match(text) ?? []).flatMap(({ raw }) => (hasScheme(raw) ? { url: raw } : []));
  const markdown = new MarkdownIt();

  function markdownLinksIn(line: string): string[] {
    if (!line.includes('](')) return [];
    const tokens = markdown.parseInline(line, {})[0]?.children ?? [];
    return tokens
      .flatMap((token) => (token.type === 'link_open' ? String(token.attrGet('href')) : []))
      .filter(hasScheme);
  }

  /** A piece that starts with a URL is taken as typed, since a link finder would trim a last `.` or `)` off it. */
  function entriesOfPiece(piece: string, place: string): ListEntry[] {
    const address = unwrapped(piece.split(REMARK, 1)[0] ?? '');
    if (isAddress(address) && (hasScheme(address) || findLinks(piece).length === 0)) return [{ url: address }];
    if (!hasScheme(piece)) return findLinks(piece);
    if (URL_ENDING.test(address)) return [{ url: address }];
    const cause = 'has words after its URL. Write a space in a URL as %20, or put " - " before a remark.';
    return [problemAt(place, piece, cause)];
  }

  function entriesOfLine(line: string, place: string): ListEntry[] {
    const linked = markdownLinksIn(line);
    if (linked.length > 0) return linked.map((url) => ({ url }));
    const [first = '', ...others] = line.replace(/\s#\s.*/, '').split(/\s(?=["'<]?https?:\/\/)/i);
    // After a label, a URL stands in running text.
    if (others.length > 0 && !isAddress(unwrapped(first.split(REMARK, 1)[0] ?? ''))) {
      return findLinks(line);
    }
    return [first, ...others].flatMap((piece) => entriesOfPiece(piece, place));
  }

  let hasBegun = false;
  return lines.flatMap((written, index): ListEntry[] => {
    const line = written.trim();
    if (isComment(line) || RULE.test(line)) return [];
    const [text, place] = [line.replace(BULLET, ''), `Line ${index + 1}`];
    const entries = entriesOfLine(text, place);
    hasBegun ||= entries.length > 0;
    if (entries.length > 0) return entries;
    const looksMistyped = /^\S*\/\S*$|:\/\//.test(text);
    const isTitle = !hasBegun || isLabel(text) || !lines[index - 1]?.trim();
    return isTitle && !looksMistyped
      ? []
      : [problemAt(place, text, 'holds no http or https URL. Correct it, or start it with #.')];
  });
}
