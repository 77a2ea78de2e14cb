import { type Element, type Node, textOf } from '../../tree/nodes.js';
import type { Part } from '../archive.js';
import { readShape } from '../drawings.js';
import { equationsOf } from '../equations.js';
import { Flow } from '../flow.js';
import { parseMime, readHtml } from '../html.js';
import { type Comment, quoteComment } from '../notes.js';
import { listOf, TRACKED_CHANGES } from '../reading.js';
import { addressOf, boxOf, type RunStyle } from '../runs.js';
import { SAME_EDGE, type WordRow, wordTable } from '../tables.js';
import { all, child, childrenOf, element, first, flagIn, valueIn } from '../xml.js';
import { readStyles } from './docx-styles.js';

type ReadInner = (bytes: Buffer) => Promise<Node[] | undefined>;

function answerOf(form: Element | undefined): string | undefined {
  const [box, list] = [child(form, 'checkBox'), child(form, 'ddList')];
  if (box) return boxOf(flagIn(box, 'checked') ?? flagIn(box, 'default'));
  return all(list, 'listEntry')[Number(valueIn(list, 'result') ?? valueIn(list, 'default') ?? 0)]?.attributes.val;
}

function takeFrom<Key, Value>(map: Map<Key, Value>, key: Key): Value | undefined {
  const value = map.get(key);
  map.delete(key);
  return value;
}

/** A part in another format, which Word shows in place. */
async function readChunk(part: Part, readInner: ReadInner): Promise<Node[] | undefined> {
  const bytes = part.bytes();
  if (!bytes) return undefined;
  const start = bytes.toString('latin1', 0, 1000);
  if (/^(?:PK|\{\\rtf)/.test(start)) return readInner(bytes);
  if (/\.txt$/i.test(part.name)) return [element('p', part.text())];
  const html = /^(?:MIME-Version:|Content-Type: multipart)/im.test(start) ? (await parseMime(bytes)).html : part.text();
  return html ? [readHtml(html, part.reading)] : undefined;
}

export async function readDocx(main: Part, root: Element, readInner: ReadInner): Promise<Node[]> {
  const { reading } = main;
  const styles = readStyles(main);
  // These leave their maps as they are placed.
  const notes = new Map<string, () => Node[]>();
  const comments = new Map<string | undefined, Comment>();
  const chunks = new Map<string, Node[]>();

  /** The body, a cell, a note or a text box. */
  function readBlocks(story: Element | undefined, part: Part, outer: RunStyle = {}): Node[] {
    const flow = new Flow(reading);
    function readChildren(parent: Element | undefined, style: RunStyle): void {
      for (const node of childrenOf(parent)) if (!node.name.endsWith('Pr')) read(node, style);
    }

    function readParagraph(paragraph: Element, { hidden }: RunStyle): void {
      const properties = child(paragraph, 'pPr');
      const [{ run, count }, mark] = [styles.paragraph(properties), child(properties, 'rPr')];
      readChildren(paragraph, hidden ? { ...run, hidden } : run);
      // Without its mark, a paragraph runs on into the next and takes no number.
      if (child(mark, 'del') || child(mark, 'moveFrom')) reading.warnings.add(TRACKED_CHANGES);
      else if (!(flow.isLineEmpty && (styles.run(mark, run).hidden || child(properties, 'sectPr'))))
        flow.endParagraph(count());
    }

    function read(node: Element, style: RunStyle): void {
      const { name, attributes } = node;
      const { id } = attributes;
      if (name === 'p') readParagraph(node, style);
      else if (name === 'r') readChildren(node, styles.run(child(node, 'rPr'), style));
      else if (name === 't' || name === 'instrText') flow.text(textOf(node).replace(/\r?\n/g, ' '), style);
      else if (name === 'tab' || name === 'ptab') flow.text('\t', style);
      else if (name === 'br' || name === 'cr') flow.text('\n', style);
      else if (name === 'noBreakHyphen') flow.text('-', style);
      else if (name === 'sym')
        flow.text(String.fromCharCode(Number(`0x${attributes.char}`)), { ...style, font: attributes.font });
      else if (name === 'tbl') flow.insert(wordTable(all(node, 'tr').flatMap((row) => readRow(row, part, style))));
      else if (/^(?:drawing|pict|object)$/.test(name)) readDrawing(node, flow, part, style);
      else if (name === 'oMath' || name === 'oMathPara') for (const math of equationsOf(node)) flow.add(math, style);
      else if (name === 'bookmarkStart') flow.bookmark(attributes.name);
      else if (name === 'altChunk') flow.insert(takeFrom(chunks, part.target(id).name) ?? []);
      else if (name === 'commentRangeStart') flow.beginRange(id);
      else if (name === 'commentReference' && comments.has(id)) flow.comment(takeFrom(comments, id) as Comment, id);
      else if (notes.has(`${name} ${id}`))
        flow.add(reading.notes.footnote(takeFrom(notes, `${name} ${id}`)?.() ?? []), style);
      else if (name === 'hyperlink')
        readChildren(node, { ...style, href: addressOf(part.target(id).name, attributes.anchor) });
      else if (name === 'ruby') {
        readChildren(child(node, 'rubyBase'), style);
        flow.text(`(${all(child(node, 'rt'), 't').map(textOf).join('')})`, style);
      } else if (name === 'fldSimple') {
        flow.beginField();
        flow.text(attributes.instr ?? '');
        flow.beginResult();
        readChildren(node, style);
        flow.endField(style);
      } else if (attributes.fldCharType === 'begin') flow.beginField(answerOf(child(node, 'ffData')));
      else if (attributes.fldCharType === 'separate') flow.beginResult();
      else if (attributes.fldCharType === 'end') flow.endField(style);
      else {
        if (/^(?:ins|del|moveTo|moveFrom)$/.test(name)) reading.warnings.add(TRACKED_CHANGES);
        // Anything unknown, such as a content control or a smart tag, gives its content.
        if (name !== 'del' && name !== 'moveFrom') readChildren(node, style);
      }
    }

    readChildren(story, outer);
    return flow.finish();
  }

  function readRow(row: Element, part: Part, style: RunStyle): WordRow[] {
    const properties = child(row, 'trPr');
    if (child(properties, 'del')) {
      reading.warnings.add(TRACKED_CHANGES);
      return [];
    }
    const cells = all(row, 'tc');
    const columns = [Number(valueIn(properties, 'gridBefore')) || 0];
    const joins = cells.map((cell, index) => {
      const own = child(cell, 'tcPr');
      const goesOn = (name: string) => child(own, name) && valueIn(own, name) !== 'restart';
      columns.push((columns[index] as number) + (Number(valueIn(own, 'gridSpan')) || 1));
      return goesOn('hMerge') ? 'left' : goesOn('vMerge') ? 'above' : undefined;
    });
    const [edges, isHeader] = [columns.map((column) => column * SAME_EDGE), flagIn(properties, 'tblHeader')];
    return [{ cells: cells.map((cell) => readBlocks(cell, part, style)), edges, joins, isHeader }];
  }

  function readDrawing(drawing: Element, flow: Flow, part: Part, style: RunStyle): void {
    const graphics = all(drawing, 'txbxContent', 'pic', 'chart', 'relIds', 'imagedata', 'textpath');
    const [named, program] = [first(drawing, 'docPr'), first(drawing, 'OLEObject')?.attributes.ProgID];
    if (named?.attributes.descr && !graphics.length) flow.add({ description: named.attributes.descr }, style);
    for (const graphic of graphics) {
      const { name, attributes, parent = drawing } = graphic;
      if (name === 'txbxContent') flow.attach(readBlocks(graphic, part, { hidden: style.hidden }));
      else if (name === 'textpath') flow.text(attributes.string ?? '', style);
      else if (name === 'imagedata')
        flow.add(part.target(attributes.id).picture(parent.attributes.alt || (program && `${program} object`)), style);
      else {
        for (const drawn of readShape(name === 'pic' ? graphic : parent, part, [], graphics[1] ? undefined : named)) {
          if (name === 'pic') flow.add(drawn, style);
          else if (drawn.type) flow.attach([drawn]);
        }
      }
    }
  }

  const linesOf = (story: Element | undefined, part: Part) =>
    readBlocks(story, part).map((line) => textOf(line).trim());
  for (const part of main.related('footnotes', 'endnotes')) {
    for (const note of childrenOf(part.xml()))
      notes.set(`${note.name}Reference ${note.attributes.id}`, () => readBlocks(note, part));
  }
  for (const part of main.related('comments')) {
    for (const comment of childrenOf(part.xml())) {
      const { id, author, date } = comment.attributes;
      comments.set(id, { author, date, text: linesOf(comment, part).join('\n') });
    }
  }
  for (const part of main.related('aFChunk')) {
    const nodes = await readChunk(part, readInner);
    if (nodes) chunks.set(part.name, nodes);
    else reading.warnings.add(`Left out: the inserted document ${listOf([part.name])}.`);
  }
  const body = readBlocks(child(root, 'body'), main);
  const margins = (reading.showsHidden || !body.length ? ['header', 'footer'] : []).flatMap((kind) => {
    const lines = new Set(main.related(kind).flatMap((part) => linesOf(part.xml(), part)));
    return [...lines].filter((line) => /\p{L}/u.test(line)).map((line) => element('p', `Page ${kind}: ${line}`));
  });
  return [...body, ...[...comments.values()].map(quoteComment), ...margins];
}
