import type { Element } from '../../../tree/nodes.js';

/** Most styles, such as a highlighter's colours, have none of these and need no parsing. */
const MAY_HIDE =
  /none|hidden|collapse|transparent|rgba|background|opacity|font(?:-size)?\s*:\s*(?:[0.]|1p)|clip|scale|-\d{3}|\/\*/i;
const ZERO = /^0*\.?0+(?:[a-z]+|%)?$/;
const TINY = /^(?:0*\.?0+[a-z%]*|(?:0?\.\d+|1)p[xt]|0?\.0\d*r?em)$/;
const FAR_OFF = /^-(?:\d{4,}|999)(?:\.\d+)?[a-z]+$|^-\d{3}(?:r?em|vw)$/;

/** The value of a property, or nothing. */
type Style = (property: string) => string;

function parseStyle(source: string): Style {
  const values = new Map<string, string>();
  for (const declaration of source
    .toLowerCase()
    .replace(/\/\*.*?(?:\*\/|$)|! *important/gs, '')
    .split(';')) {
    const colon = declaration.indexOf(':');
    if (colon > 0) values.set(declaration.slice(0, colon).trim(), declaration.slice(colon + 1).trim());
  }
  return (property) => values.get(property) ?? '';
}

function normalizeColor(color: string): string {
  const named = color
    .replace(/\s/g, '')
    .replace(/^(?:white|rgb\(255,255,255\))$/, '#fff')
    .replace(/^(?:black|rgb\(0,0,0\))$/, '#000');
  return named.replace(/^#(.)\1(.)\2(.)\3$/, '#$1$2$3');
}

function isOutOfSight(style: Style): boolean {
  if (['left', 'top', 'right', 'text-indent', 'margin-left'].some((side) => FAR_OFF.test(style(side)))) return true;
  // A box of no height but with padding keeps the shape of an embedded video or picture.
  const isFlat = ['height', 'max-height', 'width', 'max-width'].some((size) => TINY.test(style(size)));
  if (isFlat && style('overflow') === 'hidden' && !style('padding-bottom') && !style('padding-top')) return true;
  return (
    /^rect\((?:[01](?:px)?[ ,]*){4}\)$/.test(style('clip')) ||
    /^inset\((?:50|100)%\)$/.test(style('clip-path')) ||
    style('transform') === 'scale(0)'
  );
}

/** Whether its own text cannot be made out. Descendants may set another size or colour. */
function isIllegible(element: Element, style: Style): boolean {
  if (TINY.test(style('font-size') || (style('font').split(/[ /]/)[0] as string))) return true;
  const color = normalizeColor(style('color'));
  const background = style('background-color') || style('background');
  const isClear = color === 'transparent' || /^rgba\(.*,0\)$/.test(color);
  if (isClear)
    return (
      element.name !== 'img' && !/clip|gradient|stroke/.test(`${element.attributes.style} ${element.attributes.class}`)
    );
  return color !== '' && color !== 'inherit' && color !== 'initial' && color === normalizeColor(background);
}

/** How an inline style keeps an element from view, if it does. The content of a `removed` one cannot undo it. */
export function concealmentOf(element: Element): 'removed' | 'invisible' | 'illegible' | undefined {
  const source = element.attributes.style;
  if (!source || !MAY_HIDE.test(source)) return undefined;
  const style = parseStyle(source);
  if (style('display') === 'none' || style('content-visibility') === 'hidden' || isOutOfSight(style)) return 'removed';
  if (/^(?:hidden|collapse)$/.test(style('visibility')) || ZERO.test(style('opacity'))) return 'invisible';
  return isIllegible(element, style) ? 'illegible' : undefined;
}
