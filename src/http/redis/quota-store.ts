import type { QuotaStore, QuotaStoreLimits } from '../quota-store.js';
import { type Connection, PREFIX } from './connection.js';

/** A member is `<owner>:<id>`. Owners hold no colon. */
const BOOKKEEPING = `
local base, owner, id = ARGV[1], ARGV[2], ARGV[3]
local member = owner .. ':' .. id
local all, sizes, held, total = base .. ':all', base .. ':sizes', base .. ':held', base .. ':bytes'
local function number(reply) return tonumber(reply or 0) end
local function count(holder, bytes)
  redis.call('INCRBY', total, bytes)
  if tonumber(redis.call('ZINCRBY', held, bytes, holder)) <= 0 then redis.call('ZREM', held, holder) end
end
local function drop(gone)
  local holder, goneId = string.match(gone, '^([^:]*):(.*)$')
  count(holder, 0 - number(redis.call('HGET', sizes, gone)))
  redis.call('HDEL', sizes, gone)
  redis.call('ZREM', all, gone)
  redis.call('ZREM', base .. ':of:' .. holder, goneId)
  redis.call('DEL', base .. ':item:' .. gone)
end`;

const PUT = `${BOOKKEEPING}
local json, now, expiresAt, evictBefore = ARGV[4], ARGV[5], ARGV[6], '(' .. ARGV[7]
local function evictFrom(holder)
  for _, first in ipairs(redis.call('ZRANGEBYSCORE', base .. ':of:' .. holder, '-inf', evictBefore, 'LIMIT', 0, 2)) do
    if holder .. ':' .. first ~= member then drop(holder .. ':' .. first) return true end
  end
end
local function evictFromHeaviest()
  for _, holder in ipairs(redis.call('ZREVRANGE', held, 0, -1)) do
    if evictFrom(holder) then return true end
  end
end
for _, expired in ipairs(redis.call('ZRANGEBYSCORE', all, '-inf', now, 'LIMIT', 0, 1000)) do drop(expired) end
local growth = #json - number(redis.call('HGET', sizes, member))
while number(redis.call('ZSCORE', held, owner)) + growth > tonumber(ARGV[9]) do
  if not evictFrom(owner) then return 0 end
end
while number(redis.call('GET', total)) + growth > tonumber(ARGV[8]) do
  if not evictFromHeaviest() then return 0 end
end
redis.call('SET', base .. ':item:' .. member, json, 'PX', ARGV[10])
redis.call('HSET', sizes, member, #json)
redis.call('ZADD', all, expiresAt, member)
redis.call('ZADD', base .. ':of:' .. owner, expiresAt, id)
count(owner, growth)
return 1`;

const REMOVE = `${BOOKKEEPING}
drop(member)`;

/** A store that all replicas share. It keeps its own bounds, as BullMQ needs a Redis that evicts nothing. */
export function createRedisQuotaStore<Value>(
  redis: Connection,
  name: string,
  { maxBytes, maxBytesPerOwner }: QuotaStoreLimits,
): QuotaStore<Value> & { remove(owner: string, id: string): Promise<unknown> } {
  const base = `${PREFIX}:${name}`;
  return {
    async put(owner, id, value, { expiresAt, evictBefore }) {
      const json = JSON.stringify(value);
      if (Buffer.byteLength(json) > Math.min(maxBytes, maxBytesPerOwner)) return false;
      const now = Date.now();
      const terms = [now, expiresAt, evictBefore ?? '+inf', maxBytes, maxBytesPerOwner, Math.max(expiresAt - now, 1)];
      return (await redis.run((client) => client.eval(PUT, 0, base, owner, id, json, ...terms))) === 1;
    },

    get: (owner, id) => redis.getJson(`${base}:item:${owner}:${id}`),
    list: (owner) => redis.run((client) => client.zrangebyscore(`${base}:of:${owner}`, Date.now(), '+inf')),
    remove: (owner, id) => redis.run((client) => client.eval(REMOVE, 0, base, owner, id)),
  };
}
