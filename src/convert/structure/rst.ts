import type { Heading } from '../../document/types.js';

/** One sign, repeated. A back reference would overflow the stack on a long line. */
const RULE = Array.from('!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~', (sign) => `\\${sign}+`).join('|');
const TITLE = `(?:(?<over>${RULE})[ \\t]*\\r?\\n[ \\t]*)?(?<title>(?!\\.\\. )\\S.{0,999})\\r?\\n(?<under>${RULE})[ \\t]*`;
/** One that has an address, on its line or the next, names a link. */
const LABEL = '\\.\\. _(?<label>`[^`\\n]{1,999}`|[^\\s_][^:\\n]{0,999}):[ \\t]*(?!\\r?\\n[ \\t]+\\S)';
/** Whatever else could hold these, such as a literal block, is indented. */
const TITLE_OR_LABEL = new RegExp(`^(?:${TITLE}|${LABEL})$`, 'gm');
/** These show nothing, and often stand between a label and its title. */
const UNSEEN_DIRECTIVE = /^\.\. (?:index|program|module|currentmodule|highlight)::/;
/** A rule of this length is taken for one even under a longer title. */
const MIN_SHORT_RULE = 4;

/** A title without its roles, link targets and marks. */
const plainTitle = (source: string) =>
  source.replace(
    /(?::[\w:.+-]{1,40}:)?(`+)[!~]?([^`]*?)(?: <[^<>`]*>)?\1_{0,2}|\\(.)|\*{1,2}(?=\S)([^*]+)\*{1,2}/g,
    '$2$3$4',
  );

/** The section titles, each with its `end`. A level is not written: each style of rule takes the next, as it first appears. */
export function rstHeadings(text: string): (Heading & { end: number })[] {
  const headings: ReturnType<typeof rstHeadings> = [];
  const styles: string[] = [];
  let lead: { offset: number; ids: string[] } | undefined;
  let end = 0;
  function leaveLabels() {
    // A label within a section leads to that section.
    for (const id of lead?.ids ?? []) headings.at(-1)?.ids.push(id);
    lead = undefined;
  }
  for (const { 0: whole, groups = {}, index: offset } of text.matchAll(TITLE_OR_LABEL)) {
    const { over = '', title = '', under = '', label } = groups;
    const between = text.slice(end, offset);
    // Two bars are an empty line block.
    const least = /^\W$/.test(title) ? 2 : Math.min(title.trim().length, MIN_SHORT_RULE);
    const isTitle = under.length >= least && (!over || over[0] === under[0]);
    // A title starts a block, as the last line of a table does not.
    if (!label && !(isTitle && /(?:^|\n)(?:[ \t].*|\.\. .*)?\r?\n$|^$/.test(between.slice(-400)))) continue;
    if (between.match(/^\S.*/gm)?.some((line) => !UNSEEN_DIRECTIVE.test(line))) leaveLabels();
    end = offset + whole.length;
    if (label) {
      const name = label.replaceAll('`', '');
      lead ??= { offset, ids: [] };
      // Labels are matched as docutils makes ids of them, too.
      lead.ids.push(...new Set([name, name.toLowerCase().replace(/[^a-z\d]+/g, '-')]));
      continue;
    }
    const style = `${over[0]}${under[0]}`;
    if (!styles.includes(style)) styles.push(style);
    const level = styles.indexOf(style) + 1;
    headings.push({ text: plainTitle(title), level, ids: lead?.ids ?? [], offset, leadOffset: lead?.offset, end });
    lead = undefined;
  }
  leaveLabels();
  return headings;
}
