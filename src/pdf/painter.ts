// Follows a page's drawing operators (ISO 32000, 8.4 and 9.3), and records where each shape and glyph lands.
import type { ActualText } from './actual-text.js';
import type { PdfGlyph, Typeface } from './fonts.js';
import { type Box, intersection, type Matrix, multiply, transformBox } from './geometry.js';
import type { Zone } from './layer-builder.js';
import type { Operators } from './open.js';
import { addImage, addPath, noShapes } from './shapes.js';
import type { Tag } from './types.js';
import { createTypesetter, initialState, type State } from './typesetter.js';

const WHITE = '#ffffff';
const UNIT_SQUARE = [0, 0, 1, 1];
/** The numbers in the path of one rectangle. */
const RECTANGLE_LENGTH = 13;
const MAX_INVERSE_SCALE = 0.001;

export interface PageContent extends Operators {
  /** From the page's coordinates to the upright page, with y downwards. */
  view: Matrix;
  bounds: Box;
  typefaces: Map<string, Typeface | undefined>;
  tags: Map<unknown, Tag>;
  /** By the index of the operator that draws them. */
  actualTexts: Map<number, ActualText | undefined>;
  /** The annotations whose own drawing is not read. */
  replaced: Set<string>;
  isVisible(optionalContent: unknown): boolean;
}

export function paint(page: PageContent, zones: Zone[]) {
  const { ops, view, bounds } = page;
  const shapes = noShapes();
  const text = createTypesetter(bounds, zones);
  let state = initialState(view, bounds);
  /** Hidden content is a mask, or in a layer that is switched off. */
  let content: { isHidden?: boolean; tag?: Tag; outer?: typeof content } = {};
  const saved: State[] = [];
  let [index, formDepth, clipsNext, isStretchUnused] = [0, 0, false, false];

  /**
   * Images are not decoded, so PDF.js leaves them out of the operators. But each is drawn as a unit square, stretched
   * to its size: a transformation that is undone with nothing drawn was made for one.
   */
  function noteImage(): void {
    if (isStretchUnused && !content.isHidden) {
      const box = transformBox(state.matrix, UNIT_SQUARE);
      addImage(shapes, box, state.clip, content.tag?.alt);
      text.addStroke(box);
    }
    isStretchUnused = false;
  }

  function restore(): void {
    noteImage();
    state = saved.pop() ?? state;
  }

  function clipTo(corners: number[]): void {
    state.clip = intersection(state.clip, transformBox(state.matrix, corners));
  }

  function constructPath(operator: number, [path]: (Float32Array | null)[], corners: number[]): void {
    if (clipsNext && corners) clipTo(corners);
    if (clipsNext && !isRectangle(path, state.matrix)) state.isOpaque = false;
    clipsNext = false;
    if (operator === ops.endPath) return;
    isStretchUnused = false;
    const { matrix, clip, color, isClear, isOpaque } = state;
    const stroked = operator !== ops.fill && operator !== ops.eoFill;
    // Slides have a transparent box behind each text.
    if (!path || content.isHidden || (isClear && !stroked)) return;
    addPath(shapes, path, { matrix, clip, stroked, isWhite: color === WHITE, alt: content.tag?.alt });
    if (path.length > RECTANGLE_LENGTH) return;
    const box = transformBox(matrix, corners);
    text.addStroke(box);
    // An editor corrects a value by writing on a white patch over it.
    if (!stroked && isOpaque && color === WHITE && isRectangle(path, matrix)) text.cover(intersection(box, clip));
  }

  function beginContent(isHidden: boolean, tag = content.tag): void {
    content = { isHidden: content.isHidden || isHidden, tag, outer: content };
  }

  function endContent(): void {
    content = content.outer ?? content;
  }

  function beginMarkedContent(name: string, properties: unknown): void {
    if (name === 'OC') beginContent(!page.isVisible(properties));
    // A form numbers its content anew.
    else beginContent(false, formDepth > 0 ? undefined : page.tags.get(properties));
  }

  function clip(): void {
    clipsNext = true;
  }

  const setter = (name: keyof State) => (value: unknown) => Object.assign(state, { [name]: value });
  const setFont = (id: string, fontSize: number) =>
    Object.assign(state, { typeface: page.typefaces.get(id), fontSize });

  const handlers: { [Name in keyof typeof ops]?: (...args: never[]) => void } = {
    save: () => saved.push({ ...state }),
    restore,
    transform(...matrix: Matrix) {
      const [a, b, c, d] = matrix;
      // Some producers undo an image's transformation with its inverse.
      if (Math.abs(a * d - b * c) < MAX_INVERSE_SCALE) noteImage();
      state.matrix = multiply(state.matrix, matrix);
      isStretchUnused = Math.max(Math.abs(a), Math.abs(b)) !== 1;
    },
    paintFormXObjectBegin(matrix?: Matrix, corners?: number[]) {
      saved.push({ ...state });
      formDepth++;
      isStretchUnused = false;
      if (matrix) state.matrix = multiply(state.matrix, matrix);
      if (corners) clipTo(corners);
    },
    paintFormXObjectEnd() {
      formDepth--;
      restore();
    },
    beginAnnotation(id: string, _corners: unknown, outer: Matrix, inner: Matrix) {
      state = initialState(multiply(multiply(view, outer), inner), bounds);
      content = { isHidden: page.replaced.has(id) };
    },
    setGState(parameters: [string, never][]) {
      for (const [key, value] of parameters) {
        if (key === 'Font') setFont(value[0], value[1]);
        else if (key === 'ca') state.isClear = value === 0;
        if (key === 'ca' ? value < 1 : key === 'BM' ? value !== 'source-over' : key === 'SMask' && value)
          state.isOpaque = false;
      }
    },
    setFillRGBColor: setter('color'),
    setFillColorN: () => setter('color')('pattern'),
    shadingFill() {
      isStretchUnused = false;
    },
    clip,
    eoClip: clip,
    constructPath,
    beginMarkedContent,
    beginMarkedContentProps: beginMarkedContent,
    endMarkedContent: endContent,
    beginGroup: ({ smask }: { smask?: object }) => beginContent(Boolean(smask)),
    endGroup: endContent,

    setFont,
    setLeading: setter('leading'),
    setCharSpacing: setter('characterSpacing'),
    setWordSpacing: setter('wordSpacing'),
    setHScale: setter('widthPercent'),
    setTextRise: setter('rise'),
    setTextRenderingMode: setter('mode'),
    beginText: text.begin,
    setTextMatrix: text.startLine,
    moveText: text.move,
    setLeadingMoveText(x: number, y: number) {
      state.leading = -y;
      text.move(x, y);
    },
    nextLine: () => text.move(0, -state.leading),
    showText(glyphs: (PdfGlyph | number)[]) {
      isStretchUnused = false;
      if (!content.isHidden) text.show(glyphs, state, content.tag, page.actualTexts.get(index));
    },
  };

  const byCode = new Map(Object.entries(handlers).map(([name, handler]) => [ops[name as keyof typeof ops], handler]));
  for (; index < page.fnArray.length; index++)
    byCode.get(page.fnArray[index] as number)?.(...((page.argsArray[index] ?? []) as never[]));
  noteImage();
  return { shapes, ...text.finish(shapes) };
}

/** Whether a path is a move and three lines, all level or upright on the page. */
function isRectangle(path: Float32Array | null | undefined, matrix: Matrix): boolean {
  if (path?.length !== RECTANGLE_LENGTH || matrix[0] * matrix[1] !== 0) return false;
  return [1, 4, 7].every((at) => path[at] === path[at + 3] || path[at + 1] === path[at + 4]);
}
