import type { Element } from '../../tree/nodes.js';

/** The parts of a page that may describe it, gathered in one walk. */
export interface Clues {
  lang?: string;
  title?: Element;
  /** The first content of each `meta` name, property or itemprop, in lower case. */
  meta: Map<string, string>;
  /** The first address of each `link` relation. */
  links: Map<string, string>;
  jsonLd: Element[];
  headings: Element[];
  bylines: Element[];
  dates: Element[];
  /** The short texts that follow the first `h1`, where a byline with no markup would be. */
  opening: string[];
}

/** Later candidates belong to comments and teasers. */
const MOST_CANDIDATES = 8;
const MOST_SCRIPTS = 30;
const OPENING_TEXTS = 12;
const PROFILE = /\/(?:authors?|contributors?)\/[^/]/;
const OF_NOTE = /author|byline|username|creator|date|publish|posted|comment|related|sidebar|review|testimonial/i;
const BYLINE = /author|byline|username|creator/i;
const DATE = /(?<!up|vali|candi)date|publish|posted|byline/i;
const ELSEWHERE =
  /(?:^|\s)(?:comments?(?:-list|-area)?|related[\w-]*|sidebar)(?:\s|$)|testimonial|reviews|review[_-]+author/i;
const OPAQUE = new Set(['svg', 'math', 'template', 'style', 'pre', 'nav', 'label', 'script']);

export function gatherClues(root: Element): Clues {
  const clues: Clues = {
    meta: new Map(),
    links: new Map(),
    jsonLd: [],
    headings: [],
    bylines: [],
    dates: [],
    opening: [],
  };
  const note = (map: Map<string, string>, keys: string | undefined, value: string | undefined) => {
    if (!keys || !value?.trim()) return;
    for (const key of keys.toLowerCase().split(/\s+/)) if (!map.has(key)) map.set(key, value);
  };
  const offer = (list: Element[], element: Element) => list.length < MOST_CANDIDATES && list.push(element);
  let textsLeft = 0;

  function visit(element: Element, inAside: boolean): void {
    const { name, attributes } = element;
    let aside = inAside || name === 'aside';
    if (name === 'meta') {
      for (const keys of [
        attributes.property,
        attributes.name,
        aside ? '' : attributes.itemprop,
        attributes['http-equiv'],
      ]) {
        note(clues.meta, keys, attributes.content);
      }
    } else if (name === 'link') note(clues.links, attributes.rel, attributes.href);
    else if (name === 'title') clues.title ??= element;
    else if (name === 'html') clues.lang ??= attributes.lang ?? attributes['xml:lang'];
    else if (name === 'h1') offer(clues.headings, element);
    else if (name === 'script') {
      if (attributes.type?.toLowerCase().includes('ld+json') && clues.jsonLd.length < MOST_SCRIPTS)
        clues.jsonLd.push(element);
    } else if (!aside && name !== 'body') {
      const { itemprop, rel } = attributes;
      const names = itemprop || rel ? `${attributes.class ?? ''} ${itemprop ?? ''} ${rel ?? ''}` : attributes.class;
      if (name === 'time') offer(clues.dates, element);
      else if (name === 'a' && PROFILE.test(attributes.href ?? '')) offer(clues.bylines, element);
      else if (names && OF_NOTE.test(names)) {
        aside = ELSEWHERE.test(names);
        if (BYLINE.test(names)) offer(clues.bylines, element);
        if (DATE.test(names)) offer(clues.dates, element);
      }
    }
    if (OPAQUE.has(name)) return;
    for (const child of element.children) {
      if (child.type === 'element') visit(child, aside);
      else if (textsLeft > 0 && /\S/.test(child.value)) {
        // Running text ends the opening: a date in it is not the page's.
        textsLeft = child.value.trim().length > 250 ? 0 : textsLeft - 1;
        if (child.value.trim().length < 70) clues.opening.push(child.value);
      }
    }
    if (element === clues.headings[0]) textsLeft = OPENING_TEXTS;
  }

  visit(root, false);
  return clues;
}
