import {
  type Box,
  heightOf,
  intersection,
  isNear,
  longerSide,
  type Matrix,
  shorterSide,
  union,
  widthOf,
} from './geometry.js';
import type { Shapes } from './types.js';

const MAX_RULE_THICKNESS = 3;
const MIN_RULE_LENGTH = 4;
const MAX_DOT_SIZE = 8;
const MAX_MARK_SIZE = 21;
/** A box with rounded corners runs straight along at least this share of its outline. */
const STRAIGHT_SHARE = 0.6;
const MAX_BOX_SEGMENTS = 14;

/** PDF.js's path commands, and how many coordinates follow each. */
const PATH = { move: 0, line: 1, close: 4, coordinates: [2, 2, 6, 4, 0] };

interface Paint {
  matrix: Matrix;
  clip: Box;
  stroked: boolean;
  isWhite: boolean;
  alt?: string;
}

/** A box of no size, with whether a line and not a curve leads to it. */
type Point = Box & { isLine: boolean };

export const noShapes = (): Shapes => ({ rules: [], dots: [], marks: [], shades: [], curves: [], images: [] });

const isRule = (box: Box) => shorterSide(box) <= MAX_RULE_THICKNESS && longerSide(box) > MIN_RULE_LENGTH;

/** Sorts the parts of a painted path into rules, dots, shades and curves. */
export function addPath(shapes: Shapes, path: Float32Array, paint: Paint): void {
  const [a, b, c, d, e, f] = paint.matrix;
  const points: Point[] = [];
  for (let index = 0; index < path.length; ) {
    const command = path[index] as number;
    index += 1 + (PATH.coordinates[command] ?? 0);
    const [u, v] = [path[index - 2] as number, path[index - 1] as number];
    const [x, y] = [a * u + c * v + e, b * u + d * v + f];
    if (command === PATH.move) addOutline(shapes, points.splice(0), paint);
    if (command === PATH.close && points[0]) points.push({ ...points[0], isLine: true });
    else points.push({ x0: x, x1: x, top: y, bottom: y, isLine: command === PATH.line });
  }
  addOutline(shapes, points, paint);
}

function addOutline(shapes: Shapes, points: Point[], { clip, stroked, isWhite, alt }: Paint): void {
  const [start, turn, end, further] = points;
  if (!start) return;
  let [box, from, length, straight]: [Box, Box, number, number] = [start, start, 0, 0];
  for (const to of points) {
    const segment = union(from, to);
    const run = widthOf(segment) + heightOf(segment);
    length += run;
    if (to.isLine && shorterSide(segment) < 0.5) straight += run;
    if (to.isLine && stroked && isRule(segment)) shapes.rules.push(segment);
    box = union(box, to);
    from = to;
  }
  const width = widthOf(box);
  if (longerSide(box) < MAX_MARK_SIZE && shorterSide(box) > 2) {
    // Down to the right, and then up past its start, unlike the chevron of a menu.
    const isTick =
      turn &&
      end?.isLine &&
      !further &&
      start.x0 < turn.x0 &&
      turn.x0 < end.x0 &&
      start.top < turn.top &&
      end.top < start.top - 1;
    shapes.marks.push({ ...box, isTick: Boolean(isTick) });
  }
  if (width > 2 && width < MAX_DOT_SIZE && isNear(width, heightOf(box), 0.5)) shapes.dots.push(box);
  else if (!stroked && isRule(box)) shapes.rules.push(box);
  else if (!stroked && shorterSide(box) > MAX_RULE_THICKNESS) shapes.shades.push({ ...box, isWhite });

  const isBox = points.length - 1 <= MAX_BOX_SEGMENTS && straight >= length * STRAIGHT_SHARE;
  const shown = intersection(box, clip);
  if (!isBox && shorterSide(shown) >= 0) shapes.curves.push({ ...shown, alt });
}

/** An image one pixel high is how some producers draw a rule. */
export function addImage(shapes: Shapes, box: Box, clip: Box, alt: string | undefined): void {
  const shown = intersection(box, clip);
  if (isRule(box)) shapes.rules.push(box);
  else if (shorterSide(shown) > MAX_RULE_THICKNESS) shapes.images.push({ ...shown, alt });
}
