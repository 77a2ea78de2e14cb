import { createSlugger } from '../document/sections.js';
import { createPacer } from '../scheduling/pacer.js';
import type { Catalog } from './catalog.js';
import { AUTHORITY, type Entry } from './entry.js';

const MAX_SLUG_CHARS = 32;
/** Deeper than this is a chain of pages that each link to the next, and no outline. */
const MAX_DEPTH = 8;
const MOST = 0.8;
const OTHERS = 'Other pages';

/** A page, a caption or a folder, with what the site puts under it. */
export interface OutlineNode {
  entry?: Entry;
  title: string;
  /** The fragment that opens it. Only groups have one. */
  slug?: string;
  children: OutlineNode[];
  /** The pages below it. */
  size: number;
}

export const sizeOf = (nodes: OutlineNode[]): number =>
  nodes.reduce((sum, { size, entry }) => sum + size + (entry ? 1 : 0), 0);

/** The pages in the site's own order and grouping. Those that no list places are grouped by folder. */
export async function outlineOf({ entries, start }: Catalog, shows = ({ isShown }: Entry) => isShown) {
  const pacer = createPacer();
  const root: OutlineNode = { title: '', children: [], size: 0 };
  const rankOf = (entry: Entry) => (entry === start ? -1 : entry.place.authority);
  const shown = entries.filter(shows).sort((a, b) => rankOf(a) - rankOf(b) || a.place.order - b.place.order);
  const hasOutline = shown.some(({ place }) => place.authority < AUTHORITY.none);
  const nodes = new Map<Entry | undefined, OutlineNode>();
  const folderPages = new Map<string, Entry>();
  for (const entry of shown) {
    if (pacer.isDue()) await pacer.pause();
    nodes.set(entry, { entry, title: entry.label, children: [], size: 0 });
    if (entry.form !== 'file') folderPages.set(entry.key, entry);
  }

  const captions = new Map<OutlineNode, Map<string, OutlineNode>>();
  function captioned(parent: OutlineNode, title: string): OutlineNode {
    const own = captions.get(parent) ?? new Map<string, OutlineNode>();
    const node = own.get(title) ?? { title, children: [], size: 0 };
    if (!own.has(title)) parent.children.push(node);
    captions.set(parent, own.set(title, node));
    return node;
  }

  const parents = new Map<Entry, Entry>();
  /** Puts an entry under a page, and gives that page's node, if it can hold the entry. */
  function nest(entry: Entry, parent: Entry | undefined): OutlineNode | undefined {
    let depth = 0;
    for (let step = parent; step; step = parents.get(step)) if (step === entry || ++depth > MAX_DEPTH) return undefined;
    if (!parent || parent === start || !nodes.has(parent)) return undefined;
    parents.set(entry, parent);
    return nodes.get(parent);
  }

  function holderOf(entry: Entry): OutlineNode {
    if (entry === start) return root;
    const { authority, parent, group } = entry.place;
    const listed = nest(entry, parent?.movedTo ?? parent) ?? (authority < AUTHORITY.page ? root : undefined);
    if (listed) return group && group !== listed.title ? captioned(listed, group) : listed;
    const folders = entry.key.replace(/\?.*/, '').split('/').slice(0, -1);
    for (let depth = folders.length; ; depth--) {
      const others = depth ? undefined : hasOutline ? captioned(root, OTHERS) : root;
      const holder = others ?? nest(entry, folderPages.get(`${folders.slice(0, depth).join('/')}?`));
      if (holder) return folders.slice(depth).reduce((above, folder) => captioned(above, `${folder}/`), holder);
    }
  }
  for (const entry of shown) {
    if (pacer.isDue()) await pacer.pause();
    holderOf(entry).children.push(nodes.get(entry) as OutlineNode);
  }

  const slugOf = createSlugger();
  function measure(node: OutlineNode): OutlineNode {
    // A caption over one thing costs a line and groups nothing.
    if (!node.entry && node.children.length === 1) return measure(node.children[0] as OutlineNode);
    if (node.children.length) node.slug = slugOf(node.title.slice(0, MAX_SLUG_CHARS));
    node.children = node.children.map(measure);
    node.size = sizeOf(node.children);
    return node;
  }
  const top = root.children.map(measure);
  root.size = sizeOf(top);
  // Nor does a caption over most of the site, such as a title page's last heading.
  root.children = top.flatMap((node) =>
    !node.entry && node.title !== OTHERS && node.size > MOST * root.size ? node.children : node,
  );
  return root;
}
