import { createRequire } from 'node:module';
import { type Element, type Node, textOf } from '../../../tree/nodes.js';
import { find } from '../../../tree/search.js';
import { namesOf } from '../../../tree/tags.js';

// Few pages have MathML without TeX, and conversion is synchronous, so the library is required when first needed.
const require = createRequire(import.meta.url);

const KEPT_ATTRIBUTES = namesOf('mathvariant open close separators linethickness notation accent bevelled');
const escapeXml = (text: string) => text.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);

function serialize(node: Node): string {
  if (node.type === 'text') return escapeXml(node.value.replace(/[\u2061-\u2064]/g, ''));
  if (/^(?:annotation|annotation-xml|mphantom|script|style)$/.test(node.name)) return '';
  const name = /^[a-z]+$/.test(node.name) && node.name !== 'semantics' ? node.name : 'mrow';
  const attributes = Object.entries(node.attributes).map(([key, value = '']) =>
    KEPT_ATTRIBUTES.has(key) ? ` ${key}="${escapeXml(value)}"` : '',
  );
  return `<${name}${attributes.join('')}>${node.children.map(serialize).join('')}</${name}>`;
}

/** The TeX that a `math` element was made from, or else its translation into TeX. */
export function texOfMathml(math: Element): string {
  const annotation = find(
    math,
    ({ name, attributes }) => name === 'annotation' && /tex/i.test(attributes.encoding?.replace('text/', '') ?? ''),
  );
  const source = (annotation && textOf(annotation).trim()) || math.attributes.alttext || math.attributes['data-latex'];
  if (source) return source;
  const { MathMLToLaTeX } = require('mathml-to-latex') as typeof import('mathml-to-latex');
  try {
    return MathMLToLaTeX.convert(serialize(math)) || textOf(math);
  } catch {
    // The library rejects elements with the wrong number of children, which a browser shows in a row.
    return math.children.map(textOf).join(' ');
  }
}
