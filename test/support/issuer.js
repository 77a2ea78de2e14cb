import { once } from 'node:events';
import { createServer } from 'node:http';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import Provider from 'oidc-provider';

const SECRET = 'a secret: with + odd % signs';

/** A real OAuth server on loopback, with the clients `alice` and `bob`, and `pagewell` for introspection. */
export async function startIssuer() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });
  const issuer = { url, secret: SECRET, isDown: false };

  const provider = new Provider(url, {
    clients: ['alice', 'bob', 'pagewell'].map((id) => ({
      client_id: id,
      client_secret: id === 'pagewell' ? SECRET : id,
      grant_types: ['client_credentials'],
      redirect_uris: [],
      response_types: [],
    })),
    jwks: { keys: [{ ...(await exportJWK(privateKey)), kid: 'key' }] },
    cookies: { keys: ['unused'] },
    ttl: { ClientCredentials: 600 },
    features: {
      devInteractions: { enabled: false },
      clientCredentials: { enabled: true },
      introspection: { enabled: true, allowedPolicy: () => true },
      revocation: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: (context) => ({
          scope: 'pages:read other',
          accessTokenFormat: context.get('x-format') || 'jwt',
        }),
      },
    },
  });
  const answer = provider.callback();
  server.on('request', (request, response) => (issuer.isDown ? request.socket.destroy() : answer(request, response)));

  const post = (path, client, form, headers) =>
    fetch(url + path, {
      method: 'POST',
      headers: { authorization: `Basic ${btoa(`${client}:${client}`)}`, ...headers },
      body: new URLSearchParams(form),
    });

  return Object.assign(issuer, {
    async token(resource, { client = 'alice', scope = 'pages:read', format = 'jwt' } = {}) {
      const form = { grant_type: 'client_credentials', resource, scope };
      const response = await post('/token', client, form, { 'x-format': format });
      if (!response.ok) throw new Error(await response.text());
      return (await response.json()).access_token;
    },
    revoke: (token) => post('/token/revocation', 'alice', { token }),
    /** A JWT that the issuer would not hand out, under its key unless another is given. */
    sign: (claims, key = privateKey) => new SignJWT(claims).setProtectedHeader({ alg: 'RS256', kid: 'key' }).sign(key),
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  });
}
