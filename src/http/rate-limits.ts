import { type RateLimiterAbstract, RateLimiterMemory, RateLimiterRes } from 'rate-limiter-flexible';
import type { HttpSettings } from '../settings/http.js';
import { Refusal } from './refusals.js';

export const limiterOptions = ({ rateLimitMax, rateLimitWindowMs }: HttpSettings) => ({
  points: rateLimitMax,
  duration: Math.ceil(rateLimitWindowMs / 1000),
});

export const createMemoryLimiter = (settings: HttpSettings) => new RateLimiterMemory(limiterOptions(settings));

function refusal(what: string, { msBeforeNext }: RateLimiterRes): Refusal {
  const seconds = Math.max(Math.ceil(msBeforeNext / 1000), 1);
  return new Refusal(429, 'RATE_LIMITED', `Too many ${what}. Try again in ${seconds} s.`, {
    headers: { 'Retry-After': String(seconds) },
  });
}

/** Only failures count against an address, so that a team behind one address does not share one allowance. */
export function createRateLimits(limiter: RateLimiterAbstract) {
  const failures = 'requests without a valid token from this address';
  async function spend(key: string, points: number, what: string) {
    await limiter.consume(key, points).catch((error: unknown) => {
      throw error instanceof RateLimiterRes ? refusal(what, error) : error;
    });
  }
  return {
    async checkAddress(address: string) {
      const used = await limiter.get(`address:${address}`);
      if (used && used.consumedPoints >= limiter.points) throw refusal(failures, used);
    },
    countFailure: (address: string) => spend(`address:${address}`, 1, failures),
    countRequests: (owner: string, count = 1) => spend(`caller:${owner}`, count, 'requests'),
  };
}

export type RateLimits = ReturnType<typeof createRateLimits>;
