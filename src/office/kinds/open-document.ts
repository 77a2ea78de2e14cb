import { type Element, type Node, textOf } from '../../tree/nodes.js';
import { findAncestor } from '../../tree/search.js';
import type { Part } from '../archive.js';
import { encrypted, tooLarge } from '../errors.js';
import { type Reading, readMetadata, TRACKED_CHANGES } from '../reading.js';
import { memoize, type RunStyle } from '../runs.js';
import { type CellRun, type CellValue, COLUMNS, createSheet, type Sheet, writeSheets } from '../sheet.js';
import { type Shape, type Slide, writeSlides } from '../slides.js';
import { all, child, childrenOf, first } from '../xml.js';
import {
  charactersOf,
  commentOf,
  createTextReader,
  repeatsOf,
  shapesIn,
  type TextReader,
} from './open-document-text.js';

/** A few bytes can repeat a cell over a whole sheet. */
const MAX_REPEATED_CELLS = 2_000_000;
const POINTS: Record<string, number> = { cm: 28.35, mm: 2.835, in: 72 };

const lengthOf = (length = '') => Number.parseFloat(length) * (POINTS[length.slice(-2)] ?? 1);
const isHidden = ({ attributes }: Element) => /collapse|filter/.test(attributes.visibility ?? '');

function readSlide(page: Element, text: TextReader): Slide {
  function readShape(shape: Element): Shape | [] {
    const { x, y, width, height, transform = '', placeholder, class: kind = '' } = shape.attributes;
    if (shape.name === 'notes' || placeholder || /^(?:page-number|date-time|header)$/.test(kind)) return [];
    const [, movedX, movedY] = /translate ?\(([^\s()]+) ([^\s()]+)\)/.exec(transform) ?? [];
    const [left, top] = [lengthOf(x ?? movedX), lengthOf(y ?? movedY)];
    const area = { left, top, right: left + lengthOf(width), bottom: top + lengthOf(height) };
    return { content: text.readShape(shape), area, isTitle: kind === 'title', isFooter: kind === 'footer' };
  }
  return {
    shapes: shapesIn(page).flatMap(readShape),
    isHidden: text.propertiesOf('drawing-page', page.attributes['style-name']).visibility === 'hidden',
    notes: all(page, 'notes').flatMap(shapesIn).flatMap(readShape),
    comments: all(page, 'annotation').map(commentOf),
  };
}

function runsOf(node: Node, font: RunStyle | undefined, text: TextReader): CellRun[] {
  if (node.type === 'text' || !node.children.length)
    return [{ text: node.type === 'text' ? node.value : (charactersOf(node) ?? ''), font }];
  const own = node.name === 'span' ? text.runStyleOf('text', node.attributes['style-name'], font) : font;
  return node.children.flatMap((inner) => runsOf(inner, own, text));
}

/** A cell stores its text as displayed. */
function valueOfCell(cell: Element, font: RunStyle | undefined, text: TextReader): CellValue {
  const { value = '', 'date-value': date, 'string-value': string } = cell.attributes;
  const lines = childrenOf(cell).filter(({ name }) => name === 'p');
  if (!lines[0]) return date ?? string ?? value;
  // Colour alone may mark a negative number.
  const sign = Number(value) < 0 && /^(?=.*[1-9])[\p{Sc}\d\s.,%]+$/u.test(textOf(lines[0])) ? '-' : '';
  return lines.flatMap((line, index) => [{ text: index ? '\n' : sign, font: {} }, ...runsOf(line, font, text)]);
}

/** Takes the rows of sheets as they are parsed. */
function createRowReader(sheets: Sheet[], text: TextReader, reading: Reading) {
  const fontOf = memoize((style: string | undefined) => text.runStyleOf('table-cell', style));
  let [row, repeated, columns]: [number, number, Element[]] = [0, 0, []];
  const sheetOf = memoize((table: Element) => {
    const { name = '', 'style-name': style } = table.attributes;
    const sheet = createSheet(name, text.propertiesOf('table', style).display === 'false', reading);
    [row, columns] = [0, []];
    for (const column of all(table, 'table-column')) {
      const start = columns.length;
      columns.length = Math.min(start + repeatsOf(column, 'columns-repeated'), COLUMNS);
      columns.fill(column, start);
      if (isHidden(column)) sheet.hideColumns(start, columns.length - 1);
    }
    for (const shape of all(table, 'shapes').flatMap(shapesIn)) sheet.drawings.push(...text.readShape(shape));
    // A table without a name caches a link to another file.
    if (name) sheets.push(sheet);
    return sheet;
  });
  return (line: Element): void => {
    const table = findAncestor(line, ({ name }) => name === 'table');
    const sheet = table?.parent?.name === 'spreadsheet' && sheetOf(table);
    if (!sheet) return void line.parent?.children.push(line);
    const height = repeatsOf(line, 'rows-repeated');
    let right = 0;
    for (const cell of childrenOf(line)) {
      const [left, width] = [right, repeatsOf(cell, 'columns-repeated')];
      right += width;
      if (!cell.children.length && !cell.attributes['value-type']) continue;
      repeated += height * width - 1;
      if (repeated > MAX_REPEATED_CELLS) throw tooLarge(`repeats its cells over ${MAX_REPEATED_CELLS} times`);
      const font = fontOf(cell.attributes['style-name'] ?? columns[left]?.attributes['default-cell-style-name']);
      const value = valueOfCell(cell, font, text);
      for (let top = row; top < row + height; top++) {
        for (let column = left; column < right; column++) sheet.add(top, column, value, { font });
        if (isHidden(line)) sheet.hiddenRows.add(top);
      }
      const [down, across] = [repeatsOf(cell, 'rows-spanned') - 1, repeatsOf(cell, 'columns-spanned') - 1];
      if (down || across) sheet.merge(row, row + down, left, left + across);
      const formula = /HYPERLINK\("([^"]+)"[;)]/.exec(cell.attributes.formula ?? '');
      sheet.link(row, left, first(cell, 'a')?.attributes.href ?? formula?.[1]);
      for (const note of all(cell, 'annotation')) sheet.addComment(row, left, { ...commentOf(note), date: undefined });
      for (const shape of shapesIn(cell)) sheet.drawings.push(...text.readShape(shape));
    }
    row += height;
  };
}

export function readOpenDocument(file: Part): Node[] | undefined {
  const { reading } = file;
  if (first(file.at('META-INF/manifest.xml').xml(), 'encryption-data')) throw encrypted();
  reading.metadata = readMetadata(file.at('meta.xml').xml());
  const [text, sheets] = [createTextReader(file), [] as Sheet[]];
  text.addStyles(file.at('styles.xml').xml());
  const streamed = new Map([
    ['font-face-decls', text.addStyles],
    ['automatic-styles', text.addStyles],
    ['table-row', createRowReader(sheets, text, reading)],
  ]);
  const [body] = childrenOf(child(file.at('content.xml').xml(streamed), 'body'));
  if (body?.name === 'text') return text.readBlocks(body);
  if (childrenOf(child(body, 'tracked-changes')).length) reading.warnings.add(TRACKED_CHANGES);
  if (body?.name === 'spreadsheet') return writeSheets(sheets, reading);
  const slides = all(body, 'page').map((page) => readSlide(page, text));
  return slides.length ? writeSlides(slides, reading) : undefined;
}
