// The indexes of what a reference's pages define.
import { asTitle, type ListedPage, placeInOutline } from '../listing.js';
import { addressIn, dataIn, folderBy, inflated, type Source } from '../source.js';
import { sphinx } from './text-indexes.js';

/** The header's four lines of comment, after which all is compressed. */
const INVENTORY_HEADER = /^# Sphinx inventory version 2\n(?:#.*\n){3}/;
const HEADER_BYTES = 2048;
/** Name, role, priority, address, and the title or `-`. */
const INVENTORY_ENTRY = /^(.{1,300}?) (\w+:\S+) -?\d+ (\S*) (.*)$/gm;

export const sphinxInventory: Source = {
  name: 'objects.inv',
  gives: 'names',
  isFallback: true,
  fileName: /\/objects\.inv$/,
  rootOf: sphinx.rootOf,
  locate: () => ['objects.inv'],
  read({ bytes }, listing) {
    const header = INVENTORY_HEADER.exec(Buffer.from(bytes.subarray(0, HEADER_BYTES)).toString('latin1'))?.[0];
    if (!header) return;
    const entries = inflated(bytes.subarray(header.length)).toString();
    for (const [, name = '', role, address = '', shown] of entries.matchAll(INVENTORY_ENTRY)) {
      const said = { [role === 'std:doc' ? 'title' : 'name']: shown === '-' ? name : shown };
      listing.add(`./${address.replace(/\$$/, () => name)}`, said);
    }
  },
};

export const typedoc: Source = {
  name: 'TypeDoc search index',
  gives: 'names',
  rootOf: folderBy(/\ssrc="([^"<>]*)assets\/search\.js[^"<>]*" id="tsd-search-script/),
  locate: (page) => [addressIn(page, /\ssrc="([^"<>]*)" id="tsd-search-script/)],
  read({ text }, listing) {
    const packed = Buffer.from(/[",]([\w+/=]+)";?\s*$/.exec(text)?.[1] ?? '', 'base64');
    const { rows } = dataIn<{ rows: { name: string; url: string; parent?: string }[] }>(inflated(packed).toString());
    for (const { name, url, parent = '' } of rows)
      listing.add(`../${url}`, url.includes('#') ? { name: `${parent.split('.').pop()}.${name}` } : { title: name });
  },
};

/** Module, package, class and label. */
type JavaItem = { m?: string; p?: string; c?: string; l: string };

/** Members name their class and package, and the index of packages gives the module's folder that each is in. */
export const javadoc: Source = {
  name: 'Javadoc search index',
  gives: 'names',
  rootOf: folderBy(/\bpathtoroot\s*=\s*"([^"]*)/),
  locate: () => ['package-search-index.js'],
  read({ text, textOf }, listing) {
    const modules = new Map(dataIn<JavaItem[]>(text, '[').map(({ l, m }) => [l, m]));
    const members = dataIn<JavaItem[]>(textOf('member-search-index.js'), '[');
    const seen = new Set<string>();
    const once = (address: string, words: string) =>
      seen.has(address + words) ? '' : seen.add(address + words) && words;
    for (const { p: name = '', m: module = modules.get(name), c: type, l: label } of members) {
      if (!name || !type) continue;
      const address = `./${module ? `${module}/` : ''}${name.replaceAll('.', '/')}/${type}.html`;
      listing.add(address, { title: once(address, type), name: once(address, `${type}.${label.split('(', 1)[0]}`) });
    }
  },
};

/** A title, an address, and the entries below it or the name of the script that holds them. */
type TreeEntry = [title: string, address: string | null, below: TreeEntry[] | string | null];

/** Doxygen's tree of contents, which its pages build with scripts. */
export const doxygen: Source = {
  name: 'Doxygen contents',
  gives: 'outline',
  locate: (page) => [addressIn(page, /\ssrc="([^"<>]*navtreedata\.js)"/)],
  read({ text, url }, listing) {
    function list(entries: TreeEntry[], parent?: ListedPage) {
      for (const [title, address, below] of entries) {
        const page = address ? listing.add(address, { name: title }) : undefined;
        if (page) page.title ??= asTitle(title);
        if (page) placeInOutline(page, parent);
        if (Array.isArray(below)) list(below, page ?? parent);
        // A class's own script lists only its members.
        else if (below && !/^(?:class|struct|union|namespace|dir_)|_8\w+$/.test(below)) listing.alsoRead(`${below}.js`);
      }
    }
    const [tree = ''] = text.slice(text.search(/^var \w+ =/m)).split(/^\];/m, 1);
    list(dataIn(`${tree}]`, '['), url.endsWith('navtreedata.js') ? undefined : { url: url.replace(/js$/, 'html') });
  },
};
