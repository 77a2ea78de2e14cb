import { isDiscarded, setChildren } from '../../../tree/edit.js';
import type { Element } from '../../../tree/nodes.js';
import {
  classMatches,
  findAncestor,
  findOutermost,
  hasClass,
  named,
  shortText,
  type Test,
} from '../../../tree/search.js';
import { RENDER_ADVICE } from '../../obstacles/advice.js';
import { FRAGMENT_LINKS } from '../elements.js';
import { remove, writeOff } from '../removal.js';
import { defineWidget, type ScannedPage, type Trigger } from '../widget.js';
import { concealmentOf } from './inline-styles.js';
import { canBeRevealed } from './revealed.js';
import { Sizes } from './sizes.js';

export const HIDDEN: Trigger = {
  tags: 'dialog',
  classes: /^(?:hidden|d-none|is-hidden|u-hidden|hide|invisible|display-none)$/,
  attributes: { hidden: true },
};
export const READER_ONLY: Trigger = {
  classes:
    /(?:^|[-_])(?:sr-only|visually-?hidden|screen-?reader(?:-text|-only)?|offscreen|show-for-sr|element-invisible)$/,
};
/** What particular generators add to the content: edit and source links, ligature icons, dark twins, pop-ups. */
export const CHROME: Trigger = {
  classes:
    /^(?:mw-editsection|bbcodeblock-expandlink|viewcode-link|srclink|error-behind|playground-try|ltx_listing_data|only-dark|themed(?:component|image)--dark.*|mw-cite-backlink|material-(?:icons|symbols)(?:-\w+)?|copybutton|zeroclipboard-container|mathjax_preview|line-numbers-(?:wrapper|rows))$/,
};

/** Shown at some screen width, on hover, or in print. What only a dark theme shows has a light twin. */
const SHOWN_SOMETIMES =
  /(?<!(?:^|\s)dark):!?(?:block|flex|grid|inline|table|contents|visible|not-sr-only|list-item)|\bd-(?:sm|md|lg|xl|xxl|print)-(?!none)/;
const ENTERS_LATER = /\b(?:wow|aos)\b|fade|anim|reveal|transition|lazy|framer|^data-w-id$/i;
const MOVES = /(?:^|[;\s])(?:transform|transition|animation(?:-name)?|will-change|filter)\s*:/i;
/** What a page keeps at hand apart from its content. */
const OVERLAY = /dialog|modal|popup|popover|overlay|drawer|cookie|consent|tooltip|nav|menu|form|footer|header/i;
/** A planted paragraph has few elements, however long it is. */
const [MIN_PAGE_ELEMENTS, MIN_PAGE_SHARE] = [100, 0.5];
const [MIN_TITLED_PAGE_ELEMENTS, MIN_TITLED_PAGE_SHARE] = [3, 0.05];
const MAX_TWIN_CHARS = 300;
const [MIN_VIEW_ELEMENTS, MIN_VIEW_CHARS] = [8, 150];
/** Hidden running text is worth a warning from this length, and this share of the page's. */
const [MIN_WARNED_CHARS, MIN_WARNED_SHARE] = [1000, 0.2];

const isOverlay = ({ name, attributes }: Element) =>
  OVERLAY.test(`${name} ${attributes.role} ${attributes.class} ${attributes.id}`);
const isVisibleAgain: Test = ({ attributes }) => /visibility\s*:\s*visible/.test(attributes.style ?? '');
const mayRestyle: Test = ({ name, attributes }) =>
  name === 'img' || attributes.class !== undefined || /font|color/.test(attributes.style ?? '');

/** Decides on each hidden element, and counts the running text that goes. */
class HiddenContent {
  private readonly page: ScannedPage;
  private readonly sizes = new Sizes();
  private readonly titles: number;
  private droppedProse = 0;

  constructor(page: ScannedPage, titles: number) {
    this.page = page;
    this.titles = titles;
  }

  /** Some sites hide their content until scripts have loaded: it has the page's only title, or most of its text. */
  isWholePage(element: Element): boolean {
    const { characters, elements, hasTitle, hasMain } = this.sizes.of(element);
    const hasOnlyTitle = hasTitle && this.titles === 1;
    if (elements < MIN_TITLED_PAGE_ELEMENTS || (!hasOnlyTitle && !hasMain && elements < MIN_PAGE_ELEMENTS))
      return false;
    return (
      characters > this.sizes.of(this.page.body).characters * (hasOnlyTitle ? MIN_TITLED_PAGE_SHARE : MIN_PAGE_SHARE) &&
      !/nav|menu/i.test(`${element.name} ${element.attributes.class}`)
    );
  }

  showsText(element: Element): boolean {
    return this.sizes.of(element).characters > 0;
  }

  /** Entrance animations start from invisible. */
  entersLater(element: Element): boolean {
    return (
      MOVES.test(element.attributes.style ?? '') ||
      Object.keys(element.attributes).some((key) => ENTERS_LATER.test(key)) ||
      classMatches(element, ENTERS_LATER) ||
      this.sizes.of(element).hasFeature
    );
  }

  /** Sliders, filters and switches show one of a row of like sections at a time. */
  private isAnotherView(element: Element): boolean {
    const [kind] = element.attributes.class?.trim().split(/\s+/, 1) ?? [];
    const { elements, characters } = this.sizes.of(element);
    if (!kind || elements < MIN_VIEW_ELEMENTS || characters < MIN_VIEW_CHARS || isOverlay(element)) return false;
    if (
      [HIDDEN, READER_ONLY, CHROME].some(({ classes }) => classes?.test(kind.toLowerCase())) ||
      this.page.styles.hiddenNames.includes(`.${kind}`) ||
      findAncestor(element, isOverlay, 3)
    )
      return false;
    const before = this.page.siblings.beside(element, -1);
    return before?.name === element.name && hasClass(before, kind);
  }

  /** Drops an element unless a reader can come to see it. Descendants that pass `survives` stay. */
  hide(element: Element, survives?: Test): void {
    if (isDiscarded(element) || canBeRevealed(element, this.page)) return;
    if (this.isWholePage(element) || this.isAnotherView(element)) return;
    const survivors = survives ? findOutermost(element, survives) : [];
    if (survivors.length > 0) {
      writeOff(element.children, 'hidden');
      setChildren(element, survivors);
      return;
    }
    const { prose } = this.sizes.of(element);
    if (prose > 0 && !isOverlay(element) && !findAncestor(element, isDiscarded) && !findAncestor(element, isOverlay, 3))
      this.droppedProse += prose;
    remove(element, 'hidden');
  }

  warn(): void {
    if (this.droppedProse < MIN_WARNED_CHARS) return;
    const kept = new Sizes().of(this.page.body).prose;
    if (this.droppedProse < MIN_WARNED_SHARE * (kept + this.droppedProse)) return;
    this.page.warnings.push(
      `About ${Math.round(this.droppedProse / 100) * 100} characters of running text were left out because the page hides them. Its scripts may show them. ${RENDER_ADVICE}`,
    );
  }
}

/** A layout for another screen width repeats its neighbour. */
function repeatsNeighbour(element: Element, { siblings }: ScannedPage): boolean {
  const text = shortText(element, MAX_TWIN_CHARS);
  const isTwin = (near: Element | undefined) =>
    near !== undefined && classMatches(near, /:hidden|\bd-\w+-none/) && shortText(near, MAX_TWIN_CHARS) === text;
  return !!text && (isTwin(siblings.beside(element, -1)) || isTwin(siblings.beside(element, 1)));
}

/** Drops what no reader can see or reveal. */
export const hidden = defineWidget({
  triggers: {
    hidden: { ...HIDDEN, namedBy: ({ hiddenNames }) => hiddenNames },
    chrome: CHROME,
    readerOnly: READER_ONLY,
    styled: { attributes: { style: true } },
    titles: { tags: 'h1', searched: true },
    links: FRAGMENT_LINKS,
  },
  run(found, page) {
    for (const link of found.links) {
      const href = link.attributes.href ?? '';
      if (href[0] === '#') page.controlledIds.add(href.slice(1));
    }
    const content = new HiddenContent(page, found.titles.filter(named('h1')).length);
    for (const element of found.hidden) {
      const { name, attributes } = element;
      const isShown =
        classMatches(element, SHOWN_SOMETIMES) || /display\s*:\s*(?:block|flex|inline)/.test(attributes.style ?? '');
      if (isShown && repeatsNeighbour(element, page)) remove(element, 'duplicate');
      else if (!isShown && !(name === 'dialog' && attributes.open !== undefined)) content.hide(element);
    }
    for (const element of found.chrome) if (!element.notes?.shown) remove(element, 'control');
    for (const element of found.readerOnly) {
      const isShown = element.notes?.shown || classMatches(element, /(?:sm|md|lg):not-sr-only/);
      // A sign spells out what the layout shows, such as a fraction's bar.
      if (!isShown && !/^[/⁄+]$/.test(shortText(element, 1) ?? '') && !content.isWholePage(element))
        remove(element, 'for screen readers');
    }
    for (const element of found.styled) {
      const concealment = concealmentOf(element);
      if (concealment === 'removed') content.hide(element);
      else if (concealment === 'invisible' && !content.entersLater(element)) content.hide(element, isVisibleAgain);
      else if (concealment === 'illegible' && content.showsText(element)) content.hide(element, mayRestyle);
    }
    content.warn();
  },
});
