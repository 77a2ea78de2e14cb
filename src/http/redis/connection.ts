import { once } from 'node:events';
import { Redis } from 'ioredis';
import { PagewellError } from '../../failures/errors.js';
import type { Logger } from '../../failures/log.js';
import { hostOf, isAddress } from '../../net/addresses.js';

/** Keys and values under this prefix are a stored format: see docs/deploy.md. A new format takes a new prefix. */
export const PREFIX = 'pagewell:v1';

const SILENCE_MS = 3000;
const HEARTBEAT_MS = 1000;

/** What every connection needs: to name its server, and to come back by itself. */
export function connectionOptionsOf(redisUrl: string) {
  const url = new URL(redisUrl);
  // Hosted Redis picks its server by the name in the TLS handshake, which ioredis does not send by itself.
  const tls = url.protocol === 'rediss:' && !isAddress(hostOf(url)) && { tls: { servername: hostOf(url) } };
  return { ...tls, retryStrategy: () => 500, connectTimeout: SILENCE_MS, disconnectTimeout: 100 };
}

/** Asks once whether the server may drop keys to make room. */
export async function evictsKeys(url: string): Promise<boolean> {
  const client = new Redis(url, { ...connectionOptionsOf(url), retryStrategy: () => null, commandTimeout: SILENCE_MS });
  try {
    await once(
      client.on('error', () => {}),
      'ready',
      { signal: AbortSignal.timeout(SILENCE_MS) },
    );
    return /^maxmemory_policy:(?!noeviction)/m.test(await client.info('memory'));
  } finally {
    client.disconnect();
  }
}

const unavailable = (cause?: unknown) =>
  new PagewellError(
    'UNAVAILABLE',
    'Redis is not available, and tasks and saved documents need it. Call fetch-url directly, or try again shortly.',
    { cause },
  );

/** A connection whose commands fail at once while Redis is down, and which comes back by itself. */
export async function connectRedis(url: string, log: Logger) {
  const client = new Redis(url, {
    ...connectionOptionsOf(url),
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    // With the heartbeat, this notices a server that hangs without closing the connection.
    socketTimeout: SILENCE_MS,
    // A replica that was the primary until a failover.
    reconnectOnError: ({ message }) => message.startsWith('READONLY'),
  });
  const isUp = () => client.status === 'ready';
  const heartbeat = setInterval(() => isUp() && client.ping().catch(() => {}), HEARTBEAT_MS);

  let reportedUp: boolean | undefined;
  client.on('ready', () => {
    if (!reportedUp) log.info('Redis is up');
    reportedUp = true;
  });
  function reportDown(error: string | undefined) {
    if (reportedUp !== false) log.error('Redis is down', { error });
    reportedUp = false;
  }
  client.on('error', (error: NodeJS.ErrnoException) => reportDown(error.message || error.code));
  client.on('reconnecting', () => reportDown('The connection was closed'));
  await once(client, 'ready').catch(() => {});

  /** Runs commands. Any failure becomes UNAVAILABLE. */
  async function run<T>(commands: (client: Redis) => Promise<T>): Promise<T> {
    if (!isUp()) throw unavailable();
    try {
      return await commands(client);
    } catch (error) {
      log.warn('A Redis command failed', { error: (error as Error).message });
      throw unavailable(error);
    }
  }

  return {
    url,
    client,
    isUp,
    run,

    async getJson<Value>(key: string): Promise<Value | undefined> {
      const json = await run(() => client.get(key));
      return json === null ? undefined : JSON.parse(json);
    },

    close() {
      clearInterval(heartbeat);
      client.disconnect();
    },
  };
}

export type Connection = Awaited<ReturnType<typeof connectRedis>>;
