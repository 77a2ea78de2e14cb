import { hostOf, isAddress, isLoopbackName, parseAddress } from '../net/addresses.js';
import { type HttpSettings, hostNameIn } from '../settings/http.js';
import type { ReaderSettings } from '../settings/reader.js';
import { quote } from '../text/quote.js';

/** A host as sockets spell it, from any form that `hostNameIn` takes. */
export const socketHostIn = (entry: string): string => hostOf(new URL(`http://${hostNameIn(entry) ?? 'invalid'}`));

function rangeOf(entry: string): string | undefined {
  const host = socketHostIn(entry);
  if (isAddress(host)) return parseAddress(host).range();
  return isLoopbackName(host) ? 'loopback' : undefined;
}

export const isLoopback = (entry: string): boolean => rangeOf(entry) === 'loopback';
export const isEveryInterface = (entry: string): boolean => rangeOf(entry) === 'unspecified';

export const hasAuth = ({ accessTokens, apiKey, oauthIssuerUrl }: HttpSettings): boolean =>
  accessTokens.length > 0 || apiKey !== undefined || oauthIssuerUrl !== undefined;

/** Finds settings that would open the server to more people than its operator meant. */
export function exposureProblemOf(settings: HttpSettings & ReaderSettings): string | undefined {
  const { host, publicUrl, oauthIssuerUrl } = settings;
  if (!isLoopback(host) && !settings.allowRemote) {
    return `HOST is ${quote(host)}, which other machines can reach. Set ALLOW_REMOTE=true and authentication, or HOST=127.0.0.1.`;
  }
  const hasOauthSetting = Object.entries(settings).some(
    ([key, value]) => key.startsWith('oauth') && String(value ?? '') !== '',
  );
  if (hasOauthSetting && !oauthIssuerUrl) return 'The OAuth settings need OAUTH_ISSUER_URL, to check tokens against.';
  const exposedBy =
    (!isLoopback(host) && 'A HOST beyond loopback') ||
    (settings.allowedHosts.length > 0 && 'ALLOWED_HOSTS') ||
    (settings.serverTrustProxy > 0 && 'SERVER_TRUST_PROXY') ||
    (publicUrl && !isLoopback(publicUrl) && 'PAGEWELL_PUBLIC_URL');
  if (exposedBy && !hasAuth(settings)) {
    return `${exposedBy} needs authentication. Set ACCESS_TOKENS, API_KEY or OAUTH_ISSUER_URL.`;
  }
  if (oauthIssuerUrl && isEveryInterface(host) && !publicUrl) {
    return `With OAuth and HOST=${host}, set PAGEWELL_PUBLIC_URL: tokens must name that URL as their audience.`;
  }
  if (!settings.oauthClientId !== !settings.oauthClientSecret) {
    return 'OAUTH_CLIENT_ID and OAUTH_CLIENT_SECRET go together. Set both.';
  }
  if (!settings.oauthAuthorizationUrl !== !settings.oauthTokenUrl) {
    return 'OAUTH_AUTHORIZATION_URL and OAUTH_TOKEN_URL go together. Set both, or neither.';
  }
  if (settings.fetchHeadersFile && !settings.shareFetchHeaders) {
    return 'PAGEWELL_FETCH_HEADERS_FILE would let every caller read with its logins. Unset it, or set PAGEWELL_SHARE_FETCH_HEADERS=true.';
  }
  return undefined;
}
