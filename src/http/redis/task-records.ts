import { EventEmitter } from 'node:events';
import type { ServerSettings } from '../../settings/server.js';
import { quotaError, RESULT_DROPPED } from '../../tasks/lifecycle.js';
import type { Task, TaskOutcome } from '../../tasks/types.js';
import { type Connection, PREFIX } from './connection.js';
import { createRedisQuotaStore } from './quota-store.js';

const BASE = `${PREFIX}:tasks`;
const CHANGES_CHANNEL = `${BASE}:changes`;
const CHANGE_POLL_MS = 1000;

/** A task without its result, which is kept in a quota store. */
type TaskRecord = Omit<Task, 'result'> & { hasResult?: true };

const CREATE = `
local id, json, now, ttl = ARGV[1], ARGV[2], ARGV[3], ARGV[4]
for index = 2, 3 do
  redis.call('ZREMRANGEBYSCORE', KEYS[index], '-inf', now)
  if redis.call('ZCARD', KEYS[index]) >= tonumber(ARGV[index + 3]) then return index end
end
redis.call('SET', KEYS[1], json, 'PX', ttl)
for index = 2, 3 do
  redis.call('ZADD', KEYS[index], now + ttl, id)
  if redis.call('PTTL', KEYS[index]) < tonumber(ttl) then redis.call('PEXPIRE', KEYS[index], ttl) end
end
return 0`;
const QUOTA_SETTINGS: Record<number, string> = { 2: 'TASKS_MAX_TOTAL', 3: 'TASKS_MAX_PER_OWNER' };

/** Only a working task changes, so a cancellation and a result cannot overwrite each other. */
const UPDATE = `
local json = redis.call('GET', KEYS[1])
if not json or cjson.decode(json).status ~= 'working' then return 0 end
redis.call('SET', KEYS[1], ARGV[1], 'KEEPTTL')
redis.call('PUBLISH', ARGV[2], ARGV[3])
return 1`;

const keyOf = (owner: string, id: string) => `${BASE}:item:${owner}:${id}`;
const indexesOf = (owner: string) => [`${BASE}:all`, `${BASE}:of:${owner}`] as const;

export const expiryOf = ({ createdAt, ttlMs }: TaskRecord): number => Date.parse(createdAt) + ttlMs;

/** What every replica can know about a task. BullMQ only decides where it runs. */
export function createTaskRecords(redis: Connection, settings: ServerSettings) {
  const maxBytes = settings.tasksMaxMb * 2 ** 20;
  const results = createRedisQuotaStore<TaskOutcome['result']>(redis, 'results', {
    maxBytes,
    maxBytesPerOwner: maxBytes,
  });

  const changes = new EventEmitter().setMaxListeners(0);
  const subscriber = redis.client.duplicate({ autoResubscribe: false });
  // The main connection reports outages, and watchers poll for what is missed meanwhile.
  subscriber.on('error', () => {});
  subscriber.on('ready', () => subscriber.subscribe(CHANGES_CHANNEL).catch(() => {}));
  subscriber.on('message', (_channel, id) => changes.emit(`task ${id}`));

  const read = (owner: string, id: string) => redis.getJson<TaskRecord>(keyOf(owner, id));

  async function update(owner: string, record: TaskRecord, fields: Partial<TaskRecord>): Promise<boolean> {
    const statusMessage = fields.statusMessage?.toWellFormed();
    const json = JSON.stringify({ ...record, ...fields, statusMessage, lastUpdatedAt: new Date().toISOString() });
    const key = keyOf(owner, record.id);
    return (await redis.run((client) => client.eval(UPDATE, 1, key, json, CHANGES_CHANNEL, record.id))) === 1;
  }

  function taskOf({ hasResult, ...task }: TaskRecord, isResultKept: boolean): Task {
    return hasResult && !isResultKept ? { ...task, ...RESULT_DROPPED } : task;
  }

  return {
    read,
    update,

    async create(owner: string, record: TaskRecord): Promise<void> {
      const { id, ttlMs } = record;
      const terms = [id, JSON.stringify(record), Date.now(), ttlMs, settings.tasksMaxTotal, settings.tasksMaxPerOwner];
      const full = await redis.run((client) => client.eval(CREATE, 3, keyOf(owner, id), ...indexesOf(owner), ...terms));
      const setting = QUOTA_SETTINGS[Number(full)];
      if (setting) throw quotaError(setting);
    },

    async get(owner: string, id: string): Promise<Task | undefined> {
      const record = await read(owner, id);
      const result = record?.hasResult && (await results.get(owner, id));
      return record && { ...taskOf(record, result !== undefined), result };
    },

    async list(owner: string): Promise<Task[]> {
      const records = await redis.run(async (client) => {
        const ids = await client.zrangebyscore(indexesOf(owner)[1], Date.now(), '+inf');
        return ids.length > 0 ? client.mget(ids.map((id) => keyOf(owner, id))) : [];
      });
      const kept = new Set(await results.list(owner));
      return records
        .flatMap((json): TaskRecord[] => (json ? [JSON.parse(json)] : []))
        .map((record) => taskOf(record, kept.has(record.id)));
    },

    async finish(owner: string, record: TaskRecord, { result, failure }: TaskOutcome): Promise<void> {
      await results.put(owner, record.id, result, { expiresAt: expiryOf(record) });
      const status = failure ? 'failed' : 'completed';
      if (await update(owner, record, { status, statusMessage: failure, hasResult: true })) return;
      if (!(await read(owner, record.id))?.hasResult) await results.remove(owner, record.id);
    },

    async remove(owner: string, id: string): Promise<void> {
      const [all, own] = indexesOf(owner);
      if ((await redis.run((client) => client.del(keyOf(owner, id)))) === 0) return;
      await Promise.all([
        redis.run((client) => client.multi().zrem(all, id).zrem(own, id).publish(CHANGES_CHANNEL, id).exec()),
        results.remove(owner, id),
      ]);
    },

    /** Calls back when the task may have changed, on any replica. Returns the way to stop. */
    onChange(id: string, listener: () => void): () => void {
      changes.on(`task ${id}`, listener);
      // Expiry is not announced, and an announcement can be lost.
      const poll = setInterval(listener, CHANGE_POLL_MS).unref();
      return () => {
        changes.off(`task ${id}`, listener);
        clearInterval(poll);
      };
    },

    close: () => subscriber.disconnect(),
  };
}

export type TaskRecords = ReturnType<typeof createTaskRecords>;
