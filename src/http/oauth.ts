import { createRemoteJWKSet, errors, type JWTVerifyGetKey, jwtVerify } from 'jose';
import * as z from 'zod';
import type { HttpSettings } from '../settings/http.js';

const ISSUER_TIMEOUT_MS = 5000;
const CLOCK_TOLERANCE_S = 5;
/** The issuer's keys arrived, and the token names none of them. */
const KEY_MISFITS = [errors.JWKSNoMatchingKey, errors.JWKSMultipleMatchingKeys, errors.JOSENotSupported];
const JWT_SHAPE = /^[\w-]+\.[\w-]+\.[\w-]*$/;

const words = z.union([z.array(z.string()), z.string().transform((text) => text.split(' '))]);
const tokenClaims = z.object({
  iss: z.string().nullish(),
  aud: z.union([z.array(z.string()), z.string()]).nullish(),
  exp: z.number().nullish(),
  nbf: z.number().nullish(),
  sub: z.string().nullish(),
  client_id: z.string().nullish(),
  scope: words.nullish(),
  scp: words.nullish(),
  cnf: z.unknown().optional(),
  token_type: z.string().nullish(),
});

const issuerMetadata = z.object({
  issuer: z.string(),
  jwks_uri: z.url().optional(),
  introspection_endpoint: z.url().optional(),
});

/**
 * `fault` completes the sentence "The token …", in our own words, and is safe in a header. `outage` is why the issuer
 * could not be asked, which says nothing about the token.
 */
type Verdict = { identity: string; scopes: string[] } | { fault: string } | { outage: string };

const withoutFinalSlash = (url: string): string => url.replace(/\/$/, '');

async function askIssuer(url: string, init: RequestInit = {}): Promise<unknown> {
  // A redirect could carry a token somewhere else.
  const response = await fetch(url, { ...init, redirect: 'error', signal: AbortSignal.timeout(ISSUER_TIMEOUT_MS) });
  if (response.ok) return response.json();
  await response.body?.cancel();
  throw new Error(`${url} answered ${response.status}`);
}

/** By OpenID Connect Discovery or by RFC 8414, whichever the issuer offers. */
function discover(issuerUrl: string) {
  const { origin, pathname } = new URL(issuerUrl);
  const path = withoutFinalSlash(pathname);
  const places = [`${path}/.well-known/openid-configuration`, `/.well-known/oauth-authorization-server${path}`];
  return Promise.any(
    places.map(async (place) => {
      const metadata = issuerMetadata.parse(await askIssuer(origin + place));
      if (withoutFinalSlash(metadata.issuer) === withoutFinalSlash(issuerUrl)) return metadata;
      throw new Error(`The metadata names another issuer: ${metadata.issuer}`);
    }),
  );
}

/** Remembers a success, and tries again after a failure. */
function untilSuccess<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () => {
    loading ??= load().catch((error: unknown) => {
      loading = undefined;
      throw error;
    });
    return loading;
  };
}

/** The reason alone: a message of `JSON.parse` would quote the issuer's answer, which may echo the token. */
function outageOf(error: unknown): Verdict {
  const reason = error instanceof AggregateError ? error.errors[0] : error;
  if (reason instanceof SyntaxError) return { outage: 'The answer is not JSON' };
  return { outage: String(reason?.cause?.message || reason?.cause?.code || reason?.message) };
}

/** Checks an access token. Nothing is fetched from the issuer before a token needs it. */
export function createOauthCheck(issuerUrl: string, baseUrl: string, settings: HttpSettings) {
  const { oauthJwksUrl, oauthIntrospectionUrl, oauthClientId, oauthClientSecret = '', oauthAudience } = settings;
  const metadata = untilSuccess(() => discover(issuerUrl));
  const keySet = untilSuccess(async () => {
    const url = oauthJwksUrl ?? (await metadata()).jwks_uri;
    if (!url) throw new Error('The metadata has no jwks_uri: set OAUTH_JWKS_URL');
    return createRemoteJWKSet(new URL(url), { timeoutDuration: ISSUER_TIMEOUT_MS });
  });
  const login = oauthClientId && btoa([oauthClientId, oauthClientSecret].map(encodeURIComponent).join(':'));
  const issuerId = withoutFinalSlash(issuerUrl);
  const audiences = (oauthAudience ? [oauthAudience] : [`${baseUrl}/mcp`, baseUrl]).map(withoutFinalSlash);

  function judge(claims: unknown): Verdict {
    const parsed = tokenClaims.safeParse(claims);
    if (!parsed.success) return { fault: 'has malformed claims' };
    const { iss, aud, exp, nbf, sub, client_id, scope, scp, cnf, token_type } = parsed.data;
    const now = Date.now() / 1000;
    if (withoutFinalSlash(iss ?? '') !== issuerId) return { fault: 'is from another issuer' };
    if (![aud ?? []].flat().some((audience) => audiences.includes(withoutFinalSlash(audience)))) {
      return { fault: 'is meant for another audience' };
    }
    if (!exp) return { fault: 'has no expiry' };
    if (exp + CLOCK_TOLERANCE_S <= now) return { fault: 'has expired' };
    if (nbf && nbf - CLOCK_TOLERANCE_S > now) return { fault: 'is not valid yet' };
    // A token bound to a key is worth nothing without a proof, and we check none.
    if (cnf || /refresh/i.test(token_type ?? '')) return { fault: 'is not a bearer access token' };
    const subject = sub || client_id;
    if (!subject) return { fault: 'names no subject' };
    return { identity: `${issuerId} ${subject}`, scopes: scope ?? scp ?? [] };
  }

  async function bySignature(token: string): Promise<Verdict> {
    let outage: Verdict | undefined;
    const keyFor: JWTVerifyGetKey = async (header, signed) => {
      try {
        return await (await keySet())(header, signed);
      } catch (error) {
        if (!KEY_MISFITS.some((misfit) => error instanceof misfit)) outage = outageOf(error);
        throw error;
      }
    };
    try {
      return judge((await jwtVerify(token, keyFor, { clockTolerance: CLOCK_TOLERANCE_S })).payload);
    } catch (error) {
      if (!outage && !(error instanceof errors.JOSEError)) throw error;
      return outage ?? { fault: error instanceof errors.JWTExpired ? 'has expired' : 'is not valid' };
    }
  }

  async function byIntrospection(token: string): Promise<Verdict> {
    const url = oauthIntrospectionUrl ?? (await metadata()).introspection_endpoint;
    if (!url) throw new Error('The metadata has no introspection_endpoint: set OAUTH_INTROSPECTION_URL');
    const answer = await askIssuer(url, {
      method: 'POST',
      headers: { accept: 'application/json', ...(login && { authorization: `Basic ${login}` }) },
      body: new URLSearchParams({ token, token_type_hint: 'access_token' }),
    });
    const claims = z.looseObject({ active: z.literal(true) }).safeParse(answer).data;
    // The issuer's own endpoint need not name the issuer (RFC 7662, section 2.2).
    return claims ? judge({ iss: issuerId, ...claims }) : { fault: 'is not active' };
  }

  return async (token: string): Promise<Verdict> => {
    if (JWT_SHAPE.test(token) && (oauthJwksUrl || !oauthIntrospectionUrl)) return bySignature(token);
    return oauthIntrospectionUrl || oauthClientId ? byIntrospection(token).catch(outageOf) : { fault: 'is not valid' };
  };
}
