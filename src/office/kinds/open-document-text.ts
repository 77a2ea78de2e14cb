// The text and shapes that OpenDocument's three kinds of file share.
import { texOfMathml } from '../../html/widgets/math/mathml.js';
import { type Element, type Node, textOf } from '../../tree/nodes.js';
import { findOutermost } from '../../tree/search.js';
import { BLOCKS } from '../../tree/tags.js';
import type { Part } from '../archive.js';
import { openDocumentChart } from '../charts.js';
import { mathOf } from '../equations.js';
import { Flow } from '../flow.js';
import type { Comment } from '../notes.js';
import { type Level, type List, nextItem } from '../numbering.js';
import { type ParagraphStyle, roleOf } from '../paragraphs.js';
import { type Drawn, TRACKED_CHANGES } from '../reading.js';
import { addressOf, boxOf, inherit, memoize, type RunStyle } from '../runs.js';
import { tableOf } from '../tables.js';
import { all, child, childrenOf, descendantsOf, first, paragraphsIn, textIn } from '../xml.js';

type Properties = Element['attributes'];

interface OpenList extends List {
  depth: number;
  /** The open item has yet to show its label. */
  isPending?: boolean;
}

/** Real tables in running text repeat far less. */
const MAX_REPEATS = 64;
/** What holds no text that is shown where it stands. */
const APART = /^(?:note-citation|number|forms|script|binary-data|tracked-changes|.*-decls|.*-source)$/;
const SHAPE =
  /^(?:frame|custom-shape|rect|ellipse|circle|(?:regular-)?polygon|polyline|path|line|connector|caption|measure)$/;

export const repeatsOf = ({ attributes }: Element, what: string): number =>
  Math.max(Number(attributes[`number-${what}`]) || 1, 1);
export const shapesIn = (parent: Element): Element[] =>
  findOutermost(parent, ({ name }) => SHAPE.test(name) || name === 'notes');

export const commentOf = (annotation: Element): Comment => ({
  author: textIn(child(annotation, 'creator')),
  date: textIn(child(annotation, 'date')),
  text: paragraphsIn(annotation),
});

/** The text that an element stands for. */
export function charactersOf(node: Element): string | undefined {
  const { name, attributes } = node;
  if (name === 's') return ' '.repeat(Math.min(Number(attributes.c ?? 1) >>> 0, MAX_REPEATS));
  if (name === 'tab' || name === 'line-break') return name === 'tab' ? '\t' : '\n';
  if (name !== 'fieldmark') return name === 'ruby-text' ? `(${textOf(node)})` : undefined;
  // A form field from Word.
  const values = (key: string) =>
    childrenOf(node).flatMap(({ attributes: { name, value } }) => (name === key ? value : []));
  if (attributes.type?.endsWith('CHECKBOX')) return boxOf(values('Checkbox_Checked')[0] === 'true');
  return values('Dropdown_ListEntry')[Number(values('Dropdown_Selected')[0] ?? 0)] ?? '';
}

function controlText({ name, attributes: { label = '', ...state } }: Element): string {
  if (!/checkbox|radio/.test(name)) return state['current-value'] ?? state.value ?? label;
  return `${boxOf(state['current-state'] === 'checked' || state['current-selected'] === 'true')} ${label}`;
}

/** Repeated tables within one another would multiply. */
const copiesOf = (cell: Element) =>
  Array<Element>(Math.min(repeatsOf(cell, 'columns-repeated'), first(cell, 'table') ? 1 : MAX_REPEATS)).fill(cell);

/** Slides wrap the text of every cell in a list. */
function withoutLoneBullet(content: Node[]): Node[] {
  const [list, more] = content;
  const items = !more && list?.type === 'element' && list.name === 'ul' ? childrenOf(list) : [];
  return items.length === 1 ? (items[0] as Element).children : content;
}

export function createTextReader(file: Part) {
  const { reading } = file;
  /** By family and name. An outline style has the empty name. */
  const styles = new Map<string, Element>();
  const controls = new Map<string | undefined, Element>();
  /** The counters that a later list may go on with, by a list's id and by its style. */
  const chains = new Map<string | undefined, List['counters']>();
  const objects = new Set<string>();
  const outline: List['counters'] = [];
  const comments = new Map<string | undefined, Comment>();

  function addStyles(root: Element | undefined): void {
    for (const style of all(root, 'font-face', 'style', 'list-style', 'outline-style')) {
      const { name = '', family = style.name } = style.attributes;
      styles.set(family === 'outline-style' ? 'list-style ' : `${family} ${name}`, style);
    }
  }

  const resolve = memoize((key: string): Properties => {
    const style = styles.get(key);
    if (!style) return {};
    const { name = '', family, 'parent-style-name': parent, 'list-style-name': list } = style.attributes;
    const role = name.replaceAll('_20_', ' ');
    const own = Object.assign({ list, role: roleOf(role) && role }, ...childrenOf(style).map((one) => one.attributes));
    // A font has two names, of which a style may give either.
    return inherit(resolve(`${family} ${parent}`), { ...own, font: fontOf(own) });
  });
  const propertiesOf = (family: string, name: string | undefined) => resolve(`${family} ${name}`) ?? {};

  function fontOf({ 'font-name': name, 'font-family': family }: Properties = {}): string | undefined {
    return (styles.get(`font-face ${name}`)?.attributes['font-family'] ?? name ?? family)?.replaceAll("'", '');
  }

  function runStyleOf(family: string, name: string | undefined, base?: RunStyle): RunStyle {
    const properties = propertiesOf(family, name);
    const test = (key: string, pattern: RegExp) => (properties[key] ? pattern.test(properties[key]) : undefined);
    const position = properties['text-position']?.replace('super', '1').replace('sub', '-1');
    return inherit(base, {
      bold: test('font-weight', /bold|[6-9]00/),
      italic: test('font-style', /italic|oblique/),
      strike: test('text-line-through-style', /^(?!none)/) ?? test('text-line-through-type', /^(?!none)/),
      hidden: test('display', /none/),
      shift: position ? Math.sign(Number.parseFloat(position)) : undefined,
      font: properties.font,
    });
  }

  const levelsOf = memoize((name: string | undefined) => {
    const levels: Level[] = [];
    for (const level of childrenOf(styles.get(`list-style ${name}`))) {
      const { 'num-prefix': prefix = '', 'num-suffix': suffix = '', ...rest } = level.attributes;
      const depth = Math.min(Number(rest.level) || 1, 10);
      const places = Array.from({ length: depth }, (_, index) => `%${index + 1}`).slice(-(rest['display-levels'] ?? 1));
      const numbers = rest['num-list-format']?.replace(/(%\d+)%/g, '$1') ?? prefix + places.join('.') + suffix;
      levels[depth - 1] = {
        format: rest['num-format']?.split(',')[0],
        template: rest['bullet-char'] ?? numbers,
        start: Number(rest['start-value'] ?? 1),
        font: fontOf(child(level, 'text-properties')?.attributes),
      };
    }
    return levels;
  });

  /** A frame offers its content in several forms, the best first. */
  function readShape(shape: Element): Drawn[] {
    const [content, image] = [childrenOf(shape)[0], child(shape, 'image')];
    if (content?.name === 'table') return readTable(content);
    if (content?.name === 'text-box') return readBlocks(content);
    if (shape.name !== 'frame') return readBlocks(shape);
    const folder = child(shape, 'object')?.attributes.href;
    // An object may name itself.
    const isNew = folder && objects.size < objects.add(folder).size;
    const object = isNew ? file.at(`${folder}/content.xml`).xml() : first(shape, 'math');
    const [chart, tables] = [first(first(object, 'chart'), 'chart'), all(object, 'table')];
    if (object?.name === 'math') return [mathOf(texOfMathml(object), false)];
    if (chart) return [openDocumentChart(chart)];
    if (tables.length) return tables.flatMap(readTable);
    const description = textIn(child(shape, 'desc')) || textIn(child(shape, 'title'));
    return [file.at(image?.attributes.href).picture(description), ...readBlocks(image)];
  }

  function readTable(table: Element): Node[] {
    const boxes = all(table, 'table-row').flatMap((row, top) =>
      childrenOf(row)
        .flatMap(copiesOf)
        .flatMap((cell, left) => {
          const [bottom, right] = [top + repeatsOf(cell, 'rows-spanned'), left + repeatsOf(cell, 'columns-spanned')];
          return cell.name === 'table-cell'
            ? { top, left, bottom, right, nodes: withoutLoneBullet(readBlocks(cell)) }
            : [];
        }),
    );
    return tableOf(boxes, all(child(table, 'table-header-rows'), 'table-row').length);
  }

  function readBlocks(story: Element | undefined): Node[] {
    const flow = new Flow(reading);

    function readList(node: Element, style: RunStyle, outer: OpenList | undefined): void {
      const { id, 'style-name': own, 'continue-list': earlier, 'continue-numbering': goesOn } = node.attributes;
      const name = own ?? propertiesOf('paragraph', first(node, 'p')?.attributes['style-name']).list;
      const counters = outer?.counters ?? chains.get(earlier ?? (goesOn === 'true' ? `style ${name}` : '')) ?? [];
      if (!outer) chains.set(id, counters).set(`style ${name}`, counters);
      const levels = (outer && !own ? outer.levels : levelsOf(name || undefined)) ?? [];
      const list: OpenList = { levels, counters, depth: outer ? outer.depth + 1 : 0 };
      for (const item of childrenOf(node)) {
        const start = item.attributes['start-value'];
        if (start) counters[list.depth] = Number(start) - 1;
        list.isPending = item.name === 'list-item';
        for (const inner of childrenOf(item)) read(inner, style, list);
      }
    }

    function readParagraph(node: Element, outer: RunStyle, list: OpenList | undefined): void {
      const { 'style-name': name, 'outline-level': outlineLevel, 'is-list-header': isUnnumbered } = node.attributes;
      const [properties, run] = [propertiesOf('paragraph', name), runStyleOf('paragraph', name, outer)];
      const style: ParagraphStyle = { ...roleOf(properties.role) };
      readChildren(node, run);
      if (run.hidden && flow.isLineEmpty) return;
      if (node.name === 'h') style.heading = Math.min(Number(outlineLevel) || 1, 10);
      if (list) Object.assign(style, list.isPending ? nextItem(list, list.depth) : { level: list.depth });
      else if (node.name === 'h' && !isUnnumbered && properties.list !== '')
        style.label = nextItem({ levels: levelsOf('') ?? [], counters: outline }, (style.heading ?? 1) - 1).label;
      if (list) list.isPending = false;
      flow.endParagraph(style);
    }

    function readChildren({ children }: Element, style: RunStyle): void {
      for (const node of children) {
        if (node.type === 'element') read(node, style);
        else flow.text(node.value.replace(/[ \t\r\n]+/g, ' '), style);
      }
    }

    /** A comment that has an end is on the text up to that. */
    function readAnnotation(node: Element): void {
      const { name } = node.attributes;
      if (node.name === 'annotation') comments.set(name, commentOf(node));
      const comment = comments.get(name);
      if (node.name === 'annotation' && name && first(node.parent, 'annotation-end')) flow.beginRange(name);
      else if (comment && comments.delete(name)) flow.comment(comment, name);
    }

    function read(node: Element, style: RunStyle, list?: OpenList): void {
      const { name, attributes } = node;
      if (name === 'forms') for (const control of descendantsOf(node)) controls.set(control.attributes.id, control);
      if (name === 'tracked-changes' && childrenOf(node).length) reading.warnings.add(TRACKED_CHANGES);
      if (APART.test(name) || (/^(?:title|desc)$/.test(name) && !/^(?:p|h|span)$/.test(node.parent?.name ?? '')))
        return;
      const characters =
        name === 'control' ? controlText(controls.get(attributes.control) ?? node) : charactersOf(node);
      if (characters !== undefined) flow.text(characters, style);
      else if (SHAPE.test(name)) {
        for (const drawn of readShape(node)) {
          if (drawn.type === 'element' && BLOCKS.has(drawn.name)) flow.attach([drawn]);
          else flow.add(drawn, style);
        }
      } else if (name === 'p' || name === 'h') readParagraph(node, style, list);
      else if (name === 'list') readList(node, style, list);
      else if (name === 'table') flow.insert(readTable(node));
      else if (name === 'span') readChildren(node, runStyleOf('text', attributes['style-name'], style));
      else if (name === 'a') readChildren(node, { ...style, href: addressOf(...(attributes.href ?? '').split('#')) });
      else if (name === 'bookmark' || name === 'bookmark-start') flow.bookmark(attributes.name);
      else if (name === 'note') flow.add(reading.notes.footnote(readBlocks(child(node, 'note-body'))), style);
      else if (name.startsWith('annotation')) readAnnotation(node);
      else {
        // A section, an index, a field or whatever else wraps text.
        const isHidden = (attributes.display === 'none' && name === 'section') || attributes['is-hidden'] === 'true';
        const inner = isHidden ? { ...style, hidden: true } : style;
        if (all(node, 'p', 'h').length) for (const block of childrenOf(node)) read(block, inner, list);
        else readChildren(node, inner);
      }
    }

    for (const node of childrenOf(story)) read(node, {});
    return flow.finish();
  }

  return { addStyles, propertiesOf, runStyleOf, readShape, readBlocks };
}

export type TextReader = ReturnType<typeof createTextReader>;
