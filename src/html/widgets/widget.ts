import type { Element } from '../../tree/nodes.js';
import type { ScannedPage } from './scan.js';

export type { ScannedPage };

/** The signs that make an element worth a look. Any one of them is enough: the widget then checks the structure. */
export interface Trigger {
  /** Tag names, with spaces between. */
  tags?: string;
  /** Tested on each class name, in lower case. */
  classes?: RegExp;
  /** ARIA roles, with spaces between. */
  roles?: string;
  attributes?: Record<string, true | ((value: string, element: Element) => boolean)>;
  /** Tested on the name of each attribute. */
  keys?: RegExp;
  /** Classes (`.name`), ids (`#name`) and tags that mean something on this page alone, as its style sheets say. */
  names?: Iterable<string>;
  /** The widget searches each candidate's content, so deep nests of them are passed over to keep the work linear. */
  searched?: true;
}

export type Widget = (page: ScannedPage) => void;
