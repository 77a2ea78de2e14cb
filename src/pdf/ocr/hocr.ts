// From Tesseract's report to the words, rules and pictures that layout works on.
import { decodeXML } from 'entities/decode';
import { type Box, heightOf, isNear, longerSide, shorterSide, widthOf } from '../geometry.js';
import { createLayerBuilder } from '../layer-builder.js';
import { median, sum } from '../lists.js';
import { noShapes } from '../shapes.js';
import type { Layer } from '../types.js';

const ELEMENT = /class='ocrx?_(\w+)'[^>]*? title=["']([^>]*)>([^<]*)/g;
const FONT = { name: '' };
/** Out of 100. A line below this is a texture or a drawing. */
const MIN_CONFIDENCE = 45;
/** From the top of the ascenders to the foot of the descenders is this share of an em. */
const LETTER_HEIGHT = 0.92;
/** Measured sizes that differ by less than this share are one size of type. */
const SIZE_NOISE = 0.13;
/** In points. */
const MAX_RULE_THICKNESS = 12;

interface ScannedLine extends Box {
  words: (Box & { text: string; confidence: number })[];
  /** The baseline, at the line's left end. */
  y: number;
  slope: number;
  size: number;
  isSideways: boolean;
}

export type Scan = ReturnType<typeof parseScan>;

/** In points. `illegible` counts the characters that were not read well and upright, and `legible` is the others' share. */
export function parseScan(hocr: string, scale: number) {
  let bounds = { x0: 0, x1: 0, top: 0, bottom: 0 };
  const [all, rules, images]: [ScannedLine[][], Box[], Box[]] = [[], [], []];
  for (const [, kind, title = '', text = ''] of hocr.matchAll(ELEMENT)) {
    const field = (name: string) => new RegExp(`${name} ([-\\d.e ]+)`).exec(title)?.[1]?.split(' ').map(Number) ?? [];
    const [x0 = 0, top = 0, x1 = 0, bottom = 0] = field('bbox').map((pixels) => pixels / scale);
    const box = { x0, x1, top, bottom };
    const lines = all.at(-1);
    if (kind === 'page') bounds = box;
    else if (kind === 'par') all.push([]);
    else if (kind === 'photo') images.push(box);
    else if (kind === 'separator') rules.push(box);
    else if (kind === 'word') {
      const word = { ...box, text: decodeXML(text).trim(), confidence: field('x_wconf')[0] ?? 0 };
      if (word.text) lines?.at(-1)?.words.push(word);
    } else if (kind !== 'carea') {
      const [slope = 0, drop = 0] = field('baseline');
      const size = (field('x_size')[0] ?? 0) / scale / LETTER_HEIGHT || bottom - top;
      const isSideways = title.includes('textangle');
      lines?.push({ ...box, words: [], y: bottom + drop / scale, slope, size, isSideways });
    }
  }
  const paragraphs = all.map((lines) => lines.filter(isLegible));
  const total = sum(all.flat(), lengthOf);
  const illegible = total - sum(paragraphs.flat(), lengthOf);
  return { bounds, paragraphs, rules, images, illegible, legible: 1 - illegible / (total || 1) };
}

const lengthOf = ({ words }: ScannedLine) => sum(words, ({ text }) => text.length);
const usualSize = (lines: ScannedLine[]) => median(lines.flatMap(({ words, size }) => words.map(() => size)));

const isLegible = (line: ScannedLine) =>
  !line.isSideways &&
  line.words.some(({ text }) => /[\p{L}\p{N}]/u.test(text)) &&
  sum(line.words, ({ text, confidence }) => text.length * confidence) > lengthOf(line) * MIN_CONFIDENCE;

/** Levels a page that was scanned askew. `sizes` gathers the document's sizes of type, so that its pages agree. */
export function toLayer({ bounds, paragraphs, rules }: Scan, sizes: number[]): Layer {
  const lines = paragraphs.flat();
  const slope = median(lines.flatMap(({ words, slope }) => (words.length > 3 ? slope : [])));
  const level = (x: number, y: number) => y - slope * (x - bounds.x1 / 2);
  const plumb = (x: number, y: number) => x + slope * (y - bounds.bottom / 2);
  const snap = (size: number) => {
    const known = sizes.find((other) => isNear(size, other, other * SIZE_NOISE));
    if (!known) sizes.push(size);
    return known ?? size;
  };
  if (lines.length > 0) snap(usualSize(lines));

  const builder = createLayerBuilder(0, bounds, []);
  for (const paragraph of paragraphs) {
    const usual = usualSize(paragraph);
    for (const line of paragraph) {
      const size = snap(isNear(line.size, usual, usual * SIZE_NOISE * 2) ? usual : line.size);
      const half = widthOf(line) / 2;
      const y = level(line.x0 + half, line.y + line.slope * half);
      const words = line.words.toSorted((a, b) => a.x0 - b.x0);
      for (const [index, { text, x0, x1 }] of words.entries()) {
        // The boxes of neighbours may touch.
        const end = Math.max(x0, Math.min(x1, (words[index + 1]?.x0 ?? Infinity) - size * 0.2));
        const glyph = { x0: plumb(x0, y), x1: plumb(end, y), y, style: { font: FONT, size } };
        for (const each of [' ', text]) builder.add({ ...glyph, character: { text: each, rightToLeft: false } });
      }
    }
  }
  const straightened = rules.flatMap((rule) => {
    if (shorterSide(rule) > MAX_RULE_THICKNESS + Math.abs(slope) * longerSide(rule)) return [];
    const middle = [(rule.x0 + rule.x1) / 2, (rule.top + rule.bottom) / 2] as const;
    const [x, y, half] = [plumb(...middle), level(...middle), longerSide(rule) / 2];
    const [across, down] = widthOf(rule) > heightOf(rule) ? [half, 0] : [0, half];
    return { x0: x - across, x1: x + across, top: y - down, bottom: y + down };
  });
  return builder.finish({ ...noShapes(), rules: straightened });
}
