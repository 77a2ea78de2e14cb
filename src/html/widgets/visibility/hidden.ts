import { become, isDiscarded, setChildren } from '../../../tree/edit.js';
import type { Element } from '../../../tree/nodes.js';
import { classMatches, findAncestor, findOutermost, hasClass, shortText, type Test } from '../../../tree/search.js';
import { RENDER_ADVICE } from '../../obstacles/advice.js';
import { FRAGMENT_LINKS, hasTag } from '../elements.js';
import { remove, writeOff } from '../removal.js';
import type { ScannedPage, Trigger, Widget } from '../widget.js';
import { concealmentOf } from './inline-styles.js';
import { canBeRevealed } from './revealed.js';

const HIDING_CLASS = /^(?:hidden|d-none|is-hidden|u-hidden|hide|invisible|display-none)$/;
export const HIDDEN: Trigger = { tags: 'dialog', classes: HIDING_CLASS, attributes: { hidden: true } };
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
const [MIN_SENTENCE_CHARS, MIN_REMEMBERED_ELEMENTS] = [60, 32];
/** A section of a page has a feature: an upper heading or a picture. */
const [TITLE, MAIN, FEATURE] = [1, 2, 4];
const LANDMARKS = new Map(Object.entries({ h1: TITLE | FEATURE, h2: FEATURE, h3: FEATURE, img: FEATURE, main: MAIN }));

const isOverlay = ({ name, attributes }: Element) =>
  OVERLAY.test(`${name} ${attributes.role} ${attributes.class} ${attributes.id}`);
const isInOverlay = (element: Element) => isOverlay(element) || findAncestor(element, isOverlay, 3);
const isVisibleAgain: Test = ({ attributes }) => /visibility\s*:\s*visible/.test(attributes.style ?? '');
const mayRestyle: Test = ({ name, attributes }) =>
  name === 'img' || attributes.class !== undefined || /font|color/.test(attributes.style ?? '');

interface Size {
  characters: number;
  /** The characters in runs as long as a sentence, outside code. */
  prose: number;
  elements: number;
  /** The landmarks in it, as bits. */
  landmarks: number;
}

/** Each large subtree is measured only once. */
function measure(element: Element, known: Map<Element, Size>): Size {
  let size = known.get(element);
  if (size) return size;
  size = { characters: 0, prose: 0, elements: 1, landmarks: LANDMARKS.get(element.name) ?? 0 };
  for (const child of element.children) {
    if (child.type === 'text') {
      const { length } = child.value.trim();
      size.characters += length;
      if (length >= MIN_SENTENCE_CHARS) size.prose += length;
    } else if (child.name !== 'svg') {
      const inner = measure(child, known);
      size.characters += inner.characters;
      size.prose += inner.prose;
      size.elements += inner.elements;
      size.landmarks |= inner.landmarks;
    }
  }
  if (element.name === 'pre') size.prose = 0;
  if (size.elements >= MIN_REMEMBERED_ELEMENTS) known.set(element, size);
  return size;
}

/** Sliders, filters and switches show one of a row of like sections at a time. */
function isAnotherView(element: Element, { elements, characters }: Size, { siblings, styles }: ScannedPage): boolean {
  if (elements < MIN_VIEW_ELEMENTS || characters < MIN_VIEW_CHARS || isInOverlay(element)) return false;
  const [kind] = element.attributes.class?.trim().split(/\s+/, 1) ?? [];
  if (!kind || HIDING_CLASS.test(kind.toLowerCase()) || styles.hiddenNames.has(`.${kind}`)) return false;
  const before = siblings.beside(element, -1);
  return before?.name === element.name && hasClass(before, kind);
}

/** A layout for another screen width repeats its neighbour. */
function repeatsNeighbour(element: Element, { siblings }: ScannedPage): boolean {
  const twins = [siblings.beside(element, -1), siblings.beside(element, 1)].filter(
    (near) => near && classMatches(near, /:hidden|\bd-\w+-none/),
  );
  const text = twins.length > 0 && shortText(element, MAX_TWIN_CHARS);
  return !!text && twins.some((twin) => twin && shortText(twin, MAX_TWIN_CHARS) === text);
}

/** The drawn twin of a spoken price, if only its layout sets off the cents. */
function findDrawnPrice(spoken: Element, { siblings }: ScannedPage): Element | undefined {
  const [, whole, cents] = /(\d+)[.,](\d\d)\b/.exec(shortText(spoken, MAX_TWIN_CHARS) ?? '') ?? [];
  const isDrawn = (near?: Element) =>
    near?.attributes['aria-hidden'] === 'true' &&
    shortText(near, MAX_TWIN_CHARS)?.replace(/\s/g, '').includes(`${whole}${cents}`);
  return cents ? [siblings.beside(spoken, -1), siblings.beside(spoken, 1)].find(isDrawn) : undefined;
}

/** Entrance animations start from invisible. */
const entersLater = ({ attributes }: Element) =>
  MOVES.test(attributes.style ?? '') ||
  [attributes.class ?? '', ...Object.keys(attributes)].some((name) => ENTERS_LATER.test(name));

/** Drops what no reader can see or reveal. */
export const hidden: Widget = (page) => {
  const sizes = new Map<Element, Size>();
  const titles = page.find({ tags: 'h1', searched: true }).filter(({ name }) => name === 'h1').length;
  let droppedProse = 0;

  /** Some sites hide their content until scripts have loaded: it has the page's only title, or most of its text. */
  function isWholePage(element: Element, { characters, elements, landmarks }: Size): boolean {
    const hasOnlyTitle = landmarks & TITLE && titles === 1;
    if (elements < (hasOnlyTitle || landmarks & MAIN ? MIN_TITLED_PAGE_ELEMENTS : MIN_PAGE_ELEMENTS)) return false;
    if (/nav|menu/i.test(`${element.name} ${element.attributes.class}`)) return false;
    return characters > measure(page.body, sizes).characters * (hasOnlyTitle ? MIN_TITLED_PAGE_SHARE : MIN_PAGE_SHARE);
  }

  /** Drops an element unless a reader can come to see it. Descendants that pass `survives` stay. */
  function hide(element: Element, survives?: Test): void {
    if (isDiscarded(element) || !page.isSeen(element) || canBeRevealed(element, page)) return;
    const size = measure(element, sizes);
    if (isWholePage(element, size) || isAnotherView(element, size, page)) return;
    const survivors = survives ? findOutermost(element, survives) : [];
    // A cell that is only invisible still takes up its column.
    if (survivors.length > 0 || (hasTag(element, 'td th') && (survives || hasClass(element, 'invisible')))) {
      writeOff(element.children, 'hidden');
      setChildren(element, survivors);
      return;
    }
    if (size.prose > 0 && !isInOverlay(element) && !findAncestor(element, isDiscarded)) droppedProse += size.prose;
    page.forgetContent(element);
    remove(element, 'hidden');
  }

  for (const { attributes } of page.find(FRAGMENT_LINKS))
    if (attributes.href?.[0] === '#') page.controlledIds.add(attributes.href.slice(1));
  for (const element of page.find({ ...HIDDEN, names: page.styles.hiddenNames })) {
    const { name, attributes } = element;
    if (classMatches(element, SHOWN_SOMETIMES) || /display\s*:\s*(?:block|flex|inline)/.test(attributes.style ?? '')) {
      if (repeatsNeighbour(element, page)) remove(element, 'duplicate');
    } else if (name !== 'dialog' || attributes.open === undefined) hide(element);
  }
  for (const element of page.find(CHROME)) if (!element.notes?.shown) remove(element, 'control');
  for (const element of page.find(READER_ONLY)) {
    if (element.notes?.shown || classMatches(element, /(?:sm|md|lg):not-sr-only/)) continue;
    const drawn = findDrawnPrice(element, page);
    if (drawn) {
      remove(drawn, 'duplicate');
      become(element, 'span', element.children);
    }
    // A sign spells out what the layout shows, such as a fraction's bar.
    else if (!/^[/⁄+]$/.test(shortText(element, 1) ?? '') && !isWholePage(element, measure(element, sizes)))
      remove(element, 'for screen readers');
  }
  for (const element of page.find({ attributes: { style: true } })) {
    const concealment = concealmentOf(element);
    if (concealment === 'removed') hide(element);
    else if (concealment === 'illegible' && measure(element, sizes).characters > 0) hide(element, mayRestyle);
    else if (concealment === 'invisible' && !entersLater(element) && !(measure(element, sizes).landmarks & FEATURE))
      hide(element, isVisibleAgain);
  }

  if (droppedProse < MIN_WARNED_CHARS) return;
  if (droppedProse < MIN_WARNED_SHARE * (measure(page.body, new Map()).prose + droppedProse)) return;
  page.warnings.push(
    `About ${Math.round(droppedProse / 100) * 100} characters of running text were left out because the page hides them. Its scripts may show them. ${RENDER_ADVICE}`,
  );
};
