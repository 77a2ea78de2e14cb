import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { connectRedis } from '../../src/http/redis/connection.ts';
import { createRedisShelf } from '../../src/http/redis/shelf.ts';
import { createMemoryShelf } from '../../src/http/shelf.ts';
import { createLogger } from '../../src/log.ts';
import { describeWith } from '../support/programs.js';
import { startRedis } from '../support/redis.js';

/** Each value takes 100 bytes as JSON. */
const VALUE = 'é'.repeat(49);

function behavesAsShelf(createShelf) {
  function open() {
    const shelf = createShelf({ maxBytes: 400, maxBytesPerOwner: 300 });
    let expiresAt = Date.now() + 600_000;
    const put = (owner, id, placement) => shelf.put(owner, id, VALUE, { expiresAt: expiresAt++, ...placement });
    return { shelf, put };
  }

  it("evicts an owner's oldest past their quota, and counts a replaced value once", async () => {
    const { shelf, put } = open();
    for (const id of ['a', 'b', 'c', 'a', 'a', 'd']) expect(await put('ann', id)).toBe(true);
    expect(await shelf.list('ann')).toEqual(['c', 'a', 'd']);
    expect([await shelf.get('ann', 'a'), await shelf.get('ann', 'b'), await shelf.get('ben', 'a')]).toEqual([
      VALUE,
      undefined,
      undefined,
    ]);
  });

  it('makes the largest holder pay when all room is taken', async () => {
    const { shelf, put } = open();
    for (const owner of ['ben', 'ann']) for (const id of owner === 'ben' ? 'a' : 'abc') await put(owner, id);
    expect(await put('cy', 'a')).toBe(true);
    expect([await shelf.list('ann'), await shelf.list('ben')]).toEqual([['b', 'c'], ['a']]);
  });

  it('refuses what is too large or would evict the protected, and loses nothing by it', async () => {
    const { shelf, put } = open();
    for (const id of 'abc') await put('ann', id);
    expect(await put('ann', 'd', { evictBefore: Date.now() })).toBe(false);
    expect(await shelf.put('ann', 'a', VALUE.repeat(4), { expiresAt: Date.now() + 1000 })).toBe(false);
    expect([await shelf.list('ann'), await shelf.get('ann', 'a')]).toEqual([['a', 'b', 'c'], VALUE]);
  });

  it('frees the room of what has expired', async () => {
    const { shelf, put } = open();
    for (const id of 'abc') await put('ann', id, { expiresAt: Date.now() + 20 });
    await sleep(50);
    expect([await shelf.get('ann', 'c'), await shelf.list('ann')]).toEqual([undefined, []]);
    for (const id of 'def') expect(await put('ann', id, { evictBefore: 0 })).toBe(true);
  });
}

describe('a shelf in memory', () => behavesAsShelf(createMemoryShelf));

describeWith('Redis', 'a shelf in Redis', (program) => {
  let redis;
  let connection;
  let shelves = 0;
  beforeAll(async () => {
    redis = await startRedis(program);
    connection = await connectRedis(redis.url, createLogger({ logLevel: 'silent' }));
  });
  afterAll(() => {
    connection.close();
    return redis.close();
  });
  behavesAsShelf((limits) => createRedisShelf(connection, `test${shelves++}`, limits));
});
