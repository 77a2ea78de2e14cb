// What is data becomes a `table`, and a `table` that only arranges the page becomes prose.
import { annotate, become, wrapChildren } from '../../tree/edit.js';
import { append, createElement, createText, type Element, type Node } from '../../tree/nodes.js';
import {
  childElements,
  classMatches,
  find,
  findAncestor,
  findOutermost,
  hasText,
  type Test,
} from '../../tree/search.js';
import { cellsOf, rowsOf } from '../../tree/tables.js';
import { hasTag, isBlock, isPre, isTaken, tagged } from './elements.js';
import type { Widget } from './widget.js';

/** A cell of a table without headers that holds more than this is a column of the page. */
const MAX_DATA_CELL_CHARS = 800;

/** LaTeXML's classes stand for roles. */
const roleOf = ({ attributes }: Element) => attributes.role ?? attributes.class?.match(/\bltx_t[rdh]\b/g)?.join() ?? '';

function partsOf(element: Element, role: RegExp): Element[] {
  const isPart = (inner: Element) => role.test(roleOf(inner));
  const holdsItsOwn = (inner: Element) => hasTag(inner, 'table pre') || /^(?:table|grid)$/.test(roleOf(inner));
  return findOutermost(element, (inner) => isPart(inner) || holdsItsOwn(inner)).filter(isPart);
}

/** Takes out the text that lies in none of the parts, since a table has no place for it. */
function takeStrays(element: Element, isPart: Test, strays: Node[] = []): Node[] {
  element.children = element.children.filter((child) => {
    if (child.type === 'element' && isPart(child)) return true;
    const isWrapper = child.type === 'element' && find(child, isPart);
    if (isWrapper) takeStrays(child, isPart, strays);
    else if (hasText(child)) strays.push(child);
    return isWrapper;
  });
  return strays;
}

/** Rows and cells that roles or classes name. */
function adoptRows(table: Element): void {
  if (hasTag(table, 'table td th tr pre') || findAncestor(table, isPre)) return;
  const rows = partsOf(table, /^row$|ltx_tr/);
  const cells = rows.map((row) => partsOf(row, /cell$|header$|ltx_td/));
  if (rows.length < 2 || cells.some((row) => row.length === 0)) return;
  const parts = new Set([...rows, ...cells.flat()]);
  const isPart = (element: Element) => parts.has(element);
  const strays = takeStrays(table, isPart);
  if (strays.length === 0) table.name = 'table';
  else
    become(
      table,
      'div',
      [createElement('div', {}, strays), createElement('table', {}, table.children)],
      table.attributes,
    );
  rows.forEach((row, index) => {
    row.name = 'tr';
    for (const stray of takeStrays(row, isPart)) append(cells[index]?.at(-1) ?? row, createElement('div', {}, [stray]));
  });
  for (const cell of cells.flat()) {
    const { attributes } = cell;
    if (isPre(cell)) wrapChildren(cell, 'code');
    cell.name = /header$|ltx_th/.test(roleOf(cell)) ? 'th' : 'td';
    for (const span of ['colspan', 'rowspan'])
      attributes[span] = attributes[`aria-${span}`] ?? attributes.class?.split(`ltx_${span}_`)[1];
  }
}

/** A CSS grid has cells but no rows. Its header cells tell its width. */
function adoptGrid(grid: Element): void {
  const cells = childElements(grid).filter((cell) => !isTaken(cell));
  const width = cells.findIndex((cell) => !classMatches(cell, /header/));
  if (grid.name !== 'div' || width < 2 || cells.length % width !== 0) return;
  for (const [index, cell] of cells.entries()) cell.name = index < width ? 'th' : 'td';
  const rows: Element[] = [];
  for (let at = 0; at < cells.length; at += width) rows.push(createElement('tr', {}, cells.slice(at, at + width)));
  become(grid, 'table', rows, grid.attributes);
}

export const divTables: Widget = (page) => {
  for (const table of page.find({ roles: 'table grid', classes: /^(?:summary-table|ltx_tabular)$/, searched: true })) {
    adoptRows(table);
    if (classMatches(table, /summary-table/)) adoptGrid(table);
  }
};

function isLayout(table: Element, rows: Element[][]): boolean {
  const { role, summary = '' } = table.attributes;
  if (role === 'presentation' || role === 'none' || rows.length <= 1 || /^(?:navigation|simple list)/i.test(summary))
    return true;
  let [tables, fullRows, hasTitle, hasStructure, hasLongCell] = [0, 0, false, false, false];
  // Code beside its description reads best as blocks, but in a wider grid only its column says what a value is.
  const isGrid = rows.every(({ length }) => length > 2);
  let hasHeaders = !!find(table, tagged('thead caption'), 1);
  /** Counts a node's characters, and notes what it holds. */
  function measure(node: Node, inHeader: boolean): number {
    if (node.type === 'text') return node.value.trim().length;
    if (node.name === 'table' || node.notes?.layoutTable) {
      tables++;
      return 0;
    }
    hasTitle ||= !inHeader && hasTag(node, 'h1 h2');
    hasStructure ||= hasTag(node, 'h1 h2 h3 h4 blockquote hr form nav') || (isPre(node) && !isGrid);
    return node.children.reduce((sum, child) => sum + measure(child, inHeader), 0);
  }
  for (const cells of rows) {
    let filled = 0;
    for (const cell of cells) {
      const characters = measure(cell, cell.name === 'th');
      hasLongCell ||= characters > MAX_DATA_CELL_CHARS;
      hasHeaders ||= cell.name === 'th' && hasText(cell);
      if (characters > 0 || find(cell, tagged('img'))) filled++;
    }
    if (filled > 1) fullRows++;
  }
  if (!hasHeaders) return 2 * fullRows < rows.length || tables > 0 || hasStructure || hasLongCell;
  const isList = fullRows === 0 && (hasLongCell || hasStructure);
  return isList || (hasTitle && hasLongCell) || (tables > 2 && 2 * tables >= rows.length);
}

/** Each row of a layout becomes a line if its cells are phrases, and each cell a block if they are more. */
export const layoutTables: Widget = (page) => {
  for (const table of page.find({ tags: 'table' }).filter(tagged('table')).reverse()) {
    const rows = rowsOf(table);
    const grid = rows.map(cellsOf);
    if (!isLayout(table, grid)) continue;
    for (const cells of grid) {
      const holdsBlocks = cells.some((cell) => find(cell, (inner) => isBlock(inner) || inner.name === 'br'));
      for (const cell of cells) {
        cell.name = holdsBlocks ? 'div' : 'span';
        if (!holdsBlocks) append(cell, createText(' '));
      }
    }
    const groups = childElements(table).filter(tagged('thead tbody tfoot caption'));
    for (const part of [annotate(table, { layoutTable: true }), ...groups, ...rows]) part.name = 'div';
  }
};
