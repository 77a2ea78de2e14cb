import { DEFAULT_USER_AGENT, type ReaderSettings } from '../settings/reader.js';
import { loadLogins } from './logins.js';
import { createPolicy } from './policy.js';
import { createProxyChooser } from './proxies.js';
import type { NetworkMode } from './types.js';

/** The network settings, parsed and checked. The fetcher and the browser's guard both obey them. */
export function createRules(settings: ReaderSettings, mode: NetworkMode) {
  const { userAgent, contact } = settings;
  return {
    settings,
    // The default name takes the contact address. One that the user wrote goes out as it is.
    userAgent: contact && userAgent === DEFAULT_USER_AGENT ? `${userAgent.slice(0, -1)}; ${contact})` : userAgent,
    policy: createPolicy(settings, mode),
    logins: loadLogins(settings.fetchHeadersFile),
    proxyFor: createProxyChooser(settings),
  };
}

export type NetworkRules = ReturnType<typeof createRules>;
