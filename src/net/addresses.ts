import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

export type Address = ipaddr.IPv4 | ipaddr.IPv6;
export type Range = [Address, number];
/** `private` is everything that is not on the public internet; `metadata` hands out a cloud machine's credentials. */
export type Zone = 'public' | 'private' | 'metadata';

const METADATA_RANGES = [
  // Most clouds use 169.254.169.254, but containers and several providers use its neighbours.
  '169.254.0.0/16',
  '100.100.100.200/32', // Alibaba
  '168.63.129.16/32', // Azure
  '192.0.0.192/32', // Oracle
  'fd00:c1::a9fe:a9fe/128', // Oracle
  'fd00:ec2::/32', // AWS
  'fd20:ce::254/128', // Google
  'fd00:42::42/128', // Scaleway
  'fd00:a9fe:a9fe::1/128', // Akamai
  'fe80::a9fe:a9fe/128', // OpenStack
].map((range) => ipaddr.parseCIDR(range));
const METADATA_NAME =
  /^(?:metadata(?:\.google\.internal|\.goog|\.tencentyun\.com)?|instance-data(?:\.[\w.-]+\.internal)?)$/;

const GLOBAL_UNICAST = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');
const SIX_TO_FOUR = ipaddr.parseCIDR('2002::/16');
const ENDING_IN_IPV4 = ['::/96', '::ffff:0:0:0/96', '64:ff9b:1::/48'].map((range) => ipaddr.parseCIDR(range));

/** A URL's host as lists and sockets spell it: no brackets and no final dot. */
export function hostOf(url: URL): string {
  const name = url.hostname;
  if (name.startsWith('[')) return name.slice(1, -1);
  let end = name.length;
  while (name[end - 1] === '.') end--;
  return name.slice(0, end);
}

export const portOf = (url: URL) => Number(url.port || (url.protocol === 'https:' ? 443 : 80));

/** `URL` has already turned decimal, hex, octal and short spellings into the usual one. */
export const isAddress = (host: string) => isIP(host) !== 0;

export const isLoopbackName = (host: string) => /(?:^|\.)localhost$/.test(host);

export const isWithin = (address: Address, range: Range) => address.kind() === range[0].kind() && address.match(range);

/** The address that a connection would arrive at: mapped and NAT64 forms give their IPv4 address. */
export function parseAddress(text: string): Address {
  const address = ipaddr.process(text.split('%', 1)[0] as string);
  return isWithin(address, NAT64) ? ipaddr.fromByteArray(address.toByteArray().slice(12)) : address;
}

function tunnelledAddress(address: Address): Address {
  const bytes = address.toByteArray();
  if (isWithin(address, SIX_TO_FOUR)) return ipaddr.fromByteArray(bytes.slice(2, 6));
  return ENDING_IN_IPV4.some((range) => isWithin(address, range)) ? ipaddr.fromByteArray(bytes.slice(12)) : address;
}

export function classifyAddress(text: string): Zone {
  const address = parseAddress(text);
  const inner = tunnelledAddress(address);
  if (METADATA_RANGES.some((range) => isWithin(inner, range))) return 'metadata';
  const routed = address.kind() === 'ipv4' || isWithin(address, GLOBAL_UNICAST);
  return routed && address.range() === 'unicast' ? 'public' : 'private';
}

/** What a name alone says, before any lookup. */
export function classifyName(host: string): Zone {
  if (METADATA_NAME.test(host)) return 'metadata';
  return /(?:^|\.)(?:localhost|local|internal)$/.test(host) ? 'private' : 'public';
}
