import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import type { Attributes } from '../../tree/nodes.js';
import type { TreeConstructor } from './construct.js';
import { ESCAPABLE, FOREIGN, SWALLOWING, type Tag, TEXT_ONLY } from './tags.js';

const [BANG, QUOTE, HASH, APOSTROPHE, SLASH, LESS, EQUALS, GREATER, QUESTION] = [33, 34, 35, 39, 47, 60, 61, 62, 63];
const NAME_SLOTS = 2048;
const [CDATA_START, CDATA_END] = ['<![CDATA[', ']]>'];

const isSpace = (code: number) => code === 32 || code === 10 || code === 9 || code === 13 || code === 12;
const isLetter = (code: number) => (code | 32) >= 97 && (code | 32) <= 122;
const endsName = (code: number) => code <= GREATER && (code === GREATER || code === SLASH || isSpace(code));

const literalText = (text: string) => text.replace(/\r\n?/g, '\n').replaceAll('\0', '');
const decodeText = (text: string) => (/[&\r\0]/.test(text) ? decodeHTML(literalText(text)) : text);

/** Most entities in attributes are the quotation marks of JSON and the ampersands of queries, which need no trie. */
function decodeValue(value: string): string {
  const quoted = value.replace(/&quot;/g, '"');
  return /&(?!amp;)/.test(quoted) ? decodeHTMLAttribute(quoted) : quoted.replace(/&amp;/g, '&');
}

/**
 * The HTML standard's tokenizer for a whole string. Most of a page is scripts, text and quoted values, and jumping
 * over those with `indexOf` is several times as fast as a streaming state machine.
 */
export class Tokenizer {
  private readonly tree: TreeConstructor;
  /** Names seen so far, by a hash of their characters. */
  private readonly names = new Array<Tag | undefined>(NAME_SLOTS).fill(undefined);
  /** The page, or the content of a `noscript`, whose markup cannot run past its end tag. */
  private html = '';
  private inNoscript = false;
  private position = 0;
  private selfClosing = false;
  private nextAmpersand = -1;
  private lastCdataEnd: number | undefined;

  constructor(tree: TreeConstructor) {
    this.tree = tree;
  }

  read(html: string): void {
    this.html = html;
    this.nextAmpersand = -1;
    this.lastCdataEnd = undefined;
    let textStart = 0;
    for (this.position = 0; this.position < html.length; ) {
      const open = html.charCodeAt(this.position) === LESS ? this.position : this.find('<', this.position);
      if (open >= html.length - 1) break;
      const next = html.charCodeAt(open + 1);
      this.position = open + 1;
      if (!isLetter(next) && next !== BANG && next !== QUESTION && (next !== SLASH || open + 2 === html.length))
        continue;
      if (open > textStart) this.tree.text(decodeText(html.slice(textStart, open)));
      if (isLetter(next)) this.readStartTag();
      else if (next === SLASH && isLetter(html.charCodeAt(open + 2))) this.readEndTag();
      else this.readDeclaration();
      textStart = this.position;
    }
    if (textStart < html.length) this.tree.text(decodeText(html.slice(textStart)));
  }

  /** Where `text` next stands, or the end. */
  private find(text: string, from: number): number {
    const at = this.html.indexOf(text, from);
    return at < 0 ? this.html.length : at;
  }

  private skipTo(terminator: string, from: number): string {
    const end = this.find(terminator, from);
    this.position = end + terminator.length;
    return this.html.slice(from, end);
  }

  /** Gives the code of the next character that is no space, or -1 at the end. */
  private skipSpaces(): number {
    for (const { html } = this; this.position < html.length; this.position++) {
      const code = html.charCodeAt(this.position);
      if (code > 32 || !isSpace(code)) return code;
    }
    return -1;
  }

  /** Reads a tag's or an attribute's name. Its first character can be anything. */
  private readName(isAttribute: boolean): Tag {
    const { html, position: start } = this;
    let end = start;
    let hash = 0;
    for (; end < html.length; end++) {
      const code = html.charCodeAt(end);
      if (code <= GREATER && end > start && (endsName(code) || (isAttribute && code === EQUALS))) break;
      hash = (hash * 31 + code) & (NAME_SLOTS - 1);
    }
    this.position = end;
    const known = this.names[hash];
    if (known?.name.length === end - start) {
      let at = start;
      while (at < end && html.charCodeAt(at) === known.name.charCodeAt(at - start)) at++;
      if (at === end) return known;
    }
    const tag = this.tree.tags.get(html.slice(start, end).toLowerCase());
    this.names[hash] = tag;
    return tag;
  }

  private readValue(): string {
    if (this.skipSpaces() !== EQUALS) return '';
    this.position++;
    const first = this.skipSpaces();
    const { html, position: start } = this;
    let value: string;
    if (first === QUOTE || first === APOSTROPHE) value = this.skipTo(first === QUOTE ? '"' : "'", start + 1);
    else {
      while (this.position < html.length) {
        const code = html.charCodeAt(this.position);
        if (code === GREATER || isSpace(code)) break;
        this.position++;
      }
      value = html.slice(start, this.position);
    }
    if (this.nextAmpersand < start) this.nextAmpersand = this.find('&', start);
    return this.nextAmpersand < this.position ? decodeValue(value) : value;
  }

  /** Reads to the end of the tag. Undefined if the page ends first, which voids the tag. */
  private readAttributes(): Attributes | undefined {
    const { html } = this;
    const attributes: Attributes = {};
    this.selfClosing = false;
    while (this.position < html.length) {
      const code = html.charCodeAt(this.position);
      if (endsName(code)) {
        this.position++;
        if (code === GREATER) return attributes;
        this.selfClosing = code === SLASH;
        continue;
      }
      this.selfClosing = false;
      const { name } = this.readName(true);
      const value = this.readValue();
      // Most attributes are these two, and a store by a fixed name is much the quicker.
      if (name === 'class') attributes.class ??= value;
      else if (name === 'href') attributes.href ??= value;
      // Names that start with `#` are reserved for later stages' own notes.
      else if (code !== HASH) attributes[name] ??= value;
    }
    return undefined;
  }

  private readEndTag(): void {
    this.position++;
    const tag = this.readName(false);
    if (this.skipSpaces() === GREATER) this.position++;
    else if (!this.readAttributes()) return;
    this.tree.endTag(tag);
  }

  private readStartTag(): void {
    const { tree } = this;
    const tag = this.readName(false);
    const attributes = this.readAttributes();
    if (!attributes) return;
    const opened = tree.startTag(tag, attributes, this.selfClosing);
    const { name, categories } = tag;
    if (!opened || opened.categories & FOREIGN) return;
    if (categories & SWALLOWING && this.isLeftOpen(name)) tree.endTag(tag);
    else if (categories & TEXT_ONLY) tree.text(this.readText(tag));
    else if (name === 'plaintext') {
      tree.text(this.html.slice(this.position));
      this.position = this.html.length;
    }
    // The first end tag ends the outer element too, so there is none to look for inside.
    else if (name === 'noscript' && !this.inNoscript) this.readNoscript();
  }

  private readNoscript(): void {
    const { html, position, nextAmpersand, lastCdataEnd } = this;
    const end = this.findEndTag('noscript', position);
    this.inNoscript = true;
    this.read(html.slice(position, end));
    Object.assign(this, { html, position: end, nextAmpersand, lastCdataEnd, inNoscript: false });
  }

  /**
   * A browser ignores the slash of `<iframe />` and shows nothing of what follows. Its author meant it to be empty,
   * unless its end tag comes before the next of its kind.
   */
  private isLeftOpen(name: string): boolean {
    if (name !== 'iframe' && !this.selfClosing) return false;
    const next = new RegExp(`</?${name}[\\s/>]`, 'gi');
    next.lastIndex = this.position;
    const tag = next.exec(this.html);
    return !tag || (this.selfClosing && tag[0][1] !== '/');
  }

  /** Whether a CDATA section starts here, and also ends. */
  private startsCdata(at: number): boolean {
    if (!this.html.startsWith(CDATA_START, at)) return false;
    this.lastCdataEnd ??= this.html.lastIndexOf(CDATA_END);
    return this.lastCdataEnd > at;
  }

  private readCdata(at: number): string {
    return literalText(this.skipTo(CDATA_END, at + CDATA_START.length));
  }

  /** Reads the content of a script, title or the like. In XML, its CDATA sections may hold anything. */
  private readText({ name, categories }: Tag): string {
    const { html } = this;
    const decode = categories & ESCAPABLE ? decodeText : String;
    let text = '';
    while (this.tree.isXml) {
      const marks = new RegExp(`<!\\[CDATA\\[|</${name}[\\s/>]|$`, 'gi');
      marks.lastIndex = this.position;
      const at = marks.exec(html)?.index ?? html.length;
      if (!this.startsCdata(at)) break;
      text += decode(html.slice(this.position, at)) + this.readCdata(at);
    }
    const start = this.position;
    this.position = name === 'script' ? this.findScriptEnd(start) : this.findEndTag(name, start);
    return text + decode(html.slice(start, this.position));
  }

  private findEndTag(name: string, from: number): number {
    const { html } = this;
    for (let at = html.indexOf('</', from); at >= 0; at = html.indexOf('</', at + 2)) {
      const end = at + 2 + name.length;
      if (end < html.length && endsName(html.charCodeAt(end)) && html.slice(at + 2, end).toLowerCase() === name)
        return at;
    }
    return html.length;
  }

  /** Inside `<!--`, a script may hold a whole `<script></script>` pair, as old `document.write` calls do. */
  private findScriptEnd(from: number): number {
    const { html } = this;
    const end = this.findEndTag('script', from);
    if (!html.slice(from, end).includes('<!--')) return end;
    const marks = /<!(?=--)|-->|<\/?script[\t\n\f\r />]/gi;
    marks.lastIndex = from;
    let state: 'plain' | 'commented' | 'nested' = 'plain';
    for (let mark = marks.exec(html); mark; mark = marks.exec(html)) {
      if (mark[0] === '-->') state = 'plain';
      else if (mark[0] === '<!') state = state === 'plain' ? 'commented' : state;
      else if (mark[0][1] !== '/') state = state === 'plain' ? state : 'nested';
      else if (state === 'nested') state = 'commented';
      else return mark.index;
    }
    return html.length;
  }

  /** A comment, CDATA section, doctype or processing instruction. */
  private readDeclaration(): void {
    const { html, position, tree } = this;
    if (html.startsWith('!--', position)) {
      const closer = /--!?>/g;
      // `<!-->` and `<!--->` are whole comments.
      closer.lastIndex = position + (html.startsWith('>', position + 3) || html.startsWith('->', position + 3) ? 1 : 3);
      const end = closer.exec(html);
      this.position = end ? closer.lastIndex : html.length;
      tree.comment(html.slice(position + 3, end?.index));
    } else if (
      tree.isXml ? this.startsCdata(position - 1) : tree.isIn(FOREIGN) && html.startsWith(CDATA_START, position - 1)
    ) {
      tree.text(this.readCdata(position - 1));
    } else this.skipTo('>', position);
  }
}
