import { createRemoteJWKSet, errors, type JWTVerifyGetKey } from 'jose';
import * as z from 'zod';
import type { HttpSettings } from '../../settings/http.js';

const ISSUER_TIMEOUT_MS = 5000;

const issuerMetadata = z.object({
  issuer: z.string(),
  jwks_uri: z.url().optional(),
  introspection_endpoint: z.url().optional(),
});

/** The issuer could not be asked, which says nothing about the token. */
export class IssuerFailure extends Error {}

export const withoutFinalSlash = (url: string): string => url.replace(/\/$/, '');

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
function failureOf(error: unknown): IssuerFailure {
  const reason = error instanceof AggregateError ? error.errors[0] : error;
  if (reason instanceof SyntaxError) return new IssuerFailure('The answer is not JSON');
  return new IssuerFailure(String(reason?.cause?.message || reason?.cause?.code || reason?.message));
}

/** The issuer's keys and introspection endpoint. Nothing is fetched before a token needs it. */
export function connectIssuer(issuerUrl: string, settings: HttpSettings) {
  const { oauthJwksUrl, oauthIntrospectionUrl, oauthClientId, oauthClientSecret = '' } = settings;
  const metadata = untilSuccess(() => discover(issuerUrl));
  const keySet = untilSuccess(async () => {
    const url = oauthJwksUrl ?? (await metadata()).jwks_uri;
    if (!url) throw new Error('The metadata has no jwks_uri: set OAUTH_JWKS_URL');
    return createRemoteJWKSet(new URL(url), { timeoutDuration: ISSUER_TIMEOUT_MS });
  });
  const login = oauthClientId && btoa([oauthClientId, oauthClientSecret].map(encodeURIComponent).join(':'));

  const keyFor: JWTVerifyGetKey = async (header, token) => {
    try {
      return await (await keySet())(header, token);
    } catch (error) {
      const tokenFaults = [errors.JWKSNoMatchingKey, errors.JWKSMultipleMatchingKeys, errors.JOSENotSupported];
      throw tokenFaults.some((fault) => error instanceof fault) ? error : failureOf(error);
    }
  };

  async function introspect(token: string): Promise<unknown> {
    try {
      const url = oauthIntrospectionUrl ?? (await metadata()).introspection_endpoint;
      if (!url) throw new Error('The metadata has no introspection_endpoint: set OAUTH_INTROSPECTION_URL');
      return await askIssuer(url, {
        method: 'POST',
        headers: { accept: 'application/json', ...(login && { authorization: `Basic ${login}` }) },
        body: new URLSearchParams({ token, token_type_hint: 'access_token' }),
      });
    } catch (error) {
      throw failureOf(error);
    }
  }

  return { keyFor, introspect };
}
