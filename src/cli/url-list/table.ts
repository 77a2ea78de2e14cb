import { parse } from 'csv-parse/sync';
import { hasScheme, isAddress, isComment, type ListEntry, problemAt } from './lines.js';

/** A row of a table, or an object of a JSON array. */
interface ListRecord {
  place: string;
  text: string;
  cells: string[];
  /** The cells' names, where a header or keys give them. */
  names?: string[];
}

/** Best first: `URL` outranks `Image URL`. */
const URL_NAMES = [/^(?:page[ _]?)?(?:url|uri|link|href|loc|address)s?$/i, /^(?:page|web ?site|site)s?$/i];

function namedCell({ cells, names = [] }: ListRecord): string | undefined {
  const named = URL_NAMES.flatMap((pattern) => cells.filter((_, index) => pattern.test(names[index] ?? '')));
  // An empty URL cell must not let an image's or a referrer's column stand in.
  return (
    named.find((cell) => hasScheme(cell) || isAddress(cell)) ??
    (names.some((name) => URL_NAMES[0]?.test(name)) && named.every((cell) => !cell) ? '' : undefined)
  );
}

/** The URL of each record, from whichever column holds it. */
export function entriesOfRecords(records: ListRecord[]): ListEntry[] {
  return records.flatMap((record): ListEntry[] => {
    const { place, text, cells, names } = record;
    const named = namedCell(record);
    if (named) return [{ url: named }];
    const withScheme = cells.filter(hasScheme);
    const urls = new Set(named === '' ? [] : withScheme.length > 0 ? withScheme : cells.filter(isAddress));
    if (urls.size === 0) return [problemAt(place, text, 'holds no http or https URL. Correct it, or remove it.')];
    if (urls.size === 1 || (!names && cells.every((cell) => !cell || urls.has(cell))))
      return [...urls].map((url) => ({ url }));
    return [problemAt(place, text, 'holds several URLs. Name the column to read "url", or remove the others.')];
  });
}

const DELIMITERS = ['\t', ',', ';'];
/** Text after a comma or semicolon that goes on like a URL, as in `/wiki/Paris,_Texas` or `;jsessionid=1`. */
const URL_TAIL = /^[_+%]\S*$|^\S*[=&]\S*$|^[^\s\d]\S*(?:\/|\.html?$)\S*$/;

interface Row extends ListRecord {
  urlColumn: number;
}

function rowsOf(text: string, delimiter: string): Row[] {
  const options = { delimiter, relax_column_count: true, relax_quotes: true, trim: true, info: true, raw: true };
  const parsed = parse(text, options) as unknown as { record: string[]; raw: string; info: { lines: number } }[];
  return parsed.flatMap(({ record: cells, raw, info }) => {
    const withScheme = cells.findIndex(hasScheme);
    const urlColumn = withScheme >= 0 ? withScheme : cells.findIndex(isAddress);
    const isRemark = isComment(raw.trim()) && !raw.trim().startsWith(`#${delimiter}`);
    return cells.some(Boolean) && !isRemark ? { cells, urlColumn, text: raw.trim(), place: `Line ${info.lines}` } : [];
  });
}

const tailOf = ({ cells, urlColumn }: Row) => cells.slice(urlColumn + 1).filter(Boolean);

/** Whether a row could as well be one URL that holds the delimiter. */
const mayBeOneUrl = (row: Row) =>
  row.urlColumn === 0 && !/[\s"]/.test(row.text) && tailOf(row).length > 0 && !tailOf(row).some(hasScheme);

/** `?ids=1,2` and `/@48.8,2.3` are lists within a URL, or columns beside one. */
const endsInList = (row: Row) => /[?@]|\d$/.test(row.cells[0] ?? '') && tailOf(row).every((cell) => /^-?\d/.test(cell));

function entriesWith(text: string, delimiter: string): ListEntry[] | undefined {
  const rows = rowsOf(text, delimiter);
  const first = rows.findIndex(({ urlColumn }) => urlColumn >= 0);
  if (first < 0) return undefined;
  const body = rows.slice(first);
  const withUrls = body.filter(({ urlColumn }) => urlColumn >= 0);
  // A cell that holds more than its URL shows that the columns are parted by something else.
  if (withUrls.some(({ cells, urlColumn }) => /\s[-–—|#]\s|\shttps?:|\t/.test(cells[urlColumn] ?? '')))
    return undefined;
  if (rows.slice(0, first).some((row) => row.text.includes('://'))) return undefined;
  if (body.some((row) => row.urlColumn < 0 && /https?:\/\//i.test(row.text))) return undefined;

  const width = withUrls[0]?.cells.length ?? 0;
  const header = rows[first - 1]?.cells;
  const names = header && header.length >= width && header.filter(Boolean).length > 1 && width > 1 ? header : undefined;
  if (names) return entriesOfRecords(body.map((row) => ({ ...row, names })));
  const wide = withUrls.filter(({ cells }) => cells.length > 1);
  const plainlyWide = wide.filter((row) => delimiter === '\t' || !mayBeOneUrl(row));
  if (plainlyWide.length > 0 && wide.length === withUrls.length) return entriesOfRecords(body);

  // Each row may be a whole URL, so only their agreement can show columns.
  if (wide.length < withUrls.length || wide.some((row) => tailOf(row).some((cell) => URL_TAIL.test(cell))))
    return undefined;
  if (wide.length > 1 && !wide.every(endsInList)) return entriesOfRecords(body);
  const cause = `may be one URL or several columns. Put the URL in double quotes, or add a header.`;
  return body.map((row) => problemAt(row.place, row.text, cause));
}

/** The URLs of a CSV, a TSV or a paste from a spreadsheet, or nothing if the text is not one. */
export function entriesOfTable(text: string): ListEntry[] | undefined {
  for (const delimiter of DELIMITERS.filter((mark) => text.includes(mark))) {
    try {
      const entries = entriesWith(text, delimiter);
      if (entries) return entries;
    } catch {
      // A stray quote: these are lines of text.
    }
  }
  return undefined;
}
