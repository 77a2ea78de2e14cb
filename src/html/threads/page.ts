// The page's measures as threads read them: each element's roles, and what each text may be.
import { groupBy } from '../../text/group-by.js';
import type { Element, Text } from '../../tree/nodes.js';
import type { Measures } from '../measures.js';
import { type Range, Totals } from '../totals.js';
import type { Vocabulary } from '../vocabulary.js';
import { findDate } from './dates.js';
import { Role, rolesOf } from './roles.js';

/** A text that is not blank. */
export interface Run {
  node: Text;
  element: Element;
  /** With its white space collapsed, if it is short. */
  text: string;
  /** How many runs of the page say the same. */
  copies: number;
  isInLink: boolean;
  /** It may be a person's name, to judge by the elements around it. */
  isName: boolean;
  date: string | undefined;
  /** A name, a date, a label, a button or a signature. */
  isFurniture: boolean;
}

/** An element stands for the range of runs that it holds. */
type Part = Element | Range;
type Amount = (part: Part) => number;

export const MAX_NAME_CHARS = 50;
/** Room for "by someone » Monday, 3 March 2025, 10:00 am". */
export const MAX_LABEL_CHARS = 100;
const NAME_LEVELS = 6;
/** How many levels up a role still says something of a text. */
export const NEAR = 4;
const SHORT_AGE = /^\d+ ?(?:[smhdwy]|mo|yr|min|hr)s?$/;
const LINK_WEIGHT = 0.2;

/** The nearest of an element and its ancestors that passes, looking at no more than `levels` of them. */
export function closest(element: Element, test: (element: Element) => unknown, levels = Number.POSITIVE_INFINITY) {
  for (let at: Element | undefined = element; at && at.order >= 0 && levels-- > 0; at = at.parent)
    if (test(at)) return at;
  return undefined;
}

export class ThreadPage {
  readonly body: Element;
  readonly elements: Element[];
  readonly runs: Run[];
  /** Characters that somebody wrote for this place, as opposed to a template. */
  readonly writing: Amount;
  readonly furniture: Amount;
  readonly names: Amount;
  readonly dates: Amount;
  private readonly measures: Measures;
  /** By element. A body's classes describe the whole page, so it has none. */
  private readonly roles = [0];
  private readonly inherited = [0];
  private readonly kinds = new Map<Element, string>();

  constructor(measures: Measures, names: Vocabulary) {
    this.measures = measures;
    this.elements = measures.elements;
    this.body = measures.elements[0] as Element;
    for (const element of this.elements.slice(1)) {
      const roles = rolesOf(element, names);
      this.roles.push(roles);
      this.inherited.push(roles | (this.inherited[(element.parent as Element).order] as number));
    }
    this.runs = measures.texts.map((node) => this.readRun(node));
    for (const same of groupBy(this.runs, ({ text }) => text).values()) {
      for (const run of same) {
        run.copies = same.length;
        run.isFurniture ||= same.length > 2 && !this.near(run.element, Role.quote);
      }
    }
    this.furniture = this.sum(({ text, isFurniture }) => (isFurniture ? text.length : 0));
    this.writing = this.sum((run) => (run.isFurniture ? 0 : run.text.length * (run.isInLink ? LINK_WEIGHT : 1)));
    this.names = this.sum(({ isName, date }) => Number(isName && !date));
    this.dates = this.sum(({ date }) => Number(date !== undefined));
  }

  private readRun(node: Text): Run {
    const element = node.parent as Element;
    let text = node.value.trim();
    if (text.length < 5 * MAX_LABEL_CHARS) text = text.replace(/\s{2,}|[^\S ]/g, ' ');
    const isShort = text.length <= MAX_NAME_CHARS;
    const person =
      isShort && this.isIn(element, Role.person) && this.near(element, Role.person | Role.body, NAME_LEVELS);
    const isName = !!person && this.is(person, Role.person) && /[\p{L}\d]/u.test(text);
    const isAge = isShort && this.isIn(element, Role.date) && (element.attributes.datetime || SHORT_AGE.test(text));
    const date = (text.length <= MAX_LABEL_CHARS && findDate(text)) || (isAge ? text : undefined);
    const isDate = date !== undefined && text.length < date.length + 25;
    const isFurniture = isName || isDate || !!this.near(element, Role.signature | Role.controls);
    return { node, element, text, copies: 1, isInLink: this.isIn(element, Role.link), isName, date, isFurniture };
  }

  /** Whether it has one of these roles. */
  is = ({ order }: Element, roles: number) => ((this.roles[order] as number) & roles) !== 0;
  /** Whether it or an ancestor has. */
  isIn = ({ order }: Element, roles: number) => ((this.inherited[order] as number) & roles) !== 0;
  near = (element: Element, roles: number, levels = NEAR) =>
    this.isIn(element, roles) ? closest(element, (at) => this.is(at, roles), levels) : undefined;

  holds = (outer: Element, inner: Element | undefined) => !!inner && this.measures.holds(outer, inner);
  commonAncestor = (a: Element, b: Element) => closest(a, (at) => this.holds(at, b)) as Element;
  depthOf = ({ order }: Element) => this.measures.depths[order] as number;
  /** The order of the first element after its content. */
  endOf = ({ order }: Element) => this.measures.ends[order] as number;
  within = (element: Element) => this.elements.slice(element.order, this.endOf(element));

  rangeOf = (part: Part) => ('order' in part ? this.measures.textsOf(part) : part);
  countRuns = ({ order }: Element) =>
    (this.measures.textEnds[order] as number) - (this.measures.textStarts[order] as number);
  textOf = (part: Part) =>
    this.runsOf(part)
      .map(({ text }) => text)
      .join(' ');

  runsOf(part: Part): Run[] {
    const { start, end } = this.rangeOf(part);
    return this.runs.slice(start, end);
  }

  /** An element's child elements and its own runs, in order. */
  itemsOf(element: Element): (Element | Run)[] {
    const items: (Element | Run)[] = [];
    let next = this.rangeOf(element).start;
    for (const child of element.children) {
      if (child.type === 'element') {
        items.push(child);
        next += this.countRuns(child);
      } else if (this.runs[next]?.node === child) items.push(this.runs[next++] as Run);
    }
    return items;
  }

  sum(amountOf: (run: Run) => number): Amount {
    const totals = new Totals(this.runs, amountOf);
    return (part) => totals.of(this.rangeOf(part));
  }

  sibling(element: Element, step: 1 | -1): Element | undefined {
    const beside = this.elements[step > 0 ? this.endOf(element) : element.order - 1];
    return beside && closest(beside, ({ parent }) => parent === element.parent);
  }

  /** The outermost elements that pass, among those from one order up to another. */
  outermost(from: number, to: number, test: (element: Element) => unknown): Element[] {
    const found: Element[] = [];
    for (let at = from; at < to; ) {
      const element = this.elements[at] as Element;
      at = test(element) && found.push(element) ? this.endOf(element) : at + 1;
    }
    return found;
  }

  /** An element's tag and first class, which stay the same where later classes tell of its state. */
  kindOf(element: Element): string {
    const kind =
      this.kinds.get(element) ??
      `${element.name}.${/\S+/.exec(element.attributes.class ?? '')?.[0].replace(/\d+/g, '') ?? ''}`;
    this.kinds.set(element, kind);
    return kind;
  }

  pathOf(element: Element | undefined, levels: number): string {
    return element && levels ? `${this.pathOf(element.parent, levels - 1)}>${this.kindOf(element)}` : '';
  }
}
