import type { IncomingMessage } from 'node:http';
import { isAddress, parseAddress } from '../net/addresses.js';

/** Some proxies append the client's port. */
const withoutPort = (entry: string) => entry.trim().replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2');

/** The client's address, or its /64, since one IPv6 subscriber holds all of that. */
export function clientAddressOf({ socket, headers }: IncomingMessage, trustedProxies: number): string {
  // Each proxy appends the address that it saw. Whatever lies further left is the client's own claim.
  const entries = trustedProxies ? String(headers['x-forwarded-for'] ?? '').split(',') : [];
  const forwarded = withoutPort(entries.slice(-trustedProxies)[0] ?? '');
  const text = isAddress(forwarded) ? forwarded : socket.remoteAddress;
  if (!text) return 'unknown';
  const address = parseAddress(text);
  if (address.kind() === 'ipv4') return address.toString();
  return `${address.toNormalizedString().split(':').slice(0, 4).join(':')}::/64`;
}
