import type { Link } from '../document/types.js';
import type { Element } from '../tree/nodes.js';
import type { Survey } from './anchors/locate.js';
import { recordAnchors } from './anchors/record.js';
import { BLOCK_HANDLERS } from './blocks.js';
import { writeLinkList } from './link-list.js';
import { writeList } from './list.js';
import { writeMath } from './math.js';
import { PHRASE_HANDLERS } from './phrases.js';
import { writeTable } from './table.js';
import { type WriteOptions, Writer } from './writer.js';

/** An element that is not listed gives its content, as a block if a browser shows it as one. */
const HANDLERS = new Map(
  Object.entries({
    ...BLOCK_HANDLERS,
    ...PHRASE_HANDLERS,
    'ul ol menu dir': writeList,
    table: writeTable,
    '#math': writeMath,
    'head script style template': () => {},
  }).flatMap(([names, handler]) => names.split(' ').map((name) => [name, handler])),
);

/** What a tree was before it was rewritten. */
interface Origin {
  survey: Survey;
  /** Whether extraction took parts out. */
  isExtract: boolean;
  /** The links that it had. */
  links?: Link[];
}

/** Writes a tree as GFM, recording its blocks, headings, links and anchors on the way. */
export function writeMarkdown(root: Element, options: WriteOptions, origin?: Origin) {
  const writer = new Writer(HANDLERS, options);
  writer.visit(root);
  writer.endBlock();
  const links = [...writer.links.values()];
  const anchors = recordAnchors(writer, origin?.survey, origin?.isExtract);
  if (options.links === 'list') writeLinkList(writer, origin?.links ?? []);
  return { markdown: writer.output.text, blocks: writer.output.blocks, headings: writer.headings, links, ...anchors };
}
