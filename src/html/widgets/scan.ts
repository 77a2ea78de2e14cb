import { annotate, discard } from '../../tree/edit.js';
import { append, createElement, type Element, type Text } from '../../tree/nodes.js';
import { Siblings } from '../../tree/search.js';
import { inPageOrder, type PageIndex } from '../page-index.js';
import type { ParsedPage } from '../parse.js';
import type { Name } from '../vocabulary.js';
import { type PageStyles, readStyles } from './styles/stylesheet.js';
import type { Trigger } from './widget.js';

const NEVER_SHOWN = 'script style template link meta base title noembed noframes datalist rp param track map';
const CODE = 'pre listing xmp plaintext code kbd textarea tt samp';
/** Attributes by which a control names the element that it shows. */
const TARGETS = 'aria-controls data-target data-bs-target data-toggle data-collapse-toggle popovertarget commandfor';
/** No real widget lies within this many of its own kind. */
const MAX_NESTING = 6;
const MAX_CLASS_CHARS = 80;
const [UNSEEN, IN_CODE, IN_PROSE] = [0, 1, 2];

const isFormula = ({ name, attributes }: Element) => name === 'script' && /^math\//i.test(attributes.type ?? '');

function copyOf({ name, attributes, children }: Element): Element {
  const copy = createElement(name, attributes);
  copy.children = children;
  return copy;
}

/** What all widgets know of a page. Making it drops what a browser never draws. */
export class ScannedPage {
  readonly body: Element;
  readonly index: PageIndex;
  readonly url: string | undefined;
  /** Copies of the page's scripts, which have left the body. */
  readonly scripts: Element[];
  readonly styles: PageStyles;
  readonly ids = new Map<string, Element>();
  /** Ids that some control points at. */
  readonly controlledIds = new Set<string>();
  /** The elements outside code that have content. */
  readonly parents: Element[] = [];
  readonly siblings = new Siblings();
  readonly warnings: string[] = [];
  /** By element: whether it is unseen, in code or in prose. */
  private readonly states: Uint8Array;
  /** For each single class, the attributes that have it. */
  private readonly classes = new Map<string, Name[]>();
  /** Those that are worth testing, and the same in lower case. */
  private readonly tested: string[];
  private readonly lowerCase: string[];
  private readonly found = new Map<Trigger, Element[]>();

  constructor({ head, body, index }: ParsedPage, url: string | undefined) {
    this.body = body;
    this.index = index;
    this.url = url;
    this.scripts = index.byTag('script').map(copyOf);
    this.styles = readStyles(index);
    this.states = new Uint8Array(index.elements.length).fill(IN_PROSE, body.index + 1, index.endOf(body));
    this.markContent(index.inside(body, index.byTag(...CODE.split(' '))), IN_CODE, 0);
    this.markContent(index.byTag('svg', 'math'), UNSEEN, 1);
    this.dropUndrawn(head);
    this.readIds();
    this.parents.push(body);
    for (const element of index.elements)
      if (this.states[element.index] === IN_PROSE && element.children.length > 0) this.parents.push(element);
    for (const attribute of index.classes) {
      for (const name of attribute.parts) {
        const attributes = this.classes.get(name);
        if (attributes) attributes.push(attribute);
        else this.classes.set(name, [attribute]);
      }
    }
    this.tested = [...this.classes.keys()].filter(({ length }) => length <= MAX_CLASS_CHARS);
    this.lowerCase = this.tested.join(' ').toLowerCase().split(' ');
  }

  readonly isSeen = (element: Element) => this.states[element.index] !== UNSEEN;

  /** Spares later widgets the content of an element that is about to be removed. */
  forgetContent({ children }: Element): void {
    for (const child of children) {
      if (child.type === 'text') continue;
      if (child.index >= 0) this.states[child.index] = UNSEEN;
      this.forgetContent(child);
    }
  }

  private markContent(elements: readonly Element[], state: number, offset: 0 | 1): void {
    for (const element of elements) this.states.fill(state, element.index + offset, this.index.endOf(element));
  }

  private dropUndrawn(head: Element): void {
    for (const element of this.index.byTag(...NEVER_SHOWN.split(' '))) {
      if (!this.isSeen(element) || isFormula(element)) continue;
      const { name, attributes, parent } = element;
      this.states.fill(UNSEEN, element.index, this.index.endOf(element));
      // Later stages look for JSON-LD in the head. The date that a post shows is often that of its last edit.
      if (name === 'script' && /ld\+json/i.test(attributes.type ?? '')) append(head, copyOf(element));
      else if (name === 'meta' && parent && /^date(?:Published|Created)$/.test(attributes.itemprop ?? ''))
        annotate(parent, { published: attributes.content });
      discard(element);
    }
  }

  private readIds(): void {
    const { ids, index } = this;
    for (const element of index.byAttribute('id', 'name')) {
      if (!this.isSeen(element)) continue;
      const { id, name } = element.attributes;
      if (id !== undefined && !ids.has(id)) ids.set(id, element);
      if (name !== undefined && element.name === 'a' && !ids.has(name)) ids.set(name, element);
    }
    for (const key of [...TARGETS.split(' '), 'onclick']) {
      const pattern = key === 'onclick' ? /(?<=['"#])[\w-]+/g : /[^\s#,]+/g;
      for (const { attributes } of index.byAttribute(key).filter(this.isSeen))
        for (const id of attributes[key]?.match(pattern) ?? []) this.controlledIds.add(id);
    }
  }

  /** A trigger's candidates in page order. An earlier widget may have changed or discarded them. */
  find(trigger: Trigger): Element[] {
    let found = this.found.get(trigger);
    if (!found) {
      found = inPageOrder(this.listsOf(trigger)).filter(this.isSeen);
      if (trigger.searched && found.length > MAX_NESTING) found = this.withoutDeepNests(found);
      this.found.set(trigger, found);
    }
    return found;
  }

  private listsOf({ tags, classes, roles, attributes, keys, names }: Trigger): (readonly Element[])[] {
    const { index } = this;
    const lists = tags ? [index.byTag(...tags.split(' '))] : [];
    const addClass = (name: string) => {
      for (const { elements } of this.classes.get(name) ?? []) lists.push(elements);
    };
    for (let at = 0; classes && at < this.tested.length; at++)
      if (classes.test(this.lowerCase[at] as string)) addClass(this.tested[at] as string);
    if (roles) {
      const wanted = roles.split(' ');
      lists.push(index.byAttribute('role').filter(({ attributes }) => wanted.includes(attributes.role as string)));
    }
    if (keys) lists.push(index.byKey(keys));
    for (const [key, test] of Object.entries(attributes ?? {})) {
      const bearers = index.byAttribute(key);
      lists.push(test === true ? bearers : bearers.filter((element) => test(element.attributes[key] ?? '', element)));
    }
    for (const name of names ?? []) {
      if (name[0] === '.') addClass(name.slice(1));
      else lists.push(name[0] === '#' ? [this.ids.get(name.slice(1)) ?? []].flat() : index.byTag(name));
    }
    return lists;
  }

  private withoutDeepNests(elements: Element[]): Element[] {
    const ends: number[] = [];
    return elements.filter((element) => {
      while (ends.length > 0 && element.index >= (ends.at(-1) as number)) ends.pop();
      return ends.length < MAX_NESTING && ends.push(this.index.endOf(element));
    });
  }

  /** Whether one of its classes sets off the trigger. */
  readonly matches = ({ attributes }: Element, { classes }: Trigger): boolean => {
    const { parts } = this.index.names.read(attributes.class ?? '');
    return parts.some((name) => name.length <= MAX_CLASS_CHARS && classes?.test(name.toLowerCase()));
  };

  /** The texts outside code that match, by their parents' order. */
  textsWith(pattern: RegExp): Text[] {
    const texts: Text[] = [];
    for (const { children } of this.parents)
      for (const child of children) if (child.type === 'text' && pattern.test(child.value)) texts.push(child);
    return texts;
  }
}
