import { ClientCredentialsProvider } from '@modelcontextprotocol/client';
import { generateKeyPair, SignJWT, UnsecuredJWT } from 'jose';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { startHttp } from '../support/http.js';
import { startIssuer } from '../support/issuer.js';
import { ERAS } from '../support/mcp.js';
import { startOrigin } from '../support/origin.js';
import { page, paragraphs } from '../support/pages.js';
import { connectTasks, serve } from './support.js';

let issuer;
let origin;
beforeAll(async () => {
  [issuer, origin] = await Promise.all([startIssuer(), startOrigin({ '/': page('Home', paragraphs(2)) })]);
});
afterEach(() => {
  issuer.isDown = false;
});
afterAll(() => Promise.all([issuer.close(), origin.close()]));

const tryToken = (server, token) => server.read({ url: origin.url() }, { token });

describe.each([
  ['jwt', () => ({})],
  [
    'opaque',
    () => ({
      OAUTH_INTROSPECTION_URL: `${issuer.url}/token/introspection`,
      OAUTH_CLIENT_ID: 'pagewell',
      OAUTH_CLIENT_SECRET: issuer.secret,
    }),
  ],
])('OAuth with %s tokens', (format, moreEnv) => {
  let server;
  const tokenFor = (options, resource = `${server.url}/mcp`) => issuer.token(resource, { format, ...options });
  beforeAll(async () => {
    const env = { OAUTH_ISSUER_URL: issuer.url, OAUTH_REQUIRED_SCOPES: 'pages:read', LOG_LEVEL: 'debug', ...moreEnv() };
    server = await startHttp({ env });
  });
  afterAll(() => server.close());

  it('stays closed while the issuer is down, and opens when it is back', async () => {
    const token = await tokenFor();
    issuer.isDown = true;
    expect(await tryToken(server, token)).toMatchObject({ status: 503, error: { code: 'UNAVAILABLE' } });
    issuer.isDown = false;
    expect((await tryToken(server, token)).status).toBe(200);
    expect(server.stderr()).toContain('The OAuth issuer could not be asked');
    expect(server.stderr() + JSON.stringify(origin.requests)).not.toContain(token);
  });

  it.each(ERAS)('lets a %s client in', async (era) => {
    const { read } = await server.connect(era, { token: await tokenFor() });
    expect((await read({ url: origin.url() })).fields.title).toBe('Home');
  });

  it('answers 401 for another audience and 403 for a missing scope, with challenges', async () => {
    const metadata = `resource_metadata="${server.url}/.well-known/oauth-protected-resource/mcp"`;
    for (const [token, status, error] of [
      [undefined, 401, 'realm="pagewell", scope="pages:read"'],
      ['made-up', 401, 'error="invalid_token"'],
      [await tokenFor({}, 'https://other.example/mcp'), 401, 'another audience'],
      [await tokenFor({ scope: 'other' }), 403, 'error="insufficient_scope"'],
    ]) {
      const refused = await tryToken(server, token);
      expect(refused.status).toBe(status);
      for (const part of [error, metadata]) expect(refused.headers.get('www-authenticate')).toContain(part);
    }
  });

  it("gives a task to its subject's next token, and to nobody else", async () => {
    const connect = async (client) => connectTasks(server, '2025', await tokenFor({ client }));
    const id = await (await connect('alice')).start({ url: origin.url() });
    expect((await (await connect('alice')).result(id)).structuredContent.title).toBe('Home');
    await expect((await connect('bob')).get(id)).rejects.toThrow('not found');
  });

  if (format === 'opaque') {
    it('refuses a token as soon as it is revoked', async () => {
      const token = await tokenFor();
      expect((await tryToken(server, token)).status).toBe(200);
      await issuer.revoke(token);
      expect((await tryToken(server, token)).status).toBe(401);
    });
    return;
  }

  it('leads a client that has only credentials to the issuer', async () => {
    const authProvider = new ClientCredentialsProvider({
      clientId: 'bob',
      clientSecret: 'bob',
      scope: 'pages:read',
      expectedIssuer: issuer.url,
    });
    const { read } = await server.connect('2026', { transportOptions: { authProvider } });
    expect((await read({ url: origin.url() })).fields.title).toBe('Home');
  });

  it('checks the signature and every claim, and tells the users of one client apart', async () => {
    const now = Math.floor(Date.now() / 1000);
    const claims = {
      iss: issuer.url,
      aud: [`${server.url}/mcp`],
      exp: now + 600,
      sub: 'ann',
      client_id: 'app',
      scp: ['pages:read'],
    };
    const isCached = async (sub) => (await tryToken(server, await issuer.sign({ ...claims, sub }))).fields.cached;
    expect([await isCached('ann'), await isCached('ann'), await isCached('ben')]).toEqual([false, true, false]);

    const refused = await Promise.all([
      ...[
        { iss: 'https://other.example' },
        { iss: undefined },
        { aud: undefined },
        { aud: `${server.url}/mcp-other` },
        { exp: now - 60 },
        { exp: undefined },
        { nbf: now + 300 },
        { sub: undefined, client_id: undefined },
        { cnf: { jkt: 'thumbprint' } },
      ].map((changes) => issuer.sign({ ...claims, ...changes })),
      issuer.sign(claims, (await generateKeyPair('RS256')).privateKey),
      new SignJWT(claims).setProtectedHeader({ alg: 'HS256', kid: 'key' }).sign(new Uint8Array(32)),
      new UnsecuredJWT(claims).encode(),
      'a.b.c',
    ]);
    for (const token of refused) expect((await tryToken(server, token)).status).toBe(401);
  });
});

it('publishes its public URL and its endpoints, and takes static tokens beside OAuth', async () => {
  const server = await serve({
    OAUTH_ISSUER_URL: issuer.url,
    OAUTH_JWKS_URL: `${issuer.url}/jwks`,
    OAUTH_AUTHORIZATION_URL: `${issuer.url}/auth`,
    OAUTH_TOKEN_URL: `${issuer.url}/token`,
    OAUTH_CLIENT_ID: 'pagewell',
    OAUTH_CLIENT_SECRET: issuer.secret,
    PAGEWELL_PUBLIC_URL: 'https://Pages.example/mcp/',
    ACCESS_TOKENS: 'static',
  });
  const published = async (name) => (await fetch(`${server.url}/.well-known/${name}`)).json();
  const resource = 'https://pages.example/mcp';
  for (const name of ['oauth-protected-resource', 'oauth-protected-resource/mcp']) {
    expect(await published(name)).toMatchObject({ resource, authorization_servers: [issuer.url] });
  }
  expect(await published('oauth-authorization-server')).toMatchObject({ token_endpoint: `${issuer.url}/token` });
  for (const token of ['static', await issuer.token(resource), await issuer.token(resource, { format: 'opaque' })]) {
    expect((await tryToken(server, token)).status).toBe(200);
  }
  expect((await tryToken(server, await issuer.token(`${server.url}/mcp`))).status).toBe(401);
});
