import type { Comment } from '../office/notes.js';
import type { Box, Matrix, Placed } from './geometry.js';
import type { Some } from './lists.js';

export interface Font {
  name: string;
  bold?: boolean;
  italic?: boolean;
  monospace?: boolean;
  math?: boolean;
}

/** A block of a tagged PDF's structure tree. All its words share one object. */
export interface Tag {
  /** Set if it is a heading. */
  level?: number;
  cell?: TaggedCell;
  /** The description of a figure. */
  alt?: string;
}

export interface TaggedCell {
  /** All cells of one table share this. */
  table: { rows: number; columns: number };
  row: number;
  column: number;
  rowSpan: number;
  columnSpan: number;
}

/** Glyphs that touch, and share a font, a baseline and a link. */
export interface Word extends Placed {
  text: string;
  font: Font;
  color?: string;
  href?: string;
  tag?: Tag;
  isStruck?: boolean;
  /** Whether its line has been put in the order of reading. */
  isLogical?: boolean;
  /** Those that end at it. */
  comments?: Comment[];
  /** Whether a space comes before it. */
  spaced: boolean;
  /** That of its fragment. */
  order: number;
}

/** Words drawn one after another on a line, with no gap as wide as a gutter. */
export interface Fragment extends Placed {
  words: Some<Word>;
  /** Its place in the order of drawing. */
  order: number;
}

export interface Line extends Placed {
  words: Some<Word>;
  text: string;
}

/** The lines in a cell, for each cell in each row. */
export type Cells = Line[][][];

/** A table that is known from its rules or tags. `y` is its first baseline. */
export interface Grid extends Placed {
  cells: Cells;
  order: number;
}

export type PageItem = Fragment | Grid;

/** A picture or drawing. */
export interface Picture extends Box {
  alt?: string;
}

export interface Shapes {
  /** Straight strokes and thin rectangles. */
  rules: Box[];
  /** Small shapes, which may be bullets. */
  dots: Box[];
  /** Shapes about the size of a letter, which may be boxes and their ticks. */
  marks: (Box & { isTick: boolean })[];
  /** Filled areas, which may be a table's stripes or a chart's bars. */
  shades: (Box & { isWhite: boolean })[];
  /** Shapes that are neither rules nor boxes: the stuff of drawings and of outlined letters. */
  curves: Picture[];
  images: Picture[];
}

/** The text of a page that runs in one direction. */
export interface Layer extends Pick<Shapes, 'rules' | 'dots' | 'shades'> {
  fragments: Fragment[];
  bounds: Box;
  /** How far the text is turned, clockwise. */
  degrees: number;
}

export interface Page {
  number: number;
  /** The one with the most text first. */
  layers: Layer[];
  /** Placed as in the first layer. */
  pictures: Picture[];
  comments: Comment[];
  /** How many glyphs have no known character. */
  unreadable: number;
  /** Whether its content breaks off. */
  isCut: boolean;
  /** Whether whatever it says is in images or outlines, but for a few words. */
  isPicture: boolean;
  /** Whether its text comes from our own OCR. */
  isRecognised?: boolean;
  /** From the file's coordinates to the upright page. */
  view: Matrix;
}

/** Lines, tables and formulas, from top to bottom. */
export interface Column {
  page: number;
  /** Those of the page. */
  bounds: Box;
  rows: Row[];
  x0: number;
  x1: number;
  /** Footnotes, sideways text and running headers interrupt no paragraph. */
  aside: boolean;
  /** Its lines that belong to a table of contents or an index. */
  entries: Set<Line>;
  /** Whether it starts one of the boxes that a slide sets side by side. */
  opensPanel?: boolean;
}

export type Row = Line | Table | Formula;

/** An `entry` belongs to a table of contents or an index. An `aside` stands outside the flow, like a footnote. */
export interface Paragraph {
  kind: 'text' | 'entry' | 'aside' | 'code';
  page: number;
  lines: Some<Line>;
  /** The left edge of the column in which it starts. */
  margin: number;
  /** A list item's bullet or number, which is also its first word. */
  marker?: string;
  /** Set if it is a heading. */
  level?: number;
  /** Whether it starts where running headers and footers stand. */
  isMarginal: boolean;
  opensPanel?: boolean;
}

export interface Table {
  kind: 'table';
  page: number;
  cells: Cells;
}

/** A display formula in two dimensions. Its lines are its pieces, in the order of drawing. */
export interface Formula {
  kind: 'formula';
  page: number;
  lines: Line[];
}

/** Its lines are the labels that it has as text. */
export interface Figure extends Picture {
  kind: 'figure';
  page: number;
  lines: Line[];
  /** Empty if the caption is in the flow of the text. */
  caption: Line[];
}

export type Block = Paragraph | Table | Formula | Figure;
