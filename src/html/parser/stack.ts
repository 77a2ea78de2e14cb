import { PagewellError } from '../../failures/errors.js';
import { type Attributes, append, createElement, createText, type Element, type Node } from '../../tree/nodes.js';
import { PageIndex } from '../page-index.js';
import { MARKER, SCOPE, SPECIAL, TABLE_FRAME, TABLE_SCOPE, type Tag } from './tags.js';

const MAX_ELEMENTS = 1_000_000;
export const MAX_NESTING = 512;
/** `html` and `body` are not counted against the limit. */
const FRAME_DEPTH = 2;
/** The standard allows three alike in name and attributes. Counting by name alone keeps unclosed `font`s shallow. */
const MAX_ALIKE = 3;

export function tooDeep(): PagewellError {
  const message = `The page nests elements more than ${MAX_NESTING} levels deep. Try another version of it, such as its print view.`;
  return new PagewellError('TOO_LARGE', message);
}

interface Entry {
  element: Element;
  tag: Tag;
  isOpen: boolean;
}

/** The standard's stack of open elements, with its list of formatting elements that are reopened or repaired. */
export class OpenElements {
  readonly entries: Entry[] = [];
  current: Entry;
  /** Formatting elements, and the marker elements that fence them off. */
  private readonly formatting: Entry[] = [];
  /** Filled as elements are made, which is in page order until misplaced markup has to be moved. */
  readonly index = new PageIndex();
  isInOrder = true;

  constructor(html: Element, tag: Tag) {
    this.current = { element: html, tag, isOpen: true };
    this.entries.push(this.current);
  }

  create(name: string, attributes: Attributes): Element {
    const element = createElement(name, attributes);
    this.index.add(element);
    if (element.index <= MAX_ELEMENTS + FRAME_DEPTH + 1) return element;
    const message = 'The page has more than a million elements. Try a smaller part of it, if the site offers one.';
    throw new PagewellError('TOO_LARGE', message);
  }

  push(element: Element, tag: Tag): void {
    if (this.entries.length >= MAX_NESTING + FRAME_DEPTH) throw tooDeep();
    this.current = { element, tag, isOpen: true };
    this.entries.push(this.current);
    tag.open++;
    if (tag.categories & MARKER) this.formatting.push(this.current);
  }

  pop(): void {
    const entry = this.entries.pop() as Entry;
    entry.isOpen = false;
    entry.tag.open--;
    if (entry.tag.categories & MARKER) while (this.formatting.pop() !== entry);
    this.current = this.entries[this.entries.length - 1] as Entry;
  }

  /** Closes the entry at `index` and all inside it. An index of -1, from a failed search, closes nothing. */
  closeFrom(index: number): void {
    if (index > 0) while (this.entries.length > index) this.pop();
  }

  /** Takes an entry off the stack while those inside it stay open. */
  removeAt(index: number): void {
    const [entry] = this.entries.splice(index, 1) as [Entry];
    entry.isOpen = false;
    entry.tag.open--;
    this.current = this.entries[this.entries.length - 1] as Entry;
  }

  /** The index of the innermost open `tag`, unless an element of the `barrier` categories is nearer. */
  indexOf(tag: Tag, barrier = SCOPE): number {
    for (let index = this.entries.length - 1; index > 0 && tag.open > 0; index--) {
      if (this.tagAt(index) === tag) return index;
      if (this.categoriesAt(index) & barrier) break;
    }
    return -1;
  }

  /** The index of the innermost open element of these categories, or else that of `html`. */
  nearest(categories: number): number {
    let index = this.entries.length - 1;
    while (index > 0 && !(this.categoriesAt(index) & categories)) index--;
    return index;
  }

  tagAt(index: number): Tag {
    return (this.entries[index] as Entry).tag;
  }

  categoriesAt(index: number): number {
    return this.tagAt(index).categories;
  }

  /** Adds content, before the table if it stands where a table allows none. */
  insert(node: Node, into = this.current): void {
    const table = into.tag.categories & TABLE_FRAME ? this.entries[this.nearest(TABLE_SCOPE)]?.element : undefined;
    if (table?.name === 'table' && table.parent) {
      node.parent = table.parent;
      table.parent.children.splice(table.parent.children.lastIndexOf(table), 0, node);
      if (node.type === 'element') this.isInOrder = false;
      return;
    }
    const parent = into.element;
    node.parent = parent;
    // Half of all elements have one child, and a first `push` would reserve room for seventeen.
    if (parent.children.length === 0) parent.children = [node];
    else parent.children.push(node);
  }

  insertText(value: string): void {
    const { element, tag } = this.current;
    const last = element.children.length > 0 ? element.children[element.children.length - 1] : undefined;
    if (last?.type === 'text' && !(tag.categories & TABLE_FRAME)) last.value += value;
    else this.insert(createText(value));
  }

  private findFormatting(tag: Tag): Entry | undefined {
    for (let index = this.formatting.length - 1; index >= 0; index--) {
      const entry = this.formatting[index] as Entry;
      if (entry.tag === tag) return entry;
      if (entry.tag.categories & MARKER) break;
    }
    return undefined;
  }

  /** Notes that the element just opened is to be reopened if a block cuts it short. */
  rememberFormatting(): void {
    const { formatting, current } = this;
    for (let index = formatting.length - 1, alike = 0; index >= 0; index--) {
      const { tag } = formatting[index] as Entry;
      if (tag.categories & MARKER) break;
      if (tag === current.tag && ++alike === MAX_ALIKE) formatting.splice(index, 1);
    }
    formatting.push(current);
  }

  private forgetFormatting(entry: Entry): void {
    const index = this.formatting.lastIndexOf(entry);
    if (index === this.formatting.length - 1) this.formatting.pop();
    else if (index >= 0) this.formatting.splice(index, 1);
  }

  reopenFormatting(): void {
    const { formatting } = this;
    let index = formatting.length;
    while (index > 0 && !(formatting[index - 1] as Entry).isOpen) index--;
    for (; index < formatting.length; index++) {
      const entry = formatting[index] as Entry;
      const element = this.copy(entry.element);
      this.insert(element);
      this.push(element, entry.tag);
      formatting[index] = this.current;
    }
  }

  /** A fragment leads to the first element with its id, so copies have none. */
  private copy({ name, attributes }: Element): Element {
    const { href, class: classes, style, hidden } = attributes;
    const kept = Object.entries({ href, class: classes, style, hidden }).filter(([, value]) => value !== undefined);
    return this.create(name, Object.fromEntries(kept));
  }

  /** A link cannot hold a link. */
  closeUnnestable(tag: Tag): void {
    const entry = this.findFormatting(tag);
    if (!entry) return;
    this.closeFormatting(tag);
    this.forgetFormatting(entry);
    if (entry.isOpen) this.removeAt(this.entries.lastIndexOf(entry));
  }

  /** The standard's adoption agency algorithm: ends a formatting element, splitting it around blocks still open. */
  closeFormatting(tag: Tag): void {
    for (let round = 0; round < 8; round++) {
      const entry = this.findFormatting(tag);
      if (!entry) {
        this.closeFrom(this.indexOf(tag, SPECIAL));
        return;
      }
      const index = entry.isOpen ? this.entries.lastIndexOf(entry) : -1;
      let block = -1;
      for (let above = this.entries.length - 1; index >= 0 && above > index; above--) {
        const categories = this.categoriesAt(above);
        if (categories & SCOPE) return;
        if (categories & SPECIAL) block = above;
      }
      if (block < 0) {
        this.closeFrom(index);
        this.forgetFormatting(entry);
        return;
      }
      this.adopt(entry, index, block);
    }
  }

  private adopt(entry: Entry, index: number, blockIndex: number): void {
    const { entries, formatting } = this;
    const block = entries[blockIndex] as Entry;
    let bookmark: Entry | undefined;
    let moved = block.element;
    this.isInOrder = false;
    moved.parent?.children.splice(moved.parent.children.lastIndexOf(moved), 1);
    for (let at = blockIndex - 1; at > index; at--) {
      const between = entries[at] as Entry;
      if (blockIndex - at > 3) this.forgetFormatting(between);
      if (formatting.lastIndexOf(between) < 0) {
        this.removeAt(at);
        continue;
      }
      between.element = this.copy(between.element);
      append(between.element, moved);
      moved = between.element;
      bookmark ??= between;
    }
    this.insert(moved, entries[index - 1]);

    const inner = createElement(entry.tag.name, this.copy(entry.element).attributes, block.element.children);
    block.element.children = [];
    append(block.element, inner);
    entry.element = inner;
    entries.splice(index, 1);
    entries.splice(entries.lastIndexOf(block) + 1, 0, entry);
    this.current = entries[entries.length - 1] as Entry;
    if (bookmark) {
      this.forgetFormatting(entry);
      formatting.splice(formatting.lastIndexOf(bookmark) + 1, 0, entry);
    }
  }
}
