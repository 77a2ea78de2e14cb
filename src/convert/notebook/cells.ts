import MarkdownIt, { type Token } from 'markdown-it';
import { toLine } from '../../html/metadata/text.js';
import { fenceCode } from '../../markdown/code.js';
import type { ConversionJob } from '../format.js';
import { convertMarkdown } from '../native-markdown.js';
import { createOutputWriter, type OutputWriter } from './outputs.js';
import { type Cell, fileAt, type Notebook } from './schema.js';

/** A picture whose bytes are in the notebook: attached to its cell, or written into its address. */
const EMBEDDED_PICTURE =
  /!\[([^[\]\n]*)\]\(\s*(?:attachment:[^()\n]*(?:\([^()\n]*\)[^()\n]*)?|data:[^()]*)\)|<img\s[^<>]*?src\s*=\s*["'](?:data|attachment):[^<>]*>/gi;
const DATA_ADDRESS = /(?<=data:[\w/+.-]{1,40};base64,)[\w+/=]{200,}/g;
/** A cell magic that makes the rest of the cell another language. */
const LANGUAGE_MAGIC = /^%%(bash|sh|sql|html|javascript|js|latex|ruby|perl|R|markdown)\b/;

const parser = new MarkdownIt({ html: true });

/** Jupyter renders each cell alone. In one text, a fence or comment left open would swallow the cells after it. */
function closed(markdown: string): string {
  if (!/```|~~~|</.test(markdown)) return markdown;
  const tokens: Token[] = [];
  parser.block.parse(`${markdown}\n\n# end`, parser, {}, tokens);
  const { type, markup } = tokens.at(-1) as Token;
  if (type === 'heading_close') return markdown;
  return type === 'fence' ? `${markdown}\n${markup}` : fenceCode(markdown, 'markdown');
}

function writeCell(cell: Cell, language: string | undefined, outputs: OutputWriter): string[] {
  const source = (cell.source ?? cell.input ?? '')
    .replace(/\r\n?/g, '\n')
    .replace(/^\s*\n/, '')
    .trimEnd();
  if (cell.cell_type === 'heading') return [`${'#'.repeat(cell.level ?? 1)} ${source.replaceAll('\n', ' ')}`];
  if (cell.cell_type === 'markdown') {
    const marked = source.replace(EMBEDDED_PICTURE, (tag, alt = /\salt="([^"]*)"/.exec(tag)?.[1]) => {
      const description = /^image(?:-\d+)?\.\w+$/.test(alt) ? undefined : alt;
      return outputs.pictures.mark({ description, read: fileAt(tag, cell.attachments) });
    });
    return [closed(marked.replace(DATA_ADDRESS, '…'))];
  }
  const ownLanguage = cell.cell_type === 'code' ? (LANGUAGE_MAGIC.exec(source)?.[1]?.toLowerCase() ?? language) : '';
  return [source && fenceCode(source, ownLanguage), ...outputs.write(cell.outputs ?? [])];
}

/** A notebook as one Markdown text: its Markdown cells as written, its code in fences, and each output after its code. */
export function convertNotebook({ cells, language, title }: Notebook, { url, options, memoryMb }: ConversionJob) {
  const outputs = createOutputWriter(url, options);
  const blocks = cells.flatMap((cell) => writeCell(cell, language, outputs)).filter(Boolean);
  const document = convertMarkdown(blocks.join('\n\n'), url, options);
  if (title) document.metadata.title ??= toLine(title);
  return outputs.pictures.finish({ ...document, source: 'notebook', warnings: outputs.warnings() }, memoryMb);
}
