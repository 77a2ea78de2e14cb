// Code in Markdown is plain text, where a raised or struck part would run into its neighbours: 2<sup>32</sup> is not 232.
import { prepend } from '../../../tree/edit.js';
import { append, createText, type Element } from '../../../tree/nodes.js';
import { find, findAncestor, hasText, shortText } from '../../../tree/search.js';
import { contentOf, hasTag, isPre, tagged } from '../elements.js';
import type { ScannedPage, Widget } from '../widget.js';
import { readCode } from './text.js';

const MAX_WRAPPERS = 6;
const MAX_SCRIPT_CHARS = 40;

const codeAround = (element: Element) => findAncestor(element, tagged('pre code kbd samp tt'), MAX_WRAPPERS);
const isDiff = (code: string) => /^-/m.test(code) && /^\+/m.test(code);

function enclose(element: Element, opening: string, closing: string): void {
  element.name = 'span';
  prepend(element, createText(opening));
  append(element, createText(closing));
}

function spellScript(script: Element, { siblings }: ScannedPage): void {
  const text = shortText(script, MAX_SCRIPT_CHARS) ?? '';
  const base = script.parent?.children[siblings.indexOf(script) - 1];
  // A note's mark or a trademark's sign is no exponent.
  if (!base || !hasText(base) || !/^(?!\[).*[\p{L}\d]/u.test(text) || find(script, tagged('a'))) return;
  const sign = script.name === 'sup' ? '^' : '_';
  if (/^[-−]?[\p{L}\d]+$/u.test(text)) enclose(script, sign, '');
  else enclose(script, `${sign}(`, ')');
}

/** As `git diff --word-diff` does. Insertions alone are code as it should be, and a diff has signs of its own. */
function spellChanges(code: Element, changes: Element[]): void {
  const [first] = changes as [Element];
  if (changes.every(tagged('ins'))) return;
  if (!isPre(code) && !findAncestor(code, isPre, 2)) {
    // A whole code span can be struck from outside.
    if (first.parent === code && contentOf(code).length === 1) {
      [code.name, first.name] = [first.name, code.name];
      return;
    }
  } else if (isDiff(readCode(code))) return;
  for (const change of changes) {
    if (hasTag(change, 'ins')) enclose(change, '{+', '+}');
    else enclose(change, '[-', '-]');
  }
}

export const codeMarks: Widget = (page) => {
  const changesByCode = new Map<Element, Element[]>();
  for (const mark of page.find({ tags: 'sub sup del s strike ins', searched: true })) {
    const code = codeAround(mark);
    if (!code || !hasText(mark)) continue;
    if (hasTag(mark, 'sub sup')) spellScript(mark, page);
    else if (changesByCode.has(code)) changesByCode.get(code)?.push(mark);
    else changesByCode.set(code, [mark]);
  }
  for (const [code, changes] of changesByCode) spellChanges(code, changes);
};
