// TeX between delimiters in running text, which a script would have typeset.
import { setChildren } from '../../../tree/edit.js';
import { createElement, createText, type Element, type Node } from '../../../tree/nodes.js';
import { classMatches } from '../../../tree/search.js';
import { soleText } from '../elements.js';
import type { Widget } from '../widget.js';
import { createMath } from './formulas.js';

/** Commands that only TeX has, unlike the `\bin` of a path or the `\w` of a pattern. */
const COMMAND = new RegExp(
  `[_^]\\{|\\\\[a-zA-Z]{2,}\\{[^\\d}]|\\\\(?:${`[dt]?frac sqrt i*nt oint sum prod lim log ln exp sin cos tan min max det left right begin cdots? [lvd]?dots times div pm mp [lgn]eq? approx equiv sim propto in notin su[bp]set(?:eq)? cup cap to mapsto (?:[lL]eft|[rR]ight)arrow implies iff forall exists infty partial nabla hbar ell circ o(?:plus|times) [lr](?:angle|floor|ceil|vert) mid q?quad hat bar vec binom math[a-z]+ (?:La)?TeX alpha beta [gG]amma [dD]elta (?:var)?(?:epsilon|[tT]heta|[pP]hi) zeta eta kappa [lL]ambda mu nu [xX]i [pP]i rho [sS]igma tau chi [pP]si [oO]mega`.replaceAll(' ', '|')})(?![a-zA-Z])`,
);
const SCRIPT = /\w\^\w|(?:^|[^\w])[a-zA-Z]_\w(?!\w)/;
/** A script that sets up a typesetter names it this early. */
const SCRIPT_START_CHARS = 200;
/** No alternative can run past the next opener of its kind, which keeps the search linear. */
const RAW_TEX =
  /\\\(((?:[^\\]|\\[^()]){1,2000})\\\)|\\\[((?:[^\\]|\\[^[\]]){1,8000})\\\]|\$\$([^$]{1,8000})\$\$|(?<![\\\w$])\$(?![\s$])([^$\0]{1,400})(?<![\s\\])\$(?![\w$])|(\\begin\{((?:equation|align|gather|multline|eqnarray)\*?)\}(?:(?!\\begin\{\6\})[\s\S]){1,8000}?\\end\{\6\})/g;
/** Stands for a `br` while a run of text is searched. The parser leaves none in a page. */
const BREAK = '\0';

/** Cuts a run of text and breaks at its formulas, if it has any. */
function splitRun(run: Node[], trusted: boolean): Node[] | undefined {
  const text = run.map((node) => (node.type === 'text' ? node.value : BREAK)).join('');
  const { length } = text.replaceAll(BREAK, '').trim();
  const nodes: Node[] = [];
  let position = 0;
  function addText(end: number): void {
    for (const line of text.slice(position, end).split(BREAK)) nodes.push(createText(line), createElement('br'));
    nodes.pop();
  }
  for (const match of text.matchAll(RAW_TEX)) {
    const [whole, round, square, double, single, environment] = match;
    const tex = (round ?? square ?? double ?? single ?? whole).replaceAll(BREAK, '\n');
    const isPrice = single && /^\d[\d,.]*[kKM]?(?:\s+[a-z]{2}|\s*[-–/]$)/.test(single);
    const isEquation = double && /\w\s*=\s*\w|\w [-+<>] \w/.test(tex) && /[a-z]/i.test(tex) && !/[a-z]{4}/.test(tex);
    // Escaped brackets are common in patterns and prompts, where `_` and `^` are too.
    const hasScript =
      (!square || whole.length === length) && SCRIPT.test(tex) && !/[\w\]][*+?]$|\\[dws](?![a-z])/.test(tex);
    if (!(environment || COMMAND.test(tex) || hasScript || isEquation || (trusted && !isPrice))) continue;
    addText(match.index);
    nodes.push(createMath(tex, !round && !single));
    position = match.index + whole.length;
  }
  if (position === 0) return undefined;
  addText(text.length);
  return nodes;
}

function normalizeRawTex(parent: Element, trusted: boolean): boolean {
  const runs: Node[][] = [[]];
  for (const child of parent.children) {
    if (child.type === 'text' || child.name === 'br') runs.at(-1)?.push(child);
    else runs.push([child], []);
  }
  const split = runs.map((run) => splitRun(run, trusted));
  if (!split.some(Boolean)) return false;
  setChildren(
    parent,
    runs.flatMap((run, index) => split[index] ?? run),
  );
  return true;
}

function loadsTypesetter(element: Element): boolean {
  const { src, href } = element.attributes;
  return /mathjax|katex/i.test(src ?? href ?? soleText(element)?.slice(0, SCRIPT_START_CHARS) ?? '');
}

export const rawTex: Widget = (page) => {
  const parents = [...new Set(page.textsWith(/\$[^$]*\$|\\[([b]/).map(({ parent }) => parent as Element))].filter(
    (parent) => !classMatches(parent, /(?:tex2jax|mathjax)_ignore|no-?(?:mathjax|katex)/i),
  );
  if (parents.length === 0) return;
  const isTypeset = [...page.scripts, ...page.index.byTag('link')].some(loadsTypesetter);
  const withTex = parents.filter((parent) => normalizeRawTex(parent, isTypeset));
  // Where some formulas are beyond doubt, plain ones such as `$n$` are formulas too.
  if (!isTypeset && withTex.length > 1) for (const parent of parents) normalizeRawTex(parent, true);
};
