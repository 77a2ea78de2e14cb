import { annotate, become, becomeText, discard } from '../../tree/edit.js';
import { append, createElement, type Element, type Node, textOf } from '../../tree/nodes.js';
import { childElements, find, findAncestor, findOutermost, shortText } from '../../tree/search.js';
import { isScriptNotice } from '../obstacles/own-text.js';
import { createPhrase, hasTag, isCustom, isHeading, tagged, textsOf, valuesOf } from './elements.js';
import { isSmall } from './icons.js';
import { isAddress, MIN_FIGURE_PIXELS, PICTURE_FILE } from './images.js';
import { remove, supply, writeOff } from './removal.js';
import type { Trigger, Widget } from './widget.js';

const MAX_NOTICE_CHARS = 400;
/** Elements that a script makes a player or post of. Each has its address, or a video's id, in an attribute. */
const FACADES: Trigger = {
  tags: 'lite-youtube lite-vimeo amp-youtube amp-vimeo youtube-video vimeo-video',
  classes: /youtube|vimeo|(?:^|[-_])embed(?:$|[-_])|^fb-(?:post|video)$|^(?:instagram-media|twitter-tweet|yt-.*)$/,
  keys: /(?:video|youtube|vimeo|yt)-?id$|embed-(?:url|src)$/,
  searched: true,
};
const ADDRESS_KEY = /^(?:data-[\w-]*)?(?:href|url|src|permalink|cite)$/;
const ID_KEY = /^(?:data-)?(?:(?:video|youtube|vimeo|yt)-?id|embed)$|^data-id$/;
const POST = /fb-post|facebook|instagram|tweet|twitter|tiktok|bluesky|mastodon|reddit/;
const KINDS: Record<string, string> = { video: 'Video', audio: 'Audio' };

/** A diagram is given by its name and the words in it. Any other drawing is decoration. */
function normalizeSvg(svg: Element): void {
  const { attributes, parent } = svg;
  const words = findOutermost(svg, tagged('text foreignobject defs symbol'))
    .map((part) => textsOf(part, tagged('defs symbol style script title')).join(' ').trim())
    .filter(Boolean);
  const isLarge = parent?.name === 'figure' || Number.parseFloat(attributes.width ?? '') >= MIN_FIGURE_PIXELS;
  const isFigure = attributes.role === 'img' && isLarge && !hasTag(parent, 'a button');
  const title = (isFigure || words.length > 1) && find(svg, tagged('title'), 1);
  const name = title ? textOf(title) : isFigure && attributes['aria-label'];
  if (name) words.unshift(name);
  if (words.length === 0) remove(svg, 'icon');
  else becomeText(svg, ` ${words.join(' · ')} `);
  if (name && !title) supply(svg, 'attribute');
}

function createLink(href: string, player: Element, kind = 'Embedded page'): Element {
  const label = valuesOf(player, ['title', 'aria-label', 'playlabel', 'videotitle'])[0]?.trim();
  return supply(createPhrase('a', label || kind, { href }), label ? 'attribute' : 'name of its kind');
}

/** More than a notice inside a player or canvas is the page's own content, most often after a missing end tag. */
function takeContent(element: Element): Node[] {
  const isMore = shortText(element, MAX_NOTICE_CHARS) === undefined || find(element, isHeading);
  if (isMore && childElements(element).length > 0) return element.children;
  writeOff(element.children, 'fallback');
  return [];
}

/** An embedded picture becomes an image, and a player or page a link to it. */
function normalizeEmbed(element: Element): void {
  const { name, attributes } = element;
  const source = find(element, tagged('source'), 1)?.attributes.src;
  const href = [...valuesOf(element, ['data-src', 'data-lazy-src', 'src', 'data']), source].find(isAddress);
  const isBackdrop = 'autoplay' in attributes && !('controls' in attributes);
  // An object's content is its alternative, which may be the better one.
  if (name === 'object' && (!href || find(element, tagged('img embed object')))) return;
  if (!href || name === 'canvas' || isBackdrop || isSmall(element) || element.parent?.name === 'noscript') {
    const content = takeContent(element);
    if (content.length > 0) become(element, 'div', content);
    else discard(element);
    return;
  }
  const shown =
    PICTURE_FILE.test(href) || attributes.type?.startsWith('image/')
      ? createElement('img', { src: href, alt: valuesOf(element, ['title', 'aria-label', 'alt'])[0] })
      : createLink(href, element, KINDS[name]);
  const content =
    name === 'object' && !/support|browser/i.test(textOf(element)) ? element.children : takeContent(element);
  become(element, 'div', [shown, ...content], { class: attributes.class, id: attributes.id });
}

function normalizeFacade(element: Element): void {
  const { name, attributes } = element;
  if (!hasTag(element, 'div figure blockquote') && !isCustom(element)) return;
  const keys = Object.keys(attributes);
  const hints = `${name} ${attributes.class} ${attributes['data-provider']} ${keys}`.toLowerCase();
  if (/share|like|follow|comment|button|icon|fb-page|background|\bbg\b/.test(hints)) return;
  const valuesBy = (pattern: RegExp) => keys.flatMap((key) => (pattern.test(key) && attributes[key]) || []);
  const id = valuesBy(ID_KEY).find((value) => /^(?:[\w-]{11}|\d{6,})$/.test(value));
  let href = valuesBy(ADDRESS_KEY).find((value) => /^https?:\/\//.test(value) && !PICTURE_FILE.test(value));
  if (id && /youtube|\byt\b/.test(hints)) href = `https://www.youtube.com/watch?v=${id}`;
  else if (id && hints.includes('vimeo')) href = `https://vimeo.com/${id}`;
  const showsIt = (near: Element) => hasTag(near, 'iframe video audio') || !!near.attributes.href;
  if (!href || find(element, showsIt) || findAncestor(element, showsIt, 3)) return;
  const kind = POST.test(hints) ? 'Embedded post' : /video|youtube|vimeo/.test(hints) ? 'Video' : undefined;
  append(element, createElement('p', {}, [createLink(href, element, kind)]));
  if (name !== 'blockquote') element.name = 'div';
}

export const media: Widget = (page) => {
  const embeds = 'iframe frame embed object video audio canvas';
  for (const notice of page.find({ tags: 'noscript', searched: true }))
    if (isScriptNotice(shortText(notice, MAX_NOTICE_CHARS) ?? '')) remove(notice, 'fallback');
  page.find(FACADES).toReversed().forEach(normalizeFacade);
  for (const element of page.find({ tags: `svg figure ${embeds}` })) {
    if (element.name === 'svg') normalizeSvg(element);
    else if (hasTag(element, embeds)) normalizeEmbed(element);
    else if (element.name === 'figure' && !element.notes?.widget) annotate(element, { widget: 'figure' });
  }
};
