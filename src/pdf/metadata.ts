import type { PDFDocumentProxy } from 'unpdf/pdfjs';
import type { Metadata } from '../document/types.js';
import type { PdfJs } from './open.js';
import type { Block, Paragraph } from './types.js';

/** What programs fill in when the author did not. */
const JUNK_TITLE =
  /^(?:microsoft (?:word|powerpoint|excel) - |untitled\b|(?:no title|title|document|presentation|slide|powerpoint presentation) ?\d*$|about:blank|[a-z]:\\|\/\S+$|\w+:\/\/)|\.(?:docx?|dvi|tex|pdf|e?ps|indd|qx[dp]|fm|rtf|odt|pptx?|xlsx?|html?|txt|md)$/i;
const JUNK_AUTHOR = /^(?:unknown|anonymous|admin(?:istrator)?|user|owner|author|(?:microsoft office|windows) user)$/i;

/** What the file says about itself. Without a title there, the largest heading of the first page is the title. */
export async function readMetadata(pdf: PDFDocumentProxy, pdfjs: PdfJs, blocks: Block[]): Promise<Metadata> {
  const { info, metadata: xmp } = (await pdf.getMetadata().catch(() => undefined)) ?? {};
  const field = (name: string, xmpName = '', junk?: RegExp) =>
    [(info as Record<string, unknown> | undefined)?.[name], xmp?.get(xmpName)]
      .map(clean)
      .find((value) => value && !junk?.test(value));
  const date = (name: string) => pdfjs.PDFDateString.toDateObject(field(name) ?? '')?.toISOString();
  const fields: Metadata = {
    title: field('Title', 'dc:title', JUNK_TITLE) ?? printedTitle(blocks),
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
  if (typeof text !== 'string') return '';
  return text
    .slice(0, 1000)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/[\u{e0000}-\u{e007f}]/gu, '')
    .trim();
}

function printedTitle(blocks: Block[]): string | undefined {
  const sizeOf = (block: Paragraph | undefined) => block?.lines[0]?.size ?? 0;
  let title: Paragraph | undefined;
  for (const block of blocks) {
    if (block.page === 1 && block.kind === 'paragraph' && block.level && sizeOf(block) > sizeOf(title)) title = block;
  }
  return title && clean(title.lines.map((line) => line.text).join(' '));
}
