import { textOf } from '../../../tree/nodes.js';
import type { PageIndex } from '../../page-index.js';

const HIDES =
  /display\s*:\s*none|visibility\s*:\s*hidden|font-size\s*:\s*0(?:px|r?em)?\s*(?:[;!}]|$)|left\s*:\s*-\d{4}/;
const SHOWS = /display\s*:(?!\s*none)|visibility\s*:\s*visible|font-size\s*:(?!\s*0(?![.\d]))/;
const SIMPLE_SELECTOR = /^(?:div|span|p)?([.#][\w-]+)$/;
/** Larger sheets are frameworks' bundles, whose hidden classes are states that scripts switch. */
const MAX_SHEET_CHARS = 20_000;
const HAS_MEANING =
  /line-through|white-space\s*:\s*(?:pre|break)|vertical-align\s*:\s*su[bp]|list-style(?:-type)?\s*:\s*(?:decimal|lower|upper)|(?<!-)content\s*:\s*(?:counter|["'][^"'])|display\s*:\s*(?:(?:inline-)?block|table-row)/;
/** Other pseudo-classes are states, or are slow to match. */
const POSITION = /:not\(:(?:first|last)-(?:child|of-type)\)|:(?:first|last)-child/g;
/** These keep the work of matching in step with the size of the page. */
const [MAX_SELECTOR_CHARS, MAX_COMPOUNDS, MAX_RULES_PER_NAME, MAX_NAMES] = [160, 4, 4, 2000];
const MAX_RULE_CHARS = 600;

/** A rule that bears on the meaning of text. */
export interface Rule {
  selector: string;
  declarations: string;
  pseudoElement: string | undefined;
}

export interface PageStyles {
  /** The classes (`.name`) and ids (`#name`) that the page's own rules hide, and that none of them shows again. */
  hiddenNames: Set<string>;
  /** By the last class or id in their selectors, or else by a tag for code. */
  rules: Map<string, Rule[]>;
}

const withoutComments = (css: string) => css.replace(/\/\*[\s\S]*?(?:\*\/|$)/g, '');

/** Calls back with each innermost rule, and whether it always applies. */
function scanRules(css: string, onRule: (selectors: string, declarations: string, always: boolean) => void): void {
  let depth = 0;
  for (const chunk of withoutComments(css).split('}')) {
    const parts = chunk.split('{');
    depth = Math.max(0, depth + parts.length - 2);
    const selectors = parts.at(-2);
    if (selectors !== undefined)
      onRule(selectors.slice(selectors.lastIndexOf(';') + 1), parts.at(-1) as string, depth === 0);
  }
}

function addRules(rules: PageStyles['rules'], selectors: string, declarations: string): void {
  for (const whole of selectors.split(',')) {
    if (whole.length > MAX_SELECTOR_CHARS) continue;
    const [, selector = '', pseudoElement] = /^(.*?)(?:::?(before|after))?$/s.exec(whole.trim()) ?? [];
    const plain = selector.replace(POSITION, '');
    const name = plain.match(/[.#][a-z_][\w-]*/gi)?.at(-1) ?? /\b(?:code|samp|tt)$/.exec(plain)?.[0];
    if (!name || !/^[\w\s.#>+-]+$/.test(plain) || plain.split(/[\s>+]+/).length > MAX_COMPOUNDS) continue;
    const known = rules.get(name) ?? [];
    if (known.length < MAX_RULES_PER_NAME && rules.size < MAX_NAMES)
      rules.set(name, [...known, { selector, declarations, pseudoElement }]);
  }
}

/** Goes straight to the rules that strike text through, in a sheet too large to read whole. */
function addStrikingRules(rules: PageStyles['rules'], css: string): void {
  for (let at = css.indexOf('line-through'); at >= 0; at = css.indexOf('line-through', at + 1)) {
    const before = css.slice(Math.max(0, at - MAX_RULE_CHARS), at);
    const brace = before.lastIndexOf('{');
    const start = Math.max(before.lastIndexOf('}'), before.lastIndexOf('{', brace - 1));
    if (start < 0 || start > brace) continue;
    addRules(rules, withoutComments(before.slice(start + 1, brace)), `${before.slice(brace + 1)}line-through`);
  }
}

/** Reads the page's own `style` elements. */
export function readStyles(index: PageIndex): PageStyles {
  const styles: PageStyles = { hiddenNames: new Set(), rules: new Map() };
  const { hiddenNames, rules } = styles;
  const sheets: string[] = [];
  for (const style of index.byTag('style')) {
    if (style.parent?.name === 'template') continue;
    const css = textOf(style);
    if (css.length <= MAX_SHEET_CHARS) sheets.push(css);
    if (!/^(?:all|screen)?$/.test(style.attributes.media ?? '') || style.parent?.name === 'noscript') continue;
    if (css.length > MAX_SHEET_CHARS) addStrikingRules(rules, css);
    else if (HAS_MEANING.test(css) || HIDES.test(css))
      scanRules(css, (selectors, declarations, always) => {
        if (always && HAS_MEANING.test(declarations)) addRules(rules, selectors, declarations);
        for (const selector of always && HIDES.test(declarations) ? selectors.split(',') : []) {
          const name = SIMPLE_SELECTOR.exec(selector.trim())?.[1];
          if (name) hiddenNames.add(name);
        }
      });
  }
  for (const css of hiddenNames.size > 0 ? sheets : []) {
    if (!SHOWS.test(css)) continue;
    scanRules(css, (selectors, declarations) => {
      if (!SHOWS.test(declarations) || HIDES.test(declarations)) return;
      for (const name of selectors.match(/[.#][\w-]+/g) ?? []) hiddenNames.delete(name);
    });
  }
  return styles;
}
