import dns from 'node:dns';
import { once } from 'node:events';
import { request } from 'node:http';
import net, { type LookupFunction, type Socket } from 'node:net';
import tls from 'node:tls';
import { abortError } from '../failures/errors.js';
import { untilAborted } from '../scheduling/deadline.js';
import { hostOf, isAddress, portOf } from './addresses.js';
import { connectionFailure, proxyDown, refusedByProxy } from './failures.js';
import { type Access, unreachable } from './policy.js';
import type { ProxyServer } from './proxies.js';
import type { NetworkRules } from './rules.js';

/** Node's 250 ms gives up on a slow but working address, and then fails if the other family has no route. */
const ADDRESS_ATTEMPT_MS = 1000;

export interface Connection {
  socket: Socket;
  access: Access;
  /** It leads to this machine, and through no proxy. */
  isLoopback: boolean;
}

function lookupAll(name: string): Promise<string[]> {
  return new Promise((resolve, reject) => {
    dns.lookup(name, { all: true }, (error, answers) => {
      if (error || answers.length === 0) reject(error ?? { code: 'ENOTFOUND' });
      else resolve(answers.map((answer) => answer.address));
    });
  });
}

function closingOnFailure<T>(socket: Socket, step: Promise<T>, signal: AbortSignal): Promise<T> {
  return untilAborted(step, signal).catch((error: unknown) => {
    socket.destroy();
    throw error;
  });
}

async function whenReady(socket: Socket, event: string, signal: AbortSignal): Promise<Socket> {
  // Whoever uses the socket hears its errors too; this covers the moments between owners.
  socket.on('error', () => {});
  await closingOnFailure(socket, once(socket, event), signal);
  return socket;
}

function dial(url: URL, addresses: string[] | undefined, signal: AbortSignal): Promise<Socket> {
  const answers = addresses?.map((address) => ({ address, family: net.isIP(address) }));
  const lookup: LookupFunction | undefined = answers && ((_name, _options, done) => setImmediate(done, null, answers));
  const socket = net.connect({
    host: hostOf(url),
    port: portOf(url),
    lookup,
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: ADDRESS_ATTEMPT_MS,
    noDelay: true,
  });
  return whenReady(socket, 'connect', signal);
}

async function secure(socket: Socket, url: URL, protocols: string[], signal: AbortSignal): Promise<Socket> {
  if (url.protocol !== 'https:') return socket;
  const host = hostOf(url);
  const servername = isAddress(host) ? undefined : host;
  return whenReady(tls.connect({ socket, host, servername, ALPNProtocols: protocols }), 'secureConnect', signal);
}

/** Asks the proxy for a tunnel, and gives its status. */
async function requestTunnel(socket: Socket, proxy: ProxyServer, url: URL, signal: AbortSignal): Promise<number> {
  const path = `${url.hostname}:${portOf(url)}`;
  const headers = { host: path, connection: 'keep-alive', ...proxy.headers };
  const connecting = request({ method: 'CONNECT', path, headers, createConnection: () => socket }).end();
  const [response] = await closingOnFailure(socket, once(connecting, 'connect'), signal);
  return response.statusCode;
}

async function reach(rules: NetworkRules, url: URL, tunnel: boolean, signal: AbortSignal): Promise<Connection> {
  const proxy = rules.proxyFor(url);
  if (!proxy) {
    const { addresses, access } = await untilAborted(rules.policy.resolve(url, lookupAll), signal);
    const socket = await dial(url, addresses, signal);
    return { socket, access, isLoopback: /^(?:::ffff:)?127\.|^::1$/.test(socket.remoteAddress ?? '') };
  }
  const access = rules.policy.checkName(url);
  try {
    const socket = await secure(await dial(proxy.url, undefined, signal), proxy.url, ['http/1.1'], signal);
    const status = tunnel ? await requestTunnel(socket, proxy, url, signal) : 200;
    if (status >= 200 && status < 300) return { socket, access, isLoopback: false };
    socket.destroy();
    throw refusedByProxy(rules, status, proxy, url);
  } catch (error) {
    throw proxyDown(error, proxy);
  }
}

/**
 * The one place where a socket to a site is opened: checked by the policy, through the proxy if one applies, and with
 * TLS for https. For plain http behind a proxy, a socket for requests leads to the proxy, which forwards them.
 */
export async function connect(
  rules: NetworkRules,
  url: URL,
  purpose: 'requests' | 'HTTP/1.1 requests' | 'websocket',
  signal: AbortSignal,
): Promise<Connection> {
  const tunnel = url.protocol === 'https:' || purpose === 'websocket';
  const { socket, ...peer } = await reach(rules, url, tunnel, signal).catch((cause: unknown) => {
    const error = connectionFailure(cause, url);
    if (!rules.policy.conceals || (error.code !== 'NETWORK_ERROR' && error.code !== 'TIMEOUT')) throw error;
    throw unreachable(cause);
  });
  try {
    const protocols = purpose === 'requests' ? ['h2', 'http/1.1'] : ['http/1.1'];
    return { socket: await secure(socket, url, protocols, signal), ...peer };
  } catch (error) {
    socket.destroy();
    throw signal.aborted ? abortError(signal) : connectionFailure(error, url);
  }
}
