import * as z from 'zod';
import { flag, integer, list, milliseconds, type SettingsOf, type SettingsTable, text } from './define.js';

const urlOf = (protocol: RegExp, expected: string) =>
  text().refine((value) => URL.canParse(value) && protocol.test(new URL(value).protocol), expected);

const webUrl = () => urlOf(/^https?:$/, 'expected a URL that starts with https:// or http://');

/** The host in `Example.com`, `example.com:8443`, `https://example.com/mcp` or `::1`, as `URL` spells it. */
export function hostNameIn(entry: string): string | undefined {
  const spellings = entry.includes('://') ? [entry] : [`http://${entry}`, `http://[${entry}]`];
  const url = spellings.find((spelling) => URL.canParse(spelling));
  const name = url && new URL(url).hostname.replace(/\.$/, '');
  return name && /^[\w.:[\]-]+$/.test(name) ? name : undefined;
}

const isHost = (entry: string) => hostNameIn(entry) !== undefined;
const token = () => text().regex(/^[\x21-\x7e]+$/, 'expected printable ASCII without spaces');
const oauthEndpoint = (description: string) => ({ schema: webUrl().optional(), bare: true, description });

/** The settings of `pagewell --http`. */
export const HTTP_SETTINGS = {
  host: {
    schema: text().refine(isHost, 'expected an address or a host name').default('127.0.0.1'),
    bare: true,
    description: 'The address to listen on.',
  },
  port: { schema: integer(0, 65_535).default(3000), bare: true, description: 'The port; 0 takes a free one.' },
  publicUrl: {
    schema: webUrl().optional(),
    description: 'The URL at which clients reach the server, without `/mcp`. Its host is allowed.',
  },
  allowRemote: {
    schema: flag().default(false),
    bare: true,
    description: 'Permit a `HOST` beyond loopback. Needs authentication.',
  },
  allowedHosts: {
    schema: list()
      .refine((entries) => entries.every(isHost), 'expected host names, without wildcards')
      .default([]),
    bare: true,
    description: 'Further hosts to accept in `Host` and `Origin`, on any port. Needs authentication.',
  },
  shareFetchHeaders: {
    schema: flag().default(false),
    description: 'Let every caller read with the logins in `PAGEWELL_FETCH_HEADERS_FILE`.',
  },

  accessTokens: {
    schema: list().pipe(z.array(token())).default([]),
    bare: true,
    secret: true,
    description: 'Bearer tokens, separated by commas or spaces. Each is one caller.',
  },
  apiKey: {
    schema: token().optional(),
    bare: true,
    secret: true,
    description: 'One more token, which is also accepted as `X-API-Key`.',
  },
  oauthIssuerUrl: oauthEndpoint('The OAuth issuer, exactly as its tokens name it. Turns OAuth on.'),
  oauthJwksUrl: oauthEndpoint("The issuer's signing keys. Unset, its metadata gives them."),
  oauthIntrospectionUrl: oauthEndpoint(
    'Where to ask the issuer about a token. JWTs go there too, unless `OAUTH_JWKS_URL` is set.',
  ),
  oauthClientId: { schema: text().optional(), bare: true, description: "The server's client id, for introspection." },
  oauthClientSecret: { schema: text().optional(), bare: true, secret: true, description: "That client's secret." },
  oauthRequiredScopes: {
    schema: list()
      .pipe(z.array(text().regex(/^[\x21\x23-\x5b\x5d-\x7e]+$/, 'expected scopes without quotes')))
      .default([]),
    bare: true,
    description: 'Scopes that every OAuth token must have.',
  },
  oauthAudience: {
    schema: text().optional(),
    description: "The audience to require, for an issuer that cannot use the server's URL.",
  },
  oauthAuthorizationUrl: oauthEndpoint("The issuer's authorization endpoint, for clients that ask this server for it."),
  oauthTokenUrl: oauthEndpoint('Its token endpoint, likewise.'),
  oauthRevocationUrl: oauthEndpoint('Its revocation endpoint, likewise.'),
  oauthRegistrationUrl: oauthEndpoint('Its client registration endpoint, likewise.'),

  rateLimitMax: {
    schema: integer(1).default(100),
    description: 'Requests in one window for each caller, and failed authentications for each address.',
  },
  rateLimitWindowMs: {
    schema: milliseconds().default(60_000),
    description: 'The window of the rate limits, rounded up to whole seconds.',
  },
  maxConcurrentCalls: {
    schema: integer(1).default(64),
    description: 'Calls that one process runs at once. Four times as many may wait, for up to 5 s.',
  },
  maxSessions: { schema: integer(1).default(1000), description: 'Sessions of 2025 clients that one process keeps.' },
  sessionIdleMs: { schema: milliseconds().default(3_600_000), description: 'Idle time after which a session ends.' },
  savedMaxMb: { schema: integer(1).default(512), description: 'Room for the saved documents of all callers.' },
  savedMaxMbPerOwner: { schema: integer(1).default(64), description: "Room for one caller's saved documents." },
  shutdownTimeoutMs: {
    schema: milliseconds(0).default(25_000),
    description: 'Time that calls in flight get to finish after SIGTERM.',
  },
  redisUrl: {
    schema: urlOf(/^rediss?:$/, 'expected a URL that starts with redis:// or rediss://').optional(),
    secret: true,
    description: 'The Redis or Valkey through which replicas share tasks, cache, saved documents and rate limits.',
  },

  serverTrustProxy: {
    schema: z
      .union([flag(), integer(2, 16)], 'expected true, false or the number of proxies')
      .transform(Number)
      .default(0),
    bare: true,
    description: '`true` behind one proxy, or their number: `X-Forwarded-For` then counts. Needs authentication.',
  },
  serverTlsKeyFile: { schema: text().optional(), bare: true, description: 'The PEM private key, to serve https.' },
  serverTlsCertFile: { schema: text().optional(), bare: true, description: 'The PEM certificate.' },
  serverTlsCaFile: {
    schema: text().optional(),
    bare: true,
    description: "PEM certificates that complete the server's chain.",
  },
  serverMaxConnections: {
    schema: integer(0).default(4096),
    bare: true,
    description: 'Open connections, past which new ones are dropped; 0 is no cap.',
  },
  serverHeadersTimeoutMs: {
    schema: milliseconds(0).default(10_000),
    bare: true,
    description: "Time to receive a request's headers; 0 is no limit.",
  },
  serverRequestTimeoutMs: {
    schema: milliseconds(0).default(30_000),
    bare: true,
    description: 'Time to receive a whole request; 0 is no limit.',
  },
  serverKeepAliveTimeoutMs: {
    schema: milliseconds(0).default(65_000),
    bare: true,
    description: "Time for which an idle connection stays open. Keep it above your load balancer's.",
  },
  serverKeepAliveTimeoutBufferMs: {
    schema: milliseconds(0).default(1000),
    bare: true,
    description: 'Time for which it stays open beyond what clients are told.',
  },
  serverMaxHeadersCount: {
    schema: integer(0).default(200),
    bare: true,
    description: 'The most headers in a request; 0 is no cap.',
  },
  serverBlockPrivateConnections: {
    schema: flag().default(false),
    bare: true,
    description: 'Drop connections from private and loopback addresses.',
  },
} satisfies SettingsTable;

export type HttpSettings = SettingsOf<typeof HTTP_SETTINGS>;
