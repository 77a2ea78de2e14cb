import { type IncomingMessage, request } from 'node:http';
import { type ClientHttp2Stream, connect, constants } from 'node:http2';
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import type { TLSSocket } from 'node:tls';
import { MAX_HEADER_BYTES, withRepairs } from './lenient.js';

const SWITCHING_PROTOCOLS = 101;
const NOT_HEADER_TEXT = /[^\t\x20-\x7e\x80-\xff]/g;
/** The site refused HTTP/2 and did not act on the request, so even a POST may be sent again. */
export const WANTS_HTTP1 = 'HTTP_1_1_REQUIRED';
/** HTTP/2's default of 64 KB makes a distant site stop and wait many times in one page. */
const WINDOW_BYTES = 4 * 2 ** 20;

interface Message {
  method: string;
  path: string;
  headers: Record<string, string>;
  body: Buffer | undefined;
}

export interface Reply {
  status: number;
  /** Names in lower case; values with one character for each byte. */
  headers: Record<string, string | string[] | undefined>;
  /** As sent: still compressed. */
  body: Readable;
}

/** HTTP on a socket that is already open, one request at a time. It never opens another. */
export interface Protocol {
  send(message: Message): Promise<Reply>;
  /** The last response has ended, and the connection can take another request. */
  isFree(): boolean;
  destroy(): void;
}

const closedEarly = (code = 'ECONNRESET') => Object.assign(new Error('The connection closed early.'), { code });

/** As in browsers, a cookie with a control character is ignored. Elsewhere one becomes a space, so that it can be relayed. */
function headersOf({ headersDistinct }: IncomingMessage): Reply['headers'] {
  const entries = Object.entries(headersDistinct).map(([name, values = []]) => {
    const kept = name === 'set-cookie' ? values.filter((value) => value.search(NOT_HEADER_TEXT) < 0) : values;
    const texts = kept.map((value) => value.replace(NOT_HEADER_TEXT, ' '));
    return [name, texts.length === 1 ? texts[0] : texts];
  });
  return Object.fromEntries(entries);
}

/** Lenient, it reads what browsers put up with. Where a response ends may then be in doubt, so it serves one request. */
function http1(socket: Socket, { host }: URL, isLenient: boolean): Protocol {
  const stream = isLenient ? withRepairs(socket) : socket;
  /** How much had arrived when the last response ended. More than that was never asked for. */
  let endedAt: number | undefined;
  return {
    send: ({ method, path, headers, body }) =>
      new Promise((resolve, reject) => {
        if (socket.destroyed) throw closedEarly();
        endedAt = undefined;
        let answer: IncomingMessage | undefined;
        const sent = request({
          method,
          path,
          headers: { host, connection: isLenient ? 'close' : 'keep-alive', ...headers },
          createConnection: () => stream,
          insecureHTTPParser: isLenient,
          maxHeaderSize: MAX_HEADER_BYTES,
        });
        // Node would drop the headers past a count in silence.
        sent.maxHeadersCount = 0;
        sent
          .on('response', (response) => {
            if (response.statusCode === SWITCHING_PROTOCOLS) return void sent.destroy();
            answer = response.on('error', () => {});
            resolve({ status: response.statusCode ?? 0, headers: headersOf(response), body: response });
          })
          // Else a body that ends with its connection would pass for whole after a reset.
          .on('error', (error) => (answer && !answer.complete ? answer.destroy(error) : reject(error)))
          .on('close', () => {
            endedAt = socket.bytesRead;
            reject(closedEarly());
          })
          .end(body);
      }),
    isFree: () => !isLenient && socket.writable && socket.bytesRead === endedAt,
    destroy: () => stream.destroy(),
  };
}

/** Node ends a stream that the site reset just as it ends a whole one, except that it closes it first. */
function failIfReset(stream: ClientHttp2Stream): void {
  const push = stream.push.bind(stream);
  let isWhole = false;
  stream.push = (chunk) => {
    if (chunk === null) isWhole ||= !stream.closed;
    if (chunk !== null || isWhole) return push(chunk);
    queueMicrotask(() => stream.destroy(closedEarly()));
    return false;
  };
}

function http2(socket: Socket, { origin }: URL): Protocol {
  const settings = { enablePush: false, initialWindowSize: WINDOW_BYTES };
  const session = connect(origin, { createConnection: () => socket, settings }).on('error', () => {});
  session.once('connect', () => session.destroyed || session.setLocalWindowSize(WINDOW_BYTES));
  let isBusy = false;
  let goAwayCode: number | undefined;
  session.on('goaway', (code) => {
    goAwayCode = code;
  });
  return {
    send: ({ method, path, headers, body }) =>
      new Promise((resolve, reject) => {
        const stream = session.request({ ':method': method, ':path': path, ...headers }, { endStream: !body });
        failIfReset(stream);
        if (body) stream.end(body);
        isBusy = true;
        const wantsHttp1 = () => [stream.rstCode, goAwayCode].includes(constants.NGHTTP2_HTTP_1_1_REQUIRED);
        const fail = () => reject(closedEarly(wantsHttp1() ? WANTS_HTTP1 : undefined));
        stream.on('error', fail).once('close', fail);
        stream.once('response', ({ ':status': status = 0, ...rest }) =>
          resolve({ status, headers: rest, body: stream }),
        );
        stream.once('end', () => {
          isBusy = false;
        });
      }),
    isFree: () => !isBusy && !session.closed && !session.destroyed,
    destroy: () => session.destroy(),
  };
}

/** Speaks the version of HTTP that the TLS handshake agreed on. */
export const protocolOn = (socket: Socket, url: URL, isLenient: boolean): Protocol =>
  (socket as TLSSocket).alpnProtocol === 'h2' ? http2(socket, url) : http1(socket, url, isLenient);
