import type { Node } from '../../tree/nodes.js';
import {
  ART,
  type ArtRecord,
  allOfType,
  bodyOf,
  Cursor,
  optionsOf,
  pictureOf,
  recordAt,
  type Streams,
  salvage,
  stringIn,
  warnOfObjects,
} from '../binary.js';
import { broken, encrypted } from '../errors.js';
import { Flow } from '../flow.js';
import type { Comment } from '../notes.js';
import { levelLike, slideCounter } from '../numbering.js';
import { placeDrawn, type Reading } from '../reading.js';
import { fitInto, type Shape, writeSlides } from '../slides.js';
import { type Area, tableOf } from '../tables.js';

// Offsets and numbers are those of [MS-PPT].
const TYPES = {
  slide: 0x3ef,
  slideEntry: 0x3f3,
  showInfo: 0x3f9,
  placeholder: 0xbc3,
  outlineText: 0xf9e,
  textHeader: 0xf9f,
  wideText: 0xfa0,
  textStyles: 0xfa1,
  narrowText: 0xfa8,
  numbering: 0xfac,
  font: 0xfb7,
  string: 0xfba,
  object: 0xfc3,
  linkId: 0xfd3,
  link: 0xfd7,
  numberField: 0xfd8,
  linkRange: 0xfdf,
  slideList: 0xff0,
  action: 0xff3,
  tagData: 0x138b,
  comment: 0x2ee0,
  commentTime: 0x2ee1,
  groupArea: 0xf009,
  textBox: 0xf00d,
  childAnchor: 0xf00f,
  anchor: 0xf010,
};
const ENCRYPTED = 0xf3d1c4df;
const TABLE_OPTION = 0x39f;
/** Kinds of text, and of placeholder. */
const [TITLES, BODIES, MARGINS] = [
  [0, 6],
  [1, 7, 8],
  [7, 8, 9, 10],
];
/** A style's mask says which properties follow: each one's bits, and its size. */
const PARAGRAPH = {
  bullet: [0xf, 2],
  sign: [0x80, 2],
  font: [0x10, 2],
  size: [0x40, 2],
  colour: [0x20, 4],
  align: [0x800, 2],
  leading: [0x1000, 2],
  before: [0x2000, 2],
  after: [0x4000, 2],
  margin: [0x100, 2],
  indent: [0x400, 2],
  tabSize: [0x8000, 2],
  tabs: [0x100000, 2],
  baseline: [0x10000, 2],
  wrap: [0xe0000, 2],
  direction: [0x200000, 2],
};
const CHARACTER = {
  flags: [0xffff, 2],
  font: [0x10000, 2],
  asian: [0x200000, 2],
  ansi: [0x400000, 2],
  symbol: [0x800000, 2],
  size: [0x20000, 2],
  colour: [0x40000, 4],
  shift: [0x80000, 2],
};
const NUMBERING = { picture: [0x800000, 2], isNumbered: [0x2000000, 2], scheme: [0x1000000, 4] };
const FIRST_LABELS = 'a. A. 1) 1. (i) i) i. I. (a) a) (A) A) (1) 1 (I) I)'.split(' ');

function masked<Name extends string>(cursor: Cursor, layout: Record<Name, number[]>) {
  const mask = cursor.number(4);
  const values: Partial<Record<Name, number>> = {};
  for (const [name, [bits = 0, size = 0]] of Object.entries<number[]>(layout)) {
    if (mask & bits) values[name as Name] = cursor.number(size);
    if (name === 'tabs') cursor.bytes(4 * (values[name as Name] ?? 0));
  }
  return { mask, ...values };
}

function nextLevel(cursor: Cursor) {
  const { isNumbered, scheme = 0x10003 } = masked(cursor, NUMBERING);
  masked(cursor, { more: [0x100000, 4] });
  masked(cursor, { direction: [0x40, 2] });
  return isNumbered ? levelLike(FIRST_LABELS[scheme & 0xffff] ?? '1.', scheme >> 16) : undefined;
}

function areaIn(bytes: Buffer | undefined, isTopFirst = false): Area | undefined {
  if (!bytes) return undefined;
  const size = bytes.length < 16 ? 2 : 4;
  const [a = 0, b = 0, right = 0, bottom = 0] = [0, 1, 2, 3].map((index) => bytes.readIntLE(index * size, size));
  return { left: isTopFirst ? b : a, top: isTopFirst ? a : b, right, bottom };
}

const areaOf = (shape: ArtRecord | undefined) =>
  areaIn(bodyOf(shape?.children, TYPES.childAnchor)) ?? areaIn(bodyOf(shape?.children, TYPES.anchor), true);

const stringOf = ({ children }: ArtRecord, wanted: number) =>
  stringIn(children.find(({ type, instance }) => type === TYPES.string && instance === wanted)?.body);

function commentOf(comment: ArtRecord): Comment {
  const time = bodyOf(comment.children, TYPES.commentTime);
  const date = time && [4, 6, 10].map((at) => String(time.readUInt16LE(at)).padStart(2, '0')).join('-');
  return { author: stringOf(comment, 0), date, text: stringOf(comment, 1).replaceAll('\r', '\n') };
}

/** Where each object stands, by its id. Each save adds a directory, and the newest counts. */
function directoryOf(stream: Buffer, lastEdit: number): Map<number, number> {
  const places = new Map<number, number>();
  for (let edit = lastEdit; edit > 0; ) {
    for (const cursor = new Cursor(recordAt(stream, stream.readUInt32LE(edit + 20)).body); !cursor.isAtEnd; ) {
      const entry = cursor.number(4);
      for (const [step, place] of cursor.list(() => cursor.number(4), entry >>> 20).entries())
        if (!places.has((entry & 0xfffff) + step)) places.set((entry & 0xfffff) + step, place);
    }
    // Some saves name themselves as the one before.
    const earlier = stream.readUInt32LE(edit + 16);
    edit = earlier < edit ? earlier : stream.lastIndexOf(stream.subarray(edit, edit + 8), edit - 1);
  }
  return places;
}

export function readPpt(stream: Buffer, streams: Streams, reading: Reading): Node[] {
  const user = new Cursor(streams('Current User').subarray(12));
  if (user.number(4) === ENCRYPTED) throw encrypted();
  const lastEdit = user.number(4);
  const places = directoryOf(stream, lastEdit < stream.length ? lastEdit : 0);
  const objectAt = (id: number) => recordAt(stream, places.get(id) ?? stream.length, TYPES.tagData).children;
  const top = objectAt(new Cursor(stream.subarray(lastEdit + 24)).number(4));
  if (!top.length) throw broken('damaged, or from before PowerPoint 97: it lists no slides');
  const [entries, pictures] = [allOfType(top, ART.entry), streams('Pictures')];
  const fonts = allOfType(top, TYPES.font).map(({ body }) => stringIn(body));
  const idOf = (link: ArtRecord) => new Cursor(bodyOf(link.children, TYPES.linkId)).number(4);
  const links = new Map(allOfType(top, TYPES.link).map((link) => [idOf(link), stringOf(link, 1)]));
  warnOfObjects(allOfType(top, TYPES.object).length, reading);

  /** `records` are those of one text: its header, characters, styles and links. */
  function readText(records: ArtRecord[], numbering: Buffer | undefined): Node[] {
    const [wide, narrow] = [bodyOf(records, TYPES.wideText), bodyOf(records, TYPES.narrowText)];
    const text = `${wide?.toString('utf16le') ?? narrow?.toString('latin1') ?? ''}\r`;
    // A lone star stands for a field, such as the slide's number.
    if (text.length <= 2 && bodyOf(records, TYPES.numberField)) return [];
    const cursor = new Cursor(bodyOf(records, TYPES.textStyles));
    function perCharacter<Style>(read: () => Style): (Style | undefined)[] {
      const styles: Style[] = [];
      for (let start = 0; start < text.length && !cursor.isAtEnd; start = styles.length) {
        styles.length = Math.min(start + cursor.number(4), text.length);
        styles.fill(read(), start);
      }
      return styles;
    }
    const paragraphs = perCharacter(() => ({ depth: Math.min(cursor.number(2), 8), ...masked(cursor, PARAGRAPH) }));
    const characters = perCharacter(() => masked(cursor, CHARACTER));
    const hrefs: (string | undefined)[] = Array(text.length);
    for (const [index, { type, body }] of records.entries()) {
      const action = type === TYPES.linkRange ? bodyOf(records[index - 1]?.children, TYPES.action) : undefined;
      const href = action && links.get(action.readUInt32LE(4));
      if (href?.includes(':')) hrefs.fill(href, body.readUInt32LE(0), body.readUInt32LE(4));
    }
    const [flow, count, levels] = [new Flow(reading), slideCounter(), new Cursor(numbering).list(nextLevel)];
    const isBody = BODIES.includes(bodyOf(records, TYPES.textHeader)?.[0] ?? -1);
    for (const { 0: line, index: start } of text.matchAll(/[^\r]*\r/g)) {
      for (let at = start; at < start + line.length - 1; at++) {
        const [character, { flags = 0, shift = 0, font = -1, symbol = font }] = [text.charAt(at), characters[at] ?? {}];
        const style = { bold: !!(flags & 1), italic: !!(flags & 2), shift: Math.sign(shift << 16), href: hrefs[at] };
        flow.text(character.replace('\v', '\n'), { ...style, font: fonts[character >= '\uf000' ? symbol : font] });
      }
      const { depth = 0, mask = 0, bullet = 0, sign = 0, font = -1 } = paragraphs[start] ?? {};
      const numbered = levels[((characters[start]?.flags ?? 0) >> 10) & 15];
      const level = numbered ?? { template: String.fromCharCode(sign), font: fonts[font] };
      flow.endParagraph(flow.isLineEmpty ? {} : count(depth, (mask & 1 ? bullet & 1 : isBody) ? level : undefined));
    }
    return flow.finish();
  }

  /** `outline` has the texts that the list of slides keeps for this one's placeholders. */
  function readShapes(records: ArtRecord[], outline: ArtRecord[][]): Shape[] {
    return records.flatMap((record): Shape | Shape[] => {
      const { type, children } = record;
      if (type === ART.group) {
        const [own, shapes] = [children[0], readShapes(children.slice(1), outline)];
        if (!optionsOf(own).get(TABLE_OPTION))
          return fitInto(shapes, areaIn(bodyOf(own?.children, TYPES.groupArea)), areaOf(own));
        // A table is a group of boxes, which may overlap by a unit, and of lines for their borders.
        const cells = shapes.flatMap(({ area, content }) =>
          area && area.right > area.left && area.bottom > area.top
            ? { ...area, bottom: area.bottom - 1, nodes: placeDrawn(content, reading) }
            : [],
        );
        return { content: tableOf(cells), area: areaOf(own) };
      }
      if (type !== ART.shape) return readShapes(children, outline);
      if (MARGINS.includes(bodyOf(children, TYPES.placeholder)?.[4] ?? 0)) return [];
      const inOutline = outline[bodyOf(children, TYPES.outlineText)?.readUInt32LE(0) ?? -1];
      const text = inOutline ?? allOfType(children, TYPES.textBox)[0]?.children ?? [];
      const picture = pictureOf(record, entries, pictures);
      return {
        content: [...(picture ? [picture] : []), ...readText(text, bodyOf(children, TYPES.numbering))],
        area: areaOf(record),
        isTitle: TITLES.includes(bodyOf(text, TYPES.textHeader)?.[0] ?? -1),
      };
    });
  }

  function pagesOf(list: number) {
    const pages: { id: number; page: ArtRecord[]; outline: ArtRecord[][] }[] = [];
    const listed = top.find(({ type, instance }) => type === TYPES.slideList && instance === list);
    for (const record of listed?.children ?? []) {
      if (record.type === TYPES.slideEntry)
        pages.push({ id: record.body.readUInt32LE(12), page: objectAt(record.body.readUInt32LE(0)), outline: [] });
      else if (record.type === TYPES.textHeader) pages.at(-1)?.outline.push([record]);
      else pages.at(-1)?.outline.at(-1)?.push(record);
    }
    return pages;
  }

  const notePages = new Map(pagesOf(2).map((notes) => [notes.id, notes]));
  const slides = pagesOf(0).map(({ page, outline }, index) => {
    const read = <Item>(items: () => Item[]) => salvage(`slide ${index + 1}`, reading, items) ?? [];
    if (!page.length) reading.warnings.add(`Slide ${index + 1} is damaged and was left out.`);
    const notes = notePages.get(new Cursor(bodyOf(page, TYPES.slide)?.subarray(16)).number(4));
    return {
      shapes: read(() => readShapes(page, outline)),
      isHidden: Boolean((bodyOf(page, TYPES.showInfo)?.[10] ?? 0) & 4),
      notes: read(() => (notes ? readShapes(notes.page, notes.outline) : [])),
      comments: read(() => allOfType(page, TYPES.comment).map(commentOf)),
    };
  });
  return writeSlides(slides, reading);
}
