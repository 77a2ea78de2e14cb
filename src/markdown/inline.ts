import { formatAddress } from './addresses.js';
import { collapseSpaces } from './characters.js';
import { spanCode } from './code.js';
import { chooseDelimiters, type MarkKind, type Span, spell, type Token } from './emphasis.js';
import { type Context, escapeRanges, type TextRange } from './escape.js';

/** Formatting in force. It outlives a block, so `<b><p>…</p><p>…</p></b>` is bold in both. */
interface Mark {
  kind: MarkKind;
  /** The element that set it. */
  tag: string;
  url: string;
  /** A link around several blocks is written in the first that has text, and is then spent. */
  spent: boolean;
  /** It does not open at an image, which would give its address twice. */
  waitsForText: boolean;
  span: Span | undefined;
}

const BREAKS = { paragraph: '  \n', heading: ' ', cell: '<br>' };
/** Most text is plain, with at most some white space at its ends. */
const NEEDS_CLEANING = /[^\t\n -~]|\S(?:\s{2}|[\t\n])\s*\S/;
/** Site builders fill blank paragraphs with a joiner. */
const FILLER = /^[\u200c-\u200f]{1,3}$/;

/** Gathers the inline content of one block. Marks open only at content, so spaces fall outside them. */
export class InlineRun {
  readonly marks: Mark[] = [];
  /** What parts the next content from the last. A break outweighs a space. */
  wantsSpace = false;
  wantsBreak = false;
  /** Markup to go before the next content, such as a task's box. */
  lead = '';
  /** Counts all content so far, in earlier blocks too. */
  contentCount = 0;
  private tokens: Token[] = [];
  private spans: Span[] = [];
  private innermost: Span | undefined;
  /** Notes a link, and gives the address to write. */
  private readonly onLink: (url: string, text: string) => string;

  constructor(onLink: InlineRun['onLink']) {
    this.onLink = onLink;
  }

  get isEmpty(): boolean {
    return this.tokens.length === 0;
  }

  addText(raw: string): void {
    const text = NEEDS_CLEANING.test(raw) ? collapseSpaces(raw) : raw;
    const words = text.trim();
    this.wantsSpace ||= text[0] !== words[0];
    if (words === '' || (this.isEmpty && FILLER.test(words))) return;
    this.add('text', words);
    this.wantsSpace = text.at(-1) !== words.at(-1);
  }

  add(kind: Token['kind'], value: string): void {
    if (!this.isEmpty) {
      if (this.wantsBreak) this.push('break', ' ');
      else if (this.wantsSpace) this.push('text', ' ');
    }
    this.wantsBreak = this.wantsSpace = false;
    if (this.lead !== '') this.push('markup', this.lead);
    this.lead = '';
    this.contentCount++;
    const isImage = kind === 'markup' && value[0] === '!';
    for (const mark of this.marks) if (!mark.span && !mark.spent && !(mark.waitsForText && isImage)) this.open(mark);
    this.push(kind, value);
  }

  pushMark(kind: MarkKind, tag: string, url = '', waitsForText = false): void {
    this.marks.push({ kind, tag, url, waitsForText, spent: false, span: undefined });
  }

  popMark(): void {
    this.close(this.marks.pop() as Mark);
  }

  private push(kind: Token['kind'], value: string, span?: Span): void {
    const last = this.tokens.at(-1);
    if (last?.kind === kind && (kind === 'text' || kind === 'code')) last.value += value;
    else this.tokens.push({ kind, value, span });
  }

  private open(mark: Mark): void {
    const { kind, url } = mark;
    const last = this.tokens.at(-1);
    if (last?.kind === 'close' && last.span?.kind === kind && last.span.url === url) {
      // `<b>re</b><b>connect</b>` is one span.
      mark.span = this.tokens.pop()?.span;
    } else {
      mark.span = { kind, url, parent: this.innermost, open: this.tokens.length, close: 0 };
      this.spans.push(mark.span);
      this.push('open', '', mark.span);
    }
    this.innermost = mark.span;
  }

  private close(mark: Mark): void {
    if (!mark.span) return;
    mark.span.close = this.tokens.length;
    this.push('close', '', mark.span);
    this.innermost = mark.span.parent;
    mark.span = undefined;
  }

  /** The content so far without any markup. */
  plainText(start = 0, end = this.tokens.length): string {
    let text = '';
    for (const { kind, value, span } of this.tokens.slice(start, end)) if (!span && kind !== 'markup') text += value;
    return text;
  }

  private spellLink(span: Span): void {
    const text = this.plainText(span.open, span.close).trim();
    const address = this.onLink(span.url, text);
    const label = this.tokens[span.open + 1];
    const isBare = text === span.url && span.close === span.open + 2 && /^[a-z]+:[^\s<>`\\]+$/.test(text);
    if (isBare && label?.kind === 'text') {
      label.kind = 'markup';
      spell(this.tokens, span, '<', '>');
    } else spell(this.tokens, span, '[', `](${formatAddress(address)})`);
  }

  /** Ends the block and returns its Markdown. */
  take(context: Context): string {
    const { tokens, spans } = this;
    this.wantsBreak = this.wantsSpace = false;
    if (this.isEmpty) return '';
    for (const mark of this.marks.toReversed()) {
      if (mark.kind === 'link' && mark.span) mark.spent = /\S/.test(this.plainText(mark.span.open));
      this.close(mark);
    }
    for (const span of spans) if (span.kind === 'link') this.spellLink(span);
    for (const token of tokens) {
      if (token.kind === 'code') token.value = spanCode(token.value);
      else if (token.kind === 'break') token.value = BREAKS[context];
    }
    if (spans.length > 0) chooseDelimiters(tokens, spans);
    this.tokens = [];
    this.spans = [];
    return joinTokens(tokens, context);
  }
}

function joinTokens(tokens: Token[], context: Context): string {
  const ranges: TextRange[] = [];
  const delimiters: Record<string, boolean> = {};
  let source = '';
  let inLink = false;
  let afterFootnote = false;
  tokens.forEach(({ kind, value, span }, index) => {
    if (span?.kind === 'link') inLink = kind === 'open';
    else if ((kind === 'open' && value[0] !== '<') || kind === 'math') delimiters[value.charAt(0)] = true;
    // `[^1](x)` would be a link, and `[^1]:` at the start of a line a definition.
    if (afterFootnote && (value[0] === '(' || (value[0] === ':' && ranges.length === 0))) source += '\\';
    afterFootnote = kind === 'markup' && value.startsWith('[^');
    if (kind === 'text') ranges.push({ text: value, start: source.length, end: source.length + value.length, inLink });
    // GitHub finds a formula that touches a word or another formula only in this form.
    const touches =
      kind === 'math' && /[\w$]/.test(`${tokens[index - 1]?.value.at(-1) ?? ''}${tokens[index + 1]?.value[0] ?? ''}`);
    source += touches ? `$${spanCode(value.slice(1, -1))}$` : value;
  });
  return escapeRanges(source, ranges, context, delimiters);
}
