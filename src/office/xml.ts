import { Parser } from 'htmlparser2';
import { append, createElement, createText, type Element, type Node, textOf } from '../tree/nodes.js';
import { childElements, find, findOutermost, named } from '../tree/search.js';
import { checkDepth } from './errors.js';

/** The extensions that the readers know: shapes, groups, equations, charts, number formats and form controls. */
const KNOWN_EXTENSION = /^(?:wp[sgc]|[awx]14|cx\d*)$/;

const withoutPrefix = (name: string) => name.slice(name.indexOf(':') + 1);

/** Office Open XML gives newer content twice, as a choice and as a fallback. */
function chooseAlternative(alternatives: Element): Element['children'] {
  const options = childElements(alternatives);
  const known = options.find(({ attributes }) => KNOWN_EXTENSION.test(attributes.Requires ?? ''));
  return (known ?? options.at(-1))?.children ?? [];
}

/** By name, what takes each element as it closes. These stay out of the tree, which a long sheet would fill. */
export type Streamed = ReadonlyMap<string, (element: Element) => void>;

/** The top element. An attribute answers to its name with and without a prefix. */
export function parseXml(xml: string, streamed?: Streamed, nameOf = withoutPrefix) {
  const root = createElement('#root');
  let open = root;
  let depth = 0;
  const handlers = {
    onopentag(name: string, attributes: Element['attributes']) {
      checkDepth(++depth);
      for (const key in attributes) if (key.includes(':')) attributes[withoutPrefix(key)] ??= attributes[key];
      const element = createElement(nameOf(name), attributes);
      append(open, element);
      open = element;
    },
    ontext(text: string) {
      const last = open.children.at(-1);
      if (last?.type === 'text') last.value += text;
      else append(open, createText(text));
    },
    onclosetag() {
      const closed = open;
      const take = streamed?.get(closed.name);
      depth--;
      open = closed.parent ?? root;
      if (take || closed.name === 'AlternateContent') open.children.pop();
      if (closed.name === 'AlternateContent') for (const node of chooseAlternative(closed)) append(open, node);
      take?.(closed);
    },
  };
  const parser = new Parser(handlers, { xmlMode: true });
  parser.write(xml);
  const isCut = depth > 0;
  parser.end();
  return { top: childElements(root)[0], isCut };
}

type Parent = Element | undefined;

export const all = (parent: Parent, ...names: string[]) => (parent ? findOutermost(parent, named(...names)) : []);

export const attributesOfAll = (parent: Parent, name: string) => all(parent, name).map(({ attributes }) => attributes);

export const byAttribute = (elements: Element[], name: string) =>
  new Map(elements.map((one) => [one.attributes[name], one]));

export const first = (parent: Parent, name: string): Parent => parent && find(parent, (inner) => inner.name === name);

export const child = (parent: Parent, name: string): Parent =>
  parent && find(parent, (inner) => inner.name === name, 1);

export const childrenOf = (parent: Parent): Element[] => (parent ? childElements(parent) : []);

export function descendantsOf(parent: Parent, found: Element[] = []): Element[] {
  for (const inner of childrenOf(parent)) {
    found.push(inner);
    descendantsOf(inner, found);
  }
  return found;
}

/** Office Open XML writes most properties as a child with a `val`. */
export const valueIn = (parent: Parent, name: string): string | undefined => child(parent, name)?.attributes.val;

/** Such a property that is on unless its value says otherwise. */
export function flagIn(parent: Parent, name: string): boolean | undefined {
  const flag = child(parent, name);
  return flag && !/^(?:0|false|off)$/.test(flag.attributes.val ?? '');
}

export const textIn = (element: Parent): string => (element ? textOf(element).trim() : '');

export const isTrue = (value: string | undefined): boolean => value === '1' || value === 'true';

export const paragraphsIn = (parent: Parent, separator = '\n') => all(parent, 'p').map(textIn).join(separator).trim();

export const linesOf = (text: string): Node[] =>
  text.includes('\n')
    ? text.split(/\n+/).flatMap((line, index) => (index ? [createElement('br'), createText(line)] : [createText(line)]))
    : [createText(text)];

export const element = (name: string, content: string | Node[], attributes?: Element['attributes']): Element =>
  createElement(name, attributes, typeof content === 'string' ? linesOf(content) : content);
