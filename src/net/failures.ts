import { PagewellError } from '../failures/errors.js';
import { quote } from '../text/quote.js';
import { unreachable } from './policy.js';
import type { ProxyServer } from './proxies.js';
import type { NetworkRules } from './rules.js';

const TEMPORARY_CODES = new Set(['ECONNRESET', 'EPIPE', 'ETIMEDOUT', 'EAI_AGAIN', 'ERR_HTTP2_SESSION_ERROR']);
const CERTIFICATE_CODE = /CERT|SELF_SIGNED|UNABLE_TO_|INVALID_CA|INVALID_PURPOSE/;
const TRUST_HINT =
  "If a company or local authority signed it, set NODE_EXTRA_CA_CERTS to that authority's PEM file, or run Node with --use-system-ca.";

const EXPLANATIONS: Record<string, string> = {
  ENOTFOUND: 'the name was not found. Check its spelling',
  EAI_AGAIN: 'the name lookup failed. Check the connection and any proxy settings, then try again',
  ECONNREFUSED: 'the connection was refused. Check the port, and that the server is running',
  ECONNRESET: 'the connection closed before the response was complete. Try again later',
  ETIMEDOUT: 'the connection timed out. Try again later',
  EHOSTUNREACH: 'there is no route to it. Check the connection and any proxy settings',
  ENETUNREACH: 'the network is unreachable. Check the connection and any proxy settings',
  HPE_UNEXPECTED_CONTENT_LENGTH: 'its response states conflicting lengths. Use another source',
  HPE_INVALID_CONTENT_LENGTH: 'its response states an invalid length, or conflicting ones. Use another source',
  HPE_HEADER_OVERFLOW: 'its response headers are too large. Use another source',
};

export function codeOf(error: unknown): string {
  const { code, name } = (error ?? {}) as { code?: unknown; name?: unknown };
  // So Node reports an HTTP/2 connection that closed within a body.
  if (code === 'ERR_STREAM_PREMATURE_CLOSE') return 'ECONNRESET';
  return String(code ?? name ?? 'unknown');
}

/** Whether a failure's cause is one that a second attempt may not meet. */
export const hasTemporaryCause = (error: unknown) => TEMPORARY_CODES.has(codeOf((error as Error).cause));

/** Translates what a socket, TLS or the HTTP parser threw. Their own messages can hold remote text, so none is used. */
export function connectionFailure(cause: unknown, url: URL): PagewellError {
  if (cause instanceof PagewellError) return cause;
  const code = codeOf(cause);
  const host = quote(url.host);
  if (CERTIFICATE_CODE.test(code)) {
    return new PagewellError('TLS_ERROR', `The certificate of ${host} was refused (${code}). ${TRUST_HINT}`, { cause });
  }
  if (/^ERR_(?:SSL|TLS)_|^EPROTO$/.test(code)) {
    const message = `The TLS handshake with ${host} failed (${code}). If it serves plain HTTP, use http:// instead.`;
    return new PagewellError('TLS_ERROR', message, { cause });
  }
  const explanation = EXPLANATIONS[code] ?? 'the response was broken or not HTTP. Check the URL, or try again later';
  return new PagewellError('NETWORK_ERROR', `Could not read from ${host} (${code}): ${explanation}.`, { cause });
}

export function proxyDown(cause: unknown, proxy: ProxyServer): PagewellError {
  if (cause instanceof PagewellError) return cause;
  const code = codeOf(cause);
  const hint = CERTIFICATE_CODE.test(code) ? TRUST_HINT : `Check ${proxy.variable}, or list the site in NO_PROXY.`;
  return new PagewellError('PROXY_ERROR', `The proxy ${proxy.label} could not be used (${code}). ${hint}`, { cause });
}

/** The error for a proxy's own answer. Which targets a proxy can reach is as telling as which we can. */
export function refusedByProxy(rules: NetworkRules, status: number, proxy: ProxyServer, url: URL): PagewellError {
  if (rules.policy.conceals && status !== 407) return unreachable();
  return new PagewellError(
    'PROXY_ERROR',
    status === 407
      ? `The proxy ${proxy.label} wants a valid login (HTTP 407). Put it in ${proxy.variable}, percent-encoded; only Basic is supported.`
      : `The proxy ${proxy.label} refused or failed to reach ${quote(url.host)} (HTTP ${status}). Ask its administrator, or list the site in NO_PROXY.`,
  );
}
