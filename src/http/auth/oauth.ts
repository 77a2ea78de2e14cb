import { errors, jwtVerify } from 'jose';
import * as z from 'zod';
import type { HttpSettings } from '../../settings/http.js';
import { connectIssuer, withoutFinalSlash } from './issuer.js';
import { ownerOf } from './owner.js';

const CLOCK_TOLERANCE_S = 5;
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

/** `fault` completes the sentence "The token …", in our own words, and is safe in a header. */
export type Verdict = { owner: string; scopes: string[] } | { fault: string };

/** Checks an access token. Rejects with an IssuerFailure when the issuer cannot be asked. */
export function createOauthCheck(issuerUrl: string, baseUrl: string, settings: HttpSettings) {
  const { oauthJwksUrl, oauthIntrospectionUrl, oauthClientId, oauthAudience } = settings;
  const issuer = connectIssuer(issuerUrl, settings);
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
    return { owner: ownerOf('oauth', `${issuerId} ${subject}`), scopes: scope ?? scp ?? [] };
  }

  async function bySignature(token: string): Promise<Verdict> {
    try {
      return judge((await jwtVerify(token, issuer.keyFor, { clockTolerance: CLOCK_TOLERANCE_S })).payload);
    } catch (error) {
      if (!(error instanceof errors.JOSEError)) throw error;
      return { fault: error instanceof errors.JWTExpired ? 'has expired' : 'is not valid' };
    }
  }

  async function byIntrospection(token: string): Promise<Verdict> {
    const answer = z.looseObject({ active: z.literal(true) }).safeParse(await issuer.introspect(token));
    // The issuer's own endpoint need not name the issuer (RFC 7662, section 2.2).
    return answer.success ? judge({ iss: issuerId, ...answer.data }) : { fault: 'is not active' };
  }

  return async (token: string): Promise<Verdict> => {
    if (JWT_SHAPE.test(token) && (oauthJwksUrl || !oauthIntrospectionUrl)) return bySignature(token);
    return oauthIntrospectionUrl || oauthClientId ? byIntrospection(token) : { fault: 'is not valid' };
  };
}
