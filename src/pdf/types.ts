// Lengths are in points. x grows along the text and y down the page, however the page or its text is rotated.

export interface Font {
  bold: boolean;
  italic: boolean;
  monospace: boolean;
  math: boolean;
}

/** Where some text stands: `y` is its baseline and `size` its type size. */
export interface Placed {
  x0: number;
  x1: number;
  y: number;
  size: number;
}

/** Glyphs that touch, and share a font, a baseline and a link. */
export interface Word extends Placed {
  text: string;
  font: Font;
  href: string | undefined;
  /** Whether a space comes before it. */
  spaced: boolean;
}

/** Words drawn one after another on a line, with no gap as wide as a gutter. */
export interface Fragment extends Placed {
  words: Word[];
  /** Its place in the order of drawing. */
  order: number;
}

export interface Line extends Placed {
  words: Word[];
  text: string;
}

export interface Box {
  x0: number;
  x1: number;
  top: number;
  bottom: number;
}

/** The lines in a cell, for each cell in each row. */
export type Cells = Line[][][];

/** A table that is drawn with rules. `y` is its top. */
export interface Grid extends Placed {
  cells: Cells;
  order: number;
}

export interface Shapes {
  /** Straight strokes and thin rectangles. */
  rules: Box[];
  /** Small shapes, which may be bullets. */
  dots: Box[];
  /** Filled areas, which may be a table's stripes. */
  shades: Box[];
}

/** The text of a page that runs in one direction. */
export interface Layer extends Shapes {
  fragments: Fragment[];
  bounds: Box;
}

export interface Page {
  number: number;
  /** The one with the most text first. */
  layers: Layer[];
  /** How many glyphs have no known character. */
  unreadable: number;
  /** Whether its content breaks off. */
  isCut: boolean;
  /** Whether an image covers most of it. */
  isPicture: boolean;
}

export interface Paragraph {
  kind: 'paragraph';
  page: number;
  lines: Line[];
  /** The left edge of the column in which it starts. */
  margin: number;
  /** An `entry` belongs to a table of contents or an index. An `aside` stands outside the flow, like a footnote. */
  role: 'text' | 'entry' | 'aside';
  /** A list item's bullet or number, which is also its first word. */
  marker?: string;
  /** Set if it is a heading. */
  level?: number;
}

export interface Code {
  kind: 'code';
  page: number;
  lines: Line[];
  margin: number;
}

interface Table {
  kind: 'table';
  page: number;
  cells: Cells;
}

export type Block = Paragraph | Code | Table;
