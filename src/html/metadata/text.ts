import type { Element, Node } from '../../tree/nodes.js';
import { isEmptySeparator } from '../widgets/styles/gaps.js';

const LONGEST_LINE = 500;
const MOST_NODES = 200;
const SILENT = new Set(['script', 'style', 'svg', 'template', 'button']);
const PERMALINK = /^\s*[#¶§🔗]\s*$/u;
const PLAIN_LINE = /^[!-~]+(?: [!-~]+)*$/;
// Joiners stay, because Persian words and emoji are spelled with them.
const INVISIBLE = /(?!\u200c|\u200d|\ufe0f)[\p{Cc}\p{Cs}\p{Default_Ignorable_Code_Point}]/gu;

export function firstOf<T>(values: readonly T[], read: (value: T) => string | undefined): string | undefined {
  for (const value of values) {
    const result = read(value);
    if (result) return result;
  }
  return undefined;
}

/** Letters and digits alone, for comparing texts. */
export const squash = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');

/** One line of visible text, of bounded length. */
export function toLine(text: string | undefined): string | undefined {
  if (!text || (text.length <= LONGEST_LINE && PLAIN_LINE.test(text))) return text || undefined;
  const line = text
    .replace(/[\s\x85]+/g, ' ')
    .slice(0, LONGEST_LINE * 8)
    .replace(INVISIBLE, '')
    .replace(/ +/g, ' ')
    .trim();
  if (line.length <= LONGEST_LINE) return line || undefined;
  return `${line.slice(0, LONGEST_LINE - 1).replace(INVISIBLE, '')}…`;
}

const isHidden = ({ name, attributes }: Element) =>
  SILENT.has(name) ||
  attributes.hidden !== undefined ||
  /display:\s*none|visibility:\s*hidden/i.test(attributes.style ?? '');

/** The text at the start of an element, however large it is. `separator` goes between its child elements. */
export function lineOf(element: Element, separator = ''): string | undefined {
  let text = '';
  let budget = MOST_NODES;
  const visit = (node: Node): void => {
    if (node.type === 'text') text += node.parent?.name === 'a' && PERMALINK.test(node.value) ? '' : node.value;
    else if (!isHidden(node)) {
      const edge = /^(?:br|div|p)$/.test(node.name) || isEmptySeparator(node) ? ' ' : separator;
      text += edge;
      for (const child of node.children) {
        if (budget-- <= 0) break;
        visit(child);
      }
      text += edge;
    }
  };
  visit(element);
  return toLine(text);
}
