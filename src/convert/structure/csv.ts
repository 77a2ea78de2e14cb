import { type Options, parse } from 'csv-parse/sync';
import type { Structure } from '../../document/structure/types.js';
import { describeFault, Fault } from './fault.js';

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLE_ROWS = 50;
const LENIENT: Options = { relax_column_count: true, relax_quotes: true, record_delimiter: ['\r\n', '\n', '\r'] };
const FIGURE = /^(?!(?:19|20)\d\d(?:-\d\d)*$)[^\p{L}]*\d[^\p{L}]*$/u;

const filled = (row: string[]) => row.filter((cell) => cell.trim());

/** The first rows as one delimiter parts them, with the width that most of them have. */
function sample(text: string, delimiter: string) {
  const rows: string[][] = parse(text, { ...LENIENT, delimiter, to: SAMPLE_ROWS, skip_records_with_error: true });
  const countOf = (width: number) => (width > 1 ? rows.filter(({ length }) => length === width).length : 0);
  const width = rows.reduce((best, { length }) => (countOf(length) > countOf(best) ? length : best), 1);
  return { delimiter, rows, width, agreeing: countOf(width) };
}

const reachOf = (row: string[]) => row.findLastIndex((cell) => cell.trim()) + 1;

/** Titles, notes and empty rows can stand above the header. They have a cell or two, and stop short of the data's last column. */
function headerRowsOf(rows: string[][], width: number): number[] {
  const reach = Math.max(...rows.filter(({ length }) => length === width).map(reachOf));
  const isNote = (row: string[]) =>
    (filled(row).length <= 2 && reachOf(row) < reach) || (row.length !== width && /^(?:sep=|#)/.test(row[0] ?? ''));
  const index = rows.findIndex((row) => !isNote(row));
  const [first, second] = [filled(rows[index] ?? []), filled(rows[index + 1] ?? [])];
  const figuresIn = (cells: string[]) => cells.filter((cell) => FIGURE.test(cell)).length;
  if (figuresIn(first) * 3 >= first.length) return [];
  // The gaps of a first row are merged cells, which a second one divides.
  return rows[index]?.slice(1, reach).some((cell) => !cell.trim()) && second.length > first.length && !figuresIn(second)
    ? [index, index + 1]
    : [index];
}

/** Where each row ends, then the start of a field whose quote never closes. The parser makes an error for every ragged row. */
function* rowEndsOf(text: string, delimiter: string): Generator<number | Fault> {
  const quotedOrBreak = new RegExp(`(?<![^${delimiter}\\r\\n])"[^"]*(?:""[^"]*)*("?)|\\r?\\n|(?<!\\n)$`, 'g');
  for (const { 0: match, 1: closingQuote, index } of text.matchAll(quotedOrBreak)) {
    if (closingQuote === '') return yield new Fault(index, 'quote not closed');
    if (closingQuote === undefined) yield index + match.length;
  }
}

export function parseCsv(text: string): Structure {
  const { delimiter, rows, width } = DELIMITERS.map((one) => sample(text, one)).reduce((best, next) =>
    next.agreeing > best.agreeing || (next.agreeing === best.agreeing && next.width > best.width) ? next : best,
  );
  const headerRows = headerRowsOf(rows, width);
  const hasContent = new RegExp(`[^\\s"${delimiter}]`);
  const ends: number[] = [];
  let header: { start: number; end: number } | undefined;
  let [start, row] = [0, 0];
  let fault: string | undefined;
  for (const end of rowEndsOf(text, delimiter)) {
    if (end instanceof Fault) {
      fault = `${describeFault(text, 'CSV', end)} Query searches the rest as text.`;
      break;
    }
    if (headerRows.includes(row)) header = { start: header?.start ?? start, end };
    else if (row > (headerRows[0] ?? -1) && hasContent.test(text.slice(start, end))) ends.push(end);
    [start, row] = [end, row + 1];
  }
  return { kind: 'rows', header, ends: Int32Array.from(ends), fault };
}
