import { append, createText, type Element, type Node, textOf } from '../../tree/nodes.js';
import { decodeAnsi } from '../binary.js';
import { equationsOf } from '../equations.js';
import { broken, checkDepth } from '../errors.js';
import { Flow } from '../flow.js';
import { bulletOf } from '../numbering.js';
import { type ParagraphStyle, roleOf } from '../paragraphs.js';
import { metadataOf, type Reading, TRACKED_CHANGES } from '../reading.js';
import { boxOf, isSymbolFont, LEAST_SHIFT, type RunStyle } from '../runs.js';
import type { WordRow } from '../tables.js';
import { all, child, childrenOf, element, first, valueIn } from '../xml.js';
import { UNANSWERED } from './doc.js';

/** What a group inherits. */
interface State extends RunStyle {
  codePage?: number;
  isDeleted?: boolean;
  /** How many bytes stand in for each Unicode character. */
  substitutes: number;
  paragraph: ParagraphStyle & { depth?: number; isItem?: boolean };
}

const TOKEN = /(\\[a-z]+)(-?\d+)? ?|\\'([\da-f]{2})|\\([\s\S])|([{}])|[\r\n]+|([^\\{}\r\n]+)/giy;
const CHARACTERS = new Map(
  Object.entries({
    tab: '\t',
    line: '\n',
    page: '\n',
    column: '\n',
    emdash: '—',
    endash: '–',
    emspace: ' ',
    enspace: ' ',
    qmspace: ' ',
    bullet: '•',
    lquote: '‘',
    rquote: '’',
    ldblquote: '“',
    rdblquote: '”',
    '~': '\xa0',
    _: '-',
  }),
);
const SWITCHES = new Map(
  Object.entries({ b: 'bold', i: 'italic', strike: 'strike', striked: 'strike', v: 'hidden' } as const),
);
const PLAIN = { bold: false, italic: false, strike: false, hidden: false, isDeleted: false, shift: 0 };
/** The code page of each of the font table's character sets. */
const CODE_PAGES: Record<number, number> = {
  77: 10000,
  128: 932,
  129: 949,
  134: 936,
  136: 950,
  161: 1253,
  162: 1254,
  163: 1258,
  177: 1255,
  178: 1256,
  186: 1257,
  204: 1251,
  222: 874,
  238: 1250,
};
const NOT_SHOWN =
  /^(?:colortbl|list(?:override)?table|revtbl|(?:header|footer)[lrf]?|nonshppict|nonesttables|shprslt|[xt]c|xe|pn|ftnsepc?)$/;
const OPTIONAL_AND_SHOWN = /^(?:fldinst|shppict|shpinst|do|ud|nesttableprops)$/;

/** A group is an element named by its first word. A control word is one such as `\b`, with a `val`. Text is still bytes. */
function parse(rtf: string): Element {
  const open: Element[] = [];
  const tokens = new RegExp(TOKEN);
  // Some writers close the outermost group too soon.
  const lastParagraph = rtf.lastIndexOf('\\par');
  const root = element('', []);
  let isClosed = false;
  tokens.lastIndex = rtf.indexOf('{') + 1;
  for (let match = tokens.exec(rtf); match; match = tokens.exec(rtf)) {
    const [, word, val, byte, symbol = '', brace, plain] = match;
    const group = open.at(-1) ?? root;
    const last = group.children.at(-1);
    const text = plain ?? (byte ? String.fromCharCode(Number.parseInt(byte, 16)) : /[\\{}]/.test(symbol) && symbol);
    if (text && last?.type === 'text') last.value += text;
    else if (text) append(group, createText(text));
    else if (brace === '{') {
      checkDepth(open.push(element('', [])));
      append(group, open.at(-1) as Element);
    } else if (brace) {
      isClosed ||= !open.length;
      if (!open.pop() && match.index > lastParagraph) break;
    } else if (word === '\\bin') {
      const start = tokens.lastIndex;
      tokens.lastIndex += Math.max(Number(val) || 0, 0);
      group.attributes.bytes = rtf.slice(start, tokens.lastIndex);
    } else if (word ?? symbol) {
      group.name ||= word?.slice(1) ?? '';
      append(group, element(word ?? `\\${symbol.replace(/[\r\n]/, 'par')}`, [], { val }));
    }
  }
  // Others leave a group open, but none stops in the middle of the text.
  if (!isClosed && !rtf.trimEnd().endsWith('}')) throw broken('cut short: it ends inside a group');
  return root;
}

const isWord = ({ name }: Element) => name[0] === '\\';
const numberIn = (group: Element | undefined, word: string) => Number(first(group, word)?.attributes.val);
const ownText = ({ children }: Element) => children.map((node) => (node.type === 'text' ? node.value : '')).join('');
const newRow = (): Omit<WordRow, 'cells'> => ({ edges: [0], joins: [] });

/** A font is a group, or only ends in a semicolon. */
function readFonts(table: Element | undefined) {
  const fonts = new Map<number, Pick<State, 'font' | 'codePage'>>();
  let [id, codePage]: [number, number?] = [-1];
  const tokens = table?.children.flatMap((node) => (node.type === 'text' || isWord(node) ? node : node.children));
  for (const token of tokens ?? []) {
    if (token.type === 'text') {
      if (/\w/.test(token.value) || !fonts.has(id))
        fonts.set(id, { font: token.value.replace(/;.*/, '').trim(), codePage });
    } else if (token.name === '\\f') [id, codePage] = [Number(token.attributes.val), undefined];
    else if (token.name === '\\fcharset') codePage = CODE_PAGES[Number(token.attributes.val)];
  }
  return fonts;
}

export function readRtf(bytes: Buffer, reading: Reading): Node[] {
  const root = parse(bytes.toString('latin1'));
  const [fonts, codePage] = [readFonts(first(root, 'fonttbl')), numberIn(root, '\\ansicpg') || undefined];
  const usual = { ...PLAIN, ...fonts.get(numberIn(root, '\\deff')) };
  const roles = new Map<number | undefined, ParagraphStyle | undefined>();

  // Kept, since groups that are asked for twice may nest.
  const texts = new Map<Element | undefined, string>();
  function plainText(group: Element | undefined, state: State): string {
    if (group && !texts.has(group)) {
      const lines = readStory(group, { ...state, hidden: false }).map(textOf);
      texts.set(group, lines.join('\n').trim());
    }
    return texts.get(group) ?? '';
  }

  /** RTF spells each element of Office Math as a group. */
  function mathOf(group: Element, state: State): Element[] {
    const name = childrenOf(group)
      .find((word) => /^\\m(?!argin)/.test(word.name))
      ?.name.slice(2);
    const parts = name === 'r' ? [] : childrenOf(group).flatMap((inner) => mathOf(inner, state));
    if (!name) return parts;
    const val = parts.length ? '' : plainText(group, state);
    return [element(name, name === 'r' ? [element('t', val)] : parts, { val })];
  }

  function pictureOf(group: Element, state: State) {
    const { bytes: binary } = group.attributes;
    const read = () => (binary ? Buffer.from(binary, 'latin1') : Buffer.from(ownText(group).replace(/\s/g, ''), 'hex'));
    const described = all(group, 'sp').find((option) => plainText(child(option, 'sn'), state) === 'wzDescription');
    const isBitmap = all(group, '\\pngblip', '\\jpegblip').length;
    return { description: plainText(child(described, 'sv'), state), read: isBitmap ? read : undefined };
  }

  function answerOf(form: Element | undefined, state: State): string | undefined {
    const given = numberIn(form, '\\ffres');
    const choice = given >= 0 && given !== UNANSWERED ? given : numberIn(form, '\\ffdefres') || 0;
    return numberIn(form, '\\fftype') === 1 ? boxOf(choice) : plainText(all(form, 'ffl')[choice], state) || undefined;
  }

  /** The body, a note or a text box. */
  function readStory(story: Element, outer: State): Node[] {
    const flow = new Flow(reading);
    let row = newRow();
    let [label, author]: (string | undefined)[] = [];
    const write = (text: string, state: State) => state.isDeleted || flow.text(text, state);

    function readTokens({ children }: Element, inherited: State): State {
      const state = { ...inherited };
      let skipped = 0;
      for (const token of children) {
        if (token.type === 'text') {
          const text = token.value.slice(skipped);
          // A symbol font's bytes are its own codes.
          const isAnsi = /[\x80-\xff]/.test(text) && !isSymbolFont(state.font);
          write(isAnsi ? decodeAnsi(Buffer.from(text, 'latin1'), state.codePage ?? codePage) : text, state);
        } else if (isWord(token)) readWord(token.name.slice(1), token.attributes.val, state);
        else readGroup(token, state);
        skipped = token.type !== 'text' && token.name === '\\u' ? state.substitutes : 0;
      }
      return state;
    }

    function endParagraph({ paragraph: { depth, isItem, level = 0, ...style } }: State, cellDepth = depth): void {
      label ??= isItem ? '' : undefined;
      flow.endParagraph(label === undefined ? style : { ...style, level, label }, cellDepth);
      label = undefined;
    }

    function readWord(word: string, given: string | undefined, state: State): void {
      const set = (change?: State['paragraph']) =>
        Object.assign(state, { paragraph: { ...state.paragraph, ...change } });
      const [value, isOn, flag] = [Number(given ?? 0), given !== '0', SWITCHES.get(word)];
      if (word === 'deleted' || word === 'revised') reading.warnings.add(TRACKED_CHANGES);
      if (flag) state[flag] = isOn;
      else if (word === 'deleted') state.isDeleted = isOn;
      else if (word === 'u') write(String.fromCharCode(value), state);
      else if (word === 'super' || word === 'up' || word === 'sub' || word === 'dn')
        state.shift = given && value < LEAST_SHIFT ? 0 : word.includes('up') ? 1 : -1;
      else if (word === 'nosupersub') state.shift = 0;
      else if (word === 'uc') state.substitutes = value;
      else if (word === 'f') Object.assign(state, fonts.get(value));
      else if (word === 'plain') Object.assign(state, usual);
      else if (word === 'pard') state.paragraph = {};
      else if (word === 's') set(roles.get(value));
      else if (word === 'outlinelevel') set({ heading: value < 9 ? value + 1 : 0 });
      else if (word === 'ls') set({ isItem: isOn });
      else if (word === 'ilvl') set({ level: value });
      else if (word === 'intbl' || word === 'itap') set({ depth: given ? value : state.paragraph.depth || 1 });
      else if ((word === 'par' || word === 'sect') && !state.isDeleted) endParagraph(state);
      else if (word === 'cell' || word === 'nestcell') {
        endParagraph(state, word === 'cell' ? 1 : Math.max(state.paragraph.depth ?? 0, 2));
        flow.endCell();
      } else if (word === 'row' || word === 'nestrow') flow.endRow(row);
      else if (word === 'trowd') row = newRow();
      else if (word === 'trhdr') row.isHeader = true;
      else if (word === 'trleft') row.edges[0] = value;
      else if (word === 'cellx') row.edges.push(value);
      else if (word === 'clvmrg' || word === 'clmrg')
        row.joins[row.edges.length - 1] = word === 'clmrg' ? 'left' : 'above';
      else write(CHARACTERS.get(word) ?? '', state);
    }

    function readGroup(group: Element, state: State): void {
      const { name } = group;
      const plain = (part: Element | undefined = group) => plainText(part, state);
      if (NOT_SHOWN.test(name) || (state.isDeleted && /^(?:footnote|pict|shp|mmath|field|listtext)$/.test(name)))
        return;
      const [equation] = name === 'mmath' ? all(group, 'moMathPara', 'moMath') : [];
      if (equation) for (const math of mathOf(equation, state).flatMap(equationsOf)) flow.add(math, state);
      else if (name === 'fonttbl') Object.assign(state, usual);
      else if (name === 'stylesheet') {
        for (const style of childrenOf(group))
          roles.set(Number(valueIn(style, '\\s')), roleOf(plain(style).replace(/;$/, '')));
      } else if (name === 'info')
        Object.assign(reading.metadata, metadataOf({ title: plainText(first(group, 'title'), state) }));
      else if (name === 'listtext' || name === 'pntext') {
        const sign = plain();
        label = /^(?!o$).*[\p{L}\p{N}]/u.test(sign) ? sign : bulletOf(sign, sign >= '\uf000' ? 'Wingdings' : '');
      } else if (name === 'footnote') flow.add(reading.notes.footnote(readStory(group, { ...state, ...PLAIN })), state);
      else if (name === 'shptxt' || name === 'dptxbxtext') flow.attach(readStory(group, state));
      else if (name === 'bkmkstart') flow.bookmark(plain());
      else if (name === 'atnauthor') author = plain();
      else if (name === 'atrfstart') flow.beginRange(plain());
      else if (name === 'annotation') flow.comment({ author, text: plain() }, plainText(first(group, 'atnref'), state));
      // A shape keeps its picture among its options.
      else if (name === 'pict' || name === 'sp')
        for (const picture of name === 'sp' ? all(group, 'pict') : [group]) flow.add(pictureOf(picture, state), state);
      else if (name === 'upr') readTokens(first(group, 'ud') ?? group, state);
      // A reader that does not know a group which starts with a star is to skip it.
      else if ((group.children[0] as Element | undefined)?.name !== '\\*' || OPTIONAL_AND_SHOWN.test(name)) {
        const outerRow = row;
        if (name === 'field') flow.beginField(answerOf(first(group, 'formfield'), state));
        if (name === 'fldrslt') flow.beginResult();
        readTokens(group, state);
        if (name === 'field') flow.endField(state);
        if (name === 'nesttableprops') row = outerRow;
      }
    }

    const last = readTokens(story, { ...outer, paragraph: {} });
    if (!flow.isLineEmpty) endParagraph(last);
    return flow.finish();
  }

  return readStory(root, { substitutes: 1, paragraph: {} });
}
