import type { ReadResult } from '../src/reader/results.js';
import { createTokenKeeper } from './token.js';

const PART_CHARS = 500_000;

export type ReadRequest = Record<string, string | number | boolean | undefined>;

export class ReadFailure extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

async function resultOf(response: Response): Promise<ReadResult> {
  // A proxy in front of the server answers with HTML when it fails.
  const body = await response.json().catch(() => undefined);
  if (response.ok && typeof body?.markdown === 'string') return body;
  const { code = 'BAD_REPLY', message = `The server answered with status ${response.status}, and no result.` } =
    body?.error ?? {};
  throw new ReadFailure(code, message);
}

/** The client of `POST /read`. */
export function createApi() {
  const token = createTokenKeeper();

  async function read(request: ReadRequest, signal: AbortSignal): Promise<ReadResult> {
    const response = await fetch('read', {
      method: 'POST',
      headers: { accept: 'application/json', 'content-type': 'application/json', ...token.headers() },
      body: JSON.stringify(request),
      signal,
    }).catch(() => {
      throw new ReadFailure('NO_SERVER', 'Check your connection, and that pagewell --http is still running.');
    });
    if (response.status !== 401) return resultOf(response);
    if (await token.ask()) return read(request, signal);
    throw new ReadFailure('NO_TOKEN', 'This server reads pages only for those who have an access token.');
  }

  /** Joins all the parts of one snapshot. */
  async function readWhole(
    request: ReadRequest,
    signal: AbortSignal,
    onPart: (share: number) => void,
  ): Promise<ReadResult> {
    const first = await read({ ...request, maxChars: PART_CHARS }, signal);
    const later = { ...request, maxChars: PART_CHARS, refresh: false, contentHash: first.contentHash };
    let { markdown, nextStartIndex } = first;
    while (nextStartIndex !== undefined) {
      onPart(nextStartIndex / first.totalChars);
      const part = await read({ ...later, startIndex: nextStartIndex }, signal);
      markdown += part.markdown;
      nextStartIndex = part.nextStartIndex;
    }
    return { ...first, markdown };
  }

  return { read, readWhole };
}
