import { spellNumber } from '../markdown/list.js';
import { textAsDrawn } from './runs.js';

/** One level of a list. */
export interface Level {
  /** How its first number is written, such as `i` or `01`. Empty for no number, and absent for a bullet. */
  format?: string;
  /** The label, in which `%2` stands for the second level's number. */
  template: string;
  start?: number;
  font?: string;
  /** It shows the levels above it in digits, as in Section 4.1 of Article IV. */
  isLegal?: boolean;
  neverRestarts?: boolean;
}

/** Lists that go on from one another share their counters: the number last used at each level. */
export interface List {
  levels: (Level | undefined)[];
  counters: (number | undefined)[];
  /** The levels that start again at their next item. */
  restarts?: Set<number>;
}

/** The bullets that say something. */
const BOX_OR_TICK = /^[☐-☒□◻⬜❏-❒✓-✘✅❌❎]/;
const MAX_SPELLED = 999;
const ALPHABETS = [
  'abcdefghijklmnopqrstuvwxyz',
  'абвгдежзиклмнопрстуфхцчшщыэюя',
  '①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳',
  '甲乙丙丁戊己庚辛壬癸',
  'アイウエオカキクケコサシスセソタチツテト',
  'イロハニホヘトチリヌルヲワカヨタレソツネ',
  '가나다라마바사아자차카타파하',
];
const HAN_DIGITS = '〇一二三四五六七八九';

function spell(number: number, format = ''): string {
  if (/^0*1$/.test(format)) return String(number).padStart(format.length, '0');
  if (!format || !(number >= 1 && number <= MAX_SPELLED)) return format && String(number);
  if (format === '1st') return number + ((!/1.$/.test(`${number}`) && ['', 'st', 'nd', 'rd'][number % 10]) || 'th');
  if (format === '一' && number < 100) {
    const tens = number < 10 ? '' : `${number < 20 ? '' : HAN_DIGITS[Math.floor(number / 10)]}十`;
    return tens + (number % 10 ? HAN_DIGITS[number % 10] : '');
  }
  const letters = ALPHABETS.find((alphabet) => alphabet[0] === format.toLowerCase());
  // After z come aa and bb.
  const letter = letters?.charAt((number - 1) % letters.length).repeat(Math.ceil(number / letters.length));
  const text = letter ?? spellNumber(number, format) ?? String(number);
  return format === format.toLowerCase() ? text : text.toUpperCase();
}

export const bulletOf = (sign: string, font?: string): string => BOX_OR_TICK.exec(textAsDrawn(sign, font))?.[0] ?? '';

/** A level by its first label, such as `(a)`. */
export const levelLike = (label: string, start: number): Level => ({
  format: label.replace(/[().]/g, ''),
  template: label.replace(/[^().]/, '%1'),
  start,
});

/** Counts an item, and gives its paragraph's style. One that shows neither number nor bullet is no item. */
export function nextItem(list: List | undefined, depth: number): { level?: number; label?: string } {
  if (!list) return {};
  const { levels, counters, restarts } = list;
  const level = levels[depth] ?? { template: '' };
  const startOf = (place: number) => levels[place]?.start ?? 1;
  if (restarts?.delete(depth)) counters[depth] = undefined;
  for (let above = 0; above < depth; above++) counters[above] ??= startOf(above);
  counters[depth] = (counters[depth] ?? startOf(depth) - 1) + 1;
  for (let below = depth + 1; below < counters.length; below++)
    if (!levels[below]?.neverRestarts) counters[below] = undefined;
  if (level.format === undefined) return { level: depth, label: bulletOf(level.template, level.font) };
  const numberAt = (_: string, place: number) => {
    const format = levels[place - 1]?.format;
    return spell(counters[place - 1] ?? startOf(place - 1), level.isLegal && format !== '01' ? '1' : format);
  };
  const label = level.template.replace(/%(10|[1-9])/g, numberAt).trim();
  return label || level.format ? { level: depth, label } : {};
}

/** Numbers the paragraphs of a shape on a slide. Anything else at an item's level starts its list again. */
export function slideCounter() {
  const lists: (List & { scheme: string })[] = [];
  return (depth: number, level: Level | undefined) => {
    const scheme = JSON.stringify(level ?? {});
    if (lists[depth]?.scheme !== scheme) lists[depth] = { scheme, levels: [level], counters: [] };
    lists.length = depth + 1;
    return level && { ...nextItem(lists[depth], 0), level: depth };
  };
}
