import { Hono } from 'hono';
import type { HttpSettings } from '../../settings/http.js';

export const RESOURCE_METADATA_PATH = '/.well-known/oauth-protected-resource';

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
