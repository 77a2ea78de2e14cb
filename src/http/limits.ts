// How much callers may ask for: requests in a window, requests started in a turn, and calls at once.
import type { IncomingMessage, Server } from 'node:http';
import type { MiddlewareHandler } from 'hono';
import { RateLimiterMemory, RateLimiterRes } from 'rate-limiter-flexible';
import { PagewellError } from '../failures/errors.js';
import { isAddress, parseAddress } from '../net/addresses.js';
import type { Call } from '../reader/call.js';
import { withDeadline } from '../scheduling/deadline.js';
import { createScheduler, type StepAside } from '../scheduling/scheduler.js';
import type { HttpSettings } from '../settings/http.js';
import type { SharedState } from './redis/state.js';
import { Refusal } from './refusals.js';

/** Some proxies append the client's port. */
const withoutPort = (entry: string) => entry.trim().replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2');

/** The client's address, or its /64, since one IPv6 subscriber holds all of that. */
export function clientAddressOf({ socket, headers }: IncomingMessage, trustedProxies: number): string {
  // Each proxy appends the address that it saw. Whatever lies further left is the client's own claim.
  const entries = trustedProxies ? String(headers['x-forwarded-for'] ?? '').split(',') : [];
  const forwarded = withoutPort(entries.slice(-trustedProxies)[0] ?? '');
  const text = isAddress(forwarded) ? forwarded : socket.remoteAddress;
  if (!text) return 'unknown';
  const address = parseAddress(text);
  if (address.kind() === 'ipv4') return address.toString();
  return `${address.toNormalizedString().split(':').slice(0, 4).join(':')}::/64`;
}

function tooMany(what: string, { msBeforeNext }: RateLimiterRes): Refusal {
  const seconds = Math.max(Math.ceil(msBeforeNext / 1000), 1);
  const headers = { 'Retry-After': String(seconds) };
  return new Refusal('RATE_LIMITED', `Too many ${what}. Try again in ${seconds} s.`, { headers });
}

/** Only failures count against an address, so that a team behind one address does not share one allowance. */
export function createRateLimits({ rateLimitMax, rateLimitWindowMs }: HttpSettings, shared?: SharedState) {
  const own = new RateLimiterMemory({ points: rateLimitMax, duration: Math.ceil(rateLimitWindowMs / 1000) });
  const limiter = shared?.limiterLike(own) ?? own;
  const failures = 'requests without a valid token from this address';
  async function spend(key: string, points: number, what: string) {
    await limiter.consume(key, points).catch((error: unknown) => {
      throw error instanceof RateLimiterRes ? tooMany(what, error) : error;
    });
  }
  return {
    async checkAddress(address: string) {
      const used = await limiter.get(`address:${address}`);
      if (used && used.consumedPoints >= limiter.points) throw tooMany(failures, used);
    },
    countFailure: (address: string) => spend(`address:${address}`, 1, failures),
    countRequests: (owner: string, count = 1) => spend(`caller:${owner}`, count, 'requests'),
  };
}

const REQUESTS_PER_TURN = 8;
const MAX_WAITING = 1024;
/** A steady flow of new connections must not hold requests up for longer. */
const MAX_YIELD_MS = 500;

/**
 * Starts only a few requests in each turn of the event loop, and none while connections are arriving. Node accepts
 * one connection in a turn, so under long turns a new client or a health probe would wait for seconds.
 */
export function paceRequests(server: Server): MiddlewareHandler {
  const waiting: (() => void)[] = [];
  let hasAccepted = false;
  server.on('connection', () => {
    hasAccepted = true;
  });

  function release(yieldingSince = performance.now()) {
    const yields = hasAccepted && performance.now() - yieldingSince < MAX_YIELD_MS;
    hasAccepted = false;
    if (!yields) for (const start of waiting.splice(0, REQUESTS_PER_TURN)) start();
    if (waiting.length > 0) setImmediate(release, yields ? yieldingSince : undefined);
  }

  return async (_c, next) => {
    if (waiting.length >= MAX_WAITING)
      throw new PagewellError('BUSY', 'The server is overloaded. Try again in a moment.');
    if (waiting.length === 0) setImmediate(release);
    await new Promise<void>((start) => waiting.push(start));
    await next();
  };
}

const WAITING_PER_RUNNING = 4;
const MAX_WAIT_MS = 5000;

const busy = () => new PagewellError('BUSY', 'The server is running as many calls as it can. Try again in a moment.');

/**
 * Bounds the calls that hold pages in memory. A burst waits briefly; anything beyond it is refused at once. Callers
 * share both the places and the room to wait in.
 */
export function createAdmission(places: number) {
  const scheduler = createScheduler({ places, guaranteesShares: true });
  const room = places * WAITING_PER_RUNNING;

  return {
    load: scheduler.load,

    async run<T>({ owner, signal }: Call, work: (stepAside: StepAside) => Promise<T>): Promise<T> {
      const hasItsShare = scheduler.waitingIn(owner) * scheduler.groupCount() >= room;
      if (scheduler.load().waiting >= room && hasItsShare) throw busy();
      return withDeadline(signal, MAX_WAIT_MS, busy, (patience) =>
        scheduler.run({ group: owner, signal: patience }, work),
      );
    },
  };
}
