import { setChildren } from '../../tree/edit.js';
import { createText, type Element, textOf } from '../../tree/nodes.js';
import { childElements, find, findAncestor, findOutermost, hasText, shortText } from '../../tree/search.js';
import { namesOf } from '../../tree/tags.js';
import { asElement, hasTag, hasTextOutside, tagged, valuesOf } from './elements.js';
import { isTicked } from './lists.js';
import { becomeLabel, supply, writeOff } from './removal.js';
import { CHROME, READER_ONLY } from './visibility/hidden.js';
import type { ScannedPage, Widget } from './widget.js';

const TICKS = namesOf('check checkmark tick yes');
const CROSSES = namesOf('cross xmark no times close x');
/** These also name layouts, columns and buttons, so they count only on something known to be an icon. */
const AMBIGUOUS = namesOf('x times close check');
const ICON_SETS = namesOf(`
  icon icons ico i fa fas far bi glyphicon octicon lucide feather mdi zmdi ti tabler ri ph pi la bx bxs ion uil el
  dashicons heroicon heroicons icofont eicon svg`);
const LOOKS = namesOf(`
  mark circle circled square fill filled solid outline line alt bold thick thin o lg sm small large big green red gray
  grey black white blue dark light md`);
const MAX_ICON_PIXELS = 48;
const MAX_ICON_ALT_CHARS = 16;
const MAX_NAME_CHARS = 80;

export function isSmall(element: Element, limit = MAX_ICON_PIXELS): boolean {
  const sizes = valuesOf(element, ['width', 'height']).filter((size) => /^[\d.]+(?:px)?$/.test(size));
  return sizes.length > 0 && sizes.every((size) => Number.parseFloat(size) <= limit);
}

function labelOf(element: Element): string | undefined {
  const { name, attributes } = element;
  const ticked = isTicked(element);
  if (ticked !== undefined) return ticked ? '☑' : '☐';
  const title = name === 'svg' ? find(element, tagged('title')) : undefined;
  const labels = [
    attributes['aria-label'],
    attributes.alt,
    title && textOf(title),
    attributes.title,
    attributes['data-tooltip'],
  ];
  return name === 'input' ? undefined : labels.find((label) => label?.trim());
}

/** The sign that one class or file name stands for: all its other words must be about icons. */
function symbolOfName(name: string, isIcon: boolean): string | undefined {
  const words = name.match(/[A-Z]*[a-z]+|[A-Z]+/g)?.map((word) => word.toLowerCase()) ?? [];
  const meant = words.filter((word) => !ICON_SETS.has(word) && !LOOKS.has(word));
  const word = meant.at(-1) ?? '';
  const isSurelyIcon = isIcon || words.some((other) => ICON_SETS.has(other));
  // A component may put its own name first, as in `pricing__tick`.
  if (meant.length > 1 ? !isSurelyIcon || /^(?:no|times|close|x)$/.test(word) : !isSurelyIcon && AMBIGUOUS.has(word))
    return;
  return TICKS.has(word) ? '✓' : CROSSES.has(word) ? '✗' : undefined;
}

function symbolOf(element: Element): string | undefined {
  const { attributes } = element;
  const [address = ''] = hasTag(element, 'use img') ? valuesOf(element, ['href', 'xlink:href', 'src']) : [];
  const file = address.slice(-MAX_NAME_CHARS).replace(/.*[/#]|(?:@\dx)?\.\w+(?:\?[^/#]*)?$/g, '');
  const classes = attributes.class?.split(/\s+/) ?? [];
  const isIcon = hasTag(element, 'i svg use img') || classes.some((word) => ICON_SETS.has(word));
  // A class of one word on anything inside a cell is there to draw it.
  const isDrawn = (word: string) => isIcon || (word === 'check' && !hasTag(element, 'td th'));
  const names = [...classes, ...valuesOf(element, ['data-icon', 'data-testid']), file];
  return names.map((word) => symbolOfName(word, isDrawn(word))).find(Boolean);
}

function isPicture(element: Element): boolean {
  const { width, alt = '', src = '' } = element.attributes;
  if (element.name !== 'img' || isSmall(element)) return false;
  if (width !== undefined) return true;
  return !symbolOf(element) && (alt.length > MAX_ICON_ALT_CHARS || /\.(?:jpe?g|webp|avif)(?:$|\?)/i.test(src));
}

/** A cell that shows only an icon gets the icon's label, or a tick or cross that its class names. */
function labelCell(cell: Element, { matches }: ScannedPage): void {
  const isAside = (element: Element) => matches(element, READER_ONLY) || matches(element, CHROME);
  if (hasTextOutside(cell, (inner) => inner !== cell && (inner.name === 'svg' || isAside(inner)))) return;
  if (hasTag(cell, 'td th') && findAncestor(cell, tagged('table'))?.attributes.role === 'presentation') return;
  const spoken = findOutermost(cell, isAside).filter(hasText);
  if (spoken.length === 0 && find(cell, isPicture)) return;
  const labelled = [
    spoken.filter((element) => matches(element, READER_ONLY)),
    spoken,
    findOutermost(cell, (element) => element.name !== 'a' && !!labelOf(element)),
  ].find(({ length }) => length > 0);
  for (const icon of labelled ?? []) becomeLabel(icon, ` ${labelOf(icon) ?? textOf(icon)} `, 'icon');
  if (labelled) return;
  const icon = find(cell, (element) => !!symbolOf(element));
  const label = cell.attributes['aria-label'] ?? cell.attributes.title ?? symbolOf(icon ?? cell);
  if (!label) return;
  writeOff(cell.children, 'icon');
  setChildren(supply(cell, 'attribute'), [createText(label)]);
}

/** The icon that opens an item, with what it says. */
function findBullet(item: Element, page: ScannedPage): { icon: Element; label: string } | undefined {
  const first = asElement(item.children.find((node) => node.type === 'element' || hasText(node)));
  if (!first || hasTag(first, 'a button input')) return undefined;
  const isSpoken = page.matches(first, READER_ONLY);
  if (!isSpoken && first.name !== 'svg' && hasText(first)) return findBullet(first, page);
  const spoken = [first, page.siblings.beside(first, 1)].find((near) => near && page.matches(near, READER_ONLY));
  const icon = spoken ?? find(first, (inner) => !!symbolOf(inner)) ?? first;
  const label = spoken ? shortText(spoken, MAX_NAME_CHARS) : (symbolOf(icon) ?? labelOf(icon));
  return label && !isPicture(icon) && isTicked(icon) === undefined ? { icon, label } : undefined;
}

/** A plan lists what it has and what it lacks, and only two kinds of icon tell them apart. One kind is just a bullet. */
function labelItems(list: Element, page: ScannedPage): void {
  const items = childElements(list).filter(hasText);
  const bullets = items.flatMap((item) => findBullet(item, page) ?? []);
  if (bullets.length < 2 || 2 * bullets.length <= items.length) return;
  const labels = new Set(bullets.map(({ label }) => label));
  const tellsApart = labels.has('✗') ? labels.size <= 2 : labels.size === 2 && bullets.length > 2;
  if (!tellsApart || items.every((item) => find(item, tagged('a button')))) return;
  for (const { icon, label } of bullets) becomeLabel(icon, ` ${label} `, 'icon');
}

export const icons: Widget = (page) => {
  // An icon can give the status of an API.
  for (const icon of page.find({ classes: /^icon-(?:deprecated|experimental|nonstandard)$/, searched: true })) {
    const label = shortText(icon, MAX_NAME_CHARS) || labelOf(icon);
    if (label) becomeLabel(icon, ` (${label})`, 'icon');
  }
  for (const cell of page.find({ tags: 'td th', roles: 'cell gridcell', searched: true })) labelCell(cell, page);
  for (const list of page.find({ tags: 'ul', searched: true })) labelItems(list, page);
};
