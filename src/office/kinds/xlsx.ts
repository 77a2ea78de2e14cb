import { type Element, type Node, textOf } from '../../tree/nodes.js';
import type { Part } from '../archive.js';
import { readShape } from '../drawings.js';
import { broken } from '../errors.js';
import { codeOf, serialOf } from '../number-formats.js';
import { listOf } from '../reading.js';
import { addressOf, boxOf, type RunStyle, shiftOf } from '../runs.js';
import { type CellFormat, type CellValue, createSheet, type Sheet, writeSheets } from '../sheet.js';
import {
  all,
  attributesOfAll,
  byAttribute,
  child,
  childrenOf,
  first,
  flagIn,
  isTrue,
  textIn,
  valueIn,
} from '../xml.js';

const UNCALCULATED = 'Some formulas were saved without a value, and are shown as written.';
/** Its target is a string, or a cell, or several of them joined. */
const LINK_FORMULA =
  /^\s*(?:IF\([^,]*,\s*"",\s*)?HYPERLINK\(((?:\s*(?:(?:"[^"]*")+|\$?[A-Z]+\$?\d+)\s*(?:&|(?=[,)])))+)[,)]/i;
/** Links are often built on an address that stands once, above the table. */
const KEPT_ROWS = 50;

function positionOf(given = ''): [row: number, column: number] {
  const reference = given.includes('$') ? given.replaceAll('$', '') : given;
  let [column, index] = [0, 0];
  for (; reference.charCodeAt(index) >= 65; index++) column = column * 26 + (reference.charCodeAt(index) & 31);
  return [Number.parseInt(reference.slice(index), 10) - 1, column - 1];
}

const fontOf = (font: Element): RunStyle => ({
  strike: flagIn(font, 'strike'),
  shift: shiftOf(valueIn(font, 'vertAlign')),
  font: valueIn(font, 'name') ?? valueIn(font, 'rFont'),
});

/** The format writes a control character as `_x000D_`. */
const unescaped = (text: Element | undefined) =>
  (text ? textOf(text) : '')
    .replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\r\n?/g, '\n');

function stringOf(item: Element | undefined): CellValue {
  if (!child(item, 'r')) return unescaped(child(item, 't'));
  return childrenOf(item).flatMap((run) => {
    const [text, font] = [run.name === 't' ? run : child(run, 't'), child(run, 'rPr')];
    return run.name === 'rPh' ? [] : { text: unescaped(text), font: font && fontOf(font) };
  });
}

function valueOfCell(cell: Element, strings: CellValue[], { reading }: Part): CellValue {
  const { t: type = 'n', vm } = cell.attributes;
  const stored = child(cell, 'v');
  const value = textIn(stored);
  if (!value) {
    const formula = stored && type === 'str' ? '' : textIn(child(cell, 'f'));
    if (formula) reading.warnings.add(UNCALCULATED);
    return formula ? `=${formula}` : stringOf(child(cell, 'is'));
  }
  if (type === 's') return strings[Number(value)] ?? '';
  if (type === 'b') return isTrue(value) ? 'TRUE' : 'FALSE';
  if (type === 'd') return serialOf(value) ?? value;
  // A picture or a linked record in a cell is stored as an error, for programs that do not know them.
  if (type === 'e' && vm && value === '#VALUE!') return '(picture or linked data)';
  return type === 'n' && Number.isFinite(Number(value)) ? Number(value) : unescaped(stored);
}

/** A link's target, if `rows` has the cells that it names. A shared formula is `moved` rows below where it was written. */
function evaluate(target: string, moved: number, rows: Map<number, CellValue[]>): string | undefined {
  const pieces = Array.from(target.matchAll(/"((?:[^"]|"")*)"|[$\w]+/g), ([reference, literal]) => {
    const [row, column] = positionOf(reference);
    return literal?.replaceAll('""', '"') ?? rows.get(/\$\d/.test(reference) ? row : row + moved)?.[column];
  });
  const address = pieces.join('');
  return pieces.every((piece) => /string|number/.test(typeof piece)) && address.includes(':') ? address : undefined;
}

function readCells(part: Part, sheet: Sheet, strings: CellValue[], formats: CellFormat[]): void {
  let row = -1;
  const rows = new Map<number, CellValue[]>();
  /** The formulas of links, by the id under which cells share them. */
  const shared = new Map<string | undefined, { target: string; row: number }>();
  function readRow(line: Element): void {
    if (row >= KEPT_ROWS) rows.delete(row);
    row = Number(line.attributes.r ?? row + 2) - 1;
    if (isTrue(line.attributes.hidden) || line.attributes.ht === '0') sheet.hiddenRows.add(row);
    const values: CellValue[] = [];
    const links = [];
    let column = -1;
    for (const cell of childrenOf(line)) {
      column = cell.attributes.r ? positionOf(cell.attributes.r)[1] : column + 1;
      if (!cell.children.length) continue;
      const [value, formula] = [valueOfCell(cell, strings, part), child(cell, 'f')];
      values[column] = value;
      sheet.add(row, column, value, formats[Number(cell.attributes.s ?? 0)]);
      const [id, target] = [formula?.attributes.si, formula && LINK_FORMULA.exec(textOf(formula))?.[1]];
      const link = target ? { target, row } : shared.get(id);
      if (link && id) shared.set(id, link);
      if (link) links.push({ ...link, column });
    }
    rows.set(row, values);
    for (const link of links) sheet.link(row, link.column, evaluate(link.target, row - link.row, rows));
  }
  const root = part.xml(new Map([['row', readRow]]));
  for (const { hidden, width, min, max } of attributesOfAll(child(root, 'cols'), 'col'))
    if (isTrue(hidden) || width === '0') sheet.hideColumns(Number(min) - 1, Number(max) - 1);
  for (const { ref = '' } of attributesOfAll(root, 'mergeCell')) {
    const [[top, left], [bottom, right]] = [positionOf(ref), positionOf(ref.split(':')[1])];
    sheet.merge(top, bottom, left, right);
  }
  for (const { ref, id, location } of attributesOfAll(root, 'hyperlink'))
    sheet.link(...positionOf(ref), id && addressOf(part.target(id).name, location));
}

/** Excel starts a note with its author's name. */
export const noteBy = (author: string | undefined, text: string) => ({
  author,
  text: text.startsWith(`${author}:`) ? text.slice(`${author}:`.length) : text,
});

function readComments(part: Part, sheet: Sheet, people: Map<string | undefined, Element>): void {
  const threaded = all(part.relatedXml('threadedComment'), 'threadedComment');
  for (const comment of threaded) {
    const { ref, personId, dT: date } = comment.attributes;
    const author = people.get(personId)?.attributes.displayName;
    sheet.addComment(...positionOf(ref), { author, date, text: textIn(child(comment, 'text')) });
  }
  // Each thread has a copy among the notes, for older versions of Excel.
  const [threads, notes] = [byAttribute(threaded, 'ref'), part.relatedXml('comments')];
  const authors = all(notes, 'author').map(textIn);
  for (const note of all(notes, 'comment')) {
    const { ref, authorId } = note.attributes;
    const text = all(note, 't').map(unescaped).join('');
    if (!threads.has(ref)) sheet.addComment(...positionOf(ref), noteBy(authors[Number(authorId)], text));
  }
}

function readDrawings(part: Part, sheet: Sheet): void {
  for (const canvas of part.related('drawing')) {
    for (const shape of all(canvas.xml(), 'sp', 'pic', 'graphicFrame')) {
      // A form control has a hidden twin among the shapes.
      if (isTrue(first(shape, 'cNvPr')?.attributes.hidden)) continue;
      for (const drawn of readShape(shape, canvas)) sheet.drawings.push(drawn);
    }
  }
  for (const control of all(part.relatedXml('vmlDrawing'), 'ClientData')) {
    if (!/^(?:Checkbox|Radio)$/.test(control.attributes.ObjectType ?? '')) continue;
    const [left = -1, , top = 0, , , , bottom = 0] = textIn(child(control, 'Anchor')).split(',').map(Number);
    const box = boxOf(textIn(child(control, 'Checked')) === '1');
    sheet.add(Math.floor((top + bottom) / 2), left, `${box} ${textIn(child(control.parent, 'textbox'))}`);
  }
}

/** The sheets of an XLSX or XLSB file, whose drawings are the same. */
export function readSheets(main: Part, listed: Element['attributes'][], read: (part: Part, sheet: Sheet) => void) {
  const { reading } = main;
  if (!listed.some(({ id }) => main.target(id).exists)) throw broken('damaged: it has no sheets');
  const sheets = listed.map(({ name = '', state = '', id }) => {
    const [sheet, part] = [createSheet(name, /hidden/i.test(state), reading), main.target(id)];
    if (!part.exists) reading.warnings.add(`The sheet ${listOf([name])} is damaged and was left out.`);
    if (!sheet.isLeftOut) read(part, sheet);
    readDrawings(part, sheet);
    return sheet;
  });
  return writeSheets(sheets, reading);
}

export function readXlsx(main: Part, root: Element): Node[] {
  const partOf = (kind: string) => main.related(kind)[0] ?? main.at(`${kind}.xml`);
  const styles = partOf('styles').xml();
  const fonts = childrenOf(child(styles, 'fonts')).map(fontOf);
  const codes = attributesOfAll(child(styles, 'numFmts'), 'numFmt');
  const custom = new Map(codes.map(({ numFmtId, formatCode = '' }) => [Number(numFmtId), formatCode]));
  const is1904 = isTrue(child(root, 'workbookPr')?.attributes.date1904);
  const formats = attributesOfAll(child(styles, 'cellXfs'), 'xf').map(({ numFmtId = 0, fontId = 0 }) => ({
    code: codeOf(Number(numFmtId), custom),
    font: fonts[Number(fontId)],
    is1904,
  }));
  const strings: CellValue[] = [];
  partOf('sharedStrings').xml(new Map([['si', (item) => strings.push(stringOf(item))]]));
  const people = byAttribute(all(main.relatedXml('person'), 'person'), 'id');
  return readSheets(main, attributesOfAll(child(root, 'sheets'), 'sheet'), (part, sheet) => {
    readCells(part, sheet, strings, formats);
    readComments(part, sheet, people);
  });
}
