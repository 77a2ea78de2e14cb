// Display formulas with fractions, limits or matrices, whose pieces stand above one another and make no lines.
import { type Box, isNear, overlap, widthOf } from './geometry.js';
import { createLine, isCode, isLine, wordsOf } from './lines.js';
import { groupBy, lastOf, pairsOf, runsOf, type Some, sum } from './lists.js';
import type { Column, Line, Row, Word } from './types.js';

const MATH_SIGN = /[=+−×÷±<>≤≥≈≠≡∝∈→∑∏∫√∂∞]/;
const LARGE_OPERATOR = /[∑∏∫⋃⋂]|^(?:lim|max|min|sup|inf)$/;
const FUNCTION_NAME = /^(?:a?(?:sin|cos|tan)h?|log|exp|lim|max|min|sup|inf|arg|det|mod|for|and|with|otherwise|where)$/;
/** In ems. The lines of a paragraph are further apart. */
const MAX_STACK_STEP = 1.02;
/** In ems. A numerator and its denominator, or the rows of a matrix, may be this far apart. */
const MAX_STEP = 1.7;
const MAX_FORMULA_LINES = 30;

/** Gathers the lines of each such formula into one row. */
export function withFormulas({ rows, page }: Column, rules: Box[]): Row[] {
  const goesOn = (row: Row, above: Row) =>
    isSymbols(row) && isSymbols(above) && row.y - above.y <= Math.max(row.size, above.size) * MAX_STEP;
  return runsOf(rows, goesOn).flatMap<Row>((run) => {
    const lines = run as Some<Line>;
    if (run.length < 2 || run.length > MAX_FORMULA_LINES || !isStacked(lines, rules)) return run;
    // Typesetters draw a numerator and then its denominator, which reads better than row by row.
    const pieces = groupBy(
      wordsOf(lines).sort((a, b) => a.order - b.order),
      ({ order }) => order,
    );
    return { kind: 'formula', page, lines: [...pieces.values()].map(createLine) };
  });
}

/** Whether a row is a line of mostly something other than words. */
function isSymbols(row: Row): row is Line {
  const isWord = ({ text, font }: Word) =>
    !font.math && !(font.italic && text.length < 5) && /\p{L}{3}/u.test(text) && !FUNCTION_NAME.test(text);
  return (
    isLine(row) && sum(row.words.filter(isWord), ({ text }) => text.length) <= row.text.length * 0.4 && !isCode(row)
  );
}

function isStacked(lines: Some<Line>, rules: Box[]): boolean {
  const words = wordsOf(lines);
  const hasVariables = words.some(({ font, text }) => font.math || (font.italic && text.length < 3));
  if (!hasVariables || !words.some(({ text }) => MATH_SIGN.test(text))) return false;
  const size = Math.max(...lines.map((line) => line.size));
  const isTight = pairsOf(lines).some(([above, line]) => line.y - above.y < size * MAX_STACK_STEP);
  const hasBar = rules.some(
    (rule) => rule.top > lines[0].y && rule.top < lastOf(lines).y && isFractionBar(rule, words),
  );
  const hasLimits = words.some(({ text }) => LARGE_OPERATOR.test(text)) && lines.some((line) => line.size < size * 0.9);
  return isTight || hasBar || hasLimits;
}

/** A bar is as long as the longer of what stands above and below it, and a table's rule is longer than its cells. */
function isFractionBar(rule: Box, words: Word[]): boolean {
  const near = words.filter((word) => overlap(word, rule) > 0 && isNear(word.y, rule.top, word.size * 1.2));
  const isDivided = near.some(({ y }) => y < rule.top) && near.some(({ y }) => y > rule.top);
  return isDivided && sum(near, widthOf) > widthOf(rule) * 0.9;
}
