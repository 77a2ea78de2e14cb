import { createRequire } from 'node:module';
import type { Options } from 'css-select';
import type { ConversionOptions } from '../document/types.js';
import { PagewellError } from '../failures/errors.js';
import { quote } from '../text/quote.js';
import { annotate, discard, setChildren, sweep } from '../tree/edit.js';
import { createElement, type Element, type Node, textOf } from '../tree/nodes.js';
import { childElements, findAncestor, findOutermost, Siblings, type Test } from '../tree/search.js';

// Most calls have no selector, and conversion is synchronous, so the library is required when first needed.
const require = createRequire(import.meta.url);

function createAdapter(): NonNullable<Options<Node, Element>['adapter']> {
  const siblings = new Siblings();
  const attribute = ({ attributes }: Element, name: string) =>
    Object.hasOwn(attributes, name) ? attributes[name] : undefined;
  return {
    isTag: (node): node is Element => node.type === 'element' && node.name !== '#root',
    getAttributeValue: attribute,
    hasAttrib: (element, name) => attribute(element, name) !== undefined,
    getChildren: (node) => (node.type === 'element' ? node.children : []),
    getName: ({ name }) => name,
    getParent: ({ parent }) => parent ?? null,
    getSiblings: (node) => node.parent?.children ?? [node],
    getText: textOf,
    removeSubsets: (nodes) => nodes,
    prevElementSibling(node) {
      const all = node.parent?.children ?? [];
      let index = siblings.indexOf(node) - 1;
      while (all[index]?.type === 'text') index--;
      return (all[index] as Element | undefined) ?? null;
    },
  };
}

/** For a selector from a page's style sheet, where a browser ignores one that it cannot read. */
export function compileSelector(css: string): Test {
  try {
    return compileCss(css, 'style');
  } catch {
    return () => false;
  }
}

function compileCss(css: string, argument: string): Test {
  const { compile } = require('css-select') as typeof import('css-select');
  try {
    if (/[>+~]\s*(?:,|$)/.test(css.replace(/"[^"]*"|'[^']*'|\\./g, 'x'))) throw new Error('it ends in a combinator');
    return compile<Node, Element>(css, { adapter: createAdapter(), relativeSelector: false });
  } catch (error) {
    const reason = quote((error as Error).message);
    const message = `\`${argument}\` is not valid CSS: ${quote(css)} (${reason}). Use a selector such as "main .content".`;
    throw new PagewellError('INVALID_ARGUMENT', message, { cause: error });
  }
}

/** Matches a token as a whole class or id, or as whole words of one: `promo` in `promo-box`, but not in `promotion`. */
function compileTokens(tokens: readonly string[]): Test {
  const toWords = (text: string) =>
    ` ${text
      .replace(/(?<=[a-z])(?=[A-Z])|[\s_-]+/g, ' ')
      .trim()
      .toLowerCase()} `;
  const phrases = tokens.map(toWords).filter((phrase) => phrase.trim() !== '');
  return ({ attributes }) => {
    if (!attributes.class && !attributes.id) return false;
    const names = `${attributes.class ?? ''} ${attributes.id ?? ''}`.split(/\s+/);
    return names.some((name) =>
      phrases.some((phrase) => toWords(name).includes(phrase) || toWords(name.toLowerCase()) === phrase),
    );
  };
}

const TABLE_PART = /^(?:tr|thead|tbody|tfoot)$/;

/** Items keep their numbers when others are left out. */
function pinNumbers(list: Element): void {
  let number = Number.parseInt(list.attributes.start ?? '1', 10);
  for (const { attributes } of childElements(list).filter(({ name }) => name === 'li')) {
    attributes.value ??= String(number);
    number = Number.parseInt(attributes.value, 10) + 1;
  }
}

/** Keeps rows in a table and items in a list, and other matches apart from each other. */
function regroup(matches: Element[]): Element[] {
  const groups: { origin: Element | undefined; members: Element[] }[] = [];
  for (const match of matches) {
    const table = TABLE_PART.test(match.name) ? findAncestor(match, ({ name }) => name === 'table') : undefined;
    const origin = match.name === 'li' || match.parent?.name === 'pre' ? match.parent : table;
    const last = groups.at(-1);
    if (origin?.name === 'ol' && last?.origin !== origin) pinNumbers(origin);
    if (origin && last?.origin === origin) last.members.push(match);
    else groups.push({ origin, members: [match] });
  }
  return groups.map(({ origin, members }) => {
    const [first] = members as [Element];
    // A code block's language is often named on a wrapper that the selector leaves behind.
    const wrapper = findAncestor(first, ({ attributes }) => /lang|highlight-/.test(attributes.class ?? ''), 3);
    const classes = first.name === 'pre' ? wrapper?.attributes.class : origin?.attributes.class;
    return createElement(origin?.name ?? 'div', { class: classes }, members);
  });
}

/** Applies `exclude`, the noise tokens and `selector`, all matched against the page's own markup. Says whether any went. */
export function applySelection(body: Element, { selector, exclude, noiseTokens }: Partial<ConversionOptions>): boolean {
  const selects = selector?.trim() ? compileCss(selector, 'selector') : undefined;
  const excludes = [
    ...(exclude?.trim() ? [compileCss(exclude, 'exclude')] : []),
    ...(noiseTokens?.length ? [compileTokens(noiseTokens)] : []),
  ];
  const excluded = excludes.length > 0 ? findOutermost(body, (element) => excludes.some((test) => test(element))) : [];
  const keepsAll = !selects || selects(body) || selects(body.parent as Element);
  const matches = keepsAll ? [] : findOutermost(body, (element) => selects(element));
  if (!keepsAll && matches.length === 0) {
    const message = `\`selector\` ${quote(selector as string)} matches nothing in the page's body. Try a wider one, or leave it out.`;
    throw new PagewellError('SELECTOR_NOT_FOUND', message);
  }
  const gone = new Set(excluded);
  const kept = matches.filter((match) => !gone.has(match) && !findAncestor(match, (above) => gone.has(above)));
  for (const element of excluded) discard(element);
  if (excluded.length > 0) sweep(body);
  if (keepsAll) return excluded.length > 0;
  // Asking for an element reveals it.
  for (const match of kept) annotate(match, { shown: true });
  setChildren(body, regroup(kept));
  return true;
}
