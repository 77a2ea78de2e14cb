import { createHash } from 'node:crypto';

/** A caller's id, fit for logs and Redis keys. What is stored is found by it, so it must never change. */
export const ownerOf = (kind: 'token' | 'oauth', identity: string): string =>
  `${kind}-${createHash('sha256').update(`pagewell ${identity}`).digest('hex').slice(0, 32)}`;
