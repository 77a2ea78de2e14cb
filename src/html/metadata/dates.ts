const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const MONTH = `(?<month>${MONTHS.join('|')})[a-z]{0,6}\\.?`;
const DAY = '(?<day>\\d\\d?)(?:st|nd|rd|th|\\.)?';
const TIME = /^[T ]((?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d)?)(?:\.\d+)? ?(Z|UTC|[+-]\d\d:?\d\d)?$/;

/** 03/04/2025 is left out: it means March in some countries and April in others. */
const FORMATS = [
  /(?<!\d)(?<year>\d{4})[-/.年] ?(?<month>\d\d?)[-/.月] ?(?<day>\d\d?)(?!\d)/,
  new RegExp(`\\b${MONTH} ${DAY},? (?<year>\\d{4})`, 'i'),
  new RegExp(`\\b${DAY}[ -]${MONTH},?[ -](?<year>\\d{4})`, 'i'),
  /\b(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4})/,
  /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)$/,
];

/** The first date in a line, as ISO 8601. Its time and zone stay as the page gave them. */
export function toIsoDate(line = ''): string | undefined {
  for (const format of line ? FORMATS : []) {
    const match = format.exec(line);
    if (!match) continue;
    const { year = '', month = '', day = '' } = match.groups ?? {};
    const date = new Date(Date.UTC(+year, +month ? +month - 1 : MONTHS.indexOf(month.toLowerCase()), +day));
    // Publishing systems write the years 1 and 1970 for "no date".
    if (+year < 1000 || date.getTime() === 0 || date.getUTCDate() !== +day || date.getUTCFullYear() !== +year) continue;
    const [, time, zone = ''] = TIME.exec(line.slice(match.index + match[0].length)) ?? [];
    const offset = zone.replace('UTC', 'Z').replace(/(\d\d)(\d\d)/, '$1:$2');
    return date.toISOString().slice(0, 10) + (time ? `T${time}${offset}` : '');
  }
  return undefined;
}
