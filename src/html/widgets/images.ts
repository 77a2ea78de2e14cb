import { become, discard, setChildren } from '../../tree/edit.js';
import type { Element } from '../../tree/nodes.js';
import { classMatches, find, findAncestor, hasClass, hasText, shortText } from '../../tree/search.js';
import { namesOf } from '../../tree/tags.js';
import { hasTag, tagged, valuesOf } from './elements.js';
import { isSmall } from './icons.js';
import { becomeLabel, writeOff } from './removal.js';
import type { ScannedPage, Widget } from './widget.js';

const LAZY_SOURCES = namesOf(`
  data-src data-lazy-src data-original data-lazy data-lazyload data-original-src data-actualsrc data-echo nitro-lazy-src`);
const SOURCE_SETS = namesOf('data-srcset data-lazy-srcset srcset');
/** A real picture can have such a name too, so it counts only when the page offers another address. */
const STAND_IN_NAME =
  /(?:^|[/_-])(?:blank|spacer|pixel|transparent|placeholder|lazy|loading|1x1|clear|grey)(?:[_-]\w+)?\.(?:gif|png|svg)(?:$|\?)/i;
const SPACER_NAME = /(?:^|\/)(?:blank|spacer|pixel|transparent|placeholder|1x1|clear)\.(?:gif|png|svg)(?:$|\?)/i;
export const PICTURE_FILE = /\.(?:png|jpe?g|gif|webp|avif|svg)(?:$|[?#])/i;
const EMOJI = /^(?:\p{Extended_Pictographic}|[\u200d\ufe0f]|\p{Emoji_Modifier})+$/u;
const DECORATION = /(?:^|[\s_-])(?:icon|avatar|gravatar|spinner|favicon)(?:$|[\s_])/i;
const MAX_DECORATION_PIXELS = 32;
export const MIN_FIGURE_PIXELS = 200;
const MAX_EMOJI_NAME_CHARS = 40;
/** A `data:` address can be megabytes long. */
const MAX_TESTED_ADDRESS_CHARS = 300;
/** How far above a picture the wrapper that it shares with its copy may be, and how much text that may hold. */
const [MAX_COPY_LEVELS, MAX_CAPTION_CHARS] = [4, 400];

/** After these starts comes the data itself, or nothing. */
export const isAddress = (address = '') => !/^\s*(?:data:|blob:|about:|#|$)/i.test(address);
const isReal = (address = '') => isAddress(address) && !STAND_IN_NAME.test(address.slice(0, MAX_TESTED_ADDRESS_CHARS));

/** The last candidate of a `srcset`, which by custom is the largest. Addresses may hold commas, but no spaces. */
const lastCandidate = (set: string) =>
  set
    .split(/\s+/)
    .map((word) => word.replace(/^[\d.]+[wx](?:,|$)|^,|,$/g, ''))
    .findLast(Boolean);

function sourceOf(image: Element): string | undefined {
  const { attributes, parent } = image;
  const given = [...valuesOf(image, LAZY_SOURCES).filter((address) => /[./]/.test(address)), attributes.src];
  const real = given.find(isReal);
  if (real) return real;
  const source = parent?.name === 'picture' && find(parent, tagged('source'), 1);
  const largest = [image, source || image].flatMap((from) => valuesOf(from, SOURCE_SETS)).map(lastCandidate);
  const isShown = (address = '') => isAddress(address) && (attributes.alt?.trim() || !SPACER_NAME.test(address));
  return largest.find(isReal) ?? [...largest, ...given].find(isShown);
}

/** A link from a picture to the same picture, at any size, would give a long address twice. */
function unlinkEnlargement(image: Element): void {
  const link = findAncestor(image, tagged('a'), 4);
  const href = link?.attributes.href;
  if (!link || !href || (href !== image.attributes.src && !PICTURE_FILE.test(href))) return;
  // Discourse adds the file's name and size, which show on hover.
  if (hasClass(link, 'lightbox') && image.parent === link) {
    writeOff(link.children, 'hidden');
    setChildren(link, [image]);
  }
  if (shortText(link, 0) === '') link.attributes.href = undefined;
}

function normalizeImage(image: Element): void {
  const { attributes, parent } = image;
  const { width, height } = attributes;
  const alt = attributes.alt?.trim() ?? '';
  const isLarge = Number(width) >= MIN_FIGURE_PIXELS;
  const mayBeEmoji = alt !== '' && alt.length < MAX_EMOJI_NAME_CHARS && !isLarge;
  const src = sourceOf(image);
  // A stand-in's size is not the picture's.
  const isTiny = width === '1' ? src === attributes.src : height === '1' || isSmall(image, MAX_DECORATION_PIXELS);
  if (mayBeEmoji && (classMatches(image, /emoji|smil(?:ey|ie)/i) || EMOJI.test(alt))) becomeLabel(image, alt, 'icon');
  else if (src?.endsWith('#gh-dark-mode-only')) discard(image);
  else if (isTiny || (!isLarge && classMatches(image, DECORATION))) {
    // In a sentence, an icon stands for a word.
    if (alt && parent?.name === 'p' && parent.children[0] !== image) becomeLabel(image, alt, 'icon');
    else discard(image);
  } else {
    become(image, 'img', [], attributes);
    attributes.src = src;
    if (src) unlinkEnlargement(image);
  }
}

/** A file's name, without the size that a site adds to its smaller copies. */
function fileOf(address = ''): string | undefined {
  const [path = ''] = address.slice(0, MAX_TESTED_ADDRESS_CHARS).split('?');
  return /([^/]+?)(?:-\d+x\d+|@\dx)?\.(?:png|jpe?g|gif|webp|avif)$/i.exec(path.slice(path.lastIndexOf('/') + 1))?.[1];
}

const isFallback = (image: Element) => !!findAncestor(image, tagged('noscript'), MAX_COPY_LEVELS);

/** Whether two pictures share a small wrapper, and are not items or cells of their own. */
function shareWrapper(first: Element, second: Element, mayHaveCaption: boolean, { siblings }: ScannedPage): boolean {
  for (let level = 0, inner = first; level < MAX_COPY_LEVELS && inner.parent; level++, inner = inner.parent) {
    if (hasTag(inner, 'li td th figure')) return false;
    const isBranch = ({ parent }: Element) => parent === inner.parent;
    const branch = isBranch(second) ? second : findAncestor(second, isBranch, MAX_COPY_LEVELS);
    if (!branch) continue;
    const isNext = siblings.beside(inner, 1) === branch;
    if (mayHaveCaption) return shortText(isNext ? inner : inner.parent, MAX_CAPTION_CHARS) !== undefined;
    return isNext && shortText(inner, 0) !== undefined && !hasText(branch);
  }
  return false;
}

/** Whether two pictures that follow each other are one: a lazy picture and its `noscript` copy, or a preview. */
function areCopies(first: Element, second: Element, page: ScannedPage): boolean {
  const { src, alt } = first.attributes;
  const other = second.attributes;
  const hasFallback = isFallback(first) !== isFallback(second);
  const isSameText = !!alt && alt === other.alt;
  const isSame = hasFallback
    ? isSameText ||
      (fileOf(src) ?? src) === (fileOf(other.src) ?? other.src) ||
      (!(isReal(src) && isReal(other.src)) && !(alt && other.alt))
    : (src === other.src && (isSameText || !alt !== !other.alt)) || (isSameText && !(src && other.src));
  return isSame && shareWrapper(first, second, hasFallback, page);
}

export const images: Widget = (page) => {
  const all = page.find({ tags: 'img amp-img' });
  all.filter(tagged('img amp-img')).forEach(normalizeImage);
  let previous: Element | undefined;
  for (const image of all.filter(tagged('img'))) {
    if (!previous || !areCopies(previous, image, page)) {
      previous = image;
      continue;
    }
    const [kept, copy]: [Element, Element] = isFallback(previous) ? [image, previous] : [previous, image];
    if (!isReal(kept.attributes.src)) kept.attributes.src = copy.attributes.src ?? kept.attributes.src;
    kept.attributes.alt ||= copy.attributes.alt;
    discard(copy);
    // Until it has met its fallback, a picture that had a preview may have a third copy.
    previous = isFallback(copy) ? undefined : kept;
  }
};
