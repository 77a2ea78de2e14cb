import { PagewellError } from '../failures/errors.js';
import type { ReaderSettings } from '../settings/reader.js';
import { quote } from '../text/quote.js';
import { classifyAddress, classifyName, hostOf, isAddress, isLoopbackName, portOf, type Zone } from './addresses.js';
import { covers, type HostRule, parseHostList, withSubdomains } from './host-list.js';
import type { NetworkMode } from './types.js';

/** `pages` is a private target that may return only HTML and Markdown. */
export type Access = 'full' | 'pages';
type Lookup = (name: string) => Promise<string[]>;

const LOOPBACK = ['127.0.0.1', '::1'];

export const unreachable = (cause?: unknown) =>
  new PagewellError(
    'UNREACHABLE',
    "The target could not be reached, or this server's address policy does not allow it. Check the URL, or use another source.",
    { cause },
  );

const isOneHost = ({ range, subdomains }: HostRule) =>
  range ? range[1] === range[0].toByteArray().length * 8 : !subdomains;

/** Decides on strings alone. Each check throws if the target is refused. */
export function createPolicy(settings: ReaderSettings, mode: NetworkMode) {
  const { allowLocalFetch } = settings;
  const opened = parseHostList('ALLOW_LOCAL_FETCH', Array.isArray(allowLocalFetch) ? allowLocalFetch : []);
  const allowed = parseHostList('PAGEWELL_FETCH_ALLOWED_HOSTS', settings.fetchAllowedHosts).map(withSubdomains);
  const blocked = parseHostList('PAGEWELL_FETCH_BLOCKED_HOSTS', settings.fetchBlockedHosts).map(withSubdomains);
  const conceals = Boolean(mode.concealFailures || settings.blockPrivateNetworks || allowed.length || blocked.length);

  function passesLists(url: URL): boolean {
    const listed = (rules: HostRule[]) => covers(rules, hostOf(url), portOf(url));
    return !listed(blocked) && (allowed.length === 0 || listed(allowed));
  }

  /** `target` is the URL's host, or an address that it resolved to. */
  function isOpened(url: URL, target: string, zone: Zone): boolean {
    const port = portOf(url);
    if (zone === 'metadata') return covers(opened.filter(isOneHost), target, port);
    return allowLocalFetch === true || covers(opened, hostOf(url), port) || covers(opened, target, port);
  }

  function admit(url: URL, target: string, zone: Zone): Access {
    if (zone === 'public' || isOpened(url, target, zone)) return 'full';
    if (zone === 'private' && mode.allowPrivatePages && !settings.blockPrivateNetworks) return 'pages';
    if (conceals) throw unreachable();
    const subject = `${quote(url.hostname)} ${target === hostOf(url) ? 'is' : 'resolves to'}`;
    throw new PagewellError(
      'BLOCKED_ADDRESS',
      zone === 'metadata'
        ? `${subject} a link-local or cloud metadata address, which is refused even with ALLOW_LOCAL_FETCH=true.`
        : `${subject} a private, local or reserved address. To read it, the user can add ${quote(`${url.hostname}:${portOf(url)}`)} to ALLOW_LOCAL_FETCH, or set ALLOW_LOCAL_FETCH=true.`,
    );
  }

  async function addressesOf(url: URL, lookup: Lookup): Promise<string[]> {
    const host = hostOf(url);
    if (isAddress(host)) return [host];
    if (isLoopbackName(host)) {
      // These names mean loopback whatever DNS says (RFC 6761), so opening either address is enough.
      const open = LOOPBACK.filter((address) => isOpened(url, address, 'private'));
      return open.length > 0 ? open : LOOPBACK;
    }
    const zone = classifyName(host);
    // Only a listed range can still open a private name, and only the lookup can tell.
    if (zone === 'metadata' || !opened.some((rule) => rule.range)) admit(url, host, zone);
    return lookup(url.hostname);
  }

  return {
    /** Blocked and unreachable targets must fail alike, with `unreachable()`. */
    conceals,
    passesLists,
    /** All that can be known without a lookup, when none will follow: a proxy resolves the name. */
    checkName(url: URL): Access {
      if (!passesLists(url)) throw unreachable();
      const host = hostOf(url);
      return admit(url, host, isAddress(host) ? classifyAddress(host) : classifyName(host));
    },
    /** Looks the host up once, if its name allows that, and gives the only addresses that may be connected to. */
    async resolve(url: URL, lookup: Lookup): Promise<{ addresses: string[]; access: Access }> {
      if (!passesLists(url)) throw unreachable();
      const addresses = await addressesOf(url, lookup);
      const hasPrivateName = classifyName(hostOf(url)) !== 'public';
      const verdicts = addresses.map((address) => {
        if (covers(blocked, address, portOf(url))) throw unreachable();
        const zone = classifyAddress(address);
        return admit(url, address, zone === 'public' && hasPrivateName ? 'private' : zone);
      });
      return { addresses, access: verdicts.includes('pages') ? 'pages' : 'full' };
    },
  };
}
