export interface SizeLimit {
  bytes: number;
  error(): Error;
}

/** Passes bytes on, and throws as soon as they are too many. */
export async function* limited(source: AsyncIterable<Buffer>, limit: SizeLimit): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of source) {
    size += chunk.length;
    if (size > limit.bytes) throw limit.error();
    if (chunk.length > 0) yield chunk;
  }
}
