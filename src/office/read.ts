import type { Node } from '../tree/nodes.js';
import { openArchive, type Part } from './archive.js';
import { openCompound, type Streams } from './binary.js';
import { broken, encrypted } from './errors.js';
import { readDoc } from './kinds/doc.js';
import { readDocx } from './kinds/docx.js';
import { readEpub } from './kinds/epub.js';
import { readOpenDocument } from './kinds/open-document.js';
import { readPpt } from './kinds/ppt.js';
import { readPptx } from './kinds/pptx.js';
import { readRtf } from './kinds/rtf.js';
import { readXls } from './kinds/xls.js';
import { readXlsb } from './kinds/xlsb.js';
import { readXlsx } from './kinds/xlsx.js';
import { type Reading, readMetadata } from './reading.js';

const USUAL_PARTS = ['word/document.xml', 'xl/workbook.xml', 'ppt/presentation.xml'];

async function readArchive(file: Part, isInner: boolean): Promise<Node[] | undefined> {
  const { reading } = file;
  if (file.at('encrypted-package').exists) throw encrypted();
  if (file.at('META-INF/container.xml').exists) return readEpub(file);
  const parts = [...file.related('officeDocument'), ...USUAL_PARTS.map((name) => file.at(name))];
  const main = parts.find(({ exists }) => exists);
  if (!main) return readOpenDocument(file);
  reading.metadata = readMetadata(file.relatedXml('core-properties'));
  if (main.name.endsWith('.bin')) return ofRecords(() => readXlsb(main));
  const root = main.xml();
  if (!root) throw broken('damaged: its main part is empty');
  if (root.name === 'workbook') return readXlsx(main, root);
  if (root.name === 'presentation') return readPptx(main, root);
  // A Word file within one is read, but none within that.
  const readInner = async (bytes: Buffer) => (isInner ? undefined : readFile(bytes, { ...reading }, true));
  return root.name === 'document' ? readDocx(main, root, readInner) : undefined;
}

async function readCompound(streams: Streams, reading: Reading): Promise<Node[] | undefined> {
  const [text, sheets, slides] = [streams('WordDocument'), streams('Workbook', 'Book'), streams('PowerPoint Document')];
  if (text.length) return readDoc(text, streams, reading);
  if (sheets.length) return readXls(sheets, reading);
  return slides.length ? readPpt(slides, streams, reading) : undefined;
}

async function ofRecords(read: () => Node[] | Promise<Node[] | undefined>) {
  try {
    return await read();
  } catch (error) {
    throw error instanceof RangeError ? broken('damaged: a record points outside its stream', error) : error;
  }
}

/** Reads a ZIP archive, a compound file or RTF, by what it holds. Nothing if that is no document. */
export async function readFile(bytes: Buffer, reading: Reading, isInner = false): Promise<Node[] | undefined> {
  if (bytes.toString('latin1', 0, 2) === 'PK') return readArchive(openArchive(bytes, reading), isInner);
  return bytes[0] === 0xd0 ? ofRecords(() => readCompound(openCompound(bytes), reading)) : readRtf(bytes, reading);
}
