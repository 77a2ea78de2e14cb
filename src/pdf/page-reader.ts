import { setImmediate } from 'node:timers/promises';
import type { PDFDocumentProxy } from 'unpdf/pdfjs';
import { createActualTextReader } from './actual-text.js';
import { attachComments, readAnnotations } from './annotations.js';
import { addAnswers, findDrawnChoices } from './answers.js';
import { createTypeface, type PdfFont } from './fonts.js';
import { type Box, extent, isNear, type Matrix, midHeight, overlap, turnBox, widthOf } from './geometry.js';
import { sum } from './lists.js';
import type { PdfJs } from './open.js';
import { type PageContent, paint } from './painter.js';
import { findPictures, isAllPicture } from './pictures.js';
import { readTags, type StructureNode } from './structure.js';
import { rulesAcross } from './table-frames.js';
import type { Layer, Page, Word } from './types.js';

/** In ems. An underline is 0.4 from the middle of the small letters, and an overline further still. */
const STRIKE = { maxOffset: 0.17, maxOverhang: 0.65, minLength: 0.4 };

/**
 * Reads pages from their drawing operators. PDF.js's text API would hide what layout depends on: font names, rules,
 * and where each glyph stands.
 */
export async function createPageReader(pdf: PDFDocumentProxy, { OPS: ops }: PdfJs) {
  const typefaces: PageContent['typefaces'] = new Map();
  const optionalContent = await pdf.getOptionalContentConfig();
  const isVisible = (group: unknown) => !group || optionalContent.isVisible(group);
  const readActualTexts = createActualTextReader(() => pdf.getData());

  return async (number: number): Promise<Page> => {
    const page = await pdf.getPage(number);
    const { fnArray, argsArray } = await page.getOperatorList();
    for (const [id] of argsArray.filter((_, index) => fnArray[index] === ops.dependency)) {
      if (!/^g_d\d+_f|^g_font_error/.test(id) || typefaces.has(id)) continue;
      // A font arrives a few promises after the operators that use it. One that failed is a message, or never comes.
      if (!page.commonObjs.has(id)) await setImmediate();
      const font: PdfFont | string = page.commonObjs.has(id) ? page.commonObjs.get(id) : '';
      typefaces.set(id, typeof font === 'object' ? createTypeface(font) : undefined);
    }
    const { transform, width, height } = page.getViewport({ scale: 1 });
    const view = transform as unknown as Matrix;
    const bounds = { x0: 0, x1: width, top: 0, bottom: height };
    const { zones, answers, remarks, replaced } = await readAnnotations(pdf, number, view);
    const isMarked = fnArray.includes(ops.beginMarkedContentProps);
    const tags = readTags(isMarked ? ((await page.getStructTree().catch(() => null)) as StructureNode) : null);
    const operators = { ops, fnArray, argsArray };
    const actualTexts = isMarked ? await readActualTexts(number, operators) : new Map();
    const content = { ...operators, view, bounds, typefaces, tags, actualTexts, replaced, isVisible };

    const first = paint(content, zones);
    // A rule may be drawn after the text that it strikes, and end within a word.
    const strikes = first.layers.flatMap(findStrikes);
    const { layers, shapes, isScan, unreadable } = strikes.length > 0 ? paint(content, [...zones, ...strikes]) : first;
    page.cleanup();
    const pictures = findPictures(shapes, layers[0], bounds);
    const isPicture = !isScan && isAllPicture(shapes, layers, bounds);
    addAnswers(layers, answers.length > 0 ? answers : findDrawnChoices(shapes.marks, layers[0]), bounds);
    attachComments(layers[0], remarks);
    // PDF.js stops quietly at an error in a page's content.
    const isCut = fnArray.lastIndexOf(ops.beginText) > fnArray.lastIndexOf(ops.endText);
    return { number, view, layers, pictures, comments: remarks, unreadable, isCut, isPicture };
  };
}

/** The rules that cancel text, as upright boxes. A table's or a chart's rule runs on past any text that it crosses. */
function findStrikes({ rules, fragments, degrees }: Layer): Box[] {
  return rulesAcross(rules, 0.3).flatMap(({ at, ...rule }) => {
    const isCrossed = (word: Word) =>
      overlap(word, rule) > 0 && isNear(midHeight(word), at, word.size * STRIKE.maxOffset);
    const words = fragments.flatMap(({ words, y, size }) => (isNear(y, at, size) ? words.filter(isCrossed) : []));
    const size = words[0]?.size ?? Infinity;
    const { x0, x1 } = extent(words);
    const fits = Math.max(x0 - rule.x0, rule.x1 - x1) < Math.max(size * STRIKE.maxOverhang, widthOf(rule) / 10);
    if (!fits || sum(words, (word) => overlap(word, rule)) < Math.max(size * STRIKE.minLength, widthOf(rule) / 2))
      return [];
    return turnBox({ ...rule, top: at - size * 0.6, bottom: at + size * 0.4 }, -degrees);
  });
}
