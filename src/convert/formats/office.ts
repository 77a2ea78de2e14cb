import { readFile } from '../../office/read.js';
import { startReading, writeDocument } from '../../office/reading.js';
import type { Converter } from '../format.js';

export const convert: Converter = async (job, { unsupported }) => {
  const [{ bytes }, reading] = [job, startReading(job)];
  const nodes = await readFile(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), reading);
  if (!nodes) throw unsupported(`a ${bytes[0] === 0xd0 ? 'compound file' : 'ZIP archive'} that holds no document`);
  return { document: await writeDocument(nodes, reading, job) };
};
