// Lengths are in points. x grows along the text and y down the page, however the page or its text is rotated.

/** A stretch of the page from left to right. */
export interface Span {
  x0: number;
  x1: number;
}

export interface Box extends Span {
  top: number;
  bottom: number;
}

/** Where some text stands: `y` is its baseline and `size` its type size. */
export interface Placed extends Span {
  y: number;
  size: number;
}

export type Matrix = readonly [number, number, number, number, number, number];

export const isNear = (a: number, b: number, distance: number) => Math.abs(a - b) < distance;
export const widthOf = ({ x0, x1 }: Span) => x1 - x0;
export const heightOf = ({ top, bottom }: Box) => bottom - top;
export const shorterSide = (box: Box) => Math.min(widthOf(box), heightOf(box));
export const longerSide = (box: Box) => Math.max(widthOf(box), heightOf(box));
export const area = (box: Box) => Math.max(0, widthOf(box)) * Math.max(0, heightOf(box));
export const midHeight = ({ y, size }: Placed) => y - size * 0.3;
export const boxOf = ({ x0, x1, y, size }: Placed): Box => ({ x0, x1, top: y - size * 0.8, bottom: y + size * 0.2 });

/** How much of two spans is shared. It is negative for the gap between them. */
export const overlap = (a: Span, b: Span) => Math.min(a.x1, b.x1) - Math.max(a.x0, b.x0);

/** The wider of the horizontal and the vertical gap between two boxes. It is negative if they overlap. */
export const gapBetween = (a: Box, b: Box) => Math.max(a.x0 - b.x1, b.x0 - a.x1, a.top - b.bottom, b.top - a.bottom);

export const isBetween = (text: Placed, top: number, bottom: number) =>
  midHeight(text) > top && midHeight(text) < bottom;

/** Whether the middle of some text is in a box. */
export function holds(box: Box, text: Placed): boolean {
  const x = (text.x0 + text.x1) / 2;
  return x > box.x0 && x < box.x1 && isBetween(text, box.top, box.bottom);
}

export function extent(spans: Span[]): Span {
  let [x0, x1] = [Infinity, -Infinity];
  for (const span of spans) {
    x0 = Math.min(x0, span.x0);
    x1 = Math.max(x1, span.x1);
  }
  return { x0, x1 };
}

/** The stretches that remain apart when gaps narrower than `gap` are closed. */
export function mergeSpans(spans: Span[], gap: number): Span[] {
  const merged: Span[] = [];
  for (const { x0, x1 } of spans.toSorted((a, b) => a.x0 - b.x0)) {
    const last = merged.at(-1);
    if (last && x0 < last.x1 + gap) last.x1 = Math.max(last.x1, x1);
    else merged.push({ x0, x1 });
  }
  return merged;
}

export function union(a: Box, b: Box): Box {
  const [top, bottom] = [Math.min(a.top, b.top), Math.max(a.bottom, b.bottom)];
  return { x0: Math.min(a.x0, b.x0), x1: Math.max(a.x1, b.x1), top, bottom };
}

export function intersection(a: Box, b: Box): Box {
  const [top, bottom] = [Math.max(a.top, b.top), Math.min(a.bottom, b.bottom)];
  return { x0: Math.max(a.x0, b.x0), x1: Math.min(a.x1, b.x1), top, bottom };
}

/** The transformation that applies the second, then the first. */
export function multiply([a, b, c, d, e, f]: Matrix, [g, h, i, j, x, y]: Matrix): Matrix {
  return [a * g + c * h, b * g + d * h, a * i + c * j, b * i + d * j, a * x + c * y + e, b * x + d * y + f];
}

/** The box around a transformed rectangle, which is given by two opposite corners. */
export function transformBox([a, b, c, d, e, f]: Matrix, [x0 = 0, y0 = 0, x1 = 0, y1 = 0]: Iterable<number>): Box {
  return {
    x0: Math.min(a * x0, a * x1) + Math.min(c * y0, c * y1) + e,
    x1: Math.max(a * x0, a * x1) + Math.max(c * y0, c * y1) + e,
    top: Math.min(b * x0, b * x1) + Math.min(d * y0, d * y1) + f,
    bottom: Math.max(b * x0, b * x1) + Math.max(d * y0, d * y1) + f,
  };
}

/** From the upright page to the page as text that is turned by `degrees` sees it. */
export function turn(degrees: number): Matrix {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return [cos, -sin, sin, cos, 0, 0];
}

export function turnBox<Kind extends Box>(box: Kind, degrees: number): Kind {
  return degrees ? { ...box, ...transformBox(turn(degrees), [box.x0, box.top, box.x1, box.bottom]) } : box;
}
