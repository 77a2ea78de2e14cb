import { unescape as percentDecode } from 'node:querystring';
import { PagewellError } from '../failures/errors.js';
import type { ReaderSettings } from '../settings/reader.js';
import { hostOf, portOf } from './addresses.js';
import { covers, parseHostRule, withSubdomains } from './host-list.js';

export interface ProxyServer {
  /** Without credentials. */
  url: URL;
  /** `host:port`, for messages. */
  label: string;
  variable: string;
  /** For the proxy alone. */
  headers: Record<string, string>;
}

function parseProxy(variable: string, value: string | undefined): ProxyServer | undefined {
  if (!value) return undefined;
  const url = URL.parse(/^[a-z][a-z\d+.-]*:\/\//i.test(value) ? value : `http://${value}`);
  const invalid = (problem: string) => new PagewellError('INVALID_SETTING', `${variable} is invalid: ${problem}.`);
  // A raw /, ? or # in a password ends the host early, and would turn the user name into it.
  if (!url || `${url.pathname}${url.search}${url.hash}`.includes('@')) {
    throw invalid('expected http://host:port, with any user name and password percent-encoded');
  }
  if (!/^https?:$/.test(url.protocol)) {
    throw invalid(
      `only http and https proxies work, not SOCKS. PAGEWELL_${variable} can name another for Pagewell alone`,
    );
  }
  const login = Buffer.from(`${percentDecode(url.username)}:${percentDecode(url.password)}`).toString('base64');
  return {
    url: new URL(url.origin),
    label: `${url.hostname}:${portOf(url)}`,
    variable,
    headers: url.username || url.password ? { 'proxy-authorization': `Basic ${login}` } : {},
  };
}

/** Gives the proxy for a URL, or none for a direct connection. */
export function createProxyChooser(settings: ReaderSettings) {
  const http = parseProxy('HTTP_PROXY', settings.httpProxy);
  const https = parseProxy('HTTPS_PROXY', settings.httpsProxy);
  // NO_PROXY is shared with other programs, so an entry in one of their dialects is skipped, not refused.
  const direct = settings.noProxy.flatMap((entry) => parseHostRule(entry) ?? []).map(withSubdomains);
  return (url: URL): ProxyServer | undefined => {
    if (settings.noProxy.includes('*') || covers(direct, hostOf(url), portOf(url))) return undefined;
    return url.protocol === 'https:' ? https : http;
  };
}
