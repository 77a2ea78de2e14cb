import { createHash, timingSafeEqual } from 'node:crypto';
import { Hono, type MiddlewareHandler } from 'hono';
import { LOCAL_OWNER } from '../reader/call.js';
import type { HttpSettings } from '../settings/http.js';
import type { Engine } from './engine.js';
import type { Exchange, HttpEnv } from './exchange.js';
import { hasAuth } from './exposure.js';
import { Refusal } from './refusals.js';

const RESOURCE_METADATA_PATH = '/.well-known/oauth-protected-resource';

const digest = (token: string) => createHash('sha256').update(token).digest();

/** A caller's id, fit for logs and Redis keys. What is stored is found by it, so it must never change. */
const ownerOf = (kind: 'token' | 'oauth', identity: string) =>
  `${kind}-${digest(`pagewell ${identity}`).toString('hex').slice(0, 32)}`;

/** Gives a token's owner. Digests are compared, all of them, so timing shows neither a length nor a position. */
function createTokenCheck(tokens: string[]): (token: string) => string | undefined {
  const known = tokens.map((token) => ({ digest: digest(token), owner: ownerOf('token', token) }));
  return (token) => {
    const given = digest(token);
    return known.filter((entry) => timingSafeEqual(entry.digest, given))[0]?.owner;
  };
}

/** Sets the request's `owner`, or refuses it with a challenge. */
export function authenticate({ settings, limits }: Engine, baseUrl: string): MiddlewareHandler<HttpEnv> {
  const { accessTokens, apiKey, oauthIssuerUrl, oauthRequiredScopes } = settings;
  const apiKeys = apiKey ? [apiKey] : [];
  const ownerOfToken = createTokenCheck([...accessTokens, ...apiKeys]);
  const ownerOfApiKey = createTokenCheck(apiKeys);
  const oauthCheck =
    oauthIssuerUrl && import('./oauth.js').then((oauth) => oauth.createOauthCheck(oauthIssuerUrl, baseUrl, settings));

  function challenge(message: string, error?: 'invalid_token' | 'insufficient_scope'): Refusal {
    const parameters = Object.entries({
      realm: 'pagewell',
      error,
      error_description: error && message,
      scope: oauthRequiredScopes.join(' '),
      resource_metadata: oauthIssuerUrl && `${baseUrl}${RESOURCE_METADATA_PATH}/mcp`,
    }).flatMap(([name, value]) => (value ? `${name}="${value}"` : []));
    const headers = { 'WWW-Authenticate': `Bearer ${parameters.join(', ')}` };
    return new Refusal(error === 'insufficient_scope' ? 'FORBIDDEN' : 'UNAUTHORIZED', message, { headers });
  }

  async function identify(c: Exchange): Promise<string | Refusal> {
    const token = /^Bearer\s+(\S+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
    const key = c.req.header('x-api-key');
    if (!token && !key) return challenge('This server needs a token. Send it as "Authorization: Bearer <token>".');
    const owner = (token && ownerOfToken(token)) || (key && ownerOfApiKey(key));
    if (owner) return owner;
    if (!token || !oauthCheck) return challenge('The token is not valid.', 'invalid_token');

    const verdict = await (await oauthCheck)(token);
    if ('outage' in verdict) {
      c.var.log.error('The OAuth issuer could not be asked', { error: verdict.outage });
      const message = 'The token could not be checked, as the OAuth issuer did not answer. Try again later.';
      throw new Refusal('UNAVAILABLE', message, { headers: { 'Retry-After': '5' } });
    }
    if ('fault' in verdict) return challenge(`The token ${verdict.fault}.`, 'invalid_token');
    const missing = oauthRequiredScopes.filter((scope) => !verdict.scopes.includes(scope));
    if (missing.length === 0) return ownerOf('oauth', verdict.identity);
    return challenge(`The token lacks the scope ${missing.join(', ')}.`, 'insufficient_scope');
  }

  async function requireOwner(c: Exchange): Promise<string> {
    await limits.checkAddress(c.var.address);
    const identified = await identify(c);
    if (typeof identified === 'string') return identified;
    await limits.countFailure(c.var.address);
    throw identified;
  }

  return async (c, next) => {
    const owner = hasAuth(settings) ? await requireOwner(c) : LOCAL_OWNER;
    c.set('owner', owner);
    c.set('log', c.var.log.child({ caller: owner }));
    await next();
  };
}

/** Tells clients where to get a token. Without OAuth there are no such routes, or clients would start a login. */
export function discoveryRoutes(settings: HttpSettings, baseUrl: string): Hono {
  const routes = new Hono();
  const { oauthIssuerUrl: issuer, oauthRequiredScopes } = settings;
  if (!issuer) return routes;
  const scopes = oauthRequiredScopes.length > 0 ? oauthRequiredScopes : undefined;

  routes.on('GET', [RESOURCE_METADATA_PATH, `${RESOURCE_METADATA_PATH}/mcp`], (c) =>
    c.json({
      resource: `${baseUrl}/mcp`,
      resource_name: 'Pagewell',
      authorization_servers: [issuer],
      scopes_supported: scopes,
      bearer_methods_supported: ['header'],
    }),
  );
  if (!settings.oauthAuthorizationUrl) return routes;

  // Clients of protocol 2025-03-26 look for the issuer's metadata on the MCP server itself.
  return routes.get('/.well-known/oauth-authorization-server', (c) =>
    c.json({
      issuer,
      authorization_endpoint: settings.oauthAuthorizationUrl,
      token_endpoint: settings.oauthTokenUrl,
      revocation_endpoint: settings.oauthRevocationUrl,
      registration_endpoint: settings.oauthRegistrationUrl,
      scopes_supported: scopes,
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
    }),
  );
}
