import { createText, type Node, textOf } from '../tree/nodes.js';
import { type Comment, quoteComment } from './notes.js';
import { type Drawn, placeDrawn, type Reading } from './reading.js';
import { type Area, byPlace } from './tables.js';
import { element } from './xml.js';

export interface Shape {
  content: Drawn[];
  area?: Area;
  isTitle?: boolean;
  isFooter?: boolean;
}

export interface Slide {
  shapes: Shape[];
  isHidden: boolean;
  notes: Shape[];
  comments: Comment[];
}

interface Box extends Area {
  shape: Shape;
  text: string;
}

/** Beyond this, a slide is a diagram, and is read from the top down. */
const MAX_ARRANGED = 200;
/** Boxes are larger than their text, so neighbours overlap by up to this share. */
const OVERLAP = 0.12;
const MAX_LABEL_CHARS = 50;
const RIGHT_TO_LEFT = /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}]/u;

/** The rows or columns that gaps part the boxes into. */
function split(boxes: Box[], from: 'top' | 'left', to: 'bottom' | 'right'): Box[][] {
  const margin = (box: Box) => (box[to] - box[from]) * OVERLAP;
  const bands: Box[][] = [];
  let end = -Infinity;
  for (const box of boxes.toSorted((a, b) => a[from] + margin(a) - b[from] - margin(b))) {
    if (box[from] + margin(box) > end) bands.push([]);
    bands.at(-1)?.push(box);
    end = Math.max(end, box[to] - margin(box));
  }
  return bands;
}

const rowsOf = (boxes: Box[]) => split(boxes, 'top', 'bottom');
const columnsOf = (boxes: Box[]) => split(boxes, 'left', 'right');
const meanOf = (boxes: Box[], measure: (box: Box) => number) =>
  boxes.reduce((sum, box) => sum + measure(box), 0) / boxes.length;

/** How well the first band serves as labels for the second, whose text is longer or whose boxes are taller. */
function labelling([labels = [], next = []]: Box[][]): number {
  if (labels.some(({ text }) => text.length > MAX_LABEL_CHARS)) return 0;
  const ratio = (measure: (box: Box) => number) => meanOf(next, measure) / (meanOf(labels, measure) + 1);
  return Math.max(
    ratio(({ text }) => text.length),
    ratio(({ top, bottom }) => bottom - top),
  );
}

/** A table made of boxes has a column of figures. */
const isFigures = (column: Box[]) =>
  column.length > 2 &&
  rowsOf(column)
    .flat()
    .slice(1)
    .every(({ text }) => /^\D?\d.{0,12}$/.test(text));

const gapOf = ([one = [], other = []]: Box[][], from: 'top' | 'left', to: 'bottom' | 'right') =>
  Math.min(...other.map((box) => box[from])) - Math.max(...one.map((box) => box[to]));

/** Boxes in reading order. In a grid, text stays with the label above or beside it, and otherwise with what is nearest. */
function arrange(boxes: Box[]): Box[] {
  if (boxes.length < 2) return boxes;
  const [rows, columns] = [rowsOf(boxes), columnsOf(boxes)];
  if (columns.length > 1) {
    if (boxes.filter(({ text }) => RIGHT_TO_LEFT.test(text)).length * 2 > boxes.length) columns.reverse();
    // A lone box at the top heads everything, unless it heads only the last column.
    const [heading, beside] = rows[0] as [Box, Box?];
    if (!beside && !columns.at(-1)?.includes(heading)) return [heading, ...arrange(rows.slice(1).flat())];
    const [down, across] = [labelling(rows), labelling(columns)];
    const isLabelled = Math.max(down, across) > Math.max(1.2, 1.2 * Math.min(down, across));
    const nearness = Math.abs(gapOf(columns, 'left', 'right')) - gapOf(rows, 'top', 'bottom');
    const isNearer = nearness > 0 || (nearness === 0 && columns.length === 2);
    // Boxes that share no row are steps down the slide.
    const byColumn =
      rows.length === 1 ||
      (rows.length < boxes.length && !columns.some(isFigures) && (isLabelled ? down > across : isNearer));
    return (byColumn ? columns : rows).flatMap(arrange);
  }
  if (rows.length === 1) {
    // They lie on one another: the largest is a background or a frame.
    const size = ({ top, left, bottom, right }: Box) => (bottom - top) * (right - left);
    const largest = boxes.reduce((most, box) => (size(box) > size(most) ? box : most));
    return [largest, ...arrange(boxes.filter((box) => box !== largest))];
  }
  // Rows that form columns between two wide boxes are arranged together.
  const groups: Box[][] = [];
  for (const row of rows) {
    const last = groups.at(-1);
    if (last && last.length > 1 && columnsOf([...last, ...row]).length > 1) last.push(...row);
    else groups.push(row);
  }
  return groups.flatMap(arrange);
}

const textIn = ({ content }: Shape) => content.map((item) => (item.type ? textOf(item) : '')).join('');

function inReadingOrder(shapes: Shape[]): Shape[] {
  const boxes = shapes
    .map((shape) => ({ ...(shape.area as Area), shape, text: textIn(shape) }))
    .filter(({ bottom, right }) => Number.isFinite(bottom + right));
  const ordered = boxes.length > MAX_ARRANGED ? boxes.sort(byPlace) : arrange(boxes);
  return [...new Set([...ordered.map(({ shape }) => shape), ...shapes])];
}

/** Each slide as a section under its number and title, with its notes and comments. */
export function writeSlides(slides: Slide[], reading: Reading): Node[] {
  const footers = new Set<string>();
  // A footer is given where it first shows.
  const isRepeated = (shape: Shape) => shape.isFooter && footers.size === footers.add(textIn(shape)).size;
  const place = (shapes: Shape[]) => shapes.flatMap(({ content }) => placeDrawn(content, reading));
  return slides.flatMap(({ shapes, isHidden, notes, comments }, index) => {
    const filled = shapes.filter((shape) => shape.content.length && !isRepeated(shape));
    const title = filled.find(({ isTitle }) => isTitle);
    const label = `Slide ${index + 1}${isHidden ? ' (hidden)' : ''}${title ? ': ' : ''}`;
    const heading = element('h2', [createText(label), ...place(title ? [title] : [])], { id: `slide-${index + 1}` });
    const [body, spoken] = [place(inReadingOrder(filled.filter((shape) => shape !== title))), place(notes)];
    return [
      heading,
      ...body,
      ...(spoken.length ? [element('blockquote', [element('p', 'Speaker notes:'), ...spoken])] : []),
      ...comments.map(quoteComment),
    ];
  });
}

/** A group's members have coordinates of their own, in which the group fills `inner`. */
export function fitInto(members: Shape[], inner: Area | undefined, outer: Area | undefined): Shape[] {
  if (!inner || !outer) return members;
  const x = (at: number) =>
    outer.left + ((at - inner.left) * (outer.right - outer.left)) / (inner.right - inner.left || 1);
  const y = (at: number) =>
    outer.top + ((at - inner.top) * (outer.bottom - outer.top)) / (inner.bottom - inner.top || 1);
  return members.map(({ area, ...shape }) => ({
    ...shape,
    area: area && { left: x(area.left), right: x(area.right), top: y(area.top), bottom: y(area.bottom) },
  }));
}
