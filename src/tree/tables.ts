import type { Element } from './nodes.js';
import { findOutermost } from './search.js';

/** A table's own rows in the order shown: the head first and the foot last, wherever they were written. */
export function rowsOf(table: Element): Element[] {
  const rows = findOutermost(table, ({ name }) => name === 'tr' || name === 'caption').filter(
    ({ name }) => name === 'tr',
  );
  const head = rows.find((row) => row.parent?.name === 'thead')?.parent;
  const rank = ({ parent }: Element) => (parent === head ? 0 : parent?.name === 'tfoot' ? 2 : 1);
  return rows.sort((a, b) => rank(a) - rank(b));
}

export function cellsOf(row: Element): Element[] {
  return findOutermost(row, ({ name }) => name === 'td' || name === 'th');
}
