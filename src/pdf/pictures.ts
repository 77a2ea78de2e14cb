// Which of a page's images and shapes are pictures that a reader would miss, and not backgrounds, logos or frames.
import {
  area,
  type Box,
  boxOf,
  gapBetween,
  heightOf,
  holds,
  intersection,
  longerSide,
  shorterSide,
  turnBox,
  union,
  widthOf,
} from './geometry.js';
import { lengthOf } from './lines.js';
import { count, groupBy, runsOf, sum } from './lists.js';
import type { Fragment, Layer, Picture, Shapes } from './types.js';

// In points.
/** Shapes this close belong to one drawing. */
const MAX_GAP = 14;
const MIN_SIDE = 36;
/** A formula or a line of outlined text is flat. */
const MIN_STRIP = { width: 30, height: 7 };
// Shares of the page's area.
const MIN_AREA = 0.012;
const MAX_LOGO_AREA = 0.035;
export const WHOLE_PAGE = 0.7;
/** The share of the page's height, at its top and its bottom, that is left to logos and banners. */
const MARGIN = 0.14;
/** Text covers more than this share of a background, and less of a chart. */
const MAX_TEXT_COVER = 0.16;
/** A running sentence has at least this many characters on a line, and a label fewer. */
export const SENTENCE_CHARS = 45;
/** Fewer curves are an ornament or a frame. */
const MIN_CURVES = 3;
const MIN_OUTLINED_LETTERS = 8;
const MAX_LOGO_LETTERS = 50;
/** In thicknesses of a bar. */
const MAX_BAR_GAP = 4;
/** A scanner's stamp or a page number is shorter. */
const MAX_STAMP_CHARS = 100;
// These keep the work on a page linear.
const MAX_CLUSTERS = 200;
const MAX_SHAPES = 600;

interface Cluster extends Picture {
  hasImage?: boolean;
  curves: number;
}

/** The pictures of a page, placed as in the layer that has most of its text. */
export function findPictures(shapes: Shapes, layer: Layer | undefined, upright: Box): Picture[] {
  const { fragments = [], rules = [], shades = [], bounds = upright, degrees = 0 } = layer ?? {};
  const isBehindText = (box: Box) => isBackground(box, fragments, bounds);
  function withoutBackgrounds(boxes: Picture[]): Picture[] {
    let tests = 0;
    const isSuspect = (box: Box) => area(box) > area(bounds) * MIN_AREA && tests++ < MAX_SHAPES;
    return boxes.map((box) => turnBox(box, degrees)).filter((box) => !(isSuspect(box) && isBehindText(box)));
  }
  const pieces = [
    ...withoutBackgrounds(shapes.images).map((image) => ({ ...image, hasImage: true, curves: 0 })),
    ...withoutBackgrounds(shapes.curves).map((curve) => ({ ...curve, curves: 1 })),
    ...findBars(shades).map((bars) => ({ ...bars, curves: MIN_CURVES })),
  ];
  const found = gather(pieces).filter((cluster) => isFigure(cluster, fragments, bounds) && !isBehindText(cluster));
  // A drawing takes in the axes, grid lines and boxes that touch it.
  const grown = found.map((cluster) => {
    const isAxis = (box: Box) =>
      gapBetween(box, cluster) < 1 && area(box) < area(bounds) / 2 && longerSide(box) < longerSide(cluster) * 2;
    const whole = [...rules, ...shades].filter(isAxis).reduce(union, cluster);
    return cluster.hasImage || isBehindText(whole) ? cluster : { ...cluster, ...whole };
  });
  return gather(grown);
}

/** Whether a page has next to no text, but an image that fills it, or letters drawn as outlines. */
export function isAllPicture({ images, curves }: Shapes, layers: Layer[], bounds: Box): boolean {
  const characters = sum(layers, ({ fragments }) => sum(fragments, lengthOf));
  const covered = sum(images, area) / area(bounds);
  if (characters === 0) return covered > MIN_AREA || curves.length >= MIN_OUTLINED_LETTERS;
  const letters = count(curves, (curve) => longerSide(curve) < MIN_SIDE);
  return characters <= MAX_STAMP_CHARS && (covered > WHOLE_PAGE || letters > MAX_STAMP_CHARS * 3);
}

export function isBackground(box: Box, fragments: Fragment[], bounds: Box): boolean {
  const over = fragments.filter((text) => holds(box, text));
  return (
    sum(over, (text) => area(intersection(box, boxOf(text)))) > area(box) * MAX_TEXT_COVER ||
    count(over, (text) => lengthOf(text) > SENTENCE_CHARS) > 3 ||
    (area(box) > area(bounds) * WHOLE_PAGE && sum(over, lengthOf) > MAX_STAMP_CHARS)
  );
}

/** The boxes around bars that stand on one line, are equally thick, and differ in length as table cells do not. */
function findBars(shades: Shapes['shades']): Box[] {
  const bars = shades.filter(({ isWhite }) => !isWhite).sort((a, b) => a.x0 - b.x0 || a.top - b.top);
  const charts = (foot: 'bottom' | 'x0', thicknessOf: (bar: Box) => number) =>
    [...groupBy(bars, (bar) => `${Math.round(bar[foot])} ${Math.round(thicknessOf(bar))}`).values()].flatMap((alike) =>
      // The bars of one chart are near each other, unlike the shaded heads of a page's tables.
      runsOf<Box>(
        alike,
        (bar, before) => gapBetween(before, bar) < Math.max(MIN_SIDE * 2, thicknessOf(bar) * MAX_BAR_GAP),
      ),
    );
  return [...charts('bottom', widthOf), ...charts('x0', heightOf)]
    .filter((chart) => groupBy(chart, (bar) => Math.round((widthOf(bar) + heightOf(bar)) / 2)).size >= 3)
    .map((chart) => chart.reduce(union));
}

/** Joins pieces that are near each other. */
function gather(pieces: Cluster[]): Cluster[] {
  let clusters: Cluster[] = [];
  for (let piece of pieces) {
    const isNear = (other: Cluster) => gapBetween(piece, other) < MAX_GAP;
    for (let near = clusters.findLast(isNear); near; near = clusters.findLast(isNear)) {
      const { hasImage = piece.hasImage, curves, alt = piece.alt } = near;
      piece = { ...union(piece, near), hasImage, curves: curves + piece.curves, alt };
      clusters.splice(clusters.lastIndexOf(near), 1);
    }
    clusters.push(piece);
    if (clusters.length > MAX_CLUSTERS)
      clusters = [{ ...piece, ...clusters.reduce<Box>(union, piece), curves: MAX_CLUSTERS }];
  }
  return clusters;
}

function isFigure(cluster: Cluster, fragments: Fragment[], bounds: Box): boolean {
  const { top, bottom, hasImage = false, curves } = cluster;
  const height = heightOf(cluster);
  const margin = heightOf(bounds) * MARGIN;
  const [header, footer] = [bounds.top + margin, bounds.bottom - margin];
  const share = area(cluster) / area(bounds);
  const isOutermost =
    fragments.every((fragment) => fragment.y > top || fragment.y < header) && top < header
      ? bottom < header || share < MAX_LOGO_AREA
      : top > footer;
  const isFlat = isStrip(cluster, fragments);
  // A logo has no long lines of letters.
  if (!hasImage && curves > MAX_LOGO_LETTERS && isFlat && widthOf(cluster) > height * 6) return true;
  if (isOutermost && (height > MIN_SIDE / 2 || hasImage || !isFlat)) return false;
  if (shorterSide(cluster) >= MIN_SIDE && share >= MIN_AREA) return hasImage || curves >= MIN_CURVES;
  return isFlat && (hasImage || curves >= MIN_OUTLINED_LETTERS);
}

/** Whether a flat picture has a line to itself, but for the number of an equation. */
function isStrip(box: Box, fragments: Fragment[]): boolean {
  if (widthOf(box) < Math.max(MIN_STRIP.width, heightOf(box) * 1.8) || heightOf(box) < MIN_STRIP.height) return false;
  const line = { ...box, x0: box.x0 - MIN_SIDE, x1: box.x1 + MIN_SIDE };
  return !fragments.some((text) => gapBetween(line, boxOf(text)) < -2 && lengthOf(text) > 8);
}
