import type { Socket } from 'node:net';
import { Duplex, Readable } from 'node:stream';

export const MAX_HEADER_BYTES = 128 * 1024;
/** The end of a response's head. That of a 1xx is followed by another. */
const HEAD_END = /\n\r?\n/g;
const INTERIM_STATUS = /^\s*HTTP\/\S+ 1\d\d/;
const LENGTH_LINE = /^content-length:(.*)\r?\n/gim;
/** After this, Node's parser waits for one more line end. */
const BARE_LAST_CHUNK = '\n0\n\n';

/** Lengths that agree become one. Lengths that conflict stay, for the parser to refuse. */
function withOneLength(head: string): string {
  const lines = [...head.matchAll(LENGTH_LINE)];
  const [length, other] = new Set(lines.flatMap(([, list = '']) => list.split(',').map((n) => n.trim())));
  if (other !== undefined) return head;
  return head.replace(LENGTH_LINE, (_line, _list, at) =>
    at === lines[0]?.index ? `content-length: ${length}\r\n` : '',
  );
}

/** The response's bytes. A repeated length is the one common fault that Node's parser has no leniency for. */
async function* repaired(socket: Socket): AsyncGenerator<Buffer> {
  let start: string | undefined = '';
  let [tail, isChunked] = ['', false];
  for await (const chunk of socket) {
    tail = (tail + chunk.subarray(-BARE_LAST_CHUNK.length).toString('latin1')).slice(-BARE_LAST_CHUNK.length);
    if (start === undefined) {
      yield chunk;
      continue;
    }
    start += chunk.toString('latin1');
    const end = endOfHeads(start);
    if (end === undefined && start.length <= MAX_HEADER_BYTES) continue;
    const length = end ?? 0;
    isChunked = /^transfer-encoding:.*chunked/im.test(start.slice(0, length));
    yield Buffer.from(withOneLength(start.slice(0, length)) + start.slice(length), 'latin1');
    start = undefined;
  }
  if (start) yield Buffer.from(start, 'latin1');
  if (isChunked && tail === BARE_LAST_CHUNK) yield Buffer.from('\r\n');
}

function endOfHeads(text: string): number | undefined {
  let from = 0;
  for (const { index, 0: mark } of text.matchAll(HEAD_END)) {
    if (!INTERIM_STATUS.test(text.slice(from, index))) return index + mark.length;
    from = index + mark.length;
  }
  return undefined;
}

/** A socket for one request, whose response arrives repaired. */
export function withRepairs(socket: Socket): Duplex {
  const readable = Readable.from(repaired(socket), { objectMode: false });
  return Duplex.from({ readable, writable: socket }).on('error', () => {});
}
