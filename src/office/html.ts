import type { Email } from 'postal-mime';
import { preparePage } from '../html/prepare.js';
import { quote } from '../text/quote.js';
import { become } from '../tree/edit.js';
import type { Element } from '../tree/nodes.js';
import { findOutermost, hasText } from '../tree/search.js';
import { broken } from './errors.js';
import { markPicture, type Picture, type Reading } from './reading.js';
import { descendantsOf, textIn } from './xml.js';

/** Decodes an e-mail or a saved web page. */
export async function parseMime(bytes: Uint8Array): Promise<Email> {
  const { default: PostalMime } = await import('postal-mime');
  return PostalMime.parse(bytes).catch((cause: Error) => {
    throw broken(`not readable as MIME: ${quote(cause.message)}`, cause);
  });
}

/** What HTML may refer to in the file that holds it, by address. */
interface Resources {
  find?: (address: string) => Picture['read'];
  styleSheet?: (address: string) => string | undefined;
  isXhtml?: boolean;
}

const SMALLER = /font-size\s*:\s*(?:0?\.\d+r?em|\d\d(?:\.\d+)?%|smaller)/;
const MOVED = /(?<![\w-])(top|vertical-align)\s*:\s*(-?)(?=[0.]*[1-9])[\d.]+(?:e[mx]|%)/;

/** Books often raise or lower small text by a length, where a page would say `super` or `sub`. */
const withNamedShifts = (css: string) =>
  css.replace(/\{[^{}]*/g, (rule) => {
    const [, property, minus] = (SMALLER.test(rule) && MOVED.exec(rule)) || [];
    return property ? `${rule};vertical-align:${(property === 'top') === Boolean(minus) ? 'super' : 'sub'}` : rule;
  });

/** The body of HTML that a file holds, as a web page's would be in mode "full". */
export function readHtml(given: string, reading: Reading, { find, styleSheet, isXhtml }: Resources = {}): Element {
  // A book's own style sheets are what hides, raises and strikes its text.
  const html = given.replace(
    /<link\s[^<>]*?href=["']([^"'<>]+\.css)["'][^<>]*>/gi,
    (_, address: string) => `<style>${withNamedShifts(styleSheet?.(address) ?? '').replaceAll('<', ' ')}</style>`,
  );
  const isPageMark = ({ attributes }: Element) =>
    /pagebreak|\bpage-?n(?:o|um)\b/.test(`${attributes['epub:type']} ${attributes.role} ${attributes.class}`);
  function onParsed(root: Element): void {
    for (const { attributes } of descendantsOf(root)) {
      if (attributes['epub:type']?.includes('note')) attributes.role ??= `doc-${attributes['epub:type']}`;
    }
    for (const found of findOutermost(root, (inner) => /^(?:img|image)$/.test(inner.name) || isPageMark(inner))) {
      const { id, src, href, 'xlink:href': link, alt } = found.attributes;
      const address = src ?? href ?? link ?? '';
      if (isPageMark(found)) {
        // The number of a printed page. One that was left unclosed holds the text after it.
        if (/^\W{0,9}(?:[a-z]{1,6}\.? ?)?[\divxlcdm]*\W*$/i.test(textIn(found))) become(found, 'span', [], { id });
      } else if (!/^https?:/i.test(address)) {
        const mark = markPicture({ description: alt, read: find?.(address) }, reading);
        // A cover is often a drawing of one picture.
        const isCover = found.parent?.name === 'svg' && !hasText(found.parent);
        become(isCover ? (found.parent as Element) : found, 'span', [mark], { id });
      }
    }
  }
  const { body, warnings } = preparePage(html, undefined, { onParsed, isXhtml });
  for (const warning of warnings) reading.warnings.add(warning);
  // Each piece of HTML numbers its notes from 1.
  const piece = ++reading.htmlPieces;
  for (const { name, attributes } of descendantsOf(body)) {
    if (name.startsWith('#footnote')) attributes.label = `${piece}-${attributes.label}`;
  }
  return body;
}
