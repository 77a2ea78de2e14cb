// A form's answers, as words on the lines of their labels. What a field draws may be cut off, or show every option.
import { oneLine } from './characters.js';
import {
  area,
  type Box,
  gapBetween,
  heightOf,
  intersection,
  isBetween,
  isNear,
  overlap,
  turnBox,
  widthOf,
} from './geometry.js';
import { keepWords, wordsOf } from './lines.js';
import type { Font, Fragment, Layer, Shapes } from './types.js';

/** The parts of PDF.js's widget that matter here. */
export interface Field {
  fieldType?: string;
  fieldValue?: string | string[];
  checkBox?: boolean;
  radioButton?: boolean;
  /** The values that mean "chosen". */
  exportValue?: string;
  buttonValue?: string;
  password?: boolean;
  comb?: boolean;
  options?: { exportValue: string; displayValue: string }[];
  /** The lines that it draws. */
  textContent?: string[];
}

export interface Answer extends Box {
  text: string;
}

const FONT: Font = { name: '' };
/** What the page prints where an answer goes. */
const BLANK = /[_.…]{3,}$|^[☐□❏-❒○◯]$/;
// In points.
const PADDING = 2;
const MIN_BOX = 7;
/** A page with more small shapes is a drawing. */
const MAX_MARKS = 500;

export const isAnswer = ({ words }: Fragment) => words[0].font === FONT;

/** Nothing for a push button or a signature, which are read as they are drawn. */
export function answerOf(field: Field): string | undefined {
  const { fieldType, fieldValue, options } = field;
  const values = [fieldValue ?? []].flat();
  if (field.checkBox || field.radioButton)
    return values.includes(field.exportValue ?? field.buttonValue ?? '') ? '☒' : '☐';
  if (fieldType === 'Ch')
    return values.map((value) => options?.find((it) => it.exportValue === value)?.displayValue ?? value).join(', ');
  if (fieldType !== 'Tx') return undefined;
  const value = values.join('');
  if (field.password) return value && '•••';
  // A number is stored bare, and drawn with its currency or as a percentage.
  return (!field.comb && Number.isFinite(Number(value)) && field.textContent?.join(' ')) || value;
}

/** The boxes and radio buttons of a printed form. They are known by a tick, or a chosen one beside an empty one. */
export function findDrawnChoices(marks: Shapes['marks'], layer: Layer | undefined): Answer[] {
  if (layer?.degrees !== 0 || marks.length > MAX_MARKS) return [];
  const squares = marks.filter((box) => widthOf(box) > MIN_BOX && isNear(widthOf(box), heightOf(box), 0.5));
  const choices: (Answer & { isTick: boolean })[] = [];
  for (const box of squares.sort((a, b) => area(b) - area(a))) {
    const words = wordsOf(levelWith(box, layer));
    const isLabelled = words.some((word) => overlap(word, box) > -word.size * 1.5);
    const isTaken = words.some((word) => overlap(word, box) > 1) || choices.some((other) => gapBetween(other, box) < 0);
    if (!isLabelled || isTaken) continue;
    const inner = marks.filter(
      (mark) => widthOf(mark) < widthOf(box) * 0.85 && area(intersection(mark, box)) > area(mark) * 0.9,
    );
    choices.push({ ...box, text: inner.length > 0 ? '☒' : '☐', isTick: inner.some(({ isTick }) => isTick) });
  }
  return choices.filter((box) =>
    choices.some((other) => (other.isTick || other.text !== box.text) && isNear(widthOf(other), widthOf(box), 1)),
  );
}

const levelWith = ({ top, bottom }: Box, layer: Layer) =>
  layer.fragments.filter((text) => isBetween(text, top, bottom));

export function addAnswers(layers: Layer[], answers: Answer[], bounds: Box): void {
  if (answers.length === 0) return;
  layers[0] ??= { fragments: [], rules: [], dots: [], shades: [], bounds, degrees: 0 };
  const layer = layers[0];
  for (const answer of answers) {
    const box = turnBox(answer, layer.degrees);
    const text = oneLine(answer.text);
    if (!text) continue;
    const level = levelWith(box, layer);
    const [label] = level.sort((a, b) => Math.round(a.y - b.y) || overlap(b, box) - overlap(a, box));
    const last = layer.fragments.at(-1);
    const { size = 10, order = 0 } = label ?? last ?? {};
    for (const word of wordsOf(level)) {
      if (overlap(word, box) > 0 && BLANK.test(word.text))
        Object.assign(word, { text: word.text.replace(BLANK, ''), x1: Math.min(word.x1, box.x0) });
    }
    layer.fragments = layer.fragments.filter((fragment) => keepWords(fragment, (word) => word.text));
    for (const fragment of level) fragment.x1 = fragment.words.at(-1)?.x1 ?? 0;
    const x0 = box.x0 + PADDING;
    const x1 = Math.max(x0, Math.min(box.x1 - PADDING, x0 + (text.length + 1) * size * 0.6));
    const placed = { x0, x1, y: label?.y ?? Math.min(box.top + size, box.bottom), size, order };
    layer.fragments.push({ ...placed, words: [{ ...placed, text, font: FONT, spaced: true }] });
  }
}
