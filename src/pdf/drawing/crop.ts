import type { Box } from '../geometry.js';
import type { Painter } from './pdfium.js';
import type { Region } from './regions.js';

// In points, which are the pixels of the sketch.
const MARGIN = 8;
/** Clear space of this size ends a thing. A legend may stand well to the side. */
const GAP = { across: 60, down: 18 };
const MAX_SKETCH_SIDE = 1500;
/** Out of 255. */
const MIN_CONTRAST = 24;

/** Layout misses legends, outlined letters and odd rows, so the crop takes in whatever is drawn close by. */
export function cropOf(painter: Painter, { page, degrees, known }: Region): Box | undefined {
  if (!known) return undefined;
  const scaleFor = (across: number, down: number) => Math.min(1, MAX_SKETCH_SIDE / Math.max(across, down));
  const { width, height, rgba } = painter.draw(page, { degrees, scaleFor });
  const inPixels = ({ x0, x1, top, bottom }: Box) => ({
    x0: Math.floor(x0 * width),
    x1: Math.ceil(x1 * width),
    top: Math.floor(top * height),
    bottom: Math.ceil(bottom * height),
  });
  const [box, room] = [inPixels(known.core), inPixels(known.room)];

  function hasInk(first: number, count: number, step: number): boolean {
    const greenAt = (index: number) => rgba[(first + index * step) * 4 + 1] ?? 0;
    for (let index = 1; index < count; index++) if (Math.abs(greenAt(index) - greenAt(0)) > MIN_CONTRAST) return true;
    return false;
  }
  const sides = [
    ['top', -1],
    ['bottom', 1],
    ['x0', -1],
    ['x1', 1],
  ] as const;
  // Twice, since what one side gains may have neighbours on another.
  for (const [side, step] of [...sides, ...sides]) {
    const isAcross = side.startsWith('x');
    const gap = isAcross ? GAP.across : GAP.down;
    for (let at = box[side]; (room[side] - at) * step > 0 && Math.abs(at - box[side]) < gap; at += step) {
      const isInked = isAcross
        ? hasInk(box.top * width + at, box.bottom - box.top, width)
        : hasInk(at * width + box.x0, box.x1 - box.x0, 1);
      if (isInked) box[side] = at;
    }
  }
  for (const [side, step] of sides) box[side] += step * Math.min(MARGIN, (room[side] - box[side]) * step);
  return { x0: box.x0 / width, x1: box.x1 / width, top: box.top / height, bottom: box.bottom / height };
}
