import type { Element } from '../tree/nodes.js';
import { classMatches } from '../tree/search.js';

export const SEPARATOR_CLASS = /(?:^|[\s_-])(?:sep|separator|divider|delimiter)(?:\s|$)/i;

/** Its sign is in a style sheet, and without a space in its place the words on both sides would run together. */
export const isEmptySeparator = (element: Element): boolean =>
  element.name === 'span' && element.children.length === 0 && classMatches(element, SEPARATOR_CLASS);
