// What lies on top of a page (ISO 32000, 12.5): links, the fields of a form, and reviewers' marks.
import type { PDFDocumentProxy } from 'unpdf/pdfjs';
import { type Comment, onText } from '../office/notes.js';
import { type Answer, answerOf, type Field } from './answers.js';
import { logicalWords } from './directions.js';
import {
  type Box,
  boxOf,
  gapBetween,
  isBetween,
  type Matrix,
  midHeight,
  overlap,
  transformBox,
  turnBox,
} from './geometry.js';
import type { Zone } from './layer-builder.js';
import { createLine, wordsOf } from './lines.js';
import { best } from './lists.js';
import type { Layer, Word } from './types.js';

interface Annotation extends Field {
  id: string;
  subtype: string;
  annotationFlags: number;
  rect: number[] | null;
  /** Eight numbers for each marked line. */
  quadPoints?: Float32Array | null;
  url?: string;
  it?: string;
  replyType?: string;
  titleObj?: { str: string };
  contentsObj?: { str: string };
  modificationDate?: string;
  file?: { filename: string };
}

/** A comment, with the lines of text that it marks or else the place of its icon. */
interface Remark extends Comment {
  box: Box;
  marked: Box[];
}

const HIDDEN_OR_NO_VIEW = 2 | 32;
/** These draw only an icon or a mark, which would pass for a figure or a rule. */
const MARKS = /^(?:Text|FreeText|Highlight|Underline|Squiggly|StrikeOut|Caret|FileAttachment)$/;

export async function readAnnotations(pdf: PDFDocumentProxy, number: number, view: Matrix) {
  // Not page.getAnnotations, which parses the page a second time to find each link's text.
  const otherPages = { has: (index: number) => index !== number - 1 } as Set<number>;
  const all = (await pdf.getAnnotationsByType(null as never, otherPages)) as Annotation[] | null;
  const [zones, answers, remarks]: [Zone[], Answer[], Remark[]] = [[], [], []];
  /** Those whose own drawing is not read. */
  const replaced = new Set<string>();
  for (const annotation of all ?? []) {
    const { subtype, url, quadPoints, file } = annotation;
    const box = transformBox(view, annotation.rect ?? [0, 0, 0, 0]);
    if (url && subtype === 'Link') zones.push({ ...box, url });
    if (annotation.annotationFlags & HIDDEN_OR_NO_VIEW || /Link|Popup/.test(subtype)) continue;
    const text = [annotation.contentsObj?.str.trim(), file && `(attached file ${file.filename})`]
      .filter(Boolean)
      .join(' ');
    const answer = annotation.it === 'FreeTextTypeWriter' ? text : answerOf(annotation);
    if (answer !== undefined || MARKS.test(subtype)) replaced.add(annotation.id);
    if (answer) answers.push({ ...box, text: answer });
    const marked: Box[] = [];
    for (let at = 0; quadPoints && at < quadPoints.length; at += 8)
      marked.push(transformBox(view, [...quadPoints.slice(at, at + 2), ...quadPoints.slice(at + 6, at + 8)]));
    if (subtype === 'StrikeOut') zones.push(...(marked.length > 0 ? marked : [box]));
    // The members of a group repeat the text of its first.
    if (!text || answer || subtype === 'Widget' || annotation.replyType === 'Group') continue;
    const date = /\d{8}/.exec(annotation.modificationDate ?? '')?.[0].replace(/(.{4})(..)/, '$1-$2-');
    remarks.push({ author: annotation.titleObj?.str, date, text: text.replace(/\r\n?/g, '\n'), box, marked });
  }
  return { zones, answers, remarks, replaced };
}

/** Gives each comment to the last word that it marks, or to the word nearest its icon. */
export function attachComments(layer: Layer | undefined, remarks: Remark[]): void {
  if (!layer || remarks.length === 0) return;
  const words = wordsOf(layer.fragments);
  for (const remark of remarks) {
    const lines = remark.marked.flatMap((upright) => {
      const box = turnBox(upright, layer.degrees);
      const under = words.filter((word) => overlap(word, box) > 1 && isBetween(word, box.top, box.bottom));
      return under.length > 0 ? createLine(under) : [];
    });
    remark.place = onText(lines.map((line) => createLine(logicalWords(line)).text).join(' '));
    const icon = turnBox(remark.box, layer.degrees);
    const nearness = (word: Word) =>
      -Math.abs(midHeight(word) - icon.top - word.size / 2) * 10 - gapBetween(icon, boxOf(word));
    const word = lines.at(-1)?.words.at(-1) ?? best(words, nearness);
    if (word) word.comments = [...(word.comments ?? []), remark];
  }
}
