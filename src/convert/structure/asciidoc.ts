import type { Heading } from '../../document/types.js';
import { describeFault, Fault } from './fault.js';

const DELIMITER = /^(?:--|([-.=*_+/])\1{3,}|[|,:!]={3,})$|^```(?=[^`]*$)/;
const TITLE = /^(={1,6}|#{1,6})[ \t]+(\S.*?)(?: \1)?$/;
/** The older form of a title: a line under it, as long as it is, whose character gives the level. */
const UNDERLINES = '=-~^+';
/** An id or other attributes, which stand on lines above their block. */
const ATTRIBUTE_LIST = /^\[.*\]$/;
const ID = /\[\[([\p{L}_:][\p{L}\d_:.-]*)(?:,[^\]]*)?\]\]|^\[\w*#([^,.%\]]+)/u;
const ATTRIBUTE_ENTRY = /^:!?(\w[\w-]*)!?:(?:[ \t]+(.*))?$/;
/** A comment or a directive, which is not seen by the lines around it. */
const UNSEEN = /^\/\/(?!\/\/)|^(?:ifn?def|ifeval|endif|include)::/;
const MAX_TITLE_CHARS = 1000;

function titleAt(line: string, next = ''): { level: number; title: string; isUnderlined?: true } | undefined {
  if (line.length > MAX_TITLE_CHARS) return undefined;
  const [, marks, title = ''] = TITLE.exec(line) ?? [];
  if (marks) return { level: marks.length, title };
  const level = /^(.)\1+$/.test(next) ? UNDERLINES.indexOf(next[0] as string) + 1 : 0;
  const isTitle = level > 0 && Math.abs(line.length - next.length) < 2 && /^(?!\.).*[\p{L}\d]/u.test(line);
  return isTitle ? { level, title: line, isUnderlined: true } : undefined;
}

function shownText(title: string, attributes: Map<string, string>): string {
  return title
    .replace(/\[\[[^\]]*\]\]/g, '')
    .replace(/\{([\w-]+)\}/g, (reference, name: string) => attributes.get(name) ?? reference)
    .replace(/(?:link:|xref:|https?:)[^\s[]*\[([^\]]+)\]/g, '$1')
    .replace(/(?<![\p{L}\d])([`*_+#]{1,2})(\S|\S.*?\S)\1(?![\p{L}\d])/gu, '$2');
}

/** The section titles: those that start a block, outside any delimited one. */
export function asciidocHeadings(text: string): { headings: Heading[]; fault?: string } {
  const lines = text.split('\n').map((line) => line.trimEnd());
  const starts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  const attributes = new Map<string, string>();
  const headings: Heading[] = [];
  let lead: { at: number; lists: string[] } | undefined;
  let isInParagraph = false;
  const uses = new Map<string, number>();
  /** The id that Asciidoctor gives a title that has none. */
  function generatedId(title: string): string {
    const separator = attributes.get('idseparator') ?? '_';
    const words =
      title
        .toLowerCase()
        .replace(/ -- |[^\p{L}\p{M}\d_ .-]/gu, '')
        .match(/[^_ .-]+/g) ?? [];
    const id = (attributes.get('idprefix') ?? '_') + words.join(separator);
    const count = (uses.get(id) ?? 0) + 1;
    uses.set(id, count);
    return count > 1 ? id + separator + count : id;
  }

  for (let at = lines[0] === '---' ? lines.indexOf('---', 1) + 1 : 0; at < lines.length; at++) {
    const line = lines[at] as string;
    if (UNSEEN.test(line)) continue;
    const [, name, value = ''] = (!isInParagraph && ATTRIBUTE_ENTRY.exec(line)) || [];
    if (name) attributes.set(name, value.slice(0, MAX_TITLE_CHARS));
    const isList = ATTRIBUTE_LIST.test(line);
    if (isList) {
      lead ??= { at, lists: [] };
      lead.lists.push(line);
    }
    if (name || isList || !line) {
      isInParagraph = false;
      continue;
    }

    const delimiter = DELIMITER.exec(line)?.[0];
    const found: ReturnType<typeof titleAt> = isInParagraph || delimiter ? undefined : titleAt(line, lines[at + 1]);
    if (found && !lead?.lists.some((list) => /^\[(?:discrete|float)\b/.test(list))) {
      const shown = shownText(found.title, attributes);
      const given = [...(lead?.lists ?? []), found.title].flatMap(
        (source) => ID.exec(source)?.slice(1).find(Boolean) ?? [],
      );
      const ids = given.length > 0 ? given : [generatedId(shown)];
      const [offset = 0, leadOffset] = [starts[at], starts[lead?.at ?? at]];
      headings.push({ text: shown, level: found.level, ids, offset, leadOffset });
    }
    if (delimiter) {
      const fault = new Fault(starts[at] ?? 0, 'unterminated block');
      at = lines.indexOf(delimiter, at + 1);
      if (at < 0)
        return { headings, fault: `${describeFault(text, 'AsciiDoc', fault)} Headings after it are missing.` };
    }
    if (found?.isUnderlined) at++;
    isInParagraph = !found && !delimiter;
    lead = undefined;
  }
  return { headings };
}
