import { discard, setChildren } from '../../tree/edit.js';
import type { Element } from '../../tree/nodes.js';
import { classMatches, find, findOutermost, hasText } from '../../tree/search.js';
import { canBeRevealed, createWholePageTest } from './revealed.js';
import type { Survey } from './survey.js';

const MAY_HIDE = /none|hidden|collapse|transparent|opacity|font|clip|scale|-\d{3}|color/i;
const ZERO = /^0*\.?0+(?:[a-z]+|%)?$/;
const TINY = /^(?:0*\.?0+[a-z%]*|(?:0?\.\d+|1)p[xt]|0?\.0\d*r?em)$/;
const FAR_OFF = /^-(?:\d{4,}|999)(?:\.\d+)?[a-z]+$|^-\d{3}(?:r?em|vw)$/;

/** Shown at some screen width, on hover, or in print. */
const SHOWN_SOMETIMES =
  /:!?(?:block|flex|grid|inline|table|contents|visible|not-sr-only|list-item)|\bd-(?:sm|md|lg|xl|xxl|print)-(?!none)/;
const ENTERS_LATER = /\b(?:wow|aos)\b|fade|anim|reveal|transition|lazy|framer/i;

function parseStyle(style: string): Map<string, string> {
  const declarations = new Map<string, string>();
  for (const declaration of style
    .toLowerCase()
    .replace(/\/\*.*?(?:\*\/|$)/gs, '')
    .split(';')) {
    const colon = declaration.indexOf(':');
    if (colon < 0) continue;
    const [property, value] = [declaration.slice(0, colon).trim(), declaration.slice(colon + 1)];
    declarations.set(property, value.replace(/! *important/, '').trim());
  }
  return declarations;
}

/** Entrance animations start from invisible. */
function entersLater(element: Element, style: Map<string, string>): boolean {
  if (['transform', 'transition', 'animation', 'animation-name', 'will-change', 'filter'].some((key) => style.has(key)))
    return true;
  if (Object.keys(element.attributes).some((key) => key === 'data-w-id' || ENTERS_LATER.test(key))) return true;
  return (
    classMatches(element, ENTERS_LATER) ||
    element.name === 'img' ||
    !!find(element, ({ name }) => /^(?:h[1-3]|img)$/.test(name))
  );
}

function normalizeColor(color = ''): string {
  const named = color
    .replace(/\s/g, '')
    .replace(/^(?:white|rgb\(255,255,255\))$/, '#fff')
    .replace(/^(?:black|rgb\(0,0,0\))$/, '#000');
  return named.replace(/^#(.)\1(.)\2(.)\3$/, '#$1$2$3');
}

function isOutOfSight(style: Map<string, string>): boolean {
  const value = (property: string) => style.get(property) ?? '';
  if (['left', 'top', 'right', 'text-indent', 'margin-left'].some((side) => FAR_OFF.test(value(side)))) return true;
  // A box of no height but with padding keeps the shape of an embedded video or picture.
  const isFlat = ['height', 'max-height', 'width', 'max-width'].some((size) => TINY.test(value(size)));
  if (isFlat && value('overflow') === 'hidden' && !style.has('padding-bottom') && !style.has('padding-top'))
    return true;
  return (
    /^rect\((?:[01](?:px)?[ ,]*){4}\)$/.test(value('clip')) ||
    /^inset\((?:50|100)%\)$/.test(value('clip-path')) ||
    value('transform') === 'scale(0)'
  );
}

/** Whether its own text cannot be made out. Descendants may set another size or colour. */
function isIllegible(element: Element, style: Map<string, string>): boolean {
  if (TINY.test(style.get('font-size') ?? style.get('font')?.split(/[ /]/)[0] ?? '')) return true;
  const color = normalizeColor(style.get('color'));
  const background = style.get('background-color') ?? style.get('background');
  const isClear = color === 'transparent' || /^rgba\(.*,0\)$/.test(color);
  if (isClear)
    return (
      element.name !== 'img' && !/clip|gradient|stroke/.test(`${element.attributes.style} ${element.attributes.class}`)
    );
  return color !== '' && color !== 'inherit' && color !== 'initial' && color === normalizeColor(background);
}

/** Drops what no reader can see or reveal. */
export function dropHidden(survey: Survey): void {
  const { found } = survey;
  for (const link of found.fragmentLink) {
    const href = link.attributes.href ?? '';
    if (href[0] === '#') survey.controlledIds.add(href.slice(1));
  }
  const isWholePage = createWholePageTest(survey);
  const hide = (element: Element, survivors: Element[] = []) => {
    if (canBeRevealed(element, survey) || isWholePage(element)) return;
    if (survivors.length > 0) setChildren(element, survivors);
    else discard(element);
  };

  for (const element of found.hidden) {
    const { name, attributes } = element;
    const isShown =
      classMatches(element, SHOWN_SOMETIMES) || /display\s*:\s*(?:block|flex|inline)/.test(attributes.style ?? '');
    if (!isShown && !(name === 'dialog' && attributes.open !== undefined)) hide(element);
  }
  for (const element of found.furniture) if (element.attributes['#shown'] === undefined) discard(element);
  for (const element of found.readerOnly) {
    if (
      element.attributes['#shown'] === undefined &&
      !classMatches(element, /(?:sm|md|lg):not-sr-only/) &&
      !isWholePage(element)
    )
      discard(element);
  }
  for (const element of found.inlineStyle) {
    const source = element.attributes.style;
    // Highlighters put a colour on every token, so a lone colour is passed over without parsing.
    if (!source || !MAY_HIDE.test(source) || /^color: ?#\w+;?$/.test(source)) continue;
    const style = parseStyle(source);
    const isInvisible =
      /^(?:hidden|collapse)$/.test(style.get('visibility') ?? '') || ZERO.test(style.get('opacity') ?? '');
    if (style.get('display') === 'none' || style.get('content-visibility') === 'hidden' || isOutOfSight(style))
      hide(element);
    else if (isInvisible && !entersLater(element, style)) {
      hide(
        element,
        findOutermost(element, (inner) => /visibility\s*:\s*visible/.test(inner.attributes.style ?? '')),
      );
    } else if (isIllegible(element, style) && hasText(element)) {
      const mayRestyle = ({ name, attributes }: Element) =>
        name === 'img' || attributes.class !== undefined || /font|color/.test(attributes.style ?? '');
      hide(element, findOutermost(element, mayRestyle));
    }
  }
}
