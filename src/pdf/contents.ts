import { createLine, hasGap, isLine } from './lines.js';
import { lastOf, pairsOf, shareOf } from './lists.js';
import type { Line, Row, Word } from './types.js';

const LEADER = /(?: ?[.·…．_]){4,} ?/g;
const PAGE_REFERENCES = /^(?:[A-Z]?-?\d+|[ivxlc]+)(?:[,–-] ?\d*)*$/;
const TITLE =
  /^(?:(?:table of |brief |detailed )?contents|(?:list|table) of (?:figures|tables)|inhalt\w*|sommaire|table des matières|[íi]ndice|目\s*[录次錄])$/i;
/** Without leaders or a title, fewer lines are a table. */
const MIN_BARE_ENTRIES = 5;
/** In ems. */
const CELL_GAP = 1.5;

/** Finds the lines of a table of contents or an index, and puts one ellipsis in place of each dot leader. */
export function markEntries(lines: Line[]): Set<Line> {
  const entries = new Set(lines.filter(shortenLeader));
  const numbered = lines.filter((line) => !entries.has(line) && endsInFarNumber(line));
  // Chapters are often listed without leaders.
  const hasLeaders = entries.size >= 3 || (entries.size > 0 && entries.size + numbered.length > lines.length / 2);
  if (hasLeaders || (numbered.length > 0 && isBareContents(lines))) {
    for (const line of numbered) {
      const number = lastOf(line.words);
      const title = line.words.slice(0, line.words.slice(0, -1).findLastIndex(({ text }) => text !== '.') + 1);
      Object.assign(line, createLine([...title, { ...number, text: '…' }, number]));
      entries.add(line);
    }
  }
  return entries;
}

/** Moves into its entry the rest of a title whose page number stands beside its first line. */
export function joinWrappedEntries(rows: Row[], entries: Set<Line>): Row[] {
  return rows.filter((rest, index) => {
    const [entry, next] = [rows[index - 1], rows[index + 1]];
    if (!isLine(entry) || !isLine(rest) || !isLine(next) || !entries.has(entry) || entries.has(rest)) return true;
    const step = rest.y - entry.y;
    const end = entry.words.findLastIndex(({ text }) => text === '…');
    const isRest = step < rest.size * 1.4 && step < (next.y - rest.y) * 0.85 && entries.has(next);
    if (!isRest || /\d$/.test(rest.text) || entry.words[end - 1]?.font !== rest.words[0].font) return true;
    const words = rest.words.map((word, at) => ({ ...word, y: entry.y, spaced: word.spaced || at === 0 }));
    Object.assign(entry, createLine(entry.words.toSpliced(end, 0, ...words)));
    return false;
  });
}

/** Whether lines are titles with rising page numbers. A table would have a head, or more columns. */
export function isBareContents(lines: Line[]): boolean {
  const numbered = lines.filter(endsInFarNumber);
  const isTitled = lines.slice(0, 3).some(({ text }) => TITLE.test(text));
  if (numbered.length < (isTitled ? 3 : MIN_BARE_ENTRIES)) return false;
  const pages = numbered.map(({ words }) => Number(lastOf(words).text) || 0);
  const steps = pairsOf(pages).map(([before, page]) => page - before);
  const isTitle = (line: Line) =>
    /\p{L}{3}|\p{Lo}/u.test(line.text) && !hasGap({ ...line, words: line.words.slice(2, -1) }, CELL_GAP);
  if (shareOf(steps, (step) => step < 0) > 0.1 || shareOf(numbered, isTitle) < 0.9) return false;
  if (isTitled) return true;
  const above = lines[lines.indexOf(numbered[0] as Line) - 1];
  const hasHead = above !== undefined && hasGap(above, CELL_GAP) && !/\bpages?$/i.test(above.text);
  const isCount = shareOf(steps, (step) => step === 1) > 0.7;
  const isCode = numbered.some(({ words }) => lastOf(words).font.monospace);
  return !hasHead && !isCount && !isCode && numbered.length > lines.length * 0.4 && lastOf(pages) < 1500;
}

function endsInFarNumber({ words, size }: Line): boolean {
  const [before, last] = words.slice(-2);
  if (!before || !last) return false;
  return (last.x0 - before.x1 > size * CELL_GAP || before.text === '.') && PAGE_REFERENCES.test(last.text);
}

function shortenLeader(line: Line): boolean {
  const leader = line.text.search(LEADER) < 0 ? undefined : [...line.text.matchAll(LEADER)].at(-1);
  if (!leader || leader.index === 0 || line.words.every(({ font }) => font.monospace)) return false;
  const end = leader.index + leader[0].length;
  if (leader[0].length < 12 && !PAGE_REFERENCES.test(line.text.slice(end, end + 80))) return false;

  const [before, after]: [Word[], Word[]] = [[], []];
  let offset = 0;
  for (const word of line.words) {
    if (offset > 0 && word.spaced) offset++;
    const head = word.text.slice(0, Math.max(0, leader.index - offset));
    const tail = word.text.slice(Math.max(0, end - offset));
    if (head) before.push({ ...word, text: head });
    if (tail) after.push({ ...word, text: tail, spaced: word.spaced || after.length === 0 });
    offset += word.text.length;
  }
  const ellipsis = { ...lastOf(line.words), text: '…', spaced: true };
  Object.assign(line, createLine([...before, ellipsis, ...after]));
  return true;
}
