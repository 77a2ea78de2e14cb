import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import type { GuardCertificate } from './certificate.js';
import type { Relay } from './relay.js';

const TLS_HANDSHAKE = 0x16;
const MAX_HEADER_BYTES = 256 * 1024;
const CHALLENGE = 'Basic realm="Pagewell"';

export interface Guard {
  /** Playwright's proxy settings. Without `<-loopback>`, Chromium would go to loopback directly. */
  proxy: { server: string; username: string; password: string; bypass: string };
  close(): void;
}

/**
 * The proxy that is one render's only way out. It never tunnels: it ends the browser's TLS itself, so that the relay
 * sees every request, and sites are reached and verified by the same code as in a plain fetch.
 */
export async function startGuard(relay: Relay, certificate: GuardCertificate): Promise<Guard> {
  // Other users of this machine can reach the port, and must not borrow our logins through it.
  const [username, password] = ['pagewell', randomBytes(16).toString('hex')];
  const authorization = `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
  const tunnelOrigins = new WeakMap<Socket, string>();
  const sockets = new Set<Socket>();
  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES });

  const isOurs = (request: IncomingMessage) =>
    tunnelOrigins.has(request.socket) || request.headers['proxy-authorization'] === authorization;
  const urlOf = (request: IncomingMessage) => URL.parse(`${tunnelOrigins.get(request.socket) ?? ''}${request.url}`);

  function serveInside(socket: Socket, authority: string | undefined): void {
    const first: Buffer | null = socket.read();
    if (!first) return void socket.destroy();
    socket.unshift(first);
    const isTls = first[0] === TLS_HANDSHAKE;
    const inner = isTls ? new TLSSocket(socket, { isServer: true, secureContext: certificate.context }) : socket;
    tunnelOrigins.set(inner, `${isTls ? 'https' : 'http'}://${authority}`);
    server.emit('connection', inner);
  }

  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.on('error', () => socket.destroy()).once('close', () => sockets.delete(socket));
  });
  server.on('connect', (request, socket: Socket) => {
    if (!isOurs(request)) {
      socket.end(`HTTP/1.1 407 Login required\r\nProxy-Authenticate: ${CHALLENGE}\r\nConnection: close\r\n\r\n`);
      return;
    }
    socket.once('readable', () => serveInside(socket, request.url)).write('HTTP/1.1 200 OK\r\n\r\n');
  });
  server.on('request', (request, response) => {
    const url = urlOf(request);
    if (!isOurs(request)) response.writeHead(407, { 'proxy-authenticate': CHALLENGE }).end();
    else if (url) void relay.request(url, request, response);
    else response.writeHead(400).end();
  });
  server.on('upgrade', (request, socket: Socket) => {
    const url = urlOf(request);
    if (url && isOurs(request)) void relay.webSocket(url, request, socket);
    else socket.destroy();
  });

  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    proxy: { server: `http://127.0.0.1:${port}`, username, password, bypass: '<-loopback>' },
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
