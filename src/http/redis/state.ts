import { createHash } from 'node:crypto';
import { type RateLimiterMemory, RateLimiterRedis } from 'rate-limiter-flexible';
import type { Logger } from '../../failures/log.js';
import type { CacheStore } from '../../reader/cache.js';
import type { TaskRunner } from '../../tasks/types.js';
import type { Settings } from '../engine.js';
import type { QuotaStore, QuotaStoreLimits } from '../quota-store.js';
import { type Connection, connectRedis, PREFIX } from './connection.js';
import { createRedisQuotaStore } from './quota-store.js';
import { createRedisTasks } from './tasks.js';

/** A stale snapshot is kept this long for revalidation, unless its room is needed. */
const KEEP_STALE_MS = 3_600_000;
/** The reader's keys hold the owner already. */
const EVERYONE = 'all';

const idOf = (key: string) => createHash('sha256').update(key).digest('hex');

/** The cache of all replicas. A read does not need it: when Redis fails, the page is fetched. */
function createRedisCache(redis: Connection, { cacheMaxMb, cacheTtlS }: Settings): CacheStore {
  const maxBytes = cacheMaxMb * 2 ** 20;
  const store = createRedisQuotaStore<object>(redis, 'cache', { maxBytes, maxBytesPerOwner: maxBytes });
  return {
    get: <Value>(key: string) => store.get(EVERYONE, idOf(key)).catch(() => undefined) as Promise<Value | undefined>,

    async set(key, value) {
      const expiresAt = Date.now() + cacheTtlS * 1000 + KEEP_STALE_MS;
      const isKept = await store.put(EVERYONE, idOf(key), value, { expiresAt }).catch(() => false);
      // An older snapshot must not serve the later parts of this one.
      if (!isKept) await store.remove(EVERYONE, idOf(key)).catch(() => {});
    },
  };
}

/** State that replicas share. It starts even if Redis is down, so that nothing depends on the order of start-up. */
export async function openSharedState(url: string, settings: Settings, log: Logger) {
  const redis = await connectRedis(url, log);
  return {
    cache: createRedisCache(redis, settings),
    createDocumentStore: <Value>(limits: QuotaStoreLimits): QuotaStore<Value> =>
      createRedisQuotaStore(redis, 'saved', limits),
    createTasks: (run: TaskRunner) => createRedisTasks(redis, settings, run, log),
    /** While Redis is down, each replica counts for itself. */
    limiterLike: (own: RateLimiterMemory) =>
      new RateLimiterRedis({
        points: own.points,
        duration: own.duration,
        storeClient: redis.client,
        keyPrefix: `${PREFIX}:rate`,
        rejectIfRedisNotReady: true,
        insuranceLimiter: own,
      }),
    status: () => (redis.isUp() ? 'up' : 'down'),
    close: redis.close,
  };
}

export type SharedState = Awaited<ReturnType<typeof openSharedState>>;
