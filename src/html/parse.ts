import { Parser } from 'htmlparser2';
import { append, createElement, createText, type Element } from '../tree/nodes.js';

export function parseHtml(html: string): Element {
  const root = createElement('#root');
  let current = root;
  new Parser({
    onopentag(name, attributes) {
      const element = createElement(name, attributes);
      append(current, element);
      current = element;
    },
    onclosetag() {
      current = current.parent ?? root;
    },
    ontext: (value) => append(current, createText(value)),
  }).end(html);
  return root;
}
