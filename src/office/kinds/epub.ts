import { posix } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { counted } from '../../text/counted.js';
import { prepend } from '../../tree/edit.js';
import type { Element, Node } from '../../tree/nodes.js';
import { findOutermost, hasText } from '../../tree/search.js';
import { BLOCKS, HEADINGS } from '../../tree/tags.js';
import type { Part } from '../archive.js';
import { broken, encrypted } from '../errors.js';
import { readHtml } from '../html.js';
import { listOf, readMetadata } from '../reading.js';
import { idOf, memoize } from '../runs.js';
import { all, attributesOfAll, child, childrenOf, descendantsOf, element, first, textIn } from '../xml.js';

/** A heading this near a chapter's start is its title. An epigraph or a picture may come before it. */
const MAX_BLOCKS_BEFORE_TITLE = 3;
const PICTURE = /\.(?:png|jpe?g|gif|webp)$/i;

/** The title that the table of contents first gives each chapter's file. */
function titlesOf(parts: Part[]): Map<string, string> {
  const entries = parts.flatMap((part) => {
    const root = part.xml();
    const lists = all(root, 'nav');
    const list = lists.find(({ attributes }) => attributes.type === 'toc') ?? lists[0] ?? first(root, 'navMap');
    return all(list, 'a', 'content').map((link) => {
      const { href = '', src = href } = link.attributes;
      return [part.at(src.replace(/#.*/, '')).name, textIn(child(link.parent, 'navLabel') ?? link)] as const;
    });
  });
  return new Map(entries.filter(([, title]) => title).reverse());
}

const levelOf = ({ name }: Element) => (HEADINGS.has(name) ? Number(name[1]) : undefined);
const isInnermostBlock = (node: Element) =>
  BLOCKS.has(node.name) && !childrenOf(node).some(({ name }) => BLOCKS.has(name));

/** Makes a chapter's ids and links unique in the book. Links repeat ids, so these lose the folder that chapters share. */
function linkUp(body: Element, part: Part, folder: string): void {
  const idIn = ({ name }: Part, id?: string) =>
    idOf(posix.relative(`/${folder}`, `/${name}`).replace(/\.x?html?$/, '') + (id ? `-${id}` : ''));
  for (const { name, attributes } of descendantsOf(body)) {
    attributes.id &&= idIn(part, attributes.id);
    if (name !== 'a') continue;
    attributes.name &&= idIn(part, attributes.name);
    if (!attributes.href || URL.canParse(attributes.href)) continue;
    const [file, id = ''] = attributes.href.split('#');
    attributes.href = `#${idIn(file ? part.at(file) : part, percentDecode(id))}`;
  }
  prepend(body, element('span', [], { id: idIn(part) }));
}

export function readEpub(file: Part): Node[] {
  const { reading } = file;
  const main = file.at(first(file.at('META-INF/container.xml').xml(), 'rootfile')?.attributes['full-path']);
  const book = main.xml();
  Object.assign(reading, { source: 'epub', metadata: readMetadata(first(book, 'metadata')) });
  const items = attributesOfAll(book, 'item');
  const hrefOf = new Map(items.map(({ id, href }) => [id, href]));
  const hrefs = new Set(attributesOfAll(book, 'itemref').flatMap(({ idref }) => hrefOf.get(idref) ?? []));
  const spine = Array.from(hrefs, (href) => main.at(href));
  // Fonts are scrambled in many books that have no DRM.
  const locked = attributesOfAll(file.at('META-INF/encryption.xml').xml(), 'CipherReference');
  const lockedNames = new Set(locked.map(({ URI }) => file.at(URI).name));
  if (spine.some(({ name }) => lockedNames.has(name))) throw encrypted();

  const contents = items.filter((item) => /\bnav\b|dtbncx/.test(`${item.properties} ${item['media-type']}`));
  const titles = titlesOf(contents.map(({ href }) => main.at(href)));
  const unread = spine.flatMap(({ exists, name }) => (exists ? [] : name));
  if (unread.length === spine.length) throw broken('damaged: it has no chapters');
  if (unread.length)
    reading.warnings.add(`Left out: ${counted(unread.length, 'chapter')} that could not be read (${listOf(unread)}).`);

  const styleSheetOf = memoize((name: string) => file.at(name).text());
  const chapters = spine.map((part) => {
    const name = encodeURIComponent(posix.basename(part.name));
    const body = readHtml(PICTURE.test(name) ? `<img src="${name}"/>` : part.text(), reading, {
      find: (address) => part.at(address).reader,
      styleSheet: (address) => styleSheetOf(part.at(address).name),
      isXhtml: true,
    });
    return { part, body, levels: findOutermost(body, isInnermostBlock).filter(hasText).map(levelOf) };
  });
  const top = chapters.reduce((least, { levels }) => Math.min(least, levels.find(Boolean) ?? 2), 2);
  return chapters.map(({ part, body, levels }, index) => {
    const hasTitle = levels.slice(0, MAX_BLOCKS_BEFORE_TITLE + 1).some((level, at) => level && (!at || level <= top));
    // A file that the contents do not list goes on with the chapter before it.
    const title = titles.size ? titles.get(part.name) : `Part ${index + 1}`;
    if (title && !hasTitle && hasText(body)) prepend(body, element(`h${top}`, title));
    linkUp(body, part, posix.dirname(spine[0]?.name ?? ''));
    return body;
  });
}
