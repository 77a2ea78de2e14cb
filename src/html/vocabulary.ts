import type { Element } from '../tree/nodes.js';
import { HEADINGS } from '../tree/tags.js';
import { hashOf, wordsOfName } from './words.js';

/** Words that authors use in tags, classes, ids and roles, by what they suggest. The model learns what each is worth. */
const HINT_WORDS = {
  navigation: 'nav navigation navbar menu menubar submenu navheader navfooter navbox megamenu',
  trail: 'breadcrumb breadcrumbs crumbs crumb pagination pager paging prev previous next',
  header: 'header banner masthead topbar hero',
  footer: 'footer foot contentinfo copyright colophon legal disclaimer disclosure',
  sidebar: 'aside sidebar complementary rail side sphinxsidebar',
  comments: 'comment comments respond disqus commentlist discussion responses',
  related:
    'related recommended recommendations recirc popular trending similar latest recent teaser outbrain taboola recommend relate hot promoted',
  share: 'share bdsharebuttonbox sharing social sharedaddy facebook twitter follow print',
  signup: 'newsletter subscribe subscription signup login register paywall donate cta',
  advert: 'ad ads adv advertising advert advertisement sponsor sponsored promo promotion',
  overlay:
    'modal dialog popup cookie cookies consent gdpr overlay drawer dropdown tooltip cart fixed offcanvas lightbox',
  byline: 'author byline bio meta date dateline timestamp published tags categories',
  caption: 'figcaption caption credit figure gallery',
  contents: 'toc contents toctree',
  form: 'form filter filters facet facets search sort toolbar actions feedback button btn',
  reviews: 'review reviews rating testimonial testimonials',
  hidden: 'hidden mobile sr skip noscript offscreen',
  carousel: 'carousel slider swiper slick slide',
  card: 'card tile grid item',
  product: 'product products price sku pdp offer',
  thread: 'forum thread topic message reply answer postbit bbp',
  profile: 'signature user avatar profile badge reactions vote',
  manual: 'docs doc documentation markdown rst sect refentry refsect chapter wiki mw',
  questions: 'faq accordion details tabpanel specs specifications description',
  video: 'video videos player playlist embed',
  lead: 'standfirst lead lede dek deck subtitle subheadline subhead subheading subline intro summary excerpt abstract teasertext chapo vorspann',
  main: 'main',
  article: 'article',
  text: 'entry post story body prose richtext rte wysiwyg',
  list: 'ul ol dl',
  quote: 'blockquote',
};

export type Hint = keyof typeof HINT_WORDS;
const HINTS = Object.keys(HINT_WORDS) as Hint[];
export const maskOf = (...hints: Hint[]): number => hints.reduce((mask, hint) => mask | (1 << HINTS.indexOf(hint)), 0);

const BITS = new Map(HINTS.flatMap((hint) => HINT_WORDS[hint].split(' ').map((word) => [hashOf(word), maskOf(hint)])));

/** Whether an element's id comes from its title, which in a manual may well be "Comments" or "Navigation". */
const isTitled = ({ name, attributes }: Element) =>
  HEADINGS.has(name) ||
  name === 'dt' ||
  (name === 'section' && !attributes.class) ||
  /^(?:(?:ref)?sect(?:ion|\d)|chapter|table)(?: |$)/.test(attributes.class ?? '');

/** A `class` attribute, one class, an id, a tag or the like, with all that any stage makes of it. */
export class Name {
  readonly text: string;
  /** The elements whose `class` attribute it is. */
  readonly elements: Element[] = [];
  /** What it suggests in a thread, once threads have asked. */
  roles: number | undefined = undefined;
  private singles: string[] | undefined = undefined;
  private hashes: readonly number[] | undefined = undefined;
  private hintBits = -1;

  constructor(text: string) {
    this.text = text;
  }

  /** The single names in it. */
  get parts(): readonly string[] {
    this.singles ??= this.text.match(/\S+/g) ?? [];
    return this.singles;
  }

  /** Their hashes. */
  get words(): readonly number[] {
    this.hashes ??= wordsOfName(this.text);
    return this.hashes;
  }

  get hints(): number {
    if (this.hintBits === -1) this.hintBits = this.words.reduce((hints, word) => hints | (BITS.get(word) ?? 0), 0);
    return this.hintBits;
  }
}

/** The names on a page. It repeats few of them many times, so each distinct one is read once, for all stages. */
export class Vocabulary {
  private readonly known = new Map<string, Name>();

  read(text: string): Name {
    let name = this.known.get(text);
    if (!name) {
      name = new Name(text);
      this.known.set(text, name);
    }
    return name;
  }

  addNames(element: Element, names: Name[]): void {
    const { name, attributes } = element;
    const { id, role, itemprop, itemtype } = attributes;
    const label = attributes['data-testid'] ?? attributes['data-component'];
    if (name !== 'div') names.push(this.read(name));
    if (attributes.class) names.push(this.read(attributes.class));
    if (id && !isTitled(element)) names.push(this.read(id));
    if (role) names.push(this.read(role));
    if (itemprop) names.push(this.read(itemprop));
    if (label) names.push(this.read(label));
    if (itemtype) names.push(this.read(itemtype.slice(itemtype.lastIndexOf('/'))));
    if (attributes['aria-hidden'] === 'true') names.push(this.read('hidden'));
  }
}
