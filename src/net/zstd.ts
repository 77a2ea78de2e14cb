const MAGIC = 0xfd2fb528;
const SKIPPABLE_MAGIC = 0x184d2a5;
const RLE_BLOCK = 1;

/** Where the frame at `start` ends, by its headers (RFC 8878). Throws a RangeError if they are cut. */
function endOfFrame(data: Buffer, start: number): number {
  const descriptor = data.readUInt8(start + 4);
  const singleSegment = (descriptor >> 5) & 1;
  const sizeBytes = descriptor >> 6 ? 2 ** (descriptor >> 6) : singleSegment;
  const dictionaryBytes = (1 << (descriptor & 3)) >> 1;
  let at = start + 5 + (1 - singleSegment) + dictionaryBytes + sizeBytes;
  for (let isLast = false; !isLast; ) {
    const block = data.readUIntLE(at, 3);
    isLast = (block & 1) === 1;
    at += 3 + (((block >> 1) & 3) === RLE_BLOCK ? 1 : block >> 3);
  }
  return descriptor & 4 ? at + 4 : at;
}

/** A zstd body's frames, or nothing unless all are whole. Node's decoder accepts a cut frame without a word. */
export function zstdFrames(data: Buffer): Buffer[] | undefined {
  const frames: Buffer[] = [];
  let at = 0;
  try {
    while (at < data.length) {
      const magic = data.readUInt32LE(at);
      if (magic !== MAGIC && magic >>> 4 !== SKIPPABLE_MAGIC) return undefined;
      const end = magic === MAGIC ? endOfFrame(data, at) : at + 8 + data.readUInt32LE(at + 4);
      if (magic === MAGIC) frames.push(data.subarray(at, end));
      at = end;
    }
  } catch {
    return undefined;
  }
  return at === data.length ? frames : undefined;
}
