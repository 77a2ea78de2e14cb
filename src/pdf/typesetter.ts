// Places the glyphs of each string (ISO 32000, 9.4), and sorts them into layers by their direction.
import type { ActualText } from './actual-text.js';
import { readCharacter, toCharacter, UNKNOWN } from './characters.js';
import type { PdfGlyph, Typeface } from './fonts.js';
import { type Box, extent, isNear, type Matrix, multiply, turn, widthOf } from './geometry.js';
import { createLayerBuilder, type Glyph, type LayerBuilder, type Zone } from './layer-builder.js';
import { best, sum } from './lists.js';
import type { Shapes, Tag } from './types.js';

const IDENTITY = turn(0);
/** Text within this many degrees of a right angle is taken as square to the page. */
const MAX_SKEW = 8;
/** Text set on a curve has a direction for each glyph. Past this many, directions snap to right angles. */
const MAX_LAYERS = 12;
/** A scan has this many times more invisible text than visible. */
const SCAN_RATIO = 4;
const [FILL_AND_STROKE, INVISIBLE] = [2, 3];

export const initialState = (matrix: Matrix, clip: Box) => ({
  matrix,
  clip,
  color: '#000000',
  isClear: false,
  /** Whether a fill is sure to hide all that is under it, within `clip`. */
  isOpaque: true,
  typeface: undefined as Typeface | undefined,
  fontSize: 0,
  leading: 0,
  characterSpacing: 0,
  wordSpacing: 0,
  widthPercent: 100,
  rise: 0,
  mode: 0,
});

export type State = ReturnType<typeof initialState>;

export function createTypesetter(bounds: Box, zones: Zone[]) {
  const [visible, invisible] = [new Map<number, LayerBuilder>(), new Map<number, LayerBuilder>()];
  let layer: LayerBuilder | undefined;
  /** The glyphs so far of a span that names its text. */
  let span: { actual: ActualText; layer: LayerBuilder; glyphs: Glyph[] } | undefined;
  let [lineMatrix, advance, run, unreadable] = [IDENTITY, 0, 0, 0];

  function startLine(matrix = IDENTITY): void {
    lineMatrix = matrix;
    advance = 0;
  }

  function add(to: LayerBuilder, glyph: Glyph): void {
    if (glyph.character.text === UNKNOWN) unreadable++;
    to.add(glyph);
  }

  function endSpan(): void {
    if (span) for (const glyph of asNamed(span.glyphs, span.actual)) add(span.layer, glyph);
    span = undefined;
  }

  function layerFor(radians: number, layers: typeof visible): LayerBuilder {
    const exact = Math.round((radians * 180) / Math.PI) || 0;
    const square = Math.round(exact / 90) * 90;
    const degrees = ((isNear(exact, square, MAX_SKEW) || layers.size > MAX_LAYERS ? square : exact) + 360) % 360;
    const found = layers.get(degrees) ?? createLayerBuilder(degrees, bounds, zones);
    layers.set(degrees, found);
    return found;
  }

  function show(glyphs: (PdfGlyph | number)[], state: State, tag?: Tag, actual?: ActualText): void {
    if (actual !== span?.actual) endSpan();
    const { typeface, fontSize, characterSpacing, wordSpacing, widthPercent, rise, mode, clip, color } = state;
    // A font that failed to load has no glyphs.
    if (!typeface) unreadable += 10;
    if (!typeface || !fontSize) return;
    const [a, b, c, d, e, f] = multiply(state.matrix, lineMatrix);
    const { vertical } = typeface;
    // Where one unit of advance leads on the page.
    const [dx, dy] = vertical ? [-c, -d] : [(a * widthPercent) / 100, (b * widthPercent) / 100];
    layer = layerFor(Math.atan2(dy * fontSize, dx * fontSize), mode === INVISIBLE ? invisible : visible);
    const [stepX, stepY, , , startX, startY] = multiply(turn(layer.degrees), [
      dx,
      dy,
      0,
      0,
      e + c * rise,
      f + d * rise,
    ]);
    const height = Math.abs((fontSize * (a * d - b * c)) / Math.sqrt(a * a + b * b));
    if (!(height > 0 && Number.isFinite(height + startX + startY))) return;

    const emScale = typeface.emScale(glyphs);
    const spacing = vertical ? -characterSpacing : characterSpacing;
    const font = mode === FILL_AND_STROKE ? typeface.stroked : typeface.font;
    const tracking = isTracking(glyphs, spacing, fontSize) ? spacing * stepX : 0;
    const style = { font, size: height * emScale, color, tag, tracking, run };
    if (actual) span ??= { actual, layer, glyphs: [] };
    // A line that is clipped away is not shown. One that only runs out of its box sideways is worth having whole.
    const middle = f + d * (rise + fontSize * emScale * 0.3);
    const bottom = clip.bottom < bounds.bottom ? clip.bottom : Infinity;
    const isShown = layer.degrees !== 0 || (middle > clip.top - 1 && middle < bottom + 1);
    for (const glyph of glyphs) {
      if (typeof glyph === 'number') {
        advance += ((vertical ? glyph : -glyph) * fontSize) / 1000;
        continue;
      }
      const width = (vertical ? -(glyph.vmetric?.[0] ?? -1000) : glyph.width) * typeface.widthScale * fontSize;
      const x0 = startX + advance * stepX;
      const placed = {
        character: typeface.read(glyph),
        x0,
        x1: x0 + width * stepX,
        y: startY + advance * stepY,
        style,
      };
      if (isShown && span) span.glyphs.push(placed);
      else if (isShown) add(layer, placed);
      advance += width + spacing + (glyph.isSpace ? wordSpacing : 0);
    }
  }

  return {
    show,
    startLine,
    begin() {
      run++;
      startLine();
    },
    move: (x: number, y: number) => startLine(multiply(lineMatrix, [1, 0, 0, 1, x, y])),
    addStroke: (box: Box) => layer?.addStroke(box),
    cover(patch: Box) {
      for (const each of visible.values()) each.cover(patch);
    },
    finish(shapes: Shapes) {
      endSpan();
      const glyphsIn = (layers: typeof visible) => sum([...layers.values()], (each) => each.glyphCount());
      // Invisible text is the content of a scan that went through OCR. On any other page, no reader is meant to see it.
      const isScan = glyphsIn(invisible) > glyphsIn(visible) * SCAN_RATIO;
      const layers = [...(isScan ? invisible.values() : []), ...visible.values()]
        .sort((a, b) => b.glyphCount() - a.glyphCount())
        .map((each) => each.finish(shapes))
        .filter(({ fragments }) => fragments.length > 0);
      return { layers, isScan, unreadable };
    },
  };
}

/** A span's text stands where its glyphs do. Over several lines, or if it is blank, it is not what they show. */
function asNamed(glyphs: Glyph[], { text }: ActualText): Glyph[] {
  const character = toCharacter(readCharacter(text.replaceAll('\u00ad', '')));
  // A mark has no width, and may be off the baseline.
  const main = best(glyphs, widthOf);
  if (!main || !character.text.trim() || !glyphs.every(({ y }) => isNear(y, main.y, main.style.size))) return glyphs;
  const { x0, x1 } = extent(glyphs.filter((glyph) => widthOf(glyph) > 0 || glyphs.length < 2));
  return x0 <= x1 ? [{ ...main, character, x0, x1 }] : glyphs;
}

/** Distiller also uses character spacing for the gaps between words: in a short string, or taking it back within them. */
function isTracking(glyphs: (PdfGlyph | number)[], spacing: number, fontSize: number): boolean {
  if (spacing <= 0 || spacing >= fontSize * 0.4 || glyphs.length <= 3) return false;
  return !glyphs.some((glyph) => typeof glyph === 'number' && glyph * fontSize > spacing * 700);
}
