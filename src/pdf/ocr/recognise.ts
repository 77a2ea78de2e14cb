// Reads the pages whose text is in pictures.
import { availableParallelism } from 'node:os';
import type { OcrOptions } from '../../document/types.js';
import { PagewellError } from '../../failures/errors.js';
import type { Pixels } from '../../images/pixels.js';
import { createScheduler } from '../../scheduling/scheduler.js';
import { quote } from '../../text/quote.js';
import { openPainter, type Painter } from '../drawing/pdfium.js';
import { boxOf, gapBetween } from '../geometry.js';
import { lengthOf } from '../lines.js';
import { sum } from '../lists.js';
import { findPictures, isBackground } from '../pictures.js';
import { noShapes } from '../shapes.js';
import type { Fragment, Page } from '../types.js';
import { parseScan, type Scan, toLayer } from './hocr.js';
import { openTesseract, type Tesseract } from './tesseract.js';

const MAX_AT_ONCE = 4;
/** Pixels to the point. Tesseract does best at 300 dots per inch. */
const SCALE = 300 / 72;
const MAX_PIXELS = 10_000_000;
const MAX_SIDE = 10_000;
/** A page with a smaller share of legible text may be on its side or upside down. */
const MIN_LEGIBLE = 0.6;
/** Fewer are what OCR sees in any photograph. */
const MIN_CHARACTERS = 12;
/** So many are text, though it cannot be read. */
const MIN_ILLEGIBLE = 200;

export interface Recognition {
  /** The pages for which there was no time. */
  late: number[];
  /** Why pages could not be recognised, and what to do about it. */
  problem?: string;
}

/** Gives each of the pages the text that Tesseract finds on it, until the signal aborts. */
export async function recognise(
  bytes: Uint8Array,
  pages: Page[],
  options: OcrOptions,
  signal: AbortSignal,
): Promise<Recognition> {
  const waiting = new Set(pages);
  const sizes: number[] = [];
  let problem: string | undefined;
  /** The pages of a step that fails are not late, unless time is what it lacked. */
  function giveUp(lost: Page[], error: unknown): void {
    if (signal.aborted) return;
    problem ??= error instanceof PagewellError ? error.message : `A page could not be drawn: ${quote(String(error))}.`;
    for (const page of lost) waiting.delete(page);
  }
  try {
    const tesseract = await openTesseract(options, signal);
    const painter = await openPainter(bytes);
    const scheduler = createScheduler({ places: Math.min(MAX_AT_ONCE, availableParallelism()) });
    const read = async (page: Page) => {
      const scan = await scheduler.run({ group: '', signal }, () => scanPage(painter, page, tesseract, signal));
      adopt(page, scan, sizes);
      waiting.delete(page);
      if (scan.legible < MIN_LEGIBLE && scan.illegible > MIN_ILLEGIBLE)
        problem ??= `Much was illegible. If it is not in ${options.languages.join(' or ')}, the user can set PAGEWELL_OCR_LANGUAGES.`;
    };
    await Promise.all(pages.map((page) => read(page).catch((error) => giveUp([page], error))));
  } catch (error) {
    giveUp(pages, error);
  }
  return { late: [...waiting].map(({ number }) => number), problem };
}

/** As a PGM file. */
function inGrey({ width, height, rgba }: Pixels): Buffer {
  const header = `P5 ${width} ${height} 255\n`;
  const file = Buffer.alloc(header.length + width * height);
  for (let to = file.write(header), from = 0; from < rgba.length; to++, from += 4) {
    file[to] = ((rgba[from] as number) * 5 + (rgba[from + 1] as number) * 9 + (rgba[from + 2] as number) * 2) >> 4;
  }
  return file;
}

async function scanPage(painter: Painter, { number }: Page, tesseract: Tesseract, signal: AbortSignal) {
  const scaleFor = (width: number, height: number) =>
    Math.min(SCALE, Math.sqrt(MAX_PIXELS / (width * height)), MAX_SIDE / Math.max(width, height));
  const read = async (degrees: number) => {
    // What the page has as text is known exactly.
    const pixels = painter.draw(number, { degrees, scaleFor, withoutText: true });
    const [image, dotsPerInch] = [inGrey(pixels), pixels.scale * 72];
    const scan = parseScan(await tesseract.read(image, dotsPerInch), pixels.scale);
    return { ...scan, turn: degrees, findTurn: () => tesseract.findTurn(image, dotsPerInch) };
  };
  const scan = await read(0);
  const degrees = scan.legible < MIN_LEGIBLE ? await scan.findTurn() : 0;
  signal.throwIfAborted();
  const turned = degrees ? await read(degrees) : scan;
  return turned.legible > scan.legible ? turned : scan;
}

/** `turn` is by how many degrees the page was turned clockwise to be read. */
function adopt(page: Page, scan: Scan & { turn: number }, sizes: number[]): void {
  const layer = toLayer(scan, sizes);
  const upright = scan.turn ? undefined : page.layers.find(({ degrees }) => degrees === 0);
  if (sum(layer.fragments, lengthOf) < MIN_CHARACTERS) return;
  // The few words that the page has as text keep their places, unless they lie over their own picture.
  const isNew = (own: Fragment) =>
    layer.fragments.every((other) => gapBetween(boxOf(own), boxOf(other)) > -own.size / 2);
  layer.fragments.push(...(upright?.fragments.filter(isNew) ?? []));

  const { fragments, bounds } = layer;
  const kept = scan.turn ? [] : page.pictures.filter((picture) => !isBackground(picture, fragments, bounds));
  page.pictures = kept.length > 0 ? kept : findPictures({ ...noShapes(), images: scan.images }, layer, bounds);
  layer.degrees = (360 - scan.turn) % 360;
  page.layers = [layer, ...page.layers.filter((other) => other !== upright)];
  page.isPicture = false;
  page.isRecognised = true;
}
