import type { Node } from '../tree/nodes.js';
import { checkDepth } from './errors.js';
import { type Comment, EXCERPT_CHARS, onText } from './notes.js';
import { type Block, type Paragraph, type ParagraphStyle, type Run, writeBlocks } from './paragraphs.js';
import { type Drawn, markPicture, type Reading } from './reading.js';
import { addressOf, idOf, isMonospaced, type RunStyle, textAsDrawn } from './runs.js';
import { type WordRow, wordTable } from './tables.js';
import { element } from './xml.js';

const COMPARED = ['bold', 'italic', 'strike', 'shift', 'hidden', 'href'] as const;
const MAX_OPEN_RANGES = 32;
const HIDDEN_TEXT = 'Left out: text that is formatted as hidden. Pass mode "full" to read it.';

/** A field of Word's, in any of its formats: an instruction, and then the result that it last gave. */
interface Field {
  instruction: string;
  isInResult?: boolean;
  hasResult?: boolean;
  href?: string;
  /** A form's tick or chosen entry, which is stored apart from the text. */
  answer?: string;
}

function linkOf(instruction: string): string | undefined {
  const url = /^\s*HYPERLINK\s+(?:\\[hn]\s+)*(?:"([^"]*)"|([^\s\\]\S*))?/i.exec(instruction);
  return url ? addressOf(url[1] ?? url[2], /\\l\s+"([^"]*)"/.exec(instruction)?.[1]) : undefined;
}

/** What Word draws for a field that stores no result. */
function drawField({ instruction, answer }: Field): string {
  const [, word = '', rest = ''] = /^\s*(\w+)\s*(.*)/s.exec(instruction) ?? [];
  const name = word.toUpperCase();
  if (name === 'SYMBOL')
    return textAsDrawn(String.fromCharCode(Number(rest.split(/\s/)[0]) || 0xfffd), /\\f\s*"([^"]*)"/.exec(rest)?.[1]);
  if (name === 'MACROBUTTON') return rest.replace(/^\S+\s*/, '');
  if (name !== 'EQ') return answer ?? (name === 'FORMCHECKBOX' ? '(check box, state not saved)' : '');
  const ruby = /\\s\\up ?\d+\(([^()]*)\)[,;]([^()]*)\)/.exec(rest);
  return ruby ? `${ruby[2]}(${ruby[1]})` : rest.replace(/\\f\(([^(),;]*)[,;]([^()]*)\)/gi, '($1)/($2)');
}

const newParagraph = (): Paragraph => ({ type: 'paragraph', content: [], anchors: [] });

/** Gathers running text, as every format's reader meets it, into paragraphs and tables. */
export class Flow {
  private readonly reading: Reading;
  private blocks: Block[] = [];
  private paragraph = newParagraph();
  /** Blocks that follow the paragraph, such as a text box that is anchored in it. */
  private readonly attached: Node[][] = [];
  private readonly fields: Field[] = [];
  /** The start of the text that each open comment is on. */
  private readonly ranges = new Map<string | undefined, string>();
  /** DOC and RTF have no element for a table. A paragraph says how deep in tables it is, and a row's shape follows it. */
  private readonly tables: { before: Block[]; rows: WordRow[]; cells: Node[][] }[] = [];

  constructor(reading: Reading) {
    this.reading = reading;
  }

  get isLineEmpty(): boolean {
    return !this.paragraph.content.length;
  }

  get field(): Field | undefined {
    return this.fields.at(-1);
  }

  text(given: string, { bold, italic, strike, shift, font, hidden, href: own }: RunStyle = {}): void {
    if (!given) return;
    const { field } = this;
    if (field?.isInResult) field.hasResult = true;
    else if (field) field.instruction += given;
    if (this.isInInstruction) return;
    if (hidden && !this.reading.showsHidden) {
      if (given.trim()) this.reading.warnings.add(HIDDEN_TEXT);
      return;
    }
    const href = this.fields.findLast((open) => open.href)?.href ?? own;
    const run: Run = { type: 'run', text: textAsDrawn(given, font), bold, italic, strike, shift, font, hidden, href };
    this.extendRanges(run.text);
    // Files split a run anywhere.
    const last = this.paragraph.content.at(-1);
    const goesOn = last?.type === 'run' && COMPARED.every((key) => (last[key] || 0) === (run[key] || 0));
    if (goesOn && (last.font === font || isMonospaced(last.font) === isMonospaced(font))) last.text += run.text;
    else this.paragraph.content.push(run);
  }

  /** Something that stands in the line. */
  add(item: Drawn, { hidden, href }: RunStyle = {}): void {
    const isHidden = this.isInInstruction || (hidden && !this.reading.showsHidden);
    const node = item.type ? item : markPicture(item, this.reading, isHidden);
    if (!isHidden) this.paragraph.content.push(href ? element('a', [node], { href }) : node);
  }

  bookmark(name = ''): void {
    this.paragraph.anchors.push(element('span', [], { id: idOf(name) }));
  }

  attach(blocks: Node[]): void {
    this.attached.push(blocks);
  }

  /** Finished blocks, such as a table. */
  insert(blocks: Block[]): void {
    for (const block of blocks) this.blocks.push(block);
  }

  /** A comment is on the text from here. */
  beginRange(id: string | undefined): void {
    if (this.ranges.size < MAX_OPEN_RANGES) this.ranges.set(id, '');
  }

  comment(comment: Comment, rangeId?: string): void {
    this.add(this.reading.notes.comment({ ...comment, place: onText(this.ranges.get(rangeId)) }));
    this.ranges.delete(rangeId);
  }

  beginField(answer?: string): void {
    checkDepth(this.fields.push({ instruction: '', answer }));
  }

  beginResult(): void {
    if (this.field) Object.assign(this.field, { isInResult: true, href: linkOf(this.field.instruction) });
  }

  endField(style: RunStyle): void {
    const field = this.fields.pop();
    if (field && !field.hasResult) this.text(drawField(field), { ...style, font: undefined });
  }

  endParagraph(style: ParagraphStyle = {}, tableDepth = 0): void {
    // Only a condition runs on over paragraphs. Any other field that is left open would swallow the document.
    if (this.field && !this.field.isInResult && !/^\s*IF\b/i.test(this.field.instruction)) this.beginResult();
    this.extendRanges(' ');
    this.enterTables(tableDepth);
    this.insert([Object.assign(this.paragraph, style), ...this.attached.splice(0).flat()]);
    this.paragraph = newParagraph();
  }

  endCell(): void {
    this.tables.at(-1)?.cells.push(writeBlocks(this.blocks.splice(0)));
  }

  endRow({ edges, joins, isHeader }: Omit<WordRow, 'cells'>, tableDepth = this.tables.length): void {
    this.enterTables(tableDepth);
    const { rows, cells } = this.tables.at(-1) ?? { cells: [] };
    const end = cells.length + 1;
    rows?.push({ edges: edges.slice(0, end), joins: joins.slice(0, end), isHeader, cells: cells.splice(0) });
  }

  finish(): Node[] {
    if (!this.isLineEmpty || this.attached.length) this.endParagraph();
    this.enterTables(0);
    return writeBlocks(this.blocks);
  }

  private enterTables(depth: number): void {
    checkDepth(depth);
    while (this.tables.length < depth) {
      this.tables.push({ before: this.blocks, rows: [], cells: [] });
      this.blocks = [];
    }
    for (const { before, rows, cells } of this.tables.splice(Math.max(depth, 0)).reverse()) {
      const blocks = [...wordTable(rows), ...cells.flat(), ...this.blocks];
      this.blocks = before;
      this.insert(blocks);
    }
  }

  private get isInInstruction(): boolean {
    return this.fields.some(({ isInResult }) => !isInResult);
  }

  private extendRanges(text: string): void {
    for (const [id, range] of this.ranges) if (range.length <= EXCERPT_CHARS) this.ranges.set(id, range + text);
  }
}
