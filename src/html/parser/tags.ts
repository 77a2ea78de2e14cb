/** The HTML standard's categories of elements, as bits. */
export const SPECIAL = 1 << 0;
export const VOID = 1 << 1;
export const FORMATTING = 1 << 2;
/** End tags and implied end tags do not reach past it. */
export const SCOPE = 1 << 3;
/** Formatting left open outside does not carry into it. */
export const MARKER = 1 << 4;
export const CLOSES_PARAGRAPH = 1 << 5;
export const HEADING = 1 << 6;
export const TABLE_PART = 1 << 7;
/** Holds only table parts; other content is moved before the table. */
export const TABLE_FRAME = 1 << 8;
export const HEAD_CONTENT = 1 << 9;
/** Its content is text, in which an `ESCAPABLE` one has entities. */
export const TEXT_ONLY = 1 << 10;
export const ESCAPABLE = 1 << 11;
/** Ends any SVG or MathML that is open. */
export const LEAVES_FOREIGN = 1 << 12;
export const FOREIGN = 1 << 13;
export const BUTTON = 1 << 14;
export const LIST = 1 << 15;
export const TABLE_SCOPE = 1 << 16;
export const ROW_GROUP = 1 << 17;
/** Its content is not shown as part of the page. */
export const SWALLOWING = 1 << 18;

const HEADINGS = 'h1 h2 h3 h4 h5 h6';
const CONTAINERS = `address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption figure
  footer form header hgroup hr li listing main menu nav ol p plaintext pre search section summary table ul xmp ${HEADINGS}`;
const TABLE_PARTS = 'caption col colgroup tbody td tfoot th thead tr';
const VOIDS = 'area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr';
const UNSHOWN_TEXTS = 'iframe noembed noframes script style textarea title';
// A browser that runs scripts reads `noscript` as text, so nothing in it can disturb the page around it.
const MARKERS = 'applet caption marquee noscript object td template th';

const MEMBERS: [number, string][] = [
  [SPECIAL, 'body button head html select'],
  [SPECIAL | VOID, VOIDS],
  [SPECIAL | SCOPE | MARKER, MARKERS],
  [SPECIAL | CLOSES_PARAGRAPH, CONTAINERS],
  [SPECIAL | TABLE_PART, TABLE_PARTS],
  [SPECIAL | TEXT_ONLY, `${UNSHOWN_TEXTS} xmp`],
  [ESCAPABLE, 'textarea title'],
  [SWALLOWING, `${UNSHOWN_TEXTS} noscript video audio canvas select`],
  [FORMATTING, 'a b big code em font i nobr s small strike strong tt u'],
  [SCOPE, 'html table'],
  [BUTTON, 'button'],
  [LIST, 'ol ul'],
  [TABLE_SCOPE, 'table template'],
  [HEADING, HEADINGS],
  [TABLE_FRAME, 'colgroup table tr'],
  [TABLE_FRAME | ROW_GROUP, 'tbody tfoot thead'],
  [HEAD_CONTENT, 'base basefont bgsound link meta noframes noscript script style template title'],
  [
    LEAVES_FOREIGN,
    `b big blockquote body br center code dd div dl dt em embed head hr i img li listing menu meta nobr ol p pre ruby s
    small span strike strong sub sup table tt u ul var ${HEADINGS}`,
  ],
];
const CATEGORIES = new Map<string, number>();
for (const [bits, names] of MEMBERS)
  for (const name of names.split(/\s+/)) CATEGORIES.set(name, (CATEGORIES.get(name) ?? 0) | bits);

/** SVG and MathML elements whose content is HTML again. */
const HOLDS_HTML = /^(?:foreignobject|desc|title|mi|mo|mn|ms|mtext|annotation-xml)$/;

/** One for each name of an element or attribute in a page. */
export interface Tag {
  readonly name: string;
  readonly categories: number;
  /** How many are open, which settles most searches of the stack without one. */
  open: number;
  /** The same name in SVG or MathML. */
  foreign: Tag | undefined;
}

export function foreignOf(tag: Tag): Tag {
  const { name } = tag;
  tag.foreign ??= {
    name,
    categories: HOLDS_HTML.test(name) ? FOREIGN | SCOPE | SPECIAL : FOREIGN,
    open: 0,
    foreign: undefined,
  };
  return tag.foreign;
}

export class Tags {
  private readonly known = new Map<string, Tag>();

  get(name: string): Tag {
    let tag = this.known.get(name);
    if (!tag) {
      // A property key is the engine's one copy of its string, which later look-ups and comparisons need not read.
      const holder: Record<string, boolean> = Object.create(null);
      holder[name] = true;
      tag = {
        name: Object.keys(holder)[0] as string,
        categories: CATEGORIES.get(name) ?? 0,
        open: 0,
        foreign: undefined,
      };
      this.known.set(tag.name, tag);
    }
    return tag;
  }
}
