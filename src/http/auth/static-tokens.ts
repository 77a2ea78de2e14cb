import { createHash, timingSafeEqual } from 'node:crypto';
import { ownerOf } from './owner.js';

const digest = (token: string) => createHash('sha256').update(token).digest();

/** Gives a token's owner. Digests are compared, all of them, so timing shows neither a length nor a position. */
export function createTokenCheck(tokens: string[]): (token: string) => string | undefined {
  const known = tokens.map((token) => ({ digest: digest(token), owner: ownerOf('token', token) }));
  return (token) => {
    const given = digest(token);
    return known.filter((entry) => timingSafeEqual(entry.digest, given))[0]?.owner;
  };
}
