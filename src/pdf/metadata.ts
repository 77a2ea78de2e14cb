import type { PDFDocumentProxy } from 'unpdf/pdfjs';
import type { Metadata } from '../document/types.js';
import { oneLine } from './characters.js';
import type { PdfJs } from './open.js';

/** What programs fill in when the author did not. */
const JUNK_TITLE =
  /^(?:microsoft (?:word|powerpoint|excel) - |untitled\b|(?:no title|title|document|presentation|slide|powerpoint presentation) ?\d*$|about:blank|[a-z]:\\|\/\S+$|\w+:\/\/)|\.(?:docx?|dvi|tex|pdf|e?ps|indd|qx[dp]|fm|rtf|odt|pptx?|xlsx?|html?|txt|md)$|[:：]$/i;
const JUNK_AUTHOR =
  /^(?:unknown|anonymous|admin(?:istrator)?|user|owner|author|(?:microsoft office|windows) user|\[.*\])$/i;

/** What the file says about itself. `printedTitle` serves if it names no title. */
export async function readMetadata(
  pdf: PDFDocumentProxy,
  pdfjs: PdfJs,
  printedTitle: string | undefined,
): Promise<Metadata> {
  const { info, metadata: xmp } = (await pdf.getMetadata().catch(() => undefined)) ?? {};
  const field = (name: string, xmpName = '', junk?: RegExp) =>
    [(info as Record<string, unknown> | undefined)?.[name], xmp?.get(xmpName)]
      .map(clean)
      .find((value) => value && !junk?.test(value));
  const date = (name: string) => pdfjs.PDFDateString.toDateObject(field(name) ?? '')?.toISOString();
  const fields: Metadata = {
    title: field('Title', 'dc:title', JUNK_TITLE) ?? clean(printedTitle),
    author: field('Author', 'dc:creator', JUNK_AUTHOR),
    description: field('Subject', 'dc:description', /^(?:unspecified|subject)$/i),
    lang: field('Language'),
    publishedAt: date('CreationDate'),
    modifiedAt: date('ModDate'),
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value));
}

function clean(value: unknown): string {
  const text = Array.isArray(value) ? value.join(', ') : value;
  return typeof text === 'string' ? oneLine(text.slice(0, 1000)) : '';
}
