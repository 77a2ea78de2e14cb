import type { MiddlewareHandler } from 'hono';
import { LOCAL_OWNER } from '../../reader/call.js';
import type { HttpSettings } from '../../settings/http.js';
import type { Exchange, HttpEnv } from '../exchange.js';
import { hasAuth } from '../exposure.js';
import type { RateLimits } from '../rate-limits.js';
import { Refusal } from '../refusals.js';
import { RESOURCE_METADATA_PATH } from './discovery.js';
import { IssuerFailure } from './issuer.js';
import { createOauthCheck } from './oauth.js';
import { createTokenCheck } from './static-tokens.js';

/** Sets the request's `owner`, or refuses it with a challenge. */
export function authenticate(settings: HttpSettings, baseUrl: string, limits: RateLimits): MiddlewareHandler<HttpEnv> {
  const { accessTokens, apiKey, oauthIssuerUrl, oauthRequiredScopes } = settings;
  const apiKeys = apiKey ? [apiKey] : [];
  const ownerOfToken = createTokenCheck([...accessTokens, ...apiKeys]);
  const ownerOfApiKey = createTokenCheck(apiKeys);
  const checkOauth = oauthIssuerUrl ? createOauthCheck(oauthIssuerUrl, baseUrl, settings) : undefined;

  function challenge(message: string, error?: 'invalid_token' | 'insufficient_scope'): Refusal {
    const parameters = Object.entries({
      realm: 'pagewell',
      error,
      error_description: error && message,
      scope: oauthRequiredScopes.join(' '),
      resource_metadata: oauthIssuerUrl && `${baseUrl}${RESOURCE_METADATA_PATH}/mcp`,
    }).flatMap(([name, value]) => (value ? `${name}="${value}"` : []));
    const headers = { 'WWW-Authenticate': `Bearer ${parameters.join(', ')}` };
    return error === 'insufficient_scope'
      ? new Refusal(403, 'FORBIDDEN', message, { headers })
      : new Refusal(401, 'UNAUTHORIZED', message, { headers });
  }

  async function identify(c: Exchange): Promise<string | Refusal> {
    const token = /^Bearer\s+(\S+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
    const key = c.req.header('x-api-key');
    if (!token && !key) return challenge('This server needs a token. Send it as "Authorization: Bearer <token>".');
    const owner = (token && ownerOfToken(token)) || (key && ownerOfApiKey(key));
    if (owner) return owner;
    if (!token || !checkOauth) return challenge('The token is not valid.', 'invalid_token');

    const verdict = await checkOauth(token).catch((error: unknown) => {
      if (!(error instanceof IssuerFailure)) throw error;
      c.var.log.error('The OAuth issuer could not be asked', { error: error.message });
      const message = 'The token could not be checked, as the OAuth issuer did not answer. Try again later.';
      return new Refusal(503, 'UNAVAILABLE', message, { headers: { 'Retry-After': '5' } });
    });
    if (verdict instanceof Refusal) throw verdict;
    if ('fault' in verdict) return challenge(`The token ${verdict.fault}.`, 'invalid_token');
    const missing = oauthRequiredScopes.filter((scope) => !verdict.scopes.includes(scope));
    if (missing.length === 0) return verdict.owner;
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
