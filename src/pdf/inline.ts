import type { Comment } from '../office/notes.js';
import { createElement, createText, type Node } from '../tree/nodes.js';
import { UNSPACED } from './characters.js';
import { logicalWords } from './directions.js';
import type { Hyphens } from './hyphens.js';
import { isSubscript, isSuperscript } from './lines.js';
import { runsOf } from './lists.js';
import type { Line, Word } from './types.js';

/** Text in one style. */
interface Run {
  spaced: boolean;
  text: string;
  href?: string;
  /** One bit for each of the elements around it. */
  styles: number;
  /** To comments, in place of text. */
  references?: Node[];
}

/** Outermost first. A link is no bit of `styles`, and the others have the bit of their place here. */
const ELEMENTS = ['a', 'del', 'strong', 'em', 'sup', 'sub', 'code'];
const [DEL, STRONG, EM, SUP, SUB, CODE] = [2, 4, 8, 16, 32, 64];
/** Thai, Lao, Burmese and Khmer have spaces only between phrases. */
const WRAPS_UNSPACED = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]/;

/** The lines of one passage as running text. In a `plain` one, such as a heading, bold and italics say nothing. */
export function inlineNodes(
  lines: Line[],
  hyphens: Hyphens,
  refer: (comments: Comment[]) => Node[],
  plain = false,
): Node[] {
  const runs: Run[] = [];
  let previous: Word | undefined;
  for (const [number, line] of lines.entries()) {
    for (const [index, word] of logicalWords(line).entries()) {
      const last = runs.at(-1);
      let spaced = last !== undefined && word.spaced;
      if (last && previous && index === 0) {
        const above = (lines[number - 1] as Line).text;
        spaced = isSpacedAfterBreak(above, previous, word);
        if (!spaced && last.text.endsWith('-') && !word.href) {
          const hyphen = previous.font.monospace ? '-' : hyphens(above, line.text);
          last.text = last.text.slice(0, -1) + hyphen;
        }
      } else if (spaced && previous && areUnspaced(previous, word)) {
        // Justification spreads ideographs apart.
        spaced = word.x0 - previous.x1 > word.size * 0.8;
      }
      const { font, text, href } = word;
      const isCode =
        font.monospace &&
        !(href && (/^(?:https?:|www\.)/.test(text) || (last?.href === href && !(last.styles & CODE))));
      // The logo of LaTeX has a raised A.
      const isRaised = isSuperscript(word, line) && !(text === 'A' && previous?.text.endsWith('L'));
      const emphasis = plain || font.monospace ? 0 : (font.bold ? STRONG : 0) | (font.italic ? EM : 0);
      const script = (isRaised ? SUP : 0) | (isSubscript(word, line) ? SUB : 0);
      const styles = emphasis | script | (isCode ? CODE : 0) | (word.isStruck ? DEL : 0);
      if (last && !last.references && last.styles === styles && last.href === href)
        last.text += spaced ? ` ${text}` : text;
      else runs.push({ spaced, text, href, styles });
      if (word.comments) runs.push({ spaced: false, text: '', styles: 0, references: refer(word.comments) });
      previous = word;
    }
  }
  for (const run of runs)
    if (run.styles & (STRONG | EM) && !/[\p{L}\p{N}]/u.test(run.text)) run.styles &= ~(STRONG | EM);
  return nest(runs.flatMap((run, index) => releasePunctuation(run, runs[index + 1])));
}

/** The box of a link often covers the full stop or comma after it. */
function releasePunctuation(run: Run, next: Run | undefined): Run[] {
  const mark = run.text.slice(-1);
  if (!run.href || next?.href === run.href || !/[.,;]/.test(mark) || run.href.endsWith(mark)) return [run];
  return [
    { ...run, text: run.text.slice(0, -1) },
    { ...run, text: mark, href: undefined, spaced: false },
  ];
}

const areUnspaced = (before: Word, after: Word, scripts = UNSPACED) =>
  scripts.test(before.text.slice(-1)) && scripts.test(after.text.charAt(0));

function isSpacedAfterBreak(above: string, last: Word, next: Word): boolean {
  if (/[^\s-]-$|\S[–—]$/.test(above.slice(-2))) return false;
  if (areUnspaced(last, next) || areUnspaced(last, next, WRAPS_UNSPACED)) return false;
  if (/[、。，：；）]$/.test(last.text) || /^[、。，（]/.test(next.text)) return false;
  const token = above.slice(above.lastIndexOf(' ') + 1);
  // An address is broken after its punctuation, with no hyphen.
  if (last.href && last.href === next.href) {
    return !last.href
      .toLowerCase()
      .includes((last.text + next.text.replace(/[.,;)]+$/, '')).toLowerCase().replace(/^[(<]/, ''));
  }
  const isAddress = /https?:|\/.*\/$/.test(token.slice(-200)) && /[/:_=&?.]$/.test(token);
  return !(
    isAddress &&
    (/^[a-z\d/].*[/.]\w/.test(next.text.slice(0, 100)) || (last.font.monospace && next.font.monospace))
  );
}

function nest(runs: Run[], depth = 0): Node[] {
  const name = ELEMENTS[depth];
  if (!name || (depth > 0 && runs.every(({ styles }) => styles >> depth === 0)))
    return runs.flatMap(
      ({ text, spaced, references }, index) => references ?? createText(spaced && index > 0 ? ` ${text}` : text),
    );
  const keyOf = ({ href, styles }: Run) => (depth === 0 ? href : styles & (1 << depth));
  return runsOf(runs, (run, before) => keyOf(run) === keyOf(before)).flatMap((alike, index) => {
    const [first] = alike;
    const children = nest(alike, depth + 1);
    const nodes = keyOf(first) ? [createElement(name, depth === 0 ? { href: first.href } : {}, children)] : children;
    return index > 0 && first.spaced ? [createText(' '), ...nodes] : nodes;
  });
}
